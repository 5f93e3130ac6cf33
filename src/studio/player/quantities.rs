//! What is worth plotting of a scenario, and the table of its values so far.

use std::io;

use super::{
    adjustments::{Adjustments, Course},
    readings::{Readings, Sample},
};
use crate::{Metrics, Scenario, scenario::Key};

/// A smaller species has no curve of its own, unless it is the largest.
const LEAST_PLOTTED: u32 = 10;

/// One plot.
pub(crate) struct Quantity {
    pub name: String,
    /// A value that its axis always reaches.
    pub top: f64,
    pub curves: Vec<Series>,
}

#[derive(Clone, Debug)]
pub(crate) struct Series {
    /// `None` if it is about the whole flock.
    pub species: Option<String>,
    /// Its column in the table.
    pub column: String,
    reading: Reading,
}

#[derive(Clone, Debug)]
enum Reading {
    Metric(fn(&Metrics) -> f32),
    /// A step counts them, so the start has none.
    Neighbours,
    Setting(Course),
    Count,
    Flocks,
    Total(fn(&Sample) -> u64),
    Attribute(String),
    Field(String),
}

impl Series {
    pub fn value(&self, sample: &Sample) -> Option<f64> {
        Some(match &self.reading {
            Reading::Metric(read) => {
                read(sample.metrics.get(self.species.as_ref()?).filter(|own| own.count > 0)?).into()
            }
            Reading::Neighbours => {
                sample.metrics.get(self.species.as_ref().filter(|_| sample.step > 0)?)?.mean_neighbours.into()
            }
            Reading::Setting(course) => course.at(sample.step).number()?,
            Reading::Count => sample.metrics.get(self.species.as_ref()?)?.count.into(),
            Reading::Flocks => (*sample.flocks.get(self.species.as_ref()?)?).into(),
            Reading::Total(read) => read(sample) as f64,
            Reading::Attribute(name) => sample.attributes.get(name)?.mean.into(),
            Reading::Field(name) => (*sample.field_means.get(name)?).into(),
        })
    }

    /// Whether it says how much there is of something that grows or is eaten.
    pub fn is_stock(&self) -> bool {
        matches!(self.reading, Reading::Count | Reading::Field(_))
    }

    /// Flocks are counted only as a picture colours them.
    pub fn needs_picture(&self) -> bool {
        matches!(self.reading, Reading::Flocks)
    }

    /// Whether it only ever adds up.
    pub fn is_total(&self) -> bool {
        matches!(self.reading, Reading::Total(_))
    }

    /// For an axis.
    pub fn label(&self) -> String {
        self.column.replace('_', " ")
    }
}

