//! OpenAPI 3 and Swagger 2 descriptions, as a page for each operation and one for the API as a whole.

mod bodies;
mod fields;
mod node;
mod operation;
mod overview;
mod page;
mod prose;
mod references;
mod schema;
mod security;

use std::collections::HashSet;

use anyhow::{Context as _, ensure};
use url::Url;

use super::outline::NoPage;
use super::{Harvest, a_few, limits};
use crate::config::Source;
use crate::document::Page;
use crate::locale::Language;
use operation::Operation;
use references::Description;

pub(super) const NO_DESCRIPTION: &str =
    "it is no OpenAPI description, which has an `openapi` or `swagger` version and `info` at its top";

pub(super) struct File {
    pub bytes: Vec<u8>,
    /// The encoding that a server gave.
    pub charset: Option<String>,
}

/// Gets a file that a description refers to, if that is within the source.
pub(super) type Load<'a> = dyn FnMut(&Url) -> Result<File, Unavailable> + 'a;

pub(super) enum Unavailable {
    /// The pages are made without it.
    Missing(anyhow::Error),
    /// No page is made, so that the last good ones stay.
    ForNow(anyhow::Error),
}

/// What a description gave.
pub(super) struct Api {
    /// Each path is only a name so far, and only some have a link.
    pages: Vec<Page>,
    /// The references that led nowhere, each with its reason.
    unresolved: Vec<(String, String)>,
}

pub(super) fn is_json_or_yaml(name: &str) -> bool {
    regex!(r"(?i)\.(?:json|ya?ml)$").is_match(name)
}

/// A quick look that spares other files the parser, and tells a broken description from them.
pub(super) fn seems_to_be_description(bytes: &[u8]) -> bool {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let version = regex!(r#"(?mR)(?:^'?|"|\{ ?)(?:openapi|swagger)["']?\s*:\s*["']?[0-9]"#);
    !text.trim_start().starts_with('<') && version.is_match(&text)
}

/// `None` for any other JSON or YAML.
pub(super) fn read(
    file: File,
    address: Url,
    language: Language,
    load: &mut Load<'_>,
) -> anyhow::Result<Option<Api>> {
    if !seems_to_be_description(&file.bytes) {
        return Ok(None);
    }
    limits::check_size(file.bytes.len(), limits::TEXT_BYTES)?;
    let bytes = file.bytes.clone();
    let root = references::parse(file, &address, language)?;
    let version = root.get("openapi").some().or(root.get("swagger").some());
    let Some(version) = version.filter(|_| root.get("info").some().or(root.get("paths").some()).is_some())
    else {
        return Ok(None);
    };
    ensure!(
        regex!(r"^[23](?:\.|$)").is_match(&version.to_string()),
        "it is of version {version}, and only OpenAPI 3 and Swagger 2 are read"
    );
    let description = Description::load(address, root, language, load)?;
    limits::contain(bytes, move |_| pages_of(description)).map(Some)
}

fn pages_of(description: Description) -> anyhow::Result<Api> {
    let (mut pages, mut names, mut bytes) = (Vec::new(), HashSet::new(), 0);
    for operation in Operation::all(&description)? {
        let mut name = operation.name();
        // `/a-b` and `/a/b` have the same.
        if !names.insert(name.clone()) {
            name = format!("{name}-{}", &blake3::hash(operation.path.as_bytes()).to_hex()[..6]);
        }
        let page = operation.page(&name).with_context(|| operation.signature())?;
        bytes += postcard::to_stdvec(&page)?.len();
        limits::check_size(bytes, limits::API_PAGES_BYTES).context("with its references resolved")?;
        pages.push(page);
    }
    let has_operations = !pages.is_empty();
    pages.push(overview::page(&description)?);
    let unresolved = description.into_unresolved();
    if let Some((reference, reason)) = unresolved.first() {
        ensure!(has_operations, "its reference {reference} can't be followed: {reason}");
    }
    ensure!(has_operations, NoPage("it describes no operation"));
    Ok(Api { pages, unresolved })
}

impl Api {
    /// The description's `path` stands for the folder of its pages, and `link` is where it is published.
    pub(super) fn add_to(
        self,
        harvest: &mut Harvest,
        path: &str,
        link: Option<String>,
        version: Option<String>,
        source: &Source,
    ) {
        for page in self.pages {
            let (path, link) = (format!("{path}/{}", page.path), page.link.or_else(|| link.clone()));
            if !source.filter.excludes(&path) {
                harvest.pages.push(Page { path, link, version: version.clone(), ..page });
            }
        }
        if !self.unresolved.is_empty() {
            let references: Vec<_> = self.unresolved.iter().map(|(reference, _)| reference).collect();
            harvest.warnings.push(format!(
                "{path} has references that can't be followed ({}); `footnote index` gives the reason for each",
                a_few(&references)
            ));
        }
        for (reference, reason) in self.unresolved {
            harvest.skip(
                &format!("{path} → {reference}"),
                format!("the description was read without this reference, as {reason}"),
            );
        }
    }
}
