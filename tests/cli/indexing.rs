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
