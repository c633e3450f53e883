//! reStructuredText as Sphinx projects write it, rendered to HTML.
//!
//! The Rust parsers for it stop at tables, roles and unknown directives, which nearly every real page has.

mod directives;
mod inline;
mod tables;

use std::collections::HashMap;
use std::path::PathBuf;

use super::{Origin, dedent, escape, html, indent_of};
use crate::document::inline::without_backticks;
use crate::ingest::anchors::Anchors;
use crate::ingest::limits;
use crate::ingest::outline::Outline;
use crate::ingest::part::Part;

pub(super) fn read(text: &str, origin: &Origin) -> anyhow::Result<Outline> {
    let mut renderer = Renderer {
        origin,
        files: vec![origin.file.to_owned()],
        html: String::new(),
        adornments: Vec::new(),
        substitutions: HashMap::new(),
        language: String::new(),
        depth: 0,
    };
    renderer.document(text)?;
    let mut parts = html::read_fragment(&renderer.html)?;
    let mut anchors = Anchors::new(origin.slugs);
    for part in &mut parts {
        if let Part::Heading { text, anchor, .. } = part {
            *anchor = Some(anchors.next(&without_backticks(text)));
        }
    }
    Ok(Outline { title: None, parts })
}

struct Renderer<'a> {
    origin: &'a Origin<'a>,
    /// The page, and the includes that are open.
    files: Vec<PathBuf>,
    html: String,
    /// The ways that headings have been underlined, and whether also overlined. Their order gives the levels.
    adornments: Vec<(char, bool)>,
    substitutions: HashMap<String, String>,
    /// Of literal blocks, as the `highlight` directive sets it.
    language: String,
    depth: usize,
}

