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
fn a_crowd_of_a_hundred_all_get_an_answer() {
    let scene = Scene::new("");
    let crowd: Vec<_> = (1..=100).map(|user| scene.discord.send(ask(QUESTION).by(user, "Ada"))).collect();
    let replies: Vec<_> = crowd.into_iter().map(|pending| pending.reply().text()).collect();
    assert!(replies.iter().all(|text| text.contains("port 8080")), "{replies:#?}");
}

#[test]
fn one_members_claims_hold_one_slot_between_them() {
    const CLAIM: &str = "Backups run at two every night.";
    let scene = Scene::new("limits.concurrent = 2");
    scene.ai.hold(CLAIM);
    let claims = [(); 5].map(|()| scene.discord.send(verify(CLAIM)).acknowledged());
    assert_contains(scene.discord.invoke(ask(QUESTION).by(2, "Grace")).description(), "port 8080");
    scene.ai.release();
    for claim in claims {
        assert_contains(&claim.reply().text(), "every night");
    }
}

#[test]
fn a_guild_is_served_before_the_backlog_of_another() {
    let scene = Scene::new("limits.concurrent = 1");
    scene.ai.hold("?");
    let backlog: Vec<_> = (1..=6)
        .map(|user| scene.discord.send(ask(&format!("{BACKUPS} {user}")).by(user, "Ada")).acknowledged())
        .collect();
    let other = scene.discord.send(ask(QUESTION).by(7, "Grace").in_channel(OTHER_GENERAL)).acknowledged();
    scene.settle();
    scene.ai.take_embedded();
    scene.ai.release();
    backlog.into_iter().chain([other]).for_each(|pending| drop(pending.reply()));
    let mut order = scene.ai.embedded();
    order.retain(|text| text.contains('?'));
    order.dedup();
    assert!(order.iter().take(3).any(|text| text == QUESTION), "{order:#?}");
}

#[test]
fn waiting_for_the_llm_holds_no_slot() {
    let scene = Scene::arranged(|project, ai| project.with_llm(&ai.url()).config("limits.concurrent = 1"));
    scene.ai.script(Scripted::text("The server listens on port 8080. [1]").after(Duration::from_secs(50)));
    let slow = scene.discord.send(ask(QUESTION)).acknowledged();
    scene.ai.wait_for_chat_requests(2);
    let found = scene.discord.invoke(Invocation::slash("search").option("query", "port").by(2, "Grace"));
    assert!(found.text().contains("port 8080") && !slow.has_reply());
}
