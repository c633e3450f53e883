//! Which files of a folder are read, plain text, laws, and the limits.

use super::*;

#[test]
fn ignore_files_and_globs_choose_the_pages() {
    let names = [
        "a.md",
        "B.MD",
        "built/a.md",
        "drafts/a.md",
        "notes.txt",
        ".hidden/a.md",
        "node_modules/a/README.md",
    ];
    let folder = Folder::with(&names.map(|name| (name, "Text.")));
    folder.write(".gitignore", "built/\n");
    assert_eq!(folder.read().paths(), ["B.MD", "a.md", "drafts/a.md", "notes.txt"]);
    assert_eq!(
        folder.read_at("", "include = ['*.md']\nexclude = ['drafts']").unwrap().paths(),
        ["B.MD", "a.md"]
    );
    assert_eq!(folder.read_at("drafts/a.md", "").unwrap().paths(), ["a.md"]);
}

#[cfg(unix)]
#[test]
fn no_link_is_followed_out_of_the_root() {
    let folder = Folder::with(&[("docs/a.md", "Inside."), ("private/b.md", "Outside.")]);
    for (link, target) in [
        ("in.md", "a.md"),
        ("out.md", "../private/b.md"),
        ("folder", "../private"),
        ("loop", "."),
        ("broken.md", "gone"),
    ] {
        std::os::unix::fs::symlink(target, folder.path("docs").join(link)).unwrap();
    }
    let harvest = folder.read_at("docs", "").unwrap();
    assert_eq!(harvest.paths(), ["a.md", "in.md"]);
    for (link, reason) in
        [("out.md", "outside"), ("folder", "outside"), ("loop", "own name"), ("broken.md", "not exist")]
    {
        harvest.assert_skipped(link, reason);
    }
}

#[test]
fn a_missing_or_empty_folder_is_an_error_that_says_why() {
    let folder = Folder::with(&[("docs/a.md", "")]);
    assert!(folder.read_at("gone", "").unwrap_err().contains("check the path"));
    assert!(
        folder
            .read_at("docs", "")
            .unwrap_err()
            .contains("no document that can be read (a.md: it holds no text")
    );
}

#[test]
fn what_is_no_document_is_skipped_by_name() {
    assert_refused("logo.png", "picture", "not a document");
    assert_refused("a.md", b"\x7fELF\x02\x01\x01\0\0\0\0\0\x03", "binary");
    assert_refused("a.md", "---\ntitle: Set up: basics\ndraft: true\n---\nSoon.", "draft");
    assert_refused("a.md", "{\n\"draft\": true\n}\nSoon.", "draft");
    assert_refused("a.md", "---\ndraft: true\n---\nSoon.", "draft");
}

#[test]
fn what_is_too_large_or_too_deep_is_refused() {
    assert_refused("a.txt", "a".repeat(20_000_001), "larger than the limit of 20 MB");
    let stairs: String = (0..300).map(|depth| format!("{}a\n\n", " ".repeat(depth))).collect();
    for (name, deep) in [
        ("a.md", "> ".repeat(50_000)),
        ("a.md", "<div>".repeat(50_000) + "</div>"),
        ("a.html", "<div>".repeat(50_000)),
        ("a.rst", stairs),
    ] {
        assert_refused(name, deep + "a", "nested more than 200");
    }
    assert_eq!(read_file("a.html", "<div>".repeat(190) + "Deep."), "# a\nDeep.");
}

#[test]
fn a_file_is_read_the_same_however_it_was_saved() {
    let page = "---\ntitle: Año\n---\n## Señal\n\n!!! note\n    Está aquí.\n";
    let expected = "# Año\n## Señal #señal\nNote\nEstá aquí.";
    let utf16: Vec<u8> =
        format!("\u{feff}{}", page.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        page.into(),
        utf16,
        encoding_rs::WINDOWS_1252.encode(page).0.into_owned(),
        page.replace('ñ', "n\u{303}").into(),
    ] {
        assert_eq!(read_file("a.Md", saved), expected);
    }
    assert_eq!(Folder::with(&[("an\u{303}o.md", "Text.")]).read().paths(), ["año.md"]);
}

#[test]
fn plain_text_keeps_its_headings_lists_and_code() {
    let text = "House rules\n\nNoise\n-----\nKeep it down after ten in the evening, and on Sundays and\nPublic holidays.\n\n\
        - No drums\n- No *shouting*\n\nTo report it, run:\n\n    report --now\n\nPort: 80\nHost: here\n";
    let expected = "# House rules\n## Noise\nKeep it down after ten in the evening, and on Sundays and Public holidays.\n\
        - No drums\n- No *shouting*\n\nTo report it, run:\n```\nreport --now\n```\nPort: 80\n\nHost: here";
    assert_eq!(read_file("rules.txt", text), expected);
}

#[test]
fn a_laws_articles_become_sections_in_any_format() {
    let expected = "# Ley\n## Artículo 1. Objeto.\nRegula esto.\n## Artículo 9 bis\nArtículo 1 se aplica.";
    for (name, law) in [
        ("a.txt", "Ley\n\nArtículo 1. Objeto.\nRegula esto.\n\nArtículo 9 bis\nArtículo 1 se aplica."),
        (
            "a.md",
            "# Ley\n\n**Artículo 1. Objeto.**\n\nRegula esto.\n\nArtículo 9 bis\n\nArtículo 1 se aplica.",
        ),
        (
            "a.html",
            "<h1>Ley</h1><p>Artículo 1. Objeto.<p>Regula esto.<p>Artículo 9 bis<p>Artículo 1 se aplica.",
        ),
    ] {
        assert_eq!(read_file(name, law), expected, "{name}");
    }
    assert_eq!(
        read_file("a.md", "# Lov\n\n### § 3-5.Depositum\n\nSeks."),
        "# Lov\n## § 3-5. Depositum #-3-5depositum\nSeks."
    );
}

#[test]
fn a_laws_closing_provisions_stand_outside_its_last_title() {
    for law in [
        "# Ley\n\n## TÍTULO I. Uno\n\n#### Artículo 1.\n\nA.\n\n#### Artículo 2.\n\nB.\n\n#### Disposición final primera.\n\nC.",
        "# Ley\n\nTÍTULO I. Uno\n\nArtículo 1.\n\nA.\n\nArtículo 2.\n\nB.\n\nDisposición final primera.\n\nC.",
    ] {
        let harvest = Folder::with(&[("a.md", law)]).read();
        let trails: Vec<_> =
            harvest.pages[0].sections.iter().map(|section| section.trail.join(" > ")).collect();
        assert_eq!(trails[1..], ["TÍTULO I. Uno > Artículo 2.", "Disposición final primera."]);
    }
}
