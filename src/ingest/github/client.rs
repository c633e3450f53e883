//! Requests to GitHub's REST and GraphQL APIs: one at a time, within the rate limits, and to one server only.

use std::time::{Duration, Instant, SystemTime};

use chrono::DateTime;
use graphql_client::QueryBody;
use reqwest::StatusCode;
use reqwest::header::{self, HeaderMap};
use reqwest::redirect::Policy;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use url::Url;

use super::Time;
use super::rate_limit::RateLimit;
use crate::config::GitHub;
use crate::document::inline::shortened;
use crate::ingest::limits;

const API_VERSION: &str = "2022-11-28";
const MOST_REDIRECTS: usize = 5;
/// A longer wait is left to a later refresh, since the other sources wait behind this one.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);
const LONGEST_MESSAGE_CHARS: usize = 300;

pub(super) struct Client<'a> {
    pub github: &'a GitHub,
    /// GitHub's time at its last response, so that a cursor doesn't depend on our clock.
    pub date: Time,
    http: reqwest::blocking::Client,
    rate_limit: &'a mut RateLimit,
    deadline: Instant,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    /// Nothing is wrong, but the rest must wait.
    #[error("{0}")]
    Paused(String),
    #[error("{0}")]
    Unreachable(String),
    #[error("{0}")]
    Refused(String),
    #[error(
        "GitHub doesn't know it; check `github` and `api_url`, and that a token gives access if it is private"
    )]
    NotFound,
}

/// One page of a list.
pub(super) struct Listing<T> {
    pub items: Vec<T>,
    pub next: Option<String>,
}

struct Response {
    status: StatusCode,
    headers: HeaderMap,
    body: Vec<u8>,
    /// What GitHub says went wrong.
    messages: Vec<String>,
}

impl<'a> Client<'a> {
    pub(super) fn new(github: &'a GitHub, rate_limit: &'a mut RateLimit) -> anyhow::Result<Self> {
        let server = github.api_url.origin();
        // A repository that has been renamed redirects.
        let redirects = Policy::custom(move |attempt| {
            let may_go = attempt.url().origin() == server && attempt.previous().len() <= MOST_REDIRECTS;
            if may_go { attempt.follow() } else { attempt.stop() }
        });
        let http = reqwest::blocking::Client::builder()
            .user_agent(concat!("Footnote/", env!("CARGO_PKG_VERSION")))
            .redirect(redirects)
            .connect_timeout(Duration::from_secs(15))
            .build()?;
        rate_limit.count_for(github.bearer().is_some());
        let deadline = Instant::now() + limits::GITHUB_TIME;
        Ok(Self { github, date: SystemTime::now().into(), http, rate_limit, deadline })
    }

    /// The address of something in the repository.
    pub(super) fn url(&self, path: &str, query: &[(&str, &str)]) -> Url {
        let mut url = self.github.rest_url(&format!("repos/{}/{path}", self.github));
        for (name, value) in query {
            url.query_pairs_mut().append_pair(name, value);
        }
        url
    }

    pub(super) fn get<T: DeserializeOwned>(&mut self, url: &Url) -> Result<T, Failure> {
        self.request(url, None)?.json()
    }

