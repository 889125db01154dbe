//! Listens, and serves each connection until it is told to stop.

use std::{
    io,
    net::{SocketAddr, TcpListener},
    path::Path,
    sync::{Arc, atomic::Ordering::SeqCst},
    thread,
    time::Duration,
};

use crate::{
    Access, Config, Error, connections, game,
    guard::Guard,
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
        let mut access = Access { address, ..studio.config.access.clone() };
        // A participant may be at this very machine, or come through a tunnel that shows no sign.
        // Their link outlasts the flag that opened the study, and so does what they wrote.
        access.require_token |= studio.studies.are_kept;
        let guard = Arc::new(Guard::new(access, &studio.folder)?);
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
        let (routes, most) = (routes::all(studio.clone(), guard), connections::make_room());
        runtime.spawn(connections::accept(listener, routes, most, limits::SENDING));
        runtime.spawn(game::tend(studio.clone()));
        studio.live.follow();
        while !studio.config.stop.load(SeqCst) {
            thread::sleep(TICK);
        }
        studio.school.cancel();
        runtime.shutdown_timeout(GRACE);
        Ok(())
    }
}
