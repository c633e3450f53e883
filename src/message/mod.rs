//! All that an asker gave. Every way in builds one, and nothing later sees the text as it was sent.

mod attachment;
mod parts;
mod secrets;
mod small_talk;

use unicode_normalization::UnicodeNormalization;

pub(crate) use attachment::Attachment;
pub(crate) use parts::{asking_paragraphs, asks_something, error_lines, prose};
pub(crate) use secrets::without_secrets;
pub(crate) use small_talk::SmallTalk;

/// Of a longer conversation, the latest count.
const MOST_EARLIER: usize = 8;
/// For all attachments together.
const ATTACHED_CHARS: usize = 8000;
const OMISSION: &str = "\n…\n";

/// A message without secrets.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Message {
    title: Option<String>,
    text: String,
    history: Vec<String>,
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        Self { title: None, text: cleaned(text), history: Vec::new() }
    }
}

impl Message {
    /// Something said in a channel. It was written for people, so it is not refused for its length.
    pub(crate) fn posted(title: Option<&str>, text: &str, longest: usize) -> Self {
        Self::from(text).titled(title).within(longest)
    }

    /// With the title of its forum post, which is the text if there is no other.
    fn titled(self, title: Option<&str>) -> Self {
        let is_new = |title: &String| !self.text.to_lowercase().contains(&title.to_lowercase());
        match title.map(cleaned).filter(is_new) {
            Some(text) if self.text.is_empty() => Self { text, ..self },
            title => Self { title, ..self },
        }
    }

    /// After the asker's earlier messages, which come oldest first.
    pub(crate) fn following(self, history: &[String]) -> Self {
        let latest = &history[history.len().saturating_sub(MOST_EARLIER)..];
        let history = latest.iter().map(|earlier| cleaned(earlier)).filter(|earlier| !earlier.is_empty());
        Self { history: history.collect(), ..self }
    }

    /// With the files after the text, each cut down to its share of the room.
    pub(crate) fn attaching(mut self, files: &[Attachment]) -> Self {
        for file in files {
            self.text =
                format!("{}\n\n{}", self.text, file.excerpt(ATTACHED_CHARS / files.len())).trim().to_owned();
        }
        self
    }

    /// A longer text loses its middle, as people ask before or after what they paste. The history gets as
    /// many characters again, and the latest message comes first.
    pub(crate) fn within(&self, chars: usize) -> Self {
        let (mut history, mut left) = (Vec::new(), chars);
        for earlier in self.history.iter().rev() {
            let length = earlier.chars().count();
            if length > left && !history.is_empty() {
                break;
            }
            history.insert(0, without_middle(earlier, left));
            left = left.saturating_sub(length);
        }
        Self { title: self.title.clone(), text: without_middle(&self.text, chars), history }
    }

    pub(crate) fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn history(&self) -> &[String] {
        &self.history
    }

    /// The title and the text.
    pub(crate) fn whole(&self) -> String {
        self.title.iter().chain([&self.text]).cloned().collect::<Vec<_>>().join("\n")
    }

    /// The history too.
    pub(crate) fn conversation(&self) -> String {
        [&self.history[..], &[self.whole()]].concat().join("\n\n")
    }
}

/// A caller may give the previous message apart from the history, in it, or both.
pub(crate) fn with_earlier(mut history: Vec<String>, earlier: Option<String>) -> Vec<String> {
    history.extend(earlier.filter(|earlier| history.last() != Some(earlier)));
    history
}

fn cleaned(text: &str) -> String {
    without_secrets(&text.trim().nfc().collect::<String>())
}

pub(crate) fn without_middle(text: &str, chars: usize) -> String {
    let letters: Vec<char> = text.chars().collect();
    if letters.len() <= chars {
        return text.to_owned();
    }
    let Some(kept) = chars.checked_sub(OMISSION.chars().count()) else {
        return letters[..chars].iter().collect();
    };
    let [start, end] = [&letters[..kept.div_ceil(2)], &letters[letters.len() - kept / 2..]];
    format!("{}{OMISSION}{}", String::from_iter(start), String::from_iter(end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_left_out_of_the_title_the_text_and_the_history() {
        let message = Message::from("with token=abc123456?")
            .titled(Some("password=hunter22 fails"))
            .following(&["my password is hunter22".into()]);
        assert_eq!(message.conversation(), "my password is (…)\n\npassword=(…) fails\nwith token=(…)");
    }

    #[test]
    fn a_title_counts_if_it_adds_something() {
        let whole = |title, text| Message::from(text).titled(Some(title)).whole();
        assert_eq!(whole("Ports", "Which one is used?"), "Ports\nWhich one is used?");
        assert_eq!(whole("which port", "Which port is used?"), "Which port is used?");
        assert_eq!(Message::from("").titled(Some("Which port?")).text(), "Which port?");
    }

    #[test]
    fn what_does_not_fit_loses_its_middle_and_its_oldest_turns() {
        let history = ["first turn", "second", "third"].map(String::from);
        let message = Message::from("Hëllo, a long log. Why?").following(&history).within(12);
        assert_eq!((message.text(), message.history()), ("Hëllo\n…\nWhy?", &history[1..]));
    }
}
