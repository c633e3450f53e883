//! What a table's cell says when all that it holds is a picture.

use scraper::ElementRef;

use crate::ingest::formats::tidy;

/// The words given for screen readers, or else a tick or a cross by the icon's name.
pub(super) fn meaning(cell: ElementRef) -> Option<String> {
    let mut words = cell.descendent_elements().filter_map(|element| {
        let is_for_readers = element.value().name() == "title"
            || element
                .attr("class")
                .is_some_and(|class| regex!("sr-only|screen-reader|visually-?hidden").is_match(class));
        let own = is_for_readers.then(|| tidy(&element.text().collect::<String>()));
        own.or_else(|| {
            ["aria-label", "alt", "title"].into_iter().find_map(|name| element.attr(name)).map(tidy)
        })
    });
    words
        .find(|words| !words.is_empty())
        .or_else(|| cell.descendent_elements().skip(1).find_map(mark).map(str::to_owned))
}

fn mark(icon: ElementRef) -> Option<&'static str> {
    if icon.attr("type") == Some("checkbox") {
        return Some(if icon.attr("checked").is_some() { "✓" } else { "✗" });
    }
    let names = icon
        .value()
        .attrs()
        .filter(|(name, _)| ["class", "data-icon", "href", "icon", "name", "src"].contains(name));
    let names =
        names.map(|(_, value)| value.rsplit('/').next().unwrap_or(value)).collect::<Vec<_>>().join(" ");
    // Tailwind's `space-x-2` and `mx-auto` are no crosses.
    if regex!(r"(?i)(?:\b|_)(?:times|xmark|cross|close|cancel|no|unchecked|x(?:\s|$|-circle|-mark|-lg|\.svg))(?:\b|_|$)").is_match(&names) {
        Some("✗")
    } else {
        regex!(r"(?i)(?:\b|_)(?:check(?:ed|mark)?|tick|yes|done)(?:\b|_|[0-9])").is_match(&names).then_some("✓")
    }
}
