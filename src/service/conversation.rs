//! What a message is to the conversation that it is part of, and what the engine is asked because of that.

use super::{AskRequest, GuildContext};
use crate::index::stop_word_count;
use crate::ledger::{Text, Transcript};
use crate::locale::Language;
use crate::message::{Message, SmallTalk, prose};
use crate::retrieve::Kind;

/// A follow-up of up to this many words doesn't name its own topic.
const ELLIPTIC_WORDS: usize = 5;
/// Stored in place of an earlier question that is deleted, or is by someone else, whose `/forget` could not reach it.
pub(super) const LEFT_OUT: &str = "…";

/// Of an answer that did not work, as the LLM is reminded of it.
const TRIED_CHARS: usize = 700;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Move {
    Question,
    SmallTalk(SmallTalk),
    /// It adds what the asker's previous question lacked.
    Completion,
    /// It says that the answer to that did not work.
    Retry,
}

/// A message, as the conversation makes it a question.
pub(super) struct Reading {
    pub kind: Move,
    /// The earlier question with this message added, in the asker's own words alone.
    pub completed: Option<String>,
    pub tried: Vec<Text>,
}

impl Transcript {
    /// The asker's messages up to and with this one, which a follow-up is understood with.
    pub(super) fn turns(&self) -> Vec<String> {
        let earlier = self.earlier.clone().filter(|earlier| self.history.is_empty() && earlier != LEFT_OUT);
        earlier.into_iter().chain(self.history.clone()).chain([self.question.clone()]).collect()
    }

    /// What staff are shown as coming before a follow-up to this.
    pub(super) fn context(&self) -> String {
        let is_elliptic = self.question.split_whitespace().count() <= ELLIPTIC_WORDS;
        self.earlier
            .clone()
            .filter(|earlier| is_elliptic && earlier != LEFT_OUT)
            .unwrap_or_else(|| self.question.clone())
    }

    /// The question as someone who has not seen the conversation needs it.
    pub(crate) fn whole_question(&self) -> String {
        self.earlier
            .as_ref()
            .map_or_else(|| self.question.clone(), |earlier| format!("{earlier} → {}", self.question))
    }

    /// The question that its reply was to.
    fn subject(&self) -> &str {
        self.completed.as_ref().unwrap_or(&self.question)
    }
}

impl GuildContext {
    /// The language to reply in, which is `usual` unless the text is clearly in another that there is wording for.
    /// Whoever uses a command has a language of their own, and writes in that of the documents only to be understood.
    pub(crate) fn language_for(&self, text: &str, usual: Language, is_command: bool) -> Language {
        let query = self.engine().query(text);
        let found = match SmallTalk::of(text, usual) {
            Some((SmallTalk::Acknowledgement, _)) => usual,
            Some((_, language)) => language,
            None if query.is_foreign && reads_as(query.language, usual, &prose(text)) => query.language,
            None if query.is_foreign => usual,
            None if is_command || Language::of(&prose(text), usual) == usual => usual,
            None => query.language,
        };
        if self.engine().wording().has(found) { found } else { usual }
    }

    pub(crate) fn move_of(&self, text: &str, request: &AskRequest) -> Move {
        let own = request.own_before();
        let small_talk =
            SmallTalk::of(text, request.language).filter(|_| !request.surroundings.has_own_attachments);
        let is_failure = small_talk.is_some_and(|(kind, _)| kind == SmallTalk::Failure)
            || SmallTalk::opens_with_failure(text);
        let asks_anew = || text.contains(['?', '？']) || self.engine().query(text).kind != Kind::Fact;
        match (own, small_talk.map(|(kind, _)| kind)) {
            _ if !request.is_conversation => Move::Question,
            (Some(own), _) if is_failure && !own.answer.is_empty() => Move::Retry,
            // "Yes", or "it fails", can be the answer to a question back.
            (Some(own), None | Some(SmallTalk::Acknowledgement | SmallTalk::Failure)) if own.asked_back => {
                Move::Completion
            }
            (_, Some(kind)) => Move::SmallTalk(kind),
            // The fallback asks for more detail. That is taken up once, lest every later remark get another.
            (Some(own), None) if own.answer.is_empty() && own.completed.is_none() && !asks_anew() => {
                Move::Completion
            }
            _ => Move::Question,
        }
    }

    pub(super) fn read(&self, message: &Message, request: &AskRequest) -> Reading {
        let (text, kind) = (message.whole(), self.move_of(&message.whole(), request));
        let Some(own) = request.own_before().filter(|_| matches!(kind, Move::Completion | Move::Retry))
        else {
            return Reading { kind, completed: None, tried: Vec::new() };
        };
        let adds_nothing = request.surroundings.is_wordless
            || (kind == Move::Retry && SmallTalk::of(&text, request.language).is_some());
        let completed =
            if adds_nothing { own.subject().to_owned() } else { format!("{}\n\n{text}", own.subject()) };
        let completed =
            Message::posted(None, &completed, self.settings().limits.question_chars.get()).whole();
        let tried = own.tried.iter().cloned().chain((kind == Move::Retry).then(|| own.answer.clone()));
        Reading { kind, completed: Some(completed), tried: tried.collect() }
    }

    /// All that bears on the question. Only `message` and the asker's own earlier ones are ever stored.
    pub(super) fn in_full(&self, message: &Message, request: &AskRequest, reading: &Reading) -> Message {
        let (thread, files) = (&request.surroundings.thread, &request.surroundings.files);
        let remarks = thread.iter().map(|remark| match Message::from(remark.text.as_str()).whole() {
            text if remark.author == request.asker_id => text,
            text => format!("(Another member wrote:) {text}"),
        });
        let remarks: Vec<String> = remarks.collect();
        // A command, or the message that a thread was opened on, is not among the thread's own.
        let stored = message
            .history()
            .iter()
            .filter(|turn| !remarks.iter().any(|remark| turn.ends_with(remark) || remark.ends_with(*turn)));
        let mut history: Vec<String> = stored.chain(&remarks).cloned().collect();
        history.retain(|turn| !reading.completed.as_ref().is_some_and(|completed| completed.contains(turn)));
        let question_back = request.own_before().and_then(|own| own.question_back.as_ref());
        history.extend(question_back.map(|asked| format!("(The help desk asked me:) {asked}")));
        history.extend(reading.tried.iter().map(|answer| {
            let answer: String = answer.editable().chars().take(TRIED_CHARS).collect();
            format!(
                "(I was told this, and have tried it. It did not work, so I need something else:) {answer}"
            )
        }));
        let question = match &reading.completed {
            Some(completed) => completed.as_str().into(),
            None if request.surroundings.is_wordless && !files.is_empty() => Message::from(""),
            None => message.clone(),
        };
        question.following(&history).within(self.settings().limits.question_chars.get()).attaching(files)
    }
}

/// A reply in the wrong language is useless, so the little words or the letters must bear the detector out.
fn reads_as(found: Language, usual: Language, text: &str) -> bool {
    let for_usual = stop_word_count(text, usual);
    stop_word_count(text, found) > for_usual || (for_usual == 0 && !text.is_ascii())
}
