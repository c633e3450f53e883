//! Which files each generator publishes, and where.

use super::server::{Server, respond, status};
use super::*;

/// Each page is a path, its front matter, and its link or the reason that it is skipped for.
#[track_caller]
fn check(folder: Folder, pages: &[(&str, &str, Result<&str, &str>)]) -> Harvest {
    for (path, front_matter, _) in pages {
        folder.write(path, format!("---\n{front_matter}\n---\nText.\n\n## 2 Node.js -- ways\n\nMore."));
    }
    let harvest = folder.read();
    for (path, _, expected) in pages {
        match expected {
            Ok(link) => assert_eq!(harvest.link(path), *link, "{path}"),
            Err(reason) => harvest.assert_skipped(path, reason),
        }
    }
    harvest
}

#[test]
fn hugo() {
    let config =
        "uglyURLs.old = true\n[permalinks]\nnews = '/:year/:month/:slug/'\n[languages.de]\nweight = 2";
    check(
        Folder::with(&[("hugo.toml", config)]),
        &[
            ("content/_index.md", "", Ok("")),
            ("content/Use/_index.md", "slug: other", Ok("use/")),
            ("content/Use/First Steps.md", "", Ok("use/first-steps/")),
            ("content/old/a.md", "", Ok("old/a.html")),
            ("content/Use/a.md", "slug: named", Ok("use/named/")),
            ("content/Use/b.md", "url: /top/b.html", Ok("top/b.html")),
            ("content/Use/c/index.md", "", Ok("use/c/")),
            ("content/Use/only.de.md", "", Ok("de/use/only/")),
            ("content/news/x.md", "title: It's out!\ndate: 2024-03-09T10:00:00Z", Ok("2024/03/its-out/")),
            ("content/Use/c/part.md", "", Err("bundle")),
            ("content/soon.md", "date: 2999-01-01", Err("front matter")),
            ("content/gone.md", "expiryDate: 2001-01-01", Err("front matter")),
            ("content/parts/_index.md", "cascade:\n  build:\n    render: never", Err("front matter")),
            ("content/parts/a.md", "", Err("front matter")),
            ("archetypes/default.md", "", Err("theme")),
        ],
    );
}

#[test]
fn a_docs_url_inside_the_site_is_not_repeated() {
    let pages = [("content/docs/a.md", "", Ok("a/"))];
    check(Folder::with(&[("hugo.toml", "")]).published_at("https://example.org/docs/"), &pages);
    let declared = Folder::with(&[("config.yaml", "baseURL: https://example.org/")])
        .published_at("https://example.org/docs");
    check(
        declared,
        &[
            ("content/docs/a.md", "", Ok("https://example.org/docs/a/")),
            ("content/b.md", "", Ok("https://example.org/b/")),
        ],
    );
}

#[test]
fn vitepress() {
    let config = "export default { cleanUrls: true, srcExclude: ['**/TODO.md'], rewrites: { 'pkg/:name/src/:rest*': ':name/:rest*' },
        themeConfig: { sidebar: [{ base: '/use/', items: [{ link: 'a' }, { link: '/api/client' }] }] } }";
    let harvest = check(
        Folder::with(&[("docs/.vitepress/config.ts", config)]),
        &[
            ("docs/use/a.md", "", Ok("use/a")),
            ("docs/use/index.md", "", Ok("use/")),
            ("docs/pkg/cli/src/x/y.md", "", Ok("cli/x/y")),
            ("docs/use/TODO.md", "", Err("config leaves it out")),
            ("docs/[name].md", "", Err("template")),
        ],
    );
    assert_eq!(anchors(harvest.page("docs/use/a.md")), ["_2-node-js-ways"]);
    harvest.assert_warns("not among its files (/api/client)");
}

#[test]
fn starlight() {
    let config = "const site = process.env.URL || 'https://example.org';\nexport default {\n  site,\n  base: '/m', integrations: [starlight({})] }";
    let harvest = check(
        Folder::with(&[("astro.config.mjs", config)]),
        &[
            ("src/content/docs/index.mdx", "", Ok("https://example.org/m/")),
            ("src/content/docs/Use/V1.2 notes.md", "", Ok("https://example.org/m/use/v12-notes/")),
            ("src/content/docs/a.md", "slug: own/name", Ok("https://example.org/m/own/name/")),
            ("src/content/docs/_part.md", "", Err("partial")),
            ("src/content/docs/404.md", "", Err("wrong address")),
        ],
    );
    assert_eq!(anchors(harvest.page("src/content/docs/a.md")), ["2-nodejs--ways"]);
}

#[test]
fn jekyll() {
    let config = "permalink: pretty\nexclude: [notes]\ncollections:\n  guides: {output: true}\n  people: {output: false}
defaults:\n  - scope: {path: old}\n    values: {published: false}";
    check(
        Folder::with(&[("_config.yml", config)]),
        &[
            ("use/a.md", "", Ok("use/a/")),
            ("use/index.html", "title: Use", Ok("use/")),
            ("b.md", "permalink: /own.html", Ok("own.html")),
            ("_guides/x/y.md", "", Ok("guides/x/y/")),
            ("_posts/2024-03-09-its-out.md", "categories: [News]", Ok("news/2024/03/09/its-out/")),
            ("_people/ada.md", "", Err("config leaves it out")),
            ("_drafts/a.md", "", Err("config leaves it out")),
            ("notes/a.md", "", Err("config leaves it out")),
            ("old/a.md", "", Err("front matter")),
        ],
    );
}

#[test]
fn a_leftover_jekyll_config_yields_to_another_generator() {
    check(
        Folder::with(&[("_config.yml", "theme: a"), ("website/docusaurus.config.js", "")]),
        &[("website/docs/1-a.md", "", Ok("a"))],
    );
}

