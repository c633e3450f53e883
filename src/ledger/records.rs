//! What the ledger stores, as JSON. A field that is added later must have a default.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::borrowed::Borrowed;
use super::cipher::{Person, Sealed};
use super::id::Id;
use crate::confidence::{Calibration, Level, Purpose, Signals};
use crate::document::Unit;
use crate::engine::Dateline;
use crate::locale::Language;

/// One guild's use of one collection. Nothing that is stored crosses from one scope to another.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Scope {
    /// `None` for direct messages, for the API's own, and for the collection's staff answers.
    pub guild: Option<u64>,
    pub collection: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_api: bool,
}

impl fmt::Display for Scope {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let owner = if self.is_api { "api".to_owned() } else { self.guild.unwrap_or(0).to_string() };
        write!(formatter, "{owner}/{}", self.collection)
    }
}

/// Where a message stands.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spot {
    pub channel: u64,
    pub message: u64,
}

/// A question and what came of it. Only its [`Transcript`] holds text or a user's id.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Exchange {
    pub id: Id,
    pub scope: Scope,
    pub asker: Person,
    /// Only the asker saw the reply.
    pub private: bool,
    pub replied: Replied,
    pub measures: Measures,
    /// The staff answer to this very question.
    pub staff_answer: Option<Id>,
    /// The staff answer to a similar question, if that was the reply.
    #[serde(default)]
    pub similar_answer: Option<Id>,
    pub votes: BTreeMap<Person, Vote>,
    /// Whether it has ever been sent to staff.
    pub referred: bool,
    pub ruling: Option<Ruling>,
    /// The exchange that it follows up on.
    #[serde(default)]
    pub follows: Option<Id>,
    /// A keyed hash of the id of the message that asked, which would otherwise lead to its author. Empty for a command.
    #[serde(default)]
    pub message: String,
}

impl Exchange {
    /// A public one that was answered from the documents.
    pub(crate) fn new(id: Id, scope: Scope, asker: Person, measures: Measures) -> Self {
        Self {
            id,
            scope,
            asker,
            private: false,
            replied: Replied::FromDocuments,
            measures,
            staff_answer: None,
            similar_answer: None,
            votes: BTreeMap::new(),
            referred: false,
            ruling: None,
            follows: None,
            message: String::new(),
        }
    }

    /// Whether it has a ruling or a vote that counts.
    pub(crate) fn is_judged(&self) -> bool {
        self.ruling.is_some() || self.votes.values().any(|vote| vote.counts)
    }

