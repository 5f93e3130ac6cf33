//! The presets show what they say, fly smoothly, and stay themselves at any size.

use murmuration::{Scenario, State, glam::Vec3};

use crate::support::{assert_mentions, changed, run, state_of};

#[test]
fn boids_seldom_turn_and_turn_straight_back() {
    let seeded = ["meadow", "reef"].into_iter().flat_map(|name| (0..5).map(move |seed| (name, seed)));
    for (name, seed) in seeded.chain([("starlings", 0)]) {
        let preset = changed(&Scenario::preset(name).unwrap(), &[&format!("seed={seed}")]);
        let mut simulation = run(&preset.scaled_to(2600), 300);
        let headings: Vec<Vec<Vec3>> = (0..12)
            .map(|_| {
                simulation.run(1).unwrap();
                state_of(&simulation).boids.iter().map(|boid| boid.velocity.normalize()).collect()
            })
            .collect();
        let jitters = headings.windows(3).flat_map(|steps| {
            (0..steps[0].len()).map(|boid| {
                let [first, second] = [0, 1].map(|step| steps[step + 1][boid] - steps[step][boid]);
                first.length().min(second.length()) > 2_f32.to_radians() && first.dot(second) < 0.0
            })
        });
        let share = jitters.filter(|&is_jitter| is_jitter).count() as f32 / (10 * headings[0].len()) as f32;
        assert!(share < 0.02, "{name}, seed {seed}: {share}");
    }
}

#[test]
fn the_pointer_narrows_with_a_world_that_it_would_fill() {
    let pointer = |count| {
        let meadow = Scenario::preset("meadow").unwrap().scaled_to(count);
        (meadow.pointer.unwrap(), meadow.world.size[0])
    };
    let ((full, _), (small, width)) = (pointer(250_000), pointer(1500));
    assert!((small.radius / width - 0.08).abs() < 1e-9 && pointer(1_000_000).0 == full);
    assert!((small.radius * small.weight - full.radius * full.weight).abs() < 1e-9);
}

#[test]
fn margins_narrow_before_they_fill_a_smaller_world() {
    let margin = |name: &str, count| {
        let world = Scenario::preset(name).unwrap().scaled_to(count).world;
        (world.walls.unwrap().margin, world.size[1])
    };
    let wide = changed(&Scenario::preset("starlings").unwrap(), &["world.walls.margin=45"]);
    for count in [100, 5000] {
        let world = wide.scaled_to(count).world;
        assert!((world.walls.unwrap().margin / world.size[1] - 45.0 / wide.world.size[1]).abs() < 1e-9);
    }
    assert_eq!([margin("starlings", 2_000_000).0, margin("reef", 1000).0], [20.0, 90.0]);
    assert!((margin("reef", 20).0 / margin("reef", 20).1 - 0.25).abs() < 1e-9);

    let small = Scenario::preset("starlings").unwrap().scaled_to(2000);
    let boids = state_of(&run(&small, 300)).boids;
    let inside = boids.iter().filter(|boid| (0.0..small.world.size[1] as f32).contains(&boid.position.y)).count();
    assert!(inside > 1900, "only {inside} are within the world's height");
}

#[test]
fn a_tenth_informed_steer_the_group_and_none_informed_do_not() {
    // The mean heading along the wanted one, for several seeds and directions. It wavers, so it is taken over time.
    let agreements = |share: f32| -> Vec<f32> {
        let agreement = |seed: u8| {
            let degrees = 45.0 * f32::from(seed % 8) - 180.0;
            let settings = [
                format!("seed={seed}"),
                format!("species.boid.attributes.informed.share={share}"),
                format!("parameters.direction={degrees}"),
            ];
            let leaders = changed(&Scenario::preset("leaders").unwrap(), &settings.each_ref().map(String::as_str));
            let (mut simulation, (sine, cosine)) = (run(&leaders, 950), degrees.to_radians().sin_cos());
            let headings = (0..11).map(|_| {
                simulation.run(50).unwrap();
                let group = simulation.read_metrics().wait().unwrap()[0];
                assert_eq!(group.count, 100);
                group.heading
            });
            headings.sum::<Vec3>().dot(Vec3::new(cosine, -sine, 0.0)) / 11.0
        };
        (0..16).map(agreement).collect()
    };
    let (led, unled) = (agreements(0.1), agreements(0.0));
    // In about one run of twelve the group splits for a while, and a part without leaders goes its own way.
    let above = |least: f32| led.iter().filter(|&&agreement| agreement > least).count();
    assert!(above(0.85) > 8 && above(0.8) > 12, "{led:?}");
    assert!(unled.iter().sum::<f32>() / 16.0 < 0.3, "{unled:?}");
}

