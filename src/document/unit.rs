//! Units: the smallest pieces of a page that can be quoted or checked alone.

use serde::{Deserialize, Serialize};

use super::{Block, inline, sentences};

/// It is copied into every row.
const LONGEST_COLUMN_NAME_CHARS: usize = 200;

/// A sentence, a label, a table row or a code block.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Unit {
    pub kind: Kind,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Kind {
    /// A paragraph's first sentence.
    Paragraph,
    /// A list item's first sentence.
    Item {
        depth: u8,
        number: Option<u32>,
    },
    /// A later sentence of the paragraph or item before it.
    Sentence,
    Term,
    /// A table row, each cell written after its column's name.
    Row,
    Code {
        language: String,
    },
    /// Opens an excerpt in a quoted answer. No page holds one.
    Heading,
}

impl Unit {
    pub(crate) fn is_code(&self) -> bool {
        matches!(self.kind, Kind::Code { .. })
    }

    pub(crate) fn chars(&self) -> usize {
        self.text.chars().count()
    }

    /// As the models read it: no fence and no backticks.
    pub(crate) fn plain_text(&self) -> String {
        if self.is_code() { self.text.clone() } else { inline::without_backticks(&self.text) }
    }

    /// Whether `next` would lose its meaning, or this unit its point, if they were parted.
    pub(crate) fn introduces(&self, next: &Unit) -> bool {
        !self.is_code() && (self.kind == Kind::Term || self.text.ends_with(':') || next.is_code())
    }
}

pub(crate) fn units_of(blocks: &[Block]) -> Vec<Unit> {
    let mut units = Vec::new();
    for block in blocks {
        match block {
            Block::Paragraph(text) => units.extend(prose(Kind::Paragraph, text)),
            Block::Item { depth, number, text } => {
                units.extend(prose(Kind::Item { depth: *depth, number: *number }, text))
            }
            Block::Term(text) => units.extend(prose(Kind::Term, text)),
            Block::Code { language, text } => units.push(Unit {
                kind: Kind::Code { language: language.clone() },
                text: text.trim_end().trim_start_matches('\n').to_owned(),
            }),
            Block::Table { header, rows } if rows.is_empty() => units.push(row(&[], header)),
            Block::Table { header, rows } => units.extend(rows.iter().map(|cells| row(header, cells))),
        }
    }
    units.retain(|unit| !unit.text.is_empty());
    units
}

fn prose(opening: Kind, text: &str) -> impl Iterator<Item = Unit> {
    let kinds = std::iter::once(opening).chain(std::iter::repeat(Kind::Sentence));
    kinds.zip(sentences::split(text)).map(|(kind, sentence)| Unit { kind, text: sentence.to_owned() })
}

/// Discord shows no tables, and a row far from its header says nothing, so each row carries it.
fn row(header: &[String], cells: &[String]) -> Unit {
    let named =
        cells.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty()).map(
            |(column, cell)| match header.get(column).map(|name| name.trim().trim_end_matches(':')) {
                None | Some("") => cell.trim().to_owned(),
                Some(name) => {
                    format!("{}: {}", inline::shortened(name, LONGEST_COLUMN_NAME_CHARS), cell.trim())
                }
            },
        );
    Unit { kind: Kind::Row, text: named.collect::<Vec<_>>().join("; ") }
}

/// Joins units into paragraphs, lists and lines. `write` gives the text of each, by position.
pub(crate) fn lay_out<'a>(
    units: impl IntoIterator<Item = &'a Unit>,
    mut write: impl FnMut(usize, &Unit) -> String,
) -> String {
    let mut text = String::new();
    let mut line: Option<&Kind> = None;
    for (position, unit) in units.into_iter().enumerate() {
        text.push_str(match (line, &unit.kind) {
            (None, _) => "",
            (_, Kind::Heading) => "\n\n",
            (Some(Kind::Code { .. } | Kind::Heading), _) => "\n",
            (_, Kind::Sentence) => " ",
            (Some(Kind::Term), _) | (_, Kind::Item { .. } | Kind::Row | Kind::Code { .. }) => "\n",
            _ => "\n\n",
        });
        match &unit.kind {
            Kind::Item { depth, number } => {
                text.push_str(&"  ".repeat(usize::from(*depth)));
                text.push_str(&number.map_or("- ".to_owned(), |number| format!("{number}. ")));
            }
            Kind::Row => text.push_str("- "),
            _ => {}
        }
        text.push_str(&write(position, unit));
        line = Some(&unit.kind);
    }
    text
}

pub(crate) fn plain_text<'a>(units: impl IntoIterator<Item = &'a Unit>) -> String {
    lay_out(units, |_, unit| unit.plain_text())
}

impl std::fmt::Display for Unit {
    /// The text, fenced if it is code and bold if it is a heading.
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.kind == Kind::Heading {
            return write!(formatter, "**{}**", self.text);
        }
        let Kind::Code { language } = &self.kind else { return formatter.write_str(&self.text) };
        formatter.write_str(&inline::fenced(language, &self.text))
    }
}
