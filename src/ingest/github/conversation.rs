//! The comments of a discussion or an issue, and the page that is made of them.

use url::Url;

use super::Time;
use super::boilerplate::without_template;
use crate::document::{Page, PageKind, Provenance, SOLUTION};
use crate::ingest::thread::{self, Post};

/// Who wrote something. A deleted account is missing, or is called `ghost`.
#[derive(Debug, PartialEq, serde::Deserialize)]
pub(super) struct Author {
    login: String,
    #[serde(rename = "type", alias = "__typename")]
    kind: String,
}

/// The opening post is one too.
pub(super) struct Comment<'a> {
    pub url: &'a Url,
    pub author: Option<&'a Author>,
    /// The author's relation to the repository.
    pub association: &'a str,
    pub body: &'a str,
    pub is_accepted: bool,
    pub votes: u64,
}

pub(super) struct Conversation<'a> {
    pub path: String,
    pub title: &'a str,
    pub opened: Time,
    pub solved: Time,
    /// Whether the last reply may be taken for the solution, though nobody approved of it.
    pub is_marked_solved: bool,
    pub opening: Comment<'a>,
    /// Without those that are hidden.
    pub replies: Vec<Comment<'a>>,
}

impl Author {
    pub(super) fn is_bot(&self) -> bool {
        self.kind == "Bot"
    }

    pub(super) fn name(&self) -> Option<&str> {
        Some(self.login.as_str()).filter(|login| *login != "ghost")
    }
}

impl Conversation<'_> {
    /// `None` if it tells no solution.
    pub(super) fn into_page(self) -> Option<Page> {
        let replies = self.replies.iter().filter(|reply| !reply.author.is_some_and(Author::is_bot));
        let comments: Vec<&Comment> = std::iter::once(&self.opening).chain(replies).collect();
        let names: Vec<&str> = comments.iter().filter_map(|comment| comment.author?.name()).collect();
        let post = |(at, comment): (usize, &&Comment)| Post {
            // Two deleted accounts are not one person.
            author: comment.author.and_then(Author::name).map_or(format!("#{at}"), str::to_owned),
            text: match at {
                0 => thread::anonymous(&without_template(comment.body), &names),
                _ => thread::anonymous(comment.body, &names),
            },
            is_staff: ["OWNER", "MEMBER", "COLLABORATOR"].contains(&comment.association),
            is_accepted: comment.is_accepted,
            votes: comment.votes,
            replies_to: None,
        };
        let posts: Vec<Post> = comments.iter().enumerate().map(post).collect();
        let chosen = thread::choose(&posts, self.is_marked_solved)?;
        let texts = |chosen: &[usize]| chosen.iter().map(|&at| posts[at].text.as_str()).collect::<Vec<_>>();
        let provenance = Provenance {
            opened: Some(self.opened.into()),
            ..Provenance::new(PageKind::Thread, self.solved.into())
        };
        let title = thread::anonymous(self.title, &names);
        let mut page = thread::page(&title, &texts(&chosen.problem), &texts(&chosen.solution), provenance);
        page.sections[SOLUTION].anchor = comments[chosen.solution[0]].url.fragment().map(str::to_owned);
        Some(Page { path: self.path, link: Some(self.opening.url.to_string()), ..page })
    }
}
