//! Asks for a census, and makes figures of what comes back.

use std::{ops::Range, sync::Arc};

use glam::{DMat3, DVec3};

use super::{
    Census, Findings, Linking, Member, Questions, RECORDS,
    passes::{BINS, BINS_PER_RECORD, MOST_LISTED},
};
use crate::{
    Gpu, GpuError, Readback, Simulation,
    gpu::Query,
    measures::{Flocks, LargeFlock, LinkDistance, SampledBin, clear_zero, nearest_distance},
    simulation::totals::{ONE, Totals, power_above},
    state::{Individual, Wrap},
    wgsl::from_shader,
};

const OF_SPACING: usize = from_shader!("census/findings", OF_SPACING);
const OF_SHAPE: usize = from_shader!("census/findings", OF_SHAPE);
const OF_CORRELATION: usize = from_shader!("census/findings", OF_CORRELATION);
const HEADING: usize = from_shader!("census/shape", HEADING);
const VELOCITY: usize = from_shader!("census/shape", VELOCITY);
const PLACE: usize = from_shader!("census/shape", PLACE);
const SQUARES: usize = from_shader!("census/shape", SQUARES);
const PRODUCTS: usize = from_shader!("census/shape", PRODUCTS);
/// Float32 hides a variance of the velocities that is under this share of the top speed's square.
const LEAST_VARIANCE: f64 = 1e-6;

/// Keeps the buffers of a census for the next one. An answer that is on its way may yet need its sorted copy, so there
/// are as many as are asked for at once.
#[derive(Debug, Default)]
pub(crate) struct Censuses(pub(super) Vec<Arc<Census>>);

/// About one species in one world.
pub(in crate::simulation) struct Answer {
    /// NaN if it has no value, or was not asked for.
    pub nearest_distance: f64,
    pub flocks: Option<Flocks>,
}

impl Censuses {
    /// Asks about each world and species in `wanted`.
    #[cfg_attr(target_arch = "wasm32", expect(clippy::arc_with_non_send_sync, reason = "a browser has one thread"))]
    pub(in crate::simulation) fn ask(
        &mut self,
        simulation: &Simulation,
        questions: Questions,
        wanted: Vec<(usize, usize)>,
    ) -> Readback<Reports> {
        let gpu = simulation.gpu.clone();
        self.0.retain(|census| census.suits(simulation, &questions));
        let census = match self.0.iter().find(|census| Arc::strong_count(census) == 1) {
            Some(census) => census.clone(),
            None => match Census::new(simulation, questions, None) {
                Ok(census) => self.0.push_mut(Arc::new(census)).clone(),
                Err(error) => return gpu.failed_read(error),
            },
        };
        let mut encoder = gpu.encoder("Censuses::ask");
        census.record(simulation, &mut encoder);

        let (per_world, population) = (simulation.scenario().species.len(), &simulation.population);
        let wraps: Vec<_> = simulation.scenarios.iter().map(|scenario| Wrap::of(&scenario.world)).collect();
        let everyone = population.query_individuals(census.sorted.each_ref(), census.headcounts.as_ref(), &wanted);
        let segments = population.room.slots.len() as u64;
        let query = Query::<Vec<Findings>>::values(&census.findings, segments)
            .and(Query::<Vec<Totals>>::values(&census.totals, segments * RECORDS as u64))
            .and(Query::<Vec<Member>>::values(&census.members, census.first_listed[segments as usize].into()))
            .and(population.query_living(census.headcounts.as_ref(), Vec::new(), |slots, _| slots.to_vec()));
        let read = census.counters.ask_with(&gpu, encoder, query).and(simulation.read_counters());
        read.map(move |(((((findings, totals), members), slots), _), _)| {
            let report = |&(world, species): &(usize, usize)| {
                let segment = world * per_world + species;
                let listed = census.first_listed[segment] as usize..census.first_listed[segment + 1] as usize;
                let (totals, members) = (totals[segment * RECORDS..][..RECORDS].to_vec(), members[listed].to_vec());
                let (gpu, census, slots) = (gpu.clone(), census.clone(), slots[segment].clone());
                Report { gpu, census, slots, wrap: wraps[world], findings: findings[segment], totals, members }
            };
            Reports { all: wanted.iter().map(report).collect(), everyone }
        })
    }
}

/// What has come back from a census. That is enough for the answers, unless the GPU has given up on something.
pub(in crate::simulation) struct Reports {
    all: Vec<Report>,
    everyone: Query<Vec<Vec<Individual>>>,
}

impl Reports {
    pub async fn answers(self) -> Result<Vec<Answer>, GpuError> {
        let everyone = match self.all.iter().find(|own| own.findings.lacks_spacing | own.findings.is_crowded != 0) {
            Some(unfinished) => self.everyone.ask(&unfinished.gpu).await?,
            None => Vec::new(),
        };
        let mut answers = Vec::new();
        for (index, report) in self.all.iter().enumerate() {
            answers.push(report.answer(everyone.get(index).map_or(&[], Vec::as_slice)).await?);
        }
        Ok(answers)
    }
}

/// About one segment.
struct Report {
    gpu: Gpu,
    census: Arc<Census>,
    slots: Range<u32>,
    wrap: Wrap,
    findings: Findings,
    totals: Vec<Totals>,
    members: Vec<Member>,
}

