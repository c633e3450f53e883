//! `footnote migrate`

use super::Output;
use crate::config::Settings;
use crate::service::move_ledger;

pub(super) async fn run(settings: Settings, output: Output) -> anyhow::Result<()> {
    let keys = settings.keys();
    let records = move_ledger(settings).await?;
    output.print(&serde_json::json!({ "ledger_records": records }), |_| {
        format!(
            "The ledger's {records} records are now in PostgreSQL. Its keys stay in {}; give every process that folder \
             as `privacy.keys`.",
            keys.display()
        )
    })
}
