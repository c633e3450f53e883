//! Fetches a model from the Hugging Face hub into the cache.
//!
//! The `hf-hub` crate would add some 90 crates and a C build of TLS for what is four plain GETs.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use reqwest::StatusCode;
use reqwest::blocking::{Client, Response};
use sha2::{Digest, Sha256};

use super::catalogue;
use crate::config;
use crate::progress::Progress;

pub(super) const WEIGHTS: &str = "model.safetensors";
const POOLING: &str = "1_Pooling/config.json";
/// For each read, not for the whole download.
const STALL_TIMEOUT: Duration = Duration::from_secs(120);

/// The folder that holds the model, downloaded first if need be.
pub(super) fn fetch(settings: &config::Models, name: &str, revision: &str) -> anyhow::Result<PathBuf> {
    let cache = settings.cache.clone().or_else(|| Some(dirs::cache_dir()?.join("footnote/models")));
    let cache = cache.context("there is no home folder to keep models in; set FOOTNOTE_MODEL_CACHE")?;
    let folder = cache.join(name).join(revision);
    // The weights arrive last, so they mark a whole model.
    if folder.join(WEIGHTS).is_file() {
        return Ok(folder);
    }
    std::fs::create_dir_all(&folder).with_context(|| {
        format!("{} can't be created; set FOOTNOTE_MODEL_CACHE to a writable folder", folder.display())
    })?;
    let hub =
        settings.hub_url.as_ref().map_or("https://huggingface.co", |url| url.as_str().trim_end_matches('/'));
    tracing::info!("downloading {name} into {}", cache.display());
    download(settings, &format!("{hub}/{name}/resolve/{revision}"), name, revision, &folder).with_context(
        || {
            format!(
                "{name} can't be downloaded; check the name, the network and HF_ENDPOINT, \
             or fetch it elsewhere and name its folder under [models]"
            )
        },
    )?;
    Ok(folder)
}

fn download(
    settings: &config::Models,
    base: &str,
    name: &str,
    revision: &str,
    folder: &Path,
) -> anyhow::Result<()> {
    let client = Client::builder()
        .connect_timeout(Duration::from_secs(15))
        .timeout(STALL_TIMEOUT)
        .no_gzip()
        .build()?;
    let checksum = catalogue::pin(name).filter(|pin| pin.revision == revision).map(|pin| pin.weights_sha256);
    for file in ["config.json", "tokenizer.json", POOLING, WEIGHTS] {
        let mut request = client.get(format!("{base}/{file}"));
        if let Some(token) = &settings.hub_token {
            request = request.bearer_auth(token.expose());
        }
        let response = request.send()?;
        if file == POOLING && matches!(response.status(), StatusCode::NOT_FOUND | StatusCode::FORBIDDEN) {
            continue;
        }
        let checksum = checksum.filter(|_| file == WEIGHTS);
        save(response.error_for_status()?, name, &folder.join(file), checksum)?;
    }
    Ok(())
}

fn save(mut response: Response, name: &str, path: &Path, checksum: Option<&str>) -> anyhow::Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    // A cache is often filled by one user and read by another.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644));
    let mut file = builder.tempfile_in(folder)?;
    let mut progress = Progress::bytes(format!("downloading {name}"), response.content_length().unwrap_or(0));
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    while let length @ 1.. = response.read(&mut buffer).context("the download was cut short")? {
        file.write_all(&buffer[..length])?;
        hasher.update(&buffer[..length]);
        progress.advance(length);
    }
    let digest: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    ensure!(
        checksum.is_none_or(|expected| expected == digest),
        "the weights that arrived don't have the expected checksum"
    );
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
