//! What a site generator does to a folder of documents: which it publishes, where, and with what anchors.

mod dates;
mod generators;
mod project;
mod script;
mod summary;
mod warnings;

use std::path::{Path, PathBuf};

use url::Url;

use super::anchors::Slugs;
use super::checkout::{Checkout, files_url};
use super::formats::Format;
use super::paths::{encode_path, folder_and_stem, slashed};
use super::values::Values;
use super::{Context, GENERATED_COPY, OTHER_VERSION};
use crate::config::{Generator, Source};
use project::{Content, Project, SourcePage};

pub(super) struct Site {
    /// The source's folder, which stands for the content where there is no project.
    root: Content,
    boundary: PathBuf,
    project: Option<Project>,
    published: Option<Base>,
    /// A host that shows the files themselves, and the folder that its URL stands for.
    files: Option<(Base, PathBuf)>,
}

/// A URL that links begin with.
#[derive(Clone)]
struct Base {
    url: Url,
    /// The collection's docs URL is joined on when a reply is made, so that changing it needs no reload.
    is_implied: bool,
}

impl Site {
    pub(super) fn detect(
        root: &Path,
        checkout: Option<&Checkout>,
        source: &Source,
        context: &Context,
    ) -> anyhow::Result<Self> {
        let top = checkout.map(|checkout| checkout.folder.as_path());
        let wiki_url = checkout.and_then(|checkout| checkout.wiki_url.as_ref());
        let docs_url =
            source.docs_url.as_deref().or(context.docs_url.as_ref().filter(|_| context.is_only_source));
        let is_wiki = wiki_url.is_some() || docs_url.is_some_and(is_forge_wiki);
        let wanted = source.generator.filter(|generator| *generator != Generator::GitHub);
        let project =
            generators::find(root, top, wanted.or(is_wiki.then_some(Generator::Wiki)), &source.versions)?;

        let whole = |url: &Url| Base { url: url.clone(), is_implied: false };
        let declared = project.as_ref().and_then(|project| project.url.as_ref()).or(wiki_url);
        let declared = declared.filter(|url| matches!(url.scheme(), "http" | "https")).map(whole);
        let mut files = checkout
            .and_then(|checkout| Some((whole(checkout.files_url.as_ref()?), checkout.folder.clone())));
        // Among several sources, one that knows its own address is unlikely to be the one at the docs URL.
        let is_ours = context.is_only_source || (declared.is_none() && files.is_none());
        let shared = context.docs_url.clone().filter(|_| is_ours).map(|url| Base { url, is_implied: true });
        let mut published = source.docs_url.as_deref().map(whole).or(shared);
        if let Some(view) = published.as_ref().and_then(|base| file_view(base, root, source.generator)) {
            (files, published) = (Some(view), None);
        } else if source.generator != Some(Generator::GitHub) {
            published = published.or(declared);
        }

        let home =
            project.as_ref().map(|project| project.home.as_path()).filter(|home| root.starts_with(home));
        let boundary = top.or(home).unwrap_or(root).to_owned();
        let root = Content { folder: root.to_owned(), ..Content::default() };
        Ok(Self { root, boundary, project, published, files })
    }

    pub(super) fn generator(&self) -> Option<Generator> {
        self.project.as_ref().map(|project| project.generator)
    }

    /// No include may reach outside this: the root, or the project or repository that it is a part of.
    pub(super) fn boundary(&self) -> &Path {
        &self.boundary
    }

    /// Where includes are looked for, after the page's own folder.
    pub(super) fn include_folders(&self, file: &Path) -> Vec<PathBuf> {
        let content = self.content_of(file).unwrap_or(&self.contents()[0]).folder.as_path();
        let home = self.project.as_ref().map(|project| project.home.as_path());
        [Some(content), content.parent(), home, Some(&self.boundary)]
            .into_iter()
            .flatten()
            .map(Path::to_owned)
            .collect()
    }

    pub(super) fn variables(&self) -> Option<&Values> {
        self.project.as_ref().map(|project| &project.variables)
    }

    pub(super) fn slugs(&self, file: &Path) -> Slugs {
        self.project
            .as_ref()
            .filter(|_| self.file_view_of(file).is_none())
            .map_or(Slugs::GitHub, |project| project.slugs)
    }

    pub(super) fn title(&self, file: &Path) -> Option<String> {
        self.project.as_ref()?.rules.title(file)
    }

    pub(super) fn version(&self, file: &Path) -> Option<String> {
        self.content_of(file)?.version.clone()
    }

    /// The published site's address, if the routes below it are only a guess.
    pub(super) fn guessed_at(&self) -> Option<&Url> {
        // GitBook makes its routes from the groups in its menu, which are edited on the site.
        let is_guess = self.generator().is_none_or(|generator| generator == Generator::GitBook);
        self.published.as_ref().filter(|_| is_guess).map(|base| &base.url)
    }

