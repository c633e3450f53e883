//! Lets the command line work through the process that holds the state folder.
//!
//! That process listens on loopback, and leaves the address and a token in a file that only its own
//! user can read. The protocol is private: both ends must be the same release.

use std::fs::{File, TryLockError};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;
use ring::rand::{SystemRandom, generate};
use serde::{Deserialize, Serialize};
use tokio::net::TcpListener;
use tokio::sync::watch;

use super::output::Printout;
use super::task::ControlRequest;
use crate::config::Settings;
use crate::http::{self, Phase};
use crate::service::Service;
use crate::storage::write_whole;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const MOST_CONNECTIONS: usize = 64;
const NOTICE_FILE: &str = "running.json";
/// Locked for as long as the notice is true, which a killed process can't say itself.
const LOCK_FILE: &str = "running.lock";

#[derive(Serialize, Deserialize)]
pub(super) struct Running {
    version: String,
    process: u32,
    address: SocketAddr,
    token: String,
}

/// Has the bot or server that holds the state folder do it, or does it here if there is none.
pub(super) async fn perform(request: ControlRequest, settings: Settings) -> anyhow::Result<Printout> {
    match Running::find(&settings.state())? {
        Some(running) => running.send(&request).await,
        None => request.run_alone(settings).await,
    }
}

/// Serves until the process is stopping.
pub(super) async fn open(
    service: Arc<Service>,
    phase: watch::Receiver<Phase>,
) -> anyhow::Result<impl Future<Output = ()>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let random = generate(&SystemRandom::new()).map_err(|_| anyhow!("the system gives no random numbers"))?;
    let token = blake3::Hash::from_bytes(random.expose()).to_string();
    let running = Running {
        version: VERSION.to_owned(),
        process: std::process::id(),
        address: listener.local_addr()?,
        token: token.clone(),
    };
    let notice = Notice::post(&service.settings().state(), &running);
    let notice = notice
        .inspect_err(|error| tracing::warn!("the command line won't find this process: {error:#}"))
        .ok();
    let started = phase.clone();
    let handle = move |request: Request| async move {
        if !http::bears(request.headers(), &token) {
            return Err(StatusCode::UNAUTHORIZED);
        }
        let body = axum::body::to_bytes(request.into_body(), usize::MAX).await;
        let request: ControlRequest =
            body.ok().and_then(|body| postcard::from_bytes(&body).ok()).ok_or(StatusCode::BAD_REQUEST)?;
        started.clone().wait_for(|phase| *phase != Phase::Starting).await.ok();
        let failed = |error| Printout { failure: Some(format!("{error:#}")), ..Printout::default() };
        postcard::to_stdvec(&request.run(&service).await.unwrap_or_else(failed))
            .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
    };
    Ok(async move {
        http::serve(listener, Router::new().route("/", axum::routing::post(handle)), MOST_CONNECTIONS, phase)
            .await;
        drop(notice);
    })
}

struct Notice {
    file: PathBuf,
    _lock: File,
}

impl Notice {
    fn post(state: &Path, running: &Running) -> anyhow::Result<Self> {
        let file = state.join(NOTICE_FILE);
        write_whole(&file, &serde_json::to_vec(running)?)?;
        let lock = File::create(state.join(LOCK_FILE))?;
        lock.lock()?;
        Ok(Self { file, _lock: lock })
    }
}

impl Drop for Notice {
    fn drop(&mut self) {
        std::fs::remove_file(&self.file).ok();
    }
}

impl Running {
    /// The bot or server that holds `state`, if one does.
    pub(super) fn find(state: &Path) -> anyhow::Result<Option<Self>> {
        let lock = File::open(state.join(LOCK_FILE));
        if !lock.is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock))) {
            return Ok(None);
        }
        let notice = std::fs::read(state.join(NOTICE_FILE)).with_context(|| {
            format!("a running Footnote holds {}; run this command as the same user as it", state.display())
        })?;
        let running: Option<Self> = serde_json::from_slice(&notice).ok();
        let running = running.filter(|running| running.version == VERSION);
        running.map(Some).with_context(|| {
            format!("another release of Footnote holds {}; restart it first", state.display())
        })
    }

    pub(super) async fn send(&self, control: &ControlRequest) -> anyhow::Result<Printout> {
        let process = self.process;
        tracing::info!(
            "working through the running Footnote, process {process}, with the settings that it started with"
        );
        let request =
            reqwest::Client::builder().no_proxy().build()?.post(format!("http://{}/", self.address));
        let response = request.bearer_auth(&self.token).body(postcard::to_stdvec(control)?).send().await;
        let response = response.with_context(|| {
            format!("process {process} holds the state folder but did not answer; if it is in a container, run this there")
        })?;
        let status = response.status();
        ensure!(status != StatusCode::SERVICE_UNAVAILABLE, "process {process} is shutting down; try again");
        ensure!(status.is_success(), "process {process} answered {status}; restart it");
        Ok(postcard::from_bytes(&response.bytes().await?)?)
    }
}
