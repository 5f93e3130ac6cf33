//! A flock in a few bytes a boid, and the web pages that draw it without a GPU.
//!
//! A [`Header`] describes the start. A packed frame then holds one step: a record for each boid that is shown,
//! packed on the GPU and always in the same order, the worms, and what has changed in the scene. The live page and the replay share both.

mod blocks;
mod chosen;
mod fields;
mod follower;
mod header;
mod models;
mod packer;
mod page;
mod scene;
mod seating;
mod tones;
mod worms;

pub(crate) use follower::{Followed, Follower};
pub(crate) use header::Header;
pub(crate) use packer::{AskedFrame, PackedFrame, Packer};
pub(crate) use page::Page;
pub(crate) use worms::WormsOut;
