//! Tries all that a collection relies on. It leaves the state folder alone, so it works beside a running bot.

use std::time::Instant;

use anyhow::{Context, anyhow, ensure};
use tokio::runtime::Handle;
use url::Url;

use super::addresses::section_url;
use super::{Check, llm_trial};
use crate::config::{Location, Settings};
use crate::document::Page;
use crate::ingest;
use crate::models::{Llm, Model, Models, Prompt};
use crate::retrieve::Glossary;

const LINKS_PER_SOURCE: usize = 8;

/// It blocks, and downloads the models that are missing.
pub(crate) fn check_collection(settings: &Settings, runtime: &Handle) -> anyhow::Result<Vec<Check>> {
    let mut checks = match Models::new(settings, runtime) {
        Ok(models) => check_models(models, settings, runtime),
        Err(error) => vec![Check::of("models", Err(error))],
    };
    checks.extend(Glossary::load(settings).err().map(|error| Check::of("glossaries", Err(error))));
    if settings.sources.is_empty() {
        let advice =
            "none is named, so only a stored index can answer; pass --docs, or set `docs` in footnote.toml";
        checks.push(Check::warning("sources", advice));
    }
    checks.extend(check_sources(settings)?);
    Ok(checks)
}

/// Reads each one, and follows a few of its links.
pub(crate) fn check_sources(settings: &Settings) -> anyhow::Result<Vec<Check>> {
    let (scratch, mut checks) = (tempfile::tempdir()?, Vec::new());
    let docs_url = settings.docs_url.as_deref().cloned();
    let context = ingest::Context {
        cache: scratch.path().join("sources"),
        docs_url,
        is_only_source: true,
        language: settings.language,
        memo: Default::default(),
        depth: ingest::Depth::Sample,
    };
    for source in &settings.sources {
        let name = source.name();
        let harvest = ingest::read(source, &context).and_then(|mut harvest| {
            harvest.unfinished.take().map_or(Ok(harvest), |cause| Err(anyhow!(cause)))
        });
        // GitHub gives its own links, and those of a private repository need a login.
        let is_github = matches!(source.location, Location::GitHub(_));
        let links = harvest
            .as_ref()
            .ok()
            .filter(|_| !is_github)
            .map(|harvest| check_links(&name, &harvest.pages, context.docs_url.as_ref()));
        let warnings = harvest.iter().flat_map(|harvest| &harvest.warnings);
        let warnings: Vec<_> =
            warnings.map(|warning| Check::warning(format!("pages of {name}"), warning)).collect();
        let counts = harvest.map(|harvest| match (harvest.pages.len(), harvest.skipped.len()) {
            (pages, _) if is_github => format!("pages in a sample of the latest: {pages}"),
            (pages, 0) => format!("pages: {pages}"),
            (pages, skipped) => {
                format!("pages: {pages}; skipped: {skipped}, which `footnote index` explains")
            }
        });
        checks.push(Check::of(format!("source {name}"), counts));
        checks.extend(warnings.into_iter().chain(links));
    }
    Ok(checks)
}

/// Without the local models, so it downloads nothing.
pub(crate) fn check_llm(settings: &Settings, runtime: &Handle) -> Check {
    let models = Models::new(settings, runtime);
    Check::of("llm", models.and_then(|models| try_llm(&*models.llm.context("none is named")?, settings)))
}

fn check_models(models: Models, settings: &Settings, runtime: &Handle) -> Vec<Check> {
    let embedded = models.embedding.query("Is this working?");
    let embedder =
        embedded.map(|vector| format!("{}, {} dimensions", models.embedding.embedder.name(), vector.len()));
    let others: [(_, Option<&dyn Model>); 3] = [
        ("reranker", models.reranker.as_deref().map(|model| model as _)),
        ("entailment", models.entailment.as_deref().map(|model| model as _)),
        ("multilingual", models.multilingual.as_ref().map(|model| &*model.embedder as _)),
    ];
    let loaded = others.map(|(role, model)| {
        Check::of(role, model.map_or(Ok("none".to_owned()), |model| model.warm_up().map(|()| model.name())))
    });
    let llm = models
        .llm
        .as_deref()
        .map_or(Ok("none, so answers are quoted".to_owned()), |llm| try_llm(llm, settings));
    let can_try = models.llm.is_some() && embedder.is_ok() && llm.is_ok();
    let trial = can_try.then(|| llm_trial::run(models, settings, runtime));
    [Check::of("embedder", embedder)]
        .into_iter()
        .chain(loaded)
        .chain([Check::of("llm", llm)])
        .chain(trial)
        .collect()
}

fn try_llm(llm: &dyn Llm, settings: &Settings) -> anyhow::Result<String> {
    let prompt = Prompt {
        system: "This is a connection test.".into(),
        user: "Reply with the word OK.".into(),
        ..Prompt::default()
    };
    let started = Instant::now();
    llm.complete(&prompt, started + settings.llm.timeout_seconds.0)
        .context("the LLM failed; check FOOTNOTE_LLM_URL, FOOTNOTE_LLM_MODEL, FOOTNOTE_LLM_KEY and `llm.timeout_seconds`")?;
    Ok(format!("{} answered in {:.1} s", llm.name(), started.elapsed().as_secs_f32()))
}

/// Follows the link of the last section of a few pages, spread over the source.
fn check_links(source: &str, pages: &[Page], docs_url: Option<&Url>) -> Check {
    let name = format!("links of {source}");
    let link = |page: &Page| {
        let url = section_url(docs_url, page.link.as_deref()?, page.sections.last()?.anchor.as_deref())?;
        Url::parse(&url).ok()
    };
    let links: Vec<Url> = pages.iter().filter_map(link).collect();
    if links.is_empty() {
        return Check::warning(
            name,
            "citations have none; set FOOTNOTE_DOCS_URL or `docs_url` to where the documents are published",
        );
    }
    let tried: Vec<&Url> = links.iter().step_by(links.len().div_ceil(LINKS_PER_SOURCE)).collect();
    let broken: Vec<String> = tried
        .iter()
        .filter_map(|link| ingest::check_link(link).err().map(|error| format!("{link}: {error:#}")))
        .collect();
    let all_work = || {
        ensure!(
            broken.is_empty(),
            "{} of the {} tried are broken; check `docs_url` and the source's `generator`, and that the site is up to date\n{}",
            broken.len(),
            tried.len(),
            broken.join("\n")
        );
        Ok(format!("{} tried, none broken", tried.len()))
    };
    Check::of(name, all_work())
}
