//! What admins set, and the limits on a whole guild.

use crate::discord::Route;
use crate::*;

#[test]
fn the_threshold_changes_at_once_and_outlives_a_restart() {
    let scene = Scene::new("");
    assert_contains(
        scene.discord.invoke(admin("set threshold").option("value", 0.99)).description(),
        "Threshold: 0.99",
    );
    assert_eq!(scene.ask(QUESTION).footer(), "○○○ No answer");
    let scene = scene.restarted();
    assert_eq!(scene.ask(QUESTION).footer(), "○○○ No answer");
    assert_refused(&scene.discord.invoke(admin("set threshold").option("value", 70.0)), "from 0 to 1");
    assert_refused(&scene.discord.invoke(Invocation::slash("admin set threshold")), "Only admins");
    scene.discord.invoke(admin("set threshold"));
    assert_contains(scene.ask(QUESTION).description(), "port 8080");
}

#[test]
fn a_review_channel_or_staff_role_that_cannot_work_is_refused() {
    let scene = Scene::new("");
    scene.discord.plan(Route::Post, &[403]);
    assert_contains(
        &scene.discord.invoke(admin("set review").option("channel", REVIEWS)).content,
        "can't post",
    );
    assert_refused(&scene.discord.invoke(admin("set staff").option("role", GUILD)), "everyone has");
    assert_contains(&scene.discord.invoke(admin("status")).text(), "Review channel: none\nStaff role: none");
}

#[test]
fn a_pause_stops_every_way_of_asking_until_it_is_lifted() {
    let scene = Scene::new("");
    let answer = scene.ask(QUESTION);
    scene.discord.invoke(admin("pause"));
    let menu = Invocation::message_menu("Ask the docs", QUESTION);
    for invocation in [ask(QUESTION), verify(QUESTION), menu, Invocation::press(&answer, "Follow up")] {
        assert_refused(&scene.discord.invoke(invocation), "paused");
    }
    scene.discord.say(Invocation::message("@Footnote anyone?"));
    assert_contains(&scene.discord.next_in(GENERAL).content, "paused");
    scene.discord.invoke(admin("resume"));
    assert_contains(scene.ask(QUESTION).description(), "port 8080");
}

#[test]
fn asking_can_be_limited_to_channels_and_roles() {
    const VERIFIED: u64 = 450;
    let scene = Scene::new("").staffed();
    scene.discord.invoke(admin("set channel").option("channel", LOUNGE).option("listed", true));
    scene.discord.invoke(admin("set role").option("role", VERIFIED).option("listed", true));
    assert_refused(&scene.discord.invoke(ask(QUESTION).with_role(VERIFIED)), &format!("<#{LOUNGE}>"));
    assert_refused(&scene.discord.invoke(ask(QUESTION).in_channel(LOUNGE)), "certain roles");
    for allowed in [ask(QUESTION).in_channel(LOUNGE).with_role(VERIFIED), staff(ask(QUESTION))] {
        assert_contains(scene.discord.invoke(allowed).description(), "port 8080");
    }
}

#[test]
fn one_guilds_crowd_does_not_use_up_anothers_allowance() {
    let scene = Scene::new("limits.guild_questions_per_minute = 1");
    assert!(scene.ask(QUESTION).deferred);
    assert_refused(&scene.discord.invoke(ask(QUESTION).by(2, "Grace")), "This server is asking more");
    assert!(scene.discord.invoke(ask(QUESTION).in_channel(OTHER_GENERAL)).deferred);
}

#[test]
fn past_the_days_budget_the_bot_quotes_even_after_a_restart() {
    let scene =
        Scene::arranged(|project, ai| project.with_llm(&ai.url()).config("limits.llm_calls_per_day = 1"));
    scene.ai.reply("The server listens on port 8080. [1]");
    assert!(!scene.ask(QUESTION).description().contains("used up"));
    let scene = scene.restarted();
    let quoted = scene.ask(QUESTION);
    assert!(quoted.description().contains("used up") && quoted.description().contains("8080"), "{quoted:#?}");
    assert_eq!(scene.ai.chat_requests().len(), 3);
    assert_contains(&scene.discord.invoke(admin("status")).text(), "LLM calls today: 3 of 1");
}
