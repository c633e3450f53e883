//! The OpenAPI description, generated from the routes and their types.

use axum::Json;
use utoipa::OpenApi;
use utoipa::openapi::security::{HttpAuthScheme, HttpBuilder, SecurityScheme};

use super::refusal::{ErrorBody, Refusal};
use super::{monitoring, routes};

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Footnote",
        version = "1",
        description = "Answers from your documents, with citations and a measured confidence. Later releases may add fields and error codes.",
    ),
    security(("token" = []), ()),
    paths(
        routes::ask, routes::verify, routes::search, routes::feedback, routes::forget, routes::reload,
        monitoring::health, monitoring::readiness, monitoring::metrics,
    ),
    components(schemas(ErrorBody), responses(Refusal)),
)]
struct Routes;

pub(super) async fn description() -> Json<utoipa::openapi::OpenApi> {
    let mut description = Routes::openapi();
    let token = HttpBuilder::new().scheme(HttpAuthScheme::Bearer).description(Some("FOOTNOTE_HTTP_TOKEN"));
    description
        .components
        .get_or_insert_default()
        .add_security_scheme("token", SecurityScheme::Http(token.build()));
    Json(description)
}
