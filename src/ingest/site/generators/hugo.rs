//! Hugo.

use regex::{Captures, Regex};

use crate::config::Generator;
use crate::ingest::anchors::Slugs;
use crate::ingest::formats::Format;
use crate::ingest::front_matter;
use crate::ingest::paths::folder_and_stem;
use crate::ingest::site::dates::{date_part, is_past};
use crate::ingest::site::project::{
    Candidate, Content, EXCLUDED, Project, Rules, SourcePage, UNPUBLISHED, data_files, site_url, text_of,
};
use crate::ingest::values::Values;

struct Hugo {
    config: Values,
    ignored: Vec<Regex>,
}

pub(super) fn open(at: &Candidate) -> anyhow::Result<Option<Project>> {
    let config = merged_config(at);
    // Many programs have a config.toml.
    let is_hugos =
        |name: &str| name.contains("hugo") || name.contains("_default") || config.get("baseURL").is_some();
    if at.config.is_some_and(|(name, _)| !is_hugos(name)) {
        return Ok(None);
    }
    let ignored =
        config.list("ignoreFiles").into_iter().filter_map(|pattern| Regex::new(pattern).ok()).collect();
    let rules = Hugo { config: config.clone(), ignored };
    let contents = rules.contents(at);
    let id_type = ["autoIDType", "autoHeadingIDType"]
        .iter()
        .find_map(|key| config.get(&format!("markup.goldmark.parser.{key}")));
    let mut project = Project {
        contents,
        not_content: [
            "archetypes",
            "assets",
            "data",
            "i18n",
            "layouts",
            "public",
            "resources",
            "static",
            "themes",
        ]
        .map(|name| at.folder(name))
        .into(),
        url: site_url(config.get("baseURL"), None),
        slugs: match config.flag("markup.goldmark.extensions.typographer.disable") {
            _ if id_type == Some("blackfriday") => Slugs::Blackfriday,
            Some(true) => Slugs::GitHub,
            _ => Slugs::Typeset,
        },
        ..at.project(Generator::Hugo, at.home.to_owned(), rules)
    };
    project.variables.adopt("site", &config);
    project.variables.adopt("site", &config.below(&format!("languages.{}", default_language(&config))));
    Ok(Some(project))
}

/// In the config folder, a file is named after the setting that it holds.
fn merged_config(at: &Candidate) -> Values {
    let mut config = at.values();
    for folder in ["config/_default", "config/production"] {
        for (name, values) in data_files(&at.home.join(folder)) {
            let key = match name.split_once('.') {
                Some(("languages", language)) => format!("languages.{language}"),
                Some((setting, language)) => format!("languages.{language}.{setting}"),
                None if ["hugo", "config"].contains(&name.as_str()) || !values.below(&name).is_empty() => {
                    String::new()
                }
                None => name,
            };
            config.adopt(&key, &values);
        }
    }
    config
}

fn default_language(config: &Values) -> &str {
    config.get("defaultContentLanguage").unwrap_or("en")
}

impl Hugo {
    fn contents(&self, at: &Candidate) -> Vec<Content> {
        let (languages, usual) = (self.config.below("languages"), default_language(&self.config));
        let content = |folder: &str, language: &str, target: &str| Content {
            folder: at.folder(folder),
            prefix: format!("{}{target}", self.language_prefix(language)),
            version: None,
        };
        let mut contents = Vec::new();
        for mount in self.config.items("module.mounts") {
            if let (Some(source), Some(target)) =
                (mount.get("source"), mount.get("target").and_then(|target| target.strip_prefix("content")))
            {
                let language = mount.get("lang").or(mount.list("sites.matrix.languages").first().copied());
                let target = format!("{}/", target.trim_matches('/'));
                contents.push(content(source, language.unwrap_or(usual), target.trim_start_matches('/')));
            }
        }
        for language in [usual].into_iter().chain(languages.names()) {
            contents.extend(
                languages.get(&format!("{language}.contentDir")).map(|folder| content(folder, language, "")),
            );
        }
        contents.retain(|content| content.folder.is_dir());
        let folder = at.content(self.config.get("contentDir").unwrap_or("content"));
        if contents.is_empty() || folder.is_dir() {
            contents.push(Content { folder, prefix: self.language_prefix(usual), version: None });
        }
        contents
    }

    fn language_prefix(&self, language: &str) -> String {
        let is_at_root = language.eq_ignore_ascii_case(default_language(&self.config))
            && self.config.flag("defaultContentLanguageInSubdir") != Some(true);
        if is_at_root { String::new() } else { format!("{}/", language.to_lowercase()) }
    }

