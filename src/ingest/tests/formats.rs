//! AsciiDoc, Word, notebooks and spreadsheets.

use std::io::{Cursor, Write};

use serde_json::json;

use super::*;

#[test]
fn asciidoc_is_read_as_it_is_rendered() {
    let page = "= Kiln\n:top: 900\n:toc:\n\n// Not this.\n== Firing up\n\nIt reaches *{top}* degrees.\n\nWARNING: It is hot.\n\n\
        ifdef::pro[]\nNor this.\nendif::[]\n\n.Start it\n[source,sh]\n----\nkiln up <1>\n----\n\ninclude::partial$sizes.adoc[]\ninclude::../../../../secret.txt[]\n";
    let folder = Folder::with(&[
        ("docs/modules/ROOT/pages/a.adoc", page),
        ("docs/modules/ROOT/partials/sizes.adoc", "|===\n|Size |Litres\n\n|Small |40\n|===\n"),
        ("secret.txt", "Secret."),
    ]);
    let harvest = folder.read_at("docs", "").unwrap();
    let expected = "# Kiln\n## Firing up #_firing_up\nIt reaches 900 degrees.\n\nWarning\nIt is hot.\n\nStart it\n```sh\nkiln up\n```\n- Size: Small; Litres: 40";
    assert_eq!(shown(harvest.page("modules/ROOT/pages/a.adoc")), expected);
    harvest.assert_skipped("modules/ROOT/pages/a.adoc → ../../../../secret.txt", "outside");
}

fn docx(body: &str) -> Vec<u8> {
    let (main, package) = (
        "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
        "http://schemas.openxmlformats.org/package/2006",
    );
    let office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml";
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in [
        (
            "[Content_Types].xml",
            format!(
                "<Types xmlns='{package}/content-types'><Override PartName='/word/document.xml' ContentType='{kind}'/></Types>"
            ),
        ),
        (
            "_rels/.rels",
            format!(
                "<Relationships xmlns='{package}/relationships'><Relationship Id='a' Type='{office}/officeDocument' Target='word/document.xml'/></Relationships>"
            ),
        ),
        ("word/document.xml", format!("<w:document xmlns:w='{main}'><w:body>{body}</w:body></w:document>")),
        (
            "word/_rels/document.xml.rels",
            format!(
                "<Relationships xmlns='{package}/relationships'><Relationship Id='c' Type='{office}/comments' Target='comments.xml'/></Relationships>"
            ),
        ),
        (
            "word/comments.xml",
            format!(
                "<w:comments xmlns:w='{main}'><w:comment w:id='0' w:author='A'><w:p><w:r><w:t>Too low?</w:t></w:r></w:p></w:comment></w:comments>"
            ),
        ),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_word_document_is_read_without_its_comments_and_deleted_or_hidden_text() {
    let run = |text: &str| format!("<w:r><w:t xml:space='preserve'>{text}</w:t></w:r>");
    let heading = |level: u8, text| {
        format!(
            "<w:p><w:pPr><w:pStyle w:val='Heading{level}'/><w:outlineLvl w:val='{}'/></w:pPr>{}</w:p>",
            level - 1,
            run(text)
        )
    };
    let changed = format!(
        "<w:p>{}<w:del><w:r><w:delText>5</w:delText></w:r></w:del><w:ins>{}</w:ins><w:r><w:rPr><w:vanish/></w:rPr><w:t>Secret</w:t></w:r><w:r><w:commentReference w:id='0'/></w:r></w:p>",
        run("The fee is "),
        run("7 &lt;euros&gt;.")
    );
    let body = [heading(1, "Rules"), heading(2, "Fees"), changed].concat();
    assert_eq!(read_file("a.docx", docx(&body)), "# Rules\n## Fees\nThe fee is 7 <euros>.");
    assert_refused("a.docx", &docx(&body)[..200], "damaged");
    assert_refused("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "without a password");
}

#[test]
fn a_notebook_gives_its_text_code_and_short_output() {
    let outputs = json!([{"name": "stdout", "text": ["640\n"]}, {"data": {"text/plain": "<Figure>", "image/png": "AAAA"}}]);
    let cells = json!([
        {"cell_type": "markdown", "source": ["# Plots\n", "The width:"]},
        {"cell_type": "code", "source": "# in pixels\nprint(width)", "outputs": outputs},
        {"cell_type": "code", "source": "setup()", "metadata": {"tags": ["remove-cell"]}},
    ]);
    let notebook = json!({"metadata": {"language_info": {"name": "python"}}, "cells": cells}).to_string();
    assert_eq!(
        read_file("a.ipynb", &notebook),
        "# Plots\nThe width:\n```python\n# in pixels\nprint(width)\n```\n```text\n640\n```"
    );
    assert_refused("a.ipynb", &notebook[..40], "damaged");
}

#[test]
fn a_sheet_is_the_same_however_it_was_saved() {
    let utf16: Vec<u8> =
        "\u{feff}Plan\tPrice\r\nSmå\t1,50\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        "\u{feff}Plan,Price\r\nSmå,\"1,50\"\r\n,\r\n".into(),
        "Plan;Price\nSmå;1,50".into(),
        "sep=|\nPlan|Price\nSmå|1,50".into(),
        b"Plan; Price;\nSm\xe5; 1,50;".to_vec(),
        utf16,
    ] {
        assert_eq!(read_file("plans.csv", saved), "# plans\n- Plan: Små; Price: 1,50");
    }
    let grouped = read_file("a.csv", "Our,Price,\nplan,a day,a year\nSmall,1,200");
    assert_eq!(grouped, "# a\n- Our plan: Small; Price a day: 1; Price a year: 200");
    assert_refused("a.tsv", "x\ty\n".to_owned() + &"1\t2\n".repeat(51), "only numbers");
    assert_eq!(read_file("a.csv", "Seats,Paid?\n1,5"), "# a\n- Seats: 1; Paid?: 5");
    assert_refused("a.csv", "a,b\n".repeat(5002), "more than 5000 rows");
}

#[test]
fn a_sheets_questions_become_headings() {
    let sheet = "Our answers,,\nTopic,Question,Answer\nPlans,Can I pause?,\"Yes, for a while.\nAsk us.\"";
    assert_eq!(
        read_file("faq.csv", sheet),
        "# faq\nOur answers\n## Can I pause?\nYes, for a while.\n\nAsk us.\n- Topic: Plans"
    );
}
