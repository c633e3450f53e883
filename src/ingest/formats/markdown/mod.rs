//! Markdown and MDX. They are rendered to HTML first, as their site would do, because pages mix the two freely.

mod code;
mod components;
mod containers;
mod fences;
mod include;
mod kramdown;
mod props;
mod render;
mod slips;
mod tags;
mod templates;
mod wiki;

use std::borrow::Cow;

use pulldown_cmark::{Event, Parser, Tag};

use super::{Origin, html, text, tidy};
use crate::config::Generator;
use crate::document::Block;
use crate::ingest::anchors::Slugs;
use crate::ingest::front_matter;
use crate::ingest::outline::Outline;
use crate::ingest::part::Part;
use crate::ingest::values::Values;
pub(super) use code::fenced;
use render::Dialect;

pub(super) fn read(text: &str, is_mdx: bool, origin: &Origin) -> anyhow::Result<(Outline, Values)> {
    let (front_matter, body) = front_matter::split(text);
    let dialect = match origin.generator {
        _ if is_mdx => Dialect::Mdx,
        Some(Generator::Docusaurus) => Dialect::Mdx,
        Some(Generator::MdBook) => Dialect::MdBook,
        Some(Generator::Hugo | Generator::Jekyll) => Dialect::Common,
        _ if components::is_used_in(body) => Dialect::Mdx,
        _ => Dialect::Common,
    };
    let body = include::expand(body, origin.file, origin, 0)?;
    let mut body = templates::expand(&body, &front_matter, origin)?;
    if origin.generator == Some(Generator::Jekyll) {
        body = kramdown::with_whole_html(&body).into();
    }
    let mut body =
        containers::flatten(&wiki::plain(&kramdown::plain(&body), origin.generator), origin.generator);
    if dialect == Dialect::Mdx || origin.generator == Some(Generator::VitePress) {
        body = components::strip(&body);
    }
    let parts = html::read_fragment(&render::to_html(&body, dialect, origin.slugs)?)?;
    let title = front_matter.get("title").map(tidy).filter(|title| !title.is_empty());
    Ok((Outline { title, parts }, front_matter))
}

/// Markdown that no site generator sees, so it has no front matter, includes or templates.
pub(in crate::ingest) fn read_plain(text: &str) -> anyhow::Result<Outline> {
    let parts = html::read_fragment(&render::to_html(text, Dialect::Common, Slugs::GitHub)?)?;
    Ok(Outline { title: None, parts })
}

/// To Hugo and Jekyll, an HTML file with front matter is a template like any other page.
pub(super) fn fill_in_html<'a>(text: &'a str, origin: &Origin) -> anyhow::Result<(Values, Cow<'a, str>)> {
    let (front_matter, body) = front_matter::split(text);
    let body = if body.len() == text.trim_start_matches('\n').len() {
        body.into()
    } else {
        templates::expand(body, &front_matter, origin)?
    };
    Ok((front_matter, body))
}

/// The blocks of an LLM's answer or a fragment of a page. Markers such as `[1]` stay as they are written.
pub(crate) fn markdown_blocks(text: &str) -> Vec<Block> {
    let parts =
        render::to_html(text, Dialect::Answer, Slugs::GitHub).and_then(|html| html::read_fragment(&html));
    let block = |part| match part {
        Part::Heading { text, .. } => Some(Block::Term(text)),
        Part::Block(block) => Some(block),
        Part::Anchor(_) | Part::Link(_) => None,
    };
    parts.unwrap_or_else(|_| text::read(text).parts).into_iter().filter_map(block).collect()
}

/// Where a page's links lead.
pub(crate) fn links(text: &str) -> Vec<String> {
    let target = |event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => Some(String::from(dest_url)),
        _ => None,
    };
    Parser::new(text).filter_map(target).collect()
}
