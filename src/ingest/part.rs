//! One step in a page, as a format gives it.

use crate::document::{Block, Link};

#[derive(Debug, PartialEq)]
pub(super) enum Part {
    Heading {
        level: u8,
        text: String,
        anchor: Option<String>,
    },
    /// The same section goes on at another anchor, such as a PDF's next page.
    Anchor(String),
    Block(Block),
    Link(Link),
}
