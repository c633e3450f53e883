//! Markdown to just the HTML that [`html`](crate::ingest::formats::html) reads.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::tags::RawHtml;
use crate::ingest::anchors::{Anchors, Slugs};
use crate::ingest::formats::{escape, is_unspaced};
use crate::ingest::limits;

/// With its underline, which may be as long as the heading.
const LONGEST_UNDERLINED_BYTES: usize = 300;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Common,
    /// Rust code may have lines that the book hides.
    MdBook,
    /// Indentation is only layout, and never makes a code block.
    Mdx,
    /// An LLM's answer, in which a number in brackets is a marker.
    Answer,
}

pub(super) fn to_html(text: &str, dialect: Dialect, slugs: Slugs) -> anyhow::Result<String> {
    let mut html = String::with_capacity(text.len() + text.len() / 4);
    render(text, dialect, slugs, &mut Anchors::new(slugs), &mut html, 0)?;
    Ok(html)
}

fn render(
    text: &str,
    dialect: Dialect,
    slugs: Slugs,
    anchors: &mut Anchors,
    html: &mut String,
    depth: usize,
) -> anyhow::Result<()> {
    limits::check_depth(depth)?;
    let mut options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM;
    options.set(Options::ENABLE_FOOTNOTES, dialect != Dialect::Answer);
    // The parser would take any line that opens with a colon, such as `:smile:`, for a definition.
    options.set(Options::ENABLE_DEFINITION_LIST, text.contains("\n: ") || text.contains("\n:\t"));
    let events: Vec<_> = Parser::new_ext(text, options).into_offset_iter().collect();
    let raw = RawHtml::of(events.iter().filter_map(|(event, _)| match event {
        Event::Html(html) | Event::InlineHtml(html) => Some(html.as_ref()),
        _ => None,
    }));
    let mut renderer = Renderer {
        source: text,
        dialect,
        slugs,
        raw,
        anchors,
        html,
        depth,
        closers: Vec::new(),
        in_header: false,
    };
    renderer.write_all(&events)
}

type Located<'a> = (Event<'a>, Range<usize>);

struct Renderer<'a> {
    source: &'a str,
    dialect: Dialect,
    slugs: Slugs,
    raw: RawHtml,
    anchors: &'a mut Anchors,
    html: &'a mut String,
    depth: usize,
    closers: Vec<&'static str>,
    in_header: bool,
}

