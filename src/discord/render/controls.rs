//! Buttons, menus and forms.

use poise::serenity_prelude::{
    ButtonStyle, CreateActionRow, CreateButton, CreateInputText, CreateModal, CreateSelectMenu,
    CreateSelectMenuKind, InputTextStyle,
};

use super::{Voice, fit, markdown};
use crate::confidence::Level;
use crate::discord::control::{Control, ReaderAction, StaffAction, Step, Terms};
use crate::service::{Answer, Answered, Case, Cause, Id, Listed};

pub(in crate::discord) const QUESTION_INPUT: &str = "question";
pub(in crate::discord) const ANSWER_INPUT: &str = "answer";

const BUTTON_LIMIT: usize = 80;
/// For a form's title and for the label of an input.
const LABEL_LIMIT: usize = 45;
const HINT_LIMIT: usize = 100;
const INPUT_LIMIT: u16 = 4000;
const STAFF_QUESTION_LIMIT: u16 = 300;

pub(in crate::discord) fn reader_buttons(
    voice: Voice,
    answered: &Answered,
    is_forum_post: bool,
) -> Vec<CreateButton> {
    use ReaderAction::{FollowUp, Helpful, Human, NotHelpful, Search, Solved, Why};
    let actions: &[_] = match &answered.answer {
        _ if !answered.is_recorded => &[],
        Answer::Documents { reply, .. } if reply.level == Level::None => &[Search, Why, FollowUp, Human],
        _ if is_forum_post => &[Helpful, NotHelpful, Why, FollowUp, Human, Solved],
        _ => &[Helpful, NotHelpful, Why, FollowUp, Human],
    };
    let offered = actions.iter().filter(|action| **action != Human || answered.has_reviewers);
    offered.map(|action| button(voice, Control::Reader(*action, answered.id))).collect()
}

pub(in crate::discord) fn follow_up_button(voice: Voice, id: Id) -> CreateButton {
    button(voice, Control::Reader(ReaderAction::FollowUp, id))
}

pub(in crate::discord) fn staff_buttons(voice: Voice, case: &Case) -> Vec<CreateButton> {
    let offered = [
        (StaffAction::Confirm, !case.answer.is_empty()),
        (StaffAction::Correct, true),
        (StaffAction::Retract, case.cause == Some(Cause::PageChanged) || !case.answer.is_empty()),
        (StaffAction::Dismiss, case.cause.is_some_and(|cause| cause != Cause::PageChanged)),
    ];
    let actions = offered.into_iter().filter(|(_, is_offered)| *is_offered);
    actions.map(|(action, _)| button(voice, Control::Staff(action, case.id))).collect()
}

pub(in crate::discord) fn unrecorded_buttons(voice: Voice, message: u64) -> Vec<CreateButton> {
    [StaffAction::Correct, StaffAction::Retract]
        .map(|action| button(voice, Control::Unrecorded(action, message)))
        .into()
}

pub(in crate::discord) fn next_review_button(voice: Voice) -> CreateButton {
    button(voice, Control::NextReview)
}

pub(in crate::discord) fn apply_button(voice: Voice, proposal: u64) -> CreateButton {
    button(voice, Control::ApplyCalibration(proposal))
}

pub(in crate::discord) fn backtest_button(voice: Voice, terms: Terms, proposal: Option<u32>) -> CreateButton {
    button(voice, Control::Backtest(terms, proposal))
}

pub(super) fn menu(voice: Voice, step: Step, kind: CreateSelectMenuKind) -> CreateSelectMenu {
    let control = Control::Setup(step);
    let hint = fit::shorten(&voice.say(appearance(control).0), HINT_LIMIT);
    CreateSelectMenu::new(control.to_string(), kind).placeholder(hint).min_values(0)
}

fn button(voice: Voice, control: Control) -> CreateButton {
    let (label, style) = appearance(control);
    CreateButton::new(control.to_string()).label(fit::shorten(&voice.say(label), BUTTON_LIMIT)).style(style)
}

