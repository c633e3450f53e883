//! Tables that are drawn with characters.

pub(super) struct Row {
    pub is_header: bool,
    /// Each cell's text, and how many columns it spans.
    pub cells: Vec<(String, usize)>,
}

/// The table that opens `lines`, if one does, and how many lines it takes.
pub(super) fn read(lines: &[&str]) -> Option<(Vec<Row>, usize)> {
    if regex!(r"^\+(?:-+\+)+$").is_match(lines[0]) {
        let length = lines.iter().take_while(|line| line.starts_with(['+', '|'])).count();
        Some((grid(&lines[..length]), length))
    } else if is_border(lines[0]) {
        // The next border closes the header or the table, and only the one after it can close the table.
        let mut borders = (1..lines.len()).filter(|at| is_border(lines[*at])).take(2);
        let length = borders.find(|at| lines.get(at + 1).is_none_or(|next| next.is_empty()))? + 1;
        Some((simple(&lines[..length]), length))
    } else {
        None
    }
}

fn is_border(line: &str) -> bool {
    line.starts_with('=') && regex!("^=+(?: +=+)+$").is_match(line)
}

/// A line's characters by the column that they stand in. The second half of a wide one is empty.
fn columns_of(line: &str) -> Vec<Option<char>> {
    line.chars()
        .flat_map(|c| std::iter::once(Some(c)).chain(crate::ingest::formats::is_unspaced(c).then_some(None)))
        .collect()
}

fn slice(line: &[Option<char>], from: usize, to: usize) -> String {
    line.get(from..to.min(line.len())).unwrap_or_default().iter().flatten().collect()
}

fn grid(lines: &[&str]) -> Vec<Row> {
    let borders = lines.iter().filter(|line| line.starts_with('+'));
    let edges: std::collections::BTreeSet<usize> = borders
        .flat_map(|line| columns_of(line).into_iter().enumerate())
        .filter(|(_, c)| *c == Some('+'))
        .map(|(at, _)| at)
        .collect();
    let mut rows: Vec<Row> = Vec::new();
    let mut open: Vec<Vec<Option<char>>> = Vec::new();
    for line in &lines[1..] {
        if !regex!(r"\+[-=]+\+").is_match(line) {
            open.push(columns_of(line));
            continue;
        }
        let (mut cells, mut left, mut span) = (Vec::new(), 0, 0);
        for &edge in edges.iter().skip(1).take_while(|edge| open.iter().any(|line| **edge < line.len())) {
            span += 1;
            if open.iter().all(|line| line.get(edge).is_none_or(|c| *c == Some('|'))) {
                cells.push((
                    open.iter().map(|line| slice(line, left + 1, edge)).collect::<Vec<_>>().join("\n"),
                    span,
                ));
                (left, span) = (edge, 0);
            }
        }
        open.clear();
        rows.push(Row { is_header: false, cells });
        if line.starts_with("+=") && !rows[0].is_header {
            rows.iter_mut().for_each(|row| row.is_header = true);
        }
    }
    rows
}

fn simple(lines: &[&str]) -> Vec<Row> {
    let starts: Vec<usize> = regex!("=+").find_iter(lines[0]).map(|run| run.start()).collect();
    let mut rows: Vec<Row> = Vec::new();
    for line in lines[1..lines.len() - 1].iter().filter(|line| !line.chars().all(|c| c == '-' || c == ' ')) {
        if is_border(line) {
            rows.iter_mut().take_while(|row| !row.is_header).for_each(|row| row.is_header = true);
            continue;
        }
        let columns = columns_of(line);
        let ends = starts.iter().copied().skip(1).chain([usize::MAX]);
        let ranges = starts.iter().zip(ends).take_while(|(start, _)| **start < columns.len());
        let cells: Vec<_> =
            ranges.map(|(start, end)| (slice(&columns, *start, end).trim().to_owned(), 1)).collect();
        match rows.last_mut().filter(|row| cells[0].0.is_empty() && !row.is_header) {
            Some(row) => {
                row.cells.resize(row.cells.len().max(cells.len()), (String::new(), 1));
                row.cells.iter_mut().zip(cells).for_each(|((text, _), (more, _))| text.extend(["\n", &more]));
            }
            None => rows.push(Row { is_header: false, cells }),
        }
    }
    rows
}
