//! Replaying solved threads, from Discord and from the command line.

use serde_json::json;

use crate::openai::Scripted;
use crate::openai::stages::{Stage, prompt};
use crate::solved_threads::learn;
use crate::*;

const ANSWER: &str = "The server listens on port 8080 [1].";

/// Each thread is about the port, and says its own number.
fn with_threads(count: usize, config: &str) -> Scene {
    let scene = Scene::arranged(|project, ai| {
        project.with_llm(&ai.url()).config(READS_POSTS).config("policy = 'calibrated'").config(config)
    });
    for number in 0..count {
        let (day, solution) = (
            format!("2025-{:02}-{:02}", 1 + number / 28, 1 + number % 28),
            format!("The server port is in the file marker{number}x."),
        );
        scene.discord.old_thread(
            &day,
            &format!("Port question {number}"),
            &[(5, "Linus", QUESTION), (2, "Grace", &solution)],
        );
    }
    learn(&scene, count);
    scene
}

fn script(scene: &Scene, grades: &[&str]) {
    for grade in grades {
        scene.ai.reply(ANSWER);
        scene.ai.script_for(
            Stage::Grade,
            Scripted::text(&json!({"grade": grade, "reason": "It <b>differs</b>."}).to_string()),
        );
    }
}

/// Presses the button, and waits until the progress has given way to the report.
fn finish(scene: &Scene, reply: &Reply, label: &str) -> Reply {
    let mut shown = scene.discord.invoke(as_admin(Invocation::press(reply, label)));
    while shown.content.starts_with("Replaying") {
        shown = scene.discord.edited(&shown);
    }
    shown
}

#[test]
fn it_states_its_cost_hides_the_future_and_reports_by_level() {
    let scene = with_threads(3, "");
    scene.discord.invoke(as_admin(Invocation::submit(
        &scene.discord.invoke(as_admin(Invocation::slash("answer add"))),
        &[("question", "Which server port is it?"), ("answer", "The server port is in staffmarker.")],
    )));
    let plan = scene.discord.invoke(admin("backtest"));
    assert_contains(plan.description(), "3 of 3. That takes about 12 calls");
    assert_contains(plan.description(), "the operator's own model, which also writes");
    assert!(scene.ai.chat_requests().is_empty());

    script(&scene, &["right", "wrong", "right"]);
    let report = finish(&scene, &plan, "Start");
    assert_contains(report.description(), "answered: 3 of 3 (100%), with a 95% interval of 44 to 100%");
    assert_contains(report.description(), "- High confidence: 2 of 3 (67%; 21 to 94%)");
    assert_contains(report.description(), "No threshold can be shown");
    assert_contains(report.field("Among the worst replies").unwrap(), "> The server listens on port 8080");
    assert_contains(&String::from_utf8(report.file.unwrap()).unwrap(), "It &lt;b&gt;differs");

    let requests = scene.ai.chat_requests();
    for number in 0..3 {
        let own = |stage| {
            let is_own = |text: &&str| text.contains(&format!("<message>\nPort question {number}"));
            requests.iter().filter(|request| Stage::of(request) == stage).map(prompt).find(is_own).unwrap()
        };
        let seen = [0, 1, 2].map(|other| own(Stage::Write).contains(&format!("marker{other}x")));
        assert_eq!(seen, [0, 1, 2].map(|other| other < number));
        assert!(!own(Stage::Write).contains("staffmarker"));
        assert_contains(own(Stage::Grade), &format!("marker{number}x"));
    }
    assert_contains(scene.discord.invoke(admin("backtest")).description(), "2 of 3");
    assert_eq!(scene.ai.chat_requests().len(), requests.len());

    scene.ai.reply(ANSWER);
    scene.ask("On which port does the server listen, please?");
    assert_contains(&scene.prompts(), "(staff answer, ");
}

