//! `footnote serve`

use std::collections::BTreeSet;

use crate::*;

/// Insists that `value` has the schema's types, its required fields, and no field that it lacks.
fn conform(value: &Value, schema: &Value, spec: &Value) {
    if let Some(target) = schema["$ref"].as_str() {
        return conform(value, spec.pointer(&target[1..]).unwrap(), spec);
    }
    if let Some(parts) = schema["allOf"].as_array() {
        let resolved = |part: &Value| {
            part["$ref"].as_str().map_or(part, |target| spec.pointer(&target[1..]).unwrap()).clone()
        };
        let mut whole = resolved(&parts[0]);
        for part in &parts[1..] {
            whole["properties"]
                .as_object_mut()
                .unwrap()
                .extend(resolved(part)["properties"].as_object().unwrap().clone());
        }
        return conform(value, &whole, spec);
    }
    if let Some(choices) = schema["oneOf"].as_array() {
        return conform(value, choices.iter().find(|choice| choice["type"] != "null").unwrap(), spec);
    }
    let kind = match value {
        Value::Object(fields) => {
            let required = schema["required"].as_array().into_iter().flatten();
            required.for_each(|name| {
                assert!(fields.contains_key(name.as_str().unwrap()), "no {name} in {value}")
            });
            for (name, field) in fields {
                conform(
                    field,
                    schema["properties"].get(name).unwrap_or_else(|| panic!("{name} is not described")),
                    spec,
                );
            }
            "object"
        }
        Value::Array(items) => {
            items.iter().for_each(|item| conform(item, &schema["items"], spec));
            "array"
        }
        Value::Number(number) if number.is_u64() && schema["type"].to_string().contains("integer") => {
            "integer"
        }
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Bool(_) => "boolean",
        Value::Null => "null",
    };
    let is_listed = |list: &Value, item: &Value| list.as_array().is_some_and(|list| list.contains(item));
    let fits = (schema["type"] == kind || is_listed(&schema["type"], &kind.into()))
        && (schema["enum"].is_null() || is_listed(&schema["enum"], value));
    assert!(fits, "{value} is no {schema}");
}

#[test]
fn every_route_gives_the_command_lines_json_as_the_openapi_file_describes_it() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai.url()).page("logo.png", "").env("FOOTNOTE_HTTP_TOKEN", API_TOKEN);
    project.run(&["index"]).success();
    let claim = "The server listens on port 8080.";
    let calls = [
        ("ask", json!({"question": QUESTION}), project.json(&["ask", QUESTION])),
        ("ask", json!({"question": OFF_TOPIC, "collection": "default"}), project.json(&["ask", OFF_TOPIC])),
        ("verify", json!({"claim": claim}), project.json(&["verify", claim])),
        ("search", json!({"query": "port", "limit": 1}), project.json(&["search", "port", "--limit", "1"])),
        ("reload", json!({"force": true}), project.json(&["index"])),
    ];
    let (_server, api) = serve(&project);
    let spec = api.get("/openapi.json").ok();
    let schema = |part: &Value| part["content"]["application/json"]["schema"].clone();
    for (name, body, expected) in calls {
        let path = format!("/v1/{name}");
        let route = &spec["paths"][&path]["post"];
        conform(&body, &schema(&route["requestBody"]), &spec);
        conform(&expected, &schema(&route["responses"]["200"]), &spec);
        assert_eq!(api.authorised().post(&path, body).ok(), expected);
    }
    conform(&api.ask(QUESTION).json(), &schema(&spec["components"]["responses"]["Error"]), &spec);
    let spanish = api.authorised().post("/v1/ask", json!({"question": OFF_TOPIC, "language": "es"}));
    assert_contains(spanish.text, "documentación");
}

/// With `FOOTNOTE_WRITE_OPENAPI` set, it brings the file up to date.
#[test]
fn the_openapi_file_is_what_the_code_generates() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai.url());
    let (_server, api) = serve(&project);
    let (file, generated) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("data/openapi.json"), api.get("/openapi.json").ok());
    if std::env::var_os("FOOTNOTE_WRITE_OPENAPI").is_some() {
        std::fs::write(&file, format!("{generated:#}\n")).unwrap();
    }
    assert!(
        serde_json::from_slice::<Value>(&std::fs::read(file).unwrap()).unwrap() == generated,
        "see the comment above"
    );
    let text = generated.to_string();
    for target in text.split("\"$ref\":\"#").skip(1).filter_map(|rest| rest.split('"').next()) {
        assert!(generated.pointer(target).is_some(), "{target}");
    }
}

