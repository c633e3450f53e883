//! A verdict with its evidence. It gets screenshotted, so it must stand without its context.

use poise::serenity_prelude::{Colour, CreateEmbed};

use super::card::{self, Card, Echo};
use super::{Voice, fit, markdown, sources};
use crate::confidence::{Level, Outcome};
use crate::engine::{Source, StatementVerdict, Verdict};

const KEPT_FOR_VERDICT: usize = 2000;
const SENTENCE_LIMIT: usize = 300;
const RED: Colour = Colour(0xDA_36_33);

pub(in crate::discord) fn verdict(voice: Voice, echo: Echo, verdict: &Verdict) -> CreateEmbed {
    let colour = match (verdict.verdict, verdict.level) {
        (Outcome::NotCovered, _) => card::GREY,
        (_, Level::Low) => card::AMBER,
        (Outcome::Supported, _) => card::GREEN,
        (Outcome::Contradicted, _) => RED,
    };
    let level = if verdict.level == Level::None { "label-no-verdict" } else { verdict.level.message_id() };
    let label = card::label(voice, level, verdict.level, verdict.measured.then_some(verdict.confidence));
    let card = Card::new(voice, colour, KEPT_FOR_VERDICT)
        .echo(echo)
        .footer(&label)
        .disclaimer(verdict.disclaimer.as_deref());

    let heading = if verdict.verdict == Outcome::NotCovered { "heading-related" } else { "heading-evidence" };
    sources::with_evidence(card, heading, &verdict.evidence).finish(|room| description(voice, verdict, room))
}

fn description(voice: Voice, verdict: &Verdict, room: usize) -> String {
    let opening = format!(
        "{} {}\n\n{}",
        icon(verdict.verdict),
        sentence(&verdict.summary),
        card::warnings(&verdict.notices)
    );
    let closing =
        verdict.fallback_message.as_ref().map(|message| format!("\n\n{message}")).unwrap_or_default();

    let parts = if verdict.statements.len() > 1 { &verdict.statements[..] } else { &[] };
    let is_new = |reason: &&String| parts.iter().all(|part| !reason.contains(&part.reason));
    let mut lines: Vec<_> = parts.iter().map(|part| statement(voice, part, &verdict.evidence)).collect();
    lines.extend(verdict.reasons.iter().filter(is_new).map(|reason| sentence(reason)));
    let details =
        card::list(voice, &lines, room.saturating_sub(fit::length(&opening) + fit::length(&closing)));
    format!("{}{closing}", format!("{opening}{details}").trim_end())
}

fn statement(voice: Voice, statement: &StatementVerdict, evidence: &[Source]) -> String {
    let outcome = voice.say(match statement.verdict {
        Outcome::Supported => "statement-supported",
        Outcome::Contradicted => "statement-contradicted",
        Outcome::NotCovered => "statement-not-covered",
    });
    let why = format!("{} {}", sentence(&statement.reason), sources::markers(&statement.evidence, evidence));
    format!("{} **{outcome}:** “{}”\n{}", icon(statement.verdict), sentence(&statement.text), why.trim())
}

fn icon(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Supported => "✅",
        Outcome::Contradicted => "❌",
        Outcome::NotCovered => "❔",
    }
}

fn sentence(text: &str) -> String {
    fit::marked_up(text, SENTENCE_LIMIT, markdown::prose)
}
