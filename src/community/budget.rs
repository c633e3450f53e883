//! Each guild's daily calls to the LLM. The count is in the ledger, so a restart doesn't reset it.

use super::stats::today;
use super::{Desk, Error, blocking};

impl Desk {
    /// Whether the LLM may be used. One call is booked ahead, so that questions asked at once can't
    /// all slip under the budget.
    pub(super) async fn book_llm_call(&self) -> bool {
        let Some(budget) = self.llm_budget() else { return true };
        self.count_llm_calls(move |calls| (calls < budget).then_some(calls + 1)).await
    }

    pub(super) async fn settle_llm_calls(&self, was_booked: bool, made: u64) {
        if was_booked && made != 1 && self.llm_budget().is_some() {
            self.count_llm_calls(move |calls| Some((calls + made).saturating_sub(1))).await;
        }
    }

    /// Today's calls and the budget, if there is one.
    pub(super) fn llm_spending(&self) -> Result<Option<(u64, u64)>, Error> {
        let Some(budget) = self.llm_budget() else { return Ok(None) };
        Ok(Some((self.ledger().spending(&self.scope, today().into())?.calls, budget)))
    }

    /// Replaces today's count, unless `update` gives `None`, and says whether it did.
    async fn count_llm_calls(&self, update: impl FnOnce(u64) -> Option<u64> + Send + 'static) -> bool {
        let counted = blocking(self, |desk| {
            desk.ledger().change(|change| {
                let mut spending = desk.ledger().spending(&desk.scope, today().into())?;
                let Some(calls) = update(spending.calls) else { return Ok(false) };
                spending.calls = calls;
                change.put(&spending)?;
                Ok(true)
            })
        });
        counted
            .await
            .inspect_err(|error| tracing::error!("the LLM's calls can't be counted: {error}"))
            .unwrap_or(false)
    }

    fn llm_budget(&self) -> Option<u64> {
        self.settings().limits.llm_calls_per_day.filter(|_| self.settings().llm.url.is_some())
    }
}
