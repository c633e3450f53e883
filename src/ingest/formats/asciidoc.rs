//! AsciiDoc, rendered to HTML as Asciidoctor would.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use asciidoc_html5::{Options, Parser, SafeMode};
use asciidoc_parser::attributes::Attrlist;
use asciidoc_parser::parser::{IncludeFileHandler, IncludeResolution};

use super::{Includes, Origin, html};
use crate::ingest::front_matter;
use crate::ingest::outline::Outline;

pub(super) fn read(text: &str, origin: &Origin) -> anyhow::Result<Outline> {
    let (front_matter, body) = front_matter::split(text);
    let past_limit = Arc::new(OnceLock::new());
    let handler = Handler {
        includes: origin.includes.clone(),
        page: origin.file.to_owned(),
        opened: Mutex::default(),
        past_limit: Arc::clone(&past_limit),
    };
    // The strictest mode that still has includes, which reach the disk only through our handler.
    let options = Options::new().safe_mode(SafeMode::Server).embedded(true).include_file_handler(handler);
    let options = options.set("showtitle").unset("toc").unset("data-uri").unset("sectnums").unset("icons");
    let rendered = asciidoc_html5::convert_with(body, &options);
    if let Some(reason) = past_limit.get() {
        anyhow::bail!("{reason}");
    }
    Ok(Outline {
        title: front_matter.get("title").map(str::to_owned),
        parts: html::read_fragment(&rendered)?,
    })
}

#[derive(Debug)]
struct Handler {
    includes: Includes,
    page: PathBuf,
    /// The file and depth of each target so far, as the parser names an including file by its target.
    opened: Mutex<HashMap<String, (PathBuf, usize)>>,
    past_limit: Arc<OnceLock<String>>,
}

impl IncludeFileHandler for Handler {
    fn resolve_target(
        &self,
        source: Option<&str>,
        target: &str,
        _: &Attrlist,
        _: &Parser,
    ) -> IncludeResolution {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        let including =
            source.and_then(|source| opened.get(source).or(opened.get(source.rsplit('/').next()?)));
        let (from, depth) = including.cloned().unwrap_or((self.page.clone(), 0));
        let included = self.includes.read(&in_antora(target, &from), &from, depth).unwrap_or_else(|error| {
            self.past_limit.get_or_init(|| error.to_string());
            None
        });
        // An include that is not found would be written into the page as a complaint.
        let Some(included) = included else { return IncludeResolution::Found("".into()) };
        for name in [target, target.rsplit('/').next().unwrap_or(target)] {
            opened.insert(name.to_owned(), (included.file.clone(), depth + 1));
        }
        IncludeResolution::Found(included.text.into())
    }
}

/// To Antora, `partial$a.adoc` is in the `partials` folder of the page's module, and `other:partial$a.adoc` in another's.
fn in_antora(target: &str, from: &Path) -> String {
    let Some(found) = regex!(r"^(?:([\w-]+):)?(page|partial|example)\$(.+)").captures(target) else {
        return target.to_owned();
    };
    let depth = from
        .ancestors()
        .skip(1)
        .position(|folder| folder.parent().is_some_and(|above| above.ends_with("modules")));
    let module = found.get(1).map(|name| format!("../{}/", name.as_str())).unwrap_or_default();
    format!("{}{module}{}s/{}", "../".repeat(depth.unwrap_or(1)), &found[2], &found[3])
}
