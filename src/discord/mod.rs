//! The Discord bot: turns an interaction into a service call, and the result into a message.

mod alerts;
mod answering;
mod attachments;
mod backtesting;
mod calibrating;
mod commands;
mod connection;
mod control;
mod error_hook;
mod events;
mod failure;
mod forums;
mod gateway;
mod jobs;
mod lookups;
mod messages;
mod post;
mod readers;
mod render;
mod respond;
mod retry;
mod review_channel;
mod setup;
mod shutdown;
mod staff;

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::time::Duration;

use anyhow::{Context as _, anyhow, bail};
use poise::serenity_prelude::{ApplicationId, Command, CreateCommand, Http};
use tokio::sync::oneshot;

use crate::config::Settings;
use crate::locale::{Language, Wording};
use crate::service::{Place, Service};
pub(crate) use connection::application;
use failure::Failure;
use lookups::Lookups;
use render::Voice;
use shutdown::InFlight;
pub(crate) use shutdown::stop_signal;

const LOGIN_TIMEOUT: Duration = Duration::from_secs(60);

/// What every handler shares.
struct Bot {
    service: Arc<Service>,
    wording: Wording,
    /// For responses to interactions, which wait in no queue.
    responder: Http,
    attachments: attachments::Attachments,
    message_locks: messages::MessageLocks,
    lookups: Lookups,
    forums: forums::Forums,
    in_flight: InFlight,
    /// How many times a shard has logged in.
    logins: AtomicU32,
}

impl Bot {
    fn voice(&self, language: Language) -> Voice<'_> {
        Voice { wording: &self.wording, language }
    }

    /// For someone whose own language we don't know or don't have.
    fn language_in(&self, place: Place) -> Language {
        self.service.settings_in(place).reply_language()
    }
}

type Context<'a> = poise::ApplicationContext<'a, Arc<Bot>, Failure>;

/// Refuses settings that the bot can't run with. It is instant, so call it before indexing.
pub(crate) fn check_settings(settings: &Settings) -> anyhow::Result<()> {
    connection::token(&settings.discord)?;
    commands::all(settings, &settings.load_wording()?).map(drop)
}

/// A site's own config can give the link, so this is known only once the documents have been read.
fn require_help_url(service: &Service) -> anyhow::Result<()> {
    let Some(collection) = service.without_help_url() else { return Ok(()) };
    let whose = if collection.is_default_collection() {
        String::new()
    } else {
        format!(" in the collection {}", collection.collection())
    };
    bail!(
        "the bot needs a link to give when it has no answer{whose}; set FOOTNOTE_DOCS_URL or `docs_url` to \
         where the documents are published, or `support_url` to where people can get help"
    )
}

/// Answers interactions until `stop` resolves, or Discord turns the bot away.
pub(crate) async fn run(
    service: Arc<Service>,
    stop: impl Future<Output = ()>,
    set_online: impl Fn(bool),
) -> anyhow::Result<()> {
    require_help_url(&service)?;
    let settings = service.settings();
    let wording = settings.load_wording()?;
    let commands = commands::all(settings, &wording)?;
    let definitions = commands::definitions(&commands);
    let bot = Arc::new(Bot {
        service: service.clone(),
        wording,
        responder: connection::for_interactions(reqwest::Client::builder(), &settings.discord)?,
        attachments: attachments::Attachments::new(&settings.discord)?,
        message_locks: messages::MessageLocks::default(),
        lookups: Lookups::default(),
        forums: forums::Forums::default(),
        in_flight: InFlight::default(),
        logins: AtomicU32::new(0),
    });
    let (logged_in, login) = oneshot::channel();

    let mut stop = std::pin::pin!(stop);
    let connect = async {
        let client = connection::client(settings, framework(commands, bot.clone(), logged_in)).await?;
        anyhow::Ok((gateway::wait_for_turn(&client.http, &settings.discord).await?, client))
    };
    let (range, mut client) = tokio::select! {
        connected = connect => connected?,
        () = &mut stop => return Ok(()),
    };
    let (http, shards) = (client.http.clone(), client.shard_manager.clone());
    let attend = async {
        introduce(&http, login, definitions).await?;
        match jobs::for_ever(&bot, &http, range).await {}
    };
    let outcome = tokio::select! {
        // serenity takes the end of the range as part of it.
        ended = client.start_shard_range(range.first..range.last, range.total) => ended.map_err(connection::explain),
        failed = gateway::watch(&http, &shards, &bot.logins, range, set_online) => failed,
        failed = attend => failed,
        () = stop => Ok(()),
    };
    tracing::info!("stopping");
    shutdown::wind_down(&shards, &bot.in_flight).await;
    outcome
}

struct Login {
    name: String,
    application: ApplicationId,
}

fn framework(
    commands: Vec<commands::Command>,
    bot: Arc<Bot>,
    logged_in: oneshot::Sender<Login>,
) -> poise::Framework<Arc<Bot>, Failure> {
    let options = poise::FrameworkOptions {
        commands,
        on_error: |error| Box::pin(error_hook::report(error)),
        event_handler: |framework, event| Box::pin(events::handle(framework, event)),
        prefix_options: poise::PrefixFrameworkOptions { mention_as_prefix: false, ..Default::default() },
        initialize_owners: false,
        ..Default::default()
    };
    // poise holds every interaction until this returns, and for ever if it fails, so it does no work.
    poise::Framework::new(options, move |_, ready, _| {
        bot.responder.set_application_id(ready.application.id);
        logged_in.send(Login { name: ready.user.name.clone(), application: ready.application.id }).ok();
        Box::pin(async { Ok(bot) })
    })
}

/// Once logged in, registers the commands and prints the invite link.
async fn introduce(
    http: &Http,
    login: oneshot::Receiver<Login>,
    commands: Vec<CreateCommand>,
) -> anyhow::Result<()> {
    let Login { name, application } = tokio::time::timeout(LOGIN_TIMEOUT, login).await.map_err(|_| {
        anyhow!(
            "Discord's gateway did not answer within a minute; check that this machine may open WebSockets"
        )
    })??;
    retry::patiently(|| Command::set_global_commands(http, commands.clone()))
        .await
        .map_err(connection::explain)
        .context("the commands could not be registered")?;
    let invite = connection::invite_link(application);
    // A closed stdout is no reason to stop answering.
    writeln!(std::io::stdout(), "{name} is online. Add it to a server with this link:\n{invite}").ok();
    Ok(())
}
