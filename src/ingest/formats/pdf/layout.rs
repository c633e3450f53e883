//! Lines to headings, paragraphs and code.

use std::collections::{HashMap, HashSet};

use super::columns;
use super::lines::Line;
use crate::document::Block;
use crate::ingest::formats::{text, tidy, unwrap_onto};
use crate::ingest::laws;
use crate::ingest::outline::Outline;
use crate::ingest::part::Part;

pub(super) fn outline(mut pages: Vec<Vec<Line>>) -> Outline {
    drop_running_lines(&mut pages);
    let pages: Vec<Vec<Line>> = pages.iter().map(|lines| columns::arrange(lines)).collect();
    let style = Style::of(&pages);
    let mut outline = Outline::default();
    // The body paragraph that the last page or column ended in the middle of.
    let mut unfinished: Option<usize> = None;
    let mut was_cut_off = false;
    for (number, lines) in (1..).zip(&pages).filter(|(_, lines)| !lines.is_empty()) {
        outline.parts.push(Part::Anchor(format!("page={number}")));
        let largest = lines.iter().map(|line| line.size).fold(0.0, f32::max);
        for group in lines.chunk_by(|line, next| style.continues(line, next)) {
            let (first, mut words) = (&group[0], style.unwrapped(group));
            if words.is_empty() || group[group.len() - 1].has_leader() {
                continue;
            }
            if !first.cells.is_empty() {
                outline.parts.push(Part::Block(table(group)));
            } else if number == 1
                && outline.title.is_none()
                && first.size == largest
                && first.size > 1.25 * style.size
                && lines.len() > group.len()
            {
                outline.title = Some(words);
            } else if let Some(level) = style.heading_level(group, &words) {
                unfinished = None;
                if number == 1
                    && ["abstract", "resumen", "sammendrag"].contains(&words.to_lowercase().as_str())
                {
                    demote_headings(&mut outline.parts);
                }
                outline.parts.push(Part::Heading { level, text: words, anchor: None });
            } else if first.is_fixed && !style.is_fixed {
                outline.parts.push(Part::Block(code(group)));
            } else {
                let is_body = (first.size - style.size).abs() < 0.3;
                if is_body
                    && let Some(Part::Block(Block::Paragraph(open))) =
                        unfinished.take().map(|at| &mut outline.parts[at])
                    && (was_cut_off || words.starts_with(char::is_lowercase))
                {
                    // Only the rest of the sentence moves, so that what follows is cited on its own page.
                    let end =
                        regex!(r"[.!?] \p{Lu}").find(&words).map_or(words.len(), |stop| stop.start() + 1);
                    style.join(open, &words[..end]);
                    words = words[end..].trim_start().to_owned();
                }
                if !words.is_empty() {
                    if is_body && !words.ends_with(['.', '!', '?', ':']) {
                        unfinished = Some(outline.parts.len());
                        was_cut_off = is_cut_off(group)
                            && lines.last().is_some_and(|last| last.y == group[group.len() - 1].y);
                    }
                    outline.parts.push(Part::Block(text::item(&words).unwrap_or(Block::Paragraph(words))));
                }
            }
        }
    }
    outline
}

/// Above a paper's abstract, large type names its authors.
fn demote_headings(parts: &mut [Part]) {
    for part in parts {
        if let Part::Heading { text, .. } = part {
            *part = Part::Block(Block::Paragraph(std::mem::take(text)));
        }
    }
}

/// Whether a paragraph's last line is as long as its others, as when a page ends in the middle of it.
fn is_cut_off(group: &[Line]) -> bool {
    matches!(group, [.., before, last] if (last.right - before.right).abs() < 0.5 * last.size && last.text.ends_with(char::is_lowercase))
}

