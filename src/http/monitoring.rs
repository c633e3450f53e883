//! The routes that a supervisor or Prometheus calls.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;

use super::{Api, Phase, Refusal};
use crate::service::Problem;

/// Whether its storage is sound
#[utoipa::path(get, path = "/healthz", security(()), responses(
    (status = 200, description = "`ok`, and a remark if the database is away", body = String),
    (status = 503, description = "What is wrong", body = String),
))]
pub(super) async fn health(State(api): State<Arc<Api>>) -> (StatusCode, String) {
    match api.service.problem() {
        None => (StatusCode::OK, "ok\n".to_owned()),
        // A supervisor would restart it, and so lose the restrictions that it answers under meanwhile.
        Some(away @ Problem::Away) => (StatusCode::OK, format!("ok, but {away}\n")),
        Some(problem) => (StatusCode::SERVICE_UNAVAILABLE, format!("{problem}\n")),
    }
}

/// Whether it can answer
#[utoipa::path(get, path = "/readyz", security(()), responses(
    (status = 200, description = "`ok`", body = String),
    (status = 503, description = "Why not", body = String),
))]
pub(super) async fn readiness(State(api): State<Arc<Api>>) -> (StatusCode, &'static str) {
    let unready = match *api.phase.borrow() {
        Phase::Ready => return (StatusCode::OK, "ok\n"),
        Phase::Starting => "indexing, or loading the models\n",
        Phase::Offline => "not connected to Discord\n",
        Phase::Stopping => "shutting down\n",
    };
    (StatusCode::SERVICE_UNAVAILABLE, unready)
}

/// Metrics for Prometheus
#[utoipa::path(get, path = "/metrics", responses(
    (status = 200, description = "OpenMetrics text", body = String, content_type = "application/openmetrics-text"),
    (status = "default", response = Refusal),
))]
pub(super) async fn metrics(State(api): State<Arc<Api>>) -> impl IntoResponse {
    let text = crate::metrics::render(api.service.gauges());
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
}
