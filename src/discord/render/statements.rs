//! The text of an answer, by the engine or by staff.

use super::{Voice, fit, markdown, sources};
use crate::document::{self, Kind, Unit};
use crate::draft::Statement;
use crate::engine::Source;

pub(super) const KEPT_FOR_ANSWER: usize = 2800;

/// The statements with linked markers. One that is too long loses its end, and says so.
pub(super) fn answer(voice: Voice, statements: &[Statement], sources: &[Source], room: usize) -> String {
    let whole = statements.iter().map(|statement| statement.unit.text.len()).sum();
    fit::largest(whole, room, |bytes| {
        let text = with_markers(&opening(statements, bytes), sources);
        if bytes < whole { format!("{text}\n\n{}", voice.say("answer-shortened")) } else { text }
    })
}

/// The statements within the first `bytes` of text. Half a sentence can say the opposite of the
/// whole, so only code, or a sentence that is all there is, gets cut.
fn opening(statements: &[Statement], mut bytes: usize) -> Vec<Statement> {
    let mut kept: Vec<Statement> = Vec::new();
    for statement in statements {
        let unit = &statement.unit;
        let left = bytes.checked_sub(unit.text.len());
        if left.is_some() || unit.is_code() || kept.is_empty() {
            let unit = Unit { kind: unit.kind.clone(), text: fit::opening(&unit.text, bytes) };
            kept.push(Statement { unit, citations: statement.citations.clone() });
        }
        let Some(left) = left else { break };
        bytes = left;
    }
    // A run of statements shares the marker at its end, which may be what was cut off.
    let next_marker = statements[kept.len()..].iter().find(|dropped| !dropped.citations.is_empty());
    if let (Some(last), Some(next)) = (kept.last_mut().filter(|last| last.citations.is_empty()), next_marker)
    {
        last.citations.clone_from(&next.citations);
    }
    kept
}

fn with_markers(statements: &[Statement], sources: &[Source]) -> String {
    document::lay_out(statements.iter().map(|statement| &statement.unit), |position, unit| {
        let (text, gap) = match &unit.kind {
            Kind::Code { language } => (markdown::code_block(language, &unit.text), "\n"),
            Kind::Heading => (markdown::heading(&unit.text), " "),
            _ => {
                // A run of statements shares the marker at its end.
                let cited = statements[position..].iter().find_map(|statement| statement.citations.first());
                let source = sources.iter().find(|source| Some(&source.n) == cited);
                (sources::with_links(&unit.text, source.map_or(&[], |source| &source.links)), " ")
            }
        };
        let markers = sources::markers(&statements[position].citations, sources);
        if markers.is_empty() { text } else { format!("{text}{gap}{markers}") }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::locale::{Language, Wording};

    fn written(statements: &[(Kind, &str, Option<usize>)], room: usize) -> String {
        let statements = statements.iter().map(|(kind, text, n)| Statement {
            unit: Unit { kind: kind.clone(), text: (*text).to_owned() },
            citations: n.iter().copied().collect(),
        });
        let sources = [
            sources::tests::source(1, "A", Some("https://example.org/a")),
            sources::tests::source(2, "B", None),
        ];
        let wording = Wording::new(&Default::default(), None).unwrap();
        answer(
            Voice { wording: &wording, language: Language::ENGLISH },
            &statements.collect::<Vec<_>>(),
            &sources,
            room,
        )
    }

    fn code() -> Kind {
        Kind::Code { language: "c".to_owned() }
    }

    #[test]
    fn only_our_own_markers_are_links() {
        let statements = [
            (Kind::Paragraph, "Read `argv[1]`.", None),
            (Kind::Sentence, "See [2]:", Some(1)),
            (code(), "puts(argv[1]);", None),
            (Kind::Paragraph, "It may be null.", Some(2)),
        ];
        assert_eq!(
            written(&statements, 4096),
            "Read `argv[1]`. See \\[2\\]: [[1]](https://example.org/a)\n```c\nputs(argv[1]);\n```\nIt may be null. \\[2\\]"
        );
    }

    #[test]
    fn a_long_fence_is_cut_closed_and_still_cited() {
        let text = written(&[(code(), &"x();\n".repeat(1000), Some(1))], 4096);
        assert!((4050..=4096).contains(&fit::length(&text)));
        assert!(text.contains("…\n```\n[[1]](https://example.org/a)\n\n*Shortened"), "{text}");
    }

    #[test]
    fn a_later_sentence_is_dropped_whole() {
        let long = format!("It is safe {} unless it is shared.", "to delete ".repeat(30));
        let text =
            written(&[(Kind::Paragraph, "There is a cache.", None), (Kind::Sentence, &long, Some(1))], 200);
        assert!(text.starts_with("There is a cache. [[1]](https://example.org/a)\n\n*Shortened"), "{text}");
    }

    #[test]
    fn a_sentence_that_fills_the_embed_leaves_room_for_its_marker() {
        let text = written(&[(Kind::Paragraph, &format!("{}é", "a".repeat(4095)), Some(1))], 4096);
        assert!(fit::length(&text) <= 4096 && text.contains("a… [[1]]"), "{text}");
    }
}