#[test]
fn gitbook() {
    let summary = "* [A](Use/README.md)\n* [B](Use/b.md)\n* [C](c.md)\n* [D](made-later.md)";
    let harvest = check(
        Folder::with(&[(".gitbook.yaml", "root: ./text"), ("text/SUMMARY.md", summary)]),
        &[
            ("text/Use/README.md", "", Ok("use")),
            ("text/Use/b.md", "", Ok("use/b")),
            ("text/c.md", "hidden: true", Err("front matter")),
            ("text/stray.md", "", Err("SUMMARY.md")),
        ],
    );
    harvest.assert_warns("made-later.md");
}

#[test]
fn a_wiki_and_a_vault_name_pages_after_their_files() {
    let wiki = Folder::with(&[]).published_at("https://github.com/a/b/wiki");
    let harvest = check(wiki, &[("use/Set-Up.md", "", Ok("Set-Up")), ("_Sidebar.md", "", Err("sidebar"))]);
    assert_eq!(harvest.pages[0].title, "Set Up");
    let vault = Folder::with(&[(".obsidian/templates.json", r#"{"folder": "Forms"}"#)]);
    let pages = [
        ("A/My note.md", "", Ok("A/My%20note")),
        ("b.md", "publish: false", Err("front matter")),
        ("Forms/a.md", "", Err("theme")),
    ];
    assert_eq!(anchors(&check(vault, &pages).pages[0]), ["2 Node.js -- ways"]);
}

#[test]
fn what_mkdocs_and_sphinx_exclude_or_generate_is_told() {
    let config = "exclude_docs: |\n  drafts/\nnav:\n  - a.md\n  - API: reference/\n  - Code: https://example.org/x\nplugins:\n  - mkdocstrings";
    let harvest = check(
        Folder::with(&[("mkdocs.yml", config)]),
        &[("docs/a.md", "", Ok("a/")), ("docs/x/drafts/b.md", "", Err("leaves it out"))],
    );
    harvest.assert_warns("not among its files (reference/)");
    harvest.assert_warns("mkdocstrings writes part of the site");
    let sphinx = Folder::with(&[("conf.py", "exclude_patterns = ['old/*']")]);
    assert!(
        check(sphinx, &[("a.md", "", Ok("a.html")), ("old/b.md", "", Err("leaves it out"))])
            .warnings
            .is_empty()
    );
}

#[test]
fn an_unknown_generator_and_unread_documents_are_warned_of_but_pictures_are_not() {
    let folder = Folder::with(&[("a.md", "Text."), ("logo.png", "")]);
    assert_eq!(folder.read().warnings.len(), 1);
    folder.read().assert_warns("no site generator was recognised");
    assert!(folder.read_at("", "generator = 'none'").unwrap().warnings.is_empty());
    folder.write("rules.odt", "");
    folder.read().assert_warns("not read (rules.odt)");
    folder.write("broken.pdf", "%PDF-1.5");
    folder.write("draft.md", "---\ndraft: true\n---\nSoon.");
    folder.read().assert_warns("could not be read (broken.pdf)");
}

#[test]
fn with_an_unknown_generator_links_come_from_the_sitemap() {
    let server = Server::start(|path, headers| {
        let host = headers["host"].to_str().unwrap();
        let listed =
            ["", "use/set-up", "admin/set-up", "de/use/set-up", "moved", "by-its-title/", "blog/private"];
        let entries: String =
            listed.iter().map(|page| format!("<url><loc>http://{host}/m/{page}</loc></url>")).collect();
        if path == "/sitemap.xml" {
            respond(200, &[], format!("<urlset>{entries}</urlset>"))
        } else {
            status(404)
        }
    });
    let folder = Folder::with(&[
        ("README.md", "Text."),
        ("pages/1-use/Set_Up.md", "Text."),
        ("pages/admin/set-up/index.md", "Text."),
        ("pages/a.md", "---\nslug: moved\n---\nText."),
        ("pages/b.md", "# By its title\n\nText."),
        ("pages/private.md", "Text."),
    ]);
    let settings = format!("docs_url = '{}/m/'", server.url);
    assert!(
        folder.read_at("", &format!("{settings}\nsitemap = false")).is_ok()
            && server.take_requests().is_empty()
    );
    let harvest = folder.read_at("", &settings).unwrap();
    let links: Vec<_> =
        harvest.paths().iter().map(|path| harvest.link(path).replace(&server.url, "")).collect();
    assert_eq!(links, ["/m/", "/m/use/set-up", "/m/moved", "/m/admin/set-up", "/m/by-its-title/", "none"]);
    harvest.assert_warns("without a link (pages/private.md)");

    server.take_requests();
    assert_eq!(folder.read_at("", &settings).unwrap().pages, harvest.pages);
    assert!(server.take_requests().is_empty(), "a saved file is no reason to ask the site again");
}

#[test]
fn a_sites_own_way_of_making_anchors_is_followed_or_left_alone() {
    let older = Folder::with(&[("hugo.toml", "markup.goldmark.parser.autoHeadingIDType = 'blackfriday'")]);
    assert_eq!(anchors(&check(older, &[("content/a.md", "", Ok("a/"))]).pages[0]), ["2-node-js-ways"]);
    let own = Folder::with(&[(".vitepress/config.ts", "markdown: { anchor: { slugify } }")]);
    let harvest = check(own, &[("a.md", "", Ok("a.html"))]);
    assert!(anchors(&harvest.pages[0]).is_empty());
    harvest.assert_warns("a function of its own");
}
