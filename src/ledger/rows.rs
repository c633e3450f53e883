//! Records in and out of their tables, with the checksums and totals that show a loss.

use anyhow::Context;

use super::database::{Sql, Value, text};
use super::location::Fault;
use super::tables::{Record, Row, Table, checksum};

/// Well within either database's limit on the values of one statement.
const ROWS_PER_INSERT: usize = 200;

/// How many records there are, and the sum of their checksums.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Totals {
    pub records: i64,
    pub checksums: i64,
}

impl Totals {
    pub(super) fn add(&mut self, checksum: i64) {
        self.records += 1;
        self.checksums += checksum;
    }

    fn subtract(&mut self, checksum: i64) {
        self.records -= 1;
        self.checksums = self.checksums.wrapping_sub(checksum);
    }
}

impl Sql<'_> {
    /// `clauses` follow the table's name.
    pub(super) async fn select<R: Record>(
        &mut self,
        clauses: &str,
        values: Vec<Value>,
    ) -> anyhow::Result<Vec<R>> {
        let parse = |(id, body): (String, String)| {
            serde_json::from_str(&body).with_context(|| {
                format!("the {} {id} is from a later release; upgrade Footnote", R::TABLE.kind)
            })
        };
        self.bodies(R::TABLE, clauses, values).await?.into_iter().map(parse).collect()
    }

    /// Each id with its JSON.
    pub(super) async fn bodies(
        &mut self,
        table: &Table,
        clauses: &str,
        values: Vec<Value>,
    ) -> Result<Vec<(String, String)>, Fault> {
        let rows =
            self.run(format!("SELECT id, body, checksum FROM {} {clauses}", table.name), values).await?;
        let checked = |row| {
            let (id, body): (String, String) = (self.cell(row, 0)?, self.cell(row, 1)?);
            if self.cell::<i64>(row, 2)? != checksum(&id, &body) {
                return Err(self
                    .database
                    .damaged(format!("the {} {id:?} is not as it was written", table.kind)));
            }
            Ok((id, body))
        };
        rows.iter().map(checked).collect()
    }

    pub(super) async fn insert(&mut self, rows: &[Row], totals: &mut Totals) -> Result<(), Fault> {
        let alike = rows.chunk_by(|first, second| first.table.name == second.table.name);
        let batches: Vec<&[Row]> = alike.flat_map(|rows| rows.chunks(ROWS_PER_INSERT)).collect();
        for rows in batches {
            let (mut records, mut votes) = (Vec::new(), Vec::new());
            for row in rows {
                let checksum = row.checksum();
                records.push(
                    row.cells.iter().chain([&row.body]).map(text).chain([Value::Integer(checksum)]).collect(),
                );
                votes.extend(row.voters.iter().map(|voter| vec![text(&row.cells[0]), text(voter)]));
                totals.add(checksum);
            }
            let Table { name, columns, .. } = rows[0].table;
            self.insert_values(name, &[&["id"], *columns, &["body", "checksum"]].concat(), records).await?;
            while !votes.is_empty() {
                let batch = votes.split_off(votes.len().saturating_sub(ROWS_PER_INSERT));
                self.insert_values("votes", &["exchange", "voter"], batch).await?;
            }
        }
        Ok(())
    }

    /// Gives how many it deleted.
    pub(super) async fn delete(
        &mut self,
        table: &Table,
        condition: &str,
        value: &str,
        totals: &mut Totals,
    ) -> Result<u64, Fault> {
        let statement = format!("DELETE FROM {} WHERE {condition} RETURNING checksum", table.name);
        let deleted: Vec<i64> = self.column(statement, [text(value)]).await?;
        deleted.iter().for_each(|checksum| totals.subtract(*checksum));
        Ok(deleted.len() as u64)
    }

    /// With the check of its keys, which is empty until it has any.
    pub(super) async fn totals(&mut self) -> Result<(Totals, String), Fault> {
        let rows = self.run("SELECT records, checksums, key_check FROM totals", []).await?;
        let [row] = &rows[..] else { return Err(self.database.damaged("its totals are missing")) };
        Ok((Totals { records: self.cell(row, 0)?, checksums: self.cell(row, 1)? }, self.cell(row, 2)?))
    }

    pub(super) async fn commit_with(mut self, added: Totals) -> Result<(), Fault> {
        let statement =
            "UPDATE totals SET records = records + $1, checksums = checksums + $2, changes = changes + 1";
        self.run(statement, [Value::Integer(added.records), Value::Integer(added.checksums)]).await?;
        self.commit().await
    }

    pub(super) async fn set_key_check(&mut self, check: &str) -> Result<(), Fault> {
        self.run("UPDATE totals SET key_check = $1", [text(check)]).await.map(drop)
    }

    async fn insert_values(
        &mut self,
        table: &str,
        columns: &[&str],
        rows: Vec<Vec<Value>>,
    ) -> Result<(), Fault> {
        let places: Vec<String> =
            (1..=rows.len() * columns.len()).map(|number| format!("${number}")).collect();
        let tuples: Vec<String> =
            places.chunks(columns.len()).map(|row| format!("({})", row.join(", "))).collect();
        let statement = format!("INSERT INTO {table} ({}) VALUES {}", columns.join(", "), tuples.join(", "));
        let values: Vec<Value> = rows.into_iter().flatten().collect();
        self.run(statement, values).await.map(drop)
    }
}
