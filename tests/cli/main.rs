//! The `footnote` command, run as an operator would.

#[path = "../support/openai.rs"]
pub mod openai;
#[path = "../support/project.rs"]
pub mod project;

mod bad_input;
mod evaluating;
mod generating;
mod history;
mod indexing;
mod quoting;
mod real;
mod regression;
mod verifying;

use openai::FakeOpenAi;
use project::Project;
use serde_json::{Value, json};

const QUESTION: &str = "Which port does the server listen on?";
const OFF_TOPIC: &str = "What is the boiling point of ethanol?";
const SERVER_PAGE: &str = "# Server\n\n## Port\n\nThe server listens on port 8080.\n";
const BACKUP_PAGE: &str = "# Backups\n\nBackups run every night and are kept for 30 days.\n";

/// Two pages, which `ai` embeds.
fn manual(ai: &FakeOpenAi) -> Project {
    Project::with_embeddings(&ai.url())
        .config("docs = 'docs'\ndocs_url = 'https://docs.example.org/'\nthreshold = 0.4")
        .page("server.md", SERVER_PAGE)
        .page("backups.md", BACKUP_PAGE)
}

fn lines(cases: impl IntoIterator<Item = Value>) -> String {
    cases.into_iter().map(|case| format!("{case}\n")).collect()
}

#[track_caller]
fn assert_says(value: &Value, phrase: &str) {
    assert!(value.to_string().contains(phrase), "no {phrase:?} in {value:#}");
}

#[track_caller]
fn assert_fallback(reply: &Value) {
    assert_eq!(
        [&reply["answer"], &reply["sources"], &reply["level"]],
        [&json!(""), &json!([]), &json!("none")],
        "{reply:#}"
    );
    assert!(reply["fallback_message"].is_string(), "{reply:#}");
}
