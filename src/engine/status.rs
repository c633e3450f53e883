//! What an admin can ask the engine about itself.

use std::time::SystemTime;

use super::Engine;
use crate::confidence::CalibrationStatus;
use crate::config::Policy;
use crate::locale::Phrase;

pub(crate) struct Status {
    pub pages: usize,
    pub passages: usize,
    pub indexed_at: Option<SystemTime>,
    pub embedder: String,
    pub reranker: Option<String>,
    pub llm: Option<String>,
    pub policy: Policy,

    /// What the confidence has been measured on, if anything.
    pub calibration: Phrase,
    pub waiting: usize,
    pub problems: Vec<String>,
}

impl Engine {
    pub(crate) fn status(&self) -> Status {
        let core = &self.0;
        let snapshot = core.index.snapshot();
        let decider = core.decider();
        let purpose = decider.usual_purpose();
        Status {
            pages: snapshot.pages().len(),
            passages: snapshot.pages().map(|page| page.passages.len()).sum(),
            indexed_at: snapshot.published(),
            embedder: core.models.embedding.embedder.name(),
            reranker: core.models.reranker.as_ref().map(|model| model.name()),
            llm: core.models.llm.as_ref().map(|model| model.name()),
            policy: decider.policy_for(purpose),

            calibration: match decider.status(purpose) {
                _ if decider.is_outdated(purpose) && decider.policy_for(purpose) == Policy::Calibrated => {
                    "calibration-outdated".into()
                }
                CalibrationStatus::Own => {
                    Phrase::new("calibration-own").with("cases", decider.calibrator(purpose).cases)
                }
                CalibrationStatus::Shipped => "calibration-shipped".into(),
                CalibrationStatus::Unmeasured => "calibration-unmeasured".into(),
            },
            waiting: core.scheduler.waiting(),
            problems: core.failing().into_iter().map(|(_, problem)| problem).collect(),
        }
    }
}
