//! `footnote doctor`

use std::path::Path;

use anyhow::anyhow;
use serde::Serialize;
use tokio::runtime::Handle;

use super::Output;
use super::control::Running;
use super::output::Printout;
use crate::config::{Config, Flags, Settings};
use crate::engine::{Check, Health, check_collection};
use crate::service::{Service, check_ledger};
use crate::storage::require_room;
use crate::{discord, http};

#[derive(Serialize)]
struct Report {
    checks: Vec<Check>,
}

pub(super) async fn run(flags: &Flags, output: Output) -> anyhow::Result<Printout> {
    let checks = match Config::with_flags(flags) {
        Ok(Config(settings)) => check_all(&settings).await?,
        Err(error) => vec![Check::of("config", Err(error))],
    };
    let failed = checks.iter().filter(|check| check.status == Health::Failed).count();
    let failure = (failed > 0).then(|| format!("{failed} of the {} checks failed", checks.len()));
    Ok(Printout { failure, ..output.render(&Report { checks }, |report| describe(&report.checks))?.into() })
}

async fn check_all(settings: &Settings) -> anyhow::Result<Vec<Check>> {
    let mut checks = vec![Check::of("state", check_state(&settings.state()))];
    checks.extend(check_ledger(settings).await);
    checks.extend(check_discord(settings).await);
    checks.extend(settings.http.listen.map(|address| {
        Check::of("http", http::check_settings(&settings.http, address).map(|()| address.0.to_string()))
    }));
    for collection in settings.served() {
        let prefix = if collection.is_default_collection() {
            String::new()
        } else {
            format!("{}: ", collection.collection())
        };
        let runtime = Handle::current();
        let own = tokio::task::spawn_blocking(move || check_collection(&collection, &runtime)).await??;
        checks
            .extend(own.into_iter().map(|check| Check { name: format!("{prefix}{}", check.name), ..check }));
    }
    Ok(checks)
}

fn check_state(state: &Path) -> anyhow::Result<String> {
    Service::check_formats(state)?;
    let whole = std::path::absolute(state)?;
    let nearest = whole.ancestors().find(|folder| folder.exists()).unwrap_or(&whole);
    require_room(nearest)?;
    let holder = if Running::find(state)?.is_some() { ", held by a running Footnote" } else { "" };
    Ok(format!("{}{holder}", state.display()))
}

async fn check_discord(settings: &Settings) -> Vec<Check> {
    if settings.discord.token.is_none() && settings.http.listen.is_some() {
        return vec![Check::warning(
            "token",
            "there is none, so only `footnote serve` can run; set DISCORD_TOKEN for the bot",
        )];
    }
    let application = match discord::application(&settings.discord).await {
        Ok(application) => application,
        Err(error) => return vec![Check::of("token", Err(error))],
    };
    let intents = match (settings.discord.message_content, application.may_read_messages) {
        (true, false) => Err(anyhow!(
            "Message Content is off; turn it on at https://discord.com/developers/applications, under Bot, or \
             remove `discord.message_content`"
        )),
        (true, true) => Ok("Message Content is on".to_owned()),
        (false, _) => Ok("no privileged one is needed".to_owned()),
    };
    vec![
        Check::of("token", Ok(format!("it is that of {}", application.name))),
        Check::of("intents", intents),
        Check::of("bot", discord::check_settings(settings).map(|()| "its settings are complete".to_owned())),
    ]
}

pub(super) fn describe(checks: &[Check]) -> String {
    let line = |Check { name, status, detail }: &Check| {
        let status = match status {
            Health::Ok => "ok",
            Health::Warning => "warning",
            Health::Failed => "FAILED",
        };
        format!("{status:<8}{name}: {}\n", detail.replace('\n', "\n        "))
    };
    checks.iter().map(line).collect()
}
