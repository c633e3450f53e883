//! Several processes on one PostgreSQL server.

use crate::postgres::{PASSWORD, Postgres};
use crate::*;

/// What the processes share. The fields are dropped in this order.
struct Site {
    postgres: Postgres,
    ai: FakeOpenAi,
    /// It has the documents and the keys.
    volume: Project,
}

impl Site {
    fn new() -> Self {
        let ai = FakeOpenAi::start();
        Self { postgres: Postgres::start(), volume: manual(&ai.url()), ai }
    }

    /// The state folder and settings of one more process.
    fn process(&self) -> Project {
        let (docs, keys) = (self.volume.path("docs"), self.volume.path("keys"));
        let project = manual(&self.ai.url()).config(&format!("docs = {docs:?}\nprivacy.keys = {keys:?}"));
        project.env("FOOTNOTE_DATABASE_URL", self.postgres.url())
    }

    /// Each has a Discord of its own, so that one guild can reach both.
    fn two_bots(&self, config: &str) -> [(Bot, Discord, Project); 2] {
        let starting = [(); 2].map(|()| {
            let (project, discord) = (self.process().config(config), Discord::start());
            (Bot::spawn(&project, &discord, discord::TOKEN), discord, project)
        });
        starting.map(|(bot, discord, project)| (bot.online(), discord, project))
    }

    fn passages_embedded(&self, text: &str) -> usize {
        self.ai
            .embedded()
            .iter()
            .filter(|embedded| embedded.contains('\n') && embedded.contains(text))
            .count()
    }
}

fn llm_config(llm: &Faulty, calls: usize) -> String {
    format!("llm = {{ url = '{}', model = 'scripted' }}\nlimits.llm_calls_per_day = {calls}", llm.url())
}

