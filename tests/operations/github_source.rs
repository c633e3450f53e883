//! A GitHub repository as a source, from the stand-in to a cited reply.

use crate::github::{Fault, GitHub, Kind, TOKEN};
use chrono::TimeDelta;

use crate::*;

const UPLOAD: &str = "Why does the photo upload time out?";
const THEME: &str = "Does the editor have a dark theme?";
const ALL: [&str; 3] = ["discussions/1", "issues/2", "releases/v2.0"];

/// The fields are dropped in this order.
struct Scene {
    project: Project,
    github: GitHub,
    _ai: FakeOpenAi,
}

impl Scene {
    /// A discussion, an issue and a release beside a page of docs, read with a token.
    fn new(keys: &str) -> Self {
        let (ai, github) = (FakeOpenAi::start(), GitHub::start());
        github.change(|app| {
            app.solve(
                Kind::Discussion,
                1,
                EXPORT,
                "The export will stop halfway unless `max_rows` is raised.",
            );
            app.solve(Kind::Issue, 2, UPLOAD, "A photo upload will time out behind a proxy that buffers.");
            app.release(3, "v2.0", "## Added\n\nThe editor does have a dark theme now.");
        });
        // A request for the real GitHub would come to the stand-in instead, and fail the test.
        let project = Project::with_embeddings(&ai.url())
            .env("HTTPS_PROXY", github.origin())
            .env("FOOTNOTE_GITHUB_TOKEN", TOKEN)
            .page("server.md", server_page(8080))
            .config("support_url = 'https://example.org/support'")
            .config("docs = 'docs'\nthreshold = 0.4\nsimilarity = { high = 0.4, medium = 0.4 }\nlimits.burst = 100");
        Self { project, github, _ai: ai }.with_keys(keys)
    }

    fn with_keys(self, keys: &str) -> Self {
        let repository = if keys.contains("github =") { "" } else { "github = 'team/app'" };
        let api_url = format!("{}/api/v3", self.github.origin());
        let source = format!("[[sources]]\nname = 'gh'\napi_url = '{api_url}'\n{repository}\n{keys}");
        Self { project: self.project.config(&source), ..self }
    }

    fn with_token(self, token: &str) -> Self {
        Self { project: self.project.env("FOOTNOTE_GITHUB_TOKEN", token), ..self }
    }

    /// Runs `footnote index`, and gives the source's pages that were added, changed and removed.
    #[track_caller]
    fn index(&self) -> [Vec<String>; 3] {
        let report = self.project.json(&["index"]);
        ["added", "changed", "removed"].map(|list| own_pages(&report[list]))
    }

    #[track_caller]
    fn index_fails_with(&self, phrases: &[&str]) -> Value {
        serde_json::from_str(&self.project.run(&["index", "--json"]).fails_with(phrases).stdout).unwrap()
    }

    /// Starts the bot, which refreshes the source once by itself, and kills it when that is done.
    fn refresh(&self) {
        let mark = format!("mark-{}.md", fastrand::u64(..));
        // A refresh that changes nothing logs nothing.
        self.project.write(&format!("docs/{mark}"), "It is new.");
        let discord = Discord::start();
        let bot = Bot::start(&self.project, &discord);
        eventually("the refresh", || bot.log().contains("pages: ").then_some(()));
    }

    fn answer(&self, question: &str) -> String {
        self.project.json(&["ask", question])["answer"].as_str().unwrap().to_owned()
    }

    /// All that is kept in the source's cache.
    fn cache(&self) -> String {
        let files = files_in(&self.project.path(".footnote/sources/github"));
        files.into_values().map(|bytes| String::from_utf8(bytes).unwrap()).collect()
    }

    /// The numbers of the issues whose comments were asked for since the last look at the requests.
    fn issues_read(&self) -> Vec<u64> {
        let number = |request: &String| request.split_once("/comments")?.0.rsplit('/').next()?.parse().ok();
        self.github.take_requests().iter().filter_map(number).collect()
    }

    /// Enough that one may go without an admin's word.
    fn add_issues(&self, numbers: std::ops::RangeInclusive<u64>) {
        self.github.change(|app| {
            for number in numbers {
                app.solve(Kind::Issue, number, &format!("Fault {number}"), "Restart it and wait a minute.");
            }
        });
    }
}

