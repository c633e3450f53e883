//! The HTTP API, MCP over HTTP, health checks and metrics. docs/http.md describes them.

mod connections;
mod guard;
mod monitoring;
mod openapi;
mod refusal;
mod requests;
mod routes;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use axum::routing::{any, get, post};
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, watch};

use crate::config::{Address, Http};
use crate::service::Service;
use guard::Guard;
pub(crate) use guard::{TOO_MANY_REQUESTS, bears};
use refusal::Refusal;

// Together they fit in the 10 s that Docker allows before it kills.
const TIME_TO_FINISH: Duration = Duration::from_secs(6);
const TIME_TO_APOLOGISE: Duration = Duration::from_secs(2);
/// One that runs, and those that wait for it.
const MOST_RELOADS: usize = 4;
const SHORTEST_PUBLIC_TOKEN: usize = 16;

/// Where the process is in its life.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    /// Indexing, or loading the models.
    Starting,
    /// It can answer, but not in Discord.
    Offline,
    Ready,
    Stopping,
}

struct Api {
    service: Arc<Service>,
    phase: watch::Receiver<Phase>,
    guard: Arc<Guard>,
    reloads: Arc<Semaphore>,
}

pub(crate) fn check_settings(settings: &Http, Address(address): Address) -> anyhow::Result<()> {
    let length = settings.token().map_or(0, |token| token.expose().len());
    ensure!(
        address.ip().is_loopback() || length >= SHORTEST_PUBLIC_TOKEN,
        "other machines could reach {address}, so the API needs a token of at least {SHORTEST_PUBLIC_TOKEN} \
         characters; set FOOTNOTE_HTTP_TOKEN, or listen on 127.0.0.1"
    );
    Ok(())
}

pub(crate) async fn listen(settings: &Http, address: Address) -> anyhow::Result<TcpListener> {
    check_settings(settings, address)?;
    let listener = TcpListener::bind(address.0).await;
    listener.with_context(|| {
        format!("the API can't listen on {}; choose another address with --listen", address.0)
    })
}

pub(crate) fn api(service: Arc<Service>, phase: watch::Receiver<Phase>) -> Router {
    let guard = Arc::new(Guard::new(&service.settings().http));
    let api = Api { service, phase, guard: guard.clone(), reloads: Arc::new(Semaphore::new(MOST_RELOADS)) };
    Router::new()
        .route("/v1/ask", post(routes::ask))
        .route("/v1/verify", post(routes::verify))
        .route("/v1/search", post(routes::search))
        .route("/v1/reload", post(routes::reload))
        .route("/v1/feedback", post(routes::feedback))
        .route("/v1/forget", post(routes::forget))
        .route("/mcp", any(routes::mcp))
        .route("/metrics", get(monitoring::metrics))
        .route_layer(from_fn_with_state(guard, guard::check))
        .route("/healthz", get(monitoring::health))
        .route("/readyz", get(monitoring::readiness))
        .route("/openapi.json", get(openapi::description))
        .fallback(routes::unknown)
        .method_not_allowed_fallback(routes::wrong_method)
        .layer(DefaultBodyLimit::max(guard::BODY_BYTES))
        .with_state(Arc::new(api))
}

/// Serves until the process is stopping and the requests under way have their replies.
pub(crate) async fn serve(
    listener: TcpListener,
    routes: Router,
    most_connections: usize,
    phase: watch::Receiver<Phase>,
) {
    let routes = routes.layer(from_fn_with_state(phase.clone(), give_up_when_stopping));
    tokio::select! {
        () = connections::serve(listener, routes, most_connections, after_stopping(phase.clone(), Duration::ZERO)) => {}
        () = after_stopping(phase, TIME_TO_FINISH + TIME_TO_APOLOGISE) => {}
    }
}

async fn give_up_when_stopping(
    State(phase): State<watch::Receiver<Phase>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    tokio::select! {
        response = next.run(request) => Ok(response),
        () = after_stopping(phase, TIME_TO_FINISH) => Err(Refusal::not_ready("Footnote is shutting down")),
    }
}

async fn after_stopping(mut phase: watch::Receiver<Phase>, delay: Duration) {
    phase.wait_for(|phase| *phase == Phase::Stopping).await.ok();
    tokio::time::sleep(delay).await;
}
