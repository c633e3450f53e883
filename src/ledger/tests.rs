use std::collections::BTreeMap;
use std::path::PathBuf;

use tempfile::TempDir;

use super::*;
use crate::confidence::Level;
use crate::config::Config;
use crate::locale::Language;

mod damage;
mod threads;

const ADA: u64 = 811_111_111_111_111_111;
const GRACE: u64 = 822_222_222_222_222_222;

fn settings(state: &Path, config: &str) -> Settings {
    Config::from_toml(config).unwrap().0.storing_in(state.to_owned())
}

fn ledger_in(state: &Path) -> Ledger {
    Ledger::new(&settings(state, "")).unwrap()
}

fn scope() -> Scope {
    Scope { guild: Some(200), collection: "default".to_owned(), is_api: false }
}

/// An exchange that was never stored, for tests of what is computed from exchanges.
pub(crate) fn exchange(asked: SystemTime, level: Level, confidence: f64) -> Exchange {
    let measures = Measures {
        rests_on_threads: false,
        level,
        confidence,
        threshold: 0.5,
        milliseconds: 100,
        llm_failed: false,
        signals: BTreeMap::new(),
        purpose: None,
        models: String::new(),
    };
    Exchange::new(Id::new(asked), scope(), person(0), measures)
}

pub(crate) fn person(number: usize) -> Person {
    Person(number.to_string())
}

pub(crate) fn transcript(asker_id: u64, question: &str) -> Transcript {
    Transcript {
        asker_id,
        asker_name: "Lovelace".to_owned(),
        language: Language::ENGLISH,
        question: question.to_owned(),
        earlier: None,
        history: Vec::new(),
        asked_back: false,
        question_back: None,
        completed: None,
        tried: Vec::new(),
        answer: Text::default(),
        reasons: Vec::new(),
        spot: None,
    }
}

async fn ask(ledger: &Ledger, asker: u64, question: &str, asked: SystemTime, voter: Option<u64>) -> Exchange {
    let (mut change, mut exchange) = (ledger.change().await.unwrap(), exchange(asked, Level::High, 0.9));
    exchange.asker = change.person(asker, exchange.id, asked).await.unwrap().unwrap();
    if let Some(voter) = voter {
        let voter = change.person(voter, exchange.id, asked).await.unwrap().unwrap();
        exchange.votes.insert(voter, Vote { helpful: true, counts: true });
    }
    change.put_exchange(&exchange, &transcript(asker, question)).await.unwrap();
    change.commit().await.unwrap();
    exchange
}

async fn question_of(ledger: &Ledger, exchange: &Exchange) -> Option<String> {
    ledger.read().await.unwrap().transcript(exchange).await.unwrap().map(|transcript| transcript.question)
}

async fn reread(ledger: &Ledger, exchange: &Exchange) -> Option<Exchange> {
    ledger.read().await.unwrap().get(exchange.id).await.unwrap()
}

async fn has_key(ledger: &Ledger, user: u64) -> bool {
    ledger.open().await.unwrap().find(user).unwrap().is_some()
}

async fn judged(ledger: &Ledger) -> usize {
    ledger.read().await.unwrap().judged(&scope(), 100).await.unwrap().len()
}

