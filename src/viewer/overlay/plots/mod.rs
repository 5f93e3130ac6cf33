//! The flock's past: small plots in the panel, and one of them enlarged over the flock.

mod chart;

use egui::{Context, Rect, RichText, Ui};
use egui_plot::{Legend, Plot};

use super::{Errand, widgets};
use crate::viewer::{Studio, player::quantities::Series};
use chart::{Chart, charts};

const HEIGHT: f32 = 44.0;
/// The samples in a small plot.
const RECENT: usize = 240;
const LARGE: egui::Vec2 = egui::vec2(620.0, 300.0);

#[derive(Debug, Default)]
pub(super) struct Plots {
    /// Its name.
    enlarged: Option<String>,
    /// The columns that the user has set against each other.
    axes: [String; 2],
}

impl Plots {
    pub fn show(&mut self, ui: &mut Ui, studio: &Studio) {
        for row in charts(studio, &self.axes).chunks(2) {
            ui.columns(2, |columns| columns.iter_mut().zip(row).for_each(|(ui, chart)| self.small(ui, chart, studio)));
        }
    }

    fn small(&mut self, ui: &mut Ui, chart: &Chart, studio: &Studio) {
        ui.add(egui::Label::new(RichText::new(chart.caption(studio)).size(11.5)).truncate());
        let plot = fixed(chart, "small").height(HEIGHT).show_axes(false).show_grid(false).show_x(false).show_y(false);
        let response = chart.show(ui, plot, studio, RECENT).response;
        let corner = response.rect.right_top() + egui::vec2(-5.0, 5.0);
        let bracket = vec![corner - egui::vec2(6.0, 0.0), corner, corner + egui::vec2(0.0, 6.0)];
        ui.painter().line(bracket, (1.2, ui.visuals().weak_text_color()));
        ui.painter().line_segment([corner, corner + egui::vec2(-6.0, 6.0)], (1.2, ui.visuals().weak_text_color()));
        let response = widgets::named(response, &format!("Enlarge {}", chart.name()));
        if response.on_hover_cursor(egui::CursorIcon::ZoomIn).clicked() {
            self.enlarged = Some(chart.name()).filter(|name| self.enlarged.as_ref() != Some(name));
        }
    }

    /// It has the whole run so far, as does the table that it saves.
    pub fn show_enlarged(&mut self, context: &Context, viewport: Rect, studio: &Studio) -> Option<Errand> {
        let name = self.enlarged.as_ref()?;
        let chart = charts(studio, &self.axes).into_iter().find(|chart| chart.name() == *name)?;
        let (room, mut errand) = (viewport.shrink(8.0), None);
        let size = LARGE.min(room.size() * egui::vec2(1.0, 0.7) - egui::vec2(18.0, 50.0)).max(egui::Vec2::splat(80.0));
        let area =
            egui::Area::new(egui::Id::unique("plot")).pivot(egui::Align2::RIGHT_BOTTOM).fixed_pos(room.right_bottom());
        let contents = |ui: &mut Ui| {
            ui.set_width(size.x);
            ui.horizontal(|ui| {
                widgets::label_in(ui, RichText::new(chart.name()).strong(), size.x - 152.0);
                let save = ui.button("Save as CSV").on_hover_text("Saves all the curves.");
                errand = save.clicked().then_some(Errand::SavePlots);
                self.enlarged.take_if(|_| widgets::named(ui.button("Close"), "Close the plot").clicked());
            });
            if let Chart::Against(shown) = &chart {
                ui.horizontal_wrapped(|ui| self.choose_axes(ui, shown, studio));
            }
            let [x, y] = chart.axis_labels();
            let mut plot = fixed(&chart, "large").height(size.y).x_axis_label(x).y_axis_label(y);
            if chart.needs_legend(studio) {
                plot = plot.legend(Legend::default().position(egui_plot::Corner::LeftTop));
            }
            chart.show(ui, plot, studio, usize::MAX);
        };
        area.show(context, |ui| egui::Frame::popup(ui.style()).inner_margin(8).show(ui, contents));
        errand
    }

    fn choose_axes(&mut self, ui: &mut Ui, shown: &[Series; 2], studio: &Studio) {
        for ((axis, shown), name) in self.axes.iter_mut().zip(shown).zip(["Across", "Up"]) {
            ui.label(name);
            let menu = egui::ComboBox::from_id_salt(name).selected_text(shown.label()).show_ui(ui, |ui| {
                for curve in chart::curves(studio) {
                    if ui.selectable_label(curve.column == shown.column, curve.label()).clicked() {
                        *axis = curve.column;
                    }
                }
            });
            menu.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, name));
        }
    }
}

fn fixed<'a>(chart: &Chart, size: &str) -> Plot<'a> {
    let plot = Plot::new((chart.name(), size)).min_size(egui::Vec2::ZERO);
    let still = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    still.allow_axis_zoom_drag(false).show_crosshair(false).sense(egui::Sense::click())
}
