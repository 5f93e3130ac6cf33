//! One device for each adapter in a process, so that its simulations share their pipelines.

use std::{
    collections::BTreeMap,
    process,
    sync::{Mutex, OnceLock, PoisonError},
};

use murmuration::{
    Gpu,
    session::{Result, SessionError},
};

/// By the name that it was asked for.
static OPEN: Mutex<BTreeMap<String, Gpu>> = Mutex::new(BTreeMap::new());

/// One that has failed is replaced.
pub fn shared(adapter: Option<&str>) -> Result<Gpu> {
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
pub fn check_process() -> Result<()> {
    static OWNER: OnceLock<u32> = OnceLock::new();
    let advice = "this process was forked from one that had used the GPU; start workers with \
                  multiprocessing.get_context(\"spawn\"), or use sweep()";
    if *OWNER.get_or_init(process::id) == process::id() { Ok(()) } else { Err(SessionError::Failed(advice.into())) }
}
