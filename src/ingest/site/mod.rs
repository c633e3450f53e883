//! What a site generator does to a folder of documents: their addresses and their anchors.

mod anchors;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

pub(super) use anchors::Anchors;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Generator {
    MdBook,
    GitHub,
}

/// Brackets are encoded too, since they would end a Markdown link.
pub(super) fn encode_path(path: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    utf8_percent_encode(path, RESERVED).to_string()
}
