//! Small documents and sites, read as a reload reads them.

mod editions;
mod files;
mod formats;
mod generators;
mod git;
mod html;
mod links;
mod markdown;
mod openapi;
mod pdf;
mod real_sites;
mod rst;
mod samples;
mod server;
mod templates;
mod web;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use tempfile::TempDir;

use super::{Context, Harvest, Memo};
use crate::document::{Page, lay_out, units_of};
use crate::locale::Language;

/// A temporary folder, with a state folder of its own.
struct Folder {
    files: TempDir,
    state: TempDir,
    docs_url: Option<&'static str>,
    language: Language,
    memo: Arc<Memo>,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self {
            files: TempDir::new().unwrap(),
            state: TempDir::new().unwrap(),
            docs_url: None,
            language: Language::ENGLISH,
            memo: Arc::default(),
        };
        for (name, content) in files {
            folder.write(name, content);
        }
        folder
    }

    fn published_at(self, docs_url: &'static str) -> Self {
        Self { docs_url: Some(docs_url), ..self }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.files.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    fn read(&self) -> Harvest {
        self.read_at("", "").unwrap()
    }

    /// Reads `root` in the folder, with further `settings` for the source.
    fn read_at(&self, root: &str, settings: &str) -> Result<Harvest, String> {
        self.read_source(&format!("path = '{}'\n{settings}", self.path(root).display()))
    }

    fn read_source(&self, settings: &str) -> Result<Harvest, String> {
        let docs_url = self.docs_url.map(|url| url.parse().unwrap());
        let context = Context {
            cache: self.state.path().join("sources"),
            docs_url,
            is_only_source: true,
            language: self.language,
            memo: self.memo.clone(),
            depth: super::Depth::Everything,
        };
        super::read(&toml::from_str(settings).unwrap(), &context).map_err(|error| format!("{error:#}"))
    }
}

impl Harvest {
    fn paths(&self) -> Vec<&str> {
        let mut paths: Vec<_> = self.pages.iter().map(|page| page.path.as_str()).collect();
        paths.sort_unstable();
        paths
    }

    #[track_caller]
    fn page(&self, path: &str) -> &Page {
        self.pages.iter().find(|page| page.path == path).unwrap_or_else(|| panic!("no {path} in {self:#?}"))
    }

    #[track_caller]
    fn link(&self, path: &str) -> &str {
        self.page(path).link.as_deref().unwrap_or("none")
    }

    #[track_caller]
    fn assert_warns(&self, words: &str) {
        assert!(
            self.warnings.iter().any(|warning| warning.contains(words)),
            "no {words:?} in {:#?}",
            self.warnings
        );
    }

    #[track_caller]
    fn assert_skipped(&self, path: &str, reason: &str) {
        let is_it = |skipped: &super::Skipped| skipped.page == path && skipped.reason.contains(reason);
        assert!(self.skipped.iter().any(is_it), "no {path} with {reason:?} in {:#?}", self.skipped);
    }
}

/// The page as a reader gets it, with `# title`, and `## trail #anchor` for each section.
fn shown(page: &Page) -> String {
    let mut lines = vec![format!("# {}", page.title)];
    for section in &page.sections {
        if !section.trail.is_empty() || section.anchor.is_some() {
            let anchor = section.anchor.iter().map(|anchor| format!("#{anchor}"));
            let words: Vec<_> = std::iter::once(section.trail.join(" > ")).chain(anchor).collect();
            lines.push(format!("## {}", words.join(" ").trim()));
        }
        lines.push(lay_out(&units_of(&section.blocks), |_, unit| unit.to_string()));
    }
    lines.join("\n")
}

/// What is read from a folder that holds this one file.
#[track_caller]
fn read_file(name: &str, content: impl AsRef<[u8]>) -> String {
    let folder = Folder::with(&[]);
    folder.write(name, content);
    shown(folder.read().page(name))
}

/// Why this file is skipped, while the page beside it is read.
#[track_caller]
fn assert_refused(name: &str, content: impl AsRef<[u8]>, reason: &str) {
    let folder = Folder::with(&[("good.md", "Fine.")]);
    folder.write(name, content);
    let harvest = folder.read();
    assert_eq!(harvest.paths(), ["good.md"]);
    harvest.assert_skipped(name, reason);
}

fn anchors(page: &Page) -> Vec<&str> {
    page.sections.iter().filter_map(|section| section.anchor.as_deref()).collect()
}

fn shared(relative: &str) -> PathBuf {
    let folder =
        std::env::var_os("FOOTNOTE_SHARED").expect("set FOOTNOTE_SHARED to the folder that holds data/bench");
    Path::new(&folder).join("data").join(relative)
}

fn run(command: &mut Command) -> Vec<u8> {
    let output =
        command.output().unwrap_or_else(|error| panic!("{command:?} can't be run; install it: {error}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}
