//! Settings for where documents come from.

use std::collections::{BTreeSet, HashSet};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::{Deserialize, Serialize};
use url::Url;

use super::{GitHub, GitHubKind, Seconds, Secret, WebUrl, github};

/// One entry of `sources`.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Written")]
pub(crate) struct Source {
    name: Option<String>,
    pub location: Location,
    pub filter: Filter,
    pub generator: Option<Generator>,
    /// Where this source is published, if not at the collection's docs URL.
    pub docs_url: Option<WebUrl>,
    pub versions: Versions,
    /// Whether a site's translations are read beside its pages in the collection's language.
    pub translations: bool,
    /// Whether the published site's sitemap may be asked for links.
    pub sitemap: bool,
    /// How often a running bot reads it again. With none, only an admin does.
    pub refresh: Option<Duration>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Location {
    Path(PathBuf),
    Git(Repository),
    Website { start: Url, pause: Duration },
    GitHub(Box<GitHub>),
}

#[derive(Clone, PartialEq)]
pub(crate) struct Repository {
    /// It may hold a token, so only [`Repository::public_url`] is ever shown.
    pub url: String,
    pub branch: Option<String>,
    pub subfolder: PathBuf,
}

/// The program that publishes a folder, and so decides its links.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Generator {
    MdBook,
    MkDocs,
    Docusaurus,
    Sphinx,
    Hugo,
    VitePress,
    Starlight,
    Jekyll,
    GitBook,
    Wiki,
    Obsidian,
    GitHub,
    /// None that we know, so none is looked for.
    #[serde(rename = "none")]
    Other,
}

/// Which versions of the docs are read.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Versions {
    Latest,
    All,
    /// Never empty.
    Named(Vec<String>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`versions` must be \"all\", or a list such as [\"2.0\", \"1.4\"]")]
enum WrittenVersions {
    Word(String),
    List(Vec<String>),
}

/// The `include` and `exclude` globs.
#[derive(Debug, Clone)]
pub(crate) struct Filter {
    include: GlobSet,
    exclude: GlobSet,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    name: Option<String>,
    path: Option<PathBuf>,
    git: Option<String>,
    branch: Option<String>,
    subfolder: Option<PathBuf>,
    url: Option<WebUrl>,
    requests_per_second: Option<f64>,
    github: Option<String>,
    api_url: Option<WebUrl>,
    token: Option<Secret>,
    kinds: Option<BTreeSet<GitHubKind>>,
    labels: Vec<String>,
    exclude_labels: Option<Vec<String>>,
    max_age_days: Option<u32>,
    include: Vec<String>,
    exclude: Vec<String>,
    generator: Option<Generator>,
    docs_url: Option<WebUrl>,
    version: Option<String>,
    versions: Option<WrittenVersions>,
    translations: bool,
    sitemap: Option<bool>,
    auto_refresh: Option<bool>,
    refresh_seconds: Option<Seconds>,
}

impl Source {
    /// The source that `--docs` or the `docs` key names.
    pub(crate) fn from_shorthand(path_or_url: &str) -> anyhow::Result<Self> {
        let text = path_or_url.trim();
        ensure!(!text.is_empty(), "the docs path is empty; name a folder, a file, a git URL or a website");
        let written = match text.parse::<WebUrl>() {
            Ok(url) if url.path().trim_end_matches('/').ends_with(".git") => Written::git(text),
            Ok(url) => Written::forge_page(&url).unwrap_or(Written { url: Some(url), ..Written::default() }),
            Err(_) if ["git@", "git://", "ssh://", "file://"].iter().any(|start| text.starts_with(start)) => {
                Written::git(text)
            }
            Err(_) if text.contains("://") => bail!(
                "the docs URL can't be used; it must be a whole https://, http://, ssh:// or git:// URL"
            ),
            Err(_) => Written { path: Some(path_or_url.into()), ..Written::default() },
        };
        written.try_into()
    }

