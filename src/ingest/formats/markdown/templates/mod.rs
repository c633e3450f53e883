//! Fills in the templates that pages are to their generators. What a tag encloses stays, under the tag's label.
//!
//! Sites define tags of their own, on which a real template engine would stop.

mod liquid;
mod shortcodes;
mod syntax;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::code;
use super::containers::label_line;
use super::props::Props;
use crate::config::Generator;
use crate::ingest::formats::{Origin, dedent, indent_of};
use crate::ingest::values::Values;
use crate::ingest::{front_matter, limits};
use syntax::{Kind, Span, Tag};

const LINE_BYTES_READ: usize = 1000;

pub(super) fn expand<'a>(
    text: &'a str,
    front_matter: &Values,
    origin: &Origin,
) -> anyhow::Result<Cow<'a, str>> {
    // GitBook's way of printing a variable.
    let text = regex!(r#"<code class="expression">([\w.]+)</code>"#).replace_all(text, "{{ $1 }}");
    let has_tags = ["{{", "{%", "{#"].iter().any(|sign| text.contains(sign));
    if !has_tags || front_matter.flag("render_with_liquid") == Some(false) {
        return Ok(text);
    }
    let mut expander = Expander {
        origin,
        locals: Values::default(),
        files: vec![origin.file.to_owned()],
        depth: 0,
        bytes: 0,
    };
    for name in ["page", "page.meta", "$frontmatter"] {
        expander.locals.adopt(name, front_matter);
    }
    Ok(expander.document(&text)?.into())
}

struct Expander<'a> {
    origin: &'a Origin<'a>,
    locals: Values,
    /// The page, and the includes that are open.
    files: Vec<PathBuf>,
    depth: usize,
    /// How much the tags have written, which variables could multiply.
    bytes: usize,
}

/// A tag with what it encloses.
struct Element<'a> {
    tag: &'a Tag<'a>,
    props: Props<'a>,
    inside: Option<Span<'a>>,
}

enum Piece {
    Inline(String),
    /// Markdown that stands by itself, and its label.
    Block(Option<String>, String),
}

impl Expander<'_> {
    fn is(&self, generator: Generator) -> bool {
        self.origin.generator == Some(generator)
    }

    fn document(&mut self, text: &str) -> anyhow::Result<String> {
        let may_have_liquid = self.origin.generator.is_none_or(|generator| {
            [Generator::Jekyll, Generator::GitBook, Generator::MkDocs, Generator::Starlight]
                .contains(&generator)
        });
        // These two run their templates before anything knows what is code. Elsewhere, code shows the syntax.
        let runs_everywhere = self.is(Generator::Hugo) || self.is(Generator::Jekyll);
        let tags =
            syntax::tags(text, &if runs_everywhere { Vec::new() } else { code::ranges(text) }, &|kind| {
                match kind {
                    Kind::Shortcode { .. } | Kind::Shown => !self.is(Generator::Jekyll),
                    Kind::Liquid => may_have_liquid,
                    Kind::Output => !self.is(Generator::Hugo),
                    Kind::Comment => self.is(Generator::MkDocs) || self.is(Generator::GitBook),
                }
            });
        self.span(Span { text, start: 0, end: text.len(), tags: &tags }, None)
    }

    /// `parent` is the element that the span is inside.
    fn span(&mut self, span: Span, parent: Option<&Element>) -> anyhow::Result<String> {
        self.depth += 1;
        limits::check_depth(self.depth)?;
        let (mut written, mut end, mut position, mut siblings) = (String::new(), span.start, 0, 0);
        while let Some(tag) = span.tags.get(position) {
            limits::check_time()?;
            written.push_str(&span.text[end..tag.range.start]);
            let element = Element { tag, props: Props::of(tag.arguments), inside: span.inside(position) };
            position += 1 + element.inside.map_or(0, |inside| inside.tags.len() + 1);
            end = span.tags[position - 1].range.end;
            let as_written = &span.text[tag.range.clone()];
            let piece = match tag.kind {
                Kind::Comment => Piece::Inline(String::new()),
                Kind::Shown => {
                    Piece::Inline(regex!(r"(?s)/\*(.*)\*/").replace(as_written, "$1").into_owned())
                }
                Kind::Output => {
                    Piece::Inline(self.output(tag.arguments).unwrap_or_else(|| as_written.to_owned()))
                }
                // A placeholder such as `{%player%}`, where the site is not known to run Liquid.
                Kind::Liquid
                    if element.inside.is_none()
                        && !self.is(Generator::Jekyll)
                        && !regex!(r"^\{%-?\s").is_match(as_written.trim_start()) =>
                {
                    Piece::Inline(as_written.to_owned())
                }
                Kind::Liquid => self.liquid(&element, &mut written)?,
                Kind::Shortcode { .. } => self.shortcode(&element, parent, siblings)?,
            };
            siblings += usize::from(element.inside.is_some());
            let before = written.len();
            piece.write_onto(&mut written);
            self.bytes += written.len().saturating_sub(before);
            limits::check_size(self.bytes, limits::TEXT_BYTES)?;
        }
        self.depth -= 1;
        Ok(written + &span.text[end..span.end])
    }

    /// Empty for a tag that encloses nothing.
    fn body(&mut self, element: &Element) -> anyhow::Result<String> {
        element.inside.map_or(Ok(String::new()), |inside| self.span(inside, Some(element)))
    }

    /// Any tag that has no meaning of its own to us.
    fn custom(&mut self, element: &Element) -> anyhow::Result<Piece> {
        let Element { tag, props, inside } = element;
        Ok(match inside {
            Some(_)
                if ["comment", "content-ref", "hide", "hidden", "todo", "style", "javascript"]
                    .contains(&tag.name) =>
            {
                Piece::Inline(String::new())
            }
            Some(_) if ["highlight", "code", "codeblock", "mermaid"].contains(&tag.name) => {
                let (language, body) =
                    (props.first_or(&["lang", "language"]).unwrap_or_default(), self.body(element)?);
                // GitBook's `code` only gives a fence its title.
                let body = if body.trim_start().starts_with("```") {
                    body
                } else {
                    code::fenced(language, &unindented(&body))
                };
                Piece::Block(props.get(&["title", "file"]).map(str::to_owned), body)
            }
            Some(_) => Piece::Block(props.label(tag.name), self.body(element)?),
            None if tag.name.is_empty() => Piece::Inline(String::new()),
            None if props.has_facts() && props.get(&["href", "link", "url"]).is_none() => Piece::Block(
                props.label(tag.name),
                props.get(&["description"]).unwrap_or_default().to_owned(),
            ),
            None if ["abbr", "badge", "kbd", "key", "term"].contains(&tag.name) && !props.bare.is_empty() => {
                Piece::Inline(props.bare[0].0.to_owned())
            }
            None => Piece::Inline(props.shown(tag.name)),
        })
    }

    fn file(&self) -> &Path {
        self.files.last().expect("the page itself is always open")
    }

    /// Another file as a template, or as it is if it is code in `language`.
    fn include(&mut self, target: &str, language: Option<&str>) -> anyhow::Result<String> {
        let Some(included) = self.origin.includes.read(target, self.file(), self.files.len() - 1)? else {
            return Ok(String::new());
        };
        if let Some(language) = language {
            return Ok(code::fenced(language, &included.text));
        }
        self.files.push(included.file);
        let text = self.document(front_matter::split(&included.text).1);
        self.files.pop();
        text
    }

    fn variable(&self, name: &str) -> Option<&str> {
        self.locals.get(name).or_else(|| self.origin.variables?.get(name))
    }
}

