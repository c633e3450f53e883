//! Puts included files in place: mdBook's `{{#include}}`, MkDocs' snippets and MDX partials.

use std::borrow::Cow;
use std::path::Path;

use regex::{Captures, Regex};

use super::fences::Fences;
use super::slips::is_within;
use super::split_front_matter;
use crate::config::Generator;
use crate::document::inline;
use crate::ingest::formats::Origin;

pub(super) fn expand<'a>(
    text: &'a str,
    file: &Path,
    origin: &Origin,
    depth: usize,
) -> anyhow::Result<Cow<'a, str>> {
    if !["{{#", "--8<--", "{!", "{% include", "import "].iter().any(|sign| text.contains(sign)) {
        return Ok(text.into());
    }
    let expander = Expander { file, origin, depth };
    let (mut expanded, mut fences) = (String::new(), Fences::default());
    let mut partials: Vec<(&str, &str)> = Vec::new();
    let mut in_snippet_list = false;
    for line in text.lines() {
        let (is_code, start) = (fences.is_code(line), line.trim());
        let margin = &line[..line.len() - line.trim_start().len()];
        if let Some(found) =
            regex!(r#"^import (\w+) from ["'](?:@site)?(.+\.mdx?)["']"#).captures(line).filter(|_| !is_code)
        {
            let [name, target] = found.extract().1;
            partials.push((name, target));
        }
        let used = start
            .strip_prefix('<')
            .filter(|_| !is_code && start.ends_with("/>"))
            .and_then(|tag| tag.split([' ', '/']).next());
        let partial = partials.iter().find(|(name, _)| Some(*name) == used).map(|(_, target)| *target);
        let snippet =
            snippet_pattern().captures(start).and_then(|found| found.iter().skip(1).flatten().next());
        let snippet = snippet.map(|target| target.as_str()).filter(|_| !is_code || !start.starts_with("{%"));
        if start == "--8<--" {
            in_snippet_list = !in_snippet_list;
        } else if let Some(target) =
            partial.or(snippet).or((in_snippet_list && !start.is_empty()).then_some(start))
        {
            expanded.extend(expander.snippet(target)?.lines().map(|line| format!("{margin}{line}\n")));
        } else if !(line.contains("--8<-- [start:") || line.contains("--8<-- [end:")) {
            expanded.push_str(&expander.book_links(line)?);
            expanded.push('\n');
        }
    }
    Ok(expanded.into())
}

fn snippet_pattern() -> &'static Regex {
    regex!(r#"^(?:--8<--\s+["'](.+)["']|\{!>?\s*(\S+?)\s*!\}|\{% include(?:-markdown)? ["'](.+?)["'].*%\})$"#)
}

struct Expander<'a> {
    file: &'a Path,
    origin: &'a Origin<'a>,
    depth: usize,
}

impl Expander<'_> {
    fn book_links<'a>(&self, line: &'a str) -> anyhow::Result<Cow<'a, str>> {
        if !line.contains("{{#") {
            return Ok(line.into());
        }
        // mdBook expands them even in code spans. Elsewhere, a page that has one there is showing the syntax.
        let shown = if self.origin.generator == Some(Generator::MdBook) {
            Vec::new()
        } else {
            inline::code_ranges(line)
        };
        let mut failure = None;
        let link = regex!(r"(\\)?\{\{\s*#(include|rustdoc_include|playground|title)\s+([^}\s]+)[^}]*\}\}");
        let expanded = link.replace_all(line, |found: &Captures| match &found[2] {
            _ if found.get(1).is_some() => found[0][1..].to_owned(),
            _ if is_within(&shown, found.get_match().start()) => found[0].to_owned(),
            "title" => String::new(),
            kind => match self.part_of(&found[3], true) {
                Ok(code) if kind == "playground" => format!("```rust\n{code}\n```"),
                Ok(text) => text,
                Err(error) => {
                    failure = Some(error);
                    String::new()
                }
            },
        });
        failure.map_or(Ok(expanded), Err)
    }

    fn snippet(&self, target: &str) -> anyhow::Result<String> {
        if target.starts_with(';') { Ok(String::new()) } else { self.part_of(target, false) }
    }

    /// `file`, `file:anchor` or `file:first:last`. One number alone is that line to mdBook, and the first line to MkDocs.
    fn part_of(&self, target: &str, is_book: bool) -> anyhow::Result<String> {
        let (path, selector) =
            target.split_once(':').filter(|_| !target.contains("://")).unwrap_or((target, ""));
        let Some(included) = self.origin.includes.read(path, self.file, self.depth)? else {
            return Ok(String::new());
        };
        let is_markdown = path.ends_with(".md") || path.ends_with(".mdx");
        let text = if is_markdown && selector.is_empty() {
            split_front_matter(&included.text).1
        } else {
            &included.text
        };
        let marker = |line: &str| {
            let found = regex!(r"(?:ANCHOR(_END)?:\s*|--8<-- \[(?:start|(end)):)([\w-]+)").captures(line)?;
            Some((found.get(1).or(found.get(2)).is_some(), found[3] == *selector))
        };
        let mut lines: Vec<&str> = text.lines().collect();
        if selector.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            let from_start = lines.into_iter().skip_while(|line| marker(line) != Some((false, true)));
            lines = from_start.take_while(|line| marker(line) != Some((true, true))).collect();
        } else if !selector.is_empty() {
            let (first, last) =
                selector.split_once(':').unwrap_or((selector, if is_book { selector } else { "" }));
            let first = first.parse::<usize>().unwrap_or(1).saturating_sub(1);
            lines = lines.into_iter().take(last.parse().unwrap_or(usize::MAX)).skip(first).collect();
        }
        lines.retain(|line| marker(line).is_none());
        Ok(expand(&lines.join("\n"), &included.file, self.origin, self.depth + 1)?
            .trim_end_matches('\n')
            .to_owned())
    }
}
