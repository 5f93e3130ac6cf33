//! The flock's past: small plots in the panel, and one of them enlarged over the flock.

use egui::{Color32, Context, Rect, RichText, Ui};
use egui_plot::{Legend, Line, Plot, PlotUi};

use super::{Errand, widgets};
use crate::{
    digits::significant,
    viewer::{
        Studio,
        player::quantities::{Quantity, quantities},
    },
};

const HEIGHT: f32 = 44.0;
/// The samples in a small plot.
const RECENT: usize = 240;
const LARGE: egui::Vec2 = egui::vec2(620.0, 300.0);
/// A species' own colour may not show on the panel.
const COLOURS: [u32; 8] = [0x6fb1ff, 0xff9420, 0x52d6a4, 0xc792ff, 0xff8fb1, 0xffe066, 0x4dd4e8, 0xd0d0d0];

#[derive(Debug, Default)]
pub(super) struct Plots {
    /// Its name.
    enlarged: Option<String>,
}

impl Plots {
    pub fn show(&mut self, ui: &mut Ui, studio: &Studio) {
        for row in quantities(studio.simulation().scenario()).chunks(2) {
            ui.columns(2, |columns| {
                columns.iter_mut().zip(row).for_each(|(ui, quantity)| self.small(ui, quantity, studio))
            });
        }
    }

    fn small(&mut self, ui: &mut Ui, quantity: &Quantity, studio: &Studio) {
        let history = &studio.player().readings().history;
        let latest = match history.back().and_then(|sample| quantity.curves.first()?.value(sample)).unwrap_or(0.0) {
            whole if whole.fract() == 0.0 => whole.to_string(),
            small if small.abs() < 0.1 => significant(2, small).to_string(),
            other => format!("{other:.2}"),
        };
        ui.add(egui::Label::new(RichText::new(format!("{}  {latest}", quantity.name)).size(11.5)).truncate());
        let plot =
            fixed(quantity, "small").height(HEIGHT).show_axes(false).show_grid(false).show_x(false).show_y(false);
        let response = plot.show(ui, |plot| draw(plot, quantity, studio, RECENT)).response;
        let corner = response.rect.right_top() + egui::vec2(-5.0, 5.0);
        let bracket = vec![corner - egui::vec2(6.0, 0.0), corner, corner + egui::vec2(0.0, 6.0)];
        ui.painter().line(bracket, (1.2, ui.visuals().weak_text_color()));
        ui.painter().line_segment([corner, corner + egui::vec2(-6.0, 6.0)], (1.2, ui.visuals().weak_text_color()));
        let response = widgets::named(response, &format!("Enlarge {}", quantity.name));
        if response.on_hover_cursor(egui::CursorIcon::ZoomIn).clicked() {
            self.enlarged = Some(quantity.name.clone()).filter(|name| self.enlarged.as_ref() != Some(name));
        }
    }

    /// It has the whole run so far, as does the table that it saves.
    pub fn show_enlarged(&mut self, context: &Context, viewport: Rect, studio: &Studio) -> Option<Errand> {
        let name = self.enlarged.as_ref()?;
        let quantity =
            quantities(studio.simulation().scenario()).into_iter().find(|quantity| quantity.name == *name)?;
        let (room, mut errand) = (viewport.shrink(8.0), None);
        let size = LARGE.min(room.size() * egui::vec2(1.0, 0.7) - egui::vec2(18.0, 50.0)).max(egui::Vec2::splat(80.0));
        let area =
            egui::Area::new(egui::Id::unique("plot")).pivot(egui::Align2::RIGHT_BOTTOM).fixed_pos(room.right_bottom());
        let contents = |ui: &mut Ui| {
            ui.set_width(size.x);
            ui.horizontal(|ui| {
                widgets::label_in(ui, RichText::new(&quantity.name).strong(), size.x - 152.0);
                let save = ui.button("Save as CSV").on_hover_text("Saves all the plots.");
                errand = save.clicked().then_some(Errand::SavePlots);
                self.enlarged.take_if(|_| widgets::named(ui.button("Close"), "Close the plot").clicked());
            });
            let mut plot = fixed(&quantity, "large").height(size.y).x_axis_label("Step").y_axis_label(&quantity.name);
            if quantity.curves.len() > 1 {
                plot = plot.legend(Legend::default().position(egui_plot::Corner::LeftTop));
            }
            plot.show(ui, |plot| draw(plot, &quantity, studio, usize::MAX));
        };
        area.show(context, |ui| egui::Frame::popup(ui.style()).inner_margin(8).show(ui, contents));
        errand
    }
}

fn fixed<'a>(quantity: &Quantity, size: &str) -> Plot<'a> {
    let plot = Plot::new((&quantity.name, size)).min_size(egui::Vec2::ZERO).include_y(0.0).include_y(quantity.top);
    let still = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    still.allow_axis_zoom_drag(false).show_crosshair(false).sense(egui::Sense::click())
}

fn draw(plot: &mut PlotUi<'_>, quantity: &Quantity, studio: &Studio, most: usize) {
    let history = &studio.player().readings().history;
    for (curve, colour) in quantity.curves.iter().zip(COLOURS) {
        let samples = history.range(history.len().saturating_sub(most)..);
        let points: Vec<_> = samples.filter_map(|sample| Some([sample.step as f64, curve.value(sample)?])).collect();
        let [_, red, green, blue] = colour.to_be_bytes();
        let name = curve.species.as_ref().unwrap_or(&quantity.name);
        plot.line(Line::new(name, points).color(Color32::from_rgb(red, green, blue)).width(1.5));
    }
}
