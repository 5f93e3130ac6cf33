//! Every measure, in the order of the tables' columns. To add one, add a row.

use super::{
    correlation::MOST_EXACT,
    measure::{
        Measure, Observation,
        OverTime::{Deviation, Growth, Last},
        Tabulated::{Recording, Run, Sweep},
        measure,
    },
    order,
};
use crate::{
    WarningKind::{self, Changed, Sampled},
    state::CellKind::{Int32, Int64},
};

pub(super) const MEASURES: &[Measure] = &[
    measure("count")
        .whole(Int32)
        .of_run(|run| run.metrics.count.into())
        .of_individuals(|all, _| all.len() as f64)
        .only_in(&[Run, Recording]),
    measure("boids").whole(Int32).of_run(|run| run.metrics.count.into()).over_time(Last).only_in(&[Sweep]),
    measure("boids_mean").of_run(|run| run.metrics.count.into()).only_in(&[Sweep]).only_with_turnover(),
    measure("boids_std")
        .of_run(|run| run.metrics.count.into())
        .over_time(Deviation)
        .only_in(&[Sweep])
        .only_with_turnover(),
    measure("polarisation")
        .of_run(|run| run.mean(run.metrics.polarisation))
        .of_individuals(|all, _| order::polarisation(all)),
    measure("polarisation_std").of_run(|run| run.mean(run.metrics.polarisation)).over_time(Deviation).only_in(&[Sweep]),
    measure("milling").of_run(|run| run.mean(run.metrics.milling)).of_individuals(order::milling).crossing_edges(),
    measure("mean_speed")
        .of_run(|run| run.mean(run.metrics.mean_speed))
        .of_individuals(|all, _| order::mean_speed(all)),
    // Neighbours are those of the last step, of which a fresh start has none.
    measure("mean_neighbours").of_run(|run| match run.metrics.mean_neighbours {
        0.0 if run.step == 0 => f64::NAN,
        mean => run.mean(mean),
    }),
    measure("sampled").whole(Int32).of_run(|run| run.metrics.sampled.into()).only_in(&[Run]),
    measure("nearest_distance")
        .of_run(|run| run.nearest_distance.into())
        .of_individuals(order::nearest_distance)
        .crossing_edges(),
    measure("sampled").whole(Int32).of_run(|run| run.most_sampled.into()).over_time(Last).only_in(&[Sweep]),
    measure("worms_eaten").whole(Int64).of_run(|run| run.worms_eaten as f64).over_time(Growth),
    measure("catches").whole(Int64).of_run(|run| run.catches as f64).over_time(Growth),
    measure("births").whole(Int64).of_run(|run| run.metrics.births as f64).over_time(Growth).only_with_turnover(),
    measure("deaths").whole(Int64).of_run(|run| run.metrics.deaths as f64).over_time(Growth).only_with_turnover(),
    measure("mean_").of_attribute(|run, place| run.mean(run.metrics.attributes[place].mean)),
    measure("mean_").of_field(|run, place| run.metrics.field_means[place].into()),
    measure("flocks").whole(Int32).of_flocks(|flocks| flocks.count.into()),
    measure("largest_flock").whole(Int32).of_flocks(|flocks| flocks.largest.into()),
    measure("flock_polarisation").of_flocks(|flocks| flocks.polarisation),
    measure("thickness").of_flocks(|flocks| flocks.sizes[0]).only_in_3d(),
    measure("width").of_flocks(|flocks| flocks.sizes[1]),
    measure("length").of_flocks(|flocks| flocks.sizes[2]).doubt(ring),
    measure("diameter").of_flocks(|flocks| flocks.diameter).doubt(short_diameter),
    measure("heading_x").of_flocks(|flocks| flocks.heading.x),
    measure("heading_y").of_flocks(|flocks| flocks.heading.y),
    measure("heading_z").of_flocks(|flocks| flocks.heading.z).only_in_3d(),
    measure("correlation_length").of_flocks(|flocks| flocks.correlation_length).doubt(sampled_pairs),
];

fn ring(seen: &Observation) -> Option<(WarningKind, String)> {
    let message = "the largest flock reaches round the world, so its sizes are taken with a cut at its widest gap";
    seen.flocks?.is_ring.then(|| (Changed, message.to_owned()))
}

fn short_diameter(seen: &Observation) -> Option<(WarningKind, String)> {
    let message = "it is an estimate for so large and round a flock, and may be slightly short";
    seen.flocks?.is_diameter_short.then(|| (Sampled, message.to_owned()))
}

fn sampled_pairs(seen: &Observation) -> Option<(WarningKind, String)> {
    let message = || format!("it is an estimate for a flock of more than {MOST_EXACT}, from a sample of its pairs");
    (seen.flocks?.largest as usize > MOST_EXACT).then(|| (Sampled, message()))
}
