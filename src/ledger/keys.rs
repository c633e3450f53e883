//! The folder of keys, which processes share. It is outside the database and its backups, so destroying
//! someone's key erases them from all of those. Its functions block.

use std::collections::{BTreeMap, HashSet};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, ensure};

use super::cipher::{Key, Name, Person};
use crate::storage::{sync_folder, write_whole};

const LEDGER_KEY_FILE: &str = "ledger.key";
const PEOPLE_FOLDER: &str = "people";
/// An empty file for each pseudonym whose key was destroyed, which tells an erasure from a loss.
const ERASED_FOLDER: &str = "erased";
/// An empty file for each user who has asked to be forgotten, which a restore of an older ledger can't undo.
const FORGOTTEN_FOLDER: &str = "forgotten";

/// Each file's path below the folder, with its bytes.
pub(super) type KeyFiles = Vec<(String, Vec<u8>)>;

pub(super) struct Keys {
    /// Encrypts what belongs to no one person, and names each person's file.
    pub ledger: Key,
    folder: PathBuf,
    /// The file of each pseudonym, or `None` if it has none. Keys are read anew, as another process may destroy one.
    files: Mutex<BTreeMap<Name, Option<Name>>>,
}

/// What a look through the folder found.
pub(super) struct Inventory {
    pub people: HashSet<Person>,
    pub erased: HashSet<Person>,
    pub damaged: Vec<PathBuf>,
}

impl Keys {
    /// `None` if the folder holds no ledger's keys.
    pub(super) fn open(folder: &Path) -> anyhow::Result<Option<Self>> {
        let file = folder.join(LEDGER_KEY_FILE);
        let Some(bytes) = read(&file)? else { return Ok(None) };
        let ledger = key_in(&bytes)
            .with_context(|| format!("the key {} is damaged; restore it from a backup", file.display()))?;
        Ok(Some(Self { ledger, folder: folder.to_owned(), files: Mutex::default() }))
    }

    pub(super) fn create(folder: &Path) -> anyhow::Result<Self> {
        std::fs::create_dir_all(folder.join(PEOPLE_FOLDER)).with_context(|| {
            format!("the folder for keys, {}, can't be created; check `privacy.keys`", folder.display())
        })?;
        let ledger = create(&folder.join(LEDGER_KEY_FILE))?;
        Ok(Self { ledger, folder: folder.to_owned(), files: Mutex::default() })
    }

    /// The ledger stores it, to tell whether a folder of keys is its own.
    pub(super) fn check(&self) -> String {
        self.ledger.name_for("key-check").to_string()
    }

    /// A volume that is not mounted would look like everyone having no key.
    pub(super) fn require_folder(&self) -> anyhow::Result<()> {
        ensure!(
            self.folder.join(LEDGER_KEY_FILE).exists(),
            "the keys in {} are gone; put that folder back",
            self.folder.display()
        );
        Ok(())
    }

    /// Of their key's file.
    pub(super) fn name_of(&self, user: u64) -> Name {
        self.ledger.name_for(&user.to_string())
    }

    /// The user's pseudonym, if they have a key.
    pub(super) fn find(&self, user: u64) -> anyhow::Result<Option<Person>> {
        self.require_folder()?;
        Ok(self.read(self.name_of(user))?.map(|key| key.person()))
    }

    /// The file's time becomes that of the latest exchange that needs the key, which is `needed_for` or later.
    pub(super) fn find_or_create(&self, user: u64, needed_for: SystemTime) -> anyhow::Result<Person> {
        let (name, path, is_new) =
            (self.name_of(user), self.path(self.name_of(user)), self.find(user)?.is_none());
        if is_new {
            if path.exists() {
                std::fs::rename(&path, path.with_extension("damaged"))?;
            }
            std::fs::create_dir_all(self.folder.join(PEOPLE_FOLDER))?;
            create(&path)?;
        }
        if is_new || path.metadata()?.modified()? < needed_for {
            std::fs::File::options().write(true).open(&path)?.set_modified(needed_for)?;
        }
        let key = self.read(name)?.context("a key was destroyed while it was made")?;
        self.files().insert(key.pseudonym(), Some(name));
        Ok(key.person())
    }

    /// By any ledger that has used the folder, which may be a later one than this.
    pub(super) fn last_needed(&self, person: &Person) -> anyhow::Result<Option<SystemTime>> {
        self.locate(person)?.map(|(name, _)| Ok(self.path(name).metadata()?.modified()?)).transpose()
    }

    pub(super) fn of(&self, person: &Person) -> anyhow::Result<Option<Key>> {
        Ok(self.locate(person)?.map(|(_, key)| key))
    }

    /// Puts the erasure on record first.
    pub(super) fn destroy(&self, person: &Person) -> anyhow::Result<()> {
        let Some((name, key)) = self.locate(person)? else { return Ok(()) };
        std::fs::create_dir_all(self.folder.join(ERASED_FOLDER))?;
        write_whole(&self.folder.join(ERASED_FOLDER).join(key.pseudonym().to_string()), &[])?;
        let mut file = std::fs::OpenOptions::new().write(true).open(self.path(name))?;
        file.write_all(&[0; 32])?;
        file.sync_all()?;
        drop(file);
        std::fs::remove_file(self.path(name))?;
        self.files().remove(&key.pseudonym());
        Ok(sync_folder(&self.folder.join(PEOPLE_FOLDER))?)
    }

    pub(super) fn note_forgotten(&self, user: u64) -> anyhow::Result<()> {
        let folder = self.folder.join(FORGOTTEN_FOLDER);
        std::fs::create_dir_all(&folder)?;
        Ok(write_whole(&folder.join(self.name_of(user).to_string()), &[])?)
    }

