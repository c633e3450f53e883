//! The daily calls to the LLM. They are counted in the ledger, so processes share them and a restart resets
//! nothing. While it is away each process counts on from what it last knew, and adds its calls afterwards.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::stats::today;
use super::{GuildContext, Service};
use crate::ledger::{Ledger, Scope, Spending};

#[derive(Default)]
pub(super) struct Budgets(Mutex<HashMap<Scope, Count>>);

#[derive(Default)]
struct Count {
    day: u64,
    stored: u64,
    /// Made, or given back, since the ledger last took any.
    unstored: i64,
}

impl Budgets {
    pub(super) fn learn(&self, spending: &Spending) {
        self.with(&spending.scope, |count| {
            if count.day == spending.day {
                count.stored = spending.calls;
            }
        });
    }

    /// Adds `calls` to today's, unless those have reached the `limit`. Says whether it did.
    async fn add(&self, ledger: &Ledger, scope: &Scope, calls: i64, limit: u64) -> bool {
        let unstored = self.with(scope, |count| std::mem::take(&mut count.unstored));
        let stored = async {
            let (mut change, day) = (ledger.change().await?, today().into());
            let before = change.get::<Spending>(scope).await?.filter(|spending| spending.day == day);
            let before = before.map_or(0, |spending| spending.calls).saturating_add_signed(unstored);
            let calls = if before < limit { before.saturating_add_signed(calls) } else { before };
            let spending = Spending { scope: scope.clone(), day, calls };
            change.put(&spending).await?;
            change.commit().await?;
            self.learn(&spending);
            anyhow::Ok(before < limit)
        };
        stored.await.unwrap_or_else(|_| {
            self.with(scope, |count| {
                count.unstored += unstored;
                let is_allowed = count.calls() < limit;
                count.unstored += if is_allowed { calls } else { 0 };
                is_allowed
            })
        })
    }

    fn with<T>(&self, scope: &Scope, read: impl FnOnce(&mut Count) -> T) -> T {
        let (mut counts, day) = (self.0.lock().unwrap_or_else(PoisonError::into_inner), today().into());
        let count = counts.entry(scope.clone()).or_default();
        if count.day != day {
            *count = Count { day, ..Count::default() };
        }
        read(count)
    }
}

impl Count {
    fn calls(&self) -> u64 {
        self.stored.saturating_add_signed(self.unstored)
    }
}

impl Service {
    /// Adds the calls that were made while the ledger was away.
    pub(super) async fn store_spending(&self) {
        let scopes: Vec<Scope> = {
            let counts = self.budgets.0.lock().unwrap_or_else(PoisonError::into_inner);
            counts.iter().filter(|(_, count)| count.unstored != 0).map(|(scope, _)| scope.clone()).collect()
        };
        for scope in scopes {
            self.budgets.add(&self.ledger, &scope, 0, u64::MAX).await;
        }
    }
}

impl GuildContext {
    /// Whether the LLM may be used. One call is booked ahead, so that questions asked at once can't
    /// all slip under the budget.
    pub(super) async fn book_llm_call(&self) -> bool {
        let Some((scope, budget)) = self.budget() else { return true };
        self.service.budgets.add(self.ledger(), scope, 1, *budget).await
    }

    pub(super) async fn settle_llm_calls(&self, was_booked: bool, made: usize) {
        if let Some((scope, _)) = self.budget().filter(|_| was_booked && made != 1) {
            self.service.budgets.add(self.ledger(), scope, made as i64 - 1, u64::MAX).await;
        }
    }

    /// Books all of the `most` calls that some work may take, if the budget has room for them.
    pub(super) async fn reserve_llm_calls(&self, most: u64) -> bool {
        let Some((scope, budget)) = self.budget() else { return true };
        self.service.budgets.add(self.ledger(), scope, most as i64, (budget + 1).saturating_sub(most)).await
    }

    pub(super) async fn release_llm_calls(&self, unused: u64) {
        if let Some((scope, _)) = self.budget().filter(|_| unused > 0) {
            self.service.budgets.add(self.ledger(), scope, -(unused as i64), u64::MAX).await;
        }
    }

    /// Today's calls and the budget, if there is one.
    pub(super) async fn llm_spending(&self) -> Option<(u64, u64)> {
        let (scope, budget) = self.budget()?;
        if let Ok(Some(spending)) = async { self.ledger().read().await?.get(scope).await }.await {
            self.service.budgets.learn(&spending);
        }
        Some((self.service.budgets.with(scope, |count| count.calls()), *budget))
    }

    fn budget(&self) -> Option<&(Scope, u64)> {
        self.llm_budget.as_ref().filter(|_| self.settings().llm.url.is_some() && self.service.batch.is_none())
    }
}
