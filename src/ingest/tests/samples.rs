//! The samples of real documents.

use super::*;

#[test]
#[ignore = "needs FOOTNOTE_SHARED"]
fn shared_data_is_read_whole_and_without_markup() {
    let markup = regex!(
        r"\\[.(_-]|</?(?:a|dd|dt|Info|ManualAnchor)\b[^<>]*=|\]\(http|^import .* from|^!!! |^\.\. \w+::|:(?:ref|doc|class):`"
    );
    let benches = shared("bench").read_dir().unwrap().map(|set| set.unwrap().path().join("docs"));
    for set in shared("samples").read_dir().unwrap().map(|set| set.unwrap().path()).chain(benches) {
        let harvest = Folder::with(&[]).read_source(&format!("path = '{}'", set.display())).unwrap();
        let expected = ["not a document", "no text besides", "table of contents", "without this include"];
        let lost: Vec<_> = harvest
            .skipped
            .iter()
            .filter(|skipped| !expected.iter().any(|reason| skipped.reason.contains(reason)))
            .collect();
        assert!(lost.is_empty(), "{lost:#?}");
        let units: Vec<_> = harvest
            .pages
            .iter()
            .flat_map(|page| &page.sections)
            .flat_map(|section| units_of(&section.blocks))
            .collect();
        let marked: Vec<_> = units
            .iter()
            .filter(|unit| !unit.is_code() && !unit.text.contains('`') && markup.is_match(&unit.text))
            .collect();
        // A few pages show such markup to their readers too.
        assert!(marked.len() * 1000 <= units.len(), "{}: {marked:#?}", set.display());
    }
}
