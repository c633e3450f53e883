//! The solved threads of a guild's forums. Each post is under its author's key.

use std::collections::BTreeSet;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::cipher::Sealed;
use super::database::text;
use super::tables::Record;
use super::{Change, Id, Person, Reader};

/// It stays when its posts have gone, so that they are not read again.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct SolvedThread {
    pub channel: u64,
    pub guild: u64,
    pub forum: u64,
    /// A keyed hash of what Discord last said of it. While that stays the same, its messages are not fetched.
    pub cursor: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ThreadPost {
    pub id: Id,
    pub guild: u64,
    pub forum: u64,
    pub thread: u64,
    /// A keyed hash of the message's id.
    pub message: String,
    pub(super) author: Person,
    text: Sealed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct PostText {
    pub author: u64,
    /// In its thread.
    pub position: usize,
    pub is_solution: bool,
    /// The first post has the thread's.
    pub title: Option<String>,
    pub text: String,
    pub written: SystemTime,
}

pub(crate) struct NewPost {
    pub message: u64,
    pub text: PostText,
}

/// Someone who has used `/forget`. Discord still has what they wrote, which must not be learned again.
#[derive(Serialize, Deserialize)]
pub(super) struct Forgotten {
    /// A keyed hash of their id.
    pub name: String,
    pub until: SystemTime,
}

impl Reader<'_> {
    pub(crate) async fn solved_threads(&mut self, guild: u64) -> anyhow::Result<Vec<SolvedThread>> {
        self.sql.select("WHERE guild = $1", vec![text(guild)]).await
    }

    /// Those of one thread stand together.
    pub(crate) async fn thread_posts(&mut self, guild: u64) -> anyhow::Result<Vec<ThreadPost>> {
        self.sql.select("WHERE guild = $1 ORDER BY thread, id", vec![text(guild)]).await
    }

    pub(crate) async fn posts_in(&mut self, thread: u64) -> anyhow::Result<Vec<ThreadPost>> {
        self.sql.select("WHERE thread = $1", vec![text(thread)]).await
    }

    /// Changes whenever any process changes the guild's posts.
    pub(crate) async fn sum_of_posts(&mut self, guild: u64) -> anyhow::Result<i64> {
        let statement =
            "SELECT CAST(coalesce(sum(checksum), 0) AS BIGINT) FROM thread_posts WHERE guild = $1";
        Ok(self.sql.column(statement, [text(guild)]).await?.pop().unwrap_or(0))
    }

    pub(crate) async fn count_threads(&mut self, guild: u64) -> anyhow::Result<i64> {
        let statement = "SELECT count(DISTINCT thread) FROM thread_posts WHERE guild = $1";
        Ok(self.sql.column(statement, [text(guild)]).await?.pop().unwrap_or(0))
    }

    /// In the thread's order. `None` once the key of any author is gone.
    pub(crate) async fn open_posts(
        &mut self,
        posts: Vec<ThreadPost>,
    ) -> anyhow::Result<Option<Vec<PostText>>> {
        let opened = self.with_keys(move |keys| {
            let open = |post: &ThreadPost| {
                keys.of(&post.author)?.map(|key| key.open(post.id, &post.text)).transpose()
            };
            posts.iter().map(open).collect::<anyhow::Result<Option<Vec<PostText>>>>()
        });
        let mut texts = opened.await?;
        texts.iter_mut().for_each(|texts| texts.sort_by_key(|text| text.position));
        Ok(texts)
    }

    pub(crate) fn cursor_of(&self, state: &str) -> String {
        self.keys.ledger.name_for(&format!("thread {state}")).to_string()
    }
}

impl Change<'_> {
    /// In place of what is stored of it. It gets no posts if any is by someone who has since been forgotten, as
    /// what is left would be no solution.
    pub(crate) async fn put_solved_thread(
        &mut self,
        thread: &SolvedThread,
        posts: Vec<NewPost>,
    ) -> anyhow::Result<()> {
        self.put(thread).await?;
        // Chatter changes nothing, and must not have every process rebuild its search.
        let stored = self.posts_in(thread.channel).await?;
        if self
            .open_posts(stored)
            .await?
            .is_some_and(|texts| texts.iter().eq(posts.iter().map(|post| &post.text)))
        {
            return Ok(());
        }
        self.remove_posts(thread.channel).await?;
        for &PostText { author, written, .. } in posts.iter().map(|post| &post.text) {
            let name = self.keys.name_of(author);
            let recorded = self.get::<Forgotten>(name).await?.map(|forgotten| forgotten.until);
            if recorded.max(self.with_keys(move |keys| Ok(keys.forgotten_at(author))).await?) >= Some(written)
            {
                return Ok(());
            }
        }
        for NewPost { message, text } in posts {
            let id = Id::new(SystemTime::now());
            let Some(author) = self.person(text.author, id, text.written).await? else {
                return self.remove_posts(thread.channel).await;
            };
            let holder = author.clone();
            let sealed =
                self.with_keys(move |keys| keys.of(&holder)?.map(|key| key.seal(id, &text)).transpose());
            let Some(text) = sealed.await? else { return self.remove_posts(thread.channel).await };
            let (&SolvedThread { guild, forum, channel, .. }, message) =
                (thread, self.name_of_message(message));
            self.put(&ThreadPost { id, guild, forum, thread: channel, message, author, text }).await?;
        }
        Ok(())
    }

    pub(crate) async fn remove_posts(&mut self, thread: u64) -> anyhow::Result<()> {
        self.remove_where(ThreadPost::TABLE, "thread = $1", &thread.to_string()).await.map(drop)
    }

    /// With the answers that cited them.
    pub(crate) async fn erase_posts(&mut self, threads: &BTreeSet<u64>) -> anyhow::Result<()> {
        if !threads.is_empty() {
            self.erase_borrowed(|borrowed| !borrowed.threads.is_disjoint(threads)).await?;
        }
        for &thread in threads {
            self.remove_posts(thread).await?;
        }
        Ok(())
    }

    pub(super) async fn threads_by(&mut self, author: &Person) -> anyhow::Result<BTreeSet<u64>> {
        let posts: Vec<ThreadPost> = self.sql.select("WHERE author = $1", vec![text(author)]).await?;
        Ok(posts.iter().map(|post| post.thread).collect())
    }
}
