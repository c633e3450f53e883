//! CSV and TSV as spreadsheets save them.

use csv::StringRecord;

/// Excel uses a semicolon wherever the comma is the decimal mark.
pub(crate) const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
/// A spreadsheet runs a cell that starts with one of these.
pub(crate) const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// The delimiter that a first line such as `sep=;` names, and the text after that line.
pub(crate) fn declared(text: &str) -> Option<(u8, &str)> {
    match text.strip_prefix("sep=")?.as_bytes() {
        [delimiter @ (b' '..=b'~' | b'\t'), b'\n', ..] => Some((*delimiter, &text["sep=;\n".len()..])),
        _ => None,
    }
}

pub(crate) fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Reading text that is in memory, with rows of any length, can't fail.
    reader.into_records().flatten()
}
