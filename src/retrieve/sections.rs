//! What an LLM reads: the searches fused by rank, with each hit grown to its section.

use std::collections::BTreeSet;

use super::orders::without_orders;
use super::{Evidence, Excerpt, shortened};
use crate::document::{Kind, Passage, Unit};
use crate::index::{Hit, Snapshot};

const RANKS_FUSED: usize = 30;
/// Rank r counts 1 / (r + this). The usual 60 would bury what only one of two questions finds.
pub(super) const RANK_OFFSET: f32 = 2.0;
/// A section with less than this share of the best one's score is filler.
const LEAST_SHARE: f32 = 0.15;
const MOST_SECTIONS: usize = 12;
/// More found no more answers, and every character is paid for twice.
const MOST_CHARS: usize = 16_000;
/// Of a longer section, only the part around its hits is given.
const SECTION_CHARS: usize = 3500;
/// Unless that would break off a numbered list.
const LIST_CHARS: usize = 7000;

struct Fused {
    /// Its passages that were hit, each with its own score.
    hits: Vec<(Hit, f32)>,
    score: f32,
    /// Whether some search found nothing better.
    is_first: bool,
}

impl Evidence {
    /// Best first.
    pub(crate) fn sections(&self, snapshot: &Snapshot) -> Vec<Excerpt> {
        let fused = self.fused();
        let least = fused.first().map_or(0.0, |best| LEAST_SHARE * best.score);
        let texts: Vec<&str> = self.searches.iter().map(|search| search.query.text.as_str()).collect();
        let key_terms = snapshot.key_terms(&texts.join("\n"));
        let mut wanted: Vec<(usize, &Fused)> = fused
            .iter()
            .enumerate()
            .filter(|(_, section)| section.is_first || section.score >= least)
            .collect();
        // Each side of a comparison has a search of its own, whose best section must not be crowded out.
        wanted.sort_by_key(|(_, section)| !section.is_first);
        let (mut sections, mut left) = (Vec::<(usize, Excerpt)>::new(), MOST_CHARS);
        for (rank, section) in wanted.into_iter().take(MOST_SECTIONS) {
            for (hit, positions) in section.grown() {
                let units: Vec<Unit> =
                    positions.iter().flat_map(|&at| hit.page.passages[at].units.clone()).collect();
                let units: Vec<Unit> = without_orders(&units)
                    .iter()
                    .map(|unit| shortened(unit, &key_terms, SECTION_CHARS))
                    .collect();
                let chars: usize = units.iter().map(Unit::chars).sum();
                let is_known = sections
                    .iter()
                    .any(|(_, known)| known.hit.shares_section_with(&hit) || known.units == units);
                if !is_known && !units.is_empty() && (chars <= left || sections.is_empty()) {
                    left = left.saturating_sub(chars);
                    sections.push((rank, Excerpt { hit, units }));
                }
            }
        }
        sections.sort_by_key(|(rank, _)| *rank);
        sections.into_iter().map(|(_, section)| section).collect()
    }

    fn fused(&self) -> Vec<Fused> {
        let mut sections: Vec<Fused> = Vec::new();
        for search in &self.searches {
            let mut counted = BTreeSet::new();
            for (rank, candidate) in search.ranked().into_iter().take(RANKS_FUSED).enumerate() {
                let (hit, score) = (candidate.excerpt.hit, 1.0 / (rank as f32 + RANK_OFFSET));
                let known = sections.iter().position(|section| section.hits[0].0.shares_section_with(&hit));
                let at = known.unwrap_or(sections.len());
                sections.extend(known.is_none().then(|| Fused {
                    hits: Vec::new(),
                    score: 0.0,
                    is_first: false,
                }));
                let section = &mut sections[at];
                // A long section would win by its many passages alone.
                section.score += if counted.insert(at) { score } else { 0.0 };
                section.is_first |= rank == 0;
                match section.hits.iter_mut().find(|(known, _)| known.position == hit.position) {
                    Some((_, sum)) => *sum += score,
                    None => section.hits.push((hit, score)),
                }
            }
        }
        sections.iter_mut().for_each(|section| section.hits.sort_by(|a, b| b.1.total_cmp(&a.1)));
        sections.sort_by(|a, b| b.score.total_cmp(&a.score));
        sections
    }
}

