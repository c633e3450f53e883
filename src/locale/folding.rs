//! Makes spellings of one word equal.

use unicode_normalization::UnicodeNormalization;

/// Lower case without accents, and Norwegian letters as they are typed on a keyboard without them.
pub(crate) fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let composed = text.nfkc().collect::<String>().to_lowercase();
    let spelled = composed.replace('å', "aa").replace('ø', "oe").replace('æ', "ae").replace('’', "'");
    spelled.nfd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).nfc().collect()
}
