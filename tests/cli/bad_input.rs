//! Each mistake is named with its fix, and costs nothing that was stored.

use crate::*;

#[test]
fn mistakes_leave_the_index_as_it_was() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai);
    project.run(&["index"]).success();
    project.write("empty/.keep", "");
    project.write("typo.toml", "treshold = 0.5");
    project.write("range.toml", "threshold = 70");
    for (arguments, phrases) in [
        (&["ask", " "][..], &["is empty"][..]),
        (&["verify", &"a".repeat(4001)], &["4001", "limit is 4000"]),
        (&["index", "--docs", "missing"], &["missing"]),
        (&["index", "--docs", "empty"], &["empty"]),
        (&["ask", QUESTION, "--config", "typo.toml"], &["treshold", "line 1"]),
        (&["ask", QUESTION, "--config", "range.toml"], &["from 0 to 1"]),
        (&["eval", "docs"], &["holds no cases"]),
    ] {
        project.run(arguments).fails_with(phrases);
    }
    assert_says(&project.json(&["ask", QUESTION])["answer"], "8080");
}

#[test]
fn an_empty_index_is_an_error_and_no_verdict() {
    let ai = FakeOpenAi::start();
    let run = Project::with_embeddings(&ai.url()).run(&["verify", "The port is 80.", "--json"]);
    assert_eq!(run.fails_with(&["the index is empty"]).stdout, "");
}

#[test]
fn a_model_that_cannot_be_downloaded_is_named() {
    let hub = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", hub.local_addr().unwrap());
    std::thread::spawn(move || hub.incoming().for_each(drop));
    let project = Project::empty()
        .env("HF_ENDPOINT", url)
        .env("FOOTNOTE_MODEL_CACHE", "models")
        .page("server.md", SERVER_PAGE);
    project
        .run(&["index", "--docs", "docs"])
        .fails_with(&["all-MiniLM-L6-v2 can't be downloaded", "HF_ENDPOINT"]);
}

#[test]
fn the_example_config_loads_as_it_is_and_with_every_key_set() {
    let example = include_str!("../../footnote.example.toml");
    let is_setting = |line: &&str| {
        line.starts_with("[") || line.split_once(" = ").is_some_and(|(key, _)| !key.contains(' '))
    };
    let all_set: Vec<&str> =
        example.lines().map(|line| line.strip_prefix("# ").filter(is_setting).unwrap_or(line)).collect();
    assert!(all_set.contains(&"threshold = 0.5"));
    let locales = concat!("locales = '", env!("CARGO_MANIFEST_DIR"), "/data/locales'");
    for text in [example, &all_set.join("\n").replace("locales = \"locales\"", locales)] {
        footnote::Config::from_toml(text).unwrap();
    }
}
