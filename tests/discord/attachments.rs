//! Logs, long messages and screenshots.

use crate::discord::Route;
use crate::*;

const LOG: &str = "starting\ntoken=hunter22xyz\nerror: the server can't listen on its port\n";
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\0";

#[test]
fn a_log_is_read_by_mention_in_a_forum_and_by_command_without_its_secrets_and_is_not_stored() {
    let scene = with_forum(Scene::new(READS_POSTS)).staffed();
    let thread = scene.discord.say(mention("").attaching("server.log", LOG));
    let post = scene
        .discord
        .open_post("Help", Invocation::message("").in_channel(FORUM).attaching("server.log", LOG));
    let by_command = scene.discord.invoke(ask("What is wrong?").attaching("server.log", LOG));
    for reply in [scene.discord.next_in(thread), scene.discord.next_in(post), by_command] {
        assert_contains(reply.description(), "port 8080");
        assert!(!scene.case(&reply).text().contains("can't listen"));
    }
    assert!(!scene.ai.embedded().concat().contains("hunter22"));
}

#[test]
fn a_long_message_is_read_however_it_was_saved() {
    let scene = Scene::new("");
    let utf16: Vec<u8> = format!("\u{feff}{BACKUPS}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let thread = scene.discord.say(mention("").attaching("message.txt", utf16));
    let reply = scene.discord.next_in(thread);
    assert_eq!(reply.title(), "📎 message.txt");
    assert_contains(reply.description(), "every night at two");
}

#[test]
fn an_earlier_log_still_counts_in_the_thread() {
    let scene = Scene::with_llm();
    scene.ai.reply("NO_ANSWER");
    let thread = scene.discord.say(mention(QUESTION).attaching("server.log", LOG));
    scene.discord.next_in(thread);
    let asked_so_far = scene.prompts().len();
    scene.ai.reply("NO_ANSWER");
    scene.discord.say(mention("Can the server port be changed?").in_channel(thread));
    scene.discord.next_in(thread);
    assert_contains(&scene.prompts()[asked_so_far..], "can't listen on its port");
    assert!(!scene.prompts().contains("hunter22"));
}

#[test]
fn what_is_not_read_is_named_with_the_limits_and_the_question_is_still_answered() {
    let scene = Scene::new("");
    let many = ["a.log", "b.log", "c.log", "d.log"]
        .iter()
        .fold(mention(QUESTION), |message, name| message.attaching(name, "ok"));
    let unread = [
        (mention(QUESTION).attaching("lost.log", LOG), "lost.log"),
        (mention(QUESTION).attaching("huge.log", "x".repeat((1 << 20) + 1)), "huge.log"),
        (mention(QUESTION).attaching("core.bin", [0, 1, 2, 3].repeat(50)), "core.bin"),
        (many, "d.log"),
    ];
    scene.discord.plan(Route::Attachment, &[404]);
    for (message, name) in unread {
        let reply = scene.discord.next_in(scene.discord.say(message));
        assert_contains(
            reply.description(),
            &format!("could not read `{name}`. I read up to 3 attachments: text files of up to 1 MB"),
        );
        assert_contains(reply.description(), "port 8080");
    }
}

#[test]
fn a_screenshot_goes_to_the_llm_only_where_that_is_turned_on() {
    let scene = Scene::with_llm();
    scene.discord.say(mention("").attaching("error.png", PNG));
    assert_contains(&scene.discord.next_in(GENERAL).content, "paste the text");
    assert!(scene.ai.chat_requests().is_empty());

    let scene = Scene::arranged(|project, ai| project.with_llm(&ai.url()).config("llm.screenshots = true"));
    scene.ai.reply("error: the server can't listen on its port, password=hunter22");
    scene.ai.reply("The server listens on port 8080 [1].");
    let reply = scene.discord.next_in(scene.discord.say(mention("").attaching("error.png", PNG)));
    assert_contains(reply.description(), "port 8080");
    assert_contains(&scene.ai.chat_requests()[0].to_string(), "data:image/png;base64,iVBORw0KGgo");
    assert!(!scene.ai.embedded().concat().contains("hunter22"));
}
