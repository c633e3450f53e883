//! What begins with `..`: directives, footnotes, link targets and comments.

use super::tables::Row;
use super::{Renderer, bullet, field, flush_left, indented};
use crate::ingest::formats::{capitalised, escape};

/// Their content is navigation, settings or a picture.
const UNREAD: &[&str] = &[
    "autosummary",
    "contents",
    "currentmodule",
    "default-role",
    "digraph",
    "graphviz",
    "image",
    "index",
    "mermaid",
    "meta",
    "module",
    "role",
    "sectionauthor",
    "tabularcolumns",
    "testcleanup",
    "testsetup",
    "todo",
    "toctree",
];
const CALLOUTS: &[&str] =
    &["attention", "caution", "danger", "error", "hint", "important", "note", "tip", "warning"];
/// Their argument is a title.
const TITLED: &[&str] = &[
    "admonition",
    "card",
    "collapse",
    "dropdown",
    "grid-item-card",
    "group-tab",
    "rubric",
    "sidebar",
    "tab",
    "tab-item",
    "table",
    "topic",
];
/// Their argument is the name or signature of what they describe.
const OBJECTS: &[&str] = &[
    "attribute",
    "class",
    "classmethod",
    "cmdoption",
    "confval",
    "data",
    "decorator",
    "describe",
    "envvar",
    "exception",
    "function",
    "macro",
    "member",
    "method",
    "object",
    "option",
    "property",
    "setting",
    "staticmethod",
    "struct",
    "type",
    "var",
];

struct Directive<'a> {
    name: &'a str,
    argument: &'a str,
    options: Vec<(&'a str, &'a str)>,
    content: &'a [&'a str],
}

impl Renderer<'_> {
    pub(super) fn explicit_markup(&mut self, first: &str, body: &[&str]) -> anyhow::Result<()> {
        if let Some(footnote) = regex!(r"^\.\. \[[^\]]+\] *(.*)").captures(first) {
            return self.blocks(&[&[&footnote[1]], body].concat());
        }
        let Some(found) = regex!(r"^\.\. +(?:\w+:)?([\w-]+) ?::(?: +|$)(.*)").captures(first) else {
            return Ok(());
        };
        let [name, argument] = found.extract().1;
        let has_options = body.first().is_some_and(|line| field(line).is_some());
        let (options, content) = body.split_at(if has_options {
            body.iter().take_while(|line| !line.is_empty()).count()
        } else {
            0
        });
        let options = options.iter().filter_map(|line| field(line)).collect();
        self.directive(&Directive { name: &name.to_lowercase(), argument, options, content })
    }

    fn directive(&mut self, directive: &Directive) -> anyhow::Result<()> {
        let Directive { name, argument, content, .. } = *directive;
        let opening_with = |first| [&[first], content].concat();
        match name {
            _ if UNREAD.contains(&name) => {}
            "highlight" => argument.clone_into(&mut self.language),
            "code" | "code-block" | "sourcecode" | "code-tab" | "doctest" | "testcode" | "testoutput"
            | "parsed-literal" => {
                self.label(directive.option("caption").unwrap_or_default());
                self.code(argument.split(' ').next().unwrap_or_default(), &flush_left(content));
            }
            "math" => self.code("latex", &opening_with(argument)),
            "include" | "literalinclude" => self.include(directive)?,
            "raw" if argument == "html" => self.html.push_str(&content.join("\n")),
            "raw" => {}
            "list-table" | "csv-table" => {
                self.label(argument);
                self.table(&if name == "list-table" {
                    listed_rows(directive)
                } else {
                    comma_separated_rows(directive)
                })?;
            }
            "versionadded" | "versionchanged" | "versionremoved" | "deprecated" => {
                let (version, remark) = argument.split_once(' ').unwrap_or((argument, ""));
                let change =
                    format!("{} in version {version}", capitalised(name.trim_start_matches("version")));
                let is_bare = remark.is_empty() && content.iter().all(|line| line.is_empty());
                self.blocks(&opening_with(&format!("{change}{} {remark}", if is_bare { "." } else { ":" })))?;
            }
            _ if name == "seealso" || CALLOUTS.contains(&name) => {
                self.label(&capitalised(&name.replace("seealso", "see also")));
                self.blocks(&opening_with(argument))?;
            }
            // Autodoc takes its text from the program, which is not at hand.
            _ if name.starts_with("auto") && content.iter().all(|line| line.is_empty()) => {}
            _ if OBJECTS.contains(&name.trim_start_matches("auto")) => {
                self.html.push_str(&format!("<summary><code>{}</code></summary>", escape(argument)));
                self.blocks(content)?;
            }
            _ => {
                self.label(if TITLED.contains(&name) { argument } else { "" });
                self.blocks(content)?;
            }
        }
        Ok(())
    }

    fn include(&mut self, directive: &Directive) -> anyhow::Result<()> {
        // `<name>` is one of docutils' own lists of substitutions.
        let from = self.files.last().filter(|_| !directive.argument.starts_with('<'));
        let included = from
            .map(|from| self.origin.includes.read(directive.argument, from, self.files.len() - 1))
            .transpose()?;
        let Some(included) = included.flatten() else { return Ok(()) };
        let mut text = included.text.as_str();
        if let Some((_, after)) = directive.option("start-after").and_then(|mark| text.split_once(mark)) {
            text = after;
        }
        if let Some((before, _)) = directive.option("end-before").and_then(|mark| text.split_once(mark)) {
            text = before;
        }
        if directive.name == "include" && directive.option("literal").or(directive.option("code")).is_none() {
            self.files.push(included.file.clone());
            self.document(text)?;
            self.files.pop();
            return Ok(());
        }
        let is_chosen = |number: usize, range: &str| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            (first.trim().parse().unwrap_or(1)..=last.trim().parse().unwrap_or(usize::MAX)).contains(&number)
        };
        let ranges = directive.option("lines").unwrap_or("-");
        let lines = (1..)
            .zip(text.lines())
            .filter(|(number, _)| ranges.split(',').any(|range| is_chosen(*number, range)));
        self.code(
            directive.option("language").unwrap_or_default(),
            &lines.map(|(_, line)| line).collect::<Vec<_>>(),
        );
        Ok(())
    }
}

