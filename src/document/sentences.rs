//! Splits a paragraph into sentences.
//!
//! Unicode's rules break inside code spans and after abbreviations, and miss a sentence that opens
//! with code, all of which are common in manuals and laws.

use super::inline;

/// A longer run of text is split at a clause, so that every piece can be embedded and quoted whole.
const LONGEST_SENTENCE_CHARS: usize = 1000;

const ABBREVIATIONS: &[&str] = &[
    "al", "approx", "art", "arts", "bl.a", "ca", "cf", "co", "dr", "dra", "dvs", "e.g", "ee", "eq", "f.eks",
    "fig", "i.e", "inc", "jf", "jfr", "jr", "kap", "kl", "kr", "mr", "mrs", "ms", "nr", "núm", "pkt", "prof",
    "sr", "sra", "st", "ud", "uu", "vs",
];

pub(super) fn split(text: &str) -> Vec<&str> {
    let mut code = inline::code_ranges(text).into_iter().peekable();
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, mark) in text.char_indices() {
        while code.next_if(|range| range.end <= at).is_some() {}
        if at < start || !".!?。！？".contains(mark) || code.peek().is_some_and(|range| range.contains(&at))
        {
            continue;
        }
        let rest = text[at + mark.len_utf8()..].trim_start_matches(['"', '\'', ')', '”', '’', '»', '」']);
        if !mark.is_ascii() || (opens_sentence(rest) && (mark != '.' || !is_abbreviated(&text[start..at]))) {
            let end = text.len() - rest.len();
            push_in_pieces(&text[start..end], &mut sentences);
            start = end;
        }
    }
    push_in_pieces(&text[start..], &mut sentences);
    sentences
}

fn opens_sentence(rest: &str) -> bool {
    let next = rest.trim_start();
    next.len() < rest.len()
        && next.starts_with(|first: char| first.is_uppercase() || "`¿¡\"“«(".contains(first))
}

/// Whether the full stop after `before` closes an abbreviation, an initial or a paragraph's number.
fn is_abbreviated(before: &str) -> bool {
    let before = before.trim_start();
    let word = before.rsplit([' ', '(']).next().unwrap_or(before);
    let last_part = word.rsplit('.').next().unwrap_or(word);
    let is_initial = last_part.chars().count() == 1 && last_part.chars().all(char::is_uppercase);
    let is_numbering =
        word.len() == before.len() && word.len() <= 3 && word.chars().all(|c| c.is_ascii_digit());
    is_initial || is_numbering || ABBREVIATIONS.contains(&word.to_lowercase().as_str())
}

fn push_in_pieces<'a>(sentence: &'a str, sentences: &mut Vec<&'a str>) {
    let mut rest = sentence.trim();
    while let Some((limit, _)) = rest.char_indices().nth(LONGEST_SENTENCE_CHARS) {
        let cut = [". ", "; ", ", ", " "]
            .iter()
            .find_map(|mark| rest[..limit].rfind(mark).filter(|&at| at > limit / 3))
            .map_or(limit, |at| at + 1);
        sentences.push(rest[..cut].trim_end());
        rest = rest[cut..].trim_start();
    }
    if !rest.is_empty() {
        sentences.push(rest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_where_a_reader_would() {
        for expected in [
            &["It is 1.5.", "`opt` sets it."][..],
            &["Run `a. B` first.", "Then stop!"],
            &["Some tools, e.g. Make, differ."],
            &["John F. Smith left the U.S. Army."],
            &["1. La duración es libre.", "¿Y la fianza?"],
            &["Se jf. Lov om leie.", "Den gjelder fra 1. januar."],
            &["He said \"stop.\"", "We did."],
        ] {
            assert_eq!(split(&expected.join(" ")), expected);
        }
        assert_eq!(split("这是第一句。这是第二句。"), ["这是第一句。", "这是第二句。"]);
    }

    #[test]
    fn an_endless_sentence_is_cut_at_a_clause() {
        let text = "one more clause, ".repeat(200);
        let pieces = split(&text);
        assert!(pieces.iter().all(|piece| piece.len() <= LONGEST_SENTENCE_CHARS && piece.ends_with(',')));
        assert_eq!(pieces.join(" "), text.trim());
    }
}
