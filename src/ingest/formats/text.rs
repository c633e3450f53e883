//! Plain text.

use super::tidy;
use crate::document::Block;
use crate::ingest::outline::{Outline, Part};

pub(crate) fn read(text: &str) -> Outline {
    let lines: Vec<&str> = text.lines().collect();
    let paragraphs = lines.split(|line| line.trim().is_empty()).filter(|lines| !lines.is_empty());
    Outline {
        title: None,
        parts: paragraphs.map(|lines| Part::Block(Block::Paragraph(tidy(&lines.join(" "))))).collect(),
    }
}
