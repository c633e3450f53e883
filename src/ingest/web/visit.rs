//! Reads one fetched page: its text, its links, and whether it wants to be indexed.

use std::path::Path;

use url::Url;

use super::fetch::{Fetched, without_login_or_fragment};
use crate::ingest::anchors::Slugs;
use crate::ingest::formats::html::{self, WebPage};
use crate::ingest::formats::{self, Format, Includes, Origin};
use crate::ingest::limits;
use crate::ingest::outline::{NoPage, Outline};
use crate::locale::Language;

pub(super) struct Visit {
    pub url: Url,
    pub format: Option<Format>,
    pub outline: anyhow::Result<Outline>,
    pub links: Vec<Url>,
    /// Where it at once sends its reader instead.
    pub redirect: Option<Url>,
    pub release: Option<Release>,
    pub canonical: Option<Url>,
    /// The language that it says it is in, and where it says it is in others.
    pub language: Option<Language>,
    pub alternates: Vec<(Language, Url)>,
}

/// The version of a Docusaurus site that a page documents.
pub(super) struct Release {
    /// `current` for the unreleased docs, and on a site that keeps no versions.
    pub name: String,
    pub is_latest: bool,
}

impl Visit {
    pub(super) fn of(mut fetched: Fetched, language: Language) -> Self {
        let (url, format) = (fetched.url.clone(), fetched.format());
        let read = limits::contain(std::mem::take(&mut fetched.body), move |body| {
            match format.ok_or(NoPage(formats::UNKNOWN))? {
                Format::Html => {
                    let page = WebPage::parse(&html::decode(body, fetched.charset(), language)?)?;
                    Ok(Self::of_html(page, fetched.url))
                }
                other => {
                    let includes = &Includes::default();
                    let origin = Origin {
                        file: Path::new(""),
                        generator: None,
                        variables: None,
                        language,
                        slugs: Slugs::GitHub,
                        includes,
                        charset: fetched.charset(),
                    };
                    let outline = formats::read(other, body, &origin).map(|(outline, _)| outline);
                    Ok(Self::without_links(fetched.url, format, outline))
                }
            }
        });
        read.unwrap_or_else(|error| Self::without_links(url, format, Err(error)))
    }

    fn without_links(url: Url, format: Option<Format>, outline: anyhow::Result<Outline>) -> Self {
        Self {
            url,
            format,
            outline,
            links: Vec::new(),
            redirect: None,
            release: None,
            canonical: None,
            language: None,
            alternates: Vec::new(),
        }
    }

    fn of_html(page: WebPage, url: Url) -> Self {
        let base = page.base().and_then(|base| url.join(base).ok()).unwrap_or_else(|| url.clone());
        let resolve =
            |target: &str| base.join(target).ok().map(without_login_or_fragment).map(without_tracking);
        let robots = page.meta("robots").unwrap_or_default().to_lowercase();
        let forbids = |rule| robots.contains(rule) || robots.trim() == "none";
        let redirect = page.redirect().and_then(resolve).filter(|target| *target != url);
        let mut links: Vec<Url> = if forbids("nofollow") {
            Vec::new()
        } else {
            page.links().iter().filter_map(|link| resolve(link)).collect()
        };
        links.extend(redirect.clone());
        let release = page.meta("docusaurus_version").map(|name| {
            let segment = if name == "current" { "next" } else { name };
            let is_latest =
                !page.has(".theme-doc-version-banner") && !url.path().split('/').any(|part| part == segment);
            Release { name: name.to_owned(), is_latest }
        });
        let (canonical, language) =
            (page.canonical().and_then(resolve), page.language().and_then(Language::from_tag));
        let alternates = page.alternates().into_iter();
        let alternates = alternates
            .filter_map(|(tag, target)| Some((Language::from_tag(tag)?, resolve(target)?)))
            .collect();
        let outline = match &redirect {
            Some(_) => Err(NoPage("it only redirects to another page").into()),
            None if forbids("noindex") => Err(NoPage("it asks not to be indexed").into()),
            None => page.outline(),
        };
        Self {
            url,
            format: Some(Format::Html),
            outline,
            links,
            redirect,
            release,
            canonical,
            language,
            alternates,
        }
    }
}

/// Drops the parameters that never change a page's text.
fn without_tracking(mut url: Url) -> Url {
    let matters = |pair: &&str| {
        !pair.is_empty() && !regex!(r"^(?:utm_\w+|ref|highlight|h|search)(?:=|$)").is_match(pair)
    };
    let query = url.query().map(|query| query.split('&').filter(matters).collect::<Vec<_>>().join("&"));
    url.set_query(query.as_deref().filter(|query| !query.is_empty()));
    url
}
