//! Addresses and anchors, as each generator makes them.

use super::*;

const HEADINGS: &str = "# Set up\n\n## Set up\nA.\n## Año & `--día` -- más\nB.\n## Set up\nC.\n## Named {#own-id}\nD.\n## Old<a name=\"old-way\"></a>\nE.";

/// A folder with `config` and a page at each path, and the link that each should get.
#[track_caller]
fn check(config: (&str, &str), root: &str, pages: &[(&str, &str)]) -> Harvest {
    let folder = Folder::with(&[config]);
    for (path, _) in pages {
        folder.write(&format!("{root}/{path}"), HEADINGS);
    }
    let harvest = folder.read_at(root, "").unwrap();
    assert_eq!(pages.iter().map(|(path, _)| (*path, harvest.link(path))).collect::<Vec<_>>(), pages);
    harvest
}

#[test]
fn mdbook() {
    let pages = [
        ("README.md", "index.html"),
        ("setup/setup.md", "setup/setup.html"),
        ("a b (c).md", "a%20b%20%28c%29.html"),
    ];
    let harvest = check(("book.toml", "[book]\nsrc = 'text'"), "text", &pages);
    assert_eq!(anchors(&harvest.pages[0]), ["set-up-1", "año----día--más", "set-up-2", "own-id", "old-way"]);
}

#[test]
fn a_file_that_the_book_does_not_list_is_skipped() {
    let harvest = Folder::with(&[
        ("book.toml", ""),
        ("src/SUMMARY.md", "- [A](./a.md)"),
        ("src/a.md", "A."),
        ("src/b.md", "B."),
        ("book/a.html", "A."),
    ])
    .read();
    assert_eq!((harvest.paths(), harvest.link("src/a.md")), (vec!["src/a.md"], "a.html"));
    harvest.assert_skipped("src/b.md", "not published");
    harvest.assert_skipped("src/SUMMARY.md", "table of contents");
    harvest.assert_skipped("book/a.html", "build");
}

#[test]
fn mkdocs() {
    let pages = [
        ("index.md", ""),
        ("guide/README.md", "guide/"),
        ("setup/setup.md", "setup/setup/"),
        ("01-a [b].md", "01-a%20%5Bb%5D/"),
    ];
    let harvest = check(("mkdocs.yml", "x: !!python/name:a.b\nsite_name: S"), "docs", &pages);
    assert_eq!(anchors(&harvest.pages[0]), ["set-up_1", "ano-dia-mas", "set-up_2", "own-id", "old-way"]);
    let config = "nav: [a.md]\ndocs_dir: text\nuse_directory_urls: false\nsite_url: https://example.org/m";
    check(("mkdocs.yml", config), "text", &[("a.md", "https://example.org/m/a.html")]);
}

#[test]
fn docusaurus() {
    let pages = [
        ("01-guide/02-run.md", "guide/run"),
        ("setup/setup.md", "setup/"),
        ("api/README.mdx", "api/"),
        ("2024-05-news.md", "2024-05-news"),
    ];
    let harvest = check(("docusaurus.config.js", ""), "docs", &pages);
    assert_eq!(
        anchors(&harvest.pages[0]),
        ["set-up-1", "año----día----más", "set-up-2", "own-id", "old-way"]
    );

    let config = "url: 'https://example.org', baseUrl: '/m/', presets: [{ docs: { routeBasePath: 'manual' }, blog: { path: 'news' } }]";
    for (front_matter, link) in
        [("slug: /top", "top"), ("slug: ../b/c", "b/c"), ("slug: near", "a/near"), ("id: named", "a/named")]
    {
        let folder = Folder::with(&[
            ("docusaurus.config.ts", config),
            ("docs/1-a/x.md", &format!("---\n{front_matter}\n---\nText.")),
        ]);
        assert_eq!(folder.read().link("docs/1-a/x.md"), format!("https://example.org/m/manual/{link}"));
        assert_eq!(folder.published_at("https://example.org/m/manual").read().link("docs/1-a/x.md"), link);
    }
}

#[test]
fn of_docusaurus_versions_only_the_latest_or_the_named_one_is_read() {
    let (latest, older) = ("versioned_docs/version-2.0/a.md", "versioned_docs/version-1.0/a.md");
    let files = [
        ("docusaurus.config.js", ""),
        ("versions.json", r#"["2.0", "1.0"]"#),
        ("docs/a.md", "Next."),
        (latest, "Two."),
        (older, "One."),
    ];
    let folder = Folder::with(&files).published_at("https://example.org/docs/");
    for (settings, path, version, link) in [
        ("", latest, "2.0", "a"),
        ("version = '1.0'", older, "1.0", "1.0/a"),
        ("version = 'next'", "docs/a.md", "next", "next/a"),
    ] {
        let harvest = folder.read_at("", settings).unwrap();
        assert_eq!(harvest.paths(), [path]);
        assert_eq!((harvest.page(path).version.as_deref(), harvest.link(path)), (Some(version), link));
    }
    folder.read().assert_skipped(older, "another version");
    assert!(folder.read_at("", "version = '3.0'").unwrap_err().contains("one of 2.0, 1.0"));
}

#[test]
fn sphinx() {
    let harvest = Folder::with(&[
        ("doc/conf.py", ""),
        ("doc/use/a.rst", "T\n===\n\n1. Año_x\n--------\n\nText."),
        ("doc/_build/a.html", "Copy."),
    ])
    .read();
    assert_eq!((harvest.paths(), harvest.link("doc/use/a.rst")), (vec!["doc/use/a.rst"], "use/a.html"));
    assert_eq!(anchors(&harvest.pages[0]), ["ano-x"]);
}

#[test]
fn github_shows_the_files_themselves() {
    let files = [(".git/HEAD", ""), ("mkdocs.yml", ""), ("docs/README.md", HEADINGS)];
    let link = |docs_url, settings| {
        Folder::with(&files)
            .published_at(docs_url)
            .read_at("docs", settings)
            .unwrap()
            .link("README.md")
            .to_owned()
    };
    assert_eq!(link("https://github.com/a/b/tree/main/docs", ""), "README.md");
    assert_eq!(link("https://github.com/a/b", ""), "https://github.com/a/b/blob/HEAD/docs/README.md");
    assert_eq!(link("https://git.example.org/b/", "generator = 'github'"), "README.md");
    let harvest = Folder::with(&files).published_at("https://github.com/a/b").read();
    assert_eq!(anchors(&harvest.pages[0])[..2], ["set-up-1", "año----día----más"]);
}

#[test]
fn with_no_generator_in_sight_pages_are_html_unless_one_is_set() {
    let folder = Folder::with(&[("a/b.md", "Text."), ("c.txt", "Text."), ("d.mdx", "Text.")]);
    assert_eq!(
        ["a/b.md", "c.txt", "d.mdx"].map(|path| folder.read().link(path).to_owned()),
        ["a/b.html", "c.txt", "d"]
    );
    let set = folder.read_at("", "generator = 'mkdocs'\ndocs_url = 'https://example.org/own'").unwrap();
    assert_eq!(set.link("a/b.md"), "https://example.org/own/a/b/");
}
