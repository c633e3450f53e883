//! Markdown. It is rendered to HTML first, as its site would do, because pages mix the two freely.

mod render;
mod tags;

use super::{html, text};
use crate::document::Block;
use crate::ingest::outline::{Outline, Part};
use crate::ingest::site::Generator;

pub(crate) fn read(text: &str, generator: Generator) -> anyhow::Result<Outline> {
    let front_matter = text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---\n"));
    let body = front_matter.map_or(text, |(_, body)| body);
    Ok(Outline { title: None, parts: html::read_fragment(&render::page(body, generator))? })
}

/// The blocks of an LLM's answer or a fragment of a page. Markers such as `[1]` stay as they are written.
pub(crate) fn markdown_blocks(text: &str) -> Vec<Block> {
    let parts = html::read_fragment(&render::answer(text)).unwrap_or_else(|_| text::read(text).parts);
    let block = |part| match part {
        Part::Heading { text, .. } => Block::Term(text),
        Part::Block(block) => block,
    };
    parts.into_iter().map(block).collect()
}
