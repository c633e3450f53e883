//! Takes names, secrets and other people's words out of a post.

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use crate::document::inline;
use crate::message::without_secrets;

const SOMEONE: &str = "someone";
/// A shorter name is too often a word or an option.
const SHORTEST_NAME_CHARS: usize = 3;

/// `names` are those of the people in the thread. In code one goes only from a home folder, a prompt or an
/// address, since a member may be called after a program.
pub(crate) fn anonymous(markdown: &str, names: &[&str]) -> String {
    let text = without_secrets(&markdown.replace("\r\n", "\n").nfc().collect::<String>());
    let text = regex!(r#"(?i)(/home/|/Users/|\\Users\\+)[^/\\\s"'`:]+"#).replace_all(&text, "${1}user");
    let text = regex!(r"([\w.+-]+)@[\w-]+(?:\.[\w-]+)*").replace_all(&text, |found: &Captures| {
        let is_mail = regex!(r"@\p{L}[\w.-]*\.\p{L}{2,}$").is_match(&found[0]) && &found[1] != "git";
        let is_named = names.iter().any(|name| name.eq_ignore_ascii_case(&found[1]));
        if is_mail || is_named { "user@example.com" } else { &found[0] }.to_owned()
    });
    let (named, mut kept, mut from) = (pattern_of(names), String::new(), 0);
    for code in inline::code_ranges(&text).into_iter().chain(std::iter::once(text.len()..text.len())) {
        kept.push_str(&prose(&text[from..code.start], named.as_ref()));
        kept.push_str(&text[code.clone()]);
        from = code.end;
    }
    without_quotations(&kept).trim().to_owned()
}

fn prose(text: &str, named: Option<&Regex>) -> String {
    // Discord's channels, emoji and times, a template's comments, and pictures.
    let text = regex!(r"<#\d+>|<a?:\w+:\d+>|<t:\d+(?::\w)?>|(?s:<!--.*?-->)|!\[[^\]]*\]\([^)]*\)")
        .replace_all(text, "");
    let text = regex!(r"<@[!&]?\d+>|\B@[\w-]+(/?)").replace_all(&text, |found: &Captures| {
        let is_package = found.get(1).is_some_and(|slash| !slash.is_empty());
        if is_package { &found[0] } else { SOMEONE }.to_owned()
    });
    let text = named.map_or_else(|| text.clone(), |named| named.replace_all(&text, SOMEONE));
    regex!(r"^\s*(?:someone[,:]?\s+)+").replace(&text, "").into_owned()
}

fn pattern_of(names: &[&str]) -> Option<Regex> {
    let names = names.iter().map(|name| name.trim_matches(|c: char| !c.is_alphanumeric()));
    let mut names: Vec<&str> = names.filter(|name| name.chars().count() >= SHORTEST_NAME_CHARS).collect();
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    let alternatives: Vec<String> = names.into_iter().map(regex::escape).collect();
    Regex::new(&format!(r"\b(?:{})\b", alternatives.join("|"))).ok().filter(|_| !alternatives.is_empty())
}

/// What is quoted belongs to its own author, who may have it erased.
fn without_quotations(text: &str) -> String {
    let mut is_code = false;
    let is_own = |line: &&str| {
        let is_quoted = !is_code && line.trim_start().starts_with("> ");
        is_code ^= !is_quoted && line.matches("```").count() % 2 == 1;
        !is_quoted
    };
    text.lines().filter(is_own).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_secrets_and_quotations_go_and_code_stays() {
        let names = ["Marta Lind", "marta_l", "docker", "jo"];
        for (written, kept) in [
            (
                "<@42> set `port = 1`, as Marta Lind and @sam-r said",
                "set `port = 1`, as someone and someone said",
            ),
            (
                "Run `docker ps` and `npm i @types/node`, or add @types/node",
                "Run `docker ps` and `npm i @types/node`, or add @types/node",
            ),
            ("```\nmarta_l@laptop:/home/marta/app$ ls\n```", "```\nuser@example.com:/home/user/app$ ls\n```"),
            (
                "Mail m.l@corp.se, clone git@host.org:a/b, pin left-pad@1.3.0",
                "Mail user@example.com, clone git@host.org:a/b, pin left-pad@1.3.0",
            ),
            ("> it crashes\nUse password=hunter22x <:ok:12>", "Use password=(…)"),
            ("```\n> npm run build\n```", "```\n> npm run build\n```"),
        ] {
            assert_eq!(anonymous(written, &names), kept);
        }
    }
}
