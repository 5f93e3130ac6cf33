//! Answers a request with the page, a websocket or a refusal.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use axum::{
    Router,
    body::Bytes,
    extract::{State, WebSocketUpgrade, ws::rejection::WebSocketUpgradeRejection},
    http::{HeaderMap, HeaderName, StatusCode, header},
    response::{Html, IntoResponse, Response},
    routing::{any, get},
};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};

use super::{Access, event_client, flock_client, hub::Hub, socket::Socket};
use crate::packed::Page;

/// Only this many refusals are logged, since a refused page may retry for ever.
const LOGGED_REFUSALS: u64 = 10;

const EVENTS_PATH: &str = "/";
const FLOCK_PATH: &str = "/flock/v1";
/// A browser hides from a page why its websocket was refused, so the page asks here.
const ADMISSION_PATH: &str = "/admission";

/// The headers of every response except a websocket upgrade.
const HEADERS: [(HeaderName, &str); 3] =
    [(header::X_CONTENT_TYPE_OPTIONS, "nosniff"), (header::CACHE_CONTROL, "no-cache"), (header::CONNECTION, "close")];

type Upgrade = Result<WebSocketUpgrade, WebSocketUpgradeRejection>;

#[derive(Clone, Copy)]
enum Stream {
    Events,
    Flock,
}

pub(super) struct Site {
    page: Bytes,
    access: Access,
    hub: Arc<Hub>,
    /// A permit for each websocket.
    places: Arc<Semaphore>,
    refusals: AtomicU64,
    is_closing: watch::Sender<bool>,
}

impl Site {
    pub fn new(access: Access, hub: Arc<Hub>) -> Self {
        Self {
            page: Page::LIVE.html("").into(),
            places: Arc::new(Semaphore::new(access.most_clients.into())),
            access,
            hub,
            refusals: AtomicU64::new(0),
            is_closing: watch::Sender::new(false),
        }
    }

    pub fn routes(self: Arc<Self>) -> Router {
        Router::new()
            .route(EVENTS_PATH, get(page_or_events))
            .route(FLOCK_PATH, get(flock))
            .route(ADMISSION_PATH, any(admission))
            .method_not_allowed_fallback(async || refusal(StatusCode::BAD_REQUEST, "expected a GET request"))
            .fallback(async || not_found())
            .with_state(self)
    }

    pub fn close(&self) {
        self.is_closing.send_replace(true);
    }

    pub async fn closing(&self) {
        drop(self.is_closing.subscribe().wait_for(|&is_closing| is_closing).await);
    }

    /// Resolves once no websocket is open.
    pub async fn deserted(&self) {
        drop(self.places.acquire_many(self.access.most_clients.into()).await);
    }

    /// A place for a websocket, or the status and the reason of its refusal.
    fn admit(&self, headers: &HeaderMap) -> Result<OwnedSemaphorePermit, (StatusCode, String)> {
        let text_of = |name: HeaderName| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = text_of(header::HOST).unwrap_or_default();
        if let Some(origin) = text_of(header::ORIGIN).filter(|origin| !self.access.admits(origin, host)) {
            let reason = format!("refused a page of `{origin:.100}`; --allow-origin would let it in");
            return Err((StatusCode::FORBIDDEN, reason));
        }
        self.places.clone().try_acquire_owned().map_err(|_| {
            let reason = format!("the limit of --max-clients {} is reached", self.access.most_clients);
            (StatusCode::SERVICE_UNAVAILABLE, reason)
        })
    }

    fn open(self: Arc<Self>, stream: Stream, upgrade: WebSocketUpgrade, headers: &HeaderMap) -> Response {
        let place = match self.admit(headers) {
            Ok(place) => place,
            Err((status, reason)) => {
                if status == StatusCode::FORBIDDEN && self.refusals.fetch_add(1, Ordering::Relaxed) < LOGGED_REFUSALS {
                    log::warn!("{reason}");
                }
                return refusal(status, &reason);
            }
        };
        Socket::accept(upgrade, move |socket| async move {
            self.talk(stream, socket).await;
            drop(place);
        })
    }

    async fn talk(&self, stream: Stream, mut socket: Socket) {
        let serving = async {
            match stream {
                Stream::Events => event_client::serve(&mut socket, &self.hub).await,
                Stream::Flock => flock_client::serve(&mut socket, &self.hub).await,
            }
        };
        tokio::select! {
            _ = serving => {}
            () = self.closing() => socket.say_goodbye().await,
        }
    }
}

async fn page_or_events(State(site): State<Arc<Site>>, headers: HeaderMap, upgrade: Upgrade) -> Response {
    match upgrade {
        Ok(upgrade) => site.open(Stream::Events, upgrade, &headers),
        Err(_) => (HEADERS, Html(site.page.clone())).into_response(),
    }
}

async fn flock(State(site): State<Arc<Site>>, headers: HeaderMap, upgrade: Upgrade) -> Response {
    upgrade.map_or_else(|_| not_found(), |upgrade| site.open(Stream::Flock, upgrade, &headers))
}

async fn admission(State(site): State<Arc<Site>>, headers: HeaderMap) -> Response {
    match site.admit(&headers) {
        Ok(_) => (StatusCode::NO_CONTENT, HEADERS).into_response(),
        Err((status, reason)) => refusal(status, &reason),
    }
}

fn not_found() -> Response {
    let reason = format!("the page is at /, and the websockets are at {EVENTS_PATH} and {FLOCK_PATH}");
    refusal(StatusCode::NOT_FOUND, &reason)
}

fn refusal(status: StatusCode, reason: &str) -> Response {
    (status, HEADERS, format!("{reason}\n")).into_response()
}