#[cfg(unix)]
#[test]
fn idle_connections_stop_neither_discord_nor_other_callers_and_are_closed() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url()).config("http.connections = 64");
    let (plain, mut shell) =
        (Bot::command(&project, &discord, discord::TOKEN), std::process::Command::new("sh"));
    shell.args(["-c", r#"ulimit -n 128; exec "$0" "$@""#]).arg(plain.get_program());
    let bot = Bot::launch(&project, project::run_by(shell, &plain)).online();
    let api = Api::of(&bot);
    let mut idlers: Vec<_> = (0..300).map(|_| std::net::TcpStream::connect(&api.address).unwrap()).collect();
    assert!(!discord.invoke(ask(QUESTION)).buttons().is_empty());
    api.ask(QUESTION).ok();
    let mut newest = idlers.pop().unwrap();
    newest.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    newest.read_to_end(&mut Vec::new()).expect("the server closes it");
}

#[test]
fn a_bad_request_is_told_what_to_mend() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai.url());
    let (_server, api) = serve(&project);
    api.send("POST", "/v1/ask", "{\"question\": ").refused(400, "bad_request", "line 1");
    api.post("/v1/ask", json!({"questoin": "a"})).refused(400, "bad_request", "unknown field `questoin`");
    api.post("/v1/ask", json!({"question": "a", "language": "french"})).refused(
        400,
        "bad_request",
        "a language code",
    );
    api.post("/v1/ask", json!({"question": "a", "collection": "b"})).refused(404, "not_found", "default");
    api.post("/v1/search", json!({"query": "a", "limit": 0})).refused(400, "bad_request", "1 to 20");
    api.ask(" ").refused(400, "empty_input", "empty");
    api.ask(&"a".repeat(4001)).refused(400, "input_too_long", "4000");
    api.ask(&"a".repeat(66_000)).refused(413, "too_large", "65536");
    api.with("content-type", "text/plain").ask(QUESTION).refused(415, "bad_request", "application/json");
    api.get("/v1/ask").refused(405, "bad_request", "POST");
    api.get("/v2/ask").refused(404, "not_found", "openapi.json");
}

#[test]
fn without_a_token_it_serves_only_this_machine_and_never_reloads() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai.url());
    for token in ["", "short"] {
        let project = manual(&ai.url()).env("FOOTNOTE_HTTP_TOKEN", token);
        project
            .run(&["serve", "--listen", "0.0.0.0:0"])
            .fails_with(&["needs a token", "FOOTNOTE_HTTP_TOKEN"]);
    }
    let (_server, api) = serve(&project);
    api.with("host", "localhost:1").ask(QUESTION).ok();
    api.with("host", "docs.example.org").ask(QUESTION).refused(403, "forbidden", "localhost");
    api.authorised().send("POST", "/v1/reload", "").refused(403, "forbidden", "FOOTNOTE_HTTP_TOKEN");
    manual(&ai.url()).run(&["serve", "--listen", &api.address]).fails_with(&["can't listen", "--listen"]);
}

#[test]
fn with_a_token_only_the_health_checks_are_open_and_strangers_spend_nobody_elses_rate() {
    let ai = FakeOpenAi::start();
    let project =
        manual(&ai.url()).env("FOOTNOTE_HTTP_TOKEN", API_TOKEN).config("http.requests_per_minute = 2");
    let (_server, api) = serve(&project);
    api.get("/metrics").refused(401, "unauthorized", "Bearer");
    api.with("authorization", "Bearer guess").ask(QUESTION).refused(401, "unauthorized", "Bearer");
    api.ask(QUESTION).refused(429, "rate_limited", "requests_per_minute");
    for _ in 0..2 {
        api.authorised().with("host", "docs.example.org").ask(QUESTION).ok();
    }
    let limited = api.authorised().ask(QUESTION);
    assert!(limited.status == 429 && limited.head.contains("retry-after: "), "{limited:?}");
    assert_eq!(api.get("/healthz").status, 200);
}

#[test]
fn a_pipelines_reload_drops_many_pages_only_when_forced() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai.url()).env("FOOTNOTE_HTTP_TOKEN", API_TOKEN);
    let (_server, api) = serve(&project);
    let api = api.authorised();
    project.write("docs/server.md", server_page(9090));
    api.send("POST", "/v1/reload", "").ok();
    assert_contains(api.ask(QUESTION).text, "9090");
    project.remove("docs/backups.md");
    api.post("/v1/reload", json!({})).refused(502, "source_failed", "would drop 1 of its 2");
    assert_eq!(api.post("/v1/reload", json!({"force": true})).ok()["removed"], json!(["backups.md"]));
}

#[test]
fn each_collection_is_asked_by_its_name() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai.url()).config("collections.other.docs = 'other'");
    project.write("other/server.md", server_page(7070));
    let (_server, api) = serve(&project);
    assert_contains(api.ask(QUESTION).text, "8080");
    assert_contains(api.post("/v1/ask", json!({"question": QUESTION, "collection": "other"})).text, "7070");
    assert_contains(project.run(&["ask", QUESTION, "--collection", "other"]).success().stdout, "7070");
}

