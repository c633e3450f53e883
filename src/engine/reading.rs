//! A whole page, for an agent that wants more than an excerpt.

use serde::Serialize;

use super::Engine;
use super::addresses::section_url;
use crate::document::lay_out;
use crate::retrieve::{gives_orders, without_orders, without_unknown_links};

/// About 5,000 tokens.
const MOST_CHARS: usize = 20_000;

#[derive(Serialize)]
pub(crate) struct PageText {
    page: String,
    title: String,
    url: Option<String>,
    /// As Markdown.
    text: String,
    /// Where to go on, if there is more.
    next_offset: Option<usize>,
}

impl Engine {
    /// From the character `offset` on. Its reader is an LLM, so what gives orders to one is left out.
    pub(crate) fn read(&self, path: &str, offset: usize) -> Option<PageText> {
        let snapshot = self.indexed();
        let (page, mut parts) = (snapshot.page(path)?, Vec::new());
        for section in page.passages.chunk_by(|first, second| first.section == second.section) {
            let trail = &section[0].trail;
            let heading = trail.last().filter(|heading| !gives_orders(heading));
            parts.extend(heading.map(|heading| format!("#{} {heading}", "#".repeat(trail.len().min(5)))));
            let units: Vec<_> = section.iter().flat_map(|passage| passage.units.clone()).collect();
            let mut units = without_orders(&units);
            if page.is_thread() {
                units = units.into_iter().map(|unit| without_unknown_links(unit, &snapshot)).collect();
            }
            parts.push(lay_out(&units, |_, unit| unit.to_string()));
        }
        if let Some(provenance) = page.provenance {
            parts.insert(0, format!("({})", provenance.in_english()));
        }
        let whole = parts.join("\n\n");
        let mut rest = whole.chars().skip(offset);
        Some(PageText {
            page: page.path.clone(),
            title: page.title.clone(),
            url: page
                .link
                .as_deref()
                .and_then(|link| section_url(self.settings().docs_url.as_deref(), link, None)),
            text: rest.by_ref().take(MOST_CHARS).collect(),
            next_offset: rest.next().map(|_| offset + MOST_CHARS),
        })
    }
}
