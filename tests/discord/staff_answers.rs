//! Answers that staff have confirmed or written, as later askers get them.

use crate::*;

const REWORDED: &str = "Which port does the web server listen on?";

#[test]
fn a_correction_answers_the_question_as_staff_reworded_it() {
    let scene = Scene::new("").staffed();
    let reworded = "How are refunds paid out to customers?";
    let fallback = scene.ask("ugh, bob owes me, refunds??");
    scene.rule(&scene.case(&fallback), "Correct", &[("question", reworded), ("answer", "By bank transfer.")]);

    let scene = scene.restarted();
    let reply = scene.ask("how are refunds paid out to customers");
    assert_eq!((reply.description(), reply.footer()), ("By bank transfer.", "✔ Staff answer"));
    assert_eq!(reply.field("Sources"), Some(format!("Staff answer to “{reworded}”").as_str()));
    let similar = scene.ask("How are refunds paid out to foreign customers?");
    assert_eq!(similar.footer(), "Staff answer to a similar question");
    assert_contains(similar.description(), reworded);
    assert_eq!(scene.ask(OFF_TOPIC).footer(), "○○○ No answer");

    scene.rule(&scene.case(&reply), "Retract", &[]);
    assert_eq!(scene.ask(reworded).footer(), "○○○ No answer");
}

#[test]
fn it_is_suspended_for_another_look_when_its_page_changes() {
    let scene = Scene::new("").staffed();
    scene.rule(&scene.case(&scene.ask(QUESTION)), "Confirm", &[("question", REWORDED)]);
    scene.project.write("docs/backups.md", "# Backups\n\nBackups run weekly.\n");
    scene.discord.invoke(admin("reload"));
    assert_eq!(scene.ask(REWORDED).footer(), "✔ Staff answer");

    scene.project.write("docs/server.md", "# Server\n\n## Port\n\nThe server listens on port 9090.\n");
    scene.discord.invoke(admin("reload"));
    let meanwhile = scene.ask(REWORDED).text();
    assert!(meanwhile.contains("9090") && !meanwhile.contains("8080"), "{meanwhile}");
    assert_contains(scene.discord.invoke(admin("answers list")).description(), "suspended");
    let card = scene.discord.next_in(REVIEWS);
    assert_eq!((card.field("Question"), card.field("Changed pages")), (Some(REWORDED), Some("- server.md")));

    scene.rule(&card, "Correct", &[("answer", "It is now 9090. [1]")]);
    let reply = scene.ask(REWORDED);
    assert!(
        reply.footer() == "✔ Staff answer" && reply.description().starts_with("It is now 9090."),
        "{reply:#?}"
    );
    let why = scene.press(&reply, "Why this label?").text();
    assert!(!why.contains("8080"), "the excerpt is from the page as it was: {why}");
}

#[test]
fn admins_list_and_remove_them() {
    let scene = Scene::new("").staffed();
    scene.rule(&scene.case(&scene.ask(QUESTION)), "Confirm", &[("question", REWORDED)]);
    scene.rule(&scene.case(&scene.ask(BACKUPS)), "Confirm", &[("question", "")]);
    let list = scene.discord.invoke(admin("answers list"));
    assert!(list.description().ends_with(REWORDED) && list.description().lines().count() == 1, "{list:#?}");

    let by_a_member = scene.discord.invoke(Invocation::slash("admin answers remove").typing("answer", ""));
    assert_eq!(by_a_member.suggestions(), []);
    let suggested = scene.discord.invoke(admin("answers remove").typing("answer", "WEB"));
    let [(REWORDED, id)] = suggested.suggestions()[..] else { panic!("{suggested:#?}") };
    assert_contains(&scene.discord.invoke(admin("answers remove").option("answer", id)).content, "removed");
    assert_eq!(scene.ask(REWORDED).footer(), "●●● High confidence");
    assert_contains(&scene.discord.invoke(admin("answers remove").option("answer", id)).content, "no such");
}

const REFUNDS: &str = "How are refunds paid out to customers?";

fn teach_refunds(scene: &Scene, reply: &Reply, answer: &str) {
    scene.rule(&scene.case(reply), "Correct", &[("question", REFUNDS), ("answer", answer)]);
}

#[test]
fn retracting_a_stale_reply_leaves_the_answer_that_has_been_corrected_since() {
    let scene = Scene::new("").staffed();
    teach_refunds(&scene, &scene.ask(REFUNDS), "In cash.");
    let [stale, corrected] = [(); 2].map(|()| scene.ask(REFUNDS));
    teach_refunds(&scene, &corrected, "By bank transfer.");
    scene.rule(&scene.case(&stale), "Retract", &[]);
    assert_eq!(scene.ask(REFUNDS).description(), "By bank transfer.");
}

