//! VitePress.

use globset::GlobSet;
use regex::Regex;

use crate::config::Generator;
use crate::ingest::anchors::Slugs;
use crate::ingest::paths::folder_and_stem;
use crate::ingest::site::project::{
    Candidate, EXCLUDED, Project, Rules, SourcePage, globs, site_url, text_of,
};
use crate::ingest::site::script;

struct VitePress {
    clean_urls: bool,
    /// Each pattern, and what replaces it.
    rewrites: Vec<(Regex, String)>,
    excluded: GlobSet,
}

pub(super) fn open(at: &Candidate) -> anyhow::Result<Option<Project>> {
    // A site with several languages keeps what they share in a file beside the config.
    let shared = ["config/shared.ts", "config/shared.mts", "shared.ts", "shared.mts"];
    let shared = shared.iter().filter_map(|name| text_of(&at.home.join(".vitepress").join(name)));
    let config =
        script::active(&[at.text().to_owned()].into_iter().chain(shared).collect::<Vec<_>>().join("\n"));
    let content = at.content(script::string(&config, "srcDir").unwrap_or("."));
    let rules = VitePress {
        clean_urls: script::is_true(&config, "cleanUrls"),
        rewrites: script::pairs(script::block(&config, "rewrites")).filter_map(rewrite).collect(),
        excluded: globs(script::items(script::block(&config, "srcExclude"))),
    };
    // A sidebar has a `base` too.
    let own_settings = config.replace(script::block(&config, "themeConfig"), "");
    let base = script::string(&own_settings, "base").filter(|_| !own_settings.contains("items:"));
    Ok(Some(Project {
        not_content: vec![content.join("public")],
        url: site_url(script::string(&config, "hostname"), base),
        slugs: if script::block(&config, "anchor").contains("slugify") {
            Slugs::Unknown
        } else {
            Slugs::VitePress
        },
        navigation: script::every(&config, &["link"]).map(str::to_owned).collect(),
        ..at.project(Generator::VitePress, content, rules)
    }))
}

/// In a pattern, `:name` stands for one part of a path, and `:name*` or `:name(.*)` for any number.
fn rewrite((from, to): (&str, &str)) -> Option<(Regex, String)> {
    let parameter = regex!(r":(\w+)([*+]|\(\.[*+]\))?");
    let (mut pattern, mut end) = (String::from("^"), 0);
    for found in parameter.captures_iter(from) {
        pattern.push_str(&regex::escape(&from[end..found.get_match().start()]));
        pattern.extend(["(?<", &found[1], ">", if found.get(2).is_some() { ".*" } else { "[^/]+" }, ")"]);
        end = found.get_match().end();
    }
    let pattern = Regex::new(&format!("{pattern}{}$", regex::escape(&from[end..]))).ok()?;
    Some((pattern, parameter.replace_all(to, "$${$1}").into_owned()))
}

impl Rules for VitePress {
    fn route(&self, page: &SourcePage) -> String {
        let rewrite = self.rewrites.iter().find(|(pattern, _)| pattern.is_match(page.path));
        let path = rewrite.map_or(page.path.into(), |(pattern, to)| pattern.replace(page.path, to));
        match folder_and_stem(path.trim_start_matches('/')) {
            (folder, "index") => folder.to_owned(),
            (folder, stem) => format!("{folder}{stem}{}", if self.clean_urls { "" } else { ".html" }),
        }
    }

    fn why_unpublished(&self, page: &SourcePage) -> Option<&'static str> {
        let is_template = regex!(r"\[\w+\]").is_match(page.path);
        let template = is_template.then_some("it is a template, whose pages are made when the site is built");
        self.excluded.is_match(page.path).then_some(EXCLUDED).or(template)
    }
}