fn own_pages(paths: &Value) -> Vec<String> {
    let paths = paths.as_array().unwrap().iter().filter_map(|path| path.as_str()?.strip_prefix("gh/"));
    let mut paths: Vec<String> = paths.map(str::to_owned).collect();
    paths.sort();
    paths
}

#[test]
fn each_kind_is_cited_in_its_own_guild_through_an_outage_an_edit_and_a_deletion() {
    let mut scene = Scene::new("");
    scene.project.write("law/deposit.md", "# Deposit\n\nThe deposit may be six months of rent.\n");
    scene.project = scene.project.config(&format!(
        "discord.guilds = [{GUILD}]\n[collections.law]\ndocs = 'law'\ndiscord.guilds = [{OTHER_GUILD}]"
    ));
    let (discord, github) = (Discord::start(), &scene.github);
    let bot = Bot::start(&scene.project, &discord);
    let reply = |question: &str| discord.invoke(ask(question)).text();
    let reload = || discord.invoke(admin("reload")).text();
    let cases = [
        (EXPORT, "max_rows", "discussions/1#discussioncomment-100"),
        (UPLOAD, "behind a proxy", "issues/2#issuecomment-200"),
        (THEME, "dark theme now", "releases/tag/v2.0"),
    ];
    for (question, words, link) in cases {
        assert_contains(reply(question), words);
        assert_contains(reply(question), &format!("({}/team/app/{link})", github.origin()));
        for invocation in [ask(question), Invocation::slash("search").option("query", question)] {
            let elsewhere = discord.invoke(invocation.in_channel(OTHER_GENERAL)).text();
            assert!(!elsewhere.contains(words) && !elsewhere.contains("team/app"), "{elsewhere}");
        }
    }

    github.fail("", 0, Fault::Outage);
    assert_contains(reload(), "503");
    assert_contains(discord.invoke(admin("status")).text(), "not up to date");
    cases.iter().for_each(|(question, words, _)| assert_contains(reply(question), words));

    github.recover();
    github
        .update(1, |thread| thread.comments[0].body = "The export will stop halfway on a full disk.".into());
    github
        .update(2, |thread| thread.comments[0].body = "A photo upload will time out over a slow VPN.".into());
    github.change(|app| _ = app.release(3, "v2.0", "The editor does have a dark theme, called Dusk."));
    assert_contains(reload(), "3 changed");
    for (question, words) in [(EXPORT, "full disk"), (UPLOAD, "slow VPN"), (THEME, "Dusk")] {
        assert_contains(reply(question), words);
    }

    github.change(|app| (app.threads, app.releases) = Default::default());
    assert_contains(reload(), "3 removed");
    for (question, ..) in cases {
        assert!(!reply(question).contains("team/app"));
    }
    assert!(!scene.cache().contains("Dusk") && !bot.log().contains(TOKEN));
}

#[test]
fn a_refresh_reads_only_what_has_changed() {
    let scene = Scene::new("");
    scene.add_issues(10..=19);
    scene.github.change(|app| app.page_size = 4);
    assert_eq!(scene.index()[0].len(), 13);
    scene.github.take_requests();
    scene.refresh();
    assert_eq!(scene.github.take_requests().len(), 4, "one list of each kind, and that of edited comments");

    scene.github.update(1, |thread| thread.solved = None);
    scene.github.update(10, |thread| (thread.solved, thread.state_reason) = (None, Some("reopened")));
    scene.github.update(11, |thread| thread.title = "The kettle is cold".into());
    scene.github.change(|app| {
        let now = app.now;
        let comment = &mut app.thread(2).comments[0];
        (comment.body, comment.updated) = ("A photo upload will time out over a slow VPN.".into(), now);
        app.release(4, "v2.1", "The printer is quieter.").published = Some(now);
    });
    scene.refresh();
    assert_eq!(scene.issues_read(), [11, 2]);
    assert_contains(scene.answer(UPLOAD), "slow VPN");
    assert_eq!(scene.answer(EXPORT), "");
    let cache = scene.cache();
    assert!(cache.contains("kettle") && cache.contains("quieter") && !cache.contains("Fault 10"), "{cache}");
}

