//! A first config file.

use std::io::Write;
use std::path::Path;

use anyhow::Context;
use tempfile::NamedTempFile;

use crate::config::{Config, Flags, Location, Settings, Source};

const EXAMPLE: &str = include_str!("../../footnote.example.toml");
const OPENING: &str =
    "# Footnote's settings. `footnote doctor` checks them, and docs/configuration.md describes them all.\n";

#[derive(clap::Args)]
pub(super) struct Answers {
    #[arg(skip)]
    pub docs: Option<String>,
    /// Where the documents are published
    #[arg(long, value_name = "URL")]
    pub docs_url: Option<String>,
    /// The base of an OpenAI-compatible API, such as http://127.0.0.1:11434/v1
    #[arg(long, value_name = "URL")]
    pub llm_url: Option<String>,
    /// The model to use there
    #[arg(long, value_name = "NAME")]
    pub llm_model: Option<String>,
    #[arg(skip)]
    pub llm_key: Option<String>,
}

/// Beside the file that it is to become, so that its paths mean the same.
pub(super) struct Draft<'a> {
    written: NamedTempFile,
    file: &'a Path,
}

impl<'a> Draft<'a> {
    pub(super) fn write(flags: &Flags, answers: &Answers, file: &'a Path) -> anyhow::Result<Self> {
        let text = starter(flags, answers, file)?;
        Config::from_toml(&text)?;
        let mut builder = tempfile::Builder::new();
        // Only its owner may read one that holds a key.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if answers.llm_key.is_some() {
            0o600
        } else {
            0o666
        }));
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let written = builder
            .tempfile_in(folder)
            .and_then(|mut written| written.write_all(text.as_bytes()).map(|()| written));
        Ok(Self { written: written.with_context(|| format!("{} can't be written", file.display()))?, file })
    }

    /// With the environment's, as a later command will have them.
    pub(super) fn settings(&self, flags: &Flags) -> anyhow::Result<Settings> {
        Ok(Config::with_flags(&Flags {
            config: Some(self.written.path().to_owned()),
            docs: None,
            ..flags.clone()
        })?
        .0)
    }

    pub(super) fn keep(self) -> anyhow::Result<()> {
        let kept = self.written.persist_noclobber(self.file).map_err(|refusal| refusal.error);
        kept.map(drop).with_context(|| format!("{} can't be written", self.file.display()))
    }
}

/// The example file, with no key set but those that were given.
fn starter(flags: &Flags, answers: &Answers, file: &Path) -> anyhow::Result<String> {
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
        ("docs", answers.docs.as_ref().map(docs).transpose()?.map(toml::Value::from)),
        ("docs_url", answers.docs_url.as_deref().map(toml::Value::from)),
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
    let llm = [("url", &answers.llm_url), ("model", &answers.llm_model), ("key", &answers.llm_key)];
    let llm = llm
        .iter()
        .filter_map(|(key, value)| Some(format!("{key} = {}\n", toml::Value::from(value.as_deref()?))));
    let tables = tables.replacen("\n[llm]\n", &format!("\n[llm]\n{}", llm.collect::<String>()), 1);
    Ok([OPENING, &top.lines().skip(1).map(line).collect::<String>(), &tables].concat())
}
