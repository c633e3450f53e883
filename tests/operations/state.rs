//! The state folder under kills, a full disk, damage and time.

use std::process::Command;

use crate::*;

const PAGES: usize = 12;

/// The manual, with sources that are read only on request, so that a restart can't mend the index unseen.
fn without_refresh(ai: &FakeOpenAi) -> Project {
    Project::with_embeddings(&ai.url())
        .config("docs_url = 'https://example.org/'\nthreshold = 0.1\nlimits.burst = 10000")
        .config("sources = [{ path = 'docs', auto_refresh = false }]")
        .config("http = { listen = '127.0.0.1:0', requests_per_minute = 10000 }")
}

fn write_edition(project: &Project, edition: usize) {
    for page in 0..PAGES {
        let text = format!("# Server {page}\n\nServer {page} listens on the port of edition {edition}.\n");
        project.write(&format!("docs/{page}.md"), text);
    }
}

/// Insists that every page is there, and of the same edition.
fn edition_of(found: &Value) -> usize {
    let excerpts =
        found["results"].as_array().unwrap().iter().map(|result| result["excerpt"].as_str().unwrap());
    let editions: Vec<usize> = excerpts
        .map(|text| text.trim_end_matches('.').rsplit(' ').next().unwrap().parse().unwrap())
        .collect();
    assert_eq!(editions, [editions[0]; PAGES]);
    editions[0]
}

fn search_all(api: &Api) -> Value {
    api.post("/v1/search", json!({"query": "server port", "limit": 20})).ok()
}

#[test]
fn killed_at_fifty_moments_it_restarts_on_a_whole_snapshot_with_every_acknowledged_vote() {
    const VOTES: usize = 3;
    let (ai, discord, mut random) = (FakeOpenAi::start(), Discord::start(), fastrand::Rng::with_seed(7));
    let project = without_refresh(&ai).config("embeddings.batch_size = 4");
    write_edition(&project, 0);
    let mut bot = Bot::start(&project, &discord);
    let (mut edition, mut counted, mut outcomes) = (0, 0, [0, 0]);
    // It grows after a kill that came too early and shrinks after a late one, to suit any machine.
    let mut window = Duration::from_millis(150);
    for round in 1..=50 {
        let by_someone =
            |invocation: Invocation, n: usize| invocation.by((100 + round * VOTES + n) as u64, "Member");
        let answers: Vec<_> = (0..VOTES).map(|n| discord.send(by_someone(ask(QUESTION), n))).collect();
        let answers: Vec<_> = answers.into_iter().map(|pending| pending.reply()).collect();
        write_edition(&project, round);
        let (reload, life) = (discord.send(admin("reload")), window.mul_f64(random.f64()));
        let mut cast = Vec::new();
        for (n, answer) in answers.iter().enumerate() {
            cast.push(discord.send(by_someone(vote(answer), n)));
            std::thread::sleep(life / VOTES as u32);
        }
        drop(bot);

        bot = Bot::start(&project, &discord);
        let (found, now) = (edition_of(&search_all(&Api::of(&bot))), votes(&discord));
        assert!(
            found == round || (found == edition && !reload.has_reply()),
            "edition {found} in round {round}"
        );
        let acknowledged = cast.iter().filter(|vote| vote.has_reply()).count();
        assert!(
            (counted + acknowledged..=counted + VOTES).contains(&now),
            "{now} votes after {counted} and {acknowledged}"
        );
        outcomes[usize::from(found == round)] += 1;
        window = window.mul_f64(if found == round { 0.8 } else { 1.15 });
        (edition, counted) = (found, now);
    }
    assert!(
        outcomes.iter().all(|&kills| kills >= 5) && counted > 0,
        "{outcomes:?} kills before and after publishing"
    );
}

