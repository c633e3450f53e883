//! The commands that bring up a reply or a staff answer for review.

use poise::serenity_prelude::{self as serenity, AutocompleteChoice, CreateAutocompleteResponse};

use crate::discord::failure::warn;
use crate::discord::respond::{Audience, Call};
use crate::discord::{Context, Failure, control, render, review_channel, staff};
use crate::service;

const MOST_SUGGESTIONS: usize = 25;

// Shown to everyone, because Discord can't be told which role is staff.
#[poise::command(context_menu_command = "Review this answer", guild_only)]
pub(super) async fn review_message(context: Context<'_>, message: serenity::Message) -> Result<(), Failure> {
    let call = Call::from(context);
    let staff = call.staff().await?;
    if message.author.id != context.framework.bot_id || message.embeds.is_empty() {
        return Err(Failure::refused("refused-not-an-answer"));
    }
    let case = match control::record_behind(&message) {
        Some(id) => staff.case(id).await.map(Some),
        None => Ok(None),
    };
    // A ledger that is away must not pass for one that has no record.
    let case = case
        .or_else(|error| if matches!(error, service::Error::Refused(_)) { Ok(None) } else { Err(error) })?;
    let post = match case {
        Some(case) => review_channel::case_post(call.voice, staff.guild, &case),
        None => call
            .line("review-unrecorded")
            .with_buttons(render::unrecorded_buttons(call.voice, message.id.get())),
    };
    call.tell(post).await
}

#[poise::command(slash_command)]
pub(super) async fn review(context: Context<'_>) -> Result<(), Failure> {
    staff::next_review(&context.into()).await
}

#[poise::command(slash_command)]
pub(super) async fn list(context: Context<'_>) -> Result<(), Failure> {
    let call = Call::from(context);
    let staff = call.staff().await?;
    call.after(Audience::Asker, async {
        Ok(render::staff_answers(call.voice, &staff.answers(call.place).await?))
    })
    .await
}

#[poise::command(slash_command)]
pub(super) async fn add(context: Context<'_>) -> Result<(), Failure> {
    let call = Call::from(context);
    call.staff().await?;
    call.open_form(render::staff_answer_form(call.voice, None)).await
}

#[poise::command(slash_command)]
pub(super) async fn edit(
    context: Context<'_>,
    #[autocomplete = "suggest"] answer: String,
) -> Result<(), Failure> {
    let call = Call::from(context);
    let answers = call.staff().await?.answers(call.place).await?;
    let chosen = answers.iter().find(|listed| listed.id.to_string() == answer.trim());
    let chosen = chosen.ok_or_else(|| Failure::refused("refused-no-such-answer"))?;
    call.open_form(render::staff_answer_form(call.voice, Some(chosen))).await
}

#[poise::command(slash_command)]
pub(super) async fn remove(
    context: Context<'_>,
    #[autocomplete = "suggest"] answer: String,
) -> Result<(), Failure> {
    let call = Call::from(context);
    let here = call.admin().await?;
    let id = answer.trim().parse().map_err(|_| Failure::refused("refused-no-such-answer"))?;
    let work = async {
        let card = here.remove_staff_answer(id).await?;
        review_channel::close(call.bot, call.http, card.as_slice(), "card-closed".into()).await;
        Ok(call.line("answers-removed"))
    };
    call.after(Audience::Asker, work).await
}

async fn suggest(context: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    let call = Call::from(context);
    let Ok(staff) = call.staff().await else { return CreateAutocompleteResponse::new() };
    let answers =
        warn("the staff answers could not be read", staff.answers(call.place).await).unwrap_or_default();
    let matching = answers
        .iter()
        .rev()
        .filter(|listed| listed.entry.question.to_lowercase().contains(&typed.to_lowercase()));
    let choices = matching
        .map(|listed| AutocompleteChoice::new(render::name(&listed.entry.question), listed.id.to_string()));
    CreateAutocompleteResponse::new().set_choices(choices.take(MOST_SUGGESTIONS).collect())
}
