//! MkDocs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::config::Generator;
use crate::ingest::anchors::Slugs;
use crate::ingest::site::project::{Candidate, EXCLUDED, Project, Rules, SourcePage, site_url};

struct MkDocs {
    directory_urls: bool,
    excluded: Gitignore,
    /// What `nav` calls each file.
    titles: HashMap<PathBuf, String>,
}

pub(super) fn open(at: &Candidate) -> anyhow::Result<Option<Project>> {
    let config = at.values();
    let content = at.content(config.get("docs_dir").unwrap_or("docs"));
    let mut excluded = GitignoreBuilder::new("");
    for line in
        ["exclude_docs", "draft_docs"].into_iter().filter_map(|key| config.get(key)).flat_map(str::lines)
    {
        excluded.add_line(None, line.split(" #").next().unwrap_or(line).trim())?;
    }
    let entries =
        regex!(r#"(?m)^\s*- ["']?(.+?)["']?: +["']?([^"'\n]+\.md)["']?\s*$"#).captures_iter(at.text());
    let rules = MkDocs {
        directory_urls: config.flag("use_directory_urls").unwrap_or(true),
        excluded: excluded.build()?,
        titles: entries.map(|entry| (content.join(&entry[2]), entry[1].to_owned())).collect(),
    };
    let not_content = [config.get("site_dir").or(Some("site")), config.get("theme.custom_dir")];
    let has_own_slugs = regex!(r"(?m)- toc:\n(?:[ \t]+[^-\s].*\n)*?[ \t]+slugify:").is_match(at.text());
    let mut project = Project {
        not_content: not_content.into_iter().flatten().map(|name| at.folder(name)).collect(),
        url: site_url(config.get("site_url"), None),
        slugs: Slugs::MkDocs { unicode: has_own_slugs },
        variables: config.below("extra"),
        navigation: config.below("nav").values().map(str::to_owned).collect(),
        generated_by: regex!(r"(?m)^\s*- (mkdocstrings|gen-files)\b")
            .captures(at.text())
            .map(|found| found[1].to_owned()),
        ..at.project(Generator::MkDocs, content, rules)
    };
    project.variables.adopt("config", &config);
    Ok(Some(project))
}

impl Rules for MkDocs {
    fn route(&self, page: &SourcePage) -> String {
        // To MkDocs, readme.md in lower case is a page like any other.
        let indexes: &[&str] = if page.path.ends_with("README.md") { &["readme"] } else { &["index"] };
        page.plain_route(indexes, self.directory_urls)
    }

    fn why_unpublished(&self, page: &SourcePage) -> Option<&'static str> {
        self.excluded.matched_path_or_any_parents(page.path, false).is_ignore().then_some(EXCLUDED)
    }

    fn title(&self, file: &Path) -> Option<String> {
        self.titles.get(file).cloned()
    }
}