    /// `setup` and `de` for `setup.de`, if German is one of the site's languages.
    fn split_language<'a>(&self, stem: &'a str) -> (&'a str, Option<&'a str>) {
        let is_language = |name: &str| {
            name == default_language(&self.config)
                || !self.config.below(&format!("languages.{name}")).is_empty()
        };
        stem.rsplit_once('.')
            .filter(|(_, name)| is_language(name))
            .map_or((stem, None), |(stem, name)| (stem, Some(name)))
    }

    /// The `permalinks` setting of the page's section, filled in. `names` lead to the page.
    fn permalink(&self, names: &[&str], is_section: bool, front_matter: &Values) -> Option<String> {
        let (name, sections) = if is_section {
            (*names.last()?, names)
        } else {
            names.split_last().map(|(name, rest)| (*name, rest))?
        };
        let (kind, section) =
            (if is_section { "section" } else { "page" }, sections.first().copied().unwrap_or("/"));
        let for_pages = || self.config.get(&format!("permalinks.{section}")).filter(|_| !is_section);
        let pattern = self.config.get(&format!("permalinks.{kind}.{section}")).or_else(for_pages)?;
        let (slug, title) = (front_matter.get("slug"), front_matter.get("title").unwrap_or(name));
        let fill = |token: &Captures| match &token[1] {
            "section" => section.to_owned(),
            "sections" => sections
                .get(token.get(2).and_then(|from| from.as_str().parse().ok()).unwrap_or(0)..)
                .unwrap_or_default()
                .join("/"),
            "title" => title.to_owned(),
            "slug" => slug.unwrap_or(title).to_owned(),
            "filename" | "contentbasename" => name.to_owned(),
            "slugorfilename" | "slugorcontentbasename" => slug.unwrap_or(name).to_owned(),
            part => date_part(front_matter.get("date").unwrap_or(name), part).unwrap_or_default(),
        };
        Some(regex!(r":([a-z]+)(?:\[([0-9]*):\])?").replace_all(pattern, fill).into_owned())
    }
}

impl Rules for Hugo {
    fn route(&self, page: &SourcePage) -> String {
        let (folder, stem) = folder_and_stem(page.path);
        let (stem, language) = self.split_language(stem);
        let prefix =
            language.map_or_else(|| page.content.prefix.clone(), |language| self.language_prefix(language));
        if let Some(url) = page.front_matter.get("url") {
            let ending = if url.ends_with('/') || regex!(r"\.[a-z]+$").is_match(url) { "" } else { "/" };
            return url
                .strip_prefix('/')
                .map_or_else(|| format!("{prefix}{url}{ending}"), |url| format!("{url}{ending}"));
        }
        let is_section = stem == "_index";
        let mut names: Vec<&str> =
            folder.split_terminator('/').chain((!is_section && stem != "index").then_some(stem)).collect();
        let path = self.permalink(&names, is_section, page.front_matter).unwrap_or_else(|| {
            if let (Some(last), Some(slug), false) =
                (names.last_mut(), page.front_matter.get("slug"), is_section)
            {
                *last = slug;
            }
            names.join("/")
        });
        let path: String = path.chars().filter(|c| c.is_alphanumeric() || "./_#+~-@ ".contains(*c)).collect();
        let path = regex!(r"[ -]* [ -]*").replace_all(path.trim(), "-");
        let path = path.split('/').filter(|name| !name.is_empty()).collect::<Vec<_>>().join("/");
        let of_section = || self.config.flag(&format!("uglyURLs.{}", folder.split('/').next()?));
        let ending = match self.config.flag("uglyURLs").or_else(of_section) {
            _ if path.is_empty() || path.ends_with(".html") => "",
            Some(true) if !is_section => ".html",
            _ => "/",
        };
        let route = format!("{prefix}{path}{ending}");
        if self.config.flag("disablePathToLower") == Some(true) { route } else { route.to_lowercase() }
    }

    fn why_unpublished(&self, page: &SourcePage) -> Option<&'static str> {
        if self.ignored.iter().any(|pattern| pattern.is_match(&page.file.to_string_lossy())) {
            return Some(EXCLUDED);
        }
        let folders =
            || page.file.ancestors().skip(1).take_while(|folder| folder.starts_with(&page.content.folder));
        let is_index = self.split_language(folder_and_stem(page.path).1).0 == "index";
        let mut bundles =
            folders().skip(usize::from(is_index)).filter(|folder| *folder != page.content.folder);
        if bundles.any(|folder| folder.join("index.md").exists() && !folder.join("_index.md").exists()) {
            return Some("it is a resource of a page bundle, and no page itself");
        }
        let mut settings = Values::default();
        for section in
            folders().filter_map(|folder| text_of(&folder.join("_index.md"))).collect::<Vec<_>>().iter().rev()
        {
            let cascade = front_matter::split(section).0.below("cascade");
            if cascade.names().iter().all(|name| !name.ends_with("target")) {
                settings.adopt("", &cascade);
            }
        }
        settings.adopt("", page.front_matter);
        let is_unrendered = matches!(
            settings.get("build.render").or(settings.get("_build.render")),
            Some("never" | "link" | "false")
        );
        let is_early = settings.get("publishDate").or(settings.get("date")).and_then(is_past) == Some(false)
            && self.config.flag("buildFuture") != Some(true);
        let has_expired = settings.get("expiryDate").and_then(is_past) == Some(true);
        let is_held = ["draft", "headless"].iter().any(|key| settings.flag(key) == Some(true))
            || settings.flag("published") == Some(false);
        (is_unrendered || is_early || has_expired || is_held).then_some(UNPUBLISHED)
    }

    fn renders(&self, format: Format) -> bool {
        format.is_markup() || format == Format::Html
    }
}
