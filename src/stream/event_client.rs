//! A client of the event stream, which speaks the messages of Hades.

use std::sync::atomic::Ordering;

use anyhow::Result;
use axum::extract::ws::Message;

use super::{hub::Hub, socket::Socket};

pub(super) async fn serve(socket: &mut Socket, hub: &Hub) -> Result<()> {
    let mut backlog = hub.backlog.subscribe();
    let mut news = backlog.borrow().greeting();
    // Only now, so that the first client hears the run from its start.
    hub.has_audience.store(true, Ordering::Relaxed);
    loop {
        let heard = news.heard();
        for happening in news.happenings() {
            for message in happening.messages() {
                socket.queue(Message::text(message?)).await?;
            }
        }
        socket.flush().await?;
        news = loop {
            tokio::select! {
                biased;
                // What the client says means nothing here, but reading answers its pings and notices its leaving.
                said = socket.receive() => drop(said?),
                fresh = backlog.wait_for(|backlog| backlog.has_news(heard)) => break fresh?.news(heard),
            }
        };
    }
}
