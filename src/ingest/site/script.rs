//! Settings in a config file that is a program. Literal ones are picked out, and the rest keep their defaults.

/// Without the lines that are commented out.
pub(super) fn active(script: &str) -> String {
    regex!(r"(?ms)^\s*(?://[^\n]*|/\*.*?\*/)").replace_all(script, "").into_owned()
}

/// The string after `key:`. For a constant, it is the last string where that is defined, which is its default.
pub(super) fn string<'a>(script: &'a str, key: &str) -> Option<&'a str> {
    string_in(script, script, key)
}

/// The same for a `part` of the script, whose constants are defined elsewhere.
pub(super) fn string_in<'a>(script: &'a str, part: &'a str, key: &str) -> Option<&'a str> {
    let settings = regex!(r#"(?m)(\w+)["']?\s*:\s*(?:["'`]([^"'`\n]*)["'`]|(\w+)\s*[,}\n])|^\s*(\w+),"#);
    settings
        .captures_iter(part)
        .filter(|found| found.get(1).or(found.get(4)).is_some_and(|name| name.as_str() == key))
        .find_map(|found| {
            let Some(name) = found.get(3).or(found.get(4)) else { return Some(found.get(2)?.as_str()) };
            let mut constants =
                regex!(r#"\b(?:const|let|var) (\w+)[^=\n]*=.*["'`]([^"'`\n]*)["'`]"#).captures_iter(script);
            Some(constants.find(|constant| &constant[1] == name.as_str())?.get(2)?.as_str())
        })
}

/// Every string that follows one of `keys`.
pub(super) fn every<'a>(script: &'a str, keys: &[&str]) -> impl Iterator<Item = &'a str> {
    pairs(script).filter(|(key, _)| keys.contains(key)).map(|(_, value)| value)
}

pub(super) fn pairs(script: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = regex!(r#"(?:["']([^"'\n]+)["']|(\w+))\s*:\s*["']([^"'\n]*)["']"#).captures_iter(script);
    pairs.map(|found| found.extract::<2>().1.into())
}

pub(super) fn is_true(script: &str, key: &str) -> bool {
    regex!(r"(\w+)\s*:\s*true\b").captures_iter(script).any(|found| &found[1] == key)
}

/// What stands between the brackets after `key:` or `key =`.
pub(super) fn block<'a>(script: &'a str, key: &str) -> &'a str {
    let opening =
        regex!(r#"([\w.]+)["']?\s*[:=]\s*[\[{]"#).captures_iter(script).find(|found| &found[1] == key);
    let rest = opening.map_or("", |opening| &script[opening.get_match().end()..]);
    let mut depth = 1;
    let end = rest.find(|c| {
        depth += i32::from("[{".contains(c)) - i32::from("]}".contains(c));
        depth == 0
    });
    &rest[..end.unwrap_or(rest.len())]
}

/// The strings that stand by themselves in a list.
pub(super) fn items(list: &str) -> impl Iterator<Item = &str> {
    let strings = regex!(r#"(:\s*)?["']([^"'\n]*)["'](\s*:)?"#).captures_iter(list);
    strings
        .filter(|found| found.get(1).or(found.get(3)).is_none())
        .filter_map(|found| Some(found.get(2)?.as_str()))
}
