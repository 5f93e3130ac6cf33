//! What a picture shows within its outline. Boids have no colours to show it with, so they leave a badge's plate out,
//! and in other pictures they leave seams open between the colours.

use std::collections::{HashMap, HashSet};

use glam::{IVec2, IVec3, UVec2, Vec3Swizzles};

use super::lattice::nodes_of;

/// Colours are counted in bins of this many levels. Those in bins that touch are alike.
const BIN: i32 = 16;
/// Colours that differ by this many levels have a seam between them.
const CONTRAST: i32 = 48;
/// A plate's colours take up this share of the rim.
const LEAST_RIM: f32 = 0.6;
/// A smaller share of a plate is a detail of it, such as a highlight.
const LEAST_MARK: f32 = 0.03;
/// A seam reaches this share of the picture's side each way.
const SEAM: f32 = 0.008;

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// Of each cell within an outline.
pub(super) struct Colours {
    size: UVec2,
    cells: Vec<Option<[u8; 3]>>,
}

impl Colours {
    pub fn new(size: UVec2, colour: impl Fn(UVec2) -> Option<IVec3>) -> Self {
        let cells = nodes_of(size.extend(1)).map(|cell| Some(colour(cell.xy())?.to_array().map(|level| level as u8)));
        Self { size, cells: cells.collect() }
    }

    /// Which cells show it, if that is not all of them.
    pub fn mark(&self) -> Option<Vec<bool>> {
        let Some(mut mark) = self.without_plate() else { return self.without_seams() };
        // That was only a border, and the plate lies within.
        if 2 * mark.area() > self.area() {
            mark = mark.without_plate().unwrap_or(mark);
        }
        mark.without_seams().or_else(|| Some(mark.cells.iter().map(Option::is_some).collect()))
    }

    fn without_plate(&self) -> Option<Self> {
        self.is_convex().then_some(())?;
        let (mut on_rim, mut within) = (HashMap::<IVec3, usize>::new(), HashMap::<IVec3, usize>::new());
        for (place, colour) in self.places().filter_map(|place| Some((place, self.even_at(place)?))) {
            *within.entry(colour / BIN).or_default() += 1;
            if SIDES.iter().any(|&side| self.at(place + 4 * side).is_none()) {
                *on_rim.entry(colour / BIN).or_default() += 1;
            }
        }
        // A gradient fills one bin after another, and the blends at a mark's edge fill none.
        let (&first, _) = on_rim.iter().max_by_key(|&(bin, count)| (count, bin.to_array()))?;
        let (mut plate, mut due, least) = (HashSet::from([first]), vec![first], self.area() / 1000);
        while let Some(bin) = due.pop() {
            for next in nodes_of(glam::UVec3::splat(3)).map(|step| bin + step.as_ivec3() - 1) {
                if plate.insert(next) && within.get(&next).is_some_and(|&count| count > least) {
                    due.push(next);
                }
            }
        }
        let of_plate: usize = on_rim.iter().filter(|(bin, _)| plate.contains(*bin)).map(|(_, count)| count).sum();
        let mark = Self::new(self.size, |cell| self.at(cell.as_ivec2()).filter(|own| !plate.contains(&(own / BIN))));
        // What is only a cell or two wide is the blend at the plate's own edge.
        let mark = Self::new(self.size, |cell| {
            let is_inside = SIDES.iter().all(|&side| self.at(cell.as_ivec2() + 2 * side).is_some());
            mark.at(cell.as_ivec2()).filter(|_| is_inside)
        });
        let is_on_a_plate = of_plate as f32 >= LEAST_RIM * on_rim.values().sum::<usize>() as f32;
        (is_on_a_plate && mark.area() as f32 >= LEAST_MARK * self.area() as f32).then_some(mark)
    }

    /// `None` if there are none, or so many that little would be left.
    fn without_seams(&self) -> Option<Vec<bool>> {
        let is_seam = |&place: &IVec2| {
            let across = |side: &IVec2| Some(self.even_at(place + 2 * side)? - self.even_at(place - 2 * side)?);
            self.at(place).is_some()
                && SIDES[..2].iter().filter_map(across).any(|step| step.abs().max_element() > CONTRAST)
        };
        let mut is_kept: Vec<_> = self.cells.iter().map(Option::is_some).collect();
        let reach = (SEAM * self.size.max_element() as f32) as i32;
        for place in self.places().filter(is_seam) {
            let near = (0..=reach).flat_map(|step| SIDES.map(|side| place + step * side));
            near.filter_map(|place| self.index(place)).for_each(|index| is_kept[index] = false);
        }
        let kept = is_kept.iter().filter(|&&is_kept| is_kept).count();
        (self.area() / 2..self.area()).contains(&kept).then_some(is_kept)
    }

    /// As far as its rows and columns tell.
    fn is_convex(&self) -> bool {
        let span = |start: IVec2, step: IVec2| {
            let mut inside =
                (0..self.size.max_element() as i32).filter(|&along| self.at(start + along * step).is_some());
            inside.next().map_or(0, |first| inside.next_back().unwrap_or(first) - first + 1)
        };
        let lines = 0..self.size.max_element() as i32;
        let spanned: i32 = lines.map(|line| span(line * IVec2::X, IVec2::Y) + span(line * IVec2::Y, IVec2::X)).sum();
        2.0 * self.area() as f32 > 0.99 * spanned as f32
    }

    /// The colour there, unless it is at an edge.
    fn even_at(&self, place: IVec2) -> Option<IVec3> {
        let is_even = |own: &IVec3| {
            SIDES.iter().all(|&side| self.at(place + side).is_some_and(|next| (next - own).abs().max_element() < BIN))
        };
        self.at(place).filter(is_even)
    }

    fn at(&self, place: IVec2) -> Option<IVec3> {
        Some(self.cells[self.index(place)?]?.map(i32::from).into())
    }

    fn index(&self, place: IVec2) -> Option<usize> {
        let cell = place.as_uvec2();
        cell.cmplt(self.size).all().then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    fn places(&self) -> impl Iterator<Item = IVec2> {
        nodes_of(self.size.extend(1)).map(|cell| cell.xy().as_ivec2())
    }

    fn area(&self) -> usize {
        self.cells.iter().flatten().count()
    }
}
