//! The command as a host of the gateway, as `src/wasi` is for the component.
//!
//! The gateway is blocking code, and sockets belong to tokio. A request starts on the tokio thread
//! that read it, so one that waits for nothing costs no switch of threads. At its first wait it
//! keeps that thread for itself, and `block_in_place` hands the sockets to another. So whatever
//! follows a GET, and every query, runs where it holds up no other request.

pub mod cancellable;
mod client;
mod counts;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub mod heap;
pub mod message;

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use porthole::host::{Broken, Get, Host, Pending};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::Semaphore;
use tokio::task::block_in_place;
use tokio::time::timeout;

use self::client::{Client, InFlight};
use self::counts::Counts;
use crate::environment::Environment;
use crate::terminal::progress::Progress;

/// Threads are made as they are needed. Each waiting request holds one, and the sockets need one
/// more, so this must stay well above the number of requests that `serve` lets in.
const MAX_THREADS: usize = 32_768;
/// That of a main thread, for deeply nested SQL. Only the part in use takes memory.
const STACK_BYTES: usize = 8 << 20;
/// Queries that may run at once, unless there are more cores. Each may use 128 MiB.
const MIN_QUERIES: usize = 4;
/// How long a query waits for its turn. Clients tend to give up on a call after a minute.
const QUEUE_TIME: Duration = Duration::from_secs(20);

/// Whom the process serves, which decides what it writes where.
pub enum Audience {
    /// Audit lines go to standard output, as the component's do.
    Http,
    /// Standard output is the protocol's, so audit lines go to standard error.
    Stdio,
    /// A person knows what they asked, and wants to see how far it has come.
    Terminal(Mutex<Progress>),
}

/// What all requests of one process share.
pub struct Native {
    pub runtime: Runtime,
    client: Client,
    started: Instant,
    audience: Audience,
    counts: Mutex<Counts>,
    query_turns: Semaphore,
}

impl Native {
    /// Starts a thread for each core. The host lasts as long as the process.
    pub fn start(environment: &Environment, audience: Audience) -> Result<&'static Native> {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        heap::set_up();
        let client = Client::new(environment)?;
        let runtime = Builder::new_multi_thread()
            .max_blocking_threads(MAX_THREADS)
            .thread_stack_size(STACK_BYTES)
            .enable_all()
            .build()
            .context("cannot start threads")?;
        Ok(Box::leak(Box::new(Native {
            query_turns: Semaphore::new(runtime.metrics().num_workers().max(MIN_QUERIES)),
            runtime,
            client,
            started: Instant::now(),
            audience,
            counts: Mutex::default(),
        })))
    }

    fn start_get(&self, get: Get) -> Result<InFlight, Broken> {
        let deadline = self.started + get.deadline;
        self.client.start(get, deadline, &self.runtime)
    }
}

/// What these locks guard is whole after every step, so a panic elsewhere cannot spoil it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Host for Native {
    fn now(&self) -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    fn clock(&self) -> Duration {
        self.started.elapsed()
    }

    fn pause(&self, duration: Duration) {
        block_in_place(|| std::thread::sleep(duration));
    }

    // A log whose reader has gone leaves nobody to tell, here and in `warn`.
    fn audit(&self, lines: &[u8]) {
        let _ = match self.audience {
            Audience::Http => io::stdout().write_all(lines),
            Audience::Stdio => io::stderr().write_all(lines),
            Audience::Terminal(_) => Ok(()),
        };
    }

    fn warn(&self, message: &str) {
        // The operator is the caller there, and gets the same words as the call's error.
        if matches!(self.audience, Audience::Terminal(_)) {
            return;
        }
        let line = format!("porthole: {}\n", message.replace(char::is_control, " "));
        let _ = io::stderr().write_all(line.as_bytes());
    }

    fn send(&self, get: Get) -> Box<dyn Pending + '_> {
        match self.start_get(get) {
            Ok(in_flight) => Box::new(in_flight),
            Err(broken) => Box::new(Err(broken)),
        }
    }

    fn count(&self, user: &str, hour: u64, requests: u64) -> Option<u64> {
        Some(lock(&self.counts).add(user, hour, requests))
    }

    fn run_query(&self, query: &mut dyn FnMut()) {
        let turn = async { timeout(QUEUE_TIME, self.query_turns.acquire()).await };
        block_in_place(|| {
            if let Ok(_turn) = self.runtime.block_on(turn) {
                query();
            }
        });
        if let Audience::Terminal(progress) = &self.audience {
            lock(progress).clear();
        }
    }

    fn progress(&self, tool: &str, rows: u64, total: Option<u64>) {
        if let Audience::Terminal(progress) = &self.audience {
            lock(progress).show(tool, rows, total);
        }
    }
}
