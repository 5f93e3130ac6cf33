//! The view, and pictures of it.

use super::*;

#[test]
fn the_camera_tracks_a_species_until_it_is_panned() {
    let mut viewer = Viewer::open("couzin");
    viewer.shrink_picture();
    viewer.studio().perform(set("parameters.orientation", 10));
    viewer.await_shaders();
    viewer.studio().perform(Command::Step(600));
    viewer.settle();
    viewer.studio().perform(Command::Play(Playback::Running));
    for _ in 0..40 {
        viewer.studio().advance(Duration::from_millis(30));
        viewer.studio().gpu().wait().unwrap();
    }
    let centre = viewer.studio().simulation().read_metrics().wait().unwrap()[0].centre;
    let [middle, view] = [viewer.scenario().world.size.to_vec3() / 2.0, viewer.studio().projection().centre];
    assert!(centre.distance(middle) > 100.0 && centre.distance(view) < 4.0, "{centre} from {view}");
    viewer.studio().perform(Command::Camera(CameraMove::Pan(Vec2::X)));
    assert_eq!(viewer.scenario().camera.track, None);
}

#[test]
fn a_drag_pans_or_orbits_and_a_zoom_holds_its_point() {
    let drag = [MIDDLE, pos2(820.0, 1000.0), pos2(900.0, 1000.0)];
    let mut flat = Viewer::open("shy");
    let grabbed = flat.place_at(MIDDLE);
    flat.stroke(&drag);
    assert!(flat.place_at(drag[2]).distance(grabbed) < 0.01);
    flat.studio().perform(Command::Camera(CameraMove::Zoom { factor: 5.0, pixel: Vec2::new(900.0, 1000.0) }));
    assert!(flat.place_at(drag[2]).distance(grabbed) < 0.01 && flat.scenario().camera.zoom == 5.0);

    let mut deep = Viewer::open("predators-3d");
    deep.stroke(&drag);
    assert!((deep.scenario().camera.yaw + 5.0).abs() < 1e-3);
}

#[test]
fn a_view_is_copied_as_a_placed_camera_which_then_moves_as_the_first_did() {
    let [mut usual, mut placed] = [(); 2].map(|()| Viewer::open("predators-3d"));
    let scenario = usual.scenario();
    let keys: toml::Table = usual.studio().camera().as_placed(&scenario).parse().unwrap();
    placed.studio().perform(set("camera", keys));
    placed.settle();
    let corner = 0.7 * scenario.world.size.to_vec3();
    let zoom = CameraMove::Zoom { factor: 1.5, pixel: Vec2::new(900.0, 700.0) };
    for movement in
        [CameraMove::Pan(Vec2::ZERO), CameraMove::Drag(Vec2::new(40.0, 25.0)), zoom, CameraMove::Pan(Vec2::splat(30.0))]
    {
        let [one, other] = [&mut usual, &mut placed].map(|viewer| {
            viewer.studio().perform(Command::Camera(movement.clone()));
            viewer.point_of(corner)
        });
        assert!(one.distance(other) < 0.1, "{movement:?}: {one} {other}");
    }
    let camera = placed.studio().present_camera();
    placed.studio().perform(Command::Edit(crate::studio::document::Edit::KeyCamera(camera)));
    assert_eq!(
        Vec::from_iter(placed.scenario().timeline.into_iter().map(|track| track.key)),
        ["camera.target", "camera.position"]
    );
}

#[test]
fn a_wide_world_fills_a_screen_of_any_shape() {
    for size in [PHONE, [844.0, 390.0], [1100.0, 800.0]] {
        let mut viewer = Viewer::new(&GPU, cold("meadow"), size);
        let world = viewer.scenario().world.size.to_vec3();
        let [near, far] = [Vec3::ZERO, world].map(|corner| viewer.point_of(corner));
        let left = viewer.studio().camera().viewport().hidden_left;
        assert!(near.x <= left && near.y <= 0.0 && far.x >= size[0] && far.y >= size[1], "{size:?}");
    }
}

#[test]
fn a_screenshot_beside_the_panel_has_the_world_in_its_middle() {
    let text = "world.size = [90, 90]\nlook = { outline = false, background = '#000000' }\nspecies.moth.count = 0
        obstacles = [{ shape = 'ball', centre = [45, 45], radius = 9 }]";
    let mut viewer =
        Viewer::new(&GPU, Opening::new("ball", Scenario::from_toml(text, "ball").unwrap()), [900.0, 520.0]);
    viewer.press(Key::T);
    let hidden = viewer.studio().camera().viewport();
    let picture = viewer.studio().screenshot().unwrap().wait().unwrap();
    let lit: Vec<_> = (0..).zip(&picture.pixels).filter(|(_, pixel)| pixel[2] > 60).map(|(index, _)| index).collect();
    let sum: Vec2 =
        lit.iter().map(|index| Vec2::new((index % picture.width) as f32, (index / picture.width) as f32) + 0.5).sum();
    let middle = Vec2::new(picture.width as f32, picture.height as f32) / 2.0;
    assert!(hidden.hidden_left > 300.0 && hidden.hidden_bottom > 30.0);
    assert!((sum / lit.len() as f32).distance(middle) < 0.5);
}

#[test]
fn inspecting_a_speck_closes_in_on_it_until_the_inspection_ends() {
    let mut viewer = Viewer::new(&GPU, cold("meadow"), [900.0, 520.0]);
    viewer.click("Pause");
    let before = viewer.scenario();
    viewer.studio().perform(Command::Pick(Vec2::new(600.0, 260.0)));
    viewer.settle();
    let position = viewer.studio().player().inspection().unwrap().position;
    let view = viewer.studio().projection();
    assert!(view.centre.distance(position) < 0.01 && (7.0 * view.pixels_per_unit() - 32.0).abs() < 0.1);
    viewer.click("Stop inspecting");
    assert_eq!(viewer.scenario(), before);
}
