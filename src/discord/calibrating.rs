//! `/admin calibrate`, and the button that applies what it previewed.

use super::post::Post;
use super::respond::{Audience, Call};
use super::{Failure, render};

/// `accepted` is the proposal that the admin saw. If feedback has changed it since, they get a new preview.
pub(super) async fn calibrate(call: &Call<'_>, accepted: Option<u64>) -> Result<(), Failure> {
    let here = call.admin().await?;
    let work = async {
        let report = here.calibrate(accepted).await?;
        let apply = report.proposal().map(|proposal| render::apply_button(call.voice, proposal));
        let is_stale = accepted.is_some() && apply.is_some();
        Ok(Post::from(render::report(call.voice, &report, is_stale)).with_buttons(Vec::from_iter(apply)))
    };
    call.after(Audience::Asker, work).await
}

pub(super) async fn undo(call: &Call<'_>) -> Result<(), Failure> {
    let here = call.admin().await?;
    let work = async {
        here.undo_calibration().await?;
        Ok(call.line("calibrate-undone"))
    };
    call.after(Audience::Asker, work).await
}
