//! A solved thread, from wherever it comes, becomes a page of its problem and its solution.

mod anonymity;
mod choosing;

use super::markdown_blocks;
use crate::document::{Block, Page, Provenance, Section};
use crate::message::without_middle;
pub(crate) use anonymity::anonymous;
pub(crate) use choosing::{Chosen, Post, choose};

/// Of a problem and of a solution. Longer ones are mostly logs, and lose their middle.
const PART_CHARS: usize = 4000;

/// The texts are Markdown that has been made [`anonymous`]. The caller gives the page its path and its link.
pub(crate) fn page(title: &str, problem: &[&str], solution: &[&str], provenance: Provenance) -> Page {
    // It stands in every citation, where no link of a stranger's may.
    let words =
        title.split_whitespace().filter(|word| !regex!(r"(?i)://|^www\.|\w\.[a-z]{2,3}/").is_match(word));
    let title = words.collect::<Vec<_>>().join(" ");
    let section = |heading: &str, texts: &[&str]| {
        let share = PART_CHARS / texts.len().max(1);
        let mut blocks: Vec<Block> =
            texts.iter().flat_map(|text| markdown_blocks(&without_middle(text, share))).collect();
        // A post may be a title and a screenshot, and must still be found.
        if blocks.is_empty() {
            blocks.push(Block::Paragraph(title.clone()));
        }
        Section { trail: vec![heading.to_owned()], anchor: None, blocks }
    };
    let sections = vec![section("Problem", problem), section("Solution", solution)];
    Page { title, sections, provenance: Some(provenance), ..Page::default() }
}
