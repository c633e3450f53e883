//! What every format is read into first: headings and blocks, in the order they were written.

use anyhow::ensure;

use super::laws;
use super::part::Part;
use crate::document::inline::{shortened, without_backticks};
use crate::document::{Block, Page, Section};

/// Headings and anchors are copied into every passage below them.
const LONGEST_HEADING_CHARS: usize = 400;
const LONGEST_ANCHOR_BYTES: usize = 1000;

/// Why a file that is in good order gives no page.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct NoPage(pub &'static str);

#[derive(Debug, Default)]
pub(super) struct Outline {
    /// A title from outside the text, such as front matter.
    pub title: Option<String>,
    pub parts: Vec<Part>,
}

impl Outline {
    /// Groups the blocks under their headings. The page has no link yet.
    pub(super) fn into_page(mut self, path: &str) -> anyhow::Result<Page> {
        for part in &mut self.parts {
            match part {
                Part::Heading { text, .. } if text.chars().nth(LONGEST_HEADING_CHARS).is_some() => {
                    *part = Part::Block(Block::Paragraph(std::mem::take(text)))
                }
                Part::Heading { anchor, .. } => drop(anchor.take_if(|id| id.len() > LONGEST_ANCHOR_BYTES)),
                _ => {}
            }
        }
        laws::mark_articles(&mut self.parts);
        let title = self.take_opening_heading().or(self.title).unwrap_or_else(|| title_from_name(path));
        let title = shortened(&title, LONGEST_HEADING_CHARS);
        let mut place = None;
        let mut open: Vec<(u8, String, Option<String>)> = Vec::new();
        let mut sections = vec![Section::default()];
        let mut links = Vec::new();
        for part in self.parts {
            match part {
                Part::Link(link) => links.push(link),
                Part::Block(block) => sections.last_mut().expect("it starts with one").blocks.push(block),
                Part::Anchor(anchor) => {
                    place = Some(anchor);
                    let trail = sections.last().map(|section| section.trail.clone()).unwrap_or_default();
                    sections.push(Section { trail, anchor: place.clone(), blocks: Vec::new() });
                }
                Part::Heading { level, text, anchor } => {
                    open.retain(|(outer, ..)| *outer < level);
                    open.push((level, shortened(&text, LONGEST_HEADING_CHARS), anchor));
                    sections.push(Section {
                        trail: open.iter().map(|(_, text, _)| text.clone()).collect(),
                        anchor: open.iter().rev().find_map(|(.., anchor)| anchor.clone()).or(place.clone()),
                        blocks: Vec::new(),
                    });
                }
            }
        }
        sections.retain(|section| !section.blocks.is_empty());
        ensure!(!sections.is_empty(), NoPage("it holds no text besides headings and links"));
        Ok(Page { path: path.to_owned(), title, sections, links, ..Page::default() })
    }

    /// The first heading is the title if it is of the first level, or opens a page that has no other title.
    fn take_opening_heading(&mut self) -> Option<String> {
        let mut levels = self.parts.iter().enumerate().filter_map(|(at, part)| match part {
            Part::Heading { level, text, .. } if !text.is_empty() => Some((at, *level, text)),
            _ => None,
        });
        let (at, level, text) = levels.next()?;
        if laws::heading_level(text).is_some() && level > 1 {
            return None;
        }
        let stands_alone = levels.all(|(_, other, _)| other > level);
        let is_title = match &self.title {
            Some(title) => {
                without_backticks(title) == without_backticks(text) || (level == 1 && stands_alone)
            }
            None => (level == 1 && (at == 0 || stands_alone)) || (at == 0 && stands_alone),
        };
        let title = is_title.then(|| text.clone())?;
        self.parts.remove(at);
        Some(title)
    }
}

fn title_from_name(path: &str) -> String {
    let mut names = path.rsplit('/').filter(|name| !name.is_empty());
    let file = names.next().unwrap_or(path);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let is_index = ["index", "_index", "readme"].contains(&stem.to_lowercase().as_str());
    names.next().filter(|_| is_index).unwrap_or(stem).replace(['-', '_'], " ")
}
