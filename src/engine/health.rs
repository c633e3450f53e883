//! What one check of a set-up found.

use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Check {
    pub name: String,
    pub status: Health,
    /// What was found and, unless all is well, how to mend it.
    pub detail: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Health {
    Ok,
    Warning,
    Failed,
}

impl Check {
    pub(crate) fn of(name: impl Into<String>, outcome: anyhow::Result<String>) -> Self {
        match outcome {
            Ok(detail) => Self { name: name.into(), status: Health::Ok, detail },
            Err(error) => Self { name: name.into(), status: Health::Failed, detail: format!("{error:#}") },
        }
    }

    pub(crate) fn warning(name: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { name: name.into(), status: Health::Warning, detail: detail.into() }
    }
}
