//! What staff are shown of a reply, and what a reader is shown of its reasons.

use poise::serenity_prelude::CreateEmbed;

use super::card::{self, Card};
use super::{Voice, fit, markdown, sources, staff};
use crate::locale::Phrase;
use crate::service::{Case, Cause, Listed, Review, Ruled, Ruling, Spot, Text, Transcript};

const KEPT_FOR_ANSWER: usize = 1500;
const LINE_LIMIT: usize = 300;
const NAME_LIMIT: usize = 80;
/// More lines than this never fit in a digest.
const MOST_IN_DIGEST: usize = 20;

pub(in crate::discord) fn why(voice: Voice, transcript: &Transcript) -> CreateEmbed {
    let card = Card::new(voice, card::GREY, KEPT_FOR_ANSWER).title("button-why");
    with_excerpts(card, &transcript.answer).finish(|room| bullets(voice, &transcript.reasons, room))
}

pub(in crate::discord) fn case(voice: Voice, guild: u64, case: &Case) -> CreateEmbed {
    let label = match case.level {
        Some(level) => card::label(voice, level.message_id(), level, None),
        None => voice.say("label-staff"),
    };
    let place = match case.spot {
        Some(spot) => link(guild, spot),
        None if case.is_private => voice.say("review-private"),
        None => String::new(),
    };
    let card = Card::new(voice, card::AMBER, KEPT_FOR_ANSWER)
        .title(case.cause.map_or("cause-chosen", cause))
        .footer(&label)
        .field("heading-question", |room| fit::marked_up(&case.question, room, markdown::prose))
        .field("heading-message", |_| place)
        .field("heading-changed", |room| bullets(voice, &case.changed_pages, room))
        .field("button-why", |room| bullets(voice, &case.reasons, room));
    with_excerpts(card, &case.answer).finish(|room| {
        if case.answer.is_empty() {
            voice.say("review-no-answer")
        } else {
            staff::body(voice, &case.answer, room)
        }
    })
}

/// Links and no questions, so that a digest holds nothing that `/forget` would have to erase.
pub(in crate::discord) fn digest(
    voice: Voice,
    guild: u64,
    reviews: &[(Review, Option<Spot>)],
) -> CreateEmbed {
    let line = |(review, spot): &(Review, Option<Spot>)| {
        let place = spot.map(|spot| format!(": {}", link(guild, spot)));
        format!("- {}{}", voice.say(cause(review.cause)), place.unwrap_or_default())
    };
    let mut lines: Vec<_> = reviews.iter().take(MOST_IN_DIGEST).map(line).collect();
    let rest = (reviews.len() - lines.len()) as u64;
    lines.extend((rest > 0).then(|| voice.say(Phrase::new("list-more").with_count("count", rest))));
    let title = Phrase::new("digest-title").with_count("count", reviews.len() as u64);
    Card::new(voice, card::AMBER, KEPT_FOR_ANSWER).title(title).finish(|_| lines.join("\n"))
}

/// What is left of a card.
pub(in crate::discord) fn closing(guild: u64, reviewer: &str, ruled: &Ruled) -> Phrase {
    let id = match ruled.ruling {
        Ruling::Confirmed => "card-confirmed",
        Ruling::Corrected => "card-corrected",
        Ruling::Retracted => "card-retracted",
        Ruling::Dismissed => "card-dismissed",
    };
    let spot = ruled.transcript.as_ref().and_then(|transcript| transcript.spot);
    let name = fit::marked_up(reviewer, NAME_LIMIT, markdown::prose);
    Phrase::new(id).with("name", name).with("link", spot.map(|spot| link(guild, spot)).unwrap_or_default())
}

pub(in crate::discord) fn review_greeting(voice: Voice) -> CreateEmbed {
    Card::new(voice, card::GREY, KEPT_FOR_ANSWER).finish(|_| voice.say("review-greeting"))
}

pub(in crate::discord) fn staff_answers(voice: Voice, answers: &[Listed]) -> CreateEmbed {
    let line = |listed: &Listed| {
        let state = if listed.changed_pages.is_empty() { "answers-active" } else { "answers-suspended" };
        voice.say(Phrase::new(state).with("id", listed.id).with("question", staff::question(&listed.entry)))
    };
    let lines: Vec<_> = answers.iter().rev().map(line).collect();
    Card::new(voice, card::GREY, KEPT_FOR_ANSWER).title("answers-title").finish(|room| {
        if lines.is_empty() { voice.say("answers-none") } else { card::list(voice, &lines, room) }
    })
}

fn with_excerpts<'a>(card: Card<'a>, text: &Text) -> Card<'a> {
    sources::with_evidence(card, "heading-evidence", &text.sources())
}

fn bullets(voice: Voice, lines: &[String], room: usize) -> String {
    let bullet = |line: &String| format!("- {}", fit::marked_up(line, LINE_LIMIT, markdown::prose));
    card::list(voice, &lines.iter().map(bullet).collect::<Vec<_>>(), room)
}

fn cause(cause: Cause) -> &'static str {
    match cause {
        Cause::LowConfidence => "cause-low",
        Cause::VotedDown => "cause-voted-down",
        Cause::AskedForHuman => "cause-human",
        Cause::PageChanged => "cause-page-changed",
    }
}

fn link(guild: u64, Spot { channel, message }: Spot) -> String {
    format!("https://discord.com/channels/{guild}/{channel}/{message}")
}
