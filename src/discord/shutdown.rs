//! Stops the bot without leaving anyone at "thinking…".

use std::time::Duration;

use poise::serenity_prelude::ShardManager;
use tokio::sync::watch;
use tokio::time::timeout;

// Together they fit in the 10 s that Docker allows before it kills.
const TIME_TO_FINISH: Duration = Duration::from_secs(6);
const TIME_TO_APOLOGISE: Duration = Duration::from_secs(2);

/// Starts listening at once, and resolves on SIGINT or SIGTERM.
#[cfg(unix)]
pub(crate) fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

/// Starts listening at once, and resolves on Ctrl-C.
#[cfg(windows)]
pub(crate) fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

/// The interactions that are still owed a reply. Each holds a receiver, and `true` tells it to give up.
#[derive(Default)]
pub(super) struct InFlight(watch::Sender<bool>);

/// Keeps the process alive, within limits, until it is dropped.
pub(super) struct Ticket(watch::Receiver<bool>);

impl InFlight {
    pub(super) fn ticket(&self) -> Ticket {
        Ticket(self.0.subscribe())
    }
}

impl Ticket {
    pub(super) async fn out_of_time(&mut self) {
        self.0.wait_for(|give_up| *give_up).await.ok();
    }
}

/// Leaves the gateway, lets the replies under way finish, and has the slow ones say why they won't.
pub(super) async fn wind_down(shards: &ShardManager, in_flight: &InFlight) {
    let finish = async {
        // serenity waits 5 s for a shard that is already gone.
        timeout(Duration::from_secs(1), shards.shutdown_all()).await.ok();
        in_flight.0.closed().await;
    };
    if timeout(TIME_TO_FINISH, finish).await.is_err() {
        in_flight.0.send_replace(true);
        timeout(TIME_TO_APOLOGISE, in_flight.0.closed()).await.ok();
    }
}
