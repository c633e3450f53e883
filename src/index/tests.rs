use anyhow::ensure;

use super::*;
use crate::document::{Block, Section};
use crate::models::{Embedder, Model};

/// Counts letters, so that equal texts are nearest. It fails on the word "poison".
struct Letters(&'static str);

impl Model for Letters {
    fn name(&self) -> String {
        self.0.to_owned()
    }
}

impl Embedder for Letters {
    fn identity(&self) -> anyhow::Result<String> {
        Ok(self.name())
    }

    fn embed(&self, texts: &[String]) -> anyhow::Result<Vec<Vec<f32>>> {
        ensure!(!texts.iter().any(|text| text.contains("poison")), "the embedder is down");
        Ok(texts
            .iter()
            .map(|text| ('a'..='z').map(|letter| text.matches(letter).count() as f32).collect())
            .collect())
    }
}

fn embedding(name: &'static str) -> Embedding {
    Embedding {
        embedder: Box::new(Letters(name)),
        query_prefix: String::new(),
        document_prefix: String::new(),
    }
}

fn page(title: &str, paragraphs: &[&str]) -> Page {
    let section =
        |text: &&str| Section { blocks: vec![Block::Paragraph((*text).to_owned())], ..Section::default() };
    Page {
        path: format!("{title}.md"),
        title: title.to_owned(),
        sections: paragraphs.iter().map(section).collect(),
        ..Page::default()
    }
}

fn open(state: &tempfile::TempDir) -> Index {
    Index::open(Database::open(state.path()).unwrap(), "default", Language::ENGLISH).unwrap()
}

fn publish(index: &Index, pages: Vec<Page>) -> anyhow::Result<Changes> {
    index.publish(pages, &HashSet::new(), &embedding("letters"))
}

fn pages_found(snapshot: &Snapshot, query: &str) -> Vec<String> {
    let vector = embedding("letters").query(query).unwrap();
    let hits =
        snapshot.search(&snapshot.probe(&vector).unwrap(), &terms(query, Language::ENGLISH), 100).unwrap();
    hits.iter().map(|hit| hit.page.path.clone()).collect()
}

#[test]
fn a_reload_embeds_what_changed_and_forgets_what_went() {
    let state = tempfile::tempdir().unwrap();
    let index = open(&state);
    let filler: Vec<String> = (0..20).map(|n| format!("Filler number {n}.")).collect();
    let filler = page("filler", &filler.iter().map(String::as_str).collect::<Vec<_>>());
    publish(&index, vec![page("a", &["Apples.", "Pears."]), page("b", &["Boats."]), filler.clone()]).unwrap();
    let held = index.snapshot();

    let changes =
        publish(&index, vec![page("a", &["Apples.", "Plums."]), page("c", &["Cats."]), filler]).unwrap();
    assert_eq!(
        (changes.added, changes.changed, changes.removed),
        (vec!["c.md".into()], vec!["a.md".into()], vec!["b.md".into()])
    );
    assert_eq!((changes.embedded, changes.unchanged), (2, 1));
    assert_eq!(pages_found(&index.snapshot(), "boats").len(), 23);
    assert!(!pages_found(&index.snapshot(), "boats").contains(&"b.md".to_owned()));
    assert!(
        pages_found(&held, "boats").contains(&"b.md".to_owned()),
        "a question in flight keeps its snapshot"
    );
}

#[test]
fn a_restart_embeds_nothing_even_with_a_damaged_graph() {
    let state = tempfile::tempdir().unwrap();
    let index = open(&state);
    publish(&index, vec![page("a", &["Apples."])]).unwrap();
    index.write(|store| store.damage_graph()).unwrap();
    drop(index);

    let index = open(&state);
    assert_eq!(pages_found(&index.snapshot(), "pales"), ["a.md"]);
    assert_eq!(publish(&index, vec![page("a", &["Apples."])]).unwrap().embedded, 0);
}

#[test]
fn a_failed_reload_leaves_the_last_snapshot() {
    let state = tempfile::tempdir().unwrap();
    let index = open(&state);
    publish(&index, vec![page("a", &["Apples."])]).unwrap();
    assert!(publish(&index, vec![page("b", &["Some poison."])]).is_err());
    assert_eq!(pages_found(&index.snapshot(), "apples"), ["a.md"]);
    drop(index);
    assert_eq!(pages_found(&open(&state).snapshot(), "apples"), ["a.md"]);
}

#[test]
fn another_embedder_of_the_same_size_rebuilds() {
    let state = tempfile::tempdir().unwrap();
    let index = open(&state);
    publish(&index, vec![page("a", &["Apples.", "Pears."])]).unwrap();
    let changes =
        index.publish(Vec::new(), &HashSet::from(["a.md".to_owned()]), &embedding("other")).unwrap();
    assert_eq!(
        (changes.embedded, changes.rebuilt.as_deref()),
        (2, Some("the embedder has changed from letters to other"))
    );
}

#[test]
fn matching_the_embedder_keeps_the_pages_of_a_reload_that_it_waited_for() {
    let state = tempfile::tempdir().unwrap();
    let index = open(&state);
    publish(&index, vec![page("a", &["Apples."])]).unwrap();
    let reload = index.publisher();
    std::thread::scope(|scope| {
        scope.spawn(|| index.match_embedder(&embedding("other")).unwrap());
        std::thread::sleep(Duration::from_millis(200));
        let pages = [page("a", &["Apples."]), page("b", &["Boats."])]
            .map(|page| Arc::new(StoredPage::cut(page).unwrap()));
        reload.publish(pages.into(), &HashSet::new(), &embedding("other"), None).unwrap();
    });
    assert_eq!(index.snapshot().pages().len(), 2);
}

#[test]
fn repeated_text_is_found_once_on_the_page_that_is_named() {
    let state = tempfile::tempdir().unwrap();
    let index = open(&state);
    let pages = ["build", "clean", "test"].map(|title| page(title, &["Pass quiet to print less."]));
    assert_eq!(publish(&index, pages.into()).unwrap().embedded, 1);
    assert_eq!(pages_found(&index.snapshot(), "quiet clean"), ["clean.md"]);
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let state = tempfile::tempdir().unwrap();
    let folder = state.path().join("index");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("format-version"), "99").unwrap();
    let error = Database::open(state.path()).err().unwrap();
    assert!(error.to_string().contains("has format 99, and this Footnote reads format 1"), "{error}");
    assert_eq!(std::fs::read_dir(folder).unwrap().count(), 1);
}

