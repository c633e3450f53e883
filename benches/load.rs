//! The real bot under load, against the stand-ins for Discord and an embedding server. Linux only.
//!
//!     cargo bench --bench load -- burst
//!     cargo bench --bench load -- steady [SECONDS]
//!     cargo bench --bench load -- models DOCS
//!     cargo bench --bench load -- crowd SET [PEOPLE]
//!     cargo bench --bench load -- shared
//!
//! `FOOTNOTE_BINARY` names another program to run, such as a script that starts the bot under a memory cap.

#[path = "../tests/support/bot.rs"]
pub mod bot;
#[path = "../tests/support/discord/mod.rs"]
pub mod discord;
#[path = "../tests/support/openai.rs"]
pub mod openai;
#[path = "../tests/support/postgres.rs"]
pub mod postgres;
#[path = "../tests/support/project.rs"]
pub mod project;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use bot::Bot;
use discord::world::{GENERAL, OTHER_GENERAL};
use discord::{Discord, Invocation, MANAGE_GUILD, Pending, Reply};
use openai::FakeOpenAi;
use postgres::Postgres;
use project::Project;

const PAGES: u64 = 200;
const CROWD: u64 = 500;
const STEADY_PER_SECOND: u32 = 25;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] | ["burst"] => burst(),
        ["steady"] => steady(600),
        ["steady", seconds] => steady(seconds.parse().expect("a number of seconds")),
        ["models", docs] => with_real_models(docs),
        ["crowd", set] => crowd(set, 100),
        ["crowd", set, people] => crowd(set, people.parse().expect("a number of people")),
        ["shared"] => shared(),
        _ => panic!("choose burst, steady [SECONDS], models DOCS, crowd SET [PEOPLE] or shared"),
    }
}

/// 500 users ask at once while every page is embedded again.
fn burst() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai);
    let bot = start(&project, &discord);
    write_pages(&project, 1, PAGES);
    ai.slow_embeddings(Duration::from_millis(100));
    let reloading = discord.send(reload()).acknowledged();
    let crowd = discord.send_at_once((0..CROWD).map(ask));
    let started = Instant::now();
    let mut waits: Vec<_> = crowd.iter().map(|pending| pending.acknowledged().acknowledged_after()).collect();
    assert!(!reloading.has_reply(), "the reload ended before the crowd had been acknowledged");
    waits.sort();
    let mut outcomes = BTreeMap::new();
    crowd.into_iter().for_each(|pending| *outcomes.entry(outcome(&pending.reply())).or_insert(0) += 1);
    println!("{CROWD} questions ended in {:.2?}: {outcomes:?}", started.elapsed());
    let (median, slowest) = (waits[waits.len() / 2], waits[waits.len() - 1]);
    println!(
        "acknowledged in {median:.2?} (median) and {slowest:.2?} (slowest), {:.0}% of the 3 s allowed",
        slowest.as_secs_f64() / 0.03
    );
    assert!(reloading.reply().field("Changed").is_some());
    println!("peak memory {} MB", megabytes(&bot, "VmHWM"));
}

/// Each question is a new user's. One a second gets a vote, and a tenth of the pages change twice a minute.
fn steady(seconds: u32) {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai);
    let bot = start(&project, &discord);
    let (started, mut outcomes, mut memory) = (Instant::now(), BTreeMap::new(), Vec::new());
    for second in 0..seconds {
        if second % 30 == 0 {
            write_pages(&project, second.into(), PAGES / 10);
            discord.send(reload());
        }
        let users = (0..STEADY_PER_SECOND).map(|n| u64::from(second * STEADY_PER_SECOND + n));
        let pending: Vec<_> = users.map(|user| discord.send(ask(user))).collect();
        let replies: Vec<_> = pending.into_iter().map(Pending::reply).collect();
        replies.iter().for_each(|reply| *outcomes.entry(outcome(reply)).or_insert(0) += 1);
        if let Some(answer) = replies.iter().find(|reply| outcome(reply) == "answer") {
            discord.invoke(Invocation::press(answer, "Helpful"));
        }
        ai.take_embedded();
        memory.push(megabytes(&bot, "VmRSS"));
        std::thread::sleep(Duration::from_secs((second + 1).into()).saturating_sub(started.elapsed()));
    }
    let tenths: Vec<u64> = memory
        .chunks(memory.len().div_ceil(10))
        .map(|tenth| tenth.iter().sum::<u64>() / tenth.len() as u64)
        .collect();
    println!(
        "{outcomes:?} in {:.0?}\nmean memory in each tenth of the time, in MB: {tenths:?}",
        started.elapsed()
    );
    println!(
        "the last over the fifth: {:.2}",
        tenths[tenths.len() - 1] as f64 / tenths[(tenths.len() - 1) / 2] as f64
    );
}

