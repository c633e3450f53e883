//! What a schema says of one value: its type, its limits and what it may be.

use std::collections::HashSet;

use super::node::Node;
use super::prose::{self, literal};
use super::references::Description;
use crate::ingest::formats::tidy;

const MOST_PARTS: usize = 200;
const MOST_VALUES: usize = 60;
const MOST_TYPES: usize = 12;
/// Arrays and alternatives inside one another, in the name of a type.
const DEEPEST_TYPE: usize = 3;

/// A schema together with all that it takes in by `$ref` and `allOf`.
#[derive(Clone)]
pub(super) struct Schema<'a> {
    description: &'a Description,
    /// The outermost first, as its word counts most.
    parts: Vec<&'a Node>,
    /// Of `oneOf` and `anyOf`, without null.
    alternatives: Vec<&'a Node>,
    is_nullable: bool,
}

impl<'a> Schema<'a> {
    /// Of a value that each of the `nodes` describes.
    pub(super) fn of(description: &'a Description, nodes: &[&'a Node]) -> Self {
        let mut schema =
            Self { description, parts: Vec::new(), alternatives: Vec::new(), is_nullable: false };
        let mut rest: Vec<&Node> = nodes.iter().rev().copied().collect();
        while let Some(node) = rest.pop().filter(|_| schema.parts.len() < MOST_PARTS) {
            for part in description.chain(node) {
                if part.some().is_none() || schema.parts.iter().any(|known| std::ptr::eq(*known, part)) {
                    continue;
                }
                schema.parts.push(part);
                let listed = part.get("oneOf").items().iter().chain(part.get("anyOf").items());
                let (nulls, others): (Vec<_>, Vec<_>) =
                    listed.partition(|other| description.get(other, "type").text() == Some("null"));
                schema.is_nullable |=
                    !nulls.is_empty() || part.get("nullable").is_true() || part.get("x-nullable").is_true();
                // "This or null" is no choice between shapes.
                if others.len() == 1 {
                    rest.extend(others)
                } else {
                    schema.alternatives.extend(others)
                }
                rest.extend(part.get("allOf").items().iter().rev());
            }
        }
        schema
    }

    pub(super) fn get(&self, key: &str) -> &'a Node {
        self.description.resolve(self.all(key).next().unwrap_or(&Node::Null))
    }

    /// A property that several parts name is described by them all.
    pub(super) fn properties(&self) -> indexmap::IndexMap<&'a str, Vec<&'a Node>> {
        let mut properties = indexmap::IndexMap::<_, Vec<_>>::new();
        for (name, node) in self.all("properties").flat_map(|all| self.description.resolve(all).entries()) {
            properties.entry(name).or_default().push(node);
        }
        properties
    }

    pub(super) fn required(&self) -> HashSet<&'a str> {
        self.all("required").flat_map(Node::items).filter_map(Node::text).collect()
    }

    /// That of an array's `items`, or a map's `additionalProperties`.
    pub(super) fn inner(&self, key: &str) -> Option<Self> {
        let nodes: Vec<_> = self.all(key).filter(|node| matches!(node, Node::Map(_))).collect();
        (!nodes.is_empty()).then(|| Self::of(self.description, &nodes))
    }

    pub(super) fn alternatives(&self) -> impl Iterator<Item = Self> {
        self.alternatives.iter().take(MOST_PARTS).map(|node| Self::of(self.description, &[node]))
    }

    /// What is the same wherever its fields recur.
    pub(super) fn identity(&self) -> Vec<*const Node> {
        self.all("properties").chain(self.alternatives.iter().copied()).map(std::ptr::from_ref).collect()
    }

    /// Its title, or the name that it is referred to by.
    pub(super) fn name(&self) -> Option<String> {
        // What `allOf` takes in is only a part of it.
        let is_whole = self.all("allOf").next().is_none();
        let referred =
            if is_whole { self.all("$ref").last() } else { self.parts.first().map(|part| part.get("$ref")) };
        let referred = referred.and_then(|node| match node {
            Node::Reference(reference) => {
                regex!(r"([^/#]+?)(?:\.json|\.ya?ml)?$").captures(&reference.written)
            }
            _ => None,
        });
        let title = self.parts.iter().take(2).find_map(|part| part.get("title").text());
        title.or(referred.as_ref().map(|name| &name[1])).map(literal)
    }

    /// Such as "nullable array of string". It is empty if nothing is known.
    pub(super) fn type_name(&self) -> String {
        self.type_within(DEEPEST_TYPE)
    }

    fn type_within(&self, depth: usize) -> String {
        let declared = self.get("type");
        let mut types: Vec<_> = declared.items().iter().chain([declared]).filter_map(Node::text).collect();
        if types.is_empty() {
            let implied = [("properties", "object"), ("items", "array")].into_iter();
            types.extend(implied.filter(|(key, _)| self.get(key).some().is_some()).map(|(_, name)| name));
        }
        let mut names = Vec::new();
        if types.is_empty() && depth > 0 {
            names.extend(self.alternatives().take(MOST_TYPES).map(|other| other.type_within(depth - 1)));
            names.extend((self.alternatives.len() > MOST_TYPES).then(|| "others".to_owned()));
        }
        names.extend(types.into_iter().take(MOST_TYPES).map(|name| {
            match (name, self.get("format").text()) {
                ("array", _) => {
                    let items =
                        self.inner("items").filter(|_| depth > 0).map(|items| items.type_within(depth - 1));
                    items.filter(|items| !items.is_empty()).map_or("array".to_owned(), |items| {
                        if items.contains(" or ") {
                            format!("array of ({items})")
                        } else {
                            format!("array of {items}")
                        }
                    })
                }
                ("object", _) => self.name().map_or("object".to_owned(), |name| format!("{name} object")),
                ("null", _) | (_, None) => tidy(name),
                (_, Some(format)) => tidy(&format!("{format} {name}")),
            }
        }));
        names.retain(|name| !name.is_empty());
        names.extend((self.is_nullable && !names.is_empty()).then(|| "null".to_owned()));
        let mut names = indexmap::IndexSet::<_>::from_iter(names);
        // "array of string or null" would leave open which may be null.
        let is_nullable = names.len() > 1 && names.shift_remove("null");
        format!("{}{}", if is_nullable { "nullable " } else { "" }, Vec::from_iter(names).join(" or "))
    }

    /// Such as "at most 100 characters".
    pub(super) fn limits(&self) -> Vec<String> {
        let number = |key| self.get(key).number();
        let mut limits = Vec::new();
        for (key, exclusive, inclusive_words, exclusive_words) in [
            ("minimum", "exclusiveMinimum", "minimum", "greater than"),
            ("maximum", "exclusiveMaximum", "maximum", "less than"),
        ] {
            // Before 3.1 it is a flag beside the limit, and since then the limit itself.
            let words = if self.get(exclusive).is_true() { exclusive_words } else { inclusive_words };
            limits.extend(number(key).map(|limit| format!("{words} {limit}")));
            limits.extend(number(exclusive).map(|limit| format!("{exclusive_words} {limit}")));
        }
        for (least, most, unit) in [
            ("minLength", "maxLength", "character"),
            ("minItems", "maxItems", "item"),
            ("minProperties", "maxProperties", "key"),
        ] {
            let least = number(least).filter(|least| least != "0");
            for (words, limit) in [("at least", least), ("at most", number(most))] {
                let plural = if limit.as_deref() == Some("1") { "" } else { "s" };
                limits.extend(limit.map(|limit| format!("{words} {limit} {unit}{plural}")));
            }
        }
        limits.extend(number("multipleOf").map(|factor| format!("a multiple of {factor}")));
        limits.extend(self.get("uniqueItems").is_true().then(|| "no duplicates".to_owned()));
        limits.extend(self.get("pattern").text().map(|pattern| format!("matching {}", literal(pattern))));
        limits
    }

    /// Its description, and a sentence each for its values, its default and an example.
    pub(super) fn remarks(&self) -> anyhow::Result<String> {
        let items = self.inner("items");
        let mut remarks = vec![prose::line(self.get("description"))?];
        match (self.values(), items.as_ref().and_then(Self::values)) {
            (Some(values), _) => remarks.push(format!("Allowed values: {values}.")),
            (None, Some(values)) => remarks.push(format!("Allowed values of each item: {values}.")),
            (None, None) => {}
        }
        let of_items = items.map(|items| items.limits()).filter(|limits| !limits.is_empty());
        remarks.extend(of_items.map(|limits| format!("Each item: {}.", limits.join(", "))));
        remarks.extend(self.get("default").some().map(|value| format!("Default: {}.", literal(value))));
        let example = self.example().filter(|example| !matches!(example, Node::Map(_)));
        remarks.extend(example.map(|value| format!("Example: {}.", literal(value))));
        remarks.retain(|remark| !remark.is_empty());
        Ok(remarks.join(" "))
    }

    /// A schema lists its examples, and a parameter or a media type names them.
    pub(super) fn example(&self) -> Option<&'a Node> {
        self.parts.iter().find_map(|part| {
            let examples = self.description.get(part, "examples");
            let named =
                || examples.entries().find_map(|(_, named)| self.description.get(named, "value").some());
            self.description.resolve(part.get("example")).some().or(examples.items().first()).or_else(named)
        })
    }

    /// From `const` or `enum`, or from alternatives that are each a constant with a title.
    fn values(&self) -> Option<String> {
        let constants = |schema: &Self| {
            schema.get("const").some().map_or(schema.get("enum").items(), std::slice::from_ref)
        };
        let titled: Option<Vec<_>> = self
            .alternatives()
            .map(|other| {
                if let [value] = constants(&other) { Some((value, other.get("title").text())) } else { None }
            })
            .collect();
        let titled = titled.unwrap_or_default();
        let values: Vec<&Node> = match constants(self) {
            [] => titled.iter().map(|(value, _)| *value).collect(),
            own => own.iter().collect(),
        };
        let shown = values.iter().take(MOST_VALUES).map(|value| {
            let title = titled.iter().find(|(other, _)| other == value).and_then(|(_, title)| *title);
            let title = title.filter(|title| !title.eq_ignore_ascii_case(&value.to_string()));
            title.map_or_else(|| literal(value), |title| format!("{} ({})", literal(value), tidy(title)))
        });
        let more = (values.len() > MOST_VALUES).then(|| format!("and {} more", values.len() - MOST_VALUES));
        (!values.is_empty()).then(|| shown.chain(more).collect::<Vec<_>>().join(", "))
    }

    fn all(&self, key: &str) -> impl Iterator<Item = &'a Node> {
        self.parts.iter().filter_map(move |part| part.get(key).some())
    }
}
