//! Routes what is not a command: presses, forms and messages.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use poise::serenity_prelude::{
    ActionRowComponent, ChannelId, ComponentInteraction, FullEvent, GuildId, Http, Interaction, MessageId,
    ModalInteraction, UserId,
};

use super::control::{Control, ReaderAction};
use super::failure::warn;
use super::render::{ANSWER_INPUT, QUESTION_INPUT};
use super::respond::Call;
use super::staff::{self, Form};
use super::{Bot, Failure, backtesting, calibrating, forums, messages, readers, setup};
use crate::service::{Place, Spot};

pub(super) async fn handle(
    framework: poise::FrameworkContext<'_, Arc<Bot>, Failure>,
    event: &FullEvent,
) -> Result<(), Failure> {
    let (bot, http) = (&**framework.user_data, &*framework.serenity_context.http);
    // Side by side, as neither may wait for the other: messages take their locks in the order that they come.
    tokio::join!(route(bot, http, framework.bot_id, event), forums::hear(bot, http, event)).0
}

async fn route(bot: &Bot, http: &Http, me: UserId, event: &FullEvent) -> Result<(), Failure> {
    let acknowledged = AtomicBool::new(false);
    let (outcome, call) = match event {
        FullEvent::InteractionCreate { interaction: Interaction::Component(press) } => {
            let call = Call::of_press(bot, http, press, &acknowledged);
            (pressed(&call, press).await, call)
        }
        FullEvent::InteractionCreate { interaction: Interaction::Modal(form) } => {
            let call = Call::of_form(bot, http, form, &acknowledged);
            (submitted(&call, form).await, call)
        }
        FullEvent::Ready { data_about_bot } => {
            bot.service.note_guilds(data_about_bot.guilds.iter().map(|guild| guild.id.get()));
            bot.logins.fetch_add(1, Ordering::Relaxed);
            return Ok(());
        }
        FullEvent::Message { new_message } => {
            warn("a message went unanswered", messages::hear(bot, http, me, new_message).await);
            return Ok(());
        }
        FullEvent::MessageUpdate { event, .. } => {
            warn("an edit went unanswered", messages::hear_edit(bot, http, me, event).await);
            return Ok(());
        }
        FullEvent::MessageDelete { channel_id, deleted_message_id, guild_id } => {
            return deleted(bot, http, *guild_id, *channel_id, &[*deleted_message_id]).await;
        }
        FullEvent::MessageDeleteBulk { channel_id, multiple_deleted_messages_ids, guild_id } => {
            return deleted(bot, http, *guild_id, *channel_id, multiple_deleted_messages_ids).await;
        }
        _ => return Ok(()),
    };
    if let Err(failure) = outcome {
        call.explain(failure).await;
    }
    Ok(())
}

async fn deleted(
    bot: &Bot,
    http: &Http,
    guild: Option<GuildId>,
    channel: ChannelId,
    ids: &[MessageId],
) -> Result<(), Failure> {
    let place = Place { guild: guild.map(Into::into), channel: channel.get(), parent: None };
    for id in ids {
        warn(
            "a deleted question could not be erased",
            messages::hear_deletion(bot, http, place, id.get()).await,
        );
    }
    Ok(())
}

async fn pressed(call: &Call<'_>, press: &ComponentInteraction) -> Result<(), Failure> {
    let spot = Spot { channel: call.place.channel, message: press.message.id.get() };
    match Control::parse(&press.data.custom_id) {
        Some(Control::Reader(action, id)) => readers::press(call, action, id, spot).await,
        Some(Control::Staff(action, id)) => staff::act(call, action, id, None).await,
        Some(Control::Unrecorded(action, message)) => {
            staff::act_unrecorded(call, action, message, None).await
        }
        Some(Control::NextReview) => staff::next_review(call).await,
        Some(Control::ApplyCalibration(proposal)) => calibrating::calibrate(call, Some(proposal)).await,
        Some(Control::Backtest(terms, proposal)) => backtesting::press(call, terms, proposal).await,
        Some(Control::Setup(step)) => setup::choose(call, step, &press.data.kind).await,
        Some(Control::StaffAnswer(_)) | None => Err(Failure::refused("refused-gone")),
    }
}

async fn submitted(call: &Call<'_>, submission: &ModalInteraction) -> Result<(), Failure> {
    let typed = |name: &str| {
        let inputs = submission.data.components.iter().flat_map(|row| &row.components);
        let mut values = inputs.filter_map(|input| match input {
            ActionRowComponent::InputText(input) if input.custom_id == name => input.value.as_deref(),
            _ => None,
        });
        values.next().map(str::trim).filter(|value| !value.is_empty()).map(str::to_owned)
    };
    let form = Form { question: typed(QUESTION_INPUT), answer: typed(ANSWER_INPUT).unwrap_or_default() };
    match Control::parse(&submission.data.custom_id) {
        Some(Control::Reader(ReaderAction::FollowUp, id)) => {
            readers::follow_up(call, id, &form.question.unwrap_or_default()).await
        }
        Some(Control::Staff(action, id)) => staff::act(call, action, id, Some(form)).await,
        Some(Control::Unrecorded(action, message)) => {
            staff::act_unrecorded(call, action, message, Some(form)).await
        }
        Some(Control::StaffAnswer(id)) => staff::write_answer(call, id, form).await,
        _ => Err(Failure::refused("refused-gone")),
    }
}
