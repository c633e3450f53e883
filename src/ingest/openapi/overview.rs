//! The page on an API as a whole: its introduction, servers, authentication and groups of operations.

use super::node::Node;
use super::prose::{self, heading, item, labelled, literal, paragraph, sentence};
use super::references::Description;
use super::security;
use crate::document::Page;
use crate::ingest::formats::tidy;
use crate::ingest::outline::Outline;

/// A URL may name one any number of times.
const LONGEST_VARIABLE_BYTES: usize = 200;

pub(super) fn page(api: &Description) -> anyhow::Result<Page> {
    let info = api.get(api.root(), "info");
    let title = api.get(info, "title").text().map_or("The API".to_owned(), tidy);
    let version = api.get(info, "version").some().map(|version| format!(", version {}", literal(version)));
    let summary = sentence(&api.get(info, "summary").text().map(tidy).unwrap_or_default());
    let mut parts = vec![paragraph(labelled(&format!("{title}{}", version.unwrap_or_default()), &summary))];
    parts.extend(prose::parts(api.get(info, "description"), 1)?);
    parts.push(heading(2, "Servers"));
    for (url, remark) in base_urls(api, &Node::Null) {
        parts.push(item(0, labelled(&format!("The base URL is {}", literal(&url)), &prose::line(remark)?)));
    }
    parts.push(heading(2, "Authentication"));
    parts.extend(security::overview(api)?);
    for tag in api.get(api.root(), "tags").items() {
        parts.push(heading(2, &api.get(tag, "name").to_string()));
        parts.extend(prose::parts(api.get(tag, "description"), 2)?);
    }
    Outline { title: Some(title), parts }.into_page("overview")
}

/// Each with its description: those of an operation's `own` servers, or else the API's.
pub(super) fn base_urls<'a>(api: &'a Description, own: &'a Node) -> Vec<(String, &'a Node)> {
    let root = api.root();
    let servers = if own.items().is_empty() { api.get(root, "servers") } else { own };
    let with_defaults = |server: &'a Node| {
        let url =
            regex!(r"\{([^{}]+)\}").replace_all(api.get(server, "url").text()?, |found: &regex::Captures| {
                let default = api.get(server, "variables").get(&found[1]).get("default").text();
                default
                    .filter(|default| default.len() <= LONGEST_VARIABLE_BYTES)
                    .unwrap_or(&found[0])
                    .to_owned()
            });
        Some((url.into_owned(), api.get(server, "description")))
    };
    let mut urls: Vec<_> = servers.items().iter().filter_map(with_defaults).collect();
    if urls.is_empty() {
        let schemes: Vec<_> = root.get("schemes").items().iter().filter_map(Node::text).collect();
        let scheme = schemes.first().filter(|_| !schemes.contains(&"https")).unwrap_or(&"https");
        let origin = root.get("host").text().map(|host| format!("{scheme}://{host}")).unwrap_or_default();
        urls.push((origin + root.get("basePath").text().unwrap_or_default(), &Node::Null));
    }
    let trimmed = urls.into_iter().map(|(url, remark)| (url.trim_end_matches('/').to_owned(), remark));
    trimmed.filter(|(url, _)| !url.is_empty()).collect()
}
