//! A language, by its ISO 639 code.

use isolang::Language as Iso;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use whatlang::{Detector, Lang};

/// Below this lead over the usual language, a guess at another is not believed.
const LEAST_CONFIDENCE: f64 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Language(Iso);

impl Language {
    pub(crate) const ENGLISH: Self = Self(Iso::Eng);
    pub(crate) const SPANISH: Self = Self(Iso::Spa);
    pub(crate) const NORWEGIAN: Self = Self(Iso::Nor);
    /// Those that Footnote has a lexicon for.
    pub(crate) const BUILT_IN: [Self; 3] = [Self::ENGLISH, Self::SPANISH, Self::NORWEGIAN];

    /// The language of a tag such as `de`, `fil` or `es-419`.
    pub(crate) fn from_tag(tag: &str) -> Option<Self> {
        let code = tag.split(['-', '_']).next()?.to_ascii_lowercase();
        Some(Self(match Iso::from_639_1(&code).or_else(|| Iso::from_639_3(&code))? {
            Iso::Nob | Iso::Nno => Iso::Nor,
            Iso::Cmn => Iso::Zho,
            Iso::Pes => Iso::Fas,
            language => language,
        }))
    }

    /// The text's language, which is `usual` unless another fits it clearly better.
    pub(crate) fn of(text: &str, usual: Self) -> Self {
        let language = |lang: Lang| Self::from_tag(lang.code());
        let Some(likeliest) = whatlang::detect_lang(text) else { return usual };
        let Some(&rival) = Lang::all().iter().find(|&&lang| language(lang) == Some(usual)) else {
            // The detector would take a language that it lacks for a neighbour.
            return if likeliest == Lang::Eng { Self::ENGLISH } else { usual };
        };
        let winner = |holder: Lang, challenger: Lang| {
            let contest = Detector::with_allowlist(vec![holder, challenger]).detect(text);
            contest.filter(|info| info.confidence() >= LEAST_CONFIDENCE).map_or(holder, |info| info.lang())
        };
        // Whoever doesn't write the usual language most often writes English.
        language(winner(rival, winner(Lang::Eng, likeliest))).unwrap_or(usual)
    }

    pub(crate) fn code(self) -> &'static str {
        self.0.to_639_1().unwrap_or(self.0.to_639_3())
    }

    /// As an LLM is told it.
    pub(crate) fn english_name(self) -> &'static str {
        self.0.to_name()
    }

    pub(crate) fn has_decimal_comma(self) -> bool {
        const WITH_POINT: [&str; 16] =
            ["en", "bn", "fil", "ga", "gu", "he", "hi", "ja", "ko", "ms", "sw", "ta", "te", "th", "ur", "zh"];
        !WITH_POINT.contains(&self.code())
    }
}

impl Default for Language {
    fn default() -> Self {
        Self::ENGLISH
    }
}

impl std::str::FromStr for Language {
    type Err = String;

    fn from_str(tag: &str) -> Result<Self, String> {
        Self::from_tag(tag)
            .ok_or_else(|| format!("{tag:?} is no language code; write one such as en, de or pt-BR"))
    }
}

impl Serialize for Language {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_names_its_language() {
        for (tag, code, name) in [
            ("pt-BR", "pt", "Portuguese"),
            ("nb_NO", "no", "Norwegian"),
            ("deu", "de", "German"),
            ("fil", "fil", "Filipino"),
        ] {
            let language: Language = tag.parse().unwrap();
            assert_eq!((language.code(), language.english_name()), (code, name));
        }
        assert!("english".parse::<Language>().unwrap_err().contains("no language code"));
    }

    #[test]
    fn a_text_is_in_the_usual_language_unless_it_is_clearly_in_another() {
        for (text, usual, found) in [
            ("Wie kann ich den Speicherort für die Aufnahmen ändern?", "en", "de"),
            ("缓存目录在哪里？", "en", "zh"),
            ("Can my landlord keep the deposit when I move out?", "no", "en"),
            ("Kan utleieren beholde depositumet når jeg flytter ut?", "no", "no"),
            ("Sut ydw i'n newid y porth y mae'r gweinydd yn ei ddefnyddio?", "cy", "cy"),
            ("8080?", "es", "es"),
        ] {
            assert_eq!(Language::of(text, usual.parse().unwrap()).code(), found, "{text}");
        }
    }
}
