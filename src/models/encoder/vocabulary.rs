//! Loads a `tokenizer.json`, with a compact form of SentencePiece vocabularies.
//!
//! The `tokenizers` crate keeps those in a tree of hash maps, which takes more memory than the model.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use tokenizers::models::bpe::BPE;
use tokenizers::models::unigram::UnigramTrainer;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::{
    DecoderWrapper, Model, ModelWrapper, NormalizerWrapper, PostProcessorWrapper, PreTokenizerWrapper, Token,
    TokenizerImpl, TruncationParams,
};

/// How much less likely than the rarest piece an unknown character is, as in SentencePiece.
const UNKNOWN_PENALTY: f64 = 10.0;

pub(super) type Tokenizer =
    TokenizerImpl<Vocabulary, NormalizerWrapper, PreTokenizerWrapper, PostProcessorWrapper, DecoderWrapper>;

pub(super) fn load_tokenizer(folder: &Path, max_length: usize) -> anyhow::Result<Tokenizer> {
    let unreadable = |error| anyhow!("its tokenizer.json can't be read: {error}");
    let mut tokenizer = Tokenizer::from_file(folder.join("tokenizer.json")).map_err(unreadable)?;
    tokenizer.with_padding(None);
    tokenizer
        .with_truncation(Some(TruncationParams { max_length, ..TruncationParams::default() }))
        .map_err(unreadable)?;
    // A "[SEP]" in a question is text.
    tokenizer.set_encode_special_tokens(true);
    Ok(tokenizer)
}

pub(super) enum Vocabulary {
    Pieces(Pieces),
    Other(Box<ModelWrapper>),
}

pub(super) struct Pieces {
    /// Every piece's text, end to end.
    text: String,
    /// In order of their text.
    pieces: Vec<Piece>,
    unknown: u32,
    unknown_score: f64,
}

struct Piece {
    text: Range<u32>,
    id: u32,
    score: f64,
}

/// The last piece of the likeliest way to reach some byte.
#[derive(Clone, Copy)]
struct Step {
    start: usize,
    id: u32,
    total: f64,
}

impl Pieces {
    fn new(vocabulary: Vec<(Text, f64)>, unknown: u32) -> Self {
        let (mut text, mut pieces) = (String::new(), Vec::with_capacity(vocabulary.len()));
        for (id, (Text(piece), score)) in (0..).zip(vocabulary) {
            let start = text.len() as u32;
            text.push_str(&piece);
            pieces.push(Piece { text: start..text.len() as u32, id, score });
        }
        let unknown_score = pieces.iter().map(|piece| piece.score).fold(f64::MAX, f64::min) - UNKNOWN_PENALTY;
        // Of a piece that is listed twice, the later counts.
        pieces.sort_unstable_by_key(|piece| (piece.within(&text), std::cmp::Reverse(piece.id)));
        Self { text, pieces, unknown, unknown_score }
    }

    /// The pieces that `text` starts with, shortest first.
    fn prefixes<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a Piece> {
        let mut rest = self.pieces.as_slice();
        let narrow = move |(at, byte): (usize, u8)| {
            let byte_of = |piece: &Piece| piece.within(&self.text).get(at).copied();
            rest = &rest[rest.partition_point(|piece| byte_of(piece) < Some(byte))..];
            rest = &rest[..rest.partition_point(|piece| byte_of(piece) == Some(byte))];
            Some(Some(rest.first()?).filter(|piece| piece.text.len() == at + 1))
        };
        text.bytes().enumerate().map_while(narrow).flatten()
    }

    /// The likeliest split. A run of unknown characters is one token.
    fn split(&self, text: &str) -> Vec<Token> {
        let mut best: Vec<Option<Step>> = vec![None; text.len() + 1];
        for (start, character) in text.char_indices() {
            let so_far = best[start].map_or(0.0, |step| step.total);
            let mut pieces = self
                .prefixes(&text[start..])
                .map(|piece| (piece.text.len(), piece.id, piece.score))
                .peekable();
            let is_known = pieces.peek().is_some_and(|&(length, ..)| length == character.len_utf8());
            let unknown = (!is_known).then_some((character.len_utf8(), self.unknown, self.unknown_score));
            for (length, id, score) in pieces.chain(unknown) {
                if best[start + length].is_none_or(|step| so_far + score > step.total) {
                    best[start + length] = Some(Step { start, id, total: so_far + score });
                }
            }
        }
        let (mut tokens, mut end) = (Vec::<Token>::new(), text.len());
        while let Some(Step { start, id, .. }) = best[end] {
            if let Some(next) = tokens.pop_if(|next| id == self.unknown && next.id == id) {
                end = next.offsets.1;
            }
            tokens.push(Token::new(id, text[start..end].to_owned(), (start, end)));
            end = start;
        }
        tokens.reverse();
        tokens
    }

