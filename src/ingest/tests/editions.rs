//! Versions and translations, in folders and on sites.

use super::server::{Server, html, status};
use super::*;

const ENGLISH: &str = "# Set up\n\nThe server is started with one command, and it then listens on the port that you have chosen.";
const GERMAN: &str = "# Einrichtung\n\nDer Server wird mit einem Befehl gestartet und lauscht dann auf dem Port, den Sie gewählt haben.";

fn versions(harvest: &Harvest) -> Vec<(&str, &str)> {
    harvest
        .paths()
        .into_iter()
        .map(|path| (path, harvest.page(path).version.as_deref().unwrap_or_default()))
        .collect()
}

#[test]
fn a_folder_is_read_in_the_collections_language() {
    for [english, german] in [
        ["a.md", "de/a.md"],
        ["en/a.md", "de/a.md"],
        ["a.md", "a.de_DE.md"],
        ["a.md", "i18n/de/a.md"],
        ["README.md", "README-DE.md"],
    ] {
        let folder = Folder::with(&[(english, ENGLISH), (german, GERMAN)]);
        assert_eq!(folder.read().paths(), [english]);
        folder.read().assert_skipped(german, "another language");
        assert_eq!(folder.read_at("", "translations = true").unwrap().pages.len(), 2);
        assert_eq!(Folder { language: "de".parse().unwrap(), ..folder }.read().paths(), [german]);
    }
}

#[test]
fn a_folders_name_alone_leaves_nothing_out() {
    let files = [
        ("a.md", ENGLISH),
        ("it/a.md", ENGLISH),
        ("de/only-here.md", GERMAN),
        ("notes/1.1/index.md", "# What is new in 1.1\n\nA."),
        ("notes/1.2/index.md", "# What is new in 1.2\n\nB."),
        ("releases/1.0/notes.md", ENGLISH),
        ("releases/2.0/notes.md", ENGLISH),
        ("1.1/README.md", ENGLISH),
        ("1.2/README.md", ENGLISH),
        ("run/dev/b.md", ENGLISH),
        ("run/main/b.md", ENGLISH),
    ];
    assert_eq!(Folder::with(&files).read().pages.len(), files.len());
}

#[test]
fn of_a_folders_versions_the_latest_or_the_named_ones_are_read() {
    let folder = Folder::with(
        &["v1.9/a.md", "v1.9/gone.md", "v1.10/a.md", "next/a.md", "faq.md"].map(|path| (path, ENGLISH)),
    );
    assert_eq!(versions(&folder.read()), [("faq.md", ""), ("v1.10/a.md", "v1.10")]);
    folder.read().assert_skipped("v1.9/gone.md", "another version");
    let named = folder.read_at("", "versions = ['1.9', 'next']").unwrap();
    assert_eq!(
        versions(&named),
        [("faq.md", ""), ("next/a.md", "next"), ("v1.9/a.md", "v1.9"), ("v1.9/gone.md", "v1.9")]
    );
    assert_eq!(folder.read_at("", "versions = 'all'").unwrap().pages.len(), 5);
    assert!(folder.read_at("", "version = '3'").unwrap_err().contains("one of next, v1.10, v1.9"));
    assert_eq!(versions(&folder.read_at("next", "version = '2.0'").unwrap()), [("a.md", "2.0")]);
}

#[test]
fn a_version_that_has_barely_begun_replaces_nothing() {
    let folder =
        Folder::with(&["v1/a.md", "v1/b.md", "v1/c.md", "v1/d.md", "v2/a.md"].map(|path| (path, ENGLISH)));
    assert_eq!(folder.read().pages.len(), 5);
}

#[test]
fn several_of_docusaurus_versions_get_their_own_addresses() {
    let folder = Folder::with(&[
        ("docusaurus.config.js", "docs: { versions: { '1.0': { path: 'old' } } }"),
        ("versions.json", r#"["2.0", "1.0"]"#),
        ("docs/a.md", "Next."),
        ("versioned_docs/version-2.0/a.md", "Two."),
        ("versioned_docs/version-1.0/a.md", "One."),
    ]);
    let harvest = folder.read_at("", "versions = 'all'").unwrap();
    let links: Vec<_> =
        versions(&harvest).into_iter().map(|(path, version)| (version, harvest.link(path))).collect();
    assert_eq!(links, [("next", "next/a"), ("1.0", "old/a"), ("2.0", "a")]);
}

/// Each page is a path, its language, and what its head holds. The first links to all.
fn site(pages: &'static [(&str, &str, &str)]) -> Server {
    Server::start(move |path, _| match pages.iter().find(|page| page.0 == path) {
        Some((_, language, head)) => {
            let links: String = pages
                .iter()
                .filter(|_| path == pages[0].0)
                .map(|page| format!("<a href='{}'>a</a>", page.0))
                .collect();
            let title = path.split('?').next().unwrap().rsplit('/').next().unwrap();
            html(format!(
                "<html lang={language}><head>{head}</head><nav>{links}</nav><main><h1>Page {title}</h1>At {path}.</main>"
            ))
        }
        None => status(404),
    })
}

#[test]
fn a_crawl_takes_the_canonical_page_if_there_is_one() {
    let server = site(&[
        ("/", "en", ""),
        ("/a?from=menu", "en", "<link rel=canonical href=/a>"),
        ("/1.0/a", "en", "<link rel=canonical href=/a>"),
        ("/a", "en", ""),
        ("/1.0/b", "en", "<link rel=canonical href=/b>"),
        ("/c", "en", "<link rel=canonical href=/>"),
    ]);
    let harvest = Folder::with(&[]).crawl(&server, "/", "").unwrap();
    assert_eq!(harvest.paths(), ["1.0/b", "a", "c", "index.html"]);
    harvest.assert_skipped("a?from=menu", "original");
    let all = Folder::with(&[]).crawl(&server, "/", "versions = 'all'").unwrap();
    assert_eq!(all.page("1.0/a").version.as_deref(), Some("1.0"));
}

#[test]
fn a_crawl_follows_hreflang_to_one_language() {
    let server = site(&[
        ("/", "en", ""),
        ("/eins", "de", ""),
        (
            "/one",
            "en",
            "<link rel=alternate hreflang=de href=/eins><link rel=alternate hreflang=fr href=/un>",
        ),
        ("/un", "fr", ""),
        ("/zwei", "de", "<link rel=alternate hreflang=en-GB href=/two>"),
        ("/two", "en", ""),
    ]);
    assert_eq!(Folder::with(&[]).crawl(&server, "/", "").unwrap().paths(), ["index.html", "one", "two"]);
    assert!(!server.take_requests().iter().any(|(path, _)| path == "/un"));
    assert_eq!(Folder::with(&[]).crawl(&server, "/", "translations = true").unwrap().pages.len(), 6);
}
