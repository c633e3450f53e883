//! A website: the pages that `llms.txt` and sitemaps list, and those that links lead to, under one prefix.

mod copies;
mod description;
mod fetch;
mod listings;
mod scope;
mod visit;

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, bail, ensure};
use url::Url;

use super::formats::{self, Format};
use super::{Context, GENERATED_COPY, Harvest, OTHER_VERSION, TRANSLATION, limits};
use crate::config::{Source, Versions};
use crate::document::{Page, version};
use crate::locale::Language;
use crate::progress::Progress;
use copies::Copies;
use fetch::{Failure, Fetched, Fetcher, without_login_or_fragment};
use scope::{Scope, identity};
use visit::{Release, Visit};

/// After this many failures in a row the site is down, and asking on would only add to its load.
const MOST_FAILURES_IN_A_ROW: usize = 10;

pub(super) fn read(
    start: &Url,
    pause: Duration,
    source: &Source,
    context: &Context,
) -> anyhow::Result<Harvest> {
    let cache = context.cache.join("web").join(&blake3::hash(start.as_str().as_bytes()).to_hex()[..16]);
    let crawl = || {
        let start = without_login_or_fragment(start.clone());
        let mut fetcher = Fetcher::new(&start, pause, cache)?;
        if listings::is_listing(&start) {
            return Crawl::of_listing(&start, fetcher, source, context.language)?.finish();
        }
        match open(&mut fetcher, &start)? {
            first if description::is_at(&start, first.as_ref().ok()) => {
                description::read(&start, first?, fetcher, source, context.language)
            }
            first => Crawl::from_page(&start, first, fetcher, source, context.language)?.finish(),
        }
    };
    crawl().with_context(|| format!("the website {start} can't be read"))
}

/// The pages under `base` that the site's sitemaps list.
pub(super) fn listed_under(base: &Url, cache: PathBuf) -> anyhow::Result<Vec<Url>> {
    let base = without_login_or_fragment(base.clone());
    let (scope, mut fetcher) = (Scope::folder(&base), Fetcher::new(&base, Duration::ZERO, cache)?);
    let mut places = listings::usual_places(scope.prefix(), &fetcher);
    places.retain(|place| !place.path().ends_with("llms.txt"));
    listings::read(places, false, &mut fetcher, &|url| scope.holds(url))
}

/// Fetches the address that a source starts at.
fn open(fetcher: &mut Fetcher, url: &Url) -> anyhow::Result<Result<Fetched, Failure>> {
    match fetcher.get(url, &|_| true) {
        Err(Failure::Leaves(target)) => {
            bail!("it redirects to another host, at {target}; if that is right, name that address instead")
        }
        other => Ok(other),
    }
}

fn check_addresses(count: usize) -> anyhow::Result<()> {
    ensure!(
        count <= limits::CRAWL_ADDRESSES,
        "it has more than {} addresses; give a longer `url`, or narrow it with `exclude`",
        limits::CRAWL_ADDRESSES
    );
    Ok(())
}

struct Crawl<'a> {
    source: &'a Source,
    fetcher: Fetcher,
    scope: Scope,
    follows_links: bool,
    queue: VecDeque<Url>,
    queued: HashSet<String>,
    /// The path of the page that has each text, by its hash.
    texts: HashMap<blake3::Hash, String>,
    paths: HashSet<String>,
    versions: Versions,
    language: Language,
    copies: Copies,
    /// Whether the site shows `a.md` to people at `a`. One request tells for all its pages.
    renders_markdown: Option<bool>,
    harvest: Harvest,
}

impl<'a> Crawl<'a> {
    fn new(
        source: &'a Source,
        fetcher: Fetcher,
        scope: Scope,
        follows_links: bool,
        language: Language,
    ) -> Self {
        Self {
            source,
            fetcher,
            scope,
            follows_links,
            queue: VecDeque::new(),
            queued: HashSet::new(),
            texts: HashMap::new(),
            paths: HashSet::new(),
            versions: source.versions.clone(),
            language,
            copies: Copies::default(),
            renders_markdown: None,
            harvest: Harvest::default(),
        }
    }

    fn of_listing(
        listing: &Url,
        fetcher: Fetcher,
        source: &'a Source,
        language: Language,
    ) -> anyhow::Result<Self> {
        let mut crawl = Self::new(source, fetcher, Scope::whole_host(listing), false, language);
        for url in listings::read(vec![listing.clone()], true, &mut crawl.fetcher, &|_| true)? {
            crawl.enqueue_listed(url)?;
        }
        Ok(crawl)
    }

