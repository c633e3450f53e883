//! The names that sites give to the versions of their docs.

/// Docs that are ahead of every release.
const UNRELEASED: &[&str] =
    &["canary", "dev", "devel", "development", "main", "master", "next", "nightly", "unstable"];
/// In rising order: where a site has both, `latest` is its main branch.
const RELEASED: &[&str] = &["latest", "current", "stable"];

/// The version that a folder of this name would hold: `v2`, `1.4`, `version-3.x` or `stable`.
pub(crate) fn of_folder(name: &str) -> Option<&str> {
    let bare = name.strip_prefix("version-").or(name.strip_prefix("release-")).unwrap_or(name);
    let is_number = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_digit())
            && text.chars().all(|c| c.is_ascii_digit() || ".x".contains(c))
    };
    let is_version = match bare.strip_prefix('v') {
        Some(number) => is_number(number),
        None => is_number(bare) && (bare.contains('.') || bare != name),
    };
    (is_version || UNRELEASED.contains(&name) || RELEASED.contains(&name)).then_some(bare)
}

/// The numbers that a name begins with: 2 and 1 for `v2.1.x`.
pub(crate) fn numbers(name: &str) -> Vec<u64> {
    name.trim_start_matches(['v', 'V']).split(['.', '-']).map_while(|number| number.parse().ok()).collect()
}

/// The highest is what a reader gets who names none. Docs with no version are those of today.
pub(crate) fn rank(name: Option<&str>) -> impl Ord + use<> {
    let standing = match name {
        None => 2 + RELEASED.len(),
        Some(name) if UNRELEASED.contains(&name) => 0,
        Some(name) => RELEASED.iter().position(|known| *known == name).map_or(1, |at| 2 + at),
    };
    (standing, name.map(numbers))
}

/// Whether an operator's or a folder's two names mean one version.
pub(crate) fn is_same(first: &str, second: &str) -> bool {
    first.trim_start_matches('v') == second.trim_start_matches('v')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_told_from_chapters_and_put_in_order() {
        let mut names: Vec<&str> = ["stable", "v1.10", "2", "vim", "version-1.9", "dev", "latest", "2.x"]
            .into_iter()
            .filter_map(of_folder)
            .collect();
        names.sort_by_key(|name| rank(Some(name)));
        assert_eq!(names, ["dev", "1.9", "v1.10", "2.x", "latest", "stable"]);
    }
}
