//! The dates that decide whether a page is published, and at which address.

use std::time::SystemTime;

use chrono::{DateTime, Datelike, NaiveDate, Utc};

/// The day that `text` begins with.
fn day_of(text: &str) -> Option<NaiveDate> {
    NaiveDate::parse_and_remainder(text, "%Y-%m-%d").ok().map(|(day, _)| day)
}

/// Today counts as past.
pub(super) fn is_past(date: &str) -> Option<bool> {
    Some(day_of(date)? <= DateTime::<Utc>::from(SystemTime::now()).date_naive())
}

/// What a permalink's `:year` or the like stands for.
pub(super) fn date_part(date: &str, name: &str) -> Option<String> {
    let day = day_of(date)?;
    Some(match name {
        "year" => day.year().to_string(),
        "short_year" => format!("{:02}", day.year() % 100),
        "month" => format!("{:02}", day.month()),
        "i_month" => day.month().to_string(),
        "day" => format!("{:02}", day.day()),
        "i_day" => day.day().to_string(),
        "y_day" => format!("{:03}", day.ordinal()),
        _ => return None,
    })
}
