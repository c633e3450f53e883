//! Accepts connections, and keeps idle ones from using up the file descriptors that Discord and the ledger need.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::ConnectInfo;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

/// To send a request's head, whether it is the connection's first or a later one.
const TIME_TO_ASK: Duration = Duration::from_secs(10);

/// Since when a connection has had no request under way. `None` while it has one.
#[derive(Clone)]
struct IdleSince(Arc<Mutex<Option<Instant>>>);

impl IdleSince {
    fn lock(&self) -> MutexGuard<'_, Option<Instant>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// At the limit a newcomer takes the place of the longest idle, so that idlers can't lock anyone out.
pub(super) async fn serve(
    mut listener: TcpListener,
    routes: Router,
    most: usize,
    stop: impl Future<Output = ()>,
) {
    let (mut open, stopping) = (Vec::<(JoinHandle<()>, IdleSince)>::new(), CancellationToken::new());
    let mut stop = std::pin::pin!(stop);
    loop {
        let (stream, client) = tokio::select! {
            // axum's own, which waits out a failure to accept.
            accepted = Listener::accept(&mut listener) => accepted,
            () = &mut stop => break,
        };
        open.retain(|(task, _)| !task.is_finished());
        if open.len() >= most {
            let idle =
                open.iter().enumerate().filter_map(|(position, (_, idle))| Some(((*idle.lock())?, position)));
            let Some((_, longest)) = idle.min() else { continue };
            let (task, _) = open.swap_remove(longest);
            task.abort();
            task.await.ok();
        }
        let idle = IdleSince(Arc::new(Mutex::new(Some(Instant::now()))));
        open.push((
            tokio::spawn(attend(stream, client, routes.clone(), idle.clone(), stopping.clone())),
            idle,
        ));
    }
    drop(listener);
    stopping.cancel();
    for (task, _) in open {
        task.await.ok();
    }
}

async fn attend(
    stream: TcpStream,
    client: SocketAddr,
    routes: Router,
    idle: IdleSince,
    stopping: CancellationToken,
) {
    let routes = TowerToHyperService::new(routes);
    let answer = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        *idle.lock() = None;
        request.extensions_mut().insert(ConnectInfo(client));
        let (response, idle) = (routes.call(request), idle.clone());
        async move {
            let response = response.await;
            *idle.lock() = Some(Instant::now());
            response
        }
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(TIME_TO_ASK);
    let mut connection = std::pin::pin!(builder.serve_connection(TokioIo::new(stream), answer));
    if stopping.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        connection.await.ok();
    }
}
