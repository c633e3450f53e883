//! The language of a reply.

use crate::*;

#[test]
fn a_mention_is_answered_in_its_own_language() {
    let scene = Scene::new("");
    for (message, locale) in [
        ("Wie hoch ist eigentlich der Siedepunkt von Ethanol? Ich finde dazu nichts.", "de"),
        ("Quel est le point d'ébullition de l'éthanol ? Je ne trouve rien à ce sujet.", "fr"),
        ("Qual é o ponto de ebulição do etanol? Não encontrei nada sobre isso.", "pt-BR"),
        ("エタノールの沸点は何度ですか？どこにも書いてありません。", "ja"),
    ] {
        let reply = scene.discord.next_in(scene.discord.say(mention(message)));
        let by_locale = scene.discord.invoke(ask(OFF_TOPIC).locale(locale));
        assert_eq!((reply.author(), reply.footer()), (by_locale.author(), by_locale.footer()));
        assert_ne!(reply.footer(), "○○○ No answer");
        assert_contains(reply.description(), DOCS_URL);
    }
}

#[test]
fn an_operator_adds_a_language_with_a_folder() {
    let scene = Scene::arranged(|project, _| {
        project.write("locales/it/mine.ftl", "\u{feff}echo-asked = { $name } ha chiesto\r\n");
        project.config("locales = 'locales'")
    });
    let reply = scene.discord.invoke(ask(QUESTION).locale("it"));
    assert_eq!((reply.author(), reply.buttons()[0]), ("Ada ha chiesto", "Helpful"));
}
