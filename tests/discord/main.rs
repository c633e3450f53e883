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
mod attachments;
mod backtest;
mod buttons;
mod changes;
mod conversation;
mod documents;
mod first_contact;
mod guilds;
mod insight;
mod languages;
mod learning;
mod lifecycle;
mod limits;
mod messages;
mod picture;
mod privacy;
mod real;
mod refresh;
mod review;
mod safety;
mod search;
mod settings;
mod setup;
mod solved_threads;
mod staff_answers;
mod stand_in;
mod verify;

use bot::Bot;
use discord::world::*;
use discord::{Discord, Invocation, MANAGE_GUILD, Reply};
use openai::FakeOpenAi;
use project::Project;

const DOCS_URL: &str = "https://docs.example.org/";
const QUESTION: &str = "Which port does the server listen on?";
const OFF_TOPIC: &str = "What is the boiling point of ethanol?";

const BACKUPS: &str = "When do backups run at night?";
/// Makes every answer low.
const UNSURE: &str = "similarity = { high = 1.0, medium = 1.0 }";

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

    /// Sets up the review channel and the staff role.
    fn staffed(self) -> Self {
        self.discord.invoke(admin("set review").option("channel", REVIEWS));
        assert_contains(self.discord.next_in(REVIEWS).description(), "only staff can read");
        self.discord.invoke(admin("set staff").option("role", STAFF_ROLE));
        self
    }

    /// Kills the bot without warning, and starts it again.
    fn restarted(self) -> Self {
        let Self { bot, discord, ai, project } = self;
        drop(bot);
        Self { bot: Bot::start(&project, &discord), discord, ai, project }
    }

    #[track_caller]
    fn press(&self, reply: &Reply, label: &str) -> Reply {
        self.discord.invoke(Invocation::press(reply, label))
    }

    /// Has a member of staff press a button, and send the form if it opens one.
    #[track_caller]
    fn rule(&self, case: &Reply, label: &str, typed: &[(&str, &str)]) -> Reply {
        let pressed = self.discord.invoke(staff(Invocation::press(case, label)));
        if pressed.private {
            pressed
        } else {
            self.discord.invoke(staff(Invocation::submit(&pressed, typed)))
        }
    }

    /// Brings up any reply for review, as staff do.
    fn case(&self, reply: &Reply) -> Reply {
        self.discord.invoke(staff(Invocation::menu_on(reply, "Review this answer")))
    }

    /// All that the LLM has been sent as the user.
    fn prompts(&self) -> String {
        self.ai.chat_requests().iter().map(openai::stages::prompt).collect()
    }

    /// Gives the bot the time to do what it should not. A message may take longer, so this orders nothing.
    fn settle(&self) {
        for _ in 0..3 {
            self.discord.invoke(admin("set role").option("role", STAFF_ROLE).option("listed", false));
        }
    }

    #[track_caller]
    fn assert_silent_in(&self, channel: u64) {
        self.settle();
        let posts = self.discord.unread_in(channel);
        assert!(posts.is_empty(), "{posts:#?}");
    }
}

fn staff(invocation: Invocation) -> Invocation {
    invocation.by(8, "Sam").with_role(STAFF_ROLE)
}

fn as_admin(invocation: Invocation) -> Invocation {
    invocation.by(9, "Admin").with_permissions(MANAGE_GUILD)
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
    as_admin(Invocation::slash(&format!("admin {subcommand}")))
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

/// Answered by [`with_two_ports`], but only after [`QUESTION`].
const FOLLOW_UP: &str = "and for tests?";

fn with_two_ports(config: &str) -> Scene {
    let page = "# Testing\n\nDuring local tests the server listens on port 9999 instead.\n";
    Scene::arranged(|project, _| {
        project.page("testing.md", page).config("threshold = 0.4\nsimilarity = { high = 0.4 }").config(config)
    })
}

const READS_POSTS: &str = "discord.message_content = true";

fn mention(text: &str) -> Invocation {
    Invocation::message(&format!("@Footnote {text}"))
}

fn with_forum(scene: Scene) -> Scene {
    let settings = scene.discord.invoke(admin("set forum").option("forum", FORUM).option("answer", true));
    assert_contains(settings.description(), &format!("Forums: <#{FORUM}>"));
    scene
}

fn post(scene: &Scene, title: &str, body: &str) -> u64 {
    scene.discord.open_post(title, Invocation::message(body).in_channel(FORUM))
}
