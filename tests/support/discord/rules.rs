//! Discord's documented limits on messages and commands. Lengths are in UTF-16 units, the stricter count.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::text;

/// The locales that Discord has for our languages. It has no `nb`, and no bare `en` or `es`.
const LOCALES: [&str; 10] = ["en-US", "en-GB", "es-ES", "es-419", "no", "de", "fr", "pt-BR", "ja", "it"];

type Checked = Result<(), String>;

/// Checks the body of a response, an edit or a channel message.
pub fn check_message(message: &Value) -> Checked {
    check_mentions(message)?;
    let (content, embeds) = (text(&message["content"]), items(&message["embeds"]));
    within("content", length(content), 0..=2000)?;
    within("embeds", embeds.len(), usize::from(content.trim().is_empty())..=10)?;
    let mut total = 0;
    for embed in embeds {
        within("fields", items(&embed["fields"]).len(), 0..=25)?;
        for (part, text, limit) in embed_texts(embed) {
            within(part, length(text.trim()), 1..=limit)?;
            total += length(text);
        }
    }
    within("all embeds together", total, 0..=6000)?;
    check_components(message, 0..=5, 80)
}

/// Checks a modal.
pub fn check_form(form: &Value) -> Checked {
    within("form title", length(text(&form["title"])), 1..=45)?;
    within("custom_id", length(text(&form["custom_id"])), 1..=100)?;
    check_components(form, 1..=5, 45)
}

fn check_components(holder: &Value, rows: RangeInclusive<usize>, label_limit: usize) -> Checked {
    within("rows", items(&holder["components"]).len(), rows)?;
    let mut ids = HashSet::new();
    for row in items(&holder["components"]) {
        within("components in a row", items(&row["components"]).len(), 1..=5)?;
        for component in items(&row["components"]) {
            let longest_value = component["max_length"].as_u64().unwrap_or(4000) as usize;
            if component["type"].as_u64() > Some(4) {
                let most = component["max_values"].as_u64().unwrap_or(1) as usize;
                within("components beside a menu", items(&row["components"]).len(), 1..=1)?;
                within("default values", items(&component["default_values"]).len(), 0..=most.min(25))?;
            } else {
                within("label", length(text(&component["label"])), 1..=label_limit)?;
            }
            within("custom_id", length(text(&component["custom_id"])), 1..=100)?;
            within("placeholder", length(text(&component["placeholder"])), 0..=100)?;
            within("value", length(text(&component["value"])), 0..=longest_value)?;
            if !ids.insert(text(&component["custom_id"])) {
                return Err(format!("{} is used twice", component["custom_id"]));
            }
        }
    }
    Ok(())
}

pub(super) fn check_suggestions(suggestions: &Value) -> Checked {
    within("choices", items(&suggestions["choices"]).len(), 0..=25)?;
    items(&suggestions["choices"])
        .iter()
        .try_for_each(|choice| within("name", length(text(&choice["name"])), 1..=100))
}

pub(super) fn check_thread(parent: &Value, thread: &Value) -> Checked {
    if parent["type"] != 0 {
        return Err("only a text channel's messages can start threads".to_owned());
    }
    within("thread name", length(text(&thread["name"])), 1..=100)
}

/// Stricter than Discord, whose default is to ping.
pub fn check_mentions(message: &Value) -> Checked {
    let allowed = &message["allowed_mentions"];
    let is_silent = allowed["parse"] == json!([])
        && items(&allowed["users"]).is_empty()
        && items(&allowed["roles"]).is_empty()
        && allowed["replied_user"] != true;
    if is_silent { Ok(()) } else { Err(format!("allowed_mentions is {allowed}, which can ping")) }
}

/// Each text that an embed has, with its name and its limit.
pub(super) fn embed_texts(embed: &Value) -> Vec<(&'static str, &str, usize)> {
    let mut parts = vec![
        ("author", &embed["author"]["name"], 256),
        ("title", &embed["title"], 256),
        ("description", &embed["description"], 4096),
    ];
    for field in items(&embed["fields"]) {
        parts.extend([("field name", &field["name"], 256), ("field value", &field["value"], 1024)]);
    }
    parts.push(("footer", &embed["footer"]["text"], 2048));
    parts.into_iter().filter_map(|(part, value, limit)| Some((part, value.as_str()?, limit))).collect()
}

/// Checks one entry of a registration.
pub fn check_command(command: &Value) -> Checked {
    if matches!(command["type"].as_u64(), Some(2 | 3)) {
        localised(command, "name", 1..=32)?;
        localised(command, "description", 0..=0)
    } else {
        within("the command's texts together", total_length(command), 1..=8000)?;
        check_slash_part(command)
    }
}

/// Discord counts the longest translation of each text.
fn total_length(part: &Value) -> usize {
    let translations =
        part["description_localizations"].as_object().into_iter().flatten().map(|(_, text)| text);
    let description = translations.chain([&part["description"]]).map(|value| length(text(value))).max();
    length(text(&part["name"]))
        + description.unwrap_or(0)
        + items(&part["options"]).iter().map(total_length).sum::<usize>()
}

/// A slash command, a subcommand or an option.
fn check_slash_part(part: &Value) -> Checked {
    localised(part, "name", 1..=32)?;
    localised(part, "description", 1..=100)?;
    let name = text(&part["name"]);
    if !name.chars().all(|c| c.is_lowercase() || c.is_numeric() || "-_".contains(c)) {
        return Err(format!("{name:?} is no name for a slash command or option"));
    }
    let options = items(&part["options"]);
    within("options", options.len(), 0..=25)?;
    if !options.is_sorted_by_key(|option| option["required"] != true) {
        return Err(format!("{name} has a required option after an optional one"));
    }
    options.iter().try_for_each(check_slash_part)
}

fn localised(part: &Value, key: &str, allowed: RangeInclusive<usize>) -> Checked {
    within(key, length(text(&part[key])), allowed.clone())?;
    for (locale, translation) in part[format!("{key}_localizations")].as_object().into_iter().flatten() {
        if !LOCALES.contains(&locale.as_str()) {
            return Err(format!("unknown locale {locale}"));
        }
        within(key, length(text(translation)), allowed.clone())?;
    }
    Ok(())
}

fn within(part: &str, size: usize, allowed: RangeInclusive<usize>) -> Checked {
    if allowed.contains(&size) { Ok(()) } else { Err(format!("{part}: {size} is outside {allowed:?}")) }
}

fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
