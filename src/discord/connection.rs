//! Builds the serenity client, so that with `discord.url` set it can't reach the real Discord.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, anyhow, ensure};
use poise::serenity_prelude::{
    self as serenity, ApplicationFlags, ApplicationId, Client, ClientBuilder, GatewayError, GatewayIntents,
    Http, HttpBuilder, Permissions, StatusCode,
};
use url::Url;

use super::retry;
use crate::config::{Discord, Settings};

/// What the bot needs where it is asked, which is all that the invitation asks for.
pub(super) const IN_A_CHANNEL: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::SEND_MESSAGES)
    .union(Permissions::EMBED_LINKS)
    .union(Permissions::ATTACH_FILES)
    .union(Permissions::ADD_REACTIONS)
    .union(Permissions::READ_MESSAGE_HISTORY)
    .union(Permissions::CREATE_PUBLIC_THREADS)
    .union(Permissions::SEND_MESSAGES_IN_THREADS);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(20);
const WHERE_TOKENS_ARE: &str =
    "open your application at https://discord.com/developers/applications, choose Bot, then Reset Token";

pub(super) async fn client(
    settings: &Settings,
    framework: impl serenity::Framework + 'static,
) -> anyhow::Result<Client> {
    let (intents, settings) = (intents(settings), &settings.discord);
    let http = http(settings)?;
    let gateway =
        retry::once(http.get_gateway()).await.map_err(explain).with_context(|| match &settings.url {
            Some(url) => format!(
                "the Discord API at {} gave no gateway; check FOOTNOTE_DISCORD_URL or `discord.url`",
                url.origin().ascii_serialization()
            ),
            None => "Discord can't be reached; check the network".to_owned(),
        })?;
    check_gateway(settings, &gateway.url)?;
    let client =
        retry::once(ClientBuilder::new_with_http(http, intents).framework(framework).into_future()).await?;
    // The builder asks for the gateway again, and silently takes the real one if that fails.
    *client.ws_url.lock().await = gateway.url;
    Ok(client)
}

/// Without Message Content, the only text that arrives is that of a mention or a direct message.
fn intents(settings: &Settings) -> GatewayIntents {
    let mut intents = GatewayIntents::GUILD_MESSAGES;
    intents.set(GatewayIntents::DIRECT_MESSAGES, settings.takes_dms());
    // Learning from a forum takes the changes to its threads and its permissions too.
    intents.set(GatewayIntents::MESSAGE_CONTENT | GatewayIntents::GUILDS, settings.discord.message_content);
    intents
}

/// What Discord knows of the token's application.
pub(crate) struct Application {
    pub name: String,
    pub may_read_messages: bool,
}

pub(crate) async fn application(settings: &Discord) -> anyhow::Result<Application> {
    let found = match retry::once(http(settings)?.get_current_application_info()).await {
        Err(error @ serenity::Error::Http(serenity::HttpError::Request(_))) => {
            return Err(explain(error)
                .context("Discord can't be reached; check the network and FOOTNOTE_DISCORD_URL"));
        }
        found => found.map_err(explain)?,
    };
    let intent =
        ApplicationFlags::GATEWAY_MESSAGE_CONTENT | ApplicationFlags::GATEWAY_MESSAGE_CONTENT_LIMITED;
    Ok(Application {
        name: found.name,
        may_read_messages: found.flags.is_some_and(|flags| flags.intersects(intent)),
    })
}

pub(super) fn is_not_found(error: &serenity::Error) -> bool {
    matches!(error, serenity::Error::Http(error) if error.status_code() == Some(StatusCode::NOT_FOUND))
}

pub(super) fn token(settings: &Discord) -> anyhow::Result<&str> {
    let token = settings.token.as_ref().map(|token| token.expose()).filter(|token| !token.is_empty());
    token.with_context(|| format!("the bot has no token; set DISCORD_TOKEN. To get one, {WHERE_TOKENS_ARE}"))
}

fn http(settings: &Discord) -> anyhow::Result<Http> {
    http_over(reqwest::Client::builder(), settings)
}

/// An interaction's responses count against no limit of the bot's. serenity's limiter would put those of all
/// interactions in one queue, where a single 429 holds up everyone.
pub(super) fn for_interactions(client: reqwest::ClientBuilder, settings: &Discord) -> anyhow::Result<Http> {
    let mut http = http_over(client, settings)?;
    http.ratelimiter = None;
    Ok(http)
}

fn http_over(client: reqwest::ClientBuilder, settings: &Discord) -> anyhow::Result<Http> {
    let client = client.use_rustls_tls().timeout(REQUEST_TIMEOUT).redirect(reqwest::redirect::Policy::none());
    let builder = HttpBuilder::new(token(settings)?).client(client.build()?);
    let mut http = match &settings.url {
        // serenity's rate limiter ignores the proxy, and sends to the real Discord.
        Some(url) => builder.proxy(url.as_str()).ratelimiter_disabled(true).build(),
        None => builder.build(),
    };
    if let Some(limiter) = &mut http.ratelimiter {
        limiter.set_ratelimit_callback(Box::new(|limit| {
            // The rest of a path can be an interaction's token.
            let route = limit
                .path
                .split('/')
                .skip_while(|part| *part != "v10")
                .skip(1)
                .take(2)
                .collect::<Vec<_>>()
                .join("/");
            tracing::warn!(
                route,
                "Discord's rate limit holds requests up for {:.1} s",
                limit.timeout.as_secs_f64()
            );
        }));
    }
    Ok(http)
}

