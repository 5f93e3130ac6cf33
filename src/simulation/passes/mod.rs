//! What a stage's passes are made of. All but `program`, which binds them to buffers, is plain data.

mod build;
mod cells;
mod layout;
mod parameters;
mod pass;
mod program;
mod room;
pub(super) mod work;

pub(super) use {
    build::{Build, live_budget},
    cells::{MOST_CELLS_PER_AXIS, first_radius, searches, world_size},
    layout::{
        Capacity, Grid, Layout, MOST_SEGMENTS, RUNGS, WorldLayout, most_grids, rung_for, tree_leaves, tree_words,
    },
    parameters::Parameters,
    pass::{Extent, Part, Pass, Ration},
    program::Program,
    room::{Growth, Room, share_out},
};
