//! Word's documents. Deleted and hidden text and comments are not rendered.

use std::io::Cursor;

use anyhow::{anyhow, ensure};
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
    let rendered = document.to_html();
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
