//! Languages: telling them apart, what is known of their words, and what askers read in each.

mod files;
mod folding;
mod language;
mod lexicon;
mod wording;

pub(crate) use folding::fold;
pub(crate) use language::Language;
pub(crate) use wording::{Overrides, Phrase, Wording};
