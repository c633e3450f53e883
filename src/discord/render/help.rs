//! What `/help` shows.

use poise::serenity_prelude::CreateEmbed;

use super::card::{self, Card};
use super::{Voice, markdown};
use crate::confidence::Level;
use crate::config::Privacy;
use crate::locale::Phrase;

const KEPT_FOR_COMMANDS: usize = 2000;

pub(in crate::discord) fn help(voice: Voice, privacy: &Privacy) -> CreateEmbed {
    let meanings = [
        (Level::High, "help-high"),
        (Level::Medium, "help-medium"),
        (Level::Low, "help-low"),
        (Level::None, "help-none"),
    ];
    let labels =
        meanings.map(|(level, meaning)| (card::label(voice, level.message_id(), level, None), meaning));
    let labels = labels.into_iter().chain([(voice.say("label-staff"), "help-staff")]);
    let labels: Vec<_> =
        labels.map(|(label, meaning)| format!("**{label}**: {}", voice.say(meaning))).collect();

    let kept = Phrase::new("help-privacy").with_count("days", privacy.retention_days.get().into());
    let notice = privacy.notice_url.as_ref().and_then(|url| markdown::link_target(url.as_str()));
    let notice = notice.map(|link| voice.say(Phrase::new("help-notice").with("link", link)));
    Card::new(voice, card::GREY, KEPT_FOR_COMMANDS)
        .title("help-title")
        .field("heading-labels", |_| labels.join("\n"))
        .field("heading-your-data", |_| format!("{} {}", voice.say(kept), notice.unwrap_or_default()))
        .finish(|_| voice.say("help-commands"))
}
