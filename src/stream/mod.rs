//! The live server: a page and two kinds of websocket on one port.
//!
//! The simulation's thread publishes to a [`hub::Hub`] and never waits for anyone. On a second thread each
//! client reads the hub at its own pace and has no queue, so a slow one costs nothing but its own frames.

mod access;
mod backlog;
mod broadcast;
mod event_client;
mod flock_client;
mod hub;
mod message;
mod server;
mod site;
mod socket;

pub(crate) use access::{Access, Origin};
pub(crate) use broadcast::Broadcast;
pub(crate) use server::Server;
