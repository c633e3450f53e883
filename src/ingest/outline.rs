//! What every format is read into first: headings and blocks, in the order they were written.

use std::sync::LazyLock;

use anyhow::ensure;
use regex::Regex;

use crate::document::{Block, Page, Section};

#[derive(Debug, Default)]
pub(super) struct Outline {
    /// A title from outside the text, such as front matter.
    pub title: Option<String>,
    pub parts: Vec<Part>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Part {
    Heading { level: u8, text: String, anchor: Option<String> },
    Block(Block),
}

impl Outline {
    /// Groups the blocks under their headings. The page has no link yet.
    pub(super) fn into_page(mut self, path: &str) -> anyhow::Result<Page> {
        let title = self.take_opening_heading().or(self.title).unwrap_or_else(|| title_from_name(path));
        let mut open: Vec<(u8, String, Option<String>)> = Vec::new();
        let mut sections = vec![Section::default()];
        for part in self.parts {
            match part {
                Part::Block(block) => sections.last_mut().expect("it starts with one").blocks.push(block),
                Part::Heading { level, text, anchor } => {
                    open.retain(|(outer, ..)| *outer < level);
                    open.push((level, space_after_number(&text), anchor));
                    sections.push(Section {
                        trail: open
                            .iter()
                            .map(|(_, text, _)| text.clone())
                            .filter(|text| !text.is_empty())
                            .collect(),
                        anchor: open.iter().rev().find_map(|(.., anchor)| anchor.clone()),
                        blocks: Vec::new(),
                    });
                }
            }
        }
        sections.retain(|section| !section.blocks.is_empty());
        ensure!(!sections.is_empty(), "it holds no text besides headings and links");
        Ok(Page { path: path.to_owned(), title, sections, ..Page::default() })
    }

    /// The first heading is the title if it is of the first level, or opens a page that has no other title.
    fn take_opening_heading(&mut self) -> Option<String> {
        let mut levels = self.parts.iter().enumerate().filter_map(|(at, part)| match part {
            Part::Heading { level, text, .. } if !text.is_empty() => Some((at, *level, text)),
            _ => None,
        });
        let (at, level, text) = levels.next()?;
        let stands_alone = levels.all(|(_, other, _)| other > level);
        let is_title = match &self.title {
            Some(title) => title == text || (level == 1 && stands_alone),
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
    let is_index = ["index", "readme"].contains(&stem.to_lowercase().as_str());
    names.next().filter(|_| is_index).unwrap_or(stem).replace(['-', '_'], " ")
}

/// Laws are often published with the number run into the name: `§ 1-1.Scope`.
fn space_after_number(heading: &str) -> String {
    static RUN_TOGETHER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(§[^.]{1,12}\.)([^\s\d])").expect("the pattern is valid"));
    RUN_TOGETHER.replace(heading, "$1 $2").into_owned()
}
