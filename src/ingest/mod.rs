//! Sources and formats: whatever an operator points at becomes pages made of sections.

/// A regular expression that is compiled once.
macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is valid"));
        &*REGEX
    }};
}

mod anchors;
mod checkout;
mod editions;
mod folder;
mod formats;
mod front_matter;
mod git;
mod github;
mod laws;
mod limits;
mod link_check;
mod openapi;
mod outline;
mod part;
mod paths;
mod site;
#[cfg(test)]
mod tests;
pub(crate) mod thread;
mod values;
mod web;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use url::Url;

use crate::config::{Location, Source};
use crate::document::Page;
use crate::locale::Language;
pub(crate) use folder::{Memo, fingerprint};
pub(crate) use formats::markdown_blocks;
pub(crate) use link_check::check_link;

const GENERATED_COPY: &str = "it is an index or a copy of other pages";
const OTHER_VERSION: &str = "it belongs to another version; `version` or `versions` chooses which are read";
const TRANSLATION: &str =
    "it is in another language; `language` chooses which is read, and `translations = true` reads all";

/// Reads one source. It blocks, on the disk and on the network.
///
/// A bad page is only skipped. An error means that the source as a whole can't be read, or holds nothing.
pub(crate) fn read(source: &Source, context: &Context) -> anyhow::Result<Harvest> {
    let mut harvest = match &source.location {
        Location::Path(path) => folder::read(path, None, source, context)?,
        Location::Git(repository) => git::read(repository, source, context)?,
        Location::Website { start, pause } => web::read(start, *pause, source, context)?,
        Location::GitHub(github) => github::read(github, source, context)?,
    };
    // Tags such as `v1/notes` would pass for versions of one page.
    if !matches!(source.location, Location::GitHub(_)) {
        editions::choose(&mut harvest, source, context.language)?;
    }
    harvest.warn_of_unread_documents();
    let name = source.name();
    let prefix = if context.is_only_source { String::new() } else { format!("{name}/") };
    for page in &mut harvest.pages {
        page.source.clone_from(&name);
        page.path.insert_str(0, &prefix);
    }
    for skipped in &mut harvest.skipped {
        skipped.page.insert_str(0, &prefix);
    }
    harvest.unreachable = harvest.unreachable.iter().map(|path| format!("{prefix}{path}")).collect();
    for folder in &mut harvest.unlisted {
        folder.insert_str(0, &prefix);
    }
    for warning in harvest.warnings.iter_mut().filter(|_| !context.is_only_source) {
        warning.insert_str(0, &format!("{name}: "));
    }
    // Where a report is cut short, pictures and source code should be what is left out.
    harvest.skipped.sort_by_key(Skipped::is_no_document);
    Ok(harvest)
}

#[derive(Clone)]
pub(crate) struct Context {
    /// A folder inside the state folder, for clones and fetched pages. It can be deleted between runs.
    pub cache: PathBuf,
    /// The collection's docs URL.
    pub docs_url: Option<Url>,
    /// Among several sources, each page's path begins with its source's name.
    pub is_only_source: bool,
    pub language: Language,
    pub memo: Arc<Memo>,
    pub depth: Depth,
}

/// How much is asked of a source that keeps a cursor. The others are always read whole.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Depth {
    /// Enough to tell that it works.
    Sample,
    Changes,
    /// Also what only a whole listing shows, such as deletions.
    Everything,
}

#[derive(Debug, Default)]
pub(crate) struct Harvest {
    pub pages: Vec<Page>,
    pub skipped: Vec<Skipped>,
    /// Pages that still seem to exist but could not be had this time, so what is stored of them should stay.
    pub unreachable: HashSet<String>,
    /// Folders of which the same holds, each with its closing slash.
    pub unlisted: Vec<String>,
    /// What the operator should act on, though the source was read.
    pub warnings: Vec<String>,
    /// Why the source was not read to its end. The pages are good, but may be behind.
    pub unfinished: Option<String>,
    /// The skipped pages that should have been read.
    failed: Vec<String>,
}

/// A file or web page that was not read.
#[derive(Debug, Clone, PartialEq, Serialize, utoipa::ToSchema)]
#[non_exhaustive]
pub struct Skipped {
    /// Its path in the collection.
    pub page: String,
    /// Why, in plain words.
    pub reason: String,
}

impl Skipped {
    /// Whether it is a picture, source code or the like, which nobody expects to be read.
    pub(crate) fn is_no_document(&self) -> bool {
        self.reason == formats::UNKNOWN
    }
}

/// The first few names, for a warning.
fn a_few(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 5;
    let shown = names.iter().take(SHOWN).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > SHOWN { format!("{shown} and {} more", names.len() - SHOWN) } else { shown }
}

impl Harvest {
    fn fail(&mut self, page: &str, error: &anyhow::Error) {
        self.failed.extend((!error.is::<outline::NoPage>()).then(|| page.to_owned()));
        self.skip(page, error);
    }

    fn warn_of_unread_documents(&mut self) {
        if !self.failed.is_empty() {
            let names = a_few(&self.failed);
            self.warnings.push(format!(
                "some documents could not be read ({names}); `footnote index` gives the reason for each"
            ));
        }
        let pages =
            self.skipped.iter().filter(|skipped| skipped.is_no_document()).map(|skipped| &skipped.page);
        let unread: Vec<_> = pages
            .filter(|page| regex!(r"(?i)\.(?:doc|odt|ods|rtf|xlsx?|pptx?|epub|org)$").is_match(page))
            .collect();
        if !unread.is_empty() {
            let names = a_few(&unread);
            self.warnings.push(format!(
                "some documents are in formats that are not read ({names}); save them as DOCX, PDF or CSV"
            ));
        }
    }

    fn skip(&mut self, page: &str, reason: impl std::fmt::Display) {
        self.skipped.push(Skipped { page: page.to_owned(), reason: format!("{reason:#}") });
    }

    /// The first few reasons, for the error of a source that gave no page.
    fn excuses(&self) -> String {
        let mut skipped: Vec<_> = self.skipped.iter().collect();
        skipped.sort_by_key(|skipped| skipped.is_no_document());
        let told: Vec<_> =
            skipped.iter().take(5).map(|Skipped { page, reason }| format!("{page}: {reason}")).collect();
        if told.is_empty() { String::new() } else { format!(" ({})", told.join("; ")) }
    }
}
