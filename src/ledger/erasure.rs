//! Erases one person's data, and everyone's once it is too old. Nothing else destroys a key.

use std::time::SystemTime;

use super::database::{Value, text};
use super::id::milliseconds;
use super::solved_threads::Forgotten;
use super::tables::Record;
use super::{Change, Exchange, Id, KeyHolder, Ledger, Person, Review, SealedTranscript, Spot, Thread};

/// For one change, so that others get their turn between them.
const EXCHANGES_AT_ONCE: usize = 1000;
const KEYS_AT_ONCE: usize = 50;

/// How many of each were erased.
#[derive(Debug, Default, PartialEq, serde::Serialize, utoipa::ToSchema)]
pub(crate) struct Erased {
    pub questions: u64,
    pub votes: u64,
}

impl Ledger {
    /// Erases the user's questions, votes and posts in every guild, those under way too, and destroys their key.
    pub(crate) async fn forget(&self, user: u64) -> anyhow::Result<Erased> {
        let mut change = self.change().await?;
        let values = [text(change.keys.name_of(user)), Value::Integer(milliseconds(SystemTime::now()))];
        let statement =
            "INSERT INTO erasures VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET requested = $2";
        change.sql.run(statement, values).await?;
        let name = change.keys.name_of(user).to_string();
        change.erase_borrowed(|borrowed| borrowed.authors.contains(&name)).await?;
        change.put(&Forgotten { name, until: SystemTime::now() }).await?;
        let erased = match change.with_keys(move |keys| keys.find(user)).await? {
            Some(person) => change.erase(person).await?,
            None => Erased::default(),
        };
        change
            .with_keys(move |keys| keys.destroy_damaged(user).and_then(|()| keys.note_forgotten(user)))
            .await?;
        change.commit().await?;
        Ok(erased)
    }

    /// Erases what is older than `cutoff`, with the keys of those who have nothing newer. Gives how many
    /// exchanges that was.
    pub(crate) async fn expire(&self, cutoff: SystemTime) -> anyhow::Result<u64> {
        let (first_kept, mut expired) = (Id::first_at(cutoff).to_string(), 0);
        let oldest =
            format!("id IN (SELECT id FROM exchanges WHERE id < $1 ORDER BY id LIMIT {EXCHANGES_AT_ONCE})");
        loop {
            let mut change = self.change().await?;
            let erased = change.erase_exchanges(&oldest, &first_kept).await?;
            change.remove_where(Thread::TABLE, "latest < $1", &first_kept).await?;
            change.commit().await?;
            expired += erased;
            if erased == 0 {
                break;
            }
        }
        loop {
            let mut change = self.change().await?;
            let clauses = format!("WHERE latest < $1 LIMIT {KEYS_AT_ONCE}");
            let holders: Vec<KeyHolder> = change.sql.select(&clauses, vec![text(&first_kept)]).await?;
            if holders.is_empty() {
                break;
            }
            for KeyHolder { person, .. } in holders {
                if !change.threads_by(&person).await?.is_empty() {
                    change.put(&KeyHolder { person, latest: Id::new(SystemTime::now()) }).await?;
                    continue;
                }
                // If this ledger is an old backup, a newer one may still need the key.
                let holder = person.clone();
                match change
                    .with_keys(move |keys| keys.last_needed(&holder))
                    .await?
                    .filter(|time| *time > cutoff)
                {
                    Some(time) => change.put(&KeyHolder { person, latest: Id::first_at(time) }).await?,
                    None => _ = change.erase(person).await?,
                }
            }
            change.commit().await?;
        }
        let keys = self.open().await?.clone();
        crate::storage::blocking(move || keys.drop_erasures_before(cutoff)).await?;
        Ok(expired)
    }

    /// No question that began before `time` is still under way, so who asked to be forgotten then can go too.
    pub(crate) async fn drop_erasures_before(&self, time: SystemTime) -> anyhow::Result<()> {
        let mut change = self.change().await?;
        change
            .sql
            .run("DELETE FROM erasures WHERE requested < $1", [Value::Integer(milliseconds(time))])
            .await?;
        change.commit().await
    }

    /// For people whose keys were destroyed, and whose records a crash or a restore has left.
    pub(super) async fn finish_erasures(&self, people: Vec<Person>) -> anyhow::Result<()> {
        for person in people {
            let mut change = self.change().await?;
            change.erase(person).await?;
            change.commit().await?;
        }
        Ok(())
    }

    /// The review cards and replies that still show what has been erased. Each is given out once.
    pub(crate) async fn take_erased_cards(&self) -> anyhow::Result<Vec<Spot>> {
        if self.read().await?.sql.run("SELECT 1 FROM erased_cards LIMIT 1", []).await?.is_empty() {
            return Ok(Vec::new());
        }
        let (mut change, mut cards) = (self.change().await?, Vec::new());
        for row in change.sql.run("DELETE FROM erased_cards RETURNING channel, message", []).await? {
            let id = |column| change.sql.cell(&row, column).map(i64::cast_unsigned);
            cards.push(Spot { channel: id(0)?, message: id(1)? });
        }
        change.commit().await?;
        Ok(cards)
    }
}

impl Change<'_> {
    pub(crate) async fn erase_exchange(&mut self, id: Id) -> anyhow::Result<()> {
        self.erase_exchanges("id = $1", &id.to_string()).await.map(drop)
    }

    /// Has this message of the bot's blanked.
    pub(super) async fn note_erased(&mut self, Spot { channel, message }: Spot) -> anyhow::Result<()> {
        let ids = [channel, message].map(|id| Value::Integer(id.cast_signed()));
        Ok(self.sql.run("INSERT INTO erased_cards VALUES ($1, $2)", ids).await.map(drop)?)
    }

    async fn erase(&mut self, person: Person) -> anyhow::Result<Erased> {
        let clauses = "WHERE id IN (SELECT exchange FROM votes WHERE voter = $1)";
        let voted: Vec<Exchange> = self.sql.select(clauses, vec![text(&person)]).await?;
        let votes = voted.len() as u64;
        for mut exchange in voted {
            exchange.votes.remove(&person);
            self.put(&exchange).await?;
        }
        let threads = self.threads_by(&person).await?;
        self.erase_posts(&threads).await?;
        let own = "id IN (SELECT id FROM exchanges WHERE asker = $1)";
        let questions = self.erase_exchanges(own, &person.to_string()).await?;
        self.remove_where(KeyHolder::TABLE, "id = $1", &person.to_string()).await?;
        // Under the lock, so that no process stores anything more with this key.
        self.with_keys(move |keys| keys.destroy(&person)).await?;
        Ok(Erased { questions, votes })
    }

    /// With their transcripts and reviews, which have the same ids.
    async fn erase_exchanges(&mut self, condition: &str, value: &str) -> anyhow::Result<u64> {
        let reviews: Vec<Review> = self.sql.select(&format!("WHERE {condition}"), vec![text(value)]).await?;
        for card in reviews.into_iter().filter_map(|review| review.card) {
            self.note_erased(card).await?;
        }
        self.remove_where(Review::TABLE, condition, value).await?;
        self.remove_where(SealedTranscript::TABLE, condition, value).await?;
        self.remove_where(Exchange::TABLE, condition, value).await
    }
}
