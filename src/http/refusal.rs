//! Why a request got no result, as a status and as JSON.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::openapi::{Content, Header, Object, Ref, RefOr, ResponseBuilder, Type};
use utoipa::{ToResponse, ToSchema};

use crate::{Error, ReloadReport, service};

const SECONDS_UNTIL_LESS_BUSY: u64 = 5;

pub(super) struct Refusal {
    status: StatusCode,
    code: &'static str,
    message: String,
    retry_after: Option<u64>,
    report: Option<Box<ReloadReport>>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct ErrorBody {
    error: ErrorDetail,
    /// With `source_failed`: what was done with the other sources.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    report: Option<Box<ReloadReport>>,
}

#[derive(Serialize, ToSchema)]
struct ErrorDetail {
    /// Stable, and listed in docs/http.md.
    code: &'static str,
    message: String,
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

impl From<service::Error> for Refusal {
    fn from(error: service::Error) -> Self {
        let status = match &error {
            service::Error::Failed(Error::EmptyInput | Error::InputTooLong { .. }) => StatusCode::BAD_REQUEST,
            service::Error::Refused(_) | service::Error::WrongChannel(_) => StatusCode::FORBIDDEN,
            service::Error::NotFound(_) => StatusCode::NOT_FOUND,
            service::Error::Failed(Error::ReloadInProgress) => StatusCode::CONFLICT,
            service::Error::Failed(Error::Busy | Error::EmptyIndex) | service::Error::Ledger(_) => {
                StatusCode::SERVICE_UNAVAILABLE
            }
            service::Error::Failed(Error::Timeout) => StatusCode::GATEWAY_TIMEOUT,
            service::Error::Failed(Error::ServerFailed(_)) => StatusCode::BAD_GATEWAY,
            service::Error::Failed(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        let is_passing = matches!(error, service::Error::Failed(Error::Busy) | service::Error::Ledger(_));
        let (code, message) = error.for_client();
        Self {
            retry_after: is_passing.then_some(SECONDS_UNTIL_LESS_BUSY),
            ..Self::new(status, code, message)
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        service::Error::from(error).into()
    }
}

impl<'a> ToResponse<'a> for Refusal {
    fn response() -> (&'a str, RefOr<utoipa::openapi::Response>) {
        let mut wait = Header::new(Object::with_type(Type::Integer));
        wait.description = Some("Seconds, where waiting helps".to_owned());
        let body = Content::new(Some(Ref::from_schema_name(ErrorBody::name())));
        let response = ResponseBuilder::new().description("There is no result").header("Retry-After", wait);
        ("Error", response.content("application/json", body).build().into())
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let body =
            ErrorBody { error: ErrorDetail { code: self.code, message: self.message }, report: self.report };
        let wait = self.retry_after.map(|seconds| [(header::RETRY_AFTER, seconds.to_string())]);
        let challenge =
            (self.status == StatusCode::UNAUTHORIZED).then_some([(header::WWW_AUTHENTICATE, "Bearer")]);
        (self.status, wait, challenge, Json(body)).into_response()
    }
}
