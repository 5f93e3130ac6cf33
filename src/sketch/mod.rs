//! A flock in a few bytes a boid, and the web pages that draw it without a GPU.
//!
//! A [`Stage`] says once what never changes. A sketch then holds one step: a record for each boid that is
//! shown, packed on the GPU and always in the same order, and the worms. The live page and the replay share both.

mod chosen;
mod follower;
mod page;
mod sketcher;
mod stage;
mod worms;

pub(crate) use follower::{Followed, Follower};
pub(crate) use page::Page;
pub(crate) use sketcher::Sketcher;
pub(crate) use stage::Stage;
pub(crate) use worms::WormsOut;
