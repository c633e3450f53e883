//! Writes a first config file.

use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, bail};

use crate::config::{Config, DEFAULT_FILE, Flags, Location, Source};

const EXAMPLE: &str = include_str!("../../footnote.example.toml");
const OPENING: &str =
    "# Footnote's settings. `footnote doctor` checks them, and docs/configuration.md describes them all.\n";

pub(super) fn run(flags: &Flags) -> anyhow::Result<String> {
    let file = flags.config.as_deref().unwrap_or(Path::new(DEFAULT_FILE));
    let text = starter(flags, file)?;
    Config::from_toml(&text)?;
    let name = file.display();
    match std::fs::File::create_new(file) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{name} already exists, and was left as it is; name another file with --config")
        }
        created => created
            .and_then(|mut created| created.write_all(text.as_bytes()))
            .with_context(|| format!("{name} can't be written"))?,
    }
    Ok(format!("Wrote {name}. Edit it, then run `footnote doctor`."))
}

/// The example file, with no key set but those that were given as flags.
fn starter(flags: &Flags, file: &Path) -> anyhow::Result<String> {
    // The flags' paths count from here, and the file's from its own folder.
    let is_here = file.parent().is_none_or(|folder| folder.as_os_str().is_empty());
    let path = |path: &Path| -> anyhow::Result<String> {
        Ok(if is_here { path.to_owned() } else { std::path::absolute(path)? }.display().to_string())
    };
    let docs = |docs: &String| match Source::from_shorthand(docs)?.location {
        Location::Path(folder) => path(&folder),
        _ => Ok(docs.clone()),
    };
    let given = [
        ("docs", flags.docs.as_ref().map(docs).transpose()?.map(toml::Value::from)),
        ("state", flags.state.as_deref().map(path).transpose()?.map(toml::Value::from)),
        ("language", flags.language.map(|language| language.code().into())),
        ("policy", flags.policy.map(toml::Value::try_from).transpose()?),
    ];
    let line = |line: &str| {
        let key = line.trim_start_matches("# ").split_once(" = ").map(|(key, _)| key);
        match given.iter().find(|(name, _)| Some(*name) == key) {
            Some((key, Some(value))) => format!("{key} = {value}\n"),
            _ if key.is_some() && !line.starts_with('#') => format!("# {line}\n"),
            _ => format!("{line}\n"),
        }
    };
    let (top, tables) = EXAMPLE.split_at(EXAMPLE.find("\n[").map_or(EXAMPLE.len(), |end| end + 1));
    Ok([OPENING, &top.lines().skip(1).map(line).collect::<String>(), tables].concat())
}
