//! Who may not read a forum, by Discord's rules for roles and overwrites.

use std::collections::HashMap;

use poise::serenity_prelude::{
    ChannelId, GuildChannel, GuildId, Http, PermissionOverwriteType, Permissions, Role, RoleId,
};

use crate::discord::connection::is_not_found;
use crate::discord::lookups::ADMIN;
use crate::discord::{Failure, retry};
use crate::service::Barred;

const READ: Permissions = Permissions::VIEW_CHANNEL.union(Permissions::READ_MESSAGE_HISTORY);

/// A forum that is gone, or hidden from the bot, is left out.
pub(super) async fn fetch(http: &Http, guild: u64, forums: &[u64]) -> Result<HashMap<u64, Barred>, Failure> {
    let (guild, mut found) =
        (retry::patiently(|| http.get_guild(GuildId::new(guild))).await?, HashMap::new());
    for &forum in forums {
        let channel = match retry::patiently(|| http.get_channel(ChannelId::new(forum))).await {
            Err(error) if is_not_found(&error) || retry::lacks_permission(&error) => continue,
            channel => channel?.guild(),
        };
        let own = channel.filter(|channel| channel.guild_id == guild.id);
        found.extend(own.map(|channel| (forum, barred(&channel, &guild.roles))));
    }
    Ok(found)
}

/// A role counts as barred unless each of its holders may read, whatever other roles they have.
fn barred(forum: &GuildChannel, roles: &HashMap<RoleId, Role>) -> Barred {
    let everyone = forum.guild_id.everyone_role();
    let overwrite = |role: RoleId| {
        let found = forum
            .permission_overwrites
            .iter()
            .find(|found| found.kind == PermissionOverwriteType::Role(role));
        found.map_or((Permissions::empty(), Permissions::empty()), |found| (found.allow, found.deny))
    };
    let people = || roles.values().filter(|role| role.tags.bot_id.is_none());
    let others = people().filter(|role| role.id != everyone);
    let denied_to_some = others.fold(Permissions::empty(), |denied, role| denied | overwrite(role.id).1);
    let bars_a_member = forum.permission_overwrites.iter().any(|overwrite| {
        matches!(overwrite.kind, PermissionOverwriteType::Member(_)) && overwrite.deny.intersects(READ)
    });
    let can_read = |role: &Role| {
        let held =
            role.permissions | roles.get(&everyone).map_or(Permissions::empty(), |all| all.permissions);
        let (allowed_to_all, denied_to_all) = overwrite(everyone);
        let own = if role.id == everyone { Permissions::empty() } else { overwrite(role.id).0 };
        let here = (((held - denied_to_all) | allowed_to_all) - denied_to_some) | own;
        // Only adults may read an age-restricted channel, and no role says who is one.
        !forum.nsfw && (held.administrator() || (here.contains(READ) && !bars_a_member))
    };
    let barred: Vec<&Role> = people().filter(|role| !can_read(role)).collect();
    let unknown = (!roles.contains_key(&everyone)).then_some(everyone.get());
    Barred {
        has_an_admin: barred.iter().any(|role| role.permissions.intersects(ADMIN)),
        roles: barred.iter().map(|role| role.id.get()).chain(unknown).collect(),
    }
}

#[cfg(test)]
mod tests {
    use poise::serenity_prelude::{PermissionOverwrite, UserId};

    use super::*;

    const EVERYONE: u64 = 1;
    const MEMBERS: u64 = 2;
    const MUTED: u64 = 3;
    const NOTHING: Permissions = Permissions::empty();
    const VIEW: Permissions = Permissions::VIEW_CHANNEL;

    fn barred_by(overwrites: &[(PermissionOverwriteType, Permissions, Permissions)]) -> Vec<u64> {
        let role = |id| {
            let mut role = Role::default();
            (role.id, role.permissions) = (RoleId::new(id), if id == EVERYONE { READ } else { NOTHING });
            (role.id, role)
        };
        let mut forum = GuildChannel::default();
        forum.guild_id = GuildId::new(EVERYONE);
        forum.permission_overwrites =
            overwrites.iter().map(|&(kind, allow, deny)| PermissionOverwrite { allow, deny, kind }).collect();
        barred(&forum, &[EVERYONE, MEMBERS, MUTED].map(role).into()).roles.into_iter().collect()
    }

    #[test]
    fn a_role_is_barred_if_any_of_its_holders_may_be() {
        let role = |id| PermissionOverwriteType::Role(RoleId::new(id));
        assert!(barred_by(&[(role(MUTED), NOTHING, Permissions::SEND_MESSAGES)]).is_empty());
        assert_eq!(
            barred_by(&[(role(EVERYONE), NOTHING, VIEW), (role(MEMBERS), VIEW, NOTHING)]),
            [EVERYONE, MUTED]
        );
        assert_eq!(
            barred_by(&[(role(MUTED), NOTHING, Permissions::READ_MESSAGE_HISTORY)]),
            [EVERYONE, MEMBERS, MUTED]
        );
        assert_eq!(
            barred_by(&[(role(MUTED), NOTHING, VIEW), (role(MEMBERS), VIEW, NOTHING)]),
            [EVERYONE, MUTED]
        );
        assert_eq!(
            barred_by(&[(PermissionOverwriteType::Member(UserId::new(9)), NOTHING, VIEW)]),
            [EVERYONE, MEMBERS, MUTED]
        );
    }
}
