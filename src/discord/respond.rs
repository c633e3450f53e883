//! An interaction of any kind, and the ways to answer it.

use std::sync::atomic::{AtomicBool, Ordering};

use poise::serenity_prelude::{
    self as serenity, Builder, CommandInteraction, ComponentInteraction, CreateInteractionResponse,
    CreateModal, Http, InteractionId, ModalInteraction,
};

use super::failure::warn;
use super::lookups::{ADMIN, is_thread};
use super::post::Post;
use super::render::Voice;
use super::{Bot, Context, Failure, retry};
use crate::locale::{Language, Phrase};
use crate::service::{Admin, GuildContext, Member, Place, Spot, Staff};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Audience {
    Channel,
    Asker,
}

impl Audience {
    /// What the asker chose, or else the collection's default.
    pub(super) fn chosen(private: Option<bool>, here: &GuildContext) -> Self {
        if private.unwrap_or(here.settings().discord.private_by_default) {
            Self::Asker
        } else {
            Self::Channel
        }
    }
}

/// A command, a press of a button or a filled-in form.
pub(super) struct Call<'a> {
    pub bot: &'a Bot,
    pub http: &'a Http,
    pub place: Place,
    pub member: Member,
    /// The caller's language if we have it, and otherwise the collection's.
    pub voice: Voice<'a>,
    id: InteractionId,
    token: &'a str,
    acknowledged: &'a AtomicBool,
    is_public: AtomicBool,
}

/// serenity's interaction types have these fields in common, but no trait.
macro_rules! call_from {
    ($name:ident, $kind:ty) => {
        pub(super) fn $name(
            bot: &'a Bot,
            http: &'a Http,
            interaction: &'a $kind,
            acknowledged: &'a AtomicBool,
        ) -> Self {
            let thread = interaction.channel.as_ref().filter(|channel| is_thread(channel.kind));
            let place = Place {
                guild: interaction.guild_id.map(Into::into),
                channel: interaction.channel_id.get(),
                parent: thread.and_then(|thread| thread.parent_id).map(Into::into),
            };
            let language = Language::from_tag(&interaction.locale)
                .filter(|language| bot.wording.has(*language))
                .unwrap_or_else(|| bot.language_in(place));
            let guild_member = interaction.member.as_ref().map(|member| std::borrow::Borrow::borrow(member));
            let (member, voice) = (member(&interaction.user, guild_member), bot.voice(language));
            Self {
                bot,
                http,
                place,
                member,
                voice,
                id: interaction.id,
                token: &interaction.token,
                acknowledged,
                is_public: AtomicBool::new(false),
            }
        }
    };
}

impl<'a> From<Context<'a>> for Call<'a> {
    fn from(context: Context<'a>) -> Self {
        Self::of_command(
            context.data(),
            context.http(),
            context.interaction,
            context.has_sent_initial_response,
        )
    }
}

impl<'a> Call<'a> {
    call_from!(of_command, CommandInteraction);
    call_from!(of_press, ComponentInteraction);
    call_from!(of_form, ModalInteraction);

    pub(super) async fn context(&self) -> Result<GuildContext, Failure> {
        Ok(self.bot.service.context(self.place).await?)
    }

    pub(super) async fn admin(&self) -> Result<Admin, Failure> {
        Ok(self.context().await?.for_admin(&self.member)?)
    }

    pub(super) async fn staff(&self) -> Result<Staff, Failure> {
        Ok(self.bot.service.staff(self.place.guild, &self.member).await?)
    }

    pub(super) fn line(&self, message: impl Into<Phrase>) -> Post {
        Post::line(self.voice, message)
    }

    /// Acknowledges the interaction, and only then starts `work`, whose result becomes the reply.
    pub(super) async fn after<P: Into<Post>>(
        &self,
        audience: Audience,
        work: impl Future<Output = Result<P, Failure>>,
    ) -> Result<(), Failure> {
        let reply = async {
            let post = work.await?.into();
            self.reply(post).await.map(drop)
        };
        self.defer(audience, reply).await
    }

