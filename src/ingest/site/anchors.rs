//! The ids that each generator gives to headings.

use std::collections::HashMap;

use super::Generator;

/// Hands out the anchors of one page, in order.
pub(crate) struct Anchors {
    repeats: HashMap<String, usize>,
}

impl Anchors {
    pub(crate) fn new(_generator: Generator) -> Self {
        Self { repeats: HashMap::new() }
    }

    pub(crate) fn next(&mut self, heading: &str) -> String {
        let kept = |c: &char| c.is_alphanumeric() || "-_ ".contains(*c);
        let slug = heading.trim().to_lowercase().chars().filter(kept).collect::<String>().replace(' ', "-");
        let repeats = self.repeats.entry(slug.clone()).and_modify(|count| *count += 1).or_default();
        if *repeats == 0 { slug } else { format!("{slug}-{repeats}") }
    }
}
