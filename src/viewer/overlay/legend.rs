//! The choice of colour mode, and what its colours mean.

use egui::{Color32, RichText, Sense, Ui, vec2};

use super::{
    edit_of,
    inputs::Numbers,
    widgets::{LABEL_WIDTH, SliderRow, label_in},
};
use crate::{
    Scenario,
    digits::significant,
    render::palette::{self, Appearance, FieldAppearance},
    scenario::{Colour, ColourBy, Key, Species, Vector},
    viewer::{
        Command, Studio,
        document::edits::{colour_by, colouring, colourings},
    },
};

pub(super) fn controls(ui: &mut Ui, studio: &Studio) -> Option<Command> {
    let (scenario, defaults) = (&*studio.present(), &studio.document().defaults);
    let (mut look, mut changes, mut chosen) = (scenario.look.clone(), Vec::new(), None);
    let mut set = |key, value: toml::Value| changes.push((Key::of(key), Some(value)));
    ui.horizontal(|ui| {
        label_in(ui, "Colour by".into(), LABEL_WIDTH);
        let menu =
            egui::ComboBox::from_id_salt("colour").selected_text(colouring(scenario)).height(400.0).show_ui(ui, |ui| {
                for choice in colourings(scenario) {
                    if ui.selectable_label(choice == colouring(scenario), choice).clicked() {
                        chosen = Some(colour_by(choice, defaults));
                    }
                }
            });
        menu.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, "Colour by"));
        super::pointing::offer(ui, "Colour by", menu.response.rect);
        if ui.checkbox(&mut look.grid, "Grid").changed() {
            set("look.grid", look.grid.into());
        }
        let latest = studio.player().readings().history.back().filter(|_| scenario.shown_attribute().is_some());
        if let Some(values) = latest.and_then(|sample| sample.attributes.get(colouring(scenario)))
            && ui.button("Fit").on_hover_text("Spreads the colours over the values that there are now.").clicked()
        {
            let ends = [values.min, values.max].map(|end| Vector::brief(end).clamp(-1e9, 1e9));
            set("look.attribute.range", ends.to_vec().into());
        }
    });
    legend(ui, scenario);
    for (index, name) in
        scenario.fields.keys().enumerate().filter(|&(index, _)| scenario.fields[index].look.opacity > 0.0)
    {
        ui.horizontal(|ui| {
            label_in(ui, name.into(), LABEL_WIDTH);
            field_ramp(ui, &FieldAppearance::of(scenario, index));
        });
    }
    if let Some(links) = scenario.shown_links() {
        let (help, largest) = ("Boids that are nearer than this are in one flock.", scenario.largest_species());
        let usual = scenario.scale(largest).length;
        let range = 0.05 * usual..=2.0 * usual;
        let link = SliderRow { label: "Link", help, range, numbers: Numbers::Real, default: Some(usual) };
        if let Some(distance) = link.show(ui, links[largest]) {
            set("look.link", distance.into());
        }
    }
    let help = "How many steps a trail lasts.";
    let trails = SliderRow { label: "Trails", help, range: 0.0..=120.0, numbers: Numbers::Whole, default: None };
    if let Some(steps) = trails.show(ui, look.trails) {
        set("look.trails", steps.into());
    }
    edit_of(chosen.unwrap_or(changes))
}

