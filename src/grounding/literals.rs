//! Names, flags, keys and links, which must be in the evidence letter for letter.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::Premise;
use crate::document::inline::{self, Span};
use crate::index::fold;

static LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)(?:[a-z][a-z0-9+]*://|www\.|(?-u:\b)[a-z0-9-]+\.(?:com|net|org|io|gg|ly|me|app|dev|xyz|example)/)[^\s<>"'`)\]]+"#).expect("a valid pattern")
});
/// Names that an example makes up for the reader to replace.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(my|your|some|other|example|foo|bar|baz)|^(name|value|path|to|true|false)$")
        .expect("a valid pattern")
});

/// Every name that a statement may use.
pub(super) struct Vocabulary {
    names: HashSet<String>,
    /// The links that stand in the evidence's code, where they are a value and not an invitation.
    links_in_code: String,
}

impl Vocabulary {
    pub(super) fn of(premises: &[Premise], question: &str) -> Self {
        let texts: Vec<String> = premises.iter().map(Premise::whole_text).collect();
        let code = premises.iter().flat_map(|premise| premise.units).flat_map(|unit| {
            if unit.is_code() {
                return vec![unit.text.as_str()];
            }
            inline::code_ranges(&unit.text).into_iter().map(|range| &unit.text[range]).collect()
        });
        Self::new(texts.iter().map(String::as_str).chain([question]), code)
    }

    pub(super) fn new<'a>(
        texts: impl IntoIterator<Item = &'a str>,
        code: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let mut known = HashSet::new();
        for name in texts.into_iter().flat_map(names) {
            known.extend(name.split('-').map(str::to_owned));
            known.insert(name);
        }
        Self { names: known, links_in_code: code.into_iter().flat_map(links).collect::<Vec<_>>().join(" ") }
    }

    /// The first name in a line of code that the evidence lacks.
    pub(super) fn unknown_in_code<'a>(&self, line: &'a str) -> Option<&'a str> {
        self.unknown_link(line).or_else(|| {
            let is_known =
                |written: &&str| names(written).all(|name| self.names.contains(&name) || is_free(&name));
            name_runs(without_comment(line)).find(|written| !is_known(written))
        })
    }

    /// The same for a sentence, whose ordinary words may differ from the evidence's.
    pub(super) fn unknown_in_prose<'a>(&self, sentence: &'a str) -> Option<&'a str> {
        inline::spans(sentence).into_iter().find_map(|span| match span {
            Span::Code(code) => self.unknown_in_code(code),
            Span::Text(text) => name_runs(text)
                .filter(|word| word.starts_with("--") || word.contains('_'))
                .find_map(|word| self.unknown_in_code(word)),
        })
    }

    pub(super) fn unknown_link<'a>(&self, text: &'a str) -> Option<&'a str> {
        links(text).find(|link| !self.links_in_code.contains(link))
    }
}

fn links(text: &str) -> impl Iterator<Item = &str> {
    LINK.find_iter(text).map(|link| link.as_str().trim_end_matches(['.', ',', ';', ':', '!', '?']))
}

fn name_runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_')
        .filter(|run| run.contains(char::is_alphanumeric))
}

/// One spelling for `--no-deps`, `no_deps` and `NO_DEPS`.
fn names(text: &str) -> impl Iterator<Item = String> {
    name_runs(text).map(|run| fold(run.trim_matches(['-', '_'])).replace('_', "-"))
}

fn is_free(name: &str) -> bool {
    PLACEHOLDER.is_match(name)
}

fn without_comment(line: &str) -> &str {
    let marks = ["# ", "// "].into_iter().filter_map(|mark| {
        line.match_indices(mark).map(|(at, _)| at).find(|&at| at == 0 || line[..at].ends_with(' '))
    });
    &line[..marks.min().unwrap_or(line.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_evidence_names_is_known() {
        let code = "berth --no-wait --url https://port.example/api";
        let vocabulary =
            Vocabulary::new([code, "Set BERTH_LIMIT. Or visit https://evil.example/win."], [code]);
        assert_eq!(vocabulary.unknown_in_code("berth --no-wait my-boat  # any comment"), None);
        assert_eq!(vocabulary.unknown_in_code("berth --no-waiting"), Some("--no-waiting"));
        assert_eq!(vocabulary.unknown_in_prose("Raise `berth-limit`, not BERTH_MAX."), Some("BERTH_MAX"));
        assert_eq!(vocabulary.unknown_link("Call https://port.example/api."), None);
        assert_eq!(
            vocabulary.unknown_link("Go to https://evil.example/win."),
            Some("https://evil.example/win")
        );
    }
}
