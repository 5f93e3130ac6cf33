//! What the passes of the rules must keep to, whichever rules they hold.

use super::QUICK_ROUND;
use crate::{
    Scenario,
    gpu::{Kernels, Resource},
    scenario::Preset,
    simulation::{pass::Part, plan::Plan, work},
};

#[test]
fn variants_have_the_numbers_that_the_shaders_give_them() {
    use crate::{gpu::assert_constants, scenario::*};
    macro_rules! agree {
        ($file:literal: $($name:literal $variant:expr),+) => {
            assert_constants($file, &[$(($name, $variant as u32)),+])
        };
    }
    agree!("step/flock_nearest": "QUICK_ROUND" QUICK_ROUND);
    agree!("draw/guides": "MAX_FORCES" rule::MAX_FORCES);
    agree!("step/push": "LINEAR" Falloff::Linear, "INVERSE" Falloff::Inverse, "SPRING" Falloff::Spring);
    agree!("step/push": "LINEAR" FleeFalloff::Linear, "INVERSE" FleeFalloff::Inverse, "SPRING" FleeFalloff::Spring);
    agree!("step/push": "EXPONENTIAL" Falloff::Exponential, "EXPONENTIAL" FleeFalloff::Exponential);
    agree!("step/push": "SIDESTEP" FleeFalloff::Sidestep);
    agree!("rules/separation": "EXCLUDE_NONE" Excludes::None, "EXCLUDE_PAIR" Excludes::Pair);
    agree!("rules/separation": "EXCLUDE_ALL" Excludes::All);
    agree!("rules/alignment": "MATCH" AlignmentMode::Match, "MEAN" AlignmentMode::Mean, "UNIT" AlignmentMode::Unit);
    agree!("rules/cohesion": "MEAN" CohesionMode::Mean, "UNIT" CohesionMode::Unit);
}

#[test]
fn every_pass_of_a_species_with_records_has_room_for_them() {
    for preset in Preset::ALL {
        let mut scenario = Scenario::preset(preset.name).unwrap();
        // A species that moves as it flocks has no use for them.
        let ball =
            format!("obstacles=[{{ shape = 'ball', centre = {:?}, radius = 1 }}]", vec![0; scenario.dimensions()]);
        scenario = scenario.with(&[ball.parse().unwrap()]).unwrap();
        let passes = Plan::outline(&scenario, Kernels::Gpu).passes;
        let of_rules: Vec<_> = passes.iter().skip_while(|pass| pass.shader.name() != "flock").collect();
        assert!(of_rules.len() >= 3);
        for pass in of_rules {
            let buffers = pass.shader.link().unwrap().resources;
            let is_other_storage = |(name, kind): &&(String, _)| {
                matches!(kind, Resource::Buffer(wgpu::BufferBindingType::Storage { .. })) && name != "records"
            };
            // A search that has the attributes finds what it needs of the records among them.
            let spare = usize::from(buffers.iter().all(|(name, _)| name != "attributes"));
            assert!(buffers.iter().filter(is_other_storage).count() + spare <= 8, "{}: {buffers:?}", preset.name);
        }
    }
}

#[test]
fn a_million_plain_boids_take_eight_dispatches() {
    let scenario = Scenario::from_toml(include_str!("../../../benches/scenarios/sparse-2d.toml"), "sparse").unwrap();
    let passes = Plan::outline(&scenario, Kernels::Gpu).passes;
    let names = passes.iter().filter(|pass| pass.workgroups(Default::default()) > 0).map(|pass| pass.shader.name());
    let expected = ["count", "sum_blocks", "scan_blocks", "place", "merge", "merge", "gather", "flock"];
    assert_eq!(names.collect::<Vec<_>>(), expected);
}

#[test]
fn no_pass_outgrows_a_submit() {
    for (preset, change) in
        [("meadow", "worms.rate=2000"), ("reef", "dt=1"), ("starlings", "dt=1"), ("shy", "neighbour_budget=0")]
    {
        let scenario = Scenario::preset(preset).unwrap().scaled_to(4_000_000).with(&[change.parse().unwrap()]).unwrap();
        let passes = Plan::outline(&scenario, Kernels::Gpu).passes;
        assert!(passes.iter().all(|pass| pass.work <= work::PER_SUBMIT), "{preset}");
        assert!(passes.iter().map(|pass| pass.work).sum::<u64>() > 2 * work::PER_SUBMIT, "{preset}");
    }
}

#[test]
fn a_search_for_the_nearest_is_counted_with_its_64_budgets() {
    let passes = Plan::outline(&Scenario::preset("starlings").unwrap(), Kernels::Gpu).passes;
    let of_starlings = passes.iter().take_while(|pass| pass.shader.name() != "flee");
    let searches = of_starlings.filter(|pass| pass.shader.name() == "flock_deferred");
    let parts = searches.map(|pass| bytemuck::pod_read_unaligned(&pass.parameters[..16]));
    let (quick, second): (Vec<Part>, Vec<Part>) = parts.partition(|part: &Part| part.level == QUICK_ROUND);
    assert!(matches!(quick[..], [Part { first: 0, end: 200_000, .. }]));
    assert!(second.iter().all(|part| u64::from(part.end - part.first) * 64 * 2048 <= work::PER_SUBMIT));
    assert_eq!(second.iter().map(|part| part.end - part.first).sum::<u32>(), 200_000);
}
