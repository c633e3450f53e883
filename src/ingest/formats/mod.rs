//! One reader for each format. Each gives an [`Outline`](super::outline::Outline).

mod html;
pub(super) mod markdown;
pub(super) mod text;

pub(crate) use markdown::markdown_blocks;

/// One space for each run of white space, and none of the characters that take no room.
fn tidy(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !tidy.is_empty() && !tidy.ends_with(' ') {
            tidy.push(' ');
        }
        tidy.extend(word.chars().filter(|&c| !is_invisible(c)));
    }
    tidy.truncate(tidy.trim_end().len());
    tidy
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
}
