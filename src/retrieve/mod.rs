//! Runs a message's searches, and fuses what they find: as whole sections for an LLM, or as reranked
//! passages for the local models.

mod bridge;
mod glossary;
mod links;
mod long_code;
mod orders;
mod query;
mod rerank;
mod search;
mod sections;
mod solved;

use crate::document::{self, Unit, lay_out, plain_text, provision};
use crate::index::{Hit, Snapshot};
use crate::models::{Models, NumberedPassage};
use bridge::Bridge;
pub(crate) use bridge::Bridges;
pub(crate) use glossary::Glossary;
pub(crate) use links::{PLACEHOLDER, unknown_link, without_unknown_links};
pub(crate) use long_code::shortened;
pub(crate) use orders::{gives_orders, vouches_for_links, without_orders};
pub(crate) use query::{Kind, Query};
pub(crate) use rerank::Ranking;
pub(crate) use search::Candidate;
use search::Search;

const MOST_RELATED: usize = 3;

/// What the documents hold on a message or a claim.
pub(crate) struct Evidence {
    /// Never empty. The first is the question's own.
    searches: Vec<Search>,
}

pub(crate) fn retrieve(
    snapshot: &Snapshot,
    models: &Models,
    glossary: &Glossary,
    bridge: Option<&Bridge>,
    queries: &[Query],
) -> anyhow::Result<Evidence> {
    // One by one, which is how a server's client tells an asker from a reload.
    let search = |query: &Query| {
        let query = glossary.expand(query.clone(), snapshot);
        let (text, crossing) = (query.with_terms(), bridge.zip(models.multilingual.as_ref()));
        let mut vector = models.embedding.query(&text)?;
        if let Some((bridge, multilingual)) = crossing.filter(|_| query.is_foreign) {
            vector = bridge.cross(&multilingual.query(&text)?, &vector);
        }
        Search::run(snapshot, &query, &vector)
    };
    Ok(Evidence { searches: queries.iter().map(search).collect::<anyhow::Result<_>>()? })
}

impl Evidence {
    pub(crate) fn retain(&mut self, is_kept: impl Fn(&Hit) -> bool) {
        for search in &mut self.searches {
            for gone in search.candidates.extract_if(.., |candidate| !is_kept(&candidate.excerpt.hit)) {
                if let Some(at) = search.cosines.iter().position(|cosine| *cosine == gone.excerpt.hit.cosine)
                {
                    search.cosines.remove(at);
                }
            }
        }
    }

    /// Of the passages nearest to the search that came closest, highest first.
    pub(crate) fn cosines(&self) -> Vec<f32> {
        let top = |search: &&Search| search.cosines.first().copied().unwrap_or(0.0);
        let closest = self.searches.iter().max_by(|a, b| top(a).total_cmp(&top(b)));
        closest.map(|search| search.cosines.clone()).unwrap_or_default()
    }

    /// Up to three of `hits`, which come best first, for an asker who gets no answer. Another page is
    /// likelier to help than a second section of the same one.
    pub(crate) fn related(&self, hits: impl Iterator<Item = Hit>) -> Vec<Hit> {
        let is_near = |hit: &Hit| self.searches.iter().any(|search| search.finds_near(hit));
        let near: Vec<Hit> = hits.filter(is_near).collect();
        let mut related: Vec<Hit> = Vec::new();
        for same_page_counts in [false, true] {
            for hit in &near {
                let is_listed = |listed: &Hit| {
                    listed.page.path == hit.page.path
                        && (!same_page_counts || listed.passage().trail == hit.passage().trail)
                };
                if related.len() < MOST_RELATED && !related.iter().any(is_listed) {
                    related.push(hit.clone());
                }
            }
        }
        related
    }
}

/// Units from the section that a search hit.
#[derive(Debug, Clone)]
pub(crate) struct Excerpt {
    pub hit: Hit,
    pub units: Vec<Unit>,
}

impl Excerpt {
    /// The passage that was hit, without any orders to an LLM or a law's amendment notes.
    pub(crate) fn of(hit: Hit) -> Self {
        let mut units = orders::without_orders(&hit.passage().units);
        if hit.passage().provision().is_some() {
            let opens_section =
                hit.position == 0 || hit.page.passages[hit.position - 1].section != hit.passage().section;
            // A note that comes first is all that is left of a repealed provision.
            let is_kept = |(at, paragraph): &(usize, &[Unit])| {
                (*at == 0 && opens_section) || !provision::is_amendment_note(&plain_text(*paragraph))
            };
            let paragraphs = units.chunk_by(|_, next| next.kind == document::Kind::Sentence).enumerate();
            units = paragraphs.filter(is_kept).flat_map(|(_, paragraph)| paragraph.to_vec()).collect();
        }
        Self { units, hit }
    }

    pub(crate) fn plain_text(&self) -> String {
        plain_text(&self.units)
    }

    /// As the reranker gets it.
    pub(crate) fn with_topic(&self) -> String {
        format!("{}\n{}", self.hit.topic(), self.plain_text())
    }

    pub(crate) fn numbered(&self, number: usize) -> NumberedPassage {
        let is_dated = self.hit.page.provenance.is_some();
        NumberedPassage { number, heading: self.hit.dated_heading(), text: self.text(), is_dated }
    }

    pub(crate) fn text(&self) -> String {
        lay_out(&self.units, |_, unit| unit.to_string())
    }
}
