//! Runs a backtest within the budget, keeps each case as it is finished, and applies the result.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;

use super::{Admin, Error, GuildContext, refused};
use crate::confidence::Decider;
use crate::config;
use crate::engine::Asker;
use crate::eval::{Backtested, Case, Judge, MOST_CALLS, Replayer, Trial, USUAL_CALLS, backtest_page};
use crate::locale::{Language, Phrase};
use crate::models::remote_llm;

/// Among the names of the sets that a calibrator was fitted on.
pub(super) const ADMINS_BACKTEST: &str = "backtest from Discord";
const OPERATORS_BACKTEST: &str = "backtest";
/// Few enough to leave the LLM to the askers.
const AT_ONCE: usize = 3;
/// After so many in a row, the LLM is down.
const MOST_FAILURES: usize = 3;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct BacktestOptions {
    /// With requests invented from the documents, in place of solved threads.
    pub from_docs: bool,
    pub cases: usize,
    pub max_error: f64,
    /// In place of `llm.judge_model`.
    pub judge_model: Option<String>,
    pub quote: bool,
}

pub(crate) struct Backtest {
    here: GuildContext,
    options: BacktestOptions,
    replayer: Replayer,
    cases: Vec<Case>,
    forums: BTreeSet<u64>,
    /// All that the results depend on, but for the cases.
    setup: String,
    /// That with each case.
    keys: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Plan {
    pub cases: usize,
    /// Those that an earlier run has not finished.
    pub left: usize,
    pub usual_llm_calls: u64,
    pub most_llm_calls: u64,
    /// Of today's budget, if there is one.
    pub llm_calls_left_today: Option<u64>,
    pub judge: String,
}

#[derive(Serialize)]
pub(crate) struct BacktestReport {
    pub cases: usize,
    pub unfinished: usize,
    /// Those on which the LLM failed each time.
    pub given_up: usize,
    pub judge: String,
    #[serde(flatten)]
    pub found: Backtested,
    pub applied: bool,
}

/// Takes a backtest off the list of those that run, however it ends.
struct Running<'a>(&'a Backtest);

impl BacktestOptions {
    pub(crate) const USUAL_CASES: usize = 100;
    pub(crate) const MOST_CASES: usize = 1000;
    pub(crate) const USUAL_MAX_ERROR: f64 = 0.1;
}

impl Admin {
    pub(crate) async fn backtest(&self, cases: usize, max_error: f64) -> Result<Backtest, Error> {
        let options = BacktestOptions { from_docs: false, cases, max_error, judge_model: None, quote: false };
        Backtest::new(GuildContext::clone(self), &self.open_forums(), options).await
    }

    /// Whether no other guild would be affected.
    pub(crate) async fn may_apply(&self) -> Result<bool, Error> {
        self.is_sole_guild().await
    }

    pub(crate) async fn apply(&self, report: &mut BacktestReport) -> Result<(), Error> {
        let _alone = self.may_calibrate().await?;
        Ok(report.apply(self)?)
    }
}

impl Backtest {
    pub(super) async fn new(
        here: GuildContext,
        forums: &BTreeSet<u64>,
        options: BacktestOptions,
    ) -> Result<Self, Error> {
        let (engine, batch) = (here.engine().clone(), here.service.batch.clone());
        let llm = &engine.settings().llm;
        let model = options.judge_model.clone().or(llm.judge_model.clone()).or(llm.model.clone());
        let judging = config::Llm { model, ..llm.clone() };
        let judge = match &batch {
            Some(batch) => Some(batch.llm(&judging)?),
            None => remote_llm(&judging, &Handle::current())?,
        };
        let judge = Judge::new(judge.ok_or_else(|| refused("refused-backtest-no-llm"))?, &judging)?;

        let snapshot = here.overlay(forums).await?;
        let mut cases = if options.from_docs {
            Case::sampled_sections(&snapshot)
        } else {
            Case::solved_threads(&snapshot)
        };
        cases.truncate(options.cases.clamp(1, BacktestOptions::MOST_CASES));
        if cases.is_empty() {
            return Err(refused(if options.from_docs {
                "refused-backtest-no-sections"
            } else {
                "refused-backtest-no-threads"
            }));
        }
        // Not the threads, as each new one would void all the cases that can't see it.
        let (documents, lineup) = (snapshot.digest_of_documents(), &engine.decider().lineup);
        let setup =
            format!("{} {documents} {lineup:?} {}", env!("CARGO_PKG_VERSION"), engine.prompts_digest());
        let keys = cases.iter().map(|case| format!("{setup} {}", case.key())).collect();
        let asker = Asker { group: here.guild.id, person: None };
        let replayer = Replayer { engine, judge, batch, asker, may_use_llm: !options.quote };
        Ok(Self { here, options, replayer, cases, forums: forums.clone(), setup, keys })
    }

