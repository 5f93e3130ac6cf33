//! The flock's recent past.

use egui::{Color32, RichText, Ui};
use egui_plot::{Line, Plot};

use crate::viewer::{
    numbers::significant,
    readings::{Readings, Sample},
};

const HEIGHT: f32 = 44.0;
const ATTRIBUTE_COLOUR: Color32 = Color32::from_rgb(0xc7, 0x92, 0xff);

/// A name, a colour, a value that the plot always reaches, and what it shows.
type Measure = (&'static str, Color32, f64, fn(&Sample) -> f64);

const MEASURES: [Measure; 4] = [
    ("Polarisation", Color32::from_rgb(0x6f, 0xb1, 0xff), 1.0, |sample| sample.polarisation.into()),
    ("Speed", Color32::from_rgb(0x52, 0xd6, 0xa4), 0.0, |sample| sample.mean_speed.into()),
    ("Worms eaten", Color32::from_rgb(0xff, 0x8f, 0xb1), 1.0, |sample| sample.worms_eaten as f64),
    ("Catches", Color32::from_rgb(0xff, 0x94, 0x20), 1.0, |sample| sample.catches as f64),
];

struct Series {
    name: String,
    colour: Color32,
    top: f64,
    /// Steps and values.
    points: Vec<[f64; 2]>,
}

pub(super) fn show(ui: &mut Ui, readings: &Readings) {
    let points = |value: &dyn Fn(&Sample) -> Option<f64>| {
        readings.history.iter().filter_map(|sample| Some([sample.step as f64, value(sample)?])).collect()
    };
    let of_attribute = |name: &String| Series {
        name: format!("Mean {name}"),
        colour: ATTRIBUTE_COLOUR,
        top: 0.0,
        points: points(&|sample| Some(sample.attributes.get(name)?.mean.into())),
    };
    let of_measure = |(name, colour, top, value): Measure| Series {
        name: name.to_owned(),
        colour,
        top,
        points: points(&|sample| Some(value(sample))),
    };
    let attributes = readings.history.back().into_iter().flat_map(|latest| latest.attributes.keys());
    let all: Vec<_> = MEASURES.map(of_measure).into_iter().chain(attributes.map(of_attribute)).collect();
    for row in all.chunks(2) {
        ui.columns(2, |columns| columns.iter_mut().zip(row).for_each(|(ui, series)| plot(ui, series)));
    }
}

fn plot(ui: &mut Ui, Series { name, colour, top, points }: &Series) {
    let latest = match points.last().map_or(0.0, |&[_, value]| value) {
        whole if whole.fract() == 0.0 => whole.to_string(),
        small if small.abs() < 0.1 => significant(2, small).to_string(),
        other => format!("{other:.2}"),
    };
    ui.add(egui::Label::new(RichText::new(format!("{name}  {latest}")).size(11.5)).truncate());
    let plot = Plot::new(name)
        .height(HEIGHT)
        .min_size(egui::Vec2::ZERO)
        .include_y(0.0)
        .include_y(*top)
        .show_axes(false)
        .show_grid(false);
    let fixed =
        plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false).show_crosshair(false);
    fixed.show(ui, |plot| plot.line(Line::new(name, points.clone()).color(*colour).width(1.5)));
}
