//! Pages that stand for others: those with another canonical address, and translations.

use std::collections::{HashMap, HashSet};

use url::Url;

use super::scope::identity;
use super::visit::Visit;
use crate::config::Versions;
use crate::document::{Page, version};
use crate::ingest::{Harvest, TRANSLATION};
use crate::locale::Language;

/// All addresses here are identities.
#[derive(Default)]
pub(super) struct Copies {
    read: HashSet<String>,
    translations: HashSet<String>,
    /// Each copy, its original, and why it is not wanted.
    held: Vec<(Page, String, &'static str)>,
    /// The original of each copy.
    originals: HashMap<String, String>,
}

/// The page that this one is a copy of, and why it is one. With no `language`, translations are wanted.
pub(super) fn original_of(
    visit: &Visit,
    language: Option<Language>,
    versions: &Versions,
) -> Option<(Url, &'static str)> {
    let is_other = |url: &&Url| identity(url) != identity(&visit.url);
    let in_language =
        visit.alternates.iter().filter(|(theirs, _)| Some(*theirs) == language).map(|(_, url)| url);
    let in_language: Vec<&Url> = in_language.filter(|_| visit.language != language).collect();
    if let Some(original) = in_language.first().filter(|_| in_language.iter().all(is_other)) {
        return Some(((*original).clone(), TRANSLATION));
    }
    let is_wanted_version = *versions != Versions::Latest
        && (visit.release.is_some()
            || visit.url.path().split('/').any(|name| version::of_folder(name).is_some()));
    // Many sites give every page their home page's address by mistake, so the names must agree.
    let name = |url: &Url| {
        let identity = identity(url);
        let name = identity.split('?').next().unwrap_or_default().rsplit('/').next().unwrap_or_default();
        if version::of_folder(name).is_some() { String::new() } else { name.to_owned() }
    };
    let canonical = visit.canonical.as_ref().filter(is_other).filter(|url| name(url) == name(&visit.url));
    canonical.filter(|_| !is_wanted_version).map(|url| (url.clone(), "it names another page as its original"))
}

/// The addresses that the page gives for itself in other languages.
pub(super) fn translations_of(visit: &Visit) -> Vec<Url> {
    let own = visit.alternates.iter().find(|(_, url)| identity(url) == identity(&visit.url));
    let own = own.map(|(language, _)| *language).or(visit.language);
    let others = visit.alternates.iter().filter(|(language, _)| own.is_some_and(|own| own != *language));
    others.map(|(_, url)| url.clone()).filter(|url| identity(url) != identity(&visit.url)).collect()
}

impl Copies {
    pub(super) fn note_read(&mut self, url: &Url, translations: &[Url]) {
        self.read.insert(identity(url));
        self.translations.extend(translations.iter().map(identity));
    }

    pub(super) fn is_translation(&self, url: &Url) -> bool {
        self.translations.contains(&identity(url))
    }

    /// Keeps a copy until it is known whether its original can be read.
    pub(super) fn hold(&mut self, page: Page, url: &Url, original: &Url, reason: &'static str) {
        self.originals.insert(identity(url), identity(original));
        self.held.push((page, identity(original), reason));
    }

    /// Drops the pages that turned out to be translations, and lets one copy stand in for a missing original.
    pub(super) fn settle(&mut self, harvest: &mut Harvest) {
        let is_translation = |page: &mut Page| {
            page.link
                .as_deref()
                .and_then(|link| link.parse().ok())
                .is_some_and(|url| self.is_translation(&url))
        };
        for page in harvest.pages.extract_if(.., is_translation).collect::<Vec<_>>() {
            harvest.skip(&page.path, TRANSLATION);
        }
        for (page, original, reason) in std::mem::take(&mut self.held) {
            // An old version's translation leads to its original, and that to the latest.
            let original =
                self.originals.get(&original).filter(|last| self.read.contains(*last)).unwrap_or(&original);
            if self.read.insert(original.clone()) {
                harvest.pages.push(page)
            } else {
                harvest.skip(&page.path, reason)
            }
        }
    }
}
