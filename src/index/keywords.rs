//! BM25 over the entries, derived from the passages and held in memory.
//!
//! A reload keeps the last whole index and adds a small one for what is new. Both are scored with the
//! statistics of the entries that stand now, so no score depends on how the documents came to be.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;
use tantivy::collector::TopDocs;
use tantivy::directory::RamDirectory;
use tantivy::query::{Bm25StatisticsProvider, BooleanQuery, Query, TermQuery};
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{DocSet, ReloadPolicy, Searcher, TERMINATED, Term, doc};

use super::terms::{search_terms, words};
use crate::locale::Language;

const WRITER_BYTES: usize = 15_000_000;
/// The only one.
const FIELD: Field = Field::from_field_id(0);
/// When more than one entry in this many has changed, the whole index is built again.
const REBUILT_FROM: usize = 10;

pub(super) struct Keywords {
    whole: Part,
    recent: Part,
}

/// A segment, and which of its documents are still entries.
struct Part {
    segment: Arc<Segment>,
    /// Of each document among the entries.
    positions: Vec<Option<u32>>,
    gone: usize,
    term_count: u64,
}

struct Segment {
    searcher: Searcher,
    /// Of each document's text, with its number of terms.
    digests: Vec<(u64, u32)>,
}

impl Keywords {
    /// `digests` are of each entry's text, and `text` gives that by its position. What `previous` holds is not
    /// indexed again.
    pub(super) fn new(
        digests: &[u64],
        text: impl Fn(usize) -> String + Sync,
        language: Language,
        previous: Option<&Self>,
    ) -> anyhow::Result<Self> {
        let count = digests.len();
        let part = |positions: Vec<u32>| {
            let segment = Segment::new(&positions, &text, digests, language)?;
            anyhow::Ok(Part::new(Arc::new(segment), positions.into_iter().map(Some).collect()))
        };
        if let Some(Self { whole, .. }) = previous {
            let (kept, added) = Part::among(&whole.segment, digests);
            if (kept.gone + added.len()) * REBUILT_FROM <= count {
                return Ok(Self { whole: kept, recent: part(added)? });
            }
        }
        Ok(Self { whole: part((0..count as u32).collect())?, recent: part(Vec::new())? })
    }

    /// Positions and scores, best first.
    pub(super) fn search(&self, terms: &[String], count: usize) -> anyhow::Result<Vec<(usize, f32)>> {
        let clause = |term: &String| {
            let term = Term::from_field_text(FIELD, term);
            Box::new(TermQuery::new(term, IndexRecordOption::WithFreqs)) as Box<dyn Query>
        };
        let (query, mut found) = (BooleanQuery::union(terms.iter().map(clause).collect()), Vec::new());
        for part in self.parts() {
            let best = TopDocs::with_limit(count + part.gone).order_by_score();
            let scored = part.segment.searcher.search_with_statistics_provider(&query, &best, self)?;
            found.extend(scored.into_iter().filter_map(|(score, address)| {
                Some((part.positions[address.doc_id as usize]? as usize, score))
            }));
        }
        found.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        found.truncate(count);
        Ok(found)
    }

    /// How many entries hold the term.
    pub(super) fn frequency(&self, term: &str) -> usize {
        self.doc_freq(&Term::from_field_text(FIELD, term)).unwrap_or(0) as usize
    }

    fn parts(&self) -> impl Iterator<Item = &Part> {
        [&self.whole, &self.recent].into_iter().filter(|part| part.positions.len() > part.gone)
    }
}

impl Bm25StatisticsProvider for Keywords {
    fn total_num_tokens(&self, _: Field) -> tantivy::Result<u64> {
        Ok(self.parts().map(|part| part.term_count).sum())
    }

    fn total_num_docs(&self) -> tantivy::Result<u64> {
        Ok(self.parts().map(|part| (part.positions.len() - part.gone) as u64).sum())
    }

    fn doc_freq(&self, term: &Term) -> tantivy::Result<u64> {
        self.parts().map(|part| part.frequency(term)).sum()
    }
}

impl Part {
    fn new(segment: Arc<Segment>, positions: Vec<Option<u32>>) -> Self {
        let standing = segment.digests.iter().zip(&positions).filter(|(_, position)| position.is_some());
        Self {
            gone: positions.iter().filter(|position| position.is_none()).count(),
            term_count: standing.map(|((_, terms), _)| u64::from(*terms)).sum(),
            segment,
            positions,
        }
    }

    /// Finds the segment's documents among the entries, and gives the positions of those that it lacks.
    fn among(segment: &Arc<Segment>, entries: &[u64]) -> (Self, Vec<u32>) {
        let mut documents: HashMap<&u64, usize> =
            segment.digests.iter().map(|(digest, _)| digest).zip(0..).collect();
        let (mut positions, mut lacking) = (vec![None; segment.digests.len()], Vec::new());
        for (position, digest) in (0..).zip(entries) {
            match documents.remove(digest) {
                Some(document) => positions[document] = Some(position),
                None => lacking.push(position),
            }
        }
        (Self::new(segment.clone(), positions), lacking)
    }

