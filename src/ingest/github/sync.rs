//! Brings one kind up to date, in steps that can stop at any request and go on later.
//!
//! A listing of the changes since the cursor shows no deletions. So now and then a sweep lists everything,
//! and what it misses is asked for by its id, since a list that shifts under its reader skips items.

use std::fmt::Debug;

use chrono::TimeDelta;
use url::Url;

use super::Time;
use super::cache::{Bookmark, Entry, Feed};
use super::client::{Client, Failure, Listing};
use crate::document::Page;
use crate::ingest::Depth;

const SWEEP_EVERY: TimeDelta = TimeDelta::days(1);
/// A change can take a moment to show in a list.
const OVERLAP: TimeDelta = TimeDelta::minutes(5);
const RECHECK_AFTER: TimeDelta = TimeDelta::days(7);
const SAMPLED: usize = 5;

/// A discussion, an issue or a release, as its list gives it.
pub(super) trait Item: Debug + Sized {
    /// How many pages a refresh reads again unprompted, where some changes show in no list.
    const RECHECKS: usize = 0;

    /// One page, with the latest first.
    fn list(client: &mut Client, scope: Scope, next: Option<&str>) -> Result<Listing<Self>, Failure>;

    fn get(client: &mut Client, id: u64) -> Result<Self, Failure>;

    /// Which have had a part edited that their list doesn't show, and when.
    fn edited(_client: &mut Client, _since: Time) -> Result<Vec<(u64, Time)>, Failure> {
        Ok(Vec::new())
    }

    fn id(&self) -> u64;

    fn url(&self) -> &Url;

    /// When it was solved or published. With none, it is not wanted.
    fn date(&self) -> Option<Time>;

    /// `None` for a kind that can't have any.
    fn labels(&self) -> Option<Vec<&str>>;

    fn page(&self, client: &mut Client, date: Time) -> Result<Option<Page>, Failure>;
}

#[derive(Clone, Copy)]
pub(super) enum Scope {
    /// In any state, so that what is open again shows too.
    Changes { since: Time },
    /// All that are solved or published. Those last updated before `since` may be left out.
    Sweep { since: Option<Time> },
}

pub(super) fn refresh<T: Item>(feed: &mut Feed, client: &mut Client, depth: Depth) -> Result<(), Failure> {
    if depth == Depth::Sample {
        let mut items = T::list(client, Scope::Sweep { since: oldest(client) }, None)?.items;
        items.retain(|item| date_if_wanted(item, client).is_some());
        return items.iter().take(SAMPLED).try_for_each(|item| take(feed, client, item));
    }
    if let Some(cursor) = feed.cursor {
        let since = cursor - OVERLAP;
        let began = walk::<T>(feed, client, Scope::Changes { since })?;
        for (id, edited) in T::edited(client, since)? {
            feed.entries.entry(id).and_modify(|entry| entry.is_stale |= edited >= entry.read);
        }
        (feed.cursor, feed.changes) = (Some(began), None);
    }
    let is_due = feed.swept.is_none_or(|swept| client.date - swept >= SWEEP_EVERY);
    if is_due || depth == Depth::Everything || feed.sweep.is_some() {
        if feed.sweep.is_none() {
            feed.entries.values_mut().for_each(|entry| entry.is_listed = false);
        }
        let began = walk::<T>(feed, client, Scope::Sweep { since: oldest(client) })?;
        let oldest = oldest(client);
        feed.entries
            .retain(|_, entry| entry.is_listed || (entry.page.is_some() && Some(entry.date) >= oldest));
        feed.entries.values_mut().for_each(|entry| entry.is_stale |= !entry.is_listed);
        (feed.swept, feed.sweep, feed.is_whole) = (Some(began), None, true);
    }
    let long_ago = client.date - RECHECK_AFTER;
    let stale = longest_unread(feed, |entry| entry.is_stale);
    let old = longest_unread(feed, |entry| !entry.is_stale && entry.page.is_some() && entry.read < long_ago);
    stale
        .into_iter()
        .chain(old.into_iter().take(T::RECHECKS))
        .try_for_each(|id| reread::<T>(feed, client, id))
}

