//! A folder or a single file, on disk or checked out.

mod walk;

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, ensure};
use rayon::prelude::*;

use super::checkout::Checkout;
use super::formats::{self, Format, Includes, Origin};
use super::site::Site;
use super::{Context, Harvest, limits};
use crate::config::Source;
use crate::document::Page;
use walk::Found;

pub(super) fn read(
    path: &Path,
    checkout: Option<&Checkout>,
    source: &Source,
    context: &Context,
) -> anyhow::Result<Harvest> {
    let name =
        checkout.map_or_else(|| path.display().to_string(), |_| format!("the repository {}", source.name()));
    let root = path
        .canonicalize()
        .with_context(|| format!("the docs folder {name} can't be opened; check the path"))?;
    let mut harvest = Harvest::default();
    let mut found = walk::documents(&root, source, context, &mut harvest)?;
    let site = Arc::new(Site::detect(walk::base(&root), checkout, source, context)?);
    found.retain(|found| match site.reason_to_leave_out(&found.file).filter(|_| found.file != root) {
        Some(reason) => {
            harvest.skip(&found.path, reason);
            false
        }
        None => true,
    });

    // A pool of its own, so that questions being answered don't queue behind a reload.
    let pool = rayon::ThreadPoolBuilder::new().stack_size(limits::STACK_BYTES).build()?;
    let results: Vec<_> = pool.install(|| found.par_iter().map(|found| read_page(found, &site)).collect());
    for (Found { path, .. }, result) in found.iter().zip(results) {
        match result {
            Ok((page, left_out)) => {
                harvest.pages.push(page);
                for (target, reason) in left_out {
                    harvest.skip(
                        &format!("{path} → {target}"),
                        format!("the page was read without this include, as {reason}"),
                    );
                }
            }
            Err(error) => {
                if error.is::<std::io::Error>() {
                    harvest.unreachable.insert(path.clone());
                }
                harvest.skip(path, error);
            }
        }
    }
    ensure!(
        !harvest.pages.is_empty(),
        "{name} holds no document that can be read{}; point --docs at Markdown, MDX, HTML, reStructuredText, \
         PDF or text files, and check .gitignore, `include` and `exclude`",
        harvest.excuses()
    );
    Ok(harvest)
}

/// The page, and the includes that could not be read, each with its reason.
fn read_page(found: &Found, site: &Arc<Site>) -> anyhow::Result<(Page, Vec<(String, String)>)> {
    let (Found { file, path, format }, site) = (found.clone(), Arc::clone(site));
    let opened = File::open(&file).context("it can't be opened")?;
    limits::check_size(usize::try_from(opened.metadata()?.len())?, format.byte_limit())?;
    let bytes = limits::read_up_to(opened, format.byte_limit()).context("it can't be read")?;
    limits::contain(bytes, move |bytes| {
        let includes = Includes::within(site.boundary(), site.content());
        let origin = Origin {
            file: &file,
            generator: site.generator(),
            slugs: site.slugs(&file),
            includes: &includes,
            charset: None,
        };
        let (mut outline, front_matter) = formats::read(format, bytes, &origin)?;
        outline.title = outline.title.or_else(|| site.title(&file));
        let is_draft = front_matter.get("draft").is_some_and(|draft| draft == "true");
        ensure!(!is_draft, "its front matter marks it as a draft");
        let mut page = outline.into_page(&path)?;
        page.link = site.link(&file, format, &front_matter);
        page.version = site.version(&file);
        Ok((page, includes.into_failures()))
    })
}

/// A number that changes when a document under `path` is added, removed or written to.
///
/// Asking is cheap, and works on mounted volumes and network drives, which send no notice of changes.
pub(crate) fn fingerprint(path: &Path, source: &Source, context: &Context) -> u64 {
    let root: PathBuf = path.canonicalize().unwrap_or_default();
    let mut hasher = DefaultHasher::new();
    for found in walk::documents(&root, source, context, &mut Harvest::default()).unwrap_or_default() {
        let metadata = found.file.metadata().ok();
        (found.path, metadata.map(|metadata| (metadata.len(), metadata.modified().ok()))).hash(&mut hasher);
    }
    hasher.finish()
}

fn format_of(file: &Path) -> Option<Format> {
    Format::of_name(&file.file_name()?.to_string_lossy())
}
