//! The bodies of requests. Their comments are the OpenAPI file's descriptions.

use serde::Deserialize;
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object with a `question`")]
pub(super) struct AskBody {
    /// At most `limits.question_chars` characters.
    #[schema(min_length = 1)]
    pub question: String,
    /// The question that this one follows up.
    #[schema(min_length = 1)]
    pub earlier: Option<String>,
    /// The asker's earlier messages, oldest first. The latest eight count.
    pub history: Option<Vec<String>>,
    /// Of the reply, as a code such as `es`; by default the collection's.
    pub language: Option<String>,
    /// Needed where there are several.
    pub collection: Option<String>,
    /// Whether to store the exchange, so that it can get feedback.
    #[serde(default)]
    pub record: bool,
    /// Your own name for the asker. They get one turn at a time, and can be erased by it.
    pub user: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object with a `claim`")]
pub(super) struct VerifyBody {
    /// At most `limits.question_chars` characters.
    #[schema(min_length = 1)]
    pub claim: String,
    /// Of the reply, as a code such as `es`; by default the collection's.
    pub language: Option<String>,
    /// Needed where there are several.
    pub collection: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object with a `query`")]
pub(super) struct SearchBody {
    /// At most `limits.question_chars` characters.
    #[schema(min_length = 1)]
    pub query: String,
    #[schema(minimum = 1, maximum = 20, default = 5)]
    pub limit: Option<usize>,
    /// Needed where there are several.
    pub collection: Option<String>,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object")]
pub(super) struct ReloadBody {
    /// Go ahead even if over 30% of a source's pages would be dropped.
    #[serde(default)]
    pub force: bool,
    /// Needed where there are several.
    pub collection: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object with an `id` and `helpful`")]
pub(super) struct FeedbackBody {
    /// Of a reply that was recorded.
    pub id: String,
    /// It replaces any earlier feedback on that reply.
    pub helpful: bool,
    /// As the question gave it.
    pub user: Option<String>,
    /// As the question gave it.
    pub collection: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object with a `user`")]
pub(super) struct ForgetBody {
    /// As their questions gave it. The empty name stands for those that gave none.
    pub user: String,
}