impl Directive<'_> {
    fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|(key, _)| *key == name).map(|(_, value)| *value)
    }

    fn rows(&self, cells: impl Iterator<Item = Vec<String>>) -> Vec<Row> {
        let header_rows = self.option("header-rows").and_then(|count| count.parse().ok()).unwrap_or(0)
            + usize::from(self.option("header").is_some());
        let row = |(at, cells): (usize, Vec<String>)| Row {
            is_header: at < header_rows,
            cells: cells.into_iter().map(|cell| (cell, 1)).collect(),
        };
        cells.enumerate().map(row).collect()
    }
}

fn listed_rows(directive: &Directive) -> Vec<Row> {
    let cells = |row: &Vec<&str>| items(row).iter().map(|cell| cell.join("\n")).collect();
    directive.rows(items(&flush_left(directive.content)).iter().map(cells))
}

fn items<'a>(lines: &[&'a str]) -> Vec<Vec<&'a str>> {
    let item = |(at, line): (usize, &&'a str)| {
        let width = bullet(line)?;
        Some([vec![&line[width..]], flush_left(indented(&lines[at + 1..]))].concat())
    };
    lines.iter().enumerate().filter_map(item).collect()
}

fn comma_separated_rows(directive: &Directive) -> Vec<Row> {
    let cells = |line: &str| {
        let fields = regex!(r#"(?:^|,)\s*(?:"((?:[^"]|"")*)"|([^,]*))"#).captures_iter(line);
        fields.map(|field| field.extract::<1>().1[0].replace("\"\"", "\"")).collect()
    };
    let lines = directive.option("header").into_iter().chain(directive.content.iter().copied());
    directive.rows(lines.filter(|line| !line.is_empty()).map(cells))
}
