//! Bytes to text, for every file that a person may have saved.

use unicode_normalization::UnicodeNormalization;

/// Decodes a file, with LF line ends and composed accents.
pub(crate) fn decode(bytes: &[u8]) -> anyhow::Result<String> {
    let text = std::str::from_utf8(bytes)?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").nfc().collect())
}
