//! Settings for a source that reads a GitHub repository's discussions, issues and releases.

use std::collections::BTreeSet;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use url::{Host, Url};

use super::{Secret, WebUrl};

const API_URL: &str = "https://api.github.com";
/// GitHub gives every new repository the first three.
const EXCLUDED_LABELS: [&str; 4] = ["duplicate", "invalid", "wontfix", "spam"];
const MOST_DAYS: u32 = 36_500;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct GitHub {
    pub owner: String,
    pub name: String,
    /// The root of the REST API.
    pub api_url: Url,
    pub token: Option<Secret>,
    /// Never empty.
    pub kinds: BTreeSet<GitHubKind>,
    pub labels: Labels,
    pub max_age_days: Option<u32>,
}

/// In the order that they are read. Issues take the most requests, and must not hold up the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum GitHubKind {
    Releases,
    Discussions,
    Issues,
}

/// In lower case.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Labels {
    include: BTreeSet<String>,
    exclude: BTreeSet<String>,
}

/// The keys of a source that only go with `github`.
#[derive(Default, PartialEq)]
pub(super) struct Keys {
    pub api_url: Option<WebUrl>,
    pub token: Option<Secret>,
    pub kinds: Option<BTreeSet<GitHubKind>>,
    pub labels: Vec<String>,
    pub exclude_labels: Option<Vec<String>>,
    pub max_age_days: Option<u32>,
}

impl GitHub {
    pub(super) fn new(repository: &str, keys: Keys) -> anyhow::Result<Self> {
        let is_name = |name: &str| {
            !name.trim_matches('.').is_empty()
                && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        let (owner, name) = repository
            .split_once('/')
            .filter(|(owner, name)| is_name(owner) && is_name(name))
            .context("`github` must be a repository's owner and name, such as \"team/app\"")?;
        let api_url = keys.api_url.as_deref().cloned().map_or_else(|| API_URL.parse(), Ok)?;
        ensure!(
            api_url.username().is_empty() && api_url.password().is_none() && api_url.query().is_none(),
            "`api_url` must hold no login and no query; put a token in FOOTNOTE_GITHUB_TOKEN"
        );
        ensure!(
            api_url.host_str() != Some("github.com"),
            "`api_url` is GitHub's website; leave it out, or name its API, {API_URL}"
        );
        let kinds =
            keys.kinds.unwrap_or([GitHubKind::Releases, GitHubKind::Discussions, GitHubKind::Issues].into());
        ensure!(!kinds.is_empty(), "`kinds` must name one or more of discussions, issues and releases");
        ensure!(
            keys.max_age_days.is_none_or(|days| (1..=MOST_DAYS).contains(&days)),
            "`max_age_days` must be from 1 to {MOST_DAYS}; leave it out to read any age"
        );
        let mut github = Self {
            owner: owner.to_owned(),
            name: name.to_owned(),
            api_url,
            token: None,
            kinds,
            labels: Labels::new(&keys.labels, keys.exclude_labels.as_deref()),
            max_age_days: keys.max_age_days,
        };
        if let Some(token) = keys.token {
            github.set_token(token)?;
        }
        Ok(github)
    }

    /// An empty one keeps FOOTNOTE_GITHUB_TOKEN away from this source.
    fn set_token(&mut self, token: Secret) -> anyhow::Result<()> {
        let is_loopback = match self.api_url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        };
        ensure!(
            self.api_url.scheme() == "https" || is_loopback || token.expose().is_empty(),
            "the GitHub token would go unencrypted to {}; begin `api_url` with https://",
            self.api_url
        );
        self.token = Some(token);
        Ok(())
    }

    pub(crate) fn bearer(&self) -> Option<&str> {
        self.token.as_ref().map(Secret::expose).filter(|token| !token.is_empty())
    }

    /// A path below the REST API's root.
    pub(crate) fn rest_url(&self, path: &str) -> Url {
        let mut url = self.api_url.clone();
        url.set_path(&format!("{}/{path}", self.api_url.path().trim_end_matches('/')));
        url
    }

