//! Reads one file of a folder as its site shows it.

use std::collections::HashMap;
use std::fs::File;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context as _, bail};

use super::memo::{Memo, Parsed};
use super::walk::Found;
use crate::config::{Generator, Source};
use crate::document::Page;
use crate::ingest::formats::{self, Includes, Origin};
use crate::ingest::outline::NoPage;
use crate::ingest::site::Site;
use crate::ingest::values::Values;
use crate::ingest::{Context, limits};
use crate::locale::Language;

pub(super) struct Reader<'a> {
    site: Arc<Site>,
    /// A vault's notes, which are embedded by name alone.
    notes: Arc<HashMap<String, PathBuf>>,
    language: Language,
    /// Of what bears on every file.
    settings: blake3::Hash,
    source: String,
    memo: &'a Memo,
    before: Arc<Parsed>,
    now: Mutex<Parsed>,
}

pub(super) struct Read {
    pub page: Page,
    pub front_matter: Values,
    /// The includes that could not be read, each with its reason.
    pub left_out: Vec<(String, String)>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        site: Site,
        found: &[Found],
        source: &Source,
        context: &'a Context,
    ) -> anyhow::Result<Self> {
        let notes = found.iter().filter(|_| site.generator() == Some(Generator::Obsidian));
        let notes = notes.filter_map(|Found { file, .. }| {
            Some((file.file_name()?.to_str()?.to_lowercase(), file.clone()))
        });
        Ok(Self {
            notes: Arc::new(notes.collect()),
            language: context.language,
            settings: blake3::hash(&postcard::to_stdvec(&(
                site.generator(),
                site.variables(),
                context.language,
            ))?),
            site: Arc::new(site),
            source: source.name(),
            memo: &context.memo,
            before: context.memo.of(&source.name()),
            now: Mutex::default(),
        })
    }

    pub(super) fn site(&self) -> &Site {
        &self.site
    }

    /// A page that `is_wanted` is read even if its site doesn't publish it.
    pub(super) fn read(&self, found: &Found, is_wanted: bool) -> anyhow::Result<Read> {
        let Found { file, format, .. } = found;
        let opened = File::open(file).context("it can't be opened")?;
        limits::check_size(usize::try_from(opened.metadata()?.len())?, format.byte_limit())?;
        let bytes = limits::read_up_to(opened, format.byte_limit()).context("it can't be read")?;
        let mut read = self.parse(found, bytes)?;
        if let Some(reason) =
            self.site.why_unpublished(file, *format, &read.front_matter).filter(|_| !is_wanted)
        {
            bail!(NoPage(reason));
        }
        read.page.link = self.site.link(file, *format, &read.front_matter);
        read.page.version = self.site.version(file);
        Ok(read)
    }

    fn parse(&self, found: &Found, bytes: Vec<u8>) -> anyhow::Result<Read> {
        let Found { file, path, format } = found.clone();
        let (site, language) = (Arc::clone(&self.site), self.language);
        let (slugs, title) = (site.slugs(&file), site.title(&file));
        let mut hasher = blake3::Hasher::new_keyed(self.settings.as_bytes());
        let key = hasher.update(&postcard::to_stdvec(&(&path, slugs, &title))?).update(&bytes).finalize();
        let keep = |encoded| self.now.lock().unwrap_or_else(PoisonError::into_inner).insert(key, encoded);
        if let Some(encoded) = self.before.get(&key) {
            keep(Arc::clone(encoded));
            let (page, front_matter) = postcard::from_bytes(encoded)?;
            return Ok(Read { page, front_matter, left_out: Vec::new() });
        }

        let includes =
            Includes::within(site.boundary(), site.include_folders(&file), Arc::clone(&self.notes), language);
        let lent = includes.clone();
        let (page, front_matter) = limits::contain(bytes, move |bytes| {
            let origin = Origin {
                file: &file,
                generator: site.generator(),
                variables: site.variables(),
                slugs,
                includes: &lent,
                charset: None,
                language,
            };
            let (mut outline, front_matter) = formats::read(format, bytes, &origin)?;
            outline.title = outline.title.or(title);
            Ok((outline.into_page(&path)?, front_matter))
        })?;
        // Another file's change would not show in the key.
        if !includes.were_asked_for() {
            keep(postcard::to_stdvec(&(&page, &front_matter))?.into());
        }
        Ok(Read { page, front_matter, left_out: includes.failures() })
    }

    /// Keeps what was read for the next time, and forgets the rest.
    pub(super) fn remember(self) {
        self.memo.replace(&self.source, self.now.into_inner().unwrap_or_else(PoisonError::into_inner));
    }
}
