//! From an OpenAPI description to the reply that cites it.

use std::process::Command;

use crate::*;

const LIMIT: &str = "What is the maximum page size when listing invoices?";
const VOID: &str = "How do I void an unpaid bill?";
const VOIDING: &str = "  /bills/{id}:\n    delete: {summary: Void an unpaid bill}\n";

fn description(more: &str) -> String {
    format!(
        "openapi: 3.1.0\ninfo: {{title: Billing}}\npaths:\n  /invoices:\n    get:\n      summary: Listing invoices\n      \
         parameters: [{{$ref: size.yaml}}]\n{more}"
    )
}

fn size(maximum: usize) -> String {
    format!(
        "{{name: size, in: query, description: The page size., schema: {{type: integer, maximum: {maximum}}}}}"
    )
}

fn in_folder(ai: &FakeOpenAi) -> Project {
    manual(&ai.url()).page("api/openapi.yaml", description(VOIDING)).page("api/size.yaml", size(75))
}

#[test]
fn one_in_a_folder_is_cited_follows_edits_and_stays_in_its_collection() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = in_folder(&ai).config(&format!(
        "discord.guilds = [{GUILD}]
         [collections.law]
         docs = 'law'\ndocs_url = 'https://law.example.org/'\ndiscord.guilds = [{OTHER_GUILD}]"
    ));
    project.write("law/deposit.md", "# Deposit\n\nIt may be six months of rent.\n");
    let _bot = Bot::start(&project, &discord);
    let reply = discord.invoke(ask(LIMIT)).text();
    for phrase in ["maximum 75", "GET /invoices", "https://docs.example.org/api/openapi.yaml"] {
        assert_contains(&reply, phrase);
    }
    assert_eq!(discord.invoke(ask(LIMIT).in_channel(OTHER_GENERAL)).footer(), "○○○ No answer");

    project.write("docs/api/size.yaml", size(250));
    eventually("the edit", || discord.invoke(ask(LIMIT)).text().contains("maximum 250").then_some(()));
    assert_contains(discord.invoke(ask(VOID)).text(), "DELETE /bills/{id}");
    project.write("docs/api/openapi.yaml", description(""));
    project.run(&["index"]).success();
    assert!(!discord.invoke(ask(VOID)).text().contains("DELETE"));
    project.remove("docs/api/openapi.yaml");
    project.run(&["index"]).success();
    assert!(!discord.invoke(ask(LIMIT)).text().contains("invoices`"));
}

#[test]
fn one_that_is_unreadable_or_broken_keeps_its_pages() {
    let ai = FakeOpenAi::start();
    let project = in_folder(&ai);
    std::fs::copy(env!("CARGO_BIN_EXE_footnote"), project.path("footnote")).unwrap();
    let index_without = |unreadable: &[&str]| {
        for (mode, path) in [("a+rwX", "")].into_iter().chain(unreadable.iter().map(|path| ("a-r", *path))) {
            assert!(
                Command::new("chmod").args(["-R", mode]).arg(project.path(path)).status().unwrap().success()
            );
        }
        let program = unprivileged(Command::new(project.path("footnote")));
        String::from_utf8(project::run_by(program, &project.command(&["index"])).output().unwrap().stdout)
            .unwrap()
    };
    assert_contains(index_without(&[]), "5 added");
    let unreadable = [
        (index_without(&["docs/api/openapi.yaml"]), "it can't be opened"),
        (index_without(&["docs/api/size.yaml"]), "it refers to size.yaml"),
    ];
    project.write("docs/api/openapi.yaml", description("  /a: [\n"));
    for (printed, cause) in unreadable.into_iter().chain([(index_without(&[]), "it is not valid YAML")]) {
        for phrase in [cause, "0 removed", "warning: some documents could not be read (api/openapi.yaml"] {
            assert_contains(&printed, phrase);
        }
    }
    assert_contains(project.json(&["ask", LIMIT])["answer"].to_string(), "maximum 75");
}

#[test]
fn one_at_a_url_is_cited_and_keeps_its_pages_through_an_outage() {
    let serving = |description: Act, size: Act| {
        move |request: &Request| match request.head.split(' ').nth(1) {
            Some("/openapi.yaml") => description.clone(),
            Some("/size.yaml") => size.clone(),
            _ => Act::reply(404, "", ""),
        }
    };
    let (ok, down) = (|body: String| Act::reply(200, "", body), || Act::reply(503, "", ""));
    let (ai, site) = (FakeOpenAi::start(), Faulty::start(serving(ok(description(VOIDING)), ok(size(75)))));
    let url = format!("{}/openapi.yaml", site.origin);
    let project = manual(&ai.url()).config(&format!("docs = '{url}'"));
    let reply = project.json(&["ask", LIMIT]);
    assert_contains(reply["answer"].to_string(), "maximum 75");
    assert_eq!(
        [&reply["sources"][0]["page"], &reply["sources"][0]["url"]],
        ["openapi.yaml/get-invoices", &url]
    );

    for (description, cause) in [
        (down(), "503"),
        (Act::reply(404, "", ""), "404"),
        (ok("<h1>Back soon</h1><p>We are upgrading.</p>".into()), "it is no OpenAPI description"),
        (ok(description("")), "it refers to size.yaml"),
    ] {
        site.behave(serving(description, down()));
        project.run(&["index"]).fails_with(&[cause, "keeps its last good pages (3)"]);
    }
    assert_eq!(project.json(&["ask", LIMIT]), reply);

    site.behave(serving(ok(description("")), ok(size(250))));
    let report = project.json(&["index"]);
    assert_eq!(report["changed"], json!(["openapi.yaml/get-invoices"]));
    assert_eq!(report["removed"], json!(["openapi.yaml/delete-bills-id"]));
    assert_contains(project.json(&["ask", LIMIT])["answer"].to_string(), "maximum 250");
}
