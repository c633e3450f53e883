//! Applies grounding's reviews to an LLM's draft: removes what is unfounded and mends the markers.

use crate::answer::{Draft, Excerpt, Statement, gives_orders};
use crate::document::{Kind, Unit};
use crate::grounding::{Grounder, Premise, Review};

pub(super) struct Grounded {
    /// `None` if the first real statement went, since what follows it only adds to it.
    pub draft: Option<Draft>,
    pub removed: Vec<String>,
    /// The mean probability that a kept statement is supported.
    pub support: Option<f64>,
}

pub(super) fn premise(excerpt: &Excerpt) -> Premise<'_> {
    Premise { heading: excerpt.hit.topic(), units: &excerpt.units }
}

pub(super) fn ground(grounder: &Grounder, draft: Draft, question: &str) -> anyhow::Result<Grounded> {
    let premises: Vec<_> = draft.sources.iter().map(premise).collect();
    let reviews = review(grounder, &draft.statements, &premises, question)?;
    let Applied { statements, removed, has_lost_its_point } = apply(draft.statements, &reviews);
    let supports = reviews
        .iter()
        .filter_map(|review| if let Review::Kept { support, .. } = review { *support } else { None });
    let supports: Vec<f64> = supports.collect();
    Ok(Grounded {
        draft: (!has_lost_its_point)
            .then(|| Draft { statements, sources: draft.sources }.with_cited_sources_only()),
        removed,
        support: (!supports.is_empty()).then(|| supports.iter().sum::<f64>() / supports.len() as f64),
    })
}

pub(super) fn review(
    grounder: &Grounder,
    statements: &[Statement],
    premises: &[Premise],
    question: &str,
) -> anyhow::Result<Vec<Review>> {
    let units: Vec<&Unit> = statements.iter().map(|statement| &statement.unit).collect();
    let mut reviews = grounder.review(&units, premises, question)?;
    for (review, unit) in reviews.iter_mut().zip(units) {
        if gives_orders(&unit.text) {
            *review = Review::Removed;
        }
    }
    Ok(reviews)
}

pub(super) struct Applied {
    statements: Vec<Statement>,
    pub removed: Vec<String>,
    has_lost_its_point: bool,
}

pub(super) fn apply(statements: Vec<Statement>, reviews: &[Review]) -> Applied {
    let (mut kept, mut removed) = (Vec::<Statement>::new(), Vec::new());
    let mut first_survived = None;
    let mut vacant_opening: Option<Kind> = None;
    for (mut statement, review) in statements.into_iter().zip(reviews) {
        let removed_before = removed.len();
        match review {
            Review::LeadIn => {}
            Review::Kept { passages, .. } => mend_markers(&mut statement.citations, passages),
            Review::Removed => removed.push(std::mem::take(&mut statement.unit.text)),
            Review::Code { unfounded } => removed.extend(take_lines(&mut statement.unit.text, unfounded)),
        }
        // "Run this:" says nothing by itself, so the point of the answer is in what follows.
        let is_introduction = statement.unit.text.ends_with(':');
        if *review != Review::LeadIn && !is_introduction {
            first_survived.get_or_insert(removed.len() == removed_before);
        }
        let unit = &mut statement.unit;
        if unit.text.trim().is_empty() {
            if unit.kind != Kind::Sentence && !unit.is_code() {
                vacant_opening = Some(unit.kind.clone());
            }
            continue;
        }
        if let Some(opening) = vacant_opening.take().filter(|_| unit.kind == Kind::Sentence) {
            unit.kind = opening;
        }
        kept.push(statement);
    }
    if !removed.is_empty() {
        drop_empty_introductions(&mut kept);
    }
    Applied { statements: kept, removed, has_lost_its_point: first_survived != Some(true) }
}

/// Keeps the markers of passages that back the statement, and failing those cites the one that backs it best.
fn mend_markers(citations: &mut Vec<usize>, backing: &[usize]) {
    if let Some(best) = backing.first() {
        citations.retain(|number| backing.contains(&(number - 1)));
        citations.extend(citations.is_empty().then_some(best + 1));
    }
}

fn take_lines(code: &mut String, positions: &[usize]) -> Vec<String> {
    let (taken, left): (Vec<_>, Vec<_>) =
        code.lines().enumerate().partition(|(at, _)| positions.contains(at));
    let taken = taken.into_iter().map(|(_, line)| line.trim().to_owned()).collect();
    *code = left.into_iter().map(|(_, line)| line).collect::<Vec<_>>().join("\n");
    taken
}

fn drop_empty_introductions(statements: &mut Vec<Statement>) {
    for at in (0..statements.len()).rev() {
        let is_followed = statements
            .get(at + 1)
            .is_some_and(|next| !matches!(next.unit.kind, Kind::Paragraph | Kind::Sentence));
        let unit = &statements[at].unit;
        if !unit.is_code() && unit.text.ends_with(':') && !is_followed {
            statements.remove(at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::answer::read_statements;

    fn backed_by(passages: &[usize]) -> Review {
        Review::Kept { passages: passages.to_vec(), support: None }
    }

    fn applied(written: &str, reviews: &[Review]) -> Option<String> {
        let Applied { statements, has_lost_its_point, .. } =
            apply(read_statements(written, &vec![String::new(); 3]), reviews);
        (!has_lost_its_point).then(|| Draft { statements, sources: Vec::new() }.text())
    }

    #[test]
    fn a_missing_marker_is_added_and_a_wrong_one_corrected() {
        let reviews = [backed_by(&[1]), backed_by(&[2]), backed_by(&[0, 1]), backed_by(&[])];
        assert_eq!(
            applied("Red. Green [1]. Blue [2][3]. Pink [3].", &reviews).unwrap(),
            "Red. [2] Green. [3] Blue. [2] Pink. [3]"
        );
    }

    #[test]
    fn a_removal_leaves_whole_paragraphs_and_no_dangling_introduction() {
        let reviews = [
            backed_by(&[]),
            Review::Removed,
            backed_by(&[]),
            Review::LeadIn,
            Review::Code { unfounded: vec![0] },
        ];
        assert_eq!(
            applied("Red.\n\nGreen. Blue. For example:\n```\npaint --pink\n```", &reviews).unwrap(),
            "Red.\n\nBlue."
        );
    }

    #[test]
    fn nothing_is_left_of_an_answer_whose_first_real_statement_goes() {
        assert_eq!(applied("Yes. Red. Green.", &[Review::LeadIn, Review::Removed, backed_by(&[0])]), None);
        assert_eq!(
            applied(
                "Paint it:\n```\nmix\npaint --pink\n```",
                &[backed_by(&[0]), Review::Code { unfounded: vec![1] }]
            ),
            None
        );
        assert_eq!(applied("Yes.", &[Review::LeadIn]), None);
    }
}
