//! What staff and voters have said of questions like this one.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::text::has_same_words;
use super::{Error, GuildContext, Listed, feedback};
use crate::document::plain_text;
use crate::index::{fold, terms, words};
use crate::ledger::{Entry, Exchange, Id, Text};
use crate::locale::Language;
use crate::models::cosine;

/// Questions with the same terms are the same question from this cosine. Terms alone miss the
/// difference between "when" and "why".
const SAME_QUESTION: f32 = 0.9;
/// How many of the latest judged answers make up the topics' records.
const JUDGED_REMEMBERED: usize = 200;
/// A file may hold thousands of answers, and embedding them all would outlast a question's deadline.
const IMPORTED_COMPARED: usize = 50;
const VECTORS_KEPT: usize = 8000;

#[derive(Default)]
pub(super) struct Recalled {
    /// The staff answer to this very question.
    pub same: Option<(Id, Entry)>,
    /// Failing that, the one to the nearest question on its topic.
    pub similar: Option<(Id, Entry)>,
    /// Failing that too, one that is near when its answer's words count as well. It is too often beside the point
    /// to stand in for a reply.
    pub nearby: Option<Entry>,
    pub logit_penalty: f64,
}

impl GuildContext {
    /// Leaves out the staff answers that the asker has `tried`.
    pub(super) async fn recall(&self, question: &str, tried: &[Text]) -> Result<Recalled, Error> {
        let mut answers = self.last_known_staff_answers().await;
        answers.retain(|listed| {
            listed.changed_pages.is_empty()
                && !tried.iter().any(|answer| answer.says_the_same_as(&listed.entry.answer))
        });
        let answers = shortlist(answers, question, self.settings().language);
        let judged = async { self.ledger().read().await?.judged(&self.scope, JUDGED_REMEMBERED).await };
        // Without a guild, every exchange is private.
        let mut judged =
            if self.scope.guild.is_some() { judged.await.unwrap_or_default() } else { Vec::new() };
        judged.retain(Exchange::is_open_to_staff);
        if answers.is_empty() && judged.is_empty() {
            return Ok(Recalled::default());
        }
        let wholes: Vec<String> = answers.iter().map(|listed| with_answer(&listed.entry)).collect();
        let staff_questions = answers.iter().map(|listed| &listed.entry.question);
        let texts = staff_questions.chain(&wholes).map(|text| Known::Text(text));
        let known: Vec<Known> = texts.chain(judged.iter().map(Known::Exchange)).collect();
        let cosines = self.cosines(question, &known).await?;
        let (to_answers, rest) = cosines.split_at(answers.len());
        let (to_wholes, to_judged) = rest.split_at(answers.len());
        // Twice as far as a topic reaches.
        let is_near = |cosine: f32| f64::from(cosine) >= 2.0 * self.engine().topic_similarity() - 1.0;
        let nearby = answers.iter().zip(to_wholes).max_by(|a, b| a.1.total_cmp(b.1));
        let nearby = nearby.filter(|(_, cosine)| is_near(**cosine)).map(|(listed, _)| listed.entry.clone());
        let is_on_topic = |cosine: f32| f64::from(cosine) >= self.engine().topic_similarity();

        let on_topic = judged.into_iter().zip(to_judged).filter(|(_, cosine)| is_on_topic(**cosine));
        let logit_penalty =
            feedback::logit_penalty(&on_topic.map(|(exchange, _)| exchange).collect::<Vec<_>>());
        let language = self.settings().language;
        let ranked = answers.into_iter().zip(to_answers).map(|(listed, &cosine)| {
            (is_same_question(question, &listed.entry.question, cosine, language), cosine, listed)
        });
        let precedence = |(is_same, _, listed): &(bool, f32, Listed)| (*is_same, *is_same && listed.is_own);
        // Of equals this takes the last, which is the newest.
        Ok(match ranked.max_by(|a, b| precedence(a).cmp(&precedence(b)).then(a.1.total_cmp(&b.1))) {
            Some((true, _, listed)) => {
                Recalled { same: Some((listed.id, listed.entry)), similar: None, nearby: None, logit_penalty }
            }
            nearest => {
                let similar = nearest.filter(|(_, cosine, _)| is_on_topic(*cosine));
                Recalled {
                    same: None,
                    similar: similar.map(|(_, _, listed)| (listed.id, listed.entry)),
                    nearby,
                    logit_penalty,
                }
            }
        })
    }

