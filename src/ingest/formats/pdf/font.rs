//! What a font's codes mean, and how wide their glyphs are.

use std::collections::HashMap;

use lopdf::{Dictionary, Document, Encoding, Object};

use crate::ingest::limits;

pub(super) struct Font<'a> {
    encoding: Option<Encoding<'a>>,
    /// Codes that the font's own program, or a glyph's name, explains better than `encoding`.
    known: HashMap<u16, String>,
    pub code_bytes: usize,
    /// As shares of the font's size.
    widths: HashMap<u16, f32>,
    default_width: f32,
    pub is_bold: bool,
    pub is_fixed: bool,
}

impl<'a> Font<'a> {
    pub(super) fn new(font: &'a Dictionary, document: &'a Document) -> Self {
        let get = |from: &'a Dictionary, key: &[u8]| from.get_deref(key, document).ok();
        let array =
            |from, key| get(from, key).and_then(|found| found.as_array().ok()).map_or(&[][..], Vec::as_slice);
        let number = |object: &Object| document.dereference(object).ok()?.1.as_float().ok();
        let name = get(font, b"BaseFont")
            .and_then(|name| name.as_name().ok())
            .map(String::from_utf8_lossy)
            .unwrap_or_default();
        let descendant = array(font, b"DescendantFonts")
            .first()
            .and_then(|first| document.dereference(first).ok()?.1.as_dict().ok());
        let scale = array(font, b"FontMatrix").first().and_then(number).unwrap_or(0.001);
        let is_fixed = regex!(
            r"(?i)mono(?:[^t]|$)|courier|consol|menlo|typewriter|cm(?:i|sl)?tt|sf(?:tt|it|st)|txtt|nimbusmon"
        )
        .is_match(&name);

        let mut widths = HashMap::new();
        let first = get(font, b"FirstChar").and_then(number).unwrap_or(0.0) as u16;
        widths.extend(
            (first..=u16::MAX)
                .zip(array(font, b"Widths"))
                .filter_map(|(code, width)| Some((code, number(width)? * scale))),
        );
        // `first [widths]` or `first last width`
        let mut runs = descendant.map_or(&[][..], |descendant| array(descendant, b"W"));
        while let [first, second, rest @ ..] = runs {
            let first = number(first).unwrap_or(0.0) as u16;
            if let Ok((_, Object::Array(listed))) = document.dereference(second) {
                widths.extend(
                    (first..=u16::MAX)
                        .zip(listed)
                        .filter_map(|(code, width)| Some((code, number(width)? * scale))),
                );
                runs = rest;
            } else {
                let (last, width) =
                    (number(second).unwrap_or(0.0) as u16, rest.first().and_then(number).unwrap_or(0.0));
                widths.extend((first..=last).map(|code| (code, width * scale)));
                runs = rest.get(1..).unwrap_or_default();
            }
        }
        let default_width = match descendant {
            Some(descendant) => get(descendant, b"DW").and_then(number).unwrap_or(1000.0) * scale,
            None if is_fixed => 0.6,
            None => 0.5,
        };
        Self {
            encoding: font
                .get_font_encoding_with_limit(document, limits::TEXT_BYTES)
                .ok()
                .filter(|encoding| descendant.is_none() || !matches!(encoding, Encoding::OneByteEncoding(_))),
            known: if font.has(b"ToUnicode") { HashMap::new() } else { named_glyphs(font, document) },
            code_bytes: if descendant.is_some() { 2 } else { 1 },
            widths,
            default_width,
            is_bold: regex!(r"(?i)bold|black|cmbx|sfbx|-medi").is_match(&name),
            is_fixed,
        }
    }

    /// The text and width of one code.
    pub(super) fn glyph(&self, bytes: &[u8]) -> (String, f32) {
        let code = bytes.iter().fold(0, |code, byte| code << 8 | u16::from(*byte));
        let text =
            self.known.get(&code).cloned().or_else(|| self.encoding.as_ref()?.bytes_to_string(bytes).ok());
        (
            text.unwrap_or_default().replace('\u{fffd}', ""),
            self.widths.get(&code).copied().unwrap_or(self.default_width),
        )
    }
}

/// The codes that are given by name: in `/Differences`, or in the font's program as TeX's fonts do.
///
/// lopdf reads no programs, and gives up on all of `/Differences` at one name that it doesn't know.
fn named_glyphs(font: &Dictionary, document: &Document) -> HashMap<u16, String> {
    let inner = |from: &Dictionary, key: &[u8]| from.get_deref(key, document).ok().cloned();
    let mut names: Vec<(u16, String)> = Vec::new();
    if !font.has(b"Encoding")
        && let Some(Object::Dictionary(descriptor)) = inner(font, b"FontDescriptor")
        && let Some(Object::Stream(program)) = inner(&descriptor, b"FontFile")
        && let Ok(program) = program.get_plain_content_with_limit(limits::TEXT_BYTES)
    {
        let program = String::from_utf8_lossy(&program);
        let entries = regex!(r"dup ([0-9]+) ?/([\w.]+) put").captures_iter(&program);
        names.extend(entries.filter_map(|entry| Some((entry[1].parse().ok()?, entry[2].to_owned()))));
    }
    if let Some(Object::Dictionary(encoding)) = inner(font, b"Encoding")
        && let Some(Object::Array(differences)) = inner(&encoding, b"Differences")
    {
        let mut code = 0;
        for entry in differences {
            if let Ok(name) = entry.as_name() {
                names.push((code, String::from_utf8_lossy(name).into_owned()));
            }
            code = entry.as_i64().map_or(code.wrapping_add(1), |next| next as u16);
        }
    }
    names.into_iter().take(1024).filter_map(|(code, name)| Some((code, text_of(&name, document)?))).collect()
}

/// What a glyph's name stands for. lopdf's list of names can be reached only through an encoding.
fn text_of(name: &str, document: &Document) -> Option<String> {
    let part = |name: &str| {
        if let Some(code) = name.strip_prefix("uni").and_then(|hex| u32::from_str_radix(hex, 16).ok()) {
            return char::from_u32(code).map(String::from);
        }
        let differences = Dictionary::from_iter([(
            "Differences",
            Object::Array(vec![0.into(), Object::Name(name.into())]),
        )]);
        let font =
            Dictionary::from_iter([("Type", Object::Name("Font".into())), ("Encoding", differences.into())]);
        font.get_font_encoding(document).ok()?.bytes_to_string(&[0]).ok().filter(|text| !text.is_empty())
    };
    name.split('.').next()?.split('_').map(part).collect()
}
