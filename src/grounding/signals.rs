//! Sums up a finding as the signals that a calibration weighs.

use super::Grounder;
use super::examine::unstated;
use super::finding::Finding;
use super::numbers::numbers;
use crate::confidence::{Signals, signals};
use crate::models::Inference;

impl Grounder<'_> {
    /// The finding has at least one reading. `together` is what its windows say when read as one.
    pub(super) fn signals(
        &self,
        statement: &str,
        finding: &Finding,
        together: Inference,
        all_text: &str,
    ) -> Signals {
        let (language, best) = (self.snapshot.language, &finding.readings[0]);
        let key_terms = self.snapshot.key_terms(statement);
        let claimed = numbers(statement, language);
        let flag = |is_so: bool| Some(f32::from(is_so));
        signals([
            ("support", Some(best.inference.net_support())),
            ("support_together", Some(together.net_support())),
            ("opposition", Some(best.inference.net_opposition())),
            ("opposition_together", Some(together.net_opposition())),
            ("cosine", Some(best.cosine)),
            ("rerank", best.rerank),
            ("coverage", Some(best.coverage)),
            ("coverage_all", Some(key_terms.coverage(all_text))),
            ("number_unstated", flag(unstated(&claimed, &numbers(&best.text, language)).next().is_some())),
            ("number_conflict", flag(finding.conflict.is_some())),
            ("name_absent", flag(finding.absent_name.is_some())),
        ])
    }
}
