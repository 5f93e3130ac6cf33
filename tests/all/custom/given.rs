//! Least and greatest sums, lists of parameters, the world's size, the number of peers, and rules that are shared.

use murmuration::Scenario;

use super::rule;
use crate::support::*;

fn problem(scenario: &Scenario, change: &str) -> String {
    scenario.with(&[change.parse().unwrap()]).unwrap_err().to_string()
}

#[test]
fn a_sum_may_be_the_least_or_the_greatest_and_is_0_for_a_lone_boid() {
    let code = "SEE { return Sums(other.distance, -other.distance); }
        STEER { *next = Attributes(sums.near, sums.far); return Vector(); }";
    let (scenario, places) = (rule("near = 'min', far = 'max'", code), [10.0, 12.0, 15.0, 60.0]);
    for vision in ["{ radius = 8 }", "{ radius = 8, nearest = 2 }"] {
        let scenario = changed(&scenario, &[&format!("species.boid.vision={vision}")]);
        let after = state_of(&run_from(&scenario, &flat_state(&places.map(|x| [x, 50.0, 0.0, 0.0])), 1));
        assert_eq!(after.attributes["age"], [2.0, 2.0, 3.0, 0.0]);
        assert_eq!(after.attributes["mood"], [-2.0, -2.0, -3.0, 0.0]);
    }
    // A sample's least is not scaled up.
    let ones = rule("least = 'min'", "SEE { return Sums(1.0); } STEER { (*next).age = sums.least; return Vector(); }");
    let crowd = run(&changed(&ones, &["neighbour_budget=20", "species.boid.vision.radius=40"]), 1);
    assert!(crowd.read_status().wait().unwrap().sampled > 300);
    assert!(state_of(&crowd).attributes["age"].iter().all(|&least| least == 1.0));
}

#[test]
fn a_rule_indexes_lists_which_can_be_set_and_keyed() {
    let code = "STEER { *next = Attributes(parameters.row[me.id % 5u], parameters.table[me.id % 2u][me.id % 3u]); return Vector(); }";
    let code = format!("species.boid.custom.wgsl='''{}'''", code.replace("STEER", super::STEER));
    let lists = changed(
        &rule("", "STEER { return Vector(); }"),
        &["parameters={ row = [1, 2, 3, 4, 5], table = [[1, 2, 3], [4, 5, 6]] }", &code],
    );
    let firsts = |scenario: &Scenario| {
        state_of(&run(scenario, 3)).attributes.values().map(|all| all[..6].to_vec()).collect::<Vec<_>>()
    };
    assert_eq!(firsts(&lists), [[1.0, 2.0, 3.0, 4.0, 5.0, 1.0], [1.0, 5.0, 3.0, 4.0, 2.0, 6.0]]);
    let track = "timeline=[{ key = 'parameters.row.4', steps = [0, 4], values = [0, 8], ease = 'linear' }]";
    let moved = changed(&lists, &["parameters.table.1.2=9", track]);
    assert_eq!(firsts(&moved), [[1.0, 2.0, 3.0, 4.0, 4.0, 1.0], [1.0, 5.0, 3.0, 4.0, 2.0, 9.0]]);
    assert_eq!(Scenario::from_toml(&moved.to_toml(), "saved").unwrap(), moved);

    for (change, words) in [
        ("parameters.row=[]", "at least one"),
        ("parameters.row=[1, [2]]", "lists of one length"),
        ("parameters.table=[[1, 2], [3]]", "lists of one length"),
        ("parameters.table=[[[1]]]", "no deeper"),
        ("parameters.row.1=nan", "parameters.row.1"),
        ("parameters.row.5=1", "no `5`"),
        (&format!("parameters.row={:?}", [0; 251]), "at most 256 numbers"),
    ] {
        assert_mentions(&problem(&lists, change), &[words]);
    }
}

#[test]
fn a_rule_knows_the_worlds_size_and_how_many_of_its_kind_are_alive() {
    let code = "STEER { *next = Attributes(world.size.y, f32(me.peers)); if me.id < 30u && parameters.gain > 1.0 { die(); } return Vector(); }";
    let mortal = changed(&rule("", code), &["world.size=[100, 70]", "parameters.gain=2", "species.other.count=9"]);
    let fixed = changed(&rule("", &code.replace("die();", "")), &["world.size=[100, 70]", "species.other.count=9"]);
    for (scenario, peers) in [(fixed, 400.0), (mortal, 370.0)] {
        let after = state_of(&run(&scenario, 2));
        assert_eq!([after.attributes["age"][0], after.attributes["mood"][0]], [70.0, peers]);
    }
    let own = "struct World { size: f32 } const world = World(3.0); STEER { (*next).age = world.size + 4.0; return Vector(); }";
    assert_eq!(state_of(&run(&rule("", own), 1)).attributes["age"][0], 7.0);
}

#[test]
fn a_shared_rule_runs_as_a_copy_does() {
    let code = "SEE { return Sums(other.offset); } STEER { return 0.01 * f32(1u + me.species) * sums.pull; }";
    let one = rule("pull = 'vector'", code);
    let shared = changed(&one, &["species.other={ count = 200, vision.radius = 9, custom.same_as = 'boid' }"]);
    let mut copied = shared.clone();
    copied.species[1].custom = one.species[0].custom.clone();
    assert_eq!(state_of(&run(&shared, 5)), state_of(&run(&copied, 5)));
    for (change, words) in [
        ("species.other.custom.same_as=other", "no code of its own"),
        ("species.other.custom.same_as=bird", "unknown species"),
        ("species.other.custom.sums.more=number", "in place of"),
    ] {
        assert_mentions(&problem(&shared, change), &[words]);
    }
}
