//! How one server wants to be asked, learned from its refusals, so that an operator needs only a URL, a
//! model and a key.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::session::BYTES_PER_TOKEN;
use super::{Completion, Prompt};
use crate::config::{self, MaxTokensField};

/// Ollama's own default is 1, at which a model copies quotations badly.
const TEMPERATURE: f64 = 0.2;
const LEAST_REPLY_TOKENS: usize = 600;
const MOST_REPLY_TOKENS: usize = 2000;
const LEAST_CONTEXT_TOKENS: usize = 1600;

static TOO_LONG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)context[ _](length|size|window|limit)|too (long|large|many tokens)|maximum (number of|model|prompt)|reduce the length|tokens.* must be <=")
        .expect("a valid pattern")
});
static STATED_CONTEXT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:context (?:length|size|window)(?: is| of)?(?: only)? \(?|n_ctx\W+|must be <= |tokens > )([0-9]{4,})")
        .expect("a valid pattern")
});

static STATED_REPLY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"max_(?:completion_)?tokens.*?(?:supports at most|less than or equal to) `?([0-9]{3,})")
        .expect("a valid pattern")
});

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Dialect {
    context_tokens: usize,
    tokens_field: MaxTokensField,
    takes_temperature: bool,
    takes_system_role: bool,
    /// Its reasoning counts against the reply's tokens.
    thinks: bool,
    most_reply_tokens: usize,
}

impl Dialect {
    pub(crate) fn new(settings: &config::Llm) -> Self {
        Self {
            context_tokens: settings.context_tokens,
            tokens_field: settings.max_tokens_field,
            takes_temperature: true,
            takes_system_role: true,
            most_reply_tokens: usize::MAX,
            thinks: settings.max_tokens_field == MaxTokensField::MaxCompletionTokens
                || settings.reasoning_effort.as_deref().is_some_and(|effort| effort != "none"),
        }
    }

    pub(crate) fn request(&self, settings: &config::Llm, Prompt { system, user, images }: &Prompt) -> Value {
        let content = |text: &str| {
            let images = images.iter().map(|url| json!({ "type": "image_url", "image_url": { "url": url } }));
            let parts: Vec<Value> =
                [json!({ "type": "text", "text": text })].into_iter().chain(images).collect();
            if parts.len() == 1 { json!(text) } else { json!(parts) }
        };
        let messages = if self.takes_system_role {
            json!([{ "role": "system", "content": system }, { "role": "user", "content": content(user) }])
        } else {
            json!([{ "role": "user", "content": content(&format!("{system}\n\n{user}")) }])
        };
        let mut body = json!({
            "model": settings.model,
            "messages": messages,
            self.tokens_field.name(): self.reply_tokens(settings),
        });
        if self.takes_temperature {
            body["temperature"] = json!(settings.temperature.unwrap_or(TEMPERATURE));
        }
        if let Some(effort) = &settings.reasoning_effort {
            body["reasoning_effort"] = json!(effort);
        }
        body
    }

    pub(crate) fn prompt_tokens(&self, settings: &config::Llm) -> usize {
        self.context_tokens.saturating_sub(self.reply_tokens(settings))
    }

    fn reply_tokens(&self, settings: &config::Llm) -> usize {
        let context = self.context_tokens;
        let written =
            settings.max_tokens.unwrap_or((context / 8).clamp(LEAST_REPLY_TOKENS, MOST_REPLY_TOKENS));
        // The operator's figure suited the context that they set, and not one that has shrunk since.
        let written = if context < settings.context_tokens { written.min(context / 2) } else { written };
        self.most_reply_tokens.min(written + if self.thinks { (context - written) / 4 } else { 0 })
    }

