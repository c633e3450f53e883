//! A question that is edited or deleted.

use serde_json::json;

use crate::*;

fn questions_stored(scene: &Scene) -> String {
    scene.discord.invoke(Invocation::slash("forget")).content
}

#[test]
fn an_edit_updates_the_reply_even_while_that_is_being_written() {
    let scene = Scene::new("");
    scene.ai.hold(QUESTION);
    let thread = scene.discord.say(mention(QUESTION));
    scene.ai.wait_until_held(1);
    scene.discord.edit(thread, mention(BACKUPS));
    scene.ai.release();
    let first = scene.discord.next_in(thread);
    scene.discord.expect_of_channel(thread, "name", &json!(BACKUPS));
    let updated = scene.discord.reread(&first);
    assert_eq!((updated.author(), updated.title()), ("Ada asked", BACKUPS));
    assert_contains(&scene.press(&updated, "Helpful").content, "Thanks");
    scene.assert_silent_in(thread);
    assert_contains(&questions_stored(&scene), "questions: 1,");
}

#[test]
fn an_edit_does_not_undo_a_ruling() {
    let scene = Scene::new("").staffed();
    let thread = scene.discord.say(mention(QUESTION));
    let answer = scene.discord.next_in(thread);
    scene.rule(&scene.case(&answer), "Correct", &[("answer", "It is 8443.")]);
    scene.discord.edit(thread, mention(BACKUPS));
    scene.settle();
    assert_eq!(scene.discord.reread(&answer).description(), "It is 8443.");
}

#[test]
fn a_deleted_question_goes_from_the_reply_the_thread_the_review_and_the_ledger() {
    let scene = Scene::new(UNSURE).staffed();
    let thread = scene.discord.say(mention(QUESTION));
    let (answer, card) = (scene.discord.next_in(thread), scene.discord.next_in(REVIEWS));
    scene.discord.say(mention(BACKUPS).in_channel(thread));
    let follow_up = scene.discord.next_in(thread);
    assert_contains(&scene.case(&follow_up).text(), QUESTION);

    scene.discord.archive(thread, false);
    scene.discord.delete(&[thread]);
    assert_eq!(scene.discord.edited(&answer).text(), "This question has been deleted.");
    scene.discord.expect_of_channel(thread, "name", &json!("This question has been deleted."));
    assert!(!scene.discord.edited(&card).text().contains(QUESTION));
    assert!(!scene.case(&follow_up).text().contains(QUESTION));
    assert_contains(&questions_stored(&scene), "questions: 1,");
}

#[test]
fn a_moderators_purge_counts_too() {
    let scene = Scene::new("");
    let threads = [QUESTION, BACKUPS].map(|question| scene.discord.say(mention(question)));
    let answers = threads.map(|thread| scene.discord.next_in(thread));
    scene.discord.delete(&threads);
    assert!(answers.iter().all(|answer| scene.discord.edited(answer).embed.is_null()));
    assert_contains(&questions_stored(&scene), "questions: 0,");
}
