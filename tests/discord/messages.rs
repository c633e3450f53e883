//! Mentions, threads, forums and the "Ask the docs" menu.

use sqlx::{Connection, SqliteConnection, sqlite::SqliteConnectOptions};

use crate::discord::Route;
use crate::*;

#[test]
fn a_mention_is_answered_in_a_thread_and_followed_up_without_the_privileged_intent() {
    let scene = with_two_ports("");
    let thread = scene.discord.say(mention(QUESTION));
    let answer = scene.discord.next_in(thread);
    assert_eq!((answer.author(), answer.title()), ("Ada asked", QUESTION));

    let scene = scene.restarted();
    let follow_up = scene.discord.say(Invocation::message(FOLLOW_UP).replying_to(&answer));
    let reply = scene.discord.next_in(thread);
    assert_eq!((reply.author(), reply.replies_to()), ("Ada followed up", follow_up));
    assert_contains(reply.description(), "port 9999");
    assert_contains(scene.discord.invoke(ask(FOLLOW_UP).in_channel(thread)).description(), "port 9999");
    scene.discord.say(mention(OFF_TOPIC).in_channel(thread));
    assert_eq!(scene.discord.next_in(thread).footer(), "○○○ No answer");
}

#[test]
fn the_llm_gets_a_whole_mention_and_the_turns_before_it() {
    let scene = Scene::arranged(|project, ai| project.with_llm(&ai.url()).config(READS_POSTS));
    let first = format!("I run a server. {}Can this be done?", "It is a long story. ".repeat(195));
    scene.ai.reply("QUESTION: Do you mean its *port*?");
    let thread = scene.discord.say(mention(&first));
    let asked_back = scene.discord.next_in(thread);
    assert!(
        asked_back.description().starts_with("Do you mean its port?\n\nI couldn't find"),
        "{asked_back:#?}"
    );

    for turn in ["yes, the server port", "and which port is it again?"] {
        scene.ai.reply("The server listens on port 8080 [1].");
        scene.discord.say(Invocation::message(turn).in_channel(thread));
        assert_contains(scene.discord.next_in(thread).description(), "port 8080");
    }
    let conversation = format!("{first}\n</earlier>\n\n<earlier>\nyes, the server port\n</earlier>");
    assert_contains(openai::stages::prompt(&scene.ai.chat_requests()[6]), &conversation);
}

#[test]
fn where_it_may_not_open_a_thread_it_replies_in_the_channel() {
    let scene = Scene::new("");
    scene.discord.plan(Route::OpenThread, &[403]);
    let question = scene.discord.say(mention(QUESTION));
    assert_eq!(scene.discord.next_in(GENERAL).replies_to(), question);
}

#[test]
fn bots_and_talk_between_people_are_ignored() {
    let scene = Scene::new(READS_POSTS);
    let by_a_bot = scene.discord.say(mention(QUESTION).by_a_bot());
    scene.discord.say(Invocation::message(QUESTION));
    let thread = scene.discord.say(mention(QUESTION));
    scene.discord.next_in(thread);
    scene.discord.say(Invocation::message("Thanks, that works!").in_channel(thread));
    scene.discord.say(Invocation::message("Which version do you have?").in_channel(thread).by(2, "Grace"));
    for channel in [by_a_bot, GENERAL, thread] {
        scene.assert_silent_in(channel);
    }
}

#[test]
fn it_leaves_a_thread_once_staff_have_posted_until_it_is_mentioned() {
    let scene = Scene::new(READS_POSTS).staffed();
    for speaker in [staff, as_admin] {
        let thread = scene.discord.say(mention(QUESTION));
        scene.discord.next_in(thread);
        scene.discord.say(Invocation::message(BACKUPS).in_channel(thread));
        assert_contains(scene.discord.next_in(thread).description(), "every night at two");

        scene.discord.say(speaker(Invocation::message("I'll take it from here.").in_channel(thread)));
        wait_until_left(&scene, thread);
        scene.discord.say(Invocation::message(QUESTION).in_channel(thread));
        scene.assert_silent_in(thread);
        scene.discord.say(mention(BACKUPS).in_channel(thread));
        assert_eq!(scene.discord.next_in(thread).title(), BACKUPS);
    }
}

