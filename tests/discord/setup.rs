//! `/admin setup`, and the solved tag.

use serde_json::json;

use crate::discord::Route;
use crate::*;

const EMBED_LINKS: u64 = 1 << 14;

#[test]
fn setup_goes_through_its_three_menus_and_names_what_is_missing_in_each() {
    let scene = Scene::new(&format!("{READS_POSTS}\n{UNSURE}"));
    let start = scene.discord.invoke(admin("setup"));
    assert!(start.private && start.field("This channel").unwrap().starts_with('✅'), "{start:#?}");
    let choose = |menu, chosen: &[u64]| {
        let updated = scene.discord.invoke(as_admin(Invocation::select(&start, menu, chosen)));
        updated.field(menu).unwrap().to_owned()
    };
    scene.discord.deny(REVIEWS, EMBED_LINKS);
    assert_contains(&choose("1. Review channel", &[REVIEWS]), "give me Embed Links there");
    assert_contains(&choose("2. Staff role", &[ADMIN_ROLE]), "I can't ping it");
    assert_eq!(choose("2. Staff role", &[STAFF_ROLE]), format!("✅ <@&{STAFF_ROLE}>"));
    assert_eq!(choose("3. Forums", &[FORUM]), format!("✅ <#{FORUM}>"));
    assert_refused(&scene.discord.invoke(Invocation::select(&start, "3. Forums", &[])), "Manage Server");

    scene.ask(QUESTION);
    assert_eq!(scene.discord.next_in(REVIEWS).pings, [STAFF_ROLE]);
    scene.discord.plan(Route::Channel, &[50001, 404]);
    let later = scene.discord.invoke(admin("setup"));
    assert_contains(later.field("This channel").unwrap(), "View Channel");
    assert_contains(later.field("1. Review channel").unwrap(), "has been deleted");
}

#[test]
fn this_solved_it_sets_the_named_tag_for_the_asker_and_staff_alone() {
    let scene = with_forum(Scene::new(READS_POSTS));
    let thread = post(&scene, "Server port", QUESTION);
    let answer = scene.discord.next_in(thread);
    assert_contains(&scene.press(&answer, "This solved it").content, "Thanks for telling us");

    let name = |tag| scene.discord.invoke(admin("set solved").option("forum", FORUM).option("tag", tag));
    assert_contains(&name("done").content, "`Bug`, `Solved`");
    assert_contains(name("solved").field("3. Forums").unwrap(), "Manage Threads");
    let by_another = scene.discord.invoke(Invocation::press(&answer, "This solved it").by(2, "Grace"));
    assert_contains(&by_another.content, "Only the person who opened this post");
    scene.discord.plan(Route::EditThread, &[50013]);
    assert_contains(&scene.press(&answer, "This solved it").content, "could not set the tag");
    assert_contains(&scene.press(&answer, "This solved it").content, "marked this post as solved");
    scene.discord.expect_of_channel(thread, "applied_tags", &json!(TAGS.map(|(id, _)| id.to_string())));
    assert_contains(&scene.discord.invoke(admin("stats")).text(), "helpful in 100% of 1 judged");
    assert!(!scene.ask(QUESTION).buttons().contains(&"This solved it"));
}
