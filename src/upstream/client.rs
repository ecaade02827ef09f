//! One call's way to one path of the API.

use std::cell::{Ref, RefCell};
use std::rc::Rc;
use std::time::Duration;

use porthole_catalog::Auth;
use porthole_catalog::url::Url;

use super::body::Body;
use super::config::Config;
use super::unreadable::{MAX_BYTES, too_large};
use super::{Api, credential};
use crate::excerpt::clip;
use crate::failure::{Cause, Failure};
use crate::host::{Broken, Fetched, Get, Host, Pending};
use crate::http::Headers;
use crate::redact::{self, Mask};
use crate::request::{Pair, Query, Target};
use crate::settings::{BadSetting, Secret};

/// Enough for a trailing slash and a moved resource. A longer chain is taken for a loop.
const MAX_REDIRECTS: usize = 3;
/// Few servers read a longer request line, and hosts refuse one with no reason given.
const MAX_URL_BYTES: usize = 32 << 10;

/// Sends the GETs of one call, to one path, and follows their redirects.
pub struct Client<'a> {
    pub host: &'a dyn Host,
    /// The mask for all that this client reads.
    pub mask: Rc<Mask<'a>>,
    config: &'a Config,
    path: String,
    headers: Headers,
    /// The credential, where it goes in the query.
    credential: Option<Pair>,
    contact: RefCell<Contact>,
}

/// What the audit line says of a client's requests.
#[derive(Default)]
pub struct Contact {
    /// The path that was asked for last.
    pub path: Option<String>,
    pub last_status: Option<u16>,
    /// The status of the last reply that held data. A look past a list's end may fail after it.
    pub last_success: Option<u16>,
}

/// A GET that has been started.
pub struct Sent<'a> {
    /// It is shown in errors, so it never holds the credential.
    url: Url,
    deadline: Duration,
    pending: Box<dyn Pending + 'a>,
}

impl<'a> Client<'a> {
    /// Sends nothing yet.
    pub fn new(api: &Api<'a>, target: &Target) -> Result<Self, Failure> {
        let bad_setting = |bad: &BadSetting| Failure::new(Cause::Setting, bad.report(api.host));
        let upstream = &api.catalog.upstream;
        let config = (api.upstream.config(upstream, api.settings)).map_err(bad_setting)?;

        let mut headers = Headers::default();
        headers.set("accept", "application/json");
        headers.set("user-agent", config.user_agent.as_str());
        for (name, value) in &target.headers {
            headers.set(name, value.trim());
        }
        for (name, value) in &upstream.headers {
            headers.set(name, *value);
        }
        if let Some(media_type) = target.accept {
            headers.set("accept", media_type);
        }

        let tokens = [api.own_token, config.token.as_ref()].into_iter().flatten();
        let mut secrets = Vec::from_iter(tokens.map(Secret::expose).map(String::from));
        let presented = match (upstream.auth, secrets.first()) {
            (Auth::None, _) => credential::Presented::default(),
            (_, None) => {
                let name = format!("{}_TOKEN", upstream.prefix);
                let bad = BadSetting::new(&name, "is not set, so nothing was sent");
                return Err(bad_setting(&bad));
            }
            (Auth::Query { key }, _) if target.query.sets(key) => {
                return Err(format!("a caller cannot set `{key}`.").into());
            }
            (auth, Some(token)) => credential::present(auth, token, &mut headers),
        };
        secrets.extend(presented.spellings);

        let path = target.path.as_str();
        Ok(Client {
            host: api.host,
            mask: Rc::new(Mask::new(&api.catalog.results, secrets, path)),
            config,
            path: [&config.base.path, "/", path].concat(),
            headers,
            credential: presented.pair,
            contact: RefCell::default(),
        })
    }

    /// How long the operator lets the API take.
    pub fn timeout(&self) -> Duration {
        self.config.timeout
    }

    /// The query key of the credential, which next links and redirects repeat.
    pub fn credential_key(&self) -> Option<&str> {
        self.credential.as_ref().map(|pair| &*pair.key)
    }

