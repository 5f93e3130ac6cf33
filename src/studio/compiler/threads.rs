//! Compiles shaders on other threads, which stop once nobody waits for them.

use std::{
    sync::{Mutex, PoisonError},
    thread::{self, JoinHandle},
};

use futures_channel::oneshot::Sender;

use crate::{
    cores,
    gpu::{Gpu, GpuError, Shader},
};

static RUNNING: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

pub(super) fn compile(gpu: Gpu, shaders: Vec<Shader>, sender: Sender<Result<(), GpuError>>) {
    let work = move || {
        let unless_abandoned = |shader| if sender.is_canceled() { Ok(()) } else { gpu.compile_all([shader]) };
        let outcome = cores::map(shaders, unless_abandoned).into_iter().collect();
        drop(sender.send(outcome));
    };
    let mut running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
    running.retain(|thread| !thread.is_finished());
    running.push(thread::spawn(work));
}

/// Call it before exiting, which would unload a driver that is still at work.
pub(crate) fn wait_for_all() {
    let running = std::mem::take(&mut *RUNNING.lock().unwrap_or_else(PoisonError::into_inner));
    running.into_iter().for_each(|thread| drop(thread.join()));
}

#[test]
fn an_abandoned_compilation_ends_without_its_shaders() {
    let (gpu, scenario) = (Gpu::new().unwrap(), crate::Scenario::preset("vicsek").unwrap());
    let shaders = gpu.uncompiled(crate::Simulation::shaders(&scenario, gpu.kernels, true));
    compile(gpu.clone(), shaders.clone(), futures_channel::oneshot::channel().0);
    wait_for_all();
    assert!(!shaders.is_empty() && gpu.uncompiled(shaders.clone()).len() == shaders.len());
}
