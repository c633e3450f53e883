//! The page of one operation. Each section names the operation, so that it can be quoted alone.

use indexmap::IndexMap;
use percent_encoding::percent_decode_str;
use url::Url;

use super::fields::{self, Direction, Field};
use super::node::Node;
use super::operation::Operation;
use super::prose::{self, code_sample, heading, labelled, literal, paragraph, sentence};
use super::{overview, security};
use crate::document::{Block, Page};
use crate::ingest::formats::tidy;
use crate::ingest::limits;
use crate::ingest::outline::Outline;
use crate::ingest::part::Part;

impl<'a> Operation<'a> {
    pub(super) fn page(&self, name: &str) -> anyhow::Result<Page> {
        limits::check_time()?;
        let (signature, parameters) = (literal(&self.signature()), self.parameters());
        let mut parts = self.opening()?;
        parts.extend(self.parameter_section(&parameters)?);
        parts.extend(self.request_body(&parameters)?);
        parts.extend(self.responses()?);
        parts.extend(self.code_sample());
        let title = match self.summary() {
            Some(summary) => format!("{} ({signature})", summary.trim_end_matches('.')),
            None => signature,
        };
        let mut page = Outline { title: Some(title), parts }.into_page(name)?;
        let published =
            self.api.get(self.get("externalDocs"), "url").text().and_then(|url| Url::parse(url).ok());
        if let Some(mut url) = published.filter(|url| matches!(url.scheme(), "http" | "https")) {
            let anchor =
                url.fragment().map(|anchor| percent_decode_str(anchor).decode_utf8_lossy().into_owned());
            page.sections.iter_mut().for_each(|section| section.anchor.clone_from(&anchor));
            url.set_fragment(None);
            page.link = Some(url.into());
        }
        Ok(page)
    }

    fn opening(&self) -> anyhow::Result<Vec<Part>> {
        let signature = literal(&self.signature());
        let label = if self.is_webhook {
            format!("The API sends the webhook {signature}")
        } else {
            signature.clone()
        };
        let summary = sentence(&self.summary().unwrap_or_default());
        let mut sentences = vec![labelled(&label, &summary)];
        sentences
            .extend(self.get("deprecated").is_true().then(|| "This operation is deprecated.".to_owned()));
        let mut parts = vec![paragraph(sentences.join(" "))];

        let mut described = prose::parts(self.get_or_shared("description"), 1)?;
        described
            .retain(|part| !matches!(part, Part::Block(Block::Paragraph(text)) if sentence(text) == summary));
        // What follows a heading of the description would be taken for a part of it.
        let first_heading = described.iter().position(|part| matches!(part, Part::Heading { .. }));
        let under_headings = described.split_off(first_heading.unwrap_or(described.len()));
        parts.extend(described);
        let mut facts = Vec::new();
        if !self.is_webhook {
            let base = overview::base_urls(self.api, self.get_or_shared("servers")).into_iter().next();
            facts.extend(
                base.map(|(base, _)| format!("Its URL is {}.", literal(&format!("{base}{}", self.path)))),
            );
            facts.extend(security::requirement(self.api, self.get("security")));
        }
        facts
            .extend(self.get("operationId").text().map(|id| format!("Its operation ID is {}.", literal(id))));
        parts.extend((!facts.is_empty()).then(|| paragraph(facts.join(" "))));
        parts.extend(under_headings);
        Ok(parts)
    }

    /// Its own take the place of its path's.
    fn parameters(&self) -> Vec<&'a Node> {
        let all =
            self.api.get(self.path_item, "parameters").items().iter().chain(self.get("parameters").items());
        let key = |parameter| ["name", "in"].map(|key| self.api.get(parameter, key).to_string());
        all.map(|parameter| (key(parameter), parameter)).collect::<IndexMap<_, _>>().into_values().collect()
    }

    fn parameter_section(&self, parameters: &[&'a Node]) -> anyhow::Result<Vec<Part>> {
        let mut parts = vec![heading(2, "Parameters")];
        let mut by_place = IndexMap::<_, Vec<_>>::new();
        for parameter in parameters {
            let Some(name) = self.api.get(parameter, "name").some() else { continue };
            let place = match self.api.get(parameter, "in").text().unwrap_or("other").to_lowercase() {
                place if place == "body" => continue,
                place if place == "formdata" => "form".to_owned(),
                place => tidy(&place),
            };
            by_place.entry(place).or_default().push(Field::parameter(self.api, &name.to_string(), parameter));
        }
        for (place, fields) in by_place {
            parts.push(paragraph(format!("{} takes these {place} parameters:", literal(&self.signature()))));
            parts.extend(fields::list(self.api, fields, Direction::Request)?);
        }
        Ok(parts)
    }

    /// Only the first, as the others say the same in other languages.
    fn code_sample(&self) -> Vec<Part> {
        let samples = self.get("x-codeSamples").some().unwrap_or_else(|| self.get("x-code-samples"));
        let Some(sample) = samples.items().first() else { return Vec::new() };
        let Some(source) = self.api.get(sample, "source").text() else { return Vec::new() };
        let language =
            self.api.get(sample, "lang").text().filter(|name| name.chars().all(char::is_alphanumeric));
        let lead = format!("Example of calling {}:", literal(&self.signature()));
        let sample = code_sample(lead, &language.unwrap_or_default().to_lowercase(), source.to_owned());
        [heading(2, "Example")].into_iter().chain(sample).collect()
    }
}
