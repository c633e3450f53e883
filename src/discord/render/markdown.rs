//! Writes untrusted text in Discord's Markdown so that it stays text.
//!
//! Never wrap the result in bold or italics: Discord finds the closing `**` even inside a code
//! span, which would let the rest of the span out.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::document::inline::{self, Span};

const ZERO_WIDTH_SPACE: char = '\u{200b}';
/// A longer link would crowd everything else out of an embed's field.
const URL_LIMIT: usize = 600;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// One line of prose, with its code spans kept.
pub(super) fn prose(text: &str) -> String {
    static BLOCK_MARKER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:(#|-[# ]|\+ )|(\d+)(\. ))"));
    let line = one_line(text);
    let spans = inline::spans(&line).into_iter().map(|span| match span {
        Span::Text(text) => escape(text),
        Span::Code(content) => code(content),
    });
    BLOCK_MARKER.replace(spans.collect::<String>().trim_start(), r"$2\$1$3").into_owned()
}

/// A line in bold. Backticks are escaped too, so there is no code span for it to end in.
pub(super) fn heading(text: &str) -> String {
    format!("**{}**", escape(&one_line(text)))
}

/// Prose in which each of `links` is live: a range of the text, with its address. They come in order.
pub(super) fn linked_prose<'a>(text: &str, links: impl Iterator<Item = (Range<usize>, &'a str)>) -> String {
    let piece = |text: &str| {
        let gap = |has_gap: bool| if has_gap { " " } else { "" };
        let is_blank = text.trim().is_empty();
        format!("{}{}{}", gap(text.starts_with(' ')), prose(text), gap(text.ends_with(' ') && !is_blank))
    };
    let (mut written, mut from) = (String::new(), 0);
    for (range, url) in links {
        let Some(target) = link_target(url) else { continue };
        let label = one_line(&text[range.clone()]);
        written += &piece(&text[from..range.start]);
        written += &match label {
            _ if label.trim_end_matches('/') == url.trim_end_matches('/') => format!("<{target}>"),
            _ if is_plain_label(&label) => format!("[{label}]({target})"),
            _ => format!("{} [»]({target})", prose(&label)),
        };
        from = range.end;
    }
    written + &piece(&text[from..])
}

fn escape(text: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\\*_~|`\[\]<>]"));
    // A colon starts a link's address or an emoji's name, as in std::thread::spawn.
    static COLON: LazyLock<Regex> = LazyLock::new(|| pattern(r":/|:[\w+\\-]+:/?"));
    static BARE_LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)(www|discord|discordapp)\.(\w)"));
    static MENTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"@(everyone|here|[!&]?\d)"));
    // Discord ignores escapes while it looks for the end of an earlier link's label.
    let text = MARKUP.replace_all(text, r"\$0").replace("](", r"]\(");
    let text = COLON.replace_all(&text, |found: &Captures| found[0].replace(':', r"\:"));
    let text = BARE_LINK.replace_all(&text, r"$1\.$2");
    MENTION.replace_all(&text, format!("@{ZERO_WIDTH_SPACE}$1")).into_owned()
}

/// A code span. Three backticks would open a block, so the content is left with no two in a row.
pub(super) fn code(content: &str) -> String {
    let content = break_backtick_runs(&one_line(content), 1);
    if content.is_empty() { content } else { inline::code(&content) }
}

/// A code block. Discord ends one at any three backticks, however long the opening fence was.
pub(super) fn code_block(language: &str, content: &str) -> String {
    let is_name = |c: &char| c.is_ascii_alphanumeric() || "+-".contains(*c);
    let language: String = language.chars().take_while(is_name).take(20).collect();
    let content: String = content.chars().filter(|&c| c == '\n' || c == '\t' || !is_invisible(c)).collect();
    if content.trim().is_empty() {
        return String::new();
    }
    format!("```{language}\n{}\n```", break_backtick_runs(&content, 2))
}

fn break_backtick_runs(text: &str, longest: usize) -> String {
    let mut broken = String::with_capacity(text.len());
    let mut run = 0;
    for c in text.chars() {
        run = if c == '`' { run + 1 } else { 0 };
        if run > longest {
            broken.push(ZERO_WIDTH_SPACE);
            run = 1;
        }
        broken.push(c);
    }
    broken
}

/// For the places where Discord shows no markup: an embed's author and footer.
pub(super) fn one_line(text: &str) -> String {
    let visible: String = text.chars().filter(|&c| c.is_whitespace() || !is_invisible(c)).collect();
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Control characters, and the marks that would reverse the text that follows.
fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether `text` can be a link's label as it is. Escapes don't work there, and an emoji or an
/// address makes Discord show the link's source instead.
pub(super) fn is_plain_label(text: &str) -> bool {
    static PLAIN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"^(?:[\p{L}\p{N} ,.;'’"“”«»?!¿¡()/&+=§›…–—、-]|: |[\p{L}\p{N}]_[\p{L}\p{N}])*$"#)
    });
    PLAIN.is_match(text) && escape(&text.replace('_', "")) == text.replace('_', "")
}

