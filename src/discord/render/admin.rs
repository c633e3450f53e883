//! What `/admin reload`, `/admin status` and `/admin set` show.

use std::time::UNIX_EPOCH;

use poise::serenity_prelude::CreateEmbed;

use super::card::{self, Card};
use super::{Voice, fit, markdown};
use crate::config::Policy;
use crate::engine::ReloadReport;
use crate::locale::Phrase;
use crate::service::{GuildContext, Overview};

const KEPT_FOR_SUMMARY: usize = 700;
const PATH_LIMIT: usize = 120;
const REASON_LIMIT: usize = 400;

pub(in crate::discord) fn reload(voice: Voice, report: &ReloadReport) -> CreateEmbed {
    let pages = |pages: &[String]| pages.iter().map(|page| path(page)).collect::<Vec<_>>();
    let skipped =
        report.skipped.iter().map(|skipped| format!("{}: {}", path(&skipped.page), reason(&skipped.reason)));
    let lists = [
        ("reload-warnings", report.warnings.iter().map(|warning| reason(warning)).collect()),
        ("reload-added", pages(&report.added)),
        ("reload-changed", pages(&report.changed)),
        ("reload-removed", pages(&report.removed)),
        ("reload-skipped", skipped.collect()),
    ];
    let summary = Phrase::new("reload-summary")
        .with("added", report.added.len())
        .with("changed", report.changed.len())
        .with("removed", report.removed.len())
        .with("skipped", report.skipped.len())
        .with("unchanged", report.unchanged)
        .with("passages", report.passages)
        .with("embedded", report.embedded);
    let rebuilt = report.rebuilt.iter().map(|why| Phrase::new("reload-rebuilt").with("reason", reason(why)));
    let description: Vec<_> =
        [summary].into_iter().chain(rebuilt).map(|message| voice.say(message)).collect();

    let card = titled(voice, "reload-title", &report.problems);
    let card = lists
        .iter()
        .fold(card, |card, (name, lines)| card.field(*name, |room| card::list(voice, lines, room)));
    card.finish(|_| description.join("\n"))
}

pub(in crate::discord) fn status(voice: Voice, overview: &Overview) -> CreateEmbed {
    let Overview { here, status, reviews, threads, llm_spending } = overview;
    let model = |name: Option<&String>| name.map_or_else(|| voice.say("status-none"), |name| path(name));
    let indexed = match status.indexed_at.and_then(|time| time.duration_since(UNIX_EPOCH).ok()) {
        // Discord shows this in the reader's own language and time zone.
        Some(time) => format!("<t:{}:R>", time.as_secs()),
        None => voice.say("status-never"),
    };
    let policy = match status.policy {
        Policy::Calibrated => "calibrated",
        Policy::Similarity => "similarity",
    };
    let index = Phrase::new("status-index")
        .with("collection", path(here.settings().collection()))
        .with("reviews", reviews)
        .with("pages", status.pages)
        .with("passages", status.passages)
        .with("indexed", indexed)
        .with("waiting", status.waiting);
    let models = Phrase::new("status-models")
        .with("embedder", path(&status.embedder))
        .with("reranker", model(status.reranker.as_ref()))
        .with("llm", model(status.llm.as_ref()));
    let deciding = Phrase::new("status-deciding")
        .with("policy", markdown::code(policy))
        .with("threshold", here.threshold())
        .with("calibration", reason(&voice.say(status.calibration.clone())));
    let budget = llm_spending
        .map(|(calls, budget)| Phrase::new("status-budget").with("calls", calls).with("budget", budget));
    titled(voice, "status-title", &status.problems)
        .footer(concat!("Footnote ", env!("CARGO_PKG_VERSION")))
        .field("heading-models", |_| {
            [models].into_iter().chain(budget).map(|line| voice.say(line)).collect::<Vec<_>>().join("\n")
        })
        .field("heading-deciding", |_| voice.say(deciding))
        .field("settings-title", |_| guild_settings(voice, here))
        .finish(|_| {
            let threads = (!here.guild.source_forums.is_empty())
                .then(|| Phrase::new("status-threads").with("threads", threads));
            [index].into_iter().chain(threads).map(|line| voice.say(line)).collect::<Vec<_>>().join("\n")
        })
}

pub(in crate::discord) fn settings(voice: Voice, here: &GuildContext) -> CreateEmbed {
    let colour = if here.guild.paused { card::AMBER } else { card::GREEN };
    Card::new(voice, colour, KEPT_FOR_SUMMARY).title("settings-title").finish(|_| guild_settings(voice, here))
}

/// A mention in an embed shows the name and pings nobody.
fn guild_settings(voice: Voice, here: &GuildContext) -> String {
    let mentions = |sign: &str, ids: Vec<&u64>, if_empty: &'static str| {
        let mentions: Vec<_> = ids.iter().map(|id| format!("<{sign}{id}>")).collect();
        if ids.is_empty() { voice.say(if_empty) } else { mentions.join(" ") }
    };
    let guild = &here.guild;
    let settings = Phrase::new("settings-list")
        .with("state", voice.say(if guild.paused { "settings-paused" } else { "settings-answering" }))
        .with("threshold", here.threshold())
        .with("review", mentions("#", guild.review_channel.iter().collect(), "status-none"))
        .with("staff", mentions("@&", guild.staff_role.iter().collect(), "status-none"))
        .with("forums", mentions("#", guild.forums.iter().collect(), "status-none"))
        .with("channels", mentions("#", guild.channels.iter().collect(), "settings-all"))
        .with("roles", mentions("@&", guild.roles.iter().collect(), "settings-all"));
    let source = |forum: &u64| {
        let id = if here.is_open(*forum) { "settings-source" } else { "settings-source-closed" };
        Phrase::new(id).with("forum", format!("<#{forum}>"))
    };
    let lines = [settings].into_iter().chain(guild.source_forums.keys().map(source));
    lines.map(|line| voice.say(line)).collect::<Vec<_>>().join("\n")
}

fn titled<'a>(voice: Voice<'a>, title: &'static str, problems: &[String]) -> Card<'a> {
    let colour = if problems.is_empty() { card::GREEN } else { card::AMBER };
    let problems: Vec<_> = problems.iter().map(|problem| format!("⚠️ {}", reason(problem))).collect();
    let card = Card::new(voice, colour, KEPT_FOR_SUMMARY).title(title);
    card.field("heading-problems", |room| card::list(voice, &problems, room))
}

fn path(name: &str) -> String {
    fit::marked_up(name, PATH_LIMIT, markdown::code)
}

fn reason(text: &str) -> String {
    fit::marked_up(text, REASON_LIMIT, markdown::prose)
}
