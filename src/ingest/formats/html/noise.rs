//! What a reader of the page doesn't see, or sees but doesn't read.

use scraper::ElementRef;

const ELEMENTS: &[&str] = &[
    "audio", "button", "canvas", "del", "dialog", "head", "iframe", "nav", "noscript", "object", "s",
    "script", "select", "strike", "style", "svg", "template", "textarea", "title", "video",
];

pub(super) fn is_noise(element: ElementRef) -> bool {
    ELEMENTS.contains(&element.value().name()) || element.attr("hidden").is_some()
}

/// A list whose every item is only a link to another page or section: a table of contents.
pub(super) fn is_contents(list: ElementRef) -> bool {
    let mut links = 0;
    let mut rest = vec![*list];
    while let Some(node) = rest.pop() {
        let href = ElementRef::wrap(node).and_then(|element| element.attr("href"));
        match (href, node.value().as_text()) {
            (Some(href), _) if href.starts_with('#') => links += 1,
            (_, Some(text)) if text.chars().any(char::is_alphabetic) => return false,
            _ => rest.extend(node.children()),
        }
    }
    links > 1
}
