//! PDF files, made here from their drawing operators.

use lopdf::{Document, EncryptionState, EncryptionVersion, Object, Permissions, Stream, dictionary};

use super::*;

/// Each page can use the fonts `R`, `B` and `C`, the picture `I`, and the form `Loop`, which draws itself.
fn document(pages: &[String]) -> Document {
    let mut document = Document::with_version("1.5");
    let font = |name: &str| {
        let encoding = dictionary! { "Differences" => vec![1.into(), "fi".into(), "unheard-of".into()] };
        dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => name, "Encoding" => encoding }
    };
    let picture = document.add_object(Stream::new(dictionary! { "Subtype" => "Image" }, vec![0]));
    let form = document.add_object(Stream::new(dictionary! { "Subtype" => "Form" }, b"/Loop Do".to_vec()));
    let resources = dictionary! {
        "Font" => dictionary! { "R" => font("Helvetica"), "B" => font("Helvetica-Bold"), "C" => font("Courier") },
        "XObject" => dictionary! { "I" => picture, "Loop" => form },
    };
    let tree = document.new_object_id();
    let mut page = |content: &String| {
        let contents = document.add_object(Stream::new(dictionary! {}, content.clone().into_bytes()));
        document.add_object(dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => contents }).into()
    };
    let kids: Vec<Object> = pages.iter().map(&mut page).collect();
    let pages = dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids, "Resources" => resources };
    document.objects.insert(tree, pages.into());
    let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    document.trailer.set("Root", catalog);
    document.trailer.set("ID", vec![Object::string_literal("id"), Object::string_literal("id")]);
    document.compress();
    document
}

