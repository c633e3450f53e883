//! What `/admin stats`, `/admin gaps`, `/admin calibrate` and `/admin backtest` show.

use poise::serenity_prelude::CreateEmbed;

use super::card::{self, Card};
use super::{Voice, fit, markdown, sources};
use crate::confidence::Level;
use crate::eval::Mistake;
use crate::locale::Phrase;
use crate::service::{Finding, Gap, RefitReport, Stats, Tally};

const KEPT_FOR_SUMMARY: usize = 1000;
const QUESTION_LIMIT: usize = 160;
const REPLY_LIMIT: usize = 240;
const MOST_GAPS: usize = 15;

pub(in crate::discord) fn stats(voice: Voice, stats: &Stats, threshold: f64) -> CreateEmbed {
    let title = Phrase::new("stats-title").with_count("days", stats.days.len() as u64);
    let card = Card::new(voice, card::GREY, KEPT_FOR_SUMMARY).title(title);
    let Some((median, slow)) = stats.milliseconds else { return card.finish(|_| voice.say("stats-none")) };
    let seconds = |milliseconds: u64| format!("{:.1}", milliseconds as f64 / 1000.0);
    let summary = Phrase::new("stats-summary")
        .with("questions", stats.questions)
        .with("people", stats.people)
        .with("staff", stats.by_staff)
        .with("silent", stats.silent)
        .with("fallback", percent(stats.level(Level::None).replies, stats.replies()))
        .with("median", seconds(median))
        .with("slow", seconds(slow));

    let line = |name: String, tally: Tally| {
        let id = if tally.judged == 0 { "stats-share" } else { "stats-share-judged" };
        let line = Phrase::new(id).with("name", name).with("count", tally.replies);
        let line = line.with("share", percent(tally.replies, stats.replies())).with("judged", tally.judged);
        voice.say(line.with("helpful", percent(tally.helpful, tally.judged)))
    };
    let levels = [Level::High, Level::Medium, Level::Low, Level::None]
        .map(|level| line(card::label(voice, level.message_id(), level, None), stats.level(level)));
    let thresholds = stats.thresholds.iter().map(|(threshold, tally)| line(format!("`{threshold}`"), *tally));
    card.field("heading-levels", |_| levels.join("\n"))
        .field(Phrase::new("heading-thresholds").with("threshold", threshold), |_| {
            thresholds.collect::<Vec<_>>().join("\n")
        })
        .finish(|_| voice.say(summary))
}

pub(in crate::discord) fn gaps(voice: Voice, gaps: &[Gap], days: u32) -> CreateEmbed {
    let line = |(rank, gap): (usize, &Gap)| {
        let question = fit::marked_up(&gap.wordings[0], QUESTION_LIMIT, markdown::prose);
        let counts =
            Phrase::new("gaps-counts").with_count("people", gap.people).with_count("times", gap.times);
        let thread = gap.paragraph.iter().flat_map(|paragraph| &paragraph.threads).next();
        let thread =
            thread.map(|thread| format!("\n   ↳ {}", sources::related(&thread.place()))).unwrap_or_default();
        format!("{rank}. {question} ({}){thread}", voice.say(counts))
    };
    let lines: Vec<_> = (1..).zip(gaps).take(MOST_GAPS).map(line).collect();
    let drafts = gaps.iter().any(|gap| gap.paragraph.is_some()).then(|| "gaps-drafts".into());
    let footer = [Phrase::new("gaps-footer").with("count", gaps.len())].into_iter().chain(drafts);
    Card::new(voice, card::GREY, KEPT_FOR_SUMMARY)
        .title(Phrase::new("gaps-title").with_count("days", days.into()))
        .footer(&footer.map(|line| voice.say(line)).collect::<Vec<_>>().join(" "))
        .finish(|room| card::list(voice, &lines, room))
}

/// `is_stale` says that the admin accepted an earlier preview.
pub(in crate::discord) fn report(voice: Voice, report: &RefitReport, is_stale: bool) -> CreateEmbed {
    let is_applied = report.finding == Finding::Applied;
    let (opening, closing) =
        (is_stale.then(|| "calibrate-stale".into()), is_applied.then(|| "calibrate-undo-here".into()));
    let messages = opening.into_iter().chain(report.explained()).chain(closing);
    Card::new(voice, if is_applied { card::GREEN } else { card::GREY }, KEPT_FOR_SUMMARY)
        .title("calibrate-title")
        .finish(|_| messages.map(|message| voice.say(message)).collect::<Vec<_>>().join("\n\n"))
}

/// A backtest's plan or its report.
pub(in crate::discord) fn backtest(voice: Voice, lines: &[String], worst: &[Mistake]) -> CreateEmbed {
    let mistake = |Mistake { question, url, reply, level, reason, .. }: &Mistake| {
        let question = fit::shorten(&markdown::one_line(question), QUESTION_LIMIT);
        let question =
            markdown::linked_prose(&question, url.iter().map(|url| (0..question.len(), url.as_str())));
        let (level, reason) =
            (voice.say(level.message_id()), fit::marked_up(reason, QUESTION_LIMIT, markdown::prose));
        format!("{question}\n{}\n{level}. {reason}", sources::quotation(reply, REPLY_LIMIT))
    };
    let card = Card::new(voice, card::GREY, 2 * KEPT_FOR_SUMMARY).title("backtest-title");
    let card = worst.iter().fold(card, |card, worst| {
        card.field("backtest-worst", |room| card::list(voice, &[mistake(worst)], room))
    });
    card.finish(|_| lines.join("\n"))
}

fn percent(part: u64, whole: u64) -> u64 {
    (part * 100 + whole / 2).checked_div(whole).unwrap_or(0)
}
