//! What the passes of the rules must keep to, whichever rules they hold.

use crate::{
    Scenario,
    gpu::{Kernels, Resource},
    scenario::Preset,
    simulation::{passes::Build, plan::Plan},
};

#[test]
fn every_pass_of_a_species_that_uses_the_store_has_room_for_it() {
    for preset in Preset::ALL {
        let mut scenario = Scenario::preset(preset.name).unwrap();
        // An obstacle keeps a species from moving as it flocks, as the store does.
        let ball =
            format!("obstacles=[{{ shape = 'ball', centre = {:?}, radius = 1 }}]", vec![0; scenario.dimensions()]);
        scenario = scenario.with(&[ball.parse().unwrap()]).unwrap();
        let passes = Plan::outline(&scenario, Build::lone(Kernels::Gpu)).passes;
        let of_rules = passes.iter().skip_while(|pass| pass.shader.name() != "flock");
        let of_rules: Vec<_> = of_rules.take_while(|pass| pass.shader.name() != "judge").collect();
        assert!(of_rules.len() >= 3);
        for pass in of_rules {
            let buffers = pass.shader.bundle().unwrap().resources;
            let is_other_storage = |(name, kind): &&(String, _)| {
                matches!(kind, Resource::Buffer(wgpu::BufferBindingType::Storage { .. })) && name != "store"
            };
            assert!(buffers.iter().filter(is_other_storage).count() < 8, "{}: {buffers:?}", preset.name);
        }
    }
}

#[test]
fn a_million_plain_boids_take_eight_dispatches_and_a_survey() {
    let scenario = Scenario::from_toml(include_str!("../../../../benches/scenarios/sparse-2d.toml"), "sparse").unwrap();
    let passes = Plan::outline(&scenario, Build::lone(Kernels::Gpu)).passes;
    let names = passes.iter().filter(|pass| pass.workgroups(&[]) > 0).map(|pass| pass.shader.name());
    let expected = ["count", "sum_blocks", "scan_blocks", "place", "merge", "merge", "gather", "survey", "flock"];
    assert_eq!(names.collect::<Vec<_>>(), expected);
}
