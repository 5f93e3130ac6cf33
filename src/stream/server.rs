//! Accepts connections, and answers each with the page, a websocket or a refusal.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::Result;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::{OwnedSemaphorePermit, Semaphore, watch},
    time::{sleep, timeout},
};
use tokio_tungstenite::tungstenite::{
    handshake::{
        machine::TryParse,
        server::{Request, Response, create_response, write_response},
    },
    http::{HeaderName, StatusCode, header},
};

use super::{Access, event_client, flock_client, hub::Hub, socket::Socket};
use crate::packed::Page;

/// Browsers send the cookies of every other server on localhost, which can be many.
const LONGEST_REQUEST: usize = 32 << 10;
/// Connections that are not websockets: how many there may be, and how long each may take to ask and to listen.
const MOST_VISITORS: usize = 256;
const VISIT_TIME: Duration = Duration::from_secs(10);
const GOODBYE_TIME: Duration = Duration::from_millis(500);
/// A refused page may try again for ever.
const LOGGED_REFUSALS: u64 = 10;

const EVENTS_PATH: &str = "/";
const FLOCK_PATH: &str = "/flock/v1";

/// Serves on a thread of its own. Dropping it says goodbye to the clients.
pub(crate) struct Server {
    site: Arc<Site>,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    pub fn start(listener: std::net::TcpListener, access: Access, hub: Arc<Hub>) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        listener.set_nonblocking(true)?;
        let listener = runtime.block_on(async { TcpListener::from_std(listener) })?;
        let places = Semaphore::new(access.most_clients.into());
        let site = Arc::new(Site {
            page: Page::LIVE.html(),
            access,
            hub,
            places,
            refusals: AtomicU64::new(0),
            is_closing: watch::Sender::new(false),
        });
        let serving = site.clone().serve(listener);
        Ok(Self { site, thread: Some(thread::spawn(move || runtime.block_on(serving))) })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.site.is_closing.send_replace(true);
        drop(self.thread.take().map(JoinHandle::join));
    }
}

struct Site {
    page: String,
    access: Access,
    hub: Arc<Hub>,
    /// A permit for each websocket.
    places: Semaphore,
    refusals: AtomicU64,
    is_closing: watch::Sender<bool>,
}

impl Site {
    async fn serve(self: Arc<Self>, listener: TcpListener) {
        let visitors = Arc::new(Semaphore::new(MOST_VISITORS));
        let accepting = async {
            while let Ok(visit) = visitors.clone().acquire_owned().await {
                match listener.accept().await {
                    // Whatever goes wrong with one connection just ends it.
                    Ok((stream, _)) => drop(tokio::spawn(self.clone().answer(stream, visit))),
                    // Out of file handles, most likely, until someone leaves.
                    Err(_) => sleep(Duration::from_millis(100)).await,
                }
            }
        };
        tokio::select! { () = accepting => {}, () = self.closing() => {} }
        drop(timeout(GOODBYE_TIME, self.places.acquire_many(self.access.most_clients.into())).await);
    }

    async fn closing(&self) {
        drop(self.is_closing.subscribe().wait_for(|&is_closing| is_closing).await);
    }

    async fn answer(self: Arc<Self>, mut stream: TcpStream, visit: OwnedSemaphorePermit) -> Result<()> {
        stream.set_nodelay(true)?;
        let (request, unread) = match timeout(VISIT_TIME, read_request(&mut stream)).await?? {
            Ok(parts) => parts,
            Err(status) => return refuse(stream, status, "expected a short GET request").await,
        };
        let path = request.uri().path();
        let upgrade = match (create_response(&request), path) {
            (Ok(upgrade), EVENTS_PATH | FLOCK_PATH) => upgrade,
            (Err(_), "/") => return respond(stream, StatusCode::OK, "text/html", &self.page).await,
            _ => {
                let reason = format!("the page is at /, and the websockets are at {EVENTS_PATH} and {FLOCK_PATH}");
                return refuse(stream, StatusCode::NOT_FOUND, &reason).await;
            }
        };
        let text_of = |name: HeaderName| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        let host = text_of(header::HOST).unwrap_or_default();
        if let Some(origin) = text_of(header::ORIGIN).filter(|origin| !self.access.admits(origin, host)) {
            let reason = format!("refused a page of `{origin:.100}`; --allow-origin would let it in");
            if self.refusals.fetch_add(1, Ordering::Relaxed) < LOGGED_REFUSALS {
                log::warn!("{reason}");
            }
            return refuse(stream, StatusCode::FORBIDDEN, &reason).await;
        }
        let Ok(_place) = self.places.try_acquire() else {
            let reason = format!("the limit of --max-clients {} is reached", self.access.most_clients);
            return refuse(stream, StatusCode::SERVICE_UNAVAILABLE, &reason).await;
        };
        drop(visit);

        stream.write_all(&head(&upgrade)?).await?;
        let mut socket = Socket::new(stream, unread).await;
        let serving = async {
            match path {
                FLOCK_PATH => flock_client::serve(&mut socket, &self.hub).await,
                _ => event_client::serve(&mut socket, &self.hub).await,
            }
        };
        tokio::select! {
            left = serving => return left,
            () = self.closing() => socket.say_goodbye().await,
        }
        Ok(())
    }
}

/// The request and the bytes after it, or the status that refuses it.
async fn read_request(stream: &mut TcpStream) -> io::Result<Result<(Request, Vec<u8>), StatusCode>> {
    let mut bytes = Vec::with_capacity(LONGEST_REQUEST);
    while bytes.len() < LONGEST_REQUEST {
        if stream.read_buf(&mut bytes).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        match Request::try_parse(&bytes) {
            Ok(Some((length, request))) => return Ok(Ok((request, bytes.split_off(length)))),
            Ok(None) => {}
            Err(_) => return Ok(Err(StatusCode::BAD_REQUEST)),
        }
    }
    Ok(Err(StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE))
}

async fn refuse(stream: TcpStream, status: StatusCode, reason: &str) -> Result<()> {
    respond(stream, status, "text/plain", &format!("{reason}\n")).await
}

async fn respond(mut stream: TcpStream, status: StatusCode, media_type: &str, body: &str) -> Result<()> {
    let response = Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, format!("{media_type}; charset=utf-8"))
        .header(header::CONTENT_LENGTH, body.len())
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::CACHE_CONTROL, "no-cache")
        .header(header::CONNECTION, "close")
        .body(())?;
    let bytes = [&head(&response)?, body.as_bytes()].concat();
    Ok(timeout(VISIT_TIME, stream.write_all(&bytes)).await??)
}

fn head(response: &Response) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write_response(&mut bytes, response)?;
    Ok(bytes)
}
