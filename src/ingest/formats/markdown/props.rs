//! The attributes of a component, a shortcode or a Liquid tag, and what a reader sees of them.

use crate::ingest::formats::capitalised;

/// Boxes whose kind is all the label that they have.
const CALLOUTS: &[&str] = &["caution", "danger", "error", "important", "info", "note", "tip", "warning"];
const NAMES: &[&str] =
    &["title", "label", "header", "heading", "summary", "tabname", "name", "path", "body", "query"];

pub(super) struct Props<'a> {
    named: Vec<(&'a str, &'a str)>,
    /// Those without a name, and whether each is in quotes.
    pub bare: Vec<(&'a str, bool)>,
}

impl<'a> Props<'a> {
    /// `text` is what follows the tag's name.
    pub(super) fn of(text: &'a str) -> Self {
        let prop = regex!(
            r#"(?:([\w:@.-]+) ?= ?)?(?:\{?"((?:\\.|[^"\\])*)"\}?|\{?'([^']*)'\}?|\{?`([^`]*)`\}?|\{((?:[^{}]|\{[^{}]*\})*)\}|([^\s"'`]+))"#
        );
        let mut props = Self { named: Vec::new(), bare: Vec::new() };
        for found in prop.captures_iter(text) {
            let value = found.iter().skip(2).flatten().next().map_or("", |value| value.as_str());
            // An expression's value is not known until the site is built.
            let is_known = found.get(5).is_none()
                || regex!(r"^(?:true|false|null|-?[0-9.]+|\[[^{}]*\])$").is_match(value);
            match found.get(1) {
                Some(name) if is_known => props.named.push((name.as_str(), value)),
                None if is_known => props.bare.push((value, found.get(6).is_none())),
                _ => {}
            }
        }
        props
    }

    /// The first of `names` that it has.
    pub(super) fn get(&self, names: &[&str]) -> Option<&'a str> {
        let value = |name: &&str| self.named.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
        names.iter().filter_map(value).map(|(_, value)| *value).find(|value| !value.is_empty())
    }

    pub(super) fn named(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.named.iter().copied()
    }

    pub(super) fn is_set(&self, name: &str) -> bool {
        self.get(&[name]) == Some("true") || self.bare.contains(&(name, false))
    }

    /// The first without a name, or else the first of `names`.
    pub(super) fn first_or(&self, names: &[&str]) -> Option<&'a str> {
        self.bare.first().map(|(value, _)| *value).or_else(|| self.get(names))
    }

    /// What stands above the text in the tag called `tag`: a title, a tab's label, or a parameter with its facts.
    pub(super) fn label(&self, tag: &str) -> Option<String> {
        let tag = tag.to_lowercase();
        if regex!(r"^(?:tabs|tabpane|tabgroup|codetabs|code-?group|cards|steps|columns)$").is_match(&tag) {
            return None;
        }
        let quoted = self.bare.first().filter(|(_, is_quoted)| *is_quoted).map(|(value, _)| *value);
        let own = self.get(NAMES).or_else(|| self.get(&["value"]).filter(|_| tag.starts_with("tab")));
        let kinds = [Some(tag.as_str()), self.first_or(&["type", "style", "color", "variant"])];
        let kind = kinds.into_iter().flatten().find(|kind| CALLOUTS.contains(&kind.to_lowercase().as_str()));
        let Some(name) = own else { return kind.map(capitalised).or(quoted.map(str::to_owned)) };
        let name = name.replace("\\\"", "\"");
        let facts = self.facts(kind.is_none());
        Some(if facts.is_empty() { name } else { format!("{name} ({})", facts.join(", ")) })
    }

    /// Whether it describes a parameter or a field.
    pub(super) fn has_facts(&self) -> bool {
        self.get(&["description", "default", "defaultValue"]).is_some() || self.is_set("required")
    }

    fn facts(&self, has_type: bool) -> Vec<String> {
        let kind =
            self.get(&["type"]).filter(|_| has_type && self.get(&["title", "label", "heading"]).is_none());
        let default = self.get(&["default", "defaultValue"]).filter(|_| self.get(&["label"]).is_none());
        let flags = ["required", "optional", "deprecated"]
            .into_iter()
            .filter(|flag| self.is_set(flag))
            .map(str::to_owned);
        kind.map(str::to_owned)
            .into_iter()
            .chain(default.map(|value| format!("default: {value}")))
            .chain(flags)
            .collect()
    }

    /// What a tag with nothing inside it shows in the line.
    pub(super) fn shown(&self, tag: &str) -> String {
        if let Some(text) = self.get(&["text", "content", "caption", "message"]) {
            return text.to_owned();
        }
        // In a table's cell, an icon's name is the answer.
        let icon =
            self.first_or(&["icon", "name"]).filter(|_| tag.eq_ignore_ascii_case("icon")).unwrap_or(tag);
        let name = regex!(r"([a-z])([A-Z])|[^\w-]").replace_all(icon, "$1-$2");
        format!("<i icon=\"{name}\"></i>")
    }
}
