//! Named figures, each with a 95% interval.

use serde::ser::{Serialize, SerializeMap, Serializer};

const RESAMPLES: usize = 200;
const LEADING: usize = 11;
const Z_95: f64 = 1.96;

/// In JSON each figure is a plain number, or null where nothing could be counted, with `intervals` beside them.
pub(crate) struct Figures {
    pub cases: usize,
    pub counts: Vec<(&'static str, usize)>,
    pub figures: Vec<Figure>,
}

pub(crate) struct Figure {
    pub name: &'static str,
    pub value: Option<f64>,
    pub interval: Option<[f64; 2]>,
}

impl Figures {
    /// As many as fit side by side in a terminal.
    pub(crate) fn leading(&self) -> impl Iterator<Item = &Figure> {
        self.figures.iter().take(LEADING)
    }
}

impl Figure {
    /// How many of `trials` are true, with Wilson's interval.
    pub(super) fn rate(name: &'static str, trials: impl Iterator<Item = bool>) -> Self {
        let (part, whole) =
            trials.fold((0, 0), |(part, whole), is_counted| (part + usize::from(is_counted), whole + 1));
        let wilson = || {
            let (part, whole, squared) = (part as f64, whole as f64, Z_95 * Z_95);
            let reach = Z_95 * (part * (whole - part) / whole + squared / 4.0).sqrt();
            [-reach, reach]
                .map(|reach| rounded(((part + squared / 2.0 + reach) / (whole + squared)).max(0.0)))
        };
        Self { name, value: share(part as f64, whole), interval: (whole > 0).then(wilson) }
    }

    /// Any other statistic, with a bootstrap interval that is the same on every run.
    pub(super) fn resampled<T: Copy>(
        name: &'static str,
        cases: &[T],
        statistic: impl Fn(&[T]) -> Option<f64>,
    ) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let mut draw = || cases.iter().map(|_| cases[random.usize(..cases.len())]).collect::<Vec<_>>();
        let mut values: Vec<f64> = (0..RESAMPLES).filter_map(|_| statistic(&draw())).collect();
        values.sort_by(f64::total_cmp);
        let tail = values.len() / 40;
        let interval = values.get(tail).map(|&low| [low, values[values.len() - 1 - tail]]);
        Self { name, value: statistic(cases), interval }
    }
}

pub(super) fn share(part: f64, whole: usize) -> Option<f64> {
    (whole > 0).then(|| rounded(part / whole as f64))
}

/// Through text, which breaks ties as Python's `round` does in the reference scorer.
pub(super) fn rounded(value: f64) -> f64 {
    format!("{value:.3}").parse().unwrap_or(value)
}

impl Serialize for Figures {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("n", &self.cases)?;
        self.counts.iter().try_for_each(|(name, count)| map.serialize_entry(name, count))?;
        self.figures.iter().try_for_each(|figure| map.serialize_entry(figure.name, &figure.value))?;
        let intervals = self.figures.iter().filter_map(|figure| Some((figure.name, figure.interval?)));
        map.serialize_entry("intervals", &intervals.collect::<std::collections::BTreeMap<_, _>>())?;
        map.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_has_wilsons_interval() {
        let figure = Figure::rate("any", (0..10).map(|trial| trial < 8));
        assert_eq!((figure.value, figure.interval), (Some(0.8), Some([0.49, 0.943])));
        assert_eq!(Figure::rate("none", std::iter::empty()).value, None);
    }
}
