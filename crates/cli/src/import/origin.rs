//! A description at a URL, and the files at its origin. No `$ref` or redirect leads to another.

use std::thread;

use anyhow::{Context, Result, anyhow, bail, ensure};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use porthole_catalog::url::Url;
use porthole_import::{Neighbour, Neighbours};
use ureq::http::{HeaderName, HeaderValue, Response, StatusCode, header};
use ureq::{Agent, Body};

use super::allowance::Allowance;
use crate::http;
use crate::trust::Trust;

/// A longer chain is taken for a loop.
const MAX_REDIRECTS: usize = 5;
/// What files' names have and URLs cannot, as in `users/{id} v2.yaml`.
const NOT_IN_URLS: &AsciiSet = &CONTROLS.add(b' ').add(b'{').add(b'}').add(b'[').add(b']');

/// Files are named by their URLs.
pub struct Origin {
    /// Where the description was found, after any redirects.
    pub description: Url,
    client: Agent,
    headers: Vec<(HeaderName, HeaderValue)>,
    allowance: Allowance,
}

/// Where a GET and its redirects ended.
enum Arrival {
    At(Url, Response<Body>),
    /// At a redirect to this other origin, which was not asked.
    Stopped(String),
}

impl Origin {
    /// The description's text and its origin. With headers, that is the origin that was asked.
    pub fn open(asked: &Url, headers: &[String], trust: &Trust) -> Result<(String, Self)> {
        let mut origin = Origin {
            description: asked.clone(),
            client: http::client(trust),
            headers: headers
                .iter()
                .map(|it| parse_header(it))
                .collect::<Result<_>>()?,
            allowance: Allowance::default(),
        };
        let (url, reply) = match origin.get(asked.clone(), headers.is_empty())? {
            Arrival::At(url, reply) => (url, reply),
            Arrival::Stopped(other) => bail!(
                "it redirects to {other}, and --header goes only to the origin you named; \
                 import from there if you trust it"
            ),
        };
        origin.description = url;
        Ok((origin.text_of(reply)?, origin))
    }

    fn get(&self, mut url: Url, may_leave: bool) -> Result<Arrival> {
        for _ in 0..=MAX_REDIRECTS {
            let reply = self.send(&url)?;
            let status = reply.status();
            if !status.is_redirection() {
                return Ok(Arrival::At(url, reply));
            }
            let location = reply.headers().get(header::LOCATION);
            url = location
                .and_then(|it| url.resolve(it.to_str().ok()?))
                .with_context(|| format!("the server answered {status} with no usable Location"))?;
            if !may_leave && url.origin() != self.description.origin() {
                return Ok(Arrival::Stopped(url.origin()));
            }
        }
        bail!("it redirects more than {MAX_REDIRECTS} times")
    }

    fn send(&self, url: &Url) -> Result<Response<Body>> {
        let mut request = self.client.get(url.to_string());
        if !self.headers.iter().any(|(name, _)| name == header::ACCEPT) {
            let formats = "application/json, application/yaml;q=0.9, */*;q=0.8";
            request = request.header(header::ACCEPT, formats);
        }
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        Ok(request.call()?)
    }

    fn text_of(&self, reply: Response<Body>) -> Result<String> {
        let status = reply.status();
        let advice = match status {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                "; give or check --header 'Authorization: ...'"
            }
            _ => "",
        };
        ensure!(status.is_success(), "the server answered {status}{advice}");
        self.allowance.read_text(reply.into_body().into_reader())
    }

    /// A file that is not there is the description's fault. Any other failure may pass, and must
    /// not cost the catalog its tools.
    fn fetch(&self, url: Url) -> Result<Result<Neighbour, String>> {
        Ok(match self.get(url, false)? {
            Arrival::Stopped(other) => {
                Err(format!("redirects to {other}, which is another origin"))
            }
            Arrival::At(_, reply) if matches!(reply.status().as_u16(), 404 | 410) => Err(format!(
                "is not there: the server answered {}",
                reply.status()
            )),
            Arrival::At(url, reply) => Ok(Neighbour {
                name: url.to_string(),
                text: self.text_of(reply)?,
            }),
        })
    }

    fn fetch_each(&self, names: &[String]) -> Result<Vec<Result<Neighbour, String>>> {
        let mut files = Vec::new();
        for name in names {
            let url = Url::parse(name).map_err(|why| anyhow!("a $ref {why}"))?;
            let shown = without_query(&url);
            files.push(
                self.fetch(url)
                    .with_context(|| format!("cannot fetch {shown}"))?,
            );
        }
        Ok(files)
    }
}

impl Neighbours for Origin {
    fn own_name(&self) -> String {
        self.description.to_string()
    }

    fn locate(&self, from: &str, reference: &str) -> Result<String, String> {
        let reference = utf8_percent_encode(reference, NOT_IN_URLS).to_string();
        let url = Url::parse(from)
            .ok()
            .and_then(|from| from.resolve(&reference));
        let url = url.filter(|url| url.origin() == self.description.origin());
        let url = url.ok_or("is outside the description's origin")?;
        // The description's own address may need the query that the user gave.
        let is_description = url.path == self.description.path && url.query.is_empty();
        Ok(if is_description {
            self.own_name()
        } else {
            url.to_string()
        })
    }

    fn read(&self, names: &[String]) -> Result<Vec<Result<Neighbour, String>>> {
        let shares = names.chunks(names.len().div_ceil(http::CONNECTIONS).max(1));
        thread::scope(|scope| {
            let threads = Vec::from_iter(shares.map(|it| scope.spawn(|| self.fetch_each(it))));
            let mut files = Vec::new();
            for thread in threads {
                files.extend(thread.join().map_err(|_| anyhow!("a fetch failed"))??);
            }
            Ok(files)
        })
    }
}

/// A URL's query may hold a key, so no message repeats it.
pub fn without_query(url: &Url) -> String {
    url.origin() + &url.path
}

/// The error does not quote the text, which holds a credential.
fn parse_header(text: &str) -> Result<(HeaderName, HeaderValue)> {
    let parsed = text
        .split_once(':')
        .and_then(|(name, value)| name.trim().parse().ok().zip(value.trim().parse().ok()));
    parsed.context("--header must look like 'Authorization: Token abc'")
}
