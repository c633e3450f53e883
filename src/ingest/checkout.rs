//! A repository on disk, and where a browser shows its files.

use std::path::PathBuf;

use url::Url;

use super::paths::encode_path;

pub(super) struct Checkout {
    pub folder: PathBuf,
    /// Where a browser shows the repository's files, if its host is one that we know.
    pub files_url: Option<Url>,
    /// Where it is published, if it is a forge's wiki.
    pub wiki_url: Option<Url>,
}

impl Checkout {
    pub(super) fn new(folder: PathBuf, repository: &str, branch: Option<&str>) -> Self {
        let wiki_of = repository.trim_end_matches(".git").strip_suffix(".wiki");
        let wiki_url = wiki_of.and_then(|owner| files_url(owner, None)).and_then(|files| {
            files
                .join(if files.host_str() == Some("gitlab.com") { "../../wikis/" } else { "../../wiki/" })
                .ok()
        });
        Self { folder, files_url: files_url(repository, branch).filter(|_| wiki_url.is_none()), wiki_url }
    }
}

pub(super) fn files_url(repository: &str, branch: Option<&str>) -> Option<Url> {
    let found =
        regex!(r"^(?:[a-z]+://)?(?:git@)?(github\.com|gitlab\.com|codeberg\.org)[:/](.+?)(?:\.git)?/?$")
            .captures(repository)?;
    let view = match &found[1] {
        "github.com" => "blob",
        "gitlab.com" => "-/blob",
        _ => "src",
    };
    format!("https://{}/{}/{view}/{}/", &found[1], &found[2], encode_path(branch.unwrap_or("HEAD")))
        .parse()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_host_gives_links_to_its_file_view() {
        let link = |url, branch| files_url(url, branch).map(String::from);
        assert_eq!(
            link("git@github.com:team/manual.git", None).unwrap(),
            "https://github.com/team/manual/blob/HEAD/"
        );
        assert_eq!(
            link("https://gitlab.com/a/b/c", Some("v1")).unwrap(),
            "https://gitlab.com/a/b/c/-/blob/v1/"
        );
        assert_eq!(link("https://example.org/manual.git", None), None);
    }

    #[test]
    fn a_wikis_repository_gives_links_to_the_wiki() {
        let wiki = Checkout::new(PathBuf::new(), "https://github.com/team/manual.wiki.git", None);
        assert_eq!(wiki.wiki_url.unwrap().as_str(), "https://github.com/team/manual/wiki/");
        assert_eq!(wiki.files_url, None);
    }
}
