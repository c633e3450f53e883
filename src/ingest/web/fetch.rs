//! Polite fetching from one host: robots.txt, a pause between requests, and conditional requests.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use backon::BlockingRetryable;
use reqwest::StatusCode;
use reqwest::blocking::{Client, Response};
use reqwest::header::{self, HeaderName};
use serde::{Deserialize, Serialize};
use texting_robots::Robot;
use url::Url;

use crate::ingest::formats::{self, Format};
use crate::ingest::limits;

const AGENT: &str = "Footnote";
const MOST_REDIRECTS: usize = 10;
/// The longest that a site's `Crawl-delay` or `Retry-After` makes us wait for one request.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const RETRIES: usize = 2;

pub(super) struct Fetcher {
    client: Client,
    start: Url,
    robots: Option<Robot>,
    pause: Duration,
    last_request: Option<Instant>,
    cache: PathBuf,
    used: HashSet<PathBuf>,
    pub bytes: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Fetched {
    /// After any redirects.
    pub url: Url,
    pub content_type: String,
    pub body: Vec<u8>,
    etag: Option<String>,
    last_modified: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    /// It is gone, or not for us.
    #[error("{0}")]
    Refused(String),
    /// It may be back later.
    #[error("{0}")]
    Unreachable(String),
    #[error("it redirects to {0}, which is outside what is crawled")]
    Leaves(Box<Url>),
}

impl Fetcher {
    pub(super) fn new(start: &Url, pause: Duration, cache: PathBuf) -> anyhow::Result<Self> {
        std::fs::create_dir_all(&cache).with_context(|| format!("{} can't be made", cache.display()))?;
        let client = Client::builder()
            .user_agent(format!("{AGENT}/{}", env!("CARGO_PKG_VERSION")))
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(Duration::from_secs(15))
            .build()?;
        let mut fetcher = Self {
            client,
            start: start.clone(),
            robots: None,
            pause,
            last_request: None,
            cache,
            used: HashSet::new(),
            bytes: 0,
        };
        // RFC 9309: with no robots.txt everything may be fetched, and while it is unreachable nothing.
        match fetcher.get(&start.join("/robots.txt")?, &|_| true) {
            Ok(robots) => {
                fetcher.robots =
                    Some(Robot::new(AGENT, &robots.body).context("its robots.txt can't be understood")?)
            }
            Err(Failure::Unreachable(cause)) => return Err(anyhow!(cause)),
            Err(_) => {}
        }
        let delay =
            fetcher.robots.as_ref().and_then(|robots| Duration::try_from_secs_f32(robots.delay?).ok());
        fetcher.pause = pause.max(delay.unwrap_or_default().min(LONGEST_WAIT));
        Ok(fetcher)
    }

    pub(super) fn sitemaps(&self) -> Vec<Url> {
        self.robots
            .iter()
            .flat_map(|robots| &robots.sitemaps)
            .filter_map(|sitemap| self.start.join(sitemap).ok())
            .collect()
    }

    /// The configured host and port, or the same host once it has sent us from http to https.
    pub(super) fn is_on_host(&self, url: &Url) -> bool {
        let is_upgrade = url.scheme() == "https" && url.port().is_none() && self.start.port().is_none();
        url.origin() == self.start.origin() || (is_upgrade && url.host() == self.start.host())
    }

    /// Follows redirects as long as they stay on the host and `may_go` agrees.
    pub(super) fn get(&mut self, url: &Url, may_go: &dyn Fn(&Url) -> bool) -> Result<Fetched, Failure> {
        let mut url = url.clone();
        for _ in 0..MOST_REDIRECTS {
            if !self.is_on_host(&url) || !may_go(&url) {
                return Err(Failure::Leaves(url.into()));
            }
            if self.robots.as_ref().is_some_and(|robots| !robots.allowed(url.as_str())) {
                return Err(Failure::Refused("robots.txt forbids it".to_owned()));
            }
            let cached = self.cached(&url);
            let response = self.request(&url, cached.as_ref())?;
            let (status, target) = (
                response.status(),
                text_of(&response, header::LOCATION).and_then(|target| url.join(&target).ok()),
            );
            match (cached, target) {
                (Some(cached), _) if status == StatusCode::NOT_MODIFIED => return Ok(cached),
                (_, Some(target)) if status.is_redirection() => url = without_login_or_fragment(target),
                _ if status.is_success() => return self.receive(url, response),
                _ if is_passing(status) => {
                    return Err(Failure::Unreachable(format!("the server answered {status}")));
                }
                _ => return Err(Failure::Refused(format!("the server answered {status}"))),
            }
        }
        Err(Failure::Refused("it redirects in a circle".to_owned()))
    }

    /// What the last successful request for `url` gave.
    pub(super) fn cached(&mut self, url: &Url) -> Option<Fetched> {
        postcard::from_bytes(&std::fs::read(self.cache_file(url)).ok()?).ok()
    }

    /// After a whole crawl, forgets the pages that it did not ask for.
    pub(super) fn prune(&self) {
        for file in self.cache.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            if !self.used.contains(&file)
                && let Err(error) = std::fs::remove_file(&file)
            {
                tracing::debug!("{} stays: {error}", file.display());
            }
        }
    }

