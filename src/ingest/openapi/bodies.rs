//! The sections on what an operation is sent and what it returns.

use super::fields::{self, Direction, Field};
use super::node::Node;
use super::operation::Operation;
use super::prose::{self, code_sample, heading, item, labelled, literal, paragraph};
use super::schema::Schema;
use crate::document::Block;
use crate::ingest::formats::capitalised;
use crate::ingest::part::Part;

const MOST_MEDIA_TYPES: usize = 10;
const MOST_RESPONSES: usize = 70;

/// One form of a body.
struct Media<'a> {
    types: Vec<&'a str>,
    schema: &'a Node,
    example: Option<&'a Node>,
}

impl<'a> Operation<'a> {
    /// In Swagger 2 the body is one of the `parameters`.
    pub(super) fn request_body(&self, parameters: &[&'a Node]) -> anyhow::Result<Vec<Part>> {
        let in_body =
            parameters.iter().find(|parameter| self.api.get(parameter, "in").text() == Some("body"));
        let Some(body) = self.get("requestBody").some().or(in_body.copied()) else { return Ok(Vec::new()) };
        let presence = if self.api.get(body, "required").is_true() { "required " } else { "" };
        let subject = format!("The {presence}request body of {}", literal(&self.signature()));
        let mut parts = vec![heading(2, "Request body")];
        parts.extend(prose::parts(self.api.get(body, "description"), 2)?);
        parts.extend(self.body(body, &subject, Direction::Request)?);
        Ok(parts)
    }

    /// Errors are mostly the same for all operations, so their bodies don't name this one and are indexed once.
    pub(super) fn responses(&self) -> anyhow::Result<Vec<Part>> {
        let signature = literal(&self.signature());
        let responses = self.get("responses").entries().filter(|(status, _)| !status.starts_with("x-"));
        let responses: Vec<_> = responses.take(MOST_RESPONSES).collect();
        let is_success = |status: &str| {
            status.starts_with(['1', '2', '3']) || (status == "default" && responses.len() == 1)
        };
        let (mut parts, mut errors, mut error_bodies) =
            (Vec::new(), Vec::new(), Vec::<(Vec<&str>, Vec<Part>)>::new());
        for &(status, response) in &responses {
            let code = if status == "default" {
                "any other status".to_owned()
            } else {
                format!("status {}", literal(status))
            };
            let meaning = prose::line(self.api.get(response, "description"))?;
            if is_success(status) {
                parts.push(heading(2, &format!("Response {status}")));
                let returns = if status == "default" { "a response" } else { &code };
                parts.push(paragraph(labelled(&format!("{signature} returns {returns}"), &meaning)));
                parts.extend(self.body(response, "The response body", Direction::Response)?);
                parts.extend(self.headers(response, &format!("Response {status} headers"))?);
                continue;
            }
            errors.push(item(0, labelled(&capitalised(&code), &meaning)));
            let body = self.body(response, "The body of the error", Direction::Response)?;
            match error_bodies.iter_mut().find(|(_, other)| *other == body) {
                Some((statuses, _)) => statuses.push(status),
                None => error_bodies.push((vec![status], body)),
            }
        }
        if !errors.is_empty() {
            parts.extend([
                heading(2, "Errors"),
                paragraph(format!("{signature} can fail with these errors:")),
            ]);
            parts.extend(errors);
        }
        for (statuses, body) in error_bodies {
            parts.push(heading(3, &format!("Error {}", statuses.join(", "))));
            parts.extend(body);
        }
        Ok(parts)
    }

    fn headers(&self, response: &'a Node, title: &str) -> anyhow::Result<Vec<Part>> {
        let headers = self.api.get(response, "headers").entries();
        let headers: Vec<_> =
            headers.map(|(name, header)| Field::parameter(self.api, name, header)).collect();
        if headers.is_empty() {
            return Ok(Vec::new());
        }
        let mut parts = vec![heading(3, title), paragraph("The response has these headers:".to_owned())];
        parts.extend(fields::list(self.api, headers, Direction::Response)?);
        Ok(parts)
    }

    fn body(&self, holder: &'a Node, subject: &str, direction: Direction) -> anyhow::Result<Vec<Part>> {
        let (mut parts, mut example) = (Vec::new(), None);
        for media in self.media(holder, direction) {
            let schema = Schema::of(self.api, &[media.schema]);
            example =
                example.or(media.example).or(schema.example().filter(|value| matches!(value, Node::Map(_))));
            let mut facts = [vec![schema.type_name()], schema.limits()].concat();
            facts.retain(|fact| !fact.is_empty());
            let types = media.types.iter().map(literal).collect::<Vec<_>>().join(" or ");
            let form = match (types.as_str(), facts.join(", ")) {
                ("", facts) if facts.is_empty() => continue,
                ("", facts) => facts,
                (_, facts) if facts.is_empty() => types,
                (_, facts) => format!("{types} ({facts})"),
            };
            let remarks = schema.remarks()?;
            let mut lines = fields::list(self.api, Field::of_body(self.api, schema, direction), direction)?;
            // An upload usually has the fields of the JSON, and its files.
            let all = lines.len();
            let mut earlier =
                parts.iter().filter(|part| matches!(part, Part::Block(Block::Item { depth: 0, .. })));
            if earlier.all(|line| lines.contains(line)) {
                lines.retain(|line| !parts.contains(line));
            }
            let verb = if parts.is_empty() { "is" } else { "may also be" };
            let fields = match lines.len() {
                0 if all == 0 => "",
                0 => " It has the same fields.",
                new if new == all => " It has these fields:",
                _ => " It has the same fields, and these:",
            };
            let opening = format!("{subject} {verb} {form}. {remarks}");
            parts.push(paragraph(format!("{}{fields}", opening.trim_end())));
            parts.extend(lines);
        }
        let noun = if direction == Direction::Request { "request" } else { "response" };
        parts.extend(example.into_iter().flat_map(|example| {
            let language = if example.text().is_some() { "" } else { "json" };
            code_sample(format!("Example {noun}:"), language, format!("{example:#}"))
        }));
        Ok(parts)
    }

    fn media(&self, holder: &'a Node, direction: Direction) -> Vec<Media<'a>> {
        if let Some(schema) = self.api.resolve(holder).get("schema").some() {
            let key = if direction == Direction::Request { "consumes" } else { "produces" };
            let types = self.get(key).some().unwrap_or(self.api.root().get(key)).items();
            let example = self.api.get(holder, "examples").entries().next().map(|(_, example)| example);
            return vec![Media {
                types: types.iter().filter_map(Node::text).take(MOST_MEDIA_TYPES).collect(),
                schema,
                example,
            }];
        }
        let mut all: Vec<Media> = Vec::new();
        for (name, media) in self.api.get(holder, "content").entries().take(MOST_MEDIA_TYPES) {
            let (schema, example) =
                (self.api.resolve(media).get("schema"), Schema::of(self.api, &[media]).example());
            match all.iter_mut().find(|other| other.schema == schema) {
                Some(other) => other.types.push(name),
                None => all.push(Media { types: vec![name], schema, example }),
            }
        }
        all
    }
}
