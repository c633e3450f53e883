//! The buttons under a reply, and `/help`.

use crate::*;

#[test]
fn a_button_works_after_a_restart_and_a_vote_can_be_changed() {
    let scene = Scene::new("");
    let answer = scene.ask(QUESTION);
    assert_eq!(answer.buttons(), ["Helpful", "Not helpful", "Why this label?", "Follow up"]);
    let helpfulness = |scene: &Scene| scene.discord.invoke(admin("stats")).text();

    let scene = scene.restarted();
    for _ in 0..3 {
        let thanks = scene.press(&answer, "Helpful");
        assert!(thanks.private && thanks.content.contains("**helpful**"), "{thanks:#?}");
    }
    let scene = scene.restarted();
    assert_contains(&helpfulness(&scene), "helpful in 100% of 1 judged");
    scene.press(&answer, "Not helpful");
    assert_contains(&helpfulness(&scene), "helpful in 0% of 1 judged");
}

#[test]
fn the_reasons_and_the_excerpts_are_shown_privately() {
    let scene = Scene::new("");
    let why = scene.press(&scene.ask(QUESTION), "Why this label?");
    assert!(why.private);
    assert_contains(why.description(), "- One section is very similar to the question");
    assert_contains(why.field("Evidence").unwrap(), "#port)\n> The server listens on port 8080.");
}

#[test]
fn the_fallback_has_no_sources_and_offers_a_private_search() {
    let scene = Scene::new("threshold = 0.99").staffed();
    let fallback = scene.ask(QUESTION);
    assert_eq!(fallback.buttons(), ["Search the docs", "Why this label?", "Follow up", "Ask a human"]);
    assert_eq!(scene.press(&fallback, "Why this label?").field("Evidence"), None);

    let found = scene.press(&fallback, "Search the docs");
    assert!(found.private && found.footer().starts_with("Search results"), "{found:#?}");
    assert_contains(found.description(), "Server › Port");
}

#[test]
fn a_follow_up_is_read_with_its_question_but_judged_afresh() {
    let scene = with_two_ports("");
    let answer = scene.ask(QUESTION);
    let follow_up = |question| {
        let form = scene.press(&answer, "Follow up");
        scene.discord.invoke(Invocation::submit(&form, &[("question", question)]))
    };
    assert_eq!(scene.ask(FOLLOW_UP).footer(), "○○○ No answer");
    let reply = follow_up(FOLLOW_UP);
    assert_eq!((reply.author(), reply.title(), reply.private), ("Ada followed up", FOLLOW_UP, false));
    assert_contains(reply.description(), "port 9999");
    for off_topic in [OFF_TOPIC, "and for ethanol?"] {
        assert_eq!(follow_up(off_topic).footer(), "○○○ No answer");
    }
}

#[test]
fn help_explains_the_commands_the_labels_and_the_data() {
    let scene = Scene::new("privacy = { retention_days = 30, notice_url = 'https://example.org/privacy' }");
    let help = scene.discord.invoke(Invocation::slash("help"));
    assert!(help.private);
    for phrase in [
        "`/verify`",
        "`/forget`",
        "**●○○ Low confidence**: may be wrong",
        "30 days",
        "(https://example.org/privacy)",
    ] {
        assert_contains(&help.text(), phrase);
    }
    assert_contains(&scene.discord.invoke(Invocation::slash("help").locale("no").in_dm()).text(), "30 dager");
}
