//! Footnote left alone: faults, backups, the HTTP API and the operator's commands, through the real binary.

#[path = "../support/bot.rs"]
pub mod bot;
#[path = "../support/discord/mod.rs"]
pub mod discord;
#[path = "../support/github/mod.rs"]
pub mod github;
#[path = "../support/openai.rs"]
pub mod openai;
#[path = "../support/postgres.rs"]
pub mod postgres;
#[path = "../support/project.rs"]
pub mod project;

mod api;
mod backups;
mod client;
mod commands;
mod dialects;
mod downloads;
mod faulty;
mod gateway;
mod github_source;
mod imported_answers;
mod ledger;
mod mcp;
mod openapi;
mod recording;
mod servers;
mod sharing;
mod state;
mod stored_formats;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bot::Bot;
use client::Api;
use discord::world::*;
use discord::{Discord, Invocation, MANAGE_GUILD, Reply, Route};
use faulty::{Act, Faulty, Request};
use openai::FakeOpenAi;
use project::{Project, unprivileged};
use serde_json::{Value, json};

const QUESTION: &str = "Which port does the server listen on?";
const OFF_TOPIC: &str = "What is the boiling point of ethanol?";
const EXPORT: &str = "Why does the export stop halfway?";
const READS_POSTS: &str = "discord.message_content = true";
const API_TOKEN: &str = "an-api-token-of-some-length";

/// Two small pages, with cut-offs that suit the fake embedder at `url`.
fn manual(url: &str) -> Project {
    Project::with_embeddings(url)
        .page("server.md", server_page(8080))
        .page("backups.md", "# Backups\n\n## Schedule\n\nBackups run every night at two.\n")
        .config("docs = 'docs'\ndocs_url = 'https://docs.example.org/'\nthreshold = 0.25")
        .config("similarity = { high = 0.3, medium = 0.3 }\nlimits = { burst = 10000 }")
        .config("http = { listen = '127.0.0.1:0', requests_per_minute = 10000 }")
}

fn server_page(port: usize) -> String {
    format!("# Server\n\n## Port\n\nThe server listens on port {port}.\n")
}

fn serve(project: &Project) -> (Bot, Api) {
    let server = Bot::launch(project, project.command(&["serve"]));
    let api = Api::of(&server).ready();
    (server, api)
}

fn ask(question: &str) -> Invocation {
    Invocation::slash("ask").option("question", question)
}

fn admin(subcommand: &str) -> Invocation {
    as_admin(Invocation::slash(&format!("admin {subcommand}")))
}

fn as_admin(invocation: Invocation) -> Invocation {
    invocation.by(9, "Admin").with_permissions(MANAGE_GUILD)
}

/// Has an admin correct the reply on this card, and keep the result as the answer to [`OFF_TOPIC`].
fn correct(discord: &Discord, card: &Reply) {
    let form = discord.invoke(as_admin(Invocation::press(card, "Correct")));
    discord
        .invoke(as_admin(Invocation::submit(&form, &[("question", OFF_TOPIC), ("answer", "78 degrees.")])));
}

#[track_caller]
fn assert_contains(text: impl AsRef<str>, phrase: &str) {
    assert!(text.as_ref().contains(phrase), "no {phrase:?} in:\n{}", text.as_ref());
}

#[track_caller]
fn eventually<T>(what: &str, mut find: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = find() {
            return found;
        }
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn staffed(discord: &Discord) {
    discord.invoke(admin("set review").option("channel", REVIEWS));
    discord.next_in(REVIEWS);
}

/// Has the bot learn the answer to [`EXPORT`] from a forum. The user 7 wrote it.
fn learn_a_thread(discord: &Discord) {
    let solution = "The export will stop halfway unless the spool folder has room.";
    discord.old_thread("2025-03-14", "Export stops halfway", &[(5, "Linus", EXPORT), (7, "Kim", solution)]);
    discord.invoke(admin("set threads").option("forum", FORUM).option("tag", "solved"));
    let search = || discord.invoke(Invocation::slash("search").option("query", EXPORT)).text();
    eventually("the thread", || search().contains("spool").then_some(()));
}

fn vote(answer: &Reply) -> Invocation {
    Invocation::press(answer, "Helpful")
}

/// How many answers have a vote.
fn votes(discord: &Discord) -> usize {
    let stats = discord.invoke(admin("stats")).text();
    let counted = regex::Regex::new(r"(?m)^.*confidence.* of (\d+) judged").unwrap();
    counted.captures_iter(&stats).map(|found| found[1].parse::<usize>().unwrap()).sum()
}

/// Every file below `folder`, by its path there.
fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .build()
        .map(|entry| entry.unwrap().into_path());
    let file =
        |path: PathBuf| Some((path.strip_prefix(folder).unwrap().to_owned(), std::fs::read(path).ok()?));
    paths.filter_map(file).collect()
}

fn lines_of(backup: &Path) -> String {
    let mut lines = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(backup).unwrap()).read_to_string(&mut lines).unwrap();
    lines
}
