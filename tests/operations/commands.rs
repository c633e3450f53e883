//! `init`, `doctor`, `completions`, and the command line beside a running bot.

use crate::*;

#[test]
fn the_command_line_works_through_a_running_bot_and_alone_once_that_is_killed() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url());
    let commands =
        [&["ask", QUESTION][..], &["verify", "The port is 8080."], &["search", "port", "--json"], &["index"]];
    let printed = || commands.map(|command| project.run(command).success().stdout);
    let alone = printed();
    let bot = Bot::start(&project, &discord);
    assert_eq!(printed(), alone);
    assert_eq!(Api::of(&bot).metric("confidence_count"), 1.0);
    project.run(&["calibrate", "--from-feedback"]).success();

    project.write("docs/server.md", server_page(9090));
    let whole_path = project.path("docs").display().to_string();
    assert_contains(project.run(&["ask", QUESTION, "--docs", &whole_path]).success().stdout, "9090");
    assert_contains(discord.invoke(ask(QUESTION)).description(), "9090");
    let strict =
        project.command(&["ask", QUESTION, "--json"]).env("RAG_CONFIDENCE_THRESHOLD", "1").output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&strict.stdout).unwrap()["level"], "none");
    drop(bot);
    assert!(!project.run(&["ask", QUESTION]).success().stderr.contains("running Footnote"));
}

#[test]
fn a_running_process_refuses_flags_that_it_cannot_honour_and_callers_without_its_token() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai.url());
    let (_server, mut stranger) = serve(&project);
    project.run(&["index", "--docs", "elsewhere"]).fails_with(&["other documents", "--state"]);
    project.run(&["ask", QUESTION, "--language", "es"]).fails_with(&["another language"]);
    project.run(&["ask", QUESTION, "--policy", "calibrated"]).fails_with(&["another policy"]);
    project.run(&["serve"]).fails_with(&["held by another Footnote process"]);

    let file = project.path(".footnote/running.json");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o077, 0);
    let notice: Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    stranger.address = notice["address"].as_str().unwrap().to_owned();
    assert_eq!(stranger.authorised().send("POST", "/", "").status, 401);
}

#[test]
fn init_writes_the_flags_into_a_config_that_works_and_overwrites_nothing() {
    let ai = FakeOpenAi::start();
    let project = Project::empty();
    project.write("Ada's \"notes\"/server.md", server_page(8080));
    project.run(&["init", "--docs", "Ada's \"notes\"", "--policy", "similarity"]).success();
    project.run(&["init"]).fails_with(&["already exists"]);
    let written = std::fs::read_to_string(project.path("footnote.toml")).unwrap();
    assert!(written.contains("\n# threshold = ") && written.contains("\n# docs_url = "), "{written}");
    let embeddings = format!("[embeddings]\nurl = '{}'\nmodel = 'fake'", ai.url());
    project.write("footnote.toml", written.replace("[embeddings]", &embeddings));
    assert_eq!(project.json(&["index"])["added"], json!(["server.md"]));
}

#[test]
fn init_asks_again_for_what_does_not_work_and_writes_nothing_until_all_is_answered() {
    let (llm, project) = (FakeOpenAi::start(), Project::empty().page("server.md", server_page(8080)));
    llm.script(openai::Scripted::raw(401, r#"{"error": {"message": "bad key"}}"#));
    let run = project.run_typing(
        &["init", "--interactive"],
        &format!("nowhere\n\nno address\n\n{}\nm\nwrong\n", llm.url()),
    );
    for said in [
        "FAILED  source nowhere",
        "ok      source docs: pages: 1",
        "FAILED  config",
        "FAILED  llm",
        "bad key",
    ] {
        assert_contains(&run.stdout, said);
    }
    run.fails_with(&["nothing was written"]);
    assert!(!project.path("footnote.toml").exists());

    project.run(&["init", "--docs", "docs", "--llm-url", &llm.url(), "--llm-model", "m"]).success();
    let written = std::fs::read_to_string(project.path("footnote.toml")).unwrap();
    assert_contains(written, &format!("[llm]\nurl = \"{}\"\nmodel = \"m\"\n", llm.url()));
}

#[test]
fn chat_holds_a_conversation_alone_and_through_a_running_bot() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url());
    let chat = || {
        project
            .run_typing(&["chat"], &format!("hi\n\n{QUESTION}\nthat didn't work\nthanks\n"))
            .success()
            .stdout
    };
    let alone = chat();
    for said in ["Ask me a question", "port 8080", "No answer", "You're welcome!"] {
        assert_eq!(alone.matches(said).count(), 1, "{said} in {alone}");
    }
    let _bot = Bot::start(&project, &discord);
    assert_eq!(chat(), alone);
    for word in ["exit", "quit"] {
        let said = project.run_typing(&["chat"], &format!("hi\n{word}\n{QUESTION}\n")).success().stdout;
        assert!(said.contains("Ask me a question") && !said.contains("port 8080"), "{word}: {said}");
    }
}

