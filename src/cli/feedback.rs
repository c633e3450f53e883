//! `footnote calibrate --from-feedback` and `--undo`

use anyhow::ensure;

use super::Output;
use crate::community::{Finding, Lesson};
use crate::config::Config;
use crate::engine::Engine;
use crate::ledger::Ledger;

pub(super) async fn calibrate(config: Config, apply: bool, output: Output) -> anyhow::Result<()> {
    let engine = Engine::open(config).await?;
    let settings = engine.settings();
    ensure!(
        Ledger::exists_in(&settings.state()),
        "{} holds no feedback; give --state the folder that the bot uses",
        settings.state().display()
    );
    let ledger = Ledger::open(&settings.state(), &settings.keys())?;
    let lesson = Lesson::draw(&ledger, &engine, None)?;
    let lesson = if apply { lesson.apply(&ledger, &engine)? } else { lesson };
    output.print(&lesson, |lesson| {
        let next = match lesson.finding {
            Finding::Better => Some("calibrate-how-to-apply".into()),
            Finding::Applied => Some("calibrate-how-to-undo".into()),
            _ => None,
        };
        let messages = lesson.explained().into_iter().chain(next);
        messages
            .map(|message| engine.wording().say(settings.language, message))
            .collect::<Vec<_>>()
            .join("\n\n")
    })
}

pub(super) async fn undo(config: Config, output: Output) -> anyhow::Result<()> {
    let engine = Engine::open(config).await?;
    ensure!(engine.undo_calibration()?, "there is no earlier calibration to go back to");
    let done = engine.wording().say(engine.settings().language, "calibrate-undone");
    output.print(&serde_json::json!({ "undone": true }), |_| done)
}
