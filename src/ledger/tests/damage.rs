//! Flipped bits, cut files and missing rows. `FOOTNOTE_DAMAGE_ROUNDS` asks for more than the usual 200.

use super::*;
use crate::storage::copy_folder;

async fn forty_exchanges() -> (TempDir, Vec<Exchange>) {
    let (state, mut asked) = (TempDir::new().unwrap(), Vec::new());
    let ledger = ledger_in(state.path());
    for user in 0..40 {
        let question = "Why? ".repeat(user as usize * 25 + 1);
        asked.push(ask(&ledger, user % 30, &question, SystemTime::now(), Some(user % 7)).await);
    }
    let mut change = ledger.change().await.unwrap();
    change.put(&Guild { id: 200, paused: true, ..Guild::default() }).await.unwrap();
    change.put(&Review::new(asked[0].id, scope(), Cause::VotedDown)).await.unwrap();
    change.commit().await.unwrap();
    (state, asked)
}

#[tokio::test]
async fn seeded_flips_and_truncations_lose_nothing_unannounced() {
    let (sound, asked) = forty_exchanges().await;
    let whole = contents(&ledger_in(sound.path()), SystemTime::UNIX_EPOCH).await.unwrap().records;
    let bytes = std::fs::read(sound.path().join("ledger/ledger.sqlite")).unwrap();
    // Much of the file is empty space, where a flip proves little.
    let used: Vec<usize> = (0..bytes.len()).filter(|at| bytes[*at] != 0 || at % 4096 < 12).collect();
    let rounds = std::env::var("FOOTNOTE_DAMAGE_ROUNDS").map_or(200, |rounds| rounds.parse().unwrap());
    let mut announced = 0;
    for seed in 0..rounds {
        let (mut random, mut damaged) = (fastrand::Rng::with_seed(seed), bytes.clone());
        match seed % 8 {
            0 => damaged.truncate(random.usize(..bytes.len())),
            1 => damaged.truncate(random.usize(..bytes.len() / 4096) * 4096),
            2 => damaged[random.usize(..bytes.len())] ^= 1 << random.u8(..8),
            3 => {
                damaged[random.usize(..bytes.len() / 4096) * 4096 + random.usize(..24)] ^= 1 << random.u8(..8)
            }
            _ => damaged[used[random.usize(..used.len())]] ^= 1 << random.u8(..8),
        }
        let state = TempDir::new().unwrap();
        copy_folder(sound.path(), state.path()).unwrap();
        std::fs::write(state.path().join("ledger/ledger.sqlite"), damaged).unwrap();
        let (examined, ledger) = (ledger_in(state.path()).examine().await, ledger_in(state.path()));
        if let Err(error) = ledger.verify().await {
            assert!(examined.is_err() && format!("{error:#}").contains("ledger"), "seed {seed}: {error:#}");
            announced += 1;
            continue;
        }
        assert_eq!(contents(&ledger, SystemTime::UNIX_EPOCH).await.unwrap().records, whole, "seed {seed}");
        let listed =
            ledger.read().await.unwrap().exchanges(&scope(), SystemTime::UNIX_EPOCH, None).await.unwrap();
        assert_eq!((listed.len(), judged(&ledger).await), (asked.len(), asked.len()), "seed {seed}");
        assert_eq!(ledger.forget(1).await.unwrap(), Erased { questions: 2, votes: 6 }, "seed {seed}");
    }
    println!("{announced} of {rounds} were announced, and the rest changed no record");
    assert!(announced > rounds / 2);
}

#[tokio::test]
async fn a_row_or_a_file_that_has_gone_is_damage() {
    let (state, _) = forty_exchanges().await;
    let (running, file) = (ledger_in(state.path()), state.path().join("ledger/ledger.sqlite"));
    running.verify().await.unwrap();
    ledger_in(state.path()).read().await.unwrap().sql.run("DELETE FROM guilds", []).await.unwrap();
    assert!(running.verify().await.unwrap_err().to_string().contains("111 records, where 112 were written"));
    assert!(running.change().await.is_err());

    for (bytes, finding) in [(Some(&b""[..]), "empty"), (Some(b"S"), "damaged"), (None, "gone")] {
        bytes.map_or_else(|| std::fs::remove_file(&file), |bytes| std::fs::write(&file, bytes)).unwrap();
        let error = ledger_in(state.path()).verify().await.unwrap_err().to_string();
        assert!(error.contains("is damaged") && error.contains(finding), "{error}");
        assert!(ledger_in(state.path()).examine().await.is_err());
    }
}

#[tokio::test]
async fn a_flip_in_the_first_releases_ledger_is_announced_and_its_files_are_kept() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/state/1/folder");
    let sound = std::fs::read(fixture.join("ledger/db")).unwrap();
    // The first costs every exchange, and the second only a ruling.
    for near in [&b"\"transcript\""[..], b"\"referred\":true,\"ruling\":\"corrected\""] {
        let (state, mut bytes) = (TempDir::new().unwrap(), sound.clone());
        copy_folder(&fixture, state.path()).unwrap();
        let found = sound.windows(near.len()).position(|window| window == near).unwrap();
        let opening = sound[..found].windows(7).rposition(|window| window == b"{\"id\":\"").unwrap();
        bytes[opening - 4] ^= 1;
        std::fs::write(state.path().join("ledger/db"), &bytes).unwrap();

        let ledger = || Ledger::new(&settings(state.path(), "privacy.retention_days = 36500")).unwrap();
        assert!(ledger().examine().await.unwrap_err().to_string().contains("records can't be read"));
        ledger().verify().await.unwrap();
        assert_eq!(std::fs::read(state.path().join("ledger.damaged/db")).unwrap(), bytes);
        assert!(ledger().examine().await.unwrap().1.concat().contains("lost records"));
    }
}
