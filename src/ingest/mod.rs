//! Sources and formats: whatever an operator points at becomes pages made of sections.

mod folder;
mod formats;
mod limits;
mod outline;
mod site;

use std::path::PathBuf;

use serde::Serialize;

use crate::config::Source;
use crate::document::Page;
use crate::locale::Language;
pub(crate) use formats::markdown_blocks;

/// Reads every source. It blocks, on the disk and on the network.
pub(crate) fn read(sources: &[Source], context: &Context) -> anyhow::Result<Harvest> {
    let mut harvest = Harvest::default();
    for source in sources {
        let read = folder::read(&source.path, context)?;
        harvest.pages.extend(read.pages);
        harvest.skipped.extend(read.skipped);
    }
    Ok(harvest)
}

#[derive(Debug, Clone)]
pub(crate) struct Context {
    /// A folder for clones and fetched pages, which can be deleted at any time.
    pub cache: PathBuf,
    pub language: Language,
}

#[derive(Debug, Default)]
pub(crate) struct Harvest {
    pub pages: Vec<Page>,
    pub skipped: Vec<Skipped>,
}

/// A file or web page that was not indexed.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// Its path in the collection.
    pub page: String,
    /// Why, in plain words.
    pub reason: String,
}
