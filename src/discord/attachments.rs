//! Fetches the logs, configs and screenshots that come with a question.

use std::time::Duration;

use anyhow::{Context, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use poise::serenity_prelude::Attachment;
use url::Url;

use super::render;
use crate::config::Discord;
use crate::document::encoding::decode;
use crate::locale::Phrase;
use crate::message::{self, Message};
use crate::service::{AskRequest, GuildContext, Surroundings};

const HOSTS: [&str; 2] = ["cdn.discordapp.com", "media.discordapp.net"];
const MOST_READ: usize = 3;
const TEXT_MEGABYTES: usize = 1;
const SCREENSHOT_MEGABYTES: usize = 5;
/// What every vision API takes.
const SCREENSHOT_TYPES: [&str; 3] = ["image/png", "image/jpeg", "image/webp"];
const TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Attachments {
    client: reqwest::Client,
    /// It is asked in place of Discord's hosts.
    stand_in: Option<Url>,
}

/// What was typed. Without any words it names the attachments, so that there is something to show and to store.
pub(super) fn question(
    title: Option<&str>,
    text: &str,
    attached: &[Attachment],
    longest: usize,
    request: &mut AskRequest,
) -> Message {
    let is_wordless = title.is_none() && text.trim().is_empty() && !attached.is_empty();
    (request.surroundings.is_wordless, request.surroundings.has_own_attachments) =
        (is_wordless, !attached.is_empty());
    let names: Vec<_> = attached.iter().map(|attachment| format!("📎 {}", attachment.filename)).collect();
    let text = if is_wordless { &names.join(" ") } else { text };
    Message::posted(title, text, longest)
}

impl Attachments {
    pub(super) fn new(settings: &Discord) -> anyhow::Result<Self> {
        let client = reqwest::Client::builder().timeout(TIMEOUT).redirect(reqwest::redirect::Policy::none());
        Ok(Self { client: client.build()?, stand_in: settings.url.as_deref().cloned() })
    }

    /// The asker's `earlier` ones fill the places that are left. They have been told of those already.
    pub(super) async fn read(
        &self,
        here: &GuildContext,
        own: &[Attachment],
        earlier: &[Attachment],
        into: &mut Surroundings,
    ) {
        let takes_screenshots = here.settings().llm.screenshots && here.settings().llm.url.is_some();
        for (position, attachment) in own.iter().chain(earlier).take(MOST_READ.max(own.len())).enumerate() {
            let is_image = attachment.content_type.as_deref().is_some_and(|kind| kind.starts_with("image/"));
            let read = match is_image {
                _ if position >= MOST_READ => Err(anyhow::anyhow!("there are too many")),
                true if !takes_screenshots => Err(anyhow::anyhow!("`llm.screenshots` is off")),
                true => self.screenshot(attachment).await.map(|image| into.screenshots.push(image.into())),
                false => self.text(attachment).await.map(|file| into.files.push(file)),
            };
            let Err(cause) = read else { continue };
            tracing::info!("an attachment was not read: {cause}");
            let notice = if is_image && position < MOST_READ {
                Phrase::new("notice-screenshot")
            } else {
                let name = render::file_name(&attachment.filename);
                Phrase::new("notice-attachment-unread")
                    .with("name", name)
                    .with("count", MOST_READ)
                    .with("megabytes", TEXT_MEGABYTES)
            };
            if position < own.len().min(MOST_READ + 1) && !into.notices.contains(&notice) {
                into.notices.push(notice);
            }
        }
    }

    async fn text(&self, attachment: &Attachment) -> anyhow::Result<message::Attachment> {
        let (bytes, name) = (self.fetch(attachment, TEXT_MEGABYTES).await?, attachment.filename.clone());
        tokio::task::spawn_blocking(move || Ok(message::Attachment::new(&name, &decode(&bytes)?))).await?
    }

    async fn screenshot(&self, attachment: &Attachment) -> anyhow::Result<String> {
        let kind = SCREENSHOT_TYPES.iter().find(|kind| attachment.content_type.as_deref() == Some(kind));
        let kind = kind.context("it is no PNG, JPEG or WebP")?;
        Ok(format!(
            "data:{kind};base64,{}",
            BASE64_STANDARD.encode(self.fetch(attachment, SCREENSHOT_MEGABYTES).await?)
        ))
    }

    async fn fetch(&self, attachment: &Attachment, megabytes: usize) -> anyhow::Result<Vec<u8>> {
        let (limit, too_large) = (megabytes << 20, format!("it has more than {megabytes} MB"));
        ensure!(attachment.size as usize <= limit, too_large);
        // Anyone who has an attachment's address can read it, so no error may hold that.
        let sent = self.client.get(self.address(&attachment.url)?).send().await;
        let (mut response, mut bytes) = (sent.map_err(reqwest::Error::without_url)?, Vec::new());
        ensure!(response.status().is_success(), "Discord answered {}", response.status());
        while let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? {
            bytes.extend(chunk);
            ensure!(bytes.len() <= limit, too_large);
        }
        Ok(bytes)
    }

    fn address(&self, given: &str) -> anyhow::Result<Url> {
        let url = Url::parse(given)?;
        let is_discords = url.scheme() == "https" && HOSTS.contains(&url.authority());
        let Some(mut stand_in) = self.stand_in.clone() else {
            return is_discords.then_some(url).context("it is not on Discord's hosts");
        };
        ensure!(is_discords || url.origin() == stand_in.origin(), "it is not on Discord's hosts");
        stand_in.set_path(url.path());
        stand_in.set_query(url.query());
        Ok(stand_in)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_discords_own_hosts_are_asked_and_never_beside_a_stand_in() {
        let of = |url: Option<&str>| {
            Attachments::new(&Discord { url: url.map(|url| url.parse().unwrap()), ..Discord::default() })
                .unwrap()
        };
        let (real, tested, file) =
            (of(None), of(Some("http://127.0.0.1:8000")), "https://cdn.discordapp.com/a/b.log?ex=1");
        assert_eq!(real.address(file).unwrap().as_str(), file);
        assert_eq!(tested.address(file).unwrap().as_str(), "http://127.0.0.1:8000/a/b.log?ex=1");
        for other in [
            "http://cdn.discordapp.com/a",
            "https://cdn.discordapp.com.example.org/a",
            "https://cdn.discordapp.com:8443/a",
            "https://cdn.discordapp.com@example.org/a",
        ] {
            assert!(real.address(other).is_err() && tested.address(other).is_err(), "{other}");
        }
    }
}
