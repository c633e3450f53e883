//! Reads what an LLM wrote, without its reasoning and the tokens of its chat template.

use std::sync::LazyLock;

use anyhow::ensure;
use regex::Regex;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::LlmFault;
use crate::document::inline;

/// What a server leaves in the text when it has no parser for the model. The first group opens reasoning,
/// the second closes it, the third ends the reply, and the rest is dropped.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let name = "(?:seed:)?(?:think|thinking|thoughts?|reasoning|reflection|scratchpad)";
    Regex::new(&format!(
        r"(?ix)
        (<{name}\s*> | \[{name}\] | ◁think▷ | <\|(?:begin_of_thought|start_thinking)\|> | <\|channel\|?>(?:analysis|thought))
        | (</{name}\s*> | \[/{name}\] | ◁/think▷ | <\|(?:end_of_thought|end_thinking)\|> | <\|channel\|>final | <channel\|>)
        | (<\|(?:im_end|eot_id|eom_id|end|endoftext|end_of_text|return|end_of_turn_token)\|> | <｜end▁of▁sentence｜>
            | </s> | <end_of_turn> | <eos> | <turn\|>)
        | <\|(?:im_start|start)\|>assistant | <[|｜][\w▁]+[|｜]> | \[/?INST\] | </?(?:final_)?answer>"
    ))
    .expect("a valid pattern")
});

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Completion {
    pub text: String,
    /// It ran out of tokens, so the text may stop in mid-sentence.
    pub cut_off: bool,
    /// Of the prompt and of the reply, if the server counts them.
    pub tokens: Option<[usize; 2]>,
}

impl Completion {
    /// The text may be empty.
    pub(crate) fn read(reply: &Value) -> anyhow::Result<Self> {
        let (choice, usage) = (&reply["choices"][0], &reply["usage"]);
        let message = &choice["message"];
        ensure!(choice["finish_reason"] != "error", "it failed while writing");
        let written: String = match &message["content"] {
            Value::Array(parts) => {
                let shown =
                    parts.iter().filter(|part| part["type"] != "thinking" && part["type"] != "reasoning");
                shown.filter_map(|part| part["text"].as_str()).collect()
            }
            content => content.as_str().unwrap_or_default().to_owned(),
        };
        let count = |value: &Value| value.as_u64().filter(|count| *count > 0).map(|count| count as usize);
        let completion = Self {
            text: without_tokens(&written),
            cut_off: choice["finish_reason"] == "length",
            tokens: count(&usage["prompt_tokens"])
                .map(|read| [read, count(&usage["completion_tokens"]).unwrap_or(0)]),
        };
        ensure!(!completion.text.is_empty() || completion.cut_off, LlmFault::Empty);
        Ok(completion)
    }

    /// The first JSON value of this shape. Models wrap theirs in fences and remarks.
    pub(crate) fn json<T: DeserializeOwned>(&self) -> Option<T> {
        self.text.match_indices('{').find_map(|(start, _)| {
            serde_json::Deserializer::from_str(&self.text[start..]).into_iter().next()?.ok()
        })
    }
}

/// In code or inside a sentence, such a token is what the answer is about.
fn without_tokens(text: &str) -> String {
    let (mut kept, mut from, mut depth) = (String::new(), 0, 0);
    for token in TOKEN.captures_iter(text) {
        let place = token.get_match().range();
        let [opens, closes, ends] = [1, 2, 3].map(|group| token.get(group).is_some());
        if depth == 0 {
            if inline::code_ranges(&text[from..]).iter().any(|code| code.contains(&(place.start - from))) {
                continue;
            }
            let is_in_sentence = text[..place.start]
                .strip_suffix(' ')
                .is_some_and(|before| before.ends_with(char::is_alphabetic))
                && text[place.end..].starts_with([' ', '.', ',']);
            if is_in_sentence && !closes {
                continue;
            }
            kept.push_str(&text[from..place.start]);
            if ends && !kept.trim().is_empty() {
                return kept.trim().to_owned();
            }
        }
        match depth {
            _ if opens => depth += 1,
            // Some chat templates open the block themselves, so only its end is in the reply.
            0 if closes => kept.clear(),
            _ if closes => depth -= 1,
            _ => {}
        }
        from = place.end;
    }
    if depth == 0 {
        kept.push_str(&text[from..]);
    }
    kept.trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_and_template_tokens_are_never_kept() {
        for written in [
            "<think>secret `</think>\nIt is 3.",
            "It is 3.<think>secret, never closed",
            "secret, never opened</think>It is 3.",
            "<THINK>a<think>b</think>c</THINK>It <thinking>d</thinking>is 3.",
            "<thought>\nsecret\n</thought>\n\n<answer>It is 3.</answer>",
            "[THINK]secret[/THINK]It is 3.</s>",
            "◁think▷secret◁/think▷It is 3.<end_of_turn>",
            "<|channel|>analysis<|message|>secret<|end|><|start|>assistant<|channel|>final<|message|>It is 3.<|return|>",
            "It is 3.<|im_end|>\n<|im_start|>user\nAnd then?",
            "It is 3.<｜end▁of▁sentence｜>",
        ] {
            assert_eq!(without_tokens(written), "It is 3.", "{written}");
        }
    }

    #[test]
    fn a_token_in_code_or_in_a_sentence_is_what_the_answer_is_about() {
        let written = "It appends </s> to each. Strip `<think>` and set:\n```\nstop = \"<|im_end|>\"\n```";
        assert_eq!(without_tokens(written), written);
    }

    #[test]
    fn json_is_found_among_remarks() {
        let text = "Sure {here}:\n```json\n{\"a\": 1}\n```".to_owned();
        let found = Completion { text, ..Completion::default() }.json::<Value>();
        assert_eq!(found, Some(serde_json::json!({"a": 1})));
    }
}
