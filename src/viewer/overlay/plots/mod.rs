//! The flock's past: small plots in the panel, and one of them enlarged in the dock.

mod chart;
mod marks;

use egui::{RichText, Ui};
use egui_plot::{GridInput, GridMark, Legend, Plot};

use super::{pointing, widgets};
use crate::{digits::significant, viewer::Studio};
use chart::{Chart, charts};

const HEIGHT: f32 = 44.0;
const GRID: egui::Color32 = egui::Color32::from_gray(70);
/// The samples in a small plot.
const RECENT: usize = 240;

#[derive(Debug, Default)]
pub(super) struct Plots {
    /// The columns that the user has set against each other.
    axes: [String; 2],
}

pub(super) fn names(studio: &Studio) -> Vec<String> {
    charts(studio, &Default::default()).iter().map(Chart::name).collect()
}

impl Plots {
    /// Returns the name of one that was clicked.
    pub fn show(&self, ui: &mut Ui, studio: &Studio) -> Option<String> {
        let mut clicked = None;
        for row in charts(studio, &self.axes).chunks(2) {
            ui.columns(2, |columns| {
                for (ui, chart) in columns.iter_mut().zip(row) {
                    small(ui, chart, studio).then(|| clicked = Some(chart.name()));
                }
            });
        }
        clicked
    }

    /// It has the whole run so far. Returns whether there is a plot of that name.
    pub fn show_enlarged(&mut self, ui: &mut Ui, name: &str, studio: &Studio) -> bool {
        let Some(chart) = charts(studio, &self.axes).into_iter().find(|chart| chart.name() == name) else {
            return false;
        };
        if let Chart::Against(shown) = &chart {
            let curves = chart::curves(studio);
            ui.horizontal_wrapped(|ui| {
                for ((axis, shown), name) in self.axes.iter_mut().zip(shown).zip(["Across", "Up"]) {
                    if let Some(index) = widgets::menu(ui, name, &shown.label(), curves.iter().map(|own| own.label())) {
                        axis.clone_from(&curves[index].column);
                    }
                }
            });
        }
        let [x, y] = chart.axis_labels(studio);
        let mut plot = still((name, "large")).height(ui.available_height()).x_axis_label(x).y_axis_label(y);
        if chart.needs_legend(studio) {
            plot = plot.legend(Legend::default().position(egui_plot::Corner::LeftBottom));
        }
        let shown = chart.show(ui, plot, studio, usize::MAX);
        matches!(chart, Chart::OverTime(_)).then(|| marks::paint(ui, &shown.transform, studio, true));
        true
    }
}

/// Returns whether it was clicked.
fn small(ui: &mut Ui, chart: &Chart, studio: &Studio) -> bool {
    let caption = ui.add(egui::Label::new(RichText::new(chart.caption(studio)).size(12.0)).truncate());
    let plot = still((chart.name(), "small")).height(HEIGHT).show_axes(false).show_grid(false);
    let shown = chart.show(ui, plot.show_x(false).show_y(false), studio, RECENT);
    matches!(chart, Chart::OverTime(_)).then(|| marks::paint(ui, &shown.transform, studio, false));
    let corner = shown.response.rect.right_top() + egui::vec2(-5.0, 5.0);
    let bracket = vec![corner - egui::vec2(6.0, 0.0), corner, corner + egui::vec2(0.0, 6.0)];
    ui.painter().line(bracket, (1.2, ui.visuals().weak_text_color()));
    ui.painter().line_segment([corner, corner + egui::vec2(-6.0, 6.0)], (1.2, ui.visuals().weak_text_color()));
    pointing::offer(ui, &chart.name(), shown.response.rect.union(caption.rect));
    let response = widgets::named(shown.response, &format!("Enlarge {}", chart.name()));
    response.on_hover_cursor(egui::CursorIcon::ZoomIn).clicked()
}

/// One that can't be dragged or zoomed.
pub(super) fn still<'a>(name: impl std::hash::Hash + std::fmt::Debug) -> Plot<'a> {
    let plot = Plot::new(name).min_size(egui::Vec2::ZERO).grid_color(GRID).x_grid_spacer(ticks).y_grid_spacer(ticks);
    let label = |mark: GridMark, _: &_| (significant(6, mark.value) + 0.0).to_string();
    let plot = plot.x_axis_formatter(label).y_axis_formatter(label);
    let still = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    still.allow_axis_zoom_drag(false).show_crosshair(false).sense(egui::Sense::click())
}

/// From two to five, at round numbers.
fn ticks(GridInput { bounds: (low, high), .. }: GridInput) -> Vec<GridMark> {
    let least = (high - low) / 5.5;
    let decade = 10_f64.powf(least.log10().floor());
    let step_size = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * decade).into_iter().find(|&step| step >= least);
    let marks = |step_size: f64| {
        let values = (0..8).map(move |place| ((low / step_size).ceil() + f64::from(place)) * step_size);
        values.filter(|&value| value <= high).map(move |value| GridMark { value, step_size })
    };
    step_size.into_iter().flat_map(marks).collect()
}
