//! The other tests prove something only if the stand-in does refuse what Discord would.

use serde_json::{Value, json};

use crate::discord::rules::{check_command, check_message};

fn silent(mut message: Value) -> Value {
    message["allowed_mentions"] = json!({"parse": []});
    message
}

#[test]
fn it_refuses_messages_over_a_limit_or_able_to_ping() {
    let text = |length| "a".repeat(length);
    let field = |length| json!({"name": "n", "value": text(length)});
    let embed = |embed: Value| silent(json!({"embeds": [embed]}));
    let buttons = |ids: &[&str]| {
        let buttons: Vec<_> = ids.iter().map(|id| json!({"label": "Press", "custom_id": id})).collect();
        silent(json!({"content": "hello", "components": [{"components": buttons}]}))
    };
    assert_eq!(check_message(&embed(json!({"title": text(256), "description": text(4096)}))), Ok(()));
    for (message, part) in [
        (json!({"content": "hello"}), "can ping"),
        (json!({"content": "hello", "allowed_mentions": {"parse": ["users"]}}), "can ping"),
        (silent(json!({"content": text(2001)})), "content"),
        (silent(json!({"content": " "})), "embeds"),
        (json!({"content": "hello", "allowed_mentions": {"parse": [], "roles": ["5"]}}), "can ping"),
        (buttons(&["a", "b", "c", "d", "e", "f"]), "in a row"),
        (buttons(&["a", "a"]), "twice"),
        (embed(json!({"title": text(257)})), "title"),
        (embed(json!({"description": text(4097)})), "description"),
        (embed(json!({"fields": [field(1025)]})), "field value"),
        (embed(json!({"fields": [field(0)]})), "field value"),
        (embed(json!({"description": text(4096), "fields": [field(1000), field(1000)]})), "together"),
    ] {
        crate::assert_contains(&check_message(&message).unwrap_err(), part);
    }
}

#[test]
fn it_refuses_commands_that_discord_would() {
    assert_eq!(check_command(&json!({"name": "ask", "description": "Ask"})), Ok(()));
    for command in [
        json!({"name": "Ask", "description": "Ask"}),
        json!({"name": "ask", "description": "a".repeat(101)}),
        json!({"name": "ask", "description": "Ask", "description_localizations": {"nb": "Spør"}}),
        json!({"name": "Check", "type": 3, "description": "A menu entry has none"}),
    ] {
        assert!(check_command(&command).is_err(), "{command}");
    }
}
