//! `footnote calibrate`

use std::path::PathBuf;

use anyhow::ensure;

use super::eval::{Sets, ensure_replayed_whole, settings_for};
use super::task::Task;
use super::{Output, perform, tables};
use crate::config::{Config, Flags, Fraction, Policy};
use crate::engine::write_calibration;
use crate::eval::{Fitting, Run, Set, calibrate};

const FOR_SETS: [&str; 5] = ["paths", "llm_replies", "max_error", "from_scratch", "out"];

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
    /// Preview a fit to the votes and rulings that the bot has stored, in place of sets
    #[arg(long, conflicts_with_all = FOR_SETS)]
    from_feedback: bool,
    /// Adopt that fit, if it is better
    #[arg(long, requires = "from_feedback", conflicts_with_all = FOR_SETS)]
    apply: bool,
    /// Go back to the calibration before the last change
    #[arg(long, conflicts_with_all = FOR_SETS, conflicts_with_all = ["from_feedback", "apply"])]
    undo: bool,
    #[command(flatten)]
    output: Output,
}

pub(super) async fn run(arguments: Arguments, config: Config, flags: &Flags) -> anyhow::Result<()> {
    if arguments.undo {
        perform(Task::UndoCalibration, arguments.output, config, flags).await?.print()
    } else if arguments.from_feedback {
        perform(Task::LearnFromFeedback { apply: arguments.apply }, arguments.output, config, flags)
            .await?
            .print()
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
    let batch = arguments.sets.batch(&settings, false)?;
    let (mut runs, mut last_engine) = (Vec::new(), None);
    for set in &sets {
        // Two sets may share their documents, and so an index.
        drop(last_engine.take());
        let engine = set.open(&settings_for(set, &settings, flags), batch.as_ref()).await?;
        runs.push(Run::of(set, &engine, batch.as_ref()).await?);
        last_engine = Some(engine);
    }
    ensure_replayed_whole(batch.as_ref())?;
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
    if calibrated.threshold.is_some() && settings.threshold.is_some() {
        calibrated.notes.push("the configured threshold beats this one; remove `threshold` and RAG_CONFIDENCE_THRESHOLD to use it".to_owned());
    }
    arguments.output.print(&calibrated, tables::calibrated)
}
