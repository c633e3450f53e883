//! The REST routes. A request to any other is a violation.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router, extract};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use super::invocation::{AUTOCOMPLETE, PRESS, SUBMISSION};
use super::world::{self, BOT_ROLE, OTHER_REVIEWS, REVIEWS, STAFF_ROLE, id_of};
use super::{APPLICATION_ID, Interaction, Route, Shared, State, TOKEN, invocation, rules, text};

const TIME_TO_ACKNOWLEDGE: Duration = Duration::from_secs(3);
const INVALID_WEBHOOK_TOKEN: u16 = 50027;
const UNKNOWN_CHANNEL: u32 = 10003;
const THREAD_ARCHIVED: u32 = 50083;
const THREAD_LOCKED: u32 = 160_005;

/// Why Discord would refuse a request.
type Violation = String;

pub(super) async fn serve(listener: TcpListener, shared: Arc<Shared>) {
    axum::serve(listener, Router::new().fallback(handle).with_state(shared)).await.unwrap();
}

async fn handle(
    extract::State(shared): extract::State<Arc<Shared>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let path = uri.path().strip_prefix("/api/v10").unwrap_or("/unversioned").replace("%40", "@");
    let (body, file) = read_body(&headers, &body);
    let is_authorised =
        headers.get(header::AUTHORIZATION).is_some_and(|value| *value == format!("Bot {TOKEN}"));
    // Attachments come from another host than the API, and without the token.
    if is_authorised || path != "/unversioned" {
        record(&method, &path, &body);
    }
    let application = APPLICATION_ID.to_string();
    shared.change(|state| {
        let outcome = match (method.as_str(), &path.split('/').skip(1).collect::<Vec<_>>()[..]) {
            ("GET", ["unversioned"]) if !is_authorised => {
                let file =
                    state.world.attachments.get(uri.path()).cloned().ok_or("no such attachment".to_owned());
                unless_planned(state, Route::Attachment, |_| Ok(file?.into_response()))
            }
            ("GET", ["gateway"]) => unless_planned(state, Route::Gateway, |_| {
                Ok(Json(json!({"url": shared.gateway_url})).into_response())
            }),
            ("GET", ["gateway", "bot"]) => unless_planned(state, Route::GatewayBot, |state| {
                let remaining = 1000_u64.saturating_sub(state.spent_logins + state.identifies.len() as u64);
                let limit =
                    json!({"total": 1000, "remaining": remaining, "reset_after": 1500, "max_concurrency": 1});
                Ok(Json(json!({"url": shared.gateway_url, "shards": 1, "session_start_limit": limit}))
                    .into_response())
            }),
            ("GET", ["oauth2", "applications", "@me"]) if is_authorised => Ok(Json(json!({
                "id": application, "name": "Footnote", "description": "", "bot_public": false,
                "bot_require_code_grant": false, "verify_key": "", "flags": 0,
            }))
            .into_response()),
            ("GET", ["oauth2", "applications", "@me"]) => {
                Ok(refusal(StatusCode::UNAUTHORIZED, "401: Unauthorized"))
            }
            ("PUT", ["applications", id, "commands"]) if *id == application && is_authorised => {
                unless_planned(state, Route::Register, |state| register(state, &body))
            }
            ("POST", ["interactions", id, token, "callback"])
                if id.parse().map(invocation::token) == Ok((*token).to_owned()) =>
            {
                unless_planned(state, Route::Callback, |state| respond(state, token, &body))
            }
            ("PATCH", ["webhooks", id, token, "messages", "@original"]) if *id == application => {
                unless_planned(state, Route::EditOriginal, |state| edit_original(state, token, &body, file))
            }
            (method, route) if is_authorised => {
                as_the_bot(state, method, route, uri.query().unwrap_or_default(), &body)
            }
            _ => Err("no such route, or the wrong id or token".to_owned()),
        };
        outcome.unwrap_or_else(|violation| {
            state.violations.push(format!("{method} {path}: {violation}"));
            refusal(StatusCode::BAD_REQUEST, &violation)
        })
    })
}

