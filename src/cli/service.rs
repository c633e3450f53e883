//! `footnote bot` and `footnote serve`: gets each collection ready, and answers until a signal comes.

use std::io::Write;
use std::time::Duration;

use tokio::sync::watch;
use tokio::task::JoinSet;
use tracing::Instrument;

use super::control;
use super::task::Held;
use crate::config::{Address, Flags, Settings};
use crate::http::{self, Phase};
use crate::{Engine, Error, discord};

/// How long a restart waits for its sources before it answers from the index that it has.
const TIME_TO_REFRESH: Duration = Duration::from_secs(10);
const CHECK_STORAGE_EVERY: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Where the HTTP API listens [default: 127.0.0.1:8080 for serve, nowhere for bot]
    #[arg(long, value_name = "IP:PORT")]
    listen: Option<Address>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Bot,
    Server,
}

pub(super) async fn run(
    role: Role,
    arguments: Arguments,
    settings: Settings,
    flags: &Flags,
) -> anyhow::Result<()> {
    if role == Role::Bot {
        discord::check_settings(&settings)?;
    }
    let mut stop = std::pin::pin!(discord::stop_signal()?);
    let address =
        arguments.listen.or(settings.http.listen).or((role == Role::Server).then_some(Address::DEFAULT));
    let listener = match address {
        Some(address) => Some(http::listen(&settings.http, address).await?),
        None => None,
    };
    let held = Held::open(settings, role == Role::Bot).await?;

    let (phase, watched) = watch::channel(Phase::Starting);
    let (can_write, watched_storage) = watch::channel(true);
    tokio::spawn(watch_storage(held.clone(), can_write));
    let mut servers = JoinSet::new();
    servers.spawn(control::open(held.clone(), watched.clone()).await?);
    if let Some(listener) = listener {
        // A closed stdout is no reason not to answer.
        writeln!(std::io::stdout(), "The API is at http://{}", listener.local_addr()?).ok();
        let api = http::api(held.engines.clone(), &held.settings.http, watched.clone(), watched_storage);
        servers.spawn(http::serve(listener, api, watched));
    }
    let outcome = tokio::select! {
        prepared = prepare_all(&held, flags) => match prepared {
            Ok(()) => answer(&held, &phase, &mut stop).await,
            failed => failed,
        },
        () = &mut stop => Ok(()),
    };
    phase.send_replace(Phase::Stopping);
    servers.join_all().await;
    held.flush()
        .await
        .unwrap_or_else(|error| tracing::warn!("the state folder could not be flushed: {error:#}"));
    outcome
}

async fn answer(
    held: &Held,
    phase: &watch::Sender<Phase>,
    stop: impl Future<Output = ()>,
) -> anyhow::Result<()> {
    let set_online = |is_online| {
        phase.send_replace(if is_online { Phase::Ready } else { Phase::Offline });
    };
    // The HTTP servers wind down while the bot does, as they share the time that there is.
    let stop = async {
        stop.await;
        phase.send_replace(Phase::Stopping);
    };
    set_online(held.community.is_none());
    match &held.community {
        Some(community) => discord::run(community.clone(), stop, set_online).await,
        None => {
            stop.await;
            Ok(())
        }
    }
}

/// After one failed write, sled refuses every other until it is opened again.
async fn watch_storage(held: Held, can_write: watch::Sender<bool>) {
    let error = loop {
        tokio::time::sleep(CHECK_STORAGE_EVERY).await;
        if let Err(error) = held.flush().await {
            break error;
        }
    };
    tracing::error!(
        "the state folder can't be written, so nothing is kept; make room, then restart: {error:#}"
    );
    can_write.send_replace(false);
}

async fn prepare_all(held: &Held, flags: &Flags) -> anyhow::Result<()> {
    for engine in &held.engines {
        let name = engine.settings().collection();
        let has_docs_flag = flags.docs.is_some() && name == held.settings.collection();
        prepare(engine, has_docs_flag).instrument(tracing::info_span!("collection", name)).await?;
    }
    Ok(())
}

/// A restart is nobody's go-ahead for dropping pages, but `--docs` is.
async fn prepare(engine: &Engine, has_docs_flag: bool) -> anyhow::Result<()> {
    let is_empty = || engine.status().pages == 0;
    if has_docs_flag || (is_empty() && !engine.settings().sources.is_empty()) {
        engine.reload().await?.log();
    } else if !is_empty() {
        let catching_up = tokio::spawn(engine.clone().catch_up().in_current_span());
        tokio::time::timeout(TIME_TO_REFRESH, catching_up).await.ok();
    }
    if is_empty() {
        return Err(Error::EmptyIndex.into());
    }
    engine.warm_up().await?;
    tokio::spawn(engine.clone().keep_fresh().in_current_span());
    Ok(())
}
