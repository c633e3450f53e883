//! Reads the files that a page includes, within its project and within limits.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, ensure};

use crate::document::encoding;
use crate::ingest::limits;
use crate::locale::Language;

/// The includes of one page. Clones count towards the same limits.
#[derive(Debug, Clone, Default)]
pub(crate) struct Includes {
    /// None for a page from the web, which must never read this disk.
    boundary: Option<PathBuf>,
    folders: Vec<PathBuf>,
    /// Files that are found by their name in lower case, wherever they are.
    by_name: Arc<HashMap<String, PathBuf>>,
    language: Language,
    tally: Arc<Mutex<Tally>>,
}

#[derive(Debug, Default)]
struct Tally {
    were_asked_for: bool,
    files: usize,
    bytes: usize,
    failures: Vec<(String, String)>,
}

pub(super) struct Included {
    pub file: PathBuf,
    pub text: String,
}

impl Includes {
    pub(crate) fn within(
        boundary: &Path,
        folders: Vec<PathBuf>,
        by_name: Arc<HashMap<String, PathBuf>>,
        language: Language,
    ) -> Self {
        Self { boundary: Some(boundary.to_owned()), folders, by_name, language, tally: Arc::default() }
    }

    /// Generators count from different places, so it looks beside the including file, and then in each of the
    /// folders. A file that can't be had is noted, and only a limit is an error.
    pub(super) fn read(&self, target: &str, from: &Path, depth: usize) -> anyhow::Result<Option<Included>> {
        limits::check_time()?;
        let found = self.find(target, from, depth);
        let mut tally = self.tally();
        tally.files += 1;
        tally.bytes += found.as_ref().map_or(0, |included| included.text.len());
        ensure!(
            tally.files <= limits::INCLUDES_PER_PAGE,
            "it has more than {} includes",
            limits::INCLUDES_PER_PAGE
        );
        limits::check_size(tally.bytes, limits::TEXT_BYTES)?;
        drop(tally);
        Ok(found.inspect_err(|error| self.leave_out(target, &format!("{error:#}"))).ok())
    }

    /// Notes something that the published page has and we don't.
    pub(super) fn leave_out(&self, what: &str, reason: &str) {
        let (failure, mut tally) = ((what.to_owned(), reason.to_owned()), self.tally());
        tally.were_asked_for = true;
        if !tally.failures.contains(&failure) && tally.failures.len() < limits::INCLUDES_PER_PAGE {
            tally.failures.push(failure);
        }
    }

    pub(super) fn has(&self, target: &str, from: &Path) -> bool {
        self.locate(target, from).is_ok()
    }

    /// The first lines of another page, or nothing.
    pub(super) fn opening_of(&self, target: &str, from: &Path) -> String {
        const OPENING_LINES: usize = 50;
        let text = self.find(target, from, 0).map(|included| included.text).unwrap_or_default();
        text.split_inclusive('\n').take(OPENING_LINES).collect()
    }

    fn find(&self, target: &str, from: &Path, depth: usize) -> anyhow::Result<Included> {
        let file = self.locate(target, from)?;
        ensure!(
            depth < limits::INCLUDE_DEPTH,
            "includes are nested more than {} deep",
            limits::INCLUDE_DEPTH
        );
        ensure!(file != from, "it is the page itself");
        let bytes = limits::read_up_to(std::fs::File::open(&file)?, limits::TEXT_BYTES)?;
        Ok(Included { text: encoding::decode_in(self.language, None, &bytes)?, file })
    }

    fn locate(&self, target: &str, from: &Path) -> anyhow::Result<PathBuf> {
        self.tally().were_asked_for = true;
        let boundary = self.boundary.as_ref().context("it is not at hand")?;
        let beside = from.parent().filter(|_| !target.starts_with('/'));
        let folders = beside.into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        let places = folders.map(|folder| folder.join(target.trim_start_matches('/')));
        let mut places = places.chain(self.by_name.get(&target.to_lowercase()).cloned());
        resolve_inside(&places.find(|file| file.is_file()).context("it does not exist")?, boundary)
    }

    /// Whether the page depends on any other file.
    pub(crate) fn were_asked_for(&self) -> bool {
        self.tally().were_asked_for
    }

    /// Each include that was left out, with the reason.
    pub(crate) fn failures(&self) -> Vec<(String, String)> {
        self.tally().failures.clone()
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The real place of `file`, if that is inside `boundary` and is no hidden file such as `.env`.
pub(crate) fn resolve_inside(file: &Path, boundary: &Path) -> anyhow::Result<PathBuf> {
    let real = file.canonicalize().ok().context("its target does not exist")?;
    let inside = real.strip_prefix(boundary).ok().context("it leads outside the source's folder")?;
    // Kubernetes mounts every file as a link into a folder whose name begins with two dots, and GitBook keeps
    // its shared text in one of its own.
    let is_hidden = inside
        .iter()
        .map(|name| name.to_string_lossy())
        .any(|name| name.starts_with('.') && !name.starts_with("..") && name != ".gitbook");
    ensure!(!is_hidden, "it leads to a hidden file");
    Ok(real)
}
