//! Walks an element and writes down its headings and blocks.

use ego_tree::iter::Edge;
use scraper::{ElementRef, Node};

use super::noise::{is_contents, is_noise};
use super::table;
use crate::document::{Block, Link, inline};
use crate::ingest::formats::tidy;
use crate::ingest::limits::check_depth;
use crate::ingest::part::Part;

const BLOCKS: &[&str] = &[
    "address",
    "article",
    "aside",
    "blockquote",
    "br",
    "caption",
    "center",
    "dd",
    "details",
    "div",
    "dl",
    "dt",
    "fieldset",
    "figcaption",
    "figure",
    "footer",
    "form",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "hr",
    "li",
    "main",
    "ol",
    "p",
    "pre",
    "section",
    "summary",
    "table",
    "td",
    "th",
    "tr",
    "ul",
];

/// A line in bold that is longer than this is a statement, not a label.
const LONGEST_LABEL_CHARS: usize = 80;

pub(super) fn read(root: ElementRef) -> anyhow::Result<Vec<Part>> {
    // The walk below is recursive.
    let mut depth = 0;
    for edge in root.traverse() {
        depth = if matches!(edge, Edge::Open(_)) { depth + 1 } else { depth - 1 };
        check_depth(depth)?;
    }
    let mut reader = Reader::default();
    reader.children(root);
    reader.end_line();
    Ok(reader.parts.into_iter().chain(reader.links.into_iter().map(Part::Link)).collect())
}

/// An element's text on one line, as a heading or a table's cell needs it.
pub(super) fn line_of(element: ElementRef) -> String {
    let mut reader = Reader { one_line: true, ..Reader::default() };
    reader.children(element);
    tidy(&reader.line)
}

#[derive(Default)]
struct Reader {
    parts: Vec<Part>,
    links: Vec<Link>,
    line: String,
    one_line: bool,
    bold: usize,
    /// Whether the line has words that are not in bold.
    has_plain_words: bool,
    /// Each open list's next number.
    lists: Vec<Option<u32>>,
    /// The depth and number of an item whose first line is still to come.
    item: Option<(u8, Option<u32>)>,
}

impl Reader {
    fn children(&mut self, element: ElementRef) {
        for child in element.children() {
            match (ElementRef::wrap(child), child.value()) {
                (Some(element), _) if !is_noise(element) => self.element(element),
                (_, Node::Text(text)) => self.write(text),
                _ => {}
            }
        }
    }

    fn element(&mut self, element: ElementRef) {
        match element.value().name() {
            "code" | "kbd" | "samp" | "tt" => self.code_span(element),
            "b" | "strong" => {
                self.bold += 1;
                self.children(element);
                self.bold -= 1;
            }
            "a" if is_permalink(element) => {}
            "a" if let Some(target) = element.attr("href") => self.link(element, target),
            "sup" => self.superscript(element),
            name if !BLOCKS.contains(&name) => self.children(element),
            name if self.one_line => {
                let follows_item =
                    name == "li" && element.prev_siblings().any(|node| node.value().is_element());
                self.line.truncate(self.line.trim_end().len());
                self.line.push_str(if follows_item && !self.line.ends_with(['.', ',', ';']) {
                    ", "
                } else {
                    " "
                });
                if name == "pre" {
                    self.code_span(element)
                } else {
                    self.children(element)
                }
                self.line.push(' ');
            }
            name => {
                self.end_line();
                self.block(name, element);
                self.end_line();
            }
        }
    }

