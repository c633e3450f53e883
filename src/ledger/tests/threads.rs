//! A forum's posts, and the answers that cite them.

use super::*;

const THREAD: u64 = 700;

async fn learn(ledger: &Ledger, solution: &str, written: SystemTime) {
    let post = |position: usize, author, text: &str| NewPost {
        message: THREAD + position as u64,
        text: PostText {
            author,
            position,
            is_solution: position > 0,
            title: None,
            text: text.to_owned(),
            written,
        },
    };
    let (thread, mut change) = (
        SolvedThread { channel: THREAD, guild: 200, forum: 302, cursor: String::new() },
        ledger.change().await.unwrap(),
    );
    change
        .put_solved_thread(&thread, vec![post(0, ADA, "It stops."), post(1, GRACE, solution)])
        .await
        .unwrap();
    change.commit().await.unwrap();
}

async fn stored(ledger: &Ledger) -> Option<usize> {
    let mut reader = ledger.read().await.unwrap();
    let posts = reader.thread_posts(200).await.unwrap();
    reader.open_posts(posts).await.unwrap().map(|texts| texts.len())
}

#[tokio::test]
async fn posts_outlive_the_retention_period_but_not_their_author() {
    let (state, before) = (TempDir::new().unwrap(), SystemTime::now() - DAY);
    let ledger = ledger_in(state.path());
    learn(&ledger, "Empty the spool.", before).await;
    // Their keys were last needed before this.
    tokio::time::sleep(Duration::from_millis(5)).await;
    ledger.expire(SystemTime::now()).await.unwrap();
    assert_eq!(stored(&ledger).await, Some(2));

    ledger.forget(GRACE).await.unwrap();
    ledger.drop_erasures_before(SystemTime::now() + DAY).await.unwrap();
    learn(&ledger, "Empty the spool.", before).await;
    assert_eq!((stored(&ledger).await, has_key(&ledger, GRACE).await), (Some(0), false));
    learn(&ledger, "Empty the spool.", SystemTime::now() + DAY).await;
    assert_eq!(stored(&ledger).await, Some(2));
}

#[tokio::test]
async fn an_answer_opens_only_while_the_thread_that_it_cites_is_as_it_was() {
    let (state, now) = (TempDir::new().unwrap(), SystemTime::now());
    let ledger = ledger_in(state.path());
    learn(&ledger, "Empty the spool.", now).await;
    let (asked, mut citing) = (ask(&ledger, 3, "Why?", now, None).await, transcript(3, "Why?"));
    let page = format!("{THREAD_PAGE}{THREAD}");
    let citation =
        serde_json::json!({"n": 1, "page": page, "title": "", "section": "", "excerpt": "Empty the spool."});
    citing.answer.citations.push(serde_json::from_value(citation).unwrap());
    let mut change = ledger.change().await.unwrap();
    change.put_exchange(&asked, &citing).await.unwrap();
    change.commit().await.unwrap();

    for (solution, citations) in [("Empty the spool.", 1), ("Never mind.", 0)] {
        learn(&ledger, solution, now).await;
        let transcript = ledger.read().await.unwrap().transcript(&asked).await.unwrap().unwrap();
        assert_eq!((transcript.question.as_str(), transcript.answer.citations.len()), ("Why?", citations));
    }
}
