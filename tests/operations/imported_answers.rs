//! `footnote answers import` and `export`, and who gets those answers.

use crate::postgres::Postgres;
use crate::project::Run;
use crate::*;

const REFUNDS: &str = "How are refunds paid out to customers?";
const BY_TRANSFER: &str = "How are refunds paid out to customers?,By bank transfer.\n";
const ETHANOL: &str = "What is the boiling point of ethanol?,78 degrees.\n";

fn import(project: &Project, rows: &str, flags: &[&str]) -> Run {
    project.write("faq.csv", format!("question,answer\n{rows}"));
    project.run(&[&["answers", "import", "faq.csv"], flags].concat())
}

fn exported(project: &Project) -> String {
    project.run(&["answers", "export", "out.csv"]).success();
    let text = std::fs::read_to_string(project.path("out.csv")).unwrap();
    project.remove("out.csv");
    text
}

/// As a backup has them, each with its id.
fn records(project: &Project) -> Vec<String> {
    project.run(&["backup", "copy"]).success();
    let lines = lines_of(&project.path("copy"));
    project.remove("copy");
    lines.lines().filter(|line| line.contains("staff-answer")).map(str::to_owned).collect()
}

#[test]
fn every_front_end_of_the_collection_uses_them_and_no_other() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url()).config(&format!(
        "discord = {{ guilds = [{GUILD}], allow_dms = true }}
         [collections.law]
         docs = 'docs'\ndocs_url = 'https://law.example.org/'
         discord = {{ guilds = [{OTHER_GUILD}], allow_dms = false }}"
    ));
    let bot = Bot::start(&project, &discord);
    import(&project, BY_TRANSFER, &[]).success();
    for asked in [ask(REFUNDS), ask(REFUNDS).in_dm()] {
        let reply = discord.invoke(asked);
        assert_eq!((reply.description(), reply.footer()), ("By bank transfer.", "✔ Staff answer"));
        assert_contains(reply.field("Sources").unwrap(), REFUNDS);
    }
    let (api, body) = (Api::of(&bot), json!({"question": REFUNDS, "collection": "default"}));
    assert_eq!(api.post("/v1/ask", body.clone()).ok()["staff_answer"]["question"], REFUNDS);
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "ask", "arguments": body}});
    let over_mcp = api.with("accept", "application/json, text/event-stream").post("/mcp", call).ok();
    assert_eq!(over_mcp["result"]["structuredContent"]["answer"], "By bank transfer.");
    assert_eq!(discord.invoke(ask(REFUNDS).in_channel(OTHER_GENERAL)).footer(), "○○○ No answer");
    assert_eq!(project.json(&["ask", REFUNDS, "--collection", "law"])["level"], "none");

    import(&project, &format!("{REFUNDS},By [cheque](https://example.org/c).\n{ETHANOL}"), &[]).success();
    assert_contains(discord.invoke(ask(REFUNDS)).description(), "By cheque");
    assert_contains(exported(&project), "78 degrees");
    drop(bot);
    assert_eq!(project.json(&["ask", REFUNDS])["answer"], "By cheque.\n\nhttps://example.org/c");
    assert_contains(project.run_typing(&["chat"], &format!("{REFUNDS}\n")).success().stdout, "By cheque.");
    import(&project, ETHANOL, &["--replace"]).success();
    assert_eq!(project.json(&["ask", REFUNDS])["level"], "none");
}

#[test]
fn a_guild_can_overrule_one_for_itself_but_not_change_it() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url());
    import(&project, BY_TRANSFER, &[]).success();
    let (stored, _bot) = (records(&project), Bot::start(&project, &discord));
    let invoke = |invocation| discord.invoke(as_admin(invocation));
    let press = |label| {
        let case = invoke(Invocation::menu_on(&discord.invoke(ask(REFUNDS)), "Review this answer"));
        invoke(Invocation::press(&case, label))
    };
    let id = regex::Regex::new("[0-9a-f]{16}").unwrap().find(&stored[0]).unwrap().as_str();
    assert_contains(invoke(admin("answers remove").option("answer", id)).content, "no such");
    assert_contains(invoke(Invocation::slash("answer edit").option("answer", id)).content, "no such");
    assert_contains(press("Retract").text(), "Done");
    assert_eq!(discord.invoke(ask(REFUNDS)).description(), "By bank transfer.");

    let reworded = "How are the refunds paid out to customers?";
    invoke(Invocation::submit(&press("Correct"), &[("question", reworded), ("answer", "In cash.")]));
    assert_eq!(discord.invoke(ask(REFUNDS)).description(), "In cash.");
    assert_eq!(discord.invoke(ask(REFUNDS).in_channel(OTHER_GENERAL)).description(), "By bank transfer.");
    assert!(!exported(&project).contains("In cash"));
    press("Retract");
    assert_eq!(discord.invoke(ask(REFUNDS)).description(), "By bank transfer.");
    assert_eq!(records(&project), stored);
}

