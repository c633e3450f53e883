//! Counts of what was asked and how it went. They need no text.

use std::collections::{BTreeMap, HashSet};
use std::time::{SystemTime, UNIX_EPOCH};

use super::{Admin, Error, feedback};
use crate::confidence::Level;
use crate::ledger::{DAY, Exchange, Person, Replied};

const OTHER_THRESHOLDS: [f64; 7] = [0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

#[derive(Debug)]
pub(crate) struct Stats {
    /// The start of the first day, in UTC.
    pub since: SystemTime,
    /// For each day, the questions that got each level.
    pub days: Vec<BTreeMap<Level, u64>>,
    pub questions: u64,
    pub people: u64,
    pub by_staff: u64,
    /// Posts that the bot was too unsure to answer unasked.
    pub silent: u64,
    /// Of the replies from the documents.
    pub levels: BTreeMap<Level, Tally>,
    /// The median and the 95th percentile.
    pub milliseconds: Option<(u64, u64)>,
    pub thresholds: Vec<(f64, Tally)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Tally {
    pub replies: u64,
    /// Those that staff or voters have judged.
    pub judged: u64,
    pub helpful: u64,
}

impl Tally {
    fn add(&mut self, was_right: Option<bool>) {
        self.replies += 1;
        self.judged += u64::from(was_right.is_some());
        self.helpful += u64::from(was_right == Some(true));
    }
}

/// Stats that are being counted, a page of exchanges at a time.
struct Counting {
    stats: Stats,
    people: HashSet<Person>,
    times: Vec<u64>,
}

impl Counting {
    fn new(since: SystemTime, days: u32) -> Self {
        let stats = Stats {
            since,
            days: vec![BTreeMap::new(); days as usize],
            thresholds: OTHER_THRESHOLDS.map(|threshold| (threshold, Tally::default())).into(),
            questions: 0,
            people: 0,
            by_staff: 0,
            silent: 0,
            levels: BTreeMap::new(),
            milliseconds: None,
        };
        Self { stats, people: HashSet::new(), times: Vec::new() }
    }

    fn add(&mut self, exchanges: Vec<Exchange>) {
        for exchange in exchanges {
            self.stats.questions += 1;
            match exchange.replied {
                Replied::FromStaff => self.stats.by_staff += 1,
                Replied::NotAtAll => self.stats.silent += 1,
                Replied::FromDocuments => self.stats.add_reply(&exchange),
            }
            self.times.push(exchange.measures.milliseconds);
            self.people.insert(exchange.asker);
        }
    }

    fn finish(self) -> Stats {
        let Self { stats, people, mut times } = self;
        times.sort_unstable();
        let percentile = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1];
        let milliseconds = (!times.is_empty()).then(|| (percentile(50), percentile(95)));
        Stats { people: people.len() as u64, milliseconds, ..stats }
    }
}

impl Stats {
    fn add_reply(&mut self, exchange: &Exchange) {
        let (measures, was_right) = (&exchange.measures, feedback::was_right(exchange));
        let day = exchange.id.time().duration_since(self.since).unwrap_or_default().as_secs() / DAY.as_secs();
        if let Some(day) = self.days.get_mut(day as usize) {
            *day.entry(measures.level).or_default() += 1;
        }
        self.levels.entry(measures.level).or_default().add(was_right);
        // A fallback at or over its threshold had another cause, which no threshold would remove.
        let had_draft = measures.level != Level::None || measures.confidence < measures.threshold;
        for (threshold, tally) in &mut self.thresholds {
            if had_draft && measures.confidence >= *threshold {
                tally.add(was_right);
            }
        }
    }

    pub(crate) fn level(&self, level: Level) -> Tally {
        self.levels.get(&level).copied().unwrap_or_default()
    }

    pub(crate) fn replies(&self) -> u64 {
        self.levels.values().map(|tally| tally.replies).sum()
    }
}

impl Admin {
    /// For today and the days before it.
    pub(crate) async fn stats(&self, days: u32) -> Result<Stats, Error> {
        let since = start_of_period(days);
        let (mut counting, mut before) = (Counting::new(since, days), None);
        loop {
            let page = self.ledger().read().await?.exchanges(&self.scope, since, before).await?;
            let Some(last) = page.last() else { return Ok(counting.finish()) };
            before = Some(last.id);
            counting.add(page);
        }
    }
}

/// Days since 1970, in UTC.
pub(super) fn today() -> u32 {
    (SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() / DAY.as_secs()) as u32
}

pub(super) fn start_of_period(days: u32) -> SystemTime {
    UNIX_EPOCH + DAY * (today() + 1).saturating_sub(days)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ledger::tests::exchange;
    use crate::service::feedback::tests::{DOWN, UP, voted};

    #[test]
    fn another_threshold_is_tried_on_every_draft() {
        let since = start_of_period(2);
        let mut doubted = voted([1], DOWN);
        (doubted.measures.level, doubted.measures.confidence, doubted.measures.milliseconds) =
            (Level::Low, 0.55, 900);
        let (under, refused) = (exchange(since, Level::None, 0.45), exchange(since, Level::None, 0.8));
        let mut counting = Counting::new(since, 2);
        counting.add(vec![under, refused, doubted, voted([1, 2], UP)]);
        let stats = counting.finish();

        let at = |wanted| stats.thresholds.iter().find(|(threshold, _)| *threshold == wanted).unwrap().1;
        assert_eq!(at(0.4), Tally { replies: 3, judged: 2, helpful: 1 });
        assert_eq!(at(0.6), Tally { replies: 1, judged: 1, helpful: 1 });
        assert_eq!((stats.days[0][&Level::None], stats.days[1][&Level::High]), (2, 1));
        assert_eq!((stats.replies(), stats.people, stats.milliseconds), (4, 1, Some((100, 900))));
    }
}
