//! Carries a question in another language over to an embedder that reads only that of the documents.
//!
//! Both that embedder and a multilingual one read a sample of the documents' sentences. Ridge regression
//! then writes the question's multilingual vector as a mix of those sentences, and the same mix of their
//! other vectors searches the index. So no second index is needed.

use std::sync::{Arc, Mutex, PoisonError};

use crate::document::inline;
use crate::index::{Sample, Snapshot};
use crate::models::{Embedding, Models, unit_length};

/// Twice as many found no more answers.
const SENTENCES: usize = 512;
const SENTENCE_CHARS: std::ops::Range<usize> = 30..160;
/// A question shares about half of what all sentences have in common.
const MEAN_WEIGHT: f32 = 0.5;
/// The question's code and names are the same in any language, so its plain vector counts too.
const PLAIN_WEIGHT: f32 = 0.7;

pub(crate) struct Bridge {
    multilingual: Sample,
    plain: Vec<Vec<f32>>,
}

/// Keeps the bridge for the latest snapshot that needed one. A failure is kept too, so that on a machine
/// with no network only one asker waits for the download.
#[derive(Default)]
pub(crate) struct Bridges(Mutex<(String, Option<Arc<Bridge>>)>);

impl Bridges {
    /// `None` if none is needed, or the multilingual model can't be had. The question is then searched as it is.
    pub(crate) fn for_snapshot(&self, snapshot: &Snapshot, models: &Models) -> Option<Arc<Bridge>> {
        let multilingual = models.multilingual.as_ref()?;
        let mut latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if latest.0 != snapshot.digest() {
            let bridge =
                Bridge::new(&sentences(snapshot), multilingual, &models.embedding).inspect_err(|error| {
                    tracing::warn!("a question in another language is searched as it is: {error:#}")
                });
            *latest = (snapshot.digest(), bridge.ok().map(Arc::new));
        }
        latest.1.clone()
    }
}

impl Bridge {
    fn new(sentences: &[String], multilingual: &Embedding, plain: &Embedding) -> anyhow::Result<Self> {
        Ok(Self {
            multilingual: Sample::new(multilingual.queries(sentences)?),
            plain: plain.queries(sentences)?,
        })
    }

    /// The vector to search with, from what the two embedders make of the question.
    pub(super) fn cross(&self, multilingual: &[f32], plain: &[f32]) -> Vec<f32> {
        let mut mix = vec![0.0; plain.len()];
        for (weight, sentence) in self.multilingual.regress(multilingual).into_iter().zip(&self.plain) {
            let weight = weight + MEAN_WEIGHT / self.plain.len() as f32;
            mix.iter_mut().zip(sentence).for_each(|(sum, value)| *sum += weight * value);
        }
        unit_length(
            unit_length(mix).iter().zip(plain).map(|(mixed, plain)| mixed + PLAIN_WEIGHT * plain).collect(),
        )
    }
}

/// Those with the lowest hashes, which are a fair sample and mostly the same ones after a reload.
fn sentences(snapshot: &Snapshot) -> Vec<String> {
    let units = snapshot.pages().flat_map(|page| &page.passages).flat_map(|passage| &passage.units);
    let prose = units.filter(|unit| !unit.is_code() && unit.text.len() >= SENTENCE_CHARS.start);
    let mut hashed: Vec<(u32, &str)> =
        prose.map(|unit| (crc32fast::hash(unit.text.as_bytes()), unit.text.as_str())).collect();
    hashed.sort_unstable();
    hashed.dedup();
    let opening =
        |&(_, text): &(u32, &str)| inline::without_backticks(text).chars().take(SENTENCE_CHARS.end).collect();
    hashed.iter().take(SENTENCES).map(opening).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_lands_by_the_sentence_that_it_resembles() {
        let axis = |at: usize| (0..4).map(|other| f32::from(other == at)).collect::<Vec<_>>();
        let bridge = Bridge {
            multilingual: Sample::new([0, 1, 2].map(axis).into()),
            plain: [2, 0, 1].map(axis).into(),
        };
        let crossed = bridge.cross(&[0.1, 0.9, 0.1, 0.0], &axis(3));
        assert!(crossed[0] > 0.7 && crossed[1].abs() < 0.2 && crossed[2].abs() < 0.2, "{crossed:?}");
    }
}
