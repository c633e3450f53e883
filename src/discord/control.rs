//! What a button or a form stands for. All of it is in the `custom_id`, so it survives a restart.
//! Old messages keep their ids for ever: never rename an action.

use std::fmt;

use poise::serenity_prelude::{ActionRowComponent, ButtonKind, Message};

use crate::service::Id;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Control {
    /// Under a reply, for anyone who sees it.
    Reader(ReaderAction, Id),
    /// On the case with this id.
    Staff(StaffAction, Id),
    /// On a reply that the ledger has no record of, by its message's id.
    Unrecorded(StaffAction, u64),
    NextReview,
    /// With the proposal that was previewed.
    ApplyCalibration(u64),
    /// The form for the staff answer with this id, or for a new one.
    StaffAnswer(Option<Id>),
    Setup(Step),
    /// Starts it, or applies the proposal that its report showed.
    Backtest(Terms, Option<u32>),
}

/// Of a backtest.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Terms {
    pub cases: usize,
    pub max_error: f64,
}

/// A menu of `/admin setup`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Step {
    Review,
    Staff,
    Forums,
}

impl Step {
    const ALL: [Self; 3] = [Self::Review, Self::Staff, Self::Forums];

    fn name(self) -> &'static str {
        match self {
            Self::Review => "review",
            Self::Staff => "staff",
            Self::Forums => "forums",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum ReaderAction {
    Helpful,
    NotHelpful,
    Why,
    Human,
    Search,
    FollowUp,
    Solved,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum StaffAction {
    Confirm,
    Correct,
    Retract,
    Dismiss,
}

impl ReaderAction {
    const ALL: [Self; 7] =
        [Self::Helpful, Self::NotHelpful, Self::Why, Self::Human, Self::Search, Self::FollowUp, Self::Solved];

    fn name(self) -> &'static str {
        match self {
            Self::Helpful => "helpful",
            Self::NotHelpful => "not-helpful",
            Self::Why => "why",
            Self::Human => "human",
            Self::Search => "search",
            Self::FollowUp => "follow-up",
            Self::Solved => "solved",
        }
    }
}

impl StaffAction {
    const ALL: [Self; 4] = [Self::Confirm, Self::Correct, Self::Retract, Self::Dismiss];

    fn name(self) -> &'static str {
        match self {
            Self::Confirm => "confirm",
            Self::Correct => "correct",
            Self::Retract => "retract",
            Self::Dismiss => "dismiss",
        }
    }
}

impl fmt::Display for Control {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reader(action, id) => write!(formatter, "reader:{}:{id}", action.name()),
            Self::Staff(action, id) => write!(formatter, "staff:{}:{id}", action.name()),
            Self::Unrecorded(action, message) => write!(formatter, "message:{}:{message}", action.name()),
            Self::NextReview => formatter.write_str("staff:next"),
            Self::ApplyCalibration(proposal) => write!(formatter, "admin:calibrate:{proposal}"),
            Self::StaffAnswer(Some(id)) => write!(formatter, "answer:edit:{id}"),
            Self::StaffAnswer(None) => formatter.write_str("answer:add"),
            Self::Backtest(Terms { cases, max_error }, proposal) => {
                write!(formatter, "admin:backtest:{cases}:{max_error}")?;
                proposal.map_or(Ok(()), |proposal| write!(formatter, ":{proposal}"))
            }
            Self::Setup(step) => write!(formatter, "admin:setup:{}", step.name()),
        }
    }
}

impl Control {
    pub(super) fn parse(custom_id: &str) -> Option<Self> {
        let reader = |name| ReaderAction::ALL.into_iter().find(|action| action.name() == name);
        let staff = |name| StaffAction::ALL.into_iter().find(|action| action.name() == name);
        match custom_id.split(':').collect::<Vec<_>>()[..] {
            ["reader", name, id] => Some(Self::Reader(reader(name)?, id.parse().ok()?)),
            ["staff", name, id] => Some(Self::Staff(staff(name)?, id.parse().ok()?)),
            ["message", name, id] => {
                Some(Self::Unrecorded(staff(name)?, id.parse().ok().filter(|&id| id > 0)?))
            }
            ["staff", "next"] => Some(Self::NextReview),
            ["admin", "calibrate", proposal] => proposal.parse().ok().map(Self::ApplyCalibration),
            ["admin", "setup", name] => {
                Step::ALL.into_iter().find(|step| step.name() == name).map(Self::Setup)
            }
            ["admin", "backtest", cases, max_error, ref proposal @ ..] => {
                let terms = Terms { cases: cases.parse().ok()?, max_error: max_error.parse().ok()? };
                Some(Self::Backtest(
                    terms,
                    proposal.first().map(|proposal| proposal.parse()).transpose().ok()?,
                ))
            }
            ["answer", "edit", id] => Some(Self::StaffAnswer(Some(id.parse().ok()?))),
            ["answer", "add"] => Some(Self::StaffAnswer(None)),
            _ => None,
        }
    }
}

/// The record that one of our own messages is about, as its buttons tell.
pub(super) fn record_behind(message: &Message) -> Option<Id> {
    message.components.iter().flat_map(|row| &row.components).find_map(|component| {
        let ActionRowComponent::Button(button) = component else { return None };
        let ButtonKind::NonLink { custom_id, .. } = &button.data else { return None };
        match Control::parse(custom_id)? {
            Control::Reader(_, id) | Control::Staff(_, id) => Some(id),
            _ => None,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ids_on_old_messages_keep_their_meaning() {
        let readers = ["helpful", "not-helpful", "why", "human", "search", "follow-up", "solved"]
            .map(|name| format!("reader:{name}"));
        let staff = ["confirm", "correct", "retract", "dismiss"].map(|name| format!("staff:{name}"));
        let ids = readers.iter().chain(&staff).map(|action| format!("{action}:00000000000000ff"));
        for id in ids.chain(["message:retract:77", "staff:next", "admin:calibrate:9"].map(str::to_owned)) {
            assert_eq!(Control::parse(&id).map(|control| control.to_string()), Some(id));
        }
        for unknown in ["", "reader:confirm:ff", "staff:confirm:x", "message:retract:0"] {
            assert_eq!(Control::parse(unknown), None);
        }
    }
}
