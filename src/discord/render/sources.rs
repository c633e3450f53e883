//! Links to sections, and the list of them that `/search` gives.

use poise::serenity_prelude::CreateEmbed;

use super::card::{self, Card, Echo};
use super::{Voice, fit, markdown};
use crate::document::inline;
use crate::engine::{QuotedLink, Related, Source};

const PART_LIMIT: usize = 70;
const PREVIEW_LIMIT: usize = 220;
/// For all quotations together, so that many pieces of evidence each get a share.
const ROOM_FOR_QUOTATIONS: usize = 2000;
const SHORTEST_QUOTATION: usize = 150;

pub(in crate::discord) fn search(
    voice: Voice,
    echo: Echo,
    found: &[Source],
    disclaimer: Option<&str>,
) -> CreateEmbed {
    let entry = |source| format!("{}\n{}", line(source), quotation(&source.excerpt, PREVIEW_LIMIT));
    let entries: Vec<_> = found.iter().map(entry).collect();
    Card::new(voice, card::GREY, 4000)
        .echo(echo)
        .footer(&voice.say("search-footer"))
        .disclaimer(disclaimer)
        .finish(|room| {
            if found.is_empty() { voice.say("search-nothing") } else { card::list(voice, &entries, room) }
        })
}

/// A field for each source: the link, then as much of the quotation as its share and the room allow.
pub(super) fn with_evidence<'a>(card: Card<'a>, heading: &'static str, sources: &[Source]) -> Card<'a> {
    let share = (ROOM_FOR_QUOTATIONS / sources.len().max(1)).max(SHORTEST_QUOTATION);
    let evidence = |source: &Source, room: usize| {
        let link = line(source);
        let Some(left) = room.checked_sub(fit::length(&link) + 1) else { return String::new() };
        format!("{link}\n{}", quotation(&source.excerpt, left.min(share)))
    };
    sources.iter().fold(card, |card, source| card.field(heading, |room| evidence(source, room)))
}

/// `[1] Page › Section`, linked where the address is known and followed by the file where it is not.
pub(super) fn line(source: &Source) -> String {
    let name = name(&source.place());
    match target(source) {
        Some(url) if markdown::is_plain_label(&name) => format!("[[{}] {name}]({url})", source.n),
        Some(_) => format!("{} {}", marker(source), markdown::prose(&name)),
        None => {
            format!("{} {} · {}", marker(source), markdown::prose(&name), markdown::code(&part(&source.page)))
        }
    }
}

/// The same without a number, as nothing cites it.
pub(super) fn related(place: &Related) -> String {
    let name = name(place);
    match &place.url {
        Some(url) => markdown::linked_prose(&name, [(0..name.len(), url.as_str())].into_iter()),
        None => format!("{} · {}", markdown::prose(&name), markdown::code(&part(&place.page))),
    }
}

fn name(place: &Related) -> String {
    let mut name = part(if place.title.is_empty() { &place.page } else { &place.title });
    if let Some(version) = &place.version {
        name = format!("{name} ({})", part(version));
    }
    if !place.section.is_empty() && place.section != place.title {
        name = format!("{name} › {}", part(&place.section));
    }
    match &place.dateline {
        Some(dateline) => format!("{name} ({})", part(&dateline.label)),
        None => name,
    }
}

fn part(text: &str) -> String {
    fit::shorten(&markdown::one_line(&inline::without_backticks(text)), PART_LIMIT)
}

/// A quoted sentence, with those of its excerpt's links that stand in it.
pub(super) fn with_links(sentence: &str, links: &[QuotedLink]) -> String {
    let own = links.iter().filter(|link| link.sentence == sentence);
    let mut own: Vec<_> =
        own.map(|link| (link.start..link.start + link.text.len(), link.url.as_str())).collect();
    // An excerpt may have the same sentence twice.
    own.sort_by_key(|(range, _)| range.start);
    own.dedup_by_key(|(range, _)| range.start);
    markdown::linked_prose(sentence, own.into_iter())
}

/// A marker for each of `numbers` that is among `sources`.
pub(super) fn markers(numbers: &[usize], sources: &[Source]) -> String {
    let cited = numbers.iter().filter_map(|&n| sources.iter().find(|source| source.n == n));
    cited.map(marker).collect::<Vec<_>>().join(" ")
}

fn marker(source: &Source) -> String {
    let n = source.n;
    target(source).map_or_else(|| format!(r"\[{n}\]"), |url| format!("[[{n}]]({url})"))
}

fn target(source: &Source) -> Option<String> {
    markdown::link_target(source.url.as_deref()?)
}

/// An excerpt as a block quote within `limit`.
pub(super) fn quotation(excerpt: &str, limit: usize) -> String {
    let parts = parts(excerpt);
    let whole = parts.iter().map(|(_, text)| text.len()).sum();
    fit::largest(whole, limit, |mut bytes| {
        let mut lines = Vec::new();
        for (language, text) in &parts {
            let shown = fit::opening(text, bytes);
            let written =
                language.map_or_else(|| markdown::prose(&shown), |name| markdown::code_block(name, &shown));
            lines.extend(written.lines().map(|line| format!("> {line}")));
            let Some(left) = bytes.checked_sub(text.len()) else { break };
            bytes = left;
        }
        lines.join("\n")
    })
}

/// An excerpt's lines of prose, and its fenced code with the language.
fn parts(excerpt: &str) -> Vec<(Option<&str>, &str)> {
    fn lines(text: &str) -> impl Iterator<Item = (Option<&str>, &str)> {
        text.lines().map(|line| (None, line))
    }
    let mut parts = Vec::new();
    let mut from = 0;
    for range in inline::code_ranges(excerpt) {
        let fenced = excerpt[range.clone()]
            .strip_prefix("```")
            .and_then(|rest| rest.trim_matches('`').split_once('\n'));
        if let Some((language, code)) = fenced {
            parts.extend(lines(&excerpt[from..range.start]));
            parts.push((Some(language), code.trim_end()));
            from = range.end;
        }
    }
    parts.extend(lines(&excerpt[from..]));
    parts
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub(in crate::discord::render) fn source(n: usize, section: &str, url: Option<&str>) -> Source {
        Source {
            n,
            page: "guide.md".to_owned(),
            title: "Guide".to_owned(),
            section: section.to_owned(),
            url: url.map(str::to_owned),
            excerpt: String::new(),
            version: None,
            dateline: None,
            links: Vec::new(),
        }
    }

    #[test]
    fn a_heading_that_would_break_its_link_stands_beside_it() {
        let url = Some("https://example.org/a");
        assert_eq!(line(&source(1, "`opt-level`", url)), "[[1] Guide › opt-level](https://example.org/a)");
        assert_eq!(line(&source(2, "`[profile]`", url)), r"[[2]](https://example.org/a) Guide › \[profile\]");
        assert_eq!(line(&source(3, "", None)), r"\[3\] Guide · `guide.md`");
        let versioned = Source { version: Some("2.1".to_owned()), ..source(4, "Guide", url) };
        assert_eq!(line(&versioned), "[[4] Guide (2.1)](https://example.org/a)");
    }

    #[test]
    fn a_quotation_keeps_its_code_fenced_when_it_is_cut() {
        let excerpt = "Set *this*:\n```toml\n[profile]\nlto = true\n```\n\n# Done";
        assert_eq!(
            quotation(excerpt, 200),
            "> Set \\*this\\*:\n> ```toml\n> [profile]\n> lto = true\n> ```\n> \\# Done"
        );
        assert_eq!(quotation(excerpt, 40), "> Set \\*this\\*:\n> ```toml\n> [prof…\n> ```");
    }
}
