//! A server with its clients, and the tools that look at what the program made.

use std::{
    io::{BufRead, Read},
    net::TcpStream,
    process::Command,
};

use serde_json::Value;
use tungstenite::{ClientRequestBuilder, HandshakeError, WebSocket};

use crate::{
    running::Running,
    support::{Folder, PATIENCE},
};

pub type Client = WebSocket<TcpStream>;

/// `murmur serve` on a free port.
pub struct Server {
    pub process: Running,
    pub address: String,
}

impl Server {
    pub fn start(folder: &Folder, arguments: &str) -> Self {
        let mut process = Running::start(&mut folder.command(&format!("serve {arguments} --port 0")));
        let lines = process.messages.by_ref().lines();
        let address = lines
            .map(Result::unwrap)
            .find_map(|line| Some(line.split_once("http://")?.1.split_once('/')?.0.to_owned()));
        Self { process, address: address.expect("the server named no address") }
    }

    pub fn tcp(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    pub fn connect(&self, path: &str) -> Client {
        self.try_connect(&format!("ws://{}{path}", self.address), None).unwrap()
    }

    /// Asks this server for `url`, whatever host that names. The error is the status of a refusal.
    pub fn try_connect(&self, url: &str, origin: Option<&str>) -> Result<Client, u16> {
        let request = ClientRequestBuilder::new(url.parse().unwrap());
        let request = origin.into_iter().fold(request, |request, origin| request.with_header("Origin", origin));
        match tungstenite::client(request, self.tcp()) {
            Ok((client, _)) => Ok(client),
            Err(HandshakeError::Failure(tungstenite::Error::Http(response))) => Err(response.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }
}

pub fn next_json(client: &mut Client) -> Value {
    serde_json::from_str(client.read().unwrap().to_text().unwrap()).unwrap()
}

/// The status and the words of the compact stream's next frame.
pub fn next_frame(client: &mut Client) -> (Value, Vec<u16>) {
    let frame = (next_json(client), bytemuck::pod_collect_to_vec(&client.read().unwrap().into_data()));
    client.send("next".into()).unwrap();
    frame
}

pub fn kind(message: &Value) -> &str {
    message["event"]["event_type"].as_str().unwrap()
}

pub fn number(message: &Value, field: &str) -> u64 {
    message["event"]["event_contents"][field].as_u64().unwrap()
}

/// The rows of a state file, with 0 for the species.
pub fn rows(state: &str) -> Vec<Vec<f32>> {
    state.lines().skip(1).map(|row| row.split(',').map(|cell| cell.parse().unwrap_or(0.0)).collect()).collect()
}

fn output_of(folder: &Folder, line: &str) -> Vec<u8> {
    let mut words = line.split_whitespace();
    let output = Command::new(words.next().unwrap()).args(words).current_dir(folder.path("")).output();
    let output = output.expect("the tests need ffmpeg: use scripts/test");
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// What ffprobe says of these entries, such as `stream=width,height`, with commas between.
pub fn probe(folder: &Folder, name: &str, entries: &str) -> String {
    let line = format!("ffprobe -v error -count_frames -show_entries {entries} -of csv=p=0 {name}");
    String::from_utf8(output_of(folder, &line)).unwrap().trim().to_owned()
}

/// The RGBA bytes of all frames. `input` is ffmpeg's, such as `-i a.gif`.
pub fn decode(folder: &Folder, input: &str) -> Vec<u8> {
    output_of(folder, &format!("ffmpeg -v error {input} -fps_mode passthrough -f rawvideo -pix_fmt rgba -"))
}
