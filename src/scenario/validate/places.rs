//! What must hold of goals and obstacles. Each kind takes its own keys.

use super::{Validity, require, require_at_most, require_positive};
use crate::scenario::{
    Angles, Goal, GoalKind, Key, MAX_FORMS, MAX_GOALS, MAX_LETTERS, MAX_OBSTACLES, MAX_PATH_POINTS, Obstacle,
    ObstacleShape, Scenario, ScenarioError, Settable, files::not_at_hand,
};

pub(super) fn validate_places(scenario: &Scenario) -> Validity {
    let forms = scenario.goals.iter().filter(|goal| goal.kind == GoalKind::Form).count();
    require_at_most(MAX_OBSTACLES, "obstacles", scenario.obstacles.len(), Key::of("obstacles"))?;
    require_at_most(MAX_GOALS, "goals", scenario.goals.len(), Key::of("goals"))?;
    require_at_most(MAX_FORMS, "forms", forms, Key::of("goals"))?;
    (0..scenario.obstacles.len()).try_for_each(|index| validate_obstacle(scenario, index))?;
    (0..scenario.goals.len()).try_for_each(|index| validate_goal(scenario, index))
}

pub(super) fn validate_obstacle(scenario: &Scenario, index: usize) -> Validity {
    let key = Key::of("obstacles").child(index);
    let obstacle @ Obstacle { shape, size, file, rotation, .. } = &scenario.obstacles[index];
    let names = ["centre", "radius", "size", "from", "to", "file", "scale", "rotation"];
    validate_keys(shape.keys(), &names.map(|name| (name, is_set(obstacle, name))), &key)?;
    require_positive(size.as_ref(), key.child("size"))?;
    let Some(name) = file else { return Ok(()) };
    let is_mesh = is_mesh(scenario, name, &key)?;
    let fits_world = is_mesh || scenario.dimensions() == 2;
    require(fits_world, key.child("file"), "a picture is an obstacle only in 2D; give a mesh")?;
    let (kind, _, _) = if is_mesh { ObstacleShape::Mesh } else { ObstacleShape::Picture }.keys();
    let fits_shape = is_mesh == (*shape == ObstacleShape::Mesh);
    require(fits_shape, key.child("shape"), format!("{name} is a {kind}; write \"{kind}\""))?;
    validate_rotation(scenario, *rotation, &key)
}

pub(super) fn validate_goal(scenario: &Scenario, index: usize) -> Validity {
    let (goal @ Goal { kind, points, file, text, .. }, key) = (&scenario.goals[index], Key::of("goals").child(index));
    let given = ["centre", "radius", "direction", "points", "closed", "file", "text", "size", "rotation", "period"]
        .map(|name| (name, if name == "points" { !points.is_empty() } else { is_set(goal, name) }));
    validate_keys(kind.keys(), &given, &key)?;
    let is_allowed = goal.weight >= 0.0 || !matches!(kind, GoalKind::Path | GoalKind::Form);
    require(is_allowed, key.child("weight"), format!("a {}'s can't be negative", kind.keys().0))?;
    match kind {
        GoalKind::Path => {
            let problem = format!("expected 2 to {MAX_PATH_POINTS} points, found {}", points.len());
            require((2..=MAX_PATH_POINTS).contains(&points.len()), key.child("points"), problem)
        }
        GoalKind::Form => {
            require(file.is_some() != text.is_some(), key.clone(), "a form needs either `file` or `text`")?;
            file.as_ref().map(|name| is_mesh(scenario, name, &key)).transpose()?;
            let letters = text.as_ref().map_or(0, |text| text.chars().count());
            require_at_most(MAX_LETTERS, "letters", letters, key.child("text"))?;
            // A flat form needs no depth.
            let is_box =
                goal.size.as_ref().is_none_or(|size| size[0] > 0.0 && size[1] > 0.0 && size.to_vec3().z >= 0.0);
            require(is_box, key.child("size"), "its width and height must be above 0, and its depth 0 or more")?;
            validate_rotation(scenario, goal.rotation, &key)
        }
        GoalKind::Vortex => require(
            goal.direction.is_none() || scenario.dimensions() == 3,
            key.child("direction"),
            "in 2D a vortex has no axis; a negative weight turns it the other way",
        ),
        _ => Ok(()),
    }
}

fn is_set(table: &dyn Settable, name: &str) -> bool {
    table.child(name).is_some_and(Settable::is_set)
}

fn validate_keys((word, needed, optional): (&str, &[&str], &[&str]), given: &[(&str, bool)], key: &Key) -> Validity {
    let is_wrong = |&&(name, is_given): &&(&str, bool)| is_given != needed.contains(&name) && !optional.contains(&name);
    let Some((name, _)) = given.iter().find(is_wrong) else { return Ok(()) };
    let takes = match (needed.join(", "), optional.join(", ")) {
        (needed, optional) if optional.is_empty() => format!("exactly {needed}"),
        (needed, optional) if needed.is_empty() => format!("only {optional}"),
        (needed, optional) => format!("{needed}, and may have {optional}"),
    };
    Err(ScenarioError::new(key.child(name), format!("a {word} takes {takes}")))
}

fn is_mesh(scenario: &Scenario, name: &str, key: &Key) -> Result<bool, ScenarioError> {
    let asset = scenario.files.get(name).ok_or_else(|| ScenarioError::new(key.child("file"), not_at_hand(name)))?;
    asset
        .check_shape()
        .map_err(|problem| ScenarioError::new(key.child("file"), format!("can't use {name}: {problem}")))?;
    Ok(asset.model().is_some())
}

fn validate_rotation(scenario: &Scenario, rotation: Option<Angles>, key: &Key) -> Validity {
    let is_flat = rotation.is_none_or(|Angles([x, y, _])| x == 0.0 && y == 0.0);
    let problem = "in 2D it turns only about z, as in [0, 0, 30]";
    require(is_flat || scenario.dimensions() == 3, key.child("rotation"), problem)
}
