//! The double brackets of wikis and Obsidian, and Obsidian's comments and marks.

use std::borrow::Cow;

use regex::Captures;

use super::code::replace_outside;
use crate::config::Generator;

pub(super) fn plain(text: &str, generator: Option<Generator>) -> Cow<'_, str> {
    let is_vault = generator == Some(Generator::Obsidian);
    let has_links = text.contains("[[");
    let mut text = Cow::Borrowed(text);
    // A vault's settings are often left out of its repository.
    if (is_vault || generator.is_none()) && text.contains("%%") {
        let comment = if is_vault {
            regex!(r"(?s)%%.*?(?:%%|\z)")
        } else {
            regex!(r"(?m)^%%\n(?s:.*?)\n%%$|\B%%(?: [^\n%]+|\w+ [^\n%]+)%%\B")
        };
        text = replace_outside(&text, comment, |_| String::new()).into();
    }
    if is_vault || (generator.is_none() && has_links) {
        text = replace_outside(&text, regex!(r"(?m)(?:^| )\^[A-Za-z0-9-]{4,} *$"), |_| String::new()).into();
    }
    if is_vault {
        text = replace_outside(&text, regex!(r"==([^=\s](?:[^=\n]*[^=\s])?)=="), |found| found[1].to_owned())
            .into();
    }
    if has_links {
        let link = regex!(r"(!)?\[\[([^\[\]\s](?:[^\[\]\n]*[^\[\]\s])?)\]\]([(\[])?");
        text = replace_outside(&text, link, |found| {
            label(found, generator).unwrap_or_else(|| found[0].to_owned())
        })
        .into();
    }
    text
}

/// `None` for brackets that are no wiki link.
fn label(found: &Captures, generator: Option<Generator>) -> Option<String> {
    let inside = found[2].replace("\\|", "|");
    // Elsewhere they may be a table of TOML, a matrix or a call for the table of contents.
    let looks_so =
        regex!(r"^\p{Lu}|^\p{L}[^,]*[|/# ]").is_match(&inside) && !inside.eq_ignore_ascii_case("toc");
    let is_wiki = matches!(generator, Some(Generator::Wiki | Generator::Obsidian));
    if found.get(3).is_some() || inside == "_TOC_" || !(is_wiki || looks_so || found.get(1).is_some()) {
        return None;
    }
    let is_picture = regex!(r"(?i)\.(?:png|jpe?g|gif|svg|webp|pdf|mp[34])(?:[|#]|$)").is_match(&inside);
    Some(match inside.split_once('|') {
        _ if is_picture || found.get(1).is_some() => String::new(),
        Some((label, _)) if generator == Some(Generator::Wiki) => label.to_owned(),
        Some((_, label)) => label.to_owned(),
        None => {
            let name = inside.split("#^").next().unwrap_or_default();
            name.trim_start_matches('#').replace('#', " > ")
        }
    })
}
