//! The goals and a tool's aim, drawn over the flock. They are a part of the overlay, so no picture or film has them.

use egui::{Color32, Painter, Pos2, Stroke, pos2};
use glam::{Quat, Vec3};

use crate::{
    Scenario,
    render::Projection,
    scenario::{Angles, Goal, GoalKind},
    viewer::{Studio, document::placing, tools::Gesture},
};

const COLOUR: Color32 = Color32::from_rgb(0x4d, 0xd4, 0xe8);
const AIM: Color32 = Color32::from_rgb(0xff, 0xc9, 0x4d);
/// Under each line, so that it shows on a light sky too.
const SHADOW: Color32 = Color32::from_black_alpha(70);
const HANDLE_RADIUS: f32 = 5.0;

struct Guides<'a> {
    painter: &'a Painter,
    view: Projection,
    colour: Color32,
}

/// While they are being edited they are bolder, and have their handles. Otherwise one with no weight is left out, and
/// so is one that only a hunter heeds.
pub(super) fn paint(painter: &Painter, studio: &Studio, is_editing: bool, gesture: &Gesture) {
    let scenario = &*studio.present();
    let colour = COLOUR.gamma_multiply(if is_editing { 1.0 } else { 0.45 });
    let guides = Guides { painter, view: studio.projection(), colour };
    let flocks = || (0..scenario.species.len()).filter(|&index| !scenario.species[index].look.stand_out);
    let is_at_work = |goal: &Goal| goal.weight != 0.0 && flocks().any(|index| goal.acts_on(scenario, index));
    for goal in scenario.goals.iter().filter(|goal| is_editing || (is_at_work(goal) && goal.kind != GoalKind::Form)) {
        guides.goal(goal, scenario);
    }
    if let Gesture::Path(points) = gesture {
        guides.line(points.iter().copied());
    }
    let handles = if is_editing { placing::handles(scenario) } else { Vec::new() };
    for handle in handles.into_iter().filter_map(|(_, place)| guides.point(place)) {
        painter.circle(handle, HANDLE_RADIUS, Color32::WHITE, Stroke::new(2.0, COLOUR));
    }
}

/// A line from `place` straight down to a ring on the world's floor, and two lines across that floor.
pub(super) fn paint_depth(painter: &Painter, studio: &Studio, place: Vec3) {
    let guides = Guides { painter, view: studio.projection(), colour: AIM };
    let (foot, size) = (place.with_y(0.0), studio.simulation().scenario().world.size.to_vec3());
    let radius = 14.0 * painter.pixels_per_point() / guides.view.pixels_per_unit_at(place);
    guides.line([place, foot].into_iter());
    guides.ring(place, guides.view.forward, radius);
    guides.ring(foot, Vec3::Y, 2.0 * radius);
    let faint = Guides { colour: AIM.gamma_multiply(0.5), ..guides };
    // Each is in many pieces, since a line breaks off behind the eye.
    for [from, to] in [[foot.with_x(0.0), foot.with_x(size.x)], [foot.with_z(0.0), foot.with_z(size.z)]] {
        faint.line((0..=32_u8).map(|piece| from.lerp(to, f32::from(piece) / 32.0)));
    }
}

pub(super) fn paint_cross(painter: &Painter, middle: Pos2) {
    for way in [egui::Vec2::X, egui::Vec2::Y] {
        stroke(painter, vec![middle - 10.0 * way, middle + 10.0 * way], COLOUR);
    }
}

fn stroke(painter: &Painter, points: Vec<Pos2>, colour: Color32) {
    painter.line(points.clone(), Stroke::new(3.0, SHADOW.gamma_multiply_u8(colour.a())));
    painter.line(points, Stroke::new(1.3, colour));
}

impl Guides<'_> {
    fn goal(&self, goal: &Goal, scenario: &Scenario) {
        let (centre, axis, radius) =
            (goal.centre_in(scenario), goal.axis_in(scenario), goal.radius.map(|radius| radius as f32));
        let small = 12.0 / self.view.pixels_per_unit() * self.painter.pixels_per_point();
        match goal.kind {
            GoalKind::Point => {
                [small].into_iter().chain(radius).for_each(|radius| self.ring(centre, self.view.forward, radius))
            }
            GoalKind::Direction => self.arrow(centre, centre + 8.0 * small * goal.weight.signum() as f32 * axis),
            GoalKind::Path => self.path(goal, radius.unwrap_or_default()),
            GoalKind::Form => {
                self.cuboid(centre, goal.size_in(scenario), goal.rotation.map_or(Quat::IDENTITY, Angles::to_quat))
            }
            GoalKind::Vortex => {
                let radius = radius.unwrap_or(4.0 * small);
                self.ring(centre, axis, radius);
                let aside = radius * axis.any_orthonormal_vector();
                self.arrow(centre + aside, centre + aside + 0.3 * goal.weight.signum() as f32 * axis.cross(aside));
            }
            GoalKind::Turbulence => {}
        }
    }

    /// Its middle with an arrow on each span, and the edges of its tube as the eye sees them.
    fn path(&self, goal: &Goal, radius: f32) {
        let points: Vec<_> = goal.curve().iter().flat_map(|curve| &curve.points).map(|point| point.as_vec3()).collect();
        self.line(points.iter().copied());
        points.array_windows().skip(8).step_by(32).for_each(|&[from, to]| self.arrow(from, to));
        let faint = Guides { colour: self.colour.gamma_multiply(0.35), ..*self };
        for side in [-radius, radius] {
            faint.line(points.array_windows().map(|&[from, to]| {
                from.midpoint(to) + side * (to - from).cross(self.view.forward).normalize_or_zero()
            }));
        }
    }

    fn ring(&self, centre: Vec3, axis: Vec3, radius: f32) {
        let (axis, turn) = (axis.normalize_or(Vec3::Z), |step: u8| f32::from(step) / 48.0 * std::f32::consts::TAU);
        let aside = axis.any_orthonormal_vector();
        self.line((0..=48).map(|step| centre + Quat::from_axis_angle(axis, turn(step)) * aside * radius));
    }

    fn cuboid(&self, centre: Vec3, size: Vec3, rotation: Quat) {
        let corner = |bits: usize| {
            centre + rotation * (size * (Vec3::from([1, 2, 4].map(|bit| f32::from(bits & bit != 0))) - 0.5))
        };
        let pairs = (0..8).flat_map(|bits| [1, 2, 4].map(|bit| (bits, bit)));
        for (bits, bit) in pairs.filter(|(bits, bit)| bits & bit == 0) {
            self.line([corner(bits), corner(bits | bit)].into_iter());
        }
    }

    fn arrow(&self, from: Vec3, to: Vec3) {
        let Some((tail, tip)) = self.point(from).zip(self.point(to)) else { return };
        let back = 9.0 * (tail - tip).normalized();
        self.stroke(vec![tail, tip]);
        self.stroke(vec![tip + back + 0.5 * back.rot90(), tip, tip + back - 0.5 * back.rot90()]);
    }

    /// It breaks off behind the eye.
    fn line(&self, places: impl Iterator<Item = Vec3>) {
        let points: Vec<_> = places.map(|place| self.point(place)).collect();
        points.split(Option::is_none).for_each(|run| self.stroke(run.iter().flatten().copied().collect()));
    }

    fn stroke(&self, points: Vec<Pos2>) {
        stroke(self.painter, points, self.colour);
    }

    fn point(&self, place: Vec3) -> Option<Pos2> {
        let point = self.view.pixel_of(place)? / self.painter.pixels_per_point();
        (point.abs().max_element() < 1e5).then_some(pos2(point.x, point.y))
    }
}
