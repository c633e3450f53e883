//! `footnote eval` and `footnote calibrate`.

use crate::openai::Scripted;
use crate::openai::stages::{Stage, prompt, usual_reply};
use crate::*;

fn question(id: &str, question: &str, page: Option<&str>, answer: &str) -> Value {
    json!({"id": id, "question": question, "pages": Vec::from_iter(page), "answers": [answer], "kind": "fact"})
}

/// The project's own folder is the set.
fn labelled(ai: &FakeOpenAi) -> Project {
    let project = manual(ai);
    project.write(
        "questions.jsonl",
        lines([
            question("right", QUESTION, Some("server.md"), "port 8080"),
            question("wrong", "Which port does the <b>server</b> listen on for mail?", None, ""),
            question("missed", "When do old copies vanish?", Some("backups.md"), "30 days"),
            question("declined", OFF_TOPIC, None, ""),
        ]),
    );
    project
}

fn read_lines(project: &Project, file: &str) -> Vec<Value> {
    std::fs::read_to_string(project.path(file))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn questions_claims_and_drafts_are_scored_and_their_predictions_written() {
    let ai = FakeOpenAi::start();
    let project = labelled(&ai);
    let claim = |id, claim, label| json!({"id": id, "claim": claim, "label": label});
    project.write(
        "claims.jsonl",
        lines([
            claim(1, "The server listens on port 8080.", "supported"),
            claim(2, "The server listens on port 9090.", "contradicted"),
        ]),
    );
    let passages = json!([{"page": "server.md", "lines": [3, 5]}]);
    project.write(
        "drafts.jsonl",
        lines([json!({"id": "d", "question": QUESTION, "passages": passages,
        "draft": "It is 8080 [1]. Mail uses 25 [1].", "label": "unfaithful", "wrong": "Mail uses 25"})]),
    );

    let set = &project.json(&["eval", ".", "--out", "out", "--sweep", "--report", "report.html"])["sets"][0];
    let figures = ["precision", "recall", "false_answers"].map(|name| set["questions"][name].as_f64());
    assert_eq!(figures, [Some(0.5); 3], "{set:#}");
    assert_eq!(
        (&set["claims"]["false_called_supported"], &set["drafts"]["wrong_caught"]),
        (&json!(1.0), &json!(1.0))
    );
    let swept =
        ["thresholds", "top_k", "aggregations"].map(|table| set["sweep"][table].as_array().unwrap().len());
    assert_eq!(swept, [8, 4, 3]);

    let answered: Vec<Value> =
        read_lines(&project, "out/questions.jsonl").iter().map(|line| line["answered"].clone()).collect();
    assert_eq!(answered, [true, true, false, false]);
    let page = std::fs::read_to_string(project.path("report.html")).unwrap();
    assert!(page.contains("<svg") && page.contains("for mail?") && !page.contains("<b>server"), "{page}");
}

#[test]
fn a_set_is_read_however_it_was_saved_and_a_bad_line_is_named() {
    let ai = FakeOpenAi::start();
    let project = labelled(&ai);
    let clean = project.json(&["eval", "."]);
    let text = std::fs::read_to_string(project.path("questions.jsonl")).unwrap();
    let as_windows_saves = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    project.write(
        "questions.jsonl",
        as_windows_saves.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_eq!(project.json(&["eval", "."]), clean);
    project.write("questions.jsonl", format!("{text}{{\"id\": 1,5}}\n"));
    project.run(&["eval", "."]).fails_with(&["questions.jsonl, line 5", "decimal comma"]);
}

/// Answers the exported requests round by round, and gives each round's requests.
pub fn replay(project: &Project, arguments: &[&str], write: impl Fn(&Value) -> String) -> Vec<Vec<Value>> {
    let (mut replies, mut rounds) = (Vec::new(), Vec::new());
    loop {
        project.write("replies.jsonl", lines(replies.clone()));
        project
            .run(
                &[arguments, &["--llm-replies", "replies.jsonl", "--llm-requests", "requests.jsonl"]]
                    .concat(),
            )
            .success();
        let requests = read_lines(project, "requests.jsonl");
        if requests.is_empty() {
            return rounds;
        }
        replies.extend(requests.iter().map(|request| {
            let content =
                usual_reply(&request["body"], &["9090".into()]).unwrap_or_else(|| write(&request["body"]));
            let body = json!({"choices": [{"message": {"content": content}, "finish_reason": "stop"}]});
            json!({"custom_id": request["custom_id"], "response": {"status_code": 200, "body": body}})
        }));
        rounds.push(requests);
    }
}

#[test]
fn an_llm_is_measured_and_judged_through_batch_files_and_never_called() {
    let ai = FakeOpenAi::start();
    let project = generating::with_llm(&ai);
    let case = json!({"id": 1, "question": "and its port?", "history": ["What is the server?"],
        "pages": ["server.md"], "answers": ["not these words"], "reference": "Eighty-eighty."});
    project.write("questions.jsonl", lines([case]));
    let arguments = ["eval", ".", "--judge-model", "stern"];
    let rounds = replay(&project, &arguments, |request| match (Stage::of(request), prompt(request)) {
        (Stage::Grade, prompt) => {
            json!({"grade": if prompt.contains("9090") { "wrong" } else { "right" }}).to_string()
        }
        (_, prompt) if prompt.contains("<fault>") => "The port is 8080 [1].".to_owned(),
        _ => "The port is 9090 [1].".to_owned(),
    });
    assert_eq!(rounds.iter().map(Vec::len).collect::<Vec<_>>(), [1, 1, 1, 1, 1, 2]);
    let (first, grading) = (&rounds[0][0], &rounds[5][0]["body"]);
    assert_eq!(
        [&first["url"], &first["body"]["model"], &grading["model"]],
        ["/v1/chat/completions", "scripted", "stern"]
    );
    assert!(["What is the server?", "Eighty-eighty."].iter().all(|part| prompt(grading).contains(part)));

    let replayed = [&arguments[..], &["--llm-replies", "replies.jsonl", "--out", "out"]].concat();
    let figures = &project.json(&replayed)["sets"][0]["questions"];
    let names = ["recall", "drafts_changed", "drafts_trimmed", "llm_calls", "right_drafts_damaged"];
    assert_eq!(names.map(|name| figures[name].as_f64()), [Some(1.0), Some(1.0), Some(0.0), Some(5.0), None]);
    let prediction = &read_lines(&project, "out/questions.jsonl")[0];
    assert_eq!([&prediction["grade"], &prediction["faults"][0]["statement"]], ["right", "The port is 9090."]);
    assert!(ai.chat_requests().is_empty() && figures["prompt_tokens"].as_f64() > Some(1000.0));

    project.write("docs/server.md", SERVER_PAGE.replace("8080", "9090"));
    project.run(&replayed).fails_with(&["have no reply"]);
}

#[test]
fn a_live_judge_grades_quotations_and_partly_right_is_not_right() {
    let ai = FakeOpenAi::start();
    let project = labelled(&ai).with_llm(&ai.url());
    for grade in
        [r#"{"grade": "partly_right"}"#, r#"{"grade": "wrong"}"#, "No idea.", r#"{"grade": "wrong"}"#]
    {
        ai.script_for(Stage::Grade, Scripted::text(grade));
    }
    let figures = &project.json(&["eval", ".", "--quote", "--judge"])["sets"][0]["questions"];
    assert_eq!(
        ["precision", "partly_right", "ungraded_n"].map(|name| figures[name].as_f64()),
        [0.0, 0.5, 1.0].map(Some)
    );
    assert_eq!(ai.chat_requests().len(), 4);
}

#[test]
fn a_calibration_is_fitted_on_a_judges_verdicts_keeps_its_threshold_and_is_rebuilt_from_its_signals() {
    let ai = FakeOpenAi::start();
    let project = generating::with_llm(&ai);
    let case =
        |n: usize| question(&n.to_string(), &format!("{QUESTION} Case{n}"), Some("server.md"), "absent");
    project.write("questions.jsonl", lines((10..34).map(case)));
    replay(&project, &["eval", ".", "--judge"], |request| match Stage::of(request) {
        Stage::Grade => {
            json!({"grade": if prompt(request).contains("Case1") { "right" } else { "wrong" }}).to_string()
        }
        _ => "The port is 8080 [1].".to_owned(),
    });
    project.write(".footnote/calibrations/default.json", r#"{"format": 1, "scales": {}, "threshold": 0.8}"#);
    let calibrated = project.json(&[
        "calibrate",
        ".",
        "--judge",
        "--llm-replies",
        "replies.jsonl",
        "--signals",
        "signals.jsonl",
    ]);
    assert_eq!(
        [&calibrated["scales"][0]["purpose"], &calibrated["scales"][0]["adopted"]],
        [&json!("generated"), &json!(true)]
    );
    assert_says(&calibrated["notes"], "the threshold of 0.8 stays");
    let read = |file| serde_json::from_slice::<Value>(&std::fs::read(project.path(file)).unwrap()).unwrap();
    assert_eq!(read(".footnote/calibrations/default.json")["threshold"], 0.8);

    let signals = read_lines(&project, "signals.jsonl");
    assert_eq!(signals.iter().filter(|row| row[1] == 1).count(), 10);
    project.run(&["calibrate", "--from-signals", "signals.jsonl", "--out", "rebuilt.json"]).success();
    assert_eq!(read("rebuilt.json")["scales"]["generated"]["cases"], 24);
    project.write("signals.jsonl", lines([signals[0].clone(), json!([0, 1])]));
    project
        .run(&["calibrate", "--from-signals", "signals.jsonl", "--out", "rebuilt.json"])
        .fails_with(&["line 2", "2 values"]);
}

#[test]
fn a_calibration_is_fitted_kept_and_then_decides() {
    let ai = FakeOpenAi::start();
    let project = labelled(&ai).config("policy = 'calibrated'\nthreshold = 0.5");
    project.run(&["calibrate", "."]).fails_with(&["at least 20"]);

    let case = |n: usize| match n % 2 {
        0 => question(&n.to_string(), &format!("{QUESTION} Case{n}"), Some("server.md"), "8080"),
        _ => question(&n.to_string(), &format!("Does the server brew coffee, tea{n} or cocoa?"), None, ""),
    };
    project.write("questions.jsonl", lines((0..50).map(case)));
    let calibrated = project.json(&["calibrate", ".", "--max-error", "0.1"]);
    assert_eq!(
        (&calibrated["scales"][0]["adopted"], &calibrated["threshold"]),
        (&json!(true), &Value::Null),
        "{calibrated:#}"
    );
    assert_says(&calibrated["notes"], "too few cases");
    assert_says(&project.json(&["ask", QUESTION])["answer"], "8080");
    let declined = project.json(&["ask", "Does the server brew coffee or cocoa?"]);
    assert_fallback(&declined);
    assert!(!declined["reasons"].to_string().contains("similarity"), "{declined:#}");
}
