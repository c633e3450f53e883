//! `footnote backtest`, and `footnote calibrate --from-docs`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::control::{self, Running};
use super::eval::{export_unanswered, open_batch};
use super::output::{Output, Printout};
use super::task::{ControlRequest, Task};
use crate::config::{Flags, Fraction, Settings};
use crate::eval::Mistake;
use crate::progress::Progress;
use crate::service::{Backtest, BacktestOptions, BacktestReport, Operator};

const LOOK_EVERY: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Replay this Discord server's forum threads too, within its budget
    #[arg(long, value_name = "ID")]
    guild: Option<u64>,
    /// The share of answers that may be wrong, to choose a threshold for [default: 0.1]
    #[arg(long, value_name = "RATE")]
    max_error: Option<Fraction>,
    /// Calibrate the collection with the result
    #[arg(long, conflicts_with_all = ["dry_run", "quote"])]
    apply: bool,
    /// Have this model of the same server judge [default: `llm.judge_model`, or the LLM itself]
    #[arg(long, value_name = "MODEL")]
    judge_model: Option<String>,
    /// Answer by quoting although there is an LLM, which then only judges
    #[arg(long)]
    quote: bool,
    /// Call no LLM, and take its replies from this output of a batch; may be repeated
    #[arg(long, value_name = "FILE")]
    llm_replies: Vec<PathBuf>,
    /// Write the signals and verdicts that a calibration is fitted on, without any text
    #[arg(long, value_name = "FILE")]
    signals: Option<PathBuf>,
    #[command(flatten)]
    pub(super) course: Course,
    #[command(flatten)]
    output: Output,
}

/// The flags that `calibrate` has for `--from-docs` alone.
#[derive(clap::Args)]
pub(super) struct Course {
    /// How many cases to replay [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=BacktestOptions::MOST_CASES as i64))]
    cases: Option<u16>,
    /// Only say how many calls to the LLM it would take
    #[arg(long)]
    dry_run: bool,
    /// Start again, instead of going on from an earlier run
    #[arg(long, conflicts_with = "dry_run")]
    restart: bool,
    /// Write the report as one HTML page too
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Call no LLM, and write the requests that have no reply yet, in OpenAI's batch format
    #[arg(long, value_name = "FILE")]
    pub(super) llm_requests: Option<PathBuf>,
}

/// One step of a backtest, for whichever process holds the state folder.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Request {
    guild: Option<u64>,
    options: BacktestOptions,
    step: Step,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Step {
    /// Its file has the number of cases that are left.
    Plan {
        restart: bool,
    },
    Progress,
    /// Its file has the HTML page and the signals.
    Run {
        apply: bool,
    },
}

impl Course {
    pub(super) fn is_set(&self) -> bool {
        self.cases.is_some() || self.dry_run || self.restart || self.report.is_some()
    }
}

impl Arguments {
    pub(super) fn for_docs(course: Course, sets: &super::eval::Sets, output: Output) -> Self {
        let signals = sets.signals.clone();
        let (judge_model, quote, llm_replies) =
            (sets.judge_model.clone(), sets.quote, sets.llm_replies.clone());
        Self {
            guild: None,
            max_error: None,
            apply: false,
            judge_model,
            quote,
            llm_replies,
            signals,
            course,
            output,
        }
    }
}

