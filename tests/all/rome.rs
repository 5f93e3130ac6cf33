//! `starlings` against the flocks that Ballerini and others (2008) and Cavagna and others (2010) measured in Rome.

use murmuration::{
    Scenario,
    glam::{DMat3, DVec3},
    state::Boid,
};
use rayon::prelude::*;

use crate::support::{changed, run, state_of};

/// Birds that are nearer than this, in metres, are in one flock.
const LINK: f32 = 4.0;
const SMALLEST_FLOCK: usize = 120;

const ROME: [(&str, f64, f64); 5] = [
    ("polarisation", 0.93, 0.995),
    ("nearest neighbour", 0.68, 1.51),
    ("width over thickness", 2.2, 3.6),
    ("length over thickness", 4.2, 7.6),
    ("vertical share", 0.0, 0.22),
];

fn flocks(mut loose: Vec<Boid>) -> Vec<Vec<Boid>> {
    let mut flocks = Vec::new();
    while let Some(first) = loose.pop() {
        let (mut flock, mut linked) = (vec![first], 0);
        while let Some(place) = flock.get(linked).map(|bird| bird.position) {
            flock.extend(loose.extract_if(.., |other| other.position.distance_squared(place) < LINK * LINK));
            linked += 1;
        }
        flocks.push(flock);
    }
    flocks
}

/// Of a symmetric matrix, rising, by the trigonometric solution of its characteristic cubic.
fn eigenvalues(matrix: DMat3) -> [f64; 3] {
    let mean = matrix.diagonal().element_sum() / 3.0;
    let traceless = matrix - mean * DMat3::IDENTITY;
    let spread = ((traceless * traceless).diagonal().element_sum() / 6.0).sqrt();
    let angle = ((traceless / spread).determinant() / 2.0).clamp(-1.0, 1.0).acos() / 3.0;
    [1.0, 2.0, 0.0].map(|thirds| mean + 2.0 * spread * (angle + thirds * std::f64::consts::TAU / 3.0).cos())
}

/// In the order of [`ROME`].
fn figures(flock: &[Boid]) -> [f64; 5] {
    let count = flock.len() as f64;
    let mean = |of: &dyn Fn(&Boid) -> DVec3| flock.iter().map(of).sum::<DVec3>() / count;
    let centre = mean(&|bird| bird.position.as_dvec3());
    let offset = |bird: &Boid| bird.position.as_dvec3() - centre;
    let [x, y, z] = [0, 1, 2].map(|axis| mean(&|bird| offset(bird) * offset(bird)[axis]));
    let [thickness, width, length] = eigenvalues(DMat3::from_cols(x, y, z)).map(f64::sqrt);
    let nearest = |bird: &Boid| {
        let others = flock.iter().filter(|other| other.id != bird.id);
        f64::from(others.map(|other| other.position.distance_squared(bird.position)).fold(f32::MAX, f32::min)).sqrt()
    };
    [
        mean(&|bird| bird.velocity.as_dvec3().normalize()).length(),
        flock.iter().map(nearest).sum::<f64>() / count,
        width / thickness,
        length / thickness,
        mean(&|bird| bird.velocity.as_dvec3()).normalize().y.abs(),
    ]
}

#[test]
fn the_eigenvalues_of_a_turned_matrix_are_found() {
    let turn = DMat3::from_axis_angle(DVec3::new(1.0, 2.0, 2.0) / 3.0, 0.7);
    let found = eigenvalues(turn * DMat3::from_diagonal(DVec3::new(9.0, 1.0, 4.0)) * turn.transpose());
    assert!(DVec3::from(found).abs_diff_eq(DVec3::new(1.0, 4.0, 9.0), 1e-9), "{found:?}");
}

fn medians(mut measured: Vec<[f64; 5]>) -> [f64; 5] {
    std::array::from_fn(|index| {
        measured.sort_by(|one, other| one[index].total_cmp(&other[index]));
        measured[measured.len() / 2][index]
    })
}

/// Of each flock, at every 25th step from 1,000 to 2,000.
fn measured_with(seed: &str) -> Vec<[f64; 5]> {
    let starlings = changed(&Scenario::preset("starlings").unwrap().scaled_to(5000), &[&format!("seed={seed}")]);
    assert_eq!(starlings.species["falcon"].count, 1);
    let mut simulation = run(&starlings, 975);
    let samples: Vec<Vec<Boid>> = (0..41)
        .map(|_| {
            simulation.run(25).unwrap();
            state_of(&simulation).boids.into_iter().filter(|boid| boid.species == 0).collect()
        })
        .collect();
    let large = samples.into_par_iter().flat_map(flocks).filter(|flock| flock.len() >= SMALLEST_FLOCK);
    large.map(|flock| figures(&flock)).collect()
}

#[test]
fn starlings_keep_romes_spacing_with_each_seed_and_its_order_and_shape_over_several() {
    let all = ["roost", "1", "2", "3"].map(measured_with);
    let (_, nearest, farthest) = ROME[1];
    for own in all.clone().map(medians) {
        println!("{own:.3?}");
        assert!((nearest..=farthest).contains(&own[1]));
    }
    for ((name, least, most), median) in ROME.into_iter().zip(medians(all.concat())) {
        assert!((least..=most).contains(&median), "the {name} is {median}");
    }
}
