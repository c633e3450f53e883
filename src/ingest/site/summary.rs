//! SUMMARY.md, which lists every page of an mdBook or a GitBook.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::project::{CONTENTS, SourcePage, UNLISTED, text_of};
use crate::ingest::formats::markdown_links;

/// `None` where the file is missing.
pub(super) struct Summary(Option<HashSet<PathBuf>>);

impl Summary {
    pub(super) fn of(content: &Path) -> Self {
        let file = |target: &String| content.join(&*percent_decode_str(target).decode_utf8_lossy());
        let links = text_of(&content.join("SUMMARY.md")).map(|text| markdown_links(&text));
        Self(links.map(|links| links.iter().filter(|link| !link.contains("://")).map(file).collect()))
    }

    pub(super) fn pages(&self) -> Vec<String> {
        let names = self.0.iter().flatten().filter(|file| file.extension().is_some());
        names.filter_map(|file| Some(file.file_name()?.to_string_lossy().into_owned())).collect()
    }

    pub(super) fn why_unpublished(&self, page: &SourcePage) -> Option<&'static str> {
        if page.path == "SUMMARY.md" {
            return Some(CONTENTS);
        }
        self.0.as_ref().filter(|listed| !listed.contains(page.file)).map(|_| UNLISTED)
    }
}