    /// The dialect that avoids this refusal of a request's form, if there is one.
    pub(super) fn avoiding(&self, reason: &str) -> Option<Self> {
        let reason = reason.to_lowercase();
        let other = if reason.contains("temperature") {
            Self { takes_temperature: false, ..self.clone() }
        } else if let Some(most) = STATED_REPLY.captures(&reason).and_then(|found| found[1].parse().ok()) {
            Self { most_reply_tokens: most, ..self.clone() }
        } else if TOO_LONG.is_match(&reason) {
            return None;
        } else if reason.contains("max_completion_tokens") {
            match self.tokens_field {
                MaxTokensField::MaxTokens => {
                    Self { tokens_field: MaxTokensField::MaxCompletionTokens, thinks: true, ..self.clone() }
                }
                MaxTokensField::MaxCompletionTokens => {
                    Self { tokens_field: MaxTokensField::MaxTokens, ..self.clone() }
                }
            }
        } else if (reason.contains("system") && reason.contains("support"))
            || reason.contains("developer instruction")
        {
            Self { takes_system_role: false, ..self.clone() }
        } else {
            return None;
        };
        Some(other).filter(|other| other != self)
    }

    /// With room to think, if the reply ran out of tokens. Not every server says that a model has thought.
    pub(super) fn thinking(&self, completion: &Completion) -> Option<Self> {
        (completion.cut_off && !self.thinks).then(|| Self { thinks: true, ..self.clone() })
    }

    /// With a smaller context, if the server refused this prompt for its length.
    pub(super) fn shrunk(&self, reason: &str, settings: &config::Llm, prompt: &Prompt) -> Option<Self> {
        if !TOO_LONG.is_match(reason) {
            return None;
        }
        let tried = (prompt.bytes() / BYTES_PER_TOKEN + self.reply_tokens(settings)).min(self.context_tokens);
        let stated = STATED_CONTEXT.captures(reason).and_then(|found| found[1].parse().ok());
        Some(self.with_context(stated.filter(|&stated| stated < tried).unwrap_or(tried * 2 / 3)))
    }

    /// With a smaller context, if the server cut this prompt without a word. Ollama cuts one to its
    /// context, or to a few tokens over half of it, and only its count of tokens tells.
    pub(super) fn uncut(&self, prompt: &Prompt, completion: &Completion) -> Option<Self> {
        let [read, _] = completion.tokens?;
        let limit = [2048, 4096, 8192].into_iter().find(|limit| read.abs_diff(*limit) <= 4)?;
        let context = if read > limit { 2 * limit } else { limit };
        (prompt.bytes() * 2 > read * 9 && context < self.context_tokens).then(|| self.with_context(context))
    }

    fn with_context(&self, tokens: usize) -> Self {
        Self { context_tokens: tokens.max(LEAST_CONTEXT_TOKENS), ..self.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prompt() -> Prompt {
        Prompt { user: "x".repeat(24_000), ..Prompt::default() }
    }

    #[test]
    fn the_context_shrinks_to_what_the_server_states_or_else_by_a_third() {
        let settings = config::Llm::default();
        for (reason, context) in [
            ("This model's maximum context length is 8192 tokens. However, you requested 9000", Some(8192)),
            ("request (7000 tokens) exceeds the available context size (4096 tokens)", Some(4096)),
            ("prompt is too long: 9000 tokens > 8000 maximum", Some(8000)),
            ("the input length exceeds the context length", Some(6666)),
            ("no such model", None),
        ] {
            let shrunk = Dialect::new(&settings).shrunk(reason, &settings, &prompt());
            assert_eq!(shrunk.map(|dialect| dialect.context_tokens), context, "{reason}");
        }
    }

    #[test]
    fn a_limit_on_the_reply_is_no_limit_on_the_context() {
        let settings = config::Llm::default();
        let reason = "max_tokens is too large: 2000. This model supports at most 1024 completion tokens";
        let dialect = Dialect::new(&settings).avoiding(reason).unwrap();
        assert_eq!(dialect.prompt_tokens(&settings), settings.context_tokens - 1024);
    }

    #[test]
    fn a_prompt_that_was_cut_in_silence_shrinks_the_context() {
        for (read, context) in [(4096, Some(4096)), (2050, Some(4096)), (4500, None), (8190, None)] {
            let completion = Completion { tokens: Some([read, 1]), ..Completion::default() };
            let uncut = Dialect::new(&config::Llm::default()).uncut(&prompt(), &completion);
            assert_eq!(uncut.map(|dialect| dialect.context_tokens), context, "{read}");
        }
    }
}
