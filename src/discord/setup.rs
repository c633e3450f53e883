//! `/admin setup`: three menus, and what the bot may not do in the places chosen with them.

use std::collections::BTreeSet;

use poise::serenity_prelude::{
    ChannelId, ComponentInteractionDataKind, GuildId, Member, PartialGuild, Permissions, RoleId,
};

use super::connection::{IN_A_CHANNEL, is_not_found};
use super::control::Step;
use super::post::Post;
use super::render::{self, Access, Survey};
use super::respond::Call;
use super::{Failure, retry};
use crate::locale::Phrase;
use crate::service::{Guild, GuildContext};

const FOR_REVIEWS: Permissions =
    Permissions::VIEW_CHANNEL.union(Permissions::SEND_MESSAGES).union(Permissions::EMBED_LINKS);
const IN_A_FORUM: Permissions = IN_A_CHANNEL.difference(
    Permissions::SEND_MESSAGES.union(Permissions::CREATE_PUBLIC_THREADS).union(Permissions::ATTACH_FILES),
);

pub(super) async fn choose(
    call: &Call<'_>,
    step: Step,
    choice: &ComponentInteractionDataKind,
) -> Result<(), Failure> {
    let here = call.admin().await?;
    let chosen: BTreeSet<u64> = match choice {
        ComponentInteractionDataKind::ChannelSelect { values } => values.iter().map(|id| id.get()).collect(),
        ComponentInteractionDataKind::RoleSelect { values } => values.iter().map(|id| id.get()).collect(),
        _ => return Err(Failure::refused("refused-gone")),
    };
    if step == Step::Staff && chosen.contains(&here.guild.id) {
        return Err(Failure::refused("refused-everyone"));
    }
    let edit = move |guild: &mut Guild| match step {
        Step::Review => guild.review_channel = chosen.first().copied(),
        Step::Staff => guild.staff_role = chosen.first().copied(),
        Step::Forums => guild.forums = chosen,
    };
    call.update(async { overview(call, &here.configure(edit).await?).await }).await
}

pub(super) async fn overview(call: &Call<'_>, here: &GuildContext) -> Result<Post, Failure> {
    let (settings, id) = (&here.guild, GuildId::new(here.guild.id));
    let guild = retry::patiently(|| call.http.get_guild(id)).await?;
    let me = retry::patiently(|| call.http.get_current_user()).await?.id;
    let me = retry::patiently(|| call.http.get_member(id, me)).await?;
    let access = |channel, needed| access(call, &guild, &me, channel, needed);

    let mut survey =
        Survey { reads_posts: call.bot.service.settings().discord.message_content, ..Survey::default() };
    let (channel, needed) =
        call.place.parent.map_or((call.place.channel, IN_A_CHANNEL), |parent| (parent, IN_A_FORUM));
    survey.here = Some((channel, access(channel, needed).await?));
    let mut may_ping_any = false;
    if let Some(channel) = settings.review_channel {
        survey.review = Some((channel, access(channel, FOR_REVIEWS).await?));
        may_ping_any = access(channel, Permissions::MENTION_EVERYONE).await? == Access::Ready;
    }
    survey.staff = settings.staff_role.map(|id| match guild.roles.get(&RoleId::new(id)) {
        None => (id, Access::Gone),
        Some(role) if role.mentionable || may_ping_any => (id, Access::Ready),
        Some(_) => (id, Access::Unpingable),
    });
    for &forum in settings.forums.iter().chain(settings.solved_tags.keys()).collect::<BTreeSet<_>>() {
        let mut needed = IN_A_FORUM;
        needed.set(Permissions::MANAGE_THREADS, settings.solved_tags.contains_key(&forum));
        survey.forums.push((forum, access(forum, needed).await?));
    }
    Ok(Post::from(render::setup(call.voice, &survey))
        .with_menus(render::setup_menus(call.voice, &survey, settings)))
}

async fn access(
    call: &Call<'_>,
    guild: &PartialGuild,
    me: &Member,
    channel: u64,
    needed: Permissions,
) -> Result<Access, Failure> {
    let missing = match retry::patiently(|| call.http.get_channel(ChannelId::new(channel))).await {
        Err(error) if is_not_found(&error) => return Ok(Access::Gone),
        Err(error) if retry::lacks_permission(&error) => Permissions::VIEW_CHANNEL,
        found => needed - guild.user_permissions_in(&found?.guild().unwrap_or_default(), me),
    };
    Ok(if missing.is_empty() { Access::Ready } else { Access::Missing(missing) })
}

pub(super) async fn tag_named(call: &Call<'_>, forum: ChannelId, name: &str) -> Result<u64, Failure> {
    let tags =
        retry::patiently(|| call.http.get_channel(forum)).await?.guild().unwrap_or_default().available_tags;
    let found = tags.iter().find(|tag| tag.name.to_lowercase() == name.trim().to_lowercase());
    found.map(|tag| tag.id.get()).ok_or_else(|| {
        let names: Vec<_> = tags.iter().map(|tag| render::file_name(&tag.name)).collect();
        let names = if names.is_empty() { call.voice.say("status-none") } else { names.join(", ") };
        Failure::refused(Phrase::new("refused-no-such-tag").with("tags", names))
    })
}
