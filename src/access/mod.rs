//! Who is calling, what they may use, and how often.
//!
//! ```text
//! a token -> tokens ----------------------------> entry -> Caller -> rate_limit -> store
//!        \-> oauth -> jwt -> keys -> users ---/
//! ```
//!
//! A presented token is first looked for among the operator's own (`tokens`). Where sign-in is on
//! (`oauth`), it may instead be a provider's: `jwt` checks its claims, `keys` its signature, and
//! `users` finds the person on the list. Either way ends at an `entry` in the settings, which
//! makes a [`Caller`]. `rate_limit` then counts that caller's requests.
//!
//! A refused request is told almost nothing. The reason goes to the log, and a token never does.

mod caller;
mod entry;
mod jwt;
mod keys;
mod oauth;
pub mod rate_limit;
mod signature;
mod store;
mod token_shape;
mod tokens;
mod users;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use self::caller::Caller;
use self::jwt::Rejection;
use self::oauth::OAuth;
use self::tokens::Tokens;
use crate::host::Host;
use crate::http::{Headers, Response};
use crate::settings::{BadSetting, Settings};

/// The settings that let somebody in by a credential.
const SOURCES: [&str; 3] = ["EDGE_TOKENS", "MCP_TOKEN", "OAUTH_ISSUER"];

/// Why a request has no [`Caller`], and what to answer.
pub enum Refusal {
    /// The request proved no identity, and is told nothing.
    Stranger(Response),
    /// The person signed in, but may not enter.
    NotListed { user: String, response: Response },
}

/// The sources of credentials, each read when a request first needs it. One that is malformed
/// grants nothing, and the others go on working.
pub struct Access<'a> {
    settings: &'a Settings,
    tokens: OnceLock<Tokens<'a>>,
    oauth: OnceLock<Option<OAuth<'a>>>,
    /// Whether the log has said that a limit is set and not enforced. Once is enough.
    has_warned: AtomicBool,
}

impl<'a> Access<'a> {
    /// Reads nothing yet.
    pub fn new(settings: &'a Settings) -> Self {
        Access {
            settings,
            tokens: OnceLock::new(),
            oauth: OnceLock::new(),
            has_warned: AtomicBool::new(false),
        }
    }

    /// The only way from an HTTP request to a [`Caller`].
    pub fn authenticate(
        &self,
        headers: &Headers,
        now: Duration,
        host: &dyn Host,
    ) -> Result<Caller<'a>, Refusal> {
        if allows_anonymous(self.settings) {
            return Ok(Caller::unrestricted("anonymous"));
        }
        if let Some(bad) = nobody_can_enter(self.settings) {
            bad.report(host);
        }
        let Some(token) = presented_token(headers) else {
            return Err(self.unauthorized(None, host));
        };
        let tokens = self
            .tokens
            .get_or_init(|| Tokens::read(self.settings, host));
        if let Some(caller) = tokens.caller(token, now, host) {
            return Ok(caller);
        }
        self.sign_in(token, tokens, now, host)
    }

    /// For a token that is none of the operator's own. Inlined, it would add 2 KB to the stack of
    /// every request, and so a page fault to a new instance.
    #[inline(never)]
    fn sign_in(
        &self,
        token: &str,
        tokens: &Tokens,
        now: Duration,
        host: &dyn Host,
    ) -> Result<Caller<'a>, Refusal> {
        if let Some(oauth) = self.oauth(host) {
            match oauth.verify(token, now, host) {
                Ok(person) => {
                    let caller = oauth.admit(&person, now, host);
                    return caller.ok_or_else(|| not_listed(person.name()));
                }
                Err(Rejection::NoKeys) => return Err(keys_unavailable()),
                Err(Rejection::Failed(check)) => {
                    host.warn(&format!("sign-in refused a token: {check}"));
                }
            }
        }
        tokens.report_backwards_entries(host);
        Err(self.unauthorized(Some("invalid_token"), host))
    }

    /// Counts `requests` against the caller's hour, or returns the refusal.
    pub fn spend(
        &self,
        requests: u64,
        caller: &Caller,
        now: Duration,
        host: &dyn Host,
    ) -> Result<(), Response> {
        if let Some(bad) = rate_limit::unenforced(caller, self.settings, host)
            && !self.has_warned.swap(true, Ordering::Relaxed)
        {
            bad.report(host);
        }
        rate_limit::spend(requests, caller, now, self.settings, host)
    }

    /// The OAuth metadata, if sign-in is on and `path` is one of its addresses.
    pub fn metadata(&self, path: &str, endpoint: &str, host: &dyn Host) -> Option<String> {
        let suffix = path.strip_prefix(oauth::METADATA_PATH)?;
        self.oauth(host)?.metadata(suffix, endpoint)
    }

    fn oauth(&self, host: &dyn Host) -> Option<&OAuth<'a>> {
        let oauth = self.oauth.get_or_init(|| {
            OAuth::read(self.settings).unwrap_or_else(|bad| {
                bad.report(host);
                None
            })
        });
        oauth.as_ref()
    }

    fn unauthorized(&self, error: Option<&str>, host: &dyn Host) -> Refusal {
        let challenge = match self.oauth(host) {
            Some(oauth) => oauth.challenge(error),
            None => "Bearer".into(),
        };
        Refusal::Stranger(Response::error(401, "unauthorized").with("www-authenticate", challenge))
    }
}

