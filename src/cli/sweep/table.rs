//! The table's cells: those that say which run a row is, and those that it measured.

use toml::Value;

use super::{Plan, Study};
use crate::{
    Summary,
    output::{as_text, quoted},
    scenario::Seed,
    state::table::Cell,
};

impl Study {
    pub fn columns(&self) -> Vec<String> {
        let keys = self.plan.axes.iter().filter(|axis| !axis.is_seed()).map(|axis| axis.key.to_string());
        let labels = ["run".to_owned()].into_iter().chain(keys).chain(["seed", "species"].map(str::to_owned));
        labels.chain(self.gauge.measures.iter().map(|measure| measure.name.clone())).collect()
    }

    /// The rest of a run's row, after [`Plan::labels`].
    pub fn measures(&self, summary: &Summary) -> impl Iterator<Item = Cell<'_>> {
        let cells = self.gauge.measures.iter().map(|own| own.cell(summary.measures.get(&own.name).copied().flatten()));
        [Cell::Text(&self.species)].into_iter().chain(cells)
    }
}

impl Plan {
    /// The start of a run's row: its number, its values and its seed.
    pub fn labels(&self, run: u64) -> impl Iterator<Item = Value> {
        let values = self.values(run).filter(|(axis, _)| !axis.is_seed()).map(|(_, value)| value.clone());
        let seed = match self.seed(run) {
            Seed::Number(number) => number.into(),
            Seed::Word(word) => word.into(),
        };
        [Value::Integer(run as i64)].into_iter().chain(values).chain([seed])
    }
}

pub(super) fn header(study: &Study) -> String {
    study.columns().iter().map(|name| quoted(name)).collect::<Vec<_>>().join(",")
}

/// The labels as CSV, with a comma after each.
pub(super) fn label(plan: &Plan, run: u64) -> String {
    plan.labels(run).map(|value| quoted(&value.as_str().map_or_else(|| value.to_string(), as_text)) + ",").collect()
}

pub(super) fn row(study: &Study, run: u64, summary: &Summary) -> String {
    label(&study.plan, run) + &study.measures(summary).map(|cell| cell.to_string()).collect::<Vec<_>>().join(",")
}
