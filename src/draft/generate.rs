//! Has the LLM write from numbered sections, and write again what the check found fault with.

use std::sync::LazyLock;

use regex::Regex;

use super::markers::{find_outside_code, outside_code};
use super::{Draft, Statement, declines, read_statements};
use crate::message::Message;
use crate::models::{LlmSession, NumberedPassage, Task, Variables};
use crate::retrieve::Excerpt;

const REFUSAL: &str = "NO_ANSWER";
const SECTIONS_BEFORE_A_THREAD: usize = 2;

fn label(word: &str) -> Regex {
    Regex::new(&format!(r"(?m)(?:^[*_ ]*| [*_]*){word}[*_]*:[*_]* *")).expect("a valid pattern")
}

static MISSING: LazyLock<Regex> = LazyLock::new(|| label("MISSING"));
static QUESTION: LazyLock<Regex> = LazyLock::new(|| label("QUESTION"));
/// Its address would be lost, where it must be checked and may be shown. A linked marker is no such link.
static LINK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\[([^\[\]]*\p{L}[^\[\]]*)\]\((https?://[^)\s]+)\)").expect("a valid pattern")
});
/// Markdown would eat the backslashes of a Windows path, and the underscores of `__init__.py`.
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(^|[\s(])([A-Z]:\\[^\s`]*[\w\\]|[\w/]*__\w+__\.\w+)").expect("a valid pattern")
});
/// An operator's prompt may ask for it. It is neither shown nor believed.
static RATING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:(?im:^[*_ ]*(?:confidence|confianza|sikkerhet))|CONFIDENCE)[*_]*:[*_ ]*[0-9]+(?:\.[0-9]+)? ?(?:%|/ ?100)?[*_.]*").expect("a valid pattern")
});

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Answer,
    /// It says what the documents don't cover.
    Part,
    /// One question back.
    Clarification,
    /// The LLM ran out of tokens.
    CutOff,
    Refusal,
}

#[derive(Clone)]
pub(crate) struct Generated {
    pub form: Form,
    /// Its sources are all the sections that the LLM was given.
    pub draft: Draft,
}

/// The LLM, with the message that it answers.
pub(crate) struct Writer<'a> {
    pub llm: &'a LlmSession<'a>,
    pub message: &'a Message,
    /// The English name of the language that the asker seems to write in.
    pub language: &'a str,
}

impl Writer<'_> {
    /// `sections` come best first.
    pub(crate) fn generate(&self, sections: &[Excerpt]) -> anyhow::Result<Generated> {
        self.write(Task::Answer, sections, self.variables(sections))
    }

    /// `faults` are statements of the draft, each with what is wrong with it.
    pub(crate) fn repair(&self, draft: &Draft, faults: Vec<(String, String)>) -> anyhow::Result<Generated> {
        let variables =
            Variables { draft: draft.text(), statements: faults, ..self.variables(&draft.sources) };
        self.write(Task::Repair, &draft.sources, variables)
    }

    /// What a manual would say on the message, from these threads.
    pub(crate) fn paragraph(&self, threads: &[Excerpt]) -> anyhow::Result<Generated> {
        self.write(Task::Paragraph, threads, self.variables(threads))
    }

    fn variables(&self, sections: &[Excerpt]) -> Variables {
        let mut passages: Vec<_> =
            (1..).zip(sections).map(|(number, section)| section.numbered(number)).collect();
        // A small context takes them in this order, and must have room for the best thread too.
        if let Some(best) = sections.iter().position(|section| section.hit.page.is_solved_case()) {
            passages[SECTIONS_BEFORE_A_THREAD.min(best)..=best].rotate_right(1);
        }
        Variables { passages, ..Variables::of(self.message, self.language) }
    }

    fn write(&self, task: Task, sections: &[Excerpt], variables: Variables) -> anyhow::Result<Generated> {
        let (completion, sent) = self.llm.ask(task, &variables)?;
        anyhow::ensure!(
            !copies_the_prompt(&completion.text, &variables.passages),
            "its reply only copies the prompt"
        );
        let texts: Vec<String> = sections.iter().map(Excerpt::text).collect();
        let (mut form, mut statements) = read(&completion.text, &texts, self.message);
        if completion.cut_off && form != Form::Refusal {
            statements.pop();
            statements.pop_if(|last| last.unit.text.ends_with(':'));
            form = Form::CutOff;
        }
        anyhow::ensure!(
            form == Form::Refusal || !statements.is_empty(),
            "its reply holds no whole statement"
        );
        // A section that did not fit is no source, so the others move up.
        for citations in statements.iter_mut().map(|statement| &mut statement.citations) {
            *citations =
                citations.iter().filter_map(|number| Some(sent.binary_search(number).ok()? + 1)).collect();
        }
        let sources = sent.iter().map(|number| sections[number - 1].clone()).collect();
        Ok(Generated { form, draft: Draft { statements, sources } })
    }
}

/// A small model starts with our tags or a passage's headings, and copies on from there. Every statement
/// of that would pass the check.
fn copies_the_prompt(written: &str, passages: &[NumberedPassage]) -> bool {
    let opening = written.lines().next().unwrap_or_default();
    let is_heading = |passage: &NumberedPassage| {
        passage.heading.contains(" > ") && opening.trim_end().ends_with(&passage.heading)
    };
    opening.starts_with("<passage") || opening.starts_with("<message") || passages.iter().any(is_heading)
}

fn read(written: &str, passages: &[String], message: &Message) -> (Form, Vec<Statement>) {
    let (is_part, asks_back) =
        (find_outside_code(written, &MISSING).is_some(), find_outside_code(written, &QUESTION) == Some(0));
    let rewrites =
        [(&RATING, ""), (&MISSING, "\n\n"), (&QUESTION, "\n\n"), (&LINK, "$1 ($2)"), (&PATH, "$1`$2`")];
    let text =
        rewrites.iter().fold(written.to_owned(), |text, (pattern, with)| outside_code(&text, pattern, with));
    let mut statements = read_statements(&text, passages);
    let is_word = |statement: &Statement| statement.unit.text.contains(REFUSAL);
    let is_caveat = |statement: &Statement| {
        is_word(statement) || (!statement.unit.is_code() && declines(&statement.unit.text))
    };
    let gives_help = |statement: &Statement| {
        let is_cited = !statement.citations.is_empty();
        statement.unit.is_code()
            || (is_cited && (!is_caveat(statement) || statement.unit.text.contains(['`', ';', ','])))
    };
    // Beside a cited statement, "the documents don't say why" is only a caveat.
    let has_caveat = find_outside_code(written, &MISSING) == Some(0) || statements.iter().any(is_caveat);
    if statements.first().is_some_and(is_word) || (has_caveat && !statements.iter().any(gives_help)) {
        return (Form::Refusal, Vec::new());
    }
    // Small models repeat the question.
    let is_echo = |text: &str| text.ends_with('?') && message.whole().contains(text);
    statements.retain(|statement| !is_word(statement) && !is_echo(&statement.unit.text));
    let is_question = |statement: &Statement| statement.unit.text.ends_with(['?', '？']);
    let form = if asks_back || statements.iter().all(is_question) {
        Form::Clarification
    } else if is_part {
        Form::Part
    } else {
        Form::Answer
    };
    (form, statements)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(written: &str) -> (Form, String) {
        let (form, statements) = read(written, &[String::new()], &"Which port is it?".into());
        (form, Draft { statements, sources: Vec::new() }.text())
    }

    #[test]
    fn a_refusal_is_recognised_in_each_language() {
        for written in [
            "NO_ANSWER",
            "**NO_ANSWER**\n\nPorts are numbers [1].",
            "MISSING: Ports.",
            "I don’t know.",
            "The provided passages do not mention a boiling point [1].",
            "The context does not provide any information about it.",
            "Lo siento. No dispongo de información sobre eso.",
            "\"No dispongo de informacion\"",
            "Jeg fant ikke et klart svar i dokumentasjonen.",
        ] {
            assert_eq!(shown(written).0, Form::Refusal, "{written}");
        }
    }

    #[test]
    fn a_copy_of_the_prompt_is_no_answer() {
        let passages = [NumberedPassage { number: 1, heading: "Server > Port".into(), ..Default::default() }];
        let written = [
            "[1] Server > Port\nIt is 3.",
            "<message>\nWhich?",
            "Open Server > Port, and set it [1].\nThen wait.",
        ];
        assert_eq!(written.map(|written| copies_the_prompt(written, &passages)), [true, true, false]);
    }

    #[test]
    fn ordinary_text_is_no_refusal() {
        for written in [
            "It is 3 [1]. The docs don't say why.",
            "The docs don't say why. It is 3 [1].",
            "The error \"I can't find a config\" means that the file is missing [1].",
            "The context does not include ignored files [1].",
            "The docs don't mention a flag, but you can set it in the file [1].",
            "The source does not contain a lockfile.",
            "El contexto no incluye los archivos ignorados [1].",
        ] {
            assert_eq!(shown(written).0, Form::Answer, "{written}");
        }
    }

    #[test]
    fn labels_ratings_and_echoes_go_and_the_rest_stays() {
        for (written, form, text) in [
            ("It is 3.\nCONFIDENCE: 80", Form::Answer, "It is 3."),
            ("It is 3.\n\n**Confidence:** 0.8", Form::Answer, "It is 3."),
            ("It is 3. Which port is it?", Form::Answer, "It is 3."),
            (
                "It is 3 [1].\n**MISSING:** Mail is not covered.",
                Form::Part,
                "It is 3. [1]\n\nMail is not covered.",
            ),
            ("QUESTION: Tell me your system.", Form::Clarification, "Tell me your system."),
            (
                "Set:\n```\nMISSING: 1\nsources: [1]\n```",
                Form::Answer,
                "Set:\n```\nMISSING: 1\nsources: [1]\n```",
            ),
            ("Edit __init__.py in C:\\me\\.cache.", Form::Answer, "Edit `__init__.py` in `C:\\me\\.cache`."),
            (
                "See [the wiki](https://wiki.example/a) [1].",
                Form::Answer,
                "See the wiki (https://wiki.example/a). [1]",
            ),
            ("Which system is it on?", Form::Clarification, "Which system is it on?"),
        ] {
            assert_eq!(shown(written), (form, text.to_owned()), "{written}");
        }
    }
}
