//! Names sections as sources, and as related to a question.

use std::sync::LazyLock;

use chrono::Datelike;
use regex::Regex;

use super::addresses::{linked_url, section_url};
use super::reply::{Dateline, QuotedLink, Related};
use super::{Core, Source};
use crate::document::{PageKind, Provenance, Unit, inline};
use crate::index::{Hit, Snapshot};
use crate::locale::{Language, Phrase};
use crate::retrieve::{Excerpt, vouches_for_links};

impl Core {
    pub(super) fn sources(&self, excerpts: &[Excerpt], language: Language) -> Vec<Source> {
        let source = |(n, excerpt): (usize, &Excerpt)| {
            let Related { page, title, section, url, version, dateline } =
                self.related(&excerpt.hit, language);
            Source {
                n,
                page,
                title,
                section,
                url,
                version,
                dateline,
                excerpt: excerpt.text(),
                links: Vec::new(),
            }
        };
        (1..).zip(excerpts).map(source).collect()
    }

    /// With the links in them, as the answer is their own words.
    pub(super) fn quoted_sources(
        &self,
        excerpts: &[Excerpt],
        snapshot: &Snapshot,
        language: Language,
    ) -> Vec<Source> {
        let linked = |(source, excerpt)| Source { links: self.links_in(excerpt, snapshot), ..source };
        self.sources(excerpts, language).into_iter().zip(excerpts).map(linked).collect()
    }

    pub(super) fn related(&self, hit: &Hit, language: Language) -> Related {
        let (page, passage, docs_url) = (&hit.page, hit.passage(), self.settings.docs_url.as_deref());
        Related {
            page: page.path.clone(),
            title: inline::without_backticks(&page.title),
            section: passage
                .trail
                .last()
                .filter(|_| !page.is_solved_case())
                .map(|heading| inline::without_backticks(heading))
                .unwrap_or_default(),
            url: page.link.as_deref().and_then(|link| section_url(docs_url, link, passage.anchor.as_deref())),
            version: page.version.clone(),
            dateline: page.provenance.map(|provenance| self.dateline(provenance, language)),
        }
    }

    fn dateline(&self, provenance: Provenance, language: Language) -> Dateline {
        let (kind, day) = (provenance.kind, provenance.day());
        let month =
            Phrase::new("dateline-month").with_count("month", day.month().into()).with("year", day.year());
        let label = Phrase::new(match kind {
            PageKind::Thread => "dateline-thread",
            PageKind::ReleaseNotes => "dateline-release-notes",
            PageKind::StaffAnswer => "dateline-staff-answer",
        });
        let label = self.wording.say(language, label.with("month", self.wording.say(language, month)));
        Dateline { kind, date: day.date_naive().to_string(), label }
    }

    fn links_in(&self, Excerpt { hit, units }: &Excerpt, snapshot: &Snapshot) -> Vec<QuotedLink> {
        static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"https?://[^\s<>()\[\]`"]*[^\s<>()\[\]`".,;:!?]"#).expect("a valid pattern")
        });
        let mut links = Vec::new();
        for Unit { text, .. } in units.iter().filter(|unit| !unit.is_code()) {
            let labelled =
                hit.page.links.iter().filter_map(|link| Some((link.find_in(text)?, link.target.as_str())));
            let code = inline::code_ranges(text);
            let bare = ADDRESS
                .find_iter(text)
                .filter(|found| !code.iter().any(|span| span.contains(&found.start())));
            let mut found: Vec<_> =
                labelled.chain(bare.map(|found| (found.range(), found.as_str()))).collect();
            found.sort_by_key(|(range, _)| range.start);
            found.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
            links.extend(found.into_iter().filter_map(|(range, target)| {
                let url = linked_url(self.settings.docs_url.as_deref(), snapshot, &hit.page, target)?;
                Some(QuotedLink {
                    text: text[range.clone()].to_owned(),
                    url,
                    sentence: text.clone(),
                    start: range.start,
                })
            }));
        }
        if links.is_empty() || vouches_for_links(&hit.page) { links } else { Vec::new() }
    }
}
