//! Citation links, checked against sites that the real generators built.

use std::collections::HashSet;
use std::convert::identity;

use percent_encoding::percent_decode_str;
use scraper::{Html, Selector};

use super::server::{Server, html, respond, status};
use super::*;

const BOOKS: &[&str] = &[
    "book",
    "cargo",
    "clippy",
    "edition-guide",
    "embedded-book",
    "nomicon",
    "reference",
    "rust-by-example",
    "rustc",
    "rustdoc",
    "style-guide",
];

const AWKWARD_NAMES: &[&str] = &[
    "README.md",
    "setup/setup.md",
    "guide/README.md",
    "api/index.md",
    "01-first.md",
    "with space.md",
    "a (b) [c].md",
    "año.md",
    "v1.2.md",
];
const AWKWARD_HEADINGS: &[&str] = &[
    "Plain words",
    "Plain words",
    "Plain words",
    "The `opt-level` key",
    "What's new?",
    "C++ & C#",
    "1.2 Numbers first",
    "Año, señal y på",
    "安装",
    "设置",
    "a -- b --- c",
    "`--flag` and --flag",
    "snake_case and *stress*",
    "A [link](x.md)",
    "Named {#own-id}",
    "`Vec<T>`",
    "Two  spaces",
    "🎉 Party",
    "§ 3-5. Depositum",
    "GET /users/{id}/name",
];

#[test]
#[ignore = "needs the toolchain's rust-docs component"]
fn real_sites_links_into_the_crawled_rust_books_exist() {
    let sysroot = String::from_utf8(run(Command::new("rustc").args(["--print", "sysroot"]))).unwrap();
    let site = Path::new(sysroot.trim()).join("share/doc/rust/html");
    let served = site.clone();
    let server = Server::start(move |path, _| match std::fs::read(file_of(&served, path)) {
        // It keeps search engines off the published copies of some books.
        _ if path == "/robots.txt" => status(404),
        Ok(page) if path.ends_with(['/']) || path.ends_with(".html") => html(page),
        Ok(other) => respond(200, &[], other),
        Err(_) => status(404),
    });
    for book in BOOKS {
        let harvest = Folder::with(&[]).crawl(&server, &format!("/{book}/"), "").unwrap();
        assert!(harvest.pages.len() > 5, "{book}: {:?}", harvest.skipped);
        check_links(book, &harvest, &site, &server.url, 0.99);
    }
}

#[test]
#[ignore = "needs mdbook"]
fn real_sites_links_to_awkward_pages_exist_in_mdbook() {
    let folder = awkward_pages("src", "");
    folder.write(
        "src/SUMMARY.md",
        AWKWARD_NAMES.iter().map(|name| format!("- [Page](<{name}>)\n")).collect::<String>(),
    );
    check_links("awkward pages in mdBook", &mdbook(&folder), &folder.path("book"), "", 1.0);
}

#[test]
#[ignore = "needs mkdocs"]
fn real_sites_links_to_awkward_pages_exist_in_mkdocs() {
    for setting in ["", "use_directory_urls: false"] {
        let folder = awkward_pages("docs", "");
        check_links("awkward pages in MkDocs", &mkdocs(&folder, setting), &folder.path("site"), "", 1.0);
    }
}

#[test]
#[ignore = "needs hugo"]
fn real_sites_links_to_awkward_pages_exist_in_hugo() {
    let folder = awkward_pages("content", "");
    folder.write("hugo.toml", "");
    for layout in ["page", "section", "home"] {
        folder.write(&format!("layouts/{layout}.html"), "{{ .Content }}");
    }
    run(Command::new("hugo").arg("--quiet").current_dir(folder.path("")));
    check_links("awkward pages in Hugo", &folder.read(), &folder.path("public"), "", 1.0);
}

#[test]
#[ignore = "needs jekyll"]
fn real_sites_links_to_awkward_pages_exist_in_jekyll() {
    for setting in ["", "permalink: pretty"] {
        let folder = awkward_pages(".", "---\nlayout: none\n---\n");
        folder.write("_config.yml", setting);
        run(Command::new("jekyll").args(["build", "--quiet"]).current_dir(folder.path("")));
        check_links("awkward pages in Jekyll", &folder.read(), &folder.path("_site"), "", 1.0);
    }
}

#[test]
#[ignore = "needs a project and its built site, in FOOTNOTE_SITE_SOURCE and FOOTNOTE_SITE_BUILT"]
fn a_site_that_you_built_has_every_link() {
    let [source, built] =
        ["FOOTNOTE_SITE_SOURCE", "FOOTNOTE_SITE_BUILT"].map(|name| std::env::var(name).unwrap());
    let settings = format!("path = '{source}'\ndocs_url = 'https://built.example/'");
    let mut harvest = Folder::with(&[]).read_source(&settings).unwrap();
    for page in &harvest.pages {
        println!("\n==== {}\n{}", page.path, shown(page));
    }
    for skipped in harvest.skipped.iter().filter(|skipped| !skipped.is_no_document()) {
        println!("skipped {}: {}", skipped.page, skipped.reason);
    }
    let outside: Vec<_> =
        harvest.pages.extract_if(.., |page| page.link.is_none()).map(|page| page.path).collect();
    println!("warnings: {:?}\nno link: {outside:?}", harvest.warnings);
    check_links(&source, &harvest, Path::new(&built), "https://built.example", 0.99);
}

