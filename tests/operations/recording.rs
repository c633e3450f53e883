//! What programs get of the ledger: recording, feedback, staff answers and budgets.

use crate::*;

fn record(api: &Api, question: &str, user: &str) -> Value {
    api.post("/v1/ask", json!({"question": question, "record": true, "user": user})).ok()["id"].clone()
}

#[test]
fn nothing_is_recorded_unless_the_caller_asks_and_then_it_takes_feedback_and_can_be_erased() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai.url());
    let (_server, api) = serve(&project);
    assert!(api.ask(QUESTION).ok().get("id").is_none() && !project.path(".footnote/ledger").exists());

    let id = record(&api, QUESTION, "ada@example.org");
    let feedback =
        |id: &Value, user: &str| api.post("/v1/feedback", json!({"id": id, "helpful": true, "user": user}));
    feedback(&id, "grace").refused(404, "not_found", "`user`");
    feedback(&json!("nonsense"), "grace").refused(404, "not_found", "`id`");
    feedback(&id, "ada@example.org").ok();
    let on_disk = files_in(&project.path(".footnote/ledger")).into_values().flatten().collect::<Vec<_>>();
    assert!(!String::from_utf8_lossy(&on_disk).contains("ada@"));
    assert_eq!(
        api.post("/v1/forget", json!({"user": "ada@example.org"})).ok(),
        json!({"questions": 1, "votes": 1})
    );
    feedback(&id, "ada@example.org").refused(404, "not_found", "no recorded reply");
}

#[test]
fn a_guilds_staff_answers_reach_programs_only_when_the_operator_names_it() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url()).config(&format!("http.guild = {GUILD}\nreview.digest_seconds = 0.5"));
    let bot = Bot::start(&project, &discord);
    let api = Api::of(&bot);
    staffed(&discord);
    let id = record(&api, OFF_TOPIC, "ada");
    api.post("/v1/feedback", json!({"id": id, "helpful": false, "user": "ada"})).ok();
    let card = discord.invoke(as_admin(Invocation::press(&discord.next_in(REVIEWS), "Review the next")));
    correct(&discord, &card);

    let reply = api.ask(OFF_TOPIC).ok();
    assert_eq!((&reply["answer"], &reply["level"]), (&json!("78 degrees."), &json!("high")));
    assert_eq!(reply["staff_answer"]["is_same_question"], true);
    let similar = api.ask("What is the boiling point of pure ethanol?").ok();
    assert_eq!(
        (&similar["level"], &similar["staff_answer"]["answer"]),
        (&json!("none"), &json!("78 degrees."))
    );
    assert_eq!(project.json(&["ask", OFF_TOPIC, "--guild", &GUILD.to_string()]), reply);
    assert_eq!(project.json(&["ask", OFF_TOPIC])["level"], "none");

    let member = discord.invoke(ask(QUESTION));
    let members_id = member.custom_ids()[0].rsplit(':').next().unwrap().to_owned();
    api.post("/v1/feedback", json!({"id": members_id, "helpful": false})).refused(
        404,
        "not_found",
        "no recorded",
    );
    drop(bot);
    let other = project.config(&format!("http.guild = {OTHER_GUILD}"));
    let (_server, api) = serve(&other);
    assert_eq!(api.ask(OFF_TOPIC).ok()["level"], "none");
}

#[test]
fn the_apis_budget_outlives_a_restart() {
    let (ai, llm) =
        (FakeOpenAi::start(), Faulty::always(Act::chat("The server listens on port 8080 [1].", "stop")));
    let project = manual(&ai.url()).with_llm(&llm.url()).config("http.llm_calls_per_day = 1");
    for is_spent in [false, true] {
        let ((_server, api), calls) = (serve(&project), llm.requests().len());
        assert_eq!(api.ask(QUESTION).text.contains("is used up"), is_spent);
        assert_eq!(llm.requests().len() == calls, is_spent);
    }
}

#[test]
fn secrets_reach_no_model_from_the_api_or_the_command_line() {
    let ai = FakeOpenAi::start();
    let (project, text) = (manual(&ai.url()), "The port is 8080 with password=hunter2222");
    let (_server, api) = serve(&project);
    for (command, field) in [("ask", "question"), ("verify", "claim"), ("search", "query")] {
        let printed = project.run(&[command, text, "--json"]).success().stdout;
        let replied = api.post(&format!("/v1/{command}"), json!({ field: text })).ok();
        assert!(!format!("{printed}{replied}").contains("hunter"));
    }
    let sent = ai.embedded().concat();
    assert!(sent.contains("password=(…)") && !sent.contains("hunter"), "{sent}");
}
