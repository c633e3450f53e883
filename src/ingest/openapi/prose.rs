//! A description's own texts and values, as parts of a page.

use super::node::Node;
use crate::document::inline::{code, shortened};
use crate::document::{Block, units_of};
use crate::ingest::formats::{read_markdown, tidy};
use crate::ingest::part::Part;

const LONGEST_LINE_CHARS: usize = 1500;
const LONGEST_VALUE_CHARS: usize = 200;
/// A longer one is a dump of data, and would be cut into passages that say nothing.
const LONGEST_EXAMPLE_BYTES: usize = 2000;

/// Markdown that stands under a heading of this level, so that its own headings are below that.
pub(super) fn parts(markdown: &Node, under: u8) -> anyhow::Result<Vec<Part>> {
    let mut parts = markdown.text().map(read_markdown).transpose()?.unwrap_or_default().parts;
    for part in &mut parts {
        if let Part::Heading { level, anchor, .. } = part {
            (*level, *anchor) = (*level + under, None);
        }
    }
    Ok(parts)
}

/// Markdown as sentences on one line, for a list item.
pub(super) fn line(markdown: &Node) -> anyhow::Result<String> {
    let block = |part| if let Part::Block(block) = part { Some(block) } else { None };
    let blocks: Vec<_> = parts(markdown, 0)?.into_iter().filter_map(block).collect();
    let units = units_of(&blocks).into_iter();
    let texts = units.map(|unit| sentence(&if unit.is_code() { literal(&unit.text) } else { unit.text }));
    Ok(shortened(&texts.collect::<Vec<_>>().join(" "), LONGEST_LINE_CHARS))
}

/// With a full stop, unless it has an ending.
pub(super) fn sentence(text: &str) -> String {
    let has_ending = text.is_empty() || text.ends_with(['.', '!', '?', ':', ';', ',', '。', '…']);
    if has_ending { text.to_owned() } else { format!("{text}.") }
}

/// A name or a value in a code span.
pub(super) fn literal(value: &(impl ToString + ?Sized)) -> String {
    code(&shortened(&tidy(&value.to_string()), LONGEST_VALUE_CHARS))
}

/// `label: text`, or the label alone.
pub(super) fn labelled(label: &str, text: &str) -> String {
    if text.is_empty() { sentence(label) } else { format!("{label}: {text}") }
}

pub(super) fn heading(level: u8, text: &str) -> Part {
    Part::Heading { level, text: tidy(text), anchor: None }
}

pub(super) fn paragraph(text: String) -> Part {
    Part::Block(Block::Paragraph(text))
}

pub(super) fn item(depth: u8, text: String) -> Part {
    Part::Block(Block::Item { depth, number: None, text })
}

pub(super) fn code_sample(lead: String, language: &str, text: String) -> Vec<Part> {
    if text.len() > LONGEST_EXAMPLE_BYTES {
        return Vec::new();
    }
    vec![paragraph(lead), Part::Block(Block::Code { language: language.to_owned(), text })]
}
