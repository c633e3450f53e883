//! The questions that the documents failed, grouped by meaning.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::SystemTime;

use futures_util::future::join_all;

use super::asking::calls_made;
use super::stats::start_of_period;
use super::{Admin, Error, feedback};
use crate::confidence::Level;
use crate::document::delimited::FORMULA_SIGNS;
use crate::engine::{AskOptions, Asker, Paragraph, Source};
use crate::index::Snapshot;
use crate::ledger::{Exchange, Person, Replied, Ruling};
use crate::message::Message;
use crate::models::cosine;
use crate::storage::blocking;

/// Each has to be embedded, so only the latest are grouped.
const MOST_QUESTIONS: usize = 1000;
/// Each costs up to two calls to the LLM.
const MOST_DRAFTED: usize = 10;

pub(crate) struct Gap {
    /// Each wording once, the most typical first.
    pub wordings: Vec<String>,
    pub people: u64,
    pub times: u64,
    pub last_asked: SystemTime,
    /// Where a thread answers it.
    pub paragraph: Option<Paragraph>,
}

struct Unanswered {
    question: String,
    asker: Person,
    asked: SystemTime,
}

impl Admin {
    /// Those that the most people ran into come first.
    pub(crate) async fn gaps(&self, days: u32) -> Result<Vec<Gap>, Error> {
        let unanswered = self.unanswered(start_of_period(days)).await?;
        let vectors = self
            .engine()
            .embed_questions(unanswered.iter().map(|asked| asked.question.clone()).collect())
            .await?;
        let least = self.engine().topic_similarity() as f32;
        let grouped = blocking(move || {
            let gap =
                |group: Vec<usize>| Gap::of(&group.iter().map(|&at| &unanswered[at]).collect::<Vec<_>>());
            let mut gaps: Vec<_> = groups(&vectors, least).into_iter().map(gap).collect();
            gaps.sort_by_key(|gap| Reverse((gap.people, gap.times, gap.last_asked)));
            Ok(gaps)
        });
        let mut gaps = grouped.await?;
        let snapshot = self.overlay_in_time().await.unwrap_or_else(|| self.engine().indexed());
        if snapshot.pages().any(|page| page.is_thread()) {
            join_all(gaps.iter_mut().take(MOST_DRAFTED).map(|gap| self.draft(gap, snapshot.clone()))).await;
        }
        Ok(gaps)
    }

    /// A failure only leaves the gap without a paragraph.
    async fn draft(&self, gap: &mut Gap, snapshot: Arc<Snapshot>) {
        let message = Message::posted(None, &gap.wordings[0], self.settings().limits.question_chars.get());
        let Ok(admitted) = self.engine().admit(message, Asker { group: self.guild.id, person: None }) else {
            return;
        };
        let options =
            AskOptions { snapshot: Some(snapshot), ..self.options(self.settings().reply_language()).await };
        let may_use_llm = options.may_use_llm;
        let paragraph = admitted.paragraph(options).await;
        self.settle_llm_calls(
            may_use_llm,
            calls_made(paragraph.as_ref().map(|paragraph| paragraph.llm_calls)),
        )
        .await;
        let paragraph = paragraph.inspect_err(|error| tracing::warn!("a gap got no paragraph: {error}"));
        gap.paragraph = paragraph.ok().filter(|paragraph| !paragraph.threads.is_empty());
    }

    async fn unanswered(&self, since: SystemTime) -> anyhow::Result<Vec<Unanswered>> {
        let (mut unanswered, mut before) = (Vec::new(), None);
        loop {
            let mut reader = self.ledger().read().await?;
            let mut page = reader.exchanges(&self.scope, since, before).await?;
            let Some(last) = page.last() else { return Ok(unanswered) };
            before = Some(last.id);
            page.retain(is_gap);
            for exchange in page {
                if unanswered.len() == MOST_QUESTIONS {
                    return Ok(unanswered);
                } else if let Some(transcript) = reader.transcript(&exchange).await? {
                    let (asker, asked) = (exchange.asker, exchange.id.time());
                    unanswered.push(Unanswered { question: transcript.whole_question(), asker, asked });
                }
            }
        }
    }
}

/// One that staff or a thread have answered stays, since the documents still lack it.
fn is_gap(exchange: &Exchange) -> bool {
    let has_failed = match exchange.replied {
        _ if exchange.measures.llm_failed => false,
        Replied::FromStaff => false,
        Replied::NotAtAll => true,
        Replied::FromDocuments => {
            exchange.measures.level == Level::None
                || exchange.measures.rests_on_threads
                || feedback::was_right(exchange) == Some(false)
        }
    };
    has_failed && exchange.is_open_to_staff() && exchange.ruling != Some(Ruling::Dismissed)
}

