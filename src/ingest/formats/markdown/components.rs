//! Takes the JavaScript out of MDX: imports, comments and component tags. What the tags enclose stays.

use std::collections::HashSet;

use super::code::{fenced, span_at};
use super::containers::label_line;
use super::fences::Fences;
use super::props::Props;
use crate::document::inline;

/// No real tag or expression is longer, and one that never closes must not be searched for to the page's end.
const LONGEST_TAG_BYTES: usize = 8000;

/// Docusaurus and others read `.md` files as MDX too.
pub(super) fn is_used_in(text: &str) -> bool {
    let mut fences = Fences::default();
    let sign = regex!(r#"^(?:import .+ from ["']|<(?:Tabs|TabItem)\b)"#);
    (text.contains("import ") || text.contains("<Tab"))
        && text.lines().any(|line| !fences.is_code(line) && sign.is_match(line))
}

pub(super) fn strip(text: &str) -> String {
    let closed =
        regex!(r"</([A-Z][\w.]*)\s*>").captures_iter(text).map(|found| found.extract::<1>().1[0]).collect();
    let mut stripper = Stripper { stripped: String::new(), closed, anchor: None, is_in_heading: false };
    let (mut fences, mut at) = (Fences::default(), 0);
    while at < text.len() {
        let rest = &text[at..];
        let line = rest.split_inclusive('\n').next().unwrap_or(rest);
        at += if fences.is_code(line) {
            stripper.stripped.push_str(line);
            line.len()
        } else if regex!(r#"^(?:import (?:["'{*]|\w+(?:,| from ))|export (?:const|let|var|default|function|async|class|\{|\*))"#).is_match(line) {
            statement_length(rest)
        } else {
            stripper.prose(rest, line)
        };
    }
    stripper.stripped
}

/// A statement runs to the end of the first line at which its brackets are closed.
fn statement_length(text: &str) -> usize {
    let (mut length, mut depth) = (0, 0_isize);
    for line in text.split_inclusive('\n') {
        // With its brackets miscounted, a statement would take the page with it.
        if length > 0 && line.starts_with('#') {
            break;
        }
        length += line.len();
        depth +=
            line.matches(['{', '(', '[']).count() as isize - line.matches(['}', ')', ']']).count() as isize;
        if depth <= 0 && !line.trim_end().ends_with(['=', '>', ',']) {
            break;
        }
    }
    length
}

struct Stripper<'a> {
    stripped: String,
    closed: HashSet<&'a str>,
    /// The id of an anchor component on the line before.
    anchor: Option<String>,
    /// A badge there is no part of the heading, or of its id.
    is_in_heading: bool,
}

