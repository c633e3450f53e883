//! `/ask`: levels, the fallback, languages and faults.

use crate::discord::Route;
use crate::*;

#[test]
fn an_answer_has_the_question_a_linked_source_and_a_label() {
    let scene = Scene::new("");
    let reply = scene.ask(QUESTION);
    assert!(reply.deferred && !reply.private);
    assert_eq!((reply.author(), reply.title()), ("Ada asked", QUESTION));
    let (answer, link) = reply.description().split_once(" [[1]]").expect("a linked marker");
    assert_eq!(answer, "**Server › Port**\nThe server listens on port 8080.");
    assert!(link.starts_with(&format!("({DOCS_URL}server")) && link.ends_with("#port)"), "{link}");
    assert_eq!(reply.field("Sources"), Some(format!("[[1] Server › Port]{link}").as_str()));
    assert_eq!(reply.footer(), "●●● High confidence");
}

#[test]
fn each_level_reads_without_its_colour_and_only_low_warns() {
    for (high, medium, label) in [(0.3, 0.3, "High"), (1.0, 0.1, "Medium"), (1.0, 1.0, "Low")] {
        let scene = Scene::new(&format!("similarity = {{ high = {high:?}, medium = {medium:?} }}"));
        let reply = scene.ask(QUESTION);
        assert!(reply.footer().ends_with(&format!("{label} confidence")), "{reply:#?}");
        assert_contains(reply.description(), "port 8080");
        assert_eq!(
            reply.description().starts_with("⚠️ This answer may be wrong"),
            label == "Low",
            "{reply:#?}"
        );
    }
}

#[test]
fn a_private_question_gets_a_private_answer() {
    let scene = Scene::new("");
    let reply = scene.discord.invoke(ask(QUESTION).option("private", true));
    assert!(reply.private && reply.description().contains("port 8080"));
    assert!(!scene.discord.invoke(ask(QUESTION).option("private", false)).private);
}

#[test]
fn the_fallback_follows_the_askers_locale() {
    let scene = Scene::new("");
    let fallback = |locale| scene.discord.invoke(ask(OFF_TOPIC).locale(locale));
    assert_eq!(
        fallback("no").description(),
        "Jeg fant ikke et klart svar i dokumentasjonen for dette spørsmålet. Kan du utdype spørsmålet? \
         Du kan også søke direkte i [dokumentasjonen](https://docs.example.org/)."
    );
    for (locale, opening, label, contact) in [
        ("en-GB", "I couldn't find", "No answer", "More help"),
        ("es-ES", "No he encontrado", "Sin respuesta", "Más ayuda"),
        ("es-419", "No he encontrado", "Sin respuesta", "Más ayuda"),
        ("no", "Jeg fant ikke", "Ikke noe svar", "Mer hjelp"),
    ] {
        let reply = fallback(locale);
        assert!(reply.description().starts_with(opening) && reply.footer().ends_with(label), "{reply:#?}");
        assert_contains(reply.description(), DOCS_URL);
        assert!(reply.field(contact).is_some() && !reply.text().contains("[1]"), "{reply:#?}");
    }
}

#[test]
fn a_locale_without_wording_gets_the_collections_language() {
    let scene = Scene::new("language = 'es'");
    assert_contains(
        scene.discord.invoke(ask("¿Cuál es la receta de la tortilla?").locale("ko")).description(),
        "No he encontrado",
    );
    assert_contains(scene.discord.command("ask")["description"].as_str().unwrap(), "Haz una pregunta");
}

#[test]
fn below_the_threshold_the_text_and_the_sources_are_discarded() {
    let scene = Scene::arranged(|project, _| project.env("RAG_CONFIDENCE_THRESHOLD", "0.99"));
    let reply = scene.ask(QUESTION);
    assert_eq!((reply.footer(), reply.field("Sources")), ("○○○ No answer", None));
    assert!(!reply.text().contains("8080"), "{reply:#?}");
}

#[test]
fn the_operator_words_the_contact_the_disclaimer_and_the_rest() {
    let scene = Scene::new(
        "contact = 'Ask a **lawyer**.'\ndisclaimer = 'This is not legal advice.'\n\
         wording.en = { echo-asked = 'Question from { $name }', command-ask = 'Ask about tenancy law' }",
    );
    let (answer, fallback) = (scene.ask(QUESTION), scene.ask(OFF_TOPIC));
    let search = scene.discord.invoke(Invocation::slash("search").option("query", "port"));
    for reply in [&answer, &fallback, &search] {
        assert_eq!(reply.field("Please note"), Some("This is not legal advice."));
    }
    assert_eq!((answer.field("More help"), fallback.field("More help")), (None, Some("Ask a **lawyer**.")));
    assert!(!fallback.description().contains("lawyer"));
    assert_eq!(answer.author(), "Question from Ada");
    assert_eq!(scene.discord.command("ask")["description"], "Ask about tenancy law");
}

#[test]
fn direct_messages_are_off_unless_allowed() {
    let scene = Scene::new("");
    assert_eq!(scene.discord.command("ask")["contexts"], serde_json::json!([0]));
    assert_refused(&scene.discord.invoke(ask(QUESTION).in_dm()), "only in a server");

    let scene = Scene::new("discord.allow_dms = true");
    assert_eq!(scene.discord.command("ask")["contexts"], serde_json::json!([0, 1]));
    assert_contains(scene.discord.invoke(ask(QUESTION).in_dm()).description(), "port 8080");
    assert_refused(&scene.discord.invoke(admin("status").in_dm()), "only in a server");
}

#[test]
fn a_fault_is_one_sentence_with_a_reference_to_the_log() {
    let scene = Scene::new("");
    scene.ai.fail_embeddings(Some(400));
    let reply = scene.ask(QUESTION);
    assert!(reply.content.starts_with("The search service") && reply.embed.is_null(), "{reply:#?}");
    assert!(!reply.content.contains("127.0.0.1") && !reply.content.contains("out of order"));
    assert_contains(&logged_cause(&scene, &reply), "400");

    scene.ai.fail_embeddings(None);
    assert_contains(scene.ask(QUESTION).description(), "port 8080");
}

#[test]
fn an_answer_that_discord_turns_down_does_not_leave_the_asker_waiting() {
    let scene = Scene::new("");
    scene.discord.plan(Route::EditOriginal, &[400]);
    assert_contains(&logged_cause(&scene, &scene.ask(QUESTION)), "Discord answered 400");
}

#[test]
fn a_command_from_an_outdated_client_is_explained() {
    let scene = Scene::new("");
    for outdated in [Invocation::slash("gone"), Invocation::slash("ask"), admin("gone")] {
        assert_refused(&scene.discord.invoke(outdated.outdated()), "Restart Discord");
    }
}

#[test]
fn a_quotations_links_are_live_and_a_fallback_links_to_near_sections() {
    let page = "# Refunds\n\nGet the refund form [here](https://example.org/form).\n";
    let scene = Scene::arranged(|project, _| project.page("refunds.md", page));
    assert_contains(
        scene.ask("Where do I get the refund form?").description(),
        "form [here](https://example.org/form).",
    );
    let fallback = Scene::new("threshold = 0.9").ask(QUESTION);
    let related = fallback.field("These sections may help").unwrap();
    assert!(
        related.starts_with(&format!("[Server › Port]({DOCS_URL}server"))
            && !fallback.text().contains("8080"),
        "{related}"
    );
}