#[test]
fn a_daily_sweep_finds_what_was_deleted_or_transferred_and_a_weekly_look_what_was_hidden() {
    let scene = Scene::new("");
    scene.add_issues(10..=18);
    scene.index();
    scene.github.change(|app| {
        app.threads.remove(&10);
        app.thread(11).kind = Kind::Transferred;
        app.thread(12).comments.clear();
        app.thread(2).comments[0].is_minimized = true;
    });
    let kept = || ["Fault 10", "Fault 11", "Fault 12", "Fault 13"].map(|title| scene.cache().contains(title));
    scene.refresh();
    assert_eq!(kept(), [true; 4]);
    scene.github.pass_days(1);
    scene.refresh();
    assert_eq!(kept(), [false, false, false, true]);
    assert_contains(scene.answer(UPLOAD), "behind a proxy");
    scene.github.pass_days(7);
    scene.refresh();
    assert_eq!(scene.answer(UPLOAD), "");
}

#[test]
fn what_is_not_solved_or_not_published_gives_no_page() {
    let scene = Scene::new("");
    scene.github.change(|app| {
        const FIX: &str = "Restart it and wait a minute.";
        app.solve(Kind::PullRequest, 10, "A patch", FIX);
        app.solve(Kind::Issue, 11, "Open", FIX).solved = None;
        app.solve(Kind::Issue, 12, "Not planned", FIX).state_reason = Some("not_planned");
        app.solve(Kind::Issue, 13, "A copy", FIX).state_reason = Some("duplicate");
        app.solve(Kind::Issue, 14, "Labelled a copy", FIX).labels = vec!["Duplicate"];
        app.solve(Kind::Issue, 15, "By a bot", FIX).author = Some("renovate[bot]");
        app.solve(Kind::Issue, 16, "Only a bot replied", FIX).comments[0].author = Some("stale[bot]");
        app.solve(Kind::Issue, 17, "Spam", FIX).comments[0].is_minimized = true;
        app.solve(Kind::Issue, 18, "Nobody approved", FIX).comments[0].author = Some("passer-by");
        app.solve(Kind::Discussion, 20, "Unanswered", FIX).solved = None;
        app.solve(Kind::Discussion, 21, "Outdated", FIX).state_reason = Some("outdated");
        app.solve(Kind::Discussion, 22, "Hidden", FIX).comments[0].is_minimized = true;
        app.release(30, "v3.0", "A draft.").published = None;
        app.release(31, "v3.0-rc1", "A candidate.").is_prerelease = true;
        app.release(32, "v2.0.1", "");

        let old = app.solve(Kind::Issue, 40, "Between two deleted accounts", FIX);
        (old.author, old.state_reason) = (None, None);
        (old.comments[0].author, old.comments[0].thumbs_up) = (None, 2);
    });
    assert_eq!(scene.index()[0], ["discussions/1", "issues/2", "issues/40", "releases/v2.0"]);
}

#[test]
fn the_solution_may_be_pinned_a_reply_or_the_askers_own() {
    let scene = Scene::new("");
    scene.github.change(|app| {
        app.thread(1).comment(Some("asker-ada"), "It stops on the spreadsheet of invoices.");
        app.thread(1).comment(Some("passer-by"), "The export will stop halfway on a full disk.");
        app.thread(2).comment(Some("passer-by"), "A photo upload will time out over a slow VPN.").is_pinned =
            true;
        let own = app.solve(Kind::Issue, 4, "The kettle is cold", "It was never plugged in at all.");
        (own.closed_by, own.comments[0].author) = ("asker-ada", Some("asker-ada"));
    });
    scene.index();
    assert_contains(scene.answer(EXPORT), "full disk");
    assert_contains(scene.answer(UPLOAD), "slow VPN");
    let cache = scene.cache();
    assert!(cache.contains("of invoices") && cache.contains("plugged in"), "{cache}");
    assert!(!cache.contains("max_rows") && !cache.contains("behind a proxy"), "{cache}");
}