    pub(crate) async fn plan(&self) -> Result<Plan, Error> {
        let left = self.trials().await?.iter().filter(|trial| !is_settled(trial)).count();
        let [usual, most] = self.calls_for_a_case();
        Ok(Plan {
            cases: self.cases.len(),
            left,
            usual_llm_calls: usual * left as u64,
            most_llm_calls: most * left as u64,
            llm_calls_left_today: self
                .here
                .llm_spending()
                .await
                .map(|(spent, budget)| budget.saturating_sub(spent)),
            judge: self.replayer.judge.name(),
        })
    }

    /// What a run will cost, and who judges.
    pub(crate) fn explain_plan(&self, plan: &Plan) -> Vec<Phrase> {
        let cost = Phrase::new(if self.options.from_docs { "backtest-plan-docs" } else { "backtest-plan" })
            .with("cases", plan.cases)
            .with("left", plan.left)
            .with("usual", plan.usual_llm_calls)
            .with("most", plan.most_llm_calls);
        let budget =
            plan.llm_calls_left_today.map(|calls| Phrase::new("backtest-budget").with("calls", calls));
        [cost].into_iter().chain(budget).chain([self.who_judges()]).collect()
    }

    /// Forgets what earlier runs have finished.
    pub(crate) async fn restart(&self) -> Result<(), Error> {
        self.drop_trials(None).await
    }

    /// How many cases the run that is under way has got through.
    pub(crate) fn progress(&self) -> usize {
        self.here.collection().backtests.all().get(&self.series()).copied().unwrap_or(0)
    }

    /// Replays the cases that are left. Gives why it stopped early, if it did.
    pub(crate) async fn run(&self) -> Result<Option<Phrase>, Error> {
        let _running = Running::start(self)?;
        self.drop_trials(Some(&self.setup)).await?;
        let trials = self.trials().await?;
        let failed = |at: usize| trials[at].as_ref().map_or(0, |trial| trial.failures);
        let mut left: Vec<usize> = (0..trials.len()).filter(|&at| !is_settled(&trials[at])).collect();
        left.sort_by_key(|&at| failed(at));
        // A batch tells its cases apart by their order.
        let at_once = if self.replayer.batch.is_some() { 1 } else { AT_ONCE };
        let (mut failures, mut stop) = (0, None);
        for group in left.chunks(at_once) {
            let outcomes = join_all(group.iter().map(|&at| self.replay(at, failed(at)))).await;
            let mut unbooked = Vec::new();
            for (&at, outcome) in group.iter().zip(outcomes) {
                match outcome? {
                    Outcome::OverBudget => unbooked.push(at),
                    Outcome::Failed => failures += 1,
                    Outcome::Done => failures = 0,
                }
            }
            // The others' bookings may have been all that was in the way.
            for at in unbooked {
                stop = stop.or((self.replay(at, failed(at)).await? == Outcome::OverBudget)
                    .then_some("backtest-over-budget"));
            }
            stop = stop.or((failures >= MOST_FAILURES).then_some("backtest-llm-failed"));
            if stop.is_some() {
                break;
            }
            *self.here.collection().backtests.all().entry(self.series()).or_default() += group.len();
        }
        Ok(stop.map(Phrase::from))
    }

    /// Of the cases that are finished. It calls no LLM.
    pub(crate) async fn report(&self) -> Result<BacktestReport, Error> {
        let (trials, engine) = (self.trials().await?, self.here.engine());
        let finished: Vec<&Trial> = trials.iter().flatten().filter(|trial| trial.is_settled()).collect();
        let mut decider = Decider::clone(&engine.decider());
        decider.threshold = self.here.own_threshold().or(decider.threshold);
        if self.options.quote {
            decider.lineup.llm = None;
        }
        let name = if self.here.is_in_guild { ADMINS_BACKTEST } else { OPERATORS_BACKTEST };
        let mut found = Backtested::of(name, &finished, engine, decider, self.options.max_error)?;
        // Invented requests predict real ones no better than the shipped calibration does, and a threshold for
        // quotations would hold for the LLM's answers too.
        found.calibration.take_if(|_| self.options.from_docs || self.options.quote);
        let (cases, judge) = (trials.len(), self.replayer.judge.name());
        Ok(BacktestReport {
            cases,
            unfinished: cases - finished.len(),
            given_up: finished.iter().filter(|trial| trial.is_given_up()).count(),
            judge,
            found,
            applied: false,
        })
    }

