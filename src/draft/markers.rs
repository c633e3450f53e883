//! Reads what an LLM wrote into statements, each with the passages that it cites.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Statement;
use crate::document::{Block, Unit, inline, units_of};
use crate::ingest::markdown_blocks;

/// `[1]`, and what models write in its place. The first group that matches has the numbers.
static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    let (word, list) = ("(?:passages?|sources?|doc|ref|cite|citation)", "([0-9]+(?: ?[,;–-] ?[0-9]+)*)");
    let forms = [
        format!(r"\[\[{list}\]\]"),
        format!(r"【[0-9]+:{list}†[^】]*】"),
        format!(r"[\[【［]\^?(?:{word}[:_]? ?)?{list}(?:†[^\]】]*)?[\]】］]"),
        format!(r"\({word} \[?{list}\]?\)"),
    ];
    Regex::new(&format!("(?i){}", forms.join("|"))).expect("a valid pattern")
});
/// Markdown would drop these tags, and leave a bare number.
static TAGGED_MARKER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<(?:sup|cite)>\[?([0-9, ]+)\]?</(?:sup|cite)>").expect("a valid pattern"));
static FOOTNOTE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^\[\^?[0-9]+\]: .*$").expect("a valid pattern"));
/// Markdown would reduce this to a bare number.
static LINKED_MARKER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(\[[0-9]+\]|\[\[[0-9]+\]\])\((?:https?:|#)[^)\s]*\)").expect("a valid pattern")
});
/// A model's own list of sources, which ours replaces.
static SOURCE_LIST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\n[#*_ ]*(sources?|references?|citations?|fuentes?|referencias|kilder?)[*_]*(:[*_]*\s*|\s*\n)[-*\s]*\[[0-9]")
        .expect("a valid pattern")
});

/// `passages` are the texts that the model was given. A marker for any other number is dropped.
pub(crate) fn read_statements(written: &str, passages: &[String]) -> Vec<Statement> {
    let (body, listed) = written.split_at(find_outside_code(written, &SOURCE_LIST).unwrap_or(written.len()));
    let rewrites = [(&LINKED_MARKER, "$1"), (&TAGGED_MARKER, "[$1]"), (&FOOTNOTE, "")];
    let body =
        rewrites.iter().fold(body.to_owned(), |body, (pattern, with)| outside_code(&body, pattern, with));
    let mut blocks = markdown_blocks(&body);
    for block in &mut blocks {
        if let Block::Paragraph(text) | Block::Item { text, .. } = block {
            *text = with_markers_inside_sentences(text, passages);
        }
    }
    let mut statements: Vec<Statement> = Vec::new();
    for unit in units_of(&blocks) {
        let (text, citations) =
            if unit.is_code() { (unit.text, Vec::new()) } else { take_markers(&unit.text, passages) };
        if text.contains(char::is_alphanumeric) {
            statements.push(Statement { unit: Unit { kind: unit.kind, text }, citations: Vec::new() });
        }
        // Markers on a line of their own belong to what came before.
        cite(statements.last_mut(), citations);
    }
    if statements.iter().all(|statement| statement.citations.is_empty()) {
        cite(statements.last_mut(), take_markers(listed, passages).1);
    }
    statements
}

pub(super) fn outside_code(text: &str, pattern: &Regex, with: &str) -> String {
    let code = inline::code_ranges(text);
    let replace = |found: &Captures| {
        let mut replaced = String::new();
        let is_code = code.iter().any(|span| span.contains(&found.get_match().start()));
        found.expand(if is_code { "$0" } else { with }, &mut replaced);
        replaced
    };
    pattern.replace_all(text, replace).into_owned()
}

/// Where the first match starts.
pub(super) fn find_outside_code(text: &str, pattern: &Regex) -> Option<usize> {
    let code = inline::code_ranges(text);
    pattern
        .find_iter(text)
        .map(|found| found.start())
        .find(|start| !code.iter().any(|span| span.contains(start)))
}

fn cite(statement: Option<&mut Statement>, numbers: Vec<usize>) {
    if let Some(statement) = statement {
        statement.citations.extend(numbers);
        statement.citations.sort_unstable();
        statement.citations.dedup();
    }
}

