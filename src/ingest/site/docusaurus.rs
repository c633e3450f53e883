//! Docusaurus: its versions, and the routes of its docs plugin.

use std::path::Path;

use anyhow::ensure;
use url::Url;

use crate::ingest::formats::FrontMatter;

/// What Docusaurus calls the unreleased docs in its config, and in their address.
const CURRENT: &str = "current";
const NEXT: &str = "next";

#[derive(Default)]
pub(super) struct Docusaurus {
    /// The chosen version's folder, below the config file's.
    pub folder: String,
    /// The chosen version, on a site that has several.
    pub version: Option<String>,
    pub site_url: Option<Url>,
    /// The unreleased docs' folder.
    pub current_folder: String,
    /// Where the docs begin below the site's URL.
    route: Option<String>,
    is_latest: bool,
}

impl Docusaurus {
    /// The config is a program, so its literal settings are picked out and the rest keep their defaults.
    pub(super) fn configured(
        config: &str,
        versions: Vec<String>,
        home: &Path,
        root: &Path,
        named: Option<&str>,
    ) -> anyhow::Result<Self> {
        let config = regex!(r"(?m)^\s*//.*$").replace_all(config, "");
        let docs = regex!(r"(?s)\bdocs:\s*\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)").captures(&config);
        let docs = docs.and_then(|found| found.get(1)).map_or("", |found| found.as_str());
        let own_settings = regex!(r"\{(?:[^{}]|\{[^{}]*\})*\}").replace_all(docs, "");
        let current_folder = setting(&own_settings, "path").unwrap_or("docs").to_owned();
        let latest = setting(docs, "lastVersion").or(versions.first().map(String::as_str)).unwrap_or(CURRENT);
        let folder_of = |version: &str| {
            if version == CURRENT {
                current_folder.clone()
            } else {
                format!("versioned_docs/version-{version}")
            }
        };

        let all = || versions.iter().map(String::as_str).chain([CURRENT]);
        let pointed_at = all().find(|version| root.starts_with(home.join(folder_of(version))));
        let chosen =
            named.map(|name| if name == NEXT { CURRENT } else { name }).or(pointed_at).unwrap_or(latest);
        ensure!(
            all().any(|version| version == chosen),
            "the site has no version {chosen}; set `version` to one of {}",
            all().collect::<Vec<_>>().join(", ")
        );
        ensure!(
            pointed_at.is_none_or(|version| version == chosen),
            "version {chosen} is not in {}; point the source at the folder that holds versions.json",
            root.display()
        );

        let site_url = setting(&config, "url")
            .and_then(|url| Url::parse(url).ok()?.join(setting(&config, "baseUrl").unwrap_or("/")).ok());
        Ok(Self {
            folder: folder_of(chosen),
            version: (!versions.is_empty() && (chosen != CURRENT || latest != CURRENT))
                .then(|| if chosen == CURRENT { NEXT } else { chosen }.to_owned()),
            site_url,
            route: Some(
                setting(&own_settings, "routeBasePath").unwrap_or("docs").trim_matches('/').to_owned(),
            ),
            is_latest: chosen == latest,
            current_folder,
        })
    }

    /// The address of the file at `path` in the version's folder, below `base`.
    pub(super) fn route(&self, path: &str, front_matter: &FrontMatter, base: Option<&Url>) -> String {
        let base_path = base.map_or("", |base| base.path().trim_end_matches('/'));
        let site_path = self.site_url.as_ref().map_or("", |site| site.path().trim_end_matches('/'));
        let route = self
            .route
            .as_deref()
            .filter(|route| base.is_some() && !route.is_empty() && base_path == site_path);
        let version = self
            .version
            .as_deref()
            .filter(|version| !self.is_latest && !base_path.ends_with(&format!("/{version}")));
        let slug = slug(path, front_matter);
        route.into_iter().chain(version).chain([slug.as_str()]).collect::<Vec<_>>().join("/")
    }
}

fn setting<'a>(config: &'a str, key: &str) -> Option<&'a str> {
    let mut settings = regex!(r#"(\w+)["']?\s*:\s*["'`]([^"'`\n]*)["'`]"#).captures_iter(config);
    settings.find(|found| &found[1] == key).and_then(|found| found.get(2)).map(|value| value.as_str())
}

fn slug(path: &str, front_matter: &FrontMatter) -> String {
    let keeps_numbers = front_matter.get("parse_number_prefixes").is_some_and(|value| value == "false");
    let bare = |name| if keeps_numbers { name } else { without_number(name) };
    let mut folders: Vec<&str> = path.split('/').collect();
    let file = folders.pop().unwrap_or_default();
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let is_index =
        ["index", "readme"].iter().chain(folders.last()).any(|name| name.eq_ignore_ascii_case(stem));
    let last = match front_matter.get("slug") {
        Some(slug) => slug.as_str(),
        None if is_index => "",
        None => front_matter.get("id").map_or(bare(stem), String::as_str),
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

/// `01-intro` is `intro`, but dates and versions such as `2024-05-news` and `1.2-notes` keep their numbers.
fn without_number(name: &str) -> &str {
    let numbered = regex!(r"^[0-9]+\s*[-_.]+\s*([^-_.\s].*)$").captures(name).and_then(|found| found.get(1));
    numbered.filter(|_| !regex!(r"^[0-9]+[-_.][0-9]").is_match(name)).map_or(name, |rest| rest.as_str())
}
