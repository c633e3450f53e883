//! Bytes to text, for every file that a person may have saved.

use std::borrow::Cow;
use std::sync::LazyLock;

use anyhow::ensure;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use regex::Regex;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Padding from fixed-width exports, and the colours of text copied from a terminal.
static EXPORT_RESIDUE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x00|\x1b\[[0-9;]*[mK]").expect("the pattern is valid"));

/// Decodes a file, with LF line ends and composed accents.
pub(crate) fn decode(bytes: &[u8]) -> anyhow::Result<String> {
    decode_labelled(bytes, None)
}

/// `label` is what a server or the page itself says the encoding is. Pages are often converted without
/// it being changed, so it counts only for bytes that are not UTF-8 and are valid under it.
pub(crate) fn decode_labelled(bytes: &[u8], label: Option<&str>) -> anyhow::Result<String> {
    let text = unicode(bytes).unwrap_or_else(|| legacy(bytes, label));
    let mut text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']).to_owned();
    let controls = text.bytes().filter(|byte| matches!(byte, 0..=8 | 14..=26 | 28..=31)).count();
    let tolerated = if text.contains('\0') { text.len() / 100 } else { 2 + text.len() / 50 };
    ensure!(controls <= tolerated, "it is a binary file, not text");
    if text.contains(['\0', '\u{1b}']) {
        text = EXPORT_RESIDUE.replace_all(&text, "").into_owned();
    }
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    Ok(if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect() })
}

fn unicode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let utf32 = |unit: fn([u8; 4]) -> u32| {
        let characters = bytes.as_chunks().0.iter().map(|bytes| char::from_u32(unit(*bytes)));
        characters.collect::<Option<String>>().map(Cow::Owned)
    };
    match bytes {
        [0xff, 0xfe, 0, 0, ..] => utf32(u32::from_le_bytes),
        [0, 0, 0xfe, 0xff, ..] => utf32(u32::from_be_bytes),
        [0xff, 0xfe, ..] => Some(UTF_16LE.decode(bytes).0),
        [0xfe, 0xff, ..] => Some(UTF_16BE.decode(bytes).0),
        _ => {
            unmarked_utf16(bytes).unwrap_or(UTF_8).decode_without_bom_handling_and_without_replacement(bytes)
        }
    }
}

/// Latin text in UTF-16 has a zero in every other byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (pairs, _) = bytes[..bytes.len().min(4096)].as_chunks::<2>();
    let is_high =
        |at: usize| pairs.iter().filter(|pair| pair[at] == 0 && pair[1 - at] != 0).count() * 2 > pairs.len();
    [UTF_16BE, UTF_16LE].into_iter().enumerate().find(|(at, _)| is_high(*at)).map(|(_, encoding)| encoding)
}

fn legacy<'a>(bytes: &'a [u8], label: Option<&str>) -> Cow<'a, str> {
    let labelled = label.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    let labelled = labelled.map(Encoding::output_encoding);
    if let Some(text) =
        labelled.and_then(|known| known.decode_without_bom_handling_and_without_replacement(bytes))
    {
        return text;
    }
    if is_mostly_utf8(bytes) {
        let mend = |chunk: std::str::Utf8Chunk| {
            format!("{}{}", chunk.valid(), WINDOWS_1252.decode(chunk.invalid()).0)
        };
        return bytes.utf8_chunks().map(mend).collect();
    }
    let western = WINDOWS_1252.decode_without_bom_handling(bytes).0;
    if reads_as_western(&western) {
        return western;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny).decode_without_bom_handling(bytes).0
}

/// UTF-8 into which another editor has put a few bytes of its own.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let valid: usize =
        bytes.utf8_chunks().map(|chunk| chunk.valid().chars().filter(|c| !c.is_ascii()).count()).sum();
    let invalid: usize = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    valid >= 2 * invalid
}

/// With few accents to go on, the detector takes Norwegian for Baltic and a lone `ñ` for Chinese.
fn reads_as_western(text: &str) -> bool {
    const USUAL: &str = "áàâäåæçéèêëíîïñóòôöøúùûüßÁÅÄÆÉÍÑÓÖØÚÜ¿¡«»ºª°§€£©®™–—‘’“”…•·×\u{a0}";
    let mut runs = text.split(|c: char| c.is_ascii());
    runs.all(|run| run.chars().count() <= 3 && run.chars().all(|c| USUAL.contains(c)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "# Artículo 9\n\nEl año de “prórroga” på én måned.\n";

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let utf16 =
            |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        let marked = format!("\u{feff}{TEXT}");
        for saved in [
            marked.clone().into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(TEXT, u16::to_le_bytes),
            marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
            WINDOWS_1252.encode(TEXT).0.into_owned(),
            TEXT.replace('\n', "\r\n").into_bytes(),
            TEXT.replace('\n', "\r").into_bytes(),
            TEXT.nfd().collect::<String>().into_bytes(),
        ] {
            assert_eq!(decode(&saved).unwrap(), TEXT);
        }
    }

    #[test]
    fn legacy_encodings_are_told_apart() {
        for (encoding, text) in [
            (encoding_rs::GBK, "# 安装\n\n默认端口是八千零八十，可以在配置文件中修改。"),
            (encoding_rs::SHIFT_JIS, "# 設定\n\nこのファイルでポートを変更できます。"),
            (WINDOWS_1252, "contact = 'Spør Bjørn'"),
            (WINDOWS_1252, "año"),
        ] {
            assert_eq!(decode(&encoding.encode(text).0).unwrap(), text);
        }
    }

    #[test]
    fn a_stray_byte_does_not_spoil_utf8() {
        assert_eq!(decode(&[TEXT.as_bytes(), b"it\x92s"].concat()).unwrap(), format!("{TEXT}it’s"));
    }

    #[test]
    fn padding_and_terminal_colours_are_dropped() {
        let saved = format!("{TEXT}\0\x1b[1;32m{TEXT}\x1b[0m");
        assert_eq!(decode(saved.as_bytes()).unwrap(), TEXT.repeat(2));
    }

    #[test]
    fn a_label_counts_only_where_it_can_be_right() {
        assert_eq!(decode_labelled(b"\xe4\xe0", Some("windows-1251")).unwrap(), "да");
        assert_eq!(decode_labelled("año".as_bytes(), Some("iso-8859-1")).unwrap(), "año");
        assert_eq!(decode_labelled(b"a\xf1o", Some("utf-8")).unwrap(), "año");
    }

    #[test]
    fn a_binary_file_is_refused() {
        assert!(
            decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\x08\x06")
                .unwrap_err()
                .to_string()
                .contains("binary")
        );
    }
}
