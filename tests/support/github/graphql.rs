//! The two GraphQL operations that Footnote sends. The schema check makes sure that they get what they select.

use serde_json::{Value, json};

use super::repository::account_type;
use super::{Answer, Kind, Repository, Thread};

pub(super) fn answer(repository: &Repository, request: &Value) -> Option<Answer> {
    let variables = &request["variables"];
    if variables["owner"] != "team" || variables["name"] != "app" {
        return Some(not_found(json!({"repository": null}), "Repository"));
    }
    let mut threads = repository.latest_first(&[Kind::Discussion]);
    let found = match request["operationName"].as_str()? {
        "Discussion" => match threads.iter().find(|(number, _)| variables["number"] == *number) {
            Some((number, thread)) => json!({"discussion": discussion(repository, *number, thread)}),
            None => return Some(not_found(json!({"repository": {"discussion": null}}), "Discussion")),
        },
        "Discussions" => {
            let answered = variables["answered"].as_bool();
            threads.retain(|(_, thread)| answered.is_none_or(|answered| answered == thread.solved.is_some()));
            let first = variables["first"].as_u64().filter(|first| (1..=100).contains(first))? as usize;
            let start = variables["after"].as_str().map_or(Some(0), |cursor| cursor.parse().ok())?;
            let page = threads.iter().skip(start).take(first.min(repository.page_size));
            let nodes: Vec<_> =
                page.map(|(number, thread)| discussion(repository, *number, thread)).collect();
            let end = start + nodes.len();
            let page_info = json!({"hasNextPage": end < threads.len(), "endCursor": end.to_string()});
            json!({"discussions": {"pageInfo": page_info, "nodes": nodes}})
        }
        _ => return None,
    };
    Some(Answer::ok(json!({"data": {"repository": found}})))
}

fn not_found(data: Value, what: &str) -> Answer {
    let error = json!({"type": "NOT_FOUND", "message": format!("Could not resolve to a {what}.")});
    Answer::ok(json!({"data": data, "errors": [error]}))
}

fn discussion(repository: &Repository, number: u64, thread: &Thread) -> Value {
    let url = format!("{}/team/app/discussions/{number}", repository.origin);
    let author =
        |login: Option<&str>| login.map(|login| json!({"__typename": account_type(login), "login": login}));
    let mut replies = thread.comments.iter().enumerate().rev().map(|(at, comment)| {
        json!({
            "url": format!("{url}#discussioncomment-{number}0{at}"),
            "body": comment.body,
            "author": author(comment.author),
            "isMinimized": comment.is_minimized,
            "deletedAt": null,
        })
    });
    let answer = thread.solved.and(replies.next()).map(|mut answer| {
        answer["replyTo"] = replies.next().into();
        answer
    });
    json!({
        "number": number,
        "url": url,
        "title": thread.title,
        "body": thread.body,
        "author": author(thread.author),
        "labels": {"nodes": thread.labels.iter().map(|name| json!({"name": name})).collect::<Vec<_>>()},
        "stateReason": thread.state_reason.map(str::to_uppercase),
        "createdAt": thread.solved.unwrap_or(thread.updated),
        "updatedAt": thread.updated,
        "answerChosenAt": thread.solved,
        "answer": answer,
    })
}
