//! All that the simulation's thread and the clients share.

use std::sync::atomic::AtomicBool;

use axum::{body::Bytes, extract::ws::Utf8Bytes};
use tokio::sync::watch;

use super::backlog::Backlog;

pub(crate) struct Hub {
    /// Whether a client has come yet.
    pub(super) has_audience: AtomicBool,
    pub(super) backlog: watch::Sender<Backlog>,
    /// The header, as JSON.
    pub(super) header: Utf8Bytes,
    /// A client subscribes only while it waits for a frame, so none is made for nobody.
    pub(super) frames: watch::Sender<LiveFrame>,
}

/// One step of the whole flock. Clients share its bytes.
#[derive(Clone, Default)]
pub(super) struct LiveFrame {
    /// The step and the true counts, as JSON.
    pub status: Utf8Bytes,
    pub packed: Bytes,
}
