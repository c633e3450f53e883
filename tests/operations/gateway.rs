//! Discord's own faults, and its shards.

use crate::discord::{APPLICATION_ID, Interruption, TOKEN};
use crate::*;

const MISSING_PERMISSIONS: u16 = 50013;
const EXPIRED_TOKEN: u16 = 50027;

fn with_bot(converse: impl FnOnce(&Discord, &mut Bot, &FakeOpenAi)) {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url());
    converse(&discord, &mut Bot::start(&project, &discord), &ai);
}

#[test]
fn a_dropped_gateway_is_resumed_and_no_question_is_lost() {
    with_bot(|discord, _, ai| {
        for how in [Interruption::Cut, Interruption::Close(4000), Interruption::Reconnect] {
            ai.hold(QUESTION);
            let before = discord.send(ask(QUESTION)).acknowledged();
            discord.interrupt(how);
            let meanwhile = discord.send(ask(QUESTION));
            ai.release();
            for pending in [before, meanwhile] {
                assert_contains(pending.reply().description(), "port 8080");
            }
        }
        assert_eq!((discord.identifies().len(), discord.resumes()), (1, 3));
    });
}

#[test]
fn a_session_that_cannot_be_resumed_is_started_anew_until_logins_run_short() {
    with_bot(|discord, bot, _| {
        const SESSION_TIMED_OUT: Interruption = Interruption::Close(4009);
        discord.interrupt(SESSION_TIMED_OUT);
        eventually("a second login", || (discord.identifies().len() == 2).then_some(()));
        assert_contains(discord.invoke(ask(QUESTION)).description(), "port 8080");
        discord.set_spent_logins(897);
        discord.interrupt(SESSION_TIMED_OUT);
        bot.finish().fails_with(&["few of today's logins are left"]);
    });
}

#[test]
fn a_token_that_is_reset_stops_the_bot_with_the_fix() {
    with_bot(|discord, bot, _| {
        discord.interrupt(Interruption::Close(4004));
        bot.finish().fails_with(&["refused the token"]);
        assert_eq!(discord.identifies().len(), 1);
    });
}

#[test]
fn a_429_or_a_5xx_is_retried_on_every_route() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    for route in [Route::GatewayBot, Route::Register, Route::Callback, Route::EditOriginal, Route::Post] {
        discord.plan(route, &[429, 502]);
    }
    let project = manual(&ai.url());
    let _bot = Bot::start(&project, &discord);
    assert_contains(discord.invoke(ask(QUESTION)).description(), "port 8080");
    let thread = discord.say(mention());
    assert_contains(discord.next_in(thread).description(), "port 8080");
}

#[test]
fn after_its_token_expires_a_public_answer_is_posted_and_a_private_one_is_not() {
    with_bot(|discord, _, _| {
        discord.plan(Route::EditOriginal, &[EXPIRED_TOKEN; 3]);
        discord.send(ask(QUESTION));
        assert_contains(discord.next_in(GENERAL).description(), "port 8080");
        discord.send(ask(QUESTION).option("private", true));
        assert_contains(discord.next_in(direct_channel(1)).content, "try again");
        assert!(discord.unread_in(GENERAL).is_empty());
    });
}

#[test]
fn where_the_bot_may_not_post_the_asker_is_told_so_directly() {
    with_bot(|discord, bot, _| {
        discord.plan(Route::OpenThread, &[MISSING_PERMISSIONS]);
        discord.plan(Route::Post, &[MISSING_PERMISSIONS; 2]);
        discord.say(mention());
        assert_contains(discord.next_in(direct_channel(1)).content, "lack a permission");
        assert_contains(bot.log(), "403");
    });
}

fn mention() -> Invocation {
    Invocation::message(&format!("<@{APPLICATION_ID}> {QUESTION}"))
}

#[test]
fn with_few_logins_left_a_restart_waits_for_their_renewal() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url());
    discord.set_spent_logins(900);
    let bot = Bot::spawn(&project, &discord, TOKEN);
    eventually("a second wait", || (bot.log().matches("only 100 of today's").count() > 1).then_some(()));
    assert!(discord.identifies().is_empty());
    let api = Api::of(&bot);
    assert_contains(api.get("/readyz").text, "not connected");
    api.ask(QUESTION).ok();
    discord.set_spent_logins(0);
    api.ready();
}

#[test]
fn two_processes_with_a_shard_each_answer_from_an_index_that_was_built_once() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let builder = manual(&ai.url());
    builder.run(&["index"]).success();
    builder.run(&["backup", "index.gz", "--index-only"]).success();
    ai.take_embedded();
    let projects = ["0/2", "1/2"].map(|shards| {
        let project = Project::with_embeddings(&ai.url()).env("FOOTNOTE_SHARDS", shards);
        let project = project
            .config("docs_url = 'https://example.org/'\nthreshold = 0.25\nhttp.listen = '127.0.0.1:0'");
        project.run(&["restore", builder.path("index.gz").to_str().unwrap()]).success();
        project
    });
    let bots = projects.each_ref().map(|project| Bot::start(project, &discord));
    assert!(ai.embedded().is_empty());
    let shards: Vec<_> = discord.identifies().iter().map(|identify| identify["shard"].clone()).collect();
    assert_eq!(shards, [json!([0, 2]), json!([1, 2])]);

    for channel in [GENERAL, OTHER_GENERAL, OTHER_GENERAL] {
        let answer = discord.invoke(ask(QUESTION).in_channel(channel));
        assert_contains(answer.description(), "port 8080");
        assert_contains(discord.invoke(vote(&answer)).content, "helpful");
    }
    assert_eq!(bots.each_ref().map(|bot| Api::of(bot).ready().metric("confidence_count")), [1.0, 2.0]);
}
