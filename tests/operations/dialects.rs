//! Servers that want to be asked in their own way, with nothing configured but a URL and a model.

use crate::openai::stages::{Stage, prompt};
use crate::*;

const WRITTEN: &str = "The server listens on port 8080 [1].";

fn refusal(message: &str) -> Act {
    Act::json(400, json!({"error": {"message": message, "code": 400}}))
}

/// Asks twice, insists on a checked answer, and gives the requests that the second question took.
fn answered_by(pages: usize, behave: impl Fn(&Request) -> Option<Act> + Send + 'static) -> Vec<Value> {
    let llm = Faulty::start(move |request| behave(request).unwrap_or_else(|| Act::capable(request, WRITTEN)));
    let ai = FakeOpenAi::start();
    let project = manual(&ai.url()).with_llm(&llm.url()).config("policy = 'calibrated'");
    for n in 0..pages {
        project.write(
            &format!("docs/{n}.md"),
            format!("# Note {n}\n\n{}", format!("A port has server{n}. ").repeat(100)),
        );
    }
    let (_server, api) = serve(&project);
    let mut before = 0;
    for _ in 0..2 {
        before = llm.requests().len();
        let reply = api.ask(QUESTION).ok();
        assert_eq!(
            (&reply["answer"], &reply["notices"]),
            (&json!("The server listens on port 8080. [1]"), &json!([]))
        );
    }
    assert_eq!(api.metric("problems"), 0.0);
    let requests: Vec<Value> = llm.requests().drain(before..).map(|request| request.body).collect();
    assert_eq!(requests.len(), 3, "what was learned is remembered");
    requests
}

#[test]
fn a_plain_server_gets_a_low_temperature_and_max_tokens() {
    let request = &answered_by(0, |_| None)[0];
    assert_eq!((&request["temperature"], &request["max_tokens"]), (&json!(0.2), &json!(2000)));
}

#[test]
fn a_reasoning_model_gets_its_token_field_room_to_think_and_no_temperature() {
    let requests = answered_by(0, |Request { body, .. }| {
        if body.get("max_tokens").is_some() {
            Some(refusal("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."))
        } else {
            body.get("temperature").map(|_| refusal("Unsupported value: 'temperature' does not support 0.2."))
        }
    });
    assert!(requests[0]["max_completion_tokens"].as_u64().unwrap() > 8000);
}

#[test]
fn a_model_that_runs_out_of_tokens_while_thinking_gets_more() {
    answered_by(0, |request| {
        (request.body["max_tokens"].as_u64()? < 5000).then(|| Act::chat("<think>Well,", "length"))
    });
}

#[test]
fn a_model_without_a_system_role_gets_the_rules_in_its_one_message() {
    let requests = answered_by(0, |request| {
        (request.body["messages"][0]["role"] == "system").then(|| refusal("System role not supported"))
    });
    assert!(prompt(&requests[1]).starts_with("You answer"));
}

#[test]
fn a_prompt_that_is_too_long_shrinks_until_it_fits() {
    let whole = answered_by(12, |_| None);
    for reason in
        ["This model's maximum context length is 4096 tokens.", "the input exceeds the context window"]
    {
        let requests = answered_by(12, move |request| {
            let tokens = request.body["messages"].to_string().len() as u64 / 3
                + request.body["max_tokens"].as_u64()?;
            (tokens > 4096).then(|| refusal(reason))
        });
        assert!(prompt(&requests[1]).len() < prompt(&whole[1]).len());
    }
}

#[test]
fn a_400_on_every_question_is_an_outage_that_costs_no_budget() {
    let bad_key = Act::json(400, json!([{"error": {"message": "API key not valid"}}]));
    let (ai, discord, llm) = (FakeOpenAi::start(), Discord::start(), Faulty::always(bad_key));
    let project = manual(&ai.url()).with_llm(&llm.url()).config("limits.llm_calls_per_day = 10");
    let bot = Bot::start(&project, &discord);
    staffed(&discord);
    (0..3).for_each(|_| assert_contains(discord.invoke(ask(QUESTION)).description(), "port 8080"));
    assert_contains(discord.next_in(REVIEWS).content, "language model is not responding");
    assert_contains(discord.invoke(admin("status")).text(), "LLM calls today: 0 of 10");
    assert_contains(bot.log(), "API key not valid");

    // Nobody is kept from the server meanwhile, in case only one asker's text was refused.
    llm.behave(|request| Act::capable(request, WRITTEN));
    assert!(!discord.invoke(ask(QUESTION)).description().contains("quoted"));
    assert_contains(discord.next_in(REVIEWS).content, "responding again");
}

#[test]
fn earlier_messages_reach_the_llm_in_order_and_without_secrets() {
    let (ai, llm) = (FakeOpenAi::start(), Faulty::start(|request| Act::capable(request, WRITTEN)));
    let project = manual(&ai.url()).with_llm(&llm.url());
    let (_server, api) = serve(&project);
    let body = json!({"question": "and its port?", "history": ["password=hunter22 fails"], "earlier": "What is the server?"});
    api.post("/v1/ask", body).ok();
    let requests = llm.requests();
    assert_eq!(
        requests.iter().map(|request| Stage::of(&request.body)).collect::<Vec<_>>(),
        [Stage::Understand, Stage::Write, Stage::Check]
    );
    for request in requests {
        assert_contains(
            prompt(&request.body),
            "password=(…) fails\n</earlier>\n\n<earlier>\nWhat is the server?",
        );
    }
}
