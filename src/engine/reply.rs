//! What the engine returns. The JSON of these types is promised to outside programs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::confidence::{Level, Outcome, Purpose, Signals};
use crate::document::PageKind;
use crate::draft::{Draft, Statement};

/// An answer with its sources, or the fallback.
#[derive(Debug, Clone, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Reply {
    /// The text with `[n]` markers that point into `sources`. Empty for the fallback.
    pub answer: String,
    /// From 0 to 1: the probability that the answer is right, or under the similarity policy the top cosine.
    pub confidence: f64,
    /// It is `none` for the fallback.
    pub level: Level,
    /// Why it got that level, in plain words.
    pub reasons: Vec<String>,
    /// What to show in place of an answer, as Markdown.
    #[schema(required)]
    pub fallback_message: Option<String>,
    /// A question back, when the answer depends on something that the asker left out. Only the fallback has it.
    #[schema(required)]
    pub clarification: Option<String>,
    /// Whom to ask instead, as Markdown. Only the fallback has it.
    #[schema(required)]
    pub contact: Option<String>,
    /// Empty for the fallback.
    pub sources: Vec<Source>,
    /// Up to three sections that are near the question. Only the fallback has them.
    pub(crate) related: Vec<Related>,
    /// What must be shown with the answer: the warning for a low level, a removed statement, a failed LLM.
    pub notices: Vec<String>,
    /// The operator's line for every reply, as Markdown.
    #[schema(required)]
    pub disclaimer: Option<String>,
    /// `answer` before it was joined, so that a renderer can tell text from markers.
    #[serde(skip)]
    pub(crate) statements: Vec<Statement>,
    /// Of each cited page as the answer read it, by path.
    #[serde(skip)]
    pub(crate) revisions: BTreeMap<String, String>,
    /// Whether `confidence` was checked on this collection's own cases, and may be shown as a percentage.
    #[serde(skip)]
    pub(crate) measured: bool,
    /// What the confidence was computed from, by the calibrator for `purpose`. They hold no text.
    #[serde(skip)]
    pub(crate) signals: Signals,
    #[serde(skip)]
    pub(crate) purpose: Purpose,
    #[serde(skip)]
    pub(crate) llm_calls: usize,
    #[serde(skip)]
    pub(crate) llm_failed: bool,
    /// The LLM found nothing asked in the message.
    #[serde(skip)]
    pub(crate) is_chatter: bool,
    #[serde(skip)]
    pub(crate) rests_on_threads: bool,
}

impl Reply {
    /// One that staff have confirmed or written, and that no model had a part in.
    pub(crate) fn by_staff(
        statements: Vec<Statement>,
        sources: Vec<Source>,
        reasons: Vec<String>,
        disclaimer: Option<String>,
    ) -> Self {
        let draft = Draft { statements, ..Draft::default() };
        Self {
            answer: draft.text(),
            confidence: 1.0,
            level: Level::High,
            reasons,
            fallback_message: None,
            clarification: None,
            contact: None,
            sources,
            related: Vec::new(),
            notices: Vec::new(),
            disclaimer,
            statements: draft.statements,
            revisions: BTreeMap::new(),
            measured: false,
            signals: Signals::new(),
            purpose: Purpose::Quoted,
            llm_calls: 0,
            llm_failed: false,
            is_chatter: false,
            rests_on_threads: false,
        }
    }
}

/// A section of a page.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Source {
    /// Its number in the markers, from 1.
    pub n: usize,
    /// The page's path in its collection.
    pub page: String,
    /// The page's title, or a law's name.
    pub title: String,
    /// The nearest heading, or a law's article. Empty above a page's first heading.
    pub section: String,
    /// The link to the section, where the page's address is known.
    #[schema(required)]
    pub url: Option<String>,
    /// The text that was relied on.
    pub excerpt: String,
    /// The release that the page documents, where the site keeps several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// What the page is and from when, unless it is documentation.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub(crate) dateline: Option<Dateline>,
    /// The documents' own links in a quoted answer's excerpt.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) links: Vec<QuotedLink>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub(crate) struct Dateline {
    pub kind: PageKind,
    /// Such as 2025-03-14. Of a thread, when it was solved.
    pub date: String,
    /// Both in the reply's language, such as "solved thread, March 2025".
    pub label: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub(crate) struct QuotedLink {
    pub text: String,
    pub url: String,
    /// The unit that it stands in, and at which byte.
    #[serde(skip)]
    pub sentence: String,
    #[serde(skip)]
    pub start: usize,
}

/// A section without its text. The fields are those of a source.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub(crate) struct Related {
    pub page: String,
    pub title: String,
    pub section: String,
    #[schema(required)]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub dateline: Option<Dateline>,
}

impl Source {
    pub(crate) fn place(&self) -> Related {
        let Self { page, title, section, url, version, dateline, .. } = self.clone();
        Related { page, title, section, url, version, dateline }
    }
}

/// What the documents appear to say of a claim.
#[derive(Debug, Clone, Serialize, ToSchema)]
#[non_exhaustive]
pub struct Verdict {
    /// The claim as it was checked.
    pub claim: String,
    /// Contradicted if any statement is, supported if all are, and otherwise not covered.
    pub verdict: Outcome,
    /// Whether the claim is supported.
    pub is_grounded: bool,
    /// From 0 to 1: the probability that the verdict is right, or under the similarity policy `score`.
    pub confidence: f64,
    /// It is `none` when it was too doubtful for a verdict, which counts as not covered.
    pub level: Level,
    /// The similarity rule's aggregate of the top cosines.
    pub score: f64,
    /// What the similarity rule compares `score` with.
    pub threshold: f64,
    /// The verdict as one sentence.
    pub summary: String,
    /// Why, in plain words.
    pub reasons: Vec<String>,
    /// The deciding passages, and any that disagree with them.
    pub evidence: Vec<Source>,
    /// A verdict for each statement of the claim.
    pub statements: Vec<StatementVerdict>,
    /// For a claim that is not covered, the link to the documents, as Markdown.
    #[schema(required)]
    pub fallback_message: Option<String>,
    /// What must be shown with the verdict, such as the warning for a low level.
    pub notices: Vec<String>,
    /// The operator's line for every reply, as Markdown.
    #[schema(required)]
    pub disclaimer: Option<String>,
    #[serde(skip)]
    pub(crate) measured: bool,
    #[serde(skip)]
    pub(crate) llm_calls: usize,
}

/// What the documents appear to say of one statement.
#[derive(Debug, Clone, Serialize, ToSchema)]
#[non_exhaustive]
pub struct StatementVerdict {
    /// The statement.
    pub text: String,
    /// Its verdict.
    pub verdict: Outcome,
    /// Why, in plain words.
    pub reason: String,
    /// The `n` of its evidence.
    pub evidence: Vec<usize>,
}
