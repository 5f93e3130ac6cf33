//! An experiment: what to vary, and the plot of what came of it.

use egui::{Color32, Rect, Sense, Ui, vec2};
use egui_plot::{Line, PlotPoint, Points};

use super::{
    buttons::{self, Emphasis},
    featured::numbers_of,
    icons::Icon,
    inputs::{self, Numbers},
    plots, theme,
    widgets::{self, menu},
};
use crate::viewer::{
    Command, Studio,
    document::featured::{keys_of, sliders},
    studio::experiment::{Design, Experiment, Run},
};

/// In points, how near to a run a click must be.
const REACH: f32 = 24.0;
const MOST_SEEDS: f64 = 20.0;
const MOST_STEPS: f64 = 1e6;

#[derive(Default)]
pub(super) struct ExperimentView {
    design: Option<Design>,
    /// The column of the curve that is plotted.
    measure: String,
    /// The run that was last opened.
    opened: Option<usize>,
    /// The flock's size when the design last took its own from that.
    flock_size: u32,
    shows_details: bool,
}

impl ExperimentView {
    pub fn show(&mut self, ui: &mut Ui, studio: &Studio) -> Vec<Command> {
        let (scenario, mut commands) = (&studio.document().scenario, Vec::new());
        let all = sliders(scenario, &studio.document().defaults);
        self.design.take_if(|design| all.iter().all(|slider| slider.keys != design.slider.keys));
        let Some(first) = all.first() else {
            ui.label("This scenario has no slider to vary.");
            return commands;
        };
        let design = self.design.get_or_insert_with(|| Design::new(first.clone(), scenario));
        if std::mem::replace(&mut self.flock_size, scenario.flock_size()) != scenario.flock_size() {
            design.boids = Design::new(first.clone(), scenario).boids;
        }
        let (experiment, progress) = (studio.experiment(), studio.experiment().and_then(Experiment::progress));
        ui.horizontal_wrapped(|ui| {
            if let Some(index) = menu(ui, "Vary", &design.slider.label, all.iter().map(|own| own.label.clone())) {
                design.slider = all[index].clone();
            }
            if progress.is_some() {
                let is_stopped = buttons::labelled(ui, Icon::PAUSE, "Stop", Emphasis::Plain).clicked();
                commands.extend(is_stopped.then_some(Command::StopExperiment));
            } else if buttons::labelled(ui, Icon::PLAY, "Run", Emphasis::Strong).clicked() {
                commands.push(Command::Experiment(Box::new(design.clone())));
                self.opened = None;
            }
            let emphasis = if self.shows_details { Emphasis::Plain } else { Emphasis::Quiet };
            self.shows_details ^= buttons::labelled(ui, Icon::SLIDERS, "Details", emphasis).clicked();
        });
        if self.shows_details {
            ui.horizontal_wrapped(|ui| details(ui, design, studio));
        }
        let Some(experiment) = experiment else {
            let Design { slider, seeds, steps, .. } = design;
            ui.label(format!(
                "Run tries {} from one end of its slider to the other, with {seeds} seeds at each value, while the flock \
                 plays on. Each run takes {steps} steps, and is measured over their second half.",
                slider.label
            ));
            return commands;
        };
        let curve = experiment.curves.iter().position(|curve| curve.column == self.measure).unwrap_or(0);
        ui.horizontal_wrapped(|ui| {
            let labels = experiment.curves.iter().map(|curve| curve.label());
            if let Some(index) = menu(ui, "Measure", &experiment.curves[curve].label(), labels) {
                self.measure.clone_from(&experiment.curves[index].column);
            }
            match progress {
                Some(share) => drop(ui.add(egui::ProgressBar::new(share).desired_width(110.0).desired_height(6.0))),
                None => {
                    drop(ui.add(egui::Label::new(egui::RichText::new("Pick a dot to watch it.").weak()).truncate()))
                }
            }
        });
        if let Some(run) = self.plot(ui, experiment, curve) {
            commands.push(Command::OpenRun(run));
            self.opened = Some(run);
        }
        commands
    }