#[test]
fn under_the_default_policy_only_a_thread_on_the_same_topic_is_quoted() {
    let reranker = Faulty::start(|request: &Request| {
        let count = request.body["documents"].as_array().unwrap().len();
        let results: Vec<_> =
            (0..count).map(|index| json!({"index": index, "relevance_score": 0.99})).collect();
        Act::json(200, json!({ "results": results }))
    });
    for (least, is_quoted) in [(0.5, true), (0.99, false)] {
        let mut scene = Scene::new("");
        scene.project = scene.project.config(&format!(
            "policy = 'calibrated'\nthreshold = 0.05\nmodels.multilingual = 'none'
             feedback.topic_similarity = {least}\nrerank = {{ url = '{}', model = 'sure' }}",
            reranker.url()
        ));
        assert_eq!(scene.answer(UPLOAD).contains("behind a proxy"), is_quoted, "{least}");
    }
}

#[test]
fn a_thread_is_never_the_fallbacks_link() {
    let scene = Scene::new("");
    let config = std::fs::read_to_string(scene.project.path("footnote.toml")).unwrap();
    scene.project.write("footnote.toml", config.replace("support_url", "# support_url"));
    let reply = scene.project.json(&["ask", OFF_TOPIC]);
    assert!(!reply["fallback_message"].as_str().unwrap().contains("team/app"), "{reply}");
    assert_contains(scene.answer(UPLOAD), "behind a proxy");
}

#[test]
fn no_name_secret_or_chatter_is_stored() {
    let scene = Scene::new("");
    scene.github.change(|app| {
        let issue = app.thread(2);
        issue.body =
            "### Checks\n\n- [x] I searched first\n\n### Log\n\nIt fails with password=hunter22x".into();
        issue.comments[0].body =
            "@asker-ada a photo upload will time out behind a proxy that buffers.".into();
        issue.comment(Some("asker-ada"), "Thanks!");
        issue.comment(Some("passer-by"), "Buy my course on photography today.");
        app.release(3, "v2.0", "## Added\n* A dark theme by @maintainer-mo in https://example.org/pull/9");
    });
    scene.index();
    let cache = scene.cache();
    assert!(
        ["It fails with", "behind a proxy", "dark theme"].iter().all(|kept| cache.contains(kept)),
        "{cache}"
    );
    for gone in ["asker-ada", "maintainer-mo", "hunter22x", "searched", "Thanks", "my course", TOKEN] {
        assert!(!cache.contains(gone), "{gone} in {cache}");
    }
}

#[test]
fn the_filters_apply_when_they_change_and_as_pages_grow_old() {
    let scene = Scene::new("labels = ['question']\nmax_age_days = 60");
    scene.github.change(|app| {
        app.thread(1).labels = vec!["Question"];
        let old = app.solve(Kind::Issue, 5, "Long ago", "Restart it and wait a minute.");
        old.labels = vec!["question"];
        old.solved = Some(old.updated - TimeDelta::days(100));
    });
    assert_eq!(scene.index()[0], ["discussions/1", "releases/v2.0"]);

    let scene = scene.with_keys("exclude_labels = ['question']\nmax_age_days = 60");
    scene.refresh();
    assert!(scene.cache().contains(UPLOAD) && !scene.cache().contains(EXPORT));

    let scene =
        scene.with_keys("kinds = ['discussions', 'issues']\nmax_age_days = 60\nexclude = ['issues/2']");
    assert_eq!(scene.index(), [vec![], vec![], vec!["releases/v2.0"]]);
    scene.github.pass_days(31);
    assert_eq!(scene.index()[2], ["discussions/1"]);
    assert!(!scene.cache().contains(UPLOAD));
}

#[test]
fn a_first_reading_that_meets_the_rate_limit_keeps_its_progress() {
    let scene = Scene::new("kinds = ['issues']");
    scene.add_issues(10..=15);
    scene.github.change(|app| app.page_size = 2);
    scene.github.fail("", 5, Fault::PrimaryLimit(0));
    let report = scene.index_fails_with(&["rate limit", "keeps what has been read"]);
    assert_eq!(own_pages(&report["added"]), ["issues/13", "issues/14", "issues/15"]);

    scene.github.recover();
    scene.github.take_requests();
    assert_eq!(scene.index()[0], ["issues/10", "issues/11", "issues/12", "issues/2"]);
    let requests = scene.github.take_requests();
    let pages: Vec<_> = requests.iter().filter(|request| request.contains("state=closed")).collect();
    assert!(pages.len() == 3 && pages[0].contains("page=2"), "{requests:#?}");
    assert!(!requests.iter().any(|request| request.contains("/13/")), "{requests:#?}");
}

