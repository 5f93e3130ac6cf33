//! All integration tests are one binary, since each more would link wgpu again.
#![allow(clippy::unwrap_used, reason = "in a test, a panic is the report")]

mod back_ends;
mod cameras;
mod commands;
mod custom;
mod dice;
mod engine;
mod formats;
mod hosting;
mod imports;
mod instrument;
mod lens;
mod light;
mod limits;
mod live;
mod living_presets;
mod mangled;
mod outdoors;
mod pictures;
mod presets;
mod rome;
mod running;
mod scenarios;
mod scenery;
mod shaders;
mod support;
mod tables;
mod warnings;
mod watch;
#[cfg(target_os = "linux")]
mod window;
