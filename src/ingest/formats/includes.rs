//! Reads the files that a page includes, within its project and within limits.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::document::encoding;
use crate::ingest::limits;

/// The includes of one page.
pub(crate) struct Includes<'a> {
    /// None for a page from the web, which must never read this disk.
    folders: Option<(&'a Path, &'a Path)>,
    files: Cell<usize>,
    bytes: Cell<usize>,
    failures: RefCell<Vec<(String, String)>>,
}

pub(super) struct Included {
    pub file: PathBuf,
    pub text: String,
}

impl<'a> Includes<'a> {
    pub(crate) fn within(boundary: &'a Path, content: &'a Path) -> Self {
        Self { folders: Some((boundary, content)), ..Self::none() }
    }

    pub(crate) fn none() -> Self {
        Self { folders: None, files: Cell::new(0), bytes: Cell::new(0), failures: RefCell::default() }
    }

    /// Generators count from different places, so it looks beside the including file, in the content
    /// folder and in the folder above that. A file that can't be had is noted, and only a limit is an error.
    pub(super) fn read(&self, target: &str, from: &Path, depth: usize) -> anyhow::Result<Option<Included>> {
        self.files.set(self.files.get() + 1);
        ensure!(
            self.files.get() <= limits::INCLUDES_PER_PAGE,
            "it has more than {} includes",
            limits::INCLUDES_PER_PAGE
        );
        match self.find(target, from, depth) {
            Ok(included) => {
                self.bytes.set(self.bytes.get() + included.text.len());
                limits::check_size(self.bytes.get(), limits::TEXT_BYTES)?;
                Ok(Some(included))
            }
            Err(error) => {
                let failure = (target.to_owned(), format!("{error:#}"));
                if !self.failures.borrow().contains(&failure) {
                    self.failures.borrow_mut().push(failure);
                }
                Ok(None)
            }
        }
    }

    /// The first lines of another page, or nothing.
    pub(super) fn opening_of(&self, target: &str, from: &Path) -> String {
        const OPENING_BYTES: usize = 2047;
        let opening = self.locate(target, from).and_then(|file| text_of(&file, OPENING_BYTES));
        opening.unwrap_or_default()
    }

    fn find(&self, target: &str, from: &Path, depth: usize) -> anyhow::Result<Included> {
        ensure!(
            depth < limits::INCLUDE_DEPTH,
            "includes are nested more than {} deep",
            limits::INCLUDE_DEPTH
        );
        let file = self.locate(target, from)?;
        ensure!(file != from, "it is the page itself");
        Ok(Included { text: text_of(&file, limits::TEXT_BYTES)?, file })
    }

    fn locate(&self, target: &str, from: &Path) -> anyhow::Result<PathBuf> {
        let (boundary, content) = self.folders.context("it is not at hand")?;
        let beside = from.parent().filter(|_| !target.starts_with('/'));
        let folders = [beside, Some(content), content.parent(), Some(boundary)];
        let mut places =
            folders.into_iter().flatten().map(|folder| folder.join(target.trim_start_matches('/')));
        resolve_inside(&places.find(|file| file.is_file()).context("it does not exist")?, boundary)
    }

    /// Each include that was left out, with the reason.
    pub(crate) fn into_failures(self) -> Vec<(String, String)> {
        self.failures.into_inner()
    }
}

fn text_of(file: &Path, limit: usize) -> anyhow::Result<String> {
    encoding::decode(&limits::read_up_to(std::fs::File::open(file)?, limit)?)
}

/// The real place of `file`, if that is inside `boundary` and is no hidden file such as `.env`.
pub(crate) fn resolve_inside(file: &Path, boundary: &Path) -> anyhow::Result<PathBuf> {
    let real = file.canonicalize().ok().context("its target does not exist")?;
    let inside = real.strip_prefix(boundary).ok().context("it leads outside the source's folder")?;
    // Kubernetes mounts every file as a link into a folder whose name begins with two dots.
    let is_hidden = inside
        .iter()
        .map(|name| name.to_string_lossy())
        .any(|name| name.starts_with('.') && !name.starts_with(".."));
    ensure!(!is_hidden, "it leads to a hidden file");
    Ok(real)
}
