//! The one error type that callers of the library see.

use std::path::PathBuf;

/// Why a call failed. A question without an answer is not an error, but a [`Reply`](crate::Reply).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The question or claim holds no text.
    #[error("the question or claim is empty; write it after the command, in quotes")]
    EmptyInput,
    /// The question or claim is over the limit.
    #[error(
        "the question or claim has {chars} characters and the limit is {limit}; shorten it, or raise `limits.question_chars`"
    )]
    InputTooLong {
        /// Its length.
        chars: usize,
        /// The most that is allowed.
        limit: usize,
    },
    /// Nothing has been indexed.
    #[error("the index is empty; run `footnote index --docs DIR`, or pass --docs")]
    EmptyIndex,
    /// The queue is full.
    #[error("too many questions are waiting; try again shortly")]
    Busy,
    /// The question was not finished by its deadline.
    #[error("the question was not finished in time; try again, or raise `limits.deadline_seconds`")]
    Timeout,
    /// Another reload is under way.
    #[error("a reload is already under way; wait for it to finish")]
    ReloadInProgress,
    /// Another process has the state folder open.
    #[error(
        "the state folder {} is held by another Footnote process; \
         wait for it, stop it, or choose another folder with --state", .0.display()
    )]
    StateLocked(PathBuf),
    /// The embedding server failed, so nothing is known of what the documents say.
    #[error("{0}")]
    ServerFailed(String),
    /// Anything else. The text names the cause and is meant for the operator, not for an asker.
    #[error("{0}")]
    Other(String),
}

impl Error {
    /// Its name in the HTTP API and in metrics.
    pub(crate) fn code(&self) -> &'static str {
        match self {
            Self::EmptyInput => "empty_input",
            Self::InputTooLong { .. } => "input_too_long",
            Self::EmptyIndex => "empty_index",
            Self::Busy => "busy",
            Self::Timeout => "timeout",
            Self::ReloadInProgress => "reload_in_progress",
            Self::ServerFailed(_) => "server_failed",
            Self::StateLocked(_) | Self::Other(_) => "internal",
        }
    }
}

impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        error.downcast().unwrap_or_else(|other| Self::Other(format!("{other:#}")))
    }
}
