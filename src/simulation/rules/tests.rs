//! What the passes of the rules must keep to, whichever rules they hold.

use super::{QUICK_ROUND, SECOND_ROUND};
use crate::{
    Scenario,
    scenario::Preset,
    simulation::{pass::Part, plan::Plan, work},
};

#[test]
fn variants_have_the_numbers_that_the_shaders_give_them() {
    use crate::{gpu::assert_constants, scenario::*};
    macro_rules! agree {
        ($file:literal: $($name:literal $variant:expr),+) => { assert_constants($file, &[$(($name, $variant as u32)),+]) };
    }
    agree!("step/flock_nearest": "QUICK_ROUND" QUICK_ROUND, "SECOND_ROUND" SECOND_ROUND);
    agree!("draw/guides": "MAX_FORCES" rule::MAX_FORCES);
    agree!("base/types": "WRAP" Edges::Wrap, "BOUNCE" Edges::Bounce, "OPEN" Edges::Open);
    agree!("step/push": "LINEAR" Falloff::Linear, "INVERSE" Falloff::Inverse, "SPRING" Falloff::Spring);
    agree!("step/push": "LINEAR" FleeFalloff::Linear, "INVERSE" FleeFalloff::Inverse, "SPRING" FleeFalloff::Spring);
    agree!("step/push": "EXPONENTIAL" Falloff::Exponential, "EXPONENTIAL" FleeFalloff::Exponential);
    agree!("step/push": "SIDESTEP" FleeFalloff::Sidestep);
    agree!("rules/separation": "EXCLUDE_NONE" Excludes::None, "EXCLUDE_PAIR" Excludes::Pair, "EXCLUDE_ALL" Excludes::All);
    agree!("rules/alignment": "MATCH" AlignmentMode::Match, "MEAN" AlignmentMode::Mean, "UNIT" AlignmentMode::Unit);
    agree!("rules/cohesion": "MEAN" CohesionMode::Mean, "UNIT" CohesionMode::Unit);
}

#[test]
fn every_pass_of_the_rules_has_room_for_the_records() {
    for preset in Preset::ALL {
        let passes = Plan::new(&Scenario::preset(preset.name).unwrap(), 0).passes.list;
        let of_rules: Vec<_> = passes.iter().skip_while(|pass| pass.shader.name() != "flock").collect();
        assert!(of_rules.len() >= 3);
        for pass in of_rules {
            let buffers = pass.shader.link().unwrap().buffers;
            let is_other_storage =
                |(name, kind): &&(String, _)| *kind != wgpu::BufferBindingType::Uniform && name != "records";
            assert!(buffers.iter().filter(is_other_storage).count() < 8, "{}: {buffers:?}", preset.name);
        }
    }
}

#[test]
fn no_pass_outgrows_a_submit() {
    for (preset, change) in
        [("meadow", "worms.rate=2000"), ("reef", "dt=1"), ("starlings", "dt=1"), ("shy", "neighbour_budget=0")]
    {
        let scenario = Scenario::preset(preset).unwrap().scaled_to(4_000_000).with(&[change.parse().unwrap()]).unwrap();
        let passes = Plan::new(&scenario, 0).passes.list;
        assert!(passes.iter().all(|pass| pass.work <= work::PER_SUBMIT), "{preset}");
        assert!(passes.iter().map(|pass| pass.work).sum::<u64>() > 2 * work::PER_SUBMIT, "{preset}");
    }
}

#[test]
fn a_search_for_the_nearest_is_counted_with_its_64_budgets() {
    let passes = Plan::new(&Scenario::preset("starlings").unwrap(), 0).passes;
    let searches = passes.list.iter().filter(|pass| pass.shader.name() == "flock");
    let parts =
        searches.map(|pass| bytemuck::pod_read_unaligned(&passes.parameters[pass.slice.start as usize..][..16]));
    let (quick, second): (Vec<Part>, Vec<Part>) =
        parts.filter(|part: &Part| part.first < 200_000).partition(|part| part.level == QUICK_ROUND);
    assert!(matches!(quick[..], [Part { first: 0, end: 200_000, .. }]));
    assert!(second.iter().all(|part| u64::from(part.end - part.first) * 64 * 2048 <= work::PER_SUBMIT));
    assert_eq!(second.iter().map(|part| part.end - part.first).sum::<u32>(), 200_000);
}
