//! What this process has done since it started, for Prometheus. docs/operations.md lists the metrics.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

/// The edges of the levels are among them.
const CONFIDENCE_BUCKETS: [f64; 11] = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95];

static METRICS: LazyLock<Metrics> = LazyLock::new(Metrics::new);

/// Values are written unescaped, so they are only ever our own words and checked collection names.
type Labels = Vec<(&'static str, String)>;
type By<M> = Family<Labels, M>;

struct Metrics {
    registry: Registry,
    answers: By<Counter>,
    fallbacks: By<Counter>,
    confidence: By<Histogram>,
    verdicts: By<Counter>,
    errors: By<Counter>,
    stages: By<Histogram>,
    tokens: By<Counter>,
    server_failures: By<Counter>,
    queue: By<Gauge>,
    passages: By<Gauge>,
    index_age: By<Gauge>,
    problems: By<Gauge>,
}

impl Metrics {
    fn new() -> Self {
        fn add<M: Metric + Clone>(registry: &mut Registry, metric: M, name: &str, help: &str) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let confidence: By<Histogram> = By::new_with_constructor(|| Histogram::new(CONFIDENCE_BUCKETS));
        let seconds: By<Histogram> =
            By::new_with_constructor(|| Histogram::new(exponential_buckets(0.005, 2.0, 16)));
        let mut registry = Registry::with_prefix("footnote");
        let all = &mut registry;
        Self {
            answers: add(all, By::default(), "answers", "Replies to questions, by level"),
            fallbacks: add(all, By::default(), "fallbacks", "Questions that got the fallback, by cause"),
            confidence: add(all, confidence, "confidence", "The confidence of replies to questions"),
            verdicts: add(all, By::default(), "verdicts", "Checked claims, by verdict"),
            errors: add(all, By::default(), "errors", "Questions, claims and searches that got no result"),
            stages: add(all, seconds, "stage_seconds", "The time that each stage took"),
            tokens: add(all, By::default(), "tokens", "Tokens that remote servers reported"),
            server_failures: add(all, By::default(), "server_failures", "Failed calls to remote servers"),
            queue: add(all, By::default(), "queue_depth", "Questions that wait for their turn"),
            passages: add(all, By::default(), "index_passages", "Passages in the index"),
            index_age: add(all, By::default(), "index_age_seconds", "The time since the index last changed"),
            problems: add(all, By::default(), "problems", "Sources and servers that are failing"),
            registry,
        }
    }
}

fn labels(pairs: &[(&'static str, &str)]) -> Labels {
    pairs.iter().map(|&(name, value)| (name, value.to_owned())).collect()
}

pub(crate) fn answered(collection: &str, level: &str, confidence: f64) {
    METRICS.answers.get_or_create(&labels(&[("collection", collection), ("level", level)])).inc();
    METRICS.confidence.get_or_create(&labels(&[("collection", collection)])).observe(confidence);
}

pub(crate) fn fell_back(collection: &str, cause: &'static str) {
    METRICS.fallbacks.get_or_create(&labels(&[("collection", collection), ("cause", cause)])).inc();
}

pub(crate) fn checked(collection: &str, verdict: &str) {
    METRICS.verdicts.get_or_create(&labels(&[("collection", collection), ("verdict", verdict)])).inc();
}

pub(crate) fn failed(collection: &str, code: &'static str) {
    METRICS.errors.get_or_create(&labels(&[("collection", collection), ("code", code)])).inc();
}

pub(crate) fn used_tokens(kind: &'static str, count: u64) {
    METRICS.tokens.get_or_create(&labels(&[("kind", kind)])).inc_by(count);
}

pub(crate) fn server_failed(server: &'static str) {
    METRICS.server_failures.get_or_create(&labels(&[("server", server)])).inc();
}

/// Runs one stage of a pipeline, and records how long it took.
pub(crate) fn timed<T>(stage: &'static str, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    took(stage, started.elapsed());
    result
}

pub(crate) fn took(stage: &'static str, time: Duration) {
    tracing::debug!(stage, seconds = time.as_secs_f64(), "finished");
    METRICS.stages.get_or_create(&labels(&[("stage", stage)])).observe(time.as_secs_f64());
}

/// The state of one collection at the moment of a scrape.
pub(crate) struct Gauges<'a> {
    pub collection: &'a str,
    pub waiting: usize,
    pub passages: usize,
    pub index_age: Option<Duration>,
    pub problems: usize,
}

/// Everything, in the OpenMetrics text format.
pub(crate) fn render<'a>(collections: impl IntoIterator<Item = Gauges<'a>>) -> String {
    for now in collections {
        let labels = labels(&[("collection", now.collection)]);
        METRICS.queue.get_or_create(&labels).set(now.waiting as i64);
        METRICS.passages.get_or_create(&labels).set(now.passages as i64);
        METRICS.problems.get_or_create(&labels).set(now.problems as i64);
        if let Some(age) = now.index_age {
            METRICS.index_age.get_or_create(&labels).set(age.as_secs() as i64);
        }
    }
    let mut text = String::new();
    encode(&mut text, &METRICS.registry).expect("writing to a string can't fail");
    text
}
