//! Tables, with merged cells written out so that every row can be read alone.

use scraper::ElementRef;

use super::icons;
use super::noise::is_noise;
use crate::document::Block;

/// No real cell spans more, and each one spanned is a copy.
const WIDEST_SPAN: usize = 100;
/// A longer merged cell is a remark, not a label, and is written once.
const LONGEST_COPIED_BYTES: usize = 200;

/// `line_of` gives a cell's text.
pub(super) fn read(table: ElementRef, line_of: fn(ElementRef) -> String) -> Option<Block> {
    let (mut header, mut rows) = (Vec::<String>::new(), Vec::new());
    let mut from_above: Vec<(usize, String)> = Vec::new();
    for row in rows_of(table) {
        let in_head =
            row.parent().and_then(ElementRef::wrap).is_some_and(|parent| parent.value().name() == "thead");
        let is_header =
            rows.is_empty() && (in_head || row.child_elements().all(|cell| cell.value().name() == "th"));
        let cells = cells_of(row, is_header, &mut from_above, line_of);
        if is_header {
            header.resize(header.len().max(cells.len()), String::new());
            for (name, cell) in
                header.iter_mut().zip(cells).filter(|(name, cell)| !name.ends_with(cell.as_str()))
            {
                *name = format!("{name} {cell}").trim().to_owned();
            }
        } else if cells.iter().any(|cell| !cell.is_empty()) {
            rows.push(cells);
        }
    }
    // GitBook marks a column that readers don't get in its header.
    let names = rows_of(table).take(1).flat_map(|row| row.child_elements());
    for (column, _) in names.enumerate().filter(|(_, name)| name.attr("data-hidden").is_some()) {
        rows.iter_mut().filter_map(|cells| cells.get_mut(column)).for_each(String::clear);
    }
    if header.iter().all(String::is_empty) {
        header.clear();
    }
    (!header.is_empty() || !rows.is_empty()).then_some(Block::Table { header, rows })
}

/// Whether the table only places things on the page, such as line numbers beside code.
pub(super) fn is_layout(table: ElementRef) -> bool {
    let has = |names: &[&str]| {
        table.descendent_elements().skip(1).any(|inner| names.contains(&inner.value().name()))
    };
    let is_admonition = table
        .parent()
        .and_then(ElementRef::wrap)
        .is_some_and(|outer| outer.value().classes().any(|class| class == "admonitionblock"));
    table.attr("role") == Some("presentation")
        || is_admonition
        || has(&["h1", "h2"])
        || (!has(&["th"]) && has(&["pre", "table", "h3"]))
}

fn rows_of(table: ElementRef<'_>) -> impl Iterator<Item = ElementRef<'_>> {
    let groups = table.child_elements().filter(|group| !is_noise(*group));
    groups
        .flat_map(|group| group.child_elements())
        .filter(|row| row.value().name() == "tr" && !is_noise(*row))
}

fn cells_of(
    row: ElementRef,
    is_header: bool,
    from_above: &mut Vec<(usize, String)>,
    line_of: fn(ElementRef) -> String,
) -> Vec<String> {
    let mut cells = Vec::new();
    let mut written = row.child_elements();
    loop {
        if let Some((rows_left @ 1.., text)) = from_above.get_mut(cells.len()) {
            *rows_left -= 1;
            cells.push(text.clone());
            continue;
        }
        let Some(cell) = written.next() else { return cells };
        let span = |name| {
            cell.attr(name).and_then(|span| span.parse().ok()).unwrap_or(1_usize).clamp(1, WIDEST_SPAN)
        };
        let text = Some(line_of(cell))
            .filter(|text| !text.is_empty())
            .or_else(|| icons::meaning(cell))
            .unwrap_or_default();
        let copy = if text.len() <= LONGEST_COPIED_BYTES { text.clone() } else { String::new() };
        let first = cells.len();
        cells.push(text);
        // Past the widest real table, spans would only multiply the work.
        if first < WIDEST_SPAN {
            // Alone in its row, a cell is a heading for the rows below.
            let is_copied = is_header || row.child_elements().nth(1).is_some();
            cells.resize(first + span("colspan"), if is_copied { copy.clone() } else { String::new() });
            from_above.resize(from_above.len().max(cells.len()), (0, String::new()));
            from_above[first..cells.len()].fill((span("rowspan") - 1, copy));
        }
    }
}
