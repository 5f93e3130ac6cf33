//! Steering from outside: new values for one column of some boids, which are all that is uploaded.

use glam::{UVec2, Vec3};

use super::{
    Error, Simulation,
    measure::misplaced,
    population::{Roll, wrapped},
    shared::words,
    space,
};
use crate::{
    Scenario, Warning,
    gpu::{Bound, Gpu, Readback, Shader, gpu_struct},
    scenario::suggestion,
    state::LARGEST_COORDINATE,
    wgsl::{Flag, from_shader},
};

const TO_POSITIONS: u32 = from_shader!("assign", TO_POSITIONS);
const TO_VELOCITIES: u32 = from_shader!("assign", TO_VELOCITIES);
const TO_FIRST_ATTRIBUTE: u32 = from_shader!("assign", TO_FIRST_ATTRIBUTE);

gpu_struct!(IdRun in "assign" {
    first_id: UVec2,
    length: u32,
    first_value: u32,
});

gpu_struct!(Assignment in "assign" {
    runs: u32,
    column: u32,
});

/// What [`Simulation::assign`] can change of a boid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assigned<'a> {
    /// A number for each dimension.
    Position,
    /// Likewise.
    Velocity,
    /// The attribute of this name.
    Attribute(&'a str),
}

/// Buffers of up to this many bytes are kept, so that steering some boids in every frame makes none.
const MOST_KEPT_BYTES: u64 = 1 << 20;

/// What the last assignment was uploaded into.
#[derive(Debug)]
pub(super) struct Assigner {
    id_runs: wgpu::Buffer,
    values: wgpu::Buffer,
    assignment: wgpu::Buffer,
    bound: Option<Bound>,
}

impl Assigner {
    fn new(gpu: &Gpu, [for_runs, for_values]: [u64; 2]) -> Self {
        let room = |bytes: u64| if bytes < MOST_KEPT_BYTES { bytes.next_power_of_two() } else { bytes };
        Self {
            id_runs: gpu.storage("Assigner::id_runs", room(for_runs)),
            values: gpu.storage("Assigner::values", room(for_values)),
            assignment: gpu.uniform("Assigner::assignment", &Assignment::default()),
            bound: None,
        }
    }

    /// `earlier` if it is large enough, and otherwise one that also holds all that it did.
    fn holding(gpu: &Gpu, sizes: [u64; 2], earlier: Option<Self>) -> Self {
        let had = earlier.as_ref().map_or([0; 2], |own| [own.id_runs.size(), own.values.size()]);
        let needed = [0, 1].map(|index| sizes[index].max(had[index]));
        earlier.filter(|_| needed == had).unwrap_or_else(|| Self::new(gpu, needed))
    }
}

impl Drop for Assigner {
    /// A browser would keep its buffers until it collects garbage. All that uses them has been submitted.
    fn drop(&mut self) {
        [&self.id_runs, &self.values, &self.assignment].into_iter().for_each(wgpu::Buffer::destroy);
    }
}

pub(crate) fn assigning_shader(scenario: &Scenario) -> Shader {
    Shader::compute("assign", "assign", space(scenario).flag(Flag::WRITES_STORE, true))
}

