//! What a capable LLM would reply to the calls around a draft, so that a test need only script the draft.

use serde_json::{Value, json};

/// What a chat request asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stage {
    /// The searches for a message.
    Understand,
    /// A draft, a repair, or anything that an operator's prompt asks.
    Write,
    /// A verdict on each statement.
    Check,
    /// An evaluation's grade.
    Grade,
}

impl Stage {
    /// By the built-in system prompts.
    pub fn of(request: &Value) -> Self {
        let system = request["messages"][0]["content"].as_str().unwrap_or_default();
        match system.split(' ').nth(1) {
            Some("prepare") => Self::Understand,
            Some("check") => Self::Check,
            Some("grade") => Self::Grade,
            _ => Self::Write,
        }
    }
}

/// The last message of a chat request.
pub fn prompt(request: &Value) -> &str {
    request["messages"]
        .as_array()
        .and_then(|messages| messages.last()?["content"].as_str())
        .unwrap_or_default()
}

/// `None` for what only a test can script. The check rejects a statement that holds one of `falsehoods`.
pub fn usual_reply(request: &Value, falsehoods: &[String]) -> Option<String> {
    let prompt = prompt(request);
    let reply = match Stage::of(request) {
        Stage::Understand => {
            let question = tagged(prompt, "message").concat();
            json!({"intent": "question", "language": "English", "question": question, "searches": []})
        }
        Stage::Check => {
            let lines: Vec<&str> =
                tagged(prompt, "passage").iter().flat_map(|passage| passage.lines().skip(1)).collect();
            let entry = |(n, statement): (usize, &str)| {
                let shared = |line: &&&str| {
                    line.split(' ').filter(|word| statement.contains(word)).map(str::len).sum::<usize>()
                };
                let is_false = statement.contains("quorum_lanterns")
                    || falsehoods.iter().any(|part| statement.contains(part));
                let verdict = match () {
                    () if is_false => "contradicted",
                    () if statement.ends_with('?') => "no_claim",
                    () => "stated",
                };
                json!({"n": n, "quotes": [lines.iter().max_by_key(shared)], "verdict": verdict, "reason": "It is false."})
            };
            json!({"statements": (1..).zip(tagged(prompt, "statement")).map(entry).collect::<Vec<_>>(), "answers": "fully"})
        }
        Stage::Write | Stage::Grade => return None,
    };
    Some(reply.to_string())
}

fn tagged<'a>(prompt: &'a str, tag: &str) -> Vec<&'a str> {
    let inside = |rest: &'a str| Some(rest.split_once(">\n")?.1.split_once(&format!("\n</{tag}>"))?.0);
    prompt.split(&format!("<{tag}")).skip(1).filter_map(inside).collect()
}