fn writing_llm() -> Faulty {
    Faulty::always(Act::chat("The server listens on port 8080 [1].", "stop"))
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn postgres_shares_settings_reviews_staff_answers_and_erasure() {
    let site = Site::new();
    let [(_first, one, _a), (_second, other, _b)] = site.two_bots("");
    staffed(&one);
    one.invoke(vote(&one.invoke(ask(QUESTION))));
    one.invoke(Invocation::press(&one.invoke(ask(OFF_TOPIC)), "Ask a human"));
    assert_eq!(votes(&other), 1);
    assert_contains(other.invoke(admin("gaps")).text(), "ethanol");
    assert_contains(other.invoke(admin("review")).text(), "ethanol");
    correct(&one, &one.next_in(REVIEWS));
    assert_eq!(other.invoke(ask(OFF_TOPIC)).description(), "78 degrees.");

    site.ai.hold("landlord");
    let under_way = one.send(ask("Is my landlord a crook?")).acknowledged();
    site.ai.wait_until_held(1);
    assert_contains(other.invoke(Invocation::slash("forget")).content, "questions: 3, votes: 1");
    site.ai.release();
    assert!(under_way.reply().buttons().is_empty() && files_in(&site.volume.path("keys/people")).is_empty());
    assert_contains(one.invoke(admin("gaps")).content, "No public question");
    other.invoke(admin("pause"));
    assert_contains(one.invoke(ask(QUESTION)).content, "paused");
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn postgres_keeps_a_solved_thread_until_its_author_is_forgotten_on_any_process() {
    let site = Site::new();
    let [(_first, one, _a), (_second, other, _b)] = site.two_bots(READS_POSTS);
    // Its Discord lacks the thread, which it must not take for a deletion.
    other.plan(Route::Threads, &[500; 1000]);
    learn_a_thread(&one);
    // A public reply would be blanked through the other Discord, which lacks it.
    let answer = one.invoke(ask(EXPORT).option("private", true));
    assert_contains(answer.text(), "spool folder");
    let why = || one.invoke(Invocation::press(&answer, "Why this label?")).text();
    assert_contains(why(), "spool folder");

    other.invoke(Invocation::slash("forget").by(7, "Kim"));
    assert!(!one.invoke(ask(EXPORT)).text().contains("spool") && !why().contains("spool"));
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn postgres_shares_the_budget_and_the_calibration() {
    let (site, llm) = (Site::new(), writing_llm());
    let [(_first, one, a), (_second, other, b)] = site.two_bots(&llm_config(&llm, 1));
    assert!(!one.invoke(ask(QUESTION)).text().contains("is used up"));
    assert_contains(other.invoke(ask(QUESTION)).text(), "is used up");

    let file = ".footnote/calibrations/default.json";
    let is_calibrated = |project: &Project| {
        std::fs::read_to_string(project.path(file)).is_ok_and(|json| json.contains("0.625"))
    };
    a.write(".footnote/calibrations/default.previous.json", r#"{"format": 1, "scales": {}}"#);
    a.write(file, r#"{"format": 1, "scales": {}, "threshold": 0.625}"#);
    eventually("the calibration", || is_calibrated(&b).then_some(()));
    b.run(&["calibrate", "--undo"]).success();
    eventually("its undoing", || (!is_calibrated(&a)).then_some(()));
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn postgres_has_each_passage_embedded_once_and_another_process_takes_over_the_refresh() {
    let site = Site::new();
    let bots = site.two_bots("");
    let all_say = |bots: &[(Bot, Discord, Project)], port: usize| {
        for (_, discord, _) in bots {
            let has_it =
                || discord.invoke(ask(QUESTION)).description().contains(&port.to_string()).then_some(());
            eventually("the new page", has_it);
        }
        assert_eq!(site.passages_embedded(&format!("port {port}")), 1);
    };
    all_say(&bots, 8080);
    site.volume.write("docs/server.md", server_page(1111));
    all_say(&bots, 1111);

    let drafts = site.process().page("server.md", server_page(4444));
    assert_contains(drafts.run(&["ask", QUESTION, "--docs", "docs"]).success().stdout, "4444");
    assert_contains(site.process().run(&["ask", QUESTION]).success().stdout, "1111");

    let builder = manual(&site.ai.url()).page("server.md", server_page(2222));
    builder.env("FOOTNOTE_DATABASE_URL", site.postgres.url()).run(&["index"]).success();
    all_say(&bots, 2222);

    let [first, second] = bots;
    let (refresher, survivor) =
        if first.0.log().contains("1 changed") { (first, second) } else { (second, first) };
    drop(refresher);
    site.volume.write("docs/server.md", server_page(3333));
    all_say(&[survivor], 3333);
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn postgres_lets_the_shards_change_and_a_digest_and_a_backup_come_once() {
    let (site, discord) = (Site::new(), Discord::start());
    let alone = site.process();
    let bot = Bot::start(&alone, &discord);
    staffed(&discord);
    let answers = [GENERAL, OTHER_GENERAL].map(|channel| discord.invoke(ask(QUESTION).in_channel(channel)));
    discord.plan(Route::Post, &[403]);
    discord.invoke(Invocation::press(&answers[0], "Ask a human"));
    drop(bot);

    let projects = ["0/2", "1/2"]
        .map(|shards| site.process().env("FOOTNOTE_SHARDS", shards).config("review.digest_seconds = 0.3"));
    let _bots =
        projects.each_ref().map(|project| Bot::spawn(project, &discord, discord::TOKEN)).map(Bot::online);
    assert_eq!(discord.next_in(REVIEWS).buttons(), ["Review the next"]);
    for answer in &answers {
        assert_contains(discord.invoke(vote(answer)).content, "helpful");
    }
    std::thread::sleep(Duration::from_secs(1));
    assert!(discord.unread_in(REVIEWS).is_empty());
    assert_eq!(projects.iter().filter(|project| project.path(".footnote/backups").exists()).count(), 1);
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn postgres_may_crash_or_hang_and_the_last_known_restrictions_hold_meanwhile() {
    let (site, llm, discord) = (Site::new(), writing_llm(), Discord::start());
    let project = site.process().config(&llm_config(&llm, 1));
    let first = Bot::start(&project, &discord);
    discord.invoke(admin("set channel").option("channel", GENERAL).option("listed", true));
    drop(first);
    let bot = Bot::start(&project, &discord);
    let api = Api::of(&bot);
    let outages: [&dyn Fn(bool); 2] =
        [&|is_out| if is_out { site.postgres.stop() } else { site.postgres.resume() }, &|is_out| {
            site.postgres.signal(if is_out { "STOP" } else { "CONT" })
        }];
    for (round, set_out) in outages.into_iter().enumerate() {
        set_out(true);
        assert_contains(
            discord.invoke(ask(QUESTION).in_channel(LOUNGE)).content,
            "don't answer in this channel",
        );
        let answer = discord.invoke(ask(QUESTION));
        assert!(answer.description().contains("port 8080") && answer.buttons().is_empty());
        assert_eq!(answer.text().contains("is used up"), round > 0);
        assert_contains(discord.invoke(ask(QUESTION)).text(), "is used up");
        assert_contains(discord.invoke(Invocation::slash("forget")).content, "try again later");
        assert_contains(api.get("/healthz").text, "ok, but the database");

        set_out(false);
        eventually("recovery", || (api.get("/healthz").text == "ok\n").then_some(()));
        let answer = discord.invoke(ask(QUESTION));
        assert_contains(answer.text(), "is used up");
        discord.invoke(vote(&answer));
        assert_eq!(votes(&discord), round + 1);
    }
    assert!(!bot.log().contains(PASSWORD));

    site.postgres.execute("ALTER SYSTEM SET default_transaction_read_only = on");
    site.postgres.execute("SELECT pg_reload_conf()");
    eventually("a refused write", || discord.invoke(ask(QUESTION)).buttons().is_empty().then_some(()));
    std::thread::sleep(Duration::from_secs(3));
    assert_contains(api.get("/healthz").text, "takes no writes");
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn postgres_takes_a_state_folder_by_one_command_and_a_lost_row_there_is_found() {
    let (site, discord) = (Site::new(), Discord::start());
    let on = |project: Project, url: &str| project.env("FOOTNOTE_DATABASE_URL", url);
    let project = on(site.process(), "");
    let bot = Bot::start(&project, &discord);
    let answer = discord.invoke(ask(QUESTION));
    discord.invoke(vote(&answer));
    project.run(&["migrate"]).fails_with(&["set FOOTNOTE_DATABASE_URL"]);
    let project = on(project, &site.postgres.url());
    project.run(&["migrate"]).fails_with(&["held by another"]);
    drop(bot);
    Bot::spawn(&project, &discord, discord::TOKEN).finish().fails_with(&["`footnote migrate`"]);
    let project = on(project, &site.postgres.url().replace(PASSWORD, "mistyped"));
    assert!(
        !project
            .run(&["migrate"])
            .fails_with(&["password authentication failed"])
            .stderr
            .contains("mistyped")
    );
    let project = on(project, &site.postgres.url());
    assert_eq!(project.json(&["migrate"])["ledger_records"], 3);
    assert!(!project.path(".footnote/ledger/ledger.sqlite").exists());
    project.run(&["backup", "backup.gz"]).success();
    project.run(&["restore", "backup.gz"]).fails_with(&["already holds a ledger"]);
    let project = on(project, "");
    Bot::spawn(&project, &discord, discord::TOKEN).finish().fails_with(&["moved to PostgreSQL"]);

    let (elsewhere, without_keys) = (site.process(), site.process().config("privacy.keys = 'other'"));
    Bot::spawn(&without_keys, &discord, discord::TOKEN).finish().fails_with(&["does not hold the keys"]);
    let bot = Bot::start(&elsewhere, &discord);
    assert_eq!((votes(&discord), site.passages_embedded("port 8080")), (1, 1));
    assert_contains(discord.invoke(Invocation::press(&answer, "Why this label?")).text(), "port 8080");
    drop(bot);
    site.postgres.execute("DELETE FROM transcripts");
    Bot::spawn(&elsewhere, &discord, discord::TOKEN)
        .finish()
        .fails_with(&["holds 2 records, where 3 were written"]);
}
