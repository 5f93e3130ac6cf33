//! What the pointer does to the flock.

use super::*;

#[test]
fn each_tool_works_in_2d_and_3d() {
    for preset in ["wander", "predators-3d"] {
        let mut viewer = Viewer::open(preset);
        viewer.click("Pause");
        // The whole world, and no tracking, so that every boid is in view and the view stays.
        viewer.studio().perform(set("camera", toml::Table::new()));
        viewer.settle();
        let unit = viewer.scenario().world.size[0] as f32;
        viewer.click("Worm");
        viewer.stroke(&[MIDDLE]);
        let state = viewer.state();
        assert!(state.worms_eaten == 1 || viewer.point_of(state.worms[0].position).distance(MIDDLE) < 0.1, "{preset}");

        viewer.click("Predator");
        viewer.stroke(&[MIDDLE]);
        let predator = viewer.state().boids[state.boids.len()];
        assert!(viewer.point_of(predator.position).distance(MIDDLE) < 0.1);
        assert_eq!(viewer.scenario().species.get_index_of("predator"), Some(predator.species));

        viewer.click("Paint");
        viewer.stroke(&[pos2(600.0, 900.0), pos2(640.0, 900.0), pos2(680.0, 900.0), pos2(720.0, 900.0)]);
        assert_eq!(viewer.scenario().obstacles.len(), 4, "{preset}");
        viewer.click("Erase");
        viewer.stroke(&[pos2(722.0, 905.0)]);
        assert_eq!(viewer.scenario().obstacles.len(), 3, "{preset}");

        viewer.click("Inspect");
        let boid = viewer.state().boids[7];
        let pixel = viewer.studio().projection().pixel_of(boid.position).unwrap();
        viewer.stroke(&[pos2(pixel.x, pixel.y)]);
        assert!(viewer.shows("boid 7") && viewer.shows("alignment"), "{preset}");

        for (tool, sign) in [("Scare", -1.0), ("Attract", 1.0)] {
            viewer.click(tool);
            let beside = pos2(pixel.x + 30.0, pixel.y);
            viewer.0.hover_at(beside);
            viewer.0.drag_at(beside);
            viewer.settle();
            viewer.studio().try_perform(Command::Step(1)).unwrap();
            viewer.0.drop_at(beside);
            viewer.settle();
            let forces = viewer.studio().player().readings().status.inspection.as_ref().unwrap().forces;
            let (_, push) = forces.iter().find(|&(label, _)| label == "pointer").unwrap();
            assert!(sign * push.dot(viewer.studio().projection().right) > 0.0, "{preset}: {tool} gave {push}");
        }
        viewer.click("Follow");
        viewer.studio().perform(Command::Speed(1e-6));
        viewer.studio().perform(Command::Play(Playback::Running));
        viewer.studio().advance(Duration::from_secs(5));
        let followed = viewer.state().boids[7].position;
        assert!(viewer.studio().projection().centre.distance(followed) < 0.1 * unit, "{preset}");
        assert!(viewer.studio().notice().is_none_or(|notice| !notice.is_error));
    }
}

#[test]
fn a_path_is_drawn_its_point_is_dragged_and_erasing_an_obstacle_takes_its_track() {
    let mut viewer = Viewer::open("shy");
    viewer.click_all(&["Build tab", "Path"]);
    viewer.stroke(&(0..=20).map(|step| MIDDLE + vec2(15.0 * step as f32 - 150.0, 0.0)).collect::<Vec<_>>());
    let points = viewer.scenario().goals[0].points.clone();
    assert!(points.len() == 5 && viewer.point_of(points[4].to_vec3()).distance(MIDDLE + vec2(150.0, 0.0)) < 1.0);

    viewer.click("Goal");
    let held = viewer.point_of(points[2].to_vec3());
    viewer.stroke(&[held + vec2(4.0, 0.0), held + vec2(4.0, 30.0), held + vec2(4.0, 90.0)]);
    let moved = viewer.scenario().goals[0].points[2].to_vec3();
    assert!(viewer.point_of(moved).distance(held + vec2(0.0, 90.0)) < 1.0);
    viewer.stroke(&[MIDDLE - vec2(0.0, 200.0)]);
    assert_eq!(viewer.scenario().goals[1].kind, scenario::GoalKind::Point);

    let scenery = toml::toml! {
        obstacles = [{ shape = "mesh", file = "builtin:lighthouse.obj", scale = 4 }, { shape = "ball", centre = [9, 9], radius = 5 }]
        timeline = [{ key = "obstacles.0.scale", steps = [0], values = [4] }, { key = "obstacles.1.radius", steps = [0], values = [6] }]
    };
    scenery.into_iter().for_each(|(key, value)| viewer.studio().perform(set(&key, value)));
    viewer.click_all(&["Explore tab", "Erase"]);
    let middle = viewer.scenario().world.size.to_vec3() / 2.0;
    let at = viewer.point_of(middle);
    viewer.stroke(&[at, at + vec2(9.0, 0.0)]);
    assert_eq!(Vec::from_iter(viewer.scenario().timeline.iter().map(|track| &track.key)), ["obstacles.0.radius"]);
}

#[test]
fn in_3d_things_land_at_the_boid_that_was_clicked() {
    let text = "world.size = [100, 100, 100]
        species.moth = { count = 1, start = { centre = [60, 55, 95], size = [1, 1, 1] } }";
    let mut viewer = Viewer::new(&GPU, Opening::new("one", Scenario::from_toml(text, "one").unwrap()), TALL);
    let moth = viewer.state().boids[0].position;
    let point = viewer.point_of(moth);
    assert!(viewer.place_at(point).distance(moth) > 30.0);
    viewer.click("Paint");
    viewer.stroke(&[point, point + vec2(100.0, 0.0), point + vec2(200.0, 0.0)]);
    let (wall, forward) = (viewer.scenario().solids(), viewer.studio().projection().forward);
    assert!(wall.len() == 3 && wall.iter().all(|solid| (solid.centre - moth).dot(forward).abs() < 0.01));
    viewer.click_all(&["Undo", "Predator"]);
    viewer.stroke(&[point]);
    assert!(viewer.state().boids[1].position.distance(moth) < 0.01 && viewer.scenario().obstacles.is_empty());

    // With no boid near, it is as far ahead as the camera's centre.
    let afar = viewer.point_of(Vec3::new(70.0, 60.0, 40.0));
    viewer.stroke(&[afar]);
    assert!(viewer.state().boids[2].position.distance(viewer.place_at(afar)) < 0.01);
}
