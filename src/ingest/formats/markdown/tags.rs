//! Tags written inside Markdown: real HTML, or only text in angle brackets such as `<name>` or `Vec<T>`.

use std::borrow::Cow;
use std::collections::HashSet;

use regex::{Captures, Regex};

use crate::ingest::formats::escape;

/// Elements that are written without an end tag.
const NEVER_CLOSED: &[&str] = &["br", "dd", "dt", "hr", "li", "p", "td", "th", "tr", "wbr"];
/// Left open, these would hide the rest of the page.
const SWALLOWING: &[&str] =
    &["button", "iframe", "object", "script", "select", "style", "template", "textarea", "title"];

/// Knows which tags a page closes: one that is bare and never closed is text.
pub(super) struct RawHtml {
    closed: HashSet<String>,
}

impl RawHtml {
    pub(super) fn of<'a>(pieces: impl Iterator<Item = &'a str>) -> Self {
        let names = pieces
            .flat_map(|html| html.split("</").skip(1))
            .filter_map(|rest| rest.split(['>', ' ', '\n']).next());
        Self { closed: names.map(str::to_owned).collect() }
    }

    pub(super) fn block(&self, html: &str) -> String {
        match tag_pattern().captures(html) {
            Some(first) if self.is_text(&first) => format!("<p>{}</p>", self.inline(html)),
            _ => self.inline(html).into_owned(),
        }
    }

    pub(super) fn inline<'a>(&self, html: &'a str) -> Cow<'a, str> {
        tag_pattern().replace_all(html, |tag: &Captures| match tag.get(2).map(|name| name.as_str()) {
            _ if self.is_text(tag) => escape(&tag[0]).into_owned(),
            // HTML ignores the slash, and would put the rest of the page inside `<a id="x"/>` or `<video/>`.
            Some(name) if tag[3].ends_with('/') && !name.eq_ignore_ascii_case("br") => {
                format!("{}</{name}>", &tag[0])
            }
            _ => tag[0].to_owned(),
        })
    }

    fn is_text(&self, tag: &Captures) -> bool {
        let Some(name) = tag.get(2).map(|name| name.as_str()) else { return false };
        let has_attributes = tag[3].contains("=\"")
            || tag[3].contains("='")
            || tag[3].ends_with('/')
            || (name == "img" && tag[3].contains('='));
        if SWALLOWING.contains(&name) {
            return !self.closed.contains(name) && !tag[3].ends_with('/');
        }
        !(has_attributes || self.closed.contains(name) || NEVER_CLOSED.contains(&name) || name == "BR")
    }
}

fn tag_pattern() -> &'static Regex {
    regex!(r#"<!--(?s:.*?)-->|<(/?)([A-Za-z][A-Za-z0-9_.:-]*)((?:"[^"]*"|'[^']*'|[^<>"'])*)>"#)
}
