//! `footnote bot` and `footnote serve`: gets each collection ready, and answers until a signal comes.

use std::io::Write;
use std::sync::Arc;
use std::time::Instant;

use tokio::sync::watch;
use tokio::task::JoinSet;

use super::control;
use crate::config::{Address, Flags, Settings};
use crate::http::{self, Phase};
use crate::service::Service;
use crate::{Error, discord};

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
    let to_reload = flags.docs.as_ref().map(|_| settings.collection().to_owned());
    let service = tokio::select! {
        opened = open(settings) => opened?,
        () = &mut stop => return Ok(()),
    };

    let (phase, watched) = watch::channel(Phase::Starting);
    let (mut servers, mut jobs) = (JoinSet::new(), JoinSet::new());
    servers.spawn(control::open(service.clone(), watched.clone()).await?);
    if let Some(listener) = listener {
        // A closed stdout is no reason not to answer.
        writeln!(std::io::stdout(), "The API is at http://{}", listener.local_addr()?).ok();
        let api = http::api(service.clone(), watched.clone());
        servers.spawn(http::serve(listener, api, service.settings().http.connections.get(), watched));
    }
    let start = async {
        service.open_ledger(role == Role::Bot).await?;
        service.start(to_reload.as_deref(), &mut jobs).await
    };
    let outcome = tokio::select! {
        started = start => match started {
            Ok(()) => answer(role, &service, &phase, &mut stop).await,
            failed => failed,
        },
        () = &mut stop => Ok(()),
    };
    phase.send_replace(Phase::Stopping);
    jobs.shutdown().await;
    servers.join_all().await;
    service.stop().await;
    outcome
}

/// A single command, or an agent's call, holds the state folder only until it has its answer.
async fn open(settings: Settings) -> anyhow::Result<Arc<Service>> {
    let deadline = Instant::now() + settings.limits.deadline_seconds.0;
    loop {
        let opened = Service::open_to_serve(settings.clone()).await;
        let is_held =
            opened.as_ref().is_err_and(|error| matches!(error.downcast_ref(), Some(Error::StateLocked(_))));
        if !is_held || Instant::now() > deadline || control::Running::find(&settings.state())?.is_some() {
            return opened;
        }
    }
}

async fn answer(
    role: Role,
    service: &Arc<Service>,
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
    set_online(role == Role::Server);
    match role {
        Role::Bot => discord::run(service.clone(), stop, set_online).await,
        Role::Server => {
            stop.await;
            Ok(())
        }
    }
}
