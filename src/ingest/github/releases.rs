//! The notes of published releases, through the REST API.

use serde::Deserialize;
use url::Url;

use super::boilerplate::{unquoted, without_credits};
use super::client::{Client, Failure, Listing};
use super::sync::{Item, Scope};
use super::{Time, path};
use crate::config::{GitHubKind, WebUrl};
use crate::document::{Page, PageKind, Provenance};
use crate::ingest::outline::Outline;
use crate::ingest::{formats, limits, thread};

/// A release comes with all its assets, which can be hundreds.
const PER_PAGE: &str = "30";

#[derive(Debug, Deserialize)]
pub(super) struct Release {
    id: u64,
    html_url: WebUrl,
    tag_name: String,
    name: Option<String>,
    body: Option<String>,
    draft: bool,
    prerelease: bool,
    published_at: Option<Time>,
}

impl Item for Release {
    fn list(client: &mut Client, scope: Scope, next: Option<&str>) -> Result<Listing<Self>, Failure> {
        let mut listing: Listing<Self> =
            client.list(&client.url("releases", &[("per_page", PER_PAGE)]), next)?;
        // The list can't be sorted by edits, so those of older releases wait for a sweep.
        if let Scope::Changes { since } = scope
            && listing.items.iter().any(|release| release.published_at.is_some_and(|date| date < since))
        {
            listing.next = None;
        }
        Ok(listing)
    }

    fn get(client: &mut Client, id: u64) -> Result<Self, Failure> {
        client.get(&client.url(&format!("releases/{id}"), &[]))
    }

    fn id(&self) -> u64 {
        self.id
    }

    fn url(&self) -> &Url {
        &self.html_url
    }

    fn date(&self) -> Option<Time> {
        self.published_at.filter(|_| !self.draft && !self.prerelease)
    }

    fn labels(&self) -> Option<Vec<&str>> {
        None
    }

    fn page(&self, _client: &mut Client, date: Time) -> Result<Option<Page>, Failure> {
        let notes = without_credits(&unquoted(self.body.as_deref().unwrap_or_default()));
        let notes = thread::anonymous(&notes, &[]).into_bytes();
        let outline = limits::contain(notes, |notes| formats::read_markdown(str::from_utf8(notes)?));
        let into_page = |outline: Outline| {
            Outline { title: Some(self.title()), ..outline }
                .into_page(&path(GitHubKind::Releases, &self.tag_name))
        };
        // Many releases have no notes.
        let Ok(mut page) = outline.and_then(into_page) else { return Ok(None) };
        // A heading that opens the notes would be the title, and may not say which release this is.
        page.title = self.title();
        // GitHub gives the headings of a release no ids.
        page.sections.iter_mut().for_each(|section| section.anchor = None);
        page.link = Some(self.html_url.to_string());
        page.provenance = Some(Provenance::new(PageKind::ReleaseNotes, date.into()));
        Ok(Some(page))
    }
}

impl Release {
    fn title(&self) -> String {
        let (name, tag) = (self.name.as_deref().unwrap_or_default().trim(), &self.tag_name);
        match name {
            _ if name.is_empty() || name == tag => format!("Release {tag}"),
            _ if name.contains(tag.trim_start_matches('v')) => name.to_owned(),
            _ => format!("Release {tag}: {name}"),
        }
    }
}
