//! `/admin backtest`: what it will cost, its progress, its report, and the button that applies it.

use std::time::Duration;

use tokio::sync::oneshot;
use tokio::time::timeout;

use super::control::Terms;
use super::post::Post;
use super::respond::{Audience, Call};
use super::{Failure, render};
use crate::locale::Phrase;
use crate::service::{Admin, Backtest};

/// Edits of all interactions share one rate limit.
const PROGRESS_EVERY: Duration = Duration::from_secs(10);

/// With nothing left to replay, it shows the report.
pub(super) async fn propose(call: &Call<'_>, terms: Terms) -> Result<(), Failure> {
    let here = call.admin().await?;
    let work = async {
        let backtest = here.backtest(terms.cases, terms.max_error).await?;
        let plan = backtest.plan().await?;
        if plan.left == 0 {
            return report(call, &here, &backtest, terms, None, None).await;
        }
        let lines: Vec<String> =
            backtest.explain_plan(&plan).into_iter().map(|line| call.voice.say(line)).collect();
        let start = render::backtest_button(call.voice, terms, None);
        Ok(Post::from(render::backtest(call.voice, &lines, &[])).with_buttons(vec![start]))
    };
    call.after(Audience::Asker, work).await
}

pub(super) async fn press(call: &Call<'_>, terms: Terms, accepted: Option<u32>) -> Result<(), Failure> {
    let here = call.admin().await?;
    let work = async {
        let backtest = here.backtest(terms.cases, terms.max_error).await?;
        let stop = if accepted.is_none() { run(call, &backtest).await? } else { None };
        let post = report(call, &here, &backtest, terms, stop, accepted).await?;
        // A long run outlasts its interaction. The report quotes threads, so it stays in their server.
        if call.reply(post).await.is_err() {
            call.line("backtest-ended").send_directly(call.http, call.member.id).await?;
        }
        Ok(())
    };
    call.defer(Audience::Asker, work).await
}

async fn run(call: &Call<'_>, backtest: &Backtest) -> Result<Option<Phrase>, Failure> {
    let left = backtest.plan().await?.left;
    let line =
        || call.line(Phrase::new("backtest-progress").with("done", backtest.progress()).with("left", left));
    let (finished, mut ended) = oneshot::channel::<()>();
    let running = async {
        let _finished = finished;
        backtest.run().await
    };
    // An edit is never cut off, or it could arrive after the report.
    let showing = async {
        while call.reply(line()).await.is_ok() && timeout(PROGRESS_EVERY, &mut ended).await.is_err() {}
    };
    Ok(tokio::join!(running, showing).0?)
}

/// It applies the result if that is still the `accepted` proposal.
async fn report(
    call: &Call<'_>,
    here: &Admin,
    backtest: &Backtest,
    terms: Terms,
    stop: Option<Phrase>,
    accepted: Option<u32>,
) -> Result<Post, Failure> {
    let (mut report, voice) = (backtest.report().await?, call.voice);
    if accepted.is_some() && accepted == report.proposal() {
        here.apply(&mut report).await?;
    }
    let mut lines: Vec<String> = stop
        .map(|stop| voice.say(stop))
        .into_iter()
        .chain(backtest.explain(&report, voice.language))
        .collect();
    let mut buttons = Vec::new();
    if report.unfinished > 0 {
        buttons.push(render::backtest_button(voice, terms, None));
    } else if let Some(proposal) = report.proposal() {
        match here.may_apply().await? {
            true => buttons.push(render::backtest_button(voice, terms, Some(proposal))),
            false => {
                lines.push(voice.say(Phrase::new("backtest-operator-only").with("guild", here.guild.id)))
            }
        }
    }
    let page = backtest.page(&report, voice.language).map_err(Failure::unexpected)?;
    let embed = render::backtest(voice, &lines, &report.found.worst);
    Ok(Post::from(embed).with_file("backtest.html", page.into_bytes()).with_buttons(buttons))
}
