//! `/search`.

use crate::*;

#[test]
fn the_best_sections_are_listed_with_links_and_no_label() {
    let scene = Scene::new("");
    let reply = scene.discord.invoke(Invocation::slash("search").option("query", "backups every night"));
    assert_eq!((reply.author(), reply.title()), ("Ada searched for", "backups every night"));
    let lines: Vec<_> = reply.description().lines().collect();
    assert!(lines[0].starts_with(&format!("[[1] Backups › Schedule]({DOCS_URL}backups")), "{lines:#?}");
    assert_eq!(lines[1], "> Backups run every night at two.");
    assert!(!reply.private && reply.footer().starts_with("Search results"), "{reply:#?}");
}

#[test]
fn it_has_the_privacy_languages_and_limits_of_ask() {
    let scene = Scene::new("");
    let search = |query: &str| Invocation::slash("search").option("query", query);
    let reply = scene.discord.invoke(search("port").option("private", true).locale("es-419"));
    assert!(reply.private && reply.author() == "Ada buscó", "{reply:#?}");
    assert_refused(&scene.discord.invoke(search(&"port ".repeat(900))), "the limit is 4000");
    assert_refused(&scene.discord.invoke(search("port").in_dm()), "only in a server");
}