    /// In paragraphs, without the worst replies or how to apply it.
    pub(crate) fn explain(&self, report: &BacktestReport, language: Language) -> Vec<String> {
        let say = |phrase: Phrase| self.here.engine().wording().say(language, phrase);
        let BacktestReport { found, unfinished, given_up, applied, .. } = report;
        let is_overruled = self.here.own_threshold().is_some() || self.here.settings().threshold.is_some();
        let (is_real, is_open) = (!self.options.from_docs, found.calibration.is_some() && !applied);
        let notes = [
            (*unfinished > 0, Phrase::new("backtest-unfinished").with("count", unfinished)),
            (*given_up > 0, Phrase::new("backtest-given-up").with("count", given_up)),
            (is_real, found.advice()),
            (!is_real, "backtest-report-only".into()),
            (is_open && found.is_refit_better, "backtest-refit-better".into()),
            (*applied, "backtest-applied".into()),
            (is_real && found.threshold.is_some() && is_overruled, "backtest-overruled".into()),
            (true, self.who_judges()),
        ];
        let notes = notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note);
        found.figures(|id| say(id.into())).into_iter().chain(notes).map(say).collect()
    }

    pub(crate) fn page(&self, report: &BacktestReport, language: Language) -> anyhow::Result<String> {
        backtest_page(&report.found, &self.explain(report, language))
    }

    /// For the operator, who may calibrate any collection.
    pub(crate) fn apply(&self, report: &mut BacktestReport) -> anyhow::Result<()> {
        report.apply(&self.here)
    }

    async fn replay(&self, at: usize, failures: usize) -> Result<Outcome, Error> {
        // A run can take hours, and what is erased meanwhile must not be sent to the LLM.
        let snapshot = self.here.overlay(&self.forums).await?;
        let ([_, most], mut calls) = (self.calls_for_a_case(), 0);
        if !self.cases[at].is_still_in(&snapshot) {
            return Ok(Outcome::Done);
        } else if !self.here.reserve_llm_calls(most).await {
            return Ok(Outcome::OverBudget);
        }
        let trial = self.replayer.replay(&self.cases[at], &snapshot, &mut calls).await;
        self.here.release_llm_calls(most.saturating_sub(calls)).await;
        let (trial, outcome) = match trial {
            Ok(Some(trial)) => (trial, Outcome::Done),
            Ok(None) => return Ok(Outcome::Done),
            Err(error) => {
                tracing::warn!("a case of the backtest failed: {error:#}");
                (Trial::failed(failures + 1), Outcome::Failed)
            }
        };
        let mut change = self.here.ledger().change().await?;
        change.put_trial(&self.series(), &self.setup, &self.keys[at], &trial).await?;
        change.commit().await?;
        Ok(outcome)
    }

    /// Usually, and at most.
    fn calls_for_a_case(&self) -> [u64; 2] {
        let calls = if self.options.quote { [1, 1] } else { [USUAL_CALLS, MOST_CALLS] };
        calls.map(|calls| calls + u64::from(self.options.from_docs))
    }

    fn who_judges(&self) -> Phrase {
        let judge = self.replayer.judge.name();
        let is_the_writer =
            !self.options.quote && self.here.engine().decider().lineup.llm.as_ref() == Some(&judge);
        Phrase::new(if is_the_writer { "backtest-judge-same" } else { "backtest-judge-other" })
            .with("model", judge)
    }

    async fn trials(&self) -> anyhow::Result<Vec<Option<Trial>>> {
        self.here.ledger().read().await?.trials(&self.series(), &self.keys).await
    }

    async fn drop_trials(&self, kept: Option<&str>) -> Result<(), Error> {
        let mut change = self.here.ledger().change().await?;
        change.drop_trials(&self.series(), kept).await?;
        Ok(change.commit().await?)
    }

    fn series(&self) -> String {
        let BacktestOptions { from_docs, quote, .. } = self.options;
        format!("{} {from_docs} {quote} {}", self.here.scope, self.replayer.judge.name())
    }
}

fn is_settled(trial: &Option<Trial>) -> bool {
    trial.as_ref().is_some_and(Trial::is_settled)
}

#[derive(PartialEq)]
enum Outcome {
    Done,
    Failed,
    OverBudget,
}

impl BacktestReport {
    /// Tells the proposed calibration from any other, so that what is applied is what was shown.
    pub(crate) fn proposal(&self) -> Option<u32> {
        self.found
            .calibration
            .as_ref()
            .map(|calibration| crc32fast::hash(format!("{calibration:?}").as_bytes()))
    }

    fn apply(&mut self, here: &GuildContext) -> anyhow::Result<()> {
        if let Some(calibration) = self.found.calibration.take() {
            here.engine().adopt_calibration(&calibration)?;
            self.applied = true;
        }
        Ok(())
    }
}

impl<'a> Running<'a> {
    fn start(backtest: &'a Backtest) -> Result<Self, Error> {
        let mut running = backtest.here.collection().backtests.all();
        if running.contains_key(&backtest.series()) {
            return Err(refused("refused-backtest-running"));
        }
        running.insert(backtest.series(), 0);
        Ok(Self(backtest))
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.here.collection().backtests.all().remove(&self.0.series());
    }
}
