//! A report as one self-contained page.

use minijinja::{Environment, Value, context};

use super::report::Task;
use super::scoring::{Bet, binned, shown_and_right};
use super::{Backtested, Figures, Mistake, Rate, Report};

pub(crate) fn page(report: &Report) -> anyhow::Result<String> {
    let sections = report
        .all()
        .flat_map(|set| set.tasks.iter().map(|(name, task)| section(format!("{}: {name}", set.name), task)));
    render(context! { title => "Footnote evaluation", sections => sections.collect::<Vec<_>>() })
}

/// `summary` is its findings in words, a paragraph each.
pub(crate) fn backtest_page(backtested: &Backtested, summary: &[String]) -> anyhow::Result<String> {
    let row = |kind, right: &Rate| context! { kind, cases => right.of, cells => [right] };
    let levels = backtested.levels.iter().map(|at| row(Value::from_serialize(at.level), &at.right));
    let mistake = |Mistake { question, url, reply, confidence, reason, .. }: &Mistake| {
        context! { input => question, id => url.as_deref().unwrap_or_default(), confidence, reply, fault => reason }
    };
    let section = context! {
        title => "Answers by level",
        columns => ["right"],
        rows => std::iter::once(row("all".into(), &backtested.right)).chain(levels).collect::<Vec<_>>(),
        worst => backtested.worst.iter().map(mistake).collect::<Vec<_>>(),
        ..charts(&backtested.bets, Some(backtested.answered.of))
    };
    render(context! { title => "Footnote backtest", summary, sections => [section] })
}

fn render(values: Value) -> anyhow::Result<String> {
    let mut templates = Environment::new();
    // The extension turns escaping on.
    templates.add_template("report.html", include_str!("../../data/report.html"))?;
    Ok(templates.get_template("report.html")?.render(values)?)
}

fn section(title: String, task: &Task) -> Value {
    let kinds = task.kinds.iter().map(|(kind, figures)| row(kind, figures));
    context! {
        title,
        columns => task.figures.figures.iter().map(|figure| figure.name).collect::<Vec<_>>(),
        rows => std::iter::once(row("all", &task.figures)).chain(kinds).collect::<Vec<_>>(),
        worst => task.worst,
        ..charts(&task.bets, task.answerable)
    }
}

fn charts(bets: &[Bet], answerable: Option<usize>) -> Value {
    let bin = |bets: &Vec<(f64, bool)>| {
        let mean = |total: f64| total / bets.len() as f64;
        context! {
            stated => mean(bets.iter().map(|bet| bet.0).sum()),
            right => mean(bets.iter().map(|bet| f64::from(bet.1)).sum()),
            cases => bets.len(),
        }
    };
    let curve = answerable.filter(|&answerable| answerable > 0).map(|answerable| {
        let point =
            |(shown, right): (usize, usize)| [right as f64 / answerable as f64, right as f64 / shown as f64];
        shown_and_right(bets).into_iter().map(point).collect::<Vec<_>>()
    });
    context! { bins => binned(bets).iter().filter(|bets| !bets.is_empty()).map(bin).collect::<Vec<_>>(), curve }
}

fn row(kind: &str, figures: &Figures) -> Value {
    let cells =
        figures.figures.iter().map(|figure| context! { value => figure.value, interval => figure.interval });
    context! { kind, cases => figures.cases, cells => cells.collect::<Vec<_>>() }
}
