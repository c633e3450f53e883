//! Takes pages' links from the published site's sitemap, where its generator's rules are not known.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

use percent_encoding::percent_decode_str;
use url::Url;

use crate::ingest::paths::gist;
use crate::ingest::values::Values;
use crate::ingest::{Context, Harvest, a_few, web};

/// A folder is read on every save, and the site need not hear of each.
const FRESH_FOR: Duration = Duration::from_secs(600);

/// `routed` are the positions of the pages whose links are guesses, with their front matter. Tells whether the
/// sitemap is of these pages.
pub(super) fn relink(
    harvest: &mut Harvest,
    routed: &[(usize, Values)],
    base: &Url,
    context: &Context,
) -> bool {
    let listed = addresses(base, context);
    let below = |url: &Url| {
        gist(
            &percent_decode_str(
                url.path().get(base.path().trim_end_matches('/').len()..).unwrap_or_default(),
            )
            .decode_utf8_lossy(),
        )
    };
    let listed: Vec<(Vec<String>, &Url)> = listed.iter().map(|url| (below(url), url)).collect();
    let mut by_name: HashMap<Option<&String>, Vec<_>> = HashMap::new();
    for entry in &listed {
        by_name.entry(entry.0.last()).or_default().push(entry);
    }

    let mut matches = Vec::new();
    for (position, front_matter) in routed {
        let page = &harvest.pages[*position];
        let folder = page.path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let own =
            ["permalink", "url", "path", "slug", "id"].into_iter().filter_map(|key| front_matter.get(key));
        let own =
            own.map(|name| if name.starts_with('/') { name.to_owned() } else { format!("{folder}/{name}") });
        let ways = own.chain([page.path.clone(), format!("{folder}/{}", page.title)]).map(|way| gist(&way));
        for (preference, names) in ways.enumerate() {
            for (theirs, url) in by_name.get(&names.last()).into_iter().flatten() {
                let shared = names
                    .iter()
                    .rev()
                    .zip(theirs.iter().rev())
                    .take_while(|(ours, theirs)| ours == theirs)
                    .count();
                // An address with more folders than the file is of another version or language.
                matches.push((
                    (Reverse(shared), theirs.len() - shared, preference, names.len() - shared),
                    *position,
                    *url,
                    (names[..names.len() - shared].to_vec(), &theirs[..theirs.len() - shared]),
                ));
            }
        }
    }
    // `server/install.md` is not at `/client/install`, unless the site has moved other pages the same way.
    let mut moved: HashMap<_, HashSet<usize>> = HashMap::new();
    for (_, position, _, folders) in &matches {
        moved.entry(folders.clone()).or_default().insert(*position);
    }
    matches.retain(|(.., folders)| folders.0.is_empty() || folders.1.is_empty() || moved[folders].len() > 1);
    matches.sort();
    let (mut links, mut taken) = (HashMap::new(), HashSet::new());
    for (_, position, url, _) in matches {
        if !links.contains_key(&position) && taken.insert(url) {
            links.insert(position, url);
        }
    }
    if 2 * links.len() < routed.len().min(listed.len()) || links.is_empty() {
        return false;
    }
    let mut unlisted = Vec::new();
    for (position, _) in routed {
        let page = &mut harvest.pages[*position];
        page.link = links.get(position).map(|url| url.to_string());
        unlisted.extend(page.link.is_none().then(|| page.path.clone()));
    }
    if !unlisted.is_empty() {
        harvest.warnings.push(format!(
            "the site's sitemap lacks some pages, which are cited without a link ({}); `exclude` those that are not published",
            a_few(&unlisted)
        ));
    }
    true
}

/// While the site can't be reached, they are what it last listed.
fn addresses(base: &Url, context: &Context) -> Vec<Url> {
    // These names are reserved for examples, and no site has them.
    if base
        .host_str()
        .is_none_or(|host| regex!(r"(?:^|\.)(?:example(?:\.com|\.net|\.org)?|invalid)$").is_match(host))
    {
        return Vec::new();
    }
    let folder = context.cache.join("sitemaps").join(&blake3::hash(base.as_str().as_bytes()).to_hex()[..16]);
    let file = folder.join("addresses");
    let mut lines = std::fs::read_to_string(&file).unwrap_or_default();
    let age =
        file.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
    if age.is_none_or(|age| age > FRESH_FOR) {
        match web::listed_under(base, folder) {
            Ok(listed) => lines = listed.iter().map(|url| format!("{url}\n")).collect(),
            Err(error) => tracing::debug!("the sitemap of {base} can't be read: {error:#}"),
        }
        if let Err(error) = std::fs::write(&file, &lines) {
            tracing::debug!("{} can't be written: {error}", file.display());
        }
    }
    lines.lines().filter_map(|line| line.parse().ok()).collect()
}