/// Page numbers, and the headers and footers that pages have in common.
fn drop_running_lines(pages: &mut [Vec<Line>]) {
    let shape =
        |line: &Line| (regex!("[0-9]+").replace_all(&line.text, "#").into_owned(), line.y.round() as i32);
    let edges = |lines: &[Line]| {
        let heights = lines.iter().map(|line| line.y);
        (heights.clone().fold(f32::MAX, f32::min) + 1.0, heights.fold(f32::MIN, f32::max) - 1.0)
    };
    let mut repeats: HashMap<_, usize> = HashMap::new();
    for lines in pages.iter() {
        let (bottom, top) = edges(lines);
        for line in lines.iter().filter(|line| line.y <= bottom || line.y >= top) {
            *repeats.entry(shape(line)).or_default() += 1;
        }
    }
    let least = (pages.len() / 4).clamp(3, 10).min(pages.len().max(2));
    for lines in pages {
        let (bottom, top) = edges(lines);
        // A header stands apart from the text and is no sentence, which tells it from the first line of a form letter.
        let is_running = |line: &Line| {
            let is_number =
                regex!(r"(?i)^(?:page |página |side )?[-– ]*[0-9]{1,4}(?: ?(?:of|de|av|/) ?[0-9]+)?[-– ]*$")
                    .is_match(&line.text);
            let is_apart = || {
                lines.iter().all(|other| {
                    (other.y - line.y).abs() <= 1.0 || (other.y - line.y).abs() > 1.8 * line.size
                })
            };
            let is_repeated = || {
                repeats.get(&shape(line)).is_some_and(|count| *count >= least)
                    && laws::heading_level(&line.text).is_none()
            };
            (line.y <= bottom || line.y >= top)
                && (is_number
                    || (lines.len() > 1 && !line.text.ends_with('.') && is_repeated() && is_apart()))
        };
        let mut running = lines.iter().map(is_running).collect::<Vec<_>>().into_iter();
        lines.retain(|_| running.next() == Some(false));
    }
}

/// What is usual in a document.
struct Style {
    size: f32,
    /// From one line of a paragraph to the next, as a share of the size.
    spacing: f32,
    is_fixed: bool,
    is_bold: bool,
    /// Its words, with their hyphens, apart from the halves of those that a line's end has broken.
    words: HashSet<String>,
}

impl Style {
    fn of(pages: &[Vec<Line>]) -> Self {
        let lines = || pages.iter().flatten();
        let mostly =
            |has: fn(&Line) -> bool| lines().filter(|line| has(line)).count() * 10 > lines().count() * 8;
        let size = commonest(lines().map(|line| (line.size, line.text.len()))).unwrap_or(10.0);
        let pairs = pages
            .iter()
            .flat_map(|lines| lines.windows(2))
            .filter(|pair| !pair[0].is_fixed && (pair[0].size - size).abs() < 0.3);
        let steps = pairs
            .map(|pair| ((pair[0].y - pair[1].y) / size, 1))
            .filter(|(step, _)| (0.8..2.5).contains(step));
        let text = lines().map(|line| line.text.to_lowercase()).collect::<Vec<_>>().join("\n");
        let words = regex!(r"\w+(?:-\n?\w+)?")
            .find_iter(&text)
            .map(|word| word.as_str())
            .filter(|word| !word.contains('\n'));
        Self {
            size,
            spacing: commonest(steps).unwrap_or(1.2),
            is_fixed: mostly(|line| line.is_fixed),
            is_bold: mostly(|line| line.is_bold),
            words: words.map(str::to_owned).collect(),
        }
    }

    /// Whether `next` is in the same block as `line`.
    fn continues(&self, line: &Line, next: &Line) -> bool {
        if !line.cells.is_empty() || !next.cells.is_empty() {
            return line.cells.len() == next.cells.len();
        }
        let step = (line.y - next.y) / line.size;
        if line.is_fixed && next.is_fixed && !self.is_fixed {
            return (0.0..3.0 * self.spacing).contains(&step);
        }
        let has_ended = line.text.ends_with(['.', '!', '?', ':']);
        let is_alike = (line.size - next.size).abs() < 0.08 * line.size
            && line.is_bold == next.is_bold
            && (line.is_fixed == next.is_fixed || !has_ended);
        let is_new = has_ended
            && (next.left > line.left + 0.8 * line.size || line.right < next.right - 6.0 * line.size);
        let stands_alone = text::item(&next.text).is_some()
            || [line, next].iter().any(|line| laws::heading_level(&line.text).is_some());
        is_alike && (0.0..self.spacing.max(1.2) * 1.15).contains(&step) && !is_new && !stands_alone
    }

