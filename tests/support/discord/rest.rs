//! The REST routes. A request to any other is a violation.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router, extract};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use super::{APPLICATION_ID, Interaction, Route, Shared, State, TOKEN, invocation, rules, text};

const TIME_TO_ACKNOWLEDGE: Duration = Duration::from_secs(3);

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
    let body = serde_json::from_slice(&body).unwrap_or(Value::Null);
    record(&method, &path, &body);
    let is_authorised =
        headers.get(header::AUTHORIZATION).is_some_and(|value| *value == format!("Bot {TOKEN}"));
    let application = APPLICATION_ID.to_string();
    shared.change(|state| {
        let outcome = match (method.as_str(), &path.split('/').skip(1).collect::<Vec<_>>()[..]) {
            ("GET", ["gateway"]) => unless_planned(state, Route::Gateway, |_| {
                Ok(Json(json!({"url": shared.gateway_url})).into_response())
            }),
            ("PUT", ["applications", id, "commands"]) if *id == application && is_authorised => {
                unless_planned(state, Route::Register, |state| register(state, &body))
            }
            ("POST", ["interactions", id, token, "callback"])
                if id.parse().map(invocation::token) == Ok((*token).to_owned()) =>
            {
                unless_planned(state, Route::Callback, |state| respond(interaction(state, token)?, &body))
            }
            ("PATCH", ["webhooks", id, token, "messages", "@original"]) if *id == application => {
                unless_planned(state, Route::EditOriginal, |state| edit(interaction(state, token)?, &body))
            }
            _ => Err("no such route, or the wrong id or token".to_owned()),
        };
        outcome.unwrap_or_else(|violation| {
            state.violations.push(format!("{method} {path}: {violation}"));
            refusal(StatusCode::BAD_REQUEST, &violation)
        })
    })
}

fn unless_planned(
    state: &mut State,
    route: Route,
    serve: impl FnOnce(&mut State) -> Result<Response, Violation>,
) -> Result<Response, Violation> {
    match state.planned.entry(route).or_default().pop_front() {
        None | Some(200) => serve(state),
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
    let found = state.interactions.iter_mut().find(|(id, _)| invocation::token(**id) == token);
    Ok(found.ok_or("unknown interaction token")?.1)
}

fn respond(interaction: &mut Interaction, body: &Value) -> Result<Response, Violation> {
    if interaction.first_response.is_some() {
        return Err("already acknowledged".to_owned());
    }
    if interaction.sent.elapsed() > TIME_TO_ACKNOWLEDGE {
        return Err(format!("acknowledged after {:?}", interaction.sent.elapsed()));
    }
    match body["type"].as_u64() {
        Some(4) => {
            rules::check_message(&body["data"])?;
            interaction.message = Some(body["data"].clone());
        }
        Some(5) => rules::check_mentions(&body["data"])?,
        other => return Err(format!("{other:?} is no response to a command")),
    }
    interaction.first_response = Some(body.clone());
    Ok(StatusCode::NO_CONTENT.into_response())
}

fn edit(interaction: &mut Interaction, body: &Value) -> Result<Response, Violation> {
    interaction.first_response.as_ref().ok_or("edited before it was acknowledged")?;
    rules::check_message(body)?;
    interaction.message = Some(body.clone());
    let author = invocation::user(APPLICATION_ID, "Footnote");
    Ok(Json(invocation::message(900, author, text(&body["content"]))).into_response())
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
