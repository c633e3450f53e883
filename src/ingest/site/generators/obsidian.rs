//! An Obsidian vault, as Obsidian Publish shows it.

use std::path::Path;

use crate::config::Generator;
use crate::ingest::anchors::Slugs;
use crate::ingest::paths::folder_and_stem;
use crate::ingest::site::project::{Candidate, Project, Rules, SourcePage, UNPUBLISHED, data_files};

struct Obsidian;

pub(super) fn open(at: &Candidate) -> anyhow::Result<Option<Project>> {
    let templates = data_files(&at.home.join(".obsidian")).remove("templates").unwrap_or_default();
    Ok(Some(Project {
        not_content: Vec::from_iter(templates.get("folder").map(|name| at.folder(name))),
        slugs: Slugs::Verbatim,
        ..at.project(Generator::Obsidian, at.home.to_owned(), Obsidian)
    }))
}

impl Rules for Obsidian {
    fn route(&self, page: &SourcePage) -> String {
        let (folder, stem) = folder_and_stem(page.path);
        page.front_matter
            .get("permalink")
            .map_or_else(|| format!("{folder}{stem}"), |path| path.trim_start_matches('/').to_owned())
    }

    fn why_unpublished(&self, page: &SourcePage) -> Option<&'static str> {
        let is_drawing = page.front_matter.get("excalidraw-plugin").is_some();
        (page.front_matter.flag("publish") == Some(false))
            .then_some(UNPUBLISHED)
            .or(is_drawing.then_some("it is a drawing"))
    }

    fn title(&self, file: &Path) -> Option<String> {
        Some(file.file_stem()?.to_string_lossy().into_owned())
    }
}