    fn heading_level(&self, group: &[Line], words: &str) -> Option<u8> {
        let (first, is_short) = (&group[0], group.len() <= 2 && words.chars().count() <= 120);
        let is_marked = first.size > 1.12 * self.size
            || (first.is_bold && !self.is_bold && first.size > 0.85 * self.size);
        if !is_short
            || !is_marked
            || (first.has_columns && first.size <= 1.12 * self.size)
            || words.chars().filter(|c| c.is_alphabetic()).count() < 2
        {
            return None;
        }
        if let Some(level) = laws::heading_level(words) {
            return Some(level);
        }
        let numbered = regex!(r"^(?:[0-9]{1,2}|[A-Z])((?:\.[0-9]{1,2})*)\.? \S").captures(words);
        let by_size = if first.size > 1.12 * self.size { 2 } else { 6 };
        let level = numbered.map_or(by_size, |number| 2 + number[1].matches('.').count().min(3) as u8);
        (!words.ends_with(['.', ',', ';'])).then_some(level)
    }

    fn unwrapped(&self, group: &[Line]) -> String {
        let mut words = String::new();
        for line in group {
            self.join(&mut words, &line.text);
        }
        tidy(&words)
    }

    fn join(&self, words: &mut String, next: &str) {
        let Some(start) =
            words.strip_suffix(['-', '\u{ad}']).filter(|start| start.ends_with(char::is_alphanumeric))
        else {
            return unwrap_onto(words, next);
        };
        let token = start.rsplit(' ').next().unwrap_or_default();
        let is_gap = |c: char| !c.is_alphanumeric();
        let (first, second) =
            (token.rsplit(is_gap).next().unwrap_or_default(), next.split(is_gap).next().unwrap_or_default());
        let knows = |word: &str| self.words.contains(&word.to_lowercase());
        // A flag, a path or an address is never broken with a hyphen that it doesn't have.
        let is_literal = regex!(r"^\W*-|[/_=@]|\w[.-]\w").is_match(token);
        let is_compound = [first, second].iter().all(|half| half.chars().count() >= 4 && knows(half));
        let is_own = knows(&format!("{first}-{second}"))
            || token.starts_with('-')
            || (!knows(&format!("{first}{second}")) && (is_literal || is_compound));
        if words.ends_with('\u{ad}')
            || (next.starts_with(char::is_lowercase) && start.ends_with(char::is_alphabetic) && !is_own)
        {
            words.pop();
        }
        words.push_str(next);
    }
}

/// The value with the most weight, to a tenth.
fn commonest(weighted: impl Iterator<Item = (f32, usize)>) -> Option<f32> {
    let mut weights: HashMap<i32, usize> = HashMap::new();
    for (value, weight) in weighted {
        *weights.entry((value * 10.0).round() as i32).or_default() += weight;
    }
    weights
        .into_iter()
        .max_by_key(|(value, weight)| (*weight, -i64::from(*value)))
        .map(|(value, _)| value as f32 / 10.0)
}

/// With two columns and no bold, the first row is as likely to be a fact as a header.
fn table(group: &[Line]) -> Block {
    let mut rows: Vec<Vec<String>> =
        group.iter().map(|row| row.cells.iter().map(|cell| tidy(cell)).collect()).collect();
    let is_bolder = group[0].is_bold && !group.iter().all(|row| row.is_bold);
    let is_of_names =
        rows[0].len() > 2 && rows[0][1..].iter().all(|cell| cell.starts_with(char::is_alphabetic));
    let header = if is_bolder || is_of_names { rows.remove(0) } else { Vec::new() };
    Block::Table { header, rows }
}

fn code(group: &[Line]) -> Block {
    let margin = group.iter().map(|line| line.left).fold(f32::MAX, f32::min);
    let indented = |line: &Line| {
        " ".repeat(((line.left - margin) / (0.55 * line.size)).round().min(80.0) as usize) + &line.text
    };
    Block::Code { language: String::new(), text: group.iter().map(indented).collect::<Vec<_>>().join("\n") }
}