/// It leaves out what can't change, such as a fixed speed or catches with no hunter.
pub(crate) fn quantities(scenario: &Scenario) -> Vec<Quantity> {
    let largest = scenario.flock_size();
    let is_flock = |&(index, _): &(usize, _)| scenario.most_members(index) >= LEAST_PLOTTED.min(largest);
    let flocks: Vec<_> = scenario.species.iter().enumerate().filter(is_flock).map(|(_, own)| own).collect();
    let of_species = |all: &[&String], name: &str, column: &str, top, reading: Reading| {
        let curve = |&species: &&String| Series {
            species: Some(species.clone()),
            column: format!("{species}_{column}"),
            reading: reading.clone(),
        };
        Quantity { name: name.to_owned(), top, curves: all.iter().map(curve).collect() }
    };
    let names: Vec<_> = flocks.iter().map(|&(name, _)| name).collect();
    let of_flocks = |name, column, top, reading| of_species(&names, name, column, top, reading);
    let of_all = |name: &str, top, reading| {
        let column = name.to_lowercase().replace(' ', "_");
        Quantity { name: name.to_owned(), top, curves: vec![Series { species: None, column, reading }] }
    };
    let mut declared: Vec<_> = scenario.attribute_names();
    declared.retain(|&name| scenario.species.values().any(|species| species.attributes.contains_key(name)));
    let of_attributes =
        declared.iter().map(|&name| of_all(&format!("Mean {name}"), 0.0, Reading::Attribute(name.into())));

    let speed_varies = flocks.iter().any(|(_, own)| own.speed.max != Some(own.speed.min));
    let crowding_varies = flocks.iter().any(|(_, own)| own.vision.is_some() && !own.defers());
    let eats = scenario.species.values().any(|species| species.forage.is_some());
    let hunts = scenario.species.values().any(|species| species.catch.is_some());
    // Milling is about one group's centre, and a camera tracks only a species that stays in one.
    let is_one_group = scenario.camera.track.is_some();
    let others = [
        is_one_group.then(|| of_flocks("Milling", "milling", 1.0, Reading::Metric(|metrics| metrics.milling))),
        crowding_varies.then(|| of_flocks("Neighbours", "mean_neighbours", 1.0, Reading::Neighbours)),
        speed_varies.then(|| of_flocks("Speed", "mean_speed", 0.0, Reading::Metric(|metrics| metrics.mean_speed))),
        hunts.then(|| of_all("Catches", 1.0, Reading::Total(|sample| sample.catches))),
        eats.then(|| of_all("Worms eaten", 1.0, Reading::Total(|sample| sample.worms_eaten))),
    ];
    let polarisation = of_flocks("Polarisation", "polarisation", 1.0, Reading::Metric(|metrics| metrics.polarisation));
    let numbers = scenario.shown_links().map(|_| of_flocks("Flocks", "flocks", 1.0, Reading::Flocks));
    let changing = scenario.species.keys().enumerate().filter(|&(index, _)| scenario.count_can_change(index));
    let changing: Vec<_> = changing.map(|(_, name)| name).collect();
    let population = (!changing.is_empty()).then(|| of_species(&changing, "Population", "count", 1.0, Reading::Count));
    let of_fields =
        scenario.fields.keys().map(|name| of_all(&format!("Mean {name}"), 0.0, Reading::Field(name.clone())));
    let first = population.into_iter().chain(of_fields).chain([polarisation]);
    first.chain(numbers).chain(of_attributes).chain(others.into_iter().flatten()).collect()
}

/// A curve for each number that has been changed, the latest first. Its column is its key.
pub(crate) fn settings(adjustments: &Adjustments) -> Vec<Series> {
    let mut numbers: Vec<_> = adjustments.courses().filter(|(_, course)| course.last().1.number().is_some()).collect();
    numbers.sort_by_key(|(_, course)| std::cmp::Reverse(course.last().0));
    let curve = |(key, course): (&Key, &Course)| Series {
        species: None,
        column: key.to_string(),
        reading: Reading::Setting(course.clone()),
    };
    numbers.into_iter().map(curve).collect()
}

/// A row for each sample, with a column for each curve and then for each setting that has been changed. A cell is
/// blank where there is no value.
pub(crate) fn write_csv(scenario: &Scenario, readings: &Readings, output: impl io::Write) -> io::Result<()> {
    let curves: Vec<_> = quantities(scenario).into_iter().flat_map(|quantity| quantity.curves).collect();
    let mut table = csv::Writer::from_writer(output);
    let courses = || readings.adjustments.courses();
    let names = curves.iter().map(|curve| curve.column.clone()).chain(courses().map(|(key, _)| key.to_string()));
    table.write_record(["step".to_owned()].into_iter().chain(names))?;
    for sample in &readings.history {
        let cell = |curve: &Series| match (curve.value(sample), &curve.reading) {
            (None, _) => String::new(),
            (Some(total), Reading::Total(_) | Reading::Count | Reading::Flocks) => total.to_string(),
            (Some(measured), _) => (measured as f32).to_string(),
        };
        let levels = courses().map(|(_, course)| course.at(sample.step).to_string());
        table.write_record([sample.step.to_string()].into_iter().chain(curves.iter().map(cell)).chain(levels))?;
    }
    table.flush()
}
