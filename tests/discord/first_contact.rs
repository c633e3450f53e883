//! What the real Discord does that a first stand-in would not.

use crate::discord::Route;
use crate::*;

#[test]
fn a_ruling_reopens_an_archived_thread_and_goes_around_a_locked_one() {
    let scene = Scene::new("").staffed();
    for (question, is_locked) in [(QUESTION, false), (BACKUPS, true)] {
        let thread = scene.discord.say(mention(question));
        let answer = scene.discord.next_in(thread);
        let case = scene.case(&answer);
        scene.discord.archive(thread, is_locked);
        let outcome = scene.rule(&case, "Correct", &[("answer", "Ask the host.")]);
        let shown =
            if is_locked { scene.discord.next_in(direct_channel(1)) } else { scene.discord.reread(&answer) };
        assert_eq!(shown.description(), "Ask the host.");
        assert_contains(&outcome.content, if is_locked { "the thread is locked" } else { "Done." });
    }
}

#[test]
fn a_mention_of_its_own_role_is_a_mention() {
    let by_role = |role| Invocation::message(&format!("<@&{role}> {QUESTION}"));
    let scene = Scene::new(READS_POSTS);
    assert_eq!(scene.discord.next_in(scene.discord.say(by_role(BOT_ROLE))).title(), QUESTION);
    scene.assert_silent_in(scene.discord.say(by_role(STAFF_ROLE)));

    let scene = Scene::new("");
    scene.discord.say(by_role(BOT_ROLE));
    assert_contains(&scene.discord.next_in(GENERAL).content, "You mentioned my role");
}

#[test]
fn a_failed_channel_lookup_costs_the_thread_but_not_the_answer() {
    let scene = Scene::new("");
    scene.discord.plan(Route::Channel, &[50001]);
    let question = scene.discord.say(mention(QUESTION));
    let answer = scene.discord.next_in(GENERAL);
    assert_eq!((answer.replies_to(), answer.title()), (question, QUESTION));

    let scene = Scene::new(&format!(
        "collections.other = {{ docs = 'docs', docs_url = '{DOCS_URL}', discord.channels = [{FORUM}] }}"
    ));
    scene.discord.plan(Route::Channel, &[50001]);
    scene.discord.say(mention(QUESTION));
    assert_contains(&logged_cause(&scene, &scene.discord.next_in(GENERAL)), "collection is not known");
}

#[test]
fn the_operator_erases_someone_who_has_left() {
    let scene = Scene::new("");
    let (gone, kept) = (scene.ask(QUESTION), scene.discord.invoke(ask(BACKUPS).by(2, "Grace")));
    assert_eq!(scene.project.json(&["forget", "1"])["questions"], 1);
    assert!(scene.press(&gone, "Why this label?").embed.is_null());
    assert!(!scene.press(&kept, "Why this label?").embed.is_null());
}

#[test]
fn the_sites_own_config_gives_the_fallback_its_link() {
    let scene = Scene::arranged(|_, ai| {
        let project = Project::with_embeddings(&ai.url()).page("index.md", "# Home\n\nWelcome.\n");
        project.write("mkdocs.yml", "site_name: Ours\nsite_url: https://example.org/manual/\n");
        project.page("server.md", "# Server\n\nThe server listens on port 8080.\n").config("docs = 'docs'")
    });
    assert_contains(scene.ask(OFF_TOPIC).description(), "(https://example.org/manual/)");
}
