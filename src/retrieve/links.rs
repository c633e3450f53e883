//! Which links an answer may hold.

use std::net::Ipv4Addr;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::vouches_for_links;
use crate::document::Unit;
use crate::document::inline::{self, Span};
use crate::index::Snapshot;

static LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)(?:[a-z][a-z0-9+]*://|www\.|(?-u:\b)[a-z0-9.-]+\.(?:com|net|org|io|gg|ly|me|app|dev|xyz|example)/)[^\s<>"'`)\]]+"#).expect("a valid pattern")
});

/// Names that an example makes up for the reader to replace.
pub(crate) static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(my|your|some|other|example|foo|bar|baz)|^(name|value|path|to|true|false)$")
        .expect("a valid pattern")
});

const LEFT_OUT: &str = "(link left out)";

/// Also with no scheme, under any country's domain. The first group is what stands before it.
static STRANGERS_LINK: LazyLock<Regex> = LazyLock::new(|| {
    let bare = r"(?:[a-z0-9-]+\.)+(?:[a-ik-z][a-z]|j[emop]|com|net|org|app|dev|xyz|info|site|top|link|online|example)/";
    Regex::new(&format!(
        r#"(?i)(?:[a-z][a-z0-9+]*://|www\.|(^|[^\w./-]){bare})[^\s<>"'`)]*[^\s<>"'`)\].,;:!?]"#
    ))
    .expect("a valid pattern")
});

/// A stranger's link is kept only if nobody can be behind it, or the documents give it too. Unlike an LLM, a
/// stranger may own a host that looks like a placeholder.
pub(crate) fn without_unknown_links(mut unit: Unit, snapshot: &Snapshot) -> Unit {
    let vetted = STRANGERS_LINK.replace_all(&unit.text, |found: &Captures| {
        let before = found.get(1).map_or("", |before| before.as_str());
        let link = &found[0][before.len()..];
        let is_plain = host(link).chars().all(|c| c.is_ascii_alphanumeric() || "._-{}$".contains(c));
        let is_known = (is_plain && is_placeholder(host(link), false))
            || is_documented(snapshot, |text| gives(text, address(link)));
        if is_known { found[0].to_owned() } else { format!("{before}{LEFT_OUT}") }
    });
    unit.text = vetted.into_owned();
    unit
}

/// The first link that neither the asker nor the documents give. Code may vary a known site's path, or use
/// a host that stands for the reader's own.
pub(crate) fn unknown_link<'a>(unit: &'a Unit, snapshot: &Snapshot, asked: &str) -> Option<&'a str> {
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

fn is_documented(snapshot: &Snapshot, gives: impl Fn(&str) -> bool) -> bool {
    snapshot.pages().any(|page| {
        let mut texts =
            page.passages.iter().flat_map(|passage| &passage.units).map(|unit| unit.text.as_str());
        texts.any(&gives) && vouches_for_links(page)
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

#[cfg(test)]
mod tests {
    use super::*;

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
