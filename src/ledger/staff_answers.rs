//! Reads staff answers for a process that has no other use for the ledger.

use super::database::{Access, text};
use super::folder::Holds;
use super::{Entry, Id, Ledger, Scope};

impl Scope {
    /// That of the staff answers which belong to the collection, and so to no guild.
    pub(crate) fn of_collection(name: &str) -> Self {
        Self { guild: None, collection: name.to_owned(), is_api: false }
    }
}

impl Ledger {
    /// Oldest first. Where there are none of a collection's, asking creates neither a ledger nor its keys.
    pub(crate) async fn staff_answers(&self, scope: &Scope) -> anyhow::Result<Vec<(Id, Entry)>> {
        if self.is_open() || scope.guild.is_some() || self.has_staff_answers(scope).await? {
            self.read().await?.staff_answers(scope).await
        } else {
            Ok(Vec::new())
        }
    }

    async fn has_staff_answers(&self, scope: &Scope) -> anyhow::Result<bool> {
        if !self.is_shared() && matches!(self.holds()?, Holds::Nothing | Holds::Sled) {
            return Ok(false);
        }
        self.prepare().await?;
        let mut sql = self.database.connect(Access::Plain).await?;
        Ok(!sql.run("SELECT 1 FROM staff_answers WHERE scope = $1 LIMIT 1", [text(scope)]).await?.is_empty())
    }
}
