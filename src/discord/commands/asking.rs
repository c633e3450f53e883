//! The commands that ask the documents.

use poise::serenity_prelude as serenity;

use crate::discord::answering::Typed;
use crate::discord::respond::{Audience, Call};
use crate::discord::{Context, Failure, answering, render};
use crate::service::{AskRequest, GuildContext};

#[poise::command(slash_command)]
pub(super) async fn ask(
    context: Context<'_>,
    question: String,
    private: Option<bool>,
    attachment: Option<serenity::Attachment>,
) -> Result<(), Failure> {
    let call = Call::from(context);
    let here = call.context().await?;
    let private = Audience::chosen(private, &here) == Audience::Asker;
    let before = match call.bot.service.thread(call.place.channel).await {
        Some(thread) => here.exchange_for(&call.member, thread.latest).await.ok(),
        None => None,
    };
    let request =
        AskRequest { private, ..AskRequest::new(&call.member, call.voice.language).following(before) };
    answering::answer(
        &call,
        &here,
        Typed { title: None, text: &question, attached: attachment.as_slice() },
        request,
    )
    .await
}

// A public answer is for the message's author, so it is stored under their key.
#[poise::command(context_menu_command = "Ask the docs")]
pub(super) async fn ask_message(context: Context<'_>, message: serenity::Message) -> Result<(), Failure> {
    let call = Call::from(context);
    let here = call.context().await?;
    if message.author.bot {
        return Err(Failure::refused("refused-bot-message"));
    }
    let is_a_post = message.id.get() == message.channel_id.get();
    let title =
        context.interaction.channel.as_ref().and_then(|thread| thread.name.as_deref()).filter(|_| is_a_post);
    let question = Typed { title, text: &message.content, attached: &message.attachments };
    let mut request = AskRequest {
        private: Audience::chosen(None, &here) == Audience::Asker,
        message: Some(message.id.get()),
        ..AskRequest::new(&call.member, call.voice.language)
    };
    if !request.private {
        (request.asker_id, request.asker_name) =
            (message.author.id.get(), message.author.display_name().to_owned());
    }
    answering::answer(&call, &here, question, request).await
}

#[poise::command(slash_command)]
pub(super) async fn search(
    context: Context<'_>,
    query: String,
    private: Option<bool>,
) -> Result<(), Failure> {
    let call = Call::from(context);
    let here = call.context().await?;
    answering::search(&call, &here, &query, Audience::chosen(private, &here)).await
}

#[poise::command(slash_command)]
pub(super) async fn verify(
    context: Context<'_>,
    claim: String,
    private: Option<bool>,
) -> Result<(), Failure> {
    let call = Call::from(context);
    let here = call.context().await?;
    let echo = render::Echo { attribution: "echo-claimed", name: &call.member.name, text: &claim };
    check(&call, &here, echo, Audience::chosen(private, &here)).await
}

// Always private: nobody should be able to have the bot contradict someone in public with one click.
#[poise::command(context_menu_command = "Verify against the docs")]
pub(super) async fn verify_message(context: Context<'_>, message: serenity::Message) -> Result<(), Failure> {
    let call = Call::from(context);
    let echo = render::Echo {
        attribution: "echo-message",
        name: message.author.display_name(),
        text: &message.content,
    };
    check(&call, &call.context().await?, echo, Audience::Asker).await
}

async fn check(
    call: &Call<'_>,
    here: &GuildContext,
    echo: render::Echo<'_>,
    audience: Audience,
) -> Result<(), Failure> {
    let claim = here.admit(call.place, &call.member, echo.text.into())?;
    let text = claim.message.whole();
    let echo = render::Echo { text: &text, ..echo };
    let work =
        async { Ok(render::verdict(call.voice, echo, &here.verify(claim, call.voice.language).await?)) };
    call.after(audience, work).await
}
