//! The four tools. The comments on their arguments are what an agent reads.

use std::sync::Arc;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use rmcp::schemars::{self, JsonSchema};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::message::Message;
use crate::service::{self, ClientQuestion, SearchResults, Service};

/// A call whose arguments have been checked.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum ToolCall {
    Ask(Ask),
    Verify(Verify),
    Search(Search),
    Read(Read),
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ask {
    /// The whole question, with any error message, config or version that bears on it.
    question: String,
    /// The earlier questions of this conversation, oldest first.
    #[serde(default)]
    history: Vec<String>,
    /// Which body of documents, where the server has several.
    collection: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Verify {
    /// One or a few statements of fact.
    claim: String,
    /// Which body of documents, where the server has several.
    collection: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Search {
    /// What to look for, in words or as an error message.
    query: String,
    /// How many sections to list, 5 by default.
    #[schemars(range(min = 1, max = 20))]
    limit: Option<usize>,
    /// Which body of documents, where the server has several.
    collection: Option<String>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Read {
    /// The `page` of a source or a search result.
    page: String,
    /// The `next_offset` of the previous call, to go on with a long page.
    #[serde(default)]
    offset: usize,
    /// Which body of documents, where the server has several.
    collection: Option<String>,
}

pub(super) fn all() -> Vec<Tool> {
    fn tool<Arguments: JsonSchema + 'static>(name: &'static str, description: &'static str) -> Tool {
        let annotations = ToolAnnotations::new().read_only(true).open_world(false);
        Tool::new(name, description, JsonObject::new())
            .with_input_schema::<Arguments>()
            .with_annotations(annotations)
    }
    vec![
        tool::<Ask>(
            "ask",
            "Answers a question from the project's documentation, with cited sources and a confidence level: high, \
             medium, low or none. With none there is no answer, so do not take it that the documentation has one. \
             Pass on any `notices`.",
        ),
        tool::<Verify>(
            "verify",
            "Checks a claim against the documentation. The verdict is supported, contradicted or not_covered, and \
             comes with the evidence.",
        ),
        tool::<Search>(
            "search",
            "Lists the sections of the documentation that match best, each with an excerpt and a link.",
        ),
        tool::<Read>("read", "Gives one page of the documentation as Markdown. A long one comes in parts."),
    ]
}

impl ToolCall {
    /// `None` if there is no such tool.
    pub(super) fn parse(name: &str, arguments: JsonObject) -> Option<Result<Self, String>> {
        fn read<T: DeserializeOwned>(arguments: JsonObject) -> Result<T, String> {
            serde_json::from_value(arguments.into())
                .map_err(|error| format!("the arguments need mending: {error}"))
        }
        Some(match name {
            "ask" => read(arguments).map(Self::Ask),
            "verify" => read(arguments).map(Self::Verify),
            "search" => read(arguments).map(Self::Search),
            "read" => read(arguments).map(Self::Read),
            _ => return None,
        })
    }

    /// The same JSON as the HTTP API gives, or why there is none.
    pub(crate) async fn run(self, service: &Arc<Service>) -> Result<String, String> {
        let client = service.client(self.collection()).await.map_err(|error| error.for_client().1)?;
        match self {
            Self::Ask(Ask { question, history, .. }) => {
                let message = Message::from(question.as_str()).following(&history);
                json(client.ask(ClientQuestion::from(message)).await)
            }
            Self::Verify(Verify { claim, .. }) => json(client.verify(&claim, None).await),
            Self::Search(Search { query, limit, .. }) => {
                json(client.search(&query, SearchResults::limit(limit)?).await)
            }
            Self::Read(Read { page, offset, .. }) => json(client.read(&page, offset)),
        }
    }

    pub(crate) fn collection(&self) -> Option<&str> {
        let (Self::Ask(Ask { collection, .. })
        | Self::Verify(Verify { collection, .. })
        | Self::Search(Search { collection, .. })
        | Self::Read(Read { collection, .. })) = self;
        collection.as_deref()
    }
}

fn json(result: Result<impl Serialize, service::Error>) -> Result<String, String> {
    serde_json::to_string(&result.map_err(|error| error.for_client().1)?).map_err(|error| error.to_string())
}
