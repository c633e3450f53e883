//! The wiki of a repository on GitHub, and those that copy it.

use std::path::Path;

use crate::config::Generator;
use crate::ingest::paths::folder_and_stem;
use crate::ingest::site::project::{Candidate, Project, Rules, SourcePage};

struct Wiki;

pub(super) fn open(at: &Candidate) -> anyhow::Result<Option<Project>> {
    Ok(Some(at.project(Generator::Wiki, at.home.to_owned(), Wiki)))
}

impl Rules for Wiki {
    fn route(&self, page: &SourcePage) -> String {
        let (folder, stem) = folder_and_stem(page.path);
        // Only GitLab keeps the folders.
        let keeps_folders = page.base.is_some_and(|base| base.path().contains("/wikis"));
        format!("{}{stem}", if keeps_folders { folder } else { "" }).replace(' ', "-")
    }

    fn why_unpublished(&self, page: &SourcePage) -> Option<&'static str> {
        let stem = folder_and_stem(page.path).1.to_lowercase();
        ["_sidebar", "_footer", "_header"]
            .contains(&stem.as_str())
            .then_some("it is the wiki's sidebar or footer")
    }

    fn title(&self, file: &Path) -> Option<String> {
        Some(file.file_stem()?.to_string_lossy().replace('-', " "))
    }
}
