//! A folder or a single file, on disk or checked out.

mod descriptions;
mod memo;
mod reader;
mod sitemap;
mod walk;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use rayon::prelude::*;

use super::checkout::Checkout;
use super::site::Site;
use super::{Context, Harvest, a_few, limits};
use crate::config::Source;
pub(crate) use memo::Memo;
use reader::{Read, Reader};
use walk::{Files, Found};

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
    let Files { documents: mut found, data } = walk::files(&root, source, context, &mut harvest)?;
    let site = Site::detect(walk::base(&root), checkout, source, context)?;
    // A file that is named by itself is wanted, whatever its site makes of it.
    let is_single = root.is_file();
    found.retain(|found| match site.reason_to_leave_out(&found.file).filter(|_| !is_single) {
        Some(reason) => {
            harvest.skip(&found.path, reason);
            false
        }
        None => true,
    });

    let reader = Reader::new(site, &found, source, context)?;
    let site = reader.site();
    // A pool of its own, so that questions being answered don't queue behind a reload.
    let pool = rayon::ThreadPoolBuilder::new().stack_size(limits::STACK_BYTES).build()?;
    let results: Vec<_> =
        pool.install(|| found.par_iter().map(|found| reader.read(found, is_single)).collect());
    let (mut ids, mut incomplete, mut routed) = (Vec::new(), Vec::new(), Vec::new());
    for (Found { path, format, .. }, result) in found.iter().zip(results) {
        match result {
            Ok(Read { page, front_matter, left_out }) => {
                ids.extend(front_matter.get("id").map(str::to_owned));
                incomplete.extend((!left_out.is_empty()).then_some(path));
                for (target, reason) in left_out {
                    harvest.skip(
                        &format!("{path} → {target}"),
                        format!("the page was read without this include, as {reason}"),
                    );
                }
                routed.extend(format.is_markup().then_some((harvest.pages.len(), front_matter)));
                harvest.pages.push(page);
            }
            Err(error) => {
                if error.is::<std::io::Error>() {
                    harvest.unreachable.insert(path.clone());
                }
                harvest.fail(path, &error);
            }
        }
    }
    pool.install(|| descriptions::read(&data, &root, site, source, context.language, &mut harvest));
    ensure!(
        !harvest.pages.is_empty(),
        "{name} holds no document that can be read{}; point --docs at Markdown, MDX, HTML, reStructuredText, \
         AsciiDoc, PDF, DOCX, notebook, CSV, OpenAPI or text files, and check .gitignore, `include` and `exclude`",
        harvest.excuses()
    );

    let of_pages = harvest.pages.iter().flat_map(|page| [Some(&page.path), page.link.as_ref()]).flatten();
    let names = of_pages.chain(harvest.skipped.iter().map(|skipped| &skipped.page)).chain(&ids);
    harvest.warnings.extend(site.warnings(names.map(String::as_str)));
    if !incomplete.is_empty() {
        harvest.warnings.push(format!(
            "some pages include text that could not be read ({}); point the source at the whole project, or add the published site with `url`",
            a_few(&incomplete)
        ));
    }
    let asked = site.guessed_at().filter(|_| source.sitemap && !routed.is_empty());
    let is_linked = asked.is_some_and(|base| sitemap::relink(&mut harvest, &routed, base, context));
    if site.is_unrecognised() && source.generator.is_none() && !routed.is_empty() {
        harvest.warnings.push(match is_linked {
            true => "no site generator was recognised, so links come from the site's sitemap; `generator = \"none\"` confirms that",
            false => "no site generator was recognised, so a link is a guess such as guide/setup.html; set the source's `generator`, \
                      which may be \"none\", or read the published site with `url`",
        }.to_owned());
    }
    reader.remember();
    Ok(harvest)
}

/// A number that changes when a document under `path` is added, removed or written to.
///
/// Asking is cheap, and works on mounted volumes and network drives, which send no notice of changes.
pub(crate) fn fingerprint(path: &Path, source: &Source, context: &Context) -> u64 {
    let root: PathBuf = path.canonicalize().unwrap_or_default();
    let mut hasher = DefaultHasher::new();
    let Files { documents, data } =
        walk::files(&root, source, context, &mut Harvest::default()).unwrap_or_default();
    for (file, path) in documents.into_iter().map(|found| (found.file, found.path)).chain(data) {
        let metadata = file.metadata().ok();
        (path, metadata.map(|metadata| (metadata.len(), metadata.modified().ok()))).hash(&mut hasher);
    }
    hasher.finish()
}
