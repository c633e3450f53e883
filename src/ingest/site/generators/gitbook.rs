//! GitBook.

use crate::config::Generator;
use crate::ingest::anchors::Slugs;
use crate::ingest::site::project::{Candidate, Project, Rules, SourcePage, UNPUBLISHED, data_files};
use crate::ingest::site::summary::Summary;

struct GitBook(Summary);

pub(super) fn open(at: &Candidate) -> anyhow::Result<Option<Project>> {
    let config = at.values();
    let content = at.content(config.get("root").unwrap_or("."));
    let (summary, variables) = (Summary::of(&content), data_files(&content.join(".gitbook")).remove("vars"));
    let mut project = Project {
        slugs: Slugs::GitBook,
        navigation: summary.pages(),
        ..at.project(Generator::GitBook, content, GitBook(summary))
    };
    project.variables.adopt("book", &config.below("variables"));
    project.variables.adopt("space.vars", &variables.unwrap_or_default());
    Ok(Some(project))
}

impl Rules for GitBook {
    fn route(&self, page: &SourcePage) -> String {
        page.plain_route(&["readme"], true).trim_end_matches('/').to_lowercase().replace(' ', "-")
    }

    fn why_unpublished(&self, page: &SourcePage) -> Option<&'static str> {
        let is_hidden = page.front_matter.flag("hidden") == Some(true);
        self.0.why_unpublished(page).filter(|_| page.path != "README.md").or(is_hidden.then_some(UNPUBLISHED))
    }
}
