//! A flock in a few bytes a boid, and the web pages that draw it without a GPU.
//!
//! A [`Header`] says once what never changes. A packed frame then holds one step: a record for each boid that is
//! shown, packed on the GPU and always in the same order, and the worms. The live page and the replay share both.

mod blocks;
mod chosen;
mod follower;
mod header;
mod packer;
mod page;
mod tones;
mod worms;

pub(crate) use follower::{Followed, Follower};
pub(crate) use header::Header;
pub(crate) use packer::Packer;
pub(crate) use page::Page;
pub(crate) use worms::WormsOut;
