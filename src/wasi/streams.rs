//! Reading and writing whole bodies, under a deadline.

use std::cell::OnceCell;
use std::time::Duration;

use wasi::clocks::monotonic_clock;
use wasi::http::types::IncomingBody;
use wasi::io::poll::{Pollable, poll};
use wasi::io::streams::{InputStream, OutputStream, StreamError};

use crate::host::Failure;
use crate::http::Headers;

/// Each read lands in a new allocation. One of this size is reused, and stays in the cache.
const CHUNK_BYTES: u64 = 64 << 10;
/// How much of a refused request is passed over, so that its sender gets to read the refusal.
const MAX_DRAINED_BYTES: usize = 16 << 20;

/// A host's own timeouts do not bound a body that drips, so every wait races this. Its timer is
/// made only if something waits.
pub struct Deadline {
    timer: OnceCell<Pollable>,
    subscribe: fn(u64) -> Pollable,
    time: Duration,
}

impl Deadline {
    pub fn at(time: Duration) -> Self {
        Deadline { timer: OnceCell::new(), subscribe: monotonic_clock::subscribe_instant, time }
    }

    /// Counts from the first wait.
    pub fn after(time: Duration) -> Self {
        Deadline { subscribe: monotonic_clock::subscribe_duration, ..Deadline::at(time) }
    }

    pub fn wait(&self, ready: &Pollable) -> Result<(), Failure> {
        let timer = self.timer.get_or_init(|| (self.subscribe)(self.time.as_nanos() as u64));
        if poll(&[ready, timer]).contains(&0) { Ok(()) } else { Err(Failure::TimedOut) }
    }
}

/// Reads a whole body of at most `limit` bytes.
pub fn read(
    body: &IncomingBody,
    headers: &Headers,
    limit: usize,
    deadline: &Deadline,
    is_request: bool,
) -> Result<Vec<u8>, Failure> {
    let stream = body.stream().or(Err(Failure::CutShort))?;
    let declared = headers.get("content-length").and_then(|length| length.parse::<u64>().ok());
    let outcome = match declared {
        Some(length) if length > limit as u64 => Err(Failure::TooLarge),
        _ => collect(&stream, declared.map(|length| length as usize), limit, deadline),
    };
    if is_request
        && matches!(outcome, Err(Failure::TooLarge))
        && declared.is_none_or(|length| length <= MAX_DRAINED_BYTES as u64)
    {
        let (deadline, mut drained) = (Deadline::after(Duration::from_millis(250)), 0);
        while drained < MAX_DRAINED_BYTES
            && let Ok(Some(chunk)) = next(&stream, &deadline)
        {
            drained += chunk.len();
        }
    }
    outcome
}

fn collect(
    stream: &InputStream,
    declared: Option<usize>,
    limit: usize,
    deadline: &Deadline,
) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    while declared.is_none_or(|length| bytes.len() < length) {
        let Some(chunk) = next(stream, deadline)? else {
            return if declared.is_none() { Ok(bytes) } else { Err(Failure::CutShort) };
        };
        let length = bytes.len() + chunk.len();
        if length > limit {
            return Err(Failure::TooLarge);
        }
        if bytes.is_empty() && declared.is_none_or(|declared| declared == length) {
            bytes = chunk;
        } else {
            // Powers of two end at the limit, where plain doubling could end at twice that.
            bytes.reserve_exact(declared.unwrap_or(length.next_power_of_two()).saturating_sub(bytes.len()));
            bytes.extend_from_slice(&chunk);
        }
    }
    Ok(bytes)
}

/// The next bytes, or `None` at the end.
fn next(stream: &InputStream, deadline: &Deadline) -> Result<Option<Vec<u8>>, Failure> {
    loop {
        match stream.read(CHUNK_BYTES) {
            Ok(chunk) if chunk.is_empty() => deadline.wait(&stream.subscribe())?,
            Ok(chunk) => return Ok(Some(chunk)),
            Err(StreamError::Closed) => return Ok(None),
            Err(StreamError::LastOperationFailed(_)) => return Err(Failure::CutShort),
        }
    }
}

/// Writes all of `bytes`, unless the reader has gone.
pub fn write(stream: &OutputStream, mut bytes: &[u8]) {
    while !bytes.is_empty()
        && let Ok(permitted) = stream.check_write()
    {
        let (now, later) = bytes.split_at(permitted.min(bytes.len() as u64) as usize);
        if now.is_empty() {
            stream.subscribe().block();
        } else if stream.write(now).is_err() {
            return;
        }
        bytes = later;
    }
}

/// Writes log lines and waits until the host has them, since it may drop the instance next.
pub fn log(stream: &OutputStream, lines: &[u8]) {
    /// `blocking-write-and-flush` traps on more.
    const MAX_BYTES: usize = 4096;
    let _ = lines.chunks(MAX_BYTES).try_for_each(|chunk| stream.blocking_write_and_flush(chunk));
}
