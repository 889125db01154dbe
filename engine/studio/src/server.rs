//! Listens, and serves each connection until it is told to stop.

use std::{
    io,
    net::{SocketAddr, TcpListener},
    path::Path,
    sync::{Arc, atomic::Ordering::SeqCst},
    thread,
    time::Duration,
};

use axum::{Extension, Router, serve::Listener};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tower_layer::Layer;

use crate::{
    Config, Error,
    guard::{Guard, Peer},
    limits, routes,
    studio::{Shared, Studio},
};

/// How often the stop flag is looked at.
const TICK: Duration = Duration::from_millis(50);
/// How long requests under way have to notice that the server is stopping.
const GRACE: Duration = Duration::from_secs(2);
/// The engine recurses over formulas, and expects as much stack as a main thread has.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// A server that has its port and its data folder, and has read its world.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    guard: Arc<Guard>,
    studio: Shared,
}

impl Server {
    /// Does all that can fail. A mistake in the world's file is no failure: the pages show it.
    pub fn open(config: Config) -> Result<Self, Error> {
        let address = config.access.address;
        let refused = |cause: io::Error| match cause.kind() {
            io::ErrorKind::AddrInUse => Error::PortTaken(address),
            _ => Error::Listen { address, cause },
        };
        let listener = TcpListener::bind(address).map_err(refused)?;
        let address = listener.local_addr().map_err(refused)?;
        let studio = Arc::new(Studio::open(config)?);
        let guard = Arc::new(Guard::new(&studio.config.access, address, &studio.folder)?);
        Ok(Self { listener, address, guard, studio })
    }

    /// The address for the author to open, with the token if one is needed.
    pub fn link(&self) -> String {
        self.guard.link()
    }

    /// For each study, a line that says where its participants go.
    pub fn announcements(&self) -> Vec<String> {
        self.studio.studies.announcements(&self.guard.site())
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The data folder.
    pub fn folder(&self) -> &Path {
        self.studio.folder.path()
    }

    /// Serves until [`Config::stop`] is set.
    pub fn run(self) -> Result<(), Error> {
        let Self { listener, address, guard, studio } = self;
        let refused = |cause| Error::Listen { address, cause };
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        let runtime =
            runtime.enable_all().thread_stack_size(STACK_BYTES).build().map_err(refused)?;
        let listener = {
            let _within = runtime.enter();
            listener.set_nonblocking(true).map_err(refused)?;
            tokio::net::TcpListener::from_std(listener).map_err(refused)?
        };
        runtime.spawn(accept(listener, routes::all(studio.clone(), guard)));
        studio.live.follow();
        while !studio.config.stop.load(SeqCst) {
            thread::sleep(TICK);
        }
        studio.school.cancel();
        runtime.shutdown_timeout(GRACE);
        Ok(())
    }
}

/// Unlike `axum::serve`, this drops a connection on which no request comes.
async fn accept(mut listener: tokio::net::TcpListener, routes: Router) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits::SENDING);
    loop {
        let (stream, peer) = Listener::accept(&mut listener).await;
        let _ = stream.set_nodelay(true);
        let routes = Extension(Peer(peer.ip().to_canonical())).layer(routes.clone());
        tokio::spawn(http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes)));
    }
}
