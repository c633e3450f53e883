//! Pages, sections and passages: the one shape that every format is read into.
//!
//! All prose here is plain text. Its only markup is the `code span` (see [`inline`]), so `*`, `_`
//! and `[` mean themselves, and whoever writes the text somewhere must escape it.

pub(crate) mod delimited;
pub(crate) mod encoding;
pub(crate) mod inline;
mod link;
mod passage;
mod provenance;
pub(crate) mod provision;
mod sentences;
mod unit;
pub(crate) mod version;
mod window;

use serde::{Deserialize, Serialize};

pub(crate) use link::Link;
pub(crate) use passage::{Passage, cut_into_passages};
pub(crate) use provenance::{PageKind, Provenance, SOLUTION};
pub(crate) use unit::{Kind, Unit, lay_out, plain_text, units_of};
pub(crate) use window::Window;

/// One document, as read from a source.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Page {
    /// Unique in its collection, with `/` as the separator: `reference/profiles.md`.
    pub path: String,
    /// The name of the source that it was read from.
    pub source: String,
    pub title: String,
    /// Where it is published: a whole URL, or a percent-encoded path below the docs URL.
    pub link: Option<String>,
    /// The release that it documents, where the site keeps several.
    pub version: Option<String>,
    pub sections: Vec<Section>,
    pub links: Vec<Link>,
    /// `None` for documentation, which counts as today's.
    pub provenance: Option<Provenance>,
}

/// What stands between one heading and the next.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Section {
    /// The headings that lead here, outermost first, without the page's title.
    pub trail: Vec<String>,
    /// The URL fragment of the heading, without `#` and not yet percent-encoded.
    pub anchor: Option<String>,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Block {
    Paragraph(String),
    /// A list item's first paragraph. `depth` starts at 0, and only ordered lists have a `number`.
    Item {
        depth: u8,
        number: Option<u32>,
        text: String,
    },
    /// A label for the block after it: a defined term, an option's name, a tab or an admonition.
    Term(String),
    Code {
        language: String,
        text: String,
    },
    /// `header` is empty when the table has none.
    Table {
        header: Vec<String>,
        rows: Vec<Vec<String>>,
    },
}
