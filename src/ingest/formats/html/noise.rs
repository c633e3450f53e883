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
    "tooltip",
];
const CLASSES: &[&str] = &[
    // Hidden by the usual style sheets, or for screen readers only.
    "boring",
    "hideme",
    "invisible",
    "line-through",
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
        // In "press Save", the button is a word of the sentence.
        let is_words = |node: Option<ego_tree::NodeRef<scraper::Node>>| {
            node.and_then(|node| node.value().as_text())
                .is_some_and(|text| text.contains(char::is_alphabetic))
        };
        let is_in_prose = || {
            element
                .parent()
                .and_then(ElementRef::wrap)
                .is_some_and(|outer| ["p", "li", "body"].contains(&outer.value().name()))
        };
        return !(tag.name() == "button" && is_words(element.prev_sibling()) && is_in_prose());
    }
    // A closed tab is hidden only until it is chosen.
    if tag.attrs.is_empty()
        || tag.attr("role") == Some("tabpanel")
        || tag.attr("class").is_some_and(|class| regex!(r"(?i)\btab-?(?:content|pane)").is_match(class))
    {
        return false;
    }
    tag.attrs().any(|(name, value)| match name {
        "hidden" => value != "until-found",
        "aria-hidden" => value == "true",
        // Bootstrap 3 wraps a whole accordion in one.
        "role" if value == "tablist" => {
            !element.descendent_elements().any(|inner| inner.attr("role") == Some("tabpanel"))
        }
        "role" => ROLES.contains(&value),
        "v-if" | "v-show" => value == "false",
        "style" => hides(value),
        "class" | "classname" => {
            // `hidden md:block` and `d-none d-md-block` are shown on all but the smallest screens.
            let is_responsive = || regex!(r":|\bd-(?:sm|md|lg|xl)-[bfi]").is_match(value);
            value.split_whitespace().any(|class| {
                CLASSES.contains(&class) || (["hidden", "d-none"].contains(&class) && !is_responsive())
            })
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
