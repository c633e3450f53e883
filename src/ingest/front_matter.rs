//! The settings at the top of a page.

use super::values::Values;

/// YAML between `---` lines or TOML between `+++` lines, and the rest. A page may also just open with a rule.
pub(super) fn split(text: &str) -> (Values, &str) {
    let text = text.trim_start_matches('\n');
    let fenced = text.starts_with(['-', '+']).then(|| {
        regex!(r"(?s)\A(---|\+\+\+)[ \t]*\n(.*?\n)??(?:---|\+\+\+|\.\.\.)[ \t]*(?:\n|\z)").captures(text)
    });
    let Some(found) = fenced.flatten() else { return (Values::default(), text) };
    let (settings, body) = (found.get(2).map_or("", |settings| settings.as_str()), &text[found[0].len()..]);
    if &found[1] == "+++" {
        return (Values::of_toml(settings), body);
    }
    let first = settings.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    if first.is_some_and(|line| !regex!(r#"^\s*["']?[\w.-]+["']?\s*:"#).is_match(line)) {
        return (Values::default(), text);
    }
    let mut values = Values::of_yaml(settings);
    // An unquoted colon in the title is the usual mistake, and the meaning is plain.
    if let Some(title) = settings
        .lines()
        .find_map(|line| line.strip_prefix("title: "))
        .filter(|title| title.contains(": ") && title.starts_with(char::is_alphanumeric))
    {
        values.set("title", title.to_owned());
    }
    (values, body)
}
