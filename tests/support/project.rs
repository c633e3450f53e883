//! A temporary folder with documents and a `footnote.toml`, and the real binary run inside it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// Deleted when it is dropped.
pub struct Project {
    folder: TempDir,
    config: toml::Table,
    variables: BTreeMap<String, OsString>,
}

impl Project {
    /// No config and no documents. The binary sees no variable but `PATH`.
    pub fn empty() -> Self {
        let project =
            Self { folder: TempDir::new().unwrap(), config: toml::Table::new(), variables: BTreeMap::new() };
        project.passing(&["PATH"])
    }

    /// Needs no model: the server at `url` embeds, and the similarity policy decides.
    pub fn with_embeddings(url: &str) -> Self {
        // A download that should not happen then reaches the fake server, which fails the test.
        Self::empty().env("HF_ENDPOINT", url).env("FOOTNOTE_MODEL_CACHE", "models").config(&format!(
            "policy = 'similarity'
             embeddings = {{ url = '{url}', model = 'bag-of-words' }}
             models = {{ reranker = 'none', entailment = 'none' }}"
        ))
    }

    /// Uses the real models, from the same cache as the user's own runs.
    pub fn with_real_models() -> Self {
        Self::empty()
            .passing(&["HOME", "XDG_CACHE_HOME", "FOOTNOTE_MODEL_CACHE", "HF_ENDPOINT", "HF_TOKEN"])
            .passing(&["SSL_CERT_FILE", "SSL_CERT_DIR", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy"])
    }

    /// Generates answers with the server at `url`.
    pub fn with_llm(self, url: &str) -> Self {
        self.config(&format!("llm = {{ url = '{url}', model = 'scripted' }}"))
    }

    /// Merges `toml` into `footnote.toml`, key by key.
    pub fn config(mut self, toml: &str) -> Self {
        merge(&mut self.config, toml.parse().unwrap());
        self.write("footnote.toml", self.config.to_string());
        self
    }

    /// Sets a variable for the binary.
    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.variables.insert(name.to_owned(), value.into());
        self
    }

    /// Adds a document to the folder `docs`, which the config does not name unless it is told to.
    pub fn page(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(&format!("docs/{name}"), content);
        self
    }

    /// Writes a file, making its folders.
    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    /// Deletes a file.
    pub fn remove(&self, relative: &str) {
        std::fs::remove_file(self.path(relative)).unwrap();
    }

    /// The whole path of something in the folder.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    /// The binary, set to run in this folder.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_footnote"));
        command
            .args(arguments)
            .current_dir(self.folder.path())
            .env_clear()
            .envs(&self.variables)
            .stdin(Stdio::null());
        command
    }

    /// Runs the binary to its end.
    pub fn run(&self, arguments: &[&str]) -> Run {
        self.run_typing(arguments, "")
    }

    /// The same, with `typed` on its standard input.
    pub fn run_typing(&self, arguments: &[&str], typed: &str) -> Run {
        let input = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&input, typed).unwrap();
        let output = self.command(arguments).stdin(input.reopen().unwrap()).output().unwrap();
        Run {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Runs a command that must succeed, with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> serde_json::Value {
        serde_json::from_str(&self.run(&[arguments, &["--json"]].concat()).success().stdout).unwrap()
    }

    fn passing(mut self, names: &[&str]) -> Self {
        self.variables
            .extend(names.iter().filter_map(|&name| Some((name.to_owned(), std::env::var_os(name)?))));
        self
    }
}

/// A finished run of the binary.
#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    /// The results.
    pub stdout: String,
    /// The log and any error.
    pub stderr: String,
}

impl Run {
    /// Insists on exit code 0.
    #[track_caller]
    pub fn success(self) -> Self {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self
    }

    /// Insists on an error exit without a panic, and on each of `phrases` in stderr.
    #[track_caller]
    pub fn fails_with(self, phrases: &[&str]) -> Self {
        assert!(self.code.is_some_and(|code| code != 0) && !self.stderr.contains("panicked"), "{self:#?}");
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "no {phrase:?} in:\n{}", self.stderr);
        }
        self
    }
}

/// Gives `program` the arguments, folder and environment of `command`, after its own arguments.
pub fn run_by(mut program: Command, command: &Command) -> Command {
    program.args(command.get_args()).current_dir(command.get_current_dir().unwrap()).env_clear();
    program.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    program
}

/// A path below the folder of benchmark data that `FOOTNOTE_SHARED` names.
pub fn shared(relative: &str) -> PathBuf {
    let folder =
        std::env::var_os("FOOTNOTE_SHARED").expect("set FOOTNOTE_SHARED to the folder that holds data/bench");
    let path = Path::new(&folder).join(relative);
    path.canonicalize().unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn merge(into: &mut toml::Table, from: toml::Table) {
    for (key, value) in from {
        match (into.get_mut(&key), value) {
            (Some(toml::Value::Table(existing)), toml::Value::Table(table)) => merge(existing, table),
            (_, value) => drop(into.insert(key, value)),
        }
    }
}

/// As `nobody`, if the tests run as root.
pub fn unprivileged(mut command: Command) -> Command {
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&tempfile::tempfile().unwrap().metadata().unwrap()) == 0 {
        std::os::unix::process::CommandExt::uid(&mut command, 65534);
    }
    command
}
