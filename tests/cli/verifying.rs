//! `footnote verify` under the similarity rule.

use crate::*;

#[test]
fn a_similar_claim_is_grounded_and_the_check_is_logged() {
    let ai = FakeOpenAi::start();
    let run = manual(&ai).run(&["verify", "The server listens on port 8080.", "--json"]).success();
    let verdict: Value = serde_json::from_str(&run.stdout).unwrap();
    let decided = ["verdict", "is_grounded", "level", "threshold"].map(|key| verdict[key].clone());
    assert_eq!(decided, [json!("supported"), json!(true), json!("high"), json!(0.7)]);
    assert_eq!(verdict["evidence"][0]["url"], "https://docs.example.org/server.html#port");
    assert!(
        ["score=", "threshold=0.7", "sources=[\"server.md\"]"].iter().all(|field| run.stderr.contains(field)),
        "{}",
        run.stderr
    );
}

#[test]
fn a_claim_is_supported_only_if_every_statement_is() {
    let ai = FakeOpenAi::start();
    let verdict = manual(&ai).json(&["verify", "The server listens on port 8080. Ethanol boils early."]);
    let parts = [0, 1].map(|n| verdict["statements"][n]["verdict"].clone());
    assert_eq!(
        (&verdict["verdict"], parts),
        (&json!("not_covered"), [json!("supported"), json!("not_covered")])
    );
    assert_says(&verdict["fallback_message"], "https://docs.example.org/");
}

#[test]
fn the_mean_counts_the_passages_that_do_not_match() {
    let ai = FakeOpenAi::start();
    let verdict = manual(&ai)
        .config("grounding.aggregation = 'mean'")
        .json(&["verify", "The server listens on port 8080."]);
    assert_eq!(verdict["verdict"], "not_covered");
    assert!((verdict["score"].as_f64().unwrap() - 0.5).abs() < 0.01, "{verdict:#}");
}