/// Every fault in the settings of access, of which a request meets only its own.
pub fn check(settings: &Settings) -> Vec<BadSetting> {
    let mut faults = Vec::from_iter(nobody_can_enter(settings).or(unclear_anonymity(settings)));
    faults.extend(tokens::check(settings));
    faults.extend(OAuth::read(settings).err());
    faults.extend(users::check(settings));
    faults.extend(rate_limit::check(settings));
    faults
}

/// Whether any setting is meant to let somebody in.
pub fn is_set_up(settings: &Settings) -> bool {
    has_a_source(settings) || allows_anonymous(settings)
}

fn has_a_source(settings: &Settings) -> bool {
    SOURCES.iter().any(|name| settings.get(name).is_some())
}

fn allows_anonymous(settings: &Settings) -> bool {
    let value = settings.get("ALLOW_ANONYMOUS");
    value.is_some_and(|value| value.eq_ignore_ascii_case("true")) && !has_a_source(settings)
}

fn nobody_can_enter(settings: &Settings) -> Option<BadSetting> {
    const FAULT: &str = "is not `true`, and none of EDGE_TOKENS, MCP_TOKEN and OAUTH_ISSUER is \
                         set, so nobody can enter";
    (!is_set_up(settings)).then(|| BadSetting::new("ALLOW_ANONYMOUS", FAULT))
}

fn unclear_anonymity(settings: &Settings) -> Option<BadSetting> {
    let value = settings.get("ALLOW_ANONYMOUS")?;
    let is_clear = value.eq_ignore_ascii_case("true") || value.eq_ignore_ascii_case("false");
    (!is_clear).then(|| BadSetting::new("ALLOW_ANONYMOUS", "must be `true` or `false`"))
}

/// It has no challenge. Clients answer one by signing in again, which would change nothing.
fn not_listed(user: &str) -> Refusal {
    Refusal::NotListed {
        user: user.into(),
        response: Response::error(403, "forbidden"),
    }
}

/// A 401 would make the client throw away a token that may be good.
fn keys_unavailable() -> Refusal {
    let response = Response::error(503, "the sign-in provider's keys cannot be fetched");
    let seconds = keys::FETCH_INTERVAL.as_secs();
    Refusal::Stranger(response.with("retry-after", seconds.to_string()))
}

fn presented_token(headers: &Headers) -> Option<&str> {
    headers
        .get("authorization")
        .and_then(bearer_token)
        .or_else(|| headers.get("x-mcp-token"))
        .filter(|token| !token.is_empty())
}

/// Another scheme, such as a proxy's `Basic`, is not meant for the gateway.
fn bearer_token(authorization: &str) -> Option<&str> {
    let (scheme, token) = authorization.split_once([' ', '\t'])?;
    let is_ours = scheme.eq_ignore_ascii_case("bearer") || scheme.eq_ignore_ascii_case("token");
    is_ours.then(|| token.trim_ascii_start())
}
