//! Does a studio's jobs, each once it has its shaders and whatever it needs of the GPU.

use std::task::Context;

use super::{CameraMove, Studio, check_can_run, jobs::Job, shaders, start};
use crate::{Error, State, studio::document::Document};

impl Studio {
    /// Queues a job. It is validated first, so that most errors show at once even if it has to wait.
    pub(super) fn ask(&mut self, job: Job) -> Result<(), Error> {
        job.document().map_or(Ok(()), |document| check_can_run(self.gpu(), &document.scenario))?;
        let present = self.document();
        if let Some(next) = job.document().map(|next| next.opening).filter(|&next| next != present.opening) {
            let left = present.is_unsaved.then(|| (present.opening, self.present_document()));
            self.left_unsaved.remove(&next);
            self.left_unsaved.extend(left);
        }
        self.jobs.push(job);
        self.do_jobs(None)
    }

    /// Does the jobs that have all that they need. `waker` hears when more may have.
    pub fn do_jobs(&mut self, mut waker: Option<&mut Context<'_>>) -> Result<(), Error> {
        // Each job builds on those before.
        while let Some(job) = self.next_job(waker.as_deref_mut()).inspect_err(|_| self.jobs.clear())? {
            self.do_job(job)?;
            // Queued writes to the old buffers must be under way before those go.
            self.gpu().queue().submit([]);
            self.player.free_replaced_buffers();
        }
        Ok(())
    }

    fn next_job(&mut self, mut waker: Option<&mut Context<'_>>) -> Result<Option<Job>, Error> {
        let (simulation, display) = (self.player.simulation(), self.player.display);
        let needs = |job: &Job| {
            let scenario = job.document().map_or(simulation.scenario(), |document| &document.scenario);
            let is_inspecting = match job {
                Job::Open(..) | Job::Restart(_) => scenario.look.inspect.is_some(),
                Job::Change { .. } | Job::DropWorm(_) | Job::Paint(_) => simulation.inspected().is_some(),
                Job::Pick(_) | Job::Aim(_) => true,
            };
            shaders(simulation.gpu(), scenario, display, is_inspecting)
        };
        let first = self.jobs.first_compiled(simulation.gpu(), needs, waker.as_deref_mut())?;
        let change = if let Some(Job::Change { document, .. }) = first { Some(&document.scenario) } else { None };
        if self.player.prepare_for(change)? {
            return Ok(first.is_some().then(|| self.jobs.pop()).flatten());
        }
        waker.into_iter().for_each(|waker| self.wake_when_idle(waker));
        Ok(None)
    }

    /// Whether the flock is known to have taken all its steps. If not, `waker` hears when to ask again.
    #[cfg(target_arch = "wasm32")]
    pub fn catch_up(&mut self, waker: &Context<'_>) -> Result<bool, Error> {
        let is_sure = self.player.catch_up()?;
        if !is_sure {
            self.wake_when_idle(waker);
        }
        Ok(is_sure)
    }

    /// What has been asked of the GPU has arrived by then.
    fn wake_when_idle(&self, waker: &Context<'_>) {
        let waker = waker.waker().clone();
        self.gpu().queue().on_submitted_work_done(move || waker.wake());
    }

    fn do_job(&mut self, job: Job) -> Result<(), Error> {
        match job {
            Job::Open(document, opening) => {
                self.start(document, opening.state.as_ref())?;
                self.adopt(*opening);
            }
            Job::Restart(document) => self.start(document, None)?,
            Job::Change { document, moves_camera, newcomers_at } => {
                self.player.change(&document.scenario, newcomers_at)?;
                if moves_camera {
                    self.camera.set_view(document.scenario.camera.clone(), &document.scenario);
                }
                self.document = document;
            }
            Job::DropWorm(place) => self.player.drop_worm(place, &self.camera.frame)?,
            Job::Paint(stroke) => self.player.paint(&stroke)?,
            Job::Pick(pixel) => {
                self.player.pick(pixel, &self.camera.frame)?;
                self.owes_close_up = true;
            }
            Job::Aim(pixel) => self.player.aim_at(pixel, &self.camera.frame)?,
        }
        Ok(())
    }

    fn start(&mut self, document: Document, state: Option<&State>) -> Result<(), Error> {
        let simulation = start(self.gpu(), &document.scenario, state, self.player.display)?;
        self.camera.apply(CameraMove::JumpTo(document.scenario.camera.clone().into()), &document.scenario);
        self.player.start(simulation);
        (self.document, self.owes_close_up) = (document, false);
        Ok(())
    }
}
