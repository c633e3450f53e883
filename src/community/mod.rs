//! What the bot does for a community, apart from how Discord shows it: who may ask where, votes,
//! reviews, staff answers and what is learned from them.

mod allowance;
mod asking;
mod budget;
mod chart;
mod desk;
mod gaps;
mod learning;
mod likeness;
mod outcomes;
mod reviews;
mod staff_answers;
mod stats;
mod text;
mod threads;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use governor::Quota;

use crate::config::{Settings, Snowflake};
use crate::engine::Engine;
use crate::ledger::{Erased, Guild, Id, Ledger, Scope};
use crate::locale::Phrase;
use allowance::Allowance;
pub(crate) use asking::{Answer, Answered, Manner};
pub(crate) use chart::chart;
pub(crate) use desk::{Desk, Overview};
pub(crate) use gaps::{Gap, gaps_as_csv};
pub(crate) use learning::{Finding, RefitReport};
use likeness::Vectors;
pub(crate) use reviews::{Case, Decision, Referral, Ruled};
pub(crate) use staff_answers::Listed;
pub(crate) use stats::{Stats, Tally};

const DAY: Duration = Duration::from_secs(86_400);
const PUBLIC_REFUSALS: Quota = Quota::per_minute(NonZeroU32::new(2).unwrap());

/// Every collection that the bot serves, and the ledger.
pub(crate) struct Community {
    /// The top level of the config file.
    settings: Settings,
    ledger: Ledger,
    collections: Vec<Collection>,
    /// By guild.
    review_cards: Allowance,
    /// By user.
    public_refusals: Allowance,
}

struct Collection {
    engine: Engine,
    people: Allowance,
    guilds: Option<Allowance>,
    vectors: Vectors,
    calibrating: tokio::sync::Mutex<()>,
}

/// Where something was asked.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Place {
    /// `None` in a direct message.
    pub guild: Option<u64>,
    pub channel: u64,
    /// The channel that a thread belongs to.
    pub parent: Option<u64>,
}

impl Place {
    fn is_among<'a>(&self, channels: impl IntoIterator<Item = &'a u64>) -> bool {
        channels.into_iter().any(|&channel| channel == self.channel || Some(channel) == self.parent)
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Member {
    pub id: u64,
    pub name: String,
    pub roles: Vec<u64>,
    /// When they joined the guild, or in a direct message when their account was made.
    pub since: Option<SystemTime>,
    pub is_admin: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// Nothing is broken, and the message says why not.
    #[error("refused: {0:?}")]
    Refused(Phrase),
    #[error(transparent)]
    Failed(#[from] crate::Error),
}

fn refused(message: impl Into<Phrase>) -> Error {
    Error::Refused(message.into())
}

impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(error.into())
    }
}

