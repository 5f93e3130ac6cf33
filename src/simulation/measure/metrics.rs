//! Each species' order parameters, reduced on the GPU so that only a few words come back.
//!
//! The sums are in fixed point, which makes them a function of the state alone: see `shaders/measure/exact.wesl`.

use glam::Vec3;

use super::{Evidence, attributes::AttributeTotals, baseline::Envelope};
use crate::{
    gpu::{Constants, GpuError, Query, Readback, Shader},
    measures::Metrics,
    scenario::{Edges, Scenario, World, rule::Setup},
    simulation::{
        Simulation,
        passes::{Parameters, Pass, Program},
        shared::{Counters, Headcounts, field_places, from_words},
        space,
        totals::{ONE, Totals, power_above, reduction},
        with_attributes,
    },
    wgsl::from_shader,
};

const HEADING_AND_SPEED: usize = from_shader!("measure/measure", HEADING_AND_SPEED);
const NEIGHBOURS_AND_SAMPLED: usize = from_shader!("measure/measure", NEIGHBOURS_AND_SAMPLED);
const TURNING: usize = from_shader!("measure/measure", TURNING);
const PLACE: usize = from_shader!("measure/measure", PLACE);
const SINE: usize = from_shader!("measure/measure", SINE);

/// What was measured of one world.
pub(in crate::simulation) struct WorldMetrics {
    /// For each species.
    pub metrics: Vec<Metrics>,
    pub evidence: Evidence,
}

/// How much is measured.
#[derive(Clone, Copy)]
pub(in crate::simulation) enum Depth {
    /// The evidence and the mean speed. The other metrics are 0.
    Speed,
    All,
}

/// For each segment and then each field, and for each segment and attribute.
type AllTotals = (Vec<Totals>, Vec<AttributeTotals>);

/// Reduces each world's metrics on the GPU and reads them back. It changes nothing.
pub(in crate::simulation) fn read_measures(simulation: &Simulation, depth: Depth) -> Readback<Vec<WorldMetrics>> {
    let (gpu, mut encoder) = (simulation.gpu(), simulation.gpu().encoder("read_measures"));
    let totals = match record(simulation, depth, &mut encoder) {
        Ok(totals) => totals,
        Err(error) => return gpu.failed_read(error),
    };
    let (step, slots, scenario) = (simulation.step, simulation.population.room.slots.clone(), simulation.scenario());
    let (species, attributes) = (scenario.species.len(), scenario.attribute_names().len());
    let cells: Vec<_> = field_places(scenario).map(|place| place.len() as f64).collect();
    let worlds: Vec<World> = simulation.scenarios.iter().map(|scenario| scenario.world.clone()).collect();
    let by_world =
        move |(((totals, of_attributes), headcounts), counters): ((AllTotals, Option<Headcounts>), Vec<Counters>)| {
            let step = counters[0].rationing.steps_taken(step);
            let field_mean = |(totals, cells): (&Totals, &f64)| (totals.sum_of_field() / cells) as f32;
            let field_means: Vec<_> = totals[slots.len()..].iter().zip(&cells).map(field_mean).collect();
            let of_segment = |segment: usize| {
                let headcount = headcounts.map(|all| all.species[segment]);
                let count = headcount.map_or(slots[segment], |own| own.living);
                let (mut metrics, envelope) = totals[segment].measures(count, &worlds[segment / species]);
                for (metrics, totals) in
                    metrics.attributes.iter_mut().zip(of_attributes.iter().skip(segment * attributes).take(attributes))
                {
                    *metrics = totals.metrics(count);
                }
                [metrics.births, metrics.deaths] =
                    headcount.map_or([0; 2], |own| [own.births, own.deaths].map(from_words));
                metrics.field_means[..cells.len()].copy_from_slice(&field_means);
                (metrics, envelope)
            };
            let measures = |(world, counters)| {
                let (metrics, envelopes) = (world * species..(world + 1) * species).map(of_segment).unzip();
                WorldMetrics { metrics, evidence: Evidence { step, envelopes, counters } }
            };
            counters.into_iter().enumerate().map(measures).collect()
        };
    simulation.counters.ask_with(gpu, encoder, totals.and(simulation.population.query_headcounts())).map(by_world)
}

