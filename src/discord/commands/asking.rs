//! The commands that every member may use.

use poise::serenity_prelude as serenity;

use crate::discord::respond::{self, Audience};
use crate::discord::{Context, Failure, render};
use crate::engine::Admitted;
use crate::locale::Message;

const SEARCH_RESULTS: usize = 5;

#[poise::command(slash_command)]
pub(super) async fn ask(
    context: Context<'_>,
    question: String,
    private: Option<bool>,
) -> Result<(), Failure> {
    let admitted = admit(context, &question)?;
    let voice = respond::voice(context.data(), context.interaction);
    let echo = render::Echo { attribution: "echo-asked", name: asker(context), text: &question };
    let work = async { Ok(render::reply(voice, echo, &admitted.ask(voice.language).await?)) };
    respond::after(context, Audience::from_option(private), work).await
}

#[poise::command(slash_command)]
pub(super) async fn search(
    context: Context<'_>,
    query: String,
    private: Option<bool>,
) -> Result<(), Failure> {
    let admitted = admit(context, &query)?;
    let voice = respond::voice(context.data(), context.interaction);
    let echo = render::Echo { attribution: "echo-searched", name: asker(context), text: &query };
    let disclaimer = &context.data().engine.settings().disclaimer;
    let work = async {
        Ok(render::search(voice, echo, &admitted.search(SEARCH_RESULTS).await?, disclaimer.as_deref()))
    };
    respond::after(context, Audience::from_option(private), work).await
}

#[poise::command(slash_command)]
pub(super) async fn verify(
    context: Context<'_>,
    claim: String,
    private: Option<bool>,
) -> Result<(), Failure> {
    let echo = render::Echo { attribution: "echo-claimed", name: asker(context), text: &claim };
    check(context, echo, Audience::from_option(private)).await
}

// Always private: nobody should be able to have the bot contradict someone in public with one click.
#[poise::command(context_menu_command = "Verify against the docs")]
pub(super) async fn verify_message(context: Context<'_>, message: serenity::Message) -> Result<(), Failure> {
    let echo = render::Echo {
        attribution: "echo-message",
        name: message.author.display_name(),
        text: &message.content,
    };
    check(context, echo, Audience::Asker).await
}

async fn check(context: Context<'_>, claim: render::Echo<'_>, audience: Audience) -> Result<(), Failure> {
    let admitted = admit(context, claim.text)?;
    let voice = respond::voice(context.data(), context.interaction);
    let work = async { Ok(render::verdict(voice, claim, &admitted.verify(voice.language).await?)) };
    respond::after(context, audience, work).await
}

/// Runs before the acknowledgement, which fixes whether the reply is private. The allowance comes
/// last, so that a refused question costs none of it.
fn admit(context: Context<'_>, text: &str) -> Result<Admitted, Failure> {
    let bot = context.data();
    let admitted = bot.engine.admit(text)?;
    let too_fast =
        |seconds| Failure::Refused(Message::new("refused-too-fast").with_count("seconds", seconds));
    bot.allowance.spend(context.interaction.user.id).map_err(too_fast)?;
    Ok(admitted)
}

fn asker(context: Context<'_>) -> &str {
    let member = context.interaction.member.as_deref();
    member.map_or_else(|| context.interaction.user.display_name(), serenity::Member::display_name)
}
