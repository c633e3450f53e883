//! Discussions with a marked answer. Only the GraphQL API has them, and it needs a token.

use graphql_client::QueryBody;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::client::{Client, Failure, Listing};
use super::conversation::{Author, Comment, Conversation};
use super::sync::{Item, Scope};
use super::{Time, path};
use crate::config::{GitHubKind, WebUrl};
use crate::document::Page;

const QUERIES: &str = include_str!("discussions.graphql");
/// The list can't begin at a time, so a refresh reads one page even if nothing has changed.
const CHANGES_PER_PAGE: u32 = 10;
/// GitHub gives up on a query after ten seconds.
const SWEPT_PER_PAGE: u32 = 50;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Discussion {
    number: u64,
    url: WebUrl,
    title: String,
    body: String,
    author: Option<Author>,
    labels: Option<Connection<Label>>,
    state_reason: Option<String>,
    created_at: Time,
    updated_at: Time,
    answer_chosen_at: Option<Time>,
    answer: Option<Reply>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reply {
    url: WebUrl,
    body: String,
    author: Option<Author>,
    is_minimized: bool,
    deleted_at: Option<Time>,
    reply_to: Option<Box<Reply>>,
}

#[derive(Debug, Deserialize)]
struct Label {
    name: String,
}

#[derive(Deserialize)]
struct Data {
    repository: Option<Repository>,
}

#[derive(Deserialize)]
struct Repository {
    discussions: Option<Connection<Discussion>>,
    discussion: Option<Discussion>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Connection<T> {
    page_info: Option<PageInfo>,
    nodes: Option<Vec<Option<T>>>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageInfo {
    has_next_page: bool,
    end_cursor: Option<String>,
}

impl Item for Discussion {
    fn list(client: &mut Client, scope: Scope, next: Option<&str>) -> Result<Listing<Self>, Failure> {
        let (first, answered, since) = match scope {
            Scope::Changes { since } => (CHANGES_PER_PAGE, None, Some(since)),
            Scope::Sweep { since } => (SWEPT_PER_PAGE, Some(true), since),
        };
        let variables = json!({"first": first, "after": next, "answered": answered});
        let connection = query(client, "Discussions", variables)?.discussions.ok_or(Failure::NotFound)?;
        let items: Vec<Self> = connection.nodes.into_iter().flatten().flatten().collect();
        let is_recent = items.last().is_none_or(|last| Some(last.updated_at) >= since);
        let next = connection.page_info.filter(|page| page.has_next_page && is_recent);
        Ok(Listing { items, next: next.and_then(|page| page.end_cursor) })
    }

    fn get(client: &mut Client, id: u64) -> Result<Self, Failure> {
        query(client, "Discussion", json!({"number": id}))?.discussion.ok_or(Failure::NotFound)
    }

    fn id(&self) -> u64 {
        self.number
    }

    fn url(&self) -> &Url {
        &self.url
    }

    fn date(&self) -> Option<Time> {
        let is_dismissed = matches!(self.state_reason.as_deref(), Some("OUTDATED" | "DUPLICATE"));
        self.answer_chosen_at.filter(|_| !is_dismissed && !self.author.as_ref().is_some_and(Author::is_bot))
    }

    fn labels(&self) -> Option<Vec<&str>> {
        let labels = self.labels.iter().flat_map(|labels| labels.nodes.iter().flatten().flatten());
        Some(labels.map(|label| label.name.as_str()).collect())
    }

    fn page(&self, _client: &mut Client, date: Time) -> Result<Option<Page>, Failure> {
        let Some(answer) = &self.answer else { return Ok(None) };
        // An answer may be a reply to the asker's own comment, which then belongs to the problem.
        let earlier = answer.reply_to.as_ref().and_then(|earlier| earlier.as_comment(false));
        let conversation = Conversation {
            path: path(GitHubKind::Discussions, self.number),
            title: &self.title,
            opened: self.created_at,
            solved: date,
            is_marked_solved: false,
            opening: Comment {
                url: &self.url,
                author: self.author.as_ref(),
                association: "",
                body: &self.body,
                is_accepted: false,
                votes: 0,
            },
            replies: earlier.into_iter().chain(answer.as_comment(true)).collect(),
        };
        Ok(conversation.into_page())
    }
}

impl Reply {
    fn as_comment(&self, is_accepted: bool) -> Option<Comment<'_>> {
        (!self.is_minimized && self.deleted_at.is_none()).then(|| Comment {
            url: &self.url,
            author: self.author.as_ref(),
            association: "",
            body: &self.body,
            is_accepted,
            votes: 0,
        })
    }
}

fn query(
    client: &mut Client,
    operation_name: &'static str,
    mut variables: Value,
) -> Result<Repository, Failure> {
    variables["owner"] = json!(client.github.owner);
    variables["name"] = json!(client.github.name);
    let data: Data = client.query(&QueryBody { variables, query: QUERIES, operation_name })?;
    data.repository.ok_or(Failure::NotFound)
}
