//! The command line. Results go to stdout, progress and logs to stderr.

mod allocator;
mod answers;
mod backtest;
mod backup;
mod calibrate;
mod chat;
mod control;
mod doctor;
mod eval;
mod feedback;
mod index;
mod init;
mod interview;
mod logging;
mod mcp;
mod migrate;
mod output;
mod print;
mod prompt;
mod server;
mod starter;
mod tables;
mod task;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::config::{Config, Flags};
use backtest::Course;
use output::{Output, Printout};
use server::Role;
use task::{ControlRequest, Task};

/// Each question that waits for the LLM has one, and those must not starve the rest.
const BLOCKING_THREADS: usize = 4096;
/// In a debug build, the futures of a Discord interaction outgrow the usual two megabytes.
const STACK_BYTES: usize = 8 << 20;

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
        /// Answer as in this Discord server, with its staff answers, threshold and budget
        #[arg(long, value_name = "ID")]
        guild: Option<u64>,
        #[command(flatten)]
        output: Output,
    },
    /// Hold a conversation about the documents
    Chat,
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
    Bot(server::Arguments),
    /// Serve the HTTP API, without Discord
    Serve(server::Arguments),
    /// Serve MCP on standard input and output, for a coding agent
    Mcp,
    /// Bring the index up to date with the documents
    Index {
        #[command(flatten)]
        output: Output,
    },
    /// Import or export the collection's own staff answers
    #[command(subcommand)]
    Answers(answers::Command),
    /// Score labelled sets of questions, claims and drafts
    Eval(eval::Arguments),
    /// Fit the confidence to labelled sets
    Calibrate(calibrate::Arguments),
    /// Replay the latest solved threads, and measure how often the answers are right
    Backtest(backtest::Arguments),
    /// Ask for the documents and the LLM, and write a commented config file
    Init(init::Arguments),
    /// Erase what is stored of a Discord user who can no longer use /forget
    Forget {
        /// Their user ID
        user: u64,
        #[command(flatten)]
        output: Output,
    },
    /// Check the ledger, token, intents, models, LLM, sources and links
    Doctor {
        #[command(flatten)]
        output: Output,
    },
    /// Copy the index, the calibration and the ledger to a new file
    Backup(backup::Arguments),
    /// Put the contents of a backup into the state folder
    Restore(backup::Arguments),
    /// Move the state folder's ledger to the PostgreSQL database in FOOTNOTE_DATABASE_URL
    Migrate {
        #[command(flatten)]
        output: Output,
    },
    /// Print the script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
}

/// Runs the `footnote` command with this process's arguments.
pub fn main() -> ExitCode {
    allocator::tune();
    let Cli { flags, log_format, command } = Cli::parse();
    let usual_levels = match &command {
        // Every request that is written out would be logged as a failure of the LLM.
        Command::Eval(eval::Arguments { llm_requests: Some(_), .. })
        | Command::Calibrate(calibrate::Arguments { course: Course { llm_requests: Some(_), .. }, .. })
        | Command::Backtest(backtest::Arguments { course: Course { llm_requests: Some(_), .. }, .. }) => {
            "info,footnote::engine=error,footnote::check=error,footnote::eval::judge=error"
        }
        // A line for each case would bury the figures, or the conversation.
        Command::Eval(_)
        | Command::Calibrate(_)
        | Command::Backtest(_)
        | Command::Chat
        | Command::Init(_) => "info,footnote::engine=warn",
        _ => "info",
    };
    let log_format = logging::start(log_format, usual_levels);
    let outcome = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .max_blocking_threads(BLOCKING_THREADS)
        .thread_stack_size(STACK_BYTES)
        .build()
        .map_err(anyhow::Error::from)
        .and_then(|runtime| {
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
        Command::Ask { question, guild, output } => {
            perform(Task::Ask(question, guild), output).await?.print()
        }
        Command::Verify { claim, output } => perform(Task::Verify(claim), output).await?.print(),
        Command::Search { query, limit, output } => {
            perform(Task::Search(query, limit), output).await?.print()
        }
        Command::Index { output } => perform(Task::Index, output).await?.print(),
        Command::Answers(command) => answers::run(command, config()?, flags).await,
        Command::Bot(arguments) => server::run(Role::Bot, arguments, config()?.0, flags).await,
        Command::Serve(arguments) => server::run(Role::Server, arguments, config()?.0, flags).await,
        Command::Mcp => mcp::run(config()?.0, flags).await,
        Command::Migrate { output } => migrate::run(config()?.0, output).await,
        Command::Eval(arguments) => eval::run(arguments, config()?, flags).await,
        Command::Calibrate(arguments) => calibrate::run(arguments, config()?, flags).await,
        Command::Backtest(arguments) => backtest::run(arguments, false, config()?.0, flags).await,
        Command::Init(arguments) => init::run(arguments, flags).await,
        Command::Chat => chat::run(config()?.0, flags).await,
        Command::Forget { user, output } => perform(Task::Forget(user), output).await?.print(),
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
            Printout::from(String::from_utf8(script)?).print()
        }
    }
}

async fn perform(
    task: Task,
    output: Output,
    Config(settings): Config,
    flags: &Flags,
) -> anyhow::Result<Printout> {
    control::perform(ControlRequest::new(task, output, &settings, flags)?, settings).await
}