impl Fused {
    /// The positions of the passages to give. Steps that each have a heading come as several sections.
    fn grown(&self) -> Vec<(Hit, BTreeSet<usize>)> {
        let best = &self.hits[0].0;
        let passages = &best.page.passages;
        if let Some(steps) = steps_around(passages, best.position).filter(|_| self.is_first) {
            let step = |positions: &[usize]| {
                (Hit { position: positions[0], ..best.clone() }, positions.iter().copied().collect())
            };
            return steps.chunk_by(|a, b| passages[*a].section == passages[*b].section).map(step).collect();
        }
        let mut positions = BTreeSet::from([best.position]);
        for position in self.hits.iter().take(2).map(|(hit, _)| hit.position).chain(best.rest_of_section()) {
            if chars(passages, positions.iter().chain([&position]).collect::<BTreeSet<_>>()) > SECTION_CHARS {
                break;
            }
            positions.insert(position);
        }
        let with_lists: BTreeSet<usize> =
            positions.iter().flat_map(|&at| list_around(passages, at)).collect();
        vec![(best.clone(), if chars(passages, &with_lists) <= LIST_CHARS { with_lists } else { positions })]
    }
}

fn chars<'a>(passages: &[Passage], positions: impl IntoIterator<Item = &'a usize>) -> usize {
    positions.into_iter().flat_map(|&at| &passages[at].units).map(Unit::chars).sum()
}

/// The passage, and those that a numbered list carries on from or into.
fn list_around(passages: &[Passage], at: usize) -> std::ops::RangeInclusive<usize> {
    let carries_on = |start: usize| {
        let rest = passages[start..].iter().take_while(|passage| passage.section == passages[at].section);
        let next_step = rest.flat_map(|passage| &passage.units).find_map(|unit| match unit.kind {
            Kind::Item { depth: 0, number } => number,
            _ => None,
        });
        start > 0
            && passages[start - 1].section == passages[at].section
            && next_step.is_some_and(|number| number > 1)
    };
    let first = (0..=at).rev().find(|&start| !carries_on(start)).unwrap_or(0);
    let last =
        (at..passages.len()).find(|&end| end + 1 == passages.len() || !carries_on(end + 1)).unwrap_or(at);
    first..=last
}

/// All of "Step 1", "Step 2" and so on, if the passage is under one of them and they are short enough.
fn steps_around(passages: &[Passage], at: usize) -> Option<Vec<usize>> {
    let label = |passage: &Passage| {
        let (heading, parents) = passage.trail.split_last().filter(|_| passage.provision().is_none())?;
        let (word, rest) = heading.split_at(heading.find(|c: char| c.is_ascii_digit())?);
        let number = rest.split([' ', ':', ')']).next()?.trim_end_matches('.');
        (number.len() == 1 && word.split_whitespace().count() <= 1)
            .then(|| (parents.to_vec(), word.to_owned()))
    };
    let own = label(&passages[at])?;
    let steps: Vec<usize> =
        (0..passages.len()).filter(|&other| label(&passages[other]).as_ref() == Some(&own)).collect();
    Some(steps).filter(|steps| chars(passages, steps) <= LIST_CHARS)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::{Page, Section, cut_into_passages};
    use crate::ingest::markdown_blocks;

    fn passages(sections: &[(&str, &str)]) -> Vec<Passage> {
        let section = |(heading, text): &(&str, &str)| Section {
            trail: vec![heading.to_string()],
            anchor: None,
            blocks: markdown_blocks(text),
        };
        cut_into_passages(&Page { sections: sections.iter().map(section).collect(), ..Page::default() })
    }

    #[test]
    fn a_numbered_list_is_never_broken_off() {
        let long = "Some more words. ".repeat(40);
        let steps: String = (1..=4).map(|n| format!("{n}. {long}\n")).collect();
        let passages = passages(&[("Setup", &format!("{long}\n\n{steps}\n{long}")), ("Other", "2. Two")]);
        assert_eq!(passages.len(), 7);
        assert_eq!([0, 1, 3, 5].map(|at| list_around(&passages, at)), [0..=0, 1..=4, 1..=4, 5..=5]);
    }

    #[test]
    fn steps_with_headings_of_their_own_come_together() {
        let passages =
            passages(&[("About", "a"), ("Step 1: Fetch", "b"), ("Step 2: Run", "c"), ("Version 1.2", "d")]);
        assert_eq!([0, 2, 3].map(|at| steps_around(&passages, at)), [None, Some(vec![1, 2]), None]);
    }
}