/// A limit on the size of its files fails its writes as a full disk does, and needs no privileges.
#[cfg(target_os = "linux")]
fn launch_with_file_limit(project: &Project, discord: &Discord, limit: &str) -> Bot {
    let plain = Bot::command(project, discord, discord::TOKEN);
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &format!(r#"trap '' XFSZ; ulimit -S -f {limit}; exec "$0" "$@""#)])
        .arg(plain.get_program());
    Bot::launch(project, project::run_by(shell, &plain))
}

#[cfg(target_os = "linux")]
fn limit_files(bot: &Bot, limit: &str) {
    let limit =
        Command::new("prlimit").args(["--pid", &bot.id().to_string(), &format!("--fsize={limit}:")]).status();
    assert!(limit.expect("prlimit, of util-linux").success());
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_full_disk_it_goes_on_answering_acknowledges_no_vote_and_recovers_by_itself() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = without_refresh(&ai);
    write_edition(&project, 0);
    let bot = launch_with_file_limit(&project, &discord, "unlimited").online();
    let api = Api::of(&bot).ready();
    let [first, second] = [(); 2].map(|()| discord.invoke(ask(QUESTION)));
    discord.invoke(vote(&first));

    limit_files(&bot, "0");
    write_edition(&project, 1);
    assert_contains(discord.invoke(admin("reload")).content, "reload failed");
    project.run(&["index"]).fails_with(&["check that the disk has room"]);
    assert_contains(discord.invoke(vote(&second)).content, "went wrong");
    for asker in [1, 2] {
        assert_contains(discord.invoke(ask(QUESTION).by(asker, "Member")).description(), "edition 0");
    }
    eventually("a failed health check", || api.get("/healthz").text.contains("disk is full").then_some(()));

    limit_files(&bot, "unlimited");
    eventually("health", || (api.get("/healthz").status == 200).then_some(()));
    assert_eq!((edition_of(&search_all(&api)), votes(&discord)), (0, 1));
    discord.invoke(vote(&second));
    discord.invoke(admin("reload"));
    drop(bot);
    let bot = Bot::start(&project, &discord);
    assert_eq!((edition_of(&search_all(&Api::of(&bot))), votes(&discord)), (1, 2));
}

#[cfg(target_os = "linux")]
#[test]
fn a_start_with_no_room_anywhere_waits_for_some() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url());
    drop(Bot::start(&project, &discord));
    let bot = launch_with_file_limit(&project, &discord, "8");
    eventually("the wait", || bot.log().contains("waiting to start").then_some(()));
    limit_files(&bot, "unlimited");
    let _bot = bot.online();
    assert_contains(discord.invoke(ask(QUESTION)).description(), "port 8080");
}

#[test]
#[ignore = "needs leave to mount a file system in a namespace of its own"]
fn own_mounts_a_restart_on_a_full_disk_answers_and_recovers_by_itself() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = without_refresh(&ai);
    write_edition(&project, 0);
    let bot = Bot::start(&project, &discord);
    let answer = discord.invoke(ask(QUESTION));
    drop(bot);
    let plain = Bot::command(&project, &discord, discord::TOKEN);
    let fill = r#"cp -r .footnote kept && mount -t tmpfs -o size=16m none .footnote && cp -r kept/. .footnote &&
        ! cat /dev/zero > .footnote/filler && exec "$0" "$@""#;
    let mut unshare = Command::new("unshare");
    unshare.args(["--map-root-user", "--mount", "sh", "-c", fill]).arg(plain.get_program());
    let bot = Bot::launch(&project, project::run_by(unshare, &plain)).online();
    let api = Api::of(&bot);
    let unrecorded = discord.invoke(ask(QUESTION));
    assert!(unrecorded.description().contains("edition 0") && unrecorded.buttons().is_empty());
    assert_contains(api.get("/healthz").text, "disk is full");

    std::fs::remove_file(format!("/proc/{}/cwd/.footnote/filler", bot.id())).unwrap();
    eventually("health", || (api.get("/healthz").status == 200).then_some(()));
    discord.invoke(vote(&answer));
    write_edition(&project, 1);
    discord.invoke(admin("reload"));
    assert_eq!((edition_of(&search_all(&api)), votes(&discord)), (1, 1));
}

#[cfg(unix)]
#[test]
fn a_read_only_state_is_called_that_and_left_alone() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url());
    drop(Bot::start(&project, &discord));
    // Root may write anything, so it runs a copy of the program as another user.
    std::fs::copy(env!("CARGO_BIN_EXE_footnote"), project.path("footnote")).unwrap();
    let chmod = |mode, path| {
        assert!(Command::new("chmod").args(["-R", mode]).arg(project.path(path)).status().unwrap().success())
    };
    for part in [".footnote", ".footnote/index", ".footnote/ledger"] {
        chmod("a+rwX", "");
        chmod("a-w", part);
        let before = files_in(&project.path(part));
        let plain = Bot::command(&project, &discord, discord::TOKEN);
        let command = project::run_by(unprivileged(Command::new(project.path("footnote"))), &plain);
        let said = Bot::launch(&project, command).finish().fails_with(&["is read-only"]).stderr;
        assert!(!said.contains("delete") && !said.contains("restore"), "{said}");
        assert!(files_in(&project.path(part)) == before, "{part}");
    }
    chmod("u+w", "");
}

