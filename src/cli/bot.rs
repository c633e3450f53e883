//! Gets each collection ready, then hands them to the Discord bot.

use std::sync::Arc;

use tracing::Instrument;

use super::index;
use crate::community::Community;
use crate::config::Flags;
use crate::{Config, Engine, Error, discord};

pub(super) async fn run(config: Config, flags: &Flags) -> anyhow::Result<()> {
    discord::check_settings(&config.0)?;
    let mut stop = std::pin::pin!(discord::stop_signal()?);
    let community = tokio::select! {
        community = open(config, flags) => community?,
        () = &mut stop => return Ok(()),
    };
    discord::run(community, stop).await
}

async fn open(Config(settings): Config, flags: &Flags) -> anyhow::Result<Arc<Community>> {
    let community = Community::open(settings).await?;
    for engine in community.engines() {
        let name = engine.settings().collection();
        let has_docs_flag = flags.docs.is_some() && name == community.settings().collection();
        prepare(engine, has_docs_flag).instrument(tracing::info_span!("collection", name)).await?;
    }
    Ok(community)
}

async fn prepare(engine: &Engine, has_docs_flag: bool) -> anyhow::Result<()> {
    index::refresh_from_now_on(engine, has_docs_flag).await?;
    if engine.status().pages == 0 {
        return Err(Error::EmptyIndex.into());
    }
    Ok(engine.warm_up().await?)
}
