//! Lays plots out one under another, each with its title, its legend and its panels.

use std::ops::Range;

use anyhow::Result;
use plotters::{coord::Shift, prelude::*};

use super::{MOST_CURVES, Plot, Point};
use crate::digits::significant;

/// Sizes are in pixels.
const PANEL: (u32, u32) = (380, 270);
const ACROSS: usize = 3;
const MARGIN: i32 = 16;
const LINE: i32 = 20;
/// About the width of a letter of the legend, and the most that a name may have.
const LETTER: i32 = 7;
const LONGEST_NAME: usize = 60;
/// A curve of up to this many points marks each.
const MOST_MARKED: usize = 40;
const FONT: &str = "sans-serif";
const INK: RGBColor = RGBColor(0x30, 0x34, 0x3b);
const RULING: RGBColor = RGBColor(0xe8, 0xea, 0xed);
/// Six of Okabe and Ito's colours, which the colour-blind can tell apart too.
const COLOURS: [u32; 6] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub(crate) fn svg_of(plots: &[&Plot]) -> Result<String> {
    let panels: Vec<_> = plots.iter().map(|plot| plot.panels()).collect();
    let across = panels.iter().map(Vec::len).max().unwrap_or(0).clamp(2, ACROSS);
    let width = PANEL.0 * across as u32;
    let legends: Vec<_> = plots.iter().map(|plot| legend_of(plot, width as i32)).collect();
    let heading = |index: usize| legends[index].last().map_or(MARGIN, |(_, (_, y))| *y) + LINE;
    let rows = |index: usize| panels[index].len().div_ceil(across);
    let height = |index: usize| heading(index) as u32 + PANEL.1 * rows(index) as u32;

    let mut svg = String::new();
    let mut rest = SVGBackend::with_string(&mut svg, (width, (0..plots.len()).map(height).sum())).into_drawing_area();
    rest.fill(&WHITE)?;
    for (index, plot) in plots.iter().enumerate() {
        let own;
        (own, rest) = rest.split_vertically(height(index));
        let rider = if plot.has_more_curves { format!(" (the first {MOST_CURVES} curves)") } else { String::new() };
        own.draw_text(&format!("{}{rider}", plot.title), &(FONT, 19).into_font().color(&INK), (MARGIN, MARGIN - 4))?;
        for (curve, &(ref name, (x, y))) in legends[index].iter().enumerate() {
            own.draw(&PathElement::new(
                [(x, y + 6), (x + 16, y + 6)],
                colour(curve, plot.curves.len()).stroke_width(3),
            ))?;
            own.draw_text(name, &(FONT, 15).into_font().color(&INK), (x + 21, y))?;
        }
        let areas = own.split_vertically(heading(index)).1.split_evenly((rows(index).max(1), across));
        areas.iter().zip(&panels[index]).try_for_each(|(area, (name, curves))| draw_panel(area, plot, name, curves))?;
    }
    rest.present()?;
    drop(rest);
    Ok(svg)
}

/// Each curve's name, and where it stands. A lone curve needs none.
fn legend_of(plot: &Plot, width: i32) -> Vec<(String, (i32, i32))> {
    let (mut x, mut y) = (MARGIN, MARGIN + LINE);
    let place = |name: String| {
        let name = shown(&name, LONGEST_NAME);
        let length = LETTER * name.chars().count() as i32 + 2 * LINE;
        (x, y) = if x + length > width { (MARGIN + length, y + LINE) } else { (x + length, y) };
        (name, (x - length, y))
    };
    plot.names().into_iter().filter(|_| plot.curves.len() > 1).map(place).collect()
}

fn draw_panel(area: &Area<'_>, plot: &Plot, name: &str, curves: &[Vec<Point>]) -> Result<()> {
    let points = curves.concat();
    let xs = range_of(points.iter().map(|own| own[0]), if plot.words.is_empty() { 0.02 } else { 0.25 });
    let ys = range_of(points.iter().flat_map(|&[_, mean, spread]| [mean - spread, mean + spread]), 0.05);
    let [x_unit, y_unit] = [&xs, &ys].map(|range| 1e-9 * (range.end - range.start));
    let mut builder = ChartBuilder::on(area);
    let mut chart = builder.margin(12).x_label_area_size(40).y_label_area_size(76).build_cartesian_2d(xs, ys)?;
    // A tick that rounding has left beside 0 is 0.
    let number = |value: f64, least: f64| if value.abs() < least { 0.0 } else { significant(6, value) }.to_string();
    let along_y = |y: &f64| number(*y, y_unit);
    let along_x = |x: &f64| match plot.words.get_index(x.round() as usize) {
        Some(word) if (x - x.round().abs()).abs() < 1e-6 => shown(word, 14),
        _ if plot.words.is_empty() => number(*x, x_unit),
        _ => String::new(),
    };
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(RULING)
        .axis_style(INK)
        .label_style((FONT, 14).into_font().color(&INK))
        .axis_desc_style((FONT, 16).into_font().color(&INK))
        .x_labels(7.max(2 * plot.words.len()))
        .y_labels(7)
        .x_label_formatter(&along_x)
        .y_label_formatter(&along_y)
        .x_desc(shown(&plot.columns[plot.x], LONGEST_NAME))
        .y_desc(name)
        .draw()?;
    for (index, curve) in curves.iter().enumerate() {
        let colour = colour(index, curves.len());
        let edge = |side: f64| curve.iter().map(move |&[x, mean, spread]| (x, mean + side * spread));
        if curve.iter().any(|own| own[2] > 0.0) {
            chart
                .draw_series([Polygon::new(edge(1.0).chain(edge(-1.0).rev()).collect::<Vec<_>>(), colour.mix(0.18))])?;
        }
        chart.draw_series([PathElement::new(edge(0.0).collect::<Vec<_>>(), colour.stroke_width(2))])?;
        chart.draw_series(
            edge(0.0).filter(|_| curve.len() <= MOST_MARKED).map(|at| Circle::new(at, 3, colour.filled())),
        )?;
    }
    Ok(())
}

/// From the least to the greatest, with this share more at each end.
fn range_of(values: impl Iterator<Item = f64>, margin: f64) -> Range<f64> {
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    // Differences of rounding alone get no room.
    let span = if high - low > (1e-9 * high.abs()).max(1e-14) { high - low } else { high.abs().max(1.0) };
    low - margin * span..high + margin * span
}

/// Many curves are most likely the values of one setting, so those go along a ramp.
fn colour(curve: usize, curves: usize) -> RGBColor {
    if curves > COLOURS.len() {
        return ViridisRGB::get_color(0.9 * curve as f64 / (curves - 1) as f64);
    }
    let [_, red, green, blue] = COLOURS[curve].to_be_bytes();
    RGBColor(red, green, blue)
}

/// The start of a user's text, without what XML can't hold.
fn shown(text: &str, letters: usize) -> String {
    text.chars().take(letters).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}
