//! `murmur serve`

use std::{
    io::ErrorKind,
    net::{Ipv4Addr, SocketAddr, TcpListener, ToSocketAddrs},
};

use anyhow::{Result, anyhow};

use super::{signals, start::StartArgs};
use crate::{
    Simulation, Warning, WarningKind,
    output::WarningLog,
    packed::Header,
    scenario::parse_count,
    session::{bad_input, parse::amount},
    stream::{Access, Broadcast, Origin, Server},
};

const EXAMPLES: &str = "Examples:
  murmur serve worms                        then open http://localhost:8765
  murmur serve reef --host 0.0.0.0          for other machines too
  murmur serve worms --allow-origin null    for a page of your own, opened from disk";

/// Runs with no window, and serves a live page and a websocket
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Serve {
    #[command(flatten)]
    start: StartArgs,
    /// The port to listen on; 0 takes any that is free
    #[arg(long, default_value_t = 8765)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets in other machines
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    host: String,
    /// Lets pages of another site connect, such as https://example.org, or null for files. It can be repeated
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<Origin>,
    /// The event stream carries BoidMoved and WormEaten for the first N boids
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = amount::<u16>(0..=10_000))]
    follow: u16,
    /// The most boids that the page is sent; a larger flock is sampled by id
    #[arg(long, value_name = "N", default_value = "1M", value_parser = parse_count)]
    show: u32,
    /// The most websockets that may be open at once
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = amount::<u16>(1..=512))]
    max_clients: u16,
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let start = self.start.options().open()?;
        let listener = self.listen()?;
        let address = listener.local_addr()?;
        let mut warnings = WarningLog::default();
        let mut simulation = start.simulation_by(Simulation::live, &self.start.gpu()?, u64::MAX, &mut warnings)?;
        drop(start);
        let header = Header::new(
            simulation.scenario(),
            self.start.options().name(),
            [self.show.into(), self.show.into(), Header::FIELD_CELLS],
        );
        if let Some(sampling) = header.sampling() {
            warnings.add(Warning::new(WarningKind::Sampled, "--show", format!("the page shows {sampling}")));
        }
        let broadcast = Broadcast::new(&mut simulation, header, self.follow.into())?;

        signals::catch()?;
        let access = Access { host: self.host, origins: self.allow_origin, most_clients: self.max_clients };
        let server = Server::start(listener, access, broadcast.hub())?;
        log::info!("serving {} on {}", url(address), simulation.gpu().description());
        if !address.ip().is_loopback() {
            log::warn!("anyone who can reach port {} of this machine can watch", address.port());
        }
        log::info!("the run starts with the first client; Ctrl-C ends it");

        broadcast.run(&mut simulation, signals::is_stopping)?;
        drop(server);
        log::info!("stopped at step {}", simulation.step_count());
        Ok(warnings.ask(&simulation)?)
    }

    fn listen(&self) -> Result<TcpListener> {
        let (host, port) = (self.host.as_str(), self.port);
        let addresses = (host, port).to_socket_addrs().map_err(|error| bad_input(format!("--host {host}: {error}")))?;
        TcpListener::bind(addresses.as_slice()).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => anyhow!("port {port} is taken; stop what uses it, or choose another with --port"),
            ErrorKind::AddrNotAvailable => bad_input(format!("--host {host} is not an address of this machine")).into(),
            _ => anyhow!("can't listen on port {port} of {host}: {error}"),
        })
    }
}

/// An address that a browser on this machine can open.
fn url(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{address}/")
}