    /// The same for `work` that calls [`Self::reply`] itself, because it has more to do afterwards.
    pub(super) async fn defer(
        &self,
        audience: Audience,
        work: impl Future<Output = Result<(), Failure>>,
    ) -> Result<(), Failure> {
        let mut ticket = self.bot.in_flight.ticket();
        self.is_public.store(audience == Audience::Channel, Ordering::SeqCst);
        let thinking = Post::default().first_response().ephemeral(audience == Audience::Asker);
        self.acknowledge(CreateInteractionResponse::Defer(thinking)).await?;
        let outcome = tokio::select! {
            outcome = work => outcome,
            () = ticket.out_of_time() => Err(Failure::refused("refused-stopping")),
        };
        // Told here and not by the error hook, so that the ticket is held until the asker knows.
        if let Err(failure) = outcome {
            self.explain(failure).await;
        }
        Ok(())
    }

    /// Rewrites the message whose menu was used.
    pub(super) async fn update(
        &self,
        work: impl Future<Output = Result<Post, Failure>>,
    ) -> Result<(), Failure> {
        self.acknowledge(CreateInteractionResponse::Acknowledge).await?;
        self.reply(work.await?).await.map(drop)
    }

    /// Takes the place of "thinking…". Once the interaction has expired, a public reply is posted instead.
    pub(super) async fn reply(&self, post: Post) -> Result<Spot, Failure> {
        match retry::patiently(|| post.clone().final_response().execute(&self.bot.responder, self.token))
            .await
        {
            Err(error) if retry::has_expired(&error) && self.is_public.load(Ordering::SeqCst) => {
                Ok(post.send(self.http, self.place.channel).await?)
            }
            edited => Ok(Spot { channel: self.place.channel, message: edited?.id.get() }),
        }
    }

    /// At once and privately, unless it has to take the place of a public "thinking…".
    pub(super) async fn tell(&self, post: Post) -> Result<(), Failure> {
        if self.is_acknowledged() {
            return self.reply(post).await.map(drop);
        }
        self.acknowledge(CreateInteractionResponse::Message(post.first_response().ephemeral(true))).await
    }

    pub(super) async fn explain(&self, failure: Failure) {
        let line = self.line(failure.into_message());
        let told = warn("the asker could not be told", self.tell(line.clone()).await);
        // Before the acknowledgement, Discord itself says that the bot did not respond.
        if told.is_none() && self.is_acknowledged() {
            warn("nor in a direct message", line.send_directly(self.http, self.member.id).await);
        }
    }

    /// Whether the caller is looking at "thinking…", or a reply.
    fn is_acknowledged(&self) -> bool {
        self.acknowledged.load(Ordering::SeqCst)
    }

    pub(super) async fn open_form(&self, form: CreateModal) -> Result<(), Failure> {
        self.acknowledge(CreateInteractionResponse::Modal(form)).await
    }

    pub(super) async fn suggest_nothing(&self) -> Result<(), Failure> {
        self.acknowledge(CreateInteractionResponse::Autocomplete(Default::default())).await
    }

    async fn acknowledge(&self, response: CreateInteractionResponse) -> Result<(), Failure> {
        retry::acknowledge(|| response.clone().execute(&self.bot.responder, (self.id, self.token))).await?;
        self.acknowledged.store(true, Ordering::SeqCst);
        Ok(())
    }
}

fn member(user: &serenity::User, in_guild: Option<&serenity::Member>) -> Member {
    let since = in_guild.map_or(Some(user.created_at()), |member| member.joined_at);
    Member {
        id: user.id.get(),
        name: in_guild.map_or(user.display_name(), serenity::Member::display_name).to_owned(),
        roles: in_guild.iter().flat_map(|member| &member.roles).map(|role| role.get()).collect(),
        since: since.map(|since| (*since).into()),
        is_admin: in_guild.and_then(|member| member.permissions).is_some_and(|held| held.intersects(ADMIN)),
    }
}