/// With the default models, the bot indexes `docs` while it answers questions and checks claims without a pause.
fn with_real_models(docs: &str) {
    let (discord, docs) = (Discord::start(), std::fs::canonicalize(docs).expect("a folder of documents"));
    let project = Project::with_real_models()
        .page("start.md", "# Profiles\n\nThe release profile has an opt-level of 3.\n")
        .config("sources = [{ path = 'docs', auto_refresh = false }]\ndocs_url = 'https://example.org/'\nlimits.burst = 100000");
    let bot = start(&project, &discord);
    println!("memory when online: {} MB", megabytes(&bot, "VmRSS"));
    for file in ignore::Walk::new(&docs).map(|entry| entry.unwrap().into_path()).filter(|file| file.is_file())
    {
        project.write(
            &format!("docs/{}", file.strip_prefix(&docs).unwrap().display()),
            std::fs::read(&file).unwrap(),
        );
    }
    let (started, reloading, mut replies) = (Instant::now(), discord.send(reload()), 0);
    // No two texts are the same, or the models' results would be recalled and not worked out.
    let ask_and_verify = |round: usize| {
        let [first, second, third] =
            ["opt-level of the profile", "version of the dependency", "path of the target"].map(|what| {
                Invocation::slash("ask").option("question", format!("How do I set the {what} p{round}?"))
            });
        let claim = Invocation::slash("verify")
            .option("claim", format!("The release profile has an opt-level of {round}."));
        let pending = [first, second, third, claim].map(|invocation| discord.send(invocation));
        pending.map(|pending| outcome(&pending.reply())).len()
    };
    while !reloading.has_reply() {
        replies += ask_and_verify(replies);
    }
    println!(
        "{replies} replies during a reload of {:.0?}: {}",
        started.elapsed(),
        reloading.reply().description()
    );
    (0..3).for_each(|_| replies += ask_and_verify(replies));
    println!(
        "peak memory {} MB; {} MB after {replies} replies",
        megabytes(&bot, "VmHWM"),
        megabytes(&bot, "VmRSS")
    );
}

/// With the default models, people in one guild all send the messages of a labelled set at once, and then one
/// person in another guild does.
fn crowd(set: &str, people: u64) {
    let (discord, set) = (Discord::start(), std::fs::canonicalize(set).expect("a labelled set"));
    let project = Project::with_real_models()
        .config(&format!("docs = {:?}\ndocs_url = 'https://example.org/'", set.join("docs")));
    let _bot = start(&project, &discord);
    let cases = std::fs::read_to_string(set.join("questions.jsonl")).unwrap();
    let cases: Vec<serde_json::Value> =
        cases.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    // No two texts are the same, or the models' results would be recalled and not worked out.
    let ask = |user: u64| {
        let text: String =
            cases[user as usize % cases.len()]["question"].as_str().unwrap().chars().take(3900).collect();
        Invocation::slash("ask")
            .option("question", format!("Ticket {user}: {text}"))
            .by(1000 + user, "Member")
    };
    let started = Instant::now();
    let mut waiting = discord.send_at_once((0..people).map(ask));
    waiting.push(discord.send(ask(people).in_channel(OTHER_GENERAL)));
    let mut times = vec![None; waiting.len()];
    while times.contains(&None) {
        std::thread::sleep(Duration::from_millis(100));
        for (time, _) in times.iter_mut().zip(&waiting).filter(|(_, pending)| pending.has_reply()) {
            time.get_or_insert(started.elapsed());
        }
    }
    println!("the other guild's asker waited {:.1?}", times[people as usize].unwrap());
    let mut outcomes = BTreeMap::<_, Vec<Duration>>::new();
    for (pending, time) in waiting.into_iter().zip(times).take(people as usize) {
        outcomes.entry(outcome(&pending.reply())).or_default().extend(time);
    }
    for (outcome, mut times) in outcomes {
        times.sort();
        println!(
            "{outcome}: {}, after {:.1?} (median) and {:.1?} (last)",
            times.len(),
            times[times.len() / 2],
            times[times.len() - 1]
        );
    }
}

