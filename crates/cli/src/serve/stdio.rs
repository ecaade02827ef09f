//! MCP on standard input and output: one message to a line, and nothing else.

use std::collections::BTreeMap;
use std::future::pending;
use std::io::{self, BufRead, Read, Write};
use std::sync::{Arc, Weak};

use anyhow::{Context, Result};
use porthole::MAX_BODY_BYTES;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::signals::Signals;
use crate::native::cancellable::Cancellable;
use crate::source::Running;

/// More calls than any client makes at once. Further lines wait in the pipe.
const MAX_IN_FLIGHT: u32 = 64;
const INVALID_REQUEST: i32 = -32600;

/// Answers each message on a thread of its own, so that a long call holds up no other. Returns at
/// the end of input, once every call has ended.
pub fn serve(Running { gateway, host }: Running) -> Result<()> {
    let places = Arc::new(Semaphore::new(MAX_IN_FLIGHT as usize));
    let signals = host.runtime.block_on(async { Signals::watch() })?;
    host.runtime.spawn(exit_on_signal(signals, places.clone()));
    let mut calls = Calls::default();
    let mut input = io::stdin().lock();
    loop {
        let message = match read_line(&mut input).context("cannot read standard input")? {
            Line::Message(message) => message,
            Line::Blank => continue,
            Line::TooLong => {
                write_line(too_long());
                continue;
            }
            Line::End => break,
        };
        let call = Arc::new(Cancellable::new(host));
        calls.track(&message, &call);
        let place = host.runtime.block_on(places.clone().acquire_owned())?;
        host.runtime.spawn_blocking(move || {
            if let Some(reply) = gateway.answer(&message, &*call)
                && !call.is_cancelled()
            {
                write_line(reply);
            }
            drop(place);
        });
    }
    let _all_ended = host.runtime.block_on(places.acquire_many(MAX_IN_FLIGHT))?;
    Ok(())
}

/// Ends the process once a signal has come and every call has ended, or a second signal has come.
/// Nothing else can interrupt the wait for input.
async fn exit_on_signal(mut signals: Signals, places: Arc<Semaphore>) {
    signals.unless_stopped(pending::<()>()).await;
    let _all_ended = signals
        .unless_stopped(places.acquire_many(MAX_IN_FLIGHT))
        .await;
    std::process::exit(0);
}

/// The requests that may still be running, with their ids.
#[derive(Default)]
struct Calls(Vec<(Value, Weak<Cancellable>)>);

impl Calls {
    /// Notes a request, or cancels the one that a notification names. A batch cannot be cancelled.
    fn track(&mut self, message: &[u8], call: &Arc<Cancellable>) {
        let message = Members::of(message);
        if let Some(id) = message.get("id") {
            self.0.retain(|(_, call)| call.strong_count() > 0);
            self.0.push((id, Arc::downgrade(call)));
        } else if message.get("method").unwrap_or_default() == "notifications/cancelled" {
            self.cancel(&message.get("params").unwrap_or_default()["requestId"]);
        }
    }

    fn cancel(&self, wanted: &Value) {
        let named = self.0.iter().filter(|(id, _)| id == wanted);
        for call in named.filter_map(|(_, call)| call.upgrade()) {
            call.cancel();
        }
    }
}

/// A message's members, each left as text until it is asked for, since `params` may be large.
struct Members<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Members<'a> {
    /// What is no JSON object has none.
    fn of(message: &'a [u8]) -> Self {
        Members(serde_json::from_slice(message).unwrap_or_default())
    }

    fn get(&self, name: &str) -> Option<Value> {
        serde_json::from_str(self.0.get(name)?.get()).ok()
    }
}

enum Line {
    Message(Vec<u8>),
    Blank,
    TooLong,
    End,
}

fn read_line(input: &mut impl BufRead) -> io::Result<Line> {
    let mut line = Vec::new();
    let with_ending = MAX_BODY_BYTES + "\r\n".len();
    input
        .take(with_ending as u64)
        .read_until(b'\n', &mut line)?;
    let is_cut = line.len() == with_ending && !line.ends_with(b"\n");
    if is_cut {
        input.skip_until(b'\n')?;
    }
    Ok(match line.trim_ascii_end().len() {
        _ if line.is_empty() => Line::End,
        length if is_cut || length > MAX_BODY_BYTES => Line::TooLong,
        0 => Line::Blank,
        _ => Line::Message(line),
    })
}

fn too_long() -> Vec<u8> {
    let limit = MAX_BODY_BYTES >> 20;
    let message = format!("the message is over the limit of {limit} MiB");
    let reply = json!({"jsonrpc": "2.0", "error": {"code": INVALID_REQUEST, "message": message}});
    reply.to_string().into()
}

/// A client that has stopped reading has gone, and the end of input follows.
fn write_line(mut reply: Vec<u8>) {
    reply.push(b'\n');
    let _ = io::stdout().write_all(&reply);
}
