//! Finds the tags of Hugo's and Liquid's templates, and pairs those that enclose text.

use std::collections::HashMap;
use std::ops::Range;

use crate::ingest::formats::markdown::code;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// `{{< name >}}`, or `{{% name %}}` around Markdown.
    Shortcode { is_markdown: bool },
    /// `{% name %}`
    Liquid,
    /// `{{ value }}`, with the value as its arguments.
    Output,
    /// `{{</* name */>}}`, which shows a shortcode.
    Shown,
    /// `{# … #}`
    Comment,
}

pub(super) struct Tag<'a> {
    pub kind: Kind,
    pub range: Range<usize>,
    pub name: &'a str,
    pub arguments: &'a str,
    /// How many tags further on its end tag is.
    pub reach: Option<usize>,
}

/// `spared` are the stretches of the text in which a tag is only text.
pub(super) fn tags<'a>(
    text: &'a str,
    spared: &[Range<usize>],
    is_read: &dyn Fn(Kind) -> bool,
) -> Vec<Tag<'a>> {
    let pattern = regex!(
        r"(?sx) \{\{[<%]\s*(/\*).*?\*/\s*[>%]\}\}
        | \{\{([<%])\s*(/)?\s*([\w./-]+)((?:`[^`]*`|.)*?)(/)?\s*[>%]\}\}
        | \{%-?\s*(?:(raw)\s*-?%\}(.*?)\{%-?\s*endraw|(/|end)?([\w$\#.-]*)((?:[^{\n]|\{[^%\n]|\n[^\n{])*?\n?)(/)?)\s*-?%\}
        | \{\{-?\s*([^{}<%\#\s][^{}]*?)\s*-?\}\}
        | \{\#[\s-].*?\#\}"
    );
    let mut tags: Vec<Tag> = Vec::new();
    let mut open: HashMap<&str, Vec<usize>> = HashMap::new();
    for found in code::matches_outside(text, pattern, spared) {
        let part = |group: usize| found.get(group).map(|part| part.as_str());
        let kind = match (part(1), part(2), part(7).or(part(10)), part(13)) {
            (Some(_), ..) => Kind::Shown,
            (_, Some(bracket), ..) => Kind::Shortcode { is_markdown: bracket == "%" },
            (_, _, Some(_), _) => Kind::Liquid,
            (.., Some(_)) => Kind::Output,
            _ => Kind::Comment,
        };
        if !is_read(kind) {
            continue;
        }
        let name = part(4).or(part(7)).or(part(10)).unwrap_or_default();
        let (position, is_end) = (tags.len(), part(3).or(part(9)).is_some());
        if is_end {
            if let Some(start) = open.get_mut(name).and_then(Vec::pop) {
                tags[start].reach = Some(position - start);
            }
        } else if part(6).or(part(12)).is_none() {
            open.entry(if kind == Kind::Liquid && is_condition(name) { "if" } else { name })
                .or_default()
                .push(position);
        }
        // A dash inside a bracket takes the spaces beside it.
        let (whole, earliest) = (found.get_match(), tags.last().map_or(0, |last| last.range.end));
        let (trims_before, trims_after) =
            (whole.as_str()[2..].starts_with('-'), whole.as_str()[..whole.len() - 2].ends_with('-'));
        let start = if trims_before {
            earliest.max(text[..whole.start()].trim_end_matches(' ').len())
        } else {
            whole.start()
        };
        let end = if trims_after {
            text.len() - text[whole.end()..].trim_start_matches(' ').len()
        } else {
            whole.end()
        };
        tags.push(Tag {
            kind,
            range: start..end,
            name: if is_end { "" } else { name },
            arguments: part(8)
                .or([5, 11, 13].into_iter().find_map(part).map(str::trim))
                .filter(|_| !is_end)
                .unwrap_or_default(),
            reach: None,
        });
    }
    tags
}

/// A stretch of a template, and the tags in it.
#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    /// The whole template.
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
    pub tags: &'a [Tag<'a>],
}

impl<'a> Span<'a> {
    /// What the tag at `position` encloses, unless its end tag is missing or outside.
    pub(super) fn inside(&self, position: usize) -> Option<Self> {
        let end = position + self.tags[position].reach?;
        let (start, last) = (self.tags[position].range.end, self.tags.get(end)?);
        Some(Self { text: self.text, start, end: last.range.start, tags: &self.tags[position + 1..end] })
    }

    /// Its branches, each after the `else` or the like that opens it.
    pub(super) fn branches(&self) -> Vec<(Option<&'a Tag<'a>>, Self)> {
        let (mut branches, mut opener, mut first, mut position) = (Vec::new(), None::<&Tag>, 0, 0);
        loop {
            let tag = self.tags.get(position);
            if tag.is_none_or(|tag| ["else", "elsif", "elif", "when"].contains(&tag.name)) {
                let (start, end) = (
                    opener.map_or(self.start, |tag| tag.range.end),
                    tag.map_or(self.end, |tag| tag.range.start),
                );
                branches
                    .push((opener, Self { text: self.text, start, end, tags: &self.tags[first..position] }));
                (opener, first) = (tag, position + 1);
            }
            if tag.is_none() {
                return branches;
            }
            position += 1 + self.inside(position).map_or(0, |inside| inside.tags.len() + 1);
        }
    }
}

/// Sites add conditions of their own, such as `ifversion`, which `endif` ends too.
pub(super) fn is_condition(name: &str) -> bool {
    name.starts_with("if") && name != "iframe"
}
