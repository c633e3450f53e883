//! Mends the slips that leave markup showing although the author's meaning is plain.

use std::borrow::Cow;

use regex::{Captures, Regex};

use super::code::is_within;
use crate::document::inline;
use crate::ingest::formats::indent_of;

/// `line` is outside any code fence.
pub(super) fn mend(line: &str) -> Cow<'_, str> {
    let mut line = Cow::Borrowed(line);
    if indent_of(&line) >= 4 {
        return line;
    }
    // A Mac types a no-break space when Option is still held from the `#`.
    if !line.is_ascii() && regex!(r"^ *(?:#{1,6}|[-*+]|[0-9]+\.)[\u{a0}\u{3000}]").is_match(&line) {
        line = line.replace(['\u{a0}', '\u{3000}'], " ").into();
    }
    if line.contains("**") {
        let padded_bold = regex!(r"^( *(?:[-+] +)?)\*\* *([^*\s](?:[^*]*[^*\s])?)( *)\*\*");
        line = replace_in_prose(&line, padded_bold, |found| {
            format!("{}**{}**{}", &found[1], &found[2], &found[3])
        })
        .into();
    }
    if line.contains("](") {
        let spaced_target = regex!(
            r#"\]\(((?:https?://|#)[^()"'<>]*[^()"'<>\s]|[^()"'<>\s][^()"'<>]*\.(?:mdx?|html|pdf|png|jpe?g|gif|svg))\)"#
        );
        line = replace_in_prose(&line, spaced_target, |found| found[0].replace(' ', "%20")).into();
        let link_in_link = regex!(r"(\[(?:[^\[\]]*[^\[\]!])?)\[([^\[\]]+)\]\([^()]*\)([^\[\]]*\]\()");
        line = replace_in_prose(&line, link_in_link, |found| found.extract::<3>().1.concat()).into();
    }
    line
}

/// Replaces the matches that don't end inside a code span.
pub(super) fn replace_in_prose(line: &str, pattern: &Regex, with: impl Fn(&Captures) -> String) -> String {
    let code = inline::code_ranges(line);
    let replace = |found: &Captures| {
        if is_within(&code, found.get_match().end() - 1) { found[0].to_owned() } else { with(found) }
    };
    pattern.replace_all(line, replace).into_owned()
}
