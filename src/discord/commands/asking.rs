//! The commands that ask the documents.

use poise::serenity_prelude as serenity;

use crate::community::{Desk, Manner};
use crate::discord::respond::{Audience, Call};
use crate::discord::{Context, Failure, answering, render};
use crate::message::Message;

#[poise::command(slash_command)]
pub(super) async fn ask(
    context: Context<'_>,
    question: String,
    private: Option<bool>,
) -> Result<(), Failure> {
    let call = Call::from(context);
    let desk = call.desk()?;
    let private = Audience::chosen(private, &desk) == Audience::Asker;
    let thread = call.bot.community.thread(call.place.channel)?;
    let before = thread.and_then(|thread| desk.exchange_for(&call.member, thread.latest).ok());
    let before = before.map(|(_, transcript)| transcript);
    let manner = Manner { private, before, ..Manner::new(&call.member, call.voice.language) };
    answering::answer(&call, &desk, question.as_str().into(), manner).await
}

// A public answer is for the message's author, so it is stored under their key.
#[poise::command(context_menu_command = "Ask the docs")]
pub(super) async fn ask_message(context: Context<'_>, message: serenity::Message) -> Result<(), Failure> {
    let call = Call::from(context);
    let desk = call.desk()?;
    if message.author.bot {
        return Err(Failure::refused("refused-bot-message"));
    }
    let is_a_post = message.id.get() == message.channel_id.get();
    let title =
        context.interaction.channel.as_ref().and_then(|thread| thread.name.as_deref()).filter(|_| is_a_post);
    let question = Message::posted(title, &message.content, desk.settings().limits.question_chars.get());
    let mut manner = Manner {
        private: Audience::chosen(None, &desk) == Audience::Asker,
        ..Manner::new(&call.member, call.voice.language)
    };
    if !manner.private {
        (manner.asker_id, manner.asker_name) =
            (message.author.id.get(), message.author.display_name().to_owned());
    }
    answering::answer(&call, &desk, question, manner).await
}

#[poise::command(slash_command)]
pub(super) async fn search(
    context: Context<'_>,
    query: String,
    private: Option<bool>,
) -> Result<(), Failure> {
    let call = Call::from(context);
    let desk = call.desk()?;
    answering::search(&call, &desk, &query, Audience::chosen(private, &desk)).await
}

#[poise::command(slash_command)]
pub(super) async fn verify(
    context: Context<'_>,
    claim: String,
    private: Option<bool>,
) -> Result<(), Failure> {
    let call = Call::from(context);
    let desk = call.desk()?;
    let echo = render::Echo { attribution: "echo-claimed", name: &call.member.name, text: &claim };
    check(&call, &desk, echo, Audience::chosen(private, &desk)).await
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
    check(&call, &call.desk()?, echo, Audience::Asker).await
}

async fn check(
    call: &Call<'_>,
    desk: &Desk,
    echo: render::Echo<'_>,
    audience: Audience,
) -> Result<(), Failure> {
    let claim = desk.admit(call.place, &call.member, echo.text.into())?;
    let text = claim.message.whole();
    let echo = render::Echo { text: &text, ..echo };
    let work =
        async { Ok(render::verdict(call.voice, echo, &desk.verify(claim, call.voice.language).await?)) };
    call.after(audience, work).await
}
