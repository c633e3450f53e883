//! Puts a decision into the asker's language, with links from the index.

use url::Url;

use super::addresses::link_target;
use super::ask::Answered;
use super::attempt::{Attempt, Setback};
use super::{Core, Reply};
use crate::confidence::{Basis, CalibrationStatus, Drafted, Level, Purpose};
use crate::draft::Draft;
use crate::locale::{Language, Phrase};

impl Core {
    pub(super) fn reply(&self, answered: Answered, language: Language) -> Reply {
        let Answered { attempt, decision, snapshot, setback, usage, is_chatter, missed_screenshots, .. } =
            answered;
        let (is_fallback, purpose) = (decision.level == Level::None, attempt.measured.purpose());
        let related = if is_fallback && self.settings.related != Some(false) {
            attempt.related(&snapshot)
        } else {
            Vec::new()
        };
        let Attempt { mut draft, measured, .. } = attempt;
        let llm_failed = setback == Some(Setback::LlmFailed);
        let clarification = (measured.drafted == Drafted::Clarification).then(|| {
            // No source is shown for a marker to point at.
            draft.statements.iter_mut().for_each(|statement| statement.citations.clear());
            draft.text()
        });
        let draft = if is_fallback { Draft::default() } else { draft };
        let rests_on_threads = draft.rests_on_threads();
        let notices = [
            (is_fallback && llm_failed, "notice-llm-down"),
            (missed_screenshots, "notice-screenshot"),
            (rests_on_threads, "notice-threads-only"),
            (decision.level == Level::Low, "warning-low"),
            (!is_fallback && (llm_failed || setback == Some(Setback::Unusable)), "notice-llm-failed"),
            (!is_fallback && setback == Some(Setback::Unchecked), "notice-llm-unfounded"),
            (!is_fallback && measured.drafted == Drafted::Trimmed, "notice-trimmed"),
        ];
        let notices = notices.into_iter().filter(|(applies, _)| *applies).map(|(_, id)| id.into()).collect();
        let is_by_rule = matches!(measured.basis, Basis::LocalCheck(_));
        Reply {
            answer: draft.text(),
            confidence: decision.confidence,
            level: decision.level,
            reasons: self.say_all(decision.reasons, language),
            fallback_message: is_fallback
                .then(|| self.pointer_to_docs(["fallback", "fallback-without-link"], language)),
            clarification,
            contact: self.contact(language).filter(|_| is_fallback),
            sources: match purpose {
                Purpose::Quoted => self.quoted_sources(&draft.sources, &snapshot, language),
                _ => self.sources(&draft.sources, language),
            },
            revisions: draft
                .sources
                .iter()
                .map(|source| &source.hit.page)
                .map(|page| (page.path.clone(), page.revision()))
                .collect(),
            related: related.iter().map(|hit| self.related(hit, language)).collect(),
            notices: self.say_all(notices, language),
            disclaimer: self.disclaimer(language),
            statements: draft.statements,
            measured: !is_by_rule && self.decider().status(purpose) == CalibrationStatus::Own,
            signals: measured.signals,
            purpose,
            llm_calls: usage.calls,
            llm_failed,
            is_chatter,
            rests_on_threads,
        }
    }

    fn say_all(&self, messages: Vec<Phrase>, language: Language) -> Vec<String> {
        messages.into_iter().map(|message| self.wording.say(language, message)).collect()
    }

    pub(super) fn contact(&self, language: Language) -> Option<String> {
        self.operator_line("contact", &self.settings.contact, language)
    }

    /// The operator's link. Failing that, the site's own config has given its pages their addresses, of which the
    /// shortest is its home.
    pub(super) fn help_url(&self) -> Option<Url> {
        self.settings.help_url().cloned().or_else(|| {
            let snapshot = self.index.snapshot();
            let documents = snapshot.pages().filter(|page| page.provenance.is_none());
            let links = documents.filter_map(|page| Url::parse(page.link.as_deref()?).ok());
            links.min_by_key(|link| link.as_str().len())
        })
    }

    pub(super) fn disclaimer(&self, language: Language) -> Option<String> {
        self.operator_line("disclaimer", &self.settings.disclaimer, language)
    }

    pub(super) fn pointer_to_docs(
        &self,
        [with_link, without_link]: [&'static str; 2],
        language: Language,
    ) -> String {
        let message = self
            .help_url()
            .map_or(without_link.into(), |url| Phrase::new(with_link).with("link", link_target(&url)));
        self.wording.say(language, message)
    }

    /// Wording for this language beats the operator's one line for all languages, which beats ours.
    fn operator_line(
        &self,
        id: &'static str,
        for_all: &Option<String>,
        language: Language,
    ) -> Option<String> {
        let is_reworded =
            self.settings.wording.get(&language).is_some_and(|overrides| overrides.contains_key(id));
        let line = for_all.clone().filter(|_| !is_reworded).unwrap_or_else(|| self.wording.say(language, id));
        Some(line).filter(|line| !line.trim().is_empty())
    }
}
