//! What an operator should know of a site whose files don't give all that its readers get.

use std::collections::{BTreeSet, HashSet};

use super::Site;
use crate::ingest::a_few;
use crate::ingest::anchors::Slugs;
use crate::ingest::paths::gist;

const REMEDY: &str =
    "add the published site as a source with `url`, or build the missing pages before indexing";

impl Site {
    /// `names` are the paths, addresses and ids of all that was found.
    pub(in crate::ingest) fn warnings<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<String> {
        let Some(project) = &self.project else { return Vec::new() };
        let mut warnings = Vec::new();
        // Of a part of the site, most pages would seem to be missing.
        if !project.navigation.is_empty() && project.contents[0].folder.starts_with(&self.root.folder) {
            // Rewrites, ids and slugs move pages about, so only the last name is looked for.
            let known: HashSet<String> = names.flat_map(gist).collect();
            let is_missing = |entry: &&String| {
                let path = entry.split(['#', '?']).next().unwrap_or_default();
                !entry.contains(':') && gist(path).last().is_some_and(|name| !known.contains(name))
            };
            let missing =
                Vec::from_iter(project.navigation.iter().filter(is_missing).collect::<BTreeSet<_>>());
            if !missing.is_empty() {
                warnings.push(format!(
                    "the site's navigation lists pages that are not among its files ({}); {REMEDY}",
                    a_few(&missing)
                ));
            }
        }
        if let Some(plugin) = &project.generated_by {
            warnings.push(format!(
                "{plugin} writes part of the site when it is built, and that part is not indexed; {REMEDY}"
            ));
        }
        if project.slugs == Slugs::Unknown {
            warnings.push("the site makes its anchors with a function of its own, so most links lead to the top of a page; read the published site with `url` to link to sections".to_owned());
        }
        warnings
    }

    /// Whether links go to a site whose generator is unknown, or would if its address were set.
    pub(in crate::ingest) fn is_unrecognised(&self) -> bool {
        self.project.is_none() && (self.files.is_none() || self.published.is_some())
    }
}
