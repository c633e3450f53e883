//! The state folders and backups that releases have written.

use crate::backups::{CALIBRATION, CALIBRATION_FILE, assert_calibrated};
use crate::github::{GitHub, Kind};
use crate::*;

const UPLOAD: &str = "Why does the photo upload time out?";
const REFUNDS: &str = "How are refunds paid out?";

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/state")
}

/// What is in a fixture is older than any retention period, and its documents are gone.
fn for_a_fixture(ai: &FakeOpenAi) -> Project {
    ai.set_dimensions(64);
    Project::with_embeddings(&ai.url())
        .config("docs_url = 'https://example.org/'\nthreshold = 0.25\nprivacy.retention_days = 36500")
        .config(READS_POSTS)
}

#[test]
fn the_state_folder_and_the_backup_of_every_format_still_open() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    // Or the bot would learn that a fixture's thread is gone.
    discord.plan(Route::Threads, &[500; 1000]);
    let formats: Vec<_> = fixtures().read_dir().unwrap().map(|format| format.unwrap().path()).collect();
    assert!(!formats.is_empty());
    for (format, is_restored) in formats.iter().flat_map(|format| [(format, false), (format, true)]) {
        let project = for_a_fixture(&ai);
        if is_restored {
            project.run(&["restore", format.join("backup.jsonl.gz").to_str().unwrap()]).success();
        } else {
            for (file, bytes) in files_in(&format.join("folder")) {
                project.write(&format!(".footnote/{}", file.display()), bytes);
            }
        }
        assert_calibrated(&project);
        let _bot = Bot::start(&project, &discord);
        assert!(
            !project.path(".footnote/ledger/db").exists()
                && !project.path(".footnote/ledger.damaged").exists()
        );
        let (answer, lines) = (discord.invoke(ask(QUESTION)), lines_of(&format.join("backup.jsonl.gz")));
        assert_contains(answer.description(), "port 8080");
        let old_button = format!("reader:why:{}", &lines.split_once("\"exchange/").unwrap().1[..16]);
        let pressed = Invocation::press(&answer, "Why this label?").with_custom_id(&old_button);
        assert_contains(discord.invoke(pressed).text(), "only loosely similar");
        assert_contains(discord.invoke(ask(OFF_TOPIC)).text(), "78 degrees");
        assert_contains(discord.invoke(admin("status")).text(), &format!("<#{REVIEWS}>"));
        if !format.ends_with("1") && !format.ends_with("2") {
            let reply = |question| discord.invoke(ask(question)).text();
            assert_contains(reply(REFUNDS), "By bank transfer.");
            assert_contains(reply(UPLOAD), "(solved thread, ");
            eventually("the forum's thread", || reply(EXPORT).contains("spool").then_some(()));
        }
        assert_contains(
            discord.invoke(Invocation::slash("forget").by(2, "Grace")).text(),
            "questions: 1, votes: 1",
        );
    }
}

/// Run it once for each new format, with FOOTNOTE_FIXTURE naming the folder to create. Never change an old one.
#[test]
#[ignore = "writes a fixture"]
fn record_a_state_fixture() {
    let target = fixtures().join(std::env::var("FOOTNOTE_FIXTURE").expect("a name in FOOTNOTE_FIXTURE"));
    std::fs::create_dir_all(fixtures()).and_then(|()| std::fs::create_dir(&target)).unwrap();
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let github = GitHub::start();
    github.change(|app| {
        app.solve(Kind::Issue, 2, UPLOAD, "A photo upload will time out behind a proxy that buffers.");
    });
    let source = format!("[[sources]]\ngithub = 'team/app'\napi_url = '{}/api/v3'", github.origin());
    let project = for_a_fixture(&ai).config("docs = 'docs'").page("server.md", server_page(8080));
    let project = project.config(&source).env("HTTPS_PROXY", github.origin());
    project.write("faq.csv", format!("question,answer\n{REFUNDS},By bank transfer."));
    project.run(&["answers", "import", "faq.csv"]).success();
    project.write(CALIBRATION_FILE, CALIBRATION);
    let mut bot = Bot::start(&project, &discord);
    staffed(&discord);
    discord.invoke(vote(&discord.invoke(ask(QUESTION).by(2, "Grace"))).by(2, "Grace"));
    discord.invoke(Invocation::press(&discord.invoke(ask(OFF_TOPIC)), "Ask a human"));
    correct(&discord, &discord.next_in(REVIEWS));
    learn_a_thread(&discord);
    project.run(&["backup", target.join("backup.jsonl.gz").to_str().unwrap()]).success();
    bot.signal("TERM");
    bot.finish().success();
    for (file, bytes) in files_in(&project.path(".footnote"))
        .into_iter()
        .filter(|(file, bytes)| !bytes.is_empty() && !file.starts_with("backups"))
    {
        let file = target.join("folder").join(file);
        std::fs::create_dir_all(file.parent().unwrap()).and_then(|()| std::fs::write(file, bytes)).unwrap();
    }
}