#[test]
fn a_reply_to_a_similar_question_takes_its_staff_answer_along_if_retracted_but_not_if_corrected() {
    let scene = Scene::new("").staffed();
    teach_refunds(&scene, &scene.ask(REFUNDS), "In cash.");
    let [first, second] = [(); 2].map(|()| scene.ask("How are refunds paid out to foreign customers?"));
    scene.rule(&scene.case(&first), "Correct", &[("question", ""), ("answer", "By cheque.")]);
    assert_eq!(scene.ask(REFUNDS).description(), "In cash.");
    scene.rule(&scene.case(&second), "Retract", &[]);
    assert_eq!(scene.ask(REFUNDS).footer(), "○○○ No answer");
}

#[test]
fn a_rewording_in_the_answers_words_gets_it_beneath_the_fallback() {
    let scene = Scene::new("").staffed();
    teach_refunds(&scene, &scene.ask(REFUNDS), "Money comes back in cash at the desk.");
    let fallback = scene.ask("Money back in cash?");
    assert_eq!(fallback.footer(), "○○○ No answer");
    assert!(fallback.text().contains(REFUNDS) && fallback.text().contains("at the desk"), "{fallback:#?}");
    assert!(!scene.ask(OFF_TOPIC).text().contains("at the desk"));
}

#[test]
fn an_answer_relies_on_the_page_that_it_read_though_a_reload_overtook_it() {
    let scene = Scene::new("").staffed();
    scene.ai.hold(QUESTION);
    let pending = scene.discord.send(ask(QUESTION)).acknowledged();
    scene.ai.wait_until_held(1);
    scene.project.write("docs/server.md", "# Server\n\n## Port\n\nThe server listens on port 9090.\n");
    scene.discord.invoke(admin("reload"));
    scene.ai.release();
    let outdated = pending.reply();
    assert_contains(outdated.description(), "8080");
    scene.rule(&scene.case(&outdated), "Confirm", &[("question", QUESTION)]);
    assert_contains(scene.ask(QUESTION).description(), "9090");
}

#[test]
fn a_second_source_suspends_nothing_and_a_changed_page_still_does() {
    let scene = Scene::new("").staffed();
    scene.rule(&scene.case(&scene.ask(QUESTION)), "Confirm", &[("question", REWORDED)]);
    scene.project.write("wiki/faq.md", "# Questions\n\nAsk in the forum.\n");
    let scene = Scene { project: scene.project.config("sources = [{ path = 'wiki' }]"), ..scene }.restarted();
    scene.discord.invoke(admin("reload"));
    assert_eq!(scene.ask(REWORDED).footer(), "✔ Staff answer");

    scene.project.write("docs/server.md", "# Server\n\n## Port\n\nThe server listens on port 9090.\n");
    scene.discord.invoke(admin("reload"));
    scene.rule(&scene.discord.next_in(REVIEWS), "Correct", &[("answer", "It is now 9090. [1]")]);
    assert_contains(scene.ask(REWORDED).description(), "It is now 9090. [[1]](");
}

#[test]
fn staff_add_and_edit_an_answer_without_anyone_having_asked() {
    let scene = Scene::new("").staffed();
    assert_refused(&scene.discord.invoke(Invocation::slash("answer add")), "staff");
    let form = scene.discord.invoke(staff(Invocation::slash("answer add")));
    let typed = [("question", OFF_TOPIC), ("answer", "About 78 °C.")];
    assert_refused(&scene.discord.invoke(Invocation::submit(&form, &typed)), "staff");
    scene.discord.invoke(staff(Invocation::submit(&form, &typed)));
    assert_eq!(scene.ask(OFF_TOPIC).description(), "About 78 °C.");

    let suggested = scene.discord.invoke(staff(Invocation::slash("answer edit").typing("answer", "boil")));
    let form = scene
        .discord
        .invoke(staff(Invocation::slash("answer edit").option("answer", suggested.suggestions()[0].1)));
    assert_eq!((form.input("question"), form.input("answer")), (Some(OFF_TOPIC), Some("About 78 °C.")));
    scene.discord.invoke(staff(Invocation::submit(&form, &[("answer", "78.4 °C.")])));
    assert_eq!(scene.ask(OFF_TOPIC).description(), "78.4 °C.");
    assert_eq!(scene.discord.invoke(admin("answers list")).description().lines().count(), 1);
}
