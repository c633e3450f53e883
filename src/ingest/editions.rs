//! Of docs that are kept in several versions or languages, leaves the ones that are wanted.
//!
//! A folder's name only raises the question: `it/` may be about computers, and `1.2/` a chapter. It counts as an
//! edition when another folder holds the same pages.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::ensure;

use super::{Harvest, OTHER_VERSION, TRANSLATION};
use crate::config::{Source, Versions};
use crate::document::{Block, Page, version};
use crate::locale::Language;

/// How much of an edition is read to tell its language.
const SAMPLED_PAGES: usize = 12;
const SAMPLED_PARAGRAPHS: usize = 10;
const SURE_FROM: usize = 4;

/// The positions of an edition's pages, by the path that they would have without its name.
type Edition = BTreeMap<String, usize>;
/// Editions that stand side by side, by name. The one with no name is the pages beside their folders.
type Family<'a> = BTreeMap<Option<&'a str>, Edition>;

pub(super) fn choose(harvest: &mut Harvest, source: &Source, language: Language) -> anyhow::Result<()> {
    if !source.translations {
        let unwanted = translations(&harvest.pages, language);
        harvest.leave_out(&unwanted, TRANSLATION);
    }
    let (labels, unwanted) = versions(&harvest.pages, &source.versions)?;
    for (position, label) in labels {
        harvest.pages[position].version = Some(label);
    }
    harvest.leave_out(&unwanted, OTHER_VERSION);
    if let Versions::Named(names) = &source.versions
        && harvest.pages.iter().all(|page| page.version.is_none())
    {
        ensure!(
            names.len() == 1,
            "`versions` is set, but only one version of these docs was found; remove it"
        );
        // One branch of a repository, say, beside other sources for other versions.
        harvest.pages.iter_mut().for_each(|page| page.version = Some(names[0].clone()));
    }
    Ok(())
}

impl Harvest {
    fn leave_out(&mut self, positions: &HashSet<usize>, reason: &str) {
        for (position, page) in std::mem::take(&mut self.pages).into_iter().enumerate() {
            if positions.contains(&position) { self.skip(&page.path, reason) } else { self.pages.push(page) }
        }
    }
}

fn translations(pages: &[Page], wanted: Language) -> HashSet<usize> {
    let language_of = |name: &str| {
        Language::from_tag(name).filter(|_| regex!(r"^[A-Za-z]{2}(?:[-_][A-Za-z0-9]{2,4})?$").is_match(name))
    };
    let mut unwanted = HashSet::new();
    for mut family in families(pages, true, &|name| language_of(name).is_some()) {
        let is_as_named = |name: &Option<&str>, edition: &Edition| {
            name.and_then(language_of).is_none_or(|named| {
                named == wanted || languages(edition, pages, wanted).any(|found| found == named)
            })
        };
        // Among several translations, any foreign text will do, as the detector may not know its script.
        let is_sure = family.iter().filter(|(name, edition)| is_as_named(name, edition)).count() >= SURE_FROM;
        family.retain(|name, edition| {
            is_as_named(name, edition)
                || (is_sure && languages(edition, pages, wanted).any(|found| found != wanted))
        });
        let merit = |(name, edition): &(&Option<&str>, &Edition)| {
            (name.and_then(language_of) == Some(wanted), name.is_none(), edition.len())
        };
        let Some((chosen, kept)) = family.iter().max_by_key(merit) else { continue };
        for (name, edition) in family.iter().filter(|(name, _)| *name != chosen) {
            let is_mirror = edition.keys().any(|path| kept.contains_key(path));
            // A page beside the languages' folders may be the only one of its kind.
            let copies =
                edition.iter().filter(|(path, _)| is_mirror && (name.is_some() || kept.contains_key(*path)));
            unwanted.extend(copies.map(|(_, position)| *position));
        }
    }
    unwanted
}

/// Those of a sample of its pages, as a translation often leaves some untranslated.
fn languages(edition: &Edition, pages: &[Page], usual: Language) -> impl Iterator<Item = Language> {
    edition.values().step_by(edition.len().div_ceil(SAMPLED_PAGES).max(1)).map(move |&position| {
        let blocks = pages[position].sections.iter().flat_map(|section| &section.blocks);
        let prose = blocks.filter_map(|block| match block {
            Block::Paragraph(text) | Block::Item { text, .. } => Some(text.as_str()),
            _ => None,
        });
        Language::of(&prose.take(SAMPLED_PARAGRAPHS).collect::<Vec<_>>().join(" "), usual)
    })
}

