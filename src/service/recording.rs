//! What the ledger keeps of a question and its answer.

use super::conversation::{LEFT_OUT, Reading};
use super::feedback::models_of;
use super::{Answer, AskRequest, GuildContext};
use crate::confidence::Level;
use crate::engine::Reply;
use crate::ledger::{Exchange, Measures, Replied, Text, Transcript};
use crate::message::Message;

impl GuildContext {
    /// Without a reply from the documents, those of a staff answer.
    pub(super) fn measures(&self, reply: Option<&Reply>) -> Measures {
        Measures {
            level: reply.map_or(Level::High, |reply| reply.level),
            confidence: reply.map_or(1.0, |reply| reply.confidence),
            threshold: self.threshold(),
            milliseconds: 0,
            llm_failed: reply.is_some_and(|reply| reply.llm_failed),
            rests_on_threads: reply.is_some_and(|reply| reply.rests_on_threads),
            signals: reply.map(|reply| reply.signals.clone()).unwrap_or_default(),
            purpose: reply.map(|reply| reply.purpose),
            models: models_of(&self.engine().decider()),
        }
    }

    pub(super) fn transcript(
        &self,
        message: &Message,
        request: &AskRequest,
        reading: Reading,
        answer: &Answer,
    ) -> Transcript {
        let say = |id| vec![self.engine().wording().say(request.language, id)];
        let (shown, reasons) = match answer {
            Answer::Documents { reply, .. } => (Text::of(reply), reply.reasons.clone()),
            Answer::Staff { entry, unsure: None, .. } => (entry.answer.clone(), say("reason-staff-same")),
            Answer::Staff { entry, .. } => (entry.answer.clone(), say("reason-staff-similar")),
            Answer::SmallTalk(_) | Answer::Silence => (Text::default(), Vec::new()),
        };
        let is_own = request.before.as_ref().is_none_or(|before| before.asker_id == request.asker_id);
        let earlier = |before: &Transcript| if is_own { before.context() } else { LEFT_OUT.to_owned() };
        let question_back =
            if let Answer::Documents { reply, .. } = answer { reply.clarification.clone() } else { None };
        let kept = message.within(self.settings().limits.question_chars.get());
        Transcript {
            asker_id: request.asker_id,
            asker_name: request.asker_name.clone(),
            language: request.language,
            question: message.whole(),
            earlier: request.before.as_ref().map(earlier),
            history: if is_own { kept.history().to_vec() } else { Vec::new() },
            asked_back: question_back.is_some(),
            question_back,
            completed: reading.completed,
            tried: reading.tried,
            answer: shown,
            reasons,
            spot: None,
        }
    }

    /// `false` if the asker has had themselves forgotten since they asked.
    pub(super) async fn record(
        &self,
        request: &AskRequest,
        answer: &Answer,
        measures: Measures,
        transcript: &Transcript,
    ) -> anyhow::Result<bool> {
        let (mut change, id) = (self.ledger().change().await?, request.id);
        let Some(asker) = change.person(request.asker_id, id, id.time()).await? else { return Ok(false) };
        let mut exchange = Exchange::new(id, self.scope.clone(), asker, measures);
        exchange.private = request.private || self.scope.guild.is_none();
        exchange.follows = request.follows;
        exchange.message = request.message.map(|id| change.name_of_message(id)).unwrap_or_default();
        match answer {
            Answer::Documents { .. } => {}
            Answer::Staff { id, unsure: None, .. } => {
                (exchange.replied, exchange.staff_answer) = (Replied::FromStaff, Some(*id))
            }
            Answer::Staff { id, .. } => {
                (exchange.replied, exchange.similar_answer) = (Replied::FromStaff, Some(*id))
            }
            Answer::SmallTalk(_) | Answer::Silence => exchange.replied = Replied::NotAtAll,
        }
        change.put_exchange(&exchange, transcript).await?;
        change.commit().await.map(|()| true)
    }
}
