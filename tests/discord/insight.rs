//! `/admin stats` and `/admin gaps`.

use crate::*;

#[test]
fn the_stats_count_levels_votes_and_other_thresholds_and_have_a_chart() {
    let scene = Scene::new("");
    scene.press(&scene.ask(QUESTION), "Helpful");
    scene.press(&scene.ask(BACKUPS), "Not helpful");
    scene.ask(QUESTION);
    scene.discord.invoke(ask(OFF_TOPIC).by(2, "Grace"));

    let stats = scene.discord.invoke(admin("stats").option("days", 7));
    assert!(stats.private);
    for phrase in [
        "Questions: 4\nPeople: 2",
        "Fallback rate: 25%",
        "s at the median",
        "High confidence: 3 (75%), helpful in 50% of 2 judged",
        "`0.3`: 3 (75%)",
        "`0.9`: 0 (0%)",
    ] {
        assert_contains(&stats.text(), phrase);
    }
    assert_eq!(stats.embed["image"]["url"], "attachment://stats.png");
    assert!(stats.file.unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn gaps_are_grouped_ranked_by_people_and_exported_as_text() {
    let scene = Scene::new("");
    for _ in 0..4 {
        scene.ask("=HYPERLINK(\"refund\")");
    }
    for (user, question) in
        [(1, OFF_TOPIC), (2, "ethanol boiling point"), (3, "Boiling point of pure ethanol?")]
    {
        scene.discord.invoke(ask(question).by(user, "Someone"));
    }
    scene.ask(QUESTION);
    scene.ai.fail_embeddings(Some(400));
    scene.ask("Is an outage a gap?");
    scene.ai.fail_embeddings(None);

    let gaps = scene.discord.invoke(admin("gaps"));
    let lines: Vec<_> = gaps.description().lines().collect();
    assert!(
        lines.len() == 2 && lines[0].contains("ethanol") && lines[0].ends_with("(3 people, 3 times)"),
        "{lines:#?}"
    );
    assert!(lines[1].ends_with("(1 person, 4 times)"), "{lines:#?}");
    let rows: Vec<_> =
        csv::Reader::from_reader(&gaps.file.unwrap()[..]).into_records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &rows[3][0], &rows[3][4]), (4, "2", "'=HYPERLINK(\"refund\")"));
}