#[test]
fn nothing_is_asked_while_a_rate_limit_lasts_even_after_a_restart() {
    for (part, fault) in [
        ("graphql", Fault::PrimaryLimit(3000)),
        ("issues", Fault::PrimaryLimit(3000)),
        ("issues", Fault::SecondaryLimit(Some(3000))),
    ] {
        let scene = Scene::new("");
        scene.github.fail(part, 0, fault);
        scene.index_fails_with(&["rate limit"]);
        let requests = scene.github.take_requests();
        assert_eq!(requests.iter().position(|request| request.contains(part)), Some(requests.len() - 1));
        scene.github.recover();
        scene.index_fails_with(&["rate limit"]);
        assert_eq!(scene.github.take_requests(), [""; 0]);
    }
    let scene = Scene::new("");
    scene.github.fail("", 0, Fault::SecondaryLimit(None));
    scene.index_fails_with(&["rate limit"]);
}

#[test]
fn one_issue_that_always_fails_does_not_hold_up_the_others() {
    let scene = Scene::new("kinds = ['issues']");
    scene.add_issues(10..=11);
    scene.github.fail("/11/comments", 0, Fault::Outage);
    scene.index_fails_with(&["503"]);
    assert_eq!(own_pages(&scene.index_fails_with(&["503"])["added"]), ["issues/10", "issues/2"]);
    scene.github.recover();
    assert_eq!(scene.index()[0], ["issues/11"]);
}

#[test]
fn with_its_cache_damaged_a_partial_reading_removes_nothing() {
    let scene = Scene::new("");
    assert_eq!(scene.index()[0], ALL);
    for file in files_in(&scene.project.path(".footnote/sources/github")).keys() {
        scene.project.write(&format!(".footnote/sources/github/{}", file.display()), "{\"form");
    }
    scene.github.fail("", 1, Fault::Outage);
    assert_eq!(scene.index_fails_with(&["503"])["removed"], json!([]));
    assert_contains(scene.answer(UPLOAD), "behind a proxy");
}

#[test]
fn without_a_token_or_its_permission_only_discussions_are_missing() {
    let scene = Scene::new("").with_token("");
    let report = scene.project.json(&["index"]);
    assert_eq!(own_pages(&report["added"]), ALL[1..]);
    assert_contains(
        report["warnings"].to_string(),
        "discussions only for a token; set FOOTNOTE_GITHUB_TOKEN",
    );
    scene.with_keys("kinds = ['discussions']").index_fails_with(&["set FOOTNOTE_GITHUB_TOKEN"]);

    let scene = Scene::new("");
    scene.github.fail("graphql", 0, Fault::Forbidden);
    assert_eq!(own_pages(&scene.index_fails_with(&["not accessible"])["added"]), ALL[1..]);
}

#[test]
fn the_token_goes_to_no_other_server() {
    let (scene, other) = (Scene::new("kinds = ['issues']"), GitHub::start());
    scene.github.fail("", 0, Fault::Redirect(other.origin()));
    scene.index_fails_with(&["to another server than `api_url`"]);

    scene.github.recover();
    scene.add_issues(10..=11);
    scene.github.change(|app| (app.page_size, app.next_origin) = (2, other.origin()));
    scene.index_fails_with(&["next page is on another server"]);
    assert_eq!(other.take_requests(), [""; 0]);
}

#[test]
fn the_doctor_reads_a_sample_and_names_what_is_wrong() {
    let doctor = |scene: &Scene| scene.project.run(&["doctor"]).stdout;
    let scene = Scene::new("");
    scene.add_issues(10..=29);
    assert_contains(doctor(&scene), "pages in a sample of the latest: 7");
    assert_eq!(scene.issues_read().len(), 5);

    let scene = scene.with_token("a-token-that-has-expired");
    assert_contains(doctor(&scene), "401 Unauthorized (Bad credentials); check FOOTNOTE_GITHUB_TOKEN");
    let scene = scene.with_token(TOKEN).with_keys("github = 'team/ap'");
    assert_contains(doctor(&scene), "team/ap can't be read: GitHub doesn't know it; check `github`");
}
