//! Runs labelled sets through the engine, scores them, and fits calibrations to them.

mod backtest;
mod batch;
mod calibrate;
mod figures;
mod html;
mod judge;
mod matching;
mod predictions;
mod report;
mod run;
mod scoring;
mod set;
mod sweep;
mod threads;

pub(crate) use backtest::{Backtested, Case, MOST_CALLS, Mistake, Rate, Replayer, Trial, USUAL_CALLS};
pub(crate) use batch::Batch;
pub(crate) use calibrate::{Calibrated, Fitting, calibrate, fit_signals, write_signals};
pub(crate) use figures::Figures;
pub(crate) use html::{backtest_page, page};
pub(crate) use judge::Judge;
pub(crate) use report::{Report, Scored};
pub(crate) use run::{Harness, Run};
pub(crate) use set::Set;
pub(crate) use sweep::{Row, Sweep};