    /// From the question to each of `known`, whose vectors are kept.
    async fn cosines(&self, question: &str, known: &[Known<'_>]) -> Result<Vec<f32>, Error> {
        let asked = self.engine().embed_questions(vec![question.to_owned()]).await?.concat();
        let hashes: Vec<_> = known.iter().map(Known::hash).collect();
        // Held while embedding, so that the first askers after a restart don't all do the same work.
        let mut kept = self.collection().vectors.lock().await;
        if kept.len() > VECTORS_KEPT.max(2 * known.len()) {
            kept.clear();
        }
        let (mut missing, mut texts) = (Vec::new(), Vec::new());
        for (hash, known) in hashes.iter().zip(known) {
            if !kept.contains_key(hash)
                && let Some(text) = self.text_of(known).await
            {
                missing.push(*hash);
                texts.push(text);
            }
        }
        if !missing.is_empty() {
            kept.extend(missing.into_iter().zip(self.engine().embed_questions(texts).await?));
        }
        Ok(hashes.iter().map(|hash| kept.get(hash).map_or(0.0, |vector| cosine(&asked, vector))).collect())
    }

    async fn text_of(&self, known: &Known<'_>) -> Option<String> {
        match known {
            Known::Text(text) => Some((*text).to_owned()),
            Known::Exchange(exchange) => {
                Some(self.ledger().read().await.ok()?.transcript(exchange).await.ok()??.whole_question())
            }
        }
    }
}

/// The guild's own answers, and of the collection's those that share the most terms with the question.
fn shortlist(answers: Vec<Listed>, question: &str, language: Language) -> Vec<Listed> {
    let (own, mut imported): (Vec<_>, Vec<_>) = answers.into_iter().partition(|listed| listed.is_own);
    if imported.len() > IMPORTED_COMPARED {
        let distinct = |text: &str| terms(text, language).into_iter().collect::<BTreeSet<_>>();
        let asked = distinct(question);
        imported.sort_by_cached_key(|Listed { entry, .. }| {
            let theirs = distinct(&entry.question);
            let shared = asked.intersection(&theirs).count();
            (has_same_words(question, &entry.question), shared, Reverse(theirs.len()))
        });
        imported.drain(..imported.len() - IMPORTED_COMPARED);
    }
    imported.into_iter().chain(own).collect()
}

fn with_answer(entry: &Entry) -> String {
    format!("{}\n{}", entry.question, plain_text(entry.answer.lines.iter().map(|line| &line.unit)))
}

/// An earlier question. An exchange's is decrypted only if its vector is not kept.
enum Known<'a> {
    Text(&'a str),
    Exchange(&'a Exchange),
}

impl Known<'_> {
    fn hash(&self) -> blake3::Hash {
        match self {
            Self::Text(text) => blake3::hash(text.as_bytes()),
            Self::Exchange(exchange) => blake3::hash(format!("\0{}", exchange.id).as_bytes()),
        }
    }
}

/// A cosine can't tell the dev profile from the release profile, so the terms must agree as well.
fn is_same_question(first: &str, second: &str, cosine: f32, language: Language) -> bool {
    let gist = |text: &str| {
        let is_negated = words(text).any(|word| language.lexicon().negations.contains(&fold(word)));
        (terms(text, language).into_iter().collect::<BTreeSet<_>>(), is_negated)
    };
    has_same_words(first, second) || (cosine >= SAME_QUESTION && gist(first) == gist(second))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_is_not_the_same_question() {
        let is_same = |other, cosine| {
            is_same_question("How do I cache the release build?", other, cosine, Language::ENGLISH)
        };
        assert!(is_same("how do i cache the release build", 0.0));
        assert!(is_same("How can we cache release builds?", 0.95));
        assert!(!is_same("Why cache the release build?", 0.85));
        assert!(!is_same("How do I cache the dev build?", 0.95));
        assert!(!is_same("How do I not cache the release build?", 0.95));
    }
}