/// `url` in a form that can't end a masked link early, if Discord would link to it.
pub(super) fn link_target(url: &str) -> Option<String> {
    static UNSAFE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[ ()<>\\`*|"]"#));
    let url = url::Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let target =
        UNSAFE.replace_all(url.as_str(), |found: &Captures| format!("%{:02X}", found[0].as_bytes()[0]));
    (target.len() <= URL_LIMIT).then(|| target.into_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    #[test]
    fn markup_stays_text() {
        for (text, expected) in [
            ("[free](https://example.org)", r"\[free\]\(https\://example.org)"),
            ("<https://example.org> discord.gg/abc", r"\<https\://example.org\> discord\.gg/abc"),
            (":a:https://example.org :https://x", r"\:a\:https\://example.org \:https\://x"),
            ("@everyone <@&12>", "@\u{200b}everyone \\<@\u{200b}&12\\>"),
            ("# Big\n-# small", r"\# Big -# small"),
            ("-# small", r"\-# small"),
            ("` ` # Big", r"\# Big"),
            ("12. Twelve", r"12\. Twelve"),
            ("||secret|| **bold** \\", r"\|\|secret\|\| \*\*bold\*\* \\"),
            ("std::thread::spawn at 10:30", r"std:\:thread\::spawn at 10:30"),
            ("use `argv[1]` or ` alone", r"use `argv[1]` or \` alone"),
            ("```` a ``` b ````", "`` a `\u{200b}`\u{200b}` b ``"),
            ("safe\u{202e}txt.exe", "safetxt.exe"),
        ] {
            assert_eq!(prose(text), expected);
        }
    }

    #[test]
    fn a_link_is_live_and_its_label_stays_text() {
        let text = "See *the guide*, `a[0]` or https://example.org.";
        let links = [
            (5..14, "https://example.org/a"),
            (17..23, "https://example.org/b"),
            (27..46, "https://example.org/"),
        ];
        assert_eq!(
            linked_prose(text, links.into_iter()),
            r"See \*[the guide](https://example.org/a)\*, `a[0]` [»](https://example.org/b) or <https://example.org/>."
        );
        assert_eq!(heading("a** `b`"), r"**a\*\* \`b\`**");
    }

    #[test]
    fn code_cannot_close_its_own_block() {
        let block = code_block("rust,ignore\n```", "/// ```\nlet a = 1;");
        assert_eq!(block, "```rust\n/// ``\u{200b}`\nlet a = 1;\n```");
    }

    #[test]
    fn only_plain_text_becomes_a_label() {
        for plain in ["Profiles › opt-level", "Husleieloven › § 3-5", "Step 1: set CARGO_HOME", "配置"]
        {
            assert!(is_plain_label(plain), "{plain}");
        }
        for other in
            ["a](https://example.org)", "__init__", "🚀 Start", "https://example.org", "discord.gg/abc"]
        {
            assert!(!is_plain_label(other), "{other}");
        }
    }

    #[test]
    fn a_target_is_a_web_address_that_cannot_end_its_link() {
        assert_eq!(
            link_target("https://example.org/a (b)#c)").unwrap(),
            "https://example.org/a%20%28b%29#c%29"
        );
        assert_eq!(link_target("file:///docs/a.md"), None);
        assert_eq!(link_target(&format!("https://example.org/{}", "a".repeat(600))), None);
    }

    proptest! {
        #[test]
        fn prose_parses_as_nothing_but_text_and_code(text in r"([a1 \n\\*_~|`\[\]()<>#@:/.!+-]|https://a\.b|```){0,30}") {
            // Discord has no horizontal rules, and its lists need "1. " or "- ".
            let written = prose(&text);
            prop_assume!(!written.starts_with(['-', '+', '1']));
            for event in Parser::new_ext(&written, Options::ENABLE_STRIKETHROUGH) {
                let is_inert = matches!(
                    event,
                    Event::Text(_) | Event::Code(_) | Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph)
                );
                prop_assert!(is_inert, "{written:?} gave {event:?}");
            }
            let outside_code = pattern(r"``.*?``|`.*?`").replace_all(&written.replace(r"\\", "").replace(r"\`", ""), "").into_owned();
            prop_assert!(text.contains('\\') || !outside_code.contains("https://"), "{written:?}");
        }
    }
}
