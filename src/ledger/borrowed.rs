//! Text that comes from a forum's threads, in someone else's record. Its key is derived from those threads' posts,
//! so it is lost with any of them, in backups too.

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::cipher::{Key, Sealed};
use super::{Change, Exchange, Id, Reader, Review, SealedTranscript, Text};

/// With a thread's id, the path of its page.
pub(crate) const THREAD_PAGE: &str = "discord-thread:";

#[derive(Serialize, Deserialize)]
pub(super) struct Borrowed {
    pub threads: BTreeSet<u64>,
    /// Keyed hashes of their ids, by which `/forget` finds it even when the threads are no longer stored.
    pub authors: BTreeSet<String>,
    sealed: Sealed,
}

/// The forum threads among these pages.
pub(super) fn threads_among<'a>(paths: impl Iterator<Item = &'a String>) -> BTreeSet<u64> {
    paths.filter_map(|path| path.strip_prefix(THREAD_PAGE)?.parse().ok()).collect()
}

impl Text {
    pub(crate) fn cites_forum(&self) -> bool {
        !threads_among(self.citations.iter().map(|cited| &cited.page)).is_empty()
    }
}

impl Reader<'_> {
    /// `None` if one of the threads has gone.
    pub(super) async fn lock(
        &mut self,
        id: Id,
        threads: BTreeSet<u64>,
        value: &(impl Serialize + Sync),
    ) -> anyhow::Result<Option<Borrowed>> {
        let Some((key, authors)) = self.key_from(&threads).await? else { return Ok(None) };
        Ok(Some(Borrowed { threads, authors, sealed: key.seal(id, value)? }))
    }

    /// `None` if one of its threads has changed or gone.
    pub(super) async fn unlock<T: DeserializeOwned>(
        &mut self,
        id: Id,
        borrowed: &Borrowed,
    ) -> anyhow::Result<Option<T>> {
        Ok(self.key_from(&borrowed.threads).await?.and_then(|(key, _)| key.open(id, &borrowed.sealed).ok()))
    }

    async fn key_from(&mut self, threads: &BTreeSet<u64>) -> anyhow::Result<Option<(Key, BTreeSet<String>)>> {
        let (mut secret, mut authors) = (Vec::new(), BTreeSet::new());
        for &thread in threads {
            let posts = self.posts_in(thread).await?;
            let Some(texts) = self.open_posts(posts).await?.filter(|texts| !texts.is_empty()) else {
                return Ok(None);
            };
            authors.extend(texts.iter().map(|post| self.keys.name_of(post.author).to_string()));
            secret.extend(texts.into_iter().map(|post| (post.title, post.text)));
        }
        Ok(Some((self.keys.ledger.derived_from(&serde_json::to_vec(&secret)?), authors)))
    }
}

impl Change<'_> {
    /// Erases these answers, and has their replies and review cards blanked.
    pub(super) async fn erase_borrowed(
        &mut self,
        is_erased: impl Fn(&Borrowed) -> bool,
    ) -> anyhow::Result<()> {
        let stored: Vec<SealedTranscript> =
            self.sql.select(r#"WHERE body LIKE '%"borrowed"%'"#, Vec::new()).await?;
        for mut record in stored {
            if record.borrowed.take_if(|borrowed| is_erased(borrowed)).is_none() {
                continue;
            }
            self.put(&record).await?;
            let Some(exchange) = self.get::<Exchange>(record.id).await? else { continue };
            let (transcript, review) =
                (self.transcript(&exchange).await?, self.get::<Review>(record.id).await?);
            let reply = transcript.and_then(|transcript| transcript.spot);
            for spot in reply.into_iter().chain(review.and_then(|review| review.card)) {
                self.note_erased(spot).await?;
            }
        }
        Ok(())
    }
}
