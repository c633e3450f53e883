//! The log, on stderr.

use std::io::{IsTerminal, stderr};

use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{EnvFilter, fmt};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    /// For people
    Text,
    /// One object a line
    Json,
}

/// Other crates stay silent whatever `RUST_LOG` says: they log tokens, requests and whole replies.
pub(super) fn start(flag: Option<Format>, usual_levels: &str) -> Format {
    let variable = std::env::var("FOOTNOTE_LOG_FORMAT").ok().filter(|name| !name.trim().is_empty());
    let named = variable.map(|name| clap::ValueEnum::from_str(name.trim(), true));
    let format = flag.or(named.clone().and_then(Result::ok)).unwrap_or(Format::Text);
    let level = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new(usual_levels));
    let ours = filter_fn(|metadata| metadata.target().starts_with("footnote"));
    // Reporting a failed write would panic, when the log is a file on a full disk.
    let lines = fmt::layer().with_writer(stderr).with_target(false).log_internal_errors(false);
    let lines = match format {
        Format::Text => lines.with_ansi(stderr().is_terminal()).boxed(),
        Format::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
    };
    tracing_subscriber::registry().with(level).with(lines.with_filter(ours)).init();
    if format == Format::Json {
        std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    }
    if matches!(named, Some(Err(_))) {
        tracing::warn!("FOOTNOTE_LOG_FORMAT is ignored; it must be text or json");
    }
    format
}

/// The error that ends the process.
pub(super) fn last_words(format: Format, error: &anyhow::Error) {
    match format {
        Format::Text => eprintln!("error: {error:#}"),
        Format::Json => tracing::error!("{error:#}"),
    }
}
