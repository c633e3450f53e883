//! A GitHub repository's answered discussions, closed issues and release notes.

mod boilerplate;
mod cache;
mod client;
mod conversation;
mod discussions;
mod issues;
mod rate_limit;
mod releases;
mod sync;

use std::collections::BTreeMap;

use anyhow::{bail, ensure};
use chrono::{DateTime, Utc};

use super::{Context, Depth, Harvest};
use crate::config::{GitHub, GitHubKind, Source};
use cache::Cache;
use client::{Client, Failure};

type Time = DateTime<Utc>;

const NEEDS_TOKEN: &str = "GitHub gives discussions only for a token; set FOOTNOTE_GITHUB_TOKEN";

/// What was read before a failure is kept, and the next reading goes on from there.
pub(super) fn read(github: &GitHub, source: &Source, context: &Context) -> anyhow::Result<Harvest> {
    let mut harvest = Harvest::default();
    let mut kinds = github.kinds.clone();
    if github.bearer().is_none() && kinds.remove(&GitHubKind::Discussions) {
        ensure!(!kinds.is_empty(), "{github} can't be read: {NEEDS_TOKEN}");
        harvest.warnings.push(format!("{NEEDS_TOKEN}, or leave discussions out of `kinds`"));
    }

    let mut cache = Cache::open(github, &source.name(), &context.cache)?;
    let mut client = Client::new(github, &mut cache.rate_limit)?;
    let mut causes = Vec::new();
    for kind in kinds {
        let refresh = match kind {
            GitHubKind::Releases => sync::refresh::<releases::Release>,
            GitHubKind::Discussions => sync::refresh::<discussions::Discussion>,
            GitHubKind::Issues => sync::refresh::<issues::Issue>,
        };
        let Err(failure) = refresh(cache.feeds.entry(kind).or_default(), &mut client, context.depth) else {
            continue;
        };
        causes.push(failure.to_string());
        // A token may lack the permission for only one kind.
        if matches!(failure, Failure::Paused(_) | Failure::Unreachable(_)) {
            break;
        }
    }
    let oldest = sync::oldest(&client);
    cache.feeds.values_mut().for_each(|feed| feed.entries.retain(|_, entry| Some(entry.date) >= oldest));
    cache.save()?;

    // Without the cache that they came from, indexed pages stay until all of their kind have been read.
    let unread = github.kinds.iter().filter(|kind| cache.feeds.get(kind).is_none_or(|feed| !feed.is_whole));
    harvest.unlisted = unread.map(|kind| path(*kind, "")).collect();
    // A release that is made again has a new id and the same tag.
    let pages = cache.feeds.into_values().flat_map(|feed| feed.entries.into_values());
    let pages: BTreeMap<_, _> =
        pages.filter_map(|entry| entry.page).map(|page| (page.path.clone(), page)).collect();
    harvest.pages = pages.into_values().filter(|page| source.filter.admits(&page.path)).collect();

    causes.dedup();
    let causes = Some(causes.join("; ")).filter(|causes| !causes.is_empty());
    match (causes, harvest.pages.is_empty()) {
        (Some(causes), true) => bail!("{github} can't be read: {causes}"),
        (Some(causes), false) => harvest.unfinished = Some(format!("{github} is not up to date: {causes}")),
        (None, true) if context.depth != Depth::Sample => {
            let nothing = format!(
                "{github} has no solved threads or release notes that `kinds`, `labels`, `exclude_labels` \
                 and `max_age_days` let in"
            );
            harvest.warnings.push(nothing);
            ensure!(!context.is_only_source, harvest.warnings.join("; "));
        }
        (None, _) => {}
    }
    Ok(harvest)
}

/// Of a page in the source.
fn path(kind: GitHubKind, name: impl std::fmt::Display) -> String {
    match kind {
        GitHubKind::Releases => format!("releases/{name}"),
        GitHubKind::Discussions => format!("discussions/{name}"),
        GitHubKind::Issues => format!("issues/{name}"),
    }
}
