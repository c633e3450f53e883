//! Which of Discord's shards a process runs.

use std::str::FromStr;

use serde::Deserialize;

/// Written `FIRST-LAST/TOTAL`, or `ONE/TOTAL`. Shards are counted from 0.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Shards {
    pub first: u32,
    pub last: u32,
    pub total: u32,
}

impl Shards {
    pub(crate) fn all(total: u32) -> Self {
        Self { first: 0, last: total.saturating_sub(1), total: total.max(1) }
    }

    /// Whether the guild's events come to these shards.
    pub(crate) fn has_guild(self, guild: u64) -> bool {
        (self.first..=self.last).contains(&(((guild >> 22) % u64::from(self.total)) as u32))
    }

    pub(crate) fn count(self) -> u32 {
        self.last - self.first + 1
    }
}

impl FromStr for Shards {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse().ok();
        let shards = text.split_once('/').and_then(|(range, total)| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            Some(Self { first: number(first)?, last: number(last)?, total: number(total)? })
        });
        shards.filter(|shards| shards.first <= shards.last && shards.last < shards.total).ok_or_else(|| {
            format!("it must be this process's shards, counted from 0, and their total, such as 0/2 or 4-7/8, and is {text}")
        })
    }
}

impl TryFrom<String> for Shards {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_lies_inside_its_total() {
        assert_eq!("4-7/8".parse(), Ok(Shards { first: 4, last: 7, total: 8 }));
        assert_eq!("0 / 1".parse(), Ok(Shards::all(1)));
        for wrong in ["2/2", "3-1/8", "0/0", "1", "-1/2", "a/b"] {
            assert!(wrong.parse::<Shards>().unwrap_err().contains("counted from 0"), "{wrong}");
        }
    }
}
