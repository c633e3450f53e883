//! A backtest's finished cases, which let it go on where it stopped.

use std::collections::HashMap;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::borrowed::{Borrowed, threads_among};
use super::database::text;
use super::{Change, Id, Reader};
use crate::eval::Trial;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredTrial {
    pub id: Id,
    /// Whose backtest it is part of.
    pub series: String,
    /// A keyed hash of the case and of all that its result depends on.
    case: String,
    trial: Borrowed,
}

impl Reader<'_> {
    /// One for each of `cases`, where it is stored and its threads are as they were.
    pub(crate) async fn trials(
        &mut self,
        series: &str,
        cases: &[String],
    ) -> anyhow::Result<Vec<Option<Trial>>> {
        let stored = self.stored_trials(series).await?;
        let by_case: HashMap<&String, &StoredTrial> =
            stored.iter().map(|stored| (&stored.case, stored)).collect();
        let mut trials = Vec::new();
        for case in cases {
            trials.push(match by_case.get(&self.name_of_case(case)) {
                Some(stored) => self.unlock(stored.id, &stored.trial).await?,
                None => None,
            });
        }
        Ok(trials)
    }

    async fn stored_trials(&mut self, series: &str) -> anyhow::Result<Vec<StoredTrial>> {
        self.sql.select("WHERE series = $1 ORDER BY id", vec![text(series)]).await
    }

    fn name_of_case(&self, case: &str) -> String {
        self.keys.ledger.name_for(&format!("case {case}")).to_string()
    }
}

impl Change<'_> {
    pub(crate) async fn put_trial(&mut self, series: &str, case: &str, trial: &Trial) -> anyhow::Result<()> {
        let id = Id::new(SystemTime::now());
        let Some(trial) = self.lock(id, threads_among(trial.pages.iter()), trial).await? else {
            return Ok(());
        };
        let case = self.name_of_case(case);
        self.put(&StoredTrial { id, series: series.to_owned(), case, trial }).await
    }

    pub(crate) async fn drop_trials_but(&mut self, series: &str, kept: &[String]) -> anyhow::Result<()> {
        let kept: Vec<String> = kept.iter().map(|case| self.name_of_case(case)).collect();
        for stored in self.stored_trials(series).await? {
            if !kept.contains(&stored.case) {
                self.remove(&stored).await?;
            }
        }
        Ok(())
    }
}
