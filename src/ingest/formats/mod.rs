//! One reader for each format. Each gives an [`Outline`].

mod asciidoc;
mod docx;
pub(super) mod html;
mod includes;
mod markdown;
mod notebook;
mod pdf;
mod rst;
mod spreadsheet;
mod text;

use std::borrow::Cow;
use std::path::Path;

use super::anchors::Slugs;
use super::limits;
use super::outline::Outline;
use super::values::Values;
use crate::config::Generator;
use crate::document::encoding;
use crate::locale::Language;
pub(super) use includes::{Includes, resolve_inside};
pub(crate) use markdown::markdown_blocks;
pub(super) use markdown::{links as markdown_links, read_plain as read_markdown};

pub(super) const UNKNOWN: &str = "it is not a document in a format that is read";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Format {
    Markdown,
    Mdx,
    Html,
    Rst,
    AsciiDoc,
    Notebook,
    Pdf,
    Docx,
    Spreadsheet,
    Text,
}

/// What a reader needs to know of where its page comes from.
pub(super) struct Origin<'a> {
    pub file: &'a Path,
    pub generator: Option<Generator>,
    /// What the site's templates may print.
    pub variables: Option<&'a Values>,
    pub slugs: Slugs,
    pub includes: &'a Includes,
    pub language: Language,
    /// The encoding that a server gave.
    pub charset: Option<&'a str>,
}

pub(super) fn read(format: Format, bytes: &[u8], origin: &Origin) -> anyhow::Result<(Outline, Values)> {
    limits::check_size(bytes.len(), format.byte_limit())?;
    let text = || encoding::decode_in(origin.language, origin.charset, bytes);
    let outline = match format {
        Format::Markdown | Format::Mdx => return markdown::read(&text()?, format == Format::Mdx, origin),
        Format::Html => {
            let text = html::decode(bytes, origin.charset, origin.language)?;
            let (front_matter, body) = markdown::fill_in_html(&text, origin)?;
            let mut outline = html::WebPage::parse(&body)?.outline()?;
            outline.title = front_matter.get("title").map(tidy).or(outline.title);
            return Ok((outline, front_matter));
        }
        Format::Notebook => return markdown::read(&notebook::to_markdown(&text()?)?, false, origin),
        Format::AsciiDoc => asciidoc::read(&text()?, origin)?,
        Format::Docx => docx::read(bytes)?,
        Format::Spreadsheet => spreadsheet::read(&text()?, origin.file)?,
        Format::Rst => rst::read(&text()?, origin)?,
        Format::Pdf => pdf::read(bytes)?,
        Format::Text => text::read(&text()?),
    };
    Ok((outline, Values::default()))
}

impl Format {
    pub(super) fn of_name(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        match name.rsplit_once('.').unwrap_or((&name, "")) {
            (_, "md" | "markdown" | "mdown" | "mkd" | "mdoc") => Some(Self::Markdown),
            (_, "mdx") => Some(Self::Mdx),
            (_, "html" | "htm" | "xhtml") => Some(Self::Html),
            (_, "rst" | "rest") => Some(Self::Rst),
            (_, "adoc" | "asciidoc") => Some(Self::AsciiDoc),
            (_, "ipynb") => Some(Self::Notebook),
            (_, "pdf") => Some(Self::Pdf),
            // Word keeps a lock file of this name beside an open document.
            (stem, "docx") if !stem.starts_with("~$") => Some(Self::Docx),
            (_, "csv" | "tsv") => Some(Self::Spreadsheet),
            ("requirements" | "requirements-dev" | "robots" | "cmakelists" | "sitemap" | "llms", "txt") => {
                None
            }
            (_, "txt" | "text") | ("readme" | "faq" | "install" | "changelog" | "news", "") => {
                Some(Self::Text)
            }
            _ => None,
        }
    }

    /// Whether a site generator makes a web page of it.
    pub(super) fn is_markup(self) -> bool {
        matches!(self, Self::Markdown | Self::Mdx | Self::Rst | Self::AsciiDoc | Self::Notebook)
    }

    pub(super) fn byte_limit(self) -> usize {
        if matches!(self, Self::Pdf | Self::Docx) { limits::PDF_BYTES } else { limits::TEXT_BYTES }
    }
}

/// For text and attribute values in the HTML that Markdown and reStructuredText are rendered to.
fn escape(text: &str) -> Cow<'_, str> {
    if text.contains(['&', '<', '"']) {
        text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").into()
    } else {
        text.into()
    }
}

/// The columns of white space that a line begins with.
fn indent_of(line: &str) -> usize {
    line.bytes()
        .map_while(|byte| [(b' ', 1), (b'\t', 4)].iter().find(|(space, _)| *space == byte))
        .map(|(_, width)| width)
        .sum()
}

/// The line without up to `columns` of its indentation.
fn dedent(line: &str, columns: usize) -> &str {
    let (mut rest, mut removed) = (line, 0);
    while removed < columns && rest.starts_with([' ', '\t']) {
        removed += indent_of(&rest[..1]);
        rest = &rest[1..];
    }
    rest
}

/// `note` as the label `Note`.
pub(super) fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// One space for each run of white space, and none of the characters that take no room.
pub(super) fn tidy(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !tidy.is_empty() && !tidy.ends_with(' ') {
            tidy.push(' ');
        }
        tidy.extend(word.chars().filter(|&c| !is_invisible(c)));
    }
    tidy.truncate(tidy.trim_end().len());
    tidy
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
}

/// Whether `c` is of a script that has no spaces between its words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3000}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ff00}'..='\u{ff60}')
}

/// Adds the next line of a paragraph that was wrapped.
fn unwrap_onto(paragraph: &mut String, line: &str) {
    if !(paragraph.is_empty() || (paragraph.ends_with(is_unspaced) && line.starts_with(is_unspaced))) {
        paragraph.push(' ');
    }
    paragraph.push_str(line);
}
