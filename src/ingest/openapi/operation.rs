//! Finds the operations of a description, and names each.

use anyhow::ensure;

use super::node::Node;
use super::references::Description;
use crate::ingest::formats::{capitalised, tidy};
use crate::ingest::limits;

const METHODS: [&str; 9] = ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];

pub(super) struct Operation<'a> {
    pub api: &'a Description,
    method: &'static str,
    /// Or a webhook's name.
    pub path: &'a str,
    pub is_webhook: bool,
    /// What the operations of its path share.
    pub path_item: &'a Node,
    node: &'a Node,
}

impl<'a> Operation<'a> {
    /// Without those that documentation tools hide as internal.
    pub(super) fn all(api: &'a Description) -> anyhow::Result<Vec<Self>> {
        let mut operations = Vec::new();
        for (key, is_webhook) in [("paths", false), ("webhooks", true), ("x-webhooks", true)] {
            let paths = api.get(api.root(), key);
            ensure!(
                matches!(paths, Node::Map(_) | Node::Null),
                "its `{key}` is not a mapping of names to operations"
            );
            for (path, path_item) in paths.entries().filter(|(path, _)| !path.starts_with("x-")) {
                for method in METHODS {
                    let node = api.get(path_item, method);
                    let is_internal =
                        [path_item, node].iter().any(|node| api.get(node, "x-internal").is_true());
                    if matches!(node, Node::Map(_)) && !is_internal {
                        operations.push(Self { api, method, path, is_webhook, path_item, node });
                    }
                }
                ensure!(
                    operations.len() <= limits::API_OPERATIONS,
                    "it has more than {} operations",
                    limits::API_OPERATIONS
                );
            }
        }
        Ok(operations)
    }

    pub(super) fn get(&self, key: &str) -> &'a Node {
        self.api.get(self.node, key)
    }

    /// Its own value, or else that of its path.
    pub(super) fn get_or_shared(&self, key: &str) -> &'a Node {
        self.get(key).some().unwrap_or_else(|| self.api.get(self.path_item, key))
    }

    /// `GET /pets/{id}`
    pub(super) fn signature(&self) -> String {
        format!("{} {}", self.method.to_uppercase(), self.path)
    }

    /// `get-pets-id`. With its slashes, `/v1` and `/v2` would be taken for two versions of the docs.
    pub(super) fn name(&self) -> String {
        let words =
            self.path.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        self.is_webhook
            .then_some("webhook")
            .into_iter()
            .chain([self.method])
            .chain(words)
            .collect::<Vec<_>>()
            .join("-")
    }

    /// Where it has none, its id in words, as that is what people ask with.
    pub(super) fn summary(&self) -> Option<String> {
        let from_id = || {
            let spaced = regex!(r"(\p{Ll})(\p{Lu})").replace_all(self.get("operationId").text()?, "$1 $2");
            Some(capitalised(&tidy(&spaced.replace(['_', '-', '/', '.'], " ").to_lowercase())))
        };
        self.get_or_shared("summary").text().map(tidy).or_else(from_id)
    }
}
