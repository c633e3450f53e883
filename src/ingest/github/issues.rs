//! Issues that were closed as completed, through the REST API, which needs no token.

use chrono::SecondsFormat;
use serde::Deserialize;
use serde::de::IgnoredAny;
use url::Url;

use super::client::{Client, Failure, Listing};
use super::conversation::{Author, Comment, Conversation};
use super::sync::{Item, Scope};
use super::{Time, path};
use crate::config::{GitHubKind, WebUrl};
use crate::document::Page;
use crate::ingest::limits;

const PER_PAGE: (&str, &str) = ("per_page", "100");
const LATEST_FIRST: [(&str, &str); 3] = [("sort", "updated"), ("direction", "desc"), PER_PAGE];
/// The list of edited comments has no bookmark. After a long absence, the rechecks find the rest.
const PAGES_OF_EDITS: usize = 10;

#[derive(Debug, Deserialize)]
pub(super) struct Issue {
    number: u64,
    html_url: WebUrl,
    title: String,
    body: Option<String>,
    user: Option<Author>,
    labels: Vec<Label>,
    state: String,
    /// Issues that were closed before 2022 may have none.
    state_reason: Option<String>,
    comments: usize,
    created_at: Time,
    #[expect(dead_code, reason = "it is part of the stamp")]
    updated_at: Time,
    closed_at: Option<Time>,
    closed_by: Option<Author>,
    /// To this API, every pull request is an issue.
    pull_request: Option<IgnoredAny>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Label {
    Name(String),
    Whole {
        #[serde(default)]
        name: String,
    },
}

#[derive(Deserialize)]
struct IssueComment {
    html_url: WebUrl,
    issue_url: String,
    body: Option<String>,
    user: Option<Author>,
    #[serde(default)]
    author_association: String,
    updated_at: Time,
    reactions: Option<Reactions>,
    pin: Option<IgnoredAny>,
    minimized: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Reactions {
    #[serde(rename = "+1")]
    thumbs_up: u64,
    #[serde(rename = "-1")]
    thumbs_down: u64,
    heart: u64,
    hooray: u64,
    rocket: u64,
}

impl Item for Issue {
    /// Hiding a comment or reacting to one need not change any time.
    const RECHECKS: usize = 10;

    fn list(client: &mut Client, scope: Scope, next: Option<&str>) -> Result<Listing<Self>, Failure> {
        let (state, since) = match scope {
            Scope::Changes { since } => ("all", Some(since)),
            Scope::Sweep { since } => ("closed", since),
        };
        let mut url = latest_first(client, "issues", since);
        url.query_pairs_mut().append_pair("state", state);
        client.list(&url, next)
    }

    fn get(client: &mut Client, id: u64) -> Result<Self, Failure> {
        client.get(&client.url(&format!("issues/{id}"), &[]))
    }

    fn edited(client: &mut Client, since: Time) -> Result<Vec<(u64, Time)>, Failure> {
        let url = latest_first(client, "issues/comments", Some(since));
        // A comment gives its issue's number in no other way.
        let edit = |comment: IssueComment| {
            Some((comment.issue_url.rsplit('/').next()?.parse().ok()?, comment.updated_at))
        };
        Ok(client.list_all(&url, PAGES_OF_EDITS)?.into_iter().filter_map(edit).collect())
    }

    fn id(&self) -> u64 {
        self.number
    }

    fn url(&self) -> &Url {
        &self.html_url
    }

    fn date(&self) -> Option<Time> {
        let is_completed =
            self.state == "closed" && self.state_reason.as_deref().is_none_or(|reason| reason == "completed");
        let is_asked = self.pull_request.is_none() && !self.user.as_ref().is_some_and(Author::is_bot);
        let is_answered = (1..=limits::ISSUE_COMMENTS).contains(&self.comments);
        self.closed_at.filter(|_| is_completed && is_asked && is_answered)
    }

    fn labels(&self) -> Option<Vec<&str>> {
        Some(self.labels.iter().map(|(Label::Name(name) | Label::Whole { name })| name.as_str()).collect())
    }

    fn page(&self, client: &mut Client, date: Time) -> Result<Option<Page>, Failure> {
        let url = client.url(&format!("issues/{}/comments", self.number), &[PER_PAGE]);
        let comments: Vec<IssueComment> = client.list_all(&url, limits::ISSUE_COMMENTS.div_ceil(100))?;
        let shown = comments.iter().filter(|comment| comment.minimized.is_none());
        let asker = self.user.as_ref().and_then(Author::name);
        let conversation = Conversation {
            path: path(GitHubKind::Issues, self.number),
            title: &self.title,
            opened: self.created_at,
            solved: date,
            // One that a commit or a bot closed often ends with somebody's "same here".
            is_marked_solved: asker.is_some() && asker == self.closed_by.as_ref().and_then(Author::name),
            opening: Comment {
                url: &self.html_url,
                author: self.user.as_ref(),
                association: "",
                body: self.body.as_deref().unwrap_or_default(),
                is_accepted: false,
                votes: 0,
            },
            replies: shown.map(IssueComment::as_reply).collect(),
        };
        Ok(conversation.into_page())
    }
}

impl IssueComment {
    fn as_reply(&self) -> Comment<'_> {
        let votes = |given: &Reactions| {
            let approving = [given.thumbs_up, given.heart, given.hooray, given.rocket];
            approving.into_iter().fold(0, u64::saturating_add).saturating_sub(given.thumbs_down)
        };
        Comment {
            url: &self.html_url,
            author: self.user.as_ref(),
            association: &self.author_association,
            body: self.body.as_deref().unwrap_or_default(),
            is_accepted: self.pin.is_some(),
            votes: self.reactions.as_ref().map_or(0, votes),
        }
    }
}

fn latest_first(client: &Client, path: &str, since: Option<Time>) -> Url {
    let mut url = client.url(path, &LATEST_FIRST);
    if let Some(since) = since {
        url.query_pairs_mut().append_pair("since", &since.to_rfc3339_opts(SecondsFormat::Secs, true));
    }
    url
}
