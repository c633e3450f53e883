//! Questions and answers as CSV, to and from a spreadsheet.

use anyhow::{Context, bail, ensure};
use csv::StringRecord;

use crate::document::delimited::{self, DELIMITERS, FORMULA_SIGNS};
use crate::document::encoding;
use crate::locale::Language;
use crate::service::AnswerRow;

const COLUMNS: [&str; 2] = ["question", "answer"];
/// Added as a last row, which a quotation mark that is never closed swallows. No decoded text holds it.
const END: &str = "\0";

/// What stands above the header, such as a title, is left out, and so are other columns.
pub(super) fn read(bytes: &[u8], language: Language) -> anyhow::Result<Vec<AnswerRow>> {
    ensure!(!bytes.starts_with(b"PK\x03\x04"), "it is a workbook; save its sheet as CSV");
    let text = format!("{}\n{END}", encoding::decode_in(language, None, bytes)?);
    let (delimiters, text) = match delimited::declared(&text) {
        Some((delimiter, rest)) => (vec![delimiter], rest),
        None => (DELIMITERS.to_vec(), text.as_str()),
    };
    let from_header = |delimiter| {
        let is_header = |row: &StringRecord| COLUMNS.iter().all(|name| !columns_named(name, row).is_empty());
        let mut rows = numbered(text, delimiter).skip_while(move |(_, row)| !is_header(row));
        Some((rows.next()?, rows))
    };
    let ((header_number, header), rows) = delimiters
        .into_iter()
        .filter_map(from_header)
        .min_by_key(|((number, _), _)| *number)
        .context("no row names the columns `question` and `answer`; put those two words above them")?;
    let column = |name| match columns_named(name, &header)[..] {
        [only] => Ok(only),
        _ => bail!("row {header_number} names several columns `{name}`; rename all but one"),
    };
    let (question, answer) = (column(COLUMNS[0])?, column(COLUMNS[1])?);

    let mut answers = Vec::new();
    for (number, row) in rows.filter(|(_, row)| row.as_slice() != END) {
        ensure!(!row.as_slice().ends_with(END), "row {number} opens a quotation mark that is never closed");
        ensure!(
            row.iter().skip(header.len()).all(|cell| cell.trim().is_empty()),
            "row {number} has more cells than there are columns; put a text with commas or semicolons in \
             quotation marks"
        );
        let cell = |column| unguarded(row.get(column).unwrap_or_default().trim()).trim().to_owned();
        let (question, answer) = (cell(question), cell(answer));
        // Sheets that were joined repeat their header.
        let is_header =
            [&question, &answer].iter().zip(COLUMNS).all(|(cell, name)| cell.eq_ignore_ascii_case(name));
        if !(is_header || (question.is_empty() && answer.is_empty())) {
            answers.push(AnswerRow { number, question, answer });
        }
    }
    Ok(answers)
}

/// The byte order mark makes Excel read it as UTF-8.
pub(super) fn write(answers: &[(String, String)]) -> anyhow::Result<Vec<u8>> {
    let mut rows =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::from("\u{feff}"));
    rows.write_record(COLUMNS)?;
    for (question, answer) in answers {
        rows.write_record([guarded(question), guarded(answer)])?;
    }
    Ok(rows.into_inner()?)
}

/// The parser passes over empty lines, which a spreadsheet counts as rows.
fn numbered(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    delimited::records(text, delimiter).scan(0, |number, row| {
        let start = row.position().map_or(0, |position| position.byte() as usize);
        *number += 1 + text.as_bytes()[start..].iter().take_while(|byte| **byte == b'\n').count();
        Some((*number, row))
    })
}

fn columns_named(name: &str, row: &StringRecord) -> Vec<usize> {
    let is_named = |cell: &str| {
        let word = cell.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        word.strip_suffix('s').unwrap_or(&word) == name
    };
    row.iter().enumerate().filter(|(_, cell)| is_named(cell)).map(|(column, _)| column).collect()
}

/// An apostrophe keeps a formula text. A spreadsheet that splits at semicolons starts a cell after each of those.
fn guarded(cell: &str) -> String {
    let parts =
        cell.split(';').map(|part| if is_formula(part) { format!("'{part}") } else { part.to_owned() });
    parts.collect::<Vec<_>>().join(";")
}

fn unguarded(cell: &str) -> String {
    let parts =
        cell.split(';').map(|part| part.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(part));
    parts.collect::<Vec<_>>().join(";")
}

/// One behind apostrophes counts too, so that a text's own apostrophe is not taken for a guard.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches([' ', '\t', '"', '\'']).starts_with(FORMULA_SIGNS)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn pairs(bytes: &[u8]) -> Vec<(String, String)> {
        read(bytes, Language::ENGLISH).unwrap().into_iter().map(|row| (row.question, row.answer)).collect()
    }

    #[test]
    fn every_way_that_a_sheet_is_saved_gives_the_same_rows() {
        let plain = "question,answer\n¿Año?,\"Sí, a;\nb, c,\nd, \"\"e\"\"\"\n";
        let semicolons = "question;answer\n¿Año?;\"Sí, a;\nb, c,\nd, \"\"e\"\"\"";
        for saved in [
            plain.into(),
            format!("\u{feff}{}", plain.replace('\n', "\r\n")).into_bytes(),
            format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding_rs::WINDOWS_1252.encode(plain).0.into_owned(),
            semicolons.into(),
            format!("sep=;\n{semicolons}").into_bytes(),
            format!("Our FAQ, 2025;\n\n{semicolons}\n;\nQuestion;Answer\n").into_bytes(),
            "Id\t ANSWER \tQuestions:\n7\t\"Sí, a;\nb, c,\nd, \"\"e\"\"\"\t¿Año? \t\n".into(),
        ] {
            assert_eq!(pairs(&saved), [("¿Año?".into(), "Sí, a;\nb, c,\nd, \"e\"".into())]);
        }
    }

    #[test]
    fn a_fault_is_named_with_the_row_that_a_spreadsheet_shows() {
        for (text, message) in [
            ("", "no row names the columns"),
            ("Why?,Because.\n", "no row names the columns"),
            ("question,answer,Answer\n", "row 1 names several columns `answer`"),
            ("question,answer\nA?,\"a\n\nb\"\n\nB?,Yes, it does.\n", "row 4 has more cells"),
            ("question,answer\nA?,a\nB?,\"b\nC?,c\n", "row 3 opens a quotation mark"),
            ("PK\x03\x04", "save its sheet as CSV"),
        ] {
            let error = read(text.as_bytes(), Language::ENGLISH).unwrap_err().to_string();
            assert!(error.contains(message), "{text:?}: {error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn what_is_written_is_read_back_and_holds_no_formula(text in "[-=@+'\";, \t\naé]{0,12}[a']") {
            let answers = [(text.trim().to_owned(), text.trim().to_owned())];
            let file = write(&answers).unwrap();
            prop_assert_eq!(pairs(&file), answers);
            for row in delimited::records(std::str::from_utf8(&file).unwrap(), b',') {
                let mut cells = row.iter().flat_map(|cell| cell.split(';'));
                prop_assert!(!cells.any(|cell| cell.trim_start_matches([' ', '"']).starts_with(FORMULA_SIGNS)));
            }
        }
    }
}
