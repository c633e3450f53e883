//! Collections, and the walls between guilds.

use crate::*;

const DEPOSIT: &str = "How large may the deposit be?";

/// The manual for the first guild, and a Norwegian collection that is bound as `binding` says.
fn with_two_collections(binding: &str) -> Scene {
    Scene::arranged(|project, _| {
        project.write("law/deposit.md", "# Deposit\n\nThe deposit may be as large as six months of rent.\n");
        project.config(&format!(
            "discord.guilds = [{GUILD}]
             [collections.law]
             docs = 'law'\nlanguage = 'no'\ndocs_url = 'https://law.example.org/'\nthreshold = 0.3
             limits.question_chars = 50\ndiscord = {{ {binding} }}"
        ))
    })
}

fn there(invocation: Invocation) -> Invocation {
    invocation.in_channel(OTHER_GENERAL)
}

#[test]
fn each_guild_has_its_own_documents_language_links_and_limits() {
    let scene = with_two_collections(&format!("guilds = [{OTHER_GUILD}]"));
    let invoke = |invocation| scene.discord.invoke(invocation);
    assert_contains(
        invoke(there(ask(DEPOSIT))).description(),
        "six months of rent. [[1]](https://law.example.org/",
    );
    assert_contains(scene.ask(QUESTION).description(), "port 8080");
    assert_eq!(scene.ask(DEPOSIT).footer(), "○○○ No answer");
    let fallback = invoke(there(ask("Hvilken port er det som brukes av serveren?").locale("ko")));
    assert!(fallback.description().starts_with("Jeg fant ikke") && !fallback.text().contains(DOCS_URL));
    assert!(!invoke(there(Invocation::slash("search").option("query", "port"))).text().contains("8080"));
    assert!(!invoke(verify("The deposit may be six months of rent.")).text().contains("law.example.org"));
    assert_refused(&invoke(there(ask(&"long ".repeat(20)))), "the limit is 50");

    scene.project.remove("docs/backups.md");
    assert_contains(invoke(there(admin("reload"))).description(), "0 removed, 0 skipped, 1 unchanged");
    assert_contains(scene.ask(BACKUPS).description(), "every night at two");
    assert_contains(&invoke(there(admin("status"))).text(), "Collection: `law`");
}

#[test]
fn even_with_one_collection_a_guild_sees_nothing_of_anothers_questions() {
    let scene = Scene::new("").staffed();
    let invoke = |invocation| scene.discord.invoke(invocation);
    invoke(there(admin("set review").option("channel", OTHER_REVIEWS)));
    scene.discord.next_in(OTHER_REVIEWS);
    let (answered, waiting) = (scene.ask(OFF_TOPIC), scene.ask(DEPOSIT));
    scene.rule(&scene.case(&answered), "Correct", &[("answer", "78 degrees.")]);
    scene.press(&waiting, "Ask a human");
    let card = scene.discord.next_in(REVIEWS);
    let suggested = invoke(admin("answers remove").typing("answer", ""));

    assert_contains(invoke(there(admin("stats"))).description(), "Nobody has asked");
    assert_contains(&invoke(there(admin("gaps"))).content, "No public question");
    assert_contains(&invoke(there(admin("review"))).content, "Nothing is waiting");
    assert_contains(invoke(there(admin("answers list"))).description(), "none yet");
    assert_eq!(invoke(there(admin("answers remove").typing("answer", ""))).suggestions(), []);
    let remove = admin("answers remove").option("answer", suggested.suggestions()[0].1);
    assert_contains(&invoke(there(remove)).content, "no such");
    for reply in [&waiting, &card] {
        for label in reply.buttons() {
            assert_refused(&invoke(there(as_admin(Invocation::press(reply, label)))), "no longer have");
        }
    }
    assert_eq!(invoke(there(ask(OFF_TOPIC))).footer(), "○○○ No answer");
    invoke(there(admin("pause")));
    assert_eq!(scene.ask(OFF_TOPIC).description(), "78 degrees.");
    scene.assert_silent_in(OTHER_REVIEWS);
}

#[test]
fn a_channels_collection_beats_its_guilds_and_other_guilds_are_refused() {
    let scene = with_two_collections(&format!("channels = [{LOUNGE}]"));
    let thread = scene.discord.say(Invocation::message(&format!("@Footnote {DEPOSIT}")).in_channel(LOUNGE));
    assert_contains(scene.discord.next_in(thread).description(), "six months");
    assert_contains(scene.discord.invoke(ask(DEPOSIT).in_channel(thread)).description(), "six months");
    assert_eq!(scene.ask(DEPOSIT).footer(), "○○○ No answer");

    for invocation in [ask(QUESTION), verify(QUESTION), admin("reload"), admin("status")] {
        assert_refused(&scene.discord.invoke(there(invocation)), "haven't been set up to answer here");
    }
    scene.discord.say(there(Invocation::message("@Footnote hello?")));
    assert_contains(&scene.discord.next_in(OTHER_GENERAL).content, "haven't been set up");
}

#[test]
fn the_command_line_takes_a_collection_by_name() {
    let Scene { bot, project, ai: _ai, .. } = with_two_collections("");
    drop(bot);
    let reply = project.json(&["ask", DEPOSIT, "--collection", "law"]);
    assert_contains(reply["answer"].as_str().unwrap(), "six months");
    assert_eq!(project.json(&["ask", DEPOSIT])["level"], "none");
    project.run(&["index", "--collection", "lwa"]).fails_with(&["no collection lwa", "law, default"]);
}

#[test]
fn only_the_operator_drops_many_pages_of_a_collection_that_guilds_share() {
    let scene = Scene::new("");
    scene.ask(QUESTION);
    scene.project.remove("docs/backups.md");
    assert_contains(&scene.discord.invoke(there(admin("reload"))).text(), "would drop 1 of its 2");
    assert_contains(scene.ask(BACKUPS).description(), "every night");
    assert_eq!(scene.project.json(&["index"])["removed"][0], "backups.md");
}
