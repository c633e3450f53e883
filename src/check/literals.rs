//! Names and numbers, which we can look for letter for letter.

use std::collections::HashSet;

use super::Premise;
use super::numbers::{Number, numbers, unstated};
use crate::document::Unit;
use crate::document::inline::{self, Span};
use crate::index::fold;
use crate::locale::Language;
use crate::retrieve::PLACEHOLDER;

/// The names and numbers of the passages and of the asker.
pub(super) struct Vocabulary {
    names: HashSet<String>,
    numbers: Vec<Number>,
    /// Every run of digits, without its separators, which differ between languages.
    figures: HashSet<String>,
    language: Language,
}

impl Vocabulary {
    pub(super) fn of(premises: &[Premise], asked: &str, language: Language) -> Self {
        let texts: Vec<String> = premises.iter().map(Premise::whole_text).chain([asked.to_owned()]).collect();
        let text = texts.join("\n");
        let mut known = HashSet::new();
        for name in names(&text) {
            known.extend(name.split('-').map(str::to_owned));
            known.insert(name);
        }
        let runs = text.split(|c: char| !c.is_ascii_digit() && !".,".contains(c));
        let figures = runs
            .flat_map(|run| run.split(['.', ',']).map(str::to_owned).chain([run.replace(['.', ','], "")]))
            .collect();
        Self { names: known, numbers: numbers(&text, language), figures, language }
    }

    /// A number or a name of the sentence that is in neither.
    pub(super) fn absent(&self, sentence: &str) -> Option<String> {
        let claimed = numbers(&inline::without_backticks(sentence), self.language);
        let number = unstated(&claimed, &self.numbers).next().map(|number| number.written.clone());
        number.or_else(|| self.unknown_in_prose(sentence).map(str::to_owned))
    }

    /// The same for a number in digits outside code, where it is a claim and not an example's value.
    pub(super) fn absent_figure(&self, unit: &Unit) -> Option<String> {
        let prose = inline::outside_spans(&unit.text).filter(|_| !unit.is_code());
        let claimed: Vec<Number> = prose.flat_map(|text| numbers(text, self.language)).collect();
        let is_absent =
            |number: &&Number| number.figures().is_some_and(|figures| !self.figures.contains(&figures));
        unstated(&claimed, &self.numbers).find(is_absent).map(|number| number.written.clone())
    }

    pub(super) fn unknown_in_code<'a>(&self, line: &'a str) -> Option<&'a str> {
        let is_known = |written: &&str| {
            names(written).all(|name| self.names.contains(&name) || PLACEHOLDER.is_match(&name))
        };
        name_runs(without_comment(line)).find(|written| !is_known(written))
    }

    /// A sentence's ordinary words may differ from the passages'.
    pub(super) fn unknown_in_prose<'a>(&self, sentence: &'a str) -> Option<&'a str> {
        inline::spans(sentence).into_iter().find_map(|span| match span {
            Span::Code(code) => self.unknown_in_code(code),
            Span::Text(text) => name_runs(text)
                .filter(|word| word.starts_with("--") || word.contains('_'))
                .find_map(|word| self.unknown_in_code(word)),
        })
    }

    /// A key may be put together from the documents' words and the asker's, as `LOGIN_ACME` is from
    /// `LOGIN_<NAME>`. A flag may not.
    pub(super) fn has_unknown_option(&self, text: &str) -> bool {
        let is_unknown = |name: &str| self.unknown_in_code(name).is_some();
        name_runs(text).any(|run| {
            is_unknown(run)
                && (run.starts_with("--") || (run.contains('_') && run.split('_').any(is_unknown)))
        })
    }
}

fn name_runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_')
        .filter(|run| run.contains(char::is_alphanumeric))
}

/// One spelling for `--no-deps`, `no_deps` and `NO_DEPS`.
fn names(text: &str) -> impl Iterator<Item = String> {
    name_runs(text).map(|run| fold(run.trim_matches(['-', '_'])).replace('_', "-"))
}

fn without_comment(line: &str) -> &str {
    let marks = ["# ", "// "].into_iter().filter_map(|mark| {
        line.match_indices(mark).map(|(at, _)| at).find(|&at| at == 0 || line[..at].ends_with(' '))
    });
    &line[..marks.min().unwrap_or(line.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_evidence_names_is_known() {
        let vocabulary =
            Vocabulary::of(&[], "berth --no-wait. Set BERTH_LIMIT to 3 for the Dolphin.", Language::ENGLISH);
        assert_eq!(vocabulary.unknown_in_code("berth --no-wait my-boat  # any comment"), None);
        assert_eq!(vocabulary.absent("Raise `berth-limit`, not BERTH_MAX.").unwrap(), "BERTH_MAX");
        assert_eq!(vocabulary.absent("The limit is four.").unwrap(), "four");
        let is_new =
            ["--no-waiting", "BERTH_MAX", "BERTH_DOLPHIN"].map(|name| vocabulary.has_unknown_option(name));
        assert_eq!(is_new, [true, true, false]);
    }
}