impl Report {
    /// `everyone` is needed only for what the GPU has given up on.
    async fn answer(&self, everyone: &[Individual]) -> Result<Answer, GpuError> {
        let questions = &self.census.questions;
        let nearest_distance = match self.findings.lacks_spacing {
            _ if !questions.spacing || self.slots.len() < 2 => f64::NAN,
            0 => self.mean_spacing(),
            _ => nearest_distance(everyone, self.wrap),
        };
        let flocks = match questions.flocks {
            Some(Linking::Exact(link)) if self.slots.is_empty() || self.findings.is_crowded != 0 => {
                Some(Flocks::among(everyone, self.wrap, link))
            }
            Some(Linking::Exact(link)) => Some(self.flocks(link).await?),
            _ => None,
        };
        Ok(Answer { nearest_distance, flocks })
    }

    /// As `sum_spacings` in `shaders/census/spacing.wesl` has summed it.
    fn mean_spacing(&self) -> f64 {
        let totals = &self.totals[OF_SPACING];
        let parts = totals.sums(0) / ONE;
        (parts.x + parts.y / 32768.0) * f64::from(power_above(totals.farthest)) / self.slots.len() as f64
    }

    async fn flocks(&self, link: LinkDistance) -> Result<Flocks, GpuError> {
        let Findings { flocks, largest, outermost, rings, longest, top_speed, .. } = self.findings;
        if largest <= MOST_LISTED {
            return Ok(Flocks::with_largest(flocks, &self.listed(largest), self.wrap, link));
        }
        let longest = f64::from(longest).sqrt();
        let Some(correlation_length) = clear_zero(&self.correlation(link.into(), longest)) else {
            return Ok(Flocks::with_largest(flocks, &self.read_largest().await?, self.wrap, link));
        };
        let totals = &self.totals[OF_SHAPE];
        let mean = |place| totals.sums(place).truncate() / ONE / f64::from(largest);
        let (centre, squares, products) = (mean(PLACE), mean(SQUARES), mean(PRODUCTS));
        let moments = DMat3::from_cols(
            DVec3::new(squares.x, products.x, products.z),
            DVec3::new(products.x, squares.y, products.y),
            DVec3::new(products.z, products.y, squares.z),
        );
        let covariance = moments - DMat3::from_cols(centre * centre.x, centre * centre.y, centre * centre.z);
        let flock = LargeFlock {
            members: largest,
            mean_heading: mean(HEADING),
            mean_velocity: mean(VELOCITY) * f64::from(power_above(top_speed)),
            covariance: covariance * f64::from(power_above(totals.farthest)).powi(2),
            longest_seen: longest,
            outermost: self.listed(if outermost <= MOST_LISTED { outermost } else { 0 }),
            correlation_length,
            is_ring: rings != 0,
        };
        Ok(Flocks::with_large(flocks, &flock))
    }

    /// All members of the largest flock, in id order.
    fn read_largest(&self) -> Readback<Vec<Individual>> {
        let Census { sorted: [rows, positions, velocities], parents, stride, .. } = &*self.census;
        let (slots, root, stride) = (self.slots.clone(), self.findings.root, *stride as usize);
        let whole = [positions, velocities, parents, rows].map(|buffer| (buffer.clone(), buffer.size()));
        let members = move |bytes: &[&[u8]]| {
            let vector = |buffer: usize, slot: u32| {
                let mut floats = [0.0_f32; 4];
                bytemuck::bytes_of_mut(&mut floats)[..stride]
                    .copy_from_slice(&bytes[buffer][slot as usize * stride..][..stride]);
                glam::Vec3::from_slice(&floats).as_dvec3()
            };
            let word = |buffer: usize, slot: u32| u32::from_le_bytes(bytes[buffer].as_chunks().0[slot as usize]);
            let mut members =
                Vec::from_iter(slots.filter(|&slot| slot - word(2, slot) == root).map(|slot| (word(3, slot), slot)));
            members.sort_unstable();
            let member = |(_, slot)| Individual { position: vector(0, slot), velocity: Some(vector(1, slot)) };
            members.into_iter().map(member).collect()
        };
        Query::new(whole.into(), members).ask(&self.gpu)
    }

    /// The first `count`, in id order.
    fn listed(&self, count: u32) -> Vec<Individual> {
        let mut members = self.members[..count as usize].to_vec();
        members.sort_unstable_by_key(|member| member.id);
        let individual =
            |member: &Member| Individual { position: member.position.into(), velocity: Some(member.velocity.into()) };
        members.iter().map(individual).collect()
    }

    /// With the bins of `inner_edge` in `shaders/census/correlation.wesl`.
    fn correlation(&self, link: f64, longest: f64) -> Vec<SampledBin> {
        let velocity = self.totals[OF_SHAPE].sums(VELOCITY) / ONE / f64::from(self.findings.largest);
        let variance = (velocity.w - velocity.truncate().length_squared()).max(LEAST_VARIANCE);
        let growing = |bin: u32| (longest / link).max(1.0).powf(f64::from(bin) / f64::from(BINS));
        let edge = |bin: u32| if bin == 0 { 0.0 } else { link * growing(bin).max(bin.into()) };
        let point = |bin: u32| {
            let (record, place) = ((bin / BINS_PER_RECORD) as usize, (bin % BINS_PER_RECORD) as usize);
            let sums = self.totals[OF_CORRELATION + record].sums(4 * place);
            let (products, weights, pairs) = (sums.x + sums.z / ONE, sums.y, sums.w);
            // A product's standard deviation is about the variance of the velocities.
            (weights > 0.0).then(|| SampledBin {
                distance: edge(bin).midpoint(edge(bin + 1)),
                mean: products / weights,
                standard_error: variance / pairs.sqrt(),
            })
        };
        (0..BINS).filter_map(point).collect()
    }
}