#[test]
fn bands_are_dense_and_the_gas_between_them_is_thin() {
    let simulation = run(&Scenario::preset("bands").unwrap(), 2000);
    let mut densities = [0.0_f32; 64];
    for boid in state_of(&simulation).boids {
        densities[(boid.position.x / 4.0) as usize] += 1.0 / (4.0 * 32.0);
    }
    densities.sort_by(f32::total_cmp);
    let order = simulation.read_metrics().wait().unwrap()[0].polarisation;
    assert!(densities[8] < 1.2 && densities[63] > 4.5 && (0.3..0.5).contains(&order), "{order}, {densities:?}");
}

#[test]
fn alarm_outruns_the_hawk() {
    let farthest_alarm = |state: &State| {
        let hawk = state.boids.last().unwrap().position;
        let alarmed = state.boids.iter().zip(state.attributes.get("alarm").unwrap()).filter(|(_, alarm)| **alarm > 0.0);
        alarmed.map(|(boid, _)| boid.position.distance(hawk)).fold(0.0, f32::max)
    };
    let panic = changed(&Scenario::preset("panic").unwrap(), &["species.hawk.start={ size = [1, 1] }"]);
    let [spread, unspread] = [&panic, &changed(&panic, &["parameters.contagion=0"])]
        .map(|scenario| farthest_alarm(&state_of(&run(scenario, 50))));
    let flown = 50.0 * 2.2;
    assert!(spread > 3.0 * flown && unspread < flown, "{spread}, {unspread}");
}

#[test]
fn in_life_some_kinds_crowd_and_others_spread_and_all_keep_moving() {
    let life = Scenario::preset("life").unwrap();
    let [first, later] = [1, 500].map(|steps| run(&life, steps).read_metrics().wait().unwrap());
    let growth: Vec<_> =
        first.iter().zip(&later).map(|(then, now)| now.mean_neighbours / then.mean_neighbours).collect();
    assert!(growth.iter().any(|&ratio| ratio > 1.2) && growth.iter().any(|&ratio| ratio < 0.9), "{growth:?}");
    assert!(later.iter().all(|kind| kind.mean_speed > 0.05));
}

#[test]
fn the_show_passes_behind_the_lighthouse_splits_and_spells_and_its_page_quotes_it() {
    let mut show = run(&changed(&Scenario::preset("show").unwrap(), &["species.bird.count=3000"]), 0);
    let mut birds_at = |step: u64| {
        show.run(step - show.step_count()).unwrap();
        let mut places: Vec<_> = state_of(&show).boids.iter().map(|boid| boid.position).collect();
        (places.pop().unwrap(), places)
    };
    let share =
        |places: &[Vec3], holds: &dyn Fn(&Vec3) -> bool| places.iter().copied().filter(holds).count() as f32 / 3000.0;
    assert!(share(&birds_at(140).1, &|bird| bird.z < 72.0) > 0.8);
    let (hawk, birds) = birds_at(315);
    let [above, below] = [1.0, -1.0].map(|side| share(&birds, &|bird| side * (bird.y - hawk.y) > 6.0));
    assert!(above > 0.25 && below > 0.25 && above + below > 0.8, "{above}, {below}");
    assert!(share(&birds_at(600).1, &|bird| (bird.y - 48.0).abs() < 14.0 && (bird.z - 100.0).abs() < 4.0) > 0.99);

    let preset = murmuration::scenario::Preset::find("show").unwrap().text;
    for quoted in include_str!("../../docs/animation.md").split("```toml\n").skip(1) {
        assert_mentions(preset, &[quoted.split("```").next().unwrap()]);
    }
}

#[test]
fn the_roost_wheels_settles_and_is_put_up_by_the_falcon() {
    let mut roost = run(&changed(&Scenario::preset("roost").unwrap(), &["species.starling.count=2500"]), 0);
    let [wheeling, settled, put_up] = [440, 1120, 1300].map(|step| {
        roost.run(step - roost.step_count()).unwrap();
        state_of(&roost).attributes["perched"].iter().sum::<f32>() / 2500.0
    });
    assert!(wheeling == 0.0 && settled > 0.9 && put_up < 0.6, "{wheeling} {settled} {put_up}");
}
