//! HTML: whole pages, and what the other formats are rendered to.

mod blocks;
mod noise;
mod page;
mod table;

use std::time::Instant;

use html5ever::tendril::TendrilSink;
use scraper::{Html, HtmlTreeSink};

use crate::ingest::limits;
use crate::ingest::part::Part;
pub(crate) use page::WebPage;

pub(super) fn read_fragment(html: &str) -> anyhow::Result<Vec<Part>> {
    blocks::read(parse(&format!("<!doctype html><body>{html}"))?.root_element())
}

/// Parses in pieces and watches the depth, as the parser's time grows with its square.
fn parse(html: &str) -> anyhow::Result<Html> {
    const PIECE_BYTES: usize = 8192;
    let started = Instant::now();
    let mut parser = html5ever::parse_document(HtmlTreeSink::new(Html::new_document()), Default::default());
    let mut rest = html;
    while !rest.is_empty() {
        let (piece, later) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
        parser.process(piece.into());
        rest = later;
        let document = parser.tokenizer.sink.sink.0.borrow();
        limits::check_depth(
            document.tree.nodes().next_back().map_or(0, |newest| newest.ancestors().count()),
        )?;
        limits::check_time(started)?;
    }
    Ok(parser.finish())
}
