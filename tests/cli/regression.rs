//! Holds the quality on the first cases of the benchmark sets. The shipped calibrations were fitted on
//! these cases, so the floors here catch a change and measure nothing. Each allows a case or two to flip,
//! as processors round differently.

use std::process::Command;

use crate::project::shared;
use crate::*;

/// Evaluates the first `count` cases of each task, and requires the reference scorer to agree.
fn evaluate(set: &str, tasks: &[(&str, usize)]) -> Value {
    let (project, folder) = (Project::with_real_models(), shared(&format!("data/bench/{set}")));
    for page in
        ignore::Walk::new(folder.join("docs")).map(Result::unwrap).filter(|entry| entry.path().is_file())
    {
        project.write(
            page.path().strip_prefix(&folder).unwrap().to_str().unwrap(),
            std::fs::read(page.path()).unwrap(),
        );
    }
    for (task, count) in tasks {
        let cases = std::fs::read_to_string(folder.join(format!("{task}.jsonl"))).unwrap();
        project.write(&format!("{task}.jsonl"), cases.split_inclusive('\n').take(*count).collect::<String>());
    }
    let ours = project.json(&["eval", ".", "--out", "out"])["sets"][0].take();
    for (task, _) in tasks {
        let files = [format!("{task}.jsonl"), format!("out/{task}.jsonl")].map(|file| project.path(&file));
        let scored = Command::new("python3").arg(shared("tools/score.py")).args(files).output().unwrap();
        let reference: serde_json::Map<String, Value> = serde_json::from_slice(&scored.stdout).unwrap();
        let pairs = reference
            .iter()
            .filter_map(|(name, theirs)| Some((name, theirs.as_f64()?, ours[task][name].as_f64()?)));
        let pairs: Vec<_> = pairs.collect();
        assert!(
            pairs.len() >= 3 && pairs.iter().all(|(_, theirs, ours)| (theirs - ours).abs() < 0.002),
            "{task}: {pairs:?}"
        );
    }
    ours
}

#[track_caller]
fn assert_floors(figures: &Value, floors: &[(&str, &str, f64)]) {
    let measured: Vec<_> = floors
        .iter()
        .map(|(task, name, floor)| (task, name, figures[task][name].as_f64().unwrap(), floor))
        .collect();
    println!("{measured:?}");
    assert!(measured.iter().all(|(_, _, value, floor)| value >= floor), "{measured:?}");
}

#[test]
#[ignore = "needs the real models, and FOOTNOTE_SHARED"]
fn shared_data_english_quality_holds() {
    let figures = evaluate("cargo", &[("questions", 24), ("claims", 15), ("drafts", 10)]);
    assert_floors(
        &figures,
        &[
            ("questions", "draft_recall", 0.64),
            ("questions", "precision", 0.75),
            ("questions", "recall", 0.41),
            ("claims", "accuracy", 0.73),
            ("drafts", "balanced", 0.66),
        ],
    );
}

#[test]
#[ignore = "needs the real models, and FOOTNOTE_SHARED"]
fn shared_data_norwegian_quality_holds() {
    let figures = evaluate("husleieloven", &[("questions", 14), ("claims", 6)]);
    assert_floors(
        &figures,
        &[("questions", "draft_recall", 0.71), ("questions", "recall", 0.57), ("claims", "accuracy", 0.66)],
    );
}
