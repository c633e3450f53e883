//! The clients as production builds them, with serenity's rate limiter on. That ignores `discord.url`, so they are
//! given a client that can reach nothing but a TLS server on loopback.

use std::net::SocketAddr;
use std::sync::Mutex;

use axum::http::{Uri, header};
use axum::response::IntoResponse;
use poise::serenity_prelude::{Builder, ChannelId, EditInteractionResponse, Message};
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;
use tokio_rustls::server::TlsStream;

use super::*;
use crate::discord::post::Post;

/// A name that can exist nowhere else.
const CANARY: &str = "stand-in.invalid";
const BRIEFLY_LIMITED: u64 = 1;
const LIMITED_FOR_AN_HOUR: u64 = 2;

#[derive(Clone)]
struct StandIn {
    address: SocketAddr,
    certificate: reqwest::Certificate,
    paths: Arc<Mutex<Vec<String>>>,
    has_refused: Arc<Notify>,
}

struct Tls(TcpListener, TlsAcceptor);

impl axum::serve::Listener for Tls {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, SocketAddr) {
        loop {
            let (stream, peer) = self.0.accept().await.unwrap();
            if let Ok(stream) = self.1.accept(stream).await {
                return (stream, peer);
            }
        }
    }

    fn local_addr(&self) -> std::io::Result<SocketAddr> {
        self.0.local_addr()
    }
}

impl Resolve for StandIn {
    fn resolve(&self, _: Name) -> Resolving {
        Box::pin(std::future::ready(Ok(Box::new(std::iter::once(self.address)) as Addrs)))
    }
}

impl StandIn {
    async fn start() -> Self {
        let made = rcgen::generate_simple_self_signed(["discord.com", CANARY].map(str::to_owned)).unwrap();
        #[expect(deprecated, reason = "reqwest uses ring too")]
        let config = ServerConfig::builder().with_no_client_auth().with_single_cert(
            vec![made.cert.der().clone()],
            PrivatePkcs8KeyDer::from(made.signing_key.serialize_der()).into(),
        );
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let certificate = reqwest::Certificate::from_der(made.cert.der()).unwrap();
        let stand_in = Self {
            address: listener.local_addr().unwrap(),
            certificate,
            paths: Arc::default(),
            has_refused: Arc::default(),
        };
        let serving = stand_in.clone();
        let router =
            axum::Router::new().fallback(async move |uri: Uri, _body: String| serving.respond(uri.path()));
        tokio::spawn(axum::serve(Tls(listener, Arc::new(config.unwrap()).into()), router).into_future());
        stand_in
    }

    fn respond(&self, path: &str) -> axum::response::Response {
        self.paths.lock().unwrap().push(path.to_owned());
        let is_for = |channel| path.contains(&format!("channels/{channel}/"));
        let retry_after = match () {
            () if is_for(BRIEFLY_LIMITED) && self.requests_to(path) == 1 => "0.2",
            () if is_for(LIMITED_FOR_AN_HOUR) || path.contains("limited-token") => "3600",
            () => return axum::Json(Message::default()).into_response(),
        };
        self.has_refused.notify_one();
        (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, retry_after)], "{}").into_response()
    }

    fn requests_to(&self, part: &str) -> usize {
        self.paths.lock().unwrap().iter().filter(|path| path.contains(part)).count()
    }

    fn client(&self) -> reqwest::ClientBuilder {
        let builder =
            reqwest::Client::builder().use_rustls_tls().no_proxy().dns_resolver(Arc::new(self.clone()));
        builder.tls_built_in_root_certs(false).add_root_certificate(self.certificate.clone())
    }

    /// Shows that its client is shut in, before anything is sent under Discord's name.
    async fn proven() -> Self {
        let (stand_in, stranger, canary) =
            (Self::start().await, Self::start().await, format!("https://{CANARY}/canary"));
        let client = stand_in.client().build().unwrap();
        assert!(!format!("{client:?}").contains("proxies"), "{client:?}");
        assert_eq!(client.get(&canary).send().await.unwrap().remote_addr(), Some(stand_in.address));
        let resolved = stand_in.resolve("discord.com".parse().unwrap()).await.unwrap();
        assert_eq!(Vec::from_iter(resolved), [stand_in.address]);
        let misled = Self { address: stranger.address, ..stand_in.clone() }.client().build().unwrap();
        let refusal = misled.get(&canary).send().await.unwrap_err();
        assert!(format!("{refusal:?}").contains("InvalidCertificate"), "{refusal:?}");
        stand_in
    }
}

fn production() -> Discord {
    Discord { token: "token".parse().ok(), ..Discord::default() }
}

#[tokio::test]
async fn a_short_limit_is_waited_out_and_a_long_one_is_given_up_on() {
    let stand_in = StandIn::proven().await;
    let http = http_over(stand_in.client(), &production()).unwrap();
    assert!(http.ratelimiter.is_some());
    Post::default().send(&http, BRIEFLY_LIMITED).await.unwrap();
    assert_eq!(stand_in.requests_to("channels/1/messages"), 2);

    let limited = || Post::default().send(&http, LIMITED_FOR_AN_HOUR);
    let typing = retry::once(ChannelId::new(LIMITED_FOR_AN_HOUR).broadcast_typing(&http));
    let (first, queued, typing, elsewhere) =
        tokio::join!(limited(), limited(), typing, Post::default().send(&http, 3));
    for refusal in [first.err(), queued.err(), typing.err()] {
        assert!(describe(&refusal.unwrap()).contains("rate limit"));
    }
    elsewhere.unwrap();
}

#[tokio::test]
async fn one_limited_interaction_holds_up_no_other() {
    let stand_in = StandIn::proven().await;
    let http = for_interactions(stand_in.client(), &production()).unwrap();
    http.set_application_id(ApplicationId::new(1));
    let edit = async |token| {
        retry::patiently(|| EditInteractionResponse::new().content("text").execute(&http, token)).await
    };
    let other = async {
        stand_in.has_refused.notified().await;
        edit("other-token").await
    };
    tokio::select! {
        limited = edit("limited-token") => panic!("the other had to wait for {limited:?}"),
        other = other => other.unwrap(),
    };
}
