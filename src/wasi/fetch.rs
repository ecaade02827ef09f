//! Outgoing requests. They never set a method, and WASI's default is GET.

use std::time::Duration;

use wasi::http::outgoing_handler;
use wasi::http::types::{
    ErrorCode, Fields, FutureIncomingResponse, OutgoingBody, OutgoingRequest, Scheme,
};

use super::leftovers;
use super::streams::{Deadline, Reader};
use crate::host::{Broken, Fetched, Get, Pending};
use crate::http::Headers;

/// A request that the host carries on with while the gateway does something else.
pub struct InFlight {
    response: FutureIncomingResponse,
    deadline: Duration,
    max_bytes: usize,
}

pub fn start(get: Get) -> Result<InFlight, Broken> {
    let refused = |part| Broken::Unreachable(format!("the host refuses the request's {part}"));
    let headers = Fields::from_list(&get.headers.0).map_err(|_| refused("headers"))?;
    let scheme = if get.url.https {
        Scheme::Https
    } else {
        Scheme::Http
    };
    let request = OutgoingRequest::new(headers);
    request
        .set_scheme(Some(&scheme))
        .and_then(|()| request.set_authority(Some(&get.url.authority)))
        .and_then(|()| request.set_path_with_query(Some(&get.url.path_and_query())))
        .map_err(|()| refused("URL"))?;
    // jco keeps the connection open for ever unless the empty body is ended.
    let no_body = request.body();
    let response = outgoing_handler::handle(request, None)?;
    let _ = no_body.map(|body| OutgoingBody::finish(body, None));
    Ok(InFlight {
        response,
        deadline: get.deadline,
        max_bytes: get.max_bytes,
    })
}

impl Pending for InFlight {
    fn wait(self: Box<Self>) -> Result<Fetched, Broken> {
        let deadline = Deadline::at(self.deadline);
        let has_answered = self.response.subscribe();
        deadline.wait(&has_answered)?;
        let outcome = self.response.get().and_then(Result::ok);
        let response = outcome.ok_or(Broken::CutShort)??;
        let fields = response.headers();
        let (status, headers) = (response.status(), Headers(fields.entries()));
        let mut body = Vec::new();
        if !matches!(status, 204 | 304) {
            let reader = Reader::new(response.consume())?;
            body = reader.read_reply(&headers, self.max_bytes, &deadline)?;
            leftovers::OF_REPLY.take((reader, fields, response, has_answered, self, deadline));
        }
        Ok(Fetched {
            status,
            headers,
            body,
        })
    }
}

impl From<ErrorCode> for Broken {
    fn from(code: ErrorCode) -> Self {
        let cause = match code {
            ErrorCode::HttpRequestDenied | ErrorCode::DestinationIpProhibited => {
                return Broken::Denied;
            }
            ErrorCode::TlsProtocolError
            | ErrorCode::TlsCertificateError
            | ErrorCode::TlsAlertReceived(_) => {
                return Broken::Tls;
            }
            ErrorCode::HttpResponseIncomplete => return Broken::CutShort,
            ErrorCode::DnsError(_) | ErrorCode::DnsTimeout | ErrorCode::DestinationNotFound => {
                "the name was not found".into()
            }
            ErrorCode::ConnectionRefused => "connection refused".into(),
            ErrorCode::HttpProtocolError | ErrorCode::ConnectionTerminated => {
                "it closed without a whole HTTP reply".into()
            }
            ErrorCode::InternalError(Some(cause)) => cause,
            other => format!("{other:?}").replace("ErrorCode::", ""),
        };
        Broken::Unreachable(cause)
    }
}