    /// What has been asked and answered so far.
    pub fn contact(&self) -> Ref<'_, Contact> {
        self.contact.borrow()
    }

    /// Starts a GET that must end by `deadline`, its redirects included.
    pub fn start(&self, query: &Query, deadline: Duration) -> Result<Sent<'a>, Failure> {
        let url = Url {
            path: self.path.clone(),
            query: query.encode(),
            ..self.config.base.clone()
        };
        self.send(url, deadline)
    }

    /// Waits for the body of a successful reply.
    pub fn finish(&self, mut sent: Sent<'a>) -> Result<Body, Failure> {
        let mut redirects = 0;
        loop {
            let url = &sent.url;
            let reply = sent.pending.wait().map_err(|it| self.broken(url, it))?;
            self.contact.borrow_mut().last_status = Some(reply.status);
            let location = reply.headers.get("location");
            match (reply.status, location) {
                (200..=299, _) => {
                    self.contact.borrow_mut().last_success = Some(reply.status);
                    return Body::read(reply)?.into_data();
                }
                (status @ (301..=303 | 307 | 308), Some(location)) => {
                    let next = (self.redirected(url, location, redirects))
                        .map_err(|why| self.refusal(status, url, &why, None))?;
                    (sent, redirects) = (self.send(next, sent.deadline)?, redirects + 1);
                }
                _ => return Err(self.unsuccessful(url, reply)),
            }
        }
    }

    fn send(&self, url: Url, deadline: Duration) -> Result<Sent<'a>, Failure> {
        if url.path.len() + url.query.len() > MAX_URL_BYTES {
            let limit = MAX_URL_BYTES >> 10;
            let message =
                format!("the URL would be over the limit of {limit} KiB. Nothing was sent.");
            return Err(Failure::new(Cause::Limit, message));
        }
        self.contact.borrow_mut().path = Some(self.mask.scrub(&url.path).into());
        let with_credential = self.credential.clone().map(|pair| {
            let joint = if url.query.is_empty() { "" } else { "&" };
            let query = [&url.query, joint, &Query(vec![pair]).encode()].concat();
            Url {
                query,
                ..url.clone()
            }
        });
        let pending = self.host.send(Get {
            url: with_credential.as_ref().unwrap_or(&url),
            headers: self.headers.clone(),
            deadline,
            max_bytes: MAX_BYTES,
        });
        Ok(Sent {
            url,
            deadline,
            pending,
        })
    }

    /// Where a redirect leads, or why it is not followed.
    fn redirected(&self, from: &Url, location: &str, redirects: usize) -> Result<Url, String> {
        if redirects == MAX_REDIRECTS {
            return Err(format!("over the limit of {MAX_REDIRECTS} redirects"));
        }
        let next = match from.resolve(location) {
            Some(next) if self.config.base.contains(&next) => next,
            outside => {
                let place = outside.map(|url| url.origin() + &url.path);
                let place = place.as_deref().unwrap_or("an unreadable address");
                return Err(format!(
                    "the redirect to {place} leaves the base URL, and was not followed"
                ));
            }
        };
        self.mask.visit(&next.path[self.config.base.path.len()..]);
        let mut query = Query::parse(&next.query);
        (query.0).retain(|pair| Some(&*pair.key) != self.credential_key());
        let query = query.encode();
        Ok(Url { query, ..next })
    }

    /// The failure of a call whose time was up before its request could be sent.
    pub fn out_of_time(&self) -> Failure {
        let url = Url {
            path: self.path.clone(),
            ..self.config.base.clone()
        };
        self.broken(&url, Broken::TimedOut)
    }

    fn broken(&self, url: &Url, broken: Broken) -> Failure {
        let seconds = self.config.timeout.as_secs_f32();
        let (cause, outcome) = match broken {
            Broken::TooLarge => return too_large(),
            Broken::TimedOut => (Cause::Timeout, format!("timed out after {seconds} seconds")),
            broken => (Cause::Transport, format!("failed: {broken}")),
        };
        let message = format!("the request to {url} {outcome}");
        Failure::new(cause, self.mask.scrub(&message))
    }

    fn unsuccessful(&self, url: &Url, reply: Fetched) -> Failure {
        let (status, retry_after) = (reply.status, reply.headers.get("retry-after"));
        let retry_after = retry_after.map(|after| clip(&self.mask.scrub(after)));
        let text = match Body::read(reply) {
            Ok(body) => redact::masked_error(&body.text, body.form, &self.mask),
            Err(failure) => format!("({})", failure.message),
        };
        self.refusal(status, url, &text, retry_after)
    }

    fn refusal(&self, code: u16, url: &Url, text: &str, retry_after: Option<String>) -> Failure {
        let message = format!("HTTP {code} error for {url}: {text}");
        let cause = Cause::Status { code, retry_after };
        Failure::new(cause, self.mask.scrub(&message))
    }
}
