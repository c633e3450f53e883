//! The signals and verdicts that a calibrator is fitted on, as a file that holds no text.
//!
//! It is JSON Lines. An object opens each group of samples, and each array after it is one sample: its
//! case, its class, and its signals in the order that the object names them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Calibration, Calibrator, Example, Lineup, Purpose, Signals};

/// One set's samples for one purpose.
#[derive(Debug, PartialEq)]
pub(crate) struct Samples {
    pub set: String,
    pub purpose: Purpose,
    pub models: Lineup,
    pub samples: Vec<Sample>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Sample {
    /// Its position in the set's file.
    pub case: usize,
    pub class: usize,
    pub signals: Signals,
}

#[derive(Serialize, Deserialize)]
struct Header {
    set: String,
    purpose: Purpose,
    models: Lineup,
    signals: Vec<String>,
}

impl Samples {
    pub(crate) fn to_lines(&self) -> Vec<Value> {
        let names: BTreeSet<&String> = self.samples.iter().flat_map(|sample| sample.signals.keys()).collect();
        let row = |sample: &Sample| {
            let values = names.iter().map(|name| json!(sample.signals.get(*name)));
            [json!(sample.case), json!(sample.class)].into_iter().chain(values).collect()
        };
        let header = Header {
            set: self.set.clone(),
            purpose: self.purpose,
            models: self.models.relevant_to(self.purpose),
            signals: names.iter().map(ToString::to_string).collect(),
        };
        [json!(header)].into_iter().chain(self.samples.iter().map(row)).collect()
    }
}

/// Takes a file in, line by line.
#[derive(Default)]
pub(crate) struct Reader {
    pub groups: Vec<Samples>,
    names: Vec<String>,
}

impl Reader {
    pub(crate) fn read(&mut self, line: Value) -> anyhow::Result<()> {
        let Value::Array(row) = line else {
            let Header { set, purpose, models, signals } = serde_json::from_value(line)?;
            self.groups.push(Samples { set, purpose, models, samples: Vec::new() });
            self.names = signals;
            return Ok(());
        };
        let group = self.groups.last_mut().context("no line before it names its set and its signals")?;
        ensure!(
            row.len() == self.names.len() + 2,
            "it has {} values, and {} are expected",
            row.len(),
            self.names.len() + 2
        );
        let (case, class) = (usize::deserialize(&row[0])?, usize::deserialize(&row[1])?);
        ensure!(class < group.purpose.classes(), "there is no class {class}");
        let mut signals = Signals::new();
        for (name, value) in self.names.iter().zip(&row[2..]) {
            signals.extend(Option::<f64>::deserialize(value)?.map(|value| (name.clone(), value)));
        }
        group.samples.push(Sample { case, class, signals });
        Ok(())
    }
}

/// Every set counts the same, so that a large one of another kind does not drown the rest.
pub(crate) fn weighed_by_set<'a>(sets: &[&'a Samples]) -> Vec<Example<'a>> {
    let total: usize = sets.iter().map(|set| set.samples.len()).sum();
    let mut examples = Vec::new();
    for set in sets {
        let weight = total as f64 / (sets.len() * set.samples.len()) as f64;
        let example = |sample: &'a Sample| Example {
            case: sample.case,
            signals: &sample.signals,
            class: sample.class,
            weight,
        };
        examples.extend(set.samples.iter().map(example));
    }
    examples
}

/// Fits a calibrator from nothing for each purpose that has samples.
pub(crate) fn fit(groups: &[Samples]) -> anyhow::Result<Calibration> {
    let mut by_purpose = BTreeMap::<Purpose, Vec<&Samples>>::new();
    for group in groups.iter().filter(|group| !group.samples.is_empty()) {
        by_purpose.entry(group.purpose).or_default().push(group);
    }
    ensure!(!by_purpose.is_empty(), "there are no samples");
    let mut calibration = Calibration::default();
    for (purpose, sets) in by_purpose {
        let models = &sets[0].models;
        ensure!(sets.iter().all(|set| set.models == *models), "the sets were run with different models");
        let names = sets.iter().map(|set| set.set.clone()).collect();
        let calibrator =
            Calibrator::unfitted(purpose).refitted(purpose, models, &weighed_by_set(&sets), names);
        calibration.calibrators.insert(purpose, calibrator);
    }
    Ok(calibration)
}