async fn contents(ledger: &Ledger, since: SystemTime) -> anyhow::Result<Contents> {
    let mut records = Vec::new();
    let collect = |key, value| {
        records.push((key, value));
        Ok(())
    };
    ledger.export(since, collect).await?;
    Ok(Contents { version: FORMAT, records, keys: Vec::new() })
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = ignore::WalkBuilder::new(folder).standard_filters(false).build();
    let paths = paths.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    paths.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

fn as_text(folder: &Path) -> String {
    files(folder).iter().map(|(path, bytes)| format!("{path:?}{}", String::from_utf8_lossy(bytes))).collect()
}

#[tokio::test]
async fn text_and_user_ids_are_on_disk_only_encrypted_and_erased_records_not_at_all() {
    let state = TempDir::new().unwrap();
    let asked =
        ask(&ledger_in(state.path()), ADA, "Is my landlord a crook?", SystemTime::now(), Some(GRACE)).await;
    let on_disk = as_text(state.path());
    assert!(on_disk.contains(&asked.id.to_string()), "the record itself is there to be found");
    for personal in ["landlord", "Lovelace", &ADA.to_string(), &GRACE.to_string()] {
        assert!(!on_disk.contains(personal), "{personal}");
    }
    let ledger = ledger_in(state.path());
    assert_eq!(question_of(&ledger, &asked).await.unwrap(), "Is my landlord a crook?");
    ledger.forget(ADA).await.unwrap();
    assert!(!as_text(&state.path().join("ledger")).contains(&asked.asker.to_string()));
}

#[tokio::test]
async fn forgetting_reaches_a_backup_that_is_restored_later() {
    let state = TempDir::new().unwrap();
    let ledger = ledger_in(state.path());
    let hers = ask(&ledger, ADA, "Mine?", SystemTime::now(), None).await;
    let other = ask(&ledger, GRACE, "Another's?", SystemTime::now(), Some(ADA)).await;
    let backup = contents(&ledger, SystemTime::UNIX_EPOCH).await.unwrap();
    assert_eq!(ledger.forget(ADA).await.unwrap(), Erased { questions: 1, votes: 1 });
    assert_eq!(ledger.forget(ADA).await.unwrap(), Erased::default());
    assert_ne!(ask(&ledger, ADA, "Back again?", SystemTime::now() + DAY, None).await.asker, hers.asker);

    let elsewhere = TempDir::new().unwrap();
    let same_keys = format!("privacy.keys = {:?}", state.path().join("keys"));
    let restored = Ledger::new(&settings(elsewhere.path(), &same_keys)).unwrap();
    let report = restored.import(backup).await.unwrap();
    assert_eq!((report.erased.len(), report.missing), (1, 0));
    for ledger in [ledger, restored] {
        assert!(reread(&ledger, &hers).await.is_none() && question_of(&ledger, &hers).await.is_none());
        assert!(reread(&ledger, &other).await.unwrap().votes.is_empty() && judged(&ledger).await == 0);
        assert!(question_of(&ledger, &other).await.is_some());
    }
}

#[tokio::test]
async fn what_is_past_the_retention_period_goes_with_the_keys_that_only_it_needed() {
    let (state, now) = (TempDir::new().unwrap(), SystemTime::now());
    let ledger = ledger_in(state.path());
    let old = ask(&ledger, ADA, "Old?", now - 3 * DAY, Some(GRACE)).await;
    let new = ask(&ledger, 3, "New?", now, Some(GRACE)).await;
    assert_eq!(ledger.read().await.unwrap().exchanges(&scope(), now - DAY, None).await.unwrap().len(), 1);
    let backup = contents(&ledger, now - DAY).await.unwrap().records;
    let kept = |exchange: &Exchange| {
        backup.iter().filter(|(key, _)| key.ends_with(&exchange.id.to_string())).count()
    };
    assert_eq!((kept(&old), kept(&new)), (0, 2));

    assert_eq!(ledger.expire(now - 2 * DAY).await.unwrap(), 1);
    assert!(reread(&ledger, &old).await.is_none() && !has_key(&ledger, ADA).await);
    assert!(question_of(&ledger, &new).await.is_some() && has_key(&ledger, GRACE).await);
    assert_eq!(judged(&ledger).await, 1);
    ledger.examine().await.unwrap();
}

#[tokio::test]
async fn an_old_backup_does_not_expire_a_key_that_a_newer_one_needs() {
    let (state, elsewhere, now) = (TempDir::new().unwrap(), TempDir::new().unwrap(), SystemTime::now());
    let ledger = ledger_in(state.path());
    ask(&ledger, ADA, "Old?", now - 9 * DAY, None).await;
    let backup = contents(&ledger, SystemTime::UNIX_EPOCH).await.unwrap();
    ask(&ledger, ADA, "New?", now - DAY, None).await;
    let same_keys = format!("privacy.keys = {:?}", state.path().join("keys"));
    let restored = Ledger::new(&settings(elsewhere.path(), &same_keys)).unwrap();
    restored.import(backup).await.unwrap();
    for (cutoff, is_kept) in [(now - 2 * DAY, true), (now, false)] {
        restored.expire(cutoff).await.unwrap();
        assert_eq!(has_key(&ledger, ADA).await, is_kept);
    }
}

#[tokio::test]
async fn a_transcript_opens_only_in_its_own_record() {
    let state = TempDir::new().unwrap();
    let ledger = ledger_in(state.path());
    let first = ask(&ledger, ADA, "One?", SystemTime::now(), None).await;
    let second = ask(&ledger, ADA, "Two?", SystemTime::now(), None).await;
    let mut change = ledger.change().await.unwrap();
    let sealed: SealedTranscript = change.get(second.id).await.unwrap().unwrap();
    change.put(&SealedTranscript { id: first.id, ..sealed }).await.unwrap();
    assert!(change.transcript(&first).await.is_err());
}

#[tokio::test]
async fn a_change_that_is_not_committed_stores_nothing() {
    let state = TempDir::new().unwrap();
    let ledger = ledger_in(state.path());
    ledger.change().await.unwrap().put(&Guild { id: 200, paused: true, ..Guild::default() }).await.unwrap();
    assert!(!ledger.change().await.unwrap().guild(200).await.unwrap().paused);
}

#[tokio::test]
async fn a_newer_format_or_migration_is_refused_unchanged() {
    let state = TempDir::new().unwrap();
    let ledger = ledger_in(state.path());
    let mut change = ledger.change().await.unwrap();
    let later = "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time) \
                 VALUES (99, '', true, x'00', 0)";
    change.sql.run(later, []).await.unwrap();
    change.commit().await.unwrap();
    for (version, cause) in [("2\n", "later release"), ("3\n", "format 3")] {
        std::fs::write(state.path().join("ledger/format-version"), version).unwrap();
        let before = files(state.path());
        let error = ledger_in(state.path()).verify().await.unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("upgrade"), "{error}");
        assert_eq!(files(state.path()), before);
    }
}

#[tokio::test]
async fn missing_or_foreign_keys_are_refused_and_not_replaced() {
    let (state, foreign) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    ask(&ledger_in(state.path()), ADA, "Kept?", SystemTime::now(), None).await;
    ledger_in(foreign.path()).verify().await.unwrap();
    for keys in [state.path().join("elsewhere"), foreign.path().join("keys")] {
        let ledger = Ledger::new(&settings(state.path(), &format!("privacy.keys = {keys:?}"))).unwrap();
        let error = ledger.verify().await.unwrap_err().to_string();
        assert!(error.contains("does not hold the keys") && error.contains("privacy.keys"), "{error}");
    }
    assert!(!state.path().join("elsewhere").exists() && has_key(&ledger_in(state.path()), ADA).await);
}

#[tokio::test]
async fn a_lease_has_one_holder_until_it_ends() {
    let state = TempDir::new().unwrap();
    let ledger = ledger_in(state.path());
    for (holder, duration, is_held) in
        [("a", DAY, true), ("b", DAY, false), ("a", Duration::ZERO, true), ("b", DAY, true)]
    {
        assert_eq!(ledger.lease("job", holder, duration).await.unwrap(), is_held);
    }
}
