//! Glyphs to lines, in the order that they were drawn, which is nearly always the order of reading.

use unicode_normalization::UnicodeNormalization;

use super::painter::Glyph;

/// A gap wider than this share of the font's size parts two words. Kerning stays well below it.
const SPACE: f32 = 0.15;
/// And one wider than this may part two columns.
const GUTTER: f32 = 1.2;

#[derive(Clone)]
pub(super) struct Line {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub y: f32,
    pub size: f32,
    pub is_bold: bool,
    pub is_fixed: bool,
    /// Whether it has gaps as wide as those of a table's row.
    pub has_columns: bool,
    /// What stands between its wide gaps, if it has any.
    pub pieces: Vec<Line>,
    /// If it is a table's row, the text under each column.
    pub cells: Vec<String>,
}

impl Line {
    /// Whether dots lead to a page's number, as in a table of contents.
    pub(super) fn has_leader(&self) -> bool {
        regex!(r"(?:\. ?){5,} *[0-9]+$").is_match(&self.text)
    }
}

pub(super) fn of(mut glyphs: Vec<Glyph>) -> Vec<Line> {
    // What runs another way than the page's text is a stamp in the margin or the label of an axis.
    let turn = (0..4).max_by_key(|turn| glyphs.iter().filter(|glyph| glyph.turn == *turn).count());
    glyphs.retain(|glyph| Some(glyph.turn) == turn);
    let on_one_line = |glyph: &Glyph, next: &Glyph| {
        let size = glyph.size.max(next.size);
        (next.y - glyph.y).abs() < 0.65 * size && next.x > glyph.x - 2.0 * size
    };
    glyphs
        .chunk_by(on_one_line)
        .filter_map(|glyphs| Some(Line { pieces: pieces(glyphs), ..line(glyphs)? }))
        .collect()
}

fn pieces(glyphs: &[Glyph]) -> Vec<Line> {
    let (mut pieces, mut start, mut inked_to) = (Vec::new(), 0, None::<f32>);
    for (at, glyph) in glyphs.iter().enumerate().filter(|(_, glyph)| !glyph.text.trim().is_empty()) {
        if inked_to.is_some_and(|end| glyph.x - end > GUTTER * glyph.size) {
            pieces.extend(line(&glyphs[std::mem::replace(&mut start, at)..at]));
        }
        inked_to = Some(glyph.x + glyph.width);
    }
    if !pieces.is_empty() {
        pieces.extend(line(&glyphs[start..]));
    }
    pieces
}

fn line(glyphs: &[Glyph]) -> Option<Line> {
    let mut inked: Vec<&Glyph> = glyphs.iter().filter(|glyph| !glyph.text.trim().is_empty()).collect();
    let (left, right) = (inked.first()?.x, inked.last().map(|last| last.x + last.width)?);
    let (is_bold, is_fixed) =
        (inked.iter().all(|glyph| glyph.is_bold || glyph.is_fixed), inked.iter().all(|glyph| glyph.is_fixed));
    inked.sort_by(|one, other| one.size.total_cmp(&other.size));
    let Glyph { y, size, .. } = *inked[inked.len() * 2 / 3];

    let (mut text, mut accent) = (String::new(), None);
    for (at, glyph) in glyphs.iter().enumerate() {
        let before = at.checked_sub(1).map(|at| &glyphs[at]);
        let gap = before.map_or(0.0, |before| glyph.x - before.x - before.width);
        let is_raised = |glyph: &Glyph| glyph.size < 0.85 * size && glyph.y > y + 0.2 * size;
        if gap > SPACE * size {
            let spaces = if is_fixed { (gap / glyph.width).round().clamp(1.0, 40.0) as usize } else { 1 };
            text.push_str(&" ".repeat(spaces));
        } else if is_raised(glyph)
            && before.is_some_and(|before| !is_raised(before))
            && text.ends_with(char::is_alphanumeric)
        {
            text.push('^');
        } else if !is_raised(glyph) && at < 4 && before.is_some_and(is_raised) {
            text.push(' ');
        }
        // TeX draws an accent, steps back, and draws the letter under it.
        let is_over_next = glyphs.get(at + 1).is_some_and(|next| next.x < glyph.x + 0.5 * glyph.width);
        match combining(&glyph.text).filter(|_| is_over_next) {
            Some(mark) => accent = Some(mark),
            None if accent.is_some() => {
                text.extend(glyph.text.replace('ı', "i").chars().chain(accent.take()))
            }
            None if glyph.text.starts_with(|c| ('\u{fb00}'..='\u{fb06}').contains(&c)) => {
                text.extend(glyph.text.nfkc())
            }
            None => text.push_str(&glyph.text),
        }
    }
    Some(Line {
        text: text.trim().nfc().collect(),
        left,
        right,
        y,
        size,
        is_bold: is_bold && !is_fixed,
        is_fixed,
        // The gap after a heading's number doesn't count.
        has_columns: glyphs.windows(2).skip(8).any(|pair| pair[1].x - pair[0].x - pair[0].width > 2.0 * size),
        pieces: Vec::new(),
        cells: Vec::new(),
    })
}

fn combining(accent: &str) -> Option<char> {
    Some(match accent {
        "`" => '\u{300}',
        "´" => '\u{301}',
        "ˆ" => '\u{302}',
        "˜" => '\u{303}',
        "¨" => '\u{308}',
        "˚" => '\u{30a}',
        "ˇ" => '\u{30c}',
        "¸" => '\u{327}',
        _ => return None,
    })
}
