//! One body of documents, with what the service keeps in memory for it.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use governor::Quota;
use tokio::sync::Mutex;

use super::overlay::Overlay;
use super::{LastKnown, RateLimiter};
use crate::engine::Engine;
use crate::ledger::{Entry, Id, Scope};

pub(super) struct Collection {
    pub engine: Engine,
    pub people: RateLimiter,
    pub guilds: Option<RateLimiter>,
    pub staff_answers: LastKnown<Scope, Vec<(Id, Entry)>>,
    /// Embeddings of earlier questions. They give much of the text away, so they are never stored.
    pub vectors: Mutex<HashMap<blake3::Hash, Vec<f32>>>,
    /// By guild, and whether they have its threads.
    pub overlays: LastKnown<(Option<u64>, bool), Arc<Mutex<Overlay>>>,
    /// How many cases each running backtest has got through, by its series.
    pub backtests: LastKnown<String, usize>,
    pub calibrating: Mutex<()>,
    pub sharing: Mutex<()>,
    /// Whether this is the process that refreshes its sources.
    pub is_refresher: AtomicBool,
}

impl Collection {
    pub(super) fn new(engine: Engine) -> Self {
        let limits = &engine.settings().limits;
        Self {
            people: RateLimiter::new(
                Quota::per_minute(limits.questions_per_minute).allow_burst(limits.burst),
            ),
            guilds: limits.guild_questions_per_minute.map(|rate| RateLimiter::new(Quota::per_minute(rate))),
            staff_answers: LastKnown::default(),
            vectors: Mutex::default(),
            overlays: LastKnown::default(),
            backtests: LastKnown::default(),
            calibrating: Mutex::default(),
            sharing: Mutex::default(),
            is_refresher: AtomicBool::new(false),
            engine,
        }
    }

    pub(super) fn name(&self) -> &str {
        self.engine.settings().collection()
    }
}
