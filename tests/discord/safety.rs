//! Text from askers, documents and models stays text, and fits. The stand-in checks every limit.

use crate::*;

#[test]
fn the_echoed_question_is_shortened_and_holds_no_link_or_mention() {
    let scene = Scene::new("");
    let question =
        format!("# [Free nitro](https://example.net/win) @everyone <@&5> ||x||\n{}", "😀 ".repeat(900));
    let reply = scene.discord.invoke(ask(&question).by(1, &"Mallory\n".repeat(40)));
    let escaped = "\\# \\[Free nitro\\]\\(https\\://example.net/win) @\u{200b}everyone \\<@\u{200b}&5\\> \\|\\|x\\|\\| 😀";
    assert!(reply.title().starts_with(escaped) && reply.title().ends_with("😀…"), "{reply:#?}");
    assert!(
        reply.author().starts_with("Mallory Mallory") && reply.author().ends_with("… asked"),
        "{reply:#?}"
    );
    assert!(reply.embed["url"].is_null());
}

#[test]
fn a_documents_own_markup_is_shown_as_text() {
    let page = "# Hooks\n\n## Arguments\n\nA hook reads `argv[1]` as note \\[1\\] says, and tells \\<@123\\> \\|\\|quietly\\|\\|.\n";
    let scene = Scene::arranged(|project, _| project.page("hooks.md", page));
    assert_contains(
        scene.ask("Which arguments does a hook read from argv?").description(),
        "`argv[1]` as note \\[1\\] says, and tells \\<@\u{200b}123\\> \\|\\|quietly\\|\\|. [[1]](",
    );
}

#[test]
fn a_five_thousand_character_code_fence_fits_and_is_closed() {
    let page = format!("# Rotation\n\nRotate logs like this:\n\n```sh\n{}```\n", "rotate logs\n".repeat(417));
    let scene = Scene::arranged(|project, _| project.page("rotation.md", page));
    let search = Invocation::slash("search").option("query", "rotate logs");
    for reply in [scene.ask("How do I rotate logs?"), scene.discord.invoke(search)] {
        assert_contains(reply.description(), "Rotate logs like this");
        assert_eq!(reply.description().matches("```").count() % 2, 0, "{reply:#?}");
    }
}

#[test]
fn four_thousand_and_ninety_five_letters_and_an_accent_fit_anywhere() {
    let word = format!("{}é", "a".repeat(4095));
    let scene = Scene::arranged(|project, _| {
        let settings = format!("contact = '{word}'\ndisclaimer = '{word}'\nlimits.question_chars = 6000");
        project
            .page("word.md", format!("# {word}\n\n## {word}\n\n{word}\n"))
            .config(&settings)
            .config("threshold = 0")
    });
    for reply in
        [scene.ask(&word), scene.discord.invoke(Invocation::slash("search").option("query", word.as_str()))]
    {
        assert!(reply.title().ends_with("a…") && !reply.description().is_empty(), "{reply:#?}");
        assert!(reply.field("Please note").is_some_and(|note| note.ends_with("a…")), "{reply:#?}");
    }
}

#[test]
fn a_models_long_answer_is_shortened_and_keeps_its_source() {
    let code = "listen port 8080\n".repeat(300);
    let page = format!(
        "# Server\n\n## Port\n\nThe server listens on port 8080.\n\n```\n{}```\n",
        "listen port 8080\n"
    );
    let scene = Scene::arranged(|project, ai| project.with_llm(&ai.url()).page("server.md", page));
    scene.ai.reply(&format!("The server listens on port 8080. [1]\n\n```\n{code}```"));
    let reply = scene.ask(QUESTION);
    assert!(
        reply.description().ends_with("…\n```\n\n*Shortened to fit. The sources have the rest.*"),
        "{reply:#?}"
    );
    assert_contains(reply.field("Sources").unwrap(), DOCS_URL);
}

#[test]
fn the_log_holds_no_token_and_no_question() {
    let scene = Scene::arranged(|project, _| project.env("RUST_LOG", "info"));
    scene.discord.plan(discord::Route::EditOriginal, &[400]);
    logged_cause(&scene, &scene.ask(QUESTION));
    let log = scene.bot.log();
    for secret in [discord::TOKEN, "interaction-token", QUESTION] {
        assert!(!log.contains(secret), "{secret} is in:\n{log}");
    }
}
