//! Private questions, `/forget`, and what is on disk.

use crate::discord::Route;
use crate::*;

const PERSONAL: &str = "Is my landlord a crook?";

#[test]
fn a_private_question_reaches_neither_staff_nor_gaps_until_its_asker_sends_it() {
    let scene = Scene::new(&format!("{UNSURE}\ndiscord.private_by_default = true")).staffed();
    let (low, fallback) = (scene.ask(QUESTION), scene.ask(PERSONAL));
    let form = scene.press(&low, "Follow up");
    let follow_up = scene.discord.invoke(Invocation::submit(&form, &[("question", OFF_TOPIC)]));
    assert!(low.private && fallback.private && follow_up.private);
    scene.press(&low, "Not helpful");
    for label in fallback.buttons() {
        assert_refused(
            &scene.discord.invoke(as_admin(Invocation::press(&fallback, label))),
            "no longer have",
        );
    }
    assert_contains(&scene.discord.invoke(admin("gaps")).content, "No public question");
    scene.assert_silent_in(REVIEWS);

    assert_contains(&scene.press(&fallback, "Ask a human").content, "without your name");
    let card = scene.discord.next_in(REVIEWS);
    assert!(card.field("Question") == Some(PERSONAL) && !card.text().contains("Ada"), "{card:#?}");
    let form = scene.discord.invoke(staff(Invocation::press(&card, "Correct")));
    assert_eq!(form.input("question"), Some(""), "a hasty click would publish it");
    scene.discord.invoke(staff(Invocation::submit(&form, &[("answer", "See a lawyer.")])));
    assert_eq!(scene.discord.next_in(direct_channel(1)).description(), "See a lawyer.");
    scene.assert_silent_in(GENERAL);
    assert!(!scene.discord.invoke(ask(QUESTION).option("private", false)).private);
}

#[test]
fn someone_whose_direct_messages_are_closed_gets_the_outcome_from_the_button() {
    let scene = Scene::new("").staffed();
    let fallback = scene.discord.invoke(ask(PERSONAL).option("private", true));
    scene.press(&fallback, "Ask a human");
    let card = scene.discord.next_in(REVIEWS);
    scene.discord.plan(Route::Post, &[403]);
    assert_contains(
        &scene.rule(&card, "Correct", &[("answer", "See a lawyer.")]).content,
        "could not show it",
    );
    assert_eq!(scene.press(&fallback, "Ask a human").description(), "See a lawyer.");
}

#[test]
fn forget_erases_questions_votes_review_cards_and_the_key() {
    let scene = Scene::new("").staffed();
    let keys = || std::fs::read_dir(scene.project.path(".footnote/keys/people")).unwrap().count();
    let (hers, others) = (scene.ask(PERSONAL), scene.discord.invoke(ask(QUESTION).by(2, "Grace")));
    scene.press(&hers, "Ask a human");
    scene.press(&others, "Helpful");
    let card = scene.discord.next_in(REVIEWS);
    assert_eq!(keys(), 2);

    let forgotten = scene.discord.invoke(Invocation::slash("forget").in_dm());
    assert_contains(&forgotten.content, "questions: 1, votes: 1");
    assert_eq!(
        (keys(), scene.discord.reread(&card).text().as_str()),
        (1, "What stood here has been erased.")
    );
    assert_refused(&scene.press(&hers, "Why this label?"), "no longer have");
    assert_contains(&scene.discord.invoke(admin("gaps")).content, "No public question");
    assert!(!scene.discord.invoke(admin("stats")).text().contains("judged"));
    assert!(scene.press(&others, "Why this label?").field("Evidence").is_some());
}

#[test]
fn someone_elses_follow_up_keeps_no_copy_of_a_forgotten_question() {
    let scene = Scene::new("");
    let by_grace = |invocation: Invocation| scene.discord.invoke(invocation.by(2, "Grace"));
    let form = by_grace(Invocation::press(&scene.ask(PERSONAL), "Follow up"));
    by_grace(Invocation::submit(&form, &[("question", "and mine?")]));
    scene.discord.invoke(Invocation::slash("forget"));
    assert_eq!(scene.discord.invoke(admin("gaps")).description(), "1. … → and mine? (1 person, once)");
}

#[test]
fn neither_the_state_folder_nor_the_log_holds_text_names_or_ids() {
    const USER: u64 = 811_111_111_111_111_111;
    let scene = Scene::new("privacy.keys = 'elsewhere'").staffed();
    let thread =
        scene.discord.say(Invocation::message(&format!("@Footnote {PERSONAL}")).by(USER, "Lovelace"));
    scene.rule(&scene.case(&scene.discord.next_in(thread)), "Correct", &[("answer", "Consult counsel.")]);
    assert!(
        scene.project.path("elsewhere/ledger.key").exists() && !scene.project.path(".footnote/keys").exists()
    );

    let mut written = scene.bot.log();
    for entry in ignore::WalkBuilder::new(scene.project.path(".footnote")).standard_filters(false).build() {
        written += &String::from_utf8_lossy(&std::fs::read(entry.unwrap().path()).unwrap_or_default());
    }
    assert!(written.contains(r#""entry":"#), "the records themselves are there to be found");
    for personal in ["landlord", "counsel", "Lovelace", &USER.to_string()] {
        assert!(!written.contains(personal), "{personal}");
    }
}

#[test]
fn a_question_that_is_under_way_during_forget_is_answered_and_not_stored() {
    let scene = Scene::new("");
    scene.ai.hold(PERSONAL);
    let pending = scene.discord.send(ask(PERSONAL)).acknowledged();
    scene.ai.wait_until_held(1);
    scene.discord.invoke(Invocation::slash("forget"));
    scene.ai.release();
    assert!(pending.reply().buttons().is_empty());
    assert_contains(&scene.discord.invoke(admin("gaps")).content, "No public question");
    assert_eq!(std::fs::read_dir(scene.project.path(".footnote/keys/people")).unwrap().count(), 0);
    assert!(!scene.ask(PERSONAL).buttons().is_empty());
}
