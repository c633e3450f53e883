//! The command line. Results go to stdout, progress and logs to stderr.

mod bot;
mod calibrate;
mod eval;
mod feedback;
mod index;
mod print;
mod tables;

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use serde::Serialize;
use tracing_subscriber::EnvFilter;

use crate::config::{Config, Flags};
use crate::engine::Engine;

#[derive(Parser)]
#[command(name = "footnote", version, about)]
struct Cli {
    #[command(flatten)]
    flags: Flags,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Answer a question from the documents
    Ask {
        /// The question, in quotes
        #[arg(allow_hyphen_values = true)]
        question: String,
        #[command(flatten)]
        output: Output,
    },
    /// Check a claim against the documents
    Verify {
        /// The claim, in quotes
        #[arg(allow_hyphen_values = true)]
        claim: String,
        #[command(flatten)]
        output: Output,
    },
    /// List the sections that match best
    Search {
        /// What to look for, in quotes
        #[arg(allow_hyphen_values = true)]
        query: String,
        /// How many sections to list
        #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..=20))]
        limit: u8,
        #[command(flatten)]
        output: Output,
    },
    /// Run the Discord bot
    Bot,
    /// Bring the index up to date with the documents
    Index {
        #[command(flatten)]
        output: Output,
    },
    /// Score labelled sets of questions, claims and drafts
    Eval(eval::Arguments),
    /// Fit the confidence to labelled sets
    Calibrate(calibrate::Arguments),
}

#[derive(Args, Clone, Copy)]
struct Output {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Output {
    fn print<T: Serialize>(self, result: &T, as_text: impl FnOnce(&T) -> String) -> anyhow::Result<()> {
        let text = if self.json {
            serde_json::to_string(result)?
        } else {
            print::without_control_characters(&as_text(result))
        };
        match writeln!(std::io::stdout(), "{}", text.trim_end()) {
            Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
            written => Ok(written?),
        }
    }
}

/// Runs the `footnote` command with this process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    start_logging();
    let outcome = tokio::runtime::Runtime::new().map_err(anyhow::Error::from).and_then(|runtime| {
        let outcome = runtime.block_on(run(cli));
        // Whatever still blocks has lost its caller, and the index survives being cut off.
        runtime.shutdown_background();
        outcome
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

async fn run(Cli { flags, command }: Cli) -> anyhow::Result<()> {
    let config = Config::with_flags(&flags)?;
    let language = config.0.language;
    match command {
        Command::Ask { question, output } => {
            let engine = open_for(&question, config, &flags).await?;
            output
                .print(&engine.ask(&question).await?, |reply| print::reply(reply, engine.wording(), language))
        }
        Command::Verify { claim, output } => {
            let engine = open_for(&claim, config, &flags).await?;
            output.print(&engine.verify(&claim).await?, |verdict| {
                print::verdict(verdict, engine.wording(), language)
            })
        }
        Command::Eval(arguments) => eval::run(arguments, config, &flags).await,
        Command::Calibrate(arguments) => calibrate::run(arguments, config, &flags).await,
        Command::Search { query, limit, output } => {
            let engine = open_for(&query, config, &flags).await?;
            let results = engine.admit(&query)?.search(limit.into()).await?;
            output.print(&SearchResults { results }, |found| print::excerpts(&found.results))
        }
        Command::Bot => bot::run(config, &flags).await,
        Command::Index { output } => index::run(&Engine::open(config).await?, output).await,
    }
}

#[derive(Serialize)]
struct SearchResults {
    results: Vec<crate::Source>,
}

/// Bad input is refused before any slow work. The index is brought up to date when `--docs` asks
/// for it, or when there is none yet.
async fn open_for(input: &str, config: Config, flags: &Flags) -> anyhow::Result<Engine> {
    config.0.limits.check_input(input)?;
    let engine = Engine::open(config).await?;
    if flags.docs.is_some() || (engine.status().pages == 0 && !engine.settings().sources.is_empty()) {
        index::refresh(&engine).await?;
    }
    engine.prepare_index().await?;
    Ok(engine)
}

/// Other crates stay silent whatever `RUST_LOG` says: they log tokens, requests and whole replies.
fn start_logging() {
    use tracing_subscriber::prelude::*;
    let level = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("info"));
    let ours = tracing_subscriber::filter::filter_fn(|metadata| metadata.target().starts_with("footnote"));
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .with_target(false);
    tracing_subscriber::registry().with(level).with(lines.with_filter(ours)).init();
}
