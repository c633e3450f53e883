//! Answers questions from your own documents, with citations and a measured confidence.
//!
//! ```no_run
//! # async fn example() -> Result<(), footnote::Error> {
//! let engine = footnote::Engine::open(footnote::Config::from_toml(r#"docs = "docs""#)?).await?;
//! engine.reload().await?;
//! let reply = engine.ask("How do I reload the index?").await?;
//! println!("{}", reply.fallback_message.unwrap_or(reply.answer));
//! # Ok(())
//! # }
//! ```

mod check;
mod cli;
mod confidence;
mod config;
mod discord;
mod document;
mod draft;
mod engine;
mod error;
mod eval;
mod http;
mod index;
mod ingest;
mod ledger;
mod locale;
mod mcp;
mod message;
mod metrics;
mod models;
mod progress;
mod retrieve;
mod service;
mod storage;
mod understand;

#[doc(hidden)]
pub use cli::main as run_command_line;
pub use confidence::{Level, Outcome};
pub use config::Config;
pub use engine::{Engine, ReloadReport, Reply, Source, StatementVerdict, Verdict};
pub use error::Error;
pub use ingest::Skipped;
