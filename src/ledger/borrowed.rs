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
    threads: BTreeSet<u64>,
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
        let sealed = self.key_from(&threads).await?.map(|key| key.seal(id, value)).transpose()?;
        Ok(sealed.map(|sealed| Borrowed { threads, sealed }))
    }

    /// `None` if one of its threads has changed or gone.
    pub(super) async fn unlock<T: DeserializeOwned>(
        &mut self,
        id: Id,
        borrowed: &Borrowed,
    ) -> anyhow::Result<Option<T>> {
        Ok(self.key_from(&borrowed.threads).await?.and_then(|key| key.open(id, &borrowed.sealed).ok()))
    }

    async fn key_from(&mut self, threads: &BTreeSet<u64>) -> anyhow::Result<Option<Key>> {
        let mut secret = Vec::new();
        for &thread in threads {
            let posts = self.posts_in(thread).await?;
            let Some(texts) = self.open_posts(posts).await?.filter(|texts| !texts.is_empty()) else {
                return Ok(None);
            };
            secret.extend(texts.into_iter().map(|post| (post.title, post.text)));
        }
        Ok(Some(self.keys.ledger.derived_from(&serde_json::to_vec(&secret)?)))
    }
}

impl Change<'_> {
    /// Erases the answers that cited these threads, and has their replies and review cards blanked.
    pub(super) async fn erase_borrowed(&mut self, threads: &BTreeSet<u64>) -> anyhow::Result<()> {
        if threads.is_empty() {
            return Ok(());
        }
        let stored: Vec<SealedTranscript> =
            self.sql.select(r#"WHERE body LIKE '%"borrowed"%'"#, Vec::new()).await?;
        for mut record in stored {
            if record.borrowed.take_if(|borrowed| !borrowed.threads.is_disjoint(threads)).is_none() {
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
