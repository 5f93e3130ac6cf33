//! The tables of a scenario, as plain data. A species and its rules are in `rules`.

mod attributes;
mod camera;
mod control;
mod edges;
mod field;
mod lesson;
mod look;
mod obstacle;
mod parameter;
mod shelf;
mod start;
mod timeline;
mod variation;
mod world;

pub use self::{
    attributes::*, camera::*, control::*, edges::*, field::*, lesson::*, look::*, obstacle::*, parameter::*, shelf::*,
    start::*, timeline::*, variation::*, world::*,
};
