//! Answers that staff stand behind, as readers see them.

use poise::serenity_prelude::{Colour, CreateEmbed};

use super::card::{self, Card, Echo};
use super::statements::{KEPT_FOR_ANSWER, answer};
use super::{Voice, fit, markdown, sources};
use crate::locale::Phrase;
use crate::service::{Entry, Ruling, Text, Transcript};

const QUESTION_LIMIT: usize = 300;

pub(super) fn staff_answer(
    voice: Voice,
    echo: Echo,
    entry: &Entry,
    is_same_question: bool,
    disclaimer: Option<&str>,
) -> CreateEmbed {
    let (colour, label) =
        if is_same_question { (card::GREEN, "label-staff") } else { (card::AMBER, "label-staff-similar") };
    let cited = voice.say(Phrase::new("source-staff").with("question", question(entry)));
    let card = labelled(voice, colour, label, Some(echo), disclaimer);
    let card = with_sources(card, voice, Some(cited), &entry.answer);
    card.finish(
        |room| if is_same_question { body(voice, &entry.answer, room) } else { related(voice, entry, room) },
    )
}

/// Led by the question that it answers, since that is not quite the reader's.
pub(super) fn related(voice: Voice, entry: &Entry, room: usize) -> String {
    let opening = voice.say(Phrase::new("staff-were-asked").with("question", question(entry))) + "\n";
    let room = room.saturating_sub(fit::length(&opening));
    opening + &body(voice, &entry.answer, room)
}

/// What takes the place of a reply that staff have ruled on.
pub(in crate::discord) fn ruled(
    voice: Voice,
    ruling: Ruling,
    transcript: &Transcript,
    disclaimer: Option<&str>,
) -> CreateEmbed {
    with_ruling(voice, ruling, Some(Echo::of(transcript)), &transcript.answer, disclaimer)
}

/// The same for a reply whose question is not known.
pub(in crate::discord) fn overruled(
    voice: Voice,
    ruling: Ruling,
    text: &Text,
    disclaimer: Option<&str>,
) -> CreateEmbed {
    with_ruling(voice, ruling, None, text, disclaimer)
}

pub(in crate::discord) fn outcome_note(ruling: Ruling) -> &'static str {
    match ruling {
        Ruling::Confirmed => "outcome-confirmed",
        Ruling::Corrected => "outcome-corrected",
        Ruling::Retracted => "outcome-retracted",
        Ruling::Dismissed => "outcome-dismissed",
    }
}

fn with_ruling(
    voice: Voice,
    ruling: Ruling,
    echo: Option<Echo>,
    text: &Text,
    disclaimer: Option<&str>,
) -> CreateEmbed {
    let (colour, label) = match ruling {
        Ruling::Confirmed => (card::GREEN, "label-confirmed"),
        Ruling::Corrected => (card::GREEN, "label-corrected"),
        Ruling::Retracted => (card::GREY, "label-retracted"),
        Ruling::Dismissed => (card::GREY, "label-dismissed"),
    };
    let card = labelled(voice, colour, label, echo, disclaimer);
    match ruling {
        Ruling::Confirmed | Ruling::Corrected => {
            with_sources(card, voice, None, text).finish(|room| body(voice, text, room))
        }
        Ruling::Retracted | Ruling::Dismissed => card.finish(|_| voice.say(outcome_note(ruling))),
    }
}

fn labelled<'a>(
    voice: Voice<'a>,
    colour: Colour,
    label: &'static str,
    echo: Option<Echo>,
    disclaimer: Option<&str>,
) -> Card<'a> {
    echo.into_iter()
        .fold(Card::new(voice, colour, KEPT_FOR_ANSWER), Card::echo)
        .footer(&voice.say(label))
        .disclaimer(disclaimer)
}

/// Staff's own links are shown as bare addresses, so that none can pose as another.
fn with_sources<'a>(card: Card<'a>, voice: Voice, first: Option<String>, text: &Text) -> Card<'a> {
    let mut lines = Vec::from_iter(first);
    lines.extend(text.sources().iter().map(sources::line));
    lines.extend(
        text.links.iter().filter_map(|link| markdown::link_target(link)).map(|link| format!("<{link}>")),
    );
    card.field("heading-sources", |room| card::list(voice, &lines, room))
}

pub(super) fn body(voice: Voice, text: &Text, room: usize) -> String {
    answer(voice, &text.statements(), &text.sources(), room)
}

pub(super) fn question(entry: &Entry) -> String {
    fit::marked_up(&entry.question, QUESTION_LIMIT, markdown::prose)
}
