//! The real models at their defaults.

use crate::openai::Scripted;
use crate::openai::stages::Stage;
use crate::*;

const MNIST: &str = "We evaluate our approach on MNIST and achieve 95% test accuracy";

fn about(text: &str) -> Project {
    Project::with_real_models().config("docs = 'docs'").page("paper.md", text)
}

#[test]
#[ignore = "downloads models"]
fn real_models_answer_the_readmes_first_command() {
    let command = include_str!("../../README.md").lines().find(|line| line.contains(" ask \"")).unwrap();
    let docs = concat!(env!("CARGO_MANIFEST_DIR"), "/docs");
    let reply =
        Project::with_real_models().json(&["ask", command.split('"').nth(1).unwrap(), "--docs", docs]);
    assert_says(&reply["answer"], "Manage Server");
    assert_eq!(reply["sources"][0]["page"], "discord.md");
}

#[test]
#[ignore = "downloads models"]
fn real_models_tell_supported_from_contradicted_and_not_covered() {
    let project = about(MNIST);
    assert_eq!(project.json(&["verify", "The model achieves 95% accuracy on MNIST"])["verdict"], "supported");
    let wrong = project.json(&["verify", "The model achieves 59% accuracy on MNIST"]);
    assert_eq!(
        (&wrong["verdict"], &wrong["reasons"]),
        (&json!("contradicted"), &json!(["The claim says 59%, the docs say 95%."]))
    );
    assert_eq!(wrong["evidence"][0]["excerpt"], MNIST);
    assert_eq!(project.json(&["verify", "The model runs on quantum computers"])["verdict"], "not_covered");

    let project =
        about("By applying batch normalization, we observe more stable convergence during training");
    assert_eq!(
        project.json(&["verify", "Batch normalization improves training stability"])["verdict"],
        "supported"
    );
    let project = about("We train a convolutional neural network with ReLU activations");
    assert_ne!(project.json(&["verify", "The model uses attention mechanisms"])["verdict"], "supported");
}

#[test]
#[ignore = "downloads models"]
fn real_models_show_both_passages_that_disagree() {
    let project = about(BACKUP_PAGE).page("old.md", BACKUP_PAGE.replace("30", "90"));
    let verdict = project.json(&["verify", "Backups are kept for 30 days."]);
    assert!(
        ["30 days", "90 days"].iter().all(|text| verdict["evidence"].to_string().contains(text)),
        "{verdict:#}"
    );
    assert_says(&verdict["notices"], "disagree");
}

#[test]
#[ignore = "downloads models"]
fn real_models_stand_in_for_an_llm_that_cannot_check() {
    let ai = FakeOpenAi::start();
    let project = about(SERVER_PAGE).page("backups.md", BACKUP_PAGE).with_llm(&ai.url());
    (0..2).for_each(|_| ai.reply("It listens on port 8080 [2]. Backups never run at night [2]."));
    (0..2).for_each(|_| ai.script_for(Stage::Check, Scripted::text("All of it is true.")));
    let reply = project.json(&["ask", "Which port does the server listen on, and when do backups run?"]);
    let shown = [&reply["answer"], &reply["sources"][0]["page"], &reply["level"]];
    assert_eq!(shown, ["It listens on port 8080. [1]", "paper.md", "low"], "{reply:#}");
    assert_eq!(project.json(&["verify", "Backups are kept for 60 days."])["verdict"], "contradicted");
}

#[test]
#[ignore = "downloads models"]
fn real_models_decline_a_question_about_another_subject() {
    let project = about(
        "# Tiller\n\n## Reports\n\nTiller keeps reports for 90 days.\n\n## Memory\n\nTiller needs 4 GB of memory.\n",
    );
    for question in ["How long does Tiller keep invoices?", "How long does grafana keep reports?"] {
        let reply = project.json(&["ask", question]);
        assert_fallback(&reply);
        assert_says(&reply["reasons"], "never mention");
    }
    assert_says(&project.json(&["ask", "How long does Tiller retain reports?"])["answer"], "90 days");
}

#[test]
#[ignore = "downloads models"]
fn real_models_find_the_section_for_a_question_in_another_language() {
    let docs = concat!(env!("CARGO_MANIFEST_DIR"), "/docs");
    let project = Project::with_real_models();
    for question in [
        "Wie kann ein Nutzer seine gespeicherten Daten löschen lassen?",
        "Как пользователю удалить свои данные?",
    ] {
        let found = project.json(&["search", question, "--docs", docs, "--limit", "3"]);
        assert_says(&found, "privacy.md");
    }
}

#[test]
#[ignore = "downloads models"]
fn real_models_do_not_take_an_option_for_the_default() {
    let page = "# Fonts\n\nBy default, Tiller uses its bundled fonts. To use the system fonts instead, pass `--system-fonts`.\n";
    assert_ne!(
        about(page).json(&["verify", "Tiller uses the system fonts by default."])["verdict"],
        "supported"
    );
}

#[test]
#[ignore = "downloads models"]
fn real_init_tries_the_llm_keeps_its_key_private_and_ends_in_a_chat() {
    let llm = FakeOpenAi::start();
    let project =
        Project::with_real_models().page("server.md", "# Server\n\nThe server listens on port 8080.\n");
    llm.reply("OK");
    llm.reply("The server listens on port 8080 [1].");
    let typed = format!("\n\n{}\nmodel\nsesame\nWhich port does the server listen on?\n", llm.url());
    let run = project.run_typing(&["init", "--interactive", "--config", "first.toml"], &typed).success();
    assert!(run.stdout.contains("port 8080") && !run.stdout.contains("sesame"), "{}", run.stdout);
    assert_eq!(llm.authorizations().last().unwrap(), "Bearer sesame");
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&project.path("first.toml").metadata().unwrap()) & 0o777,
        0o600
    );
}