    pub(super) fn forgotten_at(&self, user: u64) -> Option<SystemTime> {
        self.folder
            .join(FORGOTTEN_FOLDER)
            .join(self.name_of(user).to_string())
            .metadata()
            .ok()?
            .modified()
            .ok()
    }

    /// What is left of a damaged key may still be most of it.
    pub(super) fn destroy_damaged(&self, user: u64) -> anyhow::Result<()> {
        let path = self.path(self.name_of(user));
        for path in [path.with_extension("damaged"), path].into_iter().filter(|path| path.exists()) {
            std::fs::remove_file(path)?;
        }
        Ok(())
    }

    pub(super) fn inventory(&self) -> anyhow::Result<Inventory> {
        let (mut files, mut damaged) = (BTreeMap::new(), Vec::new());
        for name in self.names(PEOPLE_FOLDER, ".key")? {
            match read(&self.path(name)).map(|bytes| bytes.map(|bytes| (key_in(&bytes), bytes))) {
                Ok(Some((Some(key), _))) => drop(files.insert(key.pseudonym(), Some(name))),
                // It was destroyed just now, or a crash came between its overwriting and its deletion.
                Ok(None) => {}
                Ok(Some((None, bytes))) if bytes == [0; 32] => {}
                _ => damaged.push(self.path(name)),
            }
        }
        let as_person = |name: &Name| Person(name.to_string());
        let people = files.keys().map(as_person).collect();
        let mut known = self.files();
        known.retain(|pseudonym, file| file.is_none() && !files.contains_key(pseudonym));
        known.extend(files);
        Ok(Inventory {
            people,
            erased: self.names(ERASED_FOLDER, "")?.iter().map(as_person).collect(),
            damaged,
        })
    }

    /// Whatever an older erasure concerned has expired since.
    pub(super) fn drop_erasures_before(&self, cutoff: SystemTime) -> anyhow::Result<()> {
        for name in self.names(ERASED_FOLDER, "")? {
            let path = self.folder.join(ERASED_FOLDER).join(name.to_string());
            if path.metadata().and_then(|file| file.modified()).is_ok_and(|time| time < cutoff) {
                std::fs::remove_file(path).ok();
            }
        }
        Ok(())
    }

    /// The ledger's own comes last, as it marks a whole folder.
    pub(super) fn export(&self) -> anyhow::Result<KeyFiles> {
        let mut files = KeyFiles::new();
        for name in self.names(PEOPLE_FOLDER, ".key")? {
            files.extend(self.read(name)?.map(|key| (format!("{PEOPLE_FOLDER}/{name}.key"), key.0.to_vec())));
        }
        files.push((LEDGER_KEY_FILE.to_owned(), self.ledger.0.to_vec()));
        Ok(files)
    }

    /// Writes what [`Self::export`] gave.
    pub(super) fn restore(folder: &Path, files: &KeyFiles) -> anyhow::Result<()> {
        for (file, key) in files {
            let person = file
                .strip_prefix(PEOPLE_FOLDER)
                .and_then(|rest| Name::read(rest.strip_prefix('/')?.strip_suffix(".key")?));
            ensure!(
                (file == LEDGER_KEY_FILE || person.is_some()) && key_in(key).is_some(),
                "{file:?} in it is no key"
            );
            std::fs::create_dir_all(folder.join(PEOPLE_FOLDER))?;
            write_whole(&folder.join(file), key)?;
        }
        Ok(())
    }

    fn locate(&self, person: &Person) -> anyhow::Result<Option<(Name, Key)>> {
        self.require_folder()?;
        let Some(pseudonym) = Name::read(&person.0) else { return Ok(None) };
        // Another process may have made the key. It did so before any record named it, so one look settles that.
        if !self.files().contains_key(&pseudonym) {
            self.inventory()?;
        }
        let Some(name) = *self.files().entry(pseudonym).or_default() else { return Ok(None) };
        Ok(self.read(name)?.filter(|key| key.pseudonym() == pseudonym).map(|key| (name, key)))
    }

    fn read(&self, name: Name) -> anyhow::Result<Option<Key>> {
        Ok(read(&self.path(name))?.and_then(|bytes| key_in(&bytes)))
    }

    fn names(&self, folder: &str, ending: &str) -> anyhow::Result<Vec<Name>> {
        let files = match std::fs::read_dir(self.folder.join(folder)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            files => {
                files.with_context(|| format!("the keys in {} can't be listed", self.folder.display()))?
            }
        };
        let files = files.map(|file| Ok(file?.file_name())).collect::<std::io::Result<Vec<_>>>()?;
        Ok(files.iter().filter_map(|file| Name::read(file.to_str()?.strip_suffix(ending)?)).collect())
    }

    fn path(&self, name: Name) -> PathBuf {
        self.folder.join(PEOPLE_FOLDER).join(format!("{name}.key"))
    }

    fn files(&self) -> MutexGuard<'_, BTreeMap<Name, Option<Name>>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn read(path: &Path) -> anyhow::Result<Option<Vec<u8>>> {
    match std::fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => bytes.map(Some).with_context(|| format!("{} can't be read", path.display())),
    }
}

fn key_in(bytes: &[u8]) -> Option<Key> {
    bytes.try_into().ok().filter(|key| *key != [0; 32]).map(Key)
}

fn create(path: &Path) -> anyhow::Result<Key> {
    let key = Key::generate()?;
    write_whole(path, &key.0).with_context(|| format!("{} can't be written", path.display()))?;
    Ok(key)
}
