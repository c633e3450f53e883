//! An embed that is within Discord's limits whatever is put in it.

use poise::serenity_prelude::{Colour, CreateEmbed, CreateEmbedAuthor, CreateEmbedFooter};

use super::{Voice, fit, markdown};
use crate::confidence::Level;
use crate::locale::Phrase;
use crate::service::Transcript;

const TOTAL_LIMIT: usize = 6000;
const DESCRIPTION_LIMIT: usize = 4096;
const FIELD_COUNT_LIMIT: usize = 25;
const FIELD_LIMIT: usize = 1024;
/// For the title, the author and a field's name. We hold the footer to it as well.
const HEADING_LIMIT: usize = 256;
const NAME_LIMIT: usize = 40;

pub(super) const GREEN: Colour = Colour(0x2E_A0_43);
pub(super) const BLUE: Colour = Colour(0x38_8B_FD);
pub(super) const AMBER: Colour = Colour(0xD2_99_22);
pub(super) const GREY: Colour = Colour(0x8B_94_9E);

/// What someone wrote, shown above the reply so that nobody takes it for the bot's own words.
#[derive(Clone, Copy)]
pub(in crate::discord) struct Echo<'a> {
    /// The id of a message with a `$name`.
    pub attribution: &'static str,
    pub name: &'a str,
    pub text: &'a str,
}

impl<'a> Echo<'a> {
    pub(super) fn of(transcript: &'a Transcript) -> Self {
        let attribution = if transcript.earlier.is_some() { "echo-followed-up" } else { "echo-asked" };
        Self { attribution, name: &transcript.asker_name, text: &transcript.question }
    }
}

/// Parts take their room in the order that they are added, and the description gets the rest.
pub(super) struct Card<'a> {
    voice: Voice<'a>,
    embed: CreateEmbed,
    fields: Vec<(String, String)>,
    disclaimer: Option<(String, String)>,
    /// What parts may still take.
    room: usize,
    kept_for_description: usize,
}

impl<'a> Card<'a> {
    /// `kept_for_description` is room that no other part may take.
    pub(super) fn new(voice: Voice<'a>, colour: Colour, kept_for_description: usize) -> Self {
        let (embed, room) = (CreateEmbed::new().colour(colour), TOTAL_LIMIT - kept_for_description);
        Self { voice, embed, fields: Vec::new(), disclaimer: None, room, kept_for_description }
    }

    pub(super) fn title(mut self, message: impl Into<Phrase>) -> Self {
        let title = self.heading(&self.voice.say(message), str::to_owned);
        Self { embed: self.embed.title(title), ..self }
    }

    pub(super) fn echo(mut self, echo: Echo) -> Self {
        let name = fit::shorten(&markdown::one_line(echo.name), NAME_LIMIT);
        let attribution = self.voice.say(Phrase::new(echo.attribution).with("name", name));
        let author = CreateEmbedAuthor::new(self.heading(&attribution, str::to_owned));
        let title = self.heading(echo.text, markdown::prose);
        Self { embed: self.embed.author(author).title(title), ..self }
    }

    pub(super) fn footer(mut self, text: &str) -> Self {
        let footer = CreateEmbedFooter::new(self.heading(text, markdown::one_line));
        Self { embed: self.embed.footer(footer), ..self }
    }

    /// Shown last, but add it early, so that it is never what gets left out.
    pub(super) fn disclaimer(mut self, text: Option<&str>) -> Self {
        self.disclaimer =
            text.and_then(|text| self.fitted("heading-disclaimer".into(), |room| fit::shorten(text, room)));
        self
    }

    /// `write` is told how much room the value has. A field with no value is left out.
    pub(super) fn field(mut self, name: impl Into<Phrase>, write: impl FnOnce(usize) -> String) -> Self {
        if self.fields.len() + 1 < FIELD_COUNT_LIMIT {
            let field = self.fitted(name.into(), write);
            self.fields.extend(field);
        }
        self
    }

    /// `write` is told how much room the description has.
    pub(super) fn finish(self, write: impl FnOnce(usize) -> String) -> CreateEmbed {
        let room = DESCRIPTION_LIMIT.min(self.room + self.kept_for_description);
        let description = fit::shorten(&write(room), room);
        let fields = self.fields.into_iter().chain(self.disclaimer).map(|(name, value)| (name, value, false));
        let embed = self.embed.fields(fields);
        if description.trim().is_empty() { embed } else { embed.description(description) }
    }