    fn all(&self) -> impl Iterator<Item = (&str, u32)> {
        self.pieces
            .iter()
            .map(|piece| (&self.text[piece.text.start as usize..piece.text.end as usize], piece.id))
    }
}

impl Piece {
    fn within<'a>(&self, text: &'a str) -> &'a [u8] {
        &text.as_bytes()[self.text.start as usize..self.text.end as usize]
    }
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for Vocabulary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(<&RawValue>::deserialize(deserializer)?.get()).map_err(serde::de::Error::custom)
    }
}

impl Vocabulary {
    fn parse(json: &str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Outline<'a> {
            r#type: Option<&'a str>,
            unk_id: Option<u32>,
            byte_fallback: Option<bool>,
            #[serde(borrow)]
            vocab: &'a RawValue,
        }
        let Outline { r#type, unk_id, byte_fallback, vocab } = serde_json::from_str(json)?;
        // Reading a `ModelWrapper` copies the vocabulary several times, to find out its type.
        let other = match (r#type, unk_id) {
            (Some("Unigram"), Some(unknown)) if byte_fallback != Some(true) => {
                return Ok(Self::Pieces(Pieces::new(serde_json::from_str(vocab.get())?, unknown)));
            }
            (Some("WordPiece"), _) => serde_json::from_str::<WordPiece>(json)?.into(),
            (Some("BPE"), _) => serde_json::from_str::<BPE>(json)?.into(),
            _ => serde_json::from_str(json)?,
        };
        Ok(Self::Other(Box::new(other)))
    }
}

impl Model for Vocabulary {
    type Trainer = UnigramTrainer;

    fn tokenize(&self, text: &str) -> tokenizers::Result<Vec<Token>> {
        match self {
            Self::Pieces(pieces) => Ok(pieces.split(text)),
            Self::Other(model) => model.tokenize(text),
        }
    }

    fn token_to_id(&self, token: &str) -> Option<u32> {
        match self {
            Self::Pieces(pieces) => {
                pieces.prefixes(token).find(|piece| piece.text.len() == token.len()).map(|piece| piece.id)
            }
            Self::Other(model) => model.token_to_id(token),
        }
    }

    fn id_to_token(&self, id: u32) -> Option<String> {
        match self {
            Self::Pieces(pieces) => pieces.all().find(|piece| piece.1 == id).map(|(text, _)| text.to_owned()),
            Self::Other(model) => model.id_to_token(id),
        }
    }

    fn get_vocab(&self) -> HashMap<String, u32> {
        match self {
            Self::Pieces(pieces) => pieces.all().map(|(text, id)| (text.to_owned(), id)).collect(),
            Self::Other(model) => model.get_vocab(),
        }
    }

    fn get_vocab_size(&self) -> usize {
        match self {
            Self::Pieces(pieces) => pieces.pieces.len(),
            Self::Other(model) => model.get_vocab_size(),
        }
    }

    fn save(&self, _: &Path, _: Option<&str>) -> tokenizers::Result<Vec<PathBuf>> {
        Err("a vocabulary is only ever read".into())
    }

    fn get_trainer(&self) -> UnigramTrainer {
        UnigramTrainer::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_split_text_as_the_tokenizers_crate_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = |letters: &[char], length| -> String {
            (0..random.usize(length)).map(|_| letters[random.usize(..letters.len())]).collect()
        };
        let mut vocabulary = vec![("<unk>".to_owned(), 0.0), ("a".to_owned(), -2.0)];
        // Few scores make ties, and few letters make pieces that are listed twice.
        vocabulary
            .extend((0..60).map(|number| (text(&['a', 'ø', '▁', '"'], 1..4), -f64::from(2 + number % 3))));
        let json = serde_json::json!({"type": "Unigram", "unk_id": 0, "vocab": vocabulary}).to_string();
        let (ours, theirs) =
            (Vocabulary::parse(&json).unwrap(), serde_json::from_str::<ModelWrapper>(&json).unwrap());
        assert!(matches!(ours, Vocabulary::Pieces(_)));
        for _ in 0..500 {
            let text = text(&['a', 'ø', '▁', '"', 'z', '🦀'], 0..12);
            assert_eq!(ours.tokenize(&text).unwrap(), theirs.tokenize(&text).unwrap(), "{text}");
            assert_eq!(ours.token_to_id(&text), theirs.token_to_id(&text), "{text}");
        }
    }
}
