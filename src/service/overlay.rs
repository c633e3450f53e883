//! The index as one guild searches it: with its forums' threads, and for an LLM its staff answers, as pages.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use super::{Error, GuildContext, Listed};
use crate::document::{PageKind, Provenance};
use crate::engine::Reply;
use crate::index::{Snapshot, StoredPage};
use crate::ingest::thread;
use crate::ledger::{Id, PostText, THREAD_PAGE, ThreadPost};

/// With a staff answer's id, the path of its page.
pub(super) const STAFF_PAGE: &str = "staff-answer:";
/// Embedding a whole forum after a start takes minutes, and askers have the documents meanwhile.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

/// What was last built. Vectors give much of their text away, so they are never stored.
#[derive(Default)]
pub(super) struct Overlay {
    /// Of the posts that `threads` were made from.
    sum: i64,
    /// By the ids of their posts, each with its forum.
    threads: HashMap<Vec<Id>, (u64, Arc<StoredPage>)>,
    /// By their text.
    staff_answers: HashMap<(Id, String, String), Arc<StoredPage>>,
    built: Option<Built>,
}

struct Built {
    base: Arc<Snapshot>,
    pages: Vec<Arc<StoredPage>>,
    snapshot: Arc<Snapshot>,
}

impl GuildContext {
    /// `None` where that is the index itself, and also while it is not known to be up to date.
    pub(super) async fn overlay_in_time(&self) -> Option<Arc<Snapshot>> {
        let (here, forums) = (self.clone(), self.open_forums());
        if forums.is_empty() && self.engine().decider().lineup.llm.is_none() {
            return None;
        }
        let built = tokio::spawn(async move { here.overlay(&forums).await });
        let built = tokio::time::timeout(LONGEST_WAIT, built).await.ok()?.ok()?;
        built.inspect_err(|error| tracing::warn!("solved threads are left out: {error}")).ok()
    }

    /// Whether the forum threads that it cites are still there to be used, now that it has been written.
    pub(super) async fn may_still_show(&self, reply: &Reply) -> bool {
        let cited: Vec<_> =
            reply.revisions.iter().filter(|(path, _)| path.starts_with(THREAD_PAGE)).collect();
        if cited.is_empty() {
            return true;
        }
        let Ok(now) = self.overlay(&self.open_forums()).await else { return false };
        cited.iter().all(|(path, revision)| now.page(path).is_some_and(|page| page.revision() == **revision))
    }

    /// So that no asker has to wait for it, and erased text leaves the memory.
    pub(crate) async fn refresh_overlay(&self) -> Result<(), Error> {
        self.overlay(&self.own_forums().collect()).await.map(drop)
    }

    /// With the threads of these forums.
    pub(super) async fn overlay(&self, forums: &BTreeSet<u64>) -> Result<Arc<Snapshot>, Error> {
        let has_llm = self.engine().decider().lineup.llm.is_some();
        let staff_answers = if has_llm { self.last_known_staff_answers().await } else { Vec::new() };
        let guild = self.scope.guild.filter(|_| !forums.is_empty());
        let overlay = {
            let mut overlays = self.collection().overlays.all();
            if self.guild.source_forums.is_empty() {
                overlays.remove(&(self.scope.guild, true));
            }
            overlays.entry((self.scope.guild, guild.is_some())).or_default().clone()
        };
        let mut overlay = overlay.lock().await;
        if let Some(guild) = guild {
            self.read_threads(guild, &mut overlay).await?;
        }
        overlay.take_up(staff_answers)?;
        let own: Vec<u64> = self.own_forums().collect();
        let threads = overlay.threads.values().filter(|(forum, _)| own.contains(forum)).map(|(_, page)| page);
        let mut pages: Vec<_> = threads.chain(overlay.staff_answers.values()).cloned().collect();
        pages.sort_by(|a, b| a.path.cmp(&b.path));
        let base = self.engine().indexed();
        if pages.is_empty() {
            overlay.built = None;
            return Ok(base);
        }
        let is_current = |built: &&Built| {
            Arc::ptr_eq(&built.base, &base)
                && built.pages.iter().map(Arc::as_ptr).eq(pages.iter().map(Arc::as_ptr))
        };
        let snapshot = match overlay.built.as_ref().filter(is_current) {
            Some(built) => built.snapshot.clone(),
            None => {
                let earlier = overlay.built.as_ref().map(|built| built.snapshot.clone());
                self.engine().overlay(base.clone(), pages.clone(), earlier).await?
            }
        };
        overlay.built = Some(Built { base, pages, snapshot: snapshot.clone() });
        // A closed forum keeps its vectors, as it may be open again in a moment.
        let closed = overlay.threads.values().filter(|(forum, _)| !forums.contains(forum));
        let closed: BTreeSet<&str> = closed.map(|(_, page)| page.path.as_str()).collect();
        Ok(if closed.is_empty() {
            snapshot
        } else {
            Arc::new(snapshot.without_pages(|page| closed.contains(page.path.as_str())))
        })
    }

