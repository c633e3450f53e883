//! Docusaurus: its versions, and the routes of its docs plugin.

use anyhow::ensure;
use globset::GlobSet;
use url::Url;

use crate::config::{Generator, Versions};
use crate::ingest::paths::{folder_and_stem, without_number};
use crate::ingest::site::project::{
    Candidate, Content, EXCLUDED, PARTIAL, Project, Rules, SourcePage, globs, site_url, text_of,
};
use crate::ingest::site::script;

/// What Docusaurus calls the unreleased docs in its config, and in their address.
const CURRENT: &str = "current";
const NEXT: &str = "next";

struct Docusaurus {
    site_url: Option<Url>,
    /// Where the docs begin below the site's URL.
    route: String,
    excluded: GlobSet,
}

pub(super) fn open(at: &Candidate) -> anyhow::Result<Option<Project>> {
    if at.config.is_some_and(|(name, _)| name == "versions.json") && !at.home.join("versioned_docs").is_dir()
    {
        return Ok(None);
    }
    let config = script::active(at.text());
    let docs = script::block(&config, "docs");
    let own_settings = regex!(r"\{(?:[^{}]|\{[^{}]*\})*\}").replace_all(docs, "");
    let setting = |key| script::string_in(&config, &own_settings, key);
    let current = at.content(setting("path").unwrap_or("docs"));
    let url = site_url(script::string(&config, "url"), script::string(&config, "baseUrl").or(Some("/")));
    let rules = Docusaurus {
        site_url: url.clone(),
        route: setting("routeBasePath")
            .or(at.config.map(|_| "docs"))
            .unwrap_or_default()
            .trim_matches('/')
            .to_owned(),
        excluded: globs(script::items(script::block(docs, "exclude"))),
    };
    let mut project = Project {
        not_content: ["build", "static", "i18n", "src/components", "src/theme"]
            .map(|name| at.folder(name))
            .into(),
        other_versions: vec![at.folder("versioned_docs"), current.clone()],
        url,
        generated_by: regex!(r"docusaurus-plugin-(?:typedoc|openapi)[\w-]*")
            .find(&config)
            .map(|name| name.as_str().to_owned()),
        ..at.project(Generator::Docusaurus, current, rules)
    };
    match text_of(&at.home.join("versions.json"))
        .and_then(|text| serde_json::from_str::<Vec<String>>(&text).ok())
    {
        Some(released) if !released.is_empty() => {
            project.contents = versions(at, &released, docs, &project.contents[0])?
        }
        _ => project.navigation = sidebar_ids(at),
    }
    Ok(Some(project))
}

/// The folders of the versions that are wanted.
fn versions(
    at: &Candidate,
    released: &[String],
    docs: &str,
    current: &Content,
) -> anyhow::Result<Vec<Content>> {
    let latest = script::string(docs, "lastVersion").unwrap_or(&released[0]);
    let folder_of = |version: &str| match version {
        CURRENT => current.folder.clone(),
        _ => at.folder(&format!("versioned_docs/version-{version}")),
    };
    let all: Vec<&str> = released.iter().map(String::as_str).chain([CURRENT]).collect();
    let pointed_at = all.iter().copied().find(|version| at.root.starts_with(folder_of(version)));
    let chosen = match at.versions {
        Versions::Named(names) => {
            names.iter().map(|name| if name == NEXT { CURRENT } else { name }).collect()
        }
        Versions::All if pointed_at.is_none() => {
            all.iter().copied().filter(|version| folder_of(version).is_dir()).collect()
        }
        _ => vec![pointed_at.unwrap_or(latest)],
    };
    let content = |version: &str| {
        ensure!(
            all.contains(&version),
            "the site has no version {version}; set `version` to one of {}",
            all.join(", ")
        );
        ensure!(
            pointed_at.is_none_or(|pointed_at| pointed_at == version),
            "version {version} is not in {}; point the source at the folder that holds versions.json",
            at.root.display()
        );
        let folder = folder_of(version);
        let exists = *at.versions == Versions::Latest || folder.is_dir();
        ensure!(exists, "the folder {} of that `version` is missing", folder.display());
        let name = if version == CURRENT { NEXT } else { version };
        let own_path = script::string(script::block(script::block(docs, "versions"), version), "path");
        let path = own_path.unwrap_or(if version == latest { "" } else { name });
        Ok(Content {
            folder,
            prefix: format!("{}/", path.trim_matches('/')).trim_start_matches('/').to_owned(),
            version: (version != CURRENT || latest != CURRENT).then(|| name.to_owned()),
        })
    };
    chosen.into_iter().map(content).collect()
}

fn sidebar_ids(at: &Candidate) -> Vec<String> {
    let sidebars =
        ["js", "ts", "json"].iter().find_map(|ending| text_of(&at.home.join(format!("sidebars.{ending}"))));
    let sidebars = script::active(&sidebars.unwrap_or_default());
    let listed = regex!(r#"(?m)^\s*["']([\w./-]+)["'],?\s*$"#)
        .captures_iter(&sidebars)
        .map(|found| found[1].to_owned());
    listed.chain(script::every(&sidebars, &["id", "dirName"]).map(str::to_owned)).collect()
}

impl Rules for Docusaurus {
    /// The docs URL may be the site's, that of its docs, or that of one version.
    fn route(&self, page: &SourcePage) -> String {
        let base_path = page.base.map_or("", |base| base.path().trim_end_matches('/'));
        let site_path = self.site_url.as_ref().map_or("", |site| site.path().trim_end_matches('/'));
        let version = page.content.prefix.trim_end_matches('/');
        let route = Some(self.route.as_str()).filter(|_| page.base.is_some() && base_path == site_path);
        let version = Some(version).filter(|_| !base_path.ends_with(&format!("/{version}")));
        let folders: String = [route, version]
            .into_iter()
            .flatten()
            .filter(|name| !name.is_empty())
            .flat_map(|name| [name, "/"])
            .collect();
        folders + &slug(page)
    }

    fn why_unpublished(&self, page: &SourcePage) -> Option<&'static str> {
        page.has_underscore().then_some(PARTIAL).or(self.excluded.is_match(page.path).then_some(EXCLUDED))
    }
}

fn slug(page: &SourcePage) -> String {
    let keeps_numbers = page.front_matter.flag("parse_number_prefixes") == Some(false);
    let bare = |name| if keeps_numbers { name } else { without_number(name) };
    let (folder, stem) = folder_and_stem(page.path);
    let folders: Vec<&str> = folder.split_terminator('/').collect();
    let is_index =
        ["index", "readme"].iter().chain(folders.last()).any(|name| name.eq_ignore_ascii_case(stem));
    let last = match page.front_matter.get("slug") {
        Some(slug) => slug,
        None if is_index => "",
        None => page.front_matter.get("id").unwrap_or(bare(stem)),
    };
    let mut segments: Vec<&str> =
        if last.starts_with('/') { Vec::new() } else { folders.into_iter().map(bare).collect() };
    for segment in last.trim_start_matches('/').split('/') {
        match segment {
            "." => {}
            ".." => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    segments.join("/")
}
