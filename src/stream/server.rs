//! Accepts connections, within limits on their number, size and time. `site.rs` answers them.

use std::{
    io,
    sync::Arc,
    thread::{self, JoinHandle},
    time::Duration,
};

use axum::{Router, serve::Listener};
use hyper::server::conn::http1;
use hyper_util::{rt::TokioIo, service::TowerToHyperService};
use tokio::{net::TcpListener, sync::Semaphore, time::timeout};

use super::{Access, hub::Hub, site::Site};

/// Browsers send the cookies of every other server on localhost, which can be many.
const LONGEST_REQUEST: usize = 32 << 10;
/// Connections that are not websockets: how many there may be, and how long each may take to ask and to listen.
const MOST_REQUESTS: usize = 256;
const REQUEST_TIME: Duration = Duration::from_secs(10);
/// How long the clients have to answer the goodbye.
const GOODBYE_TIME: Duration = Duration::from_secs(2);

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
        let site = Arc::new(Site::new(access, hub));
        let serving = serve(listener, site.clone());
        Ok(Self { site, thread: Some(thread::spawn(move || runtime.block_on(serving))) })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.site.close();
        drop(self.thread.take().map(JoinHandle::join));
    }
}

async fn serve(listener: TcpListener, site: Arc<Site>) {
    tokio::select! { () = accept(listener, site.clone().routes()) => {}, () = site.closing() => {} }
    drop(timeout(GOODBYE_TIME, site.deserted()).await);
}

/// `axum::serve` sets none of these limits.
async fn accept(mut listener: TcpListener, routes: Router) {
    let requests = Arc::new(Semaphore::new(MOST_REQUESTS));
    while let Ok(permit) = requests.clone().acquire_owned().await {
        let (stream, _) = Listener::accept(&mut listener).await;
        drop(stream.set_nodelay(true));
        let connection = http1::Builder::new()
            .max_buf_size(LONGEST_REQUEST)
            .half_close(true)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes.clone()))
            .with_upgrades();
        // Whatever goes wrong with one connection just ends it.
        tokio::spawn(async move { drop((timeout(REQUEST_TIME, connection).await, permit)) });
    }
}
