//! One key, and what is made with it: names, pseudonyms and ciphertext.

use std::fmt;

use anyhow::anyhow;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::rand::{SecureRandom, SystemRandom};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::id::Id;

/// A pseudonym. It is derived from the person's key, so without that key it leads to nobody.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Person(pub(super) String);

/// Encrypted JSON: in Base64, the nonce, then the ChaCha20-Poly1305 ciphertext.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Sealed(String);

#[derive(Clone, Copy)]
pub(super) struct Key(pub [u8; 32]);

impl Key {
    pub(super) fn generate() -> anyhow::Result<Self> {
        random().map(Self)
    }

    /// A name that only the key's holder can work out from `text`.
    pub(super) fn name_for(&self, text: &str) -> Name {
        let (key, mut name) = (blake3::derive_key("footnote ledger names", &self.0), [0; 16]);
        name.copy_from_slice(&blake3::keyed_hash(&key, text.as_bytes()).as_bytes()[..16]);
        Name(u128::from_be_bytes(name))
    }

    /// A key that nobody can work out without both this one and the `secret`.
    pub(super) fn derived_from(&self, secret: &[u8]) -> Self {
        Self(blake3::keyed_hash(&blake3::derive_key("footnote ledger borrowed text", &self.0), secret).into())
    }

    pub(super) fn pseudonym(&self) -> Name {
        self.name_for("person")
    }

    pub(super) fn person(&self) -> Person {
        Person(self.pseudonym().to_string())
    }

    fn cipher(&self) -> anyhow::Result<LessSafeKey> {
        let key = blake3::derive_key("footnote ledger encryption", &self.0);
        let key = UnboundKey::new(&CHACHA20_POLY1305, &key).map_err(|_| anyhow!("a key has the wrong size"));
        key.map(LessSafeKey::new)
    }

    /// The result opens only as part of the record `id`.
    pub(super) fn seal(&self, id: Id, value: &impl Serialize) -> anyhow::Result<Sealed> {
        let (nonce, mut bytes) = (random::<NONCE_LEN>()?, serde_json::to_vec(value)?);
        self.cipher()?
            .seal_in_place_append_tag(
                Nonce::assume_unique_for_key(nonce),
                Aad::from(id.to_string()),
                &mut bytes,
            )
            .map_err(|_| anyhow!("a record is too large to encrypt"))?;
        Ok(Sealed(BASE64_STANDARD.encode([&nonce[..], &bytes].concat())))
    }

    pub(super) fn open<T: DeserializeOwned>(&self, id: Id, sealed: &Sealed) -> anyhow::Result<T> {
        let damaged = || anyhow!("the ledger's record {id} is damaged");
        let mut bytes = BASE64_STANDARD.decode(&sealed.0).map_err(|_| damaged())?;
        let (nonce, rest) = bytes.split_first_chunk_mut::<NONCE_LEN>().ok_or_else(damaged)?;
        let nonce = Nonce::assume_unique_for_key(*nonce);
        let plain =
            self.cipher()?.open_in_place(nonce, Aad::from(id.to_string()), rest).map_err(|_| damaged())?;
        // The parser's own error would put the text in the log.
        serde_json::from_slice(plain).map_err(|_| damaged())
    }
}

fn random<const N: usize>() -> anyhow::Result<[u8; N]> {
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).map_err(|_| anyhow!("the system gives no random numbers"))?;
    Ok(bytes)
}

/// What [`Key::name_for`] gives, as a number: one is held for everyone who has asked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Name(u128);

impl Name {
    pub(super) fn read(text: &str) -> Option<Self> {
        u128::from_str_radix(text, 16).ok().map(Self).filter(|name| name.to_string() == text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

impl fmt::Display for Person {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
