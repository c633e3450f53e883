//! Keeps the operator's calibration in the state folder. It is a plain file outside the databases, so
//! that `footnote calibrate` can write it while a bot holds their locks.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Context;
use arc_swap::ArcSwap;
use serde::{Deserialize, Serialize};

use super::{Core, Engine};
use crate::confidence::{Calibration, Decider, Lineup};
use crate::config::Settings;
use crate::document::encoding;
use crate::models::Models;

pub(super) struct Calibrations {
    file: PathBuf,
    decider: ArcSwap<Decider>,
}

/// The operator's calibration and the one before it, as processes share them.
#[derive(Serialize, Deserialize)]
pub(crate) struct CalibrationFiles {
    current: Calibration,
    previous: Option<Calibration>,
}

impl CalibrationFiles {
    pub(crate) fn differ_only_in_threshold(&self) -> bool {
        self.previous.as_ref().is_some_and(|previous| previous.calibrators == self.current.calibrators)
    }
}

impl Calibrations {
    pub(super) fn open(settings: &Settings, collection: &str, models: &Models) -> anyhow::Result<Self> {
        let file = settings.state().join("calibrations").join(format!("{collection}.json"));
        let lineup = Lineup {
            embedder: models.embedding.embedder.name(),
            reranker: models.reranker.as_ref().map(|model| model.name()),
            entailment: models.entailment.as_ref().map(|model| model.name()),
            llm: models.llm.as_ref().map(|model| model.name()),
            ..Lineup::default()
        };
        Ok(Self { decider: ArcSwap::from_pointee(Decider::new(settings, lineup, &read(&file)?)?), file })
    }

    fn previous(&self) -> PathBuf {
        self.file.with_extension("previous.json")
    }
}

impl Engine {
    pub(crate) fn decider(&self) -> Arc<Decider> {
        self.0.decider()
    }

    /// The operator's own. It is empty until one is adopted.
    pub(crate) fn calibration(&self) -> anyhow::Result<Calibration> {
        read(&self.0.calibrations.file)
    }

    /// Stores it and decides by it from now on. The one before is kept for [`Self::undo_calibration`].
    pub(crate) fn adopt_calibration(&self, calibration: &Calibration) -> anyhow::Result<()> {
        let calibrations = &self.0.calibrations;
        write_calibration(&calibrations.previous(), &self.calibration()?)?;
        write_calibration(&calibrations.file, calibration)?;
        self.0.reread_calibration()
    }

    /// Goes back one step. `false` if there is none.
    pub(crate) fn undo_calibration(&self) -> anyhow::Result<bool> {
        let calibrations = &self.0.calibrations;
        match std::fs::rename(calibrations.previous(), &calibrations.file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            renamed => renamed
                .map_err(Into::into)
                .and_then(|()| self.note_calibration_changed(SystemTime::now()))
                .map(|()| true),
        }
    }

    /// With the time of their last change. `None` if the operator has never had one.
    pub(crate) fn calibration_files(&self) -> anyhow::Result<Option<(SystemTime, CalibrationFiles)>> {
        let calibrations = &self.0.calibrations;
        let Ok(file) = calibrations.file.metadata() else { return Ok(None) };
        let previous =
            calibrations.previous().exists().then(|| read(&calibrations.previous())).transpose()?;
        Ok(Some((file.modified()?, CalibrationFiles { current: self.calibration()?, previous })))
    }

    pub(crate) fn replace_calibration_files(
        &self,
        changed: SystemTime,
        files: &CalibrationFiles,
    ) -> anyhow::Result<()> {
        let calibrations = &self.0.calibrations;
        match &files.previous {
            Some(previous) => write_calibration(&calibrations.previous(), previous)?,
            None => drop(std::fs::remove_file(calibrations.previous())),
        }
        write_calibration(&calibrations.file, &files.current)?;
        self.note_calibration_changed(changed)
    }

    pub(crate) fn reread_calibration(&self) -> anyhow::Result<()> {
        self.0.reread_calibration()
    }

    /// The file's time tells processes whose calibration is the latest.
    fn note_calibration_changed(&self, time: SystemTime) -> anyhow::Result<()> {
        std::fs::File::options().write(true).open(&self.0.calibrations.file)?.set_modified(time)?;
        self.reread_calibration()
    }
}

impl Core {
    pub(super) fn decider(&self) -> Arc<Decider> {
        self.calibrations.decider.load_full()
    }

    pub(super) fn reread_calibration(&self) -> anyhow::Result<()> {
        let decider =
            Decider::new(&self.settings, self.decider().lineup.clone(), &read(&self.calibrations.file)?)?;
        self.calibrations.decider.store(Arc::new(decider));
        Ok(())
    }
}

fn read(file: &Path) -> anyhow::Result<Calibration> {
    let parsed = match std::fs::read(file) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(Calibration::default());
        }
        bytes => {
            bytes.map_err(Into::into).and_then(|bytes| Calibration::from_json(&encoding::decode(&bytes)?))
        }
    };
    parsed.with_context(|| {
        format!("the calibration {} can't be used; move it away to use the shipped one", file.display())
    })
}

/// A crash leaves the old file or the new one.
pub(crate) fn write_calibration(file: &Path, calibration: &Calibration) -> anyhow::Result<()> {
    let write = || -> anyhow::Result<()> {
        let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        let unfinished = file.with_extension("part");
        let mut written = std::fs::File::create(&unfinished)?;
        writeln!(written, "{}", serde_json::to_string_pretty(calibration)?)?;
        written.sync_all()?;
        Ok(std::fs::rename(unfinished, file)?)
    };
    write().with_context(|| format!("the calibration can't be written to {}", file.display()))
}
