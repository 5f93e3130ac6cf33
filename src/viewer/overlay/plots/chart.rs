//! The kinds of plot, and how each is drawn.

use egui::Color32;
use egui_plot::{Bar, BarChart, Line, Plot, PlotResponse, PlotUi, Points};

use super::marks::slider_of;
use crate::{
    Scenario,
    digits::{grouped, significant},
    render::palette::attribute_range,
    simulation::Histogram,
    viewer::{
        Studio,
        overlay::theme::curve_colour,
        player::quantities::{Quantity, Series, quantities, settings},
    },
};

/// The last samples of one curve against another stand out from those before.
const FRESH: usize = 20;
/// A bar is at least this share of its plot wide.
const NARROWEST_BAR: f64 = 1.0 / 128.0;

pub(super) enum Chart {
    OverTime(Quantity),
    /// The second against the first.
    Against([Series; 2]),
    /// Of the attribute with this name.
    Histogram(String),
}

/// Those that suit the running scenario. `axes` are the columns that the user has chosen to set against each other.
pub(super) fn charts(studio: &Studio, axes: &[String; 2]) -> Vec<Chart> {
    let (scenario, curves) = (studio.simulation().scenario(), curves(studio));
    // Two stocks, or else the first curve against the setting that was last changed.
    let (mut stocks, changed) =
        (curves.iter().filter(|curve| curve.is_stock()), settings(&studio.player().readings().adjustments));
    let stocks = stocks.next().zip(stocks.next());
    let against = stocks.or(changed.first().zip(curves.first())).map(|usual| {
        let chosen = |axis: &String, usual| curves.iter().find(|curve| curve.column == *axis).unwrap_or(usual).clone();
        Chart::Against([chosen(&axes[0], usual.0), chosen(&axes[1], usual.1)])
    });
    let mut all: Vec<_> = quantities(scenario).into_iter().map(Chart::OverTime).collect();
    // One that comes with a change goes last, so that the others stay where they are.
    let place = if stocks.is_some() { 1 } else { all.len() };
    all.splice(place..place, against);
    // A histogram follows its attribute's mean, unless the boids are coloured by it.
    for name in studio.player().readings().histograms.keys() {
        if let Some(mean) = all.iter().position(|chart| chart.name() == format!("Mean {name}")) {
            all.insert(if is_shown(scenario, name) { 1 } else { mean + 1 }, Chart::Histogram(name.clone()));
        }
    }
    all
}

pub(super) fn curves(studio: &Studio) -> Vec<Series> {
    let measured = quantities(studio.simulation().scenario()).into_iter().flat_map(|quantity| quantity.curves);
    measured.chain(settings(&studio.player().readings().adjustments)).collect()
}

/// A setting goes by its slider's label.
fn label_of(curve: &Series, studio: &Studio) -> String {
    curve.column.parse().ok().and_then(|key| slider_of(&key, studio)).unwrap_or_else(|| curve.label())
}

impl Chart {
    /// No two have the same, and it stays whatever the axes are.
    pub fn name(&self) -> String {
        match self {
            Self::OverTime(quantity) => quantity.name.clone(),
            Self::Against(_) => "One against another".to_owned(),
            Self::Histogram(attribute) => format!("Histogram of {attribute}"),
        }
    }

    /// Over a small one.
    pub fn caption(&self, studio: &Studio) -> String {
        let quantity = match self {
            Self::OverTime(quantity) => quantity,
            Self::Against(curves) => {
                let [x, y] =
                    curves.each_ref().map(|curve| label_of(curve, studio).trim_end_matches(" count").to_owned());
                return format!("{y} against {x}");
            }
            Self::Histogram(_) => return self.name(),
        };
        let last = studio.player().readings().history.back();
        let Some(value) = last.and_then(|sample| quantity.curves.first()?.value(sample)) else { return self.name() };
        let latest = match value {
            whole if whole.fract() == 0.0 && whole >= 0.0 => grouped(whole as u64),
            small if small.abs() < 0.1 => significant(2, small).to_string(),
            other => format!("{other:.2}"),
        };
        format!("{}  {latest}", quantity.name)
    }

