//! A repository on disk, and where a browser shows its files.

use std::path::PathBuf;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

pub(super) struct Checkout {
    pub folder: PathBuf,
    /// Where a browser shows the repository's files, if its host is one that we know.
    pub files_url: Option<Url>,
}

/// Brackets are encoded too, since they would end a Markdown link.
pub(super) fn encode_path(path: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    utf8_percent_encode(path, RESERVED).to_string()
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
}