    /// Why a file is no page of this site, as far as its place tells.
    pub(super) fn reason_to_leave_out(&self, file: &Path) -> Option<&'static str> {
        if is_built_copy(file, &self.root.folder) {
            return Some(GENERATED_COPY);
        }
        let (project, content) = (self.project.as_ref()?, self.content_of(file));
        let holds = |folder: &PathBuf| {
            file.starts_with(folder) && content.is_none_or(|content| !content.folder.starts_with(folder))
        };
        if project.not_content.iter().any(|folder| holds(folder) && !self.root.folder.starts_with(folder)) {
            return Some("it belongs to the site's build, theme or translations");
        }
        (content.is_none() && project.other_versions.iter().any(holds)).then_some(OTHER_VERSION)
    }

    /// Why the site has no page for a file of its content.
    pub(super) fn why_unpublished(
        &self,
        file: &Path,
        format: Format,
        front_matter: &Values,
    ) -> Option<&'static str> {
        if front_matter.flag("draft") == Some(true) {
            return Some("its front matter marks it as a draft");
        }
        let rules = &self.project.as_ref().filter(|project| project.rules.renders(format))?.rules;
        self.with_page(file, front_matter, |page| {
            let is_error_page = folder_and_stem(page.path) == ("", "404");
            rules
                .why_unpublished(page)
                .or(is_error_page.then_some("it is the site's page for a wrong address"))
        })?
    }

    pub(super) fn link(&self, file: &Path, format: Format, front_matter: &Values) -> Option<String> {
        if let Some((base, folder)) = self.file_view_of(file) {
            return Some(base.join(&slashed(file.strip_prefix(folder).ok()?)));
        }
        let route = self.with_page(file, front_matter, |page| match &self.project {
            Some(project) if project.rules.renders(format) => project.rules.route(page),
            // The generators that read MDX all drop the extension.
            None if format == Format::Mdx => {
                let route = page.plain_route(&["index", "readme"], false);
                route.trim_end_matches("index.html").trim_end_matches(".html").to_owned()
            }
            None if format.is_markup() => page.plain_route(&["index", "readme"], false),
            _ => page.path.to_owned(),
        })?;
        let Some(base) = &self.published else { return Some(encode_path(&route)) };
        // On a site that is more than its docs, the docs URL names a folder that routes begin with too.
        let has_sections = matches!(
            self.generator(),
            Some(Generator::Hugo | Generator::Jekyll | Generator::VitePress | Generator::Starlight)
        );
        Some(if has_sections { self.join_on_site(base, &route) } else { base.join(&route) })
    }

    fn join_on_site(&self, base: &Base, route: &str) -> String {
        let declared = self.project.as_ref().and_then(|project| project.url.as_ref());
        if let Some(site) =
            declared.filter(|site| base.url != **site && base.url.as_str().starts_with(site.as_str()))
            && site.path().trim_end_matches('/') != base.url.path().trim_end_matches('/')
        {
            return Base { url: site.clone(), is_implied: false }.join(route);
        }
        let folder = format!("{}/", base.url.path().trim_end_matches('/'));
        let mut endings = folder.match_indices('/').map(|(slash, _)| &folder[slash + 1..]);
        base.join(endings.find_map(|ending| route.strip_prefix(ending)).unwrap_or(route))
    }

    fn with_page<T>(
        &self,
        file: &Path,
        front_matter: &Values,
        ask: impl FnOnce(&SourcePage) -> T,
    ) -> Option<T> {
        let content = self.content_of(file)?;
        let (path, base) = (
            slashed(file.strip_prefix(&content.folder).ok()?),
            self.published.as_ref().map(|base| &base.url),
        );
        Some(ask(&SourcePage { file, path: &path, content, front_matter, base }))
    }

    /// Where the file is shown as it is, if it is linked there and not on a site.
    fn file_view_of(&self, file: &Path) -> Option<&(Base, PathBuf)> {
        self.files.as_ref().filter(|_| self.published.is_none() || self.content_of(file).is_none())
    }

    fn contents(&self) -> &[Content] {
        self.project.as_ref().map_or(std::slice::from_ref(&self.root), |project| &project.contents)
    }

    /// The innermost that holds the file, and of equals the first.
    fn content_of(&self, file: &Path) -> Option<&Content> {
        let holding = self.contents().iter().rev().filter(|content| file.starts_with(&content.folder));
        holding.max_by_key(|content| content.folder.as_os_str().len())
    }
}

fn is_forge_wiki(url: &Url) -> bool {
    regex!(r"^https://(?:github\.com|gitlab\.com|codeberg\.org)/[^/]+/.+/wikis?/?$").is_match(url.as_str())
}

/// What mdBook and Sphinx put beside the pages of a site that they have built.
fn is_built_copy(file: &Path, root: &Path) -> bool {
    let path = slashed(file.strip_prefix(root).unwrap_or(file));
    let of_sphinx = regex!(r"(?:^|/)(?:_sources/.*\.txt|(?:_modules/.*|genindex|py-modindex)\.html)$");
    let is_in_book = || [".nojekyll", "toc.html"].iter().any(|sign| file.with_file_name(sign).exists());
    of_sphinx.is_match(&path) || (file.ends_with("print.html") && is_in_book())
}

/// Whether `base` shows the files as they are, as GitHub does, and if so which folder it stands for.
fn file_view(base: &Base, root: &Path, generator: Option<Generator>) -> Option<(Base, PathBuf)> {
    let is_folder = regex!(r"/(tree|blob|src)/").is_match(base.url.path());
    let depth = base.url.path().split('/').filter(|segment| !segment.is_empty()).count();
    match files_url(&base.url[..url::Position::AfterPath], None) {
        Some(_) if is_folder => Some((base.clone(), root.to_owned())),
        Some(url) if depth == 2 => {
            let repository = root.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(root);
            Some((Base { url, is_implied: false }, repository.to_owned()))
        }
        _ => (generator == Some(Generator::GitHub)).then(|| (base.clone(), root.to_owned())),
    }
}

impl Base {
    fn join(&self, path: &str) -> String {
        let base = self.url[..url::Position::AfterPath].trim_end_matches('/');
        if self.is_implied { encode_path(path) } else { format!("{base}/{}", encode_path(path)) }
    }
}