/// The version of each page that is in one, and the pages of the versions that are not wanted.
fn versions(pages: &[Page], wanted: &Versions) -> anyhow::Result<(HashMap<usize, String>, HashSet<usize>)> {
    let (mut labels, mut unwanted, mut found) = (HashMap::new(), HashSet::new(), BTreeSet::new());
    // A generator that knows its versions has chosen already.
    if pages.iter().any(|page| page.version.is_some()) {
        return Ok((labels, unwanted));
    }
    for family in families(pages, false, &|name| version::of_folder(name).is_some()) {
        let others = |name| family.iter().filter(move |(other, _)| **other != name).map(|(_, other)| other);
        let members = family.iter().filter(|(name, edition)| {
            others(**name).any(|other| is_covered(edition, other, pages) || is_covered(other, edition, pages))
        });
        let members: Vec<_> =
            members.map(|(name, edition)| (name.and_then(version::of_folder), edition)).collect();
        // Folders such as `dev` and `main` are too common to count by themselves.
        if !members
            .iter()
            .filter_map(|(name, _)| *name)
            .any(|name| !version::numbers(name).is_empty() || name == "stable")
        {
            continue;
        }
        let Some(&(latest, newest)) = members.iter().max_by_key(|(name, _)| version::rank(*name)) else {
            continue;
        };
        for (name, edition) in members {
            let label = name.unwrap_or("latest");
            found.insert(label);
            let is_wanted = match wanted {
                // A new version that has only begun to be written replaces nothing.
                Versions::Latest => {
                    name == latest
                        || !(is_covered(edition, newest, pages) || 2 * newest.len() >= edition.len())
                }
                Versions::All => true,
                Versions::Named(names) => names.iter().any(|named| version::is_same(named, label)),
            };
            if !is_wanted {
                unwanted.extend(edition.values());
            } else if name.is_some() {
                labels.extend(edition.values().map(|&position| (position, label.to_owned())));
            }
        }
    }
    if let (Versions::Named(names), false) = (wanted, found.is_empty()) {
        for name in names {
            let known = Vec::from_iter(found.iter().copied()).join(", ");
            ensure!(
                found.iter().any(|label| version::is_same(name, label)),
                "the docs have no version {name}; name one of {known}"
            );
        }
    }
    Ok((labels, unwanted))
}

/// Whether a third of its pages have the same place and title in `other`, numbers aside. Any two chapters have an
/// index page, so that doesn't count.
fn is_covered(edition: &Edition, other: &Edition, pages: &[Page]) -> bool {
    let title = |position: usize| pages[position].title.replace(|c: char| c.is_ascii_digit() || c == '.', "");
    let own: Vec<_> =
        edition.iter().filter(|(path, _)| !regex!(r"(?i)(?:^|/|readme|/_)$").is_match(path)).collect();
    let shared = own
        .iter()
        .filter(|(path, position)| other.get(*path).is_some_and(|&twin| title(twin) == title(**position)))
        .count();
    shared > 0 && 3 * shared >= own.len()
}

/// Groups pages by each folder that `is_name` accepts. With `has_suffixes`, `a.de.md` names an edition too.
fn families<'a>(pages: &'a [Page], has_suffixes: bool, is_name: &dyn Fn(&str) -> bool) -> Vec<Family<'a>> {
    let mut families: BTreeMap<Option<&str>, Family> = BTreeMap::new();
    for (position, Page { path, .. }) in pages.iter().enumerate() {
        let mut add = |parent, name, rest: String| {
            families.entry(parent).or_default().entry(Some(name)).or_default().insert(place(&rest), position)
        };
        let mut start = 0;
        for (slash, _) in path.match_indices('/') {
            // Each version's notes are a page of their own, and not a copy of the last one's.
            let is_history = || {
                regex!(r"(?i)(?:release|change|news|blog|migrat|upgrad|whats-?new)[^/]*/$")
                    .is_match(&path[..start])
            };
            if is_name(&path[start..slash]) && !is_history() {
                let above = regex!(r"(?:i18n|l10n|locales?|translations|archive|versions)/$")
                    .replace(&path[..start], "");
                add(Some(&path[..start]), &path[start..slash], format!("{above}{}", &path[slash + 1..]));
            }
            start = slash + 1;
        }
        let suffix = has_suffixes
            .then(|| {
                regex!(r"(?:[._]|README-)([A-Za-z]{2}(?:[-_](?:[A-Z]{2}|cn|tw|br|Han[st]))?)\.\w+$")
                    .captures(path)
            })
            .flatten();
        if let Some(name) = suffix.and_then(|found| found.get(1)).filter(|name| is_name(name.as_str())) {
            add(None, name.as_str(), format!("{}{}", &path[..name.start() - 1], &path[name.end()..]));
        }
    }
    if families.is_empty() {
        return Vec::new();
    }
    let positions: HashMap<String, usize> = pages.iter().map(|page| place(&page.path)).zip(0..).collect();
    for family in families.values_mut() {
        let paths = family.values().flat_map(Edition::keys);
        let beside: Edition = paths.filter_map(|path| Some((path.clone(), *positions.get(path)?))).collect();
        if !beside.is_empty() {
            family.insert(None, beside);
        }
    }
    families.into_values().collect()
}

/// A translation may have another extension than its original, and a crawl calls its first page `index.html`.
fn place(path: &str) -> String {
    regex!(r"(?:index)?\.[a-z]+$").replace(path, "").into_owned()
}