#[test]
#[ignore = "needs mdbook, mkdocs, sphinx-build and FOOTNOTE_SHARED"]
fn real_sites_built_from_the_samples_have_every_link() {
    let folder = copy_of("bench/cargo/docs", "src", identity);
    check_links("cargo in mdBook", &mdbook(&folder), &folder.path("book"), "", 0.99);
    // To MkDocs, ```rust,ignore opens no fence, and it would set the headings after it as code.
    let folder = copy_of("bench/cargo/docs", "docs", |text| {
        regex!(r"(```\w+)[, ].*").replace_all(&text, "$1").into_owned()
    });
    check_links("cargo in MkDocs", &mkdocs(&folder, ""), &folder.path("site"), "", 0.99);
    let folder = copy_of("samples/mkdocs-starlette/docs", "docs", identity);
    check_links("Starlette in MkDocs", &mkdocs(&folder, ""), &folder.path("site"), "", 0.99);
    let folder = copy_of("samples/rst-flask/docs", "docs", identity);
    folder.write("docs/conf.py", "");
    run(Command::new("sphinx-build").args(["-Q", "docs", "site"]).current_dir(folder.path("")));
    check_links("Flask in Sphinx", &folder.read_at("docs", "").unwrap(), &folder.path("site"), "", 0.99);
}

/// Insists that `share` of the sections' links name a file of `site` and an id in it.
#[track_caller]
fn check_links(name: &str, harvest: &Harvest, site: &Path, site_url: &str, share: f64) {
    let (mut links, mut anchored, mut broken) = (0, 0, Vec::new());
    let targets = Selector::parse("[id], a[name]").unwrap();
    for page in &harvest.pages {
        let link = page.link.as_deref().unwrap_or_else(|| panic!("{} has no link", page.path));
        let built = std::fs::read(file_of(site, link.strip_prefix(site_url).unwrap())).ok();
        if built.as_ref().is_some_and(|bytes| bytes.starts_with(b"%PDF")) {
            links += 1;
            continue;
        }
        let built = built.map(|bytes| Html::parse_document(&String::from_utf8_lossy(&bytes)));
        let ids: HashSet<_> = built
            .iter()
            .flat_map(|built| built.select(&targets))
            .flat_map(|target| [target.attr("id"), target.attr("name")])
            .collect();
        for anchor in page.sections.iter().map(|section| section.anchor.as_deref()) {
            links += 1;
            anchored += usize::from(anchor.is_some());
            if built.is_none() || (anchor.is_some() && !ids.contains(&anchor)) {
                broken.push(format!("{link}#{}", anchor.unwrap_or_default()));
            }
        }
    }
    println!(
        "{name}: {} pages, {links} links, {anchored} with an anchor, broken: {broken:?}",
        harvest.pages.len()
    );
    assert!(anchored > 0 && (links - broken.len()) as f64 >= share * links as f64, "{name}: {broken:#?}");
}

fn file_of(site: &Path, link: &str) -> PathBuf {
    let file = site.join(&*percent_decode_str(link.trim_start_matches('/')).decode_utf8_lossy());
    // A host serves `a.html` at `a`.
    let ways = [file.join("index.html"), format!("{}.html", file.display()).into()];
    ways.into_iter().find(|way| way.is_file()).unwrap_or(file)
}

fn awkward_pages(root: &str, front_matter: &str) -> Folder {
    let folder = Folder::with(&[]);
    let sections: String =
        AWKWARD_HEADINGS.iter().map(|heading| format!("## {heading}\n\nText.\n\n")).collect();
    for name in AWKWARD_NAMES {
        folder.write(&format!("{root}/{name}"), format!("{front_matter}# Plain words\n\n{sections}"));
    }
    folder
}

fn mdbook(folder: &Folder) -> Harvest {
    folder.write("book.toml", "[output.html.search]\nenable = false");
    run(Command::new("mdbook").arg("build").current_dir(folder.path("")));
    folder.read()
}

fn mkdocs(folder: &Folder, setting: &str) -> Harvest {
    folder.write(
        "mkdocs.yml",
        format!("site_name: Test\nplugins: []\nmarkdown_extensions: [admonition, attr_list, pymdownx.superfences]\n{setting}"),
    );
    run(Command::new("mkdocs").args(["build", "--quiet"]).current_dir(folder.path("")));
    folder.read()
}

fn copy_of(set: &str, root: &str, adapt: fn(String) -> String) -> Folder {
    let (folder, from) = (Folder::with(&[]), shared(set));
    for file in ignore::Walk::new(&from).map(|entry| entry.unwrap().into_path()).filter(|file| file.is_file())
    {
        folder.write(
            &format!("{root}/{}", file.strip_prefix(&from).unwrap().display()),
            adapt(std::fs::read_to_string(&file).unwrap()),
        );
    }
    folder
}
