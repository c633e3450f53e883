//! Where several versions of the same docs are indexed, which of them a message is about.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::page::StoredPage;
use crate::document::version;

/// The sets of pages that stand in for each other.
pub(super) struct Editions(Vec<Edition>);

struct Edition {
    version: Option<String>,
    /// The position of each rival, and of the pages that go when it is preferred.
    rivals: Vec<(usize, Vec<usize>)>,
}

/// A source, the folder that holds its versions if one does, and a version.
type Name<'a> = (&'a str, Option<&'a str>, Option<&'a str>);

impl Editions {
    /// Two products' docs may have the same titles, so sources are rivals only if one is `labelled` with a version.
    pub(super) fn of(pages: &[Arc<StoredPage>], labelled: &[String]) -> Self {
        if pages.iter().all(|page| page.version.is_none()) {
            return Self(Vec::new());
        }
        let mut groups: BTreeMap<Name, (Vec<usize>, HashSet<&str>)> = BTreeMap::new();
        for (position, page) in pages.iter().enumerate() {
            let is_its_folder = |name: &&str| {
                version::of_folder(name).is_some_and(|name| Some(name) == page.version.as_deref())
            };
            let folder = page
                .path
                .split('/')
                .find(is_its_folder)
                .and_then(|name| page.path.split_once(&format!("{name}/")));
            let (members, titles) = groups
                .entry((&page.source, folder.map(|(above, _)| above), page.version.as_deref()))
                .or_default();
            members.push(position);
            titles.insert(&page.title);
        }
        let edition =
            |((source, folder, version), (members, titles)): (&Name, &(Vec<usize>, HashSet<&str>))| {
                let rivals = groups.iter().enumerate().filter_map(
                    |(at, ((their_source, their_folder, theirs), (_, their_titles)))| {
                        let shared = titles.intersection(their_titles).count();
                        let is_rival = if source == their_source {
                            let are_side_by_side =
                                folder == their_folder || folder.is_none() || their_folder.is_none();
                            are_side_by_side
                                && (2 * their_titles.len() >= titles.len()
                                    || 3 * shared >= titles.len()
                                    || version.is_none())
                        } else {
                            labelled.iter().any(|name| name == source || name == their_source)
                                && 2 * shared >= titles.len().max(their_titles.len())
                        };
                        // Pages with no version may be about anything, so only those that the rival has too can go.
                        let replaced = members.iter().copied().filter(|&page| {
                            version.is_some() || their_titles.contains(pages[page].title.as_str())
                        });
                        let is_stand_in = theirs.is_some() || 3 * shared >= titles.len();
                        (version != theirs && is_rival && is_stand_in).then(|| (at, replaced.collect()))
                    },
                );
                Edition { version: version.map(str::to_owned), rivals: rivals.collect() }
            };
        Self(groups.iter().map(edition).collect())
    }

    /// The pages of the versions that `text` doesn't name, or if it names none, of all but the latest.
    pub(super) fn hidden_from(&self, text: &str, is_familiar: &dyn Fn(&str) -> bool) -> HashSet<usize> {
        if self.0.iter().all(|edition| edition.rivals.is_empty()) {
            return HashSet::new();
        }
        let mentions = mentions(text, is_familiar);
        let fits = |edition: &Edition, mention: &str| {
            edition.version.as_deref().is_some_and(|name| names(mention, name))
        };
        let is_later = |one: &Edition, other: &Edition| {
            version::rank(one.version.as_deref()) > version::rank(other.version.as_deref())
        };
        // "v1" is the last of 1.1 and 1.2.
        let is_named = |edition: &Edition| {
            let rivals = edition.rivals.iter().map(|(at, _)| &self.0[*at]);
            let is_best = |mention: &&str| {
                fits(edition, mention)
                    && !rivals.clone().any(|rival| fits(rival, mention) && is_later(rival, edition))
            };
            mentions.iter().any(is_best)
        };
        let named: Vec<bool> = self.0.iter().map(is_named).collect();
        let unnamed = self.0.iter().zip(&named).filter(|(_, is_named)| !**is_named);
        let lost = unnamed.flat_map(|(edition, _)| {
            edition.rivals.iter().filter(|(at, _)| named[*at] || is_later(&self.0[*at], edition))
        });
        lost.flat_map(|(_, pages)| pages).copied().collect()
    }
}

/// Whether `mention` is of this version: 1.4.2 of 1.4 or 1.x, and 1 of 1.4.
fn names(mention: &str, name: &str) -> bool {
    let (said, own) = (version::numbers(mention), version::numbers(name));
    match said.is_empty() || own.is_empty() {
        true => mention.eq_ignore_ascii_case(name),
        false => said.iter().zip(&own).all(|(said, own)| said == own),
    }
}

