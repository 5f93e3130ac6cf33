//! All integration tests are one binary, since each more would link wgpu again.
#![allow(clippy::unwrap_used, reason = "in a test, a panic is the report")]

mod cases;
mod chance;
mod feeding;
mod grid;
mod live;
mod obstacles;
mod properties;
mod reference;
mod rules;
mod support;
