//! The component's edge, and the only module that touches WASI. It makes direct, blocking calls.
//! The host carries on with a request once it is started, so several overlap with no executor.

mod fetch;
mod heap;
mod leftovers;
mod libc;
mod packed;
mod small_blocks;
mod sqlite;
mod streams;

use std::cell::OnceCell;
use std::time::Duration;

use wasi::cli::{environment, stderr, stdout};
use wasi::clocks::{monotonic_clock, wall_clock};
use wasi::http::types::{
    Fields, IncomingRequest, Method, OutgoingBody, OutgoingResponse, ResponseOutparam,
};
use wasi::io::streams::OutputStream;

use self::streams::Reader;
use crate::host::{Get, Host, Pending};
use crate::http::{Headers, Request, Response};
use crate::{Gateway, Settings};

thread_local! {
    static GATEWAY: OnceCell<&'static Gateway<'static>> = const { OnceCell::new() };
    /// Kept open, which saves two calls to the host for each request.
    static STDOUT: OnceCell<&'static OutputStream> = const { OnceCell::new() };
}

struct Wasi;

#[allow(unsafe_code)]
mod export {
    use super::Wasi;
    wasi::http::proxy::export!(Wasi);
}

impl wasi::exports::http::incoming_handler::Guest for Wasi {
    fn handle(incoming: IncomingRequest, outparam: ResponseOutparam) {
        let start = || {
            let settings = Box::leak(Box::new(Settings::new(environment::get_environment())));
            &*Box::leak(Box::new(Gateway::new(settings, packed::catalog())))
        };
        let gateway = GATEWAY.with(|gateway| *gateway.get_or_init(start));
        let method = incoming.method();
        let finished = OnceCell::new();
        let body = |headers: &Headers, limit: usize| {
            let reader = Reader::new(incoming.consume())?;
            let bytes = reader.read_request(headers, limit)?;
            finished.get_or_init(|| reader);
            Ok(bytes)
        };
        let fields = incoming.headers();
        let target = incoming.path_with_query().unwrap_or_default();
        let request = Request {
            method: name(&method),
            target: &target,
            headers: Headers(fields.entries()),
            body,
        };
        respond(gateway.handle(&request, &Wasi), outparam);
        if let Some(reader) = finished.into_inner() {
            leftovers::OF_REQUEST.take((reader, fields, incoming));
        }
    }
}

fn respond(response: Response, outparam: ResponseOutparam) {
    let Response {
        status,
        mut headers,
        body,
    } = response;
    if status != 204 {
        headers.set("content-length", body.len().to_string());
    }
    let outgoing =
        OutgoingResponse::new(Fields::from_list(&headers.0).unwrap_or_else(|_| Fields::new()));
    if status != 200 {
        let _ = outgoing.set_status_code(status);
    }
    let sink = outgoing.body();
    ResponseOutparam::set(outparam, Ok(outgoing));
    // A failure from here on means that the client has gone, and nobody is left to tell.
    let Ok(sink) = sink else { return };
    if !body.is_empty()
        && let Ok(stream) = sink.write()
    {
        streams::write(&stream, &body);
    }
    let _ = OutgoingBody::finish(sink, None);
}

fn name(method: &Method) -> &str {
    match method {
        Method::Get => "GET",
        Method::Head => "HEAD",
        Method::Post => "POST",
        Method::Put => "PUT",
        Method::Delete => "DELETE",
        Method::Connect => "CONNECT",
        Method::Options => "OPTIONS",
        Method::Trace => "TRACE",
        Method::Patch => "PATCH",
        Method::Other(name) => name,
    }
}

impl Host for Wasi {
    fn now(&self) -> Duration {
        let now = wall_clock::now();
        Duration::new(now.seconds, now.nanoseconds)
    }

    fn clock(&self) -> Duration {
        Duration::from_nanos(monotonic_clock::now())
    }

    fn pause(&self, duration: Duration) {
        monotonic_clock::subscribe_instant((self.clock() + duration).as_nanos() as u64).block();
    }

    fn audit(&self, lines: &[u8]) {
        let open = || &*Box::leak(Box::new(stdout::get_stdout()));
        streams::log(STDOUT.with(|stream| *stream.get_or_init(open)), lines);
    }

    fn warn(&self, message: &str) {
        streams::log(
            &stderr::get_stderr(),
            format!("porthole: {}\n", message.replace(char::is_control, " ")).as_bytes(),
        );
    }

    fn send(&self, get: Get) -> Box<dyn Pending + '_> {
        match fetch::start(get) {
            Ok(in_flight) => Box::new(in_flight),
            Err(broken) => Box::new(Err(broken)),
        }
    }
}