    pub fn axis_labels(&self, studio: &Studio) -> [String; 2] {
        match self {
            Self::OverTime(quantity) => ["Step".to_owned(), quantity.name.clone()],
            Self::Against(curves) => curves.each_ref().map(|curve| label_of(curve, studio)),
            Self::Histogram(attribute) => [attribute.clone(), "Boids".to_owned()],
        }
    }

    pub fn needs_legend(&self, studio: &Studio) -> bool {
        match self {
            Self::OverTime(quantity) => quantity.curves.len() > 1,
            Self::Against(_) => false,
            Self::Histogram(attribute) => studio.player().readings().histograms[attribute].len() > 1,
        }
    }

    /// With at most the last `most` samples.
    pub fn show(&self, ui: &mut egui::Ui, plot: Plot<'_>, studio: &Studio, most: usize) -> PlotResponse<()> {
        let (scenario, history) = (studio.simulation().scenario(), &studio.player().readings().history);
        let samples = || history.range(history.len().saturating_sub(most)..);
        // A species has one colour in all plots.
        let colour = |species: Option<&String>| {
            curve_colour(species.and_then(|name| scenario.species.get_index_of(name)).unwrap_or(0))
        };
        match self {
            Self::OverTime(quantity) => plot.include_y(0.0).include_y(quantity.top).show(ui, |plot| {
                for curve in &quantity.curves {
                    let points = samples().filter_map(|sample| Some([sample.step as f64, curve.value(sample)?]));
                    let line = Line::new(curve.species.as_ref().unwrap_or(&quantity.name), Vec::from_iter(points));
                    plot.line(line.color(colour(curve.species.as_ref())).width(1.5));
                }
            }),
            Self::Against([x, y]) => plot.show(ui, |plot| {
                let points: Vec<_> =
                    samples().filter_map(|sample| Some([x.value(sample)?, y.value(sample)?])).collect();
                draw_orbit(plot, &points, colour(None));
            }),
            Self::Histogram(attribute) => {
                let all = &studio.player().readings().histograms[attribute];
                let [low, high] =
                    span(all.values(), attribute_range(scenario).filter(|_| is_shown(scenario, attribute)));
                plot.include_y(0.0).include_x(low).include_x(high).show(ui, |plot| {
                    for (species, own) in all {
                        let fill = colour(Some(species)).gamma_multiply(if all.len() > 1 { 0.6 } else { 1.0 });
                        let bar = |(bin, &count): (usize, &u32)| {
                            let bar = Bar::new(own.low + own.width * (bin as f64 + 0.5), count.into()).fill(fill);
                            bar.width(own.width.max(NARROWEST_BAR * (high - low))).stroke(egui::Stroke::NONE)
                        };
                        let bars = own.counts.iter().enumerate().map(bar).collect();
                        plot.bar_chart(BarChart::new(species, bars).color(colour(Some(species))));
                    }
                })
            }
        }
    }
}

/// Whether the boids are coloured by it.
fn is_shown(scenario: &Scenario, attribute: &str) -> bool {
    scenario.shown_attribute().is_some_and(|shown| scenario.attribute_names()[shown] == attribute)
}

/// The ends of an axis that holds some histograms and a range. A lone value gets room on both sides.
fn span<'a>(histograms: impl Iterator<Item = &'a Histogram>, range: Option<[f64; 2]>) -> [f64; 2] {
    let ends =
        |own: &Histogram| Some([0, own.counts.len().checked_sub(1)?].map(|bin| own.low + own.width * bin as f64));
    let ends: Vec<_> = histograms.filter_map(ends).chain(range).flatten().collect();
    let [low, high] = [f64::min, f64::max].map(|outer| ends.iter().copied().reduce(outer).unwrap_or(0.0));
    if low < high { [low, high] } else { [low - low.abs().max(1.0), low + low.abs().max(1.0)] }
}

/// It ends in a dot, to show which way it goes.
fn draw_orbit(plot: &mut PlotUi<'_>, points: &[[f64; 2]], colour: Color32) {
    plot.line(Line::new("", points.to_vec()).color(colour.gamma_multiply(0.4)).width(1.0));
    plot.line(Line::new("", points[points.len().saturating_sub(FRESH)..].to_vec()).color(colour).width(1.5));
    plot.points(Points::new("now", Vec::from_iter(points.last().copied())).color(Color32::WHITE).radius(2.5));
}
