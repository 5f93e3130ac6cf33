//! Populations that change, and fields.

use super::*;

fn wolves() -> Viewer {
    let mut viewer =
        Viewer::new(&GPU, Opening::new("wolves", Scenario::preset("wolves").unwrap().scaled_to(400)), TALL);
    viewer.click("Pause");
    viewer
}

#[test]
fn the_plots_have_the_populations_one_against_another_and_a_histogram() {
    let mut viewer = wolves();
    for _ in 0..2 {
        viewer.studio().perform(Command::Step(10));
        viewer.settle();
    }
    let (state, mut table) = (viewer.state(), Vec::new());
    viewer.studio().write_plots(&mut table).unwrap();
    let (table, sheep) = (String::from_utf8(table).unwrap(), state.count(|boid| boid.species == 0));
    assert!(table.starts_with("step,sheep_count,wolf_count,mean_grass,"), "{table}");
    assert!(
        table.lines().last().unwrap().starts_with(&format!("20,{sheep},{},", state.boids.len() - sheep)),
        "{table}"
    );
    assert_eq!(
        viewer.studio().player().readings().histograms["energy"]["sheep"].counts.iter().sum::<u32>(),
        sheep as u32
    );

    assert!(viewer.shows("wolf against sheep") && viewer.shows("grass"));
    viewer.click_all(&["Enlarge Histogram of energy", "Enlarge One against another"]);
    viewer.0.get_by_role_and_label(Role::ComboBox, "Up").click();
    viewer.settle();
    viewer.click("mean grass");
    assert!(viewer.shows("mean grass against sheep"));
}

#[test]
fn the_brush_paints_a_line_in_2d_on_the_ground_and_in_the_air() {
    for (size, cells) in
        [("[100, 100]", "[50, 50]"), ("[100, 40, 100]", "[50, 1, 50]"), ("[100, 100, 100]", "[50, 50, 50]")]
    {
        let text = format!(
            "world.size = {size}\nspecies.boid.count = 0
            fields = {{ light = {{ cells = {cells}, look.range = [0, 9] }}, heat.cells = {cells} }}"
        );
        let mut viewer = Viewer::new(&GPU, Opening::new("mine", Scenario::from_toml(&text, "mine").unwrap()), TALL);
        viewer.press(Key::B);
        viewer.click("light");
        viewer.slide("Value", 7.0);
        let (scenario, is_ground) = (viewer.scenario(), cells.contains(" 1,"));
        let middle = scenario.world.size.to_vec3() / 2.0 * Vec3::new(1.0, f32::from(!is_ground), 1.0);
        let way = 20.0 * viewer.studio().projection().right;
        let ends = [middle - way, middle + way].map(|end| viewer.point_of(end));
        viewer.stroke(&ends);

        let (state, shape) = (viewer.state(), scenario.fields[0].shape());
        let value_at = |place: Vec3| {
            let cell = (place / 2.0).as_uvec3().min(shape - 1);
            state.fields["light"][((cell.z * shape.y + cell.y) * shape.x + cell.x) as usize]
        };
        assert_eq!(
            [-1.0, -0.3, 0.5, 1.0, 1.6].map(|along| value_at(middle + along * way)),
            [7.0, 7.0, 7.0, 7.0, 0.0],
            "{cells}"
        );
        let painted = state.fields["light"].iter().filter(|&&value| value == 7.0).count();
        assert!(painted < 400 && state.fields["heat"].iter().all(|&value| value == 0.0), "{painted} in {cells}");
    }
}

#[test]
fn an_edit_of_the_species_keeps_the_living_and_their_field() {
    let mut viewer = wolves();
    viewer.studio().perform(Command::Step(30));
    let before = viewer.state();
    viewer.click("Predator");
    viewer.stroke(&[MIDDLE]);
    let after = viewer.state();
    assert_eq!((after.step, after.boids.len(), &after.fields), (30, before.boids.len() + 1, &before.fields));
    assert!(viewer.studio().notice().is_none());
    viewer.studio().perform(Command::Seek(12));
    viewer.settle();
    assert_eq!(viewer.state().step, 12);
}
