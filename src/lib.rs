//! A flocking simulator that runs on the GPU.
//!
//! ```
//! use murmuration::{Gpu, Scenario, Simulation};
//!
//! let scenario = Scenario::preset("meadow")?.scaled_to(2_000);
//! let mut simulation = Simulation::new(&Gpu::new()?, &scenario)?;
//! simulation.run(10)?;
//! assert_eq!(simulation.read_state().wait()?.step, 10);
//! # Ok::<(), murmuration::Error>(())
//! ```

// The engine doesn't know who calls it, so a build that leaves out a front end leaves some of it unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

pub mod measures;
#[cfg(not(target_arch = "wasm32"))]
pub mod output;
pub mod render;
pub mod scenario;
#[doc(hidden)]
pub mod session;
pub mod state;

mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cores;
mod digits;
mod geometry;
mod gpu;
mod options;
#[cfg(not(target_arch = "wasm32"))]
mod packed;
#[cfg(all(target_arch = "wasm32", any(viewer, page_engine)))]
mod page;
mod reference;
mod simulation;
#[cfg(feature = "cli")]
mod stream;
#[cfg(any(viewer, page_engine))]
mod studio;
mod text;
#[cfg(viewer)]
mod viewer;
mod warning;
mod wgsl;

/// For this project's own tests and benchmarks. It is no part of the library's interface.
#[doc(hidden)]
pub mod internals {
    pub use crate::{
        gpu::{Bindings, Constants, Dispatch, Module, Scan, Shader},
        reference::{Expected, Steering, Twin, keyed, offset, own_random, step_boid, step_boid_with, vector},
        wgsl::Flag,
    };
}

pub use {glam, wgpu};

pub use gpu::{Gpu, GpuError, Readback, ShaderError};
pub use scenario::Scenario;
pub use simulation::{
    Assigned, AttributeMetrics, Error, FlockBuffers, FlockView, Forces, Inspection, Metrics, Push, Simulation, Status,
    max_boids,
};
#[cfg(not(target_arch = "wasm32"))]
pub use simulation::{PassTime, Profile, Sampling, Spacing, Summary};
pub use state::State;
pub use warning::{Warning, WarningKind};
