//! Results as text for a terminal.

use crate::confidence::{Level, Outcome};
use crate::engine::{Related, Source, StatementVerdict, Verdict};
use crate::locale::{Language, Wording};
use crate::service::ClientReply;

pub(super) fn reply(
    ClientReply { reply, staff_answer, .. }: &ClientReply,
    wording: &Wording,
    language: Language,
) -> String {
    let with_links = |source: &Source| {
        let labelled = source.links.iter().filter(|link| !link.url.starts_with(&link.text));
        labelled.fold(citation(source), |lines, link| format!("{lines}\n    {}: {}", link.text, link.url))
    };
    let heading = (!reply.related.is_empty()).then(|| format!("{}:", wording.say(language, "heading-near")));
    let related =
        heading.into_iter().chain(reply.related.iter().map(|related| format!("- {}", place(related))));
    let similar = staff_answer.as_ref().filter(|staff| !staff.is_same_question).map(|staff| {
        format!("{}: “{}”\n{}", wording.say(language, "label-staff-similar"), staff.question, staff.answer)
    });
    paragraphs([
        reply.clarification.clone().unwrap_or_default(),
        reply.fallback_message.clone().unwrap_or_else(|| reply.answer.clone()),
        related.collect::<Vec<_>>().join("\n"),
        similar.unwrap_or_default(),
        reply.contact.clone().unwrap_or_default(),
        reply.sources.iter().map(with_links).collect::<Vec<_>>().join("\n"),
        format!("{}: {}", wording.say(language, reply.level.message_id()), reply.reasons.join(" ")),
        reply.notices.join("\n"),
        reply.disclaimer.clone().unwrap_or_default(),
    ])
}

pub(super) fn verdict(verdict: &Verdict, wording: &Wording, language: Language) -> String {
    let part = |part: &StatementVerdict| {
        let outcome = wording.say(
            language,
            match part.verdict {
                Outcome::Supported => "statement-supported",
                Outcome::Contradicted => "statement-contradicted",
                Outcome::NotCovered => "statement-not-covered",
            },
        );
        let markers: String = part.evidence.iter().map(|n| format!(" [{n}]")).collect();
        format!("{outcome}: “{}” {}{markers}", part.text, part.reason)
    };
    let level = if verdict.level == Level::None { "label-no-verdict" } else { verdict.level.message_id() };
    paragraphs([
        verdict.summary.clone(),
        verdict
            .statements
            .iter()
            .filter(|_| verdict.statements.len() > 1)
            .map(part)
            .collect::<Vec<_>>()
            .join("\n"),
        excerpts(&verdict.evidence),
        format!("{}: {}", wording.say(language, level), verdict.reasons.join(" ")),
        verdict.notices.join("\n"),
        verdict.fallback_message.clone().unwrap_or_default(),
        verdict.disclaimer.clone().unwrap_or_default(),
    ])
}

pub(super) fn excerpts(sources: &[Source]) -> String {
    paragraphs(
        sources
            .iter()
            .map(|source| format!("{}\n> {}", citation(source), source.excerpt.replace('\n', "\n> "))),
    )
}

fn citation(source: &Source) -> String {
    format!("[{}] {}", source.n, place(&source.place()))
}

fn place(Related { page, title, section, url, version, dateline }: &Related) -> String {
    let section = if section.is_empty() { String::new() } else { format!(" › {section}") };
    let version = version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
    let dateline = dateline.as_ref().map(|dateline| format!(" · {}", dateline.label)).unwrap_or_default();
    format!("{title}{version}{section}{dateline} ({})", url.as_ref().unwrap_or(page))
}

fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// An escape sequence in a document must not drive the terminal.
pub(super) fn without_control_characters(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() && c != '\n' && c != '\t' { char::REPLACEMENT_CHARACTER } else { c })
        .collect()
}
