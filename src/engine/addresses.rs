//! The web addresses of sections, and of what the documents link to.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::index::{Snapshot, StoredPage};

pub(super) fn section_url(docs_url: Option<&Url>, link: &str, anchor: Option<&str>) -> Option<String> {
    let mut url = match Url::parse(link) {
        Ok(whole) if is_web(&whole) => whole,
        _ => {
            let mut folder = docs_url?.clone();
            if !folder.path().ends_with(".html") {
                folder.path_segments_mut().ok()?.pop_if_empty().push("");
            }
            folder.join(&format!("./{}", link.trim_start_matches('/'))).ok()?
        }
    };
    url.set_fragment(anchor);
    Some(link_target(&url))
}

/// Where a link on `page` leads. One to another source file leads to where that is published.
pub(super) fn linked_url(
    docs_url: Option<&Url>,
    snapshot: &Snapshot,
    page: &StoredPage,
    target: &str,
) -> Option<String> {
    if let Ok(whole) = Url::parse(target) {
        return is_web(&whole).then(|| link_target(&whole));
    }
    let mut file = Url::parse("file:///").ok()?;
    file.path_segments_mut().ok()?.pop_if_empty().extend(page.path.split('/'));
    let file = file.join(target).ok()?;
    let path = percent_decode_str(file.path().trim_start_matches('/')).decode_utf8().ok()?;
    // Hugo's and Jekyll's tags name a page from the top of the site's content, or by its name alone.
    let by_ending = || {
        let name = target.split('#').next().filter(|name| name.ends_with(".md"))?.trim_start_matches('/');
        let ending = format!("/{name}");
        let mut pages = snapshot.pages().filter(|page| page.path.ends_with(&ending));
        pages.next().filter(|_| pages.next().is_none()).map(|page| &**page)
    };
    match snapshot.page(&path).or_else(by_ending) {
        Some(linked) => section_url(docs_url, linked.link.as_deref()?, file.fragment()),
        // The site has another address for it, which we don't know.
        None if [".md", ".mdx", ".rst", ".adoc", ".ipynb"].iter().any(|ending| path.ends_with(ending)) => {
            None
        }
        None => {
            let own = Url::parse(&section_url(docs_url, page.link.as_deref()?, None)?).ok()?;
            Some(link_target(&own.join(target).ok()?))
        }
    }
}

/// A bracket would end a Markdown link early.
pub(super) fn link_target(url: &Url) -> String {
    url.as_str().replace('(', "%28").replace(')', "%29")
}

fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_docs_url_is_a_folder_however_it_is_written() {
        for base in
            ["https://example.org/docs", "https://example.org/docs/", "https://example.org/docs/index.html"]
        {
            let url = section_url(Some(&base.parse().unwrap()), "a:b/c(1).html", Some("año 1"));
            assert_eq!(url.unwrap(), "https://example.org/docs/a:b/c%281%29.html#a%C3%B1o%201");
        }
        assert_eq!(section_url(None, "a.html", None), None);
        assert_eq!(section_url(None, "https://example.org/a", Some("b")).unwrap(), "https://example.org/a#b");
    }
}