fn check_gateway(settings: &Discord, gateway: &str) -> anyhow::Result<()> {
    let url = Url::parse(gateway).ok().filter(|url| matches!(url.scheme(), "ws" | "wss"));
    let url = url.with_context(|| {
        format!("the Discord API gave {gateway:?} as its gateway, which is no WebSocket URL")
    })?;
    let host = format!(".{}", url.host_str().unwrap_or_default().trim_end_matches('.'));
    let is_real =
        [".discord.gg", ".discord.com", ".discordapp.com"].iter().any(|domain| host.ends_with(domain));
    ensure!(
        settings.url.is_none() || !is_real,
        "the server at FOOTNOTE_DISCORD_URL points to the real Discord's gateway, {gateway}, which is never \
         contacted while that is set; have it name a gateway of its own, or unset it"
    );
    Ok(())
}

/// Names the fix for the errors that an operator can mend.
pub(super) fn explain(error: serenity::Error) -> anyhow::Error {
    let is_bad_token = match &error {
        serenity::Error::Gateway(error) => matches!(error, GatewayError::InvalidAuthentication),
        serenity::Error::Http(error) => error.status_code() == Some(StatusCode::UNAUTHORIZED),
        _ => false,
    };
    if is_bad_token {
        return anyhow!(
            "Discord refused the token. DISCORD_TOKEN must be the bot's token, not the client secret or the \
             public key; to get a new one, {WHERE_TOKENS_ARE}"
        );
    }
    if matches!(error, serenity::Error::Gateway(GatewayError::DisallowedGatewayIntents)) {
        return anyhow!(
            "Discord refused the Message Content intent. Turn it on at https://discord.com/developers/applications, \
             under Bot, or remove `discord.message_content`"
        );
    }
    anyhow!(describe(&error))
}

/// serenity's errors repeat their source's text, and leave out the HTTP status.
pub(super) fn describe(error: &serenity::Error) -> String {
    match error {
        serenity::Error::Http(refusal @ serenity::HttpError::UnsuccessfulRequest(response)) => {
            format!("Discord answered {}: {refusal}", response.status_code)
        }
        // Only the root cause: the layers above it print the URL, which holds the interaction's token.
        serenity::Error::Http(serenity::HttpError::Request(request)) => {
            let causes = std::iter::successors(std::error::Error::source(request), |cause| cause.source());
            causes
                .last()
                .map_or("the request failed".to_owned(), |cause| format!("the request failed: {cause}"))
        }
        other => other.to_string(),
    }
}

pub(super) fn invite_link(application: ApplicationId) -> String {
    format!(
        "https://discord.com/oauth2/authorize?client_id={application}&scope=bot+applications.commands&permissions={}",
        IN_A_CHANNEL.bits()
    )
}

/// serenity's rate limiter keeps an entry for every interaction, and never drops one.
pub(super) async fn forget_idle_routes(http: &Http) {
    let Some(limiter) = &http.ratelimiter else { return };
    let now = SystemTime::now();
    limiter.routes().write().await.retain(|_, route| {
        Arc::strong_count(route) > 1
            || route.try_lock().is_ok_and(|route| route.reset().is_some_and(|reset| reset > now))
    });
}

#[cfg(test)]
mod limiter_tests;

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(url: Option<&str>) -> Discord {
        Discord {
            token: "token".parse().ok(),
            url: url.map(|url| url.parse().unwrap()),
            ..Discord::default()
        }
    }

    #[test]
    fn a_stand_in_turns_off_the_limiter_that_would_bypass_it() {
        let proxied = http(&settings(Some("http://127.0.0.1:8000"))).unwrap();
        assert!(proxied.ratelimiter.is_none());
        assert_eq!(proxied.proxy.as_deref(), Some("http://127.0.0.1:8000/"));
        assert!(http(&settings(None)).unwrap().ratelimiter.is_some());
    }

    #[test]
    fn a_stand_in_may_not_name_the_real_gateway() {
        let proxied = settings(Some("http://127.0.0.1:8000"));
        for real in
            ["wss://gateway.discord.gg", "wss://Gateway-us-east1-b.Discord.gg.:443/", "wss://discord.com"]
        {
            assert!(check_gateway(&proxied, real).unwrap_err().to_string().contains("real Discord"));
            assert!(check_gateway(&settings(None), real).is_ok());
        }
        assert!(check_gateway(&proxied, "ws://127.0.0.1:8001").is_ok());
        assert!(check_gateway(&proxied, "").is_err());
    }
}
