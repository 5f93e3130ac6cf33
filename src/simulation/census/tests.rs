//! A census against the float64 code.

use std::sync::LazyLock;

use glam::Vec3;

use super::{Censuses, Findings, FlockMarks, Linking, Questions};
use crate::{
    Gpu, Scenario, Simulation, State,
    gpu::Query,
    measures::{Flocks, nearest_distance},
    state::{Boid, Wrap},
};

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());

fn scenario(size: &str, edges: &str, boid: &str) -> Scenario {
    let text = format!("world = {{ size = {size}, edges = '{edges}' }}\nspecies.boid = {{ {boid} }}");
    Scenario::from_toml(&text, "test").unwrap()
}

/// Its seeded start, with velocities that are alike over about a third of `wavelength`, and then changed.
fn started(scenario: &Scenario, wavelength: f32, change: impl Fn(&mut Boid)) -> Simulation {
    let mut state = State::start(scenario);
    for boid in &mut state.boids {
        let wave = (boid.position * std::f32::consts::TAU / wavelength).map(f32::sin);
        boid.velocity = Vec3::X * 3.0 + wave + 0.3 * boid.velocity;
        change(boid);
    }
    Simulation::from_state(&GPU, scenario, &state).unwrap()
}

fn questions(link: f64) -> Questions {
    Questions { spacing: true, flocks: Some(Linking::Exact(link.try_into().unwrap())) }
}

/// Holds all but the correlation length and the shape of a ring to float32's rounding. Gives the census's flocks, the
/// float64 code's, and whether the GPU has given up on the spacing and on the flocks.
fn compared(simulation: &Simulation, link: f64) -> (Flocks, Flocks, [bool; 2]) {
    let mut censuses = Censuses::default();
    let answer = censuses
        .ask(simulation, questions(link), vec![(0, 0)])
        .then_wait(super::Reports::answers)
        .wait()
        .unwrap()
        .remove(0);
    let findings: Findings = Query::value(&censuses.0[0].findings).ask(&simulation.gpu).wait().unwrap();
    let buffers = [simulation.population.rows(), &simulation.buffers().positions, &simulation.buffers().velocities];
    let everyone = simulation.population.query_individuals(buffers, simulation.population.headcounts(), &[(0, 0)]);
    let (everyone, wrap) =
        (everyone.ask(&simulation.gpu).wait().unwrap().remove(0), Wrap::of(&simulation.scenario().world));
    let (found, expected) = (answer.flocks.unwrap(), Flocks::among(&everyone, wrap, link.try_into().unwrap()));

    let spacing = nearest_distance(&everyone, wrap);
    assert!(
        (answer.nearest_distance - spacing).abs() <= 3e-7 * spacing,
        "{} is not {spacing}",
        answer.nearest_distance
    );
    let is_ring = findings.rings != 0;
    for ((name, found), (_, expected)) in found.columns(3).zip(expected.columns(3)) {
        let tolerance = match name {
            "correlation_length" => continue,
            "thickness" | "width" | "length" | "diameter" if is_ring => 0.01,
            _ => 1e-6,
        };
        assert!((found - expected).abs() <= tolerance * expected.abs().max(1.0), "{name}: {found} is not {expected}");
    }
    (found, expected, [findings.lacks_spacing != 0, findings.is_crowded != 0])
}

#[test]
fn a_large_flock_is_measured_on_the_gpu_as_in_float64() {
    // That puts a flock across the edges. One that fills its world stays so.
    let shift = |boid: &mut Boid| boid.position -= Vec3::new(97.0, 97.0, 0.0);
    let ellipse = "count = 14000, vision.radius = 1, start.size = [110, 40]";
    let ellipsoid = "count = 14000, vision.nearest = 7, start.size = [50, 14, 30]";
    let cases = [
        (scenario("[200, 200]", "wrap", ellipse), 0.9, false),
        (scenario("[200, 200, 200]", "open", ellipsoid), 1.05, false),
        (scenario("[200, 200, 200]", "wrap", ellipsoid), 1.05, false),
        (scenario("[60, 60]", "wrap", "count = 14000, vision.radius = 3"), 0.75, true),
    ];
    for (scenario, link, is_ring) in cases {
        let (found, expected, has_given_up) = compared(&started(&scenario, 30.0, shift), link);
        assert!(found.largest > 10_000 && found.count > 1 && has_given_up == [false; 2], "{found:?}");
        // The float64 code would agree exactly.
        let error = (found.correlation_length / expected.correlation_length - 1.0).abs();
        assert!((1e-6..0.03).contains(&error), "{found:?}, {expected:?}");
        // The correlation length is always an estimate. In a ring the diameter is too, and the sizes mislead.
        assert_eq!(found.warnings().len(), if is_ring { 3 } else { 1 });
    }
}

