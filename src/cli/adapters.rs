//! `murmur adapters`

use std::io::{self, Write};

use anyhow::Result;
use indicatif::HumanCount;

use crate::{Gpu, GpuError, max_boids};

pub(super) fn run() -> Result<()> {
    let adapters = pollster::block_on(Gpu::adapters(&Gpu::instance()));
    anyhow::ensure!(!adapters.is_empty(), GpuError::NoAdapter);
    for adapter in adapters {
        let most = HumanCount(max_boids(&adapter.limits()).into());
        let name = Gpu::describe(&adapter.get_info());
        writeln!(io::stdout(), "{name}\n  up to {most} boids, if its memory holds about 100 bytes for each")?;
    }
    Ok(())
}
