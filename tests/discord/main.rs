//! Conversations with the real `footnote bot`, through a stand-in for Discord.

#[path = "../support/bot.rs"]
pub mod bot;
#[path = "../support/discord/mod.rs"]
pub mod discord;
#[path = "../support/openai.rs"]
pub mod openai;
#[path = "../support/project.rs"]
pub mod project;

mod admin;
mod ask;
mod documents;
mod lifecycle;
mod limits;
mod real;
mod refresh;
mod safety;
mod search;
mod stand_in;
mod verify;

use bot::Bot;
use discord::{Discord, Invocation, MANAGE_GUILD, Reply};
use openai::FakeOpenAi;
use project::Project;

const DOCS_URL: &str = "https://docs.example.org/";
const QUESTION: &str = "Which port does the server listen on?";
const OFF_TOPIC: &str = "What is the boiling point of ethanol?";

/// A bot and everything around it. The fields are dropped in this order.
struct Scene {
    bot: Bot,
    discord: Discord,
    ai: FakeOpenAi,
    project: Project,
}

impl Scene {
    fn new(config: &str) -> Self {
        Self::arranged(|project, _| project.config(config))
    }

    fn with_llm() -> Self {
        Self::arranged(|project, ai| project.with_llm(&ai.url()))
    }

    fn arranged(arrange: impl FnOnce(Project, &FakeOpenAi) -> Project) -> Self {
        let (ai, discord) = (FakeOpenAi::start(), Discord::start());
        let project = arrange(manual(&ai), &ai);
        Self { bot: Bot::start(&project, &discord), discord, ai, project }
    }

    fn ask(&self, question: &str) -> Reply {
        self.discord.invoke(ask(question))
    }
}

/// Two small pages, with cut-offs that suit the fake embedder.
fn manual(ai: &FakeOpenAi) -> Project {
    Project::with_embeddings(&ai.url())
        .page("server.md", "# Server\n\n## Port\n\nThe server listens on port 8080.\n")
        .page("backups.md", "# Backups\n\n## Schedule\n\nBackups run every night at two.\n")
        .config(&format!("docs = 'docs'\ndocs_url = '{DOCS_URL}'\nthreshold = 0.25"))
        .config("similarity = { high = 0.3, medium = 0.3 }\nlimits = { burst = 100 }")
}

fn ask(question: &str) -> Invocation {
    Invocation::slash("ask").option("question", question)
}

fn verify(claim: &str) -> Invocation {
    Invocation::slash("verify").option("claim", claim)
}

fn admin(subcommand: &str) -> Invocation {
    Invocation::slash(&format!("admin {subcommand}")).by(9, "Admin").with_permissions(MANAGE_GUILD)
}

#[track_caller]
fn assert_contains(text: &str, phrase: &str) {
    assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
}

/// A line that only the asker sees, sent without "thinking…" first.
#[track_caller]
fn assert_refused(reply: &Reply, phrase: &str) {
    assert!(reply.private && !reply.deferred && reply.embed.is_null(), "{reply:#?}");
    assert_contains(&reply.content, phrase);
}

/// Insists that the reply has a reference, and gives the line of the log that has it too.
#[track_caller]
fn logged_cause(scene: &Scene, reply: &Reply) -> String {
    let reference = reply.content.split("reference `").nth(1).and_then(|rest| rest.split('`').next());
    let reference = reference.unwrap_or_else(|| panic!("no reference in {reply:#?}"));
    scene
        .bot
        .log()
        .lines()
        .find(|line| line.contains(reference))
        .expect("the reference in the log")
        .to_owned()
}
