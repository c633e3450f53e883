//! What the ledger stores, as JSON. A field that is added later must have a default.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::keys::{Person, Sealed};
use crate::confidence::{Calibration, Level, Purpose, Signals};
use crate::document::Unit;
use crate::locale::Language;

/// Something that is stored under a key of its own.
pub(crate) trait Record: Serialize + DeserializeOwned {
    /// The first part of its keys.
    const KIND: &'static str;

    /// The rest of its key.
    fn name(&self) -> String;

    /// A second key that lists the record's name, so that it is found without a scan.
    fn listing(&self) -> Option<String> {
        None
    }
}

/// Milliseconds since 1970 followed by random bits, so ids sort by time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Id(u64);

impl Id {
    const RANDOM_BITS: u32 = 21;

    pub(crate) fn new(now: SystemTime) -> Self {
        Self(Self::first_at(now).0 | fastrand::u64(..1 << Self::RANDOM_BITS))
    }

    pub(super) fn first_at(time: SystemTime) -> Self {
        Self((time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64) << Self::RANDOM_BITS)
    }

    pub(crate) fn time(self) -> SystemTime {
        UNIX_EPOCH + Duration::from_millis(self.0 >> Self::RANDOM_BITS)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

impl FromStr for Id {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(text, 16).map(Self)
    }
}

impl From<Id> for String {
    fn from(id: Id) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for Id {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

/// One guild's use of one collection. Nothing that is stored crosses from one scope to another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scope {
    /// `None` for direct messages.
    pub guild: Option<u64>,
    pub collection: String,
}

impl fmt::Display for Scope {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.guild.unwrap_or(0), self.collection)
    }
}

/// Where a message stands.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spot {
    pub channel: u64,
    pub message: u64,
}

/// A question and what came of it. Only `transcript` holds text or a user's id.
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
    pub votes: BTreeMap<Person, Vote>,
    /// Whether it has ever been sent to staff.
    pub referred: bool,
    pub ruling: Option<Ruling>,
    /// Under the asker's key.
    pub(super) transcript: Sealed,
}

impl Exchange {
    /// Whether it has a ruling or a vote that counts.
    pub(crate) fn is_judged(&self) -> bool {
        self.ruling.is_some() || self.votes.values().any(|vote| vote.counts)
    }

    /// Whether staff, gaps and exports may have the question.
    pub(crate) fn is_open_to_staff(&self) -> bool {
        !self.private || self.referred
    }
}

impl Record for Exchange {
    const KIND: &'static str = "exchange";

    fn name(&self) -> String {
        self.id.to_string()
    }

    fn listing(&self) -> Option<String> {
        self.is_judged().then(|| format!("judged/{}/{}", self.scope, self.id))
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
    pub answer: Text,
    pub reasons: Vec<String>,
    /// Of the reply, unless that is private.
    pub spot: Option<Spot>,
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
}

/// An answer that staff have confirmed or written.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct StaffAnswer {
    pub id: Id,
    pub scope: Scope,
    /// Under the ledger's own key, since it outlives the exchange that it came from.
    pub(super) entry: Sealed,
}

impl Record for StaffAnswer {
    const KIND: &'static str = "staff-answer";

    fn name(&self) -> String {
        format!("{}/{}", self.scope, self.id)
    }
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
    pub card: Option<Spot>,
}

impl Record for Review {
    const KIND: &'static str = "review";

    fn name(&self) -> String {
        format!("{}/{}", self.scope.guild.unwrap_or(0), self.id)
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
    /// Where people may ask. Empty means everywhere.
    pub channels: BTreeSet<u64>,
    /// Who may ask. Empty means everyone.
    pub roles: BTreeSet<u64>,
    /// By collection.
    pub thresholds: BTreeMap<String, f64>,
}

impl Record for Guild {
    const KIND: &'static str = "guild";

    fn name(&self) -> String {
        self.id.to_string()
    }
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

impl Record for Thread {
    const KIND: &'static str = "thread";

    fn name(&self) -> String {
        self.channel.to_string()
    }
}

/// The calls to the LLM on one day.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Spending {
    pub scope: Scope,
    /// Since 1970, in UTC.
    pub day: u64,
    pub calls: u64,
}

impl Record for Spending {
    const KIND: &'static str = "spending";

    fn name(&self) -> String {
        self.scope.to_string()
    }
}

/// A collection's own calibration as it was before feedback was first applied to it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Baseline {
    pub collection: String,
    pub calibration: Calibration,
}

impl Record for Baseline {
    const KIND: &'static str = "baseline";

    fn name(&self) -> String {
        self.collection.clone()
    }
}
