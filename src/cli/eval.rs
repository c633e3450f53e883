//! `footnote eval`, and what it shares with `footnote calibrate`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, ensure};
use tokio::runtime::Handle;

use super::{Output, tables};
use crate::config::{self, Config, Flags, Settings};
use crate::eval::{self, Batch, Harness, Judge, Report, Run, Set, Sweep};
use crate::models::remote_llm;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    sets: Sets,
    /// Write a prediction for each case into this folder, with a subfolder for each of several sets
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also try other thresholds, and other settings of the similarity rule
    #[arg(long)]
    sweep: bool,
    /// Write the figures and their charts as one HTML page
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Call no LLM, and write the requests that have no reply yet, in OpenAI's batch format
    #[arg(long, value_name = "FILE")]
    pub(super) llm_requests: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub(super) struct Sets {
    /// A folder with docs/ and files of cases, or one of those files
    #[arg(required = true, value_name = "SET")]
    paths: Vec<PathBuf>,
    /// Call no LLM, and take its replies from this output of a batch; may be repeated
    #[arg(long, value_name = "FILE")]
    pub(super) llm_replies: Vec<PathBuf>,
    /// Have the LLM grade each answer by its meaning, as right, partly right or wrong
    #[arg(long)]
    judge: bool,
    /// Have this model of the same server do that
    #[arg(long, value_name = "MODEL")]
    pub(super) judge_model: Option<String>,
    /// Answer by quoting although there is an LLM, which then only judges
    #[arg(long)]
    pub(super) quote: bool,
    /// Write the signals and verdicts that a calibration is fitted on, without any text
    #[arg(long, value_name = "FILE")]
    pub(super) signals: Option<PathBuf>,
}

impl Sets {
    /// Every set is read before any is run, so that a mistake costs no time.
    pub(super) fn read(&self, flags: &Flags) -> anyhow::Result<Vec<Set>> {
        ensure!(flags.docs.is_none(), "--docs can't be used here, as a set brings its own docs folder");
        self.paths.iter().map(|path| Set::read(path)).collect()
    }

    /// With `--quote`, it takes the LLM out of `settings`.
    pub(super) fn harness(
        &self,
        settings: &mut Settings,
        requests: Option<&Path>,
    ) -> anyhow::Result<Harness> {
        let batch = open_batch(&self.llm_replies, requests)?;
        let replayed = |settings: &config::Llm| batch.as_ref().map(|batch| batch.llm(settings)).transpose();
        let mut judge = None;
        if self.judge || self.judge_model.is_some() {
            let model =
                self.judge_model.clone().or(settings.llm.judge_model.clone()).or(settings.llm.model.clone());
            let settings = config::Llm { model, ..settings.llm.clone() };
            let llm = replayed(&settings)?.or(remote_llm(&settings, &Handle::current())?);
            let llm = llm.context("a judge needs an LLM; set FOOTNOTE_LLM_URL, or pass --llm-requests")?;
            judge = Some(Judge::new(llm, &settings)?);
        }
        if self.quote {
            settings.llm.url = None;
        }
        let llm = if self.quote { None } else { replayed(&settings.llm)? };
        Ok(Harness { llm, judge, batch, llm_checks_claims: true })
    }

    pub(super) fn write_signals(&self, runs: &[Run]) -> anyhow::Result<()> {
        self.signals.iter().try_for_each(|file| eval::write_signals(runs, file))
    }
}

/// With no language given, a set is taken to be in that of its cases.
pub(super) fn settings_for(set: &Set, settings: &Settings, flags: &Flags) -> Settings {
    let mut settings = settings.clone();
    if flags.language.is_none() && settings.language == Default::default() {
        settings.language = set.language();
    }
    tracing::info!("{} is read as {}", set.name, settings.language.english_name());
    settings
}

/// `None` if the LLM is to be live.
pub(super) fn open_batch(replies: &[PathBuf], requests: Option<&Path>) -> anyhow::Result<Option<Arc<Batch>>> {
    let batch =
        (requests.is_some() || !replies.is_empty()).then(|| Batch::new(replies).map(Arc::new)).transpose()?;
    let is_input =
        |file: &Path| replies.iter().any(|replies| replies.canonicalize().ok() == file.canonicalize().ok());
    ensure!(!requests.is_some_and(is_input), "--llm-requests would overwrite the replies; name another file");
    Ok(batch)
}

/// Says whether any request has no reply yet. That is an error unless there is a `file` to write them to.
pub(super) fn export_unanswered(
    batch: Option<&Arc<Batch>>,
    file: Option<&Path>,
    output: Output,
) -> anyhow::Result<bool> {
    let Some(batch) = batch else { return Ok(false) };
    let unanswered = batch.unanswered();
    let Some(file) = file else {
        ensure!(
            unanswered == 0,
            "{unanswered} requests have no reply; run this with --llm-requests FILE to get them"
        );
        return Ok(false);
    };
    batch.write_unanswered(file)?;
    if unanswered > 0 {
        let text = format!(
            "{unanswered} requests are in {}. Get their replies, and run this again with --llm-replies.",
            file.display()
        );
        output.print(&serde_json::json!({ "unanswered": unanswered }), |_| text)?;
    }
    Ok(unanswered > 0)
}

pub(super) async fn run(
    arguments: Arguments,
    Config(mut settings): Config,
    flags: &Flags,
) -> anyhow::Result<()> {
    let sets = arguments.sets.read(flags)?;
    let folders = arguments.out.as_deref().map(|out| prediction_folders(out, &sets)).transpose()?;
    let harness = arguments.sets.harness(&mut settings, arguments.llm_requests.as_deref())?;
    let (mut runs, mut sweeps) = (Vec::new(), Vec::new());
    for set in &sets {
        let engine = set.open(&settings_for(set, &settings, flags), &harness).await?;
        let run = Run::of(set, &engine, &harness).await?;
        if arguments.sweep {
            sweeps.push(Sweep::of(&run, &engine).await?);
        }
        runs.push(run);
    }
    if export_unanswered(harness.batch.as_ref(), arguments.llm_requests.as_deref(), arguments.output)? {
        return Ok(());
    }
    arguments.sets.write_signals(&runs)?;
    for (run, folder) in runs.iter().zip(folders.iter().flatten()) {
        run.write_predictions(folder)?;
    }
    let mut report = Report::of(&runs);
    for (set, sweep) in report.sets.iter_mut().zip(sweeps) {
        set.sweep = Some(sweep);
    }
    arguments.output.print(&report, tables::report)?;
    let write = |file: &PathBuf| {
        std::fs::write(file, eval::page(&report)?)
            .with_context(|| format!("{} can't be written", file.display()))
    };
    arguments.report.iter().try_for_each(write)
}

fn prediction_folders(out: &Path, sets: &[Set]) -> anyhow::Result<Vec<PathBuf>> {
    let folders: Vec<PathBuf> =
        sets.iter().map(|set| if sets.len() == 1 { out.to_owned() } else { out.join(&set.name) }).collect();
    for (folder, set) in folders.iter().zip(sets) {
        ensure!(
            !folder.join("docs").exists(),
            "{} is a set, whose cases would be overwritten; give --out another folder",
            folder.display()
        );
        ensure!(
            !set.shares_name_with_another_of(sets),
            "two sets are called {}, so their predictions would mix; rename one",
            set.name
        );
    }
    std::fs::create_dir_all(out).with_context(|| format!("{} can't be created", out.display()))?;
    Ok(folders)
}
