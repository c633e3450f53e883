//! Follows a citation's link, as its reader would.

use std::time::Duration;

use anyhow::{bail, ensure};
use percent_encoding::percent_decode_str;
use reqwest::blocking::Client;
use reqwest::header::CONTENT_TYPE;
use scraper::{Html, Selector};
use url::Url;

use super::limits;

/// Insists that the page exists and has the link's anchor. It blocks.
pub(crate) fn check_link(link: &Url) -> anyhow::Result<()> {
    let agent = concat!("Footnote/", env!("CARGO_PKG_VERSION"));
    let client = Client::builder().user_agent(agent).timeout(Duration::from_secs(15)).build()?;
    let response = match client.get(link.clone()).send() {
        Ok(response) => response,
        Err(error) => bail!("it can't be reached: {}", anyhow::Error::from(error).root_cause()),
    };
    ensure!(response.status().is_success(), "the server answered {}", response.status());
    let kind = response.headers().get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
    let Some(anchor) = link.fragment().filter(|_| kind.is_some_and(|kind| kind.contains("html"))) else {
        return Ok(());
    };
    let anchor = percent_decode_str(anchor).decode_utf8_lossy();
    let body = limits::read_up_to(response, limits::TEXT_BYTES)?;
    let text = String::from_utf8_lossy(&body);
    let targets = Selector::parse("[id], a[name]").expect("the selector is valid");
    let has_anchor = Html::parse_document(&text)
        .select(&targets)
        .any(|target| [target.attr("id"), target.attr("name")].contains(&Some(&anchor)));
    // Code forges put this before every id, and some send the page inside a script.
    ensure!(has_anchor || text.contains(&format!("user-content-{anchor}")), "the page has no such anchor");
    Ok(())
}