#[test]
fn it_stays_within_the_budget_and_goes_on_after_a_restart() {
    let scene = with_threads(4, "limits.llm_calls_per_day = 15");
    let plan = scene.discord.invoke(admin("backtest"));
    assert_contains(plan.description(), "which askers share: 15");
    script(&scene, &["right"; 2]);
    let stopped = finish(&scene, &plan, "Start");
    assert_contains(stopped.description(), "too few calls left");
    assert_contains(stopped.description(), "Not finished, and not counted: 2");
    assert_eq!(scene.ai.chat_requests().len(), 8);

    let Scene { bot, discord, ai, project } = scene;
    let scene =
        Scene { bot, discord, ai, project: project.config("limits.llm_calls_per_day = 100") }.restarted();
    script(&scene, &["right"; 2]);
    let run =
        scene.project.run(&["backtest", "--guild", &GUILD.to_string(), "--report", "page.html"]).success();
    assert_contains(&run.stderr, "replay: 2 of 4");
    assert_contains(&run.stdout, "Right, of those answers: 4 of 4");
    assert_contains(&std::fs::read_to_string(scene.project.path("page.html")).unwrap(), "Footnote backtest");
    scene.project.json(&["backtest", "--guild", &GUILD.to_string(), "--cases", "1"]);
    assert_eq!(scene.project.json(&["backtest", "--guild", &GUILD.to_string(), "--dry-run"])["left"], 0);
    assert_eq!(scene.ai.chat_requests().len(), 16);
}

#[test]
fn an_admin_applies_it_unless_the_collection_is_shared() {
    let scene = with_threads(9, "llm.judge_model = 'stern'");
    let terms = || admin("backtest").option("max_error", 50);
    script(&scene, &["right"; 9]);
    let report = finish(&scene, &scene.discord.invoke(terms()), "Start");
    assert_contains(report.description(), "A threshold of 0.5 keeps errors under 50%");
    let judges = scene.ai.chat_requests().into_iter().filter(|request| Stage::of(request) == Stage::Grade);
    assert!(judges.map(|request| request["model"].clone()).eq(vec![json!("stern"); 9]));

    let calibration = scene.project.path(".footnote/calibrations/default.json");
    scene.ai.reply(ANSWER);
    scene.discord.invoke(ask(QUESTION).in_channel(OTHER_GENERAL));
    assert_contains(&finish(&scene, &report, "Apply").content, "Another server uses the same documents");
    let shared = scene.discord.invoke(terms());
    assert!(shared.buttons().is_empty() && !calibration.exists());
    assert_contains(shared.description(), &format!("footnote backtest --guild {GUILD} --apply"));

    let applied =
        scene.project.json(&["backtest", "--guild", &GUILD.to_string(), "--max-error", "0.5", "--apply"]);
    assert_eq!((&applied["applied"], &applied["threshold"]), (&json!(true), &json!(0.5)));
    assert_contains(&std::fs::read_to_string(calibration).unwrap(), r#""threshold": 0.5"#);
}

#[test]
fn a_sole_guilds_admin_may_apply_it() {
    let scene = with_threads(9, "");
    script(&scene, &["right"; 9]);
    let report = finish(&scene, &scene.discord.invoke(admin("backtest").option("max_error", 50)), "Start");
    assert_refused(&scene.press(&report, "Apply"), "Manage Server");
    assert_contains(finish(&scene, &report, "Apply").description(), "now calibrated");
    assert!(scene.project.path(".footnote/calibrations/default.json").exists());
}

#[test]
fn a_failing_llm_is_never_counted_as_a_result() {
    let scene = with_threads(1, "");
    scene.ai.script(Scripted::raw(400, "{}"));
    let report = scene.project.json(&["backtest", "--guild", &GUILD.to_string()]);
    assert_eq!((&report["unfinished"], &report["answered"]["of"]), (&json!(1), &json!(0)));
    for (unfinished, given_up) in [(1, 0), (0, 1)] {
        scene.ai.script(Scripted::raw(400, "{}"));
        let report = scene.project.json(&["backtest", "--guild", &GUILD.to_string()]);
        assert_eq!(
            [&report["unfinished"], &report["given_up"], &report["answered"]["of"]],
            [unfinished, given_up, 0]
        );
    }
    scene.project.run(&["backtest"]).fails_with(&["no solved threads", "--guild"]);
    let without_llm = Scene::new("");
    assert_contains(&without_llm.discord.invoke(admin("backtest")).content, "needs a language model");
}