fn saved(mut document: Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

/// Lines of text from the height `y` down.
fn lines(font: &str, size: u32, y: u32, lines: &[&str]) -> String {
    let shown: String = lines.iter().map(|line| format!("({line}) Tj T* ")).collect();
    format!("BT /{font} {size} Tf {} TL 72 {y} Td {shown}ET ", size + 2)
}

#[test]
fn a_paper_is_read_page_by_page_without_its_running_lines() {
    let running = |number: &str| lines("R", 8, 770, &["Journal of Tests"]) + &lines("R", 10, 40, &[number]);
    let pages = [
        running("1")
            + &lines("R", 20, 700, &["On Widgets"])
            + &lines("B", 12, 650, &["1 Method"])
            + &lines(
                "R",
                10,
                620,
                &["We \\001t a well-known model to measure-", "ments of a well-", "known kind, which we"],
            ),
        running("2")
            + &lines("R", 10, 700, &["repeat daily. It takes an hour:"])
            + &lines("C", 10, 670, &["run()", "stop()"]),
        running("3")
            + &lines("B", 10, 700, &["1.1 Results"])
            + "BT /R 10 Tf 72 670 Td [(It) -300 (w) 20 (orks.)] TJ ET "
            + &format!(
                "q 3 Tr {}Q q 1 g {}Q",
                lines("R", 10, 600, &["Unseen."]),
                lines("R", 10, 500, &["White."])
            ),
    ];
    let expected = "# On Widgets\n## 1 Method #page=1\nWe fit a well-known model to measurements of a well-known kind, which we repeat daily.\n\
        ## 1 Method #page=2\nIt takes an hour:\n```\nrun()\nstop()\n```\n## 1 Method > 1.1 Results #page=3\nIt works.";
    assert_eq!(read_file("paper.PDF", saved(document(&pages))), expected);
}

#[test]
fn authors_and_table_headers_are_no_headings_and_a_sentence_outlasts_its_page() {
    let pages = [
        lines("R", 20, 700, &["On Widgets"])
            + &lines("R", 12, 670, &["A. Writer"])
            + &lines("B", 10, 640, &["Abstract"])
            + &lines("R", 10, 610, &["Widgets are small and are", "made in the north of cold"]),
        lines("R", 10, 700, &["Norway. They last."])
            + "BT /B 10 Tf 72 650 Td [(Widget name) -5000 (Size)] TJ ET",
    ];
    let expected = "# On Widgets\n## #page=1\nA. Writer\n## Abstract #page=1\nWidgets are small and are made in the north of cold Norway.\n\
        ## Abstract #page=2\nThey last.\n\nWidget name Size";
    assert_eq!(read_file("a.pdf", saved(document(&pages))), expected);
}

#[test]
fn a_scan_is_skipped_unless_it_has_been_through_ocr() {
    assert_refused("scan.pdf", saved(document(&["/I Do".into()])), "OCR");
    let recognised = format!("/I Do 3 Tr {}", lines("R", 10, 700, &["Found by OCR."]));
    assert_eq!(read_file("scan.pdf", saved(document(&[recognised]))), "# scan\n## #page=1\nFound by OCR.");
}

#[test]
fn a_password_stops_reading_only_if_it_is_needed_to_open_the_file() {
    let encrypted = |user_password| {
        let mut document = document(&[lines("R", 10, 700, &["Private."])]);
        let version = EncryptionVersion::V2 {
            document: &document,
            owner_password: "owner",
            user_password,
            key_length: 128,
            permissions: Permissions::all(),
        };
        document.encrypt(&EncryptionState::try_from(version).unwrap()).unwrap();
        saved(document)
    };
    assert_refused("locked.pdf", encrypted("secret"), "encrypted");
    assert!(read_file("open.pdf", encrypted("")).ends_with("Private."));
}

#[test]
fn a_damaged_or_endless_file_costs_only_itself() {
    assert_refused("a.pdf", "%PDF-1.5 and nothing more", "damaged");
    assert_refused("a.pdf", saved(document(&["/Loop Do".into()])), "nested more than 16");
    assert_refused(
        "a.pdf",
        saved(document(&[" ".repeat(21_000_000)])),
        "decompressed, it is larger than the limit of 20 MB",
    );
    assert_refused("a.pdf", saved(document(&vec![String::new(); 5001])), "more than 5000 pages");
}

/// Rows drawn from left to right, 12 points apart, with cells 200 points apart.
fn rows(rows: &[&[&str]]) -> Vec<u8> {
    let cell = |row: usize, (column, text)| {
        format!("BT /R 10 Tf {} {} Td ({text}) Tj ET ", 72 + 200 * column, 700 - 12 * row)
    };
    let cells = rows
        .iter()
        .enumerate()
        .flat_map(|(row, cells)| (0_usize..).zip(*cells).map(move |found| cell(row, found)));
    saved(document(&[cells.collect()]))
}

#[test]
fn columns_that_are_drawn_row_by_row_are_read_apart() {
    let drawn = rows(&[
        &["Adults may stay until the", "Children must leave at"],
        &["lights go out at ten.", "eight with a parent."],
    ]);
    let expected = "# a\n## #page=1\nAdults may stay until the lights go out at ten.\n\nChildren must leave at eight with a parent.";
    assert_eq!(read_file("a.pdf", drawn), expected);
}

#[test]
fn a_tables_values_stay_under_their_columns() {
    let drawn = rows(&[
        &["Room", "Day", "Night"],
        &["Sauna", "", "9 euros"],
        &["Pool", "4 euros", "Closed for"],
        &["", "", "cleaning"],
        &["Ask us."],
    ]);
    let expected = "# a\n## #page=1\n- Room: Sauna; Night: 9 euros\n- Room: Pool; Day: 4 euros; Night: Closed for cleaning\n\nAsk us.";
    assert_eq!(read_file("a.pdf", drawn), expected);
}

#[test]
fn a_flag_or_a_path_keeps_its_hyphen_at_the_end_of_a_line() {
    let drawn = rows(&[&["Pass --no-"], &["cache or edit /etc/my-"], &["app before in-"], &["stalling."]]);
    assert_eq!(
        read_file("a.pdf", drawn),
        "# a\n## #page=1\nPass --no-cache or edit /etc/my-app before installing."
    );
}