fn legend(ui: &mut Ui, scenario: &Scenario) {
    let (look, mode, scales) =
        (&scenario.look, scenario.look.colour_by, Appearance::of(scenario, scenario.largest_species()));
    let labels = |numbers: [f64; 3]| {
        numbers.map(|number| significant(if mode == ColourBy::Attribute { 3 } else { 2 }, number).to_string())
    };
    let [slowest, fastest] = scales.speed_range;
    let (stops, mut swatches) = (palette::ramp(look).map(colour32), Vec::new());
    match mode {
        ColourBy::Heading => ramp(ui, stops, &["right", "up", "left", "down", "right"].map(str::to_owned)),
        ColourBy::Speed => ramp(ui, stops, &labels([slowest, slowest.midpoint(fastest), fastest])),
        // These two ramps go as the square root.
        ColourBy::Force => ramp(ui, stops, &labels([0.0, 0.25, 1.0].map(|share| share * scales.most_force))),
        ColourBy::Crowding => {
            ramp(ui, stops, &labels([0.0, 0.25, 1.0].map(|share| (share * scales.most_neighbours).round())))
        }
        ColourBy::Effort => swatches = vec![(palette::EFFORT[1], "force"), (palette::EFFORT[2], "speed")],
        ColourBy::Fed => swatches = vec![(palette::FED, "fed")],
        ColourBy::Alarm => {
            swatches =
                vec![(palette::PREDATOR_IN_SIGHT, "predator in sight"), (palette::PREDATOR_CLOSE, "predator close")]
        }
        ColourBy::Attribute => {
            if let Some([low, high]) = palette::attribute_range(scenario) {
                ramp(ui, stops, &labels([low, low.midpoint(high), high]));
            }
        }
        ColourBy::Flock => ramp(ui, stops, &["", "a hue for each flock", ""].map(str::to_owned)),
        ColourBy::Species => {}
    }
    let lacks_it = |species: &Species| mode == ColourBy::Attribute && !species.has_attribute(colouring(scenario));
    for (index, (name, species)) in scenario.species.iter().enumerate() {
        if mode.shows_species() || species.look.stand_out || lacks_it(species) {
            swatches.push((Appearance::of(scenario, index).colour, name.as_str()));
        }
    }
    if !swatches.is_empty() {
        ui.horizontal_wrapped(|ui| swatches.into_iter().for_each(|(colour, meaning)| swatch(ui, colour, meaning)));
    }
}

fn field_ramp(ui: &mut Ui, &FieldAppearance { range: [low, high], colours, opacities }: &FieldAppearance) {
    let stops = std::array::from_fn(|stop| colour32(colours[stop]).gamma_multiply(opacities[stop] as f32));
    ramp(ui, stops, &[low, low.midpoint(high), high].map(|value| significant(3, value).to_string()));
}

pub(super) fn swatch(ui: &mut Ui, colour: Colour, meaning: &str) {
    let text =
        ui.painter().layout_no_wrap(meaning.to_owned(), egui::FontId::proportional(12.0), ui.visuals().text_color());
    let (rect, response) = ui.allocate_exact_size(text.size() + vec2(18.0, 0.0), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, meaning));
    ui.painter().circle(rect.left_center() + vec2(5.0, 0.0), 4.5, colour32(colour), (1.0, Color32::from_gray(110)));
    ui.painter().galley(rect.left_top() + vec2(14.0, 0.0), text, Color32::PLACEHOLDER);
}

fn ramp(ui: &mut Ui, stops: [Color32; 7], labels: &[String]) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 22.0), Sense::hover());
    let mut mesh = egui::Mesh::default();
    for (index, stop) in (0..).zip(stops) {
        let top = rect.lerp_inside(vec2(index as f32 / (stops.len() - 1) as f32, 0.0));
        mesh.colored_vertex(top, stop);
        mesh.colored_vertex(top + vec2(0.0, 7.0), stop);
        if index > 0 {
            mesh.add_triangle(2 * index - 2, 2 * index - 1, 2 * index);
            mesh.add_triangle(2 * index - 1, 2 * index, 2 * index + 1);
        }
    }
    ui.painter().add(mesh);
    for (index, label) in labels.iter().enumerate() {
        let share = index as f32 / (labels.len() - 1) as f32;
        let text = egui::WidgetText::from(RichText::new(label).size(11.0));
        let text = text.into_galley(ui, None, f32::INFINITY, egui::TextStyle::Small);
        let corner = rect.lerp_inside(vec2(share, 1.0)) - text.size() * vec2(share, 1.0);
        ui.painter().galley(corner, text, ui.visuals().text_color());
    }
}

pub(super) fn colour32(Colour([red, green, blue]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}
