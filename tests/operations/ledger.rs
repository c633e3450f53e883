//! The ledger and its keys under damage and loss.

use crate::*;

const FILE: &str = ".footnote/ledger/ledger.sqlite";

/// Has each of `people` ask, and vote on their answer. It then restarts the bot, which makes the daily backup.
fn with_history(project: &Project, discord: &Discord, people: u64) -> (Bot, PathBuf) {
    let bot = Bot::start(project, discord);
    for person in 1..=people {
        discord.invoke(vote(&discord.invoke(ask(QUESTION).by(person, "Member"))).by(person, "Member"));
    }
    drop(bot);
    let bot = Bot::start(project, discord);
    let backups =
        || files_in(&project.path(".footnote/backups")).into_keys().find(|name| name.extension().is_some());
    (bot, project.path(".footnote/backups").join(eventually("a backup", backups)))
}

fn keys(project: &Project, folder: &str) -> Vec<PathBuf> {
    let folder = project.path(folder).join("people");
    files_in(&folder).into_keys().map(|name| folder.join(name)).collect()
}

fn ledger_checks(project: &Project) -> String {
    let report = project.run(&["doctor"]).stdout;
    report.lines().filter(|line| line.contains(" ledger: ")).collect::<Vec<_>>().join("\n")
}

/// With a site for `doctor` to try the links on.
fn examinable(ai: &FakeOpenAi, site: &Faulty) -> Project {
    manual(&ai.url()).config(&format!("docs_url = '{}'", site.origin))
}

#[test]
fn a_start_on_an_empty_state_destroys_no_key() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url()).config("privacy.keys = 'vault'");
    let (bot, backup) = with_history(&project, &discord, 30);
    drop(bot);
    std::fs::rename(backup, project.path("backup.gz")).unwrap();
    std::fs::remove_dir_all(project.path(".footnote")).unwrap();
    let bot = Bot::start(&project, &discord);
    assert_contains(bot.log(), "holds the keys of 30 people");
    drop(bot);
    assert_eq!(keys(&project, "vault").len(), 30);
    assert_eq!(project.json(&["restore", "backup.gz"])["missing_keys"], 0);
    let _bot = Bot::start(&project, &discord);
    assert_eq!(votes(&discord), 30);
}

#[test]
fn damage_is_named_by_the_log_healthz_and_doctor_and_the_daily_backup_mends_it() {
    let (ai, discord, site) =
        (FakeOpenAi::start(), Discord::start(), Faulty::always(Act::reply(404, "", "")));
    let project = examinable(&ai, &site);
    let (bot, backup) = with_history(&project, &discord, 3);
    assert!(ledger_checks(&project).starts_with("ok") && !lines_of(&backup).contains(".key"));
    discord.invoke(Invocation::slash("forget").by(3, "Member"));

    let mut bytes = std::fs::read(project.path(FILE)).unwrap();
    let vote = bytes.windows(9).position(|window| window == b"\"helpful\"").unwrap();
    bytes[vote + 1] ^= 1;
    std::fs::write(project.path(FILE), bytes).unwrap();
    let api = Api::of(&bot);
    eventually("the log", || bot.log().contains("is damaged: the exchange").then_some(()));
    let health = api.get("/healthz");
    assert!(health.status == 503 && health.text.contains("ledger is damaged"), "{health:?}");
    assert!(
        ledger_checks(&project).starts_with("FAILED") && ledger_checks(&project).contains("footnote restore")
    );
    let answer = discord.invoke(ask(QUESTION));
    assert!(answer.description().contains("port 8080") && answer.buttons().is_empty());
    assert_contains(discord.invoke(admin("status")).text(), "ledger is damaged");
    project.run(&["backup", "new.gz"]).fails_with(&["is damaged"]);
    drop(bot);
    Bot::spawn(&project, &discord, discord::TOKEN).finish().fails_with(&["is damaged", "footnote restore"]);
    let (server, api) = serve(&project);
    assert_eq!((api.ask(QUESTION).status, api.get("/healthz").status), (200, 503));
    drop(server);

    std::fs::remove_dir_all(project.path(".footnote/ledger")).unwrap();
    Bot::spawn(&project, &discord, discord::TOKEN).finish().fails_with(&["it is gone", "holds backups"]);
    let restored = project.run(&["restore", backup.to_str().unwrap()]).success().stdout;
    assert_contains(restored, "people erased since, and left out: 1");
    let _bot = Bot::start(&project, &discord);
    assert_eq!(votes(&discord), 2);
}

#[test]
fn an_empty_key_costs_only_its_persons_questions_and_doctor_and_restore_say_so() {
    let (ai, discord, site) =
        (FakeOpenAi::start(), Discord::start(), Faulty::always(Act::reply(404, "", "")));
    let project = examinable(&ai, &site);
    let (bot, backup) = with_history(&project, &discord, 2);
    drop(bot);
    std::fs::write(&keys(&project, ".footnote/keys")[0], "").unwrap();
    let found = ledger_checks(&project);
    assert!(found.contains(".key is damaged") && found.contains("questions of 1 of"), "{found}");
    let bot = Bot::start(&project, &discord);
    eventually("the warning", || bot.log().contains(".key is damaged").then_some(()));
    for person in [1, 2] {
        assert!(!discord.invoke(ask(QUESTION).by(person, "Member")).buttons().is_empty());
    }
    drop(bot);
    std::fs::remove_dir_all(project.path(".footnote/ledger")).unwrap();
    let restored = project.run(&["restore", backup.to_str().unwrap()]).success();
    assert_contains(restored.stdout, "people whose keys are missing: 1");
}

#[test]
fn keys_that_go_while_it_runs_fail_the_health_check_until_they_are_back() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url()).config("privacy.keys = 'vault'");
    let bot = Bot::start(&project, &discord);
    for (from, to, status) in [("vault", "unmounted", 503), ("unmounted", "vault", 200)] {
        std::fs::rename(project.path(from), project.path(to)).unwrap();
        eventually("the health check", || (Api::of(&bot).get("/healthz").status == status).then_some(()));
        assert_eq!(discord.invoke(ask(QUESTION)).buttons().is_empty(), status == 503);
    }
}

#[test]
fn there_is_one_backup_a_day_and_old_ones_go() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url());
    let (bot, backup) = with_history(&project, &discord, 1);
    drop(bot);
    let old = backup.with_file_name("ledger-2001-01-01T000000Z.jsonl.gz");
    std::fs::rename(&backup, &old).unwrap();
    project.write(".footnote/backups/notes.txt", "the operator's");
    let _bot = Bot::start(&project, &discord);
    eventually("the old one to go", || (!old.exists()).then_some(()));
    assert_eq!(
        Vec::from_iter(files_in(&project.path(".footnote/backups")).into_keys()),
        [Path::new("notes.txt")]
    );
}

#[test]
fn a_servers_error_that_quotes_a_question_is_logged_without_it() {
    let (discord, ai) = (Discord::start(), Faulty::start(|request| Act::vectors(request, |_| ())));
    let project = manual(&ai.url());
    let bot = Bot::start(&project, &discord);
    for status in [400, 500] {
        ai.behave(move |request| {
            Act::json(status, json!({"error": format!("can't embed {}", request.body["input"])}))
        });
        discord.invoke(ask("Is my landlord a crook?").option("private", true));
    }
    assert!(bot.log().contains("can't embed") && !bot.log().contains("landlord"), "{}", bot.log());
}