impl Community {
    /// Opens the ledger, and the index of each collection.
    pub(crate) async fn open(settings: Settings) -> anyhow::Result<Arc<Self>> {
        let (state, keys) = (settings.state(), settings.keys());
        let ledger = tokio::task::spawn_blocking(move || Ledger::open(&state, &keys)).await??;
        let engines = Engine::open_all(&settings).await?;
        let cards = Quota::per_hour(settings.review.cards_per_hour).allow_burst(settings.review.burst);
        let collections = engines.into_iter().map(Collection::new).collect();
        let (review_cards, public_refusals) = (Allowance::new(cards), Allowance::new(PUBLIC_REFUSALS));
        Ok(Arc::new(Self { settings, ledger, collections, review_cards, public_refusals }))
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Never empty.
    pub(crate) fn engines(&self) -> impl Iterator<Item = &Engine> {
        self.collections.iter().map(|collection| &collection.engine)
    }

    /// The collection that answers in this place. A channel's beats its guild's.
    pub(crate) fn desk(self: &Arc<Self>, place: Place) -> Result<Desk, Error> {
        let bindings = || self.engines().map(|engine| &engine.settings().discord);
        let Some(guild) = place.guild else {
            let position =
                bindings().position(|bound| bound.allow_dms).ok_or_else(|| refused("refused-dm"))?;
            return self.desk_at(position, None);
        };
        let bound_to = |channel| bindings().position(|bound| bound.channels.contains(&Snowflake(channel)));
        let position = bound_to(place.channel)
            .or_else(|| bound_to(place.parent?))
            .or_else(|| bindings().position(|bound| bound.serves_guild(guild)));
        self.desk_at(position.ok_or_else(|| refused("refused-not-served"))?, Some(guild))
    }

    /// The desk that holds this guild's exchange or review. Staff work from a channel of their own,
    /// so the place doesn't tell.
    pub(crate) fn desk_holding(self: &Arc<Self>, guild: u64, id: Id) -> Result<Desk, Error> {
        let scope = match self.ledger.exchange(id)? {
            Some(exchange) => Some(exchange.scope),
            None => self.ledger.review(guild, id)?.map(|review| review.scope),
        };
        self.desk_for(
            &scope.filter(|scope| scope.guild == Some(guild)).ok_or_else(|| refused("refused-gone"))?,
        )
    }

    /// Refuses a scope that the operator has unbound since it was stored.
    fn desk_for(self: &Arc<Self>, scope: &Scope) -> Result<Desk, Error> {
        let position = self.engines().map(Engine::settings).position(|settings| {
            let may_serve =
                |guild| settings.discord.serves_guild(guild) || !settings.discord.channels.is_empty();
            settings.collection() == scope.collection && scope.guild.is_some_and(may_serve)
        });
        self.desk_at(position.ok_or_else(|| refused("refused-not-served"))?, scope.guild)
    }

    fn desk_at(self: &Arc<Self>, position: usize, guild: Option<u64>) -> Result<Desk, Error> {
        let collection = self.collections[position].engine.settings().collection().to_owned();
        Ok(Desk {
            community: self.clone(),
            position,
            scope: Scope { guild, collection },
            guild: guild.map(|guild| self.guild(guild)).transpose()?.unwrap_or_default(),
        })
    }

    pub(crate) fn guild(&self, id: u64) -> Result<Guild, Error> {
        Ok(self.ledger.guild(id)?)
    }

    /// Those whose admins have set anything.
    pub(crate) fn guilds(&self) -> Result<Vec<Guild>, Error> {
        Ok(self.ledger.all().collect::<anyhow::Result<_>>()?)
    }

    /// Whether the user may be refused in public once more. Otherwise they could have the bot flood a channel.
    pub(crate) fn may_explain_to(&self, user: u64) -> bool {
        self.public_refusals.spend(user).is_ok()
    }

    /// Erases the user's questions and votes everywhere.
    pub(crate) async fn forget(self: &Arc<Self>, user: u64) -> Result<Erased, Error> {
        self.erase(move |ledger| ledger.forget(user)).await
    }

    /// Erases what is past the retention period, and drops the allowances that are full again.
    pub(crate) async fn tidy(self: &Arc<Self>) -> Result<Erased, Error> {
        self.review_cards.forget_the_idle();
        self.public_refusals.forget_the_idle();
        for collection in &self.collections {
            collection.guilds.iter().chain([&collection.people]).for_each(Allowance::forget_the_idle);
        }
        let cutoff = SystemTime::now() - DAY * self.settings.privacy.retention_days.get().into();
        self.erase(move |ledger| ledger.expire(cutoff)).await
    }

    async fn erase(
        self: &Arc<Self>,
        erase: impl FnOnce(&Ledger) -> anyhow::Result<Erased> + Send + 'static,
    ) -> Result<Erased, Error> {
        let erased = blocking(self, |community| Ok(erase(&community.ledger)?)).await?;
        if erased.questions > 0 {
            for collection in &self.collections {
                collection.vectors.lock().await.clear();
            }
        }
        Ok(erased)
    }
}

impl Collection {
    fn new(engine: Engine) -> Self {
        let limits = &engine.settings().limits;
        Self {
            people: Allowance::new(Quota::per_minute(limits.questions_per_minute).allow_burst(limits.burst)),
            guilds: limits.guild_questions_per_minute.map(|rate| Allowance::new(Quota::per_minute(rate))),
            vectors: Vectors::default(),
            calibrating: Default::default(),
            engine,
        }
    }
}

/// Runs a write or a scan of the ledger off the async workers. Reading one record is quick enough on them.
async fn blocking<S: Clone + Send + 'static, T: Send + 'static>(
    subject: &S,
    work: impl FnOnce(&S) -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let subject = subject.clone();
    tokio::task::spawn_blocking(move || work(&subject)).await.map_err(anyhow::Error::from)?
}
