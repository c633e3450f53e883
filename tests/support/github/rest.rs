//! The REST routes that Footnote uses, with every field that GitHub's description requires.

use std::collections::BTreeMap;

use axum::http::Uri;
use chrono::{DateTime, Utc};
use serde_json::{Value, json};

use super::repository::account_type;
use super::{Answer, Comment, Kind, Release, Repository, Thread};

const BY_NAME: &str = "/repos/team/app";
/// GitHub's links to further pages name the repository so.
const BY_ID: &str = "/repositories/1";

type Query = BTreeMap<String, String>;

pub(super) fn documented_path(uri: &Uri) -> String {
    uri.path().trim_start_matches("/api/v3").replace(BY_ID, BY_NAME)
}

pub(super) fn answer(repository: &Repository, uri: &Uri) -> Option<Answer> {
    let path = documented_path(uri);
    let query: Query =
        url::form_urlencoded::parse(uri.query().unwrap_or("").as_bytes()).into_owned().collect();
    let since: Option<DateTime<Utc>> = query.get("since").map(|since| since.parse()).transpose().ok()?;
    let is = |name: &str, value: &str| query.get(name).is_some_and(|given| given == value);
    let is_latest_first = is("sort", "updated") && is("direction", "desc");
    let threads = repository.latest_first(&[Kind::Issue, Kind::PullRequest]);
    let thread =
        |number: &str| number.parse().ok().and_then(|number| repository.threads.get_key_value(&number));

    let items: Vec<Value> = match path.split('/').skip(1).collect::<Vec<_>>()[..] {
        ["repos", "team", "app", "issues"] if is_latest_first => threads
            .into_iter()
            .filter(|(_, thread)| is("state", "all") || is("state", "closed") == thread.solved.is_some())
            .filter(|(_, thread)| Some(thread.updated) >= since)
            .map(|(number, thread)| issue(repository, number, thread))
            .collect(),
        ["repos", "team", "app", "issues", "comments"] if is_latest_first => {
            let all = threads.into_iter().flat_map(|(number, thread)| comments(repository, number, thread));
            let mut recent: Vec<_> = all.filter(|(updated, _)| Some(*updated) >= since).collect();
            recent.sort_by_key(|(updated, _)| std::cmp::Reverse(*updated));
            recent.into_iter().map(|(_, comment)| comment).collect()
        }
        ["repos", "team", name @ ("app" | "other"), "issues", number] => {
            return Some(match thread(number) {
                Some((_, thread)) if thread.kind == Kind::Transferred && name == "app" => {
                    Answer::moved(&format!("{}/api/v3/repos/team/other/issues/{number}", repository.origin))
                }
                Some((number, thread)) => Answer::ok(issue(repository, *number, thread)),
                None => Answer::error(410, "This issue was deleted"),
            });
        }
        ["repos", "team", "app", "issues", number, "comments"] => {
            let (number, thread) = thread(number)?;
            comments(repository, *number, thread).map(|(_, comment)| comment).collect()
        }
        ["repos", "team", "app", "releases"] => {
            repository.releases.iter().rev().map(|(id, found)| release(repository, *id, found)).collect()
        }
        ["repos", "team", "app", "releases", id] => {
            let found = repository.releases.get_key_value(&id.parse().ok()?);
            let found = found.map(|(id, found)| Answer::ok(release(repository, *id, found)));
            return Some(found.unwrap_or(Answer::error(404, "Not Found")));
        }
        ["repos", _, name, ..] if name != "app" => return Some(Answer::error(404, "Not Found")),
        _ => return None,
    };
    page_of(repository, items, &path, query)
}

fn page_of(repository: &Repository, items: Vec<Value>, path: &str, mut query: Query) -> Option<Answer> {
    let number = |name: &str, usual: usize| query.get(name).map_or(Some(usual), |given| given.parse().ok());
    let (page, size) = (number("page", 1)?, number("per_page", 30)?.min(repository.page_size));
    let last = items.len().div_ceil(size);
    let mut link = |page: usize, relation: &str| {
        query.insert("page".to_owned(), page.to_string());
        let query = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(&query).finish();
        format!(
            "<{}/api/v3{}?{query}>; rel=\"{relation}\"",
            repository.next_origin,
            path.replace(BY_NAME, BY_ID)
        )
    };
    let mut links: Vec<String> = (page > 1).then(|| link(page - 1, "prev")).into_iter().collect();
    if page < last {
        links.extend([link(page + 1, "next"), link(last, "last")]);
    }
    let items = items.into_iter().skip((page - 1) * size).take(size).collect();
    Some(Answer::ok(items).with("link", Some(links.join(", ")).filter(|links| !links.is_empty())))
}

