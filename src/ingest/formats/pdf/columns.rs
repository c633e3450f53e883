//! Lines that reach across gutters: columns of prose that were drawn row by row, or a table.

use std::ops::Range;

use super::lines::Line;

/// More would be no table for people to read, and the work grows with their square.
const MOST_COLUMNS: usize = 40;

/// Prose is put one column after the other, and a table's lines get their cells.
pub(super) fn arrange(lines: &[Line]) -> Vec<Line> {
    let (mut arranged, mut rest) = (Vec::new(), lines);
    while let [first, ..] = rest {
        let (length, columns) = run(rest);
        let (lines, cells) = (&rest[..length], cells(&rest[..length], &columns));
        let taken = if lines.iter().filter(|line| is_parted(line)).count() < 2 {
            arranged.push(first.clone());
            1
        } else if cells.iter().all(|column| is_prose(column)) {
            arranged.extend(cells.into_iter().flatten().cloned());
            length
        } else {
            // A short line below the table is the next paragraph, unless it goes on from a cell.
            let is_row = |line: &Line| {
                is_parted(line) || line.left >= columns[0].end || line.text.starts_with(char::is_lowercase)
            };
            let length = lines.iter().rposition(is_row).map_or(1, |last| last + 1);
            arranged.extend(rows(&lines[..length], &columns));
            length
        };
        rest = &rest[taken..];
    }
    arranged
}

/// The gap after a bullet or a number parts nothing, and nor do those that align code.
fn is_parted(line: &Line) -> bool {
    let is_marker = |piece: &Line| {
        regex!(r"^(?:\W|\(?(?:[0-9A-Z]{1,2}(?:\.[0-9]+)*|[a-z]|[ivx]+)[.)]?|\[[^\]]+\]|§ ?\S+)$")
            .is_match(&piece.text)
    };
    !line.is_fixed
        && (2..=MOST_COLUMNS).contains(&line.pieces.len())
        && !(line.pieces.len() == 2 && is_marker(&line.pieces[0]))
}

fn pieces(line: &Line) -> &[Line] {
    if is_parted(line) { &line.pieces } else { std::slice::from_ref(line) }
}

/// How many lines, from the first, leave the same gutters free, and the columns between those.
fn run(lines: &[Line]) -> (usize, Vec<Range<f32>>) {
    let (mut length, mut columns) = (0, Vec::<Range<f32>>::new());
    for (at, line) in lines.iter().enumerate() {
        let is_near = !line.has_leader()
            && at.checked_sub(1).map_or(is_parted(line), |before| {
                (lines[before].y - line.y).abs() < 3.5 * line.size
                    && (line.size - lines[0].size).abs() < 0.25 * line.size
            });
        let mut all: Vec<_> =
            columns.iter().cloned().chain(pieces(line).iter().map(|piece| piece.left..piece.right)).collect();
        all.sort_by(|one, other| one.start.total_cmp(&other.start));
        all.dedup_by(|later, earlier| {
            let touches = later.start < earlier.end + 0.5 * line.size;
            earlier.end = if touches { earlier.end.max(later.end) } else { earlier.end };
            touches
        });
        if !is_near || all.len() < columns.len().max(pieces(line).len()) || all.len() > MOST_COLUMNS {
            break;
        }
        (length, columns) = (at + 1, all);
    }
    (length, columns)
}

fn column_of(piece: &Line, columns: &[Range<f32>]) -> usize {
    columns.iter().rposition(|column| column.start <= piece.left).unwrap_or(0)
}

/// The pieces in each column.
fn cells<'a>(lines: &'a [Line], columns: &[Range<f32>]) -> Vec<Vec<&'a Line>> {
    let mut cells = vec![Vec::new(); columns.len()];
    for piece in lines.iter().flat_map(pieces) {
        cells[column_of(piece, columns)].push(piece);
    }
    cells
}

/// Its lines are long, and its sentences run from one into the next.
fn is_prose(column: &[&Line]) -> bool {
    let words: usize = column.iter().map(|line| line.text.split_whitespace().count()).sum();
    let runs_on = |pair: &&[&Line]| {
        !pair[0].text.ends_with(['.', '!', '?']) && !pair[1].text.starts_with(char::is_uppercase)
    };
    words >= 4 * column.len() && 3 * column.windows(2).filter(runs_on).count() >= column.len() - 1
}

/// One line for each row, into which its wrapped cells are joined.
fn rows(lines: &[Line], columns: &[Range<f32>]) -> Vec<Line> {
    let mut pieces: Vec<&Line> = lines.iter().flat_map(pieces).collect();
    pieces.sort_by(|one, other| other.y.total_cmp(&one.y));
    let mut rows: Vec<Line> = Vec::new();
    let mut last_y = f32::INFINITY;
    for level in pieces.chunk_by(|one, other| one.y - other.y < 0.4 * one.size) {
        let opening = level.iter().find(|piece| column_of(piece, columns) == 0);
        let is_tight = last_y - level[0].y < 1.5 * level[0].size;
        let is_lower = |line: &Line| line.text.starts_with(char::is_lowercase);
        let follows_phrase = rows
            .last()
            .is_some_and(|row| row.cells[0].starts_with(char::is_uppercase) && row.cells[0].contains(' '));
        let goes_on = is_tight
            && opening.is_none_or(|opening| {
                is_lower(opening) && follows_phrase && level.iter().all(|piece| is_lower(piece))
            });
        if !goes_on {
            let is_bold = level.iter().all(|piece| piece.is_bold);
            rows.push(Line {
                cells: vec![String::new(); columns.len()],
                pieces: Vec::new(),
                is_bold,
                is_fixed: false,
                ..level[0].clone()
            });
        }
        let row = rows.last_mut().expect("the first level opens one");
        for piece in level {
            let cell = &mut row.cells[column_of(piece, columns)];
            cell.extend([if cell.is_empty() { "" } else { " " }, &piece.text]);
        }
        last_y = level[0].y;
    }
    rows
}
