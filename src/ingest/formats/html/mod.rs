//! HTML: whole pages, and what the other formats are rendered to.

mod blocks;
mod disclosures;
mod icons;
mod noise;
mod page;
mod table;

use html5ever::tendril::TendrilSink;
use scraper::{Html, HtmlTreeSink};

use crate::document::encoding;
use crate::ingest::limits;
use crate::ingest::part::Part;
use crate::locale::Language;
pub(crate) use page::WebPage;

/// `charset` is the server's, which comes before the page's own.
pub(crate) fn decode(bytes: &[u8], charset: Option<&str>, language: Language) -> anyhow::Result<String> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(2048)]);
    let declared = regex!(r#"(?i)<meta[^>]+charset\s*=\s*["']?([\w-]+)"#).captures(&head);
    encoding::decode_in(language, charset.or(declared.as_ref().map(|found| &found[1])), bytes)
}

pub(super) fn read_fragment(html: &str) -> anyhow::Result<Vec<Part>> {
    blocks::read(parse(&format!("<!doctype html><body>{html}"))?.root_element())
}

/// Parses in pieces and watches the depth, as the parser's time grows with its square.
fn parse(html: &str) -> anyhow::Result<Html> {
    const PIECE_BYTES: usize = 8192;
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
        limits::check_time()?;
    }
    let mut document = parser.finish();
    disclosures::open_all(&mut document);
    Ok(document)
}