    /// GitHub Enterprise Server has it beside the REST API, and the others inside.
    pub(crate) fn graphql_url(&self) -> Url {
        let mut url = self.rest_url("graphql");
        url.set_path(&url.path().replace("/api/v3/graphql", "/api/graphql"));
        url
    }
}

impl std::fmt::Display for GitHub {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}/{}", self.owner, self.name)
    }
}

/// Gives FOOTNOTE_GITHUB_TOKEN to the sources that have none. It is one server's, so no other may see it.
pub(super) fn share_token<'a>(
    token: &Secret,
    sources: impl Iterator<Item = &'a mut GitHub>,
) -> anyhow::Result<()> {
    let mut first = None;
    for github in sources.filter(|github| github.token.is_none()) {
        let server = github.api_url.origin().ascii_serialization();
        let first = first.get_or_insert_with(|| server.clone());
        ensure!(
            *first == server,
            "FOOTNOTE_GITHUB_TOKEN would go to both {first} and {server}; give the sources of one of them \
             their own `token`, or `token = \"\"` for none"
        );
        github.set_token(token.clone())?;
    }
    Ok(())
}

impl Labels {
    fn new(include: &[String], exclude: Option<&[String]>) -> Self {
        let lowered = |labels: &[String]| labels.iter().map(|label| label.to_lowercase()).collect();
        let include: BTreeSet<String> = lowered(include);
        let usual = || &BTreeSet::from(EXCLUDED_LABELS.map(str::to_owned)) - &include;
        Self { exclude: exclude.map_or_else(usual, lowered), include }
    }

    pub(crate) fn admit(&self, labels: &[&str]) -> bool {
        let has_any = |of: &BTreeSet<String>| labels.iter().any(|label| of.contains(&label.to_lowercase()));
        (self.include.is_empty() || has_any(&self.include)) && !has_any(&self.exclude)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{Location, Source};

    fn github(keys: &str) -> GitHub {
        match toml::from_str::<Source>(&format!("github = 'team/app'\n{keys}")).unwrap().location {
            Location::GitHub(github) => *github,
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn each_kind_of_server_has_graphql_in_its_own_place() {
        for (keys, rest, graphql) in [
            ("", "https://api.github.com/repos", "https://api.github.com/graphql"),
            (
                "api_url = 'https://git.example.org/api/v3/'",
                "https://git.example.org/api/v3/repos",
                "https://git.example.org/api/graphql",
            ),
            (
                "api_url = 'https://api.a.ghe.com'",
                "https://api.a.ghe.com/repos",
                "https://api.a.ghe.com/graphql",
            ),
        ] {
            assert_eq!(github(keys).rest_url("repos").as_str(), rest);
            assert_eq!(github(keys).graphql_url().as_str(), graphql);
        }
    }

    #[test]
    fn one_wanted_label_is_enough_and_an_excluded_one_wins() {
        let labels = github("labels = ['Question', 'wontfix']").labels;
        assert!(labels.admit(&["bug", "QUESTION"]) && labels.admit(&["wontfix"]));
        assert!(!labels.admit(&[]) && !labels.admit(&["question", "Duplicate"]));
        assert!(github("exclude_labels = []").labels.admit(&["duplicate"]));
    }

    #[test]
    fn the_shared_token_goes_to_one_server_only() {
        let (token, other) = ("hunter2".parse().unwrap(), "api_url = 'https://git.example.org/api/v3'");
        let error = share_token(&token, [github(""), github(other)].iter_mut()).unwrap_err();
        assert!(error.to_string().contains("would go to both"), "{error}");

        let mut sources = [github(""), github(&format!("{other}\ntoken = ''")), github("token = 'own'")];
        share_token(&token, sources.iter_mut()).unwrap();
        assert_eq!(sources.each_ref().map(GitHub::bearer), [Some("hunter2"), None, Some("own")]);
        assert!(!format!("{sources:?}").contains("hunter2"));

        let error = share_token(&token, [github("api_url = 'http://git.example.org'")].iter_mut());
        assert!(error.unwrap_err().to_string().contains("unencrypted"));
    }
}