    /// Whether staff, gaps and exports may have the question.
    pub(crate) fn is_open_to_staff(&self) -> bool {
        !self.private || self.referred
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Replied {
    /// With the engine's answer or fallback.
    FromDocuments,
    FromStaff,
    /// Nobody had called on the bot, and it was not sure enough to speak.
    NotAtAll,
}

/// How the engine judged its draft.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Measures {
    pub level: Level,
    pub confidence: f64,
    pub threshold: f64,
    pub milliseconds: u64,
    /// The LLM failed, so a fallback says nothing of the documents.
    #[serde(default)]
    pub llm_failed: bool,
    /// Only threads gave the answer, so the documents lack it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rests_on_threads: bool,
    pub signals: Signals,
    /// The calibrator that `signals` belong to. `None` if the engine was not asked.
    pub purpose: Option<Purpose>,
    /// A digest of the names of the models that gave them.
    pub models: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vote {
    pub helpful: bool,
    /// False if the voter was a brand-new member.
    pub counts: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ruling {
    Confirmed,
    Corrected,
    Retracted,
    Dismissed,
}

/// The personal part of an exchange.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Transcript {
    pub asker_id: u64,
    pub asker_name: String,
    pub language: Language,
    pub question: String,
    /// The question before a follow-up.
    pub earlier: Option<String>,
    /// The asker's own messages before this one, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<String>,
    /// Whether the reply was a question back.
    #[serde(default)]
    pub asked_back: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question_back: Option<String>,
    /// The earlier question with this message added, if this only completes or repeats that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub completed: Option<String>,
    /// The earlier answers to it, which did not work.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tried: Vec<Text>,
    pub answer: Text,
    pub reasons: Vec<String>,
    /// Of the reply, unless that is private.
    pub spot: Option<Spot>,
}

/// A transcript as it is stored, under the asker's key.
#[derive(Serialize, Deserialize)]
pub(super) struct SealedTranscript {
    pub id: Id,
    pub transcript: Sealed,
    /// Its answers, in place of those in `transcript`, if they cite a forum's threads.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub borrowed: Option<Borrowed>,
}

/// Someone who has a key. This record is what lets the key expire.
#[derive(Serialize, Deserialize)]
pub(super) struct KeyHolder {
    pub person: Person,
    /// The latest exchange that they have asked or voted in.
    pub latest: Id,
}

/// An answer with what it rests on.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Text {
    pub lines: Vec<Line>,
    pub citations: Vec<Citation>,
    /// Addresses that staff wrote.
    pub links: Vec<String>,
    /// The revision of each page that it relied on, by path.
    pub pages: BTreeMap<String, String>,
    /// When it was last stored as a staff answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written: Option<SystemTime>,
    /// The Markdown of an imported answer, which an export gives back unchanged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub imported: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Line {
    pub unit: Unit,
    /// The `n` of each citation that follows it.
    pub markers: Vec<usize>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Citation {
    pub n: usize,
    pub page: String,
    pub title: String,
    pub section: String,
    pub url: Option<String>,
    pub excerpt: String,
    pub version: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dateline: Option<Dateline>,
}

/// An answer that staff have confirmed or written.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct StaffAnswer {
    pub id: Id,
    pub scope: Scope,
    /// Under the ledger's own key, since it outlives the exchange that it came from.
    pub(super) entry: Sealed,
}

/// What a staff answer says.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// As staff worded it.
    pub question: String,
    pub answer: Text,
}

/// An exchange or a staff answer that waits for staff. It is deleted when they have ruled.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Review {
    /// The id of what is to be reviewed.
    pub id: Id,
    pub scope: Scope,
    pub cause: Cause,
    /// Whether staff have been told, by a card or in a digest.
    pub announced: bool,
    /// Until when a process that is telling them has it to itself.
    #[serde(default)]
    pub claimed_until: Option<SystemTime>,
    pub card: Option<Spot>,
}

impl Review {
    pub(crate) fn new(id: Id, scope: Scope, cause: Cause) -> Self {
        Self { id, scope, cause, announced: false, claimed_until: None, card: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cause {
    LowConfidence,
    VotedDown,
    AskedForHuman,
    /// The only cause for which the review is of a staff answer.
    PageChanged,
}

/// What a guild's admins have set.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Guild {
    pub id: u64,
    pub paused: bool,
    pub review_channel: Option<u64>,
    pub staff_role: Option<u64>,
    pub forums: BTreeSet<u64>,
    /// By forum.
    pub solved_tags: BTreeMap<u64, u64>,
    /// The forums to learn from, each with the tag of its solved threads.
    pub source_forums: BTreeMap<u64, u64>,
    /// Where people may ask. Empty means everywhere.
    pub channels: BTreeSet<u64>,
    /// Who may ask. Empty means everyone.
    pub roles: BTreeSet<u64>,
    /// By collection.
    pub thresholds: BTreeMap<String, f64>,
}

/// A thread that the bot takes part in.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Thread {
    pub channel: u64,
    /// The latest exchange in it, which may still be under way.
    pub latest: Id,
    /// Staff have posted in it.
    pub left: bool,
}

/// The calls to the LLM on one day.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Spending {
    pub scope: Scope,
    /// Since 1970, in UTC.
    pub day: u64,
    pub calls: u64,
}

/// A collection's own calibration as it was before feedback was first applied to it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Baseline {
    pub collection: String,
    pub calibration: Calibration,
}
