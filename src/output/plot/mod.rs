//! A first look at some tables: a panel for each measure that changes, drawn as SVG.
//!
//! A [`Plot`] takes a table's rows as the text of their cells, so it serves rows that come from a file too.

mod draw;

pub(crate) use draw::svg_of;

use indexmap::{IndexMap, IndexSet};

use crate::measures::Moments;

/// More could not be told apart.
const MOST_CURVES: usize = 24;
/// A curve of more is thinned to means over neighbouring points.
const MOST_POINTS: usize = 1000;
/// These say little as a curve.
const LEFT_OUT: [&str; 6] = ["sampled", "polarisation_std", "boids_std", "heading_x", "heading_y", "heading_z"];

/// Rows with the same x and the same curve, as those of several seeds are, make one point with a spread.
pub(crate) struct Plot {
    title: &'static str,
    columns: Vec<String>,
    /// The places of the column along the x axis, of those that tell curves apart, and of those that get a panel.
    x: usize,
    by: Vec<usize>,
    measures: Vec<usize>,
    /// The cells of `x` that are no numbers. Each stands at its place in this list.
    words: IndexSet<String>,
    curves: IndexMap<Vec<String>, Curve>,
    has_more_curves: bool,
}

/// By the bits of its x, each point's values of the measures.
type Curve = IndexMap<u64, Vec<Moments>>;

/// A point of one panel's curve: its x, its mean, and its standard deviation.
type Point = [f64; 3];

impl Plot {
    /// The measures are the columns from `first_measure` on.
    pub fn new(title: &'static str, columns: Vec<String>, x: usize, by: Vec<usize>, first_measure: usize) -> Self {
        let measures =
            (first_measure..columns.len()).filter(|&place| !LEFT_OUT.contains(&columns[place].as_str())).collect();
        Self {
            title,
            columns,
            x,
            by,
            measures,
            words: IndexSet::new(),
            curves: IndexMap::new(),
            has_more_curves: false,
        }
    }

    pub fn add(&mut self, cells: &[impl AsRef<str>]) {
        // A spreadsheet's guard is no part of a name.
        let text = |place: usize| cells.get(place).map_or("", |cell| cell.as_ref().trim_start_matches('\''));
        let number = |place: usize| text(place).parse().ok().filter(|number: &f64| number.is_finite());
        let name: Vec<_> = self.by.iter().map(|&place| text(place).to_owned()).collect();
        if self.curves.len() == MOST_CURVES && !self.curves.contains_key(&name) {
            self.has_more_curves = true;
            return;
        }
        let x = number(self.x).unwrap_or_else(|| self.words.insert_full(text(self.x).to_owned()).0 as f64);
        let point = self
            .curves
            .entry(name)
            .or_default()
            .entry(x.to_bits())
            .or_insert_with(|| vec![Moments::default(); self.measures.len()]);
        for (moments, &place) in point.iter_mut().zip(&self.measures) {
            number(place).into_iter().for_each(|value| moments.add(value));
        }
    }

    /// The name and the curves of each measure that has more than one value, or else of each that has any.
    fn panels(&self) -> Vec<(&str, Vec<Vec<Point>>)> {
        let panel = |(measure, &place): (usize, &usize)| {
            (
                self.columns[place].as_str(),
                self.curves.values().map(|curve| points_of(curve, measure)).collect::<Vec<_>>(),
            )
        };
        let all =
            self.measures.iter().enumerate().map(panel).filter(|(_, curves)| curves.iter().any(|own| !own.is_empty()));
        // A fixed speed still differs by its rounding.
        let changes = |curve: &Vec<Point>| curve.iter().any(|own| (own[1] - curve[0][1]).abs() > 1e-5 * own[1].abs());
        let (changing, steady): (Vec<_>, _) = all.partition(|(_, curves)| changes(&curves.concat()));
        if changing.is_empty() { steady } else { changing }
    }

    /// Those of the curves, from the columns in which they differ.
    fn names(&self) -> Vec<String> {
        let differs = |&part: &usize| self.curves.keys().any(|name| name[part] != self.curves.keys()[0][part]);
        let parts: Vec<_> = (0..self.by.len()).filter(differs).collect();
        let word = |name: &[String], part: usize| match self.columns[self.by[part]].rsplit('.').next() {
            Some("species") | None => name[part].clone(),
            Some(key) => format!("{key} = {}", name[part]),
        };
        self.curves
            .keys()
            .map(|name| parts.iter().map(|&part| word(name, part)).collect::<Vec<_>>().join(", "))
            .collect()
    }
}

fn points_of(curve: &Curve, measure: usize) -> Vec<Point> {
    let point = |(&x, all): (&u64, &Vec<Moments>)| {
        all[measure].last.map(|_| [f64::from_bits(x), all[measure].mean, all[measure].deviation()])
    };
    let mut points: Vec<Point> = curve.iter().filter_map(point).collect();
    points.sort_by(|one, other| one[0].total_cmp(&other[0]));
    let mean = |part: &[Point]| [0, 1, 2].map(|axis| part.iter().map(|own| own[axis]).sum::<f64>() / part.len() as f64);
    points.chunks(points.len().div_ceil(MOST_POINTS).max(1)).map(mean).collect()
}
