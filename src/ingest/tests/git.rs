//! Repositories, made here with the `git` program.

use super::*;

impl Folder {
    fn git(&self, arguments: &[&str]) {
        let mut git = Command::new("git");
        git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]);
        run(git.args(arguments).current_dir(self.path("")));
    }

    fn commit(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--message=Write"]);
    }

    fn fetch(&self, settings: &str) -> Result<Harvest, String> {
        self.read_source(&format!("git = 'file://{}'\n{settings}", self.path("").display()))
    }
}

fn repository() -> Folder {
    let folder = Folder::with(&[
        ("README.md", "Top."),
        ("mkdocs.yml", ""),
        ("docs/a.md", "One."),
        ("docs/b.md", "Two."),
    ]);
    folder.git(&["init", "--initial-branch=trunk"]);
    folder.commit();
    folder
}

#[test]
fn a_branch_and_a_subfolder_are_read_and_followed() {
    let folder = repository();
    folder.git(&["branch", "stable"]);
    assert_eq!(folder.fetch("").unwrap().paths(), ["README.md", "docs/a.md", "docs/b.md"]);

    std::fs::remove_file(folder.path("docs/b.md")).unwrap();
    folder.write("docs/a.md", "Changed.");
    folder.commit();
    let latest = folder.fetch("subfolder = 'docs'").unwrap();
    assert_eq!((latest.paths(), latest.link("a.md")), (vec!["a.md"], "a/"));
    assert_eq!(shown(latest.page("a.md")), "# a\nChanged.");
    assert_eq!(folder.fetch("subfolder = 'docs'\nbranch = 'stable'").unwrap().paths(), ["a.md", "b.md"]);
}

#[test]
fn a_missing_branch_or_subfolder_is_named() {
    let folder = repository();
    assert!(folder.fetch("branch = 'gone'").unwrap_err().contains("remote ref gone"));
    assert!(folder.fetch("subfolder = 'gone'").unwrap_err().contains("has no folder gone"));
}

#[cfg(unix)]
#[test]
fn a_committed_link_does_not_lead_out_of_the_clone() {
    let (folder, outside) = (repository(), Folder::with(&[("private.md", "Private.")]));
    std::os::unix::fs::symlink(outside.path(""), folder.path("away")).unwrap();
    std::os::unix::fs::symlink(outside.path("private.md"), folder.path("docs/c.md")).unwrap();
    folder.commit();
    folder.fetch("").unwrap().assert_skipped("docs/c.md", "outside");
    assert!(folder.fetch("subfolder = 'away'").unwrap_err().contains("has no folder away"));
}

#[test]
fn a_branch_may_have_a_slash_even_where_an_address_hides_its_end() {
    let folder = repository();
    folder.git(&["branch", "release/2.x"]);
    for settings in
        ["branch = 'release/2.x'\nsubfolder = 'docs'", "branch = 'release'\nsubfolder = '2.x/docs'"]
    {
        assert_eq!(folder.fetch(settings).unwrap().paths(), ["a.md", "b.md"]);
    }
}
