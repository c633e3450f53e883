//! The command line. Results go to stdout, progress and logs to stderr.

mod allocator;
mod backup;
mod calibrate;
mod control;
mod doctor;
mod eval;
mod feedback;
mod index;
mod init;
mod logging;
mod print;
mod service;
mod tables;
mod task;

use std::io::Write;
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};
use serde::{Deserialize, Serialize};

use crate::config::{Config, Flags};
use service::Role;
use task::{Order, Outcome, Task};

#[derive(Parser)]
#[command(name = "footnote", version, about)]
struct Cli {
    #[command(flatten)]
    flags: Flags,
    /// How the log is written [default: FOOTNOTE_LOG_FORMAT, or text]
    #[arg(long, global = true, value_name = "FORMAT")]
    log_format: Option<logging::Format>,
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
    Bot(service::Arguments),
    /// Serve the HTTP API, without Discord
    Serve(service::Arguments),
    /// Bring the index up to date with the documents
    Index {
        #[command(flatten)]
        output: Output,
    },
    /// Score labelled sets of questions, claims and drafts
    Eval(eval::Arguments),
    /// Fit the confidence to labelled sets
    Calibrate(calibrate::Arguments),
    /// Write a commented config file
    Init,
    /// Check the token, intents, models, LLM, sources and links
    Doctor {
        #[command(flatten)]
        output: Output,
    },
    /// Copy the index, the calibration and the ledger to a new file
    Backup(backup::Arguments),
    /// Put the contents of a backup into the state folder
    Restore(backup::Arguments),
    /// Print the script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Clone, Copy, Serialize, Deserialize)]
struct Output {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Output {
    fn render<T: Serialize>(self, result: &T, as_text: impl FnOnce(&T) -> String) -> anyhow::Result<String> {
        Ok(if self.json {
            serde_json::to_string(result)?
        } else {
            print::without_control_characters(&as_text(result))
        })
    }

    fn print<T: Serialize>(self, result: &T, as_text: impl FnOnce(&T) -> String) -> anyhow::Result<()> {
        Outcome::from(self.render(result, as_text)?).print()
    }
}

impl Outcome {
    fn print(self) -> anyhow::Result<()> {
        if !self.text.is_empty() {
            match writeln!(std::io::stdout(), "{}", self.text.trim_end()) {
                Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => {}
                written => written?,
            }
        }
        self.failure.map_or(Ok(()), |failure| Err(anyhow::Error::msg(failure)))
    }
}

/// Runs the `footnote` command with this process's arguments.
pub fn main() -> ExitCode {
    allocator::tune();
    let Cli { flags, log_format, command } = Cli::parse();
    let usual_levels = match &command {
        // Every request that is written out would be logged as a failure of the LLM.
        Command::Eval(arguments) if arguments.llm_requests.is_some() => {
            "info,footnote::engine=error,footnote::check=error,footnote::eval::judge=error"
        }
        // A line for each case would bury the figures.
        Command::Eval(_) | Command::Calibrate(_) => "info,footnote::engine=warn",
        _ => "info",
    };
    let log_format = logging::start(log_format, usual_levels);
    let outcome = tokio::runtime::Runtime::new().map_err(anyhow::Error::from).and_then(|runtime| {
        let outcome = runtime.block_on(run(command, &flags));
        // Whatever still blocks has lost its caller, and the index survives being cut off.
        runtime.shutdown_background();
        outcome
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            logging::last_words(log_format, &error);
            ExitCode::FAILURE
        }
    }
}

async fn run(command: Command, flags: &Flags) -> anyhow::Result<()> {
    let config = || Config::with_flags(flags);
    let perform = async |task, output| perform(task, output, config()?, flags).await;
    match command {
        Command::Ask { question, output } => perform(Task::Ask(question), output).await?.print(),
        Command::Verify { claim, output } => perform(Task::Verify(claim), output).await?.print(),
        Command::Search { query, limit, output } => {
            perform(Task::Search(query, limit), output).await?.print()
        }
        Command::Index { output } => perform(Task::Index, output).await?.print(),
        Command::Bot(arguments) => service::run(Role::Bot, arguments, config()?.0, flags).await,
        Command::Serve(arguments) => service::run(Role::Server, arguments, config()?.0, flags).await,
        Command::Eval(arguments) => eval::run(arguments, config()?, flags).await,
        Command::Calibrate(arguments) => calibrate::run(arguments, config()?, flags).await,
        Command::Init => Outcome::from(init::run(flags)?).print(),
        Command::Doctor { output } => doctor::run(flags, output).await?.print(),
        Command::Backup(arguments) => {
            arguments.require_no_file()?;
            let outcome =
                perform(Task::Backup { index_only: arguments.index_only }, arguments.output).await?;
            if outcome.failure.is_none() {
                arguments.write(&outcome.file)?;
            }
            outcome.print()
        }
        Command::Restore(arguments) => {
            let task = Task::Restore { file: arguments.read()?, index_only: arguments.index_only };
            perform(task, arguments.output).await?.print()
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "footnote", &mut script);
            Outcome::from(String::from_utf8(script)?).print()
        }
    }
}

/// Has the bot or server that holds the state folder do the task, or does it here if there is none.
async fn perform(
    task: Task,
    output: Output,
    Config(settings): Config,
    flags: &Flags,
) -> anyhow::Result<Outcome> {
    let order = Order::new(task, output, &settings, flags)?;
    match control::Running::find(&settings.state())? {
        Some(running) => running.send(&order).await,
        None => order.run_alone(settings).await,
    }
}
