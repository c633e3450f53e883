//! A labelled set with solved threads, and a report for a collection that has no history.

use crate::evaluating::replay;
use crate::openai::stages::{Stage, prompt};
use crate::*;

#[test]
fn a_sets_threads_answer_what_its_documents_lack_and_the_newer_wins() {
    let ai = FakeOpenAi::start();
    let (project, asked) = (manual(&ai), "Why does my export stop halfway?");
    let thread = |id, date, folder| {
        let solution = format!("Empty the {folder} folder, and the export won't stop halfway.");
        json!({"id": id, "title": "Export stops", "date": date, "posts": [{"author": "a", "text": asked}, {"author": "b", "text": solution}]})
    };
    project.write(
        "questions.jsonl",
        lines([json!({"id": 1, "question": asked, "pages": ["threads/b"], "answers": ["cache folder"]})]),
    );
    for (dates, recall) in [(["2021-01-01", "2025-01-01"], 1.0), (["2025-01-01", "2021-01-01"], 0.0)] {
        project
            .write("threads.jsonl", lines([thread("a", dates[0], "spool"), thread("b", dates[1], "cache")]));
        project.run(&["eval", ".", "--out", "out"]).success();
        let prediction: Value =
            serde_json::from_slice(&std::fs::read(project.path("out/questions.jsonl")).unwrap()).unwrap();
        assert_eq!(
            f64::from(prediction["draft_sources"][0]["page"] == "threads/b"),
            recall,
            "{prediction:#}"
        );
    }
    project.write("threads.jsonl", lines([thread("a", "14.03.2025", "spool")]));
    project.run(&["eval", "."]).fails_with(&["the thread a needs a date such as"]);
}

#[test]
fn requests_are_invented_from_the_documents_through_batch_files_and_change_nothing() {
    let ai = FakeOpenAi::start();
    let page = |n| {
        format!(
            "# Part {n}\n\nThe gadget{n} listens on port 80{n}. {}\n",
            format!("It is part of kit{n}. ").repeat(20)
        )
    };
    let project =
        (1..=4).fold(generating::with_llm(&ai), |project, n| project.page(&format!("{n}.md"), page(n)));
    let plan = project.json(&["calibrate", "--from-docs", "--dry-run"]);
    assert_eq!([&plan["cases"], &plan["usual_llm_calls"]], [4, 20]);

    let number = |text: &str| text.split("gadget").nth(1).unwrap()[..1].to_owned();
    let rounds = replay(&project, &["calibrate", "--from-docs"], |request| {
        let (prompt, message) = (prompt(request), prompt(request).split_once("<message>"));
        match (Stage::of(request), message.map(|(passages, message)| (passages, number(message)))) {
            (Stage::Grade, _) => json!({"grade": "right"}).to_string(),
            (_, None) => {
                json!({"message": format!("Which port has gadget{}?", number(prompt)), "reference": "That."})
                    .to_string()
            }
            (_, Some((passages, n))) if passages.contains(&format!("gadget{n}")) => {
                format!("The gadget{n} listens on port 80{n} [1].")
            }
            _ => "NO_ANSWER".to_owned(),
        }
    });
    // One section in four is hidden from its own request.
    assert_eq!(rounds.iter().map(Vec::len).collect::<Vec<_>>(), [4, 4, 4, 3, 3]);
    let report =
        project.run(&["calibrate", "--from-docs", "--llm-replies", "replies.jsonl"]).success().stdout;
    assert!(report.contains("answered: 3 of 4") && report.contains("a report only"), "{report}");
    assert!(ai.chat_requests().is_empty() && !project.path(".footnote/calibrations").exists());

    project.write("none.jsonl", "");
    project
        .run(&["calibrate", "--from-docs", "--restart", "--llm-replies", "none.jsonl"])
        .fails_with(&["4 requests have no reply"]);
    project.run(&["calibrate", ".", "--dry-run"]).fails_with(&["go with --from-docs"]);
}