    fn frequency(&self, term: &Term) -> tantivy::Result<u64> {
        if self.gone == 0 {
            return self.segment.searcher.doc_freq(term);
        }
        let index = self.segment.searcher.segment_reader(0).inverted_index(FIELD)?;
        let Some(mut holders) = index.read_postings(term, IndexRecordOption::Basic)? else { return Ok(0) };
        let mut count = 0;
        while holders.doc() != TERMINATED {
            count += u64::from(self.positions[holders.doc() as usize].is_some());
            holders.advance();
        }
        Ok(count)
    }
}

impl Segment {
    /// Filled in order, so that a document's id is its place in `positions`.
    fn new(
        positions: &[u32],
        text: &(impl Fn(usize) -> String + Sync),
        digests: &[u64],
        language: Language,
    ) -> anyhow::Result<Self> {
        let mut schema = Schema::builder();
        let indexing = TextFieldIndexing::default()
            .set_tokenizer("whitespace")
            .set_index_option(IndexRecordOption::WithFreqs);
        schema.add_text_field("terms", TextOptions::default().set_indexing_options(indexing));
        let mut writer = tantivy::Index::builder()
            .schema(schema.build())
            .single_segment_index_writer(RamDirectory::create(), WRITER_BYTES)?;
        let shares = positions.par_chunks(positions.len().div_ceil(rayon::current_num_threads()).max(1));
        let spell_out = |share: &[u32]| {
            let mut known = HashMap::new();
            share
                .iter()
                .map(|&position| spaced_terms(&text(position as usize), language, &mut known))
                .collect()
        };
        let spelled: Vec<Vec<String>> = shares.map(spell_out).collect();
        let mut documents = Vec::with_capacity(positions.len());
        for (terms, &position) in spelled.into_iter().flatten().zip(positions) {
            documents.push((
                digests[position as usize],
                terms.bytes().filter(|&byte| byte == b' ').count() as u32,
            ));
            writer.add_document(doc!(FIELD => terms))?;
        }
        let reader = writer.finalize()?.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        Ok(Self { searcher: reader.searcher(), digests: documents })
    }
}

/// Each term with a space after it. Stemming is slow and words recur, so `known` keeps what each gave.
fn spaced_terms(text: &str, language: Language, known: &mut HashMap<String, String>) -> String {
    let mut spaced = String::with_capacity(text.len());
    for word in words(text) {
        if let Some(terms) = known.get(word) {
            spaced.push_str(terms);
        } else {
            let terms: String = search_terms(word, language).into_iter().map(|term| term + " ").collect();
            spaced.push_str(&terms);
            known.insert(word.to_owned(), terms);
        }
    }
    spaced
}

#[cfg(test)]
mod tests {
    use std::hash::{BuildHasher, RandomState};

    use super::*;

    #[test]
    fn after_any_edits_the_scores_are_those_of_a_new_index() {
        let mut random = fastrand::Rng::with_seed(1);
        let vocabulary = ["apples", "boat", "opt-level", "the", "cats", "dog", "eel", "fig"];
        let text = |random: &mut fastrand::Rng| {
            (0..random.usize(1..30)).map(|_| random.choice(vocabulary).unwrap()).collect::<Vec<_>>().join(" ")
        };
        let hashing = RandomState::new();
        let index = |texts: &[String], previous: Option<&Keywords>| {
            let digests: Vec<u64> = texts.iter().map(|text| hashing.hash_one(text)).collect();
            Keywords::new(&digests, |position| texts[position].clone(), Language::ENGLISH, previous).unwrap()
        };
        let mut texts: Vec<String> = (0..100).map(|_| text(&mut random)).collect();
        let (mut edited, mut extended) = (index(&texts, None), 0);
        let query = search_terms("apple level fig", Language::ENGLISH);
        for _ in 0..20 {
            texts.remove(random.usize(..texts.len()));
            texts.insert(random.usize(..texts.len()), text(&mut random));
            edited = index(&texts, Some(&edited));
            extended += usize::from(edited.whole.gone > 0);
            let new = index(&texts, None);
            let [found, expected] = [&edited, &new]
                .map(|keywords| keywords.search(&query, 200).unwrap().into_iter().collect::<HashMap<_, _>>());
            assert_eq!(found.len(), expected.len());
            assert!(expected.iter().all(|(position, score)| (found[position] - score).abs() < 1e-5));
            assert!(query.iter().all(|term| edited.frequency(term) == new.frequency(term)));
        }
        assert!((10..20).contains(&extended), "most edits extend the index, and some rebuild it");
    }
}
