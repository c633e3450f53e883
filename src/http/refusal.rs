//! Why a request got no result, as a status and as JSON.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::{Error, ReloadReport};

const SECONDS_UNTIL_LESS_BUSY: u64 = 5;

pub(super) struct Refusal {
    status: StatusCode,
    code: &'static str,
    message: String,
    retry_after: Option<u64>,
    report: Option<Box<ReloadReport>>,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, code: &'static str, message: impl ToString) -> Self {
        Self { status, code, message: message.to_string(), retry_after: None, report: None }
    }

    pub(super) fn bad_request(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "bad_request", message)
    }

    pub(super) fn not_ready(message: &str) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "not_ready", message).retry_after(SECONDS_UNTIL_LESS_BUSY)
    }

    pub(super) fn retry_after(self, seconds: u64) -> Self {
        Self { retry_after: Some(seconds), ..self }
    }

    pub(super) fn source_failed(message: String, report: Option<ReloadReport>) -> Self {
        Self { report: report.map(Box::new), ..Self::new(StatusCode::BAD_GATEWAY, "source_failed", message) }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let told = |status| Self::new(status, error.code(), &error);
        // Causes name files and servers, which are the operator's business.
        let logged = |status, message| {
            let reference = format!("{:08x}", fastrand::u32(..));
            tracing::error!(%reference, "{error}");
            Self::new(status, error.code(), format!("{message}; the log has the cause under {reference}"))
        };
        match error {
            Error::EmptyInput => Self::new(StatusCode::BAD_REQUEST, error.code(), "the text is empty"),
            Error::InputTooLong { .. } => told(StatusCode::BAD_REQUEST),
            Error::ReloadInProgress => told(StatusCode::CONFLICT),
            Error::Busy => told(StatusCode::SERVICE_UNAVAILABLE).retry_after(SECONDS_UNTIL_LESS_BUSY),
            Error::EmptyIndex => told(StatusCode::SERVICE_UNAVAILABLE),
            Error::Timeout => told(StatusCode::GATEWAY_TIMEOUT),
            Error::ServerFailed(_) => logged(StatusCode::BAD_GATEWAY, "the embedding server failed"),
            _ => logged(StatusCode::INTERNAL_SERVER_ERROR, "something went wrong"),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut body = json!({ "error": { "code": self.code, "message": self.message } });
        if let Some(report) = self.report {
            body["report"] = json!(report);
        }
        let wait = self.retry_after.map(|seconds| [(header::RETRY_AFTER, seconds.to_string())]);
        let challenge =
            (self.status == StatusCode::UNAUTHORIZED).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (self.status, wait, challenge, Json(body)).into_response()
    }
}
