//! Each species' order parameters, reduced on the GPU so that only a few words come back.
//!
//! The sums are in fixed point, which makes them a function of the state alone: see `shaders/measure/exact.wesl`.

use glam::Vec3;

use super::{Evidence, attributes::AttributeTotals, baseline::Envelope};
use crate::{
    gpu::{GpuError, Query, Readback, Shader},
    measures::Metrics,
    scenario::{Edges, Scenario, World},
    simulation::{
        Simulation,
        passes::{Parameters, Pass, Program},
        shared::Counters,
        space,
        totals::{ONE, Totals, power_above, reduction},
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

/// For each segment, and for each segment and attribute.
type AllTotals = (Vec<Totals>, Vec<AttributeTotals>);

/// Reduces each world's metrics on the GPU and reads them back. It changes nothing.
pub(in crate::simulation) fn read_measures(simulation: &Simulation, depth: Depth) -> Readback<Vec<WorldMetrics>> {
    let (gpu, mut encoder) = (simulation.gpu(), simulation.gpu().encoder("read_measures"));
    let totals = match record(simulation, depth, &mut encoder) {
        Ok(totals) => totals,
        Err(error) => return gpu.failed_read(error),
    };
    let (step, counts): (_, Vec<_>) = (simulation.step, simulation.slots().map(|slots| slots.len() as u32).collect());
    let (species, attributes) = (simulation.scenario().species.len(), simulation.scenario().attribute_names().len());
    let worlds: Vec<World> = simulation.scenarios.iter().map(|scenario| scenario.world.clone()).collect();
    let by_world = move |((totals, of_attributes), counters): (AllTotals, Vec<Counters>)| {
        let of_segment = |segment: usize| {
            let (mut metrics, envelope) = totals[segment].measures(counts[segment], &worlds[segment / species]);
            for (metrics, totals) in
                metrics.attributes.iter_mut().zip(of_attributes.iter().skip(segment * attributes).take(attributes))
            {
                *metrics = totals.metrics(counts[segment]);
            }
            (metrics, envelope)
        };
        let measures = |(world, counters)| {
            let (metrics, envelopes) = (world * species..(world + 1) * species).map(of_segment).unzip();
            WorldMetrics { metrics, evidence: Evidence { step, envelopes, counters } }
        };
        counters.into_iter().enumerate().map(measures).collect()
    };
    simulation.counters.ask_with(gpu, encoder, totals).map(by_world)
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
    let passes = simulation.build.join(worlds.map(|world| world.iter().zip(0..).flat_map(of_species).collect()));

    let totals = gpu.storage("read_measures::totals", (segments.len() * size_of::<Totals>()) as u64);
    let mut bindings = simulation.bindings().with("totals", &totals);
    let mut query = Query::values(&totals, segments.len() as u64).map(|totals| (totals, Vec::new()));
    if let count @ 1.. = (segments.len() * simulation.scenario().attribute_names().len()) as u64 {
        let of_attributes = gpu.storage("read_measures::attribute_totals", count * size_of::<AttributeTotals>() as u64);
        bindings = bindings.with("attribute_totals", &of_attributes);
        query = Query::values(&totals, segments.len() as u64).and(Query::values(&of_attributes, count));
    }
    let mut program = Program::new(gpu);
    program.set_passes(gpu, passes, &bindings)?;
    program.record_within(gpu, encoder, f64::INFINITY, &mut 0.0);
    Ok(query)
}

pub(in crate::simulation) fn shaders(scenario: &Scenario) -> Vec<Shader> {
    [Depth::Speed, Depth::All].into_iter().flat_map(|depth| depth.shaders(scenario).1).collect()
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
            let constants = constants.number("ATTRIBUTES", scenario.attribute_names().len() as u32);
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
            attributes: Default::default(),
        };
        let (mean_speed, top_speed) = (metrics.mean_speed.into(), self.top_speed.into());
        (metrics, Envelope { mean_speed, top_speed, farthest: self.farthest })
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
