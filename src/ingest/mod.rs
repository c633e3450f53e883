//! Sources and formats: whatever an operator points at becomes pages made of sections.

/// A regular expression that is compiled once.
macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("the pattern is valid"));
        &*REGEX
    }};
}

mod checkout;
mod folder;
mod formats;
mod git;
mod laws;
mod limits;
mod link_check;
mod outline;
mod part;
mod site;
#[cfg(test)]
mod tests;
mod web;
mod yaml;

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Serialize;
use url::Url;

use crate::config::{Location, Source};
use crate::document::Page;
pub(crate) use folder::fingerprint;
pub(crate) use formats::markdown_blocks;
pub(crate) use link_check::check_link;

/// Reads one source. It blocks, on the disk and on the network.
///
/// A bad page is only skipped. An error means that the source as a whole can't be read, or holds nothing.
pub(crate) fn read(source: &Source, context: &Context) -> anyhow::Result<Harvest> {
    let mut harvest = match &source.location {
        Location::Path(path) => folder::read(path, None, source, context)?,
        Location::Git(repository) => git::read(repository, source, context)?,
        Location::Website { start, pause } => web::read(start, *pause, source, context)?,
    };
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
    // Where a report is cut short, pictures and source code should be what is left out.
    harvest.skipped.sort_by_key(|skipped| skipped.reason == formats::UNKNOWN);
    Ok(harvest)
}

#[derive(Debug, Clone)]
pub(crate) struct Context {
    /// A folder inside the state folder, for clones and fetched pages. It can be deleted between runs.
    pub cache: PathBuf,
    /// The collection's docs URL.
    pub docs_url: Option<Url>,
    /// Among several sources, each page's path begins with its source's name.
    pub is_only_source: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Harvest {
    pub pages: Vec<Page>,
    pub skipped: Vec<Skipped>,
    /// Pages that still seem to exist but could not be had this time, so what is stored of them should stay.
    pub unreachable: HashSet<String>,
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

impl Harvest {
    fn skip(&mut self, page: &str, reason: impl std::fmt::Display) {
        self.skipped.push(Skipped { page: page.to_owned(), reason: format!("{reason:#}") });
    }

    /// The first few reasons, for the error of a source that gave no page.
    fn excuses(&self) -> String {
        let mut skipped: Vec<_> = self.skipped.iter().collect();
        skipped.sort_by_key(|skipped| skipped.reason == formats::UNKNOWN);
        let told: Vec<_> =
            skipped.iter().take(5).map(|Skipped { page, reason }| format!("{page}: {reason}")).collect();
        if told.is_empty() { String::new() } else { format!(" ({})", told.join("; ")) }
    }
}