    /// Makes paths relative to the config file's folder.
    pub(super) fn resolve_against(&mut self, folder: &Path) {
        match &mut self.location {
            Location::Path(path) => *path = folder.join(&*path),
            Location::Git(Repository { url, .. }) if !url.contains(':') => {
                *url = folder.join(&*url).display().to_string()
            }
            _ => {}
        }
    }

    /// What reports call it. Among several sources, its pages' paths begin with this.
    pub(crate) fn name(&self) -> String {
        let derived = || match &self.location {
            Location::Path(path) => path.file_name().map(|name| name.to_string_lossy().into_owned()),
            Location::Git(repository) => {
                let url = repository.public_url();
                url.trim_end_matches('/')
                    .trim_end_matches(".git")
                    .rsplit(['/', ':'])
                    .next()
                    .map(str::to_owned)
            }
            Location::Website { start, .. } => start.host_str().map(str::to_owned),
            // The repository's files are often a source too.
            Location::GitHub(github) => Some(format!("{}-github", github.name)),
        };
        self.name.clone().or_else(derived).unwrap_or_else(|| "docs".to_owned())
    }
}

/// Refuses sources that can't work together.
pub(super) fn check(sources: &[Source]) -> anyhow::Result<()> {
    let mut names = HashSet::new();
    for name in sources.iter().map(Source::name) {
        ensure!(names.insert(name.clone()), "two sources are called {name}; give one of them another `name`");
    }
    Ok(())
}

impl Written {
    fn git(url: &str) -> Self {
        Self { git: Some(url.to_owned()), ..Self::default() }
    }

    /// A repository as the browser shows it: `github.com/owner/name`, or a folder or file in it.
    fn forge_page(url: &Url) -> Option<Self> {
        url.host_str().filter(|host| ["github.com", "gitlab.com", "codeberg.org"].contains(host))?;
        let path = percent_encoding::percent_decode_str(url.path()).decode_utf8_lossy();
        let segments: Vec<&str> = path.split('/').filter(|segment| !["", "-"].contains(segment)).collect();
        let (owner, name, branch, folder) = match segments[..] {
            [owner, name, "wiki" | "wikis", ..] => {
                return Some(Self::git(url.join(&format!("/{owner}/{name}.wiki.git")).ok()?.as_str()));
            }
            [owner, name] => (owner, name, None, String::new()),
            [owner, name, "tree" | "blob", branch, ref folder @ ..]
            | [owner, name, "src", "branch", branch, ref folder @ ..] => {
                (owner, name, Some(branch.to_owned()), folder.join("/"))
            }
            _ => return None,
        };
        let repository = url.join(&format!("/{owner}/{name}")).ok()?;
        Some(Self { branch, subfolder: Some(folder.into()), ..Self::git(repository.as_str()) })
    }

