//! From a document as it is published to the reply that quotes it.

use crate::*;

fn scene_with(name: &str, content: &str) -> Scene {
    Scene::arranged(|project, _| project.page(name, content))
}

fn search(scene: &Scene, query: &str) -> String {
    scene.discord.invoke(Invocation::slash("search").option("query", query)).text()
}

#[test]
fn a_row_far_down_a_table_is_quoted_under_its_columns() {
    let rows: String = (1..=80).map(|n| format!("| tier{n} | {n} | {} |\n", n * 11)).collect();
    let page = format!("# Plans\n\n| Plan | Minimum | Maximum |\n|---|---|---|\n{rows}");
    let scene = Scene::arranged(|project, _| project.page("plans.md", page).config("threshold = 0.0"));
    let reply = scene.ask("What is the maximum of plan tier75?");
    assert_contains(reply.description(), "Plan: tier75; Minimum: 75; Maximum: 825");
}

#[test]
fn a_citation_shows_the_version_of_the_docs() {
    let scene = Scene::arranged(|project, _| {
        project.write("site/versions.json", r#"["2.0", "1.0"]"#);
        project.write("site/versioned_docs/version-2.0/a.md", "# Server\n\nThe server listens on port 2222.");
        project.write("site/versioned_docs/version-1.0/a.md", "# Server\n\nThe server listens on port 1111.");
        project.config("docs = 'site'")
    });
    let reply = scene.ask(QUESTION).text();
    assert!(reply.contains("2222") && reply.contains("Server (2.0)") && !reply.contains("1111"), "{reply}");
}

#[test]
fn an_article_is_found_by_its_number_and_named_with_its_law() {
    let articles: String =
        (1..=30).map(|n| format!("Artículo {n}. Plazo.\nDura {} meses.\n\n", n + 100)).collect();
    let found = search(&scene_with("ley.txt", &format!("Ley de alquileres\n\n{articles}")), "articulo 9");
    let first = found.lines().find(|line| line.contains("Artículo")).unwrap_or_default();
    assert!(first.contains("Ley de alquileres") && first.contains("Artículo 9"), "{found}");
}

#[test]
fn two_facts_under_two_headings_give_two_links() {
    let page =
        "# Mail\n\n## Size\n\nAn attachment may be 25 MB.\n\n## Count\n\nA mail may have one attachment.\n";
    let found = search(&scene_with("mail.md", page), "mail attachment");
    assert!(found.contains("mail.html#size") && found.contains("mail.html#count"), "{found}");
}

#[test]
fn the_config_is_read_however_it_was_saved() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai).config("contact = 'Pregunta a Begoña, que está en línea también mañana.'");
    let text = std::fs::read_to_string(project.path("footnote.toml")).unwrap().replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    for saved in [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
        marked.into_bytes(),
    ] {
        project.write("footnote.toml", saved);
        assert_contains(project.json(&["ask", OFF_TOPIC])["contact"].as_str().unwrap(), "Begoña, que está");
    }
}
