//! The few settings that are needed from front matter and from mkdocs.yml.

use std::collections::HashMap;

use yaml_rust2::parser::{Event, Parser};

/// The top-level keys that have a single value, up to the first mistake.
///
/// It reads events and builds no tree, so aliases can't multiply and Python's tags do no harm.
pub(super) fn top_level(text: &str) -> HashMap<String, String> {
    let mut values = HashMap::new();
    let mut parser = Parser::new_from_str(text);
    let (mut depth, mut key) = (0_usize, None);
    while let Ok((event, _)) = parser.next_token() {
        match event {
            Event::StreamEnd => break,
            Event::MappingStart(..) | Event::SequenceStart(..) => (depth, key) = (depth + 1, None),
            Event::MappingEnd | Event::SequenceEnd => depth = depth.saturating_sub(1),
            Event::Alias(_) => key = None,
            Event::Scalar(scalar, ..) if depth == 1 => match key.take() {
                Some(key) if !scalar.is_empty() => drop(values.insert(key, scalar)),
                Some(_) => {}
                None => key = Some(scalar),
            },
            _ => {}
        }
    }
    values
}
