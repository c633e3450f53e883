//! Which addresses belong to a crawl, and what their pages are called.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::ingest::formats::Format;

/// The folder that a crawl stays under.
pub(super) struct Scope(Url);

impl Scope {
    /// `given` is what the operator wrote, `landed` where it led, and `links` the links found there.
    ///
    /// A closing slash makes it the folder. Without one, `/docs/intro` is a page beside others, and `/docs` is a folder.
    pub(super) fn around(given: &Url, landed: &Url, links: &[Url]) -> Self {
        let folder = |path: &str| {
            let mut url = landed.clone();
            url.set_path(path);
            url.set_query(None);
            Self(url)
        };
        let has_moved = !landed.path().starts_with(given.path().trim_end_matches('/'));
        let path = if has_moved { landed.path() } else { given.path() };
        let (parent, name) = path.rsplit_once('/').unwrap_or_default();
        let own = folder(&format!("{}/", path.trim_end_matches('/')));
        let has_children = || {
            links.iter().chain([landed]).any(|link| own.holds(link) && link.path().len() > own.0.path().len())
        };
        let is_in_docs = names_docs(parent.rsplit('/').next().unwrap_or_default());
        let is_folder = name.is_empty()
            || names_docs(name)
            || (!is_in_docs && Format::of_name(name).is_none() && has_children());
        if is_folder { own } else { folder(&format!("{parent}/")) }
    }

    pub(super) fn folder(url: &Url) -> Self {
        let mut folder = url.clone();
        folder.set_path(&format!("{}/", url.path().trim_end_matches("index.html").trim_end_matches('/')));
        Self(folder)
    }

    /// A list of pages named by the operator may point anywhere on its host.
    pub(super) fn whole_host(url: &Url) -> Self {
        Self(url.join("/").unwrap_or_else(|_| url.clone()))
    }

    pub(super) fn prefix(&self) -> &Url {
        &self.0
    }

    pub(super) fn holds(&self, url: &Url) -> bool {
        let is_under =
            url.path().starts_with(self.0.path()) || url.path() == self.0.path().trim_end_matches('/');
        is_under
            && url.host() == self.0.host()
            && url.port() == self.0.port()
            && matches!(url.scheme(), "http" | "https")
    }

    /// Sitemaps and old links often say http on a site that has moved to https.
    pub(super) fn with_our_scheme(&self, mut url: Url) -> Url {
        if self.0.scheme() == "https" {
            // It fails only for schemes that `holds` refuses.
            let _ = url.set_scheme("https");
        }
        url
    }

    /// The page's path in its source.
    pub(super) fn path_of(&self, url: &Url) -> String {
        let path = url.path().strip_prefix(self.0.path()).unwrap_or_default();
        let path = percent_decode_str(if path.is_empty() { "index.html" } else { path }).decode_utf8_lossy();
        url.query().map_or_else(|| path.to_string(), |query| format!("{path}?{query}"))
    }
}

/// Whether a folder of this name is likely to hold a whole manual.
fn names_docs(name: &str) -> bool {
    regex!(
        r"(?i)^(?:docs?|documentation|manual|book|wiki|help|latest|stable|v?[0-9]+(?:\.[0-9x]+)+|v[0-9]+)$"
    )
    .is_match(name)
}

/// What is the same for the ways of writing one page's address, such as `a`, `a/`, `a/index.html` and `a.md`.
pub(super) fn identity(url: &Url) -> String {
    let path = percent_decode_str(url.path()).decode_utf8_lossy();
    let path = [".md", ".mdx", ".html", "/index", "/"]
        .iter()
        .fold(&*path, |path, end| path.strip_suffix(end).unwrap_or(path));
    format!("{path}?{}", url.query().unwrap_or_default())
}

/// Pictures, archives, code and the like, which are not worth a request.
pub(super) fn is_asset(url: &Url) -> bool {
    let asset = regex!(
        r"(?i)\.(?:png|jpe?g|gif|svg|webp|ico|css|mjs|json|xml|rss|atom|zip|gz|tgz|xz|bz2|7z|exe|msi|dmg|deb|rpm|whl|jar|mp[34]|webm|mov|woff2?|ttf|epub|doc|xlsx?|pptx?|csv|ipynb)$"
    );
    asset.is_match(url.path())
}

/// What generators add beside the pages, each a copy of them or a way to find them.
pub(super) fn is_generated_copy(url: &Url) -> bool {
    regex!(r"/(?:_sources|_modules)/|/(?:genindex|py-modindex|llms-full)(?:\.html|\.txt|/)?$")
        .is_match(url.path())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prefix_is_the_manual_that_the_address_is_in() {
        for (given, landed, link, prefix) in [
            ("/docs/intro", "/docs/intro", "/docs/setup", "/docs/"),
            ("/docs/intro", "/docs/intro/", "/docs/intro/more", "/docs/"),
            ("/docs", "/docs/intro", "/blog", "/docs/"),
            ("/docs/intro/", "/docs/intro/", "/docs/setup", "/docs/intro/"),
            ("/tool", "/tool/", "/tool/setup.html", "/tool/"),
            ("/tool/intro.html", "/tool/intro.html", "/other", "/tool/"),
            ("/intro", "/intro", "/setup", "/"),
            ("/old/", "/new/intro", "/setup", "/new/"),
        ] {
            let url = |path| Url::parse("https://example.org").unwrap().join(path).unwrap();
            assert_eq!(
                Scope::around(&url(given), &url(landed), &[url(link)]).prefix().path(),
                prefix,
                "{given}"
            );
        }
    }
}
