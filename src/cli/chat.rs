//! `footnote chat`: a conversation as in a thread, of which nothing is stored.

use super::control::{self, Running};
use super::output::Output;
use super::prompt::{Prompt, say};
use super::task::{ControlRequest, Task};
use crate::config::{Flags, Settings};

pub(super) async fn run(settings: Settings, flags: &Flags) -> anyhow::Result<()> {
    let request = |task| ControlRequest::new(task, Output { json: false }, &settings, flags);
    let opening = request(Task::OpenChat)?;
    // Held throughout, so that the models are loaded once.
    let service = match Running::find(&settings.state())? {
        Some(_) => None,
        None => Some(opening.open(settings.clone()).await?),
    };
    let perform = async |request: ControlRequest| match &service {
        Some(service) => request.run(service).await,
        None => control::perform(request, settings.clone()).await,
    };
    perform(opening).await?.print()?;

    let (mut prompt, mut before) = (Prompt::new()?, Vec::new());
    while let Some(text) = tokio::task::block_in_place(|| prompt.read())? {
        if ["exit", "quit"].contains(&text.as_str()) {
            break;
        }
        if text.is_empty() {
            continue;
        }
        let turn = request(Task::Chat { text, before: before.clone() })?.without_reload();
        match perform(turn).await {
            Ok(printout) => {
                say(&format!("\n{}", printout.failure.unwrap_or(printout.text)))?;
                before = Some(printout.file).filter(|latest| !latest.is_empty()).unwrap_or(before);
            }
            Err(error) => tracing::error!("{error:#}"),
        }
    }
    Ok(())
}
