//! The settings at the top of a page.

use super::values::Values;

/// YAML between `---` lines or TOML between `+++` lines, and the rest. A page may also just open with a rule.
pub(super) fn split(text: &str) -> (Values, &str) {
    let text = text.trim_start_matches('\n');
    let fenced = text.starts_with(['-', '+']).then(|| {
        regex!(r"(?s)\A(---|\+\+\+)[ \t]*\n(.*?\n)??(?:---|\+\+\+|\.\.\.)[ \t]*(?:\n|\z)").captures(text)
    });
    let Some(found) = fenced.flatten() else { return split_json(text) };
    let (settings, body) = (found.get(2).map_or("", |settings| settings.as_str()), &text[found[0].len()..]);
    if &found[1] == "+++" {
        return (Values::of_toml(settings), body);
    }
    let first = settings.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    if first.is_some_and(|line| !regex!(r#"^\s*["']?[\w.-]+["']?\s*:"#).is_match(line)) {
        return (Values::default(), text);
    }
    // An unquoted colon is the usual mistake, and the meaning is plain.
    let quoted = regex!(r"(?m)^(\w+): +(\w.*: .*)$").replace_all(settings, |found: &regex::Captures| {
        format!("{}: {}", &found[1], serde_json::Value::from(&found[2]))
    });
    (Values::of_yaml(&quoted), body)
}

/// Hugo also takes a JSON object whose braces stand on lines of their own.
fn split_json(text: &str) -> (Values, &str) {
    let object =
        text.starts_with("{\n").then(|| text.find("\n}")).flatten().map(|end| text.split_at(end + 2));
    let read = object.map(|(object, body)| (Values::of_file("json", object), body));
    read.filter(|(values, _)| !values.is_empty()).unwrap_or((Values::default(), text))
}