/// The routes that need the bot's token, apart from registration.
fn as_the_bot(
    state: &mut State,
    method: &str,
    route: &[&str],
    query: &str,
    body: &Value,
) -> Result<Response, Violation> {
    let found = |id: &str| {
        let channel = id.parse().ok().and_then(|id| state.world.channel(id));
        channel.ok_or("no such channel")
    };
    let reply = match (method, route) {
        ("GET", ["guilds", id]) => {
            return unless_planned(state, Route::Guild, |_| Ok(Json(world::guild(id)).into_response()));
        }
        ("GET", ["guilds", id, "threads", "active"]) => {
            return unless_planned(state, Route::Threads, |state| {
                Ok(Json(state.world.active_threads(id)).into_response())
            });
        }
        ("GET", ["channels", id, "threads", "archived", "public"]) => {
            state.world.archived_threads(id, query)?
        }
        ("GET", ["channels", id, ..]) if id.parse().is_ok_and(|id| state.world.deleted.contains(&id)) => {
            return Ok(coded_refusal(StatusCode::NOT_FOUND, UNKNOWN_CHANNEL));
        }
        ("GET", ["users", "@me"]) => invocation::user(APPLICATION_ID, "Footnote"),
        ("GET", ["guilds", _, "members", id]) if *id == APPLICATION_ID.to_string() => json!({
            "user": invocation::user(APPLICATION_ID, "Footnote"), "roles": [BOT_ROLE.to_string()],
            "deaf": false, "mute": false, "flags": 0,
        }),
        ("GET", ["channels", id]) => {
            let channel = found(id)?;
            return unless_planned(state, Route::Channel, |_| Ok(Json(channel).into_response()));
        }
        ("PATCH", ["channels", id]) => {
            let thread = id_of(&found(id)?["id"]);
            return unless_planned(state, Route::EditThread, |state| edit_thread(state, thread, body));
        }
        ("GET", ["channels", id, "messages"]) => {
            let before = query.split('&').find_map(|pair| pair.strip_prefix("before=")?.parse().ok());
            let history = state.world.history(id_of(&found(id)?["id"]), before.unwrap_or(u64::MAX));
            state.histories_read.extend(id.parse::<u64>());
            return unless_planned(state, Route::History, |_| Ok(Json(history).into_response()));
        }
        ("PUT", ["channels", _, "messages", id, "reactions", _, "@me"]) => {
            let id = id.parse().map_err(|_| "no such message")?;
            return unless_planned(state, Route::React, |state| {
                state.world.reacted_to.push(id);
                Ok(StatusCode::NO_CONTENT.into_response())
            });
        }
        ("POST", ["users", "@me", "channels"]) => {
            found(&world::direct_channel(id_of(&body["recipient_id"])).to_string())?
        }
        ("POST", ["channels", id, "typing"]) => {
            found(id)?;
            return Ok(StatusCode::NO_CONTENT.into_response());
        }
        ("POST", ["channels", id, "messages"]) => {
            let channel = id_of(&found(id)?["id"]);
            return unless_planned(state, Route::Post, |state| post(state, channel, body));
        }
        ("POST", ["channels", id, "messages", message, "threads"]) => {
            let (channel, message) = (found(id)?, message.parse().map_err(|_| "no such message")?);
            rules::check_thread(&channel, body)?;
            return unless_planned(state, Route::OpenThread, |state| {
                let thread = state.world.open_thread(
                    message,
                    id_of(&channel["id"]),
                    APPLICATION_ID,
                    text(&body["name"]),
                );
                Ok(Json(thread).into_response())
            });
        }
        ("PATCH", ["channels", channel, "messages", id]) => {
            let stored = id.parse().ok().and_then(|id| state.world.messages.get(&id));
            let stored =
                stored.filter(|stored| !stored.is_private && stored.message["channel_id"] == *channel);
            let message = &stored.ok_or("no such message")?.message;
            let (id, channel) = (id_of(&message["id"]), id_of(&message["channel_id"]));
            rules::check_message(body)?;
            if is_thread_that_is(state, channel, "archived") {
                return Ok(coded_refusal(StatusCode::BAD_REQUEST, THREAD_ARCHIVED));
            }
            state.world.write(id, channel, body).message.clone()
        }
        _ => return Err("no such route".to_owned()),
    };
    Ok(Json(reply).into_response())
}

