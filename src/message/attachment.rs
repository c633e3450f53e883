//! A text file that came with a message.

use super::{cleaned, error_lines, without_middle};

/// What Discord calls a message that was too long to send.
const LONG_MESSAGE: &str = "message.txt";
/// A log's first errors are often the cause, and its last what the asker saw.
const ERRORS_AT_EACH_END: usize = 3;

/// Without secrets.
#[derive(Clone)]
pub(crate) struct Attachment {
    name: String,
    text: String,
}

impl Attachment {
    /// All of it is searched for secrets, as cutting it first could leave half of one.
    pub(crate) fn new(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: cleaned(text) }
    }

    /// A longer one keeps its beginning, its end, and the errors between them.
    pub(super) fn excerpt(&self, chars: usize) -> String {
        let mut kept = without_middle(&self.text, chars);
        let mut errors = error_lines(&self.text);
        if errors.iter().any(|error| !kept.contains(error)) {
            if errors.len() > 2 * ERRORS_AT_EACH_END {
                errors.drain(ERRORS_AT_EACH_END..errors.len() - ERRORS_AT_EACH_END);
            }
            let errors = without_middle(&errors.join("\n"), chars / 2);
            kept = format!("{}\n…\n{errors}", without_middle(&self.text, chars - errors.chars().count()));
        }
        if self.name == LONG_MESSAGE { kept } else { format!("```\n{}\n```", kept.replace("```", "'''")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_log_keeps_the_error_in_its_middle_and_no_secret() {
        let noise = "12:00:01 INFO still running\n".repeat(2000);
        let log = format!("token=abc123456\n{noise}12:00:02 ERROR port taken\n{noise}the end");
        let excerpt = Attachment::new("server.log", &log).excerpt(1000);
        assert!(
            excerpt.starts_with("```\ntoken=(…)") && excerpt.ends_with("the end\n…\nERROR port taken\n```")
        );
        assert!(excerpt.chars().count() < 1020);
    }
}
