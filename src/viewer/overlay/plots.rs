//! The largest species' recent past.

use egui::{Color32, RichText, Ui};
use egui_plot::{Line, Plot};

use crate::viewer::readings::{Readings, Sample};

const HEIGHT: f32 = 44.0;

/// A name, a colour, a value that the plot always reaches, and what it shows.
type Series = (&'static str, Color32, f64, fn(&Sample) -> f64);

const SERIES: [[Series; 2]; 2] = [
    [
        ("Polarisation", Color32::from_rgb(0x6f, 0xb1, 0xff), 1.0, |sample| sample.polarisation.into()),
        ("Speed", Color32::from_rgb(0x52, 0xd6, 0xa4), 0.0, |sample| sample.mean_speed.into()),
    ],
    [
        ("Worms eaten", Color32::from_rgb(0xff, 0x8f, 0xb1), 1.0, |sample| sample.worms_eaten as f64),
        ("Catches", Color32::from_rgb(0xff, 0x94, 0x20), 1.0, |sample| sample.catches as f64),
    ],
];

pub(super) fn show(ui: &mut Ui, readings: &Readings) {
    for row in SERIES {
        ui.columns(2, |columns| {
            for (ui, (name, colour, top, value)) in columns.iter_mut().zip(row) {
                let latest = readings.history.back().map_or(0.0, value);
                ui.label(
                    RichText::new(format!("{name}  {latest:.*}", if latest.fract() == 0.0 { 0 } else { 2 })).size(11.5),
                );
                let points: Vec<[f64; 2]> =
                    readings.history.iter().map(|sample| [sample.step as f64, value(sample)]).collect();
                let plot = Plot::new(name)
                    .height(HEIGHT)
                    .min_size(egui::Vec2::ZERO)
                    .include_y(0.0)
                    .include_y(top)
                    .show_axes(false)
                    .show_grid(false);
                let fixed = plot
                    .allow_drag(false)
                    .allow_zoom(false)
                    .allow_scroll(false)
                    .allow_boxed_zoom(false)
                    .show_crosshair(false);
                fixed.show(ui, |plot| plot.line(Line::new(name, points).color(colour).width(1.5)));
            }
        });
    }
}
