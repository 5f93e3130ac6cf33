//! Paths, forms, vortices and turbulence. Points and directions are held against the reference.

use murmuration::{
    Scenario, State,
    glam::{Vec2, Vec3},
    state::Boid,
};

use crate::support::*;

const RULES: &str = "speed = { min = 1, max = 2 }
vision.radius = 8
separation = { radius = 4, weight = 0.04, falloff = 'spring' }
alignment.weight = 0.1
cohesion.weight = 0.004";

fn places(scenario: &Scenario, steps: u64) -> Vec<Vec3> {
    state_of(&run(scenario, steps)).boids.iter().map(|boid| boid.position).collect()
}

fn mean_and_spread(values: impl Iterator<Item = f32> + Clone) -> (f32, f32) {
    let count = values.clone().count() as f32;
    let mean = values.clone().sum::<f32>() / count;
    (mean, (values.map(|value| (value - mean).powi(2)).sum::<f32>() / count).sqrt())
}

#[test]
fn a_flock_goes_round_a_closed_path_and_is_neither_a_ball_nor_a_string() {
    for (size, tail) in [("[400, 400]", ""), ("[400, 400, 100]", ", 50")] {
        let point = |turn: u8| Vec2::from_angle(f32::from(turn) * std::f32::consts::FRAC_PI_4) * 150.0 + 200.0;
        let points: Vec<_> = (0..8).map(point).map(|point| format!("[{}, {}{tail}]", point.x, point.y)).collect();
        let text = format!(
            "world.size = {size}\ngoals = [{{ kind = 'path', weight = 0.1, radius = 25, closed = true, points = [{}] }}]
[species.boid]\ncount = 300\nstart = {{ centre = [280, 150{tail}], size = [60, 60{tail}] }}\n{RULES}",
            points.join(", ")
        );
        let boids = state_of(&run(&scenario(&text), 900)).boids;
        let outward = |boid: &Boid| boid.position.truncate() - 200.0;
        let (mean, spread) = mean_and_spread(boids.iter().map(|boid| outward(boid).length() - 150.0));
        // A string would be no wider than two boids are apart.
        assert!(mean.abs() < 12.5 && spread > 4.0, "{size}: {mean} ± {spread}");
        assert!(boids.iter().all(|boid| (outward(boid).length() - 150.0).abs() < 30.0));
        assert!(
            boids.iter().all(|boid| outward(boid).normalize().perp_dot(boid.velocity.truncate().normalize()) > 0.8)
        );
        let first = outward(&boids[0]);
        assert!(mean_and_spread(boids.iter().map(|boid| first.angle_to(outward(boid)) * 150.0)).1 > 12.0);
    }
}

#[test]
fn a_boid_keeps_to_its_branch_at_a_crossing_and_is_let_go_at_the_end() {
    let text = "world = { size = [300, 300], edges = 'open' }\nspecies.boid = { count = 1, speed = { min = 1, max = 1 } }
goals = [{ kind = 'path', weight = 0.2, radius = 10, points = [[0, 100], [100, 100], [200, 100], [200, 200], [100, 200], [100, 100], [100, 0]] }]";
    let after = |steps| state_of(&run_from(&scenario(text), &flat_state(&[[-30.0, 140.0, 0.0, 1.0]]), steps)).boids[0];
    assert!(after(200).position.distance(Vec3::new(150.0, 100.0, 0.0)) < 25.0, "{:?}", after(200));
    assert!(after(900).position.y < -150.0 && after(900).velocity.y < -0.98, "{:?}", after(900));
}

#[test]
fn steering_is_never_longer_than_its_weight() {
    for own in [
        "kind = 'form', text = 'Ab'",
        "kind = 'path', radius = 5, points = [[9, 9, 9], [50, 70, 20], [80, 9, 60]]",
        "kind = 'vortex', radius = 9",
    ] {
        let scenario = scenario(&format!(
            "dt = 0.5\nworld.size = [99, 99, 99]\nspecies.boid.count = 500\ngoals = [{{ weight = 0.3, {own} }}]"
        ));
        let (before, after) = (State::start(&scenario), state_of(&run(&scenario, 1)));
        let most = before
            .boids
            .iter()
            .zip(&after.boids)
            .map(|(one, other)| one.velocity.distance(other.velocity))
            .fold(0.0, f32::max);
        assert!((0.149..0.150_01).contains(&most), "{own}: {most}");
    }
}

