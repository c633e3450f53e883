//! Sums up a quotation as the signals that a calibration weighs.

use super::Evidence;
use super::question::Kind;
use super::quote::Cut;
use super::study::Studied;
use crate::confidence::{Signals, log_odds, signals};
use crate::document::plain_text;
use crate::index::{KeyTerms, Snapshot};
use crate::models::Models;

pub(super) fn of(
    snapshot: &Snapshot,
    models: &Models,
    evidence: &Evidence,
    key_terms: &KeyTerms,
    passages: &[Studied],
    cuts: &[Cut],
) -> anyhow::Result<Signals> {
    let (question, Some(best)) = (&evidence.question, passages.first()) else { return Ok(Signals::new()) };
    let Some(window) = best.windows.iter().max_by(|a, b| a.chance.total_cmp(&b.chance)) else {
        return Ok(Signals::new());
    };
    let texts: Vec<String> = cuts
        .iter()
        .map(|cut| {
            format!("{}\n{}", cut.passage.excerpt.hit.topic(), plain_text(&cut.select().collect::<Vec<_>>()))
        })
        .collect();
    let closely = [best.text_of(&window.window)];
    let rerank_window = models
        .reranker
        .as_ref()
        .map(|reranker| reranker.score(&question.text, &closely))
        .transpose()?
        .map(|logits| logits[0]);
    let in_own_words = |value: f32| (!question.is_foreign).then_some(value);
    let flag = |is_so: bool| Some(f32::from(is_so));
    let reader = cuts.iter().filter_map(|cut| cut.passage.span).map(|(margin, _)| margin).reduce(f32::max);
    Ok(signals([
        ("rerank", best.candidate.rerank),
        ("rerank_window", rerank_window),
        ("cosine", Some(best.excerpt.hit.cosine)),
        ("lead", Some(best.excerpt.hit.lead)),
        ("lead_window", Some(window.likeness)),
        ("focus", Some(log_odds(cuts.iter().map(Cut::chance).sum::<f32>().into()))),
        ("focus_top", Some(log_odds(best.chance.into()))),
        ("coverage", in_own_words(key_terms.coverage(&texts.join("\n")))),
        ("coverage_window", in_own_words(window.coverage)),
        ("coverage_keywords", in_own_words(best.candidate.keywords)),
        ("unknown", in_own_words(key_terms.share(|term| snapshot.frequency(term) == 0))),
        ("unknown_name", flag(question.unknown_words.iter().any(|word| word.contains(char::is_uppercase)))),
        ("reader", reader),
        ("reader_top", best.span.map(|(margin, _)| margin)),
        ("bearing", best.bearing.map(|inference| inference.support)),
        ("bearing_opposed", best.bearing.map(|inference| inference.opposition)),
        ("kind_how_to", flag(question.kind == Kind::HowTo)),
        ("kind_yes_no", flag(question.kind == Kind::YesNo)),
        ("named", flag(best.candidate.is_named)),
    ]))
}