    fn location(&mut self) -> anyhow::Result<Location> {
        let mut keys = github::Keys {
            api_url: self.api_url.take(),
            token: self.token.take(),
            kinds: self.kinds.take(),
            labels: std::mem::take(&mut self.labels),
            exclude_labels: self.exclude_labels.take(),
            max_age_days: self.max_age_days.take(),
        };
        let location = match (self.path.take(), self.git.take(), self.url.take(), self.github.take()) {
            (Some(path), None, None, None) => Location::Path(path),
            (None, Some(url), None, None) => {
                let subfolder = self.subfolder.take().unwrap_or_default();
                let is_inside = subfolder
                    .components()
                    .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
                ensure!(is_inside, "`subfolder` must be a path inside the repository, such as docs");
                let branch = self.branch.take();
                let is_name = |name: &str| {
                    !name.is_empty() && !name.starts_with(['-', '+']) && !name.contains([':', ' ', '*'])
                };
                ensure!(
                    branch.as_deref().is_none_or(is_name),
                    "`branch` must be the name of a branch or a tag"
                );
                Location::Git(Repository { url, branch, subfolder })
            }
            (None, None, Some(url), None) => {
                let rate = self.requests_per_second.take().unwrap_or(10.0);
                ensure!(rate >= 0.01, "`requests_per_second` must be 0.01 or more");
                ensure!(
                    url.username().is_empty() && url.password().is_none(),
                    "`url` holds a login, which every citation would show; remove it"
                );
                ensure!(
                    self.generator.is_none() && self.docs_url.is_none(),
                    "a website's links are its own; remove `generator` and `docs_url`"
                );
                Location::Website { start: (*url).clone(), pause: Duration::from_secs_f64(1.0 / rate) }
            }
            (None, None, None, Some(repository)) => {
                ensure!(
                    self.generator.is_none()
                        && self.docs_url.is_none()
                        && self.version.is_none()
                        && self.versions.is_none(),
                    "`generator`, `docs_url`, `version` and `versions` are not for a `github` source; to read \
                     a repository's files, use `git`"
                );
                Location::GitHub(GitHub::new(&repository, std::mem::take(&mut keys))?.into())
            }
            _ => bail!("a source needs exactly one of `path`, `git`, `url` and `github`"),
        };
        ensure!(
            keys == github::Keys::default(),
            "`api_url`, `token`, `kinds`, `labels`, `exclude_labels` and `max_age_days` are only for a `github` \
             source"
        );
        ensure!(
            self.branch.is_none() && self.subfolder.is_none(),
            "`branch` and `subfolder` are only for a `git` source"
        );
        ensure!(self.requests_per_second.is_none(), "`requests_per_second` is only for a `url` source");
        Ok(location)
    }
}

impl TryFrom<Written> for Source {
    type Error = anyhow::Error;

    fn try_from(mut written: Written) -> anyhow::Result<Self> {
        let is_name = |name: &str| !name.trim().is_empty() && !name.contains('/');
        ensure!(
            written.name.as_deref().is_none_or(is_name),
            "a source's `name` must not be empty or hold a /"
        );
        let every = written.refresh_seconds.unwrap_or(Seconds::whole(3600)).0;
        Ok(Self {
            location: written.location()?,
            name: written.name,
            filter: Filter { include: globs(&written.include)?, exclude: globs(&written.exclude)? },
            generator: written.generator,
            docs_url: written.docs_url,
            versions: match (written.version, written.versions) {
                (None, None) => Versions::Latest,
                (Some(name), None) => Versions::Named(vec![name]),
                (None, Some(WrittenVersions::Word(word))) if word == "all" => Versions::All,
                (None, Some(WrittenVersions::List(names))) if !names.is_empty() => Versions::Named(names),
                _ => bail!("set either `version` to one version, or `versions` to a list of them or \"all\""),
            },
            translations: written.translations,
            sitemap: written.sitemap.unwrap_or(true),
            refresh: written.auto_refresh.unwrap_or(true).then_some(every),
        })
    }
}

impl Repository {
    /// The URL without its login.
    pub(crate) fn public_url(&self) -> String {
        match self.url.split_once("://").and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once('@')?.1))) {
            Some((scheme, rest)) => format!("{scheme}://{rest}"),
            None => self.url.clone(),
        }
    }
}

impl std::fmt::Debug for Repository {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.public_url())
    }
}

impl Filter {
    pub(crate) fn admits(&self, path: &str) -> bool {
        (self.include.is_empty() || self.include.is_match(path)) && !self.excludes(path)
    }

    pub(crate) fn excludes(&self, path: &str) -> bool {
        self.exclude.is_match(path)
    }
}