    /// The page at `next`, which an earlier page gave, or else the `first`.
    pub(super) fn list<T: DeserializeOwned>(
        &mut self,
        first: &Url,
        next: Option<&str>,
    ) -> Result<Listing<T>, Failure> {
        let url = first.join(next.unwrap_or(first.as_str())).ok();
        let url = url.filter(|url| url.origin() == self.github.api_url.origin()).ok_or_else(|| {
            Failure::Refused("a list's next page is on another server than `api_url`".to_owned())
        })?;
        let response = self.request(&url, None)?;
        let links = response.headers.get(header::LINK).and_then(|links| links.to_str().ok());
        let next = links.and_then(|links| regex!(r#"<([^>]+)>\s*;\s*rel="next""#).captures(links));
        Ok(Listing { items: response.json()?, next: next.map(|found| found[1].to_owned()) })
    }

    /// The items on up to so many `pages` of a list.
    pub(super) fn list_all<T: DeserializeOwned>(
        &mut self,
        first: &Url,
        pages: usize,
    ) -> Result<Vec<T>, Failure> {
        let mut all = self.list(first, None)?;
        for _ in 1..pages {
            let Some(next) = &all.next else { break };
            let listing = self.list(first, Some(next))?;
            all.items.extend(listing.items);
            all.next = listing.next;
        }
        Ok(all.items)
    }

    /// Data that comes with errors has holes, which would look like deletions, so it is not used.
    pub(super) fn query<T: DeserializeOwned>(&mut self, query: &QueryBody<Value>) -> Result<T, Failure> {
        let response = self.request(&self.github.graphql_url(), Some(query))?;
        match response.messages.iter().find(|message| !message.starts_with("Could not resolve to")) {
            Some(message) => Err(Failure::Refused(format!("GitHub says: {}", self.fit_to_show(message)))),
            None if response.messages.is_empty() => {
                let data = response.json::<graphql_client::Response<T>>()?.data;
                data.ok_or_else(|| Failure::Refused("GitHub's answer holds no data".to_owned()))
            }
            None => Err(Failure::NotFound),
        }
    }

    /// Tries twice.
    fn request(&mut self, url: &Url, query: Option<&QueryBody<Value>>) -> Result<Response, Failure> {
        match self.attempt(url, query) {
            Err(Failure::Unreachable(_)) => std::thread::sleep(PAUSE_AFTER_FAILURE),
            Err(Failure::Paused(_)) => {}
            outcome => return outcome,
        }
        self.attempt(url, query)
    }

    fn attempt(&mut self, url: &Url, query: Option<&QueryBody<Value>>) -> Result<Response, Failure> {
        if Instant::now() > self.deadline {
            let minutes = limits::GITHUB_TIME.as_secs() / 60;
            return Err(Failure::Paused(format!(
                "one reading stops after {minutes} minutes, and the next goes on from there"
            )));
        }
        let wait = self.rate_limit.wait(SystemTime::now());
        if wait > LONGEST_WAIT {
            return Err(self.limited());
        }
        std::thread::sleep(wait);
        let response = self
            .send(url, query)
            .map_err(|error| Failure::Unreachable(format!("the request failed: {}", error.root_cause())))?;
        let date = response.headers.get(header::DATE).and_then(|date| date.to_str().ok());
        let date = date.and_then(|date| DateTime::parse_from_rfc2822(date).ok());
        self.date = date.map_or_else(|| SystemTime::now().into(), |date| date.to_utc());
        let is_limited = response.is_limited();
        self.rate_limit.note(&response.headers, self.date, is_limited, SystemTime::now());

        let status = response.status;
        let said = response.messages.first().map(|message| format!(" ({})", self.fit_to_show(message)));
        let answered = format!("GitHub answered {status}{}", said.unwrap_or_default());
        Err(match status {
            _ if is_limited => self.limited(),
            _ if status.is_success() => return Ok(response),
            _ if status.is_server_error() => Failure::Unreachable(answered),
            _ if status.is_redirection() => {
                Failure::Refused("it redirects in a circle, or to another server than `api_url`".to_owned())
            }
            StatusCode::NOT_FOUND | StatusCode::GONE => Failure::NotFound,
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Failure::Refused(format!(
                "{answered}; check FOOTNOTE_GITHUB_TOKEN or `token`, its expiry and its permissions"
            )),
            _ => Failure::Refused(answered),
        })
    }

    fn send(&self, url: &Url, query: Option<&QueryBody<Value>>) -> anyhow::Result<Response> {
        let mut request = match query {
            Some(query) => self.http.post(url.clone()).json(query),
            None => self.http.get(url.clone()).header("x-github-api-version", API_VERSION),
        };
        if let Some(token) = self.github.bearer() {
            request = request.bearer_auth(token);
        }
        let request = request.header(header::ACCEPT, "application/vnd.github+json");
        let response = request.timeout(limits::TIME_PER_PAGE).send()?;
        let (status, headers) = (response.status(), response.headers().clone());
        let body = limits::read_up_to(response, limits::GITHUB_BYTES)?;
        limits::check_size(body.len(), limits::GITHUB_BYTES)?;
        let messages = if status.is_success() && query.is_none() { Vec::new() } else { messages(&body) };
        Ok(Response { status, headers, body, messages })
    }

    fn limited(&self) -> Failure {
        let minutes = self.rate_limit.wait(SystemTime::now()).as_secs().div_ceil(60).max(1);
        let advice = match self.github.bearer() {
            Some(_) => "",
            None => "; a token in FOOTNOTE_GITHUB_TOKEN raises it from 60 requests an hour to 5,000",
        };
        Failure::Paused(format!(
            "GitHub's rate limit is reached, so reading can go on only in {minutes} min{advice}"
        ))
    }

    /// A proxy's error may repeat the request's headers.
    fn fit_to_show(&self, message: &str) -> String {
        let message = self.github.bearer().map_or(message.to_owned(), |token| message.replace(token, "…"));
        shortened(&message, LONGEST_MESSAGE_CHARS)
    }
}

impl Response {
    fn json<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        // The parser's own message would quote a stranger's text.
        serde_json::from_slice(&self.body).map_err(|error| {
            Failure::Refused(format!(
                "the answer is not that of GitHub's API (line {}, column {}); check `api_url`, which ends in \
                 /api/v3 for GitHub Enterprise Server",
                error.line(),
                error.column()
            ))
        })
    }

    /// A 403 also means a missing permission, and GraphQL reports a limit with a 200.
    fn is_limited(&self) -> bool {
        let is_spent = self.headers.get("x-ratelimit-remaining").is_some_and(|remaining| remaining == "0");
        let is_told_to_wait = is_spent || self.headers.contains_key(header::RETRY_AFTER);
        self.status == StatusCode::TOO_MANY_REQUESTS
            || (self.status == StatusCode::FORBIDDEN && is_told_to_wait)
            || self.messages.iter().any(|message| message.to_lowercase().contains("rate limit"))
    }
}

/// Of an error of either API.
fn messages(body: &[u8]) -> Vec<String> {
    #[derive(Deserialize)]
    struct RestError {
        message: String,
    }
    if let Ok(error) = serde_json::from_slice::<RestError>(body) {
        return vec![error.message];
    }
    let errors = serde_json::from_slice::<graphql_client::Response<IgnoredAny>>(body).ok();
    errors.and_then(|response| response.errors).into_iter().flatten().map(|error| error.message).collect()
}
