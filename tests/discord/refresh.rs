//! A running bot keeps its index up to date, and holds back what looks like an accident.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::*;

const BACKUPS: &str = "When do backups run at night?";
const MOVED: &str = "# Server\n\n## Port\n\nThe server listens on port 9090.\n";

#[test]
fn a_changed_folder_is_read_again_unasked() {
    let scene = Scene::new("");
    scene.project.write("docs/server.md", MOVED);
    wait_for_log(&scene, "1 changed");
    assert_contains(scene.ask(QUESTION).description(), "port 9090");
}

#[test]
fn a_refresh_that_drops_many_pages_waits_for_an_admin_even_over_a_restart() {
    let mut scene = Scene::new("");
    scene.project.remove("docs/backups.md");
    wait_for_log(&scene, "waits for an admin");
    scene.bot.signal("TERM");
    scene.bot.finish();
    scene.bot = Bot::start(&scene.project, &scene.discord);
    assert_contains(scene.ask(BACKUPS).description(), "every night at two");
    assert_contains(&status(&scene), "would drop 1 of its 2 pages");

    assert_eq!(scene.discord.invoke(admin("reload")).field("Removed"), Some("`backups.md`"));
    assert_eq!(scene.ask(BACKUPS).footer(), "○○○ No answer");
    assert!(!status(&scene).contains("would drop"));
}

#[test]
fn a_repository_is_read_on_its_schedule_and_keeps_its_pages_while_it_is_down() {
    let scene = Scene::arranged(|project, _| {
        project.write("wiki/logs.md", "# Logs\n\nLogs are kept for a week.\n");
        commit_wiki(&project);
        project.config("sources = [{ git = 'wiki', refresh_seconds = 1 }]")
    });
    scene.project.write("wiki/logs.md", "# Logs\n\nLogs are kept for a month.\n");
    commit_wiki(&scene.project);
    wait_for_log(&scene, "1 changed");

    std::fs::rename(scene.project.path("wiki"), scene.project.path("moved")).unwrap();
    wait_for_log(&scene, "keeps its last good pages");
    assert_contains(&status(&scene), "keeps its last good pages");
    assert_contains(scene.ask("How long are logs kept for?").description(), "for a month");
    assert_contains(scene.ask(QUESTION).description(), "port 8080");
}

#[test]
fn adding_a_source_needs_no_approval() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai);
    project.run(&["index"]).success();
    project.write("notes/logs.md", "Logs are kept for a week.");
    let project = project.config("sources = [{ path = 'notes' }]");
    assert_contains(&Bot::start(&project, &discord).log(), "3 added, 0 changed, 2 removed");
}

#[test]
fn the_index_command_reports_each_change_and_fails_for_a_source_that_is_down() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai).config("sources = [{ path = 'notes' }]");
    project.write("notes/logs.md", "Logs are kept for a week.");
    project.run(&["index"]).success();
    std::fs::remove_dir_all(project.path("notes")).unwrap();
    project.remove("docs/backups.md");
    project.write("docs/server.md", MOVED);
    project.write("docs/new.txt", "It is new.");
    project.write("docs/scan.pdf", "no PDF");

    let run = project.run(&["index"]).fails_with(&["notes can't be opened", "keeps its last good pages"]);
    for line in [
        "added docs/new.txt",
        "changed docs/server.md",
        "removed docs/backups.md",
        "skipped docs/scan.pdf: it is damaged",
        "1 unchanged",
    ] {
        assert_contains(&run.stdout, line);
    }
}

fn status(scene: &Scene) -> String {
    scene.discord.invoke(admin("status")).text()
}

fn commit_wiki(project: &Project) {
    for arguments in [&["init"][..], &["add", "--all"], &["commit", "--message=Write"]] {
        let mut git = Command::new("git");
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]).args(arguments);
        assert!(git.current_dir(project.path("wiki")).output().unwrap().status.success());
    }
}

#[track_caller]
fn wait_for_log(scene: &Scene, phrase: &str) {
    let started = Instant::now();
    while !scene.bot.log().contains(phrase) {
        assert!(started.elapsed() < Duration::from_secs(120), "waited in vain for {phrase:?}");
        std::thread::sleep(Duration::from_millis(50));
    }
}