/// The earliest date that the age filter lets in.
pub(super) fn oldest(client: &Client) -> Option<Time> {
    client.github.max_age_days.map(|days| client.date - TimeDelta::days(days.into()))
}

/// Follows a listing from its bookmark to its end, and gives the time that it began.
fn walk<T: Item>(feed: &mut Feed, client: &mut Client, scope: Scope) -> Result<Time, Failure> {
    loop {
        let next = bookmark(feed, scope).as_ref().and_then(|bookmark| bookmark.next.clone());
        let listing = T::list(client, scope, next.as_deref()).inspect_err(|failure| {
            // The bookmark itself may be what is refused.
            if matches!(failure, Failure::Refused(_) | Failure::NotFound) {
                *bookmark(feed, scope) = None;
            }
        })?;
        let began = bookmark(feed, scope).get_or_insert(Bookmark { began: client.date, next: None }).began;
        // While a first sweep takes its days, changes are followed too.
        feed.cursor.get_or_insert(began);
        for item in &listing.items {
            let is_wanted = date_if_wanted(item, client).is_some();
            match feed.entries.get_mut(&item.id()) {
                Some(entry) if is_wanted && entry.stamp == stamp(item) => entry.is_listed = true,
                _ => take(feed, client, item)?,
            }
        }
        let Some(next) = listing.next else { return Ok(began) };
        *bookmark(feed, scope) = Some(Bookmark { began, next: Some(next) });
    }
}

fn bookmark(feed: &mut Feed, scope: Scope) -> &mut Option<Bookmark> {
    match scope {
        Scope::Changes { .. } => &mut feed.changes,
        Scope::Sweep { .. } => &mut feed.sweep,
    }
}

fn longest_unread(feed: &Feed, is_chosen: impl Fn(&Entry) -> bool) -> Vec<u64> {
    let mut chosen: Vec<_> = feed.entries.iter().filter(|(_, entry)| is_chosen(entry)).collect();
    chosen.sort_by_key(|(_, entry)| entry.read);
    chosen.into_iter().map(|(id, _)| *id).collect()
}

fn reread<T: Item>(feed: &mut Feed, client: &mut Client, id: u64) -> Result<(), Failure> {
    let Some(entry) = feed.entries.get_mut(&id) else { return Ok(()) };
    // One that always fails then goes to the back, and doesn't hold up the others.
    entry.read = client.date;
    match T::get(client, id) {
        Ok(item) if *item.url() == entry.url => take(feed, client, &item),
        // With another address, it has been transferred to another repository.
        Ok(_) | Err(Failure::NotFound) => {
            feed.entries.remove(&id);
            Ok(())
        }
        Err(failure) => Err(failure),
    }
}

/// Makes its page, or forgets it if it is not wanted.
fn take<T: Item>(feed: &mut Feed, client: &mut Client, item: &T) -> Result<(), Failure> {
    let (id, read) = (item.id(), client.date);
    let Some(date) = date_if_wanted(item, client) else {
        feed.entries.remove(&id);
        return Ok(());
    };
    let (page, failure) = match item.page(client, date) {
        Ok(page) => (page, None),
        Err(Failure::NotFound) => (None, None),
        Err(paused @ Failure::Paused(_)) => return Err(paused),
        // It is put off, so that the next listing gets past it.
        Err(failure) => (feed.entries.remove(&id).and_then(|entry| entry.page), Some(failure)),
    };
    let (url, stamp, is_stale) = (item.url().clone(), stamp(item), failure.is_some());
    feed.entries.insert(id, Entry { url, date, stamp, read, is_listed: true, is_stale, page });
    failure.map_or(Ok(()), Err)
}

fn date_if_wanted(item: &impl Item, client: &Client) -> Option<Time> {
    let is_admitted = item.labels().is_none_or(|labels| client.github.labels.admit(&labels));
    item.date().filter(|date| is_admitted && Some(*date) >= oldest(client))
}

fn stamp(item: &impl Item) -> String {
    blake3::hash(format!("{item:?}").as_bytes()).to_hex()[..16].to_owned()
}
