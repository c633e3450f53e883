//! Makes headings of a law's articles, so that they are cited by number however the law was saved.

use super::part::Part;
use crate::document::Block;

/// Below every heading that a format can have.
const DIVISION_LEVEL: u8 = 7;
const ARTICLE_LEVEL: u8 = 9;

pub(super) fn mark_articles(parts: &mut [Part]) {
    let level = |part: &Part| match part {
        Part::Block(Block::Paragraph(text) | Block::Term(text)) => heading_level(text),
        _ => None,
    };
    let (mut is_marked, mut outermost) = (false, ARTICLE_LEVEL);
    for part in parts.iter_mut() {
        if let Part::Heading { text, level, .. } = part {
            match heading_level(text) {
                // Closing provisions follow the last division, and are no part of it.
                Some(ARTICLE_LEVEL) if text.starts_with("Disposición") => *level = outermost.min(*level),
                Some(..ARTICLE_LEVEL) if *level > 1 => outermost = outermost.min(*level),
                _ => {}
            }
            // Often published with the number run into the name: `§ 1-1.Scope`.
            if text.starts_with('§') {
                *text = regex!(r"^(§[^.]{1,12}\.)([^\s\d])").replace(text, "$1 $2").into_owned();
            }
            is_marked |= heading_level(text) == Some(ARTICLE_LEVEL);
        }
    }
    // One such line is a mention, and in a law that has its headings they are quotations of other laws.
    if is_marked || parts.iter().filter(|part| level(part) == Some(ARTICLE_LEVEL)).count() < 2 {
        return;
    }
    for part in parts {
        if let (Some(level), Part::Block(Block::Paragraph(text) | Block::Term(text))) =
            (level(part), &mut *part)
        {
            let level = if text.starts_with("Disposición") { DIVISION_LEVEL } else { level };
            *part = Part::Heading { level, text: std::mem::take(text), anchor: None };
        }
    }
}

/// The level of a line that names an article or a division, and says nothing more.
pub(super) fn heading_level(line: &str) -> Option<u8> {
    if line.len() > 160 || !line.starts_with(['A', '§', 'D', 'T', 'C', 'K']) {
        return None;
    }
    let article = regex!(
        r"^(?:(?:Art[íi]culo|ART[ÍI]CULO|Article|ARTICLE|Art\.|§) ?[0-9][0-9-]*(?: ?[a-z]| bis| ter| qu[aá]ter)?|Disposición (?:adicional|transitoria|derogatoria|final)(?: [a-záéíóú]+)?)(?:[.:º°]*|(?:[.:º°]+ ?| | [-–—] )[A-ZÁÉÍÓÚÆØÅ(](?:[^.]|\.[^ ])*\.?)$"
    );
    let division = regex!(
        r"^(?:(T[ÍI]TULO|Título|TITLE)|CAP[ÍI]TULO|Capítulo|CHAPTER|Chapter|Kapittel) [IVXLC0-9]+(?:[.:]?|[.:]? [A-ZÁÉÍÓÚÆØÅ][^.]*\.?)$"
    );
    if article.is_match(line) {
        return Some(ARTICLE_LEVEL);
    }
    division.captures(line).map(|found| DIVISION_LEVEL + u8::from(found.get(1).is_none()))
}
