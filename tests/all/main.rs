//! All integration tests are one binary, since each more would link wgpu again.
#![allow(clippy::unwrap_used, reason = "in a test, a panic is the report")]

mod attributes;
mod back_ends;
mod cases;
mod chance;
mod commands;
mod custom;
mod dice;
mod edges;
mod ensembles;
mod feeding;
mod flight;
mod formats;
mod goals;
mod golden;
mod grid;
mod instrument;
mod light;
mod limits;
mod live;
mod mangled;
mod obstacles;
mod pictures;
mod presets;
mod properties;
mod rome;
mod rules;
mod running;
mod scenarios;
mod scenery;
mod shaders;
mod support;
mod tables;
mod timeline;
mod variation;
mod warnings;
mod watch;
#[cfg(target_os = "linux")]
mod window;
