//! Crawling, against small sites on loopback.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::{Duration, Instant};

use axum::response::Response;

use super::server::{Server, html, respond, status};
use super::*;

/// A page whose text is its own, with links to `targets`.
fn page(path: &str, targets: &[&str]) -> Response {
    let links: String = targets.iter().map(|target| format!("<a href='{target}'>link</a>")).collect();
    html(format!("<nav>{links}</nav><main><h1>Page</h1><h2 id='part'>Part</h2><p>This is {path}.</main>"))
}

fn text(body: &str) -> Response {
    respond(200, &[("content-type", "text/plain")], body)
}

fn redirect(target: &str) -> Response {
    respond(302, &[("location", target)], "")
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

impl Folder {
    pub(super) fn crawl(&self, server: &Server, start: &str, settings: &str) -> Result<Harvest, String> {
        self.read_source(&format!("url = '{}{start}'\nrequests_per_second = 10000\n{settings}", server.url))
    }
}

fn crawl(server: &Server, start: &str) -> Harvest {
    Folder::with(&[]).crawl(server, start, "").unwrap()
}

#[test]
fn a_crawl_finds_the_start_pages_siblings_and_stays_under_their_prefix() {
    let server = Server::start(|path, _| match path {
        "/docs/intro" => page(
            path,
            &[
                "setup#top",
                "setup?utm_source=a",
                "/blog/news",
                "/docs-old/a",
                "gone",
                "logo.png",
                "old/a",
                "print",
                "mailto:a@example.org",
            ],
        ),
        "/docs/setup" => page(path, &["intro", "deep/más"]),
        "/docs/deep/m%C3%A1s" => page(path, &[]),
        "/docs/print" => html("<meta name=robots content=noindex><p>All pages."),
        _ => status(404),
    });
    let harvest = Folder::with(&[]).crawl(&server, "/docs/intro", "exclude = ['old']").unwrap();
    assert_eq!(harvest.paths(), ["deep/más", "intro", "setup"]);
    assert_eq!(
        (harvest.link("setup"), anchors(harvest.page("setup"))),
        (&*format!("{}/docs/setup", server.url), vec!["part"])
    );
    harvest.assert_skipped("gone", "404");
    harvest.assert_skipped("print", "not to be indexed");
    let asked = server.take_requests();
    assert!(
        !asked.iter().any(|(path, _)| ["blog", "old", "logo", "utm"].iter().any(|word| path.contains(word))),
        "{asked:?}"
    );
}

#[test]
fn robots_txt_is_obeyed_even_after_a_redirect() {
    let server = Server::start(|path, headers| match path {
        _ if !headers["user-agent"].to_str().unwrap().starts_with("Footnote/") => status(400),
        "/robots.txt" => text("User-agent: *\nDisallow: /private\nCrawl-delay: 0.05\n"),
        "/" => page(path, &["private/a", "moved"]),
        "/moved" => redirect("/private/b"),
        _ => status(404),
    });
    let started = Instant::now();
    let harvest = crawl(&server, "/");
    harvest.assert_skipped("private/a", "robots.txt");
    harvest.assert_skipped("moved", "robots.txt");
    let asked = server.take_requests();
    assert!(!asked.iter().any(|(path, _)| path.contains("private")));
    assert!(started.elapsed() >= Duration::from_millis(50) * (asked.len() as u32 - 1));
}

#[test]
fn requests_keep_to_the_rate() {
    let server = Server::start(|path, _| if path == "/" { page(path, &["a", "b"]) } else { status(404) });
    let started = Instant::now();
    Folder::with(&[]).read_source(&format!("url = '{}'\nrequests_per_second = 20", server.url)).unwrap();
    assert!(started.elapsed() >= Duration::from_millis(50) * (server.take_requests().len() as u32 - 1));
}

#[test]
fn no_redirect_or_listing_leads_to_another_host() {
    let other = Server::start(|path, _| page(path, &[]));
    let elsewhere = format!("{}/a", other.url);
    let server = Server::start(move |path, _| match path {
        "/" => page(path, &["away", "circle", &elsewhere]),
        "/robots.txt" => text(&format!("Sitemap: {elsewhere}.xml")),
        "/llms.txt" => text(&format!("- [A]({elsewhere})")),
        "/away" => redirect(&elsewhere),
        "/circle" => redirect("/circle"),
        _ => status(404),
    });
    let harvest = crawl(&server, "/");
    harvest.assert_skipped("away", "outside what is crawled");
    harvest.assert_skipped("circle", "circle");
    assert!(Folder::with(&[]).crawl(&server, "/away", "").unwrap_err().contains("name that address instead"));
    assert_eq!(other.take_requests(), []);
}

#[test]
fn unchanged_pages_are_not_sent_again() {
    const DATE: &str = "Tue, 01 Dec 2026 10:00:00 GMT";
    let server = Server::start(|path, headers| match path {
        "/" if headers.get("if-none-match").is_some_and(|tag| tag == "\"v1\"") => status(304),
        "/" => {
            respond(200, &[("content-type", "text/html"), ("etag", "\"v1\"")], "<p>See <a href=a>this</a>.")
        }
        "/a" if headers.get("if-modified-since").is_some_and(|date| date == DATE) => status(304),
        "/a" => respond(
            200,
            &[("content-type", "text/html; charset=windows-1251"), ("last-modified", DATE)],
            b"\xe4\xe0",
        ),
        _ => status(404),
    });
    let folder = Folder::with(&[]);
    let first = folder.crawl(&server, "/", "").unwrap();
    assert_eq!(shown(first.page("a")), "# a\nда");
    server.take_requests();
    assert_eq!(folder.crawl(&server, "/", "").unwrap().pages, first.pages);
    assert!(server.take_requests().iter().all(|(_, status)| [304, 404].contains(status)));
}

#[test]
fn sitemaps_add_pages_that_nothing_links_to() {
    let server = Server::start(|path, headers| {
        let site = format!("http://{}", headers["host"].to_str().unwrap());
        let listed = |tag: &str, paths: &[&str]| -> String {
            paths.iter().map(|path| format!("<{tag}><loc>{site}{path}</loc></{tag}>")).collect()
        };
        match path {
            "/robots.txt" => text(&format!("Sitemap: {site}/maps.xml")),
            "/maps.xml" => text(&format!(
                "<?xml version='1.0'?><sitemapindex>{}</sitemapindex>",
                listed("sitemap", &["/a.xml.gz"])
            )),
            "/a.xml.gz" => respond(
                200,
                &[],
                gzipped(format!("<urlset>{}</urlset>", listed("url", &["/docs/lone", "/blog"])).as_bytes()),
            ),
            "/docs/lone" | "/blog" => page(path, &[]),
            _ => status(404),
        }
    });
    assert_eq!(crawl(&server, "/docs/").paths(), ["lone"]);
    assert_eq!(crawl(&server, "/maps.xml").paths(), ["blog", "docs/lone"]);
}

#[test]
fn llms_txt_gives_markdown_that_is_cited_at_its_page() {
    let disk = Folder::with(&[("private.txt", "Private.")]);
    let include = format!("{{{{#include {}}}}}", disk.path("private.txt").display());
    let server = Server::start(move |path, _| match path {
        "/llms.txt" => text("# Site\n\n## Docs\n\n- [Set-up](/docs/setup.md): how to start\n"),
        "/docs/setup.md" => text(&format!("# Set-up\n\n## First Steps\n\nFrom **Markdown**.\n\n{include}")),
        "/docs/" | "/docs/setup" => page(path, &["setup"]),
        _ => status(404),
    });
    let harvest = crawl(&server, "/docs/");
    assert_eq!(harvest.paths(), ["index.html", "setup.md"]);
    assert_eq!(shown(harvest.page("setup.md")), "# Set-up\n## First Steps #first-steps\nFrom Markdown.");
    assert_eq!(harvest.link("setup.md"), format!("{}/docs/setup", server.url));
    assert_eq!(crawl(&server, "/llms.txt").paths(), ["docs/setup.md"]);
}

#[test]
fn a_page_that_is_down_is_kept_with_the_pages_behind_it() {
    let failure = Arc::new(AtomicU16::new(0));
    let failing = Arc::clone(&failure);
    let server = Server::start(move |path, _| match (path, failing.load(Ordering::SeqCst)) {
        ("/", _) => page(path, &["a"]),
        ("/a", 0) => page(path, &["b"]),
        ("/a", code) => status(code),
        ("/b", _) => page(path, &[]),
        _ => status(404),
    });
    let folder = Folder::with(&[]);
    folder.crawl(&server, "/", "").unwrap();
    failure.store(503, Ordering::SeqCst);
    let harvest = folder.crawl(&server, "/", "").unwrap();
    assert!(harvest.unreachable.contains("a") && harvest.paths() == ["b", "index.html"]);
    harvest.assert_skipped("a", "503");
    failure.store(410, Ordering::SeqCst);
    assert!(folder.crawl(&server, "/", "").unwrap().unreachable.is_empty());
}

#[test]
fn a_site_that_is_down_is_an_error() {
    let server = Server::start(|_, _| status(500));
    assert!(Folder::with(&[]).crawl(&server, "/", "").unwrap_err().contains("500"));
    assert_eq!(server.take_requests(), [("/robots.txt".to_owned(), 500)]);
}

#[test]
fn endless_addresses_and_huge_bodies_are_stopped() {
    let server = Server::start(|path, _| match path {
        "/" => page(path, &["loop/", "bomb"]),
        "/bomb" => respond(
            200,
            &[("content-type", "text/html"), ("content-encoding", "gzip")],
            gzipped(&vec![b'a'; 21_000_000]),
        ),
        "/many/" => page(
            path,
            &(0..20_001)
                .map(|n| n.to_string())
                .collect::<Vec<_>>()
                .iter()
                .map(String::as_str)
                .collect::<Vec<_>>(),
        ),
        _ if path.starts_with("/loop/") => page("a loop", &["more/"]),
        _ => status(404),
    });
    let harvest = crawl(&server, "/");
    harvest.assert_skipped("loop/more/", "same text as loop/");
    harvest.assert_skipped("bomb", "larger than the limit of 20 MB");
    assert!(
        Folder::with(&[]).crawl(&server, "/many/", "").unwrap_err().contains("more than 20000 addresses")
    );
}

#[test]
fn of_a_docusaurus_site_one_version_is_read() {
    let server = Server::start(|path, _| {
        let version = match path {
            "/docs/a" => "2.0",
            "/docs/1.0/a" => "1.0",
            "/docs/next/a" => "current",
            _ => return status(404),
        };
        html(format!(
            "<meta name=docusaurus_version content={version}><nav><a href=/docs/1.0/a></a><a href=/docs/next/a></a></nav><p>Of {version}."
        ))
    });
    for (settings, path, version) in
        [("", "a", "2.0"), ("version = '1.0'", "1.0/a", "1.0"), ("version = 'next'", "next/a", "next")]
    {
        let harvest = Folder::with(&[]).crawl(&server, "/docs/a", settings).unwrap();
        assert_eq!((harvest.paths(), harvest.page(path).version.as_deref()), (vec![path], Some(version)));
    }
}
