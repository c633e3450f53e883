//! Finds the threads and staff answers on a message. Whichever part matches, it is the solution that answers.

use super::links::without_unknown_links;
use super::sections::RANK_OFFSET;
use super::{Evidence, Excerpt, Search, gives_orders, shortened, without_orders};
use crate::document::{Kind, SOLUTION, Unit};
use crate::index::{Hit, Snapshot, StoredPage};

/// One counts if it is as near as the documents' passage of this rank.
const RIVAL_RANK: usize = 10;
/// Cosines that differ by less don't tell which thread is nearer.
const AS_NEAR: f32 = 0.02;
const MOST_CASES: usize = 4;
/// A problem only has to show whether the case is the same.
const PROBLEM_CHARS: usize = 900;
const SOLUTION_CHARS: usize = 3500;

/// Each of its candidates is one case, at the opening of its solution.
pub(crate) struct Solved(Evidence);

impl Evidence {
    /// The documents' sections, and then the solved cases.
    pub(crate) fn for_an_llm(&self, snapshot: &Snapshot) -> anyhow::Result<Vec<Excerpt>> {
        let cases = self.solved(snapshot)?.map(|solved| solved.cases(snapshot));
        Ok([self.sections(snapshot), cases.unwrap_or_default()].concat())
    }

    /// The same searches, among the snapshot's threads and staff answers.
    pub(crate) fn solved(&self, snapshot: &Snapshot) -> anyhow::Result<Option<Solved>> {
        let Some(cases) = snapshot.solved_cases() else { return Ok(None) };
        let again = |search: &Search| {
            let mut found = Search::with_probe(&cases, &search.query, search.probe.clone())?;
            let mut rivals: Vec<f32> =
                search.candidates.iter().map(|rival| rival.excerpt.hit.z_score).collect();
            rivals.sort_by(|a, b| b.total_cmp(a));
            let (ranked, least) = (found.ranked(), rivals.get(RIVAL_RANK - 1).or(rivals.last()));
            found.candidates.clear();
            for mut candidate in ranked {
                let hit = &candidate.excerpt.hit;
                let is_near =
                    least.is_none_or(|least| hit.z_score >= *least) || found.probe.is_near(hit.cosine);
                let is_known =
                    found.candidates.iter().any(|known| known.excerpt.hit.page.path == hit.page.path);
                let solution = hit.page.passages.iter().position(|passage| passage.section == SOLUTION);
                if let Some(position) =
                    solution.filter(|_| is_near && !is_known && !gives_orders(&hit.page.title))
                {
                    candidate.excerpt = Excerpt::of(Hit { position, ..hit.clone() });
                    found
                        .candidates
                        .extend(Some(candidate).filter(|candidate| !candidate.excerpt.units.is_empty()));
                }
            }
            anyhow::Ok(found)
        };
        Ok(Some(Solved(Evidence {
            searches: self.searches.iter().map(again).collect::<anyhow::Result<_>>()?,
        })))
    }
}

impl Solved {
    /// For quoting. A staff answer is shown in its own way.
    pub(crate) fn threads(mut self) -> Evidence {
        self.0.retain(|hit| hit.page.is_thread());
        // Nobody reads a quotation's rivals to find that a newer one says otherwise.
        for search in &mut self.0.searches {
            let standing = |hit: &Hit| (hit.page.provenance.map(|provenance| provenance.date), hit.cosine);
            let all: Vec<_> =
                search.candidates.iter().map(|candidate| standing(&candidate.excerpt.hit)).collect();
            let nearest = all.iter().map(|(_, cosine)| *cosine).fold(f32::MIN, f32::max) - AS_NEAR;
            let newest =
                all.iter().filter(|(_, cosine)| *cosine >= nearest).map(|(date, _)| *date).max().flatten();
            search.candidates.retain(|candidate| {
                let (date, cosine) = standing(&candidate.excerpt.hit);
                cosine < nearest || date == newest
            });
        }
        self.0
    }

    /// The best few, whole, as an LLM reads them. Staff come first.
    pub(crate) fn cases(&self, snapshot: &Snapshot) -> Vec<Excerpt> {
        let mut fused: Vec<(Hit, f32)> = Vec::new();
        for (rank, candidate) in
            self.0.searches.iter().flat_map(|search| search.ranked().into_iter().enumerate())
        {
            let (hit, score) = (candidate.excerpt.hit, 1.0 / (rank as f32 + RANK_OFFSET));
            match fused.iter_mut().find(|(known, _)| known.is_same_passage(&hit)) {
                Some((_, sum)) => *sum += score,
                None => fused.push((hit, score)),
            }
        }
        fused.sort_by(|a, b| b.1.total_cmp(&a.1));
        fused.truncate(MOST_CASES);
        fused.sort_by_key(|(hit, _)| hit.page.is_thread());
        let key_terms = snapshot.key_terms(&self.0.searches[0].query.text);
        let part = |page: &StoredPage, section: usize, most: usize| {
            let passages = || page.passages.iter().filter(|passage| passage.section == section);
            let label =
                passages().take(1).map(|first| Unit { kind: Kind::Term, text: first.trail.concat() + ":" });
            let mut chars = 0;
            let units = without_orders(&page.units_of(section))
                .into_iter()
                .map(|unit| shortened(&unit, &key_terms, most / 2));
            let units = units.take_while(|unit| {
                let is_begun_in_time = chars < most;
                chars += unit.chars();
                is_begun_in_time
            });
            label.chain(units).collect::<Vec<_>>()
        };
        let whole = |(hit, _): (Hit, f32)| {
            let units =
                [part(&hit.page, 0, PROBLEM_CHARS), part(&hit.page, SOLUTION, SOLUTION_CHARS)].concat();
            Excerpt { hit, units }.without_strangers_links(snapshot)
        };
        fused.into_iter().map(whole).collect()
    }
}

impl Excerpt {
    /// All of the solution of the thread that this is from.
    pub(crate) fn solution(self, snapshot: &Snapshot) -> Self {
        Self { units: without_orders(&self.hit.page.units_of(SOLUTION)), ..self }
            .without_strangers_links(snapshot)
    }

    pub(crate) fn without_strangers_links(mut self, snapshot: &Snapshot) -> Self {
        if self.hit.page.is_thread() {
            self.units = self.units.into_iter().map(|unit| without_unknown_links(unit, snapshot)).collect();
        }
        self
    }
}
