//! `footnote calibrate`

use std::path::PathBuf;

use anyhow::ensure;

use super::eval::{Sets, export_unanswered, settings_for};
use super::task::Task;
use super::{Output, backtest, perform, tables};
use crate::config::{Config, Flags, Fraction, Policy};
use crate::engine::write_calibration;
use crate::eval::{Fitting, Harness, Run, Set, calibrate, fit_signals};

const FOR_SETS: [&str; 8] =
    ["paths", "llm_replies", "judge", "judge_model", "quote", "signals", "max_error", "from_scratch"];

const NOT_FOR_DOCS: [&str; 8] =
    ["paths", "max_error", "from_scratch", "out", "from_signals", "from_feedback", "apply", "undo"];

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    sets: Sets,
    /// Choose the lowest threshold at which, with 95% confidence, fewer than this share of answers are wrong
    #[arg(long, value_name = "RATE")]
    max_error: Option<Fraction>,
    /// Start from nothing instead of from the shipped calibration
    #[arg(long)]
    from_scratch: bool,
    /// Write the calibration to this file, and leave the one in use as it is
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Fit from nothing on a file that --signals wrote, in place of sets; may be repeated
    #[arg(long, value_name = "FILE", requires = "out", conflicts_with_all = FOR_SETS)]
    from_signals: Vec<PathBuf>,
    /// Preview a fit to the votes and rulings that the bot has stored, in place of sets
    #[arg(long, conflicts_with_all = FOR_SETS, conflicts_with = "out")]
    from_feedback: bool,
    /// Adopt that fit, if it is better
    #[arg(long, requires = "from_feedback", conflicts_with_all = FOR_SETS)]
    apply: bool,
    /// Go back to the calibration before the last change
    #[arg(long, conflicts_with_all = FOR_SETS, conflicts_with_all = ["from_feedback", "apply", "out"])]
    undo: bool,
    /// Have the LLM invent help requests from the documents, in place of sets, and report how those are answered
    #[arg(long, conflicts_with_all = NOT_FOR_DOCS)]
    from_docs: bool,
    #[command(flatten, next_help_heading = "With --from-docs")]
    pub(super) course: backtest::Course,
    #[command(flatten, next_help_heading = None)]
    output: Output,
}

pub(super) async fn run(arguments: Arguments, config: Config, flags: &Flags) -> anyhow::Result<()> {
    ensure!(
        arguments.from_docs || !arguments.course.is_set(),
        "--cases, --dry-run, --restart and --report go with --from-docs"
    );
    if arguments.from_docs {
        let arguments = backtest::Arguments::for_docs(arguments.course, &arguments.sets, arguments.output);
        backtest::run(arguments, true, config.0, flags).await
    } else if arguments.undo {
        perform(Task::UndoCalibration, arguments.output, config, flags).await?.print()
    } else if arguments.from_feedback {
        perform(Task::LearnFromFeedback { apply: arguments.apply }, arguments.output, config, flags)
            .await?
            .print()
    } else if let Some(out) = arguments.out.as_ref().filter(|_| !arguments.from_signals.is_empty()) {
        write_calibration(out, &fit_signals(&arguments.from_signals)?)?;
        arguments.output.print(&serde_json::json!({ "written": out }), |_| {
            format!("The calibration is in {}.", out.display())
        })
    } else {
        fit_to_sets(arguments, config, flags).await
    }
}

async fn fit_to_sets(
    arguments: Arguments,
    Config(mut settings): Config,
    flags: &Flags,
) -> anyhow::Result<()> {
    ensure!(
        settings.policy != Some(Policy::Similarity),
        "the similarity policy has nothing to fit; pass --policy calibrated, or try `footnote eval --sweep`"
    );
    let max_error = arguments.max_error.map(|rate| rate.0);
    ensure!(
        max_error.is_none_or(|rate| rate > 0.0 && rate < 1.0),
        "--max-error must be above 0 and below 1, such as 0.1"
    );
    let sets: Vec<Set> = arguments.sets.read(flags)?.into_iter().map(Set::without_drafts).collect();
    let requests = arguments.course.llm_requests.as_deref();
    let harness = Harness { llm_checks_claims: false, ..arguments.sets.harness(&mut settings, requests)? };
    let (mut runs, mut last_engine) = (Vec::new(), None);
    for set in &sets {
        // Two sets may share their documents, and so an index.
        drop(last_engine.take());
        let engine = set.open(&settings_for(set, &settings, flags), &harness).await?;
        runs.push(Run::of(set, &engine, &harness).await?);
        last_engine = Some(engine);
    }
    if export_unanswered(harness.batch.as_ref(), requests, arguments.output)? {
        return Ok(());
    }
    arguments.sets.write_signals(&runs)?;
    let Some(engine) = last_engine else { return Ok(()) };
    settings.language = engine.settings().language;
    let own = engine.calibration()?;
    let mut calibrated =
        calibrate(&runs, &settings, &own, Fitting { from_scratch: arguments.from_scratch, max_error })?;
    match (&arguments.out, &calibrated.calibration) {
        (Some(file), calibration) => write_calibration(file, calibration.as_ref().unwrap_or(&own))?,
        (None, Some(calibration)) => engine.adopt_calibration(calibration)?,
        (None, None) => {}
    }
    if engine.decider().lineup.llm.is_some() && harness.judge.is_none() {
        calibrated.notes.push("an LLM's right paraphrases count as wrong without --judge".to_owned());
    }
    if calibrated.threshold.is_some() && settings.threshold.is_some() {
        calibrated.notes.push("the configured threshold beats this one; remove `threshold` and RAG_CONFIDENCE_THRESHOLD to use it".to_owned());
    }
    arguments.output.print(&calibrated, tables::calibrated)
}