    fn fitted(&mut self, name: Phrase, write: impl FnOnce(usize) -> String) -> Option<(String, String)> {
        let name = heading(&self.voice.say(name), str::to_owned);
        let room = FIELD_LIMIT.min(self.room.checked_sub(fit::length(&name))?);
        let value = Some(fit::shorten(&write(room), room)).filter(|value| !value.trim().is_empty())?;
        self.room -= fit::length(&name) + fit::length(&value);
        Some((name, value))
    }

    /// Headings are added before any field, so there is always room.
    fn heading(&mut self, text: &str, mark_up: impl Fn(&str) -> String) -> String {
        let text = heading(text, mark_up);
        self.room -= fit::length(&text);
        text
    }
}

/// Discord refuses an empty heading.
fn heading(text: &str, mark_up: impl Fn(&str) -> String) -> String {
    let text = fit::marked_up(text, HEADING_LIMIT, mark_up);
    if text.trim().is_empty() { "\u{200b}".to_owned() } else { text }
}

/// The level in words and as a gauge, so that it reads without the embed's colour.
pub(super) fn label(voice: Voice, name: impl Into<Phrase>, level: Level, measured: Option<f64>) -> String {
    let gauge = match level {
        Level::High => "●●●",
        Level::Medium => "●●○",
        Level::Low => "●○○",
        Level::None => "○○○",
    };
    let name = voice.say(name);
    let Some(confidence) = measured.filter(|_| level != Level::None) else {
        return format!("{gauge} {name}");
    };
    // Rounded down, so that it never reaches the next level's figure, or certainty.
    let percent = (confidence * 100.0 + 1e-9).floor().min(99.0);
    format!(
        "{gauge} {}",
        voice.say(Phrase::new("label-measured").with("level", name).with("percent", percent))
    )
}

/// As many whole lines as fit, and a count of the rest.
pub(super) fn list(voice: Voice, lines: &[String], room: usize) -> String {
    // No line is empty, so more than `room` of them never fit.
    fit::largest(lines.len().min(room), room, |shown| {
        let rest = (lines.len() - shown) as u64;
        let more = (rest > 0).then(|| voice.say(Phrase::new("list-more").with_count("count", rest)));
        lines[..shown].iter().cloned().chain(more).collect::<Vec<_>>().join("\n")
    })
}

/// The engine's notices, to stand above what they warn of.
pub(super) fn warnings(notices: &[String]) -> String {
    let lines =
        notices.iter().map(|notice| format!("⚠️ {}\n\n", fit::marked_up(notice, 300, markdown::prose)));
    lines.collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::Value;

    use super::*;
    use crate::locale::{Language, Wording};

    fn wording() -> Wording {
        Wording::new(&Default::default(), None).unwrap()
    }

    #[test]
    fn the_percentage_is_shown_only_when_measured_and_never_rounded_up() {
        let wording = wording();
        let voice = Voice { wording: &wording, language: Language::ENGLISH };
        let label = |level: Level, measured| label(voice, level.message_id(), level, measured);
        assert_eq!(label(Level::High, None), "●●● High confidence");
        assert_eq!(label(Level::High, Some(1.0)), "●●● High confidence (99%)");
        assert_eq!(label(Level::Medium, Some(0.849)), "●●○ Medium confidence (84%)");
        assert_eq!(label(Level::Low, Some(0.57)), "●○○ Low confidence (57%)");
        assert_eq!(label(Level::None, Some(0.2)), "○○○ No answer");
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(24))]
        #[test]
        fn a_card_is_within_the_limits(piece in "[a*é😀 ]{1,4}", times in 0..2500_usize, fields in 0..30_usize) {
            let (wording, text) = (wording(), piece.repeat(times));
            let voice = Voice { wording: &wording, language: Language::ENGLISH };
            let echo = Echo { attribution: "echo-asked", name: &text, text: &text };
            let card = Card::new(voice, GREY, 2000).echo(echo).footer(&text).disclaimer(Some(&text));
            let card = (0..fields).fold(card, |card, _| card.field("heading-sources", |_| text.clone()));
            let embed = serde_json::to_value(card.finish(|_| text.clone())).unwrap();

            let fields = embed["fields"].as_array().cloned().unwrap_or_default();
            let mut parts: Vec<(&Value, usize)> = vec![
                (&embed["title"], 256),
                (&embed["author"]["name"], 256),
                (&embed["footer"]["text"], 2048),
                (&embed["description"], 4096),
            ];
            parts.extend(fields.iter().flat_map(|field| [(&field["name"], 256), (&field["value"], 1024)]));
            let length = |part: &Value| part.as_str().map_or(0, fit::length);
            prop_assert!(fields.len() <= 25 && parts.iter().all(|(part, limit)| length(part) <= *limit));
            prop_assert!(parts.iter().map(|(part, _)| length(part)).sum::<usize>() <= 6000);
        }
    }
}
