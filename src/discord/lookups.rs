//! What a message's event leaves out about its channel and its author, fetched when needed and kept a while.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use poise::serenity_prelude::{
    self as serenity, ChannelId, ChannelType, GuildId, Http, Message, Permissions, RoleId, UserId,
};

use super::retry;

/// The permissions that make someone an admin.
pub(super) const ADMIN: Permissions = Permissions::MANAGE_GUILD.union(Permissions::ADMINISTRATOR);

#[derive(Default)]
pub(super) struct Lookups {
    channels: Cache<ChannelId, Channel>,
    roles: Cache<GuildId, Roles>,
}

#[derive(Default)]
pub(super) struct Channel {
    pub name: String,
    pub can_hold_threads: bool,
    /// Only a thread has these two.
    pub parent: Option<u64>,
    pub opened_by: Option<UserId>,
}

struct Roles {
    owner: UserId,
    of_admins: Vec<RoleId>,
    /// Discord makes one for each bot that is invited.
    of_bots: HashMap<UserId, RoleId>,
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
            let found = retry::patiently(|| http.get_channel(message.channel_id)).await?.guild();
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
        let roles = self.roles(http, guild).await?;
        Ok(roles.owner == message.author.id || member.roles.iter().any(|role| roles.of_admins.contains(role)))
    }

    /// The bot's own role, if the message mentions it.
    pub(super) async fn own_role_in(
        &self,
        http: &Http,
        message: &Message,
        me: UserId,
    ) -> serenity::Result<Option<RoleId>> {
        let Some(guild) = message.guild_id.filter(|_| !message.mention_roles.is_empty()) else {
            return Ok(None);
        };
        Ok(self
            .roles(http, guild)
            .await?
            .of_bots
            .get(&me)
            .copied()
            .filter(|own| message.mention_roles.contains(own)))
    }

    async fn roles(&self, http: &Http, guild: GuildId) -> serenity::Result<Arc<Roles>> {
        let fetch = async {
            let guild = retry::once(http.get_guild(guild)).await?;
            let of_admins = guild.roles.values().filter(|role| role.permissions.intersects(ADMIN));
            let of_bots = guild.roles.values().filter_map(|role| Some((role.tags.bot_id?, role.id)));
            Ok(Roles {
                owner: guild.owner_id,
                of_admins: of_admins.map(|role| role.id).collect(),
                of_bots: of_bots.collect(),
            })
        };
        self.roles.get(guild, fetch).await
    }

    pub(super) fn clear(&self) {
        self.channels.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
        self.roles.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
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