/// As in .gitignore, a pattern with no slash matches at any depth, and a folder stands for all that it holds.
fn globs(patterns: &[String]) -> anyhow::Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for written in patterns {
        let pattern = written.replace('\\', "/");
        let pattern = pattern.trim_end_matches('/');
        let depth = if pattern.contains('/') { "" } else { "**/" };
        let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
        for whole in [format!("{depth}{pattern}"), format!("{depth}{pattern}/**")] {
            let glob = GlobBuilder::new(&whole).literal_separator(true).case_insensitive(true).build();
            set.add(glob.map_err(|error| anyhow!("the glob {written} needs mending: {}", error.kind()))?);
        }
    }
    set.build().context("the globs are too many or too long")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn location(shorthand: &str) -> Location {
        Source::from_shorthand(shorthand).unwrap().location
    }

    #[test]
    fn the_shorthand_tells_folders_repositories_and_websites_apart() {
        assert_eq!(location("my docs"), Location::Path("my docs".into()));
        assert!(matches!(location("https://example.org/docs/intro"), Location::Website { .. }));
        for url in [
            "git@example.org:team/manual.git",
            "https://example.org/manual.git",
            "https://github.com/team/manual",
        ] {
            assert!(matches!(location(url), Location::Git(_)), "{url}");
            assert_eq!(Source::from_shorthand(url).unwrap().name(), "manual");
        }
        let Location::Git(wiki) = location("https://github.com/team/manual/wiki/Home") else {
            panic!("no clone")
        };
        assert_eq!(wiki.url, "https://github.com/team/manual.wiki.git");
        let folder = Repository {
            url: "https://github.com/team/manual".into(),
            branch: Some("v2".into()),
            subfolder: "doc/en".into(),
        };
        assert_eq!(location("https://github.com/team/manual/tree/v2/doc/en"), Location::Git(folder));
    }

    #[test]
    fn globs_read_as_in_gitignore() {
        let source: Source =
            toml::from_str("path = '.'\ninclude = ['*.md']\nexclude = ['drafts', 'api/*.md']").unwrap();
        for (path, admitted) in [
            ("a/B.MD", true),
            ("a.txt", false),
            ("a/drafts/b.md", false),
            ("api/a.md", false),
            ("api/v1/a.md", true),
        ] {
            assert_eq!(source.filter.admits(path), admitted, "{path}");
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (written, expected) in [
            ("name = 'a'", "exactly one of"),
            ("path = 'a'\nbranch = 'main'", "only for a `git` source"),
            ("git = 'a'\nsubfolder = '../b'", "inside the repository"),
            ("git = 'a'\nbranch = '--force'", "name of a branch"),
            ("path = 'a'\nexclude = ['[a']", "the glob [a"),
            ("path = 'a'\ngenerator = 'hexo'", "mkdocs"),
            ("path = 'a'\nversions = 2", "a list such as"),
            ("path = 'a'\nversion = '1'\nversions = 'all'", "either `version`"),
            ("url = 'https://example.org'\nrequests_per_second = nan", "0.01 or more"),
            ("github = 'https://github.com/team/app'", "owner and name"),
            ("github = 'team/..'", "owner and name"),
            ("github = 'a/b'\nkinds = ['pulls']", "`discussions`"),
            ("github = 'a/b'\nkinds = []", "one or more"),
            ("github = 'a/b'\nmax_age_days = 0", "from 1 to"),
            ("github = 'a/b'\napi_url = 'https://github.com'", "GitHub's website"),
            ("github = 'a/b'\napi_url = 'https://me:pw@example.org'", "no login"),
            ("github = 'a/b'\nversion = '1'", "not for a `github` source"),
            ("git = 'a'\nlabels = ['bug']", "only for a `github` source"),
        ] {
            let error = toml::from_str::<Source>(written).unwrap_err();
            assert!(error.message().contains(expected), "{error}");
        }
        let twins = ["a/docs", "b/docs"].map(|path| Source::from_shorthand(path).unwrap());
        assert!(check(&twins).unwrap_err().to_string().contains("another `name`"));
    }

    #[test]
    fn a_token_in_a_git_url_is_never_printed() {
        assert!(!format!("{:?}", location("https://bot:hunter2@example.org/manual.git")).contains("hunter2"));
    }
}
