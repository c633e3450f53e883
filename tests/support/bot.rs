//! A running `footnote bot`, connected to a stand-in.

use std::fs::File;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use super::discord::{Discord, TOKEN};
use super::project::{Project, Run};

/// Long enough to download the real models and index with them on a busy machine.
const PATIENCE: Duration = Duration::from_secs(900);

/// Killed when dropped.
pub struct Bot {
    child: Child,
    stdout: PathBuf,
    stderr: PathBuf,
}

impl Bot {
    /// Starts the bot and waits until it says that it is online.
    pub fn start(project: &Project, discord: &Discord) -> Self {
        Self::spawn(project, discord, TOKEN).online()
    }

    /// Starts the bot without waiting.
    pub fn spawn(project: &Project, discord: &Discord, token: &str) -> Self {
        Self::launch(project, Self::command(project, discord, token))
    }

    /// What [`Self::spawn`] runs.
    pub fn command(project: &Project, discord: &Discord, token: &str) -> Command {
        let mut command = project.command(&["bot"]);
        command.env("FOOTNOTE_DISCORD_URL", discord.url()).env("DISCORD_TOKEN", token);
        command
    }

    /// Starts any command that stays running.
    pub fn launch(project: &Project, mut command: Command) -> Self {
        let (stdout, stderr) = (project.path("bot.out"), project.path("bot.log"));
        command.stdout(File::create(&stdout).unwrap()).stderr(File::create(&stderr).unwrap());
        Self { child: command.spawn().unwrap(), stdout, stderr }
    }

    /// Waits until it says that it is online.
    pub fn online(mut self) -> Self {
        self.wait_until(|bot| {
            assert_eq!(bot.child.try_wait().unwrap(), None, "the bot stopped");
            bot.stdout().contains("oauth2/authorize")
        });
        self
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// What it has printed so far.
    pub fn stdout(&self) -> String {
        std::fs::read_to_string(&self.stdout).unwrap()
    }

    /// Its stderr so far.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(&self.stderr).unwrap_or_default()).into_owned()
    }

    /// Sends a signal, such as `TERM`.
    pub fn signal(&self, name: &str) {
        // The shell has `kill` built in, and small containers have no other.
        let kill = format!("kill -s {name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Waits for the process to end.
    pub fn finish(&mut self) -> Run {
        self.wait_until(|bot| bot.child.try_wait().unwrap().is_some());
        Run { code: self.child.wait().unwrap().code(), stdout: self.stdout(), stderr: self.log() }
    }

    fn wait_until(&mut self, done: impl Fn(&mut Self) -> bool) {
        let started = Instant::now();
        while !done(self) {
            assert!(started.elapsed() < PATIENCE, "waited in vain for the bot");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
        if std::thread::panicking() {
            eprintln!("The bot's log:\n{}", self.log());
        }
    }
}