    fn cache_file(&mut self, url: &Url) -> PathBuf {
        let file = self.cache.join(&blake3::hash(url.as_str().as_bytes()).to_hex()[..32]);
        self.used.insert(file.clone());
        file
    }

    /// Asks again when the server says that it is busy, and for how long.
    fn request(&mut self, url: &Url, cached: Option<&Fetched>) -> Result<Response, Failure> {
        let seconds = AtomicU64::new(0);
        let attempt = || match self.send(url, cached) {
            Ok(response) if let Some(asked) = wait_asked_for(&response) => {
                seconds.store(asked, Ordering::Relaxed);
                Err(Box::new(response))
            }
            outcome => Ok(outcome),
        };
        let waits = std::iter::repeat_with(|| Duration::from_secs(seconds.load(Ordering::Relaxed)));
        attempt.retry(waits.take(RETRIES)).call().unwrap_or_else(|busy| Ok(*busy))
    }

    fn send(&mut self, url: &Url, cached: Option<&Fetched>) -> Result<Response, Failure> {
        std::thread::sleep(
            self.last_request.map_or(Duration::ZERO, |last| self.pause.saturating_sub(last.elapsed())),
        );
        self.last_request = Some(Instant::now());
        let mut request = self.client.get(url.clone()).timeout(limits::TIME_PER_PAGE);
        if let Some(etag) = cached.and_then(|cached| cached.etag.as_ref()) {
            request = request.header(header::IF_NONE_MATCH, etag);
        }
        if let Some(date) = cached.and_then(|cached| cached.last_modified.as_ref()) {
            request = request.header(header::IF_MODIFIED_SINCE, date);
        }
        request.send().map_err(unreachable)
    }

    fn receive(&mut self, url: Url, response: Response) -> Result<Fetched, Failure> {
        let refused = |error: anyhow::Error| Failure::Refused(error.to_string());
        let content_type = text_of(&response, header::CONTENT_TYPE).unwrap_or_default().to_lowercase();
        if ["image/", "video/", "audio/", "font/", "application/zip"]
            .iter()
            .any(|kind| content_type.starts_with(kind))
        {
            return Err(Failure::Refused(formats::UNKNOWN.to_owned()));
        }
        let (etag, last_modified) =
            (text_of(&response, header::ETAG), text_of(&response, header::LAST_MODIFIED));
        let mut fetched = Fetched { url, content_type, body: Vec::new(), etag, last_modified };
        let limit = fetched.format().map_or(limits::TEXT_BYTES, Format::byte_limit);
        limits::check_size(
            response.content_length().map_or(0, |length| length.try_into().unwrap_or(usize::MAX)),
            limit,
        )
        .map_err(refused)?;
        fetched.body = limits::read_up_to(response, limit).map_err(unreachable)?;
        self.bytes += fetched.body.len();
        limits::check_size(fetched.body.len(), limit).map_err(refused)?;
        if let Err(error) = self.remember(&fetched) {
            tracing::warn!(
                "{} could not be cached, and will be fetched whole next time: {error:#}",
                fetched.url
            );
        }
        Ok(fetched)
    }

    fn remember(&mut self, fetched: &Fetched) -> anyhow::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.cache)?;
        file.write_all(&postcard::to_stdvec(fetched)?)?;
        file.persist(self.cache_file(&fetched.url))?;
        Ok(())
    }
}

impl Fetched {
    pub(super) fn format(&self) -> Option<Format> {
        let by_name = Format::of_name(self.url.path().rsplit('/').next().unwrap_or_default());
        match self.content_type.split(';').next().unwrap_or_default().trim() {
            "text/html" | "application/xhtml+xml" => Some(Format::Html),
            "application/pdf" => Some(Format::Pdf),
            "text/markdown" | "text/x-markdown" => {
                by_name.filter(|format| *format == Format::Mdx).or(Some(Format::Markdown))
            }
            "text/plain" if self.url.path().ends_with("/llms-full.txt") => Some(Format::Markdown),
            "" => by_name.or(Some(Format::Html)),
            _ => by_name,
        }
    }

    pub(super) fn charset(&self) -> Option<&str> {
        self.content_type.split_once("charset=").map(|(_, charset)| charset.trim_matches(['"', ' ', ';']))
    }
}

pub(super) fn without_login_or_fragment(mut url: Url) -> Url {
    url.set_fragment(None);
    // These fail only for a URL that has no host, and so no login either.
    let _ = (url.set_username(""), url.set_password(None));
    url
}

/// In seconds.
fn wait_asked_for(response: &Response) -> Option<u64> {
    let asked = text_of(response, header::RETRY_AFTER).and_then(|seconds| seconds.parse().ok());
    let wait = asked.or((response.status() == StatusCode::TOO_MANY_REQUESTS).then_some(1));
    wait.filter(|wait| is_passing(response.status()) && *wait <= LONGEST_WAIT.as_secs())
}

fn is_passing(status: StatusCode) -> bool {
    status.is_server_error() || [StatusCode::TOO_MANY_REQUESTS, StatusCode::REQUEST_TIMEOUT].contains(&status)
}

fn unreachable(error: impl Into<anyhow::Error>) -> Failure {
    Failure::Unreachable(format!("the request failed: {}", error.into().root_cause()))
}

fn text_of(response: &Response, name: HeaderName) -> Option<String> {
    response.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
}
