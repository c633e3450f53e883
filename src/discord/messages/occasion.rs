//! Whether the bot takes a message up, and why.

use poise::serenity_prelude::Mentionable;

use super::heard::Heard;
use super::history::History;
use super::replying::Turn;
use crate::discord::{Failure, attachments, control};
use crate::locale::Phrase;
use crate::message::{SmallTalk, asks_something};
use crate::service::{AskRequest, Exchange, GuildContext, Member, Move, Replied, Transcript};

#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    /// It always gets a reply.
    Addressed,
    /// A new forum post, or its asker going on in it, perhaps to other people.
    Overheard,
}

impl Heard<'_> {
    pub(super) async fn consider(&self) -> Result<(), Failure> {
        let here = match self.context().await {
            Ok(here) => here,
            Err(failure) => return self.explain(self.is_called, failure).await,
        };
        let author = self.author().await;
        let before = self.before(&here, &author).await;
        let is_asker = self.is_in_thread_of(self.message.author.id)
            || self.replaced.is_some()
            || before.as_ref().is_some_and(|(_, transcript)| transcript.asker_id == author.id);
        let has_left = self.thread.as_ref().is_some_and(|thread| thread.left);
        if self.thread.is_some() && !has_left && !self.is_called && !is_asker && author.is_staff(&here.guild)
        {
            return Ok(self.bot.service.leave_thread(self.place.channel).await?);
        }

        let takes_part =
            !has_left && before.as_ref().is_some_and(|(exchange, _)| exchange.replied != Replied::NotAtAll);
        let own = before.as_ref().map(|(_, transcript)| transcript).filter(|own| own.asker_id == author.id);
        let language = here.language_for(
            &self.text,
            own.map_or(here.settings().reply_language(), |own| own.language),
            false,
        );
        let mut request = AskRequest::new(&author, language).following(before);
        request.message = Some(self.message.id.get());
        let title =
            self.channel.as_ref().filter(|_| self.is_first_in_thread()).map(|channel| channel.name.as_str());
        let longest = here.settings().limits.question_chars.get();
        let posted =
            attachments::question(title, &self.text, &self.message.attachments, longest, &mut request);
        let kind = here.move_of(&posted.whole(), &request);

        let occasion = if self
            .replaced
            .as_ref()
            .is_some_and(|(_, earlier)| earlier.question == posted.whole() || posted.whole().is_empty())
        {
            None
        } else if self.is_called || self.replaced.as_ref().is_some_and(|(_, earlier)| earlier.spot.is_some())
        {
            Some(Occasion::Addressed)
        } else if self.is_first_in_thread() {
            self.place.parent.filter(|forum| here.guild.forums.contains(forum)).map(|_| Occasion::Overheard)
        } else {
            self.in_passing(kind, &request, is_asker).filter(|_| takes_part && !posted.whole().is_empty())
        };
        let Some(occasion) = occasion else { return Ok(()) };
        let history = History::before(self).await;
        // Thanks, or "that didn't work", may be meant for whoever spoke last.
        let is_explicit = self.is_called || self.replied_to().is_some() || self.replaced.is_some();
        if kind != Move::Question && !is_explicit && history.is_interrupted(self.me, self.message.author.id) {
            return Ok(());
        }
        request.unprompted = occasion == Occasion::Overheard;
        match self.reply(&here, &author, Turn { posted, request, kind, history }).await {
            Ok(()) => Ok(()),
            Err(failure) => {
                self.explain(
                    occasion == Occasion::Addressed && kind != Move::SmallTalk(SmallTalk::Thanks),
                    failure,
                )
                .await
            }
        }
    }

    async fn context(&self) -> Result<GuildContext, Failure> {
        if self.channel.is_none() && self.bot.service.goes_by_parent(self.place) {
            return Err(Failure::unexpected("without its channel, a question's collection is not known"));
        }
        let here = self.bot.service.context(self.place).await?;
        let is_hidden = self.message.content.is_empty() && !self.message.mention_roles.is_empty();
        if is_hidden && self.is_called {
            return Err(Failure::refused(
                Phrase::new("mentioned-role").with("bot", self.me.mention().to_string()),
            ));
        }
        Ok(here)
    }

    /// What the message follows up on.
    async fn before(&self, here: &GuildContext, author: &Member) -> Option<(Exchange, Transcript)> {
        let id = match &self.replaced {
            Some((replaced, _)) => replaced.follows,
            None => self
                .replied_to()
                .and_then(control::record_behind)
                .or(self.thread.as_ref().map(|thread| thread.latest)),
        };
        here.exchange_for(author, id?).await.ok()
    }

    /// For a message without a mention, in a conversation that the bot has spoken in.
    fn in_passing(&self, kind: Move, request: &AskRequest, is_asker: bool) -> Option<Occasion> {
        let is_to_me = self.replied_to().is_some() || (is_asker && self.is_in_thread_of(self.me));
        let was_asked_back = request.before.as_ref().is_some_and(|before| before.asked_back);
        let brings_more = is_asker && !self.message.attachments.is_empty();
        match kind {
            Move::SmallTalk(SmallTalk::Acknowledgement) => None,
            Move::Question if !asks_something(&self.text) && !brings_more => None,
            _ if is_to_me => Some(Occasion::Addressed),
            Move::Retry => Some(Occasion::Addressed),
            Move::Completion if was_asked_back => Some(Occasion::Addressed),
            _ => is_asker.then_some(Occasion::Overheard),
        }
    }
}
