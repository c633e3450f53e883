//! Cuts sections into passages, the pieces that are embedded and searched.

use serde::{Deserialize, Serialize};

use super::{Kind, Page, Unit, plain_text, units_of};

/// With its headings, a passage this long fits the default embedder's 256 tokens.
const TARGET_CHARS: usize = 700;
/// A longer unit, such as a whole settings file, is cut into pieces of half this.
const LONGEST_UNIT_CHARS: usize = 2000;

/// Consecutive units of one section.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Passage {
    /// The position of its section in the page.
    pub section: usize,
    pub trail: Vec<String>,
    pub anchor: Option<String>,
    pub units: Vec<Unit>,
}

impl Passage {
    pub(crate) fn plain_text(&self) -> String {
        plain_text(&self.units)
    }

    /// The number of the provision that it belongs to, if it is part of a law.
    pub(crate) fn provision(&self) -> Option<String> {
        super::provision::headed(self.trail.last()?)
    }
}

pub(crate) fn cut_into_passages(page: &Page) -> Vec<Passage> {
    let mut passages = Vec::new();
    for (position, section) in page.sections.iter().enumerate() {
        let units = bounded(units_of(&section.blocks));
        let mut rest = units.as_slice();
        while !rest.is_empty() {
            let (taken, remainder) = rest.split_at(best_cut(rest));
            passages.push(Passage {
                section: position,
                trail: section.trail.clone(),
                anchor: section.anchor.clone(),
                units: taken.to_vec(),
            });
            rest = remainder;
        }
    }
    passages
}

/// Each piece of a code block gets the sentence that introduces it, without which it says little.
fn bounded(units: Vec<Unit>) -> Vec<Unit> {
    let mut bounded: Vec<Unit> = Vec::with_capacity(units.len());
    for unit in units {
        let is_lead = |last: &&Unit| unit.is_code() && !last.is_code() && last.chars() <= TARGET_CHARS / 2;
        let lead = bounded.last().filter(is_lead).map(|last| Unit { kind: Kind::Paragraph, ..last.clone() });
        for (position, piece) in in_pieces(unit).into_iter().enumerate() {
            bounded.extend(lead.clone().filter(|_| position > 0));
            bounded.push(piece);
        }
    }
    bounded
}

/// Cuts between lines where it can, and otherwise between words.
fn in_pieces(unit: Unit) -> Vec<Unit> {
    if unit.chars() <= LONGEST_UNIT_CHARS {
        return vec![unit];
    }
    let (mut pieces, mut rest) = (Vec::new(), unit.text.as_str());
    while !rest.is_empty() {
        let end = rest.char_indices().nth(LONGEST_UNIT_CHARS / 2).map_or(rest.len(), |(limit, _)| {
            let after = |gap: &str| rest[..limit].rfind(gap).map(|at| at + gap.len());
            ["\n\n", "\n", " "].into_iter().filter_map(after).find(|end| *end > limit / 2).unwrap_or(limit)
        });
        let kind = if pieces.is_empty() || unit.is_code() { unit.kind.clone() } else { Kind::Sentence };
        pieces.push(Unit { kind, text: rest[..end].trim_end().trim_start_matches('\n').to_owned() });
        rest = &rest[end..];
    }
    pieces.retain(|piece| !piece.text.is_empty());
    pieces
}

/// How many units the next passage takes: near the target, at the most natural break.
fn best_cut(units: &[Unit]) -> usize {
    let mut best = (f32::INFINITY, units.len());
    let mut chars = 0;
    for (at, unit) in units.iter().enumerate() {
        chars += unit.chars() + 1;
        let fill = chars as f32 / TARGET_CHARS as f32;
        let misfit = if fill > 1.0 { 2.0 * (fill - 1.0) } else { 1.0 - fill };
        let cost = misfit + units.get(at + 1).map_or(-0.6, |next| break_cost(unit, next));
        if cost < best.0 {
            best = (cost, at + 1);
        }
        if fill > 2.0 && best.0.is_finite() {
            break;
        }
    }
    best.1
}

