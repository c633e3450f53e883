//! A folder or a single file.

use std::path::Path;

use anyhow::{Context as _, ensure};
use rayon::prelude::*;

use super::site::{self, Generator};
use super::{Context, Harvest, Skipped, formats};
use crate::document::{Page, encoding};

pub(super) fn read(root: &Path, _context: &Context) -> anyhow::Result<Harvest> {
    let name = root.display();
    let root = root
        .canonicalize()
        .with_context(|| format!("the docs folder {name} can't be opened; check the path"))?;
    let base = if root.is_file() { root.parent().unwrap_or(&root) } else { &root };
    let walk =
        ignore::WalkBuilder::new(&root).require_git(false).parents(false).sort_by_file_name(Ord::cmp).build();
    let files: Vec<_> =
        walk.flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file())).collect();
    let read_one = |entry: &ignore::DirEntry| {
        let path =
            entry.path().strip_prefix(base).unwrap_or(entry.path()).to_string_lossy().replace('\\', "/");
        read_page(entry.path(), &path).map_err(|error| Skipped { page: path, reason: format!("{error:#}") })
    };
    let (pages, skipped): (Vec<_>, _) = files.par_iter().map(read_one).partition_map(|read| match read {
        Ok(page) => rayon::iter::Either::Left(page),
        Err(skipped) => rayon::iter::Either::Right(skipped),
    });
    ensure!(
        !pages.is_empty(),
        "{name} holds no document that can be read; point --docs at Markdown or text files"
    );
    Ok(Harvest { pages, skipped })
}

fn read_page(file: &Path, path: &str) -> anyhow::Result<Page> {
    let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
    ensure!(path != "SUMMARY.md", "it is the book's table of contents");
    let text = || encoding::decode(&std::fs::read(file)?);
    let outline = match extension.to_lowercase().as_str() {
        "md" | "markdown" => formats::markdown::read(&text()?, Generator::MdBook)?,
        "txt" => formats::text::read(&text()?),
        _ => anyhow::bail!("it is not in a format that is read"),
    };
    let page = outline.into_page(path)?;
    Ok(Page { link: Some(site::encode_path(&format!("{stem}.html"))), ..page })
}
