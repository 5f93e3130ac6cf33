//! Goals and scenery as the pointer and dropped files make and move them.

use glam::Vec3;
use toml::Value;

use super::edits::{self, Changes};
use crate::{
    Scenario,
    digits::significant,
    scenario::{Convertible, Folder, GoalKind, Key, MAX_PATH_POINTS, ScenarioError, Vector, last_part},
};

/// Among more obstacles than this, as of a painted wall, only meshes and pictures have a handle.
const MOST_HANDLED: usize = 40;

/// Each place that can be dragged, with its key.
pub(crate) fn handles(scenario: &Scenario) -> Vec<(Key, Vec3)> {
    let mut all = Vec::new();
    for (index, goal) in scenario.goals.iter().enumerate() {
        let key = Key::of("goals").child(index);
        all.extend(
            goal.points.iter().enumerate().map(|(place, point)| (key.child("points").child(place), point.to_vec3())),
        );
        let has_centre = matches!(goal.kind, GoalKind::Point | GoalKind::Form | GoalKind::Vortex);
        all.extend(has_centre.then(|| (key.child("centre"), goal.centre_in(scenario))));
    }
    for (index, obstacle) in scenario.obstacles.iter().enumerate() {
        let has_handle =
            obstacle.file.is_some() || (obstacle.centre.is_some() && scenario.obstacles.len() <= MOST_HANDLED);
        if has_handle {
            all.push((Key::of("obstacles").child(index).child("centre"), scenario.solid(obstacle).centre));
        }
    }
    all
}

/// A place as a file would have it, to a ten-thousandth of the world or so.
pub(crate) fn written(place: Vec3, scenario: &Scenario) -> Value {
    let per_unit = 10_f64.powf((4.0 - scenario.world.shortest_side().log10()).floor());
    let exact = Vector::truncated(place, scenario.dimensions());
    Value::Array(exact.iter().map(|number| ((number * per_unit).round() / per_unit).into()).collect())
}

/// A goal of this kind that suits the scenario, as `goals.N`.
pub(crate) fn new_goal(scenario: &Scenario, kind: &str, key: &Key) -> toml::Table {
    let weight = edits::suggestion(scenario, &key.child("weight")).unwrap_or(Value::Integer(1));
    let size = scenario.world.size.to_vec3();
    let radius = |share: f64| ("radius", significant(2, share * scenario.world.shortest_side()).into());
    let own: &[(&str, Value)] = match kind {
        "point" => &[("centre", written(size / 2.0, scenario))],
        "direction" => &[("direction", written(Vec3::X, scenario))],
        "path" => {
            let ends = [0.2, 0.8].map(|share| written((size / 2.0).with_x(share * size.x), scenario));
            &[("points", ends.to_vec().into()), radius(0.08)]
        }
        "form" => &[("text", "Hello".into())],
        _ => &[radius(0.3)],
    };
    let common = [("kind", kind.into()), ("weight", weight)];
    common.iter().chain(own).map(|(name, value)| ((*name).to_owned(), value.clone())).collect()
}

/// The changes that add a goal of this kind, with some keys of the caller's own.
fn adding_goal(scenario: &Scenario, kind: &str, own: impl IntoIterator<Item = (&'static str, Value)>) -> Changes {
    let mut goal = new_goal(scenario, kind, &Key::of("goals").child(scenario.goals.len()));
    for (name, value) in own {
        goal.retain(|other, _| (name, other) != ("file", "text"));
        goal.insert(name.to_owned(), value);
    }
    appending(scenario, "goals", goal)
}

fn appending(scenario: &Scenario, list: &str, item: toml::Table) -> Changes {
    let mut items =
        scenario.get(&Key::of(list)).and_then(|items| items.try_into::<Vec<Value>>().ok()).unwrap_or_default();
    items.push(item.into());
    vec![(Key::of(list), Some(items.into()))]
}

pub(crate) fn adding_point(scenario: &Scenario, place: Vec3) -> Changes {
    adding_goal(scenario, "point", [("centre", written(place, scenario))])
}

/// A stroke that ends about where it began makes a closed path.
pub(crate) fn adding_path(scenario: &Scenario, stroke: &[Vec3], stride: f32) -> Changes {
    let is_closed = stroke.len() > 4 && stroke[0].distance(stroke[stroke.len() - 1]) < stride;
    let kept = stroke[..stroke.len() - usize::from(is_closed)].iter().step_by(stroke.len().div_ceil(MAX_PATH_POINTS));
    let points: Vec<_> = kept.map(|&point| written(point, scenario)).collect();
    adding_goal(scenario, "path", [("points", points.into()), ("closed", is_closed.into())])
}

/// Reads a file in place of any of that name. A new mesh becomes an obstacle, and a new picture a form. What has no
/// shape becomes the camera or the sky.
pub(super) fn with_file(scenario: &Scenario, name: &str, folder: &mut Folder) -> Result<Scenario, ScenarioError> {
    let mut scenario = scenario.clone();
    scenario.files.read(name, Some(folder)).map_err(|problem| ScenarioError::new(Key::default(), problem))?;
    let namesakes = scenario.named_files().into_iter().filter(|(_, other)| last_part(other) == name);
    let mut changes: Changes = namesakes.map(|(key, _)| (key, name.to_owned().value())).collect();
    let asset = scenario.files.get(name);
    match asset.filter(|asset| asset.model().is_some()) {
        _ if !changes.is_empty() => {}
        Some(mesh) => {
            let distances = mesh.distance_field(scenario.dimensions());
            let longest = f64::from(distances.extent.max_element() * distances.cell_size);
            let scale = significant(2, 0.4 * scenario.world.shortest_side() / longest);
            changes = appending(&scenario, "obstacles", toml::toml! { shape = "mesh" file = name scale = scale });
        }
        None if asset.is_some_and(|asset| asset.camera_path().is_ok()) => {
            changes.push((Key::of("camera.file"), Some(name.into())));
        }
        None if asset
            .is_some_and(|asset| asset.check_shape().is_err() && asset.png().is_none() && asset.panorama().is_ok()) =>
        {
            changes.push((Key::of("look.sky.file"), Some(name.into())));
        }
        None => changes = adding_goal(&scenario, "form", [("file", name.into())]),
    }
    edits::apply(&scenario, &changes)
}