    async fn read_threads(&self, guild: u64, overlay: &mut Overlay) -> anyhow::Result<()> {
        let mut reader = self.ledger().read().await?;
        let sum = reader.sum_of_posts(guild).await?;
        if sum == overlay.sum {
            return Ok(());
        }
        let (posts, mut threads) = (reader.thread_posts(guild).await?, HashMap::new());
        for posts in posts.chunk_by(|a, b| a.thread == b.thread) {
            let ids: Vec<Id> = posts.iter().map(|post| post.id).collect();
            if let Some(known) = overlay.threads.get(&ids) {
                threads.insert(ids, known.clone());
            } else if let Some(texts) = reader.open_posts(posts.to_vec()).await? {
                threads.insert(ids, (posts[0].forum, thread_page(&posts[0], &texts)?));
            }
        }
        (overlay.sum, overlay.threads) = (sum, threads);
        Ok(())
    }
}

impl Overlay {
    fn take_up(&mut self, answers: Vec<Listed>) -> anyhow::Result<()> {
        let mut earlier = std::mem::take(&mut self.staff_answers);
        for Listed { id, entry, .. } in answers.into_iter().filter(|listed| listed.changed_pages.is_empty()) {
            let date = entry.answer.written.unwrap_or(id.time());
            let key = (id, entry.question, entry.answer.without_markers());
            let page = earlier.remove(&key).map_or_else(|| staff_page(id, date, &key.1, &key.2), Ok)?;
            self.staff_answers.insert(key, page);
        }
        Ok(())
    }
}

fn staff_page(id: Id, date: SystemTime, question: &str, answer: &str) -> anyhow::Result<Arc<StoredPage>> {
    let mut page = thread::page(question, &[], &[answer], Provenance::new(PageKind::StaffAnswer, date));
    page.path = format!("{STAFF_PAGE}{id}");
    StoredPage::cut(page).map(Arc::new)
}

fn thread_page(
    ThreadPost { guild, thread, .. }: &ThreadPost,
    posts: &[PostText],
) -> anyhow::Result<Arc<StoredPage>> {
    let (first, last) = (&posts[0], &posts[posts.len() - 1]);
    let [problem, solution] = [false, true].map(|is_solution| {
        posts
            .iter()
            .filter(|post| post.is_solution == is_solution)
            .map(|post| post.text.as_str())
            .collect::<Vec<_>>()
    });
    let provenance = Provenance { kind: PageKind::Thread, date: last.written, opened: Some(first.written) };
    let mut page = thread::page(first.title.as_deref().unwrap_or_default(), &problem, &solution, provenance);
    page.path = format!("{THREAD_PAGE}{thread}");
    page.link = Some(format!("https://discord.com/channels/{guild}/{thread}"));
    StoredPage::cut(page).map(Arc::new)
}
