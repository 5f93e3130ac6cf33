//! Wings, roosts and dodges: against the float64 reference, and against what mechanics says of a lone bird.

use murmuration::{
    Scenario, State,
    glam::{Vec2, Vec3, Vec3Swizzles},
    internals::step_boid,
    state::Boid,
};

use crate::{
    dice::{Dice, random_case, rolls},
    engine::properties::assert_step_is_exact,
    support::*,
};

const GRAVITY: f32 = 9.81;

fn lone_bird(changes: &[&str], speed: f32) -> (Scenario, State) {
    let open = scenario(
        "dt = 0.01\nworld = { size = [200, 200, 200], edges = 'open' }\nspecies.bird = { count = 1, flight.speed = 10 }",
    );
    (changed(&open, changes), State::from_boids(vec![Boid::new(0, 0, Vec3::splat(100.0), speed * Vec3::X)]))
}

/// A steady push to the bird's right.
fn pushed_aside(acceleration: f32) -> String {
    format!(
        "species.bird.custom.wgsl='''fn steer(me: Me, sums: Sums, next: ptr<function, Attributes>) -> Vector {{
            return {acceleration:?} * unit(cross(me.velocity, Vector(0.0, 1.0, 0.0)));
        }}'''"
    )
}

/// Gives most species wings, at the scale of their other rules, and each flier a bank and perhaps a dodge.
pub fn with_flight(dice: &mut Dice, (scenario, mut state): (Scenario, State)) -> (Scenario, State) {
    let (dt, mut changes) = (scenario.dt, Vec::new());
    let speed = state.boids.iter().map(|boid| f64::from(boid.velocity.length())).fold(1e-3, f64::max);
    for (name, species) in scenario.species.iter().take(2) {
        let (force, length) = (0.1 * speed / dt, speed * dt);
        let mut keys = vec![
            format!("max_bank={}", dice.between(10.0, 80.0)),
            format!("lift_to_drag={}", dice.scale(1.0, 20.0)),
            format!("reaction={}", dice.scale(0.2, 5.0) * dt),
            format!("roll_rate={}", dice.scale(2.0, 90.0) / dt),
            format!("edge={force}"),
            format!(
                "roost={{ radius = {}, weight = {force}, level = {} }}",
                dice.scale(1.0, 30.0) * length,
                0.01 / dt / dt
            ),
        ];
        keys.extend(species.flee.is_some().then(|| {
            format!("dodge={{ radius = {}, time = {}, recovery = {}, reach = 5 }}", 2.0 * length, 10.0 * dt, 4.0 * dt)
        }));
        changes.push(format!("species.{name}.flight={{ speed = {speed}, gravity = {force} }}"));
        changes.extend(keys.iter().filter(|_| dice.chance(0.75)).map(|key| format!("species.{name}.flight.{key}")));
    }
    let scenario = changed(&scenario, &changes.iter().map(String::as_str).collect::<Vec<_>>());
    for name in scenario.attribute_names() {
        let value = |boid: &Boid| match &scenario.species[boid.species].flight {
            Some(flight) if name == "bank" => dice.between(-flight.max_bank, flight.max_bank) as f32,
            Some(flight) if flight.dodge.is_some() && dice.chance(0.2) => dice.between(0.01, 6.0) as f32,
            _ => 0.0,
        };
        state.attributes.insert(name.to_owned(), state.boids.iter().map(value).collect());
    }
    (scenario, state)
}

#[test]
fn random_fliers_match_the_reference_with_their_banks_and_dodges() {
    let mut started_dodges = 0;
    for (scenario, state) in rolls(7, 16, |dice| {
        let case = random_case(dice);
        with_flight(dice, case)
    }) {
        let (before, after) = (state_of(&run_from(&scenario, &state, 0)), assert_step_is_exact(&scenario, &state));
        // The others' banks depend on worms, which `assert_step_is_exact` has followed through their velocities.
        for (row, boid) in
            before.boids.iter().enumerate().filter(|(_, boid)| scenario.species[boid.species].forage.is_none())
        {
            let expected = step_boid(&scenario, &before, boid, None);
            for ((name, got), wanted) in after.attributes.iter().zip(&expected.attributes) {
                let tolerance = if name == "bank" { 0.02 } else { 1e-5 };
                let is_right = expected.is_borderline || (f64::from(got[row]) - wanted).abs() < tolerance;
                assert!(is_right, "{name} is {}, not {wanted}, for {boid:?} in\n{}", got[row], scenario.to_toml());
                started_dodges += usize::from(name == "dodge" && before.attributes[name][row] == 0.0 && got[row] > 0.0);
            }
        }
    }
    assert!(started_dodges > 50, "{started_dodges}");
}

#[test]
fn a_lone_bird_holds_its_height_at_cruise_speed_and_sinks_or_climbs_at_another() {
    let after = |speed, steps| {
        let (scenario, state) = lone_bird(&[], speed);
        state_of(&run_from(&scenario, &state, steps)).boids[0]
    };
    let level = after(10.0, 2000);
    assert!(level.position.abs_diff_eq(Vec3::new(300.0, 100.0, 100.0), 0.02), "{level:?}");
    assert!(level.velocity.abs_diff_eq(10.0 * Vec3::X, 1e-3), "{level:?}");
    assert!(after(8.0, 100).position.y < 99.5 && after(12.0, 100).position.y > 100.5);
}

#[test]
fn a_lone_bird_turns_at_gravity_times_the_tangent_of_its_bank_over_its_speed() {
    for (push, bank) in [(2.0, 11.523), (-GRAVITY, -45.0), (100.0, 60.0)] {
        let (scenario, state) = lone_bird(&[&pushed_aside(push), "species.bird.speed={ min = 10, max = 10 }"], 10.0);
        let after = state_of(&run_from(&scenario, &state, 100));
        let (bird, got) = (after.boids[0], after.attributes["bank"][0]);
        // A second has passed. To the right of x is z.
        let rate = Vec2::X.angle_to(bird.velocity.xz());
        assert!((got - bank).abs() < 0.01, "{got}");
        assert!((rate / (GRAVITY * bank.to_radians().tan() / 10.0) - 1.0).abs() < 0.01, "{rate} at {bank}");
        assert!((bird.position.y - 100.0).abs() < 0.01, "{bird:?}");
    }
}

#[test]
fn the_bank_lags_by_the_reaction_time_and_rolls_no_faster_than_its_rate() {
    let bank = |change| {
        let (scenario, state) = lone_bird(&[&pushed_aside(GRAVITY), change], 10.0);
        state_of(&run_from(&scenario, &state, 20)).attributes["bank"][0]
    };
    assert!((bank("species.bird.flight.reaction=0.2") - 45.0 * (1.0 - (-1.0_f32).exp())).abs() < 0.05);
    assert!((bank("species.bird.flight.roll_rate=50") - 10.0).abs() < 1e-3);
}

#[test]
fn a_bird_comes_back_to_its_roost_and_its_height() {
    let roost = "species.bird.flight.roost={ centre = [100, 130, 100], radius = 20, weight = 8, level = 1 }";
    let (scenario, state) = lone_bird(&[roost, "species.bird.cruise={ speed = 10, weight = 2 }"], 10.0);
    let bird = state_of(&run_from(&scenario, &state, 3000)).boids[0];
    assert!(
        bird.position.xz().distance(Vec2::splat(100.0)) < 50.0 && (bird.position.y - 130.0).abs() < 2.0,
        "{bird:?}"
    );
}

#[test]
fn a_dodge_runs_down_a_line_of_birds_as_far_as_its_reach() {
    let line = scenario(
        "dt = 0.05\nworld = { size = [200, 200, 200], edges = 'open' }\nspecies.hawk.count = 0
        [species.bird]
        count = 0
        vision.radius = 4
        flee = { from = ['hawk'], radius = 2, weight = 0 }
        flight = { speed = 10, reaction = 0.1, dodge = { radius = 2, time = 0.5, recovery = 9, angle = 50, reach = 6 } }",
    );
    let boid = |id: u64, species, z| Boid::new(id, species, Vec3::new(0.0, 100.0, z), 10.0 * Vec3::X);
    let birds = (1..=10).map(|id| boid(id, 1, 3.0 * id as f32));
    let mut simulation = run_from(&line, &State::from_boids([boid(0, 0, 2.0)].into_iter().chain(birds).collect()), 0);
    let mut rolled = [None; 10];
    for step in 0..40 {
        simulation.run(1).unwrap();
        for (first, bank) in rolled.iter_mut().zip(&state_of(&simulation).attributes["bank"][1..]) {
            *first = first.or((*bank > 25.0).then_some(step));
        }
    }
    let [wave @ .., None, None, None] = rolled else { panic!("{rolled:?}") };
    assert!(wave[0].is_some() && wave.windows(2).all(|pair| pair[1] == pair[0].map(|step| step + 3)), "{rolled:?}");
}

#[test]
fn the_bank_is_saved_and_read_again() {
    let (folder, flock) = (Folder::new(), "run starlings --count 600");
    let whole = folder.murmur(&format!("{flock} --steps 60 --out -"));
    assert!(whole.lines().next().unwrap().ends_with(",fed,bank,dodge,swerve"));
    folder.murmur(&format!("{flock} --steps 35 --checkpoint part --out part.csv"));
    assert!(folder.murmur("run part --steps 25 --out -") == whole);
    let banks = |table: &str| table.lines().map(|row| row.rsplit(',').nth(2).unwrap().to_owned()).collect::<Vec<_>>();
    let read = banks(&folder.murmur("run starlings --init part.csv --steps 0 --out -"));
    assert!(read == banks(&folder.read("part.csv")) && read[2..].iter().any(|bank| *bank != read[1]));
}

#[test]
fn a_swerve_crosses_the_flock_as_a_front_at_a_steady_speed_and_undamped() {
    let fliers = scenario(
        "dt = 0.05\nworld = { size = [200, 200, 200], edges = 'open' }
        [species.bird]
        count = 400
        vision.nearest = 7
        flight = { speed = 10, max_bank = 75, swerve = { rate = 0, time = 1.2, recovery = 30 } }",
    );
    // Four abreast in a column 100 long, which lies across its heading. One at its end turns to a bearing of 20°.
    let bird = |id: u16| {
        Boid::new(id.into(), 0, Vec3::new(f32::from(id % 2), f32::from(id / 2 % 2), f32::from(id / 4)), 10.0 * Vec3::X)
    };
    let mut state = State::from_boids((0..400).map(bird).collect());
    state.attributes.insert("swerve".to_owned(), (0..400).map(|id| if id == 0 { 20.001 } else { 0.0 }).collect());
    let (mut simulation, mut half_turned) = (run_from(&fliers, &state, 0), [0.0_f32; 400]);
    let bearing = |boid: &Boid| boid.velocity.xz().to_angle().to_degrees();
    for _ in 0..260 {
        simulation.run(1).unwrap();
        let boids = state_of(&simulation).boids;
        half_turned.iter_mut().zip(&boids).for_each(|(steps, boid)| *steps += f32::from(bearing(boid) < 10.0));
    }
    let [near, middle, far] = [40, 200, 360].map(|id| half_turned[id]);
    assert!(middle > near + 10.0 && ((far - middle) / (middle - near) - 1.0).abs() < 0.15, "{near} {middle} {far}");
    assert!(state_of(&simulation).boids.iter().all(|boid| (bearing(boid) - 20.0).abs() < 3.0));

    // They are started at the rate that is asked for, however many birds there are.
    let loners = changed(
        &fliers,
        &["species.bird.vision={ radius = 0 }", "species.bird.count=5000", "species.bird.flight.swerve.rate=40"],
    );
    let started = state_of(&run(&loners, 100)).attributes["swerve"].iter().filter(|&&swerve| swerve > 0.0).count();
    assert!((155..240).contains(&started), "{started}");
}

#[test]
fn a_falcon_climbs_above_its_prey_and_dives_through_it_again_and_again() {
    let hunt = scenario(
        "dt = 0.05\nworld = { size = [200, 200, 200], edges = 'open' }
        species.prey = { count = 20, speed.max = 0, start = { centre = [100, 50, 100], size = [2, 2, 2] } }
        [species.falcon]
        count = 1
        cruise = { speed = 15, weight = 0.8 }
        flocks_with = ['prey']
        vision.nearest = 4
        stoop = { height = 50, speed = 32, weight = 24 }",
    );
    let mut simulation = run(&hunt, 300);
    let (mut passes, mut highest) = (0, 0.0_f32);
    for _ in 0..600 {
        simulation.run(2).unwrap();
        let Boid { position, velocity, .. } = state_of(&simulation).boids[20];
        highest = highest.max(position.y);
        if position.distance(Vec3::new(100.0, 50.0, 100.0)) < 6.0 && highest > 85.0 {
            assert!(velocity.y < -12.0 && velocity.length() > 22.0, "{velocity}");
            (passes, highest) = (passes + 1, 0.0);
        }
    }
    assert!(passes >= 4, "{passes}");
}