/// The same questions and votes from two guilds, on SQLite and then on PostgreSQL with one process and with two.
fn shared() {
    const ROUNDS: u64 = 60;
    const AT_ONCE: u64 = 50;
    let mut first = None;
    for (name, shards) in
        [("SQLite", &["0/1"][..]), ("PostgreSQL", &["0/1"]), ("PostgreSQL", &["0/2", "1/2"])]
    {
        let (ai, discord, postgres, keys) =
            (FakeOpenAi::start(), Discord::start(), Postgres::start(), Project::empty());
        let url = if name == "SQLite" { String::new() } else { postgres.url() };
        let process = |shards: &&str| {
            let project = manual(&ai).config(&format!("privacy.keys = {:?}", keys.path("keys")));
            project.env("FOOTNOTE_DATABASE_URL", &url).env("FOOTNOTE_SHARDS", shards)
        };
        let projects: Vec<Project> = shards.iter().map(process).collect();
        let _bots: Vec<Bot> = projects.iter().map(|project| start(project, &discord)).collect();
        let (embedded, started) = (ai.take_embedded().len(), Instant::now());
        for round in 0..ROUNDS {
            let users = round * AT_ONCE..(round + 1) * AT_ONCE;
            let asking =
                users.map(|user| ask(user).in_channel([GENERAL, OTHER_GENERAL][(user / 4 % 2) as usize]));
            let replies: Vec<Reply> = discord.send_at_once(asking).into_iter().map(Pending::reply).collect();
            assert!(replies.iter().all(|reply| !reply.buttons().is_empty()), "every exchange is recorded");
            let votes = replies.iter().filter(|reply| outcome(reply) == "answer").take(5);
            discord
                .send_at_once(votes.map(|answer| Invocation::press(answer, "Helpful")))
                .into_iter()
                .for_each(|vote| drop(vote.reply()));
        }
        let rate = (ROUNDS * AT_ONCE) as f64 / started.elapsed().as_secs_f64();
        println!(
            "{} on {name}: {rate:.0} questions a second, {:.2} of the first; {embedded} passages embedded",
            shards.len(),
            rate / *first.get_or_insert(rate)
        );
    }
}

fn start(project: &Project, discord: &Discord) -> Bot {
    let built = Bot::command(project, discord, discord::TOKEN);
    let Some(program) = std::env::var_os("FOOTNOTE_BINARY") else {
        return Bot::launch(project, built).online();
    };
    Bot::launch(project, project::run_by(std::process::Command::new(program), &built)).online()
}

fn manual(ai: &FakeOpenAi) -> Project {
    ai.set_dimensions(384);
    let project = Project::with_embeddings(&ai.url())
        .config("sources = [{ path = 'docs', auto_refresh = false }]\ndocs_url = 'https://example.org/'")
        .config("threshold = 0.4\nsimilarity = { high = 0.5, medium = 0.4 }");
    write_pages(&project, 0, PAGES);
    project
}

fn write_pages(project: &Project, edition: u64, pages: u64) {
    for page in 0..pages {
        let section = |part| {
            format!("## Part {part}\n\nThe service{page} of region{part} listens on port {edition}.\n\n")
        };
        project.write(
            &format!("docs/{page}.md"),
            format!("# Service{page}\n\n{}", (0..5).map(section).collect::<String>()),
        );
    }
}

/// One in four is off the topic.
fn ask(user: u64) -> Invocation {
    let question = match user % 4 {
        3 => format!("What is the boiling point of substance{user}?"),
        part => format!("Which port does service{} of region{part} listen on?", user % PAGES),
    };
    Invocation::slash("ask").option("question", question).by(1000 + user, "Member")
}

fn reload() -> Invocation {
    Invocation::slash("admin reload").by(9, "Admin").with_permissions(MANAGE_GUILD)
}

fn outcome(reply: &Reply) -> &'static str {
    match reply.footer() {
        "" if reply.content.contains("busy") => "busy",
        "" if reply.content.contains("too long") => "timeout",
        "" => panic!("neither an answer, a fallback nor busy: {reply:#?}"),
        label if label.contains("No answer") => "fallback",
        _ => "answer",
    }
}

fn megabytes(bot: &Bot, field: &str) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", bot.id())).unwrap();
    let line = status.lines().find(|line| line.starts_with(field)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() * 1024 / 1_000_000
}
