//! What Jekyll's Markdown has beyond CommonMark, apart from the attribute lists that others share.

use std::borrow::Cow;

use super::code::replace_outside;
use super::fences::Fences;
use crate::ingest::formats::indent_of;

/// HTML goes on over empty lines, which loops leave many of, and what is indented in it is no code.
pub(super) fn with_whole_html(text: &str) -> String {
    let (mut whole, mut fences) = (String::with_capacity(text.len()), Fences::default());
    let (mut is_html, mut follows_gap) = (false, true);
    for line in text.lines() {
        if !fences.is_code(line) && !line.trim().is_empty() {
            if follows_gap && is_html && indent_of(line) >= 4 {
                whole.truncate(whole.trim_end().len());
                whole.push('\n');
            } else if follows_gap {
                is_html = regex!(r"^ {0,3}</?(?:div|dl|ol|table|tbody|tr|ul)\b").is_match(line);
            }
            is_html &= !line.contains("markdown=") && !regex!(r"^</\w+>").is_match(line);
        }
        is_html &= !fences.is_open();
        follows_gap = line.trim().is_empty();
        whole.extend([line, "\n"]);
    }
    whole
}

pub(super) fn plain(text: &str) -> Cow<'_, str> {
    if !text.contains("{:") {
        return text.into();
    }
    // The item above `{:toc}` only holds its place.
    let unseen = regex!(
        r"(?ms)\{::comment\}.*?\{:/(?:comment)?\}|^[^\n]*\n *\{: *toc[^}\n]*\}|\{::[^}\n]*\}|\{:/\w*\}"
    );
    let text = replace_outside(text, unseen, |_| String::new());
    let id_below_heading = regex!(r"(?m)^(#{1,6} [^\n]*[^}\n])\n\{:[^}\n]*?(#[^\s}]+)[^}\n]*\}");
    replace_outside(&text, id_below_heading, |found| format!("{} {{{}}}", &found[1], &found[2])).into()
}
