//! Files' paths, as pages are named and linked.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use unicode_normalization::UnicodeNormalization;

/// A relative path with `/` between its parts, and composed accents even from macOS.
pub(super) fn slashed(path: &Path) -> String {
    path.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/").nfc().collect()
}

/// Brackets are encoded too, since they would end a Markdown link.
pub(super) fn encode_path(path: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    utf8_percent_encode(path, RESERVED).to_string()
}

/// The folder with its closing slash, and the file's name without its extension.
pub(super) fn folder_and_stem(path: &str) -> (&str, &str) {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    (folder, name.rsplit_once('.').map_or(name, |(stem, _)| stem))
}

/// `01-intro` is `intro`, but dates and versions such as `2024-05-news` and `1.2-notes` keep their numbers.
pub(super) fn without_number(name: &str) -> &str {
    let numbered = regex!(r"^[0-9]+\s*[-_.]+\s*([^-_.\s].*)$").captures(name).and_then(|found| found.get(1));
    numbered.filter(|_| !regex!(r"^[0-9]+[-_.][0-9]").is_match(name)).map_or(name, |rest| rest.as_str())
}

/// What stays of each name in a path or address whichever generator publishes it.
pub(super) fn gist(path: &str) -> Vec<String> {
    let path = regex!(r"(?i)\.(?:md|mdx|mdoc|markdown|rst|adoc|ipynb|html?)$").replace(path, "");
    let plain =
        |name| without_number(name).to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != '+', "");
    path.split('/').map(plain).filter(|name| !["", "index", "readme"].contains(&name.as_str())).collect()
}
