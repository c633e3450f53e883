//! What a site generator does to a folder of documents: which it publishes, where, and with what anchors.

mod anchors;
mod docusaurus;
mod project;

use std::path::{Path, PathBuf};

use anyhow::ensure;
use unicode_normalization::UnicodeNormalization;
use url::Url;

use super::Context;
use super::checkout::{Checkout, encode_path, files_url};
use super::formats::{Format, FrontMatter};
use crate::config::{Generator, Source};
pub(super) use anchors::{Anchors, Slugs};
use project::Project;

pub(super) const GENERATED_COPY: &str = "it is an index or a copy of other pages";

pub(super) struct Site {
    root: PathBuf,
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
        let wanted = source.generator.filter(|generator| *generator != Generator::GitHub);
        let project = Project::find(root, top, wanted, source.version.as_deref())?;
        let has_versions = project.as_ref().is_some_and(|project| {
            project.generator == Generator::Docusaurus && project.home != project.content
        });
        ensure!(
            source.version.is_none() || has_versions,
            "`version` is set, but no Docusaurus site with a versions.json was found; remove it, or name the site's folder"
        );

        let whole = |url: &Url| Base { url: url.clone(), is_implied: false };
        let declared = project.as_ref().and_then(|project| project.url.as_ref()).map(whole);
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
        Ok(Self { root: root.to_owned(), boundary, project, published, files })
    }

    pub(super) fn generator(&self) -> Option<Generator> {
        self.project.as_ref().map(|project| project.generator)
    }

    /// No include may reach outside this: the root, or the project or repository that it is a part of.
    pub(super) fn boundary(&self) -> &Path {
        &self.boundary
    }

    /// The folder whose files become pages.
    pub(super) fn content(&self) -> &Path {
        self.project.as_ref().map_or(&self.root, |project| &project.content)
    }

    pub(super) fn slugs(&self, file: &Path) -> Slugs {
        let is_shown_as_file = self.files.is_some() && (self.published.is_none() || !self.is_built(file));
        self.project.as_ref().filter(|_| !is_shown_as_file).map_or(Slugs::GitHub, |project| project.slugs)
    }

    pub(super) fn title(&self, file: &Path) -> Option<String> {
        self.project.as_ref()?.titles.get(file).cloned()
    }

    pub(super) fn version(&self, file: &Path) -> Option<String> {
        let docusaurus = self.project.as_ref()?.docusaurus.as_ref()?;
        docusaurus.version.clone().filter(|_| file.starts_with(self.content()))
    }

    /// Why a file is no page of this site.
    pub(super) fn reason_to_leave_out(&self, file: &Path) -> Option<&'static str> {
        if is_built_copy(file, &self.root) {
            return Some(GENERATED_COPY);
        }
        let project = self.project.as_ref()?;
        let holds = |folder: &Path| file.starts_with(folder) && !project.content.starts_with(folder);
        if project.not_content.iter().any(|folder| holds(folder) && !self.root.starts_with(folder)) {
            return Some("it belongs to the site's build, theme or translations");
        }
        if project.generator == Generator::MdBook && file == project.content.join("SUMMARY.md") {
            return Some("it is the book's table of contents");
        }
        let docusaurus = project.docusaurus.as_ref()?;
        if let Ok(path) = file.strip_prefix(&project.content) {
            let is_partial = path.iter().any(|name| name.to_string_lossy().starts_with('_'));
            return is_partial.then_some("it is a partial, which is read where a page imports it");
        }
        let is_other_version = file.starts_with(project.home.join("versioned_docs"))
            || holds(&project.home.join(&docusaurus.current_folder));
        is_other_version.then_some("it belongs to another version; `version` chooses which is read")
    }

    pub(super) fn link(&self, file: &Path, format: Format, front_matter: &FrontMatter) -> Option<String> {
        let is_built = self.is_built(file);
        if let Some((base, folder)) = self.files.as_ref().filter(|_| self.published.is_none() || !is_built) {
            return Some(base.join(&slashed(file.strip_prefix(folder).ok()?)));
        }
        let path = slashed(file.strip_prefix(self.content()).ok().filter(|_| is_built)?);
        let route = self.route(&path, format, front_matter);
        Some(self.published.as_ref().map_or_else(|| encode_path(&route), |base| base.join(&route)))
    }

    fn is_built(&self, file: &Path) -> bool {
        let chapters = self.project.as_ref().and_then(|project| project.chapters.as_ref());
        let is_markdown = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md"));
        file.starts_with(self.content())
            && chapters.is_none_or(|chapters| !is_markdown || chapters.contains(file))
    }

    fn route(&self, path: &str, format: Format, front_matter: &FrontMatter) -> String {
        if !matches!(format, Format::Markdown | Format::Mdx | Format::Rst) {
            return path.to_owned();
        }
        let project = self.project.as_ref();
        if let Some(docusaurus) = project.and_then(|project| project.docusaurus.as_ref()) {
            return docusaurus.route(path, front_matter, self.published.as_ref().map(|base| &base.url));
        }
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        let (folder, name) = stem.split_at(stem.rfind('/').map_or(0, |slash| slash + 1));
        let is_index = match self.generator() {
            Some(Generator::Sphinx) => name == "index",
            Some(Generator::MkDocs) => name == "index" || name == "README",
            _ => name == "index" || name.eq_ignore_ascii_case("readme"),
        };
        // The generators that read MDX all drop the extension.
        let is_bare = project.is_none() && format == Format::Mdx;
        match (project.is_some_and(|project| project.directory_urls), is_index) {
            (true, true) => folder.to_owned(),
            (true, false) => format!("{stem}/"),
            (false, true) if is_bare => folder.to_owned(),
            (false, false) if is_bare => stem.to_owned(),
            (false, true) => format!("{folder}index.html"),
            (false, false) => format!("{stem}.html"),
        }
    }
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

/// A relative path as pages are named: `/` between its parts, and composed accents even from macOS.
pub(super) fn slashed(path: &Path) -> String {
    path.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/").nfc().collect()
}
