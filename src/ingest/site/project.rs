//! Finds the generator's config file, and reads from it what bears on links.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Parser, Tag};
use url::Url;

use super::Slugs;
use super::docusaurus::Docusaurus;
use crate::config::Generator;
use crate::document::encoding;
use crate::ingest::{limits, yaml};

/// A generator's project.
pub(super) struct Project {
    pub generator: Generator,
    /// The folder of its config file.
    pub home: PathBuf,
    /// The folder whose files become pages.
    pub content: PathBuf,
    /// Built pages and templates, which would repeat the content or add noise.
    pub not_content: Vec<PathBuf>,
    /// Where the config says that it is published.
    pub url: Option<Url>,
    pub slugs: Slugs,
    /// Whether `a.md` becomes `a/`.
    pub directory_urls: bool,
    /// For mdBook, which publishes nothing else: the files that SUMMARY.md lists.
    pub chapters: Option<HashSet<PathBuf>>,
    /// For MkDocs, whose pages often have no title of their own: what `nav` calls each file.
    pub titles: HashMap<PathBuf, String>,
    pub docusaurus: Option<Docusaurus>,
}

const CONFIG_FILES: &[(&str, Generator)] = &[
    ("book.toml", Generator::MdBook),
    ("mkdocs.yml", Generator::MkDocs),
    ("mkdocs.yaml", Generator::MkDocs),
    ("docusaurus.config.js", Generator::Docusaurus),
    ("docusaurus.config.ts", Generator::Docusaurus),
    ("docusaurus.config.mjs", Generator::Docusaurus),
    ("versions.json", Generator::Docusaurus),
    ("conf.py", Generator::Sphinx),
];

/// Where a repository usually keeps its site.
const USUAL_HOMES: &[&str] =
    &["docs", "doc", "website", "book", "guide", "documentation", "source", "docs/source", "doc/source"];

impl Project {
    /// Looks in `root`, in the usual folders below it, and above it as far as `top`.
    pub(super) fn find(
        root: &Path,
        top: Option<&Path>,
        wanted: Option<Generator>,
        version: Option<&str>,
    ) -> anyhow::Result<Option<Self>> {
        let above =
            root.ancestors().take(5).take_while(|folder| top.is_none_or(|top| folder.starts_with(top)));
        let below = USUAL_HOMES.iter().map(|home| root.join(home)).filter(|home| !home.is_symlink());
        for home in above.map(Path::to_owned).chain(below) {
            for (name, generator) in
                CONFIG_FILES.iter().filter(|(_, generator)| wanted.is_none_or(|wanted| wanted == *generator))
            {
                let Some(config) = text_of(&home.join(name)) else { continue };
                if *name == "versions.json" && !home.join("versioned_docs").is_dir() {
                    continue;
                }
                let project = Self::configured(*generator, &home, &config, root, version)?;
                if project.content.is_dir()
                    && (project.content.starts_with(root) || root.starts_with(&project.content))
                {
                    return Ok(Some(project));
                }
            }
        }
        let generator = wanted.or_else(|| guess(root));
        Ok(generator.map(|generator| Self::bare(generator, root)))
    }

    /// A folder of content whose config file is not at hand.
    fn bare(generator: Generator, root: &Path) -> Self {
        Self {
            generator,
            home: root.to_owned(),
            content: root.to_owned(),
            not_content: Vec::new(),
            url: None,
            slugs: match generator {
                Generator::MdBook => Slugs::MdBook { smart_dashes: true },
                Generator::MkDocs => Slugs::MkDocs { unicode: false },
                Generator::Sphinx => Slugs::Docutils,
                Generator::Docusaurus | Generator::GitHub => Slugs::GitHub,
            },
            directory_urls: generator == Generator::MkDocs,
            chapters: None,
            titles: HashMap::new(),
            docusaurus: (generator == Generator::Docusaurus).then(Docusaurus::default),
        }
    }