/// The vector with the most neighbours takes them, then the next. No group can drift along a chain.
fn groups(vectors: &[impl AsRef<[f32]>], least: f32) -> Vec<Vec<usize>> {
    let near = |centre: usize| -> Vec<usize> {
        let is_near =
            |&at: &usize| at != centre && cosine(vectors[centre].as_ref(), vectors[at].as_ref()) >= least;
        [centre].into_iter().chain((0..vectors.len()).filter(is_near)).collect()
    };
    let mut groups: Vec<_> = (0..vectors.len()).map(near).collect();
    groups.sort_by_key(|group| Reverse(group.len()));
    let mut taken = HashSet::new();
    groups.retain_mut(|group| {
        let is_free = !taken.contains(&group[0]);
        group.retain(|&at| is_free && taken.insert(at));
        is_free
    });
    groups
}

impl Gap {
    fn of(group: &[&Unanswered]) -> Self {
        let mut seen = HashSet::new();
        let questions = group.iter().map(|asked| asked.question.clone());
        Self {
            wordings: questions.filter(|question| seen.insert(question.to_lowercase())).collect(),
            people: group.iter().map(|asked| &asked.asker).collect::<HashSet<_>>().len() as u64,
            times: group.len() as u64,
            last_asked: group.iter().map(|asked| asked.asked).max().unwrap_or(SystemTime::UNIX_EPOCH),
            paragraph: None,
        }
    }
}

/// For a writer: each gap that a thread answers, with its paragraph and where that comes from.
pub(crate) fn drafts_as_text(gaps: &[Gap]) -> String {
    let draft = |(rank, gap): (usize, &Gap)| {
        let Paragraph { text, threads, .. } = gap.paragraph.as_ref()?;
        let source = |thread: &Source| {
            let label = thread.dateline.as_ref().map_or("", |dateline| &dateline.label);
            format!("- {} ({label}) {}\n", thread.title, thread.url.as_deref().unwrap_or_default())
        };
        let question = gap.wordings[0].split_whitespace().collect::<Vec<_>>().join(" ");
        Some(format!("{rank}. {question}\n\n{text}\n\n{}", threads.iter().map(source).collect::<String>()))
    };
    (1..).zip(gaps).filter_map(draft).collect::<Vec<_>>().join("\n\n")
}

/// A row for each wording. The byte order mark makes Excel read it as UTF-8.
pub(crate) fn gaps_as_csv(gaps: &[Gap]) -> anyhow::Result<Vec<u8>> {
    let mut rows =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::from("\u{feff}"));
    rows.write_record(["gap", "people", "times", "last_asked", "question"])?;
    for (rank, gap) in (1..).zip(gaps) {
        for wording in &gap.wordings {
            rows.serialize((
                rank,
                gap.people,
                gap.times,
                super::chart::date(gap.last_asked),
                as_text(wording),
            ))?;
        }
    }
    Ok(rows.into_inner()?)
}

/// A spreadsheet would run a cell that starts like a formula. Where it splits cells at semicolons
/// instead of commas, one starts after each of those too.
fn as_text(question: &str) -> String {
    let guarded = |cell: &str| {
        let is_formula = cell.trim_start_matches([' ', '"']).starts_with(FORMULA_SIGNS);
        if is_formula { format!("'{cell}") } else { cell.to_owned() }
    };
    let line = question.split_whitespace().collect::<Vec<_>>().join(" ");
    line.split(';').map(guarded).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_of_neighbours_does_not_become_one_group() {
        let vectors = [0.0_f32, 30.0, 60.0, 90.0, 31.0]
            .map(|degrees| [degrees.to_radians().cos(), degrees.to_radians().sin()]);
        assert_eq!(groups(&vectors, 0.85), [vec![1, 0, 2, 4], vec![3]]);
    }

    #[test]
    fn a_question_that_looks_like_a_formula_stays_text() {
        let wordings = ["=1+1", "\t@SUM(A1)", "a;=B2", "Say \"why\",\nplease"].map(str::to_owned).into();
        let csv = gaps_as_csv(&[Gap {
            paragraph: None,
            wordings,
            people: 2,
            times: 4,
            last_asked: SystemTime::UNIX_EPOCH,
        }])
        .unwrap();
        let csv = String::from_utf8(csv).unwrap();
        let cells: Vec<_> = csv.lines().filter_map(|row| row.strip_prefix("1,2,4,\"1970-01-01\",")).collect();
        assert_eq!(cells, [r#""'=1+1""#, r#""'@SUM(A1)""#, r#""a;'=B2""#, r#""Say ""why"", please""#]);
    }
}
