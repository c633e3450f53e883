//! Jekyll, with the plugins that GitHub Pages adds.

use globset::GlobSet;
use regex::Captures;

use crate::config::Generator;
use crate::ingest::anchors::Slugs;
use crate::ingest::formats::Format;
use crate::ingest::paths::{folder_and_stem, slashed};
use crate::ingest::site::dates::{date_part, is_past};
use crate::ingest::site::project::{
    Candidate, EXCLUDED, Project, Rules, SourcePage, UNPUBLISHED, data_files, globs, site_url, text_of,
};
use crate::ingest::values::Values;

const POSTS: &str = "posts";

struct Jekyll {
    config: Values,
    excluded: GlobSet,
    included: GlobSet,
    /// The paths that each entry of `defaults` is for, their collection, and what it sets.
    defaults: Vec<(GlobSet, Option<String>, Values)>,
}

pub(super) fn open(at: &Candidate) -> anyhow::Result<Option<Project>> {
    let config = at.values();
    // Hexo's and Jupyter Book's configs have the same name.
    if config.get("source_dir").is_some() || at.home.join("_toc.yml").exists() {
        return Ok(None);
    }
    let content = at.content(config.get("source").unwrap_or("."));
    let own_domain = text_of(&content.join("CNAME")).map(|host| format!("https://{}", host.trim()));
    let scoped = |entry: Values| {
        let paths = globs([entry.get("scope.path").unwrap_or("**")]);
        (paths, entry.get("scope.type").map(str::to_owned), entry.below("values"))
    };
    let rules = Jekyll {
        excluded: globs(config.list("exclude").into_iter().chain(["vendor"])),
        included: globs(config.list("include")),
        defaults: config.items("defaults").map(scoped).collect(),
        config: config.clone(),
    };
    let mut project = Project {
        not_content: ["_site", "_includes", "_layouts"].map(|name| content.join(name)).into(),
        url: site_url(config.get("url").or(own_domain.as_deref()), config.get("baseurl")),
        slugs: Slugs::Typeset,
        ..at.project(Generator::Jekyll, content.clone(), rules)
    };
    project.variables.adopt("site", &config);
    let folders = ignore::WalkBuilder::new(content.join("_data")).max_depth(Some(3)).build().flatten();
    for folder in folders.filter(|entry| {
        entry.file_type().is_some_and(|kind| kind.is_dir()) && !content.join("_data").is_symlink()
    }) {
        let parent =
            slashed(folder.path().strip_prefix(&content)?).replacen('_', "site.", 1).replace('/', ".");
        for (name, values) in data_files(folder.path()) {
            project.variables.adopt(&format!("{parent}.{name}"), &values);
        }
    }
    Ok(Some(project))
}

impl Jekyll {
    /// The collection that the page is in, the folders above that, and its path inside.
    fn collection<'a>(&self, path: &'a str) -> Option<(&'a str, &'a str, &'a str)> {
        let [above, name, inside] = regex!(r"^((?:[^_/][^/]*/)*)_([^/]+)/(.+)$").captures(path)?.extract().1;
        let is_known =
            name == POSTS || self.config.below("collections").names().contains(name.to_lowercase().as_str());
        is_known.then_some((name, above, inside))
    }

    /// The front matter, over the defaults that apply to the page.
    fn settings(&self, page: &SourcePage) -> Values {
        let kind = self.collection(page.path).map_or("pages", |(name, ..)| name);
        let mut settings = Values::default();
        for (paths, scope, values) in &self.defaults {
            if paths.is_match(page.path) && scope.as_deref().is_none_or(|scope| scope == kind) {
                settings.adopt("", values);
            }
        }
        settings.adopt("", page.front_matter);
        settings
    }

    /// The permalink of a page that sets none.
    fn template(&self, collection: Option<&str>, is_index: bool) -> String {
        let of_posts = match self.config.get("permalink").unwrap_or("date") {
            "date" => "/:categories/:year/:month/:day/:title:output_ext",
            "pretty" => "/:categories/:year/:month/:day/:title/",
            "ordinal" => "/:categories/:year/:y_day/:title:output_ext",
            "none" => "/:categories/:title:output_ext",
            own => own,
        };
        let ending =
            ["/", ":output_ext"].into_iter().find(|ending| of_posts.ends_with(ending)).unwrap_or_default();
        match collection {
            Some(name) if let Some(own) = self.config.get(&format!("collections.{name}.permalink")) => {
                own.to_owned()
            }
            Some(POSTS) => of_posts.to_owned(),
            Some(_) => format!("/:collection/:path{ending}"),
            None if is_index => "/:path/".to_owned(),
            None => format!("/:path/:basename{ending}"),
        }
    }
}

