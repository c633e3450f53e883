//! Runs labelled sets through the engine, scores them, and fits calibrations to them.

mod batch;
mod calibrate;
mod figures;
mod html;
mod predictions;
mod report;
mod run;
mod scoring;
mod set;
mod sweep;

pub(crate) use batch::Batch;
pub(crate) use calibrate::{Calibrated, Fitting, calibrate};
pub(crate) use figures::Figures;
pub(crate) use html::page;
pub(crate) use report::{Report, Scored};
pub(crate) use run::Run;
pub(crate) use set::Set;
pub(crate) use sweep::{Row, Sweep};
