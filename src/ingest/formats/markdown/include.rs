//! Puts included files in place: those of mdBook, MkDocs, VitePress and Obsidian, and MDX partials.

use std::borrow::Cow;
use std::path::Path;

use regex::{Captures, Regex};

use super::code::{fenced, is_within};
use super::containers::label_line;
use super::fences::Fences;
use crate::config::Generator;
use crate::document::inline;
use crate::ingest::anchors::Slugs;
use crate::ingest::formats::Origin;
use crate::ingest::front_matter;

pub(super) fn expand<'a>(
    text: &'a str,
    file: &Path,
    origin: &Origin,
    depth: usize,
) -> anyhow::Result<Cow<'a, str>> {
    if !["{{#", "--8<--", "{!", "{% include", "import ", "<<<", "@include", "![["]
        .iter()
        .any(|sign| text.contains(sign))
    {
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
            // A formatter escapes the underscore of `_part.md` in an import, as it would in prose.
            let text = expander.snippet(&target.replace("\\_", "_"))?;
            expanded.extend(text.lines().map(|line| format!("{margin}{line}\n")));
        } else if let Some(text) = expander.part_by_name(start, is_code)? {
            expanded.extend(text.lines().map(|line| format!("{margin}{line}\n")));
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

    /// VitePress' `<<< file#region{marks} [label]` and `<!--@include: file#region{first,last}-->`, and Obsidian's
    /// `![[note#heading]]`.
    fn part_by_name(&self, line: &str, is_code: bool) -> anyhow::Result<Option<String>> {
        let is = |generator| self.origin.generator == Some(generator);
        let snippet = regex!(r"^<<< *([@./][^#{\[]*?)(?:#([\w-]+))? *(?:\{[^}]*\})? *(?:\[(.+)\])?$");
        let include = regex!(r"^<!-- *@include: *([^#{]+?)(?:#([^{\s]+?))?(?:\{([0-9]*),([0-9]*)\})? *-->$");
        let note = regex!(r"^!\[\[([^#|\]]+)(?:#([^|\]]+))?(?:\|[^\]]*)?\]\]$");
        let snippet = snippet.captures(line).filter(|_| !is_code);
        let include = include.captures(line).filter(|_| !is_code || is(Generator::VitePress));
        let note = note.captures(line).filter(|found| {
            !is_code
                && is(Generator::Obsidian)
                && !regex!(r"(?i)\.(?:[a-z]{3,6}|mp[34])$").is_match(&found[1])
        });
        let Some(found) = snippet.as_ref().or(include.as_ref()).or(note.as_ref()) else { return Ok(None) };
        let path = match note {
            Some(_) => format!("{}.md", found[1].trim_end_matches(".md")),
            None => found[1].trim_start_matches('@').to_owned(),
        };
        let Some(included) = self.origin.includes.read(&path, self.file, self.depth)? else {
            return Ok(Some(String::new()));
        };
        if note.is_some() && front_matter::split(&included.text).0.flag("publish") == Some(false) {
            return Ok(Some(String::new()));
        }
        let number = |group| {
            found
                .get(group)
                .filter(|_| include.is_some())
                .and_then(|number| number.as_str().parse::<usize>().ok())
        };
        let is_whole = snippet.is_some() || number(3).or(number(4)).is_some();
        let text = if is_whole { &included.text } else { front_matter::split(&included.text).1 };
        let lines =
            found.get(2).map_or_else(|| text.lines().collect(), |name| part_called(text, name.as_str()));
        let lines = lines
            .into_iter()
            .take(number(4).unwrap_or(usize::MAX))
            .skip(number(3).unwrap_or(1).saturating_sub(1));
        let text = lines.collect::<Vec<_>>().join("\n");
        Ok(Some(if snippet.is_some() {
            let label = label_line("", found.get(3).map_or("", |label| label.as_str()));
            label + &fenced(path.rsplit('.').next().unwrap_or_default(), &text)
        } else {
            expand(&text, &included.file, self.origin, self.depth + 1)?.into_owned()
        }))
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
            front_matter::split(&included.text).1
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

/// The lines of a `#region`, of the block that ends in `^name`, or below the heading with this text or id.
fn part_called<'a>(text: &'a str, name: &str) -> Vec<&'a str> {
    let lines: Vec<&str> = text.lines().collect();
    let marker = |line: &str| {
        regex!(r"(?i)^\W*#(end)?region\b *([\w-]*)")
            .captures(line)
            .map(|found| (found.get(1).is_some(), found[2].to_owned()))
    };
    if let Some(start) = lines.iter().position(|line| marker(line) == Some((false, name.to_owned()))) {
        let is_end = |line: &str| {
            marker(line).is_some_and(|(is_end, ended)| is_end && (ended.is_empty() || ended == name))
        };
        return lines[start..]
            .iter()
            .copied()
            .take_while(|line| !is_end(line))
            .filter(|line| marker(line).is_none())
            .collect();
    }
    if name.starts_with('^') {
        let mut blocks = lines.split(|line| line.trim().is_empty());
        return blocks
            .find(|block| block.last().is_some_and(|line| line.trim_end().ends_with(name)))
            .unwrap_or_default()
            .to_vec();
    }
    let mut fences = Fences::default();
    let level_of = |line: &&str| {
        (!fences.is_code(line)).then(|| regex!("^#+ ").find(line)).flatten().map(|marks| marks.len())
    };
    let levels: Vec<Option<usize>> = lines.iter().map(level_of).collect();
    let is_named = |line: &str| {
        line.ends_with(&format!("{{#{name}}}")) || Slugs::VitePress.of(line) == Slugs::VitePress.of(name)
    };
    let Some(start) = (0..lines.len()).find(|&at| levels[at].is_some() && is_named(lines[at])) else {
        return Vec::new();
    };
    let length =
        levels[start + 1..].iter().take_while(|level| level.is_none() || **level > levels[start]).count();
    lines[start + 1..][..length].to_vec()
}
