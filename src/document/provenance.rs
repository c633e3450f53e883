//! What a page is and when it was written, where it is not today's documentation.

use std::time::SystemTime;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

/// The position of a thread's solution among its page's sections. The problem comes before it.
pub(crate) const SOLUTION: usize = 1;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Provenance {
    pub kind: PageKind,
    /// Of a thread, when it was solved.
    pub date: SystemTime,
    /// When a thread was opened.
    pub opened: Option<SystemTime>,
}

/// The index stores a kind by its position here, so add new ones at the end.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PageKind {
    Thread,
    ReleaseNotes,
    StaffAnswer,
}

impl Provenance {
    pub(crate) fn new(kind: PageKind, date: SystemTime) -> Self {
        Self { kind, date, opened: None }
    }

    pub(crate) fn day(&self) -> DateTime<Utc> {
        self.date.into()
    }

    /// As an LLM reads it.
    pub(crate) fn in_english(&self) -> String {
        let kind = match self.kind {
            PageKind::Thread => "solved thread",
            PageKind::ReleaseNotes => "release notes",
            PageKind::StaffAnswer => "staff answer",
        };
        format!("{kind}, {}", self.day().format("%B %Y"))
    }
}