impl Stripper<'_> {
    /// Copies the line that opens `text`, and returns how much it took: a tag may run over several lines.
    fn prose(&mut self, text: &str, line: &str) -> usize {
        let margin = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        let code = inline::code_ranges(line);
        self.is_in_heading = line.starts_with('#');
        let anchor = self
            .anchor
            .take()
            .filter(|_| line.starts_with('#') && !line.contains("{#") && !line.contains("{/*"));
        let mut at = 0;
        while let Some(found) = line.get(at..).and_then(|rest| rest.find(['<', '{', '\\'])) {
            let start = at + found;
            self.stripped.push_str(&text[at..start]);
            let span = span_at(&code, start);
            let rest = &text[start..text.floor_char_boundary(start + LONGEST_TAG_BYTES)];
            let taken = match rest.as_bytes()[0] {
                _ if span.is_some() => None,
                b'<' => self.tag(rest, margin, start == margin.len()),
                b'{' => self.expression(rest),
                _ => None,
            };
            let literal = span
                .map_or(if rest.starts_with("\\<") || rest.starts_with("\\{") { 2 } else { 1 }, |span| {
                    span.end - start
                });
            if taken.is_none() {
                self.stripped.push_str(&text[start..start + literal]);
            }
            at = start + taken.unwrap_or(literal);
        }
        self.stripped.push_str(line.get(at..).unwrap_or_default());
        if let Some(id) = anchor {
            self.stripped.truncate(self.stripped.trim_end().len());
            self.stripped.extend([" {#", &id, "}\n"]);
        }
        at.max(line.len())
    }

    fn tag(&mut self, text: &str, margin: &str, opens_line: bool) -> Option<usize> {
        let opening = regex!(r"^<(/?)([A-Za-z][\w.]*)?[\s/>]").captures(text)?;
        let (is_end, name) = (!opening[1].is_empty(), opening.get(2).map_or("", |name| name.as_str()));
        if name.is_empty() && !opening[0].ends_with('>') {
            return None;
        }
        let tag = &text[..length_up_to(text, '>')?];
        let ends_line = text[tag.len()..].trim_start_matches([' ', '\t']).starts_with('\n');
        if name.starts_with(char::is_lowercase) {
            // The HTML parser can't read `style={{…}}`, and Markdown may follow a block's tag with no empty line.
            let is_hidden = regex!(r#"display["']?: *["']none"#).is_match(tag);
            let plain =
                regex!(r"(?s)\s[\w-]+=\{.*\}").replace(tag, if is_hidden { " hidden=\"\"" } else { "" });
            self.stripped.push_str(&plain.replace('\n', " "));
            if ends_line && ["details", "div", "section", "summary"].contains(&name) {
                self.stripped.push('\n');
            }
            return Some(tag.len());
        }
        // `Vec<T>` is a mistake in MDX, but it is text in the `.md` files beside it.
        if !(name.is_empty() || tag.ends_with("/>") || self.closed.contains(name)) {
            return None;
        }
        let props = Props::of(tag[opening[0].len() - 1..].trim_end_matches(['>', '/']));
        // Sites that give small headings no id of their own put one on the line above.
        if name.ends_with("Anchor") && opens_line && ends_line {
            self.anchor =
                props.get(&["id"]).filter(|id| regex!(r"^[\w.:-]+$").is_match(id)).map(str::to_owned);
        }
        let is_empty = tag.ends_with("/>");
        // A card only leads to another page.
        let is_entry = is_empty && props.has_facts() && props.get(&["href", "link", "to"]).is_none();
        let label = props.label(name).filter(|_| !is_end && (!is_empty || is_entry));
        if opens_line && (ends_line || label.is_some()) {
            self.stripped.push_str(&label_line(margin, label.as_deref().unwrap_or_default()));
            if let Some(text) = props.get(&["description"]).filter(|_| is_entry).or(props.get(&["text"])) {
                self.stripped.extend([margin, text, "\n\n"]);
            } else if let Some(code) = props.get(&["code"]).filter(|_| is_empty) {
                self.stripped
                    .extend([&fenced(props.get(&["lang", "language"]).unwrap_or_default(), code), "\n\n"]);
            }
            self.stripped.push_str(if ends_line { "" } else { margin });
        } else if let Some(method) = props.get(&["method"]) {
            self.stripped.extend([method, " "]);
        } else if is_empty && !self.is_in_heading {
            self.stripped.push_str(&props.shown(name));
        }
        Some(tag.len())
    }

    /// Comments, loops and the page's own variables go, and a string shows its text. Other braces are likelier to be prose.
    fn expression(&mut self, text: &str) -> Option<usize> {
        if text.starts_with("{/*") {
            let length = text.find("*/}")? + 3;
            if let Some(id) =
                text[3..length.max(6) - 3].trim().strip_prefix('#').filter(|_| self.is_in_heading)
            {
                self.stripped.extend(["{#", id, "}"]);
            }
            return Some(length);
        }
        // A string of several lines is a sample, as in `<CodeBlock>`.
        if let Some(found) = regex!(r"^\{`([^`]*\n[^`]*)`\}").captures(text) {
            self.stripped.extend(["\n\n```\n", found[1].trim_matches('\n'), "\n```\n\n"]);
            return Some(found[0].len());
        }
        if regex!(r"^\{[\w.!]+(?:\.map\(| && [(<]| \? [(<])").is_match(text) {
            return length_up_to(text, '}');
        }
        let found = regex!(r#"^\{(?:"([^"\n]*)"|'([^'\n]*)'|`([^`]*)`|(?:props|frontMatter)\.[\w.]+)\}"#)
            .captures(text)?;
        self.stripped.extend(found.iter().skip(1).flatten().map(|string| string.as_str()));
        Some(found[0].len())
    }
}

/// Up to and including the first `end` that is outside quotes and braces.
fn length_up_to(text: &str, end: char) -> Option<usize> {
    let (mut depth, mut quote) = (0_usize, None);
    for (at, c) in text.char_indices().skip(1) {
        match (quote, c) {
            (Some(open), _) => quote = Some(open).filter(|open| *open != c),
            (None, '{') => depth += 1,
            (None, '}') if depth == 0 && end == '}' => return Some(at + 1),
            (None, '}') => depth = depth.checked_sub(1)?,
            (None, _) if depth > 0 || end == '}' => {}
            (None, '"' | '\'') => quote = Some(c),
            (None, '<') => return None,
            (None, _) if c == end => return Some(at + 1),
            _ => {}
        }
    }
    None
}
