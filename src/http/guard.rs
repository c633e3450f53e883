//! Who may call the API, how often, and with how large a body.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{ConnectInfo, FromRequest, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};
use serde::de::DeserializeOwned;

use super::refusal::Refusal;
use crate::config::{Http, Secret};

pub(crate) const TOO_MANY_REQUESTS: &str =
    "too many requests; slow down, or raise `http.requests_per_minute`";
pub(super) const BODY_BYTES: usize = 64 * 1024;
const TIME_TO_SEND_BODY: Duration = Duration::from_secs(10);
/// The limiter never forgets a client by itself.
const CLIENTS_BEFORE_TIDYING: usize = 10_000;

pub(super) struct Guard {
    token: Option<Secret>,
    /// Callers without the token are counted apart: behind a proxy, they share an address with those who have it.
    rates: DefaultKeyedRateLimiter<(IpAddr, bool)>,
}

impl Guard {
    pub(super) fn new(settings: &Http) -> Self {
        let rates = DefaultKeyedRateLimiter::keyed(Quota::per_minute(settings.requests_per_minute));
        Self { token: settings.token().cloned(), rates }
    }

    pub(super) fn has_token(&self) -> bool {
        self.token.is_some()
    }

    fn admit(&self, client: IpAddr, headers: &HeaderMap) -> Result<(), Refusal> {
        let is_allowed = match &self.token {
            Some(token) => bears(headers, token.expose()),
            None => names_this_machine(headers),
        };
        if self.rates.len() > CLIENTS_BEFORE_TIDYING {
            self.rates.retain_recent();
        }
        if let Err(too_soon) = self.rates.check_key(&(client, is_allowed)) {
            let wait = too_soon.wait_time_from(self.rates.clock().now());
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, "rate_limited", TOO_MANY_REQUESTS)
                .retry_after(wait.as_secs() + 1));
        }
        match self.token {
            _ if is_allowed => Ok(()),
            Some(_) => Err(Refusal::new(
                StatusCode::UNAUTHORIZED,
                "unauthorized",
                "send the API's token, as `Authorization: Bearer TOKEN`",
            )),
            None => Err(needs_token("a request to any other name than localhost")),
        }
    }
}

pub(super) async fn check(
    State(guard): State<Arc<Guard>>,
    ConnectInfo(client): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    guard.admit(client.ip(), request.headers())?;
    Ok(next.run(request).await)
}

pub(super) fn needs_token(what: &str) -> Refusal {
    let message =
        format!("{what} needs a token, and this server has none; start it with FOOTNOTE_HTTP_TOKEN");
    Refusal::new(StatusCode::FORBIDDEN, "forbidden", message)
}

pub(crate) fn bears(headers: &HeaderMap, token: &str) -> bool {
    let given = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    // Hashes are compared in constant time.
    given.is_some_and(|(scheme, given)| {
        scheme.eq_ignore_ascii_case("bearer")
            && blake3::hash(given.trim().as_bytes()) == blake3::hash(token.as_bytes())
    })
}

/// A web page can point a name of its own at loopback, and would then be allowed to read the replies.
fn names_this_machine(headers: &HeaderMap) -> bool {
    let authority = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    authority.is_some_and(|authority| {
        let host = authority.host().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost")
            || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    })
}

/// A JSON body, where none at all counts as `{}`.
pub(super) struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, _: &S) -> Result<Self, Refusal> {
        let kind = request.headers().get(header::CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
        // A browser sends no other site's JSON without asking us first.
        let is_json = kind.is_some_and(|kind| kind.to_ascii_lowercase().starts_with("application/json"));
        let bytes = read_body(request).await?;
        if !is_json && !bytes.is_empty() {
            let message = "send the body as `Content-Type: application/json`";
            return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "bad_request", message));
        }
        let text = crate::document::encoding::decode(&bytes)
            .map_err(|_| Refusal::bad_request("the body is not text"))?;
        serde_json::from_str(if bytes.is_empty() { "{}" } else { &text })
            .map(Self)
            .map_err(|error| Refusal::bad_request(format!("the body needs mending: {error}")))
    }
}

pub(super) async fn read_body(request: Request) -> Result<Bytes, Refusal> {
    match tokio::time::timeout(TIME_TO_SEND_BODY, Bytes::from_request(request, &())).await {
        Ok(Ok(bytes)) => Ok(bytes),
        Ok(Err(error)) if error.status() == StatusCode::PAYLOAD_TOO_LARGE => Err(Refusal::new(
            error.status(),
            "too_large",
            format!("the body is larger than {BODY_BYTES} bytes"),
        )),
        _ => Err(Refusal::bad_request("the body did not arrive whole")),
    }
}
