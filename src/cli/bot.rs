//! Gets the engine ready, then hands it to the Discord bot.

use super::index;
use crate::config::Flags;
use crate::{Config, Engine, Error, discord};

pub(super) async fn run(config: Config, flags: &Flags) -> anyhow::Result<()> {
    discord::check_settings(&config.0)?;
    let mut stop = std::pin::pin!(discord::stop_signal()?);
    let engine = tokio::select! {
        engine = prepare(config, flags) => engine?,
        () = &mut stop => return Ok(()),
    };
    discord::run(engine, stop).await
}

async fn prepare(config: Config, flags: &Flags) -> anyhow::Result<Engine> {
    let engine = Engine::open(config).await?;
    index::refresh_from_now_on(&engine, flags.docs.is_some()).await?;
    if engine.status().pages == 0 {
        return Err(Error::EmptyIndex.into());
    }
    engine.warm_up().await?;
    Ok(engine)
}