#[test]
fn small_reloads_leave_the_saved_graph_alone_and_survive_a_restart() {
    let state = tempfile::tempdir().unwrap();
    let pages = |round: usize| {
        let text =
            |n: usize| if n < round { "Zebras buzz.".repeat(n + 1) } else { format!("Filler number {n}.") };
        (0..40).map(|n| page(&format!("p{n}"), &[&text(n)])).collect::<Vec<_>>()
    };
    let index = open(&state);
    publish(&index, pages(0)).unwrap();
    let saved = index.snapshot().manifest.graph.clone();
    publish(&index, pages(1)).unwrap();
    drop(index);

    let index = open(&state);
    let nearest =
        |count| index.snapshot().nearest(&embedding("letters").query("zebras buzz").unwrap(), count).unwrap();
    assert_eq!((nearest(1)[0].page.path.as_str(), nearest(100).len()), ("p0.md", 40));
    assert_eq!(index.snapshot().manifest.graph, saved);
    for round in 2..=8 {
        assert_eq!(publish(&index, pages(round)).unwrap().embedded, 1);
        assert!(nearest(round).iter().all(|hit| hit.passage().plain_text().starts_with("Zebras")));
    }
    assert_ne!(index.snapshot().manifest.graph, saved, "a fifth of it has changed");
}
