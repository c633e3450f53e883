//! Greetings, thanks, second attempts, and all that a thread holds.

use crate::discord::Route;
use crate::*;

#[test]
fn small_talk_gets_a_line_or_a_reaction_and_is_no_gap() {
    for scene in [Scene::new(""), Scene::with_llm()] {
        for (text, fitting) in [("hi", "Ask me a question"), ("what can you do?", "show my sources")] {
            let said = scene.discord.say(mention(text));
            let reply = scene.discord.next_in(GENERAL);
            assert!(reply.embed.is_null() && reply.replies_to() == said, "{reply:#?}");
            assert_contains(&reply.content, fitting);
            assert_contains(&scene.ask(text).content, fitting);
        }
        scene.discord.reaction_to(scene.discord.say(mention("thanks, that worked!")));
        scene.discord.plan(Route::React, &[50013]);
        scene.discord.say(mention("thank you"));
        assert_eq!(scene.discord.next_in(GENERAL).content, "You're welcome!");
        assert!(scene.discord.invoke(admin("gaps")).embed.is_null() && scene.ai.chat_requests().is_empty());
    }
}

#[test]
fn the_askers_thanks_count_as_helpful_unless_they_are_for_someone_else() {
    let scene = Scene::new(READS_POSTS);
    let threads = [QUESTION, BACKUPS].map(|question| scene.discord.say(mention(question)));
    for thread in threads {
        scene.discord.next_in(thread);
    }
    scene.discord.say(Invocation::message("It is set in the config.").in_channel(threads[0]).by(2, "Grace"));
    scene.discord.say(Invocation::message("thanks!").in_channel(threads[0]));
    scene
        .discord
        .reaction_to(scene.discord.say(Invocation::message("Thanks, that worked").in_channel(threads[1])));
    scene.assert_silent_in(threads[0]);
    assert_contains(&scene.discord.invoke(admin("stats")).text(), "helpful in 100% of 1 judged");
}

#[test]
fn what_did_not_work_is_voted_down_and_gets_another_attempt_and_a_human() {
    let page = "# Testing\n\nTests use port 9999.\n";
    let config = format!("threshold = 0.2\nsimilarity = {{ high = 0.2, medium = 0.2 }}\n{READS_POSTS}");
    let scene = Scene::arranged(|project, _| project.page("testing.md", page).config(&config)).staffed();
    let thread = scene.discord.say(mention(QUESTION));
    assert_contains(scene.discord.next_in(thread).description(), "port 8080");
    scene.discord.say(Invocation::message("that didn't work").in_channel(thread));
    let second = scene.discord.next_in(thread);
    assert_contains(second.description(), "port 9999");
    assert_contains(second.description(), "press “Ask a human”");
    assert!(!second.text().contains("8080") && second.buttons().contains(&"Ask a human"));
    assert_eq!(scene.discord.next_in(REVIEWS).field("Question"), Some(QUESTION));

    scene.discord.say(Invocation::message("still not working").in_channel(thread));
    assert_eq!(scene.discord.next_in(thread).footer(), "○○○ No answer");
    assert_contains(&scene.discord.invoke(admin("stats")).text(), "helpful in 0% of 2 judged");
}

#[test]
fn the_llm_is_told_what_was_tried_and_what_others_said_which_is_not_stored() {
    let scene = Scene::arranged(|project, ai| project.with_llm(&ai.url()).config(READS_POSTS)).staffed();
    scene.ai.reply("The server listens on port 8080 [1].");
    let thread = scene.discord.say(mention(QUESTION));
    let first = scene.discord.next_in(thread);
    scene.discord.say(Invocation::message("Mine sits behind nginx.").in_channel(thread).by(2, "Grace"));
    scene.ai.reply("NO_ANSWER");
    scene.discord.say(Invocation::message("That didn't work. I get a timeout").replying_to(&first));
    let second = scene.discord.next_in(thread);
    let prompts = scene.prompts();
    for part in [
        QUESTION,
        "I get a timeout",
        "Mine sits behind nginx.",
        "so I need something else:) The server listens on port 8080",
    ] {
        assert_contains(&prompts, part);
    }
    assert!(!scene.case(&second).text().contains("nginx"));

    // Without the thread, only what was stored comes back.
    let asked_so_far = scene.ai.chat_requests().len();
    scene.ai.reply("NO_ANSWER");
    let form = scene.press(&second, "Follow up");
    scene.discord.invoke(Invocation::submit(&form, &[("question", "Is the server port fixed?")]));
    let later = format!("{:?}", &scene.ai.chat_requests()[asked_so_far..]);
    assert!(later.contains("I get a timeout") && !later.contains("nginx"), "{later}");
}

#[test]
fn detail_after_the_fallback_completes_the_first_question() {
    let scene = Scene::new(&format!("{READS_POSTS}\nthreshold = 0.4\nsimilarity = {{ high = 0.4 }}"));
    let thread = scene.discord.say(mention("When do they start?"));
    assert_eq!(scene.discord.next_in(thread).footer(), "○○○ No answer");
    scene.discord.plan(Route::History, &[50001]);
    scene.discord.say(Invocation::message("the backups that run every night").in_channel(thread));
    assert_contains(scene.discord.next_in(thread).description(), "every night at two");
}

#[test]
fn the_near_sections_under_the_fallback_can_be_turned_off() {
    for (config, is_listed) in [("", true), ("related = false", false)] {
        let scene =
            Scene::new(&format!("threshold = 0.99\nsimilarity = {{ high = 1.0, medium = 1.0 }}\n{config}"));
        let fallback = scene.ask(QUESTION);
        assert_contains(fallback.description(), DOCS_URL);
        assert_eq!(fallback.text().contains("server.html#port"), is_listed, "{fallback:#?}");
        assert!(!fallback.text().contains("8080"));
    }
}