    fn configured(
        generator: Generator,
        home: &Path,
        config: &str,
        root: &Path,
        version: Option<&str>,
    ) -> anyhow::Result<Self> {
        let mut project = Self::bare(generator, home);
        let folder = |name: &str| home.join(name).canonicalize().unwrap_or_else(|_| home.join(name));
        match generator {
            Generator::MdBook => {
                let table: toml::Value = toml::from_str(config).unwrap_or(toml::Value::Boolean(false));
                let value = |keys: &str| keys.split('.').try_fold(&table, |table, key| table.get(key));
                let text = |keys, default| value(keys).and_then(toml::Value::as_str).unwrap_or(default);
                project.content = folder(text("book.src", "src"));
                project.not_content = vec![folder(text("build.build-dir", "book")), folder("theme")];
                let smart_dashes =
                    value("output.html.smart-punctuation").and_then(toml::Value::as_bool).unwrap_or(true);
                project.slugs = Slugs::MdBook { smart_dashes };
                project.chapters = chapters(&project.content);
            }
            Generator::MkDocs => {
                let values = yaml::top_level(config);
                let text = |key, default| values.get(key).map_or(default, String::as_str);
                project.content = folder(text("docs_dir", "docs"));
                project.not_content = vec![folder(text("site_dir", "site"))];
                project.not_content.extend(
                    regex!(r#"(?m)^\s+custom_dir:\s*["']?([^\s"']+)"#)
                        .captures(config)
                        .map(|found| folder(&found[1])),
                );
                let entries = regex!(r#"(?m)^\s*- ["']?(.+?)["']?: +["']?([^"'\n]+\.md)["']?\s*$"#)
                    .captures_iter(config);
                project.titles =
                    entries.map(|entry| (project.content.join(&entry[2]), entry[1].to_owned())).collect();
                project.url = text("site_url", "").parse().ok();
                project.directory_urls =
                    !["false", "no", "off"].contains(&text("use_directory_urls", "").to_lowercase().as_str());
                project.slugs = Slugs::MkDocs {
                    unicode: regex!(r"(?m)- toc:\n(?:[ \t]+[^-\s].*\n)*?[ \t]+slugify:").is_match(config),
                };
            }
            Generator::Docusaurus => {
                let versions =
                    text_of(&home.join("versions.json")).and_then(|text| serde_json::from_str(&text).ok());
                let docusaurus =
                    Docusaurus::configured(config, versions.unwrap_or_default(), home, root, version)?;
                project.content = folder(&docusaurus.folder);
                project.url = docusaurus.site_url.clone();
                project.not_content =
                    ["build", "static", "i18n", "src/components", "src/theme"].map(folder).into();
                let exists = version.is_none() || project.content.is_dir();
                ensure!(exists, "the folder {} of that `version` is missing", project.content.display());
                project.docusaurus = Some(docusaurus);
            }
            Generator::Sphinx => {
                project.not_content =
                    ["_build", "_templates", "_static", "_themes", "../build"].map(folder).into();
                project.url = regex!(r#"(?m)^html_baseurl\s*=\s*["']([^"']+)"#)
                    .captures(config)
                    .and_then(|found| found[1].parse().ok());
            }
            Generator::GitHub => {}
        }
        project.url = project.url.filter(|url| matches!(url.scheme(), "http" | "https"));
        Ok(project)
    }
}

/// By the files that only one generator uses.
fn guess(root: &Path) -> Option<Generator> {
    let has = |name: &str| root.join(name).exists();
    let is_book = text_of(&root.join("SUMMARY.md")).is_some_and(|summary| summary.contains(".md)"));
    let folders = || root.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    if is_book {
        Some(Generator::MdBook)
    } else if has("index.rst") {
        Some(Generator::Sphinx)
    } else if folders()
        .any(|folder| folder.join("_category_.json").exists() || folder.join("_category_.yml").exists())
    {
        Some(Generator::Docusaurus)
    } else {
        None
    }
}

fn chapters(content: &Path) -> Option<HashSet<PathBuf>> {
    let summary = text_of(&content.join("SUMMARY.md"))?;
    let targets = Parser::new(&summary).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => {
            Some(content.join(&*percent_decode_str(&dest_url).decode_utf8_lossy()))
        }
        _ => None,
    });
    Some(targets.collect())
}

fn text_of(file: &Path) -> Option<String> {
    let opened = file.is_file().then(|| std::fs::File::open(file))?.ok()?;
    encoding::decode(&limits::read_up_to(opened, limits::TEXT_BYTES).ok()?).ok()
}