    fn from_page(
        start: &Url,
        first: Result<Fetched, Failure>,
        mut fetcher: Fetcher,
        source: &'a Source,
        language: Language,
    ) -> anyhow::Result<Self> {
        let visit = |fetched| Visit::of(fetched, language);
        let mut first = first.map(visit);
        if let Some(target) = first.as_ref().ok().and_then(|visit| visit.redirect.clone()) {
            first = open(&mut fetcher, &target)?.map(visit);
        }
        let scope = match &first {
            Ok(visit) => Scope::around(start, &visit.url, &visit.links),
            Err(Failure::Refused(_)) => Scope::around(start, start, &[]),
            Err(failure) => bail!("{failure}"),
        };
        let places = listings::usual_places(scope.prefix(), &fetcher);
        let listed = listings::read(places, false, &mut fetcher, &|url| {
            scope.holds(url) && !source.filter.excludes(&scope.path_of(url))
        })?;
        let mut crawl = Self::new(source, fetcher, scope, true, language);
        for url in listed {
            crawl.enqueue_listed(url)?;
        }
        match first {
            Ok(visit) => {
                // Starting in an older version's pages names that version.
                let older = visit.release.as_ref().filter(|release| !release.is_latest);
                if let (Some(older), Versions::Latest) = (older, &crawl.versions) {
                    crawl.versions = Versions::Named(vec![older.name.clone()]);
                }
                // A page that is only a shell for scripts leaves its listed twin to be read.
                let has_text = visit.outline.as_ref().is_ok_and(|outline| !outline.parts.is_empty());
                crawl
                    .queue
                    .retain(|url| identity(url) != identity(&visit.url) || (!has_text && *url != visit.url));
                crawl.queued.extend([identity(start), identity(&visit.url)]);
                crawl.take(visit)?;
            }
            // A folder need not have a page of its own, if the site lists what is in it.
            Err(failure) if crawl.queue.is_empty() => bail!("{failure}; check the address"),
            Err(failure) => crawl.harvest.skip(&crawl.scope.path_of(start), failure),
        }
        Ok(crawl)
    }

    fn enqueue_listed(&mut self, url: Url) -> anyhow::Result<()> {
        let url = without_login_or_fragment(url);
        if !self.scope.holds(&url) {
            self.harvest.skip(url.as_str(), "it is on another host");
        } else if self.source.filter.admits(&self.scope.path_of(&url)) {
            self.enqueue(url)?;
        }
        Ok(())
    }

    fn enqueue(&mut self, url: Url) -> anyhow::Result<()> {
        let path = self.scope.path_of(&url);
        if !self.scope.holds(&url)
            || self.source.filter.excludes(&path)
            || !self.queued.insert(identity(&url))
        {
            return Ok(());
        }
        if scope::is_asset(&url) {
            self.harvest.skip(&path, formats::UNKNOWN);
        } else if scope::is_generated_copy(&url) {
            self.harvest.skip(&path, GENERATED_COPY);
        } else {
            self.queue.push_back(self.scope.with_our_scheme(url));
        }
        check_addresses(self.queued.len())
    }

    fn finish(mut self) -> anyhow::Result<Harvest> {
        let mut progress = Progress::items(format!("crawling {}", self.scope.prefix()), 0);
        let mut failures_in_a_row = 0;
        while let Some(url) = self.queue.pop_front() {
            progress.expect_more(self.queue.len() + 1);
            let path = self.scope.path_of(&url);
            if self.copies.is_translation(&url) {
                self.harvest.skip(&path, TRANSLATION);
                continue;
            }
            let (scope, filter) = (&self.scope, &self.source.filter);
            let fetched = self
                .fetcher
                .get(&url, &|target| scope.holds(target) && !filter.excludes(&scope.path_of(target)));
            failures_in_a_row =
                if matches!(fetched, Err(Failure::Unreachable(_))) { failures_in_a_row + 1 } else { 0 };
            match fetched {
                Ok(fetched)
                    if identity(&fetched.url) == identity(&url)
                        || self.queued.insert(identity(&fetched.url)) =>
                {
                    self.take(Visit::of(fetched, self.language))?
                }
                // It led to a page that is read under its own address.
                Ok(_) => {}
                Err(Failure::Unreachable(cause)) if failures_in_a_row >= MOST_FAILURES_IN_A_ROW => {
                    bail!("it stopped answering: {cause}")
                }
                Err(Failure::Unreachable(cause)) => self.keep_last_good(&url, &cause)?,
                Err(failure) => self.harvest.skip(&path, failure),
            }
            ensure!(
                self.fetcher.bytes <= limits::CRAWL_BYTES,
                "it is larger than {} MB; narrow it with `exclude`",
                limits::CRAWL_BYTES / limits::MEGABYTE
            );
            progress.advance(1);
        }
        self.copies.settle(&mut self.harvest);
        ensure!(
            !self.harvest.pages.is_empty(),
            "no page under {} has text{}; if its pages are drawn by JavaScript, name their repository instead",
            self.scope.prefix(),
            self.harvest.excuses()
        );
        self.fetcher.prune();
        Ok(self.harvest)
    }