fn record(
    simulation: &Simulation,
    depth: Depth,
    encoder: &mut wgpu::CommandEncoder,
) -> Result<Query<AllTotals>, GpuError> {
    let (gpu, segments): (_, Vec<_>) = (simulation.gpu(), simulation.slots().collect());
    let (none, shaders) = depth.shaders(simulation.scenario());
    let of_species = |(slots, level): (&std::ops::Range<u32>, u32)| {
        let (part, none) = (reduction(slots.clone(), level), &none);
        shaders.iter().map(move |shader| Pass::new(shader.clone(), part.stride, part, none))
    };
    let worlds = segments.chunks(simulation.scenario().species.len());
    let mut passes = simulation.build.join(worlds.map(|world| world.iter().zip(0..).flat_map(of_species).collect()));
    if matches!(depth, Depth::All) {
        passes.extend(field_passes(simulation.scenario()));
    }

    let records = (segments.len() + simulation.scenario().fields.len()) as u64;
    let totals = gpu.storage("read_measures::totals", records * size_of::<Totals>() as u64);
    let mut bindings = simulation.bindings().with("totals", &totals);
    let mut query = Query::values(&totals, records).map(|totals| (totals, Vec::new()));
    if let count @ 1.. = (segments.len() * simulation.scenario().attribute_names().len()) as u64 {
        let of_attributes = gpu.storage("read_measures::attribute_totals", count * size_of::<AttributeTotals>() as u64);
        bindings = bindings.with("attribute_totals", &of_attributes);
        query = Query::values(&totals, records).and(Query::values(&of_attributes, count));
    }
    let mut program = Program::new(gpu);
    program.set_passes(gpu, passes, &bindings)?;
    program.record_within(gpu, encoder, f64::INFINITY, &mut 0.0);
    Ok(query)
}

pub(in crate::simulation) fn shaders(scenario: &Scenario) -> Vec<Shader> {
    let of_fields = field_passes(scenario).into_iter().map(|pass| pass.shader);
    [Depth::Speed, Depth::All].into_iter().flat_map(|depth| depth.shaders(scenario).1).chain(of_fields).collect()
}

fn field_passes(scenario: &Scenario) -> Vec<Pass> {
    let setup = Setup::default().whole("first_record", scenario.species.len() as u32);
    let (parameters, constants) = &Parameters::new([&setup], Constants::default());
    let of_field = |(place, index)| {
        let part = reduction(place, index);
        let pass = move |name| {
            Pass::new(Shader::compute("measure/fields", name, constants.clone()), part.stride, part, parameters)
        };
        ["measure_field_extent", "measure_field_sum"].map(pass)
    };
    field_places(scenario).zip(0..).flat_map(of_field).collect()
}

impl Depth {
    fn shaders(self, scenario: &Scenario) -> (Parameters, Vec<Shader>) {
        let names: &[_] = match self {
            Self::Speed => &["measure_extent", "measure_speed"],
            Self::All => &["measure_extent", "measure_motion", "measure_turning"],
        };
        let (none, constants) = Parameters::new([], space(scenario));
        let mut shaders: Vec<_> =
            names.iter().map(|name| Shader::compute("measure/measure", name, constants.clone())).collect();
        if matches!(self, Self::All) && !scenario.attribute_names().is_empty() {
            let constants = with_attributes(constants, scenario);
            let shader = |name| Shader::compute("measure/attributes", name, constants.clone());
            shaders.extend(["measure_attribute_ranges", "measure_attribute_sums"].map(shader));
        }
        (none, shaders)
    }
}

impl Totals {
    fn measures(&self, count: u32, world: &World) -> (Metrics, Envelope) {
        let members = f64::from(count.max(1));
        let motion = self.sums(HEADING_AND_SPEED) / ONE / members;
        let turning = self.sums(TURNING) / ONE / members;
        let company = self.sums(NEIGHBOURS_AND_SAMPLED);
        let metrics = Metrics {
            count,
            // Rounding can put these lengths slightly above 1.
            polarisation: motion.truncate().length().min(1.0) as f32,
            milling: turning.length().min(1.0) as f32,
            mean_speed: motion.w as f32 * power_above(self.top_speed),
            mean_neighbours: (company.x / members) as f32,
            sampled: company.y as u32,
            centre: if count == 0 { Vec3::ZERO } else { self.centre(members, world) },
            heading: motion.truncate().as_vec3(),
            ..Metrics::default()
        };
        let (mean_speed, top_speed) = (metrics.mean_speed.into(), self.top_speed.into());
        (metrics, Envelope { mean_speed, top_speed, farthest: self.farthest })
    }

    /// As `shaders/measure/fields.wesl` has summed it.
    fn sum_of_field(&self) -> f64 {
        let parts = self.sums(0) / ONE;
        (parts.x + parts.y / ONE) * f64::from(power_above(self.farthest))
    }

    /// As `centre` in `shaders/measure/measure.wesl`.
    fn centre(&self, members: f64, world: &World) -> Vec3 {
        let ([place, sine], mut centre) = ([PLACE, SINE].map(|place| self.sums(place) / ONE / members), Vec3::ZERO);
        for (axis, side) in world.size.iter().enumerate() {
            centre[axis] = match world.edges_along(axis) {
                Edges::Wrap => (0.5 + sine[axis].atan2(place[axis]) / std::f64::consts::TAU) * side,
                _ => place[axis] * f64::from(power_above(self.farthest)),
            } as f32;
        }
        centre
    }
}
