//! What a generator makes of its config: the interface that each one's file fills in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};
use url::Url;

use crate::config::{Generator, Versions};
use crate::document::encoding;
use crate::ingest::anchors::Slugs;
use crate::ingest::formats::Format;
use crate::ingest::limits;
use crate::ingest::paths::folder_and_stem;
use crate::ingest::values::Values;

pub(super) const EXCLUDED: &str = "the site's config leaves it out";
pub(super) const UNLISTED: &str = "SUMMARY.md doesn't list it, so it is not published";
pub(super) const UNPUBLISHED: &str = "its front matter keeps it from being published";
pub(super) const PARTIAL: &str = "it is a partial, which is read where a page includes it";
pub(super) const CONTENTS: &str = "it is the book's table of contents";

/// What a generator decides for each page.
pub(super) trait Rules: Send + Sync {
    /// Its address below the site's.
    fn route(&self, page: &SourcePage) -> String;

    fn why_unpublished(&self, _page: &SourcePage) -> Option<&'static str> {
        None
    }

    /// Whether a file of this format becomes a page. Others are copied as they are.
    fn renders(&self, format: Format) -> bool {
        format.is_markup()
    }

    /// What the site calls a page that has no title of its own.
    fn title(&self, _file: &Path) -> Option<String> {
        None
    }
}

pub(super) struct SourcePage<'a> {
    pub file: &'a Path,
    /// Its path in `content`.
    pub path: &'a str,
    pub content: &'a Content,
    pub front_matter: &'a Values,
    /// What its link will begin with.
    pub base: Option<&'a Url>,
}

/// A folder whose files become pages.
#[derive(Default)]
pub(super) struct Content {
    pub folder: PathBuf,
    /// What its pages' addresses begin with: nothing, or a path with a closing slash.
    pub prefix: String,
    pub version: Option<String>,
}

pub(super) struct Project {
    pub generator: Generator,
    /// The folder of its config file.
    pub home: PathBuf,
    /// Never empty, and the main one first.
    pub contents: Vec<Content>,
    /// Built pages and templates, which would repeat the content or add noise.
    pub not_content: Vec<PathBuf>,
    pub other_versions: Vec<PathBuf>,
    /// Where the config says that it is published.
    pub url: Option<Url>,
    pub slugs: Slugs,
    /// What templates may print, by the names that they use.
    pub variables: Values,
    /// The pages that the site's menus name, as paths or addresses.
    pub navigation: Vec<String>,
    /// The plugin that writes pages from source code when the site is built.
    pub generated_by: Option<String>,
    pub rules: Box<dyn Rules>,
}

/// Where a generator is tried.
pub(super) struct Candidate<'a> {
    pub home: &'a Path,
    /// The config file's name and text. Without one, `home` is taken for the content itself.
    pub config: Option<(&'a str, &'a str)>,
    /// The source's folder.
    pub root: &'a Path,
    pub versions: &'a Versions,
}

impl Candidate<'_> {
    pub(super) fn text(&self) -> &str {
        self.config.map_or("", |(_, text)| text)
    }

    pub(super) fn values(&self) -> Values {
        self.config.map(|(name, text)| Values::of_file(name, text)).unwrap_or_default()
    }

    pub(super) fn folder(&self, name: &str) -> PathBuf {
        self.home.join(name).canonicalize().unwrap_or_else(|_| self.home.join(name))
    }

    pub(super) fn content(&self, name: &str) -> PathBuf {
        if self.config.is_some() { self.folder(name) } else { self.home.to_owned() }
    }

    /// A project with one folder of content, and nothing else set.
    pub(super) fn project(
        &self,
        generator: Generator,
        content: PathBuf,
        rules: impl Rules + 'static,
    ) -> Project {
        Project {
            generator,
            home: self.home.to_owned(),
            contents: vec![Content { folder: content, ..Content::default() }],
            not_content: Vec::new(),
            other_versions: Vec::new(),
            url: None,
            slugs: Slugs::GitHub,
            variables: Values::default(),
            navigation: Vec::new(),
            generated_by: None,
            rules: Box::new(rules),
        }
    }
}

impl SourcePage<'_> {
    pub(super) fn has_underscore(&self) -> bool {
        self.path.split('/').any(|name| name.starts_with('_'))
    }

    /// `a/b.html`, or `a/b/` with `as_folder`. A file called one of `indexes` stands for its folder.
    pub(super) fn plain_route(&self, indexes: &[&str], as_folder: bool) -> String {
        let (folder, stem) = folder_and_stem(self.path);
        match (as_folder, indexes.iter().any(|index| index.eq_ignore_ascii_case(stem))) {
            (true, true) => folder.to_owned(),
            (true, false) => format!("{folder}{stem}/"),
            (false, true) => format!("{folder}index.html"),
            (false, false) => format!("{folder}{stem}.html"),
        }
    }
}

pub(super) fn text_of(file: &Path) -> Option<String> {
    let opened = file.is_file().then(|| std::fs::File::open(file))?.ok()?;
    encoding::decode(&limits::read_up_to(opened, limits::TEXT_BYTES).ok()?).ok()
}

/// The settings in each YAML, TOML or JSON file of a folder, by the file's name without its extension.
pub(super) fn data_files(folder: &Path) -> HashMap<String, Values> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let read = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|_| !entry.path().is_symlink())?;
        let stem = regex!(r"^(.+)\.(?:ya?ml|toml|json)$").captures(&name)?[1].to_owned();
        Some((stem, Values::of_file(&name, &text_of(&entry.path())?)))
    };
    entries.filter_map(read).collect()
}

/// Matches what each pattern names and all that is inside it. One that is not valid matches nothing.
pub(super) fn globs(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> GlobSet {
    let whole = patterns.into_iter().flat_map(|pattern| {
        let pattern = pattern.as_ref().trim_start_matches("./").trim_matches('/');
        [pattern.to_owned(), format!("{pattern}/**")]
    });
    let globs = whole.filter_map(|pattern| GlobBuilder::new(&pattern).literal_separator(true).build().ok());
    GlobSet::new(globs.collect::<Vec<_>>()).unwrap_or_default()
}

/// `origin` with `path` as its folder.
pub(super) fn site_url(origin: Option<&str>, path: Option<&str>) -> Option<Url> {
    let url = Url::parse(origin?).ok()?;
    path.map_or(Some(url.clone()), |path| url.join(&format!("/{}", path.trim_start_matches('/'))).ok())
}
