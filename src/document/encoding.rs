//! Bytes to text, for every file that a person may have saved.

use std::sync::LazyLock;

use anyhow::ensure;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use regex::Regex;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::locale::Language;

/// Decodes a file that belongs to no collection.
pub(crate) fn decode(bytes: &[u8]) -> anyhow::Result<String> {
    decode_in(Language::ENGLISH, None, bytes)
}

/// The text, with LF line ends and composed accents. `charset` is what a server or the page itself declares.
pub(crate) fn decode_in(language: Language, charset: Option<&str>, bytes: &[u8]) -> anyhow::Result<String> {
    let declared = charset.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes()));
    let encoding = declared.unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(Some(country_of(language).as_bytes()), Utf8Detection::Allow)
    });
    let (text, encoding, is_malformed) = encoding.decode(bytes);
    ensure!(
        !text.contains('\0'),
        "it is a binary file, or text in a rare encoding; if it is text, save it as UTF-8"
    );
    ensure!(!is_malformed, "it is marked as {} but is not valid as that; save it as UTF-8", encoding.name());
    Ok(normalised(&text))
}

/// The detector takes its hint as a country's domain, which for most languages is their own code.
fn country_of(language: Language) -> &'static str {
    match language.code() {
        "ar" => "sa",
        "be" => "by",
        "cs" => "cz",
        "da" => "dk",
        "el" => "gr",
        "en" => "uk",
        "et" => "ee",
        "fa" => "ir",
        "he" => "il",
        "ja" => "jp",
        "ko" => "kr",
        "sl" => "si",
        "sr" => "rs",
        "sv" => "se",
        "uk" => "ua",
        "vi" => "vn",
        "zh" => "cn",
        code => code,
    }
}

fn normalised(text: &str) -> String {
    static TERMINAL_COLOUR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*[mK]").expect("the pattern is valid"));
    let mut text = TERMINAL_COLOUR.replace_all(text.trim_start_matches('\u{feff}'), "").into_owned();
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect() }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1252};

    use super::*;

    const TEXT: &str = "# Artículo 9\n\nEl año de “prórroga” på én måned.\n";

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_way_that_editors_save_gives_the_same_text() {
        let marked = format!("\u{feff}{TEXT}");
        for saved in [
            marked.clone().into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            WINDOWS_1252.encode(TEXT).0.into_owned(),
            TEXT.replace('\n', "\r\n").into_bytes(),
            TEXT.replace('\n', "\r").into_bytes(),
            TEXT.nfd().collect::<String>().into_bytes(),
            format!("\x1b[1;32m{TEXT}\x1b[0m").into_bytes(),
        ] {
            assert_eq!(decode(&saved).unwrap(), TEXT);
        }
    }

    #[test]
    fn the_language_tells_older_encodings_apart() {
        let chinese = "# 安装\n\n默认端口是八千零八十，可以在配置文件中修改。";
        for (language, encoding, text) in [
            ("zh", GBK, "安装"),
            ("en", GBK, chinese),
            ("ja", SHIFT_JIS, "# 設定\n\nこのファイルでポートを変更できます。"),
            ("no", WINDOWS_1252, "Spør Bjørn om én måneds leie."),
            ("en", WINDOWS_1252, "contact = 'Spør Bjørn'"),
            ("es", WINDOWS_1252, "año"),
        ] {
            assert_eq!(decode_in(language.parse().unwrap(), None, &encoding.encode(text).0).unwrap(), text);
        }
    }

    #[test]
    fn a_declared_charset_is_followed() {
        assert_eq!(decode_in(Language::ENGLISH, Some("windows-1251"), b"\xe4\xe0").unwrap(), "да");
    }

    #[test]
    fn anything_else_is_refused_with_how_to_save_it() {
        let utf32: Vec<u8> = "\u{feff}Text".chars().flat_map(|c| u32::from(c).to_le_bytes()).collect();
        for (charset, bytes) in [
            (None, b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".to_vec()),
            (None, utf16(TEXT, u16::to_le_bytes)),
            (None, utf32),
            (Some("utf-8"), b"a\xf1o".to_vec()),
        ] {
            let error = decode_in(Language::ENGLISH, charset, &bytes).unwrap_err();
            assert!(error.to_string().contains("save it as UTF-8"), "{error}");
        }
    }
}
