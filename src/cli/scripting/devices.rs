//! One device for each adapter in a process, so that its simulations share their pipelines.

use std::{
    collections::BTreeMap,
    process,
    sync::{Mutex, OnceLock, PoisonError},
};

use anyhow::{Result, ensure};

use crate::Gpu;

/// By the name that it was asked for.
static OPEN: Mutex<BTreeMap<String, Gpu>> = Mutex::new(BTreeMap::new());

/// One that has failed is replaced.
pub(super) fn shared(adapter: Option<&str>) -> Result<Gpu> {
    check_process()?;
    let (mut open, name) = (OPEN.lock().unwrap_or_else(PoisonError::into_inner), adapter.unwrap_or_default());
    if let Some(gpu) = open.get(name).filter(|gpu| gpu.check().is_ok()) {
        return Ok(gpu.clone());
    }
    let gpu = Gpu::named(adapter)?;
    open.insert(name.to_owned(), gpu.clone());
    Ok(gpu)
}

/// A driver's threads don't survive a fork, so a child that used its parent's would hang.
pub(super) fn check_process() -> Result<()> {
    static OWNER: OnceLock<u32> = OnceLock::new();
    ensure!(
        *OWNER.get_or_init(process::id) == process::id(),
        "this process was forked from one that had used the GPU; start workers with \
         multiprocessing.get_context(\"spawn\"), or use sweep()"
    );
    Ok(())
}