fn is_thread_that_is(state: &State, channel: u64, closed: &str) -> bool {
    state.world.channels.get(&channel).is_some_and(|thread| thread["thread_metadata"][closed] == true)
}

fn edit_thread(state: &mut State, id: u64, body: &Value) -> Result<Response, Violation> {
    if is_thread_that_is(state, id, "locked") {
        return Ok(coded_refusal(StatusCode::FORBIDDEN, THREAD_LOCKED));
    }
    if is_thread_that_is(state, id, "archived") && body["archived"] != false {
        return Ok(coded_refusal(StatusCode::BAD_REQUEST, THREAD_ARCHIVED));
    }
    let thread = state.world.channels.get_mut(&id).filter(|thread| thread["parent_id"].is_string());
    let thread = thread.ok_or("only a thread may be changed")?;
    thread["thread_metadata"]["archived"] = false.into();
    for part in ["name", "applied_tags"].into_iter().filter(|part| !body[part].is_null()) {
        thread[part] = body[part].clone();
    }
    Ok(Json(&thread).into_response())
}

/// A message reopens an archived thread, unless that is locked.
fn post(state: &mut State, channel: u64, body: &Value) -> Result<Response, Violation> {
    if is_thread_that_is(state, channel, "locked") {
        return Ok(coded_refusal(StatusCode::FORBIDDEN, THREAD_LOCKED));
    }
    if is_thread_that_is(state, channel, "archived") {
        edit_thread(state, channel, &json!({"archived": false}))?;
    }
    let pings: Vec<_> = rules::items(&body["allowed_mentions"]["roles"]).iter().map(id_of).collect();
    let mut body = body.clone();
    if pings == [STAFF_ROLE] && [REVIEWS, OTHER_REVIEWS].contains(&channel) {
        body["allowed_mentions"]["roles"] = json!([]);
    }
    rules::check_message(&body)?;
    let id = state.world.new_id();
    let stored = state.world.write(id, channel, &body);
    (stored.is_posted, stored.pings) = (true, pings);
    Ok(Json(&stored.message).into_response())
}

fn unless_planned(
    state: &mut State,
    route: Route,
    serve: impl FnOnce(&mut State) -> Result<Response, Violation>,
) -> Result<Response, Violation> {
    match state.planned.entry(route).or_default().pop_front() {
        None | Some(200) => serve(state),
        Some(code @ 1000..) => {
            let status =
                if code == INVALID_WEBHOOK_TOKEN { StatusCode::UNAUTHORIZED } else { StatusCode::FORBIDDEN };
            Ok(coded_refusal(status, code.into()))
        }
        Some(status) => Ok(refusal(StatusCode::from_u16(status).unwrap(), "a planned failure")),
    }
}

fn register(state: &mut State, body: &Value) -> Result<Response, Violation> {
    let mut commands = body.as_array().cloned().ok_or("the commands must be an array")?;
    for (command, id) in commands.iter_mut().zip(500..) {
        rules::check_command(command)?;
        command["id"] = id.to_string().into();
        command["type"] = command["type"].as_u64().unwrap_or(1).into();
        command["description"] = text(&command["description"]).to_owned().into();
        command["application_id"] = APPLICATION_ID.to_string().into();
        command["version"] = "1".into();
    }
    state.commands = Some(commands.clone());
    Ok(Json(commands).into_response())
}

fn interaction<'a>(state: &'a mut State, token: &str) -> Result<&'a mut Interaction, Violation> {
    let id =
        token.rsplit('-').next().and_then(|id| id.parse().ok()).filter(|id| invocation::token(*id) == token);
    Ok(id.and_then(|id| state.interactions.get_mut(&id)).ok_or("unknown interaction token")?)
}

