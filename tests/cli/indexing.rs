//! What `footnote index` embeds, keeps and forgets.

use crate::*;

#[test]
fn a_restart_embeds_nothing_and_a_reload_only_what_changed() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai);
    project.run(&["index"]).success();
    assert_eq!(ai.take_embedded().len(), 2);
    project.run(&["index"]).success();
    assert_eq!(ai.take_embedded(), [""; 0]);

    project.write("docs/backups.md", BACKUP_PAGE.replace("30", "60"));
    project.remove("docs/server.md");
    project.run(&["index"]).success();
    assert!(matches!(&ai.take_embedded()[..], [only] if only.contains("60 days")));
    assert_fallback(&project.json(&["ask", QUESTION]));
}

#[test]
fn another_embedder_of_the_same_size_causes_an_announced_rebuild() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai);
    project.run(&["index"]).success();
    ai.take_embedded();
    let run = project.config("embeddings.model = 'other'").run(&["ask", QUESTION]).success();
    assert!(run.stderr.contains("the embedder has changed") && run.stdout.contains("8080"), "{run:#?}");
    assert!(ai.embedded().iter().any(|text| text.contains("Backups run")));
}

#[test]
fn questions_and_passages_get_their_own_prefixes() {
    let ai = FakeOpenAi::start();
    manual(&ai)
        .config("embeddings = { query_prefix = 'q: ', document_prefix = 'd: ' }")
        .run(&["ask", QUESTION])
        .success();
    let (questions, passages): (Vec<_>, Vec<_>) =
        ai.embedded().into_iter().partition(|text| text.contains(QUESTION));
    assert!(!questions.is_empty() && questions.iter().all(|text| text.starts_with("q: ")), "{questions:?}");
    assert!(!passages.is_empty() && passages.iter().all(|text| text.starts_with("d: ")), "{passages:?}");
}

#[test]
fn a_text_too_long_for_the_server_is_embedded_in_parts_and_any_other_refusal_names_its_page() {
    let ai = FakeOpenAi::start();
    let code = "setting = 1\n".repeat(3500);
    let project = manual(&ai).page("dump.md", format!("# Dump\n\n```\n{code}last = 2\n```"));
    ai.refuse_texts(|text| text.len() > 400);
    project.run(&["index"]).success();
    assert!(ai.take_embedded().iter().any(|text| text.ends_with("last = 2")));

    ai.refuse_texts(|text| text.contains("forbidden"));
    project.write("docs/fine.md", "A fine word.");
    project.write("docs/odd.md", "A forbidden word.");
    project.run(&["index"]).fails_with(&["the page odd.md can't be embedded", "413"]);
}

#[test]
fn a_question_is_answered_from_the_version_that_it_names_or_else_the_latest() {
    let ai = FakeOpenAi::start();
    let project = Project::with_embeddings(&ai.url())
        .config("threshold = 0.3\nsources = [{ path = 'docs', versions = 'all' }]")
        .page("1.4/server.md", SERVER_PAGE.replace("8080", "7070"))
        .page("2.0/server.md", SERVER_PAGE);
    project.run(&["index"]).success();
    for (detail, version, port, other) in
        [("", "2.0", "8080", "7070"), ("\n```\nserver 1.4.2 starting\n```", "1.4", "7070", "8080")]
    {
        let reply = project.json(&["ask", &format!("{QUESTION}{detail}")]);
        assert_says(&reply["answer"], port);
        assert!(
            reply["sources"][0]["version"] == version && !reply["answer"].to_string().contains(other),
            "{reply}"
        );
    }
}

#[test]
fn warnings_stand_apart_from_skipped_pictures() {
    let ai = FakeOpenAi::start();
    let printed = manual(&ai).page("logo.png", "").run(&["index"]).success().stdout;
    let (report, warning) = printed.split_once("\n\n").unwrap();
    assert!(
        report.contains("skipped logo.png") && warning.starts_with("warning: no site generator"),
        "{printed}"
    );
}