/// What the text says as a version of the documents' own subject. A log gives other programs' too, after their names.
fn mentions<'a>(text: &'a str, is_familiar: &dyn Fn(&str) -> bool) -> Vec<&'a str> {
    static MENTION: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?ix) (?:(?<word>\p{L}[\w-]*?)[\ /@:=("'-]+)? (?<marker>\bvers[ij]\w*[\ :="']+|\brelease\ )?
            \b(?<number>v?[0-9]+(?:\.[0-9x]+)*|nightly|canary|next|dev)\b (?<unit>\ ?(?:%|[kmgt]i?b\b|m?s\b|(?:sec|second|min|minute|hour)s?\b)|\ (?:vers[ij]|release|docs))?"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    /// How people say which version they have, in the languages that have a lexicon.
    static LEAD_IN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("(?i)^(?:use[sd]?|using|runs?|running|have|got|still|installed|tried|uso|usando|tengo|bruker|kjører)$").expect("the pattern is valid")
    });
    let mention = |found: regex::Captures<'a>| {
        let (number, word) = (found.name("number")?.as_str(), found.name("word").map(|word| word.as_str()));
        let is_marker = |word: &str| {
            ["versi", "versj", "release", "docs"]
                .iter()
                .any(|start| word.trim().to_lowercase().starts_with(start))
        };
        let after = found.name("unit").map(|unit| unit.as_str());
        let is_marked =
            found.name("marker").is_some() || word.is_some_and(is_marker) || after.is_some_and(is_marker);
        let has_its_shape = number.starts_with(['v', 'V'])
            || (1..3).contains(&number.matches('.').count())
            || number == "nightly";
        let is_ours = word.is_none_or(|word| is_marker(word) || LEAD_IN.is_match(word) || is_familiar(word));
        ((is_marked || (has_its_shape && after.is_none())) && is_ours).then_some(number)
    };
    MENTION.captures_iter(text).filter_map(mention).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each page is a source, a path and a version.
    fn searched(pages: &[(&str, &str, &str)], labelled: &[&str], text: &str) -> String {
        let page = |(source, path, version): &(&str, &str, &str)| StoredPage {
            path: (*path).to_owned(),
            source: (*source).to_owned(),
            title: path.rsplit('/').next().unwrap().to_owned(),
            version: Some((*version).to_owned()).filter(|name| !name.is_empty()),
            ..StoredPage::default()
        };
        let stored: Vec<_> = pages.iter().map(page).map(Arc::new).collect();
        let labelled: Vec<String> = labelled.iter().map(|name| (*name).to_owned()).collect();
        let hidden = Editions::of(&stored, &labelled)
            .hidden_from(text, &|word| ["lantern", "the", "on", "from", "to"].contains(&word));
        (0..)
            .zip(pages)
            .filter(|(at, _)| !hidden.contains(at))
            .map(|(_, page)| page.1)
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn a_message_is_about_the_version_that_it_names_or_else_the_latest() {
        let pages = [
            ("d", "1.2/a", "1.2"),
            ("d", "1.10/a", "1.10"),
            ("d", "2.x/a", "2.x"),
            ("d", "next/a", "next"),
            ("d", "faq", ""),
        ];
        for (text, expected) in [
            ("What is the timeout?", "2.x/a faq"),
            ("I'm on 1.2, what is the timeout?", "1.2/a faq"),
            ("INFO lantern/1.2.7 starting", "1.2/a faq"),
            ("I'm running 1.2 secure mode", "1.2/a faq"),
            ("Version: 1.2.0", "1.2/a faq"),
            ("v1 keeps timing out", "1.10/a faq"),
            ("moving from 1.2 to 2.0", "1.2/a 2.x/a faq"),
            ("is it in the next version?", "next/a faq"),
            ("what do I do next?", "2.x/a faq"),
            ("installed urllib 1.2.3, urllib version 1.2", "2.x/a faq"),
            ("it stops on 1.2 GB files, on 1.2.0.7, step 1", "2.x/a faq"),
        ] {
            assert_eq!(searched(&pages, &[], text), expected, "{text}");
        }
    }

    #[test]
    fn another_products_versions_are_no_rivals() {
        assert_eq!(
            searched(&[("d", "go/v1/a", "v1"), ("d", "js/v4/a", "v4")], &[], "How?"),
            "go/v1/a js/v4/a"
        );
        let sources = [("old", "old/a", "1.0"), ("new", "new/a", "")];
        assert_eq!(searched(&sources, &[], "How?"), "old/a new/a");
        assert_eq!(searched(&sources, &["old"], "How?"), "new/a");
        assert_eq!(searched(&sources, &["old"], "How, on 1.0?"), "old/a");
    }
}
