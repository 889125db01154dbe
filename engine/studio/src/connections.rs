//! Accepts connections, and keeps those that do nothing from shutting others out.

use std::{collections::VecDeque, time::Duration};

use axum::{Extension, Router, serve::Listener};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{net::TcpListener, task::AbortHandle};
use tower_layer::Layer;

use crate::{guard::Peer, limits};

/// How many connections can be open, with as many files again left for workers and the database.
///
/// A browser opens six, and a process is often allowed only 256 or 1,024 files until it asks.
#[cfg(unix)]
pub fn make_room() -> usize {
    use nix::sys::resource::{Resource::RLIMIT_NOFILE, getrlimit, rlim_t, setrlimit};
    let wanted = 2 * limits::CONNECTIONS as rlim_t;
    let allowed = getrlimit(RLIMIT_NOFILE).map_or(wanted, |(soft, hard)| {
        let raised = soft.max(wanted.min(hard));
        setrlimit(RLIMIT_NOFILE, raised, hard).map_or(soft, |()| raised)
    });
    allowed.min(wanted) as usize / 2
}

#[cfg(not(unix))]
pub fn make_room() -> usize {
    limits::CONNECTIONS
}

/// Drops a connection on which no request comes within `patience`. With `most` open, it drops the
/// oldest: refusing the newest would leave the server to whoever holds on to them.
pub async fn accept(mut listener: TcpListener, routes: Router, most: usize, patience: Duration) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(patience);
    let mut open = VecDeque::<AbortHandle>::new();
    loop {
        let (stream, peer) = Listener::accept(&mut listener).await;
        open.retain(|connection| !connection.is_finished());
        if open.len() >= most {
            open.pop_front().inspect(AbortHandle::abort);
        }
        let _ = stream.set_nodelay(true);
        let routes = Extension(Peer(peer.ip().to_canonical())).layer(routes.clone());
        let serving = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes));
        open.push_back(tokio::spawn(serving).abort_handle());
    }
}

#[cfg(test)]
mod tests {
    use std::{
        io::{self, Write},
        net::{SocketAddr, TcpStream},
    };

    use tokio::runtime::Runtime;

    use super::*;

    fn serve(most: usize, patience: Duration) -> (Runtime, SocketAddr) {
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap();
        runtime.spawn(accept(listener, Router::new(), most, patience));
        (runtime, address)
    }

    #[test]
    fn the_oldest_connection_makes_way_for_a_new_one() {
        let (_runtime, address) = serve(3, Duration::from_secs(600));
        let [oldest, others @ ..] = [(); 4].map(|()| TcpStream::connect(address).unwrap());
        assert_eq!(io::read_to_string(oldest).unwrap(), "");
        for mut stream in others {
            stream.write_all(b"GET / HTTP/1.0\r\n\r\n").unwrap();
            assert!(io::read_to_string(stream).unwrap().starts_with("HTTP/1.0 404"));
        }
    }

    #[test]
    fn a_connection_that_sends_no_request_is_dropped() {
        let (_runtime, address) = serve(3, Duration::from_millis(10));
        assert_eq!(io::read_to_string(TcpStream::connect(address).unwrap()).unwrap(), "");
    }
}
