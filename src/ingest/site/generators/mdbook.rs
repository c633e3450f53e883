//! mdBook.

use crate::config::Generator;
use crate::ingest::anchors::Slugs;
use crate::ingest::site::project::{Candidate, Project, Rules, SourcePage};
use crate::ingest::site::summary::Summary;

struct MdBook(Summary);

pub(super) fn open(at: &Candidate) -> anyhow::Result<Option<Project>> {
    let config = at.values();
    let content = at.content(config.get("book.src").unwrap_or("src"));
    let summary = Summary::of(&content);
    Ok(Some(Project {
        not_content: vec![at.folder(config.get("build.build-dir").unwrap_or("book")), at.folder("theme")],
        slugs: Slugs::MdBook { smart_dashes: config.flag("output.html.smart-punctuation").unwrap_or(true) },
        navigation: summary.pages(),
        ..at.project(Generator::MdBook, content, MdBook(summary))
    }))
}

impl Rules for MdBook {
    fn route(&self, page: &SourcePage) -> String {
        page.plain_route(&["index", "readme"], false)
    }

    fn why_unpublished(&self, page: &SourcePage) -> Option<&'static str> {
        self.0.why_unpublished(page)
    }
}
