//! JSON or YAML as a tree that keeps the order in which it was written.

use std::fmt;

use indexmap::IndexMap;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_saphyr::options::DuplicateKeyPolicy;
use url::Url;

use crate::ingest::limits;

#[derive(Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(super) enum Node {
    Null,
    Flag(bool),
    Number(serde_json::Number),
    Text(String),
    List(Vec<Node>),
    Map(IndexMap<String, Node>),
    /// The value of a `$ref`.
    Reference(Box<Reference>),
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub(super) struct Reference {
    pub written: String,
    /// It may be a path on this disk, so no page shows it.
    #[serde(skip)]
    pub target: Url,
}

impl Node {
    pub(super) fn of_json(text: &str) -> anyhow::Result<Self> {
        serde_json::from_str(text).map_err(|error| anyhow::anyhow!("it is not valid JSON: {error}"))
    }

    pub(super) fn of_yaml(text: &str) -> anyhow::Result<Self> {
        let mut options = serde_saphyr::Options::default();
        // A country's code or an enum's value may be `NO` or `on`.
        options.strict_booleans = true;
        options.leading_zero_numbers_as_strings = true;
        options.duplicate_keys = DuplicateKeyPolicy::LastWins;
        options.with_snippet = false;
        // The usual budget is for config files. What aliases may repeat stays as limited as it was.
        if let Some(budget) = &mut options.budget {
            (budget.max_events, budget.max_nodes) = (limits::TEXT_BYTES, limits::TEXT_BYTES);
            budget.enforce_alias_anchor_ratio = false;
        }
        serde_saphyr::from_str_with_options(text, options)
            .map_err(|error| anyhow::anyhow!("it is not valid YAML: {error}"))
    }

    /// Null where there is no such key.
    pub(super) fn get(&self, key: &str) -> &Self {
        if let Self::Map(entries) = self { entries.get(key).unwrap_or(&Self::Null) } else { &Self::Null }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        let entries = if let Self::Map(entries) = self { Some(entries) } else { None };
        entries.into_iter().flatten().map(|(key, value)| (key.as_str(), value))
    }

    pub(super) fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text.trim()).filter(|text| !text.is_empty()) } else { None }
    }

    /// As it is written, which may be in quotation marks.
    pub(super) fn number(&self) -> Option<String> {
        let is_number =
            matches!(self, Self::Number(_)) || self.text().is_some_and(|text| text.parse::<f64>().is_ok());
        is_number.then(|| self.to_string().trim_end_matches(".0").to_owned())
    }

    pub(super) fn is_true(&self) -> bool {
        *self == Self::Flag(true)
    }

    pub(super) fn some(&self) -> Option<&Self> {
        (*self != Self::Null).then_some(self)
    }
}

impl fmt::Display for Node {
    /// A text as it is, and anything else as JSON, which `{:#}` indents.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = match self {
            Self::Text(text) if !text.trim().is_empty() => return formatter.write_str(text),
            _ if formatter.alternate() => serde_json::to_string_pretty(self),
            _ => serde_json::to_string(self),
        };
        formatter.write_str(&written.map_err(|_| fmt::Error)?)
    }
}

/// A derived one would refuse the numbers that YAML has as keys, such as a response's status.
impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value that JSON can hold")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_none<E>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Node, E> {
        Ok(Node::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Node, E> {
        Ok(Node::Number(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Node, E> {
        Ok(Node::Number(number.into()))
    }

    fn visit_i128<E>(self, number: i128) -> Result<Node, E> {
        Ok(Node::Text(number.to_string()))
    }

    fn visit_u128<E>(self, number: u128) -> Result<Node, E> {
        Ok(Node::Text(number.to_string()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Node, E> {
        Ok(serde_json::Number::from_f64(number).map_or_else(|| Node::Text(number.to_string()), Node::Number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        Ok(Node::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| access.next_element().transpose()).collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| access.next_entry().transpose()).collect::<Result<_, _>>().map(Node::Map)
    }
}
