//! Keeps an exact run from hanging in a rule of one's own.
//!
//! One boid's calls of `see` run on one thread, however a step is split. So a boid with too many candidates samples
//! them. That is not the step which was asked for, so it is taken back, and the run ends with all before it whole.

use super::rule_at_risk;
use crate::simulation::{Error, Simulation};

impl Simulation {
    pub(super) fn step_on_trial(&mut self) -> Result<(), Error> {
        let mut encoder = self.gpu.encoder("Simulation::back_up");
        self.make_room(&mut encoder)?;
        if self.submitter.backups.is_empty() {
            let with_copy = |own: &wgpu::Buffer| [own.clone(), self.gpu.storage("Submitter::backups", own.size())];
            self.submitter.backups = self.bindings.storage_buffers().map(with_copy).collect();
        }
        for [own, copy] in &self.submitter.backups {
            encoder.copy_buffer_to_buffer(own, 0, copy, 0, own.size());
        }
        self.submit(encoder);
        let mark = self.mark();
        self.queue_batches(1)?;

        let counters = self.read_counters().wait()?;
        let mut sampled = self.scenarios.iter().zip(counters).filter(|(_, counters)| counters.sampled > 0);
        let Some((scenario, (species, most))) = sampled.find_map(|(own, _)| Some((own, rule_at_risk(own)?))) else {
            return Ok(());
        };
        let error = Error::TooCrowded {
            rule: scenario.species_key(species).child("custom").to_string(),
            step: mark.step,
            most,
        };
        self.finish_steps()?;
        let mut encoder = self.gpu.encoder("Simulation::take_back");
        for [own, copy] in &self.submitter.backups {
            encoder.copy_buffer_to_buffer(copy, 0, own, 0, own.size());
        }
        self.submit(encoder);
        self.rewind(mark);
        Err(error)
    }
}