fn appearance(control: Control) -> (&'static str, ButtonStyle) {
    match control {
        Control::Reader(action, _) => {
            let label = match action {
                ReaderAction::Helpful => "button-helpful",
                ReaderAction::NotHelpful => "button-not-helpful",
                ReaderAction::Why => "button-why",
                ReaderAction::Human => "button-human",
                ReaderAction::Search => "button-search",
                ReaderAction::FollowUp => "button-follow-up",
                ReaderAction::Solved => return ("button-solved", ButtonStyle::Success),
            };
            (label, ButtonStyle::Secondary)
        }
        Control::Staff(action, _) | Control::Unrecorded(action, _) => match action {
            StaffAction::Confirm => ("button-confirm", ButtonStyle::Success),
            StaffAction::Correct => ("button-correct", ButtonStyle::Primary),
            StaffAction::Retract => ("button-retract", ButtonStyle::Danger),
            StaffAction::Dismiss => ("button-dismiss", ButtonStyle::Secondary),
        },
        Control::NextReview => ("button-next", ButtonStyle::Primary),
        Control::ApplyCalibration(_) | Control::Backtest(_, Some(_)) => {
            ("button-apply", ButtonStyle::Primary)
        }
        Control::Backtest(_, None) => ("button-start", ButtonStyle::Primary),
        Control::StaffAnswer(_) => ("form-staff-answer", ButtonStyle::Primary),
        Control::Setup(Step::Review) => ("setup-review", ButtonStyle::Primary),
        Control::Setup(Step::Staff) => ("setup-staff", ButtonStyle::Primary),
        Control::Setup(Step::Forums) => ("setup-forums", ButtonStyle::Primary),
    }
}

pub(in crate::discord) fn follow_up_form(voice: Voice, id: Id) -> CreateModal {
    form(
        voice,
        Control::Reader(ReaderAction::FollowUp, id),
        vec![input(voice, "form-follow-up", QUESTION_INPUT)],
    )
}

pub(in crate::discord) fn ruling_form(voice: Voice, action: StaffAction, case: &Case) -> CreateModal {
    let question = input(voice, "form-question", QUESTION_INPUT)
        .required(false)
        .max_length(STAFF_QUESTION_LIMIT)
        .placeholder(fit::shorten(&voice.say("form-question-hint"), HINT_LIMIT));
    // What someone asked in private is not to become public by a hasty click.
    let wording = if case.is_private { String::new() } else { markdown::one_line(&case.question) };
    let mut inputs = vec![filled(question, &wording, STAFF_QUESTION_LIMIT)];
    if action == StaffAction::Correct {
        inputs.push(filled(input(voice, "form-answer", ANSWER_INPUT), &case.answer.editable(), INPUT_LIMIT));
    }
    form(voice, Control::Staff(action, case.id), inputs)
}

/// Empty for a new one.
pub(in crate::discord) fn staff_answer_form(voice: Voice, listed: Option<&Listed>) -> CreateModal {
    let (question, answer) = listed
        .map(|listed| (listed.entry.question.clone(), listed.entry.answer.editable()))
        .unwrap_or_default();
    let inputs = vec![
        filled(
            input(voice, "form-staff-question", QUESTION_INPUT).max_length(STAFF_QUESTION_LIMIT),
            &question,
            STAFF_QUESTION_LIMIT,
        ),
        filled(input(voice, "form-answer", ANSWER_INPUT), &answer, INPUT_LIMIT),
    ];
    form(voice, Control::StaffAnswer(listed.map(|listed| listed.id)), inputs)
}

pub(in crate::discord) fn correction_form(voice: Voice, control: Control) -> CreateModal {
    form(voice, control, vec![input(voice, "form-answer", ANSWER_INPUT)])
}

fn form(voice: Voice, control: Control, inputs: Vec<CreateInputText>) -> CreateModal {
    let title = fit::shorten(&voice.say(appearance(control).0), LABEL_LIMIT);
    CreateModal::new(control.to_string(), title)
        .components(inputs.into_iter().map(CreateActionRow::InputText).collect())
}

fn input(voice: Voice, label: &'static str, name: &str) -> CreateInputText {
    CreateInputText::new(InputTextStyle::Paragraph, fit::shorten(&voice.say(label), LABEL_LIMIT), name)
}

fn filled(input: CreateInputText, text: &str, limit: u16) -> CreateInputText {
    if text.is_empty() { input } else { input.value(fit::shorten(text, limit.into())) }
}
