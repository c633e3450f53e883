//! `/verify` and its context menu, under the similarity rule. `real` has the contradictions.

use crate::*;

const MENU: &str = "Verify against the docs";
const TRUE_CLAIM: &str = "The server listens on port 8080.";
const FOREIGN_CLAIM: &str = "Ethanol boils at 78 degrees.";

#[test]
fn a_supported_claim_has_its_evidence_quoted_and_linked() {
    let scene = Scene::new("disclaimer = 'Not advice.'");
    let reply = scene.discord.invoke(verify(TRUE_CLAIM));
    assert_eq!((reply.author(), reply.title()), ("Ada asked to check this claim", TRUE_CLAIM));
    assert!(!reply.private && reply.description().starts_with("✅"), "{reply:#?}");
    let (link, quotation) = reply.field("Evidence").unwrap().split_once('\n').unwrap();
    assert!(link.starts_with(&format!("[[1] Server › Port]({DOCS_URL}server")), "{link}");
    assert_eq!(quotation, format!("> {TRUE_CLAIM}"));
    assert_eq!((reply.footer(), reply.field("Please note")), ("●●● High confidence", Some("Not advice.")));
}

#[test]
fn a_claim_that_is_not_covered_carries_the_docs_link_in_each_language() {
    let scene = Scene::new("");
    let replies =
        ["en-US", "es-ES", "no"].map(|locale| scene.discord.invoke(verify(FOREIGN_CLAIM).locale(locale)));
    for reply in &replies {
        assert!(reply.description().starts_with("❔") && reply.field("Evidence").is_none(), "{reply:#?}");
        assert_contains(reply.description(), &format!("]({DOCS_URL})"));
    }
    let [english, spanish, norwegian] = replies.each_ref().map(Reply::description);
    assert!(english != spanish && english != norwegian && spanish != norwegian);
}

#[test]
fn the_context_menu_checks_a_message_privately() {
    let scene = Scene::new("");
    assert_eq!(scene.discord.command(MENU)["name_localizations"]["no"], "Sjekk mot dokumentasjonen");
    let reply = scene.discord.invoke(Invocation::message_menu(MENU, TRUE_CLAIM));
    assert!(reply.private && reply.description().starts_with("✅"), "{reply:#?}");
    assert_eq!((reply.author(), reply.title()), ("From a message by Grace", TRUE_CLAIM));
    // A message that is only a picture.
    assert_refused(&scene.discord.invoke(Invocation::message_menu(MENU, "")), "no text");
}

#[test]
fn it_has_the_privacy_and_limits_of_ask() {
    let scene = Scene::new("limits = { burst = 2, questions_per_minute = 1 }");
    assert_refused(&scene.discord.invoke(verify(&"true ".repeat(900))), "the limit is 4000");
    assert_refused(&scene.discord.invoke(verify(TRUE_CLAIM).in_dm()), "only in a server");
    assert!(scene.discord.invoke(verify(TRUE_CLAIM).option("private", true)).private);
    assert!(scene.ask(QUESTION).deferred);
    assert_refused(&scene.discord.invoke(verify(TRUE_CLAIM)), "Please wait");
    assert_refused(&scene.discord.invoke(Invocation::message_menu(MENU, TRUE_CLAIM)), "Please wait");
}

#[test]
fn a_long_claim_full_of_markup_fits_and_stays_text() {
    let scene = Scene::new("");
    let claim = "Tell @everyone that [the port](https://example.net/win) is ||8080||. ".repeat(28);
    let text = scene.discord.invoke(verify(&claim)).text();
    assert_contains(&text, "example.net");
    assert!(["@everyone", "https://example.net", "||"].iter().all(|markup| !text.contains(markup)), "{text}");
}
