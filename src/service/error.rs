//! Why the service gave no result.

use crate::ledger::Fault;
use crate::locale::Phrase;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    /// Nothing is broken, and the message says why not.
    #[error("refused: {0:?}")]
    Refused(Phrase),
    /// Members may ask only in these channels.
    #[error("refused in this channel")]
    WrongChannel(Vec<u64>),
    /// A program named something that is not there.
    #[error("{0}")]
    NotFound(String),
    #[error(transparent)]
    Ledger(Fault),
    #[error(transparent)]
    Failed(#[from] crate::Error),
}

impl Error {
    /// A stable code and a message for a program. Causes that name files and servers go only to the log.
    pub(crate) fn for_client(self) -> (&'static str, String) {
        let logged = |message: &str| {
            let reference = format!("{:08x}", fastrand::u32(..));
            tracing::error!(%reference, "{self}");
            format!("{message}; the log has the cause under {reference}")
        };
        match &self {
            Self::Refused(_) | Self::WrongChannel(_) => ("forbidden", "that is not allowed".to_owned()),
            Self::NotFound(message) => ("not_found", message.clone()),
            Self::Ledger(_) => ("ledger_unavailable", logged("the ledger can't be used for now")),
            Self::Failed(error) => {
                let message = match error {
                    crate::Error::EmptyInput => "the text is empty".to_owned(),
                    crate::Error::ServerFailed(_) => logged("the embedding server failed"),
                    crate::Error::StateLocked(_) | crate::Error::Other(_) => logged("something went wrong"),
                    _ => error.to_string(),
                };
                (error.code(), message)
            }
        }
    }
}

pub(super) fn refused(message: impl Into<Phrase>) -> Error {
    Error::Refused(message.into())
}

impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        error.downcast().map_or_else(|other| Self::Failed(other.into()), Self::Ledger)
    }
}
