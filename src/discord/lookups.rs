//! What a message's event leaves out about its channel and its author, fetched when needed and kept a while.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use poise::serenity_prelude::{
    self as serenity, ChannelId, ChannelType, GuildId, Http, Message, Permissions, RoleId, UserId,
};

/// The permissions that make someone an admin.
pub(super) const ADMIN: Permissions = Permissions::MANAGE_GUILD.union(Permissions::ADMINISTRATOR);

#[derive(Default)]
pub(super) struct Lookups {
    channels: Cache<ChannelId, Channel>,
    admins: Cache<GuildId, Admins>,
}

#[derive(Default)]
pub(super) struct Channel {
    pub name: String,
    pub can_hold_threads: bool,
    /// Only a thread has these two.
    pub parent: Option<u64>,
    pub opened_by: Option<UserId>,
}

struct Admins {
    owner: UserId,
    roles: Vec<RoleId>,
}

pub(super) fn is_thread(kind: ChannelType) -> bool {
    matches!(kind, ChannelType::PublicThread | ChannelType::PrivateThread | ChannelType::NewsThread)
}

impl Lookups {
    pub(super) async fn channel(&self, http: &Http, message: &Message) -> serenity::Result<Arc<Channel>> {
        if message.guild_id.is_none() {
            return Ok(Arc::default());
        }
        let fetch = async {
            let found = http.get_channel(message.channel_id).await?.guild();
            Ok(found.map_or_else(Channel::default, |channel| Channel {
                can_hold_threads: matches!(channel.kind, ChannelType::Text | ChannelType::News),
                parent: channel.parent_id.filter(|_| is_thread(channel.kind)).map(Into::into),
                opened_by: channel.owner_id,
                name: channel.name,
            }))
        };
        self.channels.get(message.channel_id, fetch).await
    }

    pub(super) async fn is_by_admin(&self, http: &Http, message: &Message) -> serenity::Result<bool> {
        let (Some(guild), Some(member)) = (message.guild_id, &message.member) else { return Ok(false) };
        let fetch = async {
            let guild = http.get_guild(guild).await?;
            let roles = guild.roles.values().filter(|role| role.permissions.intersects(ADMIN));
            Ok(Admins { owner: guild.owner_id, roles: roles.map(|role| role.id).collect() })
        };
        let admins = self.admins.get(guild, fetch).await?;
        Ok(admins.owner == message.author.id || member.roles.iter().any(|role| admins.roles.contains(role)))
    }

    pub(super) fn clear(&self) {
        self.channels.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
        self.admins.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }
}

struct Cache<K, V>(Mutex<HashMap<K, Arc<V>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V> Cache<K, V> {
    async fn get(
        &self,
        key: K,
        fetch: impl Future<Output = serenity::Result<V>>,
    ) -> serenity::Result<Arc<V>> {
        if let Some(known) = self.0.lock().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return Ok(known.clone());
        }
        let fetched = Arc::new(fetch.await?);
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(key, fetched.clone());
        Ok(fetched)
    }
}
