//! Lists the fields of a body, or parameters, each on a line that can be quoted alone.

use super::node::Node;
use super::prose::{item, labelled, literal};
use super::references::Description;
use super::schema::Schema;
use crate::ingest::limits;
use crate::ingest::part::Part;

const MOST_AT_TOP: usize = 500;
/// Objects are opened level by level while they fit, as a whole graph of them would bury the operation.
const MOST_NESTED: usize = 80;
const DEEPEST: u8 = 5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Request,
    Response,
}

pub(super) struct Field<'a> {
    /// The way to it from the top, such as `embeds[].title`.
    name: String,
    schema: Schema<'a>,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Required,
    Optional,
    /// One of the shapes that the field of this name may have, by its number.
    Alternative(usize),
}

/// A field's place in the list.
struct Listed<'a> {
    field: Field<'a>,
    /// The positions of the fields that it is inside of, and then its own.
    trail: Vec<usize>,
}

/// `top` with the fields inside them.
pub(super) fn list(
    description: &Description,
    top: Vec<Field<'_>>,
    direction: Direction,
) -> anyhow::Result<Vec<Part>> {
    let left_out = top.len().saturating_sub(MOST_AT_TOP);
    let top = top.into_iter().take(MOST_AT_TOP).enumerate();
    let mut listed: Vec<_> = top.map(|(at, field)| Listed { field, trail: vec![at] }).collect();
    let (most, mut next) = (listed.len() + MOST_NESTED, 0);
    while let Some(Listed { field, trail }) = listed.get(next) {
        limits::check_time()?;
        let identity = field.contents().1.identity();
        let recurs = trail[..trail.len() - 1]
            .iter()
            .any(|outer| listed[*outer].field.contents().1.identity() == identity);
        if !recurs && trail.len() < usize::from(DEEPEST) {
            let (inner, trail) = (field.inner(description, direction), trail.clone());
            // The alternatives of a whole body hold its top fields.
            let room = if field.name.is_empty() { MOST_AT_TOP } else { most };
            if listed.len() + inner.len() <= room {
                for field in inner {
                    listed.push(Listed { field, trail: [&trail[..], &[listed.len()]].concat() });
                }
            }
        }
        next += 1;
    }
    listed.sort_by(|first, second| first.trail.cmp(&second.trail));
    let lines =
        listed.iter().map(|Listed { field, trail }| Ok(item(trail.len() as u8 - 1, field.line(direction)?)));
    lines.chain((left_out > 0).then(|| Ok(item(0, format!("And {left_out} more."))))).collect()
}

impl<'a> Field<'a> {
    /// A parameter or a header. Swagger 2 has its type beside its name, and OpenAPI 3 in a schema.
    pub(super) fn parameter(description: &'a Description, name: &str, node: &'a Node) -> Self {
        let content = description.get(node, "content").entries().next();
        let schema = description.resolve(node).get("schema");
        let schema = content.map_or(schema, |(_, media)| media.get("schema"));
        let is_required = description.get(node, "required").is_true()
            || description.get(node, "in").text().is_some_and(|place| place.eq_ignore_ascii_case("path"));
        Self::new(name.to_owned(), Schema::of(description, &[node, schema]), is_required)
    }

    /// Those at the top of a body.
    pub(super) fn of_body(
        description: &'a Description,
        schema: Schema<'a>,
        direction: Direction,
    ) -> Vec<Self> {
        Self::new(String::new(), schema, true).inner(description, direction)
    }

    fn new(name: String, schema: Schema<'a>, is_required: bool) -> Self {
        Self { name, schema, role: if is_required { Role::Required } else { Role::Optional } }
    }

    /// The name and schema of what has its fields: itself, or the items of an array.
    fn contents(&self) -> (String, Schema<'a>) {
        let (mut name, mut schema) = (self.name.clone(), self.schema.clone());
        for _ in 0..DEEPEST {
            let Some(items) = schema.inner("items") else { break };
            name.push_str(if name.is_empty() { "" } else { "[]" });
            schema = items;
        }
        (name, schema)
    }

    fn inner(&self, description: &'a Description, direction: Direction) -> Vec<Self> {
        let (outer, schema) = self.contents();
        let name_of = |name: &str| if outer.is_empty() { name.to_owned() } else { format!("{outer}.{name}") };
        let required = schema.required();
        let properties = schema.properties().into_iter();
        let mut fields: Vec<_> = properties
            .map(|(name, nodes)| {
                Self::new(name_of(name), Schema::of(description, &nodes), required.contains(name))
            })
            .collect();
        let one_way = if direction == Direction::Request { "readOnly" } else { "writeOnly" };
        fields.retain(|field| !field.schema.get(one_way).is_true());
        fields.extend(
            schema.inner("additionalProperties").map(|values| Self::new(name_of("*"), values, false)),
        );
        let alternatives = (1..).zip(schema.alternatives());
        let alternatives = alternatives.map(|(number, schema)| Self {
            name: outer.clone(),
            schema,
            role: Role::Alternative(number),
        });
        fields.extend(alternatives.filter(|alternative| !alternative.contents().1.properties().is_empty()));
        fields
    }

    fn line(&self, direction: Direction) -> anyhow::Result<String> {
        let (schema, remarks) = (&self.schema, self.schema.remarks()?);
        let presence = match (self.role, direction) {
            (Role::Alternative(number), _) => {
                let of = if self.name.is_empty() {
                    String::new()
                } else {
                    format!(" for {}", literal(&self.name))
                };
                let kind = Some(schema.type_name()).filter(|kind| !kind.is_empty());
                let kind = kind.map(|kind| format!(" ({kind})")).unwrap_or_default();
                return Ok(labelled(&format!("Alternative {number}{of}{kind}"), &remarks));
            }
            (Role::Required, _) => "required",
            (Role::Optional, Direction::Request) => "optional",
            // Many descriptions don't say which fields a response always has.
            (Role::Optional, Direction::Response) => "",
        };
        let deprecated = if schema.get("deprecated").is_true() { "deprecated" } else { "" };
        let mut facts =
            [vec![schema.type_name(), presence.to_owned(), deprecated.to_owned()], schema.limits()].concat();
        facts.retain(|fact| !fact.is_empty());
        let facts = if facts.is_empty() { String::new() } else { format!(" ({})", facts.join(", ")) };
        Ok(labelled(&format!("{}{facts}", literal(&self.name)), &remarks))
    }
}
