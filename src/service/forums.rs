//! The forums that a guild learns from: who may read them, and what is kept of their solved threads.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::SystemTime;

use super::{Admin, Error, GuildContext, Place, Service};
use crate::ingest::thread::{Chosen, Post, anonymous, choose};
use crate::ledger::{NewPost, PostText, SolvedThread};

/// Who may not read a forum.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Barred {
    /// Those of which some holder may not. The guild's id stands for everyone.
    pub roles: BTreeSet<u64>,
    /// Admins can ask whatever the settings say.
    pub has_an_admin: bool,
}

/// A thread that has its forum's tag for solved ones.
pub(crate) struct ForumThread {
    pub guild: u64,
    pub forum: u64,
    pub channel: u64,
    pub title: String,
    /// Changes when its messages do.
    pub state: String,
}

/// By a person.
pub(crate) struct ForumMessage {
    pub id: u64,
    pub author: u64,
    /// Of its author, and of those whom it mentions.
    pub names: Vec<String>,
    pub text: String,
    pub written: SystemTime,
    pub is_pinned: bool,
    pub votes: u64,
    pub replies_to: Option<u64>,
}

impl GuildContext {
    /// Whether everyone who can ask is known to be allowed to read the forum.
    pub(crate) fn is_open(&self, forum: u64) -> bool {
        let (guild, barred) = (&self.guild, self.service.barred.all());
        let everyone = guild.roles.is_empty().then_some(guild.id);
        let mut askers = guild.roles.iter().copied().chain(everyone).chain(guild.staff_role);
        let barred = barred.get(&guild.id).and_then(|forums| forums.get(&forum));
        barred.is_some_and(|barred| !barred.has_an_admin && !askers.any(|role| barred.roles.contains(&role)))
    }

    /// Those whose threads this request may see.
    pub(super) fn open_forums(&self) -> BTreeSet<u64> {
        self.own_forums().filter(|forum| self.is_in_guild && self.is_open(*forum)).collect()
    }

    /// A thread belongs to the collection that answers in its forum.
    pub(super) fn own_forums(&self) -> impl Iterator<Item = u64> {
        self.guild.source_forums.keys().copied().filter(|&channel| {
            let position = self.service.position_in(Place { guild: self.scope.guild, channel, parent: None });
            position.is_ok_and(|position| position == self.position)
        })
    }
}

impl Admin {
    /// With no `tag`, it stops learning from the forum, and what is stored of that goes.
    pub(crate) async fn learn_from(&self, forum: u64, tag: Option<u64>) -> Result<GuildContext, Error> {
        let here = self.configure(|guild| match tag {
            Some(tag) => drop(guild.source_forums.insert(forum, tag)),
            None => drop(guild.source_forums.remove(&forum)),
        });
        let here = here.await?;
        if tag.is_none() {
            self.service.drop_threads(self.guild.id, Some(forum)).await?;
        }
        Ok(here)
    }
}

impl Service {
    /// Each with its tag. It fails while the ledger is away, lest that be taken for having none.
    pub(crate) async fn source_forums(&self, guild: u64) -> Result<BTreeMap<u64, u64>, Error> {
        Ok(self.ledger.read().await?.guild(guild).await?.source_forums)
    }

    /// These two go by what was last known, if the ledger is away.
    pub(crate) async fn has_source_forums(&self, guild: u64) -> bool {
        !self.guild(guild).await.source_forums.is_empty()
    }

    pub(crate) async fn is_source_forum(&self, guild: u64, channel: u64) -> bool {
        self.guild(guild).await.source_forums.contains_key(&channel)
    }

    /// In place of all that was known of the guild's forums.
    pub(crate) fn note_barred(&self, guild: u64, forums: HashMap<u64, Barred>) {
        self.barred.all().insert(guild, forums);
    }

    pub(crate) async fn is_solved_thread(&self, channel: u64) -> Result<bool, Error> {
        Ok(self.ledger.read().await?.get::<SolvedThread>(channel).await?.is_some())
    }

    /// The forum's threads that have to be read: those of the `solved` that have changed, and any other that is stored.
    pub(crate) async fn changed_threads(
        &self,
        guild: u64,
        forum: u64,
        solved: &[ForumThread],
    ) -> Result<Vec<u64>, Error> {
        let mut reader = self.ledger.read().await?;
        let stored = reader.solved_threads(guild).await?.into_iter().filter(|thread| thread.forum == forum);
        let mut cursors: HashMap<u64, String> =
            stored.map(|thread| (thread.channel, thread.cursor)).collect();
        let changed = solved
            .iter()
            .filter(|thread| cursors.remove(&thread.channel) != Some(reader.cursor_of(&thread.state)));
        let changed: Vec<u64> = changed.map(|thread| thread.channel).collect();
        Ok(cursors.into_keys().chain(changed).collect())
    }

