//! The commands, and how they are described to Discord in each language.

mod admin;
mod asking;
mod personal;
mod reviewing;
mod settings;

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::ensure;
use poise::serenity_prelude::{CreateCommand, InstallationContext, InteractionContext};

use super::{Bot, Failure};
use crate::config::Settings;
use crate::locale::{Language, Wording};

pub(super) type Command = poise::Command<Arc<Bot>, Failure>;

const DESCRIPTION_LIMIT: usize = 100;
const NAME_LIMIT: usize = 32;
/// All that Discord has.
const LOCALES: [&str; 32] = [
    "en-US", "en-GB", "es-ES", "es-419", "no", "bg", "cs", "da", "de", "el", "fi", "fr", "hi", "hr", "hu",
    "id", "it", "ja", "ko", "lt", "nl", "pl", "pt-BR", "ro", "ru", "sv-SE", "th", "tr", "uk", "vi", "zh-CN",
    "zh-TW",
];

/// Every command, worded. Fails if the operator's wording is more than Discord allows.
pub(super) fn all(settings: &Settings, wording: &Wording) -> anyhow::Result<Vec<Command>> {
    let texts = Texts { wording, default: settings.reply_language() };
    let mut commands = vec![
        texts.describe(
            asking::ask(),
            "command-ask",
            &["option-question", "option-private", "option-attachment"],
        )?,
        texts.describe(asking::verify(), "command-verify", &["option-claim", "option-private"])?,
        texts.describe(asking::search(), "command-search", &["option-query", "option-private"])?,
        texts.name_menu(asking::ask_message(), "menu-ask")?,
        texts.name_menu(asking::verify_message(), "menu-verify")?,
    ];
    let anywhere = || Some(vec![InteractionContext::Guild, InteractionContext::BotDm]);
    for command in &mut commands {
        command.guild_only = !settings.takes_dms();
        command.interaction_context = anywhere().filter(|_| settings.takes_dms());
    }
    // Erasure must be open to those whom a server does not let ask.
    for (command, id) in [(personal::help(), "command-help"), (personal::forget(), "command-forget")] {
        commands.push(Command { interaction_context: anywhere(), ..texts.describe(command, id, &[])? });
    }
    commands.push(texts.name_menu(reviewing::review_message(), "menu-review")?);
    // Not under /admin, which staff who are no admins can't see.
    let subcommands = vec![
        texts.describe(reviewing::add(), "command-answer-add", &[])?,
        texts.describe(reviewing::edit(), "command-answer-edit", &["option-staff-answer"])?,
    ];
    let answer = Command { name: "answer".into(), guild_only: true, subcommands, ..admin::group() };
    commands.push(texts.describe(answer, "command-answer", &[])?);
    commands.push(admin_command(&texts)?);
    for command in &mut commands {
        // Installed on a user, /admin would work in any server that this user manages.
        command.install_context = Some(vec![InstallationContext::Guild]);
    }
    Ok(commands)
}

