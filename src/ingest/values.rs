//! Front matter and generators' settings, whether YAML, TOML or JSON, as one flat map.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use yaml_rust2::parser::{Event, Parser};

/// Every key repeats its parents' names, and every alias its value, so a small file could fill the memory.
const LONGEST_KEY_BYTES: usize = 200;
const LONGEST_ALIAS_BYTES: usize = 500;
const MOST_VALUES: usize = 100_000;

/// Keys are in lower case and joined by dots, and a list's are its positions: `params.tags.0`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Values(BTreeMap<String, String>);

impl Values {
    /// By the file's extension. A file that can't be understood gives none.
    pub(super) fn of_file(name: &str, text: &str) -> Self {
        match name.rsplit('.').next() {
            Some("toml") => Self::of_toml(text),
            Some("json") => Self::of_tree(serde_json::from_str(text).ok()),
            _ => Self::of_yaml(text),
        }
    }

    pub(super) fn of_toml(text: &str) -> Self {
        Self::of_tree(text.parse::<toml::Table>().ok().and_then(|table| serde_json::to_value(table).ok()))
    }

    /// Up to the first mistake. It builds no tree, so Python's tags do no harm.
    pub(super) fn of_yaml(text: &str) -> Self {
        enum Open {
            Mapping(Option<String>),
            List(usize),
        }
        let (mut values, mut anchored) = (Self::default(), HashMap::new());
        let (mut parser, mut open) = (Parser::new_from_str(text), Vec::<(String, Open)>::new());
        while let Ok((event, _)) = parser.next_token() {
            let scalar = match &event {
                Event::StreamEnd => break,
                Event::MappingEnd | Event::SequenceEnd => {
                    open.pop();
                    continue;
                }
                Event::Scalar(text, _, anchor, _) => {
                    if *anchor > 0 && text.len() <= LONGEST_ALIAS_BYTES {
                        anchored.insert(*anchor, text.clone());
                    }
                    Some(text.clone())
                }
                Event::Alias(anchor) => Some(anchored.get(anchor).cloned().unwrap_or_default()),
                Event::MappingStart(..) | Event::SequenceStart(..) => None,
                _ => continue,
            };
            let key = match open.last_mut() {
                Some((_, Open::Mapping(name @ None))) if scalar.is_some() => {
                    *name = scalar;
                    continue;
                }
                Some((parent, Open::Mapping(name))) => joined(parent, &name.take().unwrap_or_default()),
                Some((parent, Open::List(next))) => {
                    joined(parent, &std::mem::replace(next, *next + 1).to_string())
                }
                None => String::new(),
            };
            match (scalar, event) {
                (Some(scalar), _) => values.set(&key, scalar),
                _ if key.len() > LONGEST_KEY_BYTES => break,
                (_, Event::MappingStart(..)) => open.push((key, Open::Mapping(None))),
                _ => open.push((key, Open::List(0))),
            }
        }
        values
    }

    fn of_tree(tree: Option<serde_json::Value>) -> Self {
        use serde_json::Value;
        let (mut values, mut rest) =
            (Self::default(), Vec::from_iter(tree.map(|tree| (String::new(), tree))));
        while let Some((key, value)) = rest.pop() {
            match value {
                _ if key.len() > LONGEST_KEY_BYTES => {}
                Value::Null => {}
                Value::String(text) => values.set(&key, text),
                // A TOML date arrives as a table of one field, whose name begins with a dollar sign.
                Value::Object(fields) => rest.extend(fields.into_iter().map(|(name, value)| {
                    (if name.starts_with('$') { key.clone() } else { joined(&key, &name) }, value)
                })),
                Value::Array(items) => {
                    rest.extend((0..).zip(items).map(|(at, item)| (joined(&key, &format!("{at}")), item)))
                }
                other => values.set(&key, other.to_string()),
            }
        }
        values
    }

    /// An empty value is the same as none.
    pub(super) fn set(&mut self, key: &str, value: String) {
        if value.is_empty() {
            self.0.remove(&key.to_lowercase());
        } else if self.0.len() < MOST_VALUES {
            self.0.insert(key.to_lowercase(), value);
        }
    }

    /// Adds `others` below `parent`, or at the top if that is empty.
    pub(super) fn adopt(&mut self, parent: &str, others: &Self) {
        for (key, value) in &others.0 {
            self.set(&joined(parent, key), value.clone());
        }
    }

    /// Gives `key` this single value and these values below it, and no others.
    pub(super) fn replace(&mut self, key: &str, value: Option<String>, below: &Self) {
        for old in self.below(key).0.keys() {
            self.0.remove(&joined(&key.to_lowercase(), old));
        }
        self.set(key, value.unwrap_or_default());
        self.adopt(key, below);
    }

    pub(super) fn get(&self, key: &str) -> Option<&str> {
        self.0.get(&key.to_lowercase()).map(String::as_str)
    }

    pub(super) fn flag(&self, key: &str) -> Option<bool> {
        match self.get(key)?.to_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        }
    }

    /// A list's single values, or the one value that stands for it.
    pub(super) fn list(&self, key: &str) -> Vec<&str> {
        let items = (0..).map_while(|at| self.get(&format!("{key}.{at}")));
        self.get(key).into_iter().chain(items).collect()
    }

    /// What is below `parent`, with keys counted from there.
    pub(super) fn below(&self, parent: &str) -> Self {
        let prefix = format!("{}.", parent.to_lowercase());
        let below = self.0.range(prefix.clone()..);
        Self(
            below
                .map_while(|(key, value)| Some((key.strip_prefix(&prefix)?.to_owned(), value.clone())))
                .collect(),
        )
    }

    /// The mappings in a list.
    pub(super) fn items(&self, key: &str) -> impl Iterator<Item = Self> {
        (0..).map(move |at| self.below(&format!("{key}.{at}"))).take_while(|item| !item.is_empty())
    }

    /// The keys at the top.
    pub(super) fn names(&self) -> BTreeSet<&str> {
        self.0.keys().filter_map(|key| key.split('.').next()).collect()
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(String::as_str)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn joined(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_three_notations_give_the_same_values() {
        for (name, text) in [
            (
                "a.yml",
                "Base: &b /x\nparams: {tags: [a, *b], day: 2020-01-02}\nmounts:\n  - source: c\nbeta: true",
            ),
            (
                "a.toml",
                "Base = '/x'\nbeta = true\n[params]\ntags = ['a', '/x']\nday = 2020-01-02\n[[mounts]]\nsource = 'c'",
            ),
            (
                "a.json",
                r#"{"Base": "/x", "beta": true, "params": {"tags": ["a", "/x"], "day": "2020-01-02"}, "mounts": [{"source": "c"}]}"#,
            ),
        ] {
            let values = Values::of_file(name, text);
            assert_eq!(
                (values.get("base"), values.get("params.day")),
                (Some("/x"), Some("2020-01-02")),
                "{name}"
            );
            assert_eq!((values.list("params.tags"), values.flag("beta")), (vec!["a", "/x"], Some(true)));
            assert_eq!(values.items("mounts").next().unwrap().get("source"), Some("c"));
        }
    }
}
