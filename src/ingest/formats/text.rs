//! Plain text, with the structure that people give it by habit: underlined headings, bullets, indented code.

use super::{dedent, indent_of, tidy, unwrap_onto};
use crate::document::Block;
use crate::ingest::laws;
use crate::ingest::outline::Outline;
use crate::ingest::part::Part;

pub(super) fn read(text: &str) -> Outline {
    let lines: Vec<&str> = text.lines().collect();
    let groups: Vec<&[&str]> =
        lines.split(|line| line.trim().is_empty()).filter(|lines| !lines.is_empty()).collect();
    let mut parts = Vec::new();
    for (position, lines) in groups.iter().enumerate() {
        let is_introduced =
            matches!(parts.last(), Some(Part::Block(Block::Paragraph(text))) if text.ends_with(':'));
        let margin = lines.iter().map(|line| indent_of(line)).min().unwrap_or(0);
        match lines {
            [line] if position == 0 && groups.len() > 1 && is_title(line) => {
                parts.push(Part::Heading {
                    level: 1,
                    text: tidy(line.trim_start_matches('#')),
                    anchor: None,
                });
            }
            _ if is_introduced && margin >= 2 && item(lines[0]).is_none() => {
                let text = lines.iter().map(|line| dedent(line, margin)).collect::<Vec<_>>().join("\n");
                parts.push(Part::Block(Block::Code { language: String::new(), text }));
            }
            _ => read_lines(lines, &mut parts),
        }
    }
    Outline { title: None, parts }
}

fn is_title(line: &str) -> bool {
    let line = line.trim();
    line.len() <= 150
        && !line.ends_with(['.', '!', '?', ',', ';', '。'])
        && !line.contains([':', '='])
        && item(line).is_none()
        && laws::heading_level(line).is_none()
        && !is_rule(line)
}

fn read_lines(lines: &[&str], parts: &mut Vec<Part>) {
    let mut goes_on = false;
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| !is_rule(line)) {
        let text = tidy(line);
        let underline = lines.get(at + 1).filter(|next| is_rule(next) && !goes_on);
        let is_article = laws::heading_level(&text).is_some();
        let next = lines.get(at + 1).map_or("", |next| next.trim_start());
        // A line that stops far short of a margin was ended on purpose, unless the sentence plainly goes on.
        let is_wrapped = next.starts_with(char::is_lowercase)
            || (text.len() > 50 && (text.len() < 130 || !text.ends_with(['.', ':', '。'])));
        match (underline, item(&text), parts.last_mut()) {
            (Some(rule), ..) => parts.push(Part::Heading {
                level: if rule.contains('=') { 1 } else { 2 },
                text,
                anchor: None,
            }),
            (_, Some(item), _) => parts.push(Part::Block(item)),
            (.., Some(Part::Block(Block::Paragraph(open) | Block::Item { text: open, .. })))
                if goes_on && !is_article =>
            {
                unwrap_onto(open, &text)
            }
            _ if text.is_empty() => {}
            _ => parts.push(Part::Block(Block::Paragraph(text))),
        }
        goes_on = is_wrapped && underline.is_none() && !is_article;
    }
}

fn is_rule(line: &str) -> bool {
    let line = line.trim();
    line.len() >= 3 && line.chars().all(|c| "=-_*~".contains(c))
}

/// A line that opens with a bullet or a number.
pub(super) fn item(line: &str) -> Option<Block> {
    let found = regex!(r"^\s*(?:[-*+•◦▪]|([0-9]{1,3})[.)]) +(\S.*)").captures(line)?;
    Some(Block::Item {
        depth: 0,
        number: found.get(1).and_then(|number| number.as_str().parse().ok()),
        text: found[2].to_owned(),
    })
}
