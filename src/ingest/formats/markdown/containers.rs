//! Turns admonitions and tabs into a label followed by ordinary Markdown, and drops what only a generator would read.

use std::borrow::Cow;

use super::fences::{Fences, fence_of};
use super::slips;
use crate::config::Generator;
use crate::document::inline;
use crate::ingest::formats::{capitalised, dedent, escape, indent_of};

/// Containers that only arrange others, and show no label.
const GROUPS: &[&str] = &["code-group", "grid", "raw", "tab-set", "tabs", "v-pre"];

pub(super) fn flatten(text: &str, generator: Option<Generator>) -> String {
    let mut flattener = Flattener {
        is_mkdocs: generator == Some(Generator::MkDocs),
        is_vitepress: generator == Some(Generator::VitePress),
        ..Flattener::default()
    };
    for line in text.lines() {
        flattener.line(line);
    }
    flattener.flat
}

#[derive(Default)]
struct Flattener {
    flat: String,
    is_mkdocs: bool,
    is_vitepress: bool,
    fences: Fences,
    /// The indentation of each open `!!!` or `===` line, whose content is indented further.
    indented: Vec<usize>,
    /// The length of each open fence that holds prose, and whether that prose is dropped.
    prose_fences: Vec<(usize, bool)>,
    /// Lines indented further than this are the options of a generated API reference.
    options_beyond: Option<usize>,
}

