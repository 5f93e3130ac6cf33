//! All integration tests are one binary, since each more would link wgpu again.
#![allow(clippy::unwrap_used, reason = "in a test, a panic is the report")]

mod cases;
mod instrument;
mod reference;
mod support;
