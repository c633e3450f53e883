//! Staff ruling on a reply, and the asker hearing of it.

use super::control::{Control, StaffAction};
use super::failure::warn;
use super::post::Post;
use super::respond::{Audience, Call};
use super::{Failure, render, retry, review_channel};
use crate::locale::Phrase;
use crate::service::{Decision, Id, Ruled, Ruling, Spot, Staff, Text};

/// What staff typed.
#[derive(Default)]
pub(super) struct Form {
    pub question: Option<String>,
    pub answer: String,
}

/// `form` is `None` for the press itself, which opens one if the action needs it.
pub(super) async fn act(
    call: &Call<'_>,
    action: StaffAction,
    id: Id,
    form: Option<Form>,
) -> Result<(), Failure> {
    let staff = call.staff().await?;
    let case = staff.case(id).await?;
    let decision = match (action, form) {
        (StaffAction::Confirm | StaffAction::Correct, None) => {
            return call.open_form(render::ruling_form(call.voice, action, &case)).await;
        }
        (StaffAction::Confirm, Some(Form { question, .. })) => Decision::Confirm { question },
        (StaffAction::Correct, Some(Form { question, answer })) => Decision::Correct { question, answer },
        (StaffAction::Retract, _) => Decision::Retract,
        (StaffAction::Dismiss, _) => Decision::Dismiss,
    };
    call.after(Audience::Asker, rule(call, &staff, id, decision)).await
}

async fn rule(call: &Call<'_>, staff: &Staff, id: Id, decision: Decision) -> Result<Post, Failure> {
    let ruled = staff.rule(id, decision).await?;
    let shown = warn("the asker could not be shown a ruling", show_asker(call, id, &ruled).await);
    let closing = render::closing(staff.guild, &call.member.name, &ruled);
    review_channel::close(call.bot, call.http, &ruled.cards, closing).await;

    let post = call.line(match shown {
        None => "ruled-untold",
        Some(Shown::BesideLockedThread) => "ruled-locked",
        Some(Shown::AsUsual) if ruled.is_kept => "ruled-kept",
        Some(Shown::AsUsual) => "ruled-saved",
    });
    let has_more = staff.next_case().await?.is_some();
    Ok(post.with_buttons(Vec::from_iter(has_more.then(|| render::next_review_button(call.voice)))))
}

enum Shown {
    AsUsual,
    BesideLockedThread,
}

/// A private reply can't be edited after 15 minutes, nor one in a locked thread, so their askers get a direct message.
async fn show_asker(call: &Call<'_>, id: Id, ruled: &Ruled) -> Result<Shown, Failure> {
    let Some(transcript) = &ruled.transcript else { return Ok(Shown::AsUsual) };
    let voice = call.bot.voice(transcript.language);
    let outcome = Post::from(render::ruled(voice, ruled.ruling, transcript, ruled.disclaimer.as_deref()));
    // A forum's threads stay in their server.
    let note = Post::line(voice, render::outcome_note(ruled.ruling));
    let direct = if transcript.answer.cites_forum() { note.clone() } else { outcome.clone() };
    if ruled.is_private {
        direct.send_directly(call.http, transcript.asker_id).await?;
        return Ok(Shown::AsUsual);
    }
    let spot = transcript.spot.ok_or_else(|| Failure::unexpected("the reply was never delivered"))?;
    // An edit alone would go unnoticed. The note comes first, as it reopens an archived thread.
    let noted = note.send_in_reply(call.http, spot).await;
    if noted.as_ref().is_err_and(retry::is_locked) {
        direct.send_directly(call.http, transcript.asker_id).await?;
        return Ok(Shown::BesideLockedThread);
    }
    if ruled.ruling != Ruling::Dismissed {
        outcome.with_buttons(vec![render::follow_up_button(voice, id)]).replace(call.http, spot).await?;
    }
    Ok(noted.map(|_| Shown::AsUsual)?)
}

/// Adds a staff answer, or with an `id` rewrites one.
pub(super) async fn write_answer(call: &Call<'_>, id: Option<Id>, form: Form) -> Result<(), Failure> {
    let staff = call.staff().await?;
    let question = form.question.ok_or_else(|| Failure::refused("refused-no-question"))?;
    let work = async {
        let cards = staff.write_answer(call.place, id, question, &form.answer).await?;
        review_channel::close(call.bot, call.http, &cards, "card-closed".into()).await;
        Ok(call.line("ruled-kept"))
    };
    call.after(Audience::Asker, work).await
}

/// For a verdict, a search, or an answer that has been erased from the ledger.
pub(super) async fn act_unrecorded(
    call: &Call<'_>,
    action: StaffAction,
    message: u64,
    form: Option<Form>,
) -> Result<(), Failure> {
    call.staff().await?;
    let (ruling, answer) = match (action, form) {
        (StaffAction::Correct, None) => {
            return call
                .open_form(render::correction_form(call.voice, Control::Unrecorded(action, message)))
                .await;
        }
        (StaffAction::Correct, Some(form)) => (Ruling::Corrected, Text::by_staff(&form.answer)?),
        (StaffAction::Retract, _) => (Ruling::Retracted, Text::default()),
        (StaffAction::Confirm | StaffAction::Dismiss, _) => return Err(Failure::refused("refused-gone")),
    };
    let here = call.context().await?;
    let (voice, spot) =
        (call.bot.voice(here.settings().reply_language()), Spot { channel: call.place.channel, message });
    let disclaimer = here.disclaimer(voice.language);
    let work = async {
        Post::from(render::overruled(voice, ruling, &answer, disclaimer.as_deref()))
            .replace(call.http, spot)
            .await?;
        Ok(call.line("ruled-saved"))
    };
    call.after(Audience::Asker, work).await
}

/// Shows the oldest open review privately.
pub(super) async fn next_review(call: &Call<'_>) -> Result<(), Failure> {
    let staff = call.staff().await?;
    let work = async {
        Ok(staff.next_case().await?.map_or_else(
            || call.line(Phrase::new("review-none")),
            |case| review_channel::case_post(call.voice, staff.guild, &case),
        ))
    };
    call.after(Audience::Asker, work).await
}