impl Piece {
    fn write_onto(self, written: &mut String) {
        // A page may be one line with thousands of tags.
        let tail = &written[written.floor_char_boundary(written.len().saturating_sub(LINE_BYTES_READ))..];
        let line = tail.rsplit('\n').next().unwrap_or(tail);
        let margin = line.chars().all(|c| " \t>".contains(c)).then(|| line.to_owned());
        let is_in_table = line.contains('|') || line.contains("<td");
        let is_target = line.starts_with('[') && line.trim_end().ends_with("]:");
        match (self, margin) {
            // Only in a table does an icon say anything.
            (Self::Inline(text), _) if text.is_empty() || (text.starts_with("<i icon=") && !is_in_table) => {
                // Without a target, a link's definition would be text, and so would those below it.
                written.extend(is_target.then_some('#'))
            }
            (Self::Inline(text), _) => written.push_str(&text),
            (Self::Block(label, body), None) if !body.trim().contains('\n') => {
                written.extend(label.map(|label| format!("{label}: ")));
                written.push_str(body.trim());
            }
            (Self::Block(None, body), Some(_)) if !body.contains('\n') => written.push_str(body.trim()),
            (Self::Block(label, body), margin) => {
                let (label, margin) =
                    (label_line("", label.as_deref().unwrap_or_default()), margin.unwrap_or_default());
                let lines = format!("\n{}\n\n{}\n\n", label.trim(), unindented(&body));
                written.push_str(&lines.replace('\n', &format!("\n{margin}")));
            }
        }
    }
}

/// Authors indent what is inside a tag, which Markdown would take for code.
fn unindented(body: &str) -> String {
    let (first, rest) = body.split_once('\n').unwrap_or((body, ""));
    let margin = rest.lines().filter(|line| !line.trim().is_empty()).map(indent_of).min().unwrap_or(0);
    let margin = if first.starts_with(['`', '~']) { 0 } else { margin };
    let lines: Vec<&str> =
        [first.trim()].into_iter().chain(rest.lines().map(|line| dedent(line, margin))).collect();
    lines.join("\n").trim_matches('\n').to_owned()
}

/// Indented HTML would be taken for code.
fn flush_left(html: &str) -> String {
    html.trim().lines().map(str::trim_start).collect::<Vec<_>>().join("\n")
}
