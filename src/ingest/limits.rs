//! Limits on what is read, all far above real use. docs/sources.md states them.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::io::Read;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use anyhow::{anyhow, ensure};

pub(super) const MEGABYTE: usize = 1_000_000;
/// A page in a text format, decompressed and with all that it includes.
pub(super) const TEXT_BYTES: usize = 20 * MEGABYTE;
/// A PDF or DOCX file, and the sum of the streams that are decompressed from it.
pub(super) const PDF_BYTES: usize = 200 * MEGABYTE;
pub(super) const PDF_PAGES: usize = 5000;
pub(super) const SPREADSHEET_ROWS: usize = 5000;
pub(super) const API_OPERATIONS: usize = 10_000;
/// The files that one OpenAPI description refers to.
pub(super) const API_FILES: usize = 10_000;
/// The pages that are made of one, as references can repeat a text any number of times.
pub(super) const API_PAGES_BYTES: usize = 100 * MEGABYTE;
pub(super) const TIME_PER_PAGE: Duration = Duration::from_secs(60);
/// Elements, lists or quotations inside one another.
pub(super) const NESTING: usize = 200;
pub(super) const INCLUDE_DEPTH: usize = 10;
pub(super) const INCLUDES_PER_PAGE: usize = 2000;
pub(super) const DOCUMENTS_PER_FOLDER: usize = 200_000;
pub(super) const CRAWL_ADDRESSES: usize = 20_000;
pub(super) const CRAWL_BYTES: usize = 2000 * MEGABYTE;
pub(super) const GIT_TIME: Duration = Duration::from_secs(600);
/// One reading of a GitHub source. The next goes on where it stopped.
pub(super) const GITHUB_TIME: Duration = Duration::from_secs(300);
/// One response of its API.
pub(super) const GITHUB_BYTES: usize = 100 * MEGABYTE;
pub(super) const ISSUE_COMMENTS: usize = 500;
/// Enough for the recursive readers at the deepest nesting, unoptimised.
pub(super) const STACK_BYTES: usize = 16 << 20;

pub(super) fn check_size(bytes: usize, limit: usize) -> anyhow::Result<()> {
    ensure!(bytes <= limit, "it is larger than the limit of {} MB", limit / MEGABYTE);
    Ok(())
}

pub(super) fn check_depth(depth: usize) -> anyhow::Result<()> {
    ensure!(depth <= NESTING, "it is nested more than {NESTING} levels deep");
    Ok(())
}

thread_local! {
    /// When the page that this thread reads is given up.
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// A thread can't be killed, so every parser of ours asks this as it goes.
pub(super) fn check_time() -> anyhow::Result<()> {
    let is_late = DEADLINE.get().is_some_and(|deadline| Instant::now() > deadline);
    if is_late { Err(too_slow(TIME_PER_PAGE)) } else { Ok(()) }
}

fn too_slow(limit: Duration) -> anyhow::Error {
    anyhow!("it took longer to read than the limit of {} seconds", limit.as_secs())
}

/// Stops one byte past `limit`, so that [`check_size`] can tell.
pub(super) fn read_up_to(reader: impl Read, limit: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(8192);
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Runs a parser so that its panic, or its never finishing, costs only this page.
pub(super) fn contain<T: Send + 'static>(
    input: Vec<u8>,
    parse: impl FnOnce(&[u8]) -> anyhow::Result<T> + Send + 'static,
) -> anyhow::Result<T> {
    // Starting a thread takes longer than reading a small page, which can't take long whatever it holds.
    const SMALL_BYTES: usize = 32_000;
    let is_compressed = input.starts_with(b"%PDF") || input.starts_with(b"PK");
    if input.len() < SMALL_BYTES && !is_compressed {
        guarded(TIME_PER_PAGE, || parse(&input))
    } else {
        within(TIME_PER_PAGE, blake3::hash(&input).into(), move || parse(&input))
    }
}

/// The hashes of the inputs whose parsers have run out of time and not stopped yet.
fn overdue() -> MutexGuard<'static, BTreeSet<[u8; 32]>> {
    static OVERDUE: Mutex<BTreeSet<[u8; 32]>> = Mutex::new(BTreeSet::new());
    OVERDUE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A library's parser asks for no time, so the same `input` gets no second thread while its first runs.
fn within<T: Send + 'static>(
    limit: Duration,
    input: [u8; 32],
    work: impl FnOnce() -> anyhow::Result<T> + Send + 'static,
) -> anyhow::Result<T> {
    ensure!(!overdue().contains(&input), too_slow(limit));
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let outcome = guarded(limit, work);
        let mut overdue = overdue();
        overdue.remove(&input);
        sender.send(outcome).is_ok()
    })?;
    receiver.recv_timeout(limit).unwrap_or_else(|_| {
        let mut overdue = overdue();
        receiver.try_recv().unwrap_or_else(|_| {
            overdue.insert(input);
            Err(too_slow(limit))
        })
    })
}

fn guarded<T>(limit: Duration, work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    DEADLINE.set(Some(Instant::now() + limit));
    let outcome = catch_unwind(AssertUnwindSafe(work));
    DEADLINE.set(None);
    outcome.unwrap_or_else(|_| Err(anyhow!("its parser failed on it; the file may be damaged")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_the_reason_for_one_page() {
        for size in [1, 100_000] {
            let error = contain::<()>(vec![b'a'; size], |_| panic!("a parser's bug")).unwrap_err();
            assert!(error.to_string().contains("its parser failed"));
        }
    }

    #[test]
    fn a_parser_that_never_finishes_is_left_behind_only_once() {
        let (_held, never) = mpsc::channel::<()>();
        let error = within(Duration::from_millis(1), [1; 32], move || Ok(never.recv()?)).unwrap_err();
        assert!(error.to_string().contains("took longer"));
        assert!(within(TIME_PER_PAGE, [1; 32], || Ok(())).is_err(), "it was given a second thread");
        assert!(within(TIME_PER_PAGE, [2; 32], || Ok(())).is_ok());
    }

    #[test]
    fn a_parser_of_ours_stops_when_its_time_is_up() {
        let (running, stopped) = mpsc::channel::<()>();
        let endless = move || {
            let _running = running;
            loop {
                check_time()?;
            }
        };
        assert!(within::<()>(Duration::from_millis(1), [3; 32], endless).is_err());
        assert_eq!(stopped.recv_timeout(TIME_PER_PAGE), Err(mpsc::RecvTimeoutError::Disconnected));
    }
}