fn break_cost(unit: &Unit, next: &Unit) -> f32 {
    match next.kind {
        Kind::Code { .. } if !unit.is_code() => f32::INFINITY,
        _ if unit.introduces(next) => 3.0,
        Kind::Term | Kind::Heading => -0.3,
        Kind::Paragraph => 0.0,
        Kind::Item { depth: 0, .. } | Kind::Row => 0.2,
        Kind::Item { .. } | Kind::Code { .. } => 0.4,
        Kind::Sentence => 0.6,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::document::{Block, Section};

    fn cut(blocks: Vec<Block>) -> Vec<Passage> {
        let section = Section { trail: vec!["Limits".into()], anchor: None, blocks };
        cut_into_passages(&Page { sections: vec![section], ..Page::default() })
    }

    #[test]
    fn a_long_fence_stays_whole_and_with_its_introduction() {
        let code = "let x = 1;\n".repeat(150).trim().to_owned();
        let passages = cut(vec![
            Block::Paragraph("Some background. ".repeat(40) + "Write it like this."),
            Block::Code { language: "rust".into(), text: code.clone() },
        ]);
        let [.., introduction, fence] = &passages.last().unwrap().units[..] else {
            panic!("the fence stands alone")
        };
        assert_eq!((introduction.text.as_str(), &fence.text), ("Write it like this.", &code));
    }

    #[test]
    fn no_block_makes_a_passage_of_any_length() {
        let code = |text: String| Block::Code { language: "json".into(), text };
        let lines = cut(vec![code("\"key\": 12345,\n".repeat(3000))]);
        assert!(
            lines
                .iter()
                .flat_map(|passage| &passage.units)
                .all(|unit| unit.is_code() && unit.text.ends_with(','))
        );
        let unbroken = cut(vec![code("é".repeat(40_000)), Block::Paragraph("word ".repeat(9000))]);
        assert!(
            lines
                .iter()
                .chain(&unbroken)
                .all(|passage| passage.plain_text().chars().count() <= LONGEST_UNIT_CHARS + 2)
        );
    }

    #[test]
    fn every_piece_of_a_long_table_names_its_columns_and_heading() {
        let rows = (1..=80).map(|n| vec![format!("plan-{n}"), format!("{}", n * 10)]).collect();
        let passages = cut(vec![Block::Table { header: vec!["Plan".into(), "Maximum".into()], rows }]);
        assert!(passages.len() > 1);
        assert!(passages.iter().all(|passage| passage.trail == ["Limits"]));
        assert!(passages.last().unwrap().plain_text().contains("- Plan: plan-75; Maximum: 750\n"));
    }

    fn any_block() -> impl Strategy<Value = Block> {
        let text = || prop_oneof!["[a-cA-C1 .:!`\"é。\n]{0,1500}", "\\PC{0,80}"];
        prop_oneof![
            text().prop_map(Block::Paragraph),
            text().prop_map(Block::Term),
            text().prop_map(|text| Block::Item { depth: 1, number: None, text }),
            text().prop_map(|text| Block::Code { language: String::new(), text }),
            text().prop_map(|cell| Block::Table { header: Vec::new(), rows: vec![vec![cell]] }),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn cutting_loses_no_text(blocks in prop::collection::vec(any_block(), 0..8)) {
            let written: String = blocks.iter().map(|block| match block {
                Block::Paragraph(text) | Block::Term(text) | Block::Item { text, .. } | Block::Code { text, .. } => text.as_str(),
                Block::Table { rows, .. } => rows[0][0].as_str(),
            }).collect();
            let kept: String = cut(blocks).into_iter().flat_map(|passage| passage.units).map(|unit| unit.text).collect();
            let visible = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(visible(&kept), visible(&written));
        }
    }
}
