//! The card and the menus of `/admin setup`.

use poise::serenity_prelude::{
    ChannelType, CreateEmbed, CreateSelectMenu, CreateSelectMenuKind, Permissions,
};

use super::Voice;
use super::card::{self, Card};
use super::controls::menu;
use crate::discord::control::Step;
use crate::locale::Phrase;
use crate::service::Guild;

const KEPT_FOR_OPENING: usize = 300;
const MOST_CHOSEN: u8 = 25;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::discord) enum Access {
    Ready,
    Missing(Permissions),
    Unpingable,
    Gone,
}

/// Each channel or role, with what stands in the bot's way there.
#[derive(Default)]
pub(in crate::discord) struct Survey {
    pub here: Option<(u64, Access)>,
    pub review: Option<(u64, Access)>,
    pub staff: Option<(u64, Access)>,
    pub forums: Vec<(u64, Access)>,
    pub reads_posts: bool,
}

pub(in crate::discord) fn setup(voice: Voice, survey: &Survey) -> CreateEmbed {
    let forums_hint = if survey.reads_posts { "setup-forums-hint" } else { "refused-no-intent" };
    let parts = [
        ("setup-here", "#", survey.here.as_slice(), "status-none"),
        ("setup-review", "#", survey.review.as_slice(), "setup-review-hint"),
        ("setup-staff", "@&", survey.staff.as_slice(), "setup-staff-hint"),
        ("setup-forums", "#", &survey.forums, forums_hint),
    ];
    let is_ready = parts.iter().flat_map(|part| part.2).all(|(_, access)| *access == Access::Ready);
    let mut card = Card::new(voice, if is_ready { card::GREEN } else { card::AMBER }, KEPT_FOR_OPENING)
        .title("setup-title");
    for (heading, sign, places, hint) in parts {
        let lines: Vec<_> = places
            .iter()
            .map(|(id, access)| voice.say(finding(*access).with("place", format!("<{sign}{id}>"))))
            .collect();
        card = card.field(heading, |room| {
            if lines.is_empty() { voice.say(hint) } else { card::list(voice, &lines, room) }
        });
    }
    card.finish(|_| voice.say("setup-opening"))
}

fn finding(access: Access) -> Phrase {
    match access {
        Access::Ready => Phrase::new("setup-ready"),
        Access::Missing(missing) => {
            Phrase::new("setup-missing").with("permissions", missing.get_permission_names().join(", "))
        }
        Access::Unpingable => Phrase::new("setup-unpingable"),
        Access::Gone => Phrase::new("setup-gone"),
    }
}

pub(in crate::discord) fn setup_menus(
    voice: Voice,
    survey: &Survey,
    settings: &Guild,
) -> Vec<CreateSelectMenu> {
    let channels = |kind, chosen: &[_]| CreateSelectMenuKind::Channel {
        channel_types: Some(vec![kind]),
        default_channels: existing(chosen),
    };
    let mut menus = vec![
        menu(voice, Step::Review, channels(ChannelType::Text, survey.review.as_slice())),
        menu(
            voice,
            Step::Staff,
            CreateSelectMenuKind::Role { default_roles: existing(survey.staff.as_slice()) },
        ),
    ];
    if survey.reads_posts {
        let answered: Vec<_> =
            survey.forums.iter().copied().filter(|(forum, _)| settings.forums.contains(forum)).collect();
        menus
            .push(menu(voice, Step::Forums, channels(ChannelType::Forum, &answered)).max_values(MOST_CHOSEN));
    }
    menus
}

fn existing<Id: From<u64>>(chosen: &[(u64, Access)]) -> Option<Vec<Id>> {
    let kept = chosen.iter().filter(|(_, access)| *access != Access::Gone).take(MOST_CHOSEN.into());
    Some(kept.map(|(id, _)| Id::from(*id)).collect())
}
