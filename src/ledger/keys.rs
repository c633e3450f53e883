//! The keys, one file each, outside the database: sled keeps deleted bytes, so erasing someone
//! means destroying their key.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use anyhow::{Context, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::rand::{SecureRandom, SystemRandom};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Id;
use crate::storage::{sync_folder, write_whole};

const LEDGER_KEY_FILE: &str = "ledger.key";
const PEOPLE_FOLDER: &str = "people";

/// A pseudonym. It is derived from the person's key, so without that key it leads to nobody.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Person(String);

/// Encrypted JSON: in Base64, the nonce, then the ChaCha20-Poly1305 ciphertext.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Sealed(String);

#[derive(Clone, Copy)]
pub(super) struct Key([u8; 32]);

impl Key {
    fn read(path: &Path) -> anyhow::Result<Self> {
        let bytes = std::fs::read(path).with_context(|| format!("{} can't be read", path.display()))?;
        let damaged = |_| anyhow!("the key {} is damaged; restore it from a backup", path.display());
        bytes.try_into().map(Self).map_err(damaged)
    }

    fn create(path: &Path) -> anyhow::Result<Self> {
        let key = Self(random()?);
        write_whole(path, &key.0).with_context(|| format!("{} can't be written", path.display()))?;
        Ok(key)
    }

    /// A name that only the key's holder can work out from `text`.
    pub(super) fn name_for(&self, text: &str) -> Name {
        let (key, mut name) = (blake3::derive_key("footnote ledger names", &self.0), [0; 16]);
        name.copy_from_slice(&blake3::keyed_hash(&key, text.as_bytes()).as_bytes()[..16]);
        Name(u128::from_be_bytes(name))
    }

    fn pseudonym(&self) -> Name {
        self.name_for("person")
    }

    fn person(&self) -> Person {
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

pub(super) struct Keys {
    /// Encrypts what belongs to no one person, and names each person's file.
    pub ledger: Key,
    people_folder: PathBuf,
    /// By pseudonym, with the name of the key's file.
    people: RwLock<BTreeMap<Name, (Key, Name)>>,
}

/// What [`Key::name_for`] gives, as a number: one is held for everyone who has asked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Name(u128);

impl Name {
    fn read(text: &str) -> Option<Self> {
        u128::from_str_radix(text, 16).ok().map(Self).filter(|name| name.to_string() == text)
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

impl Keys {
    pub(super) fn exist_in(folder: &Path) -> bool {
        folder.join(LEDGER_KEY_FILE).exists()
    }

    pub(super) fn open(folder: &Path) -> anyhow::Result<Self> {
        let (ledger_file, people_folder) = (folder.join(LEDGER_KEY_FILE), folder.join(PEOPLE_FOLDER));
        std::fs::create_dir_all(&people_folder).with_context(|| {
            format!("the folder for keys, {}, can't be created; check `privacy.keys`", folder.display())
        })?;
        let ledger = if ledger_file.exists() { Key::read(&ledger_file) } else { Key::create(&ledger_file) }?;
        let mut people = BTreeMap::new();
        for file in std::fs::read_dir(&people_folder)? {
            let path = file?.path();
            let name = path.file_name().and_then(|name| Name::read(name.to_str()?.strip_suffix(".key")?));
            if let Some(name) = name {
                match Key::read(&path)? {
                    // A crash came between its overwriting and its deletion.
                    key if key.0 == [0; 32] => std::fs::remove_file(&path)?,
                    key => drop(people.insert(key.pseudonym(), (key, name))),
                }
            }
        }
        Ok(Self { ledger, people_folder, people: RwLock::new(people) })
    }

    /// Each key under its file's path in the folder. The ledger's own comes last, as it marks a whole folder.
    pub(super) fn files(&self) -> Vec<(String, Vec<u8>)> {
        let people = self.people.read().unwrap_or_else(PoisonError::into_inner);
        let named = |(key, name): &(Key, Name)| (format!("{PEOPLE_FOLDER}/{name}.key"), key.0.to_vec());
        people.values().map(named).chain([(LEDGER_KEY_FILE.to_owned(), self.ledger.0.to_vec())]).collect()
    }

    /// Writes what [`Self::files`] gave.
    pub(super) fn restore(folder: &Path, files: &[(String, Vec<u8>)]) -> anyhow::Result<()> {
        for (file, key) in files {
            let person = file
                .strip_prefix(PEOPLE_FOLDER)
                .and_then(|rest| rest.strip_prefix('/')?.strip_suffix(".key"));
            let is_ours = file == LEDGER_KEY_FILE
                || person.is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_hexdigit()));
            anyhow::ensure!(is_ours && key.len() == size_of::<Key>(), "{file:?} in it is no key");
            std::fs::create_dir_all(folder.join(PEOPLE_FOLDER))?;
            write_whole(&folder.join(file), key)?;
        }
        Ok(())
    }

    fn file_called(&self, name: Name) -> PathBuf {
        self.people_folder.join(format!("{name}.key"))
    }

    /// The user's pseudonym, if they have a key.
    pub(super) fn find(&self, user: u64) -> anyhow::Result<Option<Person>> {
        let file = self.file_called(self.ledger.name_for(&user.to_string()));
        file.exists().then(|| Ok(Key::read(&file)?.person())).transpose()
    }

    pub(super) fn find_or_create(&self, user: u64) -> anyhow::Result<Person> {
        if let Some(person) = self.find(user)? {
            return Ok(person);
        }
        let name = self.ledger.name_for(&user.to_string());
        let key = Key::create(&self.file_called(name))?;
        self.people.write().unwrap_or_else(PoisonError::into_inner).insert(key.pseudonym(), (key, name));
        Ok(key.person())
    }

    pub(super) fn of(&self, person: &Person) -> Option<Key> {
        self.people
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&Name::read(&person.0)?)
            .map(|(key, _)| *key)
    }

    pub(super) fn everyone(&self) -> HashSet<Person> {
        self.people
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .keys()
            .map(|name| Person(name.to_string()))
            .collect()
    }

    pub(super) fn destroy(&self, person: &Person) -> anyhow::Result<()> {
        let mut people = self.people.write().unwrap_or_else(PoisonError::into_inner);
        let Some(&(key, name)) = Name::read(&person.0).and_then(|name| people.get(&name)) else {
            return Ok(());
        };
        let path = &self.file_called(name);
        let mut file = std::fs::OpenOptions::new().write(true).open(path)?;
        file.write_all(&[0; 32])?;
        file.sync_all()?;
        drop(file);
        std::fs::remove_file(path)?;
        people.remove(&key.pseudonym());
        Ok(sync_folder(&self.people_folder)?)
    }
}
