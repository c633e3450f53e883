//! Markdown to just the HTML that [`html`](crate::ingest::formats::html) reads.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::tags::{RawHtml, escape};
use crate::ingest::site::{Anchors, Generator};

pub(super) fn page(text: &str, generator: Generator) -> String {
    let options = Options::ENABLE_FOOTNOTES | Options::ENABLE_GFM | Options::ENABLE_DEFINITION_LIST;
    render(text, options, Some(Anchors::new(generator)))
}

pub(super) fn answer(text: &str) -> String {
    render(text, Options::empty(), None)
}

fn render(text: &str, options: Options, anchors: Option<Anchors>) -> String {
    let options =
        options | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let events: Vec<_> = Parser::new_ext(text, options).into_offset_iter().collect();
    let raw = RawHtml::of(events.iter().filter_map(|(event, _)| match event {
        Event::Html(html) | Event::InlineHtml(html) => Some(html.as_ref()),
        _ => None,
    }));
    let mut renderer =
        Renderer { source: text, raw, anchors, html: String::new(), closers: Vec::new(), in_header: false };
    let mut rest = events.as_slice();
    while !rest.is_empty() {
        rest = &rest[renderer.write(rest)..];
    }
    renderer.html
}

type Located<'a> = (Event<'a>, Range<usize>);

struct Renderer<'a> {
    source: &'a str,
    raw: RawHtml,
    /// An answer has none.
    anchors: Option<Anchors>,
    html: String,
    closers: Vec<&'static str>,
    in_header: bool,
}

impl Renderer<'_> {
    /// Writes what starts at the first event, and returns how many events that took.
    fn write(&mut self, events: &[Located]) -> usize {
        let (event, range) = &events[0];
        match event {
            Event::Start(Tag::HtmlBlock) => {
                let lines = inside(events);
                let block: String = lines.iter().filter_map(|(event, _)| raw_text(event)).collect();
                self.html.push_str(&self.raw.block(&block));
                return lines.len() + 2;
            }
            Event::Start(Tag::Image { .. }) => return inside(events).len() + 2,
            Event::Start(Tag::Link { link_type, id, .. }) if self.anchors.is_none() => {
                let words = inside(events);
                let label = plain_text(words);
                if !label.is_empty() && label.chars().all(|c| c.is_ascii_digit()) {
                    self.html.push_str(&format!("[{label}]"));
                    if *link_type == LinkType::Reference && id.chars().all(|c| c.is_ascii_digit()) {
                        self.html.push_str(&format!("[{id}]"));
                    }
                    return words.len() + 2;
                }
                self.open("", "");
            }
            Event::Start(Tag::Heading { level, .. }) => {
                let words = inside(events);
                self.heading(*level as u8, words);
                return words.len() + 2;
            }
            Event::Start(tag) => self.start(tag, range),
            Event::End(_) => self.html.push_str(self.closers.pop().unwrap_or_default()),
            Event::Text(text) | Event::InlineMath(text) | Event::DisplayMath(text) => {
                self.html.push_str(&escape(text))
            }
            Event::Code(code) => self.html.push_str(&format!("<code>{}</code>", escape(code))),
            Event::Html(html) | Event::InlineHtml(html) => self.html.push_str(&self.raw.inline(html)),
            Event::SoftBreak => self.html.push('\n'),
            Event::HardBreak => self.html.push_str("<br>"),
            Event::Rule => self.html.push_str("<hr>"),
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => {}
        }
        1
    }

    fn start(&mut self, tag: &Tag, range: &Range<usize>) {
        match tag {
            Tag::Paragraph => self.open("<p>", "</p>"),
            Tag::BlockQuote(Some(kind)) => {
                self.open(&format!("<blockquote><dt>{kind:?}</dt>"), "</blockquote>")
            }
            Tag::BlockQuote(None) => self.open("<blockquote>", "</blockquote>"),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                let language =
                    info.trim_start_matches(['{', '.', ' ']).split([' ', ',', '{', '}', ':']).next();
                self.open(
                    &format!("<pre class=\"language-{}\">", escape(language.unwrap_or_default())),
                    "</pre>",
                );
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => self.open("<pre>", "</pre>"),
            Tag::List(Some(first)) => self.open(&format!("<ol start={first}>"), "</ol>"),
            Tag::List(None) => self.open("<ul>", "</ul>"),
            Tag::Item => self.open("<li>", "</li>"),
            Tag::FootnoteDefinition(_) => self.open("<div>", "</div>"),
            Tag::DefinitionList => self.open("<dl>", "</dl>"),
            Tag::DefinitionListTitle => self.open("<dt>", "</dt>"),
            Tag::DefinitionListDefinition => self.open("<dd>", "</dd>"),
            Tag::Table(_) => self.open("<table>", "</table>"),
            Tag::TableHead | Tag::TableRow => {
                self.in_header = *tag == Tag::TableHead;
                self.open("<tr>", "</tr>");
            }
            Tag::TableCell if self.in_header => self.open("<th>", "</th>"),
            Tag::TableCell => self.open("<td>", "</td>"),
            Tag::Strong => self.open("<b>", "</b>"),
            // One tilde is a home folder or "about" far more often than it strikes text out.
            Tag::Strikethrough if !self.source[range.clone()].starts_with("~~") => self.open("~", "~"),
            Tag::Strikethrough => self.open("<del>", "</del>"),
            Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. } => self.open("", ""),
            Tag::Link { dest_url, .. } => self.open(&format!("<a href=\"{}\">", escape(dest_url)), "</a>"),
            _ => self.open("", ""),
        }
    }

    fn open(&mut self, opener: &str, closer: &'static str) {
        self.html.push_str(opener);
        self.closers.push(closer);
    }

    fn heading(&mut self, level: u8, mut words: &[Located]) {
        let id = self.anchors.as_mut().map(|anchors| anchors.next(&plain_text(words))).unwrap_or_default();
        self.html.push_str(&format!("<h{level} id=\"{}\">", escape(&id)));
        while !words.is_empty() {
            words = &words[self.write(words)..];
        }
        self.html.push_str(&format!("</h{level}>"));
    }
}

/// The events between the first, which starts an element, and its end.
fn inside<'a, 'b>(events: &'a [Located<'b>]) -> &'a [Located<'b>] {
    let mut depth = 0_usize;
    let end = events.iter().position(|(event, _)| {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
        depth == 0
    });
    &events[1..end.expect("the parser closes every element")]
}

fn raw_text<'a>(event: &'a Event) -> Option<&'a str> {
    match event {
        Event::Html(text) | Event::Text(text) => Some(text),
        _ => None,
    }
}

fn plain_text(events: &[Located]) -> String {
    let mut text = String::new();
    let mut in_image = false;
    for (event, _) in events {
        match event {
            Event::Start(Tag::Image { .. }) => in_image = true,
            Event::End(TagEnd::Image) => in_image = false,
            Event::Text(words) | Event::Code(words) if !in_image => text.push_str(words),
            Event::SoftBreak => text.push(' '),
            _ => {}
        }
    }
    text
}