    /// The last copy's links are still followed, or the pages behind it would seem to be gone.
    fn keep_last_good(&mut self, url: &Url, cause: &str) -> anyhow::Result<()> {
        let path = self.scope.path_of(url);
        self.harvest.skip(&path, format!("{cause}; what was last read of it stays"));
        // The page may be stored under the address that this one redirects to.
        let with_slash = Url::parse(&format!("{url}/"))?;
        self.copies.note_read(url, &[]);
        self.harvest.unreachable.extend([path, self.scope.path_of(&with_slash)]);
        let cached = self.fetcher.cached(url).or_else(|| self.fetcher.cached(&with_slash));
        self.follow(cached.map(|cached| Visit::of(cached, self.language).links).unwrap_or_default())
    }

    fn take(&mut self, visit: Visit) -> anyhow::Result<()> {
        let path = self.scope.path_of(&visit.url);
        if visit.release.as_ref().is_some_and(|release| !self.wants(release)) {
            self.harvest.skip(&path, OTHER_VERSION);
            // The way to a named version may lead through the latest.
            return self.follow(if self.versions == Versions::Latest { Vec::new() } else { visit.links });
        }
        if !self.source.filter.admits(&path) {
            return self.follow(visit.links);
        }
        let language = (!self.source.translations).then_some(self.language);
        let original =
            copies::original_of(&visit, language, &self.versions).filter(|(url, _)| self.scope.holds(url));
        let translations = if language.is_some() { copies::translations_of(&visit) } else { Vec::new() };
        let version = visit.release.and_then(|release| match release.name.as_str() {
            "current" => (!release.is_latest).then(|| "next".to_owned()),
            _ => Some(release.name),
        });
        match visit.outline.and_then(|outline| outline.into_page(&path)) {
            Ok(page) => {
                let link = Some(self.address_for_people(visit.url.clone(), visit.format).into());
                let page = Page { link, version, ..page };
                if let Some((original, reason)) = original {
                    // The original has the same links, unless the crawl has nothing else to go on.
                    let is_first = self.harvest.pages.is_empty() && self.queue.is_empty();
                    self.copies.hold(page, &visit.url, &original, reason);
                    return self.follow(
                        [original].into_iter().chain(visit.links.into_iter().filter(|_| is_first)).collect(),
                    );
                }
                // Two versions have most of their pages in common, and each needs its own.
                let edition = page.version.as_deref().or(path.split('/').find_map(version::of_folder));
                let text = blake3::hash(&serde_json::to_vec(&(&page.title, &page.sections, edition))?);
                let twin = self.texts.entry(text).or_insert_with(|| path.clone());
                self.copies.note_read(&visit.url, &translations);
                if *twin != path || !self.paths.insert(path.clone()) {
                    self.harvest.skip(&path, format!("it has the same text as {twin}"));
                    // Following a copy's links is how a crawl walks into endless addresses.
                    return Ok(());
                }
                self.harvest.pages.push(page);
            }
            Err(error) => self.harvest.fail(&path, &error),
        }
        self.follow(visit.links)
    }

    fn follow(&mut self, links: Vec<Url>) -> anyhow::Result<()> {
        if self.follows_links { links.into_iter().try_for_each(|link| self.enqueue(link)) } else { Ok(()) }
    }

    fn wants(&self, release: &Release) -> bool {
        match &self.versions {
            Versions::Latest => release.is_latest,
            Versions::All => true,
            Versions::Named(names) => names
                .iter()
                .any(|name| *name == release.name || (name == "next" && release.name == "current")),
        }
    }

    /// `llms.txt` lists each page's address with `.md` added.
    fn address_for_people(&mut self, url: Url, format: Option<Format>) -> Url {
        let bare = url.as_str().strip_suffix(".md").filter(|_| format == Some(Format::Markdown));
        let bare = bare.map(|bare| {
            bare.strip_suffix("/index").map_or_else(|| bare.to_owned(), |folder| format!("{folder}/"))
        });
        let Some(rendered) = bare.and_then(|bare| Url::parse(&bare).ok()) else { return url };
        let is_html = |fetched: Fetched| fetched.format() == Some(Format::Html);
        let exists = *self
            .renders_markdown
            .get_or_insert_with(|| self.fetcher.get(&rendered, &|_| true).is_ok_and(is_html));
        if exists { rendered } else { url }
    }
}