impl Simulation {
    /// Gives the boids with these `ids`, or else all in id order, the values in some columns. It uploads only those, and
    /// waits for the GPU only where the population can change. First submit the steps that you have recorded.
    /// Returns the warnings about boids that are outside the world or in an obstacle.
    ///
    /// # Errors
    /// If an id is unknown or comes twice, or the values are not a finite number or vector for each. Then nothing changes.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn assign(&mut self, ids: Option<&[u64]>, columns: &[(Assigned<'_>, &[f32])]) -> Result<Vec<Warning>, Error> {
        self.assign_among(&self.read_roll().wait()?, ids, columns)
    }

    /// Likewise, for a caller that knows who is alive.
    pub(crate) fn assign_among(
        &mut self,
        roll: &Roll,
        ids: Option<&[u64]>,
        columns: &[(Assigned<'_>, &[f32])],
    ) -> Result<Vec<Warning>, Error> {
        let ids = ids.map_or_else(|| roll.ids().collect(), <[u64]>::to_vec);
        let runs = runs_of(&ids, roll)?;
        let place = |&(column, values): &(Assigned<'_>, &[f32])| self.check_column(column, &ids, values, roll);
        let places = columns.iter().map(place).collect::<Result<Vec<_>, _>>().map_err(Error::State)?;
        let (dimensions, mut warnings) = (self.scenario().dimensions(), Vec::new());
        for (&(column, values), place) in columns.iter().zip(places).filter(|_| !ids.is_empty()) {
            let vectors =
                values.chunks(dimensions).map(|own| Vec3::new(own[0], own[1], own.get(2).map_or(0.0, |&z| z)));
            match column {
                Assigned::Position => {
                    let (scenario, given) =
                        (self.scenario().at(self.step.saturating_sub(1) as f64), Vec::from_iter(vectors));
                    warnings = misplaced(&scenario, &given, |&position| position);
                    let inside =
                        given.iter().flat_map(|&own| wrapped(&scenario, own).to_array().into_iter().take(dimensions));
                    self.upload(place, &runs, &Vec::from_iter(inside))?;
                }
                Assigned::Velocity => {
                    self.baselines[0].allow_speed(vectors.map(Vec3::length).fold(0.0, f32::max).into());
                    self.upload(place, &runs, values)?;
                }
                Assigned::Attribute(_) => self.upload(place, &runs, values)?,
            }
        }
        Ok(warnings)
    }

    /// Asks who is alive. The GPU is asked only where that can change.
    pub(crate) fn read_roll(&self) -> Readback<Roll> {
        match self.population.fixed_roll() {
            Some(roll) => self.gpu.known(roll),
            None => self.read(self.population.query_roll()).map(|(roll, _)| roll),
        }
    }

    /// Gives the column's number in the shader.
    fn check_column(&self, column: Assigned<'_>, ids: &[u64], values: &[f32], roll: &Roll) -> Result<u32, String> {
        let scenario = self.scenario();
        let (name, place, width) = match column {
            Assigned::Position => ("position", TO_POSITIONS, scenario.dimensions()),
            Assigned::Velocity => ("velocity", TO_VELOCITIES, scenario.dimensions()),
            Assigned::Attribute(name) => {
                let unknown =
                    || format!("unknown attribute `{name}`; {}", suggestion(name, scenario.attribute_names()));
                (name, TO_FIRST_ATTRIBUTE + scenario.attribute_place(name).ok_or_else(unknown)? as u32, 1)
            }
        };
        if values.len() != ids.len() * width {
            return Err(format!("expected a {name} for each of {} boids, found {} numbers", ids.len(), values.len()));
        }
        let is_declared: Vec<_> = scenario.species.values().map(|species| species.has_attribute(name)).collect();
        let fault = |id: u64, value: f32| match column {
            Assigned::Attribute(_) if !value.is_finite() => Some("finite"),
            Assigned::Attribute(_) => (value != 0.0 && !is_declared[roll.species_of(id)?])
                .then_some("0, since its species doesn't declare it"),
            _ => (!(0.0..=LARGEST_COORDINATE).contains(&value.abs())).then_some("within ±1e15"),
        };
        let mut all = ids.iter().zip(values.chunks(width));
        match all.find_map(|(&id, own)| Some((id, own.iter().find_map(|&value| fault(id, value))?))) {
            Some((id, fault)) => Err(format!("boid {id}: its {name} must be {fault}")),
            None => Ok(place),
        }
    }

    fn upload(&mut self, column: u32, runs: &[IdRun], values: &[f32]) -> Result<(), Error> {
        let (gpu, sizes) = (&self.gpu, [size_of_val(runs) as u64, size_of_val(values) as u64]);
        let mut own = Assigner::holding(gpu, sizes, self.assigner.take());
        gpu.write(&own.id_runs, 0, runs);
        gpu.write(&own.values, 0, values);
        gpu.write(&own.assignment, 0, &[Assignment { runs: runs.len() as u32, column }]);
        let bindings = self
            .bindings
            .with("id_runs", &own.id_runs)
            .with("assigned", &own.values)
            .with("assignment", &own.assignment);
        let bound = Bound::new(gpu, &assigning_shader(self.scenario()), &bindings, own.bound.as_ref())?;
        let mut encoder = gpu.encoder("Simulation::assign");
        (own.bound.insert(bound)).dispatch_threads(
            &mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()),
            self.slot_count(),
        );
        gpu.queue().submit([encoder.finish()]);
        self.assigner = sizes.iter().all(|&size| size <= MOST_KEPT_BYTES).then_some(own);
        Ok(())
    }
}

fn runs_of(ids: &[u64], roll: &Roll) -> Result<Vec<IdRun>, Error> {
    if let Some(id) = ids.iter().find(|&&id| roll.species_of(id).is_none()) {
        return Err(Error::State(format!("no boid has the id {id}")));
    }
    let placed =
        |place: &mut usize, run: &[u64]| Some((run[0], run.len() as u64, std::mem::replace(place, *place + run.len())));
    let mut runs: Vec<_> = ids.chunk_by(|one, next| one + 1 == *next).scan(0, placed).collect();
    runs.sort_unstable();
    if let Some([_, (id, ..)]) = runs.array_windows().find(|[(first, length, _), (next, ..)]| first + length > *next) {
        return Err(Error::State(format!("the id {id} is given twice")));
    }
    let on_gpu = |(id, length, place)| IdRun { first_id: words(id), length: length as u32, first_value: place as u32 };
    Ok(runs.into_iter().map(on_gpu).collect())
}
