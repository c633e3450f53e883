//! Finds the documents under a root, and never leaves it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail, ensure};
use ignore::WalkBuilder;

use crate::config::Source;
use crate::ingest::formats::{self, Format, resolve_inside};
use crate::ingest::paths::slashed;
use crate::ingest::{Context, Harvest, limits, openapi};

#[derive(Clone)]
pub(super) struct Found {
    pub file: PathBuf,
    /// Its path in the source.
    pub path: String,
    pub format: Format,
}

#[derive(Default)]
pub(super) struct Files {
    pub documents: Vec<Found>,
    /// JSON and YAML, each with its path in the source. Only its content tells an OpenAPI description.
    pub data: Vec<(PathBuf, String)>,
}

/// The folder that paths are counted from.
pub(super) fn base(root: &Path) -> &Path {
    root.parent().filter(|_| root.is_file()).unwrap_or(root)
}

pub(super) fn files(
    root: &Path,
    source: &Source,
    context: &Context,
    harvest: &mut Harvest,
) -> anyhow::Result<Files> {
    let base = base(root);
    let path_of = |file: &Path| slashed(file.strip_prefix(base).unwrap_or(file));
    let (mut found, mut paths) = (Files::default(), HashSet::new());
    for entry in walker(root, context).build() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(ignore::Error::WithPath { path, .. }) if source.filter.excludes(&path_of(&path)) => continue,
            Err(ignore::Error::WithPath { path, err }) => {
                let cause = err.io_error().map_or_else(|| err.to_string(), |error| error.kind().to_string());
                let folder = path_of(&path);
                harvest.skip(&folder, format!("the folder can't be listed: {cause}"));
                harvest.warnings.push(format!("the folder {folder} can't be listed, so its pages stay as they were; check its permissions"));
                harvest.unlisted.push(format!("{folder}/"));
                continue;
            }
            Err(error) => {
                return Err(error).context("the docs folder can't be listed; check its permissions");
            }
        };
        let path = path_of(entry.path());
        if entry.file_type().is_none_or(|kind| kind.is_dir()) || !source.filter.admits(&path) {
            continue;
        }
        match check(&entry, base) {
            Ok(_) if !paths.insert(path.clone()) => {
                harvest.skip(&path, "another file has the same name but for how it is encoded")
            }
            Ok(Some(format)) => found.documents.push(Found { file: entry.into_path(), path, format }),
            Ok(None) => found.data.push((entry.into_path(), path)),
            Err(reason) => harvest.skip(&path, reason),
        }
        ensure!(
            found.documents.len() <= limits::DOCUMENTS_PER_FOLDER,
            "{} holds more than {} documents; name a folder inside it, or narrow it with `include`",
            root.display(),
            limits::DOCUMENTS_PER_FOLDER
        );
    }
    Ok(found)
}

fn walker(root: &Path, context: &Context) -> WalkBuilder {
    // Ignore files above the root count only as far up as git itself would look.
    let in_repository = root.ancestors().any(|folder| folder.join(".git").exists());
    let state = context.cache.parent().and_then(|state| state.canonicalize().ok());
    let mut walker = WalkBuilder::new(root);
    walker.require_git(in_repository).parents(in_repository).git_global(false).sort_by_file_name(Ord::cmp);
    walker.filter_entry(move |entry| {
        entry.file_name() != "node_modules" && Some(entry.path()) != state.as_deref()
    });
    walker
}

/// JSON and YAML have no format.
fn check(entry: &ignore::DirEntry, base: &Path) -> anyhow::Result<Option<Format>> {
    if entry.path_is_symlink() {
        let target = resolve_inside(entry.path(), base).context("it is a link that is not followed")?;
        ensure!(target.is_file(), "it is a link to a folder, which is read under its own name");
    } else if !entry.file_type().is_some_and(|kind| kind.is_file()) {
        bail!("it is not an ordinary file");
    }
    let name = entry.file_name().to_string_lossy();
    if openapi::is_json_or_yaml(&name) {
        Ok(None)
    } else {
        Format::of_name(&name).map(Some).context(formats::UNKNOWN)
    }
}
