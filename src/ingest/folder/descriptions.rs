//! Reads the OpenAPI descriptions among a folder's JSON and YAML files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, anyhow};
use rayon::prelude::*;
use url::Url;

use super::walk;
use crate::config::Source;
use crate::ingest::formats::{self, Format, resolve_inside};
use crate::ingest::openapi::{self, Api, File, Unavailable};
use crate::ingest::outline::NoPage;
use crate::ingest::site::Site;
use crate::ingest::{Harvest, limits};
use crate::locale::Language;

/// `files` each have their path in the source.
pub(super) fn read(
    files: &[(PathBuf, String)],
    root: &Path,
    site: &Site,
    source: &Source,
    language: Language,
    harvest: &mut Harvest,
) {
    let (base, is_single) = (walk::base(root), root.is_file());
    let read = |(file, _): &(PathBuf, String)| {
        let mut referred = Vec::new();
        (read_one(file, base, language, &mut referred), referred)
    };
    let (results, referred): (Vec<_>, Vec<_>) = files.par_iter().map(read).unzip();
    let referred: HashSet<PathBuf> = referred.into_iter().flatten().collect();
    for ((file, path), result) in files.iter().zip(results) {
        let left_out = site.reason_to_leave_out(file).filter(|_| !is_single);
        match (result, left_out) {
            (Ok(None), _) if referred.contains(file) => {}
            (Ok(None), _) => {
                harvest.skip(path, if is_single { openapi::NO_DESCRIPTION } else { formats::UNKNOWN })
            }
            (_, Some(reason)) => harvest.skip(path, reason),
            (Ok(Some(api)), None) => {
                // A site copies it as it is, like a text file.
                let link = site.link(file, Format::Text, &Default::default());
                api.add_to(harvest, path, link, site.version(file), source);
            }
            (Err(error), None) if error.is::<NoPage>() => harvest.skip(path, error),
            (Err(error), None) => {
                // One slip would otherwise take all of its pages away.
                harvest.unlisted.push(format!("{path}/"));
                // What can't be opened may be any JSON, such as a file of secrets.
                let is_unknown = error.is::<Unopened>() && !regex!("(?i)api|swagger").is_match(path);
                if is_unknown { harvest.skip(path, error) } else { harvest.fail(path, &error) }
            }
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("it can't be opened")]
struct Unopened;

/// Notes the files that it has `referred` to, which are read as a part of it.
fn read_one(
    file: &Path,
    base: &Path,
    language: Language,
    referred: &mut Vec<PathBuf>,
) -> anyhow::Result<Option<Api>> {
    let address = Url::from_file_path(file).map_err(|()| anyhow!("its path is not a whole one"))?;
    openapi::read(open(file).context(Unopened)?, address, language, &mut |target| {
        let file = target.to_file_path().ok().filter(|_| target.scheme() == "file" && !target.has_host());
        let file =
            file.context("it leads outside the source's folder").and_then(|file| resolve_inside(&file, base));
        let file = file.and_then(|file| file.is_file().then_some(file).context("it is not an ordinary file"));
        let file = file.map_err(Unavailable::Missing)?;
        referred.push(file.clone());
        open(&file).map_err(|error| Unavailable::ForNow(error.into()))
    })
}

fn open(file: &Path) -> std::io::Result<File> {
    Ok(File { bytes: limits::read_up_to(std::fs::File::open(file)?, limits::TEXT_BYTES)?, charset: None })
}
