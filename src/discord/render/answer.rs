//! An answer with its sources, or the fallback.

use poise::serenity_prelude::CreateEmbed;

use super::card::{self, Card, Echo};
use super::statements::{KEPT_FOR_ANSWER, answer};
use super::{Voice, fit, markdown, sources, staff};
use crate::confidence::Level;
use crate::engine::Reply;
use crate::service::{Answer, Answered, Entry};

/// `None` if there is nothing that needs a card.
pub(in crate::discord) fn answered(voice: Voice, answered: &Answered) -> Option<CreateEmbed> {
    let echo = Echo::of(&answered.transcript);
    match &answered.answer {
        Answer::Documents { reply, related } => Some(from_documents(voice, echo, reply, related.as_ref())),
        Answer::Staff { entry, unsure, disclaimer, .. } => {
            Some(staff::staff_answer(voice, echo, entry, unsure.is_none(), disclaimer.as_deref()))
        }
        Answer::SmallTalk(_) | Answer::Silence => None,
    }
}

fn from_documents(voice: Voice, echo: Echo, reply: &Reply, related: Option<&Entry>) -> CreateEmbed {
    let colour = match reply.level {
        Level::High => card::GREEN,
        Level::Medium => card::BLUE,
        Level::Low => card::AMBER,
        Level::None => card::GREY,
    };
    let label =
        card::label(voice, reply.level.message_id(), reply.level, reply.measured.then_some(reply.confidence));
    let sources: Vec<_> = reply.sources.iter().map(sources::line).collect();
    let nearest: Vec<_> = reply.related.iter().map(sources::related).collect();
    let warnings = card::warnings(&reply.notices);
    Card::new(voice, colour, KEPT_FOR_ANSWER)
        .echo(echo)
        .footer(&label)
        .disclaimer(reply.disclaimer.as_deref())
        .field("heading-sources", |room| card::list(voice, &sources, room))
        .field("heading-near", |room| card::list(voice, &nearest, room))
        .field("label-staff-similar", |room| {
            related.map(|entry| staff::related(voice, entry, room)).unwrap_or_default()
        })
        .field("heading-contact", |_| reply.contact.clone().unwrap_or_default())
        .finish(|room| {
            let room = room.saturating_sub(fit::length(&warnings));
            let asked_back =
                reply.clarification.as_deref().map(|text| format!("{}\n\n", markdown::prose(text)));
            let body =
                reply.fallback_message.as_ref().map(|fallback| asked_back.unwrap_or_default() + fallback);
            warnings + &body.unwrap_or_else(|| answer(voice, &reply.statements, &reply.sources, room))
        })
}
