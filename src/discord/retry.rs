//! Bounds every request to Discord, and sends it again when it fails in passing. serenity retries only a 429,
//! and without its rate limiter not even that.

use std::time::Duration;

use backon::Retryable;
use poise::serenity_prelude::{self as serenity, HttpError, StatusCode};

/// Well inside the 3 s that an interaction waits for its acknowledgement.
const QUICK_PAUSES_MS: [u64; 2] = [200, 600];
const PATIENT_PAUSES_MS: [u64; 3] = [500, 1500, 4000];
/// serenity's rate limiter would sleep for as long as Discord says, with every request of that route behind it.
const LONGEST_WAIT: Duration = Duration::from_secs(25);

const UNKNOWN_WEBHOOK: isize = 10015;
const ALREADY_ACKNOWLEDGED: isize = 40060;
const MISSING_ACCESS: isize = 50001;
const MISSING_PERMISSIONS: isize = 50013;
const INVALID_WEBHOOK_TOKEN: isize = 50027;
const THREAD_ARCHIVED: isize = 50083;
const THREAD_LOCKED: isize = 160_005;

pub(super) async fn once<T>(send: impl Future<Output = serenity::Result<T>>) -> serenity::Result<T> {
    let held_up = Err(serenity::Error::Other("a request waited too long for Discord's rate limit"));
    tokio::time::timeout(LONGEST_WAIT, send).await.unwrap_or(held_up)
}

pub(super) async fn patiently<T, F: Future<Output = serenity::Result<T>>>(
    send: impl Fn() -> F,
) -> serenity::Result<T> {
    with_pauses(&PATIENT_PAUSES_MS, send).await
}

pub(super) async fn acknowledge<F: Future<Output = serenity::Result<()>>>(
    send: impl Fn() -> F,
) -> serenity::Result<()> {
    match with_pauses(&QUICK_PAUSES_MS, send).await {
        // An attempt that seemed to fail had arrived.
        Err(error) if code(&error) == Some(ALREADY_ACKNOWLEDGED) => Ok(()),
        outcome => outcome,
    }
}

async fn with_pauses<T, F: Future<Output = serenity::Result<T>>>(
    pauses: &[u64],
    send: impl Fn() -> F,
) -> serenity::Result<T> {
    (|| once(send())).retry(pauses.iter().copied().map(Duration::from_millis)).when(is_passing).await
}

fn is_passing(error: &serenity::Error) -> bool {
    let serenity::Error::Http(error) = error else { return false };
    let is_busy = |status: StatusCode| status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS;
    matches!(error, HttpError::Request(_)) || error.status_code().is_some_and(is_busy)
}

/// Whether the interaction can no longer be answered.
pub(super) fn has_expired(error: &serenity::Error) -> bool {
    matches!(code(error), Some(UNKNOWN_WEBHOOK | INVALID_WEBHOOK_TOKEN))
}

pub(super) fn lacks_permission(error: &serenity::Error) -> bool {
    matches!(code(error), Some(MISSING_ACCESS | MISSING_PERMISSIONS))
}

pub(super) fn is_archived(error: &serenity::Error) -> bool {
    code(error) == Some(THREAD_ARCHIVED)
}

pub(super) fn is_locked(error: &serenity::Error) -> bool {
    code(error) == Some(THREAD_LOCKED)
}

fn code(error: &serenity::Error) -> Option<isize> {
    let serenity::Error::Http(HttpError::UnsuccessfulRequest(response)) = error else { return None };
    Some(response.error.code)
}
