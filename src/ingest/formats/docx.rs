//! Word's documents. Deleted and hidden text, comments, headers and footers are left out.

use std::io::Cursor;

use anyhow::{anyhow, ensure};
use office_oxide::ir::Element;
use office_oxide::{Document, DocumentFormat};

use super::html;
use crate::ingest::limits;
use crate::ingest::outline::Outline;
use crate::ingest::part::Part;

pub(super) fn read(bytes: &[u8]) -> anyhow::Result<Outline> {
    // An encrypted file and one from Word 97 are in the same container.
    ensure!(
        !bytes.starts_with(b"\xd0\xcf\x11\xe0"),
        "it is encrypted, or in Word's old format; save it as DOCX without a password"
    );
    office_oxide::limits::set_max_package_bytes(limits::PDF_BYTES as u64);
    office_oxide::limits::set_max_part_bytes(limits::PDF_BYTES as u64);
    let document = Document::from_reader(Cursor::new(bytes.to_vec()), DocumentFormat::Docx)
        .map_err(|error| anyhow!("it is damaged, or no DOCX ({error})"))?;
    let mut content = document.to_ir();
    for section in &mut content.sections {
        (section.header, section.first_page_header, section.even_page_header) = (None, None, None);
        (section.footer, section.first_page_footer, section.even_page_footer) = (None, None, None);
        section.elements.retain(|element| !is_comment(element));
    }
    let rendered = content.to_html();
    limits::check_size(rendered.len(), limits::TEXT_BYTES)?;
    let mut parts = html::read_fragment(&rendered)?;
    for part in &mut parts {
        // A link can't lead into a file that is downloaded.
        if let Part::Heading { anchor, .. } = part {
            *anchor = None;
        }
    }
    Ok(Outline { title: None, parts })
}

/// A reviewer's comment arrives as an endnote.
fn is_comment(element: &Element) -> bool {
    let Element::Endnote(note) = element else { return false };
    note.author.is_some() || note.marker.as_deref().is_some_and(|marker| marker.starts_with("Comment"))
}
