//! What Jekyll's Markdown has beyond CommonMark, apart from the attribute lists that others share.

use std::borrow::Cow;

use super::code::replace_outside;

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