impl Renderer<'_> {
    fn document(&mut self, text: &str) -> anyhow::Result<()> {
        for found in regex!(r"(?m)^\.\. \|([^|\n]+)\| +(\w+):: *(.*)$").captures_iter(text) {
            let code_point = || {
                char::from_u32(
                    u32::from_str_radix(regex!("[0-9A-Fa-f]{2,}").find(&found[3])?.as_str(), 16).ok()?,
                )
            };
            let replacement = match &found[2] {
                "replace" => found[3].chars().take(500).collect(),
                "unicode" => code_point().map(String::from).unwrap_or_default(),
                _ => String::new(),
            };
            self.substitutions.insert(found[1].to_owned(), replacement);
        }
        self.note_titles(text);
        let lines: Vec<&str> = text.lines().map(str::trim_end).collect();
        // Fields before anything else are the page's metadata.
        let metadata = lines.iter().take_while(|line| line.is_empty() || field(line).is_some()).count();
        self.blocks(&lines[metadata..])
    }

    /// A reference with no text of its own shows the title of its page or section.
    fn note_titles(&mut self, text: &str) {
        for found in
            regex!(r"(?m)^\.\. _([\w.-]+):\n+(?:[=*#-]{3,}\n)?(.{1,200})\n[=*#~^-]{3,}").captures_iter(text)
        {
            self.substitutions.insert(format!("ref:{}", &found[1]), found[2].to_owned());
        }
        for found in regex!(r":doc:`([\w./-]+)`").captures_iter(text).take(limits::INCLUDES_PER_PAGE) {
            let opening = self.origin.includes.opening_of(&format!("{}.rst", &found[1]), self.origin.file);
            if let Some(title) = regex!(r"(?m)^ *([\w`].{0,200})\n[=*#~^-]{3,}").captures(&opening) {
                self.substitutions.insert(format!("doc:{}", &found[1]), title[1].to_owned());
            }
        }
    }

    fn blocks(&mut self, mut lines: &[&str]) -> anyhow::Result<()> {
        self.depth += 1;
        limits::check_depth(self.depth)?;
        limits::check_time()?;
        while let Some(first) = lines.first() {
            let taken = if first.is_empty() { 1 } else { self.block(lines)? };
            lines = &lines[taken..];
            limits::check_size(self.html.len(), 4 * limits::TEXT_BYTES)?;
        }
        self.depth -= 1;
        Ok(())
    }

    /// Writes the block that opens `lines`, and returns how many lines it took.
    fn block(&mut self, lines: &[&str]) -> anyhow::Result<usize> {
        let first = lines[0];
        if indent_of(first) > 0 {
            let quoted = indented(lines);
            self.blocks(&flush_left(quoted))?;
            return Ok(quoted.len());
        }
        if let Some(taken) = self.heading(lines) {
            return Ok(taken);
        }
        if let Some((rows, taken)) = tables::read(lines) {
            self.table(&rows)?;
            return Ok(taken);
        }
        if first == ".." || first.starts_with(".. ") || first.starts_with("__ ") {
            let body = indented(&lines[1..]);
            self.explicit_markup(first, &flush_left(body))?;
            return Ok(1 + body.len());
        }
        if bullet(first).is_some()
            && lines
                .get(1)
                .is_none_or(|next| next.is_empty() || indent_of(next) > 0 || bullet(next).is_some())
        {
            return self.list(lines);
        }
        let body = indented(&lines[1..]);
        let has_definition = lines.get(1).is_some_and(|next| indent_of(next) > 0);
        if let Some((name, text)) = field(first) {
            let name = regex!("^(?:param|parameter|arg) ").replace(name, "");
            self.blocks(&[vec![format!("{name}: {text}").as_str()], flush_left(body)].concat())?;
        } else if has_definition && !first.ends_with("::") {
            self.label(first);
            self.blocks(&flush_left(body))?;
        } else {
            return Ok(self.paragraph(lines));
        }
        Ok(1 + body.len())
    }

    fn heading(&mut self, lines: &[&str]) -> Option<usize> {
        let (text, style, taken) = match *lines {
            [over, text, under, ..]
                if adornment(over).is_some()
                    && over == under
                    && !text.is_empty()
                    && adornment(text).is_none() =>
            {
                (text, (adornment(over)?, true), 3)
            }
            [text, under, ..] if adornment(text).is_none() && under.len() >= text.chars().count().min(4) => {
                (text, (adornment(under)?, false), 2)
            }
            _ => return None,
        };
        if !self.adornments.contains(&style) {
            self.adornments.push(style);
        }
        let level = 1 + self.adornments.iter().position(|known| *known == style)?.min(5);
        self.html.push_str(&format!("<h{level}>{}</h{level}>", inline::to_html(text, &self.substitutions)));
        Some(taken)
    }

    fn list(&mut self, lines: &[&str]) -> anyhow::Result<usize> {
        let is_bulleted = |line: &str| line.starts_with(['*', '-', '+', '•']);
        let first_number =
            lines[0].split(['.', ')']).next().and_then(|number| number.parse().ok()).unwrap_or(1_u32);
        let tag = if is_bulleted(lines[0]) { "ul" } else { "ol" };
        self.html.push_str(&format!("<{tag} start={first_number}>"));
        let mut at = 0;
        while let Some(width) = lines
            .get(at)
            .filter(|line| is_bulleted(line) == is_bulleted(lines[0]))
            .and_then(|line| bullet(line))
        {
            let (first, rest) = (&lines[at][width..], indented(&lines[at + 1..]));
            let margin = if first.is_empty() { margin_of(rest) } else { width };
            let item: Vec<&str> =
                std::iter::once(first).chain(rest.iter().map(|line| dedent(line, margin))).collect();
            self.html.push_str("<li>");
            self.blocks(&item)?;
            self.html.push_str("</li>");
            at += 1 + rest.len();
        }
        self.html.push_str(&format!("</{tag}>"));
        Ok(at)
    }

    fn paragraph(&mut self, lines: &[&str]) -> usize {
        let length = lines.iter().take_while(|line| !line.is_empty() && indent_of(line) == 0).count();
        if lines[0].starts_with(">>> ") {
            let length = lines.iter().take_while(|line| !line.is_empty()).count();
            self.code("python", &lines[..length]);
            return length;
        }
        let text = lines[..length]
            .iter()
            .map(|line| line.strip_prefix("| ").unwrap_or(line))
            .collect::<Vec<_>>()
            .join("\n");
        let introduction = text.strip_suffix("::").map(|start| {
            if start.ends_with(|c: char| !c.is_whitespace()) { format!("{start}:") } else { start.to_owned() }
        });
        self.html.push_str(&format!(
            "<p>{}</p>",
            inline::to_html(introduction.as_ref().unwrap_or(&text), &self.substitutions)
        ));
        let literal = if introduction.is_some() { indented(&lines[length..]) } else { &[] };
        if !literal.is_empty() {
            self.code(&self.language.clone(), &flush_left(literal));
        }
        length + literal.len()
    }

    fn table(&mut self, rows: &[tables::Row]) -> anyhow::Result<()> {
        self.html.push_str("<table>");
        for row in rows {
            let tag = if row.is_header { "th" } else { "td" };
            self.html.push_str("<tr>");
            for (cell, columns) in &row.cells {
                self.html.push_str(&format!("<{tag} colspan={columns}>"));
                self.blocks(&flush_left(&cell.lines().map(str::trim_end).collect::<Vec<_>>()))?;
            }
        }
        self.html.push_str("</table>");
        Ok(())
    }

    fn label(&mut self, text: &str) {
        self.html.push_str(&format!("<summary>{}</summary>", inline::to_html(text, &self.substitutions)));
    }

    fn code(&mut self, language: &str, lines: &[&str]) {
        self.html.push_str(&format!(
            "<pre class=\"language-{}\">{}</pre>",
            escape(language),
            escape(&lines.join("\n"))
        ));
    }
}

/// The opening lines that are indented or empty.
fn indented<'a, 'b>(lines: &'a [&'b str]) -> &'a [&'b str] {
    &lines[..lines.iter().take_while(|line| line.is_empty() || line.starts_with([' ', '\t'])).count()]
}

fn margin_of(lines: &[&str]) -> usize {
    lines.iter().filter(|line| !line.is_empty()).map(|line| indent_of(line)).min().unwrap_or(0)
}

fn flush_left<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let margin = margin_of(lines);
    lines.iter().map(|line| dedent(line, margin)).collect()
}

/// The character of a line that repeats one punctuation mark.
fn adornment(line: &str) -> Option<char> {
    line.chars().next().filter(|mark| {
        mark.is_ascii_punctuation()
            && line.len() >= 2
            && line.chars().all(|c| c == *mark)
            && line != "::"
            && line != ".."
    })
}

/// The width of a list item's marker, with the spaces after it.
fn bullet(line: &str) -> Option<usize> {
    regex!(r"^(?:[-*+•]|\(?(?:[0-9]{1,3}|#|[a-z])[.)])(?: +|$)").find(line).map(|marker| marker.end())
}

/// `:name: text`
fn field(line: &str) -> Option<(&str, &str)> {
    let found = regex!(r"^:([^:`\s][^:`]*):(?: +|$)(.*)").captures(line)?;
    Some(found.extract::<2>().1.into())
}
