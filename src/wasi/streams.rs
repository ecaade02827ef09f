//! Reading and writing whole bodies, under a deadline.

use std::cell::OnceCell;
use std::time::Duration;

use wasi::clocks::monotonic_clock;
use wasi::http::types::IncomingBody;
use wasi::io::poll::{Pollable, poll};
use wasi::io::streams::{InputStream, OutputStream, StreamError};

use crate::host::Broken;
use crate::http::Headers;

/// Each read lands in a new allocation. One of this size is reused, and stays in the cache.
const CHUNK_BYTES: u64 = 64 << 10;
/// How long a refused request is passed over, so that its sender gets to read the refusal.
const DRAIN_TIME: Duration = Duration::from_millis(250);

/// A host's own timeouts do not bound a body that drips, so every wait on a server races this.
pub struct Deadline(Pollable);

impl Deadline {
    pub fn at(time: Duration) -> Self {
        Deadline(monotonic_clock::subscribe_instant(time.as_nanos() as u64))
    }

    pub fn wait(&self, ready: &Pollable) -> Result<(), Broken> {
        if poll(&[ready, &self.0]).contains(&0) {
            Ok(())
        } else {
            Err(Broken::TimedOut)
        }
    }
}

/// A body that comes in. Each handle is made from the one below it, and so is dropped before it.
pub struct Reader {
    /// Made when there is first a need to wait.
    readable: OnceCell<Pollable>,
    stream: InputStream,
    _body: IncomingBody,
}

impl Reader {
    pub fn new(body: Result<IncomingBody, ()>) -> Result<Self, Broken> {
        let body = body.or(Err(Broken::CutShort))?;
        Ok(Reader {
            readable: OnceCell::new(),
            stream: body.stream().or(Err(Broken::CutShort))?,
            _body: body,
        })
    }

    /// Reads a request's body. How long a client may take is the host's to say.
    pub fn read_request(&self, headers: &Headers, limit: usize) -> Result<Vec<u8>, Broken> {
        let outcome = self.collect(headers, limit, None);
        if let Err(Broken::TooLarge) = outcome {
            let deadline = Deadline::at(Duration::from_nanos(monotonic_clock::now()) + DRAIN_TIME);
            while !deadline.0.ready() && self.next(Some(&deadline)).is_ok_and(|it| it.is_some()) {}
        }
        outcome
    }

    pub fn read_reply(
        &self,
        headers: &Headers,
        limit: usize,
        deadline: &Deadline,
    ) -> Result<Vec<u8>, Broken> {
        let bytes = self.collect(headers, limit, Some(deadline))?;
        // jco frees the connection only after a read at the end.
        let _ = self.stream.read(1);
        Ok(bytes)
    }

    /// Reads a whole body of at most `limit` bytes.
    fn collect(
        &self,
        headers: &Headers,
        limit: usize,
        deadline: Option<&Deadline>,
    ) -> Result<Vec<u8>, Broken> {
        // A chunked body ends where its chunks say, whatever length it also declares.
        let declared = headers
            .get("content-length")
            .filter(|_| headers.get("transfer-encoding").is_none());
        let declared = match declared.and_then(|length| length.parse::<u64>().ok()) {
            Some(length) if length > limit as u64 => return Err(Broken::TooLarge),
            length => length.map(|length| length as usize),
        };
        // The chunks land after this, in memory that is used again for the response.
        let mut bytes = Vec::with_capacity(declared.unwrap_or(0));
        let mut was_short = false;
        while declared.is_none_or(|length| bytes.len() < length) {
            // After a short chunk, a read would only find that there is nothing yet.
            if let Some(deadline) = deadline.filter(|_| was_short) {
                self.wait(deadline)?;
            }
            let Some(chunk) = self.next(deadline)? else {
                return if declared.is_none() {
                    Ok(bytes)
                } else {
                    Err(Broken::CutShort)
                };
            };
            let length = bytes.len() + chunk.len();
            if length > limit {
                return Err(Broken::TooLarge);
            }
            if declared.is_none() {
                // Powers of two end at the limit, where plain doubling could end at twice that.
                bytes.reserve_exact(length.next_power_of_two() - bytes.len());
            }
            bytes.extend_from_slice(&chunk);
            was_short = (chunk.len() as u64) < CHUNK_BYTES;
        }
        Ok(bytes)
    }

    /// The next bytes, or `None` at the end.
    fn next(&self, deadline: Option<&Deadline>) -> Result<Option<Vec<u8>>, Broken> {
        loop {
            let read = if deadline.is_some() {
                self.stream.read(CHUNK_BYTES)
            } else {
                self.stream.blocking_read(CHUNK_BYTES)
            };
            match (read, deadline) {
                (Ok(chunk), Some(deadline)) if chunk.is_empty() => self.wait(deadline)?,
                (Ok(chunk), _) => return Ok(Some(chunk)),
                (Err(StreamError::Closed), _) => return Ok(None),
                (Err(StreamError::LastOperationFailed(_)), _) => return Err(Broken::CutShort),
            }
        }
    }

    fn wait(&self, deadline: &Deadline) -> Result<(), Broken> {
        deadline.wait(self.readable.get_or_init(|| self.stream.subscribe()))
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

/// Writes log lines and waits until the host has them, since it may drop the instance next. Other
/// instances share the log, so no write ends inside a line.
pub fn log(stream: &OutputStream, lines: &[u8]) {
    /// `blocking-write-and-flush` traps on more.
    const MAX_BYTES: usize = 4096;
    for line in lines.split_inclusive(|byte| *byte == b'\n') {
        let _ = if line.len() <= MAX_BYTES {
            stream.blocking_write_and_flush(line)
        } else {
            write(stream, line);
            stream.blocking_flush()
        };
    }
}
