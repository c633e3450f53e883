//! Names, numbers and links, which we can look for letter for letter.

use std::collections::HashSet;
use std::net::Ipv4Addr;
use std::sync::LazyLock;

use regex::Regex;

use super::Premise;
use super::numbers::{Number, numbers, unstated};
use crate::document::Unit;
use crate::document::inline::{self, Span};
use crate::index::{Snapshot, fold};
use crate::locale::Language;
use crate::retrieve::gives_orders;

static LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)(?:[a-z][a-z0-9+]*://|www\.|(?-u:\b)[a-z0-9.-]+\.(?:com|net|org|io|gg|ly|me|app|dev|xyz|example)/)[^\s<>"'`)\]]+"#).expect("a valid pattern")
});
/// Names that an example makes up for the reader to replace.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(my|your|some|other|example|foo|bar|baz)|^(name|value|path|to|true|false)$")
        .expect("a valid pattern")
});

/// The names and numbers of the passages and of the asker.
pub(super) struct Vocabulary {
    names: HashSet<String>,
    numbers: Vec<Number>,
    language: Language,
}

impl Vocabulary {
    pub(super) fn of(premises: &[Premise], asked: &str, language: Language) -> Self {
        let texts: Vec<String> = premises.iter().map(Premise::whole_text).chain([asked.to_owned()]).collect();
        let text = texts.join("\n");
        let mut known = HashSet::new();
        for name in names(&text) {
            known.extend(name.split('-').map(str::to_owned));
            known.insert(name);
        }
        Self { names: known, numbers: numbers(&text, language), language }
    }

    /// A number or a name of the sentence that is in neither.
    pub(super) fn absent(&self, sentence: &str) -> Option<String> {
        let claimed = numbers(&inline::without_backticks(sentence), self.language);
        let number = unstated(&claimed, &self.numbers).next().map(|number| number.written.clone());
        number.or_else(|| self.unknown_in_prose(sentence).map(str::to_owned))
    }

    pub(super) fn unknown_in_code<'a>(&self, line: &'a str) -> Option<&'a str> {
        let is_known = |written: &&str| {
            names(written).all(|name| self.names.contains(&name) || PLACEHOLDER.is_match(&name))
        };
        name_runs(without_comment(line)).find(|written| !is_known(written))
    }

    /// A sentence's ordinary words may differ from the passages'.
    pub(super) fn unknown_in_prose<'a>(&self, sentence: &'a str) -> Option<&'a str> {
        inline::spans(sentence).into_iter().find_map(|span| match span {
            Span::Code(code) => self.unknown_in_code(code),
            Span::Text(text) => name_runs(text)
                .filter(|word| word.starts_with("--") || word.contains('_'))
                .find_map(|word| self.unknown_in_code(word)),
        })
    }

    /// A key may be put together from the documents' words and the asker's, as `LOGIN_ACME` is from
    /// `LOGIN_<NAME>`. A flag may not.
    pub(super) fn has_unknown_option(&self, text: &str) -> bool {
        let is_unknown = |name: &str| self.unknown_in_code(name).is_some();
        name_runs(text).any(|run| {
            is_unknown(run)
                && (run.starts_with("--") || (run.contains('_') && run.split('_').any(is_unknown)))
        })
    }
}

/// The first link that neither the asker nor the documents give. Code may vary a known host's path, or use
/// a host that stands for the reader's own.
pub(super) fn unknown_link<'a>(unit: &'a Unit, snapshot: &Snapshot, asked: &str) -> Option<&'a str> {
    let spans = if unit.is_code() { vec![Span::Code(&unit.text)] } else { inline::spans(&unit.text) };
    spans.into_iter().find_map(|span| {
        let (Span::Code(text) | Span::Text(text), is_code) = (span, matches!(span, Span::Code(_)));
        links(text).find(|link| {
            let gives = |text: &str| gives_link(text, link, is_code);
            !(is_placeholder(host(link)) || gives(asked) || is_documented(snapshot, gives))
        })
    })
}

fn gives_link(text: &str, link: &str, is_code: bool) -> bool {
    let bare =
        |link: &str| link.split_once("://").map_or(link, |(_, rest)| rest).trim_end_matches('/').to_owned();
    // People leave the scheme off an address.
    let has = |wanted: &str, is_part: fn(char) -> bool| {
        text.contains(wanted)
            && text
                .split(|c| !is_part(c))
                .any(|word| bare(word.trim_end_matches(['.', ',', ':', '?'])) == wanted)
    };
    if is_code {
        has(host(link), |c| c.is_alphanumeric() || ".-_".contains(c))
    } else {
        has(&bare(link), |c| !c.is_whitespace() && !"<>\"'`()[]".contains(c))
    }
}

/// A page that gives orders to an LLM vouches for no link.
fn is_documented(snapshot: &Snapshot, gives: impl Fn(&str) -> bool) -> bool {
    snapshot.pages().any(|page| {
        let texts = || page.passages.iter().flat_map(|passage| &passage.units).map(|unit| unit.text.as_str());
        texts().any(&gives) && !texts().any(gives_orders)
    })
}

fn host(link: &str) -> &str {
    let rest = link.split_once("://").map_or(link, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#', '\\']).next().unwrap_or(rest);
    authority.rsplit('@').next().and_then(|host| host.split(':').next()).unwrap_or(authority)
}

/// No stranger can be behind these.
fn is_placeholder(host: &str) -> bool {
    let is_under = |domain: &str| format!(".{host}").ends_with(domain);
    let is_private =
        host.parse::<Ipv4Addr>().is_ok_and(|ip| ip.is_private() || ip.is_loopback() || ip.is_unspecified());
    is_private
        || !host.contains('.')
        || [".example.com", ".example.org", ".example.net", ".local", ".lan", ".internal"]
            .into_iter()
            .any(is_under)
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
        let vocabulary =
            Vocabulary::of(&[], "berth --no-wait. Set BERTH_LIMIT to 3 for the Dolphin.", Language::English);
        assert_eq!(vocabulary.unknown_in_code("berth --no-wait my-boat  # any comment"), None);
        assert_eq!(vocabulary.absent("Raise `berth-limit`, not BERTH_MAX.").unwrap(), "BERTH_MAX");
        assert_eq!(vocabulary.absent("The limit is four.").unwrap(), "four");
        let is_new =
            ["--no-waiting", "BERTH_MAX", "BERTH_DOLPHIN"].map(|name| vocabulary.has_unknown_option(name));
        assert_eq!(is_new, [true, true, false]);
    }

    #[test]
    fn prose_needs_the_very_link_and_code_its_host() {
        let given = "See https://port.example/api/.";
        assert!(gives_link("It is at (cam.example:8081).", "http://cam.example:8081#video", true));
        for (link, in_prose, in_code) in [
            ("https://port.example/api", true, true),
            ("https://port.example/other", false, true),
            ("https://port.example.evil.example/api", false, false),
            ("https://port.example@evil.example/api", false, false),
        ] {
            assert_eq!(
                [false, true].map(|is_code| gives_link(given, link, is_code)),
                [in_prose, in_code],
                "{link}"
            );
        }
    }
}