fn respond(state: &mut State, token: &str, body: &Value) -> Result<Response, Violation> {
    let interaction = interaction(state, token)?;
    if interaction.first_response.is_some() {
        return Err("already acknowledged".to_owned());
    }
    if interaction.sent.elapsed() > TIME_TO_ACKNOWLEDGE {
        return Err(format!("acknowledged after {:?}", interaction.sent.elapsed()));
    }
    let data = &body["data"];
    match (body["type"].as_u64(), interaction.kind) {
        (Some(8), AUTOCOMPLETE) => rules::check_suggestions(data)?,
        (other, AUTOCOMPLETE) | (other @ Some(9), SUBMISSION) => {
            return Err(format!("{other:?} can't answer this"));
        }
        (Some(4), _) => rules::check_message(data)?,
        (Some(5), _) => rules::check_mentions(data)?,
        (Some(6), PRESS) => {}
        (Some(9), _) => rules::check_form(data)?,
        (other, _) => return Err(format!("{other:?} is no response")),
    }
    interaction.first_response = Some(body.clone());
    interaction.acknowledged_after = interaction.sent.elapsed();
    let (id, channel) = (interaction.message, interaction.channel);
    if body["type"] != 5 && body["type"] != 6 {
        let stored = state.world.write(id, channel, data);
        stored.is_private = is_private(body);
        for part in ["custom_id", "choices"].into_iter().filter(|part| !data[part].is_null()) {
            stored.message[part] = data[part].clone();
        }
    }
    Ok(StatusCode::NO_CONTENT.into_response())
}

fn edit_original(
    state: &mut State,
    token: &str,
    body: &Value,
    file: Option<Vec<u8>>,
) -> Result<Response, Violation> {
    let interaction = interaction(state, token)?;
    let is_private =
        is_private(interaction.first_response.as_ref().ok_or("edited before it was acknowledged")?);
    rules::check_message(body)?;
    let (id, channel) = (interaction.message, interaction.channel);
    let stored = state.world.write(id, channel, body);
    (stored.is_private, stored.file) = (is_private, file);
    Ok(Json(&stored.message).into_response())
}

fn is_private(first_response: &Value) -> bool {
    // The only message with menus, and so the only one that is updated, is private.
    first_response["type"] == 6
        || first_response["data"]["flags"].as_u64().is_some_and(|flags| flags & 64 != 0)
}

/// The JSON, and the last file if the body is a multipart form with one or two.
fn read_body(headers: &HeaderMap, body: &[u8]) -> (Value, Option<Vec<u8>>) {
    let kind = headers.get(header::CONTENT_TYPE).and_then(|kind| kind.to_str().ok()).unwrap_or_default();
    let part = |name: &str| {
        let (_, boundary) = kind.split_once("boundary=")?;
        let pattern = format!(
            r#"(?s-u)name="{}".*?\r\n\r\n(.*?)\r\n--{}"#,
            regex::escape(name),
            regex::escape(boundary)
        );
        Some(regex::bytes::Regex::new(&pattern).unwrap().captures(body)?[1].to_vec())
    };
    let json = serde_json::from_slice(part("payload_json").as_deref().unwrap_or(body));
    (json.unwrap_or(Value::Null), part("files[1]").or(part("files[0]")))
}

fn coded_refusal(status: StatusCode, code: u32) -> Response {
    (status, Json(json!({"code": code, "message": "a planned refusal"}))).into_response()
}

fn refusal(status: StatusCode, message: &str) -> Response {
    (status, Json(json!({"code": 0, "message": message}))).into_response()
}

fn record(method: &Method, path: &str, body: &Value) {
    let Some(folder) = std::env::var_os("FOOTNOTE_RECORD_BODIES").filter(|folder| !folder.is_empty()) else {
        return;
    };
    std::fs::create_dir_all(&folder).unwrap();
    let (file, _) = tempfile::Builder::new()
        .prefix("request-")
        .suffix(".json")
        .tempfile_in(folder)
        .unwrap()
        .keep()
        .unwrap();
    serde_json::to_writer(file, &json!({"method": method.as_str(), "path": path, "body": body})).unwrap();
}