#[test]
fn a_form_fills_evenly_with_its_thin_strokes_and_lets_go() {
    let folder = Folder::new();
    // A block of 40 by 40, and a stroke of 160 by 1.
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100"><path d="M0 0h40v40h-40z M20 80h160v1h-160z"/></svg>"#;
    folder.write("logo.svg", svg);
    folder.write("mine.toml", "world.size = [500, 500]\nspecies.boid = { count = 4400, speed.max = 3, vision.radius = 6, separation = { radius = 3, weight = 0.01 } }
goals = [{ kind = 'form', file = 'logo.svg', centre = [250, 250], size = [400, 400], weight = 0.3 }]
timeline = [{ key = 'goals.0.weight', steps = [300, 310], values = [0.3, 0] }]");
    let scenario = Scenario::from_file(folder.path("mine.toml")).unwrap();
    let count = |places: &[Vec3], low: [f32; 2], size: [f32; 2]| {
        let is_within = |place: &&Vec3| {
            let offset = (place.truncate() - Vec2::new(50.0, 150.0)) / 2.0 - Vec2::from(low);
            offset.cmpge(Vec2::ZERO).all() && offset.cmplt(size.into()).all()
        };
        places.iter().filter(is_within).count()
    };
    let formed = places(&scenario, 300);
    for quarter in [[0.0, 0.0], [20.0, 0.0], [0.0, 20.0], [20.0, 20.0]] {
        assert!(count(&formed, quarter, [20.0; 2]).abs_diff(1000) < 40, "{}", count(&formed, quarter, [20.0; 2]));
    }
    for eighth in 1..9 {
        let found = count(&formed, [20.0 * eighth as f32, 79.5], [20.0, 2.0]);
        assert!(found.abs_diff(50) < 12, "{found}");
    }
    assert!(count(&places(&scenario, 500), [0.0; 2], [40.0; 2]) < 1000);
}

#[test]
fn text_stands_upright_in_2d_and_in_3d_and_letters_that_the_font_lacks_are_named() {
    for (size, up) in [("[100, 100]", -1.0), ("[100, 100, 100]", 1.0)] {
        let text = format!(
            "world.size = {size}\nspecies.boid = {{ count = 2000, speed.max = 2 }}\ngoals = [{{ kind = 'form', text = 'F', weight = 0.3 }}]"
        );
        let formed = places(&scenario(&text), 150);
        let middle = formed.iter().sum::<Vec3>() / 2000.0 - 50.0;
        assert!(middle.x < -4.0 && up * middle.y > 6.0, "{middle}");
        assert!(formed.iter().all(|place| (9.9..90.1).contains(&place.y)) && formed.iter().any(|place| place.y < 11.0));
        assert_mentions(
            &changed(&scenario(&text), &["goals.0.text='é鳥 Ж'"]).warnings()[0].to_string(),
            &["goals.0.text", "no `鳥`,"],
        );
        let blank = changed(&scenario(&text), &["goals.0.text=' '"]);
        assert_eq!(places(&blank, 5), places(&changed(&blank, &["goals=[]"]), 5));
    }
}

#[test]
fn a_vortex_makes_a_mill_that_fills_its_radius_and_turns_as_its_weight_says() {
    for weight in [0.2, -0.2] {
        let text = format!(
            "world.size = [300, 300]\ngoals = [{{ kind = 'vortex', radius = 70, weight = {weight} }}]\n[species.boid]\ncount = 600\n{RULES}"
        );
        let boids = state_of(&run(&scenario(&text), 500)).boids;
        let outward = |boid: &Boid| boid.position.truncate() - 150.0;
        let turning = boids.iter().map(|boid| outward(boid).normalize().perp_dot(boid.velocity.truncate().normalize()));
        let (mean, spread) = mean_and_spread(boids.iter().map(|boid| outward(boid).length()));
        assert!(
            mean_and_spread(turning).0 * weight > 0.19 && (25.0..70.0).contains(&mean) && spread > 8.0,
            "{mean} ± {spread}"
        );
    }
}

#[test]
fn turbulence_has_its_weight_no_divergence_and_no_seam() {
    for (size, dimensions) in [("[64, 64]", 2), ("[64, 64, 64]", 3)] {
        let text = format!(
            "world.size = {size}\nspecies.boid.count = 0\ngoals = [{{ kind = 'turbulence', radius = 4, weight = 0.01 }}]"
        );
        let middle =
            |index: u32| (Vec3::new(0.618, 0.755, 0.57 * (dimensions - 2) as f32) * index as f32).fract() * 64.0;
        let around = |index| {
            [1.0, -1.0]
                .map(|side| Vec3::AXES.map(|axis| (middle(index) + 0.05 * side * axis).rem_euclid(Vec3::splat(64.0))))
        };
        let boids = (0..500)
            .flat_map(around)
            .flatten()
            .zip(0..)
            .map(|(place, id)| Boid::new(id, 0, place * Vec3::new(1.0, 1.0, (dimensions - 2) as f32), Vec3::ZERO));
        let pushed = state_of(&run_from(&scenario(&text), &State::from_boids(boids.collect()), 1)).boids;
        let strength = (pushed.iter().map(|boid| boid.velocity.length_squared()).sum::<f32>() / 3000.0).sqrt();
        assert!((0.007..0.013).contains(&strength), "{strength}");
        // The first lies on the seams.
        for six in pushed.chunks(6) {
            let divergence: f32 =
                (0..dimensions).map(|axis| (six[axis].velocity[axis] - six[axis + 3].velocity[axis]) / 0.1).sum();
            assert!(divergence.abs() < 0.01 * strength / 4.0, "{divergence}");
        }
    }
}

#[test]
fn each_kind_takes_its_own_keys() {
    for (goal, parts) in [
        ("kind = 'point'", ["goals.0.centre", "a point takes centre, and may have radius"]),
        ("kind = 'direction', direction = [1, 0], radius = 3", ["goals.0.radius", "exactly direction"]),
        ("kind = 'path', radius = 1, points = [[0, 0]]", ["goals.0.points", "2 to 256"]),
        ("kind = 'form'", ["goals.0", "either `file` or `text`"]),
        ("kind = 'form', text = 'a', rotation = [90, 0, 0]", ["goals.0.rotation", "only about z"]),
        ("kind = 'form', text = 'a', species = ['bird']", ["goals.0.species", "unknown species"]),
    ] {
        let text = format!("world.size = [9, 9]\nspecies.boid.count = 1\ngoals = [{{ weight = 1, {goal} }}]");
        assert_mentions(&Scenario::from_toml(&text, "mine.toml").unwrap_err().to_string(), &parts);
    }
}
