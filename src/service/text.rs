//! Answers between the engine's form, the ledger's, and what staff type.

use std::sync::LazyLock;

use regex::Regex;

use super::overlay::STAFF_PAGE;
use super::{Error, refused};
use crate::document::{Kind, Unit};
use crate::draft::{Draft, Statement, read_statements};
use crate::engine::{Engine, Reply, Source};
use crate::index::{fold, words};
use crate::ledger::{Citation, Line, THREAD_PAGE, Text};

const MOST_LINKS: usize = 5;
/// So many words in a row are no coincidence.
const BORROWED_WORDS: usize = 6;

impl Text {
    pub(super) fn of(reply: &Reply) -> Self {
        let is_indexed = |path: &str| !path.starts_with(STAFF_PAGE) && !path.starts_with(THREAD_PAGE);
        let citations = reply.sources.iter().cloned().map(|source| {
            let Source { n, page, title, section, url, excerpt, version, dateline, .. } = source;
            Citation { n, page, title, section, url, excerpt, version, dateline }
        });
        Self {
            lines: lines(reply.statements.clone()),
            citations: citations.collect(),
            links: Vec::new(),
            written: None,
            pages: reply.revisions.clone().into_iter().filter(|(path, _)| is_indexed(path)).collect(),
            imported: None,
        }
    }

    pub(crate) fn by_staff(markdown: &str) -> Result<Self, Error> {
        Self::default().rewritten(markdown)
    }

    /// What staff wrote in its place. It relies on the same pages, and cites those whose markers they kept.
    pub(super) fn rewritten(self, markdown: &str) -> Result<Self, Error> {
        static LINK: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"https?://[^\s<>()\[\]`]*[^\s<>()\[\]`.,;:!?]").expect("a valid pattern")
        });
        let mut passages = vec![String::new(); self.citations.iter().map(|cited| cited.n).max().unwrap_or(0)];
        for cited in &self.citations {
            passages[cited.n - 1].clone_from(&cited.excerpt);
        }
        let lines = lines(read_statements(markdown, &passages));
        if lines.is_empty() {
            return Err(refused("refused-no-answer"));
        }
        let is_cited = |cited: &Citation| lines.iter().any(|line| line.markers.contains(&cited.n));
        let citations = self.citations.into_iter().filter(is_cited).collect();
        let prose = markdown.split('`').step_by(2);
        let found = prose.flat_map(|prose| LINK.find_iter(prose)).map(|link| link.as_str().to_owned());
        Ok(Self {
            citations,
            lines,
            links: found.take(MOST_LINKS).collect(),
            pages: self.pages,
            written: None,
            imported: None,
        })
    }

    /// Relies on its pages as they now are, and no longer on those that are gone. A changed page
    /// keeps its link but loses its excerpt, which it may no longer say.
    pub(super) fn brought_up_to_date(mut self, engine: &Engine) -> Self {
        let (snapshot, changed) = (engine.indexed(), self.changed_pages(engine));
        self.citations.retain_mut(|cited| {
            if changed.contains(&cited.page) {
                cited.excerpt.clear();
            }
            let page = snapshot.pages_once_called(&cited.page).next();
            page.map(|page| cited.page.clone_from(&page.path)).is_some()
        });
        let pages = self.pages.keys().filter_map(|path| snapshot.pages_once_called(path).next());
        self.pages = pages.map(|page| (page.path.clone(), page.revision())).collect();
        self
    }

    /// The pages that have changed or gone since it relied on them.
    pub(super) fn changed_pages(&self, engine: &Engine) -> Vec<String> {
        let snapshot = engine.indexed();
        let has_changed = |(path, revision): &(&String, &String)| {
            !snapshot.pages_once_called(path).any(|page| page.is_unchanged_since(path, revision))
        };
        self.pages.iter().filter(has_changed).map(|(path, _)| path.clone()).collect()
    }

    pub(super) fn says_the_same_as(&self, other: &Self) -> bool {
        self.lines.iter().map(|line| &line.unit).eq(other.lines.iter().map(|line| &line.unit))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub(crate) fn statements(&self) -> Vec<Statement> {
        self.lines
            .iter()
            .map(|line| Statement { unit: line.unit.clone(), citations: line.markers.clone() })
            .collect()
    }

    /// A program is given no list of links, so those of an imported answer follow its text.
    pub(super) fn statements_with_links(&self) -> Vec<Statement> {
        let is_hidden = |link: &&String| !self.lines.iter().any(|line| line.unit.text.contains(*link));
        let links = self.links.iter().filter(|_| self.imported.is_some()).filter(is_hidden);
        let units = links.map(|link| Unit { kind: Kind::Paragraph, text: link.clone() });
        self.statements()
            .into_iter()
            .chain(units.map(|unit| Statement { unit, citations: Vec::new() }))
            .collect()
    }

    pub(crate) fn sources(&self) -> Vec<Source> {
        let source = |Citation { n, page, title, section, url, excerpt, version, dateline }| Source {
            n,
            page,
            title,
            section,
            url,
            excerpt,
            version,
            dateline,
            links: Vec::new(),
        };
        self.citations.iter().cloned().map(source).collect()
    }

    /// Those whose thread has lent its words to this text, which must then go when the thread does.
    pub(super) fn forum_citations_repeated_in(&self, text: &str) -> Vec<Citation> {
        let folded = |text: &str| words(text).map(fold).collect::<Vec<_>>();
        let own = folded(text);
        let is_repeated = |cited: &&Citation| {
            let theirs = folded(&cited.excerpt);
            cited.page.starts_with(THREAD_PAGE)
                && own
                    .windows(BORROWED_WORDS)
                    .any(|run| theirs.windows(BORROWED_WORDS).any(|other| other == run))
        };
        self.citations.iter().filter(is_repeated).cloned().collect()
    }

    pub(super) fn without_markers(&self) -> String {
        let mut bare = self.clone();
        bare.lines.iter_mut().for_each(|line| line.markers.clear());
        bare.editable()
    }

    /// For staff to edit, with its `[n]` markers and its links.
    pub(crate) fn editable(&self) -> String {
        let text = Draft { statements: self.statements(), ..Draft::default() }.text();
        let missing = self.links.iter().filter(|link| !text.contains(*link));
        [&text].into_iter().chain(missing).cloned().collect::<Vec<_>>().join("\n\n")
    }
}

fn lines(statements: Vec<Statement>) -> Vec<Line> {
    statements.into_iter().map(|Statement { unit, citations }| Line { unit, markers: citations }).collect()
}

pub(super) fn has_same_words(first: &str, second: &str) -> bool {
    words(first).map(fold).eq(words(second).map(fold))
}