impl Flattener {
    fn line(&mut self, written: &str) {
        let start = written.trim();
        if start.is_empty() && !self.fences.is_open() {
            return self.flat.push('\n');
        }
        if !self.fences.is_open() {
            let indent = indent_of(written);
            self.options_beyond = self.options_beyond.filter(|marker| indent > *marker);
            while self.indented.pop_if(|marker| indent <= *marker).is_some() {
                self.flat.push('\n');
            }
            if self.options_beyond.is_some() {
                return;
            }
        }
        let line = dedent(written, 4 * self.indented.len());
        let margin = &line[..line.len() - line.trim_start().len()];
        let label = if self.fences.is_open() { None } else { self.marker(start, indent_of(written)) };
        if self.prose_fences.last().is_some_and(|(_, is_dropped)| *is_dropped) {
            return;
        }
        match label {
            Some(label) => self.flat.push_str(&label_line(margin, &label)),
            None if !self.fences.is_open()
                && let Some(alert) = titled_alert(line) =>
            {
                self.flat.push_str(&alert)
            }
            None if !self.fences.is_open() && self.fences.is_code(line) => {
                // In VitePress' groups of code, the tab's label follows the language.
                let label = regex!(r" \[(.+)\]").captures(start).filter(|_| self.is_vitepress);
                self.flat.extend(label.map(|found| label_line(margin, &found[1])));
                self.flat.extend([line, "\n"]);
            }
            None if self.fences.is_open() => {
                self.fences.is_code(line);
                self.flat.extend([line, "\n"]);
            }
            None => {
                let line: Cow<str> =
                    if self.is_mkdocs { from_python_markdown(line).into() } else { line.into() };
                self.flat.extend([&slips::mend(&without_attributes(&line)), "\n"]);
                // Python-Markdown and kramdown read Markdown right after HTML, and inside it when asked to. CommonMark
                // needs an empty line.
                let opens = || regex!(r#"^<\w+ [^>]*\bmarkdown\b[^>]*>$"#).is_match(start);
                let closes = || regex!("^</(?:div|details|table|figure)>$").is_match(written);
                if start.starts_with('<') && (opens() || closes()) {
                    self.flat.push('\n');
                }
            }
        }
    }

    /// If the line opens or closes a container, or is only for the generator: what to show for it.
    fn marker(&mut self, line: &str, indent: usize) -> Option<String> {
        if !line.starts_with(['!', '?', '=', ':', '/', '`', '~', '[', '*', '(']) {
            return None;
        }
        let title_or = |title: Option<regex::Match>, kind: &str| {
            title.map_or_else(|| capitalised(kind), |title| title.as_str().to_owned())
        };
        if let Some(found) = regex!(r#"^(?:(?:!!!|\?\?\?\+?) *([\w-]+)(?: [\w -]*?)?(?: *"(.*)")?|(?:!!!|\?\?\?\+?|===[!+]*) +"(.*)")$"#).captures(line) {
            self.indented.push(indent);
            return Some(title_or(found.get(2).or(found.get(3)), found.get(1).map_or("", |kind| kind.as_str())));
        }
        if regex!(r"^::: +\w+(?:\.\w+)+$").is_match(line) {
            self.options_beyond = Some(indent);
            return Some(String::new());
        }
        // Indented this far with no container open, it is a sample in a code block.
        let colons = regex!(r"^:{3,} *(?:\{?([\w-]+)\}?(?:\[(.*)\]|\{.*\}| +(.+))*)?$").captures(line);
        let slashes = || {
            regex!(r"^/{3,}(?: ([a-z-]+)(?: \| (.+))?)?$")
                .captures(line)
                .filter(|_| indent < 4 + 4 * self.indented.len())
        };
        if let Some(found) = colons.or_else(slashes) {
            return Some(title_or(
                found.get(2).or(found.get(3)),
                found
                    .get(1)
                    .map(|kind| kind.as_str())
                    .filter(|kind| !GROUPS.contains(kind))
                    .unwrap_or_default(),
            ));
        }
        if let Some((_, length, info)) = fence_of(line) {
            return self.prose_fence(length, info);
        }
        let is_option = !self.prose_fences.is_empty() && regex!(r"^:[a-z-]+:( |$)").is_match(line);
        let is_for_generator =
            regex!(r"^(?:\[\[?(?:TOC|toc|_TOC_)\]\]?|\*\[[^\]]+\]:.*|\([\w.-]+\)=)$").is_match(line);
        (is_option || (is_for_generator && indent < 4 + 4 * self.indented.len())).then(String::new)
    }

    /// mdbook-admonish, MyST and Docusaurus put prose in fences.
    fn prose_fence(&mut self, length: usize, info: &str) -> Option<String> {
        if info.is_empty() {
            return self.prose_fences.pop_if(|(opened, _)| length >= *opened).map(|_| String::new());
        }
        let prose = regex!(
            r#"^(?:admonish\b *(\w+\b)?(?:.*"(.*)")?.*|\{(note|tip|hint|warning|caution|danger|important|attention|seealso|admonition|tab-item|dropdown)\} *(.+)?|mdx-code-block|(\{(?:toctree|contents|image|eval-rst)\}).*)$"#
        );
        let found = prose.captures(info)?;
        self.prose_fences.push((length, found.get(5).is_some()));
        let kind = found.get(1).or(found.get(3)).map(|kind| capitalised(kind.as_str()));
        Some(
            found.get(2).or(found.get(4)).map(|title| title.as_str().to_owned()).or(kind).unwrap_or_default(),
        )
    }
}

/// `> [!WARNING] Keep a copy`, and kinds beyond GitHub's five, which the parser would show as they are written.
fn titled_alert(line: &str) -> Option<String> {
    let [quote, kind, title] =
        regex!(r"^(\s*(?:> ?)+) *\[!([\w-]+)[^\]]*\][+-]?\s*(|[^(\[].*)$").captures(line)?.extract().1;
    let kind = capitalised(&kind.to_lowercase());
    let is_text = title.ends_with(['.', '!', ':']);
    let label = label_line("", &if title.is_empty() || is_text { kind } else { format!("{kind}: {title}") });
    Some(format!("{quote}{}\n{quote}\n{quote}{}\n", label.trim(), if is_text { title } else { "" }))
}

/// Python-Markdown needs no space after `#`, and its extensions add `==marked==`, `^^inserted^^` and `++ctrl+c++`.
fn from_python_markdown(line: &str) -> String {
    let line = regex!(r"^(#{1,6})([^#\s!])").replace(line, "$1 $2");
    let marks = regex!(r"\B(?:==(\w(?:[^=]*[^=\s])?)==|\^\^(\w[^^]*)\^\^|\+\+(\w+(?:[+-]\w+)*)\+\+)\B");
    slips::replace_in_prose(&line, marks, |found| found.extract::<1>().1[0].to_owned())
}

/// A block of its own that holds `label`, or only a break between blocks if that is empty.
pub(super) fn label_line(margin: &str, label: &str) -> String {
    let html = |span| match span {
        inline::Span::Text(text) => {
            let markup = regex!(r"\*\*|</?(?:a|b|em|i|span|strong)(?: [^<>]*)?>|\[([^\[\]]+)\]\([^()]*\)");
            escape(&markup.replace_all(&without_attributes(text), "$1")).into_owned()
        }
        inline::Span::Code(code) => format!("<code>{}</code>", escape(code)),
    };
    let label: String = inline::spans(label).into_iter().map(html).collect();
    if label.is_empty() { "\n".to_owned() } else { format!("\n{margin}<summary>{label}</summary>\n\n") }
}

/// Drops attribute lists such as `{ .button }` and the names of icons, outside code spans. A heading keeps its id.
fn without_attributes(line: &str) -> Cow<'_, str> {
    let has_icon =
        [":material-", ":fontawesome-", ":octicons-", ":simple-"].iter().any(|sign| line.contains(sign));
    if !has_icon && (!line.contains('{') || line.starts_with('#')) {
        return line.into();
    }
    let markup = regex!(
        r#"(^\s*|[)\]:*`])\{:? *(?:[.#][A-Za-z]|[a-z-]+=)[^{}]*\}|\{: [^{}]*\}|:(?:material|fontawesome|octicons|simple)-([a-z0-9-]+):(?:\{[^{}]*\})?"#
    );
    let shown = |found: &regex::Captures| match found.get(2).map(|icon| icon.as_str()) {
        // In a table, these two are the answer.
        Some(icon) if icon.starts_with("check") => "✓".to_owned(),
        Some("close" | "x-16" | "x-24") => "✗".to_owned(),
        _ => found.get(1).map_or("", |before| before.as_str()).to_owned(),
    };
    slips::replace_in_prose(line, markup, shown).into()
}
