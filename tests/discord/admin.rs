//! `/admin reload` and `/admin status`.

use crate::discord::ADMINISTRATOR;
use crate::*;

#[test]
fn a_reload_reports_each_change_and_a_deleted_page_is_no_longer_quoted() {
    let scene = Scene::new("");
    assert_contains(scene.ask(BACKUPS).description(), "every night at two");
    scene.project.remove("docs/backups.md");
    scene.project.write("docs/server.md", "# Server\n\n## Port\n\nThe server listens on port 9090.\n");
    scene.project.write("docs/log_files.md", "# Logs\n\nLogs are kept for a week.\n");
    scene.project.write("docs/picture.md", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01");

    let report = scene.discord.invoke(admin("reload"));
    assert!(report.private);
    assert_contains(report.description(), "1 added, 1 changed, 1 removed, 1 skipped, 0 unchanged");
    assert_eq!(report.field("Added"), Some("`log_files.md`"));
    assert_eq!(report.field("Changed"), Some("`server.md`"));
    assert_eq!(report.field("Removed"), Some("`backups.md`"));
    let skipped = report.field("Skipped").unwrap();
    assert!(skipped.strip_prefix("`picture.md`: ").is_some_and(|why| why.len() > 10), "{skipped}");

    assert_eq!(scene.ask(BACKUPS).footer(), "○○○ No answer");
    assert_contains(scene.ask(QUESTION).description(), "port 9090");
}

#[test]
fn a_member_is_refused_even_if_the_server_shows_them_the_command() {
    let scene = Scene::new("");
    assert_eq!(scene.discord.command("admin")["default_member_permissions"], MANAGE_GUILD.to_string());
    scene.project.remove("docs/backups.md");
    for command in ["admin reload", "admin status"] {
        assert_refused(&scene.discord.invoke(Invocation::slash(command)), "Manage Server");
    }
    assert_contains(scene.ask(BACKUPS).description(), "every night at two");

    let report = scene.discord.invoke(Invocation::slash("admin reload").with_permissions(ADMINISTRATOR));
    assert_eq!(report.field("Removed"), Some("`backups.md`"));
}

#[test]
fn questions_are_answered_during_a_reload_and_a_second_reload_is_refused() {
    let scene = Scene::new("");
    scene.project.write("docs/server.md", "# Server\n\n## Port\n\nThe server listens on port 9090.\n");
    scene.ai.hold("9090");
    let reload = scene.discord.send(admin("reload")).acknowledged();
    scene.ai.wait_until_held(1);

    assert_contains(scene.ask(QUESTION).description(), "port 8080");
    assert_contains(&scene.discord.invoke(admin("reload")).content, "already under way");
    assert!(!reload.has_reply());
    scene.ai.release();
    assert_eq!(reload.reply().field("Changed"), Some("`server.md`"));
    assert_contains(scene.ask(QUESTION).description(), "port 9090");
}

#[test]
fn a_failed_reload_says_so_and_loses_nothing() {
    let scene = Scene::new("");
    scene.project.write("docs/server.md", "# Server\n\nIt has moved.\n");
    scene.ai.fail_embeddings(Some(400));
    let reply = scene.discord.invoke(admin("reload"));
    assert_contains(&reply.content, "The reload failed");
    assert_contains(&logged_cause(&scene, &reply), "400");
    scene.ai.fail_embeddings(None);
    assert_contains(scene.ask(QUESTION).description(), "port 8080");
}

#[test]
fn a_report_of_hundreds_of_pages_fits_and_counts_the_rest() {
    let scene = Scene::new("");
    for n in 0..200 {
        scene
            .project
            .write(&format!("docs/a-rather-long-name-{n:03}.md"), format!("Note number {n} is here."));
    }
    let report = scene.discord.invoke(admin("reload"));
    assert_contains(report.description(), "200 added");
    let (listed, rest) = report.field("Added").unwrap().rsplit_once('\n').unwrap();
    assert_eq!(rest, format!("… and {} more", 200 - listed.lines().count()));
}

#[test]
fn the_status_shows_the_index_the_models_and_the_policy() {
    let scene = Scene::with_llm();
    let status = scene.discord.invoke(admin("status"));
    assert!(status.private);
    for phrase in [
        "Pages: 2",
        "Indexed: <t:",
        "bag-of-words",
        "Reranker: none",
        "scripted",
        "`similarity`",
        "0.25",
        "Unmeasured",
    ] {
        assert_contains(&status.text(), phrase);
    }
    assert_eq!(scene.discord.invoke(admin("status").locale("es-ES")).title(), "Estado");
}

#[test]
fn a_calibration_of_the_first_releases_signals_is_kept_with_its_threshold_and_staff_are_told() {
    const OLD: &str = r#"{"format": 1, "threshold": 0.8, "scales": {"generated": {"fitted_on": ["mine"], "cases": 50,
        "models": {"embedder": "bag-of-words", "llm": "scripted"},
        "fit": {"intercepts": [-9], "signals": {"rating": {"mean": 0, "spread": 1, "weights": [1]}}}}}}"#;
    let file = ".footnote/calibrations/default.json";
    let scene = Scene::arranged(|_, ai| {
        let project = Project::with_embeddings(&ai.url()).with_llm(&ai.url());
        project.write(file, OLD);
        let project =
            project.config(&format!("policy = 'calibrated'\ndocs = 'docs'\ndocs_url = '{DOCS_URL}'"));
        project.page("server.md", "The server listens on port 8080.")
    });
    let status = scene.discord.invoke(admin("status")).text();
    ["kept but not used", "footnote calibrate", "0.8"]
        .iter()
        .for_each(|phrase| assert_contains(&status, phrase));
    scene.ai.reply("The server listens on port 8080 [1].");
    assert_contains(scene.ask(QUESTION).footer(), "High");
    assert_eq!(std::fs::read_to_string(scene.project.path(file)).unwrap(), OLD);
}
