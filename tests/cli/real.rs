//! The real models at their defaults.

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
fn real_models_remove_a_contradicted_statement_and_mend_a_marker() {
    let ai = FakeOpenAi::start();
    let project = about(SERVER_PAGE).page("backups.md", BACKUP_PAGE).with_llm(&ai.url());
    ai.reply("It listens on port 8080 [2]. Backups never run at night [2].\nCONFIDENCE: 95");
    ai.reply(r#"{"verdict": "supported", "quotation": "Backups never run at night"}"#);
    let reply = project.json(&["ask", QUESTION]);
    let shown = [&reply["answer"], &reply["sources"][0]["page"], &reply["level"]];
    assert_eq!(shown, ["It listens on port 8080. [1]", "paper.md", "low"], "{reply:#}");
}

#[test]
#[ignore = "downloads models"]
fn real_models_leave_an_open_claim_to_a_judge_that_can_quote() {
    let ai = FakeOpenAi::start();
    let project = about(BACKUP_PAGE).with_llm(&ai.url());
    let claim = "Backups are probably kept long enough.";
    ai.reply(r#"{"verdict": "supported", "quotation": "are kept for 30 days"}"#);
    let judged = project.json(&["verify", claim]);
    assert_eq!([&judged["verdict"], &judged["level"]], ["supported", "medium"]);
    assert_says(&judged["reasons"], "The language model decided this");

    ai.reply(r#"{"verdict": "contradicted", "quotation": "Backups are deleted every morning"}"#);
    let unfounded = project.json(&["verify", claim]);
    assert!(
        unfounded["verdict"] != "contradicted" && !unfounded.to_string().contains("language model"),
        "{unfounded:#}"
    );
}
