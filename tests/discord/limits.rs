//! The allowance, the queue, the deadline, and the 3 s that the stand-in allows for an acknowledgement.

use std::time::Duration;

use crate::openai::Scripted;
use crate::*;

#[test]
fn someone_who_asks_too_fast_is_told_privately_how_long_to_wait() {
    let scene = Scene::new("limits = { burst = 2, questions_per_minute = 1 }");
    assert!(scene.ask(QUESTION).deferred);
    assert!(scene.discord.invoke(Invocation::slash("search").option("query", "port")).deferred);

    let refusal = scene.ask(QUESTION);
    assert_refused(&refusal, "Please wait");
    let seconds = refusal.content.split(' ').find_map(|word| word.parse::<u32>().ok());
    assert!(seconds.is_some_and(|seconds| (1..=60).contains(&seconds)), "{refusal:#?}");
    assert_refused(&scene.discord.invoke(ask(QUESTION).locale("no")), "sekunder");
    assert_contains(scene.discord.invoke(ask(QUESTION).by(2, "Grace")).description(), "port 8080");
}

#[test]
fn an_empty_or_over_long_question_is_refused_and_costs_no_allowance() {
    let scene = Scene::new("limits = { burst = 1, questions_per_minute = 1 }");
    assert_refused(&scene.ask(" \n "), "no text");
    assert_refused(&scene.ask(&format!("{}é", "a".repeat(4095))), "4096 characters, and the limit is 4000");
    assert_contains(scene.ask(QUESTION).description(), "port 8080");
}

#[test]
fn a_full_queue_gives_a_quick_busy_and_admins_still_get_through() {
    let scene = Scene::new("limits = { concurrent = 1, queue = 1 }");
    scene.ai.hold(QUESTION);
    let waiting = [1, 2].map(|user| scene.discord.send(ask(QUESTION).by(user, "Ada")).acknowledged());
    assert_refused(&scene.discord.invoke(ask(QUESTION).by(3, "Grace")), "busy");
    assert_eq!(scene.discord.invoke(admin("status")).title(), "Status");

    scene.ai.release();
    for pending in waiting {
        assert_contains(pending.reply().description(), "port 8080");
    }
    assert!(scene.ask(QUESTION).deferred);
}

#[test]
fn a_question_past_its_deadline_is_told_so() {
    let scene = Scene::new("limits.deadline_seconds = 0.5");
    scene.ai.hold(QUESTION);
    assert_contains(&scene.ask(QUESTION).content, "took me too long");
}

#[test]
fn interactions_are_acknowledged_during_a_ten_second_llm_call() {
    let scene = Scene::with_llm();
    scene.ai.script(Scripted::text("The server listens on port 8080. [1]").after(Duration::from_secs(10)));
    let slow = scene.discord.send(ask(QUESTION)).acknowledged();
    scene.ai.wait_for_chat_requests(2);
    assert_eq!(scene.discord.invoke(admin("status")).title(), "Status");
    assert!(scene.discord.invoke(Invocation::slash("search").option("query", "port")).deferred);
    assert!(!slow.has_reply());
    assert_contains(slow.reply().description(), "port 8080. [[1]](");
}

#[test]
fn a_crowd_is_acknowledged_and_each_gets_an_answer_or_busy() {
    let scene = Scene::new("");
    let crowd: Vec<_> = (1..=60).map(|user| scene.discord.send(ask(QUESTION).by(user, "Ada"))).collect();
    let replies: Vec<_> = crowd.into_iter().map(|pending| pending.reply().text()).collect();
    assert!(replies.iter().all(|text| text.contains("port 8080") || text.contains("busy")), "{replies:#?}");
    assert!(replies.iter().filter(|text| text.contains("port 8080")).count() >= 36);
}
