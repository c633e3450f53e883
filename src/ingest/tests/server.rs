//! A website on loopback, which records what it is asked.

use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, Uri};
use axum::response::{IntoResponse, Response};

pub(super) struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<(String, u16)>>>,
    _runtime: tokio::runtime::Runtime,
}

impl Server {
    /// `answer` gets the path with its query, and the request's headers.
    pub(super) fn start(answer: impl Fn(&str, &HeaderMap) -> Response + Send + Sync + 'static) -> Self {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (requests, answer) = (Arc::new(Mutex::new(Vec::new())), Arc::new(answer));
        let log = Arc::clone(&requests);
        let handler = move |uri: Uri, headers: HeaderMap| {
            let response = answer(&uri.to_string(), &headers);
            log.lock().unwrap().push((uri.to_string(), response.status().as_u16()));
            async { response }
        };
        runtime.spawn(axum::serve(listener, axum::Router::new().fallback(handler)).into_future());
        Self { url, requests, _runtime: runtime }
    }

    /// Each path and the status that it got, since the last call.
    pub(super) fn take_requests(&self) -> Vec<(String, u16)> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

pub(super) fn respond(status: u16, headers: &[(&'static str, &str)], body: impl Into<Vec<u8>>) -> Response {
    let mut response = (axum::http::StatusCode::from_u16(status).unwrap(), body.into()).into_response();
    for (name, value) in headers {
        response.headers_mut().insert(*name, value.parse().unwrap());
    }
    response
}

pub(super) fn html(body: impl Into<Vec<u8>>) -> Response {
    respond(200, &[("content-type", "text/html")], body)
}

pub(super) fn status(code: u16) -> Response {
    respond(code, &[], "")
}
