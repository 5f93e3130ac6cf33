//! Records a step as its provision says.

use std::mem::offset_of;

use super::{
    Submitter,
    gate::{Gate, Limits, Wanted},
    policy::{Allowance, Call, Limit, Provision},
};
use crate::{
    gpu::{WORKGROUP_SIZE, rows_of},
    simulation::{
        Error, NONE, Simulation,
        passes::{Pass, Ration, work::Counting},
        shared::Counters,
    },
    wgsl::from_shader,
};

/// A full pool.
const POOL: u32 = from_shader!("base/ration", POOL);

/// The passes that have been timed. Each has a pair of timestamps, if the adapter has those.
#[derive(Debug)]
pub(in crate::simulation) struct PassTimer {
    pub queries: Option<wgpu::QuerySet>,
    /// Each with its number of dispatches.
    pub passes: Vec<(&'static str, u32)>,
}

/// The submit that is being recorded.
pub(super) struct Submit<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    /// The most work that it does so far.
    pub filled: f64,
}

impl Simulation {
    pub(super) fn submit(&mut self, encoder: wgpu::CommandEncoder) {
        self.staging.close(&encoder);
        self.submitter.submits += 1;
        self.gpu.queue().submit([encoder.finish()]);
    }

    /// Records a step, or the rest of one that has stalled at the pass `resumed`. Full submits are sent on their way.
    pub(super) fn record_step(
        &mut self,
        submit: &mut Submit<'_>,
        provision: &Provision,
        resumed: Option<usize>,
    ) -> Result<(), Error> {
        let steps = self.begin_step(submit.encoder)?;
        let size = |((pass, _), allowance): (&(Pass, _), &Allowance)| {
            let is_idle = pass.work.counting() == Some(Counting::Ahead) && allowance.tally_period.is_none();
            let [row, rows] = rows_of(if is_idle { 0 } else { pass.workgroups(&steps).div_ceil(allowance.portions) });
            Wanted {
                workgroups: [row, rows, pass.worlds].into(),
                species: pass.following.map_or(NONE, |following| following.species),
                boids_per_workgroup: WORKGROUP_SIZE
                    * allowance.portions
                    * pass.following.map_or(1, |own| own.boids_per_thread),
                more_boids: pass.following.map_or(0, |following| following.more_boids),
                ..Wanted::default()
            }
        };
        let sizes: Vec<Wanted> = self.program.passes.iter().zip(&provision.passes).map(size).collect();
        if provision.is_gated {
            self.prepare_gate(submit.encoder, provision, &sizes)?;
        }
        let places = (resumed.unwrap_or(0)..sizes.len()).filter(|&place| sizes[place].workgroups.x > 0);
        for (index, run) in provision.arrange(places, &mut submit.filled).into_iter().enumerate() {
            if index > 0 {
                let full = std::mem::replace(submit.encoder, self.gpu.encoder("Simulation::step"));
                self.submit(full);
            }
            for &call in &run {
                let Call::Pass { place, portion } = call else { continue };
                let ration =
                    Ration { is_retry: (resumed == Some(place)).into(), ..self.ration(provision, place, portion) };
                self.program.upload_ration(&mut self.staging, submit.encoder, place, &ration);
                // A gate fills the pool for the first portion, and each later one starts a submit.
                if provision.is_rationed && portion > 0 {
                    self.counters.clear::<u32>(submit.encoder, offset_of!(Counters, rationing.drawn));
                }
            }
            self.record_calls(submit.encoder, &run, provision, &sizes);
        }
        self.population.headcounts().inspect(|own| self.world.copy_headcounts(submit.encoder, own));
        Ok(())
    }

    fn prepare_gate(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        provision: &Provision,
        sizes: &[Wanted],
    ) -> Result<(), Error> {
        let mut limits = Limits { most_living: self.most_living(), ..Limits::default() };
        for (allowance, place) in provision.passes.iter().zip(0..) {
            if let Limit::FullestCell(fullest_cell) = allowance.limit {
                (limits.fullest_cell, limits.place) = (fullest_cell, place);
            }
        }
        self.submitter.gate.take_if(|gate| gate.passes != sizes.len());
        let gate = match &mut self.submitter.gate {
            Some(gate) => gate,
            none => none.insert(Gate::new(&self.gpu, sizes.len(), self.outlook.is_some(), &self.bindings)?),
        };
        gate.upload(&mut self.staging, encoder, sizes, limits);
        Ok(())
    }

    fn ration(&self, provision: &Provision, place: usize, portion: u32) -> Ration {
        let allowance = provision.passes[place];
        let mut ration = Ration { portion, portions: allowance.portions, ..Ration::WHOLE };
        if let Limit::Candidates { free, pool } = allowance.limit {
            (ration.free, ration.price, ration.place) = (free, (f64::from(POOL) / pool) as f32, place as u32);
        }
        if let Some(period) = allowance.tally_period {
            ration.tally = self.searches().take_while(|&earlier| earlier < place).count() as u32;
            ration.tally_mask = period - 1;
        }
        ration
    }

    /// They share a compute pass, unless each is to be timed.
    fn record_calls(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        calls: &[Call],
        provision: &Provision,
        sizes: &[Wanted],
    ) {
        let (passes, Submitter { gate, timer, .. }) = (&self.program.passes, &mut self.submitter);
        let together = if timer.is_some() { 1 } else { calls.len().max(1) };
        for calls in calls.chunks(together) {
            let timestamp_writes = timer.as_mut().and_then(|timer| match calls[0] {
                Call::Pass { place, portion } => {
                    timer.time(passes[place].0.shader.name(), portion, provision.passes[place].portions)
                }
                Call::Gate | Call::SortGate => timer.time("gate", 0, 1),
            });
            let descriptor = wgpu::ComputePassDescriptor { label: Some("Simulation::step"), timestamp_writes };
            let compute = &mut encoder.begin_compute_pass(&descriptor);
            for &call in calls {
                match (gate.as_ref().filter(|_| provision.is_gated), call) {
                    (Some(gate), _) => gate.dispatch(compute, call, |place| &passes[place].1),
                    (None, Call::Pass { place, .. }) => {
                        let [row, rows, worlds] = sizes[place].workgroups.into();
                        passes[place].1.dispatch_workgroups(compute, row * rows, worlds);
                    }
                    (None, Call::Gate | Call::SortGate) => {}
                }
            }
        }
    }
}

impl PassTimer {
    /// The most passes that it has timestamps for.
    pub const MOST_PASSES: u32 = wgpu::QUERY_SET_MAX_QUERIES / 2;

    /// A pass is timed from the start of its first portion to the end of its last.
    fn time(
        &mut self,
        name: &'static str,
        portion: u32,
        portions: u32,
    ) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let (is_first, is_last) = (portion == 0, portion + 1 == portions);
        self.passes.extend(is_first.then_some((name, portions)));
        let pair = self.passes.len() as u32 - 1;
        let query_set = self.queries.as_ref().filter(|_| (is_first || is_last) && pair < Self::MOST_PASSES)?;
        Some(wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: is_first.then_some(2 * pair),
            end_of_pass_write_index: is_last.then_some(2 * pair + 1),
        })
    }
}
