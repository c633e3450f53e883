//! A description with the files that it refers to, and what each `$ref` leads to.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, anyhow, ensure};
use percent_encoding::percent_decode_str;
use url::Url;

use super::node::{Node, Reference};
use super::{File, Load, Unavailable, is_json_or_yaml};
use crate::document::encoding;
use crate::ingest::limits;
use crate::locale::Language;

/// References that lead only to further references.
const LONGEST_CHAIN: usize = 20;

pub(super) struct Description {
    address: Url,
    /// Or why a file can't be used.
    files: HashMap<Url, Result<Node, String>>,
    /// Each reference that was needed and led nowhere, with the reason.
    unresolved: RefCell<BTreeMap<String, String>>,
}

impl Description {
    pub(super) fn load(
        address: Url,
        root: Node,
        language: Language,
        load: &mut Load<'_>,
    ) -> anyhow::Result<Self> {
        let (mut files, mut wanted, mut bytes) = (HashMap::new(), Vec::new(), 0);
        files.insert(address.clone(), Ok(linked(root, &address, &mut wanted)));
        while let Some(next) = wanted.pop() {
            if files.contains_key(&next) {
                continue;
            }
            ensure!(files.len() <= limits::API_FILES, "it refers to more than {} files", limits::API_FILES);
            let loaded = match next.path().ends_with(".md") || is_json_or_yaml(next.path()) {
                true => load(&next),
                false => Err(Unavailable::Missing(anyhow!("it is no JSON, YAML or Markdown file"))),
            };
            let node = match loaded {
                Ok(file) => {
                    bytes += file.bytes.len();
                    limits::check_size(bytes, limits::TEXT_BYTES)
                        .context("with the files that it refers to")?;
                    parse(file, &next, language)
                }
                Err(Unavailable::Missing(cause)) => Err(cause),
                Err(Unavailable::ForNow(cause)) => {
                    return Err(cause.context(format!("it refers to {}", name_of(&next, &address))));
                }
            };
            let node = node.map(|node| linked(node, &next, &mut wanted));
            files.insert(next, node.map_err(|error| format!("{error:#}")));
        }
        Ok(Self { address, files, unresolved: RefCell::default() })
    }

    pub(super) fn root(&self) -> &Node {
        self.files[&self.address].as_ref().unwrap_or(&Node::Null)
    }

    /// The end of the node's references, which is itself if it has none.
    pub(super) fn resolve<'a>(&'a self, node: &'a Node) -> &'a Node {
        self.chain(node).last().copied().unwrap_or(node)
    }

    /// The value of a key. One that stands beside a `$ref` beats that of its target.
    pub(super) fn get<'a>(&'a self, node: &'a Node, key: &str) -> &'a Node {
        let found = self.chain(node).into_iter().find_map(|node| node.get(key).some());
        self.resolve(found.unwrap_or(&Node::Null))
    }

    /// The node, and each one that its references lead through.
    pub(super) fn chain<'a>(&'a self, mut node: &'a Node) -> Vec<&'a Node> {
        let mut chain = vec![node];
        while let Node::Reference(reference) = node.get("$ref") {
            let target = match chain.len() {
                ..=LONGEST_CHAIN => self.target(&reference.target),
                _ => Err("it leads in a circle"),
            };
            node = target.unwrap_or_else(|reason| {
                self.unresolved.borrow_mut().insert(reference.written.clone(), reason.to_owned());
                &Node::Null
            });
            chain.push(node);
        }
        chain
    }

    pub(super) fn into_unresolved(self) -> Vec<(String, String)> {
        self.unresolved.into_inner().into_iter().collect()
    }

    fn target(&self, target: &Url) -> Result<&Node, &str> {
        let mut node = self.files[&file_of(target)].as_ref().map_err(String::as_str)?;
        let pointer = percent_decode_str(target.fragment().unwrap_or_default()).decode_utf8_lossy();
        for token in pointer.split('/').filter(|token| !token.is_empty()) {
            let item = token.parse().ok().and_then(|position: usize| node.items().get(position));
            let entry = || node.get(&token.replace("~1", "/").replace("~0", "~")).some();
            node = item.or_else(entry).ok_or("nothing has that name")?;
        }
        Ok(node)
    }
}

/// By its name, or by how it opens where a URL has no extension.
pub(super) fn parse(
    File { bytes, charset }: File,
    address: &Url,
    language: Language,
) -> anyhow::Result<Node> {
    let name = address.path().to_lowercase();
    limits::contain(bytes, move |bytes| {
        let text = encoding::decode_in(language, charset.as_deref(), bytes)?;
        match name.rsplit('.').next() {
            Some("md") => Ok(Node::Text(text)),
            Some("json") => Node::of_json(&text),
            _ if regex!(r#"^\s*\{\s*""#).is_match(&text) => Node::of_json(&text),
            _ => Node::of_yaml(&text),
        }
    })
}

/// Gives each reference its whole address, and notes the files that those are in.
fn linked(mut root: Node, address: &Url, wanted: &mut Vec<Url>) -> Node {
    let mut rest = vec![&mut root];
    while let Some(node) = rest.pop() {
        match node {
            Node::List(items) => rest.extend(items),
            Node::Map(entries) => {
                if let Some(value) = entries.get_mut("$ref")
                    && let Some(written) = value.text()
                    && let Ok(target) = address.join(written)
                {
                    wanted.extend(Some(file_of(&target)).filter(|file| file != address));
                    *value = Node::Reference(Box::new(Reference { written: written.to_owned(), target }));
                }
                rest.extend(entries.values_mut());
            }
            _ => {}
        }
    }
    root
}

fn file_of(target: &Url) -> Url {
    let mut file = target.clone();
    file.set_fragment(None);
    file
}

fn name_of(file: &Url, description: &Url) -> String {
    description.make_relative(file).unwrap_or_else(|| file.to_string())
}
