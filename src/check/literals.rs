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
    /// Every run of digits, without its separators, which differ between languages.
    figures: HashSet<String>,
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
        let runs = text.split(|c: char| !c.is_ascii_digit() && !".,".contains(c));
        let figures = runs
            .flat_map(|run| run.split(['.', ',']).map(str::to_owned).chain([run.replace(['.', ','], "")]))
            .collect();
        Self { names: known, numbers: numbers(&text, language), figures, language }
    }

    /// A number or a name of the sentence that is in neither.
    pub(super) fn absent(&self, sentence: &str) -> Option<String> {
        let claimed = numbers(&inline::without_backticks(sentence), self.language);
        let number = unstated(&claimed, &self.numbers).next().map(|number| number.written.clone());
        number.or_else(|| self.unknown_in_prose(sentence).map(str::to_owned))
    }

    /// The same for a number in digits outside code, where it is a claim and not an example's value.
    pub(super) fn absent_figure(&self, unit: &Unit) -> Option<String> {
        let spans = if unit.is_code() { Vec::new() } else { inline::spans(&unit.text) };
        let prose =
            spans.into_iter().filter_map(|span| if let Span::Text(text) = span { Some(text) } else { None });
        let claimed: Vec<Number> = prose.flat_map(|text| numbers(text, self.language)).collect();
        let is_absent =
            |number: &&Number| number.figures().is_some_and(|figures| !self.figures.contains(&figures));
        unstated(&claimed, &self.numbers).find(is_absent).map(|number| number.written.clone())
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

/// The first link that neither the asker nor the documents give. Code may vary a known site's path, or use
/// a host that stands for the reader's own.
pub(super) fn unknown_link<'a>(unit: &'a Unit, snapshot: &Snapshot, asked: &str) -> Option<&'a str> {
    let spans = if unit.is_code() { vec![Span::Code(&unit.text)] } else { inline::spans(&unit.text) };
    spans.into_iter().find_map(|span| {
        let (Span::Code(text) | Span::Text(text), is_code) = (span, matches!(span, Span::Code(_)));
        links(text).find(|link| {
            // Anyone can have a folder on a shared host, so the documents vouch for theirs alone.
            let (asked_part, documented_part) =
                if is_code { (host(link), site(link)) } else { (address(link), address(link)) };
            let is_known = is_placeholder(host(link), is_code)
                || gives(asked, asked_part)
                || is_documented(snapshot, |text| gives(text, documented_part));
            !is_known
        })
    })
}

/// Whether the text has this address or one below it. People leave the scheme off.
fn gives(text: &str, wanted: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || "-_".contains(c);
    text.match_indices(wanted).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + wanted.len()..]);
        let is_inside_path = before.ends_with('/') && !before.ends_with("//");
        !before.trim_end_matches('.').ends_with(is_part)
            && !is_inside_path
            && !after.trim_start_matches('.').starts_with(is_part)
    })
}

/// The link without its scheme and login.
fn address(link: &str) -> &str {
    let rest = link.split_once("://").map_or(link, |(_, rest)| rest);
    let authority = &rest[..rest.find(['/', '?', '#', '\\']).unwrap_or(rest.len())];
    rest[authority.rfind('@').map_or(0, |at| at + 1)..].trim_end_matches('/')
}

/// The host and the first folder, unless that stands for the reader's own.
fn site(link: &str) -> &str {
    let mut parts = address(link).split(['/', '?', '#']);
    let (authority, folder) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let is_own =
        folder.is_empty() || PLACEHOLDER.is_match(folder) || ["user", "org", "owner"].contains(&folder);
    if is_own { host(link) } else { &address(link)[..authority.len() + 1 + folder.len()] }
}

/// A page that gives orders to an LLM vouches for no link.
fn is_documented(snapshot: &Snapshot, gives: impl Fn(&str) -> bool) -> bool {
    snapshot.pages().any(|page| {
        let texts = || page.passages.iter().flat_map(|passage| &passage.units).map(|unit| unit.text.as_str());
        texts().any(&gives) && !texts().any(gives_orders)
    })
}

fn host(link: &str) -> &str {
    address(link).split(['/', '?', '#', '\\', ':']).next().unwrap_or_default()
}

/// No stranger can be behind these, or in code they plainly stand for the reader's own.
fn is_placeholder(host: &str, is_code: bool) -> bool {
    const RESERVED: [&str; 6] =
        [".example.com", ".example.org", ".example.net", ".local", ".lan", ".internal"];
    // A bare number is an address too.
    let is_plain_name = !host.contains('.') && !host.starts_with(|c: char| c.is_ascii_digit());
    let is_own = |name: &str| {
        name.starts_with("your") || ["mydomain", "my-domain", "mycompany", "my-company"].contains(&name)
    };
    is_plain_name
        || host.parse::<Ipv4Addr>().is_ok_and(|ip| ip.is_private() || ip.is_loopback() || ip.is_unspecified())
        || RESERVED.iter().any(|domain| format!(".{host}").ends_with(domain))
        || (is_code && host.rsplit('.').nth(1).is_some_and(is_own))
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
    fn prose_needs_the_very_link_and_code_its_site() {
        let given = "See https://port.example/api/v1/, or (cam.example:8081).";
        for (link, in_prose, in_code) in [
            ("https://port.example/api/v1", true, true),
            ("http://cam.example:8081", true, true),
            ("https://port.example/api/v2", false, true),
            ("https://port.example/your-name/x", false, true),
            ("https://port.example/evil/x", false, false),
            ("https://ort.example/api/v1", false, false),
            ("https://port.example.evil.example/api", false, false),
            ("https://port.example@evil.example/api", false, false),
        ] {
            assert_eq!(
                [address(link), site(link)].map(|part| gives(given, part)),
                [in_prose, in_code],
                "{link}"
            );
        }
    }

    #[test]
    fn only_a_host_that_no_stranger_has_is_a_placeholder() {
        let hosts =
            ["localhost", "192.168.1.5", "git.your-domain.com", "134744072", "8.8.8.8", "notexample.com"];
        assert_eq!(hosts.map(|host| is_placeholder(host, true)), [true, true, true, false, false, false]);
    }
}
