//! PDF, page by page. lopdf parses the file; where its glyphs stand tells us the lines, paragraphs and headings.

mod columns;
mod font;
mod layout;
mod lines;
mod painter;

use anyhow::{Context, ensure};
use lopdf::{Document, LoadOptions, Object};

use super::tidy;
use crate::ingest::limits;
use crate::ingest::outline::Outline;
use painter::Painter;

const ENCRYPTED: &str = "it is encrypted; save a copy without a password";

pub(super) fn read(bytes: &[u8]) -> anyhow::Result<Outline> {
    let loaded =
        Document::load_mem_with_options(bytes, LoadOptions::with_max_decompressed_size(limits::TEXT_BYTES));
    let document = loaded.map_err(|error| {
        let is_encrypted = bytes.windows(8).any(|word| word == b"/Encrypt");
        anyhow::anyhow!(if is_encrypted {
            ENCRYPTED.to_owned()
        } else {
            format!("it is damaged, or no PDF ({error})")
        })
    })?;
    ensure!(!document.is_encrypted(), ENCRYPTED);
    let ids: Vec<_> = document.page_iter().take(limits::PDF_PAGES + 1).collect();
    ensure!(!ids.is_empty(), "it is damaged: it has no pages");
    ensure!(ids.len() <= limits::PDF_PAGES, "it has more than {} pages; split it", limits::PDF_PAGES);

    let mut painter = Painter::new(&document);
    let mut pages = Vec::new();
    for (number, id) in (1..).zip(ids) {
        pages.push(lines::of(painter.page(id).with_context(|| format!("page {number}"))?));
    }
    let mut outline = layout::outline(pages);
    ensure!(
        !outline.parts.is_empty(),
        "it holds no text, as a scanned document doesn't; run it through OCR first"
    );
    outline.title = outline.title.or_else(|| declared_title(&document));
    Ok(outline)
}

/// Programs often put the file's name here.
fn declared_title(document: &Document) -> Option<String> {
    let info = document.trailer.get_deref(b"Info", document).and_then(Object::as_dict).ok()?;
    let title = tidy(&lopdf::decode_text_string(info.get_deref(b"Title", document).ok()?).ok()?);
    Some(title).filter(|title| !title.is_empty() && !regex!(r"(?i)\.[a-z]{3,4}$|^untitled").is_match(title))
}
