//! Takes out what GitHub's forms and generators write, which is the same in every thread or release.

use crate::document::inline;

/// Of an opening post: a form's instructions, its checklist and its fields that were left empty.
pub(super) fn without_template(markdown: &str) -> String {
    let text = in_prose(markdown, |prose| {
        let prose = regex!(r"(?s)<!--.*?-->").replace_all(prose, "");
        regex!(r"(?m)^[ \t]*(?:[-*] \[[ xX]\] [^`\n]*|_No response_[ \t]*)\n")
            .replace_all(&prose, "")
            .into_owned()
    });
    without_empty_sections(&text)
}

/// Of release notes: who made each change, and the link to the commits.
pub(super) fn without_credits(markdown: &str) -> String {
    let text = in_prose(markdown, |prose| {
        let credits = regex!(
            r"(?m) by @[\w\[\]-]+(?: in \S+)?$|^[-*] @\S+ made their first contribution.*|^\*\*Full Changelog\*\*.*"
        );
        credits.replace_all(prose, "").into_owned()
    });
    without_empty_sections(&text)
}

/// Release notes put their warnings in quotations, which in a thread are someone else's words and are dropped.
pub(super) fn unquoted(markdown: &str) -> String {
    let text = regex!(r"(?m)^> ?\[!(\w+)\]").replace_all(markdown, "$1:");
    regex!(r"(?mR)^>(?: |$)").replace_all(&text, "").into_owned()
}

/// Changes what stands outside code.
fn in_prose(markdown: &str, change: impl Fn(&str) -> String) -> String {
    let text = markdown.replace("\r\n", "\n") + "\n";
    let (mut changed, mut from) = (String::new(), 0);
    for code in inline::code_ranges(&text) {
        changed.push_str(&change(&text[from..code.start]));
        changed.push_str(&text[code.clone()]);
        from = code.end;
    }
    changed + &change(&text[from..])
}

/// Drops each heading that only another of its level, or the end, comes after.
fn without_empty_sections(text: &str) -> String {
    let code = inline::code_ranges(text);
    let (mut kept, mut end) = (Vec::new(), text.len());
    // The level of the heading that comes next, or `None` if text does.
    let mut next = Some(0);
    for line in text.split_inclusive('\n').rev() {
        end -= line.len();
        let is_code = code.iter().any(|code| code.contains(&end));
        let level = regex!(r"^#{1,6} ").find(line).filter(|_| !is_code).map(|marks| marks.len());
        if level.is_some() && next.is_some() && next <= level {
            continue;
        }
        if !line.trim().is_empty() {
            next = level;
        }
        kept.push(line);
    }
    kept.into_iter().rev().collect::<String>().trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<&str> {
        text.lines().filter(|line| !line.is_empty()).collect()
    }

    #[test]
    fn a_forms_own_words_go_and_the_askers_stay() {
        let form = "<!-- Fill this in -->\r\n### Checklist\r\n\r\n- [x] I searched the issues\r\n\r\n\
                    ### What happened?\n\nIt stops.\n\n```sh\n# one\n# two\n- [x] done\n```\n\n\
                    ### Anything else?\n\n_No response_";
        assert_eq!(
            lines(&without_template(form)),
            ["### What happened?", "It stops.", "```sh", "# one", "# two", "- [x] done", "```"]
        );
    }

    #[test]
    fn generated_notes_keep_their_changes_and_warnings() {
        let notes = "> [!WARNING]\n> Back up first.\n\n## What's Changed\n### Fixes\n\
                     * Retry `sync` by @ada in https://example.org/pull/1\n\n## New Contributors\n\
                     * @ada made their first contribution in https://example.org/pull/1\n\n\
                     **Full Changelog**: https://example.org/compare/v1...v2";
        assert_eq!(
            lines(&without_credits(&unquoted(notes))),
            ["WARNING:", "Back up first.", "## What's Changed", "### Fixes", "* Retry `sync`"]
        );
    }
}
