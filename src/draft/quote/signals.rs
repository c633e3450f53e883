//! Sums up a quotation as the signals that a calibration weighs.

use super::Selection;
use super::select::ScoredPassage;
use crate::confidence::{Signals, log_odds, signals};
use crate::document::plain_text;
use crate::index::{KeyTerms, Snapshot, terms};
use crate::models::Models;
use crate::retrieve::{Excerpt, Kind, Ranking};

const MOST_TERMS_OF_ART: usize = 3;

pub(super) fn of(
    snapshot: &Snapshot,
    models: &Models,
    ranking: &Ranking,
    key_terms: &KeyTerms,
    passages: &[ScoredPassage],
    selections: &[Selection],
) -> Signals {
    let (question, Some(best)) = (&ranking.question, passages.first()) else { return Signals::new() };
    let Some(window) = best.windows.iter().max_by(|a, b| a.chance.total_cmp(&b.chance)) else {
        return Signals::new();
    };
    let texts: Vec<String> = selections
        .iter()
        .map(|selection| {
            Excerpt { hit: selection.passage.excerpt.hit.clone(), units: selection.units().collect() }
                .with_topic()
        })
        .collect();
    let likeliest_words = plain_text(&window.window.select(&best.excerpt.units));
    let (language, found) = (snapshot.language, terms(&best.excerpt.with_topic(), snapshot.language));
    let flag = |is_so: bool| Some(f32::from(is_so));
    let focus = log_odds(selections.iter().map(Selection::chance).sum::<f32>().into());
    // If those that were read all fell behind, that is bad news, which an absent signal would hide.
    let read =
        passages.iter().find(|passage| passage.span.is_some() || passage.inference.is_some()).unwrap_or(best);
    let reader = read.span.map(|(margin, _)| margin);
    // The reader learned from encyclopaedias. It decides well there, and rejects good passages about code.
    let is_prose = reader.is_some()
        && passages
            .iter()
            .flat_map(|passage| &passage.excerpt.units)
            .all(|unit| !unit.is_code() && !unit.text.contains('`'));
    let in_prose = |value: f32| reader.map(|_| if is_prose { value } else { 0.0 });
    signals([
        ("focus", Some(focus)),
        ("focus_in_prose", in_prose(focus)),
        ("rerank", best.candidate.rerank),
        ("cosine", Some(best.excerpt.hit.cosine)),
        ("likeness", models.matcher.as_ref().map(|_| window.similarity)),
        ("bearing", read.inference.map(|inference| inference.support)),
        ("bearing_against", read.inference.map(|inference| inference.opposition)),
        ("reader", reader),
        ("reader_at_worst", passages.iter().filter_map(|passage| Some(passage.span?.0)).reduce(f32::min)),
        ("reader_in_prose", reader.and_then(in_prose)),
        ("coverage", Some(key_terms.coverage(&texts.join("\n")))),
        (
            "coverage_in_one_place",
            Some(key_terms.coverage_under(&best.excerpt.hit.topic(), &likeliest_words)),
        ),
        (
            "coverage_of_names",
            flag(question.names().all(|name| terms(name, language).iter().all(|term| found.contains(term)))),
        ),
        ("unknown_name", flag(question.unknown_words.iter().any(|word| word.contains(char::is_uppercase)))),
        ("kind_how_to", flag(question.kind == Kind::HowTo)),
        ("kind_yes_no", flag(question.kind == Kind::YesNo)),
        (
            "kind_law",
            flag(ranking.candidates.iter().any(|found| found.excerpt.hit.passage().provision().is_some())),
        ),
        ("kind_terms_of_art", Some(question.terms_of_art.len().min(MOST_TERMS_OF_ART) as f32)),
        ("kind_prose", in_prose(1.0)),
    ])
}
