//! The gateway's GETs, over connections that are kept for the next one.

use std::error::Error;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use anyhow::Result;
use http_body_util::Empty;
use hyper::body::{Bytes, Incoming};
use hyper::header::CONNECTION;
use hyper::http::uri::Scheme;
use hyper::{Request, Response};
use hyper_rustls::HttpsConnector;
use hyper_util::client::legacy::connect::{Connect, HttpConnector};
use hyper_util::client::legacy::{self, Client as Pool};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use porthole::host::{Broken, Fetched, Get, Pending};
use tokio::runtime::Runtime;
use tokio::task::{AbortHandle, JoinHandle, block_in_place};

use super::message;
use crate::environment::Environment;
use crate::trust::Trust;

/// Shorter than the time after which load balancers and firewalls drop a quiet connection unseen.
const IDLE_TIME: Duration = Duration::from_secs(30);
/// A burst must not leave the API with all of its connections taken.
const MAX_IDLE_PER_ORIGIN: usize = 64;
/// A connection's buffer, which also bounds a reply's headers. This size stays in the cache.
const BUFFER_BYTES: usize = 64 << 10;

type NoBody = Empty<Bytes>;

pub struct Client(Arc<Pools>);

struct Pools {
    plain: Pool<HttpConnector, NoBody>,
    /// Made at the first use, because reading the system's roots takes longer than all the rest
    /// of the start.
    secure: OnceLock<Option<Pool<HttpsConnector<HttpConnector>, NoBody>>>,
    trust: Trust,
    /// Whether any server has let a connection stay open.
    has_kept_one: AtomicBool,
}

/// A GET that runs as a task of its own.
pub struct InFlight {
    task: JoinHandle<()>,
    outcome: mpsc::Receiver<Result<Fetched, Broken>>,
    deadline: Instant,
}

impl Client {
    pub fn new(environment: &Environment) -> Result<Self> {
        Ok(Client(Arc::new(Pools {
            plain: pool(tcp()),
            secure: OnceLock::new(),
            trust: Trust::read(environment)?,
            has_kept_one: AtomicBool::new(false),
        })))
    }

    pub fn start(&self, get: Get, deadline: Instant, on: &Runtime) -> Result<InFlight, Broken> {
        // No method is set, and the default is GET.
        let mut request = Request::new(NoBody::new());
        *request.uri_mut() = get.url.to_string().try_into().map_err(|_| refused("URL"))?;
        *request.headers_mut() =
            message::to_hyper(get.headers).ok_or_else(|| refused("headers"))?;

        let (pools, max_bytes) = (self.0.clone(), get.max_bytes);
        let (sender, outcome) = mpsc::sync_channel(1);
        let task = on.spawn(async move {
            let _ = sender.send(pools.fetch(request, max_bytes).await);
        });
        Ok(InFlight {
            task,
            outcome,
            deadline,
        })
    }
}

impl InFlight {
    /// Lets another thread give the GET up. Its wait then ends as a timeout.
    pub fn abort_handle(&self) -> AbortHandle {
        self.task.abort_handle()
    }
}

impl Pending for InFlight {
    fn wait(self: Box<Self>) -> Result<Fetched, Broken> {
        let left = self.deadline.saturating_duration_since(Instant::now());
        block_in_place(|| self.outcome.recv_timeout(left)).unwrap_or(Err(Broken::TimedOut))
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl Pools {
    async fn fetch(&self, request: Request<NoBody>, max_bytes: usize) -> Result<Fetched, Broken> {
        let response = if request.uri().scheme() == Some(&Scheme::HTTPS) {
            let secure = self.secure.get_or_init(|| {
                let tls = self.trust.config().ok()?;
                Some(pool(HttpsConnector::from((tcp(), tls))))
            });
            self.ask(secure.as_ref().ok_or(Broken::Tls)?, request).await
        } else {
            self.ask(&self.plain, request).await
        };
        let (head, mut body) = response.map_err(|error| explain(&error))?.into_parts();
        if head.headers.get(CONNECTION).is_none_or(|it| it != "close") {
            self.has_kept_one.store(true, Relaxed);
        }
        Ok(Fetched {
            status: head.status.as_u16(),
            headers: message::from_hyper(&head.headers),
            body: message::collect(&mut body, max_bytes).await?,
        })
    }

    /// A server may close a kept connection just as a request sets out. A GET is safe to repeat.
    async fn ask<C: Connect + Clone + Send + Sync + 'static>(
        &self,
        pool: &Pool<C, NoBody>,
        request: Request<NoBody>,
    ) -> Result<Response<Incoming>, legacy::Error> {
        match pool.request(request.clone()).await {
            Err(error) if !error.is_connect() && self.has_kept_one.load(Relaxed) => {
                pool.request(request).await
            }
            outcome => outcome,
        }
    }
}

fn tcp() -> HttpConnector {
    let mut connector = HttpConnector::new();
    connector.set_nodelay(true);
    connector.enforce_http(false);
    connector
}

fn pool<C: Connect + Clone>(connector: C) -> Pool<C, NoBody> {
    Pool::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .pool_idle_timeout(IDLE_TIME)
        .pool_max_idle_per_host(MAX_IDLE_PER_ORIGIN)
        .http1_max_buf_size(BUFFER_BYTES)
        .build(connector)
}

fn refused(part: &str) -> Broken {
    Broken::Unreachable(format!("the host refuses the request's {part}"))
}

/// Goes by the error's deepest cause. No cause quotes the URL, which may hold the credential.
fn explain(error: &legacy::Error) -> Broken {
    let mut root: &(dyn Error + 'static) = error;
    while let Some(cause) = cause_of(root) {
        root = cause;
    }
    if root.is::<rustls::Error>() {
        Broken::Tls
    } else if error.is_connect() {
        Broken::Unreachable(root.to_string().to_lowercase())
    } else {
        Broken::Unreachable("it closed without a whole HTTP reply".into())
    }
}

/// `io::Error::source` skips the error that it wraps.
fn cause_of<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a (dyn Error + 'static)> {
    match error.downcast_ref::<io::Error>() {
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as _),
        None => error.source(),
    }
}
