//! Tests of the step itself. `scripts/test` runs these under Vulkan's validation layer, and in both shapes of the kernels.

mod attributes;
mod cases;
mod chance;
mod edges;
mod ensembles;
mod feeding;
mod fields;
pub mod flight;
mod goals;
mod golden;
mod grid;
mod obstacles;
mod perching;
pub mod properties;
mod rules;
mod solid;
mod timeline;
mod turnover;
mod twins;
mod variation;
