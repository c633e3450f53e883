//! Progress of long work: a bar on a terminal, and a log line now and then elsewhere.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const LOG_INTERVAL: Duration = Duration::from_secs(5);

pub(crate) struct Progress {
    bar: ProgressBar,
    logged: Instant,
}

impl Progress {
    pub(crate) fn items(task: impl Into<String>, total: usize) -> Self {
        Self::new(task.into(), total as u64, "{msg} [{wide_bar}] {pos}/{len}, {eta} left")
    }

    pub(crate) fn bytes(task: impl Into<String>, total: u64) -> Self {
        Self::new(task.into(), total, "{msg} [{wide_bar}] {bytes}/{total_bytes}, {eta} left")
    }

    fn new(task: String, total: u64, template: &str) -> Self {
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(total).with_style(style.progress_chars("=> ")).with_message(task);
        Self { bar: bar.with_finish(ProgressFinish::AndClear), logged: Instant::now() }
    }

    /// For work that grows as it is done.
    pub(crate) fn expect_more(&self, steps: usize) {
        self.bar.set_length(self.bar.position() + steps as u64);
    }

    pub(crate) fn advance(&mut self, steps: usize) {
        self.bar.inc(steps as u64);
        if self.bar.is_hidden() && self.logged.elapsed() >= LOG_INTERVAL {
            self.logged = Instant::now();
            let percent =
                (100 * self.bar.position()).checked_div(self.bar.length().unwrap_or(0)).unwrap_or(0);
            tracing::info!("{}: {percent}%", self.bar.message());
        }
    }
}
