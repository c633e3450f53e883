//! Taking and restoring backups.

use std::io::Write;

use crate::*;

pub const CALIBRATION_FILE: &str = ".footnote/calibrations/default.json";
pub const CALIBRATION: &str = r#"{"format": 1, "scales": {}, "threshold": 0.625}"#;

pub fn assert_calibrated(project: &Project) {
    assert_contains(std::fs::read_to_string(project.path(CALIBRATION_FILE)).unwrap(), "0.625");
}

fn packed(lines: &str) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(lines.as_bytes()).unwrap();
    packer.finish().unwrap()
}

/// Backs up a running bot that has one vote and one gap, and gives the answer that has the vote.
fn back_up_a_running_bot(project: &Project, discord: &Discord) -> Reply {
    project.write(CALIBRATION_FILE, CALIBRATION);
    let _bot = Bot::start(project, discord);
    let answer = discord.invoke(ask(QUESTION));
    discord.invoke(vote(&answer));
    discord.invoke(ask(OFF_TOPIC));
    assert_eq!(project.json(&["backup", "backup.gz"])["pages"], 2);
    answer
}

fn elsewhere(project: &Project, ai: &FakeOpenAi) -> Project {
    let other = manual(&ai.url());
    other.write("backup.gz", std::fs::read(project.path("backup.gz")).unwrap());
    other
}

#[test]
fn a_backup_of_a_running_bot_brings_everything_back_on_another_machine() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url());
    let answer = back_up_a_running_bot(&project, &discord);
    project.run(&["backup", "backup.gz"]).fails_with(&["already exists"]);

    let other = elsewhere(&project, &ai);
    ai.take_embedded();
    assert_contains(other.run(&["restore", "backup.gz"]).success().stdout, "with their keys");
    assert_calibrated(&other);
    let _bot = Bot::start(&other, &discord);
    assert!(ai.embedded().is_empty());
    assert_eq!(other.json(&["ask", QUESTION]), project.json(&["ask", QUESTION]));
    assert_eq!(votes(&discord), 1);
    assert_contains(discord.invoke(admin("gaps")).text(), "ethanol");
    assert_contains(discord.invoke(Invocation::press(&answer, "Why this label?")).text(), "port 8080");
}

#[test]
fn a_running_bot_takes_an_index_but_never_gives_up_its_ledger() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url());
    back_up_a_running_bot(&project, &discord);
    let other = elsewhere(&project, &ai).page("server.md", server_page(9090));
    let _bot = Bot::start(&other, &discord);
    other.run(&["restore", "backup.gz"]).fails_with(&["already holds a ledger", "--index-only"]);
    assert_contains(discord.invoke(ask(QUESTION)).description(), "port 9090");
    other.run(&["restore", "backup.gz", "--index-only"]).success();
    assert_contains(discord.invoke(ask(QUESTION)).description(), "port 8080");
    assert_eq!(votes(&discord), 0);
}

#[test]
fn under_another_embedder_the_pages_are_embedded_again() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai.url());
    project.run(&["backup", "backup.gz"]).fails_with(&["no state folder"]);
    project.run(&["index"]).success();
    project.run(&["backup", "backup.gz"]).success();
    ai.set_dimensions(300);
    let other = elsewhere(&project, &ai).config("embeddings.model = 'another'").page("server.md", "Gone.");
    other.run(&["restore", "backup.gz"]).success();
    assert_contains(other.run(&["ask", QUESTION]).success().stdout, "port 8080");
}

#[test]
fn keys_that_are_kept_apart_stay_out_of_the_backup() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url()).config("privacy.keys = 'vault'");
    back_up_a_running_bot(&project, &discord);
    let lines = lines_of(&project.path("backup.gz"));
    assert!(!lines.contains("ledger.key") && !lines.contains("ethanol"));
    elsewhere(&project, &ai).run(&["restore", "backup.gz"]).fails_with(&["does not hold the keys"]);
    std::fs::remove_dir_all(project.path(".footnote")).unwrap();
    project.run(&["restore", "backup.gz"]).success();
    let _bot = Bot::start(&project, &discord);
    assert_contains(discord.invoke(admin("gaps")).text(), "ethanol");
}

#[test]
fn a_backup_that_is_damaged_or_newer_is_refused_and_nothing_is_restored() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url());
    back_up_a_running_bot(&project, &discord);
    let (whole, lines) =
        (std::fs::read(project.path("backup.gz")).unwrap(), lines_of(&project.path("backup.gz")));
    let mut flipped = whole.clone();
    flipped[whole.len() - 6] ^= 1;
    let without = |kind: &str| {
        packed(&lines.split_inclusive('\n').filter(|line| !line.starts_with(kind)).collect::<String>())
    };
    let other = elsewhere(&project, &ai);
    for (bytes, cause) in [
        (b"text".to_vec(), "not a file that `footnote backup` wrote"),
        (whole[..whole.len() - 30].to_vec(), "cut short"),
        (flipped, "damaged"),
        (without("{\"end\""), "cut short"),
        (without("{\"vector\""), "damaged"),
        (packed(&lines.replacen("\"version\":1", "\"version\":2", 1)), "has format 2"),
        (
            packed(&lines.replace("{\"ledger\":{\"version\":2", "{\"ledger\":{\"version\":3")),
            "ledger has format 3",
        ),
        (packed(&lines.replace("\"people/", "\"people/../")), "is no key"),
        (packed(&lines.replacen("\"default\"", "\"other\"", 1)), "none of its collections (other)"),
    ] {
        other.write("backup.gz", bytes);
        other.run(&["restore", "backup.gz"]).fails_with(&[cause]);
        assert!(!other.path(".footnote/ledger").exists(), "{cause}");
    }
    other.run(&["backup", "new.gz"]).fails_with(&["nothing to back up"]);
}