fn issue(repository: &Repository, number: u64, thread: &Thread) -> Value {
    let name = if thread.kind == Kind::Transferred { "other" } else { "app" };
    let url = format!("{}/api/v3/repos/team/{name}/issues/{number}", repository.origin);
    let mut issue = json!({
        "id": number,
        "node_id": format!("I_{number}"),
        "number": number,
        "html_url": format!("{}/team/{name}/issues/{number}", repository.origin),
        "title": thread.title,
        "body": Some(&thread.body).filter(|body| !body.is_empty()),
        "user": thread.author.map(|login| user(repository, login)),
        "labels": thread.labels.iter().map(|name| json!({"name": name})).collect::<Vec<_>>(),
        "state": if thread.solved.is_some() { "closed" } else { "open" },
        "state_reason": thread.state_reason,
        "comments": thread.comments.len(),
        "created_at": thread.solved.unwrap_or(thread.updated),
        "updated_at": thread.updated,
        "closed_at": thread.solved,
        "closed_by": thread.solved.map(|_| user(repository, thread.closed_by)),
        "locked": false,
        "assignee": null,
        "milestone": null,
    });
    if thread.kind == Kind::PullRequest {
        issue["pull_request"] = with_urls(json!({}), &url, "diff html patch");
    }
    with_urls(issue, &url, "comments events labels repository")
}

fn comments(
    repository: &Repository,
    number: u64,
    thread: &Thread,
) -> impl Iterator<Item = (DateTime<Utc>, Value)> {
    let origin = &repository.origin;
    (number * 100..).zip(&thread.comments).map(move |(id, comment): (u64, &Comment)| {
        let url = format!("{origin}/api/v3/repos/team/app/issues/comments/{id}");
        let reactions = json!({
            "url": format!("{url}/reactions"), "total_count": comment.thumbs_up, "+1": comment.thumbs_up, "-1": 0,
            "laugh": 0, "confused": 0, "heart": 0, "hooray": 0, "eyes": 0, "rocket": 0,
        });
        let fields = json!({
            "id": id,
            "node_id": format!("IC_{id}"),
            "url": url,
            "html_url": format!("{origin}/team/app/issues/{number}#issuecomment-{id}"),
            "issue_url": format!("{origin}/api/v3/repos/team/app/issues/{number}"),
            "body": comment.body,
            "user": comment.author.map(|login| user(repository, login)),
            "author_association": if comment.author == Some("maintainer-mo") { "MEMBER" } else { "NONE" },
            "created_at": comment.updated,
            "updated_at": comment.updated,
            "reactions": reactions,
            "pin": comment.is_pinned.then(|| json!({"pinned_at": comment.updated, "pinned_by": null})),
            "minimized": comment.is_minimized.then(|| json!({"reason": "spam"})),
        });
        (comment.updated, fields)
    })
}

fn release(repository: &Repository, id: u64, release: &Release) -> Value {
    let fields = json!({
        "id": id,
        "node_id": format!("RE_{id}"),
        "html_url": format!("{}/team/app/releases/tag/{}", repository.origin, release.tag),
        "tag_name": release.tag,
        "target_commitish": "main",
        "name": null,
        "body": release.notes,
        "draft": release.published.is_none(),
        "prerelease": release.is_prerelease,
        "created_at": release.published.unwrap_or(repository.now),
        "published_at": release.published,
        "author": user(repository, "maintainer-mo"),
        "assets": [],
    });
    let url = format!("{}/api/v3/repos/team/app/releases/{id}", repository.origin);
    with_urls(fields, &url, "assets upload tarball zipball")
}

fn user(repository: &Repository, login: &str) -> Value {
    let fields = json!({
        "id": 1, "node_id": "U_1", "login": login, "type": account_type(login), "site_admin": false, "gravatar_id": "",
    });
    let names = "avatar events followers following gists html organizations received_events repos starred subscriptions";
    with_urls(fields, &format!("{}/api/v3/user/1", repository.origin), names)
}

/// Adds `url`, and a `NAME_url` below it for each of the `names`.
fn with_urls(mut object: Value, url: &str, names: &str) -> Value {
    object["url"] = url.into();
    for name in names.split(' ') {
        object[format!("{name}_url")] = format!("{url}/{name}").into();
    }
    object
}