    fn block(&mut self, name: &str, element: ElementRef) {
        match name {
            _ if is_heading(element) => {
                let text = line_of(element).trim_end_matches(['¶', ' ']).to_owned();
                if !text.is_empty() {
                    self.parts.push(Part::Heading {
                        level: name.as_bytes()[1] - b'0',
                        text,
                        anchor: anchor_of(element),
                    });
                }
            }
            "summary" if element.descendent_elements().any(is_heading) => self.children(element),
            "dt" | "summary" | "caption" => self.term(element),
            "p" | "div" if is_label(element) => self.term(element),
            "div"
                if element.attr("role") == Some("tabpanel")
                    || element.value().classes().any(|class| class == "tabbed-block") =>
            {
                self.parts.extend(tab_label(element).map(|label| Part::Block(Block::Term(label))));
                self.children(element);
            }
            "pre" => {
                let text = verbatim(element).trim_end().trim_start_matches('\n').to_owned();
                if !text.is_empty() {
                    self.push(Block::Code { language: language_of(element), text });
                }
            }
            "ul" | "ol" if self.lists.is_empty() && is_contents(element, self.has_introduction()) => {
                self.parts.pop_if(|last| matches!(last, Part::Block(Block::Term(_))));
            }
            "ul" | "ol" => {
                let first = element.attr("start").and_then(|start| start.parse().ok()).unwrap_or(1);
                self.lists.push((name == "ol").then_some(first));
                self.children(element);
                self.lists.pop();
            }
            "li" => {
                let depth = u8::try_from(self.lists.len().saturating_sub(1)).unwrap_or(u8::MAX);
                let next = self.lists.last_mut().and_then(Option::as_mut);
                self.item = Some((depth, next.map(|next| std::mem::replace(next, next.saturating_add(1)))));
                self.children(element);
                self.end_line();
                self.item = None;
            }
            "table" if !table::is_layout(element) => {
                if let Some(caption) =
                    element.child_elements().find(|child| child.value().name() == "caption")
                {
                    self.term(caption);
                }
                self.parts.extend(table::read(element, line_of).map(Part::Block));
            }
            _ => self.children(element),
        }
    }

    fn has_introduction(&self) -> bool {
        matches!(self.parts.last(), Some(Part::Block(Block::Paragraph(text))) if text.ends_with(':'))
    }

    fn term(&mut self, element: ElementRef) {
        let text = line_of(element);
        let previous = element.prev_siblings().find_map(ElementRef::wrap);
        let is_synonym = previous
            .is_some_and(|previous| [previous, element].iter().all(|term| term.value().name() == "dt"));
        match self.parts.last_mut() {
            _ if text.is_empty() => {}
            Some(Part::Block(Block::Term(names))) if is_synonym => names.push_str(&format!(", {text}")),
            _ => self.push(Block::Term(text)),
        }
    }

    fn link(&mut self, element: ElementRef, target: &str) {
        /// Only the end of a paragraph is tidied, as it may hold thousands of links.
        const LEAD_BYTES: usize = 200;
        let (start, parts) = (self.line.len(), self.parts.len());
        self.children(element);
        // A link around whole blocks has no label.
        let Some((before, label)) = self.line.split_at_checked(start).filter(|_| self.parts.len() == parts)
        else {
            return;
        };
        let (before, label) =
            (&before[before.floor_char_boundary(start.saturating_sub(LEAD_BYTES))..], tidy(label));
        if label.contains(char::is_alphanumeric) {
            self.links.push(Link::new(&tidy(before), label, target));
        }
    }

    fn code_span(&mut self, element: ElementRef) {
        let text = verbatim(element);
        let code = tidy(&text);
        if code.is_empty() {
            return self.write(&text);
        }
        // Two spans that touch would read as one with a doubled backtick inside.
        if self.line.ends_with('`') {
            self.line.push(' ');
        }
        self.write(&inline::code(&code));
    }

    /// A footnote's mark is left out, and a power must not run into its base: 2^53, not 253.
    fn superscript(&mut self, element: ElementRef) {
        if element.descendent_elements().any(|inner| inner.attr("href").is_some()) {
            return;
        }
        let text = line_of(element);
        if text.starts_with(|c: char| c.is_ascii_digit() || "-−".contains(c))
            && self.line.ends_with(char::is_alphanumeric)
        {
            self.line.push('^');
        }
        self.write(&text);
    }

    fn write(&mut self, text: &str) {
        self.has_plain_words |= self.bold == 0 && text.chars().any(char::is_alphanumeric);
        self.line.push_str(text);
    }

    fn end_line(&mut self) {
        let text = tidy(&self.line);
        self.line.clear();
        let is_bold = !std::mem::take(&mut self.has_plain_words);
        if text.chars().all(|c| c.is_ascii_punctuation() && c != '`' || " ¶·»«".contains(c)) {
            return;
        }
        let is_label = is_bold
            && text.contains(char::is_alphanumeric)
            && text.chars().count() <= LONGEST_LABEL_CHARS
            && !text.ends_with(['.', '!']);
        let block = match self.item.take() {
            Some((depth, number)) => Block::Item { depth, number, text },
            None if is_label => Block::Term(text),
            None => Block::Paragraph(text),
        };
        self.push(block);
    }

