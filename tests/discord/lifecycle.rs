//! Starting, registering the commands, and stopping.

use crate::discord::{APPLICATION_ID, Route, TOKEN};
use crate::*;

#[test]
fn it_prints_its_invite_link_and_asks_for_no_privileged_intent() {
    let scene = Scene::new("");
    assert_contains(
        &scene.bot.stdout(),
        &format!("authorize?client_id={APPLICATION_ID}&scope=bot+applications.commands"),
    );
    const GUILD_MESSAGES: u64 = 1 << 9;
    assert_eq!(scene.discord.identifies()[0]["intents"], GUILD_MESSAGES);
}

#[test]
fn every_command_and_option_is_described_in_three_languages() {
    fn check(part: &serde_json::Value) {
        let text = |locale: &str| {
            part["description_localizations"][locale].as_str().unwrap_or_else(|| panic!("{part}"))
        };
        assert_eq!((text("en-US"), text("es-419")), (part["description"].as_str().unwrap(), text("es-ES")));
        assert!(text("en-US") != text("es-ES") && text("en-US") != text("no"), "{part}");
        part["options"].as_array().into_iter().flatten().for_each(check);
    }
    let scene = Scene::new("");
    for name in ["ask", "verify", "search", "help", "forget", "admin"] {
        check(&scene.discord.command(name));
    }
}

#[test]
fn with_no_link_in_the_settings_or_the_documents_the_bot_does_not_connect() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = Project::with_embeddings(&ai.url()).page("a.md", "Some text.").config("docs = 'docs'");
    Bot::spawn(&project, &discord, TOKEN).finish().fails_with(&["FOOTNOTE_DOCS_URL", "support_url"]);
    assert!(discord.identifies().is_empty());
}

#[test]
fn bad_settings_are_refused_before_anything_is_indexed() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let wordy = manual(&ai).config(&format!("wording.no.command-ask = '{}'", "ord ".repeat(30)));
    for (project, token, phrases) in [
        (manual(&ai), "", ["no token", "DISCORD_TOKEN"]),
        (wordy, TOKEN, ["wording.no.command-ask", "1 to 100"]),
    ] {
        Bot::spawn(&project, &discord, token).finish().fails_with(&phrases);
        assert!(!project.path(".footnote").exists());
    }
    assert!(ai.embedded().is_empty() && discord.identifies().is_empty());
}

#[test]
fn a_support_url_is_enough_and_sources_then_name_their_file() {
    let scene = Scene::arranged(|_, ai| {
        Project::with_embeddings(&ai.url())
            .page("server.md", "# Server\n\nThe server listens on port 8080.\n")
            .config("docs = 'docs'\nsupport_url = 'https://example.org/help'\nthreshold = 0.25")
    });
    assert_contains(scene.ask(OFF_TOPIC).description(), "(https://example.org/help)");
    assert_eq!(scene.ask(QUESTION).field("Sources"), Some(r"\[1\] Server · `server.md`"));
}

#[test]
fn a_bad_token_is_explained_whether_the_gateway_or_the_api_refuses_it() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai);
    for status in [200, 401] {
        discord.plan(Route::Gateway, &[status]);
        let run = Bot::spawn(&project, &discord, "mistyped")
            .finish()
            .fails_with(&["refused the token", "Reset Token"]);
        assert!(!run.stderr.contains("mistyped"), "{}", run.stderr);
    }
    assert_eq!(discord.identifies().len(), 1, "a refused token must not be tried again");
}

#[test]
fn a_stand_in_that_gives_no_gateway_stops_the_bot() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    discord.plan(Route::Gateway, &[500]);
    Bot::spawn(&manual(&ai), &discord, TOKEN).finish().fails_with(&[
        "gave no gateway",
        "FOOTNOTE_DISCORD_URL",
        "500",
    ]);
}

#[test]
fn the_stand_ins_gateway_is_kept_when_serenitys_own_request_for_it_fails() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    discord.plan(Route::Gateway, &[200, 500]);
    let project = manual(&ai);
    let _bot = Bot::start(&project, &discord);
    assert_contains(discord.invoke(ask(QUESTION)).description(), "port 8080");
}

#[test]
fn it_exits_when_the_commands_cannot_be_registered() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    discord.plan(Route::Register, &[403]);
    Bot::spawn(&manual(&ai), &discord, TOKEN).finish().fails_with(&["could not be registered", "403"]);
}

#[cfg(unix)]
#[test]
fn a_signal_closes_the_gateway_and_lets_the_answer_under_way_finish() {
    for signal in ["INT", "TERM"] {
        let mut scene = Scene::new("");
        scene.ai.hold(QUESTION);
        let pending = scene.discord.send(ask(QUESTION)).acknowledged();
        scene.bot.signal(signal);
        assert_eq!(scene.discord.close_code(), 1000);
        scene.ai.release();
        assert_contains(pending.reply().description(), "port 8080");
        scene.bot.finish().success();
    }
}

#[cfg(unix)]
#[test]
fn work_that_outlasts_the_shutdown_is_not_left_thinking() {
    let mut scene = Scene::new("");
    scene.project.write("docs/proxy.md", "A proxy may listen too.");
    scene.ai.hold("listen");
    let pending =
        [ask(QUESTION), admin("reload")].map(|invocation| scene.discord.send(invocation).acknowledged());
    scene.bot.signal("TERM");
    for pending in pending {
        assert_contains(&pending.reply().content, "shut down");
    }
    scene.bot.finish().success();
}

#[cfg(unix)]
#[test]
fn a_signal_during_the_first_indexing_is_a_clean_exit() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai);
    ai.hold("");
    let mut bot = Bot::spawn(&project, &discord, TOKEN);
    ai.wait_until_held(1);
    bot.signal("TERM");
    bot.finish().success();
    assert!(discord.identifies().is_empty());
}
