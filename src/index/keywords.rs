//! BM25 over the entries, derived from the passages and held in memory.

use rayon::prelude::*;
use tantivy::collector::TopDocs;
use tantivy::directory::RamDirectory;
use tantivy::query::{BooleanQuery, Query, TermQuery};
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{ReloadPolicy, Searcher, Term, doc};

use super::terms::search_terms;
use crate::locale::Language;

const WRITER_BYTES: usize = 15_000_000;

pub(super) struct Keywords {
    searcher: Searcher,
    field: Field,
}

impl Keywords {
    /// One segment, filled in order, so that a document's id is its position in `texts`.
    pub(super) fn new(
        texts: impl IndexedParallelIterator<Item = String>,
        language: Language,
    ) -> anyhow::Result<Self> {
        let mut schema = Schema::builder();
        let indexing = TextFieldIndexing::default()
            .set_tokenizer("whitespace")
            .set_index_option(IndexRecordOption::WithFreqs);
        let field = schema.add_text_field("terms", TextOptions::default().set_indexing_options(indexing));
        let mut writer = tantivy::Index::builder()
            .schema(schema.build())
            .single_segment_index_writer(RamDirectory::create(), WRITER_BYTES)?;
        for joined in texts.map(|text| search_terms(&text, language).join(" ")).collect::<Vec<_>>() {
            writer.add_document(doc!(field => joined))?;
        }
        let reader = writer.finalize()?.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        Ok(Self { searcher: reader.searcher(), field })
    }

    /// Positions and scores, best first.
    pub(super) fn search(&self, terms: &[String], count: usize) -> anyhow::Result<Vec<(usize, f32)>> {
        let clause = |term: &String| {
            Box::new(TermQuery::new(self.term(term), IndexRecordOption::WithFreqs)) as Box<dyn Query>
        };
        let query = BooleanQuery::union(terms.iter().map(clause).collect());
        let found = self.searcher.search(&query, &TopDocs::with_limit(count).order_by_score())?;
        Ok(found.into_iter().map(|(score, address)| (address.doc_id as usize, score)).collect())
    }

    /// How many entries hold the term.
    pub(super) fn frequency(&self, term: &str) -> usize {
        self.searcher.doc_freq(&self.term(term)).unwrap_or(0) as usize
    }

    fn term(&self, text: &str) -> Term {
        Term::from_field_text(self.field, text)
    }
}
