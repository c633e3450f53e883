//! Sphinx.

use globset::GlobSet;

use crate::config::Generator;
use crate::ingest::anchors::Slugs;
use crate::ingest::site::project::{Candidate, EXCLUDED, Project, Rules, SourcePage, globs, site_url};
use crate::ingest::site::script;

struct Sphinx {
    excluded: GlobSet,
}

pub(super) fn open(at: &Candidate) -> anyhow::Result<Option<Project>> {
    let config = regex!(r"(?m)^\s*#.*").replace_all(at.text(), "");
    let excluded = globs(script::items(script::block(&config, "exclude_patterns")));
    let url = regex!(r#"(?m)^html_baseurl\s*=\s*["']([^"']+)"#).captures(&config);
    let mut extensions = script::items(script::block(&config, "extensions"));
    Ok(Some(Project {
        not_content: ["_build", "_templates", "_static", "_themes", "../build"]
            .map(|name| at.folder(name))
            .into(),
        url: site_url(url.as_ref().map(|found| &found[1]), None),
        slugs: Slugs::Docutils,
        generated_by: extensions
            .find(|name| regex!(r"auto(?:doc|api|summary)\b").is_match(name))
            .map(str::to_owned),
        ..at.project(Generator::Sphinx, at.home.to_owned(), Sphinx { excluded })
    }))
}

impl Rules for Sphinx {
    fn route(&self, page: &SourcePage) -> String {
        page.plain_route(&[], false)
    }

    fn why_unpublished(&self, page: &SourcePage) -> Option<&'static str> {
        self.excluded.is_match(page.path).then_some(EXCLUDED)
    }
}