#[test]
fn a_correlation_with_no_clear_zero_is_left_to_float64() {
    let wide = scenario("[60, 60]", "wrap", "count = 14000, vision.radius = 1");
    // A weak wave under strong noise, and one that is too faint for the GPU's sums.
    let noisy = |boid: &mut Boid| boid.velocity.y += 30.0 * (boid.id.pow(2) % 1009) as f32 / 1009.0;
    let faint = |boid: &mut Boid| boid.velocity = Vec3::new(1.0, 1e-5 * (boid.position.x / 5.0).sin(), 0.0);
    for simulation in [started(&wide, 30.0, noisy), started(&wide, 30.0, faint)] {
        let (found, expected, _) = compared(&simulation, 1.0);
        assert!(found == expected && found.correlation_length > 1.0, "{found:?}, {expected:?}");
    }
}

#[test]
fn a_picture_keeps_a_dense_flock_whole_however_long_the_link() {
    let roomy = scenario("[1000, 1000, 1000]", "open", "count = 20000, vision.nearest = 7, cohesion.weight = 0.01");
    // Two cubes, with a gap of 80 between them.
    let gather = |boid: &mut Boid| boid.position = boid.position / 50.0 + Vec3::Y * 100.0 * (boid.id % 2) as f32;
    let (mut simulation, mut marks) = (started(&roomy, 30.0, gather), FlockMarks::default());
    let mut buffers = Vec::new();
    for (link, flocks) in [(3, 2), (10, 2), (43, 2), (79, 2), (95, 1), (5000, 1)] {
        let changes = ["look.colour_by=flock".parse().unwrap(), format!("look.link={link}").parse().unwrap()];
        simulation.set_scenario(&roomy.with(&changes).unwrap()).unwrap();
        assert_eq!(marks.read_counts(&simulation).unwrap().wait().unwrap(), [flocks], "at {link}");
        buffers.push(marks.buffers());
    }
    assert!(buffers.iter().all(|own| *own == buffers[0]));
}

#[test]
fn of_equal_flocks_the_largest_has_the_lowest_id() {
    let pairs = scenario("[400, 9]", "open", "count = 80, vision.radius = 1");
    let place = |boid: &mut Boid| {
        let pair = (boid.id % 40 * 17 + 5) % 40;
        boid.position = Vec3::new(10.0 * pair as f32, (boid.id / 40) as f32 * (0.5 + 0.01 * pair as f32), 0.0);
    };
    let (found, ..) = compared(&started(&pairs, 9.0, place), 1.0);
    assert!(found.count == 40 && (found.diameter - 0.55).abs() < 1e-6, "{found:?}");
}

#[test]
fn stragglers_go_to_the_tree_and_only_a_crowd_to_the_cpu() {
    let open = scenario("[70, 70]", "open", "count = 6000, vision.radius = 1");
    let straggle = |boid: &mut Boid| boid.position *= if boid.id.is_multiple_of(500) { 1e4 } else { 1.0 };
    assert_eq!(compared(&started(&open, 30.0, straggle), 1.0).2, [false, false]);
    assert_eq!(compared(&started(&open, 30.0, |_| {}), 60.0).2, [false, true]);
    assert_eq!(compared(&started(&open, 30.0, |boid| boid.position *= 1e-9), 1.0).2, [true, true]);
}

#[test]
fn an_answer_is_of_its_own_step_however_it_is_split_and_changes_no_step() {
    let flock = scenario("[50, 50]", "wrap", "count = 5000, vision.nearest = 3, cohesion.weight = 0.1");
    let state = started(&flock, 30.0, |_| {}).read_state().wait().unwrap();
    let answers = |speed: f64, link: f64, is_in_turn: bool| {
        let mut simulation = Simulation::from_state(&GPU.with_speed(speed), &flock, &state).unwrap();
        let (mut censuses, mut asked, mut taken) = (Censuses::default(), Vec::new(), Vec::new());
        for step in 0..3 {
            simulation.step().unwrap();
            asked.push(censuses.ask(&simulation, questions(link), vec![(0, 0)]).then_wait(super::Reports::answers));
            if is_in_turn || step == 2 {
                taken.extend(asked.drain(..).flat_map(|asked| asked.wait().unwrap()));
            }
        }
        let figures: Vec<_> =
            taken.iter().map(|answer| format!("{} {:?}", answer.nearest_distance, answer.flocks)).collect();
        (figures, simulation.read_state().wait().unwrap())
    };
    let mut unmeasured = Simulation::from_state(&GPU, &flock, &state).unwrap();
    unmeasured.run(3).unwrap();
    // With the longer link the CPU does the work, from each census's own copy.
    for link in [0.7, 40.0] {
        let in_turn = answers(1e15, link, true);
        assert!(in_turn == answers(1e6, link, false) && in_turn.1 == unmeasured.read_state().wait().unwrap(), "{link}");
    }
}
