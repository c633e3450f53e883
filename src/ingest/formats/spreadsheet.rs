//! CSV and TSV: a table, or a list of questions with their answers.

use std::path::Path;

use anyhow::ensure;

use super::tidy;
use crate::document::Block;
use crate::document::delimited::{self, DELIMITERS};
use crate::ingest::limits;
use crate::ingest::outline::Outline;
use crate::ingest::part::Part;

const SAMPLED_ROWS: usize = 20;
/// A longer table of numbers is data, and a shorter one may be a price list.
const MOST_ROWS_OF_NUMBERS: usize = 50;

pub(super) fn read(text: &str, file: &Path) -> anyhow::Result<Outline> {
    let (delimiter, text) = delimited::declared(text).unwrap_or_else(|| (likeliest_delimiter(text), text));
    let mut rows: Vec<Vec<String>> = rows_of(text, delimiter).take(limits::SPREADSHEET_ROWS + 2).collect();
    ensure!(
        rows.len() <= limits::SPREADSHEET_ROWS + 1,
        "it has more than {} rows; split it, or `exclude` it if it is data",
        limits::SPREADSHEET_ROWS
    );
    let filled = |row: &Vec<String>| row.iter().filter(|cell| !cell.is_empty()).count();
    // A sheet may open with a title or a remark, each alone in its row.
    let remarks = rows
        .iter()
        .position(|row| filled(row) > 1)
        .filter(|&first| first == 0 || rows.get(first + 1).is_none_or(|next| filled(next) > 1));
    let remarks = remarks.unwrap_or(rows.len());
    let mut parts: Vec<Part> = rows
        .drain(..remarks)
        .map(|row| Part::Block(Block::Paragraph(tidy(row.join(", ").trim_matches([',', ' '])))))
        .collect();
    let header = take_header(&mut rows);
    ensure!(
        rows.len() <= MOST_ROWS_OF_NUMBERS
            || rows.iter().flatten().any(|cell| cell.contains(char::is_alphabetic)),
        "it holds only numbers"
    );

    let is_of_questions = |column: &usize| {
        2 * rows.iter().filter(|row| row.get(*column).is_some_and(|cell| is_question(cell))).count()
            > rows.len()
    };
    match (0..rows.first().map_or(0, Vec::len)).find(is_of_questions) {
        Some(column) => parts.extend(rows.into_iter().flat_map(|row| entry(row, column, &header))),
        None if header.is_empty() && rows.is_empty() => {}
        None => {
            let rows = rows.iter().map(|row| row.iter().map(|cell| tidy(cell)).collect()).collect();
            parts.push(Part::Block(Block::Table { header, rows }));
        }
    }
    // With no title, a sheet's only question would be taken for it.
    Ok(Outline { title: file.file_stem().map(|name| name.to_string_lossy().replace(['-', '_'], " ")), parts })
}

fn rows_of(text: &str, delimiter: u8) -> impl Iterator<Item = Vec<String>> {
    let rows = delimited::records(text, delimiter)
        .map(|row| row.iter().map(|cell| cell.trim().to_owned()).collect::<Vec<_>>());
    rows.filter(|row| row.iter().any(|cell| !cell.is_empty()))
}

/// The one that gives the most rows the same number of cells.
fn likeliest_delimiter(text: &str) -> u8 {
    let merit = |delimiter: &u8| {
        let widths: Vec<usize> = rows_of(text, *delimiter)
            .take(SAMPLED_ROWS)
            .map(|row| row.len())
            .filter(|width| *width > 1)
            .collect();
        widths.first().map(|first| (widths.iter().filter(|width| *width == first).count(), *first))
    };
    DELIMITERS.into_iter().max_by_key(merit).unwrap_or(b',')
}

/// A merged cell is saved as one with text and empty ones beside it, and then the next row holds names too.
fn take_header(rows: &mut Vec<Vec<String>>) -> Vec<String> {
    if rows.is_empty()
        || rows[0].iter().enumerate().any(|(column, cell)| {
            is_question(cell)
                && rows.get(1).is_none_or(|next| next.get(column).is_some_and(|below| is_question(below)))
        })
    {
        return Vec::new();
    }
    let first = rows.remove(0);
    let is_name = |cell: &String| cell.starts_with(char::is_alphabetic) && !is_question(cell);
    let are_names =
        |next: &&Vec<String>| next.iter().all(is_name) && first.iter().skip(1).any(String::is_empty);
    let Some(second) = rows.first().filter(are_names).cloned() else {
        return first.iter().map(|name| tidy(name)).collect();
    };
    rows.remove(0);
    let group = |column: usize| {
        first.iter().take(column + 1).rfind(|name| !name.is_empty()).map_or("", String::as_str)
    };
    second.iter().enumerate().map(|(column, name)| tidy(&format!("{} {name}", group(column)))).collect()
}

fn is_question(cell: &str) -> bool {
    cell.ends_with(['?', '？'])
}

/// The question as a heading, the cell after it as the answer, and the rest as a row.
fn entry(mut row: Vec<String>, question: usize, header: &[String]) -> Vec<Part> {
    let text = row.get_mut(question).map(|cell| tidy(&std::mem::take(cell))).unwrap_or_default();
    let answer = row.get_mut(question + 1).map(std::mem::take).unwrap_or_default();
    let heading = (!text.is_empty()).then_some(Part::Heading { level: 2, text, anchor: None });
    let lines = answer.lines().map(tidy).filter(|line| !line.is_empty());
    let rest =
        Block::Table { header: header.to_vec(), rows: vec![row.iter().map(|cell| tidy(cell)).collect()] };
    let blocks = lines.map(|line| super::text::item(&line).unwrap_or(Block::Paragraph(line))).chain([rest]);
    heading.into_iter().chain(blocks.map(Part::Block)).collect()
}
