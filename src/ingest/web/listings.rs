//! The pages that a site lists in `llms.txt` and in sitemaps.

use std::collections::HashSet;

use anyhow::{Context, bail, ensure};
use flate2::read::GzDecoder;
use url::Url;

use super::fetch::{Failure, Fetched, Fetcher};
use crate::document::encoding;
use crate::ingest::{formats, limits};

const MOST_SITEMAPS: usize = 200;

pub(super) fn is_listing(url: &Url) -> bool {
    ["/llms.txt", ".xml", ".xml.gz", "/sitemap.txt"].iter().any(|end| url.path().ends_with(end))
}

/// Where a site may list the pages under `prefix`.
pub(super) fn usual_places(prefix: &Url, fetcher: &Fetcher) -> Vec<Url> {
    let guesses = ["llms.txt", "/llms.txt", "sitemap.xml", "/sitemap.xml", "sitemap-index.xml"]
        .into_iter()
        .filter_map(|place| prefix.join(place).ok());
    guesses.chain(fetcher.sitemaps()).collect()
}

/// Every address that `listings` give and `is_wanted` accepts. Unless they are `required`, they need not exist.
pub(super) fn read(
    mut listings: Vec<Url>,
    required: bool,
    fetcher: &mut Fetcher,
    is_wanted: &dyn Fn(&Url) -> bool,
) -> anyhow::Result<Vec<Url>> {
    let (mut pages, mut seen) = (Vec::new(), HashSet::new());
    listings.reverse();
    while let Some(listing) = listings.pop() {
        if !seen.insert(listing.clone()) || !fetcher.is_on_host(&listing) {
            continue;
        }
        ensure!(
            seen.len() <= MOST_SITEMAPS,
            "it has more than {MOST_SITEMAPS} sitemaps; set `url` to the one for the docs"
        );
        let fetched = match fetcher.get(&listing, &|_| true) {
            Ok(fetched) => fetched,
            Err(failure) if required => bail!("{listing} can't be read: {failure}"),
            // Without it, the pages that only it lists would seem to be gone.
            Err(Failure::Unreachable(_)) if let Some(cached) = fetcher.cached(&listing) => cached,
            Err(_) => continue,
        };
        match entries(&fetched) {
            Ok(entries) => {
                let (further, listed): (Vec<_>, Vec<_>) = entries.into_iter().partition(is_listing);
                listings.extend(further);
                pages.extend(listed.into_iter().filter(is_wanted));
            }
            Err(error) if required => return Err(error.context(format!("{listing} can't be read"))),
            Err(error) => tracing::debug!("{listing} is no list of pages: {error:#}"),
        }
        super::check_addresses(pages.len())?;
    }
    Ok(pages)
}

fn entries(listing: &Fetched) -> anyhow::Result<Vec<Url>> {
    let unpacked;
    let mut bytes = &listing.body;
    if bytes.starts_with(&[0x1f, 0x8b]) {
        unpacked = limits::read_up_to(GzDecoder::new(bytes.as_slice()), limits::TEXT_BYTES)?;
        limits::check_size(unpacked.len(), limits::TEXT_BYTES)?;
        bytes = &unpacked;
    }
    let text = encoding::decode(bytes)?;
    let targets = if text.trim_start().starts_with('<') {
        locations(text.trim_start())?
    } else if listing.url.path().ends_with("llms.txt") {
        formats::markdown_links(&text)
    } else {
        text.lines().filter(|line| line.starts_with("http")).map(str::to_owned).collect()
    };
    Ok(targets.iter().filter_map(|target| listing.url.join(target.trim()).ok()).collect())
}

fn locations(sitemap: &str) -> anyhow::Result<Vec<String>> {
    // The parser recurses, so the depth is counted before it runs.
    let mut depth = 0_usize;
    for tag in regex!(r#"(?s)<!--.*?-->|<!\[CDATA\[.*?\]\]>|<(?:"[^"]*"|'[^']*'|[^>"'])*>"#)
        .find_iter(sitemap)
        .map(|tag| tag.as_str())
    {
        let opens = !tag.starts_with("<!") && !tag.starts_with("<?") && !tag.ends_with("/>");
        depth = if tag.starts_with("</") { depth.saturating_sub(1) } else { depth + usize::from(opens) };
        limits::check_depth(depth)?;
    }
    let document = roxmltree::Document::parse(sitemap).context("it is not a sitemap")?;
    let entries = document.root_element().children().flat_map(|entry| entry.children());
    Ok(entries
        .filter(|node| node.tag_name().name() == "loc")
        .filter_map(|node| node.text())
        .map(str::to_owned)
        .collect())
}