impl Renderer<'_> {
    fn write_all(&mut self, mut events: &[Located]) -> anyhow::Result<()> {
        while !events.is_empty() {
            events = &events[self.write(events)?..];
            limits::check_depth(self.closers.len())?;
            limits::check_time()?;
        }
        Ok(())
    }

    /// Writes what starts at the first event, and returns how many events that took.
    fn write(&mut self, events: &[Located]) -> anyhow::Result<usize> {
        let (event, range) = &events[0];
        match event {
            Event::Start(Tag::HtmlBlock) => {
                let lines = inside(events);
                let block: String = lines.iter().filter_map(|(event, _)| raw_text(event)).collect();
                self.html.push_str(&self.raw.block(&block));
                return Ok(lines.len() + 2);
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                let lines = inside(events);
                let code: String = lines.iter().filter_map(|(event, _)| raw_text(event)).collect();
                match kind {
                    CodeBlockKind::Fenced(info) => self.code_block(info, &code),
                    CodeBlockKind::Indented if self.dialect != Dialect::Mdx => self.code_block("", &code),
                    CodeBlockKind::Indented => {
                        render(&code, self.dialect, self.slugs, self.anchors, self.html, self.depth + 1)?
                    }
                }
                return Ok(lines.len() + 2);
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                let words = inside(events);
                self.html.push_str(&format!(
                    "<img src=\"{}\" alt=\"{}\">",
                    escape(dest_url),
                    escape(&plain_text(words))
                ));
                return Ok(words.len() + 2);
            }
            Event::Start(Tag::Link { link_type, id, .. }) if self.dialect == Dialect::Answer => {
                let words = inside(events);
                let label = plain_text(words);
                if !label.is_empty() && label.chars().all(|c| c.is_ascii_digit()) {
                    self.html.push_str(&format!("[{label}]"));
                    if *link_type == LinkType::Reference && id.chars().all(|c| c.is_ascii_digit()) {
                        self.html.push_str(&format!("[{id}]"));
                    }
                    return Ok(words.len() + 2);
                }
                self.open("", "");
            }
            Event::Start(Tag::Heading { level, .. }) => {
                let words = inside(events);
                // A rule directly below a paragraph makes a heading of it, which nobody means.
                if range.len() > LONGEST_UNDERLINED_BYTES && !self.source[range.clone()].starts_with('#') {
                    self.open("<p>", "</p>");
                    return Ok(1);
                }
                self.heading(*level as u8, words)?;
                return Ok(words.len() + 2);
            }
            Event::Start(tag) => self.start(tag, range),
            Event::End(_) => self.html.push_str(self.closers.pop().unwrap_or_default()),
            Event::Text(text) | Event::InlineMath(text) | Event::DisplayMath(text) => {
                self.html.push_str(&escape(&text.replace(" --- ", " — ")))
            }
            Event::Code(code) => self.html.push_str(&format!("<code>{}</code>", escape(code))),
            Event::Html(html) | Event::InlineHtml(html) => self.html.push_str(&self.raw.inline(html)),
            // Chinese and Japanese put no space between words, so a wrapped line must not add one.
            Event::SoftBreak
                if self.html.ends_with(is_unspaced) && self.source[range.end..].starts_with(is_unspaced) => {}
            Event::SoftBreak => self.html.push('\n'),
            Event::HardBreak => self.html.push_str("<br>"),
            Event::Rule => self.html.push_str("<hr>"),
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => {}
        }
        Ok(1)
    }

    fn start(&mut self, tag: &Tag, range: &Range<usize>) {
        match tag {
            Tag::Paragraph => self.open("<p>", "</p>"),
            Tag::BlockQuote(Some(kind)) => {
                self.open(&format!("<blockquote><dt>{kind:?}</dt>"), "</blockquote>")
            }
            Tag::BlockQuote(None) => self.open("<blockquote>", "</blockquote>"),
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

    fn code_block(&mut self, info: &str, code: &str) {
        let language = info
            .trim_start_matches(['{', '.', ' '])
            .split([' ', ',', '{', '}', ':'])
            .next()
            .unwrap_or_default();
        self.html.push_str(&format!("<pre class=\"language-{}\">", escape(language)));
        let hides_lines = self.dialect == Dialect::MdBook && language == "rust";
        for line in code.split_inclusive('\n') {
            match line.trim() {
                start
                    if self.dialect == Dialect::Mdx
                        && regex!(r"^\W+ highlight-(?:next-line|start|end)\W*$").is_match(start) => {}
                start if hides_lines && (start == "#" || start.starts_with("# ")) => {}
                start if hides_lines && start.starts_with("##") => {
                    self.html.push_str(&escape(&line.replacen('#', "", 1)))
                }
                // Shiki's marks, of which `--` strikes the line out.
                start if start.contains("[!code --]") => {}
                start if start.contains("[!code ") => {
                    let mark = regex!(r" *(?://|#|--|<!--|/\*)? *\[!code [^\]]*\](?: *(?:-->|\*/))?");
                    self.html.push_str(&escape(&mark.replace_all(line, "")))
                }
                _ => self.html.push_str(&escape(line)),
            }
        }
        self.html.push_str("</pre>");
    }

    fn heading(&mut self, level: u8, words: &[Located]) -> anyhow::Result<()> {
        let mut words = words.to_vec();
        let id = match take_explicit_id(&mut words) {
            Some(id) => {
                self.anchors.reserve(&id);
                id
            }
            None => {
                let mut spelled = words.clone();
                for (event, _) in &mut spelled {
                    if let (Event::Text(text), true) = (event, self.slugs.follows_typesetting()) {
                        *text = regex!("--+").replace_all(text, "–").into_owned().into();
                    }
                }
                self.anchors.next(&plain_text(&spelled))
            }
        };
        self.html.push_str(&format!("<h{level} id=\"{}\">", escape(&id)));
        self.write_all(&words)?;
        self.html.push_str(&format!("</h{level}>"));
        Ok(())
    }
}

/// Takes `{#id}`, `{: #id .class }` or `{/* #id */}` off the end of a heading. Other braces, as in `GET /users/{id}`, stay.
fn take_explicit_id(words: &mut Vec<Located>) -> Option<String> {
    let start =
        words.iter().rposition(|(event, _)| !matches!(event, Event::Text(_))).map_or(0, |last| last + 1);
    let tail = plain_text(&words[start..]);
    if !tail.ends_with('}') {
        return None;
    }
    let attributes = regex!(
        r#"\s*\{(?::|/\*)?(?:\s*(?:[#.][^\s{}]+|[\w-]+=(?:"[^"]*"|'[^']*'|[^\s{}]+)))+\s*(?:\*/)?\}$"#
    )
    .find(&tail)?;
    words.truncate(start);
    words.push((Event::Text(tail[..attributes.start()].to_owned().into()), 0..0));
    regex!(r"[\s{:]#([^\s{}]+)").captures(attributes.as_str()).map(|found| found[1].to_owned())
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