impl Rules for Jekyll {
    fn route(&self, page: &SourcePage) -> String {
        let (settings, collection) = (self.settings(page), self.collection(page.path));
        let (name, above, inside) = collection.unwrap_or(("", "", page.path));
        let (folder, stem) = folder_and_stem(inside);
        let is_readme = stem.eq_ignore_ascii_case("readme") && page.front_matter.is_empty();
        let is_index = stem == "index" || (is_readme && !page.file.with_file_name("index.md").exists());
        let template = settings
            .get("permalink")
            .map_or_else(|| self.template(collection.map(|_| name), is_index), str::to_owned);
        let undated = regex!(r"^[0-9]{2,4}-[0-9]{1,2}-[0-9]{1,2}-").replace(stem, "");
        let slug = settings.get("slug").unwrap_or(&undated);
        let hyphenated = |text: &str, kept: &str| {
            let words = text.split(|c: char| !c.is_alphanumeric() && !kept.contains(c));
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
        };
        let fill = |token: &Captures| match &token[1] {
            "collection" => name.to_owned(),
            "path" if collection.is_some() => format!("{folder}{stem}"),
            "path" => folder.to_owned(),
            "basename" => stem.to_owned(),
            "name" => hyphenated(stem, "").to_lowercase(),
            "slug" => hyphenated(slug, "").to_lowercase(),
            "title" => hyphenated(slug, "._~!$&'()+,;=@"),
            "output_ext" => ".html".to_owned(),
            "categories" => {
                let own = ["category", "categories"].into_iter().flat_map(|key| settings.list(key));
                above
                    .split('/')
                    .chain(own.flat_map(str::split_whitespace))
                    .collect::<Vec<_>>()
                    .join("/")
                    .to_lowercase()
            }
            part => date_part(settings.get("date").unwrap_or(stem), part).unwrap_or_default(),
        };
        let route = regex!(r":([a-z_]*[a-z])").replace_all(&template, fill);
        regex!("//+").replace_all(&route, "/").trim_start_matches('/').to_owned()
    }

    fn why_unpublished(&self, page: &SourcePage) -> Option<&'static str> {
        let (settings, collection) = (self.settings(page), self.collection(page.path));
        let is_output = match collection {
            Some((name, _, inside)) => {
                let is_shown =
                    name == POSTS || self.config.flag(&format!("collections.{name}.output")) == Some(true);
                is_shown && !inside.split('/').any(|name| name.starts_with('_'))
            }
            None => !page.has_underscore(),
        };
        let date = settings.get("date").unwrap_or(folder_and_stem(page.path).1);
        let is_early =
            collection.is_some() && is_past(date) == Some(false) && self.config.flag("future") != Some(true);
        if (!is_output || self.excluded.is_match(page.path)) && !self.included.is_match(page.path) {
            Some(EXCLUDED)
        } else {
            (settings.flag("published") == Some(false) || is_early || settings.get("redirect_to").is_some())
                .then_some(UNPUBLISHED)
        }
    }

    fn renders(&self, format: Format) -> bool {
        format.is_markup() || format == Format::Html
    }
}