fn admin_command(texts: &Texts) -> anyhow::Result<Command> {
    let group = |name: &'static str, id, subcommands| {
        texts.describe(Command { name: name.into(), subcommands, ..admin::group() }, id, &[])
    };
    let set = vec![
        texts.describe(settings::threshold(), "command-set-threshold", &["option-threshold"])?,
        texts.describe(settings::review(), "command-set-review", &["option-review-channel"])?,
        texts.describe(settings::staff(), "command-set-staff", &["option-staff-role"])?,
        texts.describe(settings::forum(), "command-set-forum", &["option-forum", "option-answer-posts"])?,
        texts.describe(settings::solved(), "command-set-solved", &["option-forum", "option-solved-tag"])?,
        texts.describe(settings::threads(), "command-set-threads", &["option-forum", "option-source-tag"])?,
        texts.describe(settings::channel(), "command-set-channel", &["option-channel", "option-listed"])?,
        texts.describe(settings::role(), "command-set-role", &["option-role", "option-listed"])?,
    ];
    let answers = vec![
        texts.describe(reviewing::list(), "command-answers-list", &[])?,
        texts.describe(reviewing::remove(), "command-answers-remove", &["option-staff-answer"])?,
    ];
    let subcommands = vec![
        texts.describe(settings::setup(), "command-admin-setup", &[])?,
        texts.describe(admin::reload(), "command-admin-reload", &[])?,
        texts.describe(admin::status(), "command-admin-status", &[])?,
        texts.describe(admin::stats(), "command-admin-stats", &["option-days"])?,
        texts.describe(admin::gaps(), "command-admin-gaps", &["option-days"])?,
        texts.describe(admin::calibrate(), "command-admin-calibrate", &["option-undo"])?,
        texts.describe(
            admin::backtest(),
            "command-admin-backtest",
            &["option-threads", "option-max-error"],
        )?,
        texts.describe(reviewing::review(), "command-admin-review", &[])?,
        texts.describe(settings::pause(), "command-admin-pause", &[])?,
        texts.describe(settings::resume(), "command-admin-resume", &[])?,
        group("set", "command-admin-set", set)?,
        group("answers", "command-admin-answers", answers)?,
    ];
    Ok(Command { subcommands, ..texts.describe(admin::admin(), "command-admin", &[])? })
}

/// What is registered with Discord. poise's own list leaves out a context menu's translations.
pub(super) fn definitions(commands: &[Command]) -> Vec<CreateCommand> {
    let define = |command: &Command| {
        let Some(menu) = command.create_as_context_menu_command() else {
            return command.create_as_slash_command();
        };
        let names = command.name_localizations.iter();
        Some(names.fold(menu, |menu, (locale, name)| menu.name_localized(locale.as_ref(), name.as_ref())))
    };
    commands.iter().filter_map(define).collect()
}

struct Texts<'a> {
    wording: &'a Wording,
    /// For people whose locale we have no wording for.
    default: Language,
}

type Text = Cow<'static, str>;

impl Texts<'_> {
    /// `options` has a message id for each of the command's parameters, in order.
    fn describe(
        &self,
        mut command: Command,
        id: &'static str,
        options: &[&'static str],
    ) -> anyhow::Result<Command> {
        command.description = Some(self.text(self.default, id, DESCRIPTION_LIMIT)?);
        command.description_localizations = self.translations(id, DESCRIPTION_LIMIT)?.into();
        for (parameter, id) in command.parameters.iter_mut().zip(options) {
            parameter.description = Some(self.text(self.default, id, DESCRIPTION_LIMIT)?);
            parameter.description_localizations = self.translations(id, DESCRIPTION_LIMIT)?.into();
        }
        Ok(command)
    }

    /// The plain name identifies the command, so it is English in every collection.
    fn name_menu(&self, mut command: Command, id: &'static str) -> anyhow::Result<Command> {
        command.context_menu_name = Some(self.text(Language::ENGLISH, id, NAME_LIMIT)?);
        command.name_localizations = self.translations(id, NAME_LIMIT)?.into();
        Ok(command)
    }

    fn translations(&self, id: &'static str, limit: usize) -> anyhow::Result<Vec<(Text, Text)>> {
        let mut translations = Vec::new();
        for locale in LOCALES {
            if let Some(language) = Language::from_tag(locale).filter(|language| self.wording.has(*language))
            {
                translations.push((locale.into(), self.text(language, id, limit)?));
            }
        }
        Ok(translations)
    }

    fn text(&self, language: Language, id: &'static str, limit: usize) -> anyhow::Result<Text> {
        let text = self.wording.say(language, id);
        let chars = text.chars().count();
        ensure!(
            (1..=limit).contains(&chars),
            "`wording.{}.{id}` has {chars} characters, and Discord allows 1 to {limit}; reword it",
            language.code()
        );
        Ok(text.into())
    }
}
