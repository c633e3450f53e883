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
    /// Keyed hashes of all that its result depends on, and of the case.
    setup: String,
    case: String,
    trial: Borrowed,
}

impl Reader<'_> {
    /// The latest for each of `cases`, where it is stored and its threads are as they were.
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
    pub(crate) async fn put_trial(
        &mut self,
        series: &str,
        setup: &str,
        case: &str,
        trial: &Trial,
    ) -> anyhow::Result<()> {
        let id = Id::new(SystemTime::now());
        let Some(trial) = self.lock(id, threads_among(trial.pages.iter()), trial).await? else {
            return Ok(());
        };
        let (setup, case) = (self.name_of_case(setup), self.name_of_case(case));
        self.put(&StoredTrial { id, series: series.to_owned(), setup, case, trial }).await
    }

    /// All of the series, but for those of the `kept` setup.
    pub(crate) async fn drop_trials(&mut self, series: &str, kept: Option<&str>) -> anyhow::Result<()> {
        let kept = kept.map(|setup| self.name_of_case(setup));
        for stored in self.stored_trials(series).await? {
            if Some(&stored.setup) != kept.as_ref() {
                self.remove(&stored).await?;
            }
        }
        Ok(())
    }
}
