//! Turns each request into a service call.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Serialize;
use utoipa::ToSchema;

use super::guard::{Body, needs_token, read_body};
use super::requests::{AskBody, FeedbackBody, ForgetBody, ReloadBody, SearchBody, VerifyBody};
use super::{Api, Phase, Refusal};
use crate::locale::Language;
use crate::message::{Message, with_earlier};
use crate::service::{Client, ClientQuestion, ClientReply, Erased, SearchResults, Service};
use crate::{Error, ReloadReport, Verdict};

type Shared = State<Arc<Api>>;

#[derive(Serialize, ToSchema)]
pub(super) struct Saved {
    saved: bool,
}

/// Answer a question
#[utoipa::path(post, path = "/v1/ask", request_body = AskBody, responses(
    (status = 200, description = "An answer, or the fallback", body = ClientReply),
    (status = "default", response = Refusal),
))]
pub(super) async fn ask(State(api): Shared, Body(body): Body<AskBody>) -> Result<Json<ClientReply>, Refusal> {
    let client = api.client(body.collection).await?;
    body.earlier.iter().try_for_each(|earlier| client.check(earlier))?;
    let history = with_earlier(body.history.unwrap_or_default(), body.earlier);
    let question = ClientQuestion {
        message: Message::from(body.question.as_str()).following(&history),
        language: language(body.language)?,
        user: body.user,
        is_to_be_recorded: body.record,
    };
    Ok(Json(client.ask(question).await?))
}

/// Check a claim
#[utoipa::path(post, path = "/v1/verify", request_body = VerifyBody, responses(
    (status = 200, description = "The verdict", body = Verdict),
    (status = "default", response = Refusal),
))]
pub(super) async fn verify(
    State(api): Shared,
    Body(body): Body<VerifyBody>,
) -> Result<Json<Verdict>, Refusal> {
    Ok(Json(api.client(body.collection).await?.verify(&body.claim, language(body.language)?).await?))
}

/// List the sections that match best
#[utoipa::path(post, path = "/v1/search", request_body = SearchBody, responses(
    (status = 200, description = "The sections", body = SearchResults),
    (status = "default", response = Refusal),
))]
pub(super) async fn search(
    State(api): Shared,
    Body(body): Body<SearchBody>,
) -> Result<Json<SearchResults>, Refusal> {
    let limit = SearchResults::limit(body.limit).map_err(Refusal::bad_request)?;
    Ok(Json(api.client(body.collection).await?.search(&body.query, limit).await?))
}

/// Say whether a recorded reply helped
#[utoipa::path(post, path = "/v1/feedback", request_body = FeedbackBody, responses(
    (status = 200, description = "It is stored", body = Saved),
    (status = "default", response = Refusal),
))]
pub(super) async fn feedback(
    State(api): Shared,
    Body(body): Body<FeedbackBody>,
) -> Result<Json<Saved>, Refusal> {
    api.client(body.collection).await?.vote(&body.id, body.user.as_deref(), body.helpful).await?;
    Ok(Json(Saved { saved: true }))
}

/// Erase a user's recorded questions and feedback
#[utoipa::path(post, path = "/v1/forget", request_body = ForgetBody, responses(
    (status = 200, description = "They are erased", body = Erased),
    (status = "default", response = Refusal),
))]
pub(super) async fn forget(
    State(api): Shared,
    Body(body): Body<ForgetBody>,
) -> Result<Json<Erased>, Refusal> {
    Ok(Json(api.ready()?.forget_client_user(&body.user).await?))
}

/// Read the sources again, and reply once the new index serves
#[utoipa::path(post, path = "/v1/reload", request_body = Option<ReloadBody>, security(("token" = [])), responses(
    (status = 200, description = "Every source was read", body = ReloadReport),
    (status = "default", response = Refusal),
))]
pub(super) async fn reload(
    State(api): Shared,
    Body(body): Body<Option<ReloadBody>>,
) -> Result<Json<ReloadReport>, Refusal> {
    if !api.guard.has_token() {
        return Err(needs_token("a reload"));
    }
    let body = body.unwrap_or_default();
    let client = api.client(body.collection).await?;
    let place = api.reloads.clone().try_acquire_owned().map_err(|_| Error::ReloadInProgress)?;
    // A reload outlives a client that hangs up, and so must its place.
    let reloading = tokio::spawn(async move {
        let _place = place;
        client.reload(body.force).await.inspect(ReloadReport::log)
    });
    match reloading.await.map_err(|fault| Error::Other(fault.to_string()))? {
        Ok(done) if done.problems.is_empty() => Ok(Json(done)),
        Ok(done) => Err(Refusal::source_failed(done.problems.join("\n"), Some(done))),
        // Whoever holds the token may know the cause.
        Err(Error::Other(cause)) => Err(Refusal::source_failed(cause, None)),
        Err(error) => Err(error.into()),
    }
}

pub(super) async fn mcp(State(api): Shared, request: Request) -> Result<Response, Refusal> {
    let (service, (head, body)) = (api.ready()?.clone(), request.into_parts());
    let body = read_body(Request::from_parts(head.clone(), body)).await?;
    Ok(crate::mcp::over_http(service, Request::from_parts(head, body.into())).await)
}

pub(super) async fn unknown() -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, "not_found", "there is no such route; /openapi.json lists them")
}

pub(super) async fn wrong_method() -> Refusal {
    Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "bad_request", "use POST under /v1, and GET elsewhere")
}

impl Api {
    async fn client(&self, collection: Option<String>) -> Result<Client, Refusal> {
        Ok(self.ready()?.client(collection.as_deref()).await?)
    }

    fn ready(&self) -> Result<&Arc<Service>, Refusal> {
        if *self.phase.borrow() == Phase::Starting {
            return Err(Refusal::not_ready("Footnote is still indexing, or loading its models"));
        }
        Ok(&self.service)
    }
}

fn language(tag: Option<String>) -> Result<Option<Language>, Refusal> {
    let unknown = || Refusal::bad_request("`language` must be a language code, such as en or pt-BR");
    tag.map(|tag| Language::from_tag(&tag).ok_or_else(unknown)).transpose()
}
