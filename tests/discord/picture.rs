//! Draws the README's picture from what the bot sends. FOOTNOTE_WRITE_PICTURE=1 saves it.

use regex::Regex;

use crate::*;

const COLUMNS: usize = 84;
const LINE_HEIGHT: usize = 21;

#[test]
#[ignore = "needs the real models"]
fn real_models_give_the_answer_and_the_fallback_in_the_readme() {
    let docs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let project = Project::with_real_models()
        .config(&format!("docs = {}\ndocs_url = '{DOCS_URL}'", toml::Value::from(docs.to_str().unwrap())));
    let discord = Discord::start();
    let _bot = Bot::start(&project, &discord);
    let [answer, fallback] =
        ["Which permission does the /admin command need?", "Can it play music in voice channels?"]
            .map(|question| discord.invoke(ask(question)));
    assert_contains(answer.description(), "Manage Server");
    assert_eq!(fallback.footer(), "○○○ No answer");
    if std::env::var_os("FOOTNOTE_WRITE_PICTURE").is_some() {
        std::fs::write(docs.join("replies.svg"), picture([&answer.embed, &fallback.embed])).unwrap();
    }
}

fn picture(embeds: [&serde_json::Value; 2]) -> String {
    let (mut cards, mut top) = (String::new(), 12);
    for embed in embeds {
        let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
        let mut parts = vec![("small", text(&embed["author"]["name"])), ("bold", text(&embed["title"]))];
        parts.push(("", text(&embed["description"])));
        for field in embed["fields"].as_array().unwrap() {
            parts.extend([("bold", text(&field["name"])), ("", text(&field["value"]))]);
        }
        parts.push(("small", text(&embed["footer"]["text"])));
        let (mut lines, mut y) = (String::new(), top + 2);
        for (class, text) in parts {
            y += if class.is_empty() { 0 } else { 6 };
            for line in text.lines().filter(|line| !line.is_empty()).flat_map(wrapped) {
                y += LINE_HEIGHT;
                lines += &format!("<text x='32' y='{y}' class='{class}'>{line}</text>\n");
            }
        }
        let (height, colour) = (y + 14 - top, embed["color"].as_u64().unwrap());
        cards += &format!("<rect x='12' y='{top}' width='736' height='{height}' rx='4' fill='#2b2d31'/>\n");
        cards +=
            &format!("<rect x='12' y='{top}' width='4' height='{height}' fill='#{colour:06x}'/>\n{lines}");
        top += height + 12;
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='760' height='{top}' font-family='Helvetica, Arial, sans-serif' \
         font-size='15' fill='#dbdee1'>\n<style>.bold {{ font-weight: bold }} .small {{ font-size: 12px }} \
         .link {{ fill: #00a8fc }}</style>\n<rect width='760' height='{top}' rx='6' fill='#1e1f22'/>\n{cards}</svg>\n"
    )
}

/// A line of Discord's Markdown as lines of SVG text.
fn wrapped(markdown: &str) -> Vec<String> {
    let piece = Regex::new(r"\[((?:\[\d+\]|[^\]])+)\]\([^)]+\)|\*\*(.+?)\*\*|([^\s\[]+|.)").unwrap();
    let (mut lines, mut width) = (vec![String::new()], 0);
    for found in piece.captures_iter(markdown) {
        let words = found.extract::<1>().1[0].replace(['\\', '`'], "");
        if width + words.len() > COLUMNS && words.contains(char::is_alphanumeric) {
            width = 0;
            lines.push(String::new());
        }
        width += words.len();
        let words = words.replace('&', "&amp;").replace('<', "&lt;");
        *lines.last_mut().unwrap() += &match found.get(1).map(|_| "link").or(found.get(2).map(|_| "bold")) {
            Some(class) => format!("<tspan class='{class}'>{words}</tspan>"),
            None => words,
        };
    }
    lines
}
