//! A client of the compact stream. It asks for each frame, so none waits in a buffer and goes stale.

use std::sync::atomic::Ordering;

use anyhow::Result;
use axum::extract::ws::Message;

use super::{hub::Hub, socket::Socket};

pub(super) async fn serve(socket: &mut Socket, hub: &Hub) -> Result<()> {
    socket.queue(Message::Text(hub.header.clone())).await?;
    socket.flush().await?;
    hub.has_audience.store(true, Ordering::Relaxed);
    loop {
        let mut frames = hub.frames.subscribe();
        frames.changed().await?;
        let frame = frames.borrow().clone();
        drop(frames);

        socket.queue(Message::Text(frame.status)).await?;
        socket.queue(Message::Binary(frame.packed)).await?;
        socket.flush().await?;
        while socket.receive().await? != Message::text("next") {}
    }
}