pub(super) async fn run(
    arguments: Arguments,
    from_docs: bool,
    settings: Settings,
    flags: &Flags,
) -> anyhow::Result<()> {
    let Arguments { guild, max_error, apply, judge_model, quote, llm_replies, signals, course, output } =
        arguments;
    let max_error = max_error.map_or(BacktestOptions::USUAL_MAX_ERROR, |rate| rate.0);
    ensure!(max_error > 0.0 && max_error < 1.0, "--max-error must be above 0 and below 1, such as 0.1");
    let cases = course.cases.map_or(BacktestOptions::USUAL_CASES, usize::from);
    let options = BacktestOptions { from_docs, cases, max_error, judge_model, quote };
    let request = |step, output| {
        ControlRequest::new(
            Task::Backtest(Request { guild, options: options.clone(), step }),
            output,
            &settings,
            flags,
        )
    };
    let batch = open_batch(&llm_replies, course.llm_requests.as_deref())?;
    let first =
        request(Step::Plan { restart: course.restart }, Output { json: output.json && course.dry_run })?;
    let service = match Running::find(&settings.state())? {
        Some(_) => {
            ensure!(
                batch.is_none(),
                "a running Footnote can't take a batch; stop it, or restore a backup into another --state"
            );
            None
        }
        None => Some(first.open_with(settings.clone(), batch.clone()).await?),
    };
    let perform = async |request: ControlRequest| -> anyhow::Result<Printout> {
        match &service {
            Some(service) => request.run(service).await,
            None => control::perform(request, settings.clone()).await,
        }
    };
    let later = |step| request(step, output).map(ControlRequest::without_reload);

    let plan = perform(first).await?;
    if course.dry_run || plan.failure.is_some() {
        return plan.print();
    }
    eprintln!("{}\n", plan.text);
    let (mut progress, mut shown) = (Progress::items("replaying", serde_json::from_slice(&plan.file)?), 0);
    let mut running = std::pin::pin!(perform(later(Step::Run { apply })?));
    let watch = async {
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let done = async { anyhow::Ok(perform(later(Step::Progress)?).await?.text.parse::<usize>()?) };
            let done = done.await.unwrap_or(shown).max(shown);
            progress.advance(done - std::mem::replace(&mut shown, done));
        }
    };
    let outcome = tokio::select! {
        outcome = &mut running => outcome?,
        never = watch => never,
    };
    drop(progress);
    if export_unanswered(batch.as_ref(), course.llm_requests.as_deref(), output)? {
        return Ok(());
    }
    let contents: [String; 2] = serde_json::from_slice(&outcome.file).unwrap_or_default();
    let printed = outcome.print();
    for (file, text) in [course.report, signals].iter().zip(contents).filter(|(_, text)| !text.is_empty()) {
        let Some(file) = file else { continue };
        std::fs::write(file, text).with_context(|| format!("{} can't be written", file.display()))?;
    }
    printed
}

impl Request {
    pub(super) fn is_first(&self) -> bool {
        matches!(self.step, Step::Plan { .. })
    }

    pub(super) async fn run(&self, operator: &Operator, output: Output) -> anyhow::Result<Printout> {
        let backtest = operator.backtest(self.guild, self.options.clone()).await?;
        let (language, worded) = (operator.settings().reply_language(), |error| operator.worded(error));
        let say = |phrase| operator.wording().say(language, phrase);
        match self.step {
            Step::Progress => Ok(backtest.progress().to_string().into()),
            Step::Plan { restart } => {
                if restart {
                    backtest.restart().await.map_err(worded)?;
                }
                let plan = backtest.plan().await.map_err(worded)?;
                let lines: Vec<String> = backtest.explain_plan(&plan).into_iter().map(say).collect();
                Ok(Printout {
                    file: serde_json::to_vec(&plan.left)?,
                    ..output.render(&plan, |_| lines.join("\n"))?.into()
                })
            }
            Step::Run { apply } => {
                let stop = backtest.run().await.map_err(worded)?;
                let mut report = backtest.report().await.map_err(worded)?;
                let mut failure = stop.map(say);
                if apply && report.unfinished > 0 {
                    failure.get_or_insert_with(|| {
                        "nothing is applied until every case is finished; run this again".to_owned()
                    });
                } else if apply {
                    backtest.apply(&mut report)?;
                    operator.share().await?;
                }
                let text = output.render(&report, |report| as_text(&backtest, report, operator))?;
                let file = serde_json::to_vec(&[&backtest.page(&report, language)?, &report.found.signals])?;
                Ok(Printout { text, file, failure })
            }
        }
    }
}

fn as_text(backtest: &Backtest, report: &BacktestReport, operator: &Operator) -> String {
    let language = operator.settings().reply_language();
    let say = |id| operator.wording().say(language, id);
    let mut lines = backtest.explain(report, language);
    lines.extend(report.proposal().map(|_| say("backtest-apply-flag")));
    lines.extend((!report.found.worst.is_empty()).then(|| format!("\n{}:", say("backtest-worst"))));
    for Mistake { question, url, reply, level, reason, .. } in &report.found.worst {
        let (question, url) =
            (question.replace('\n', " "), url.iter().map(|url| format!("\n  {url}")).collect::<String>());
        lines.push(format!(
            "\n- {question}{url}\n  > {}\n  {}. {reason}",
            reply.replace('\n', "\n  > "),
            say(level.message_id())
        ));
    }
    lines.join("\n")
}
