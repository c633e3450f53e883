//! How search scales, on synthetic passages. `benches/run.py` runs it and prints the figures.

use std::time::Instant;

use fastrand::Rng;

use super::*;
use crate::document::{Block, Section};
use crate::models::{Embedder, Model, dot};

const DIMENSIONS: usize = 384;
const TOPICS: u64 = 200;
const PASSAGES_PER_PAGE: u64 = 5;
const PASSAGE_WORDS: usize = 80;
const QUERY_WORDS: usize = 7;
const QUERIES: u64 = 200;
/// As many as a question asks for.
const SEARCHED: usize = 60;
const RECALL_AT: usize = 20;
/// A query stands for a passage's number with this bit set.
const QUERY: u64 = 1 << 40;

/// Reads a passage's vector off the number that ends it.
struct Synthetic;

impl Model for Synthetic {
    fn name(&self) -> String {
        "synthetic".to_owned()
    }
}

impl Embedder for Synthetic {
    fn identity(&self) -> anyhow::Result<String> {
        Ok(self.name())
    }

    fn embed(&self, texts: &[String]) -> anyhow::Result<Vec<Vec<f32>>> {
        texts
            .par_iter()
            .map(|text| Ok(vector(text.rsplit(' ').next().unwrap_or_default().parse()?)))
            .collect()
    }
}

/// Clustered like sentence vectors: the cosine is about 0.15 between any two passages, 0.35 within a
/// topic and 0.65 within a page, and a few directions hold much of the variance.
fn vector(number: u64) -> Vec<f32> {
    let page = number % QUERY / PASSAGES_PER_PAGE;
    let own_share = if number & QUERY == 0 { 0.35 } else { 0.7 };
    let mut vector = vec![0.0; DIMENSIONS];
    for (level, (id, share)) in (0..).zip([(0, 0.15), (page % TOPICS, 0.2), (page, 0.3), (number, own_share)])
    {
        let mut random = Rng::with_seed(id * 4 + level);
        for (at, value) in vector.iter_mut().enumerate() {
            *value += (random.f32() - random.f32()) * (share / (at as f32 + 20.0)).sqrt();
        }
    }
    vector
}

/// Words by Zipf's law without its stop words. A third are ranked differently for each topic.
fn text(number: u64, words: usize) -> String {
    let (mut random, topic) = (Rng::with_seed(!number), number % QUERY / PASSAGES_PER_PAGE % TOPICS);
    let word = |at| {
        let rank = (50.0 * 1000f32.powf(random.f32())) as u64 + if at % 3 == 0 { topic * 211 } else { 0 };
        let letters = (0..4).map(|place| char::from(b'a' + (rank / 26u64.pow(place) % 26) as u8));
        letters.chain([' ']).collect::<String>()
    };
    (0..words).map(word).chain([number.to_string()]).collect()
}

fn page(number: u64) -> Page {
    let section = |at| Section {
        blocks: vec![Block::Paragraph(text(number * PASSAGES_PER_PAGE + at, PASSAGE_WORDS))],
        ..Section::default()
    };
    Page {
        path: format!("{number}.md"),
        sections: (0..PASSAGES_PER_PAGE).map(section).collect(),
        ..Page::default()
    }
}

struct Collection {
    index: Index,
    embedding: Embedding,
    queries: Vec<String>,
    _state: tempfile::TempDir,
}

impl Collection {
    fn new(pages: u64) -> Self {
        let state = tempfile::tempdir().unwrap();
        let mut collection = Self {
            index: Index::open(Database::open(state.path()).unwrap(), "default", Language::ENGLISH).unwrap(),
            embedding: Embedding {
                embedder: Box::new(Synthetic),
                query_prefix: String::new(),
                document_prefix: String::new(),
            },
            queries: Vec::new(),
            _state: state,
        };
        collection.publish(0, pages);
        collection
    }

    fn publish(&mut self, first: u64, pages: u64) {
        self.index
            .publish((first..first + pages).map(page).collect(), &HashSet::new(), &self.embedding)
            .unwrap();
        let mut random = Rng::with_seed(first);
        let query = |_| text(QUERY | (random.u64(first..first + pages) * PASSAGES_PER_PAGE), QUERY_WORDS);
        self.queries = (0..QUERIES).map(query).collect();
    }

    /// All that a question asks of the index.
    fn search_seconds(&self, query: &str) -> f64 {
        let (snapshot, vector) = (self.index.snapshot(), self.embedding.query(query).unwrap());
        let started = Instant::now();
        let probe = snapshot.probe(&vector).unwrap();
        let hits = snapshot.search(&probe, &search_terms(query, Language::ENGLISH), SEARCHED).unwrap();
        assert!(hits.len() >= SEARCHED);
        started.elapsed().as_secs_f64()
    }

    /// For the plain vector of each query, and for the damped one.
    fn recall(&self) -> [f32; 2] {
        let snapshot = self.index.snapshot();
        let graph = snapshot.graph.as_ref().unwrap();
        let all: Vec<_> = snapshot
            .keys()
            .map(|key| (key, self.index.database.with_store("default", |store| store.vector(key)).unwrap()))
            .collect();
        let probe = |query: &String| snapshot.probe(&self.embedding.query(query).unwrap()).unwrap();
        let probes: Vec<Probe> = self.queries.iter().map(probe).collect();
        let found = |wanted: &[f32]| {
            let mut exact: Vec<(f32, u64)> =
                all.iter().map(|(key, vector)| (dot(wanted, vector), *key)).collect();
            exact.select_nth_unstable_by(RECALL_AT, |a, b| b.0.total_cmp(&a.0));
            let nearest = graph.nearest(wanted, RECALL_AT, |key| snapshot.has_key(key)).unwrap();
            exact[..RECALL_AT].iter().filter(|(_, key)| nearest.contains(key)).count()
        };
        [false, true].map(|damped| {
            let found =
                probes.par_iter().map(|probe| found(if damped { &probe.damped } else { &probe.plain }));
            found.sum::<usize>() as f32 / (RECALL_AT * probes.len()) as f32
        })
    }
}

#[test]
#[ignore = "a benchmark"]
fn benchmark_search() {
    let passages: u64 = std::env::var("BENCHMARK_PASSAGES").map_or(100_000, |count| count.parse().unwrap());
    let pages = passages / PASSAGES_PER_PAGE;
    let (small, mut large) = (Collection::new(pages / 10), Collection::new(pages));
    let seconds = [&small, &large].map(|collection| {
        collection.queries.iter().map(|query| collection.search_seconds(query)).collect::<Vec<_>>()
    });
    let built = large.recall();
    large.publish(pages * 4 / 10, pages);
    // A tenth is the most that is replaced without building the graph again, so it is at its worst.
    let linked = large.index.snapshot().manifest.graph.clone();
    large.publish(pages / 2, pages);
    assert_eq!(large.index.snapshot().manifest.graph, linked);
    let figures =
        serde_json::json!({"seconds": seconds, "recall_built": built, "recall_replaced": large.recall()});
    println!("\nfigures {figures}");
}