#[test]
fn completions_need_no_config() {
    let project = Project::empty();
    project.write("footnote.toml", "broken");
    for shell in ["bash", "zsh", "fish"] {
        assert_contains(project.run(&["completions", shell]).success().stdout, "index-only");
    }
}

fn examined(project: Project, discord: &Discord, token: &str) -> project::Run {
    project.env("FOOTNOTE_DISCORD_URL", discord.url()).env("DISCORD_TOKEN", token).run(&["doctor"])
}

#[test]
fn doctor_passes_a_sound_set_up() {
    let (ai, discord, llm) = (FakeOpenAi::start(), Discord::start(), FakeOpenAi::start());
    llm.reject("keeps running");
    for reply in ["OK", "Yes, set `listen_port` in `tide.toml` to 7500 [1].", "NO_ANSWER", "PELICAN"] {
        llm.reply(reply);
    }
    let site = Faulty::always(Act::reply(
        200,
        "content-type: text/html\r\n",
        "<h2 id=port></h2><h2 id=schedule></h2>",
    ));
    let project = manual(&ai.url()).with_llm(&llm.url()).config(&format!("docs_url = '{}'", site.origin));
    project.write("docs/SUMMARY.md", "- [Server](server.md)\n- [Backups](backups.md)");
    let report = examined(project, &discord, discord::TOKEN).success().stdout;
    assert!(report.lines().all(|line| line.starts_with("ok ")), "{report}");
    for finding in
        ["token: it is that of Footnote", "768 dimensions", "llm: scripted answered", "2 tried, none broken"]
    {
        assert_contains(&report, finding);
    }
}

#[test]
fn doctor_warns_of_a_model_that_approves_anything() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let llm = Faulty::start(|request| Act::capable(request, "Yes, Tidewatch makes a backup [1]."));
    let report = examined(manual(&ai.url()).with_llm(&llm.url()), &discord, discord::TOKEN).stdout;
    for finding in
        ["warning llm quality: not good enough", "did not decline", "false statement", "long prompt"]
    {
        assert_contains(&report, finding);
    }
}

#[test]
fn doctor_names_every_fault_with_its_fix() {
    let (ai, discord, llm) = (FakeOpenAi::start(), Discord::start(), Faulty::always(Act::reply(404, "", "")));
    let site = Faulty::start(|request| {
        Act::reply(if request.head.contains("server") { 200 } else { 404 }, "content-type: text/html\r\n", "")
    });
    let broken = || {
        manual(&ai.url()).with_llm(&llm.url()).config(&format!(
            "docs_url = '{}'\nsources = [{{ path = 'gone' }}]\nmodels.reranker = './missing'
             models.matcher = 'none'
             discord.message_content = true\nhttp.listen = '0.0.0.0:0'",
            site.origin
        ))
    };
    ai.fail_embeddings(Some(404));
    let report = examined(broken(), &discord, discord::TOKEN).fails_with(&["7 of the"]).stdout;
    for (check, fix) in [
        ("intents", "turn it on"),
        ("http", "FOOTNOTE_HTTP_TOKEN"),
        ("embedder", "`embeddings.url`"),
        ("reranker", "`models.reranker`"),
        ("llm", "FOOTNOTE_LLM_URL"),
        ("source gone", "check the path"),
        ("links of docs", "`generator`"),
    ] {
        assert!(
            report.lines().any(|line| line.starts_with(&format!("FAILED  {check}:")) && line.contains(fix)),
            "{check}:\n{report}"
        );
    }
    assert!(
        report.contains("server.html#port: the page has no such anchor") && report.contains("answered 404"),
        "{report}"
    );
    assert_contains(
        examined(broken(), &discord, "mistyped").stdout,
        "FAILED  token: Discord refused the token",
    );
    assert_contains(examined(broken().config("treshold = 1"), &discord, "").stdout, "FAILED  config:");
}
