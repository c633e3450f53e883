//! `footnote ask` with no LLM.

use crate::*;

#[test]
fn an_answer_is_quoted_and_linked_to_its_section() {
    let ai = FakeOpenAi::start();
    let reply = manual(&ai).json(&["ask", QUESTION]);
    assert_eq!(reply["answer"], "The server listens on port 8080. [1]");
    let source = json!({"n": 1, "page": "server.md", "title": "Server", "section": "Port",
        "url": "https://docs.example.org/server.html#port", "excerpt": "The server listens on port 8080."});
    assert_eq!((&reply["sources"], &reply["fallback_message"]), (&json!([source]), &Value::Null));
}

#[test]
fn under_the_threshold_nothing_of_the_draft_is_left() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai).config("contact = 'Ask a lawyer.'").env("RAG_CONFIDENCE_THRESHOLD", "0.99");
    let reply = project.json(&["ask", QUESTION]);
    assert_fallback(&reply);
    assert_eq!(reply["contact"], "Ask a lawyer.");
    assert!(!project.run(&["ask", QUESTION]).success().stdout.contains("8080"));
}

#[test]
fn the_norwegian_fallback_has_its_promised_wording() {
    let ai = FakeOpenAi::start();
    assert_eq!(
        manual(&ai).json(&["ask", OFF_TOPIC, "--language", "no"])["fallback_message"],
        "Jeg fant ikke et klart svar i dokumentasjonen for dette spørsmålet. Kan du utdype spørsmålet? \
         Du kan også søke direkte i [dokumentasjonen](https://docs.example.org/)."
    );
}

#[test]
fn everyday_words_find_their_term_of_art_in_a_tenancy_law_only() {
    let ai = FakeOpenAi::start();
    let search = |party: &str, question: &str| {
        let law = format!(
            "# Ley\n\n## Artículo 1\n\nEl {party} puede poner una silla.\n\n## Artículo 2\n\nHay obras por discapacidad.\n"
        );
        let project = Project::with_embeddings(&ai.url()).config("threshold = 0").page("ley.md", law);
        let found = project.json(&["search", question, "--docs", "docs", "--language", "es"]);
        (found.to_string(), ai.take_embedded().join("\n"))
    };
    for question in ["¿Y si uso silla de ruedas?", "What if I use a wheelchair?"] {
        let (found, embedded) = search("arrendatario", question);
        assert!(embedded.contains("? (discapacidad)") && found.contains("Artículo 2"), "{embedded}");
        assert!(!search("trabajador", question).1.contains("(discapacidad)"));
    }
}

#[test]
fn a_law_is_quoted_from_its_articles_before_its_preamble() {
    let ai = FakeOpenAi::start();
    let law = "# Ley\n\n## Preámbulo\n\nLa fianza es obligatoria.\n\n## Artículo 1\n\nLa fianza es obligatoria y se da en metálico.\n";
    let project = Project::with_embeddings(&ai.url()).config("threshold = 0").page("ley.md", law);
    let reply = project.json(&["ask", "¿Es obligatoria la fianza?", "--docs", "docs", "--language", "es"]);
    assert_eq!(reply["sources"][0]["section"], "Artículo 1");
}

#[test]
fn a_question_that_names_an_article_gets_that_article() {
    let ai = FakeOpenAi::start();
    for (language, label, question) in
        [("es", "Artículo ", "¿Qué dice el art. 9?"), ("no", "§ 3-", "Hva står i paragraf 3-9?")]
    {
        let article = |n| {
            format!(
                "## {label}{n}\n\nRegla{n} {}\n\n",
                if n == 9 { "propia." } else { "dice, står: artículo 9, § 3-9." }
            )
        };
        let law = format!("# Ley\n\n{}", (1..=40).map(article).collect::<String>());
        let project = Project::with_embeddings(&ai.url()).config("threshold = 0").page("ley.md", law);
        let reply = project.json(&["ask", question, "--docs", "docs", "--language", language]);
        assert_eq!(
            (&reply["sources"][0]["section"], &reply["sources"][0]["title"]),
            (&json!(format!("{label}9")), &json!("Ley"))
        );
    }
}

#[test]
fn a_long_table_is_quoted_by_the_row_with_its_columns() {
    let ai = FakeOpenAi::start();
    let rows: String = (1..=80).map(|n| format!("| plan{n} | {} |\n", n * 10)).collect();
    let project = manual(&ai)
        .config("threshold = 0")
        .page("plans.md", format!("# Plans\n\n| Plan | Maximum |\n|---|---|\n{rows}"));
    let reply = project.json(&["ask", "What is the maximum of plan75?"]);
    assert_says(&reply["answer"], "Plan: plan75; Maximum: 750");
    assert!(reply["answer"].as_str().unwrap().chars().count() <= 1200, "{reply:#}");
}
