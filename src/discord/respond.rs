//! The only place that sends messages, so that none goes out with pings on.

use std::sync::atomic::Ordering;

use poise::serenity_prelude::{
    self as serenity, CommandInteraction, CreateAllowedMentions, CreateEmbed, CreateInteractionResponse,
    CreateInteractionResponseMessage, EditInteractionResponse, Http,
};

use super::render::Voice;
use super::{Bot, Context, Failure};
use crate::locale::Language;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Audience {
    Channel,
    Asker,
}

impl Audience {
    pub(super) fn from_option(private: Option<bool>) -> Self {
        if private == Some(true) { Self::Asker } else { Self::Channel }
    }
}

/// Speaks the asker's language if we have it, and otherwise the collection's.
pub(super) fn voice<'a>(bot: &'a Bot, interaction: &CommandInteraction) -> Voice<'a> {
    let language = Language::from_tag(&interaction.locale).unwrap_or(bot.engine.settings().language);
    Voice { wording: bot.engine.wording(), language }
}

/// Acknowledges the interaction, and only then starts `work`, whose result becomes the reply.
pub(super) async fn after(
    context: Context<'_>,
    audience: Audience,
    work: impl Future<Output = Result<CreateEmbed, Failure>>,
) -> Result<(), Failure> {
    let (http, interaction) = (context.http(), context.interaction);
    let mut ticket = context.data().in_flight.ticket();
    interaction.create_response(http, CreateInteractionResponse::Defer(first_response(audience))).await?;
    context.has_sent_initial_response.store(true, Ordering::SeqCst);

    let reply = async { Ok(interaction.edit_response(http, edit().embed(work.await?)).await.map(drop)?) };
    let outcome = tokio::select! {
        outcome = reply => outcome,
        () = ticket.out_of_time() => Err(Failure::Refused("refused-stopping".into())),
    };
    // Told here and not by the error hook, so that the ticket is held until the asker knows.
    if let Err(failure) = outcome {
        failure.tell(context.data(), http, interaction, true).await;
    }
    Ok(())
}

/// A line of text: private, unless it has to take the place of a public "thinking…".
pub(super) async fn line(
    http: &Http,
    interaction: &CommandInteraction,
    acknowledged: bool,
    text: String,
) -> serenity::Result<()> {
    if acknowledged {
        return interaction.edit_response(http, edit().content(text)).await.map(drop);
    }
    let message = first_response(Audience::Asker).content(text);
    interaction.create_response(http, CreateInteractionResponse::Message(message)).await
}

fn first_response(audience: Audience) -> CreateInteractionResponseMessage {
    let message = CreateInteractionResponseMessage::new().allowed_mentions(CreateAllowedMentions::new());
    message.ephemeral(audience == Audience::Asker)
}

/// An edit inherits neither the first response's mention rules nor the client's.
fn edit() -> EditInteractionResponse {
    EditInteractionResponse::new().allowed_mentions(CreateAllowedMentions::new())
}
