//! `footnote eval` and `footnote calibrate`.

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

#[test]
fn an_llm_is_measured_through_batch_files_and_never_called() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai).with_llm(&ai.url());
    project.write("questions.jsonl", lines([question("q", QUESTION, Some("server.md"), "is 8080")]));
    project.run(&["eval", ".", "--llm-requests", "requests.jsonl"]).success();
    let [request] = &read_lines(&project, "requests.jsonl")[..] else { panic!("one request is expected") };
    assert_eq!(
        (&request["url"], &request["body"]["model"]),
        (&json!("/v1/chat/completions"), &json!("scripted"))
    );

    let body =
        json!({"choices": [{"message": {"content": "The port is 8080 [1]."}, "finish_reason": "stop"}]});
    project.write(
        "replies.jsonl",
        lines([json!({"custom_id": request["custom_id"], "response": {"status_code": 200, "body": body}})]),
    );
    assert_eq!(
        project.json(&["eval", ".", "--llm-replies", "replies.jsonl"])["sets"][0]["questions"]["recall"],
        1.0
    );

    project.write("docs/server.md", SERVER_PAGE.replace("8080", "9090"));
    project.run(&["eval", ".", "--llm-replies", "replies.jsonl"]).fails_with(&["have no reply"]);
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
