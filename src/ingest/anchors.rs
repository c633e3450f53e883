//! The ids that each generator gives to headings.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A way of making an id from a heading.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) enum Slugs {
    /// Also that of Docusaurus and most others.
    GitHub,
    /// GitHub's, from a heading in which `--` has become a dash: Hugo's, Jekyll's and Starlight's.
    Typeset,
    /// Hugo's from before Goldmark, which older sites keep.
    Blackfriday,
    /// The site has a function of its own, so only the ids that authors write are known.
    Unknown,
    VitePress,
    GitBook,
    /// Obsidian's, which is the heading itself.
    Verbatim,
    MdBook {
        smart_dashes: bool,
    },
    /// Python-Markdown's, which keeps only ASCII unless the site sets `slugify`.
    MkDocs {
        unicode: bool,
    },
    Docutils,
}

/// Hands out the anchors of one page, in order.
pub(crate) struct Anchors {
    slugs: Slugs,
    taken: HashSet<String>,
    repeats: HashMap<String, usize>,
}

impl Anchors {
    pub(crate) fn new(slugs: Slugs) -> Self {
        Self { slugs, taken: HashSet::new(), repeats: HashMap::new() }
    }

    /// Notes an id that the author chose. Only some generators keep their own ids clear of those.
    pub(crate) fn reserve(&mut self, id: &str) {
        if matches!(self.slugs, Slugs::MkDocs { .. } | Slugs::Docutils) {
            self.taken.insert(id.to_owned());
        }
    }

    pub(crate) fn next(&mut self, heading: &str) -> String {
        let slug = self.slugs.of(heading);
        let (stem, may_be_empty) = match self.slugs {
            Slugs::MkDocs { .. } => (format!("{slug}_"), false),
            Slugs::Docutils => ("id".to_owned(), false),
            Slugs::Verbatim | Slugs::Unknown => return slug,
            _ => (format!("{slug}-"), true),
        };
        let mut id = slug;
        while (id.is_empty() && !may_be_empty) || !self.taken.insert(id.clone()) {
            let repeats = self.repeats.entry(stem.clone()).or_default();
            *repeats += 1;
            id = format!("{stem}{repeats}");
        }
        id
    }
}

impl Slugs {
    /// Whether `--` and `---` are dashes by the time that the id is made, and so left out of it.
    pub(crate) fn follows_typesetting(self) -> bool {
        matches!(self, Self::Typeset | Self::MdBook { smart_dashes: true })
    }

    pub(crate) fn of(self, heading: &str) -> String {
        let lower = heading.trim().to_lowercase();
        let joined = |text: String, is_gap: fn(char) -> bool| {
            text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
        };
        let is_kept = |c: &char| c.is_alphanumeric() || c.is_whitespace() || "-_".contains(*c);
        match self {
            Self::Verbatim => heading.trim().to_owned(),
            Self::Unknown => String::new(),
            Self::Blackfriday => joined(lower, |c| !c.is_alphanumeric()),
            Self::VitePress => {
                let letters = regex!(r":[a-z_]+:").replace_all(&lower, "");
                let letters = letters.nfkd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).collect();
                let id =
                    joined(letters, |c| c.is_whitespace() || c.is_ascii_punctuation() || "“”‘’".contains(c));
                if id.starts_with(|c: char| c.is_ascii_digit()) { format!("_{id}") } else { id }
            }
            Self::GitBook => {
                let spelled = lower.replace('&', " and ").replace(['\'', '’'], "");
                let id = joined(spelled, |c| !c.is_alphanumeric() && !"._".contains(c));
                if id.starts_with(|c: char| c.is_ascii_digit()) { format!("id-{id}") } else { id }
            }
            Self::GitHub | Self::Typeset => {
                let is_kept = |c: &char| c.is_alphanumeric() || is_combining_mark(*c) || "-_ ".contains(*c);
                lower.chars().filter(is_kept).collect::<String>().replace(' ', "-")
            }
            Self::MdBook { .. } => {
                lower.chars().filter(is_kept).collect::<String>().replace(char::is_whitespace, "-")
            }
            Self::MkDocs { unicode: true } => {
                lower.chars().filter(is_kept).collect::<String>().trim().replace(' ', "-")
            }
            Self::MkDocs { unicode: false } => {
                let ascii: String = heading.nfkd().filter(char::is_ascii).filter(is_kept).collect();
                regex!(r"[-\s]+").replace_all(&ascii.trim().to_lowercase(), "-").into_owned()
            }
            Self::Docutils => {
                let spelled =
                    lower.replace('ß', "sz").replace('æ', "ae").replace('œ', "oe").replace('ø', "o");
                let id =
                    joined(spelled.nfkd().filter(char::is_ascii).collect(), |c| !c.is_ascii_alphanumeric());
                id.trim_start_matches(|c: char| !c.is_ascii_alphabetic()).to_owned()
            }
        }
    }
}
