//! A report as one self-contained page.

use minijinja::{Environment, Value, context};

use super::report::Task;
use super::scoring::{binned, shown_and_right};
use super::{Figures, Report};

pub(crate) fn page(report: &Report) -> anyhow::Result<String> {
    let mut templates = Environment::new();
    // The extension turns escaping on.
    templates.add_template("report.html", include_str!("../../data/report.html"))?;
    let sections = report
        .all()
        .flat_map(|set| set.tasks.iter().map(|(name, task)| section(format!("{}: {name}", set.name), task)));
    Ok(templates
        .get_template("report.html")?
        .render(context! { sections => sections.collect::<Vec<_>>() })?)
}

fn section(title: String, task: &Task) -> Value {
    let bin = |bets: &Vec<(f64, bool)>| {
        let mean = |total: f64| total / bets.len() as f64;
        context! {
            stated => mean(bets.iter().map(|bet| bet.0).sum()),
            right => mean(bets.iter().map(|bet| f64::from(bet.1)).sum()),
            cases => bets.len(),
        }
    };
    let curve = task.answerable.filter(|&answerable| answerable > 0).map(|answerable| {
        let point =
            |(shown, right): (usize, usize)| [right as f64 / answerable as f64, right as f64 / shown as f64];
        shown_and_right(&task.bets).into_iter().map(point).collect::<Vec<_>>()
    });
    let kinds = task.kinds.iter().map(|(kind, figures)| row(kind, figures));
    context! {
        title,
        columns => task.figures.figures.iter().map(|figure| figure.name).collect::<Vec<_>>(),
        rows => std::iter::once(row("all", &task.figures)).chain(kinds).collect::<Vec<_>>(),
        bins => binned(&task.bets).iter().filter(|bets| !bets.is_empty()).map(bin).collect::<Vec<_>>(),
        curve,
        worst => task.worst,
    }
}

fn row(kind: &str, figures: &Figures) -> Value {
    let cells =
        figures.figures.iter().map(|figure| context! { value => figure.value, interval => figure.interval });
    context! { kind, cases => figures.cases, cells => cells.collect::<Vec<_>>() }
}
