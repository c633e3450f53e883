//! Gets the engine ready, then hands it to the Discord bot.

use super::index;
use crate::{Config, Engine, Error, discord};

pub(super) async fn run(config: Config) -> anyhow::Result<()> {
    discord::check_settings(&config.0)?;
    let mut stop = std::pin::pin!(discord::stop_signal()?);
    let engine = tokio::select! {
        engine = prepare(config) => engine?,
        () = &mut stop => return Ok(()),
    };
    discord::run(engine, stop).await
}

async fn prepare(config: Config) -> anyhow::Result<Engine> {
    let engine = Engine::open(config).await?;
    if !engine.settings().sources.is_empty() {
        index::refresh(&engine).await?;
    } else if engine.status().pages == 0 {
        return Err(Error::EmptyIndex.into());
    }
    engine.warm_up().await?;
    Ok(engine)
}