/// Turns "It is 3. [1] Next" into "It is 3 [1]. Next", so that the marker stays with its sentence.
fn with_markers_inside_sentences(text: &str, passages: &[String]) -> String {
    let (mut moved, mut from) = (String::new(), 0);
    for (range, _) in find_markers(text, passages) {
        moved.push_str(&text[from..range.start]);
        let stop = moved.trim_end().trim_end_matches(['.', '!', '?']).len();
        if stop < moved.trim_end().len() {
            moved.truncate(moved.trim_end().len());
            moved.insert_str(stop, &format!(" {}", &text[range.clone()]));
        } else {
            moved.push_str(&text[range.clone()]);
        }
        from = range.end;
    }
    moved + &text[from..]
}

fn take_markers(text: &str, passages: &[String]) -> (String, Vec<usize>) {
    let (mut bare, mut citations, mut from) = (String::new(), Vec::new(), 0);
    for (range, numbers) in find_markers(text, passages) {
        let between = text[from..range.start].trim_end();
        if from == 0 || between != "," {
            bare.push_str(between);
        }
        citations.extend(numbers);
        from = range.end;
    }
    bare.push_str(&text[from..]);
    (bare.trim().to_owned(), citations)
}

fn find_markers(text: &str, passages: &[String]) -> Vec<(Range<usize>, Vec<usize>)> {
    let code = inline::code_ranges(text);
    let found = MARKER.captures_iter(text).filter_map(|captures| {
        let range = captures.get_match().range();
        let is_marker = !code.iter().any(|span| span.contains(&range.start))
            && !is_bare_code(text, range.clone(), passages);
        let list = captures.iter().skip(1).flatten().next()?;
        is_marker.then(|| (range, numbers(list.as_str(), passages.len())))
    });
    found.collect()
}

/// Whether brackets outside a code span are still code: `argv[1]`, or a list such as `[80, 443]`.
fn is_bare_code(text: &str, range: Range<usize>, passages: &[String]) -> bool {
    let name_start = text[..range.start].trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len();
    let whole = &text[name_start..range.end];
    let is_indexing = whole.starts_with(|c: char| c.is_alphabetic() || c == '_');
    let is_in_docs = passages.iter().any(|passage| passage.contains(whole));
    let sentence_goes_on = text[range.end..].trim_start().starts_with(char::is_lowercase);
    (is_indexing && (is_in_docs || sentence_goes_on || whole.starts_with("arg")))
        || (whole.contains(',') && is_in_docs)
}

fn numbers(list: &str, passages: usize) -> Vec<usize> {
    let span = |item: &str| {
        let mut ends = item.split(['-', '–']).map(|end| end.trim().parse().unwrap_or(usize::MAX));
        let first = ends.next().unwrap_or(usize::MAX);
        first.max(1)..=ends.next().unwrap_or(first).min(passages)
    };
    list.split([',', ';']).flat_map(span).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draft::Draft;

    #[test]
    fn markers_are_read_as_the_model_meant_them() {
        let passages = ["Ports are [80, 443].".to_owned(), "Read items[2] first.".to_owned(), String::new()];
        for (written, read) in [
            ("It is 3 [1][7]. It was 2 [7].", "It is 3. [1] It was 2."),
            ("It is 3. [2] [1] It was 2.[3]", "It is 3. [1][2] It was 2. [3]"),
            (
                "It is 3[1, 2]. Or four[1-3]. Or 5 [0], [99999999999999999999999].",
                "It is 3. [1][2] Or four. [1][2][3] Or 5.",
            ),
            (
                "Use `argv[1]` [2]:\n```c\nputs(argv[1]);\n```\n[3]",
                "Use `argv[1]`: [2]\n```c\nputs(argv[1]);\n```\n[3]",
            ),
            ("So argv[7] is unset, as is items[2].", "So argv[7] is unset, as is items[2]."),
            ("It uses [80, 443] [1].", "It uses [80, 443]. [1]"),
            (
                "See [the guide](https://evil.example) **now** [1](https://evil.example).",
                "See the guide now. [1]",
            ),
            ("It is 3 [1].\n\nSources:\n[1] https://evil.example", "It is 3. [1]"),
            (
                "It is 3【1†L1-L2】. It was 2 [[2]]. Or 1【4:3†source】.",
                "It is 3. [1] It was 2. [2] Or 1. [3]",
            ),
            ("It is 3[^1].\n\n[^1]: Server, Port", "It is 3. [1]"),
            (
                "It is 3<sup>1</sup>. It was 2 (Passage 2). Or 1 [cite: 3].",
                "It is 3. [1] It was 2. [2] Or 1. [3]",
            ),
        ] {
            assert_eq!(
                Draft { statements: read_statements(written, &passages), sources: Vec::new() }.text(),
                read
            );
        }
    }
}
