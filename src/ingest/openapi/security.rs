//! How callers authenticate, in words.

use super::node::Node;
use super::prose::{self, item, labelled, literal, paragraph};
use super::references::Description;
use crate::ingest::formats::capitalised;
use crate::ingest::part::Part;

/// A sentence on an operation's `own` requirements, or else the API's. `None` if neither says.
pub(super) fn requirement(api: &Description, own: &Node) -> Option<String> {
    let choices = own.some().or(api.get(api.root(), "security").some())?.items();
    let with_scopes = |(name, scopes): (&str, &Node)| {
        let way = way(api, name, api.get(schemes(api), name));
        match &scopes.items().iter().map(literal).collect::<Vec<_>>()[..] {
            [] => way,
            [scope] => format!("{way} with the scope {scope}"),
            scopes => format!("{way} with the scopes {}", scopes.join(", ")),
        }
    };
    let ways =
        choices.iter().map(|choice| choice.entries().map(with_scopes).collect::<Vec<_>>().join(" and "));
    let ways: Vec<_> = ways.filter(|way| !way.is_empty()).collect();
    Some(match ways.len() {
        0 => "It needs no authentication.".to_owned(),
        all if all == choices.len() => format!("It needs authentication by {}.", ways.join(", or by ")),
        _ => format!("Authentication is optional, by {}.", ways.join(", or by ")),
    })
}

/// Each scheme, with its addresses and scopes.
pub(super) fn overview(api: &Description) -> anyhow::Result<Vec<Part>> {
    let mut parts = Vec::new();
    for (name, scheme) in schemes(api).entries() {
        parts.push(paragraph(format!("Requests can be authenticated by {}.", way(api, name, scheme))));
        parts.extend(prose::parts(api.get(scheme, "description"), 2)?);
        // In Swagger 2 the scheme is its one flow.
        let flows = api
            .get(scheme, "flows")
            .entries()
            .chain([(api.get(scheme, "flow").text().unwrap_or(name), scheme)]);
        let mut scopes = indexmap::IndexMap::new();
        for (flow_name, flow) in flows {
            for (key, words) in [
                ("authorizationUrl", "authorization URL"),
                ("tokenUrl", "token URL"),
                ("refreshUrl", "refresh URL"),
                ("openIdConnectUrl", "discovery URL"),
            ] {
                let line =
                    |url| format!("{} of {}: {}.", capitalised(words), literal(flow_name), literal(url));
                parts.extend(api.get(flow, key).text().map(|url| item(0, line(url))));
            }
            scopes.extend(api.get(flow, "scopes").entries());
        }
        for (scope, meaning) in scopes {
            parts.push(item(0, labelled(&format!("Scope {}", literal(scope)), &prose::line(meaning)?)));
        }
    }
    Ok(parts)
}

fn schemes(api: &Description) -> &Node {
    let schemes = api.get(api.get(api.root(), "components"), "securitySchemes");
    schemes.some().unwrap_or_else(|| api.get(api.root(), "securityDefinitions"))
}

fn way(api: &Description, name: &str, scheme: &Node) -> String {
    let text = |key| api.get(scheme, key).text().unwrap_or_default();
    let kind = match (text("type"), text("scheme").to_lowercase().as_str()) {
        ("apiKey", _) => {
            let place = match text("in") {
                "query" => "query parameter",
                "cookie" => "cookie",
                _ => "header",
            };
            format!("an API key in the {place} {}", literal(text("name")))
        }
        ("http", "bearer") => "a bearer token in the header `Authorization`".to_owned(),
        ("http", "basic") | ("basic", _) => "HTTP basic authentication".to_owned(),
        ("http", other) => format!("the HTTP scheme {}", literal(other)),
        ("oauth2", _) => "OAuth 2".to_owned(),
        ("openIdConnect", _) => "OpenID Connect".to_owned(),
        ("mutualTLS", _) => "a client certificate".to_owned(),
        _ => return literal(name),
    };
    format!("{kind} ({})", literal(name))
}
