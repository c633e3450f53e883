//! Fetches a model from the Hugging Face hub into the cache.
//!
//! The `hf-hub` crate would add some 90 crates and a C build of TLS for what is four plain GETs.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};
use backon::BlockingRetryable;
use reqwest::StatusCode;
use reqwest::blocking::{Client, RequestBuilder};
use reqwest::header::RANGE;

use super::catalogue;
use super::encoder::Pooling;
use super::integrity::{self, WEIGHTS};
use crate::config;
use crate::progress::Progress;

/// For each read, not for the whole download.
const STALL_TIMEOUT: Duration = Duration::from_secs(120);
const RETRY_DELAYS: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];

pub(super) fn cache(settings: &config::Models) -> Option<PathBuf> {
    settings.cache.clone().or_else(|| Some(dirs::cache_dir()?.join("footnote/models")))
}

/// The folder that holds the model, downloaded first if it is missing or damaged.
pub(super) fn fetch(settings: &config::Models, name: &str, revision: &str) -> anyhow::Result<PathBuf> {
    let cache =
        cache(settings).context("there is no home folder to keep models in; set FOOTNOTE_MODEL_CACHE")?;
    let folder = cache.join(name).join(revision);
    let faulty = integrity::faulty(&folder, pinned_checksum(name, revision));
    if faulty.is_empty() {
        return Ok(folder);
    }
    let damage = folder
        .join(WEIGHTS)
        .exists()
        .then(|| format!("{} in {} is damaged", faulty.join(" and "), folder.display()));
    std::fs::create_dir_all(&folder).with_context(|| {
        format!("{} can't be created; set FOOTNOTE_MODEL_CACHE to a writable folder", folder.display())
    })?;
    let hub =
        settings.hub_url.as_ref().map_or("https://huggingface.co", |url| url.as_str().trim_end_matches('/'));
    match &damage {
        Some(damage) => tracing::warn!("{damage}, and is downloaded again"),
        None => tracing::info!("downloading {name} into {}", cache.display()),
    }
    download(settings, &format!("{hub}/{name}/resolve/{revision}"), name, revision, &folder).with_context(
        || {
            format!(
                "{}{name} can't be downloaded; check the name, the network and HF_ENDPOINT, \
             or fetch it elsewhere and name its folder under [models]",
                damage.map(|damage| damage + ", and ").unwrap_or_default()
            )
        },
    )?;
    Ok(folder)
}

fn pinned_checksum(name: &str, revision: &str) -> Option<&'static str> {
    catalogue::pin(name).filter(|pin| pin.revision == revision).map(|pin| pin.weights_sha256)
}

fn download(
    settings: &config::Models,
    base: &str,
    name: &str,
    revision: &str,
    folder: &Path,
) -> anyhow::Result<()> {
    // Processes that share the cache take turns, and the later ones find the model there.
    let turn = File::create(folder.join(".lock"))?;
    turn.lock()?;
    let checksum = pinned_checksum(name, revision);
    let faulty = integrity::faulty(folder, checksum);
    let client = Client::builder()
        .connect_timeout(Duration::from_secs(15))
        .timeout(STALL_TIMEOUT)
        .no_gzip()
        .build()?;
    for file in faulty {
        let request = || {
            let request = client.get(format!("{base}/{file}"));
            settings.hub_token.iter().fold(request, |request, token| request.bearer_auth(token.expose()))
        };
        let path = folder.join(file);
        let part = path.with_added_extension("part");
        std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
        // A commit's files never change, but a branch's may have since the first half arrived.
        match receive_patiently(request, name, &part, revision.len() == 40) {
            Err(error) if file == Pooling::FILE && is_absent(&error) => continue,
            received => received?,
        }
        // Without a `Content-Length`, a download that was cut short looks finished.
        if !integrity::is_whole(&part, file, checksum) {
            std::fs::remove_file(&part)?;
            bail!("{file} arrived cut short or damaged");
        }
        std::fs::rename(part, path)?;
    }
    integrity::write_record(folder)
}

fn receive_patiently(
    request: impl Fn() -> RequestBuilder,
    name: &str,
    part: &Path,
    may_resume: bool,
) -> anyhow::Result<()> {
    let is_final = |error: &anyhow::Error| {
        status_of(error)
            .is_some_and(|status| status.is_client_error() && status != StatusCode::TOO_MANY_REQUESTS)
    };
    (|| receive(request(), name, part, may_resume))
        .retry(RETRY_DELAYS.into_iter())
        .when(|error| !is_final(error))
        .call()
}

fn receive(request: RequestBuilder, name: &str, part: &Path, may_resume: bool) -> anyhow::Result<()> {
    let had = part.metadata().map_or(0, |metadata| if may_resume { metadata.len() } else { 0 });
    let response = if had > 0 { request.header(RANGE, format!("bytes={had}-")) } else { request }.send()?;
    if had > 0 && response.status() == StatusCode::RANGE_NOT_SATISFIABLE {
        // All of it had arrived.
        return Ok(());
    }
    let mut response = response.error_for_status()?;
    let mut file = File::options().create(true).write(true).truncate(false).open(part)?;
    file.set_len(if response.status() == StatusCode::PARTIAL_CONTENT { had } else { 0 })?;
    file.seek(SeekFrom::End(0))?;
    let mut progress = Progress::bytes(format!("downloading {name}"), response.content_length().unwrap_or(0));
    let mut buffer = vec![0; 1 << 16];
    while let length @ 1.. = response.read(&mut buffer).context("the download was cut short")? {
        file.write_all(&buffer[..length])?;
        progress.advance(length);
    }
    Ok(file.sync_all()?)
}

fn status_of(error: &anyhow::Error) -> Option<StatusCode> {
    error.downcast_ref::<reqwest::Error>()?.status()
}

fn is_absent(error: &anyhow::Error) -> bool {
    matches!(status_of(error), Some(StatusCode::NOT_FOUND | StatusCode::FORBIDDEN))
}
