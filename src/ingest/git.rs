//! A git repository, through the `git` program so that the operator's keys and credential helpers work.

use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context as _, bail, ensure};

use super::checkout::Checkout;
use super::{Context, Harvest, folder, limits};
use crate::config::{Repository, Source};

pub(super) fn read(repository: &Repository, source: &Source, context: &Context) -> anyhow::Result<Harvest> {
    let url = repository.public_url();
    let identity = blake3::hash(format!("{url} {:?}", repository.branch).as_bytes());
    let folder = context.cache.join("git").join(&identity.to_hex()[..16]);
    let (mut repository, mut first_error) = (repository.clone(), None);
    while let Err(error) = update(&repository, &folder) {
        // In a browser's address, nothing tells where a branch such as release/2.x ends and the folder begins.
        let mut names = repository.subfolder.iter();
        match (&repository.branch, names.next()) {
            (Some(branch), Some(name)) if error.to_string().contains("couldn't find remote ref") => {
                repository.branch = Some(format!("{branch}/{}", name.display()));
                repository.subfolder = names.as_path().to_owned();
                first_error.get_or_insert(error);
            }
            _ => {
                let advice = format!("{url} can't be fetched; check `git`, `branch` and the access to it");
                return Err(first_error.unwrap_or(error).context(advice));
            }
        }
    }
    let checkout = Checkout::new(folder.canonicalize()?, &url, repository.branch.as_deref());
    let root = checkout
        .folder
        .join(&repository.subfolder)
        .canonicalize()
        .ok()
        .filter(|root| root.starts_with(&checkout.folder));
    let root = root.with_context(|| {
        format!("{url} has no folder {}; check `subfolder`", repository.subfolder.display())
    })?;
    folder::read(&root, Some(&checkout), source, context)
}

fn update(repository: &Repository, folder: &Path) -> anyhow::Result<()> {
    let remote = if repository.url.contains(':') {
        repository.url.clone()
    } else {
        std::path::absolute(&repository.url)?.display().to_string()
    };
    let branch = repository.branch.as_deref().unwrap_or("HEAD");
    let fetch = || {
        std::fs::create_dir_all(folder)?;
        run(folder, &["init", "--quiet"])?;
        run(
            folder,
            &["fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", &remote, branch],
        )?;
        run(folder, &["checkout", "--quiet", "--force", "--detach", "FETCH_HEAD"])
    };
    // A run that was killed leaves its locks behind, and git then refuses the clone for ever.
    if ["index.lock", "shallow.lock", "HEAD.lock", "config.lock"]
        .iter()
        .any(|lock| folder.join(".git").join(lock).exists())
    {
        std::fs::remove_dir_all(folder)?;
    }
    fetch().map_err(|error| {
        anyhow::anyhow!(regex!(r"://[^\s/]*@").replace_all(&format!("{error:#}"), "://").into_owned())
    })
}

fn run(folder: &Path, arguments: &[&str]) -> anyhow::Result<()> {
    // A file can't fill up and stall the child, as an unread pipe would.
    let mut errors = tempfile::tempfile_in(folder)?;
    let mut command = Command::new("git");
    command.args([
        "-c",
        "core.hooksPath=/dev/null",
        "-c",
        "gc.autoDetach=false",
        "-c",
        "http.lowSpeedLimit=1",
        "-c",
        "http.lowSpeedTime=60",
    ]);
    command.args(arguments).current_dir(folder).env("GIT_TERMINAL_PROMPT", "0").env("LC_ALL", "C");
    // Set when we are run from a git hook, these would turn the checkout on the operator's own repository.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"] {
        command.env_remove(variable);
    }
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(errors.try_clone()?);
    let mut child = command.spawn().context("git can't be run; install it")?;
    let started = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if started.elapsed() > limits::GIT_TIME {
            child.kill()?;
            child.wait()?;
            bail!("git took longer than {} seconds", limits::GIT_TIME.as_secs());
        }
        std::thread::sleep(Duration::from_millis(10));
    };
    let mut said = Vec::new();
    errors.rewind()?;
    errors.take(2000).read_to_end(&mut said)?;
    ensure!(
        status.success(),
        "git says: {}",
        String::from_utf8_lossy(&said).lines().next().unwrap_or("nothing")
    );
    Ok(())
}