#[test]
fn a_folder_that_cannot_be_listed_keeps_its_pages() {
    let ai = FakeOpenAi::start();
    let project = manual(&ai.url()).page("inner/a.md", "Some text.");
    std::fs::copy(env!("CARGO_BIN_EXE_footnote"), project.path("footnote")).unwrap();
    let index_after = |mode, path| {
        assert!(Command::new("chmod").args(["-R", mode]).arg(project.path(path)).status().unwrap().success());
        let mut command = project::run_by(
            unprivileged(Command::new(project.path("footnote"))),
            &project.command(&["index"]),
        );
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    };
    assert!(index_after("a+rwX", "").contains("3 added"));
    let printed = index_after("a-r", "docs/inner");
    assert!(
        printed.contains("0 removed") && printed.contains("warning: the folder inner can't be listed"),
        "{printed}"
    );
    assert!(index_after("a+r", "docs/inner").contains("3 unchanged"));
}

#[test]
fn a_damaged_index_is_rebuilt_and_the_ledger_is_untouched() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = without_refresh(&ai);
    write_edition(&project, 0);
    let bot = Bot::start(&project, &discord);
    discord.invoke(vote(&discord.invoke(ask(QUESTION))));
    drop(bot);
    let (index, ledger) = (project.path(".footnote/index"), files_in(&project.path(".footnote/ledger")));
    let search = || edition_of(&project.json(&["search", "server port", "--limit", "20"]));
    type Damage = fn(&mut Vec<u8>);
    let damages: [Damage; 4] = [
        |bytes| bytes.fill_with(|| fastrand::u8(..)),
        |bytes| bytes.truncate(bytes.len() / 100),
        |bytes| bytes.iter_mut().skip(40).step_by(997).for_each(|byte| *byte ^= 1),
        |bytes| bytes.iter_mut().skip(20_000).take(50).for_each(|byte| *byte = 0),
    ];
    fastrand::seed(7);
    for (damage, files) in
        damages.into_iter().flat_map(|damage| ["db", "conf", "snap", ""].map(|files| (damage, files)))
    {
        // A second opening leaves a snapshot file.
        search();
        for (file, mut bytes) in
            files_in(&index).into_iter().filter(|(file, _)| file.to_str().unwrap().starts_with(files))
        {
            damage(&mut bytes);
            std::fs::write(index.join(file), bytes).unwrap();
        }
        assert_eq!(search(), 0);
    }
    assert!(
        project.path(".footnote/index.damaged").exists()
            && files_in(&project.path(".footnote/ledger")) == ledger
    );
    std::fs::write(index.join("conf"), "damaged").unwrap();
    let _bot = Bot::start(&project, &discord);
    assert_contains(discord.invoke(ask(QUESTION)).description(), "edition 0");
    assert_eq!(votes(&discord), 1);
}

#[test]
fn state_from_a_newer_version_is_refused_unchanged() {
    let (ai, discord) = (FakeOpenAi::start(), Discord::start());
    let project = manual(&ai.url());
    drop(Bot::start(&project, &discord));
    for (database, ours, newer) in [("index", "1\n", "2"), ("ledger", "2\n", "3")] {
        let version = format!(".footnote/{database}/format-version");
        project.write(&version, newer);
        let has_format = format!("has format {newer}");
        let (before, phrases) =
            (files_in(&project.path(".footnote")), [database, &has_format, "upgrade Footnote"]);
        Bot::spawn(&project, &discord, discord::TOKEN).finish().fails_with(&phrases);
        for command in [&["index"][..], &["ask", QUESTION], &["serve"], &["backup", "new.gz"]] {
            project.run(command).fails_with(&phrases);
        }
        assert!(files_in(&project.path(".footnote")) == before, "{database}");
        project.write(&version, ours);
    }
}

#[test]
fn a_hundred_reloads_leave_the_disk_no_fuller_than_thirty() {
    let ai = FakeOpenAi::start();
    let project = without_refresh(&ai).env("FOOTNOTE_HTTP_TOKEN", API_TOKEN);
    write_edition(&project, 0);
    let (_server, api) = serve(&project);
    let sizes: Vec<usize> = (1..=100)
        .map(|edition| {
            write_edition(&project, edition);
            assert_eq!(api.authorised().post("/v1/reload", json!({})).ok()["embedded"], PAGES);
            files_in(&project.path(".footnote")).values().map(Vec::len).sum()
        })
        .collect();
    // The files grow and shrink by whole segments. With nothing freed, they would more than triple.
    assert!(sizes[99] <= 2 * sizes[..30].iter().max().unwrap(), "{sizes:?}");
}
