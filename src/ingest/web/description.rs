//! An OpenAPI description that a source names by its URL.

use anyhow::{Context as _, anyhow};
use url::Url;

use super::fetch::{Failure, Fetched, Fetcher};
use super::scope::Scope;
use crate::config::Source;
use crate::ingest::Harvest;
use crate::ingest::formats::Format;
use crate::ingest::openapi::{self, File, Unavailable};
use crate::locale::Language;

/// The name decides where it can, so that an error page is never crawled in the description's place.
pub(super) fn is_at(start: &Url, fetched: Option<&Fetched>) -> bool {
    let is_description = |fetched: &Fetched| {
        matches!(fetched.format(), None | Some(Format::Html))
            && openapi::seems_to_be_description(&fetched.body)
    };
    openapi::is_json_or_yaml(start.path()) || fetched.is_some_and(is_description)
}

/// Its references are followed within its own folder.
pub(super) fn read(
    start: &Url,
    fetched: Fetched,
    mut fetcher: Fetcher,
    source: &Source,
    language: Language,
) -> anyhow::Result<Harvest> {
    let address = fetched.url.clone();
    let scope = Scope::folder(&address.join(".")?);
    let api = openapi::read(fetched.into(), address, language, &mut |target| match fetcher
        .get(target, &|url| scope.holds(url))
    {
        Ok(fetched) => Ok(fetched.into()),
        Err(Failure::Leaves(_)) => {
            Err(Unavailable::Missing(anyhow!("it leads outside the description's folder")))
        }
        Err(failure @ Failure::Refused(_)) => Err(Unavailable::Missing(failure.into())),
        Err(failure @ Failure::Unreachable(_)) => Err(Unavailable::ForNow(failure.into())),
    })?;
    // From the address as it was given, which stays the same when it redirects to a new release.
    let name = start.path().rsplit('/').find(|name| !name.is_empty()).unwrap_or("openapi");
    let name = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
    let mut harvest = Harvest::default();
    api.context(openapi::NO_DESCRIPTION)?.add_to(&mut harvest, &name, Some(start.to_string()), None, source);
    fetcher.prune();
    Ok(harvest)
}

impl From<Fetched> for File {
    fn from(fetched: Fetched) -> Self {
        Self { charset: fetched.charset().map(str::to_owned), bytes: fetched.body }
    }
}