#[test]
fn a_forum_is_answered_only_once_an_admin_opts_in_and_only_with_the_intent() {
    let opt_in = admin("set forum").option("forum", FORUM).option("answer", true);
    assert_refused(&Scene::new("").discord.invoke(opt_in), "discord.message_content");

    let scene = Scene::new(READS_POSTS);
    scene.assert_silent_in(post(&scene, "Server port", QUESTION));
    let scene = with_forum(scene);
    let thread = post(&scene, "Server port", QUESTION);
    assert_contains(scene.discord.next_in(thread).description(), "port 8080");
}

#[test]
fn under_medium_a_post_gets_silence_and_counts_as_a_gap() {
    let scene = with_forum(Scene::new(&format!("{READS_POSTS}\n{UNSURE}")).staffed());
    let threads = [post(&scene, "Help", QUESTION), post(&scene, "Help", OFF_TOPIC)];
    assert!((0..500).any(|_| scene.discord.invoke(admin("gaps")).footer().starts_with("Topics in all: 2")));
    for channel in threads.into_iter().chain([REVIEWS]) {
        scene.assert_silent_in(channel);
    }
}

#[test]
fn staff_who_answer_a_post_first_are_not_talked_over() {
    let scene = with_forum(Scene::new(READS_POSTS).staffed());
    scene.ai.hold(QUESTION);
    let thread = post(&scene, "Help", QUESTION);
    scene.ai.wait_until_held(1);
    scene.discord.say(staff(Invocation::message("It is 8080.").in_channel(thread)));
    wait_until_left(&scene, thread);
    scene.ai.release();
    assert!((0..500).any(|_| scene.discord.invoke(admin("stats")).text().contains("Questions: 1")));
    scene.assert_silent_in(thread);
}

#[test]
fn a_long_post_is_searched_by_its_question_and_its_error_and_no_secret() {
    let scene = Scene::new("");
    let story = "We moved to a new machine last week and nothing has been the same since. ".repeat(40);
    let post =
        format!("{story}{QUESTION}\n```\nstarting\nerror: port taken, password=hunter22\n```\nAny ideas?");
    let reply = scene.discord.invoke(Invocation::message_menu("Ask the docs", &post));
    assert_eq!((reply.author(), reply.private), ("Grace asked", false));
    assert!(scene.ai.embedded().contains(&"error: port taken, password=(…)".to_owned()));
    assert_contains(reply.description(), "port 8080");
    assert!(!scene.ai.embedded().concat().contains("hunter22"));
    assert_refused(&scene.discord.invoke(Invocation::menu_on(&reply, "Ask the docs")), "from a bot");
}

#[test]
fn refusals_in_public_run_out() {
    let scene = Scene::new("");
    for _ in 0..2 {
        scene.discord.say(mention(""));
        assert_contains(&scene.discord.next_in(GENERAL).content, "no text");
    }
    scene.discord.say(mention(""));
    scene.assert_silent_in(GENERAL);
}

#[test]
fn a_direct_message_needs_no_mention() {
    let scene = Scene::new("discord.allow_dms = true");
    scene.discord.say(Invocation::message(QUESTION).in_dm());
    assert_contains(scene.discord.next_in(direct_channel(1)).description(), "port 8080");
}

/// Messages are dealt with side by side, and the bot leaves without a word, so only the ledger tells when it has.
fn wait_until_left(scene: &Scene, thread: u64) {
    let file = scene.project.path(".footnote/ledger/ledger.sqlite");
    let waiting = async {
        let mut ledger = SqliteConnection::connect_with(&SqliteConnectOptions::new().filename(file)).await?;
        let has_left = "SELECT json_extract(body, '$.left') FROM threads WHERE id = ?";
        for _ in 0..3000 {
            if sqlx::query_scalar(has_left).bind(thread.to_string()).fetch_one(&mut ledger).await? {
                return ledger.close().await;
            }
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
        panic!("the bot stayed in the thread");
    };
    tokio::runtime::Runtime::new().unwrap().block_on(waiting).unwrap();
}