    fn push(&mut self, block: Block) {
        self.parts.push(Part::Block(block));
    }
}

fn is_heading(element: ElementRef) -> bool {
    matches!(element.value().name(), "h1" | "h2" | "h3" | "h4" | "h5" | "h6")
}

/// A mark to copy an address from: a sign, or a tag that links to the `div` around it.
fn is_permalink(link: ElementRef) -> bool {
    let Some(target) = link.attr("href").and_then(|href| href.strip_prefix('#')) else { return false };
    let around = link.parent().and_then(ElementRef::wrap).filter(|parent| parent.value().name() == "div");
    around.is_some_and(|around| around.attr("id") == Some(target))
        || link.text().all(|text| text.chars().all(|c| "#¶§🔗↩ \u{fe0e}".contains(c)))
}

fn is_label(element: ElementRef) -> bool {
    // Asciidoctor's blocks and admonitions.
    let is_in_block = || {
        let mut outer =
            element.parent().and_then(ElementRef::wrap).into_iter().flat_map(|outer| outer.value().classes());
        outer.any(|class| class.ends_with("block") || ["icon", "olist", "ulist"].contains(&class))
    };
    element.value().classes().any(|class| {
        ["admonition-title", "rubric", "topic-title", "code-block-caption"].contains(&class)
            || class.starts_with("admonitionHeading")
            || (class == "title" && is_in_block())
    })
}

/// The labels of tabs stand in a row before their panels, in the same order.
fn tab_label(panel: ElementRef) -> Option<String> {
    const MOST_TABS: usize = 50;
    let is_row = |element: &ElementRef| {
        element.attr("role") == Some("tablist")
            || element.value().classes().any(|class| class == "tabbed-labels")
    };
    let before = || panel.prev_siblings().filter_map(ElementRef::wrap).take(MOST_TABS);
    let beside_parent = panel.parent()?.prev_siblings().filter_map(ElementRef::wrap).take(MOST_TABS);
    let row = before().chain(beside_parent).find(is_row)?;
    row.child_elements().nth(before().take_while(|earlier| !is_row(earlier)).count()).map(line_of)
}

fn verbatim(element: ElementRef) -> String {
    let mut text = String::new();
    for child in element.children() {
        match (ElementRef::wrap(child), child.value()) {
            (Some(inner), _) if !is_noise(inner) => {
                text.push_str(&verbatim(inner));
                let name = inner.value().name();
                if name == "br" || (name == "div" && !text.ends_with('\n')) {
                    text.push('\n');
                }
            }
            (_, Node::Text(words)) => text.push_str(words),
            _ => {}
        }
    }
    text
}

fn language_of(pre: ElementRef) -> String {
    let around = pre.ancestors().filter_map(ElementRef::wrap).take(2);
    let holders = std::iter::once(pre).chain(pre.child_elements().take(2)).chain(around);
    let mut classes = holders.flat_map(|holder| holder.value().classes());
    let language =
        classes.find_map(|class| class.strip_prefix("language-").or(class.strip_prefix("highlight-")));
    let is_name = |name: &&str| {
        name.len() <= 20 && name.chars().all(|c| c.is_ascii_alphanumeric() || "+#-_".contains(c))
    };
    language.filter(is_name).filter(|name| !["default", "none"].contains(name)).unwrap_or_default().to_owned()
}

/// An anchor written inside the heading, its own id, or that of the section that it opens.
fn anchor_of(heading: ElementRef) -> Option<String> {
    let id = |element: ElementRef| {
        let name = element.attr("name").filter(|_| element.value().name() == "a");
        element.attr("id").or(name).filter(|id| !id.is_empty()).map(str::to_owned)
    };
    let named = heading.child_elements().filter(|inner| inner.attr("name").is_some()).find_map(id);
    let mut before = heading.prev_siblings().filter_map(ElementRef::wrap).take(10);
    let is_empty = |element: &ElementRef| element.text().all(|text| text.trim().is_empty());
    let is_unread = |element: ElementRef| is_empty(&element) || is_noise(element) || is_permalink(element);
    let marker = before.clone().next().filter(is_empty);
    let mut section = || heading.parent().and_then(ElementRef::wrap).filter(|_| before.all(is_unread));
    named
        .or_else(|| heading.descendent_elements().find_map(id))
        .or_else(|| section().and_then(id))
        .or_else(|| marker.and_then(id))
}
