//! What a measure is: a column's name, how to find its value, and when that is in doubt. NaN is no value.

use super::{Flocks, Metrics};
use crate::{
    WarningKind,
    state::{CellKind, Individual, Wrap},
};

/// One species at one moment.
#[derive(Default)]
pub(crate) struct Observation {
    /// `None` in a recording.
    pub run: Option<RunFigures>,
    /// In id order. A run reads them from the GPU only if some measure needs them.
    pub individuals: Vec<Individual>,
    pub wrap: Wrap,
    /// If there is a link distance.
    pub flocks: Option<Flocks>,
}

/// What a run's GPU tells of one species, and of its world.
#[derive(Clone, Copy, Default)]
pub(crate) struct RunFigures {
    pub step: u64,
    pub metrics: Metrics,
    pub nearest_distance: f32,
    /// The most boids of the world that have sampled a crowd in one step.
    pub most_sampled: u32,
    pub worms_eaten: u64,
    pub catches: u64,
}

impl RunFigures {
    /// A mean over nobody has no value.
    pub(super) fn mean(&self, mean: f32) -> f64 {
        if self.metrics.count == 0 { f64::NAN } else { mean.into() }
    }
}

/// What a table has rows of.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tabulated {
    Run,
    Sweep,
    Recording,
}

/// How a sweep makes one number of a run's samples.
#[derive(Clone, Copy)]
pub(crate) enum OverTime {
    Mean,
    Deviation,
    Last,
    /// The last value, less that of the counters at the end of the burn-in.
    Growth,
}

type OfIndividuals = fn(&[Individual], Wrap) -> f64;
type Doubt = fn(&Observation) -> Option<(WarningKind, String)>;

#[derive(Clone, Copy)]
pub(super) struct Measure {
    pub name: &'static str,
    pub kind: CellKind,
    pub of_run: Option<fn(&RunFigures) -> f64>,
    pub of_attribute: Option<fn(&RunFigures, usize) -> f64>,
    pub of_field: Option<fn(&RunFigures, usize) -> f64>,
    pub of_individuals: Option<OfIndividuals>,
    pub of_flocks: Option<fn(&Flocks) -> f64>,
    pub doubt: Doubt,
    pub over_time: OverTime,
    pub tables: &'static [Tabulated],
    pub least_dimensions: usize,
    pub crosses_edges: bool,
    pub needs_turnover: bool,
}

/// A measure that every table has, if it can find the value. A sweep has its mean over time.
pub(super) const fn measure(name: &'static str) -> Measure {
    Measure {
        name,
        kind: CellKind::Measure,
        of_run: None,
        of_attribute: None,
        of_field: None,
        of_individuals: None,
        of_flocks: None,
        doubt: |_| None,
        over_time: OverTime::Mean,
        tables: &[Tabulated::Run, Tabulated::Sweep, Tabulated::Recording],
        least_dimensions: 2,
        crosses_edges: false,
        needs_turnover: false,
    }
}

impl Measure {
    /// Runs and sweeps take it from what the GPU has summed up.
    pub const fn of_run(self, value: fn(&RunFigures) -> f64) -> Self {
        Self { of_run: Some(value), ..self }
    }

    /// Likewise for each attribute, whose name ends that of its column.
    pub const fn of_attribute(self, value: fn(&RunFigures, usize) -> f64) -> Self {
        Self { of_attribute: Some(value), ..self }
    }

    /// Likewise for each field.
    pub const fn of_field(self, value: fn(&RunFigures, usize) -> f64) -> Self {
        Self { of_field: Some(value), ..self }
    }

    /// Recordings take it from positions and velocities. So do runs and sweeps, if it has no `of_run`.
    pub const fn of_individuals(self, value: OfIndividuals) -> Self {
        Self { of_individuals: Some(value), ..self }
    }

    /// Only a table with a link distance has it.
    pub const fn of_flocks(self, value: fn(&Flocks) -> f64) -> Self {
        Self { of_flocks: Some(value), ..self }
    }

    /// Says when the value is an estimate, or misleads.
    pub const fn doubt(self, doubt: Doubt) -> Self {
        Self { doubt, ..self }
    }

    /// It is a whole number of this size.
    pub const fn whole(self, kind: CellKind) -> Self {
        Self { kind, ..self }
    }

    pub const fn over_time(self, over_time: OverTime) -> Self {
        Self { over_time, ..self }
    }

    pub const fn only_in(self, tables: &'static [Tabulated]) -> Self {
        Self { tables, ..self }
    }

    /// It takes offsets across the edges that wrap, so it has no value where those are unknown.
    pub const fn crossing_edges(self) -> Self {
        Self { crosses_edges: true, ..self }
    }

    /// Only a population that can change has it.
    pub const fn only_with_turnover(self) -> Self {
        Self { needs_turnover: true, ..self }
    }

    pub const fn only_in_3d(self) -> Self {
        Self { least_dimensions: 3, ..self }
    }
}
