//! OpenAPI descriptions, as the pages that they become.

use serde_json::{Value, json};

use super::server::{Server, respond, status};
use super::*;

const PETS: &str = r"
openapi: 3.0.3
info: {title: Pets, version: 1.2, description: '# Rate limits

    Ten calls a second.'}
servers: [{url: 'https://{region}.example.org/v1/', variables: {region: {default: eu}}}]
security: [{token: []}]
paths:
  /pets/{id}:
    parameters:
      - {name: id, in: path, schema: {type: integer, minimum: 0, exclusiveMinimum: true}}
      - {name: country, in: query, description: Overridden.}
    put:
      summary: Replace a pet
      description: Keeps its **history**.
      deprecated: true
      externalDocs: {url: 'https://docs.example.org/pets#replace'}
      parameters:
        - {name: country, in: query, schema: {type: string, enum: [NO, SE], default: NO}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Pet'}
            examples: {rex: {value: {name: Rex}}}
      responses:
        204: {description: Replaced}
        404: {description: No such pet}
    get: {operationId: getPet, security: []}
    delete: {x-internal: true}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  schemas:
    Named: {required: [name], properties: {name: {type: string, maxLength: 40, example: Rex}}}
    Pet:
      allOf:
        - $ref: '#/components/schemas/Named'
        - properties:
            id: {type: integer, readOnly: true}
            weight: {type: number, nullable: true, maximum: 18446744073709552000}
            young: {type: array, items: {$ref: '#/components/schemas/Pet'}}
            home:
              oneOf:
                - {title: Farm, properties: {acres: {type: integer}}}
                - {type: string, format: uri}
";

fn with_body(schema: Value, schemas: Value) -> String {
    let post = json!({"requestBody": {"content": {"application/json": {"schema": schema}}}});
    json!({"components": {"schemas": schemas}, "info": {}, "openapi": "3.1.0", "paths": {"/a": {"post": post}}}).to_string()
}

#[track_caller]
fn assert_shows(page: &Page, phrases: &[&str]) {
    let text = shown(page);
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
}

#[test]
fn an_operation_is_a_page_with_all_that_a_caller_needs() {
    let harvest = Folder::with(&[("api.yaml", PETS)]).read();
    assert_eq!(harvest.paths(), ["api.yaml/get-pets-id", "api.yaml/overview", "api.yaml/put-pets-id"]);
    insta::assert_snapshot!(shown(harvest.page("api.yaml/put-pets-id")), @r#"
    # Replace a pet (`PUT /pets/{id}`)
    ## #replace
    `PUT /pets/{id}`: Replace a pet. This operation is deprecated.

    Keeps its history.

    Its URL is `https://eu.example.org/v1/pets/{id}`. It needs authentication by a bearer token in the header `Authorization` (`token`).
    ## Parameters #replace
    `PUT /pets/{id}` takes these path parameters:
    - `id` (integer, required, greater than 0).

    `PUT /pets/{id}` takes these query parameters:
    - `country` (string, optional): Allowed values: `NO`, `SE`. Default: `NO`.
    ## Request body #replace
    The required request body of `PUT /pets/{id}` is `application/json` (`Pet` object). It has these fields:
    - `name` (string, required, at most 40 characters): Example: `Rex`.
    - `weight` (nullable number, optional, maximum 18446744073709552000).
    - `young` (array of `Pet` object, optional).
      - `young[].name` (string, required, at most 40 characters): Example: `Rex`.
      - `young[].weight` (nullable number, optional, maximum 18446744073709552000).
      - `young[].young` (array of `Pet` object, optional).
      - `young[].home` (`Farm` object or uri string, optional).
        - Alternative 1 for `young[].home` (`Farm` object).
          - `young[].home.acres` (integer, optional).
    - `home` (`Farm` object or uri string, optional).
      - Alternative 1 for `home` (`Farm` object).
        - `home.acres` (integer, optional).

    Example request:
    ```json
    {
      "name": "Rex"
    }
    ```
    ## Response 204 #replace
    `PUT /pets/{id}` returns status `204`: Replaced.
    ## Errors #replace
    `PUT /pets/{id}` can fail with these errors:
    - Status `404`: No such pet.
    "#);
    assert_eq!(harvest.link("api.yaml/put-pets-id"), "https://docs.example.org/pets");
    assert_eq!(harvest.link("api.yaml/get-pets-id"), "api.yaml");
    assert_shows(
        harvest.page("api.yaml/get-pets-id"),
        &["# Get pet (`GET /pets/{id}`)", "needs no authentication"],
    );
    assert_shows(
        harvest.page("api.yaml/overview"),
        &["## Rate limits\nTen calls", "base URL is `https://eu.example.org/v1`"],
    );
    assert_eq!(harvest.warnings, [""; 0]);
}

#[test]
fn swagger_2_has_its_own_places_for_the_same_things() {
    let swagger = json!({
        "swagger": "2.0", "info": {"title": "Old"}, "host": "old.example.org", "basePath": "/api",
        "consumes": ["application/xml"],
        "securityDefinitions": {"key": {"type": "apiKey", "in": "query", "name": "k"}},
        "definitions": {"Pet": {"properties": {"name": {"type": "string"}}}},
        "paths": {"/pets": {"post": {
            "security": [{"key": []}, {}],
            "parameters": [
                {"name": "pet", "in": "body", "required": true, "schema": {"$ref": "#/definitions/Pet"}},
                {"name": "tags", "in": "formData", "type": "array", "items": {"type": "string", "enum": ["a"]}},
            ],
            "responses": {"200": {"schema": {"type": "string"}, "examples": {"text/plain": "Done"}}},
        }}},
    });
    let harvest = Folder::with(&[("old.json", &swagger.to_string())]).read();
    assert_shows(
        harvest.page("old.json/post-pets"),
        &[
            "Its URL is `https://old.example.org/api/pets`. Authentication is optional, by an API key in the query parameter `k`",
            "form parameters:\n- `tags` (array of string, optional): Allowed values of each item: `a`.",
            "The required request body of `POST /pets` is `application/xml` (`Pet` object). It has these fields:\n- `name`",
            "Example response:\n```\nDone",
        ],
    );
}

#[test]
fn version_3_1_has_webhooks_constants_and_words_beside_a_reference() {
    let kind = json!({"type": "integer", "description": "Any.", "oneOf": [{"const": 1, "title": "DM"}, {"const": 2}]});
    let properties = json!({
        "kind": {"$ref": "#/components/schemas/a~1b", "description": "Its own."},
        "tags": {"type": ["array", "null"], "items": {"type": "string"}, "maxItems": "3"},
    });
    let text =
        with_body(json!({"properties": properties}), json!({"a/b": kind})).replace("paths", "webhooks");
    assert_shows(
        Folder::with(&[("a.json", &text)]).read().page("a.json/webhook-post-a"),
        &[
            "The API sends the webhook `POST /a`",
            "`kind` (integer, optional): Its own. Allowed values: `1` (DM), `2`.",
            "`tags` (nullable array of string, optional, at most 3 items)",
        ],
    );
}

#[test]
fn every_operation_has_a_path_of_its_own_whatever_its_url_looks_like() {
    let text =
        "openapi: 3.0.0\npaths: {/v1/a: {get: {}}, /v2/a: {get: {}}, /v2-a: {get: {}}, /b: {delete: {}}}";
    let harvest = Folder::with(&[("a.yml", text)]).read_at("a.yml", "exclude = ['a.yml/delete-*']").unwrap();
    let ["a.yml/get-v1-a", "a.yml/get-v2-a", third, "a.yml/overview"] = harvest.paths()[..] else {
        panic!("{harvest:#?}")
    };
    assert_shows(harvest.page(third), &["GET /v2-a"]);
}

#[test]
fn references_lead_to_files_of_the_source_and_no_further() {
    let server = Server::start(|_, _| respond(200, &[], "description: Secret"));
    let targets = [
        "parts/b.yaml#/B",
        "../outside.yaml",
        ".hidden.yaml",
        "keys.toml",
        "gone.yaml",
        "broken.yaml",
        "#/no",
        "#/components/schemas/Loop",
        &format!("{}/b.yaml", server.url),
    ];
    let properties: serde_json::Map<_, _> =
        (0..).zip(targets).map(|(n, to)| (format!("f{n}"), json!({"$ref": to}))).collect();
    let text =
        with_body(json!({"properties": properties}), json!({"Loop": {"$ref": "#/components/schemas/Loop"}}));
    let secret = "description: Secret";
    let folder = Folder::with(&[
        ("docs/a.json", &text),
        ("docs/parts/b.yaml", "B: {type: string, description: {$ref: ../words.md}}"),
        ("docs/words.md", "From a sibling."),
        ("docs/broken.yaml", "a: [b"),
        ("docs/.hidden.yaml", secret),
        ("docs/keys.toml", secret),
        ("outside.yaml", secret),
    ]);
    let harvest = folder.read_at("docs", "").unwrap();
    let page = harvest.page("a.json/post-a");
    assert_shows(page, &["`f0` (string, optional): From a sibling.", "`f8` (optional)."]);
    assert!(!shown(page).contains("Secret") && server.take_requests().is_empty());
    let reasons = [
        "outside",
        "hidden",
        "no JSON",
        "does not exist",
        "not valid YAML",
        "nothing has",
        "circle",
        "outside",
    ];
    for (target, reason) in targets[1..].iter().zip(reasons) {
        harvest.assert_skipped(&format!("a.json → {target}"), reason);
    }
    harvest.assert_warns("a.json has references that can't be followed");
    assert!(!harvest.skipped.iter().any(|skipped| skipped.page == "parts/b.yaml"));
}

#[test]
fn schemas_that_multiply_stay_small() {
    let level = |n: usize| {
        let next = json!({"$ref": format!("#/components/schemas/S{}", (n + 1) % 30)});
        let properties: serde_json::Map<_, _> =
            (0..20).map(|field| (format!("f{field}"), next.clone())).collect();
        (
            format!("S{n}"),
            json!({"properties": properties, "oneOf": [next, next], "allOf": [{"$ref": format!("#/components/schemas/S{n}")}]}),
        )
    };
    let text =
        with_body(json!({"$ref": "#/components/schemas/S0"}), Value::Object((0..30).map(level).collect()));
    let page = shown(Folder::with(&[("a.json", &text)]).read().page("a.json/post-a"));
    assert!(page.contains("- `f19` (`S1` object") && page.lines().count() < 600, "{page}");

    let aliases: String = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    assert_refused("a.yaml", format!("openapi: 3.0.0\na0: &a0 [a]\n{aliases}"), "it is not valid YAML");
}

#[test]
fn a_broken_description_is_named_and_other_files_are_passed_over() {
    for (name, text, reason) in [
        ("a.json", "{\"openapi\": \"3.0.0\",\n\"info\": {},}", "not valid JSON: trailing comma at line 2"),
        ("a.yaml", "openapi: 3.0.0\ninfo:\n\ttitle: A", "line 3"),
        ("a.yaml", "openapi: 4.0.0\ninfo: {}", "it is of version 4.0.0"),
        ("a.yaml", "swagger: '2.0'\npaths: [a]", "its `paths` is not a mapping"),
        ("a.yaml", "openapi: 3.0.0\npaths: {$ref: gone.yaml}", "its reference gone.yaml can't be followed"),
        ("a.yaml", "openapi: 3.0.0\ninfo: {}", "it describes no operation"),
    ] {
        assert_refused(name, text, reason);
    }
    let folder = Folder::with(&[
        ("a.txt", "Fine."),
        ("package.json", r#"{"dependencies": {"swagger": "2.0.1"}}"#),
        ("chart.yaml", "a: {{ b }\n  openapi: 3.0.0"),
    ]);
    let harvest = folder.read();
    assert_eq!(harvest.skipped.iter().filter(|skipped| skipped.is_no_document()).count(), 2);
    assert_eq!(harvest.warnings, [""; 0]);
    assert!(folder.read_at("package.json", "").unwrap_err().contains("it is no OpenAPI description"));
}

#[test]
fn it_is_the_same_however_it_was_saved() {
    let read = |bytes: Vec<u8>| {
        let folder = Folder::with(&[]);
        folder.write("a.YML", bytes);
        folder.read().pages.iter().map(shown).collect::<Vec<_>>()
    };
    let windows = format!("\u{feff}{}", PETS.trim_start().replace('\n', "\r\n"));
    assert_eq!(read(windows.encode_utf16().flat_map(u16::to_le_bytes).collect()), read(PETS.into()));
}

#[test]
fn a_url_needs_no_extension_and_refers_only_within_its_folder() {
    let server = Server::start(|path, _| match path {
        "/v3/api-docs" => {
            let schema = json!({"allOf": [{"$ref": "b.yaml"}, {"$ref": "../c.yaml"}]});
            respond(200, &[("content-type", "application/json")], with_body(schema, json!({})))
        }
        "/v3/b.yaml" => respond(200, &[], "properties: {size: {type: integer}}"),
        _ => status(404),
    });
    let url = format!("{}/v3/api-docs", server.url);
    let harvest = Folder::with(&[]).read_source(&format!("url = '{url}'")).unwrap();
    assert_shows(harvest.page("api-docs/post-a"), &["`size` (integer"]);
    assert_eq!(harvest.link("api-docs/post-a"), url);
    harvest.assert_skipped("api-docs → ../c.yaml", "outside the description's folder");
    assert!(!server.take_requests().iter().any(|(path, _)| path == "/c.yaml"));
}

#[test]
#[ignore = "needs the benchmark data"]
fn shared_data_discords_description_is_read_whole() {
    let harvest =
        Folder::with(&[]).read_source(&format!("path = {:?}", shared("discord-openapi.json"))).unwrap();
    assert_eq!((harvest.skipped.len(), harvest.warnings.len()), (0, 0));
    assert_shows(
        harvest.page("discord-openapi.json/get-channels-channel_id-messages"),
        &["`limit` (integer, optional, minimum 1, maximum 100)"],
    );
}
