//! A websocket to one client, with limits on what it may send and on how long it may hold its place.

use std::time::Duration;

use anyhow::{Context, Result};
use axum::{
    body::Bytes,
    extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code},
    response::Response,
};
use futures_util::SinkExt;
use tokio::time::timeout;

const LONGEST_MESSAGE: usize = 1024;
/// A client that takes no data for this long loses its place. A silent one is pinged as often.
const PATIENCE: Duration = Duration::from_secs(120);

pub(super) struct Socket(WebSocket);

impl Socket {
    /// The answer that opens one. `talk` then gets it.
    pub fn accept<Talk: Future<Output = ()> + Send + 'static>(
        upgrade: WebSocketUpgrade,
        talk: impl FnOnce(Self) -> Talk + Send + 'static,
    ) -> Response {
        let limited = upgrade.max_message_size(LONGEST_MESSAGE).max_frame_size(LONGEST_MESSAGE).read_buffer_size(4096);
        limited.on_upgrade(|socket| talk(Self(socket)))
    }

    pub async fn queue(&mut self, message: Message) -> Result<()> {
        // Gives other clients a turn now and then, also while this one's data keeps flowing.
        tokio::task::consume_budget().await;
        Ok(timeout(PATIENCE, self.0.feed(message)).await??)
    }

    pub async fn flush(&mut self) -> Result<()> {
        Ok(timeout(PATIENCE, self.0.flush()).await??)
    }

    /// The client's next message. It fails once the client has left or has broken the protocol.
    pub async fn receive(&mut self) -> Result<Message> {
        loop {
            match timeout(PATIENCE, self.0.recv()).await {
                Ok(message) => return Ok(message.context("the client has left")??),
                // Only sending shows that a machine has vanished.
                Err(_) => timeout(PATIENCE, self.0.send(Message::Ping(Bytes::new()))).await??,
            }
        }
    }

    /// Returns once the client has answered. A socket that is closed with a message unread, such as a page's
    /// request for a frame, is reset, and the client then loses the goodbye.
    pub async fn say_goodbye(mut self) {
        let goodbye = CloseFrame { code: close_code::AWAY, reason: "the run has ended".into() };
        if self.0.send(Message::Close(Some(goodbye))).await.is_ok() {
            while let Some(Ok(_)) = self.0.recv().await {}
        }
    }
}