    /// Drops what is stored of one forum, or of all the guild's.
    pub(crate) async fn drop_threads(&self, guild: u64, forum: Option<u64>) -> Result<(), Error> {
        let mut change = self.ledger.change().await?;
        for thread in change.solved_threads(guild).await? {
            if forum.is_none_or(|forum| forum == thread.forum) {
                change.remove_posts(thread.channel).await?;
                change.remove(&thread).await?;
            }
        }
        change.commit().await?;
        self.collections
            .iter()
            .for_each(|collection| drop(collection.overlays.all().remove(&(Some(guild), true))));
        Ok(())
    }

    /// If it `is_deleted`, the answers that cited it go too.
    pub(crate) async fn drop_thread(&self, channel: u64, is_deleted: bool) -> Result<(), Error> {
        if !self.is_solved_thread(channel).await? {
            return Ok(());
        }
        let mut change = self.ledger.change().await?;
        if let Some(thread) = change.get::<SolvedThread>(channel).await? {
            change.remove(&thread).await?;
        }
        if is_deleted {
            change.erase_posts(&[channel].into()).await?
        } else {
            change.remove_posts(channel).await?
        }
        Ok(change.commit().await?)
    }

    /// For a message that has been edited or deleted. If that is stored, its thread is not used until it is read again.
    pub(crate) async fn retract_post(
        &self,
        channel: u64,
        message: u64,
        is_deleted: bool,
    ) -> Result<(), Error> {
        let mut change = self.ledger.change().await?;
        let name = change.name_of_message(message);
        if change.posts_in(channel).await?.iter().all(|post| post.message != name) {
            return Ok(());
        }
        if let Some(thread) = change.get::<SolvedThread>(channel).await? {
            change.put(&SolvedThread { cursor: String::new(), ..thread }).await?;
        }
        if is_deleted {
            change.erase_posts(&[channel].into()).await?
        } else {
            change.remove_posts(channel).await?
        }
        Ok(change.commit().await?)
    }

    /// `messages` are all of the thread's, oldest first. Only its problem and its solution are kept.
    pub(crate) async fn learn_thread(
        &self,
        thread: ForumThread,
        messages: Vec<ForumMessage>,
    ) -> Result<(), Error> {
        let ForumThread { guild, forum, channel, .. } = thread;
        let engine = &self.collections
            [self.position_in(Place { guild: Some(guild), channel: forum, parent: None })?]
        .engine;
        // A member may be called after the very program that the thread is about.
        let documents = engine.indexed();
        let is_a_name = |name: &&str| name.contains(' ') || !documents.has_words(name);
        let names: BTreeSet<&str> =
            messages.iter().flat_map(|message| &message.names).map(String::as_str).collect();
        let posts = kept(&thread, &messages, &Vec::from_iter(names.into_iter().filter(is_a_name)));

        let mut change = self.ledger.change().await?;
        if !change.guild(guild).await?.source_forums.contains_key(&forum) {
            return Ok(());
        }
        let present: Vec<String> =
            messages.iter().map(|message| change.name_of_message(message.id)).collect();
        if change.posts_in(channel).await?.iter().any(|post| !present.contains(&post.message)) {
            change.erase_posts(&[channel].into()).await?;
        }
        let cursor = change.cursor_of(&thread.state);
        change.put_solved_thread(&SolvedThread { channel, guild, forum, cursor }, posts).await?;
        Ok(change.commit().await?)
    }
}

fn kept(thread: &ForumThread, messages: &[ForumMessage], names: &[&str]) -> Vec<NewPost> {
    // The opening post has the thread's id. Without it there is no problem.
    if messages.first().is_none_or(|first| first.id != thread.channel) {
        return Vec::new();
    }
    let post = |message: &ForumMessage| Post {
        author: message.author.to_string(),
        text: anonymous(&message.text, names),
        is_accepted: message.is_pinned,
        votes: message.votes,
        replies_to: messages.iter().position(|other| Some(other.id) == message.replies_to),
        ..Post::default()
    };
    let posts: Vec<Post> = messages.iter().map(post).collect();
    let Some(Chosen { problem, solution }) = choose(&posts, true) else { return Vec::new() };
    let new = |&position: &usize| NewPost {
        message: messages[position].id,
        text: PostText {
            author: messages[position].author,
            position,
            is_solution: solution.contains(&position),
            title: (position == 0).then(|| anonymous(&thread.title, names)),
            text: posts[position].text.clone(),
            written: messages[position].written,
        },
    };
    problem.iter().chain(&solution).map(new).collect()
}
