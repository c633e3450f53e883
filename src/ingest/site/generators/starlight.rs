//! Starlight, Astro's theme for docs.

use crate::config::Generator;
use crate::ingest::anchors::Slugs;
use crate::ingest::paths::folder_and_stem;
use crate::ingest::site::project::{Candidate, PARTIAL, Project, Rules, SourcePage, site_url};
use crate::ingest::site::script;

struct Starlight {
    /// What follows a page's name.
    ending: &'static str,
}

pub(super) fn open(at: &Candidate) -> anyhow::Result<Option<Project>> {
    let config = script::active(at.text());
    if at.config.is_some() && !config.contains("starlight") {
        return Ok(None);
    }
    let ending = match (
        script::string(script::block(&config, "build"), "format"),
        script::string(&config, "trailingSlash"),
    ) {
        (Some("file"), _) => ".html",
        (_, Some("never")) => "",
        _ => "/",
    };
    let content = at.content(&format!("{}/content/docs", script::string(&config, "srcDir").unwrap_or("src")));
    let sidebar = script::block(&config, "sidebar");
    Ok(Some(Project {
        not_content: ["dist", "public", "src"].map(|name| at.folder(name)).into(),
        url: site_url(script::string(&config, "site"), script::string(&config, "base")),
        slugs: Slugs::Typeset,
        navigation: script::every(sidebar, &["slug", "link", "directory"]).map(str::to_owned).collect(),
        generated_by: regex!(r"starlight-(?:typedoc|openapi)")
            .find(&config)
            .map(|name| name.as_str().to_owned()),
        ..at.project(Generator::Starlight, content, Starlight { ending })
    }))
}

impl Rules for Starlight {
    fn route(&self, page: &SourcePage) -> String {
        let (folder, stem) = folder_and_stem(page.path);
        let names: Vec<String> =
            folder.split_terminator('/').chain([stem]).map(|name| Slugs::GitHub.of(name)).collect();
        let slug = page.front_matter.get("slug").map_or_else(|| names.join("/"), str::to_owned);
        match slug.trim_matches('/') {
            "" | "index" => String::new(),
            slug => format!("{}{}", slug.strip_suffix("/index").unwrap_or(slug), self.ending),
        }
    }

    fn why_unpublished(&self, page: &SourcePage) -> Option<&'static str> {
        folder_and_stem(page.path).1.starts_with('_').then_some(PARTIAL)
    }
}
