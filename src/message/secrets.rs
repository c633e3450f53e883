//! Leaves out whatever looks like a secret, before a message is shown, stored or sent to a model.

use std::sync::LazyLock;

use regex::{Captures, Regex};

const LEFT_OUT: &str = "(…)";

fn pattern(alternatives: &[&str]) -> Regex {
    Regex::new(&alternatives.join("|")).expect("the pattern is valid")
}

/// Recognised by their form alone.
static WELL_KNOWN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&[
        r"(?s:-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\z))",
        r"\b(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hf_|npm_|pypi-|AIza)[A-Za-z0-9_-]{20,}",
        r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
        r"\beyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*",
        r"https://[a-z.]*(?:discord(?:app)?\.com/api/webhooks|slack\.com/services)/\S+",
    ])
});

/// Recognised by what stands before them, which is kept.
static LABELLED: LazyLock<Regex> = LazyLock::new(|| {
    let label = "(?:pass(?:word|wd|phrase|ord)|(?-i:_PASS|_PWD)|contraseña|secret(?:_key_\\w+)?|token|(?:api|access|secret|private)[ _-]?key)";
    pattern(&[
        &format!(
            r#"(?i:({label}["'`]?\s*(?:[:=]|\s(?:is|es|er)\s)\s*|--{label}\s+)("[^"\n]+"|'[^'\n]+'|\S+))"#
        ),
        r"(?i:(\b(?:bearer|basic)\s+)([A-Za-z0-9._~+/=-]{16,}))",
        // A password may hold a slash or an @, but a port and its path are no password.
        r"(://[^\s:/@]+:)([^\s/@]+@(?:[^\s@,]*@)*|[0-9]*[^\s/@0-9][^\s@,]*@)",
    ])
});

static LONG_RUN: LazyLock<Regex> = LazyLock::new(|| pattern(&[r"[A-Za-z0-9_+/=.-]{24,}"]));

pub(crate) fn without_secrets(text: &str) -> String {
    let text = WELL_KNOWN.replace_all(text, LEFT_OUT);
    let text = LABELLED.replace_all(&text, |found: &Captures| {
        let mut parts = found.iter().skip(1).flatten().map(|part| part.as_str());
        match (parts.next(), parts.next()) {
            (Some(label), Some(_)) if label.starts_with("://") => format!("{label}{LEFT_OUT}@"),
            (Some(label), Some(value)) if is_a_value(label, value) => format!("{label}{LEFT_OUT}"),
            _ => found[0].to_owned(),
        }
    });
    let unless_random = |found: &Captures| if is_random(&found[0]) { LEFT_OUT } else { &found[0] }.to_owned();
    LONG_RUN.replace_all(&text, unless_random).into_owned()
}

/// In "the token is invalid", what follows the label is prose. After YAML's `password:` even a word is not.
fn is_a_value(label: &str, value: &str) -> bool {
    let word = value.trim_matches(|c: char| !c.is_alphanumeric());
    let is_assigned = label.ends_with('=')
        || label.to_lowercase().trim_end().ends_with("password:")
        || value.starts_with(['"', '\'']);
    let is_no_word = word.contains(|c: char| !c.is_alphabetic() && !"-_".contains(c));
    word.len() >= 6 && !value.starts_with(['$', '<']) && (is_assigned || is_no_word)
}

/// Names and paths change between upper case, lower case and digits far less often than a random
/// string does. A hash has only one case, and is often what the question is about.
fn is_random(run: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_uppercase(), byte.is_ascii_lowercase());
    let classes: Vec<_> = run.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| class(&byte)).collect();
    let changes = classes.windows(2).filter(|pair| pair[0] != pair[1]).count();
    let has_all = [(true, false), (false, true), (false, false)].iter().all(|class| classes.contains(class));
    has_all && changes * 100 >= classes.len() * 45
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_left_out() {
        // Put together here, so that no scanner takes this file for a leak.
        let random = "aB3dE5gH7jK9".repeat(3);
        for (text, expected) in [
            (format!("Why is ghp_{} refused?", "a".repeat(36)), "Why is (…) refused?"),
            (format!("I set {random}.Gx1aBc.{random} and it fails"), "I set (…) and it fails"),
            (format!("AKIA{} is denied", "X".repeat(16)), "(…) is denied"),
            (format!("Authorization: Bearer {}", "0a".repeat(12)), "Authorization: Bearer (…)"),
            (format!("-----BEGIN RSA {} KEY-----\nabc\ndef", "PRIVATE"), "(…)"),
            ("DB_PASSWORD=sesame why?".to_owned(), "DB_PASSWORD=(…) why?"),
            (r#"{"api_key": "open sesame"}"#.to_owned(), r#"{"api_key": (…)}"#),
            ("my password is hunter22".to_owned(), "my password is (…)"),
            ("login --token 12345678 fails".to_owned(), "login --token (…) fails"),
            (
                "rtsp://ada:p@s/w0rd@cam/1 rtsp://ada:ab/cd@cam".to_owned(),
                "rtsp://ada:(…)@cam/1 rtsp://ada:(…)@cam",
            ),
            (
                "mqtt:\n  password: sesame\nMQTT_PASS=hunter22".to_owned(),
                "mqtt:\n  password: (…)\nMQTT_PASS=(…)",
            ),
            ("postgres://ada:pw@db/main".to_owned(), "postgres://ada:(…)@db/main"),
        ] {
            assert_eq!(without_secrets(&text), expected);
        }
    }

    #[test]
    fn questions_about_secrets_are_left_alone() {
        for text in [
            "Why does it say that the token is invalid?",
            "error: token: expired-or-revoked",
            "Should I write token = $CARGO_REGISTRY_TOKEN or password=<yours>?",
            "Is basic authentication-with-a-header supported?",
            "What is in target/x86_64-unknown-linux-gnu/Release/build?",
            "What does AmazonEC2ContainerRegistryReadOnly allow?",
            "Why is rev 4e59f2a1c0de4e59f2a1c0de4e59f2a1c0de1234 not found?",
            "Is https://example.org:8080/a@b reachable?",
        ] {
            assert_eq!(without_secrets(text), text);
        }
    }
}
