//! Limits on what is read, all far above real use. docs/sources.md states them.

use std::time::Duration;

pub(super) const TIME_PER_PAGE: Duration = Duration::from_secs(60);
/// Elements, lists or quotations inside one another.
pub(super) const NESTING: usize = 200;
