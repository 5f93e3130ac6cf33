//! Queued changes to a studio's player. A job that needs new shaders waits for them while the flock keeps running.

use std::{
    collections::VecDeque,
    pin::Pin,
    task::{Context, Poll},
};

use glam::{Vec2, Vec3};

use super::compiler::{Compilation, compile};
use crate::{
    Gpu, GpuError,
    gpu::Shader,
    simulation::Stroke,
    studio::{Opening, document::Document},
};

#[derive(Debug)]
pub(super) enum Job {
    Open(Document, Box<Opening>),
    /// From the seed.
    Restart(Document),
    /// With the same flock.
    Change {
        document: Document,
        /// Otherwise the view stays wherever it has got to.
        moves_camera: bool,
        /// Where new boids go, if not to their usual start.
        newcomers_at: Option<Vec3>,
    },
    DropWorm(Vec3),
    Paint(Stroke),
    /// Inspects the boid that is drawn at this pixel.
    Pick(Vec2),
    Aim(Vec2),
}

impl Job {
    pub fn document(&self) -> Option<&Document> {
        match self {
            Self::Open(document, _) | Self::Restart(document) | Self::Change { document, .. } => Some(document),
            Self::DropWorm(_) | Self::Paint(_) | Self::Pick(_) | Self::Aim(_) => None,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Jobs {
    waiting: VecDeque<Job>,
    /// The shaders that the first job needed when it was started, and their compilation.
    compilation: Option<(Vec<Shader>, Compilation)>,
}

impl Jobs {
    /// Of a dragged slider's changes, only the latest is kept.
    pub fn push(&mut self, mut job: Job) {
        if let Job::Change { moves_camera, newcomers_at: None, .. } = &mut job
            && let Some(Job::Change { moves_camera: earlier, newcomers_at: None, .. }) = self.waiting.back()
        {
            *moves_camera |= earlier;
            self.waiting.pop_back();
        }
        self.waiting.push_back(job);
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// The document that they lead to.
    pub fn document(&self) -> Option<&Document> {
        self.waiting.iter().rev().find_map(Job::document)
    }

    pub fn document_mut(&mut self) -> Option<&mut Document> {
        self.waiting.iter_mut().rev().find_map(|job| match job {
            Job::Open(document, _) | Job::Restart(document) | Job::Change { document, .. } => Some(document),
            _ => None,
        })
    }

    pub fn pop(&mut self) -> Option<Job> {
        self.waiting.pop_front()
    }

    pub fn clear(&mut self) {
        self.waiting.clear();
    }

    /// The first job, if the shaders that it `needs` are compiled. `waker` is woken when they are.
    pub fn first_compiled(
        &mut self,
        gpu: &Gpu,
        needs: impl Fn(&Job) -> Vec<Shader>,
        mut waker: Option<&mut Context<'_>>,
    ) -> Result<Option<&Job>, GpuError> {
        while let Some(first) = self.waiting.front() {
            let missing = gpu.uncompiled(needs(first));
            if missing.is_empty() {
                self.compilation = None;
                return Ok(self.waiting.front());
            }
            let is_new = self.compilation.is_none();
            let (shaders, compilation) =
                self.compilation.get_or_insert_with(|| (missing.clone(), compile(gpu, missing.clone())));
            let outcome = match &mut waker {
                Some(waker) => Pin::new(compilation).poll(waker),
                // So a job that needs shaders always waits for a later frame, however fast the compiler is.
                None if is_new => Poll::Pending,
                None => compilation.try_recv().transpose().map_or(Poll::Pending, Poll::Ready),
            };
            let Poll::Ready(outcome) = outcome else { break };
            // A wrong rule may have been replaced by a right one while it compiled.
            let is_still_needed = missing.iter().all(|shader| shaders.contains(shader));
            self.compilation = None;
            if is_still_needed {
                outcome.map_err(GpuError::device).flatten()?;
            }
        }
        Ok(None)
    }
}
