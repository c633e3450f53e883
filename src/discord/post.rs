//! The only place that builds outgoing messages, so that none goes out with pings on.

use poise::serenity_prelude::{
    self as serenity, ChannelId, CreateActionRow, CreateAllowedMentions, CreateAttachment, CreateButton,
    CreateEmbed, CreateInteractionResponseMessage, CreateMessage, CreateSelectMenu, EditInteractionResponse,
    EditMessage, EditThread, Http, MessageId, MessageReference, Nonce, UserId,
};

use super::render::{self, Voice};
use super::retry;
use crate::locale::Phrase;
use crate::service::Spot;

const BUTTONS_IN_A_ROW: usize = 5;

#[derive(Clone, Default)]
pub(super) struct Post {
    content: String,
    embed: Option<CreateEmbed>,
    buttons: Vec<CreateButton>,
    menus: Vec<CreateSelectMenu>,
    files: Vec<CreateAttachment>,
    staff_role: Option<u64>,
}

impl From<CreateEmbed> for Post {
    fn from(embed: CreateEmbed) -> Self {
        Self { embed: Some(embed), ..Self::default() }
    }
}

impl Post {
    pub(super) fn line(voice: Voice, message: impl Into<Phrase>) -> Self {
        Self { content: render::line(voice, message.into()), ..Self::default() }
    }

    pub(super) fn with_buttons(self, buttons: Vec<CreateButton>) -> Self {
        Self { buttons, ..self }
    }

    pub(super) fn with_menus(self, menus: Vec<CreateSelectMenu>) -> Self {
        Self { menus, ..self }
    }

    pub(super) fn with_file(mut self, name: &str, bytes: Vec<u8>) -> Self {
        self.files.push(CreateAttachment::bytes(bytes, name));
        self
    }

    /// The one ping that the bot sends.
    pub(super) fn calling_staff(self, staff_role: Option<u64>) -> Self {
        Self { content: staff_role.map(|role| format!("<@&{role}>")).unwrap_or_default(), staff_role, ..self }
    }

    pub(super) fn first_response(self) -> CreateInteractionResponseMessage {
        let message = CreateInteractionResponseMessage::new().allowed_mentions(self.mentions());
        message.components(self.rows()).content(self.content).embeds(Vec::from_iter(self.embed))
    }

    /// An edit inherits neither the first response's mention rules nor the client's.
    pub(super) fn final_response(self) -> EditInteractionResponse {
        let edit = EditInteractionResponse::new().allowed_mentions(self.mentions()).components(self.rows());
        let edit = edit.content(self.content).embeds(Vec::from_iter(self.embed));
        self.files.into_iter().fold(edit, EditInteractionResponse::new_attachment)
    }

    pub(super) async fn send(self, http: &Http, channel: u64) -> serenity::Result<Spot> {
        send(http, channel, self.message()).await
    }

    /// Goes out even if that message has been deleted.
    pub(super) async fn send_in_reply(self, http: &Http, to: Spot) -> serenity::Result<Spot> {
        let reference = MessageReference::from((ChannelId::new(to.channel), MessageId::new(to.message)));
        send(http, to.channel, self.message().reference_message(reference.fail_if_not_exists(false))).await
    }

    pub(super) async fn send_directly(self, http: &Http, user: u64) -> serenity::Result<Spot> {
        let channel = retry::patiently(|| UserId::new(user).create_dm_channel(http)).await?;
        self.send(http, channel.id.get()).await
    }

    /// Nothing of the earlier message is left.
    pub(super) async fn replace(self, http: &Http, spot: Spot) -> serenity::Result<()> {
        let edit = EditMessage::new().allowed_mentions(self.mentions()).components(self.rows());
        let edit = edit.content(self.content).embeds(Vec::from_iter(self.embed));
        let channel = ChannelId::new(spot.channel);
        let attempt = || retry::patiently(|| channel.edit_message(http, spot.message, edit.clone()));
        match attempt().await {
            Err(error) if retry::is_archived(&error) => {
                retry::patiently(|| channel.edit_thread(http, EditThread::new().archived(false))).await?;
                attempt().await.map(drop)
            }
            edited => edited.map(drop),
        }
    }

    fn message(self) -> CreateMessage {
        let message = CreateMessage::new().allowed_mentions(self.mentions()).components(self.rows());
        message.content(self.content).embeds(Vec::from_iter(self.embed)).add_files(self.files)
    }

    fn mentions(&self) -> CreateAllowedMentions {
        CreateAllowedMentions::new().roles(self.staff_role).replied_user(false)
    }

    fn rows(&self) -> Vec<CreateActionRow> {
        let buttons = self.buttons.chunks(BUTTONS_IN_A_ROW).map(|row| CreateActionRow::Buttons(row.to_vec()));
        self.menus.iter().cloned().map(CreateActionRow::SelectMenu).chain(buttons).collect()
    }
}

async fn send(http: &Http, channel: u64, message: CreateMessage) -> serenity::Result<Spot> {
    // With it, Discord posts only once, even if an attempt that seemed to fail had arrived.
    let message = message.nonce(Nonce::String(format!("{:016x}", fastrand::u64(..)))).enforce_nonce(true);
    let sent = retry::patiently(|| ChannelId::new(channel).send_message(http, message.clone())).await?;
    Ok(Spot { channel, message: sent.id.get() })
}
