//! The shapes that a scenario's settings and files stand for: its obstacles as solids, and its species as models.

mod creature;
mod ground;
mod obstacle_tree;
mod solid;

pub(crate) use self::{obstacle_tree::*, solid::*};
