//! Picks the measures that one table has, and reads them off an observation.

use indexmap::IndexSet;

use super::{
    Flocks, LinkDistance,
    list::MEASURES,
    measure::{Measure, Observation, OverTime, Tabulated},
};
use crate::{
    Scenario, Warning,
    state::{Cell, CellKind, Individual, Wrap},
};

#[derive(Clone)]
pub(crate) struct Gauge {
    pub measures: Vec<Gauged>,
    pub link_distance: Option<LinkDistance>,
    /// The caller wants the individuals, whether or not a measure does.
    pub keeps_individuals: bool,
}

/// What decides a table's columns, of the flock that it is about.
#[derive(Clone, Default)]
pub(crate) struct Measured {
    pub dimensions: usize,
    pub attributes: IndexSet<String>,
    pub fields: IndexSet<String>,
    pub has_turnover: bool,
}

impl Measured {
    pub fn of(scenario: &Scenario) -> Self {
        let mut own = Self::default();
        own.take_in(scenario);
        own
    }

    /// Adds what this scenario has.
    pub fn take_in(&mut self, scenario: &Scenario) {
        self.dimensions = self.dimensions.max(scenario.dimensions());
        self.attributes.extend(scenario.attribute_names().into_iter().map(str::to_owned));
        self.fields.extend(scenario.fields.keys().cloned());
        self.has_turnover |= scenario.has_turnover();
    }
}

/// A measure, as one table has it.
#[derive(Clone)]
pub(crate) struct Gauged {
    pub name: String,
    pub kind: CellKind,
    pub over_time: OverTime,
    measure: &'static Measure,
    /// Of its attribute or its field.
    place: usize,
    is_blank: bool,
}

impl Gauge {
    pub fn new(table: Tabulated, flock: &Measured, link_distance: Option<LinkDistance>) -> Self {
        let mut measures = Vec::new();
        let applies =
            |own: &&Measure| flock.dimensions >= own.least_dimensions && (flock.has_turnover || !own.needs_turnover);
        for measure in MEASURES.iter().filter(|own| own.tables.contains(&table)).filter(applies) {
            let has_value = measure.of_individuals.is_some()
                || (measure.of_run.is_some() && table != Tabulated::Recording)
                || (measure.of_flocks.is_some() && link_distance.is_some());
            let names = measure.of_attribute.map(|_| &flock.attributes).or(measure.of_field.map(|_| &flock.fields));
            let endings = has_value.then_some("").into_iter().chain(names.into_iter().flatten().map(String::as_str));
            let kind = match (table, measure.over_time) {
                (Tabulated::Sweep, OverTime::Mean | OverTime::Deviation) => CellKind::Measure,
                _ => measure.kind,
            };
            for (place, ending) in endings.enumerate() {
                let name = format!("{}{ending}", measure.name);
                measures.push(Gauged { name, kind, over_time: measure.over_time, measure, place, is_blank: false });
            }
        }
        Self { measures, link_distance, keeps_individuals: false }
    }

    /// For tracks that wrap round a box of unknown size.
    pub fn leave_out_edges(&mut self) {
        self.measures.iter_mut().for_each(|own| own.is_blank = own.measure.crosses_edges);
    }

    pub fn columns(&self) -> impl Iterator<Item = (&str, CellKind)> {
        self.measures.iter().map(|own| (own.name.as_str(), own.kind))
    }

    /// Whether a run must bring its positions and velocities to the CPU.
    pub fn needs_individuals(&self) -> bool {
        self.keeps_individuals
            || self.measures.iter().any(|own| own.measure.of_run.is_none() && own.measure.of_individuals.is_some())
    }

    /// Of a frame of a recording.
    pub fn observe(&self, individuals: Vec<Individual>, wrap: Wrap) -> Observation {
        let flocks = self.link_distance.map(|distance| Flocks::among(&individuals, wrap, distance));
        Observation { run: None, individuals, wrap, flocks }
    }

    pub fn cells<'a>(&self, seen: &Observation) -> impl Iterator<Item = Cell<'a>> {
        self.measures.iter().map(|own| own.cell(own.value(seen)))
    }
}

impl Gauged {
    pub fn value(&self, Observation { run, individuals, wrap, flocks }: &Observation) -> Option<f64> {
        let Measure { of_run, of_attribute, of_field, of_individuals, of_flocks, .. } = *self.measure;
        let value = (of_run.zip(run.as_ref()).map(|(value, run)| value(run)))
            .or_else(|| Some(of_attribute.or(of_field)?(run.as_ref()?, self.place)))
            .or_else(|| Some(of_flocks?(flocks.as_ref()?)))
            .or_else(|| Some(of_individuals?(individuals, *wrap)));
        value.filter(|value| !value.is_nan() && !self.is_blank)
    }

    pub fn cell<'a>(&self, value: Option<f64>) -> Cell<'a> {
        match self.kind {
            CellKind::Int32 | CellKind::Int64 => Cell::Whole(value.unwrap_or_default() as u64),
            _ => Cell::Float(value.unwrap_or(f64::NAN) as f32),
        }
    }
}

impl Observation {
    /// Says which of its measures are estimates, or mislead.
    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        let of_flocks = MEASURES.iter().filter(|own| own.of_flocks.is_some());
        let all = MEASURES.iter().filter(|own| own.of_flocks.is_none()).chain(of_flocks.rev());
        all.filter_map(|own| (own.doubt)(self).map(|(kind, message)| Warning::new(kind, own.name, message)))
    }
}

impl Flocks {
    /// The name and the value of each of a table's columns.
    pub fn columns(&self, dimensions: usize) -> impl Iterator<Item = (&'static str, f64)> {
        let measures = MEASURES.iter().filter(move |own| dimensions >= own.least_dimensions);
        measures.filter_map(|own| Some((own.name, own.of_flocks?(self))))
    }

    /// Says which figures are estimates, or describe the world more than the flock.
    pub fn warnings(&self) -> Vec<Warning> {
        Observation { flocks: Some(*self), ..Observation::default() }.warnings().collect()
    }
}
