//! Times what reads the whole ledger, at two sizes. docs/storage.md has the figures.

use std::ops::Range;
use std::time::{Instant, SystemTime};

use super::*;
use crate::confidence::Level;
use crate::config::Config;
use crate::ledger::tests::{exchange, transcript};
use crate::ledger::{DAY, Vote};

const DAYS: u32 = 30;
const GUILD: u64 = 200;

/// Each person has ten exchanges of about 3 kB. A third are gaps, and a tenth have a vote.
async fn fill(ledger: &Ledger, numbers: Range<u64>) -> anyhow::Result<()> {
    for batch in Vec::from_iter(numbers).chunks(1000) {
        let mut change = ledger.change().await?;
        for number in batch {
            let asked = SystemTime::now() - DAY.mul_f64(fastrand::f64() * f64::from(DAYS - 1));
            let mut exchange = exchange(asked, if number % 3 == 0 { Level::None } else { Level::High }, 0.5);
            exchange.measures.signals = (0..20).map(|signal| (format!("signal_{signal}"), 0.1234)).collect();
            exchange.asker =
                change.person(number / 10, exchange.id, asked).await?.expect("nobody is forgotten yet");
            exchange.votes.extend(
                (number % 10 == 0).then(|| (exchange.asker.clone(), Vote { helpful: true, counts: true })),
            );
            let mut transcript = transcript(
                number / 10,
                &format!("Why does service {number} not start on port {}?", number % 97),
            );
            transcript.reasons = vec!["word ".repeat(320)];
            change.put_exchange(&exchange, &transcript).await?;
        }
        change.commit().await?;
    }
    Ok(())
}

async fn seconds<T, E: std::fmt::Debug>(work: impl Future<Output = Result<T, E>>) -> f64 {
    let started = Instant::now();
    work.await.unwrap();
    started.elapsed().as_secs_f64()
}

/// With `FOOTNOTE_DATABASE_URL` it fills that database, which must be empty.
#[tokio::test(flavor = "multi_thread")]
#[ignore = "a benchmark"]
async fn benchmark_ledger() -> anyhow::Result<()> {
    let state = tempfile::tempdir()?;
    let settings = Config::load(None)?.0.storing_in(state.path().to_owned());
    let service = Service::open(settings.clone()).await?;
    anyhow::ensure!(service.ledger.is_empty().await?, "the database is not empty");
    let member = Member { id: 0, name: String::new(), roles: Vec::new(), since: None, is_admin: true };
    let admin =
        service.context(Place { guild: Some(GUILD), channel: 1, parent: None }).await?.for_admin(&member)?;
    admin.engine().embed_questions(vec!["Is it loaded?".to_owned()]).await?;
    let mut rows = Vec::new();
    for numbers in [0..10_000, 10_000..100_000] {
        fill(&service.ledger, numbers.clone()).await?;
        let mut forgetting = Vec::new();
        for person in 1..=9 {
            forgetting.push(seconds(service.forget(numbers.start / 10 + person)).await);
        }
        forgetting.sort_by(f64::total_cmp);
        rows.push([
            ("stats", seconds(admin.stats(DAYS)).await),
            ("gaps", seconds(admin.gaps(DAYS)).await),
            ("forget", forgetting[4]),
            ("check at a start", seconds(Ledger::new(&settings)?.verify()).await),
            ("daily backup", seconds(service.back_up_ledger()).await),
        ]);
    }
    for ((name, small), (_, large)) in rows[0].into_iter().zip(rows[1]) {
        println!("{name}: {small:.3} s at 10,000 and {large:.3} s at 100,000, {:.1} times", large / small);
    }
    Ok(())
}
