//! One collection as one guild sees it. What a front end reads or writes goes through its scope, which is what
//! keeps guilds apart.

use std::ops::Deref;
use std::sync::Arc;

use super::last_known::quickly;
use super::{Collection, Error, Member, Place, Service, refused};
use crate::config::{Settings, Snowflake};
use crate::engine::Engine;
use crate::ledger::{Exchange, Guild, Id, Ledger, Reader, Scope, Transcript};
use crate::locale::Language;

/// Made for one request, so `guild` is as it was when that arrived.
#[derive(Clone)]
pub(crate) struct GuildContext {
    pub(super) service: Arc<Service>,
    pub(super) position: usize,
    pub(super) scope: Scope,
    pub guild: Guild,
    /// Whose count its calls to the LLM go to, and how many that may have in a day.
    pub(super) llm_budget: Option<(Scope, u64)>,
    /// Whether the request was made in the guild itself. No other may see its threads.
    pub(super) is_in_guild: bool,
}

/// A context in which the caller has been found to be an admin.
pub(crate) struct Admin(GuildContext);

impl Service {
    /// That of the collection which answers in this place.
    pub(crate) async fn context(self: &Arc<Self>, place: Place) -> Result<GuildContext, Error> {
        let here = self.context_at(self.position_in(place)?, place.guild).await;
        Ok(GuildContext { is_in_guild: place.guild.is_some(), ..here })
    }

    /// The settings of that collection, or else the top level's.
    pub(crate) fn settings_in(&self, place: Place) -> &Settings {
        self.position_in(place)
            .map_or(&self.settings, |position| self.collections[position].engine.settings())
    }

    /// Whether the collection that answers here could be that of a parent channel.
    pub(crate) fn goes_by_parent(&self, place: Place) -> bool {
        let bound: Vec<_> = self.served().flat_map(|settings| &settings.discord.channels).collect();
        !bound.is_empty() && !bound.contains(&&Snowflake(place.channel))
    }

    pub(super) fn position_of(&self, collection: &str) -> Option<usize> {
        self.collections.iter().position(|served| served.name() == collection)
    }

    /// A channel's collection beats its guild's.
    pub(super) fn position_in(&self, place: Place) -> Result<usize, Error> {
        let bindings = || self.served().map(|settings| &settings.discord);
        let Some(guild) = place.guild else {
            return bindings().position(|bound| bound.allow_dms).ok_or_else(|| refused("refused-dm"));
        };
        let bound_to = |channel| bindings().position(|bound| bound.channels.contains(&Snowflake(channel)));
        let position = bound_to(place.channel)
            .or_else(|| bound_to(place.parent?))
            .or_else(|| bindings().position(|bound| bound.serves_guild(guild)));
        position.ok_or_else(|| refused("refused-not-served"))
    }

    /// `None` if the operator has since unbound the guild from the collection.
    pub(super) fn position_for(&self, guild: Option<u64>, collection: &str) -> Option<usize> {
        self.served().position(|settings| {
            let may_serve =
                |guild| settings.discord.serves_guild(guild) || !settings.discord.channels.is_empty();
            settings.collection() == collection && guild.is_some_and(may_serve)
        })
    }

    pub(super) async fn context_for(self: &Arc<Self>, scope: &Scope) -> Result<GuildContext, Error> {
        let position = self.position_for(scope.guild, &scope.collection);
        Ok(self.context_at(position.ok_or_else(|| refused("refused-not-served"))?, scope.guild).await)
    }

    pub(super) async fn context_at(self: &Arc<Self>, position: usize, guild: Option<u64>) -> GuildContext {
        let settings = self.collections[position].engine.settings();
        let scope = Scope { guild, collection: settings.collection().to_owned(), is_api: false };
        let guild = match guild {
            Some(id) => self.guild(id).await,
            None => Guild::default(),
        };
        let llm_budget = settings.limits.llm_calls_per_day.map(|calls| (scope.clone(), calls));
        GuildContext { service: self.clone(), position, scope, guild, llm_budget, is_in_guild: false }
    }

    /// Notes the guilds that the bot is in, as they share a collection before anyone in them has asked.
    pub(crate) fn note_guilds(&self, ids: impl Iterator<Item = u64>) {
        let mut guilds = self.guilds.all();
        ids.for_each(|id| _ = guilds.entry(id).or_insert(Guild { id, ..Guild::default() }));
    }

    /// Its settings, as they were last known if the ledger does not answer.
    pub(super) async fn guild(&self, id: u64) -> Guild {
        let read = quickly(async { self.ledger.read().await?.guild(id).await }).await;
        self.guilds.or_earlier(id, read).unwrap_or(Guild { id, ..Guild::default() })
    }
}

impl GuildContext {
    pub(crate) fn settings(&self) -> &Settings {
        self.engine().settings()
    }

    /// The operator's line for every reply.
    pub(crate) fn disclaimer(&self, language: Language) -> Option<String> {
        self.engine().disclaimer(language)
    }

    /// The admins' threshold, which beats the operator's.
    pub(super) fn own_threshold(&self) -> Option<f64> {
        self.guild.thresholds.get(&self.scope.collection).copied()
    }

    pub(crate) fn threshold(&self) -> f64 {
        let decider = self.engine().decider();
        self.own_threshold().unwrap_or_else(|| decider.threshold(decider.usual_purpose()))
    }

    pub(crate) fn for_admin(self, member: &Member) -> Result<Admin, Error> {
        member.require_admin().map(|()| Admin(self))
    }

    /// Refuses one that is another scope's, has been erased, or is private to someone else.
    pub(crate) async fn exchange_for(
        &self,
        member: &Member,
        id: Id,
    ) -> Result<(Exchange, Transcript), Error> {
        let (exchange, mut transcript) = self.exchange(&mut self.ledger().read().await?, id).await?;
        // An excerpt shows more of a thread than the reply did.
        if transcript.answer.cites_forum() && self.own_forums().any(|forum| !self.is_open(forum)) {
            transcript.answer.citations.iter_mut().for_each(|cited| cited.excerpt.clear());
        }
        let may_read = !exchange.private || transcript.asker_id == member.id;
        may_read.then_some((exchange, transcript)).ok_or_else(|| refused("refused-gone"))
    }

    pub(super) async fn exchange(
        &self,
        reader: &mut Reader<'_>,
        id: Id,
    ) -> Result<(Exchange, Transcript), Error> {
        let gone = || refused("refused-gone");
        let exchange =
            reader.get::<Exchange>(id).await?.filter(|found| found.scope == self.scope).ok_or_else(gone)?;
        let transcript = reader.transcript(&exchange).await?.ok_or_else(gone)?;
        Ok((exchange, transcript))
    }

    pub(super) fn engine(&self) -> &Engine {
        &self.collection().engine
    }

    pub(super) fn collection(&self) -> &Collection {
        &self.service.collections[self.position]
    }

    pub(super) fn ledger(&self) -> &Ledger {
        &self.service.ledger
    }
}

impl Member {
    /// A server can override who sees a command, so this is checked on every use.
    pub(crate) fn require_admin(&self) -> Result<(), Error> {
        if self.is_admin { Ok(()) } else { Err(refused("refused-not-admin")) }
    }
}

impl Deref for Admin {
    type Target = GuildContext;

    fn deref(&self) -> &GuildContext {
        &self.0
    }
}
