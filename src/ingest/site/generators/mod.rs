//! One file for each generator, and how the right one is found.

mod docusaurus;
mod gitbook;
mod hugo;
mod jekyll;
mod mdbook;
mod mkdocs;
mod obsidian;
mod sphinx;
mod starlight;
mod vitepress;
mod wiki;

use std::path::Path;

use super::project::{Candidate, Project, text_of};
use crate::config::{Generator, Versions};

struct Kind {
    generator: Generator,
    /// Its config files, each with any of `endings`.
    names: &'static [&'static str],
    endings: &'static [&'static str],
    /// `None` if the file turns out to be another program's.
    open: fn(&Candidate) -> anyhow::Result<Option<Project>>,
}

const SCRIPT: &[&str] = &[".js", ".ts", ".mjs", ".mts", ".cjs"];
const DATA: &[&str] = &[".toml", ".yaml", ".yml", ".json"];
const WHOLE: &[&str] = &[""];

const SURE: &[Kind] = &[
    Kind { generator: Generator::MdBook, names: &["book.toml"], endings: WHOLE, open: mdbook::open },
    Kind {
        generator: Generator::MkDocs,
        names: &["mkdocs"],
        endings: &[".yml", ".yaml"],
        open: mkdocs::open,
    },
    Kind {
        generator: Generator::Docusaurus,
        names: &["docusaurus.config"],
        endings: SCRIPT,
        open: docusaurus::open,
    },
    Kind {
        generator: Generator::Docusaurus,
        names: &["versions.json"],
        endings: WHOLE,
        open: docusaurus::open,
    },
    Kind { generator: Generator::Sphinx, names: &["conf.py"], endings: WHOLE, open: sphinx::open },
    Kind {
        generator: Generator::Hugo,
        names: &["hugo", "config/_default/hugo", "config/_default/config", "config"],
        endings: DATA,
        open: hugo::open,
    },
    Kind {
        generator: Generator::VitePress,
        names: &[".vitepress/config", ".vitepress/config/index"],
        endings: SCRIPT,
        open: vitepress::open,
    },
    Kind {
        generator: Generator::Starlight,
        names: &["astro.config"],
        endings: SCRIPT,
        open: starlight::open,
    },
];

/// These take a whole folder for their content, and their files often outlast a move to another generator.
const UNSURE: &[Kind] = &[
    Kind {
        generator: Generator::GitBook,
        names: &[".gitbook.yaml", ".gitbook.yml", "book.json", ".gitbook"],
        endings: WHOLE,
        open: gitbook::open,
    },
    Kind { generator: Generator::Jekyll, names: &["_config"], endings: DATA, open: jekyll::open },
    Kind { generator: Generator::Obsidian, names: &[".obsidian"], endings: WHOLE, open: obsidian::open },
    Kind { generator: Generator::Wiki, names: &[], endings: WHOLE, open: wiki::open },
];

/// Where a repository usually keeps its site.
const USUAL_HOMES: &[&str] = &[
    "docs",
    "doc",
    "website",
    "book",
    "guide",
    "documentation",
    "source",
    "site",
    "www",
    "docs/source",
    "doc/source",
    "apps/docs",
    "packages/docs",
];

/// Looks in `root`, in the usual folders below it, and above it as far as `top`.
pub(super) fn find(
    root: &Path,
    top: Option<&Path>,
    wanted: Option<Generator>,
    versions: &Versions,
) -> anyhow::Result<Option<Project>> {
    let above = root.ancestors().take(5).take_while(|folder| top.is_none_or(|top| folder.starts_with(top)));
    let below =
        USUAL_HOMES.iter().map(|home| root.join(home)).filter(|home| home.is_dir() && !home.is_symlink());
    let homes: Vec<_> = above.map(Path::to_owned).chain(below).collect();
    for (home, kind) in [SURE, UNSURE]
        .into_iter()
        .flat_map(|kinds| homes.iter().flat_map(move |home| kinds.iter().map(move |kind| (home, kind))))
    {
        let mut names = kind
            .names
            .iter()
            .flat_map(|name| kind.endings.iter().map(move |ending| format!("{name}{ending}")));
        let name = names
            .find(|name| wanted.is_none_or(|wanted| wanted == kind.generator) && home.join(name).exists());
        let Some(name) = name else { continue };
        let text = text_of(&home.join(&name)).unwrap_or_default();
        let project = (kind.open)(&Candidate { home, config: Some((&name, &text)), root, versions })?;
        let is_related =
            |folder: &Path| folder.is_dir() && (folder.starts_with(root) || root.starts_with(folder));
        if project
            .as_ref()
            .is_some_and(|project| project.contents.iter().any(|content| is_related(&content.folder)))
        {
            return Ok(project);
        }
    }
    let generator = wanted.or_else(|| guess(root));
    let kind = SURE.iter().chain(UNSURE).find(|kind| Some(kind.generator) == generator);
    kind.map_or(Ok(None), |kind| (kind.open)(&Candidate { home: root, config: None, root, versions }))
}

/// By the files that only one generator uses.
fn guess(root: &Path) -> Option<Generator> {
    let has = |name: &str| root.join(name).exists();
    let is_book = text_of(&root.join("SUMMARY.md")).is_some_and(|summary| summary.contains(".md)"));
    let mut folders = root.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    if is_book {
        Some(Generator::MdBook)
    } else if has("index.rst") {
        Some(Generator::Sphinx)
    } else if has("Home.md") && (has("_Sidebar.md") || has("_Footer.md")) {
        Some(Generator::Wiki)
    } else if folders
        .any(|folder| folder.join("_category_.json").exists() || folder.join("_category_.yml").exists())
    {
        Some(Generator::Docusaurus)
    } else {
        None
    }
}
