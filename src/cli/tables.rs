//! Evaluations and calibrations as tables for a terminal.

use crate::eval::{Calibrated, Figures, Report, Row, Scored, Sweep};

const INPUT_CHARS: usize = 200;

pub(super) fn report(report: &Report) -> String {
    report.all().flat_map(scored).collect::<Vec<_>>().join("\n\n")
}

fn scored(set: &Scored) -> Vec<String> {
    let mut parts = Vec::new();
    for (name, task) in set.tasks.iter().rev() {
        let overall = task.figures.figures.iter().filter(|figure| figure.value.is_some()).map(|figure| {
            let interval = figure.interval.map(|[low, high]| format!("{low:.2} to {high:.2}"));
            vec![figure.name.to_owned(), number(figure.value), interval.unwrap_or_default()]
        });
        parts.push(format!(
            "{}: {} {name}\n{}",
            set.name,
            task.figures.cases,
            table(["figure", "value", "95% interval"], overall)
        ));
        if let Some((_, count @ 1..)) = task.figures.counts.iter().find(|(name, _)| *name == "ungraded_n") {
            parts.push(format!("  The judge gave no grade to {count} answers, which count as not right."));
        }
        if task.kinds.len() > 1 {
            parts.push(side_by_side(
                "kind",
                task.kinds.iter().map(|(kind, figures)| (kind.clone(), figures)).collect(),
            ));
        }
        let worst = task.worst.iter().map(|failure| {
            let confidence =
                failure.confidence.map(|confidence| format!(" at {confidence:.2}")).unwrap_or_default();
            format!(
                "\n  {}{confidence}: {}\n    {}",
                failure.id,
                failure.input.replace('\n', " ").chars().take(INPUT_CHARS).collect::<String>(),
                failure.fault.replace('\n', " ")
            )
        });
        parts.extend(
            (!task.worst.is_empty()).then(|| format!("  Worst failures:{}", worst.collect::<String>())),
        );
    }
    parts.extend(set.sweep.iter().flat_map(sweep));
    parts
}

fn sweep(sweep: &Sweep) -> Vec<String> {
    let aggregation =
        |row: &Row| row.aggregation.map(|by| format!("{by:?}").to_lowercase()).unwrap_or_default();
    let scores = |row: &Row| {
        vec![row.threshold.to_string(), number(row.precision), number(row.recall), number(Some(row.f1))]
    };
    let mut parts = Vec::new();
    if let Some(best) = &sweep.best_for_answers {
        let rows = table(["threshold", "precision", "recall", "f1"], sweep.answers.iter().map(scores));
        parts.push(format!(
            "Answers by threshold\n{rows}\nBest for {}: threshold = {} (f1 {:.3})",
            sweep.embedder, best.threshold, best.f1
        ));
    }
    if let Some(best) = &sweep.best_for_claims {
        let cells = |row: &Row| {
            let cost =
                [row.latency_ms.map(|time| format!("{time:.1}")), row.memory_mb.map(|size| size.to_string())];
            [
                vec![row.top_k.unwrap_or_default().to_string(), aggregation(row)],
                scores(row),
                cost.map(|cell| cell.unwrap_or("-".to_owned())).into(),
            ]
            .concat()
        };
        let columns =
            ["k", "aggregation", "threshold", "precision", "recall", "f1", "latency ms", "memory MB"];
        for (by, rows) in [
            ("threshold", &sweep.thresholds),
            ("k, each at its best", &sweep.top_k),
            ("aggregation, each at its best", &sweep.aggregations),
        ] {
            parts.push(format!(
                "Supported claims under the similarity rule, by {by}\n{}",
                table(columns, rows.iter().map(cells))
            ));
        }
        parts.push(format!(
            "Best for {}: [grounding] threshold = {}, top_k = {}, aggregation = \"{}\" (f1 {:.3} on the cases that chose it)",
            sweep.embedder, best.threshold, best.top_k.unwrap_or_default(), aggregation(best), best.f1
        ));
    }
    parts
}

pub(super) fn calibrated(calibrated: &Calibrated) -> String {
    let mut parts = Vec::new();
    for (before, after) in calibrated.before.all().zip(calibrated.after.all()) {
        for ((name, old), new) in before.tasks.iter().zip(after.tasks.values()).rev() {
            let rows = vec![
                ("before".to_owned(), &old.figures),
                ("after, cross-validated".to_owned(), &new.figures),
            ];
            parts.push(format!("{}: {name}\n{}", before.name, side_by_side("", rows)));
        }
    }
    let outcomes = calibrated.scales.iter().map(|scale| {
        let outcome = if scale.adopted {
            "the new fit is better, and is kept"
        } else {
            "the new fit is no better, so the old one stays"
        };
        format!(
            "{:?}, {} cases: Brier score {:.3} before and {:.3} after; {outcome}.",
            scale.purpose, scale.cases, scale.brier_before, scale.brier_after
        )
    });
    let threshold = calibrated.threshold.map(|threshold| format!("The threshold is now {threshold}."));
    let notes = calibrated.notes.iter().map(|note| format!("Note: {note}."));
    parts.push(outcomes.chain(threshold).chain(notes).collect::<Vec<_>>().join("\n"));
    parts.join("\n\n")
}

fn side_by_side(corner: &str, rows: Vec<(String, &Figures)>) -> String {
    let names = rows.iter().take(1).flat_map(|(_, figures)| figures.leading().map(|figure| figure.name));
    let cells = rows.iter().map(|(label, figures)| {
        [label.clone(), figures.cases.to_string()]
            .into_iter()
            .chain(figures.leading().map(|figure| number(figure.value)))
            .collect()
    });
    table([corner, "n"].into_iter().chain(names.map(|name| name as &str)), cells)
}

fn table<'a>(header: impl IntoIterator<Item = &'a str>, rows: impl Iterator<Item = Vec<String>>) -> String {
    let lines: Vec<Vec<String>> =
        std::iter::once(header.into_iter().map(str::to_owned).collect()).chain(rows).collect();
    let width = |column: usize| lines.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
    let line = |cells: &Vec<String>| {
        let padded = cells.iter().enumerate().map(|(column, cell)| format!("  {cell:0$}", width(column)));
        padded.collect::<String>().trim_end().to_owned()
    };
    lines.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn number(value: Option<f64>) -> String {
    value.map_or("-".to_owned(), |value| format!("{value:.3}"))
}
