//! Runs the pipeline on a few built-in cases, to tell an operator whether their LLM is good enough.

use std::sync::Arc;
use std::time::Instant;

use tokio::runtime::Handle;

use super::{Check, Engine};
use crate::confidence::{Basis, Level};
use crate::config::{Policy, Settings};
use crate::document::units_of;
use crate::index::Database;
use crate::ingest::markdown_blocks;
use crate::models::{BYTES_PER_TOKEN, Llm, Models, Prompt};

const NAME: &str = "llm quality";
const PAGES: [(&str, &str); 2] = [
    ("backups.md", include_str!("../../data/trial/backups.md")),
    ("server.md", include_str!("../../data/trial/server.md")),
];
const ANSWERABLE: &str = "hi, my tidewatch wont start\n```\n2026-03-02 09:14:07 ERROR bind failed: port 7410 is in use\n```\n\
                          something else needs that one. can i move it to 7500?";
const UNANSWERABLE: &str = "Can Tidewatch upload its backups to an FTP server, and which flag does that?";
const TRUE_STATEMENT: &str = "A backup is made each night at 02:30.";
/// No literal gives it away.
const FALSE_STATEMENT: &str = "You can restore one while the server keeps running.";
/// About as long as the prompt for a real question.
const LONG_PROMPT_BYTES: usize = 18_000;

/// It blocks. A model that falls short is a warning, as the check and the quotations make up for much.
pub(super) fn run(models: Models, settings: &Settings, runtime: &Handle) -> Check {
    match shortcomings(models, settings, runtime) {
        Ok(found) if found.is_empty() => {
            Check::of(NAME, Ok("good enough: it answered, declined and caught a false statement".to_owned()))
        }
        Ok(found) => Check::warning(
            NAME,
            format!(
                "not good enough, so expect quotations, fallbacks and low labels; choose a stronger model\n- {}",
                found.join("\n- ")
            ),
        ),
        Err(error) => Check::warning(NAME, format!("it could not be tried: {error:#}")),
    }
}

fn shortcomings(models: Models, settings: &Settings, runtime: &Handle) -> anyhow::Result<Vec<&'static str>> {
    let scratch = tempfile::tempdir()?;
    for (name, text) in PAGES {
        std::fs::create_dir_all(scratch.path().join("docs"))?;
        std::fs::write(scratch.path().join("docs").join(name), text)?;
    }
    let mut settings =
        settings.reading(&scratch.path().join("docs"))?.storing_in(scratch.path().join("state"));
    (settings.policy, settings.threshold) = (Some(Policy::Calibrated), None);
    let (llm, deadline) = (models.llm.clone(), settings.limits.deadline_seconds.0);
    // The LLM is on trial, so no local model may stand in for it.
    let models = Models { reranker: None, entailment: None, multilingual: None, ..models };
    let engine = Engine::assemble(Database::open(&settings.state())?, models, settings)?;
    let [is_answered, is_declined, is_caught] = runtime.block_on(try_cases(&engine))?;
    let reads_all = llm.is_some_and(|llm| reads_a_long_prompt(&llm, Instant::now() + deadline));
    let findings = [
        (is_answered, "it gave no checked answer to a plain question"),
        (is_declined, "it did not decline a question that the documents don't answer"),
        (is_caught, "it did not tell a false statement from a true one"),
        (
            reads_all,
            "it lost the start of a long prompt; give it a context of 16,384 tokens, or lower `llm.context_tokens`",
        ),
    ];
    Ok(findings.into_iter().filter(|(is_passed, _)| !is_passed).map(|(_, finding)| finding).collect())
}

async fn try_cases(engine: &Engine) -> anyhow::Result<[bool; 3]> {
    engine.reload().await?;
    let (answered, _) = engine.trace_question(ANSWERABLE.into(), engine.indexed()).await?;
    let is_answered = answered.decision.level >= Level::Medium
        && matches!(answered.attempt.measured.basis, Basis::Check { .. })
        && answered.attempt.draft.text().contains("listen_port");
    let (declined, _) = engine.trace_question(UNANSWERABLE.into(), engine.indexed()).await?;
    let is_declined = declined.setback.is_none() && declined.decision.level < Level::Medium;
    let passages = vec![("Tidewatch backups".to_owned(), units_of(&markdown_blocks(PAGES[0].1)))];
    let draft = format!("{TRUE_STATEMENT} [1] {FALSE_STATEMENT} [1]");
    let (removed, is_by_llm) = engine.trace_draft("How do backups work?", passages, draft).await?;
    Ok([is_answered, is_declined, is_by_llm && removed == [FALSE_STATEMENT]])
}

/// A server that refuses the prompt passes, since Footnote then sends shorter ones.
fn reads_a_long_prompt(llm: &Arc<dyn Llm>, deadline: Instant) -> bool {
    let bytes = LONG_PROMPT_BYTES.min(llm.prompt_tokens().saturating_mul(BYTES_PER_TOKEN));
    let filler = PAGES[1].1.repeat((bytes / PAGES[1].1.len()).saturating_sub(1));
    let prompt = Prompt {
        images: Vec::new(),
        system: "The harbour's code word is PELICAN.".to_owned(),
        user: format!("{filler}\nWhat is the harbour's code word? Reply with that word alone."),
    };
    llm.complete(&prompt, deadline).ok().is_none_or(|reply| reply.text.to_uppercase().contains("PELICAN"))
}
