//! What a reader of the page doesn't see, or sees but doesn't read.

use scraper::ElementRef;

const ELEMENTS: &[&str] = &[
    "audio",
    "button",
    "canvas",
    "del",
    "dialog",
    "head",
    "iframe",
    "nav",
    "noscript",
    "object",
    "rp",
    "rt",
    "s",
    "script",
    "select",
    "strike",
    "style",
    "svg",
    "template",
    "textarea",
    "title",
    "video",
    "annotation",
];
const ROLES: &[&str] = &[
    "banner",
    "contentinfo",
    "dialog",
    "doc-backlink",
    "doc-noteref",
    "menu",
    "navigation",
    "search",
    "tablist",
    "tooltip",
];
const CLASSES: &[&str] = &[
    // Hidden by the usual style sheets, or for screen readers only.
    "boring",
    "d-none",
    "hideme",
    "invisible",
    "screen-reader-text",
    "sr-only",
    "visually-hidden",
    "visuallyhidden",
    // Controls beside headings, code and footnotes.
    "conum",
    "doc-anchor",
    "footnote-backref",
    "hash-link",
    "header-anchor",
    "headerlink",
    "lineno",
    "linenos",
    "mw-editsection",
    "out-of-band",
    "rightside",
    "tabbed-labels",
    "tooltip",
    "viewcode-link",
    // Ways around the site.
    "breadcrumb",
    "breadcrumbs",
    "md-content__button",
    "md-source-file",
    "md-feedback",
    "navbar",
    "pagination",
    "skip-link",
    "sphinxsidebar",
    "table-of-contents",
    "theme-doc-toc-mobile",
    "theme-doc-version-badge",
    "theme-doc-version-banner",
    "toc",
    "toctree-wrapper",
    "cookie-banner",
    "cookie-notice",
];

pub(super) fn is_noise(element: ElementRef) -> bool {
    let tag = element.value();
    if ELEMENTS.contains(&tag.name()) {
        return true;
    }
    // A closed tab is hidden only until it is chosen.
    if tag.attrs.is_empty() || tag.attr("role") == Some("tabpanel") {
        return false;
    }
    tag.attrs().any(|(name, value)| match name {
        "hidden" => value != "until-found",
        "aria-hidden" => value == "true",
        "role" => ROLES.contains(&value),
        "style" => hides(value),
        "class" => {
            // In Tailwind, `hidden md:block` is shown on all but the smallest screens.
            value
                .split_whitespace()
                .any(|class| CLASSES.contains(&class) || (class == "hidden" && !value.contains(':')))
        }
        _ => false,
    })
}

pub(super) fn hides(style: &str) -> bool {
    let hiding = regex!(
        r"(?i)(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden|(?:opacity|font-size)\s*:\s*0(?:px|pt|r?em|%)?\s*(?:;|!|$)|(?:left|top|text-indent)\s*:\s*-[0-9]{4})"
    );
    hiding.is_match(style)
}

/// Whether a list is a table of contents: every item only a link within the site.
///
/// After a sentence that introduces it, such a list is the rest of that sentence.
pub(super) fn is_contents(list: ElementRef, is_introduced: bool) -> bool {
    let mut links = 0;
    let mut rest = vec![*list];
    while let Some(node) = rest.pop() {
        let href = ElementRef::wrap(node).and_then(|element| element.attr("href"));
        match (href, node.value().as_text()) {
            (Some(href), _) if !is_introduced && !href.contains(':') => links += 1,
            (_, Some(text)) if text.chars().any(char::is_alphabetic) => return false,
            _ => rest.extend(node.children()),
        }
    }
    links > 1
}
