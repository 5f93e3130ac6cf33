//! A websocket to one client, with limits on what it may send and on how long it may hold its place.

use std::time::Duration;

use anyhow::{Context, Result};
use futures_util::{SinkExt, StreamExt};
use tokio::{net::TcpStream, time::timeout};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Bytes, Message,
        protocol::{CloseFrame, Role, WebSocketConfig, frame::coding::CloseCode},
    },
};

const LONGEST_MESSAGE: usize = 1024;
/// A client that takes no data for this long loses its place. A silent one is pinged as often.
const PATIENCE: Duration = Duration::from_secs(120);

pub(super) struct Socket(WebSocketStream<TcpStream>);

impl Socket {
    /// `unread` came after the request that opened it.
    pub async fn new(stream: TcpStream, unread: Vec<u8>) -> Self {
        let limit = Some(LONGEST_MESSAGE);
        let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit).read_buffer_size(4096);
        Self(WebSocketStream::from_partially_read(stream, unread, Role::Server, Some(config)).await)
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
            match timeout(PATIENCE, self.0.next()).await {
                Ok(message) => return Ok(message.context("the client has left")??),
                // Only sending shows that a machine has vanished.
                Err(_) => timeout(PATIENCE, self.0.send(Message::Ping(Bytes::new()))).await??,
            }
        }
    }

    /// A client that is not listening misses it.
    pub async fn say_goodbye(mut self) {
        let _ = self.0.close(Some(CloseFrame { code: CloseCode::Away, reason: "the run has ended".into() })).await;
    }
}