#[test]
fn an_import_says_what_it_did_and_removes_nothing_unasked() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai.url());
    let both = format!("{BY_TRANSFER}{ETHANOL}{ETHANOL}");
    assert_contains(
        import(&project, &both, &[]).success().stdout,
        "2 added, 0 changed, 0 removed, 0 unchanged",
    );
    let before = records(&project);
    assert_contains(
        import(&project, &both, &[]).success().stdout,
        "0 added, 0 changed, 0 removed, 2 unchanged",
    );
    assert_eq!((before.len(), &records(&project)), (2, &before));

    let edit = format!("{},In cash.\n", REFUNDS.to_lowercase());
    let printed = import(&project, &edit, &[]).success().stdout;
    assert!(
        printed.starts_with("changed how are refunds") && printed.contains("1 not in the file and kept"),
        "{printed}"
    );
    assert_eq!(records(&project)[0], before[1]);
    let report: Value =
        serde_json::from_str(&import(&project, &edit, &["--replace", "--json"]).success().stdout).unwrap();
    assert_eq!(
        report,
        json!({"added": [], "changed": [], "removed": [OFF_TOPIC], "unchanged": 1, "kept": 0})
    );
}

#[test]
fn a_fault_in_the_file_changes_nothing() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai.url());
    import(&project, BY_TRANSFER, &[]).success();
    let before = exported(&project);
    for (row, message) in [
        ("Why?,".to_owned(), "row 3: it has no answer"),
        (",Because.".to_owned(), "row 3: it has no question"),
        (format!("Why?,{}", "a".repeat(4001)), "row 3: its answer has 4001 characters"),
        (ETHANOL.replace("78", "80"), "row 3 has the same question as row 2"),
        ((0..5000).map(|n| format!("Q{n}?,a\n")).collect(), "at most 5000"),
    ] {
        import(&project, &format!("{ETHANOL}{row}"), &["--replace"])
            .fails_with(&["faq.csv can't be imported", message]);
    }
    project.run(&["answers", "import", "gone.csv", "--replace"]).fails_with(&["gone.csv", "No such file"]);
    assert_eq!(exported(&project), before);
}

#[test]
fn an_export_imports_as_it_was_and_overwrites_nothing() {
    let ai = FakeOpenAi::start();
    let (project, elsewhere) = (manual(&ai.url()), manual(&ai.url()));
    let rows = "=1+1?,\"- Run `a  --b`.\n- See **[this](https://example.org)** [1].\"\n¿Año?,@sí; -no\n";
    import(&project, rows, &[]).success();
    let file = exported(&project);
    assert_eq!(
        file,
        "\u{feff}\"question\",\"answer\"\n\"'=1+1?\",\"'- Run `a  --b`.\n- See **[this](https://example.org)** [1].\"\n\
         \"¿Año?\",\"'@sí;' -no\"\n"
    );
    for (project, done) in [(&project, "2 unchanged"), (&elsewhere, "2 added")] {
        project.write("again.csv", &file);
        assert_contains(project.run(&["answers", "import", "again.csv"]).success().stdout, done);
        assert_eq!(exported(project), file);
    }
    project.run(&["answers", "export", "faq.csv"]).fails_with(&["faq.csv already exists"]);
    assert_contains(std::fs::read_to_string(project.path("faq.csv")).unwrap(), rows);
}

#[test]
fn neither_a_question_nor_an_export_creates_a_ledger() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai.url());
    assert_contains(project.json(&["ask", QUESTION]).to_string(), "port 8080");
    assert_eq!(exported(&project), "\u{feff}\"question\",\"answer\"\n");
    assert!(project.path(".footnote/index").exists() && !project.path(".footnote/ledger").exists());
}

#[test]
fn of_many_answers_only_the_likeliest_are_embedded() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai.url());
    let others: String = (0..500).map(|n| format!("What is product p{n}?,A tool.\n")).collect();
    import(&project, &format!("{BY_TRANSFER}{others}"), &[]).success();
    let reply = project.json(&["ask", "How are refunds paid out to foreign customers?"]);
    assert_eq!(reply["staff_answer"]["answer"], "By bank transfer.");
    assert!(ai.embedded().len() < 150, "{}", ai.embedded().len());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgres_gives_them_to_every_process_and_an_outage_keeps_them() {
    let (ai, postgres) = (FakeOpenAi::start(), Postgres::start());
    let [first, second] = [(); 2].map(|()| manual(&ai.url()).env("FOOTNOTE_DATABASE_URL", postgres.url()));
    let keys = first.path("keys");
    let [first, second] = [first, second].map(|project| project.config(&format!("privacy.keys = {keys:?}")));
    assert_eq!(first.json(&["ask", REFUNDS])["level"], "none");
    assert!(!keys.exists(), "a question made keys for the database");

    let (_server, api) = serve(&second);
    import(&first, BY_TRANSFER, &[]).success();
    assert_eq!(first.json(&["ask", REFUNDS])["answer"], "By bank transfer.");
    assert_eq!(api.ask(REFUNDS).ok()["answer"], "By bank transfer.");
    postgres.stop();
    assert_eq!(api.ask(REFUNDS).ok()["answer"], "By bank transfer.");
    import(&first, ETHANOL, &[]).fails_with(&["is not available"]);
}