    /// A line through the means over the seeds, a bar from the least to the greatest, and a dot for each run.
    /// Returns the run that was chosen.
    fn plot(&self, ui: &mut Ui, experiment: &Experiment, curve: usize) -> Option<usize> {
        let Design { slider, .. } = &experiment.design;
        let numbers = numbers_in(&experiment.design, &experiment.base.defaults);
        let (scale, unit) = if let Numbers::Percent(usual) = numbers { (100.0 / usual, ", %") } else { (1.0, "") };
        let dot = |(index, run): (usize, &Run)| Some((index, [scale * run.value, run.result(curve)?]));
        let mut dots: Vec<_> = experiment.runs.iter().enumerate().filter_map(dot).collect();
        dots.sort_by(|(_, one), (_, other)| one[0].total_cmp(&other[0]).then(one[1].total_cmp(&other[1])));
        let ([low, high], colour) = (slider.range.unwrap_or_default(), theme::curve_colour(0));
        let plot = plots::still("experiment").height(ui.available_height()).include_y(0.0);
        let plot = plot.include_x(scale * low).include_x(scale * high).show_x(false).show_y(false);
        let plot = plot.x_axis_label(format!("{}{unit}", slider.label)).y_axis_label(experiment.curves[curve].label());
        let shown = plot.show(ui, |plot| {
            let mut means = Vec::new();
            for seeds in dots.chunk_by(|(_, one), (_, next)| one[0] == next[0]) {
                let (least, greatest) = (seeds[0].1, seeds[seeds.len() - 1].1);
                means.push([least[0], seeds.iter().map(|(_, dot)| dot[1]).sum::<f64>() / seeds.len() as f64]);
                plot.line(Line::new("", vec![least, greatest]).color(colour.gamma_multiply(0.35)).width(9.0));
            }
            plot.line(Line::new("", means).color(colour).width(2.0));
            let places = Vec::from_iter(dots.iter().map(|&(_, dot)| dot));
            plot.points(Points::new("", places).color(Color32::WHITE).radius(2.5));
        });
        let place =
            |&(run, [x, y]): &(usize, [f64; 2])| (run, shown.transform.position_from_point(&PlotPoint::new(x, y)));
        let places: Vec<_> = dots.iter().map(place).collect();
        let describe = |run: usize| {
            let run = &experiment.runs[run];
            format!("{} {}, seed {}", slider.label, numbers.text(run.value), run.replicate + 1)
        };
        let pointer = shown.response.interact_pointer_pos().or(shown.response.hover_pos());
        let near = pointer.and_then(|pointer| {
            let within = places.iter().filter(|(_, place)| place.distance(pointer) < REACH);
            within.min_by(|one, other| one.1.distance(pointer).total_cmp(&other.1.distance(pointer)))
        });
        let mut chosen = near.filter(|_| shown.response.clicked()).map(|&(run, _)| run);
        for &(run, place) in &places {
            if self.opened == Some(run) || near.is_some_and(|&(own, _)| own == run) {
                ui.painter().circle_stroke(place, 6.5, (2.0, theme::AMBER));
            }
            // The keyboard reaches the first seed of each value.
            if experiment.runs[run].replicate == 0 {
                let stop = Rect::from_center_size(place, vec2(4.0, 4.0));
                let stop = ui.interact(stop, egui::Id::unique(("run", run)), Sense::click());
                chosen = widgets::named(stop, &format!("Watch {}", describe(run))).clicked().then_some(run).or(chosen);
            }
        }
        if let Some(&(run, _)) = near {
            shown.response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text_at_pointer(describe(run));
        }
        chosen
    }
}

fn numbers_in(design: &Design, defaults: &crate::Scenario) -> Numbers {
    keys_of(&design.slider).next().map_or(Numbers::Real, |key| numbers_of(&key, defaults))
}

fn details(ui: &mut Ui, design: &mut Design, studio: &Studio) {
    let input = |ui: &mut Ui, label: &str, mut value: f64, pace: f64, numbers| {
        ui.allocate_ui(vec2(110.0, ui.spacing().interact_size.y), |ui| {
            ui.horizontal(|ui| (ui.label(label), inputs::number(ui, label, &mut value, pace, numbers, true)))
        });
        value
    };
    let (numbers, [low, high]) =
        (numbers_in(design, &studio.document().defaults), design.slider.range.unwrap_or_default());
    let ends =
        [("From", low), ("To", high)].map(|(label, end)| input(ui, label, end, (high - low).abs() / 200.0, numbers));
    design.slider.range = Some(ends);
    design.seeds = input(ui, "Seeds", design.seeds.into(), 0.1, Numbers::Whole).clamp(1.0, MOST_SEEDS) as u32;
    design.steps = input(ui, "Steps", design.steps as f64, 10.0, Numbers::Whole).clamp(2.0, MOST_STEPS) as u64;
    design.boids = input(ui, "Boids", design.boids.into(), 10.0, Numbers::Count).max(1.0) as u32;
}
