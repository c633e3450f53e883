//! The same conversations with the real models.

use crate::*;

#[test]
#[ignore = "needs the real models, and FOOTNOTE_SHARED"]
fn shared_data_the_cargo_book_is_cited_and_chemistry_is_not_answered() {
    let docs = toml::Value::from(project::shared("data/bench/cargo/docs").to_str().unwrap());
    let project = Project::with_real_models()
        .config(&format!("docs = {docs}\npolicy = 'similarity'\nthreshold = 0.45"))
        .env("FOOTNOTE_DOCS_URL", "https://doc.rust-lang.org/cargo/");
    let discord = Discord::start();
    let _bot = Bot::start(&project, &discord);

    let answer = discord.invoke(ask("What is the default opt-level of the release profile?"));
    println!("{}", answer.text());
    assert_contains(answer.field("Sources").unwrap(), "https://doc.rust-lang.org/cargo/reference/profiles.");
    assert_contains(answer.description(), "opt-level = 3");

    let fallback = discord.invoke(ask(OFF_TOPIC));
    assert_eq!((fallback.footer(), fallback.field("Sources")), ("○○○ No answer", None));
    assert_contains(fallback.description(), "(https://doc.rust-lang.org/cargo/)");
}