#[test]
fn it_is_alive_but_not_ready_while_it_indexes() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai.url());
    ai.hold("");
    let server = Bot::launch(&project, project.command(&["serve"]));
    let api = Api::of(&server);
    assert_eq!((api.get("/healthz").status, api.get("/readyz").status), (200, 503));
    api.ask(QUESTION).refused(503, "not_ready", "indexing");
    ai.release();
    api.ready().ask(QUESTION).ok();
}

#[test]
fn the_metrics_count_what_happened_and_show_the_queue() {
    let (ai, llm) =
        (FakeOpenAi::start(), Faulty::always(Act::chat("The server listens on port 8080 [1].", "stop")));
    let project = manual(&ai.url()).with_llm(&llm.url()).config("limits = { concurrent = 1, queue = 1 }");
    let (_server, api) = serve(&project);
    ai.hold(QUESTION);
    std::thread::scope(|scope| {
        let asked = [(); 2].map(|()| scope.spawn(|| api.ask(QUESTION).ok()));
        eventually("a queue", || (api.metric("queue_depth") == 1.0).then_some(()));
        api.ask(QUESTION).refused(503, "busy", "waiting");
        ai.release();
        asked.into_iter().for_each(|asked| drop(asked.join().unwrap()));
    });
    assert_eq!(api.metric("tokens_total{kind=\"completion\"}"), 54.0);
    llm.behave(|_| Act::chat("The documents do not say.", "stop"));
    api.ask(OFF_TOPIC).ok();
    for (sample, value) in [
        (r#"answers_total{collection="default",level="high"}"#, 2.0),
        (r#"fallbacks_total{collection="default",cause="no_answer"}"#, 1.0),
        (r#"errors_total{collection="default",code="busy"}"#, 1.0),
        (r#"confidence_bucket{le="0.1","#, 1.0),
        (r#"stage_seconds_count{stage="generate"}"#, 3.0),
        (r#"stage_seconds_count{stage="reload"}"#, 1.0),
        ("index_passages", 2.0),
        ("queue_depth", 0.0),
    ] {
        assert_eq!(api.metric(sample), value, "{sample}");
    }
    assert!(api.metric("index_age_seconds") < 3600.0);
}

#[cfg(unix)]
#[test]
fn sigterm_finishes_the_requests_under_way_and_tells_those_that_take_too_long() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai.url());
    let (mut server, api) = serve(&project);
    ai.hold("?");
    std::thread::scope(|scope| {
        let [quick, slow] = [QUESTION, OFF_TOPIC].map(|question| scope.spawn(|| api.ask(question)));
        ai.wait_until_held(2);
        server.signal("TERM");
        eventually("the port to close", || std::net::TcpStream::connect(&api.address).err());
        ai.hold(OFF_TOPIC);
        assert_contains(quick.join().unwrap().text, "8080");
        slow.join().unwrap().refused(503, "not_ready", "shutting down");
    });
    server.finish().success();
}

#[test]
fn json_logs_give_each_question_a_span_and_hold_no_secret_or_question() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let llm = Faulty::always(Act::json(401, json!({"error": {"message": "llm-secret is not a valid key"}})));
    let project = manual(&ai.url())
        .with_llm(&llm.url())
        .config("sources = [{ name = 'wiki', git = 'file://bot:git-secret@/nowhere.git' }]")
        .env("FOOTNOTE_LLM_KEY", "llm-secret")
        .env("FOOTNOTE_EMBEDDINGS_KEY", "embeddings-secret")
        .env("FOOTNOTE_HTTP_TOKEN", API_TOKEN)
        .env("FOOTNOTE_LOG_FORMAT", "json")
        .env("RUST_LOG", "trace");
    let bot = Bot::start(&project, &discord);
    discord.invoke(ask(QUESTION));
    Api::of(&bot).authorised().ask(QUESTION).ok();
    let log = bot.log();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let spans_of = |message: &str| -> BTreeSet<&str> {
        let said = lines.iter().filter(|line| line["message"].as_str().unwrap().contains(message));
        said.map(|line| line["span"]["id"].as_str().unwrap()).collect()
    };
    assert_eq!((spans_of("answered").len(), spans_of("answered")), (2, spans_of("not a valid key")));
    for secret in ["-secret", API_TOKEN, discord::TOKEN, "interaction-token", "Which port"] {
        assert!(!log.contains(secret), "{secret} in:\n{log}");
    }
    let failed = project.run(&["ask", " "]).fails_with(&["empty"]);
    assert_eq!(serde_json::from_str::<Value>(&failed.stderr).unwrap()["level"], "ERROR");
}
