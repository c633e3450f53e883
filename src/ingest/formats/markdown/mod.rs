//! Markdown and MDX. They are rendered to HTML first, as their site would do, because pages mix the two freely.

mod components;
mod containers;
mod fences;
mod include;
mod render;
mod slips;
mod tags;

use pulldown_cmark::{Event, Parser, Tag};

use super::{FrontMatter, Origin, html, text, tidy};
use crate::config::Generator;
use crate::document::Block;
use crate::ingest::outline::Outline;
use crate::ingest::part::Part;
use crate::ingest::site::Slugs;
use crate::ingest::yaml;
use render::Dialect;

pub(super) fn read(text: &str, is_mdx: bool, origin: &Origin) -> anyhow::Result<(Outline, FrontMatter)> {
    let (front_matter, body) = split_front_matter(text);
    let dialect = match origin.generator {
        _ if is_mdx => Dialect::Mdx,
        Some(Generator::Docusaurus) => Dialect::Mdx,
        Some(Generator::MdBook) => Dialect::MdBook,
        _ if components::is_used_in(body) => Dialect::Mdx,
        _ => Dialect::Common,
    };
    let body = include::expand(body, origin.file, origin, 0)?;
    let mut body = containers::flatten(&body, origin.generator);
    if dialect == Dialect::Mdx {
        body = components::strip(&body);
    }
    let parts = html::read_fragment(&render::to_html(&body, dialect, origin.slugs)?)?;
    let title = front_matter.get("title").map(|title| tidy(title)).filter(|title| !title.is_empty());
    Ok((Outline { title, parts }, front_matter))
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

/// YAML between `---` lines or TOML between `+++` lines. A page may also just open with a rule.
fn split_front_matter(text: &str) -> (FrontMatter, &str) {
    let text = text.trim_start_matches('\n');
    let fenced = text.starts_with(['-', '+']).then(|| {
        regex!(r"(?s)\A(---|\+\+\+)[ \t]*\n(.*?\n)??(?:---|\+\+\+|\.\.\.)[ \t]*(?:\n|\z)").captures(text)
    });
    let Some(found) = fenced.flatten() else { return (FrontMatter::new(), text) };
    let (settings, body) = (found.get(2).map_or("", |settings| settings.as_str()), &text[found[0].len()..]);
    if &found[1] == "+++" {
        let table = settings.parse::<toml::Table>().unwrap_or_default();
        let text_of = |value: toml::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        return (table.into_iter().map(|(key, value)| (key, text_of(value))).collect(), body);
    }
    let first = settings.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    if first.is_some_and(|line| !regex!(r#"^\s*["']?[\w.-]+["']?\s*:"#).is_match(line)) {
        return (FrontMatter::new(), text);
    }
    let mut values = yaml::top_level(settings);
    // An unquoted colon in the title is the usual mistake, and the meaning is plain.
    if let Some(title) = settings
        .lines()
        .find_map(|line| line.strip_prefix("title: "))
        .filter(|title| title.contains(": ") && title.starts_with(char::is_alphanumeric))
    {
        values.insert("title".to_owned(), title.to_owned());
    }
    (values, body)
}
