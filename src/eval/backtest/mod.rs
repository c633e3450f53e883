//! Replays a community's solved threads, or requests invented from its documents, and has an LLM judge the replies.

mod cases;
mod replay;
mod report;

pub(crate) use cases::Case;
pub(crate) use replay::{MOST_CALLS, Replayer, Trial, USUAL_CALLS};
pub(crate) use report::{Backtested, Mistake, Rate};
