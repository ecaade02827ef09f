//! The store of the hourly counts. A count is one atomic increment there, so it is exact across
//! hosts. Webdis, Upstash and the Spin counter all take Redis commands as URL paths.

use std::time::Duration;

use porthole_catalog::url::Url;
use sha2::{Digest, Sha256};

use super::rate_limit::{Count, Tally};
use crate::excerpt;
use crate::host::{Broken, Fetched, Get, Host};
use crate::http::Headers;
use crate::json::{self, Json};
use crate::settings::{BadSetting, Settings};

/// For all calls to the store together. It leaves a request's whole delay under half a second.
const STORE_TIMEOUT: Duration = Duration::from_millis(450);
/// Spin's counter runs in the gateway's own process, so it is late, or finds no free instance, only
/// during a burst. Giving up on it then would let the whole burst through.
const IN_PROCESS_TIMEOUT: Duration = Duration::from_secs(10);
const IN_PROCESS_RETRIES: usize = 15;
/// Lets other requests end. All pauses together are shorter than `STORE_TIMEOUT`.
const RETRY_PAUSE: Duration = Duration::from_millis(25);
/// A reply is one number, or one line about an error.
const MAX_REPLY_BYTES: usize = 4096;
/// Enough of a store's error to search for.
const MAX_ERROR_CHARS: usize = 200;

/// Where the store is, and what to do while it is down.
pub struct Store<'a> {
    url: Url,
    token: Option<&'a str>,
    route: Route,
    /// `RATE_LIMIT_ON_FAILURE`, if it is set.
    denies_on_failure: Option<bool>,
}

/// How a command gets to the store.
enum Route {
    Network,
    /// The store is a component of the same Spin application.
    InProcess,
    /// Such a component passes the command on to the store; `spin.toml` says why.
    Relay(Url),
}

/// Why a command gave no number.
struct Fault {
    text: String,
    /// Whether Spin's full pool of instances can be the cause. A caller can fill it, and must not
    /// get past the limit that way.
    may_be_a_burst: bool,
}

impl<'a> Store<'a> {
    /// `None` if no store is set.
    pub fn read(settings: &'a Settings) -> Result<Option<Self>, BadSetting> {
        let Some(url) = read_url("RATE_LIMIT_URL", settings)? else {
            return Ok(None);
        };
        let route = if url.authority.ends_with(".spin.internal") {
            Route::InProcess
        } else {
            read_url("RATE_LIMIT_RELAY", settings)?.map_or(Route::Network, Route::Relay)
        };
        Ok(Some(Store {
            url,
            token: settings.line("RATE_LIMIT_TOKEN")?,
            route,
            denies_on_failure: denies_on_failure(settings)?,
        }))
    }

    /// Adds `requests` to the tally. A failure is logged.
    pub fn add(&self, requests: u64, tally: &Tally, host: &dyn Host) -> Count {
        // As a digest, no user's name can change the command.
        let user = const_hex::encode(&Sha256::digest(tally.user)[..16]);
        let timeout = match self.route {
            Route::InProcess => IN_PROCESS_TIMEOUT,
            Route::Network | Route::Relay(_) => STORE_TIMEOUT,
        };
        let key = Key {
            store: self,
            name: format!("porthole:{}:{user}", tally.hour),
            deadline: host.clock() + timeout,
            host,
        };
        match key.run("INCRBY", requests) {
            Ok(total) => {
                // The first request sets the key's end. A few later ones repeat that, in case it
                // was lost, so a failure here needs no more than its line in the log.
                if total == requests || total.is_power_of_two() {
                    key.run("EXPIRE", tally.seconds_to_keep()).ok();
                }
                Count::Total(total)
            }
            Err(fault) if self.denies_on_failure.unwrap_or(fault.may_be_a_burst) => Count::Denied,
            Err(_) => Count::Unknown,
        }
    }

    fn may_be_a_burst(&self, outcome: &Result<Fetched, Broken>) -> bool {
        match self.route {
            Route::Network => false,
            Route::InProcess => true,
            // A relay that did start answers for a store that is down, and waits for a slow one.
            Route::Relay(_) => !matches!(outcome, Ok(_) | Err(Broken::TimedOut | Broken::TooLarge)),
        }
    }

    /// The store's own words, on one line, and without the token that it may have echoed.
    fn describe(&self, reply: &Fetched) -> String {
        let mut text = String::from_utf8_lossy(&reply.body).into_owned();
        if let Some(token) = self.token {
            text = text.replace(token, "[redacted]");
        }
        let text = json::quote(excerpt::first_chars(text.trim(), MAX_ERROR_CHARS));
        format!("it answered with status {} and {text}", reply.status)
    }
}

/// One key in the store, for the commands of one request.
struct Key<'a> {
    store: &'a Store<'a>,
    name: String,
    deadline: Duration,
    host: &'a dyn Host,
}

impl Key<'_> {
    fn run(&self, command: &str, number: u64) -> Result<u64, Fault> {
        let mut retries = 0;
        loop {
            match self.send(command, number) {
                Ok(answer) => return Ok(answer),
                Err(fault) if fault.may_be_a_burst && retries < IN_PROCESS_RETRIES => retries += 1,
                Err(fault) => {
                    self.host.warn(&format!(
                        "the rate limit's store (RATE_LIMIT_URL) failed at {command}: {}",
                        fault.text
                    ));
                    return Err(fault);
                }
            }
            self.host.pause(RETRY_PAUSE);
        }
    }

    fn send(&self, command: &str, number: u64) -> Result<u64, Fault> {
        let store = self.store;
        let mut url = &Url {
            path: format!("{}/{command}/{}/{number}", store.url.path, self.name),
            ..store.url.clone()
        };
        let mut headers = Headers::default();
        if let Some(token) = store.token {
            headers.set("authorization", format!("Bearer {token}"));
        }
        if let Route::Relay(relay) = &store.route {
            headers.set("porthole-relay-to", url.to_string());
            url = relay;
        }
        let outcome = self.host.get(Get {
            url,
            headers,
            deadline: self.deadline,
            max_bytes: MAX_REPLY_BYTES,
        });
        let text = match &outcome {
            Ok(reply) => match answer(reply, command) {
                Some(answer) => return Ok(answer),
                None => store.describe(reply),
            },
            Err(broken) => broken.to_string(),
        };
        Err(Fault {
            text,
            may_be_a_burst: store.may_be_a_burst(&outcome),
        })
    }
}

/// What `RATE_LIMIT_ON_FAILURE` says, if it is set.
pub(super) fn denies_on_failure(settings: &Settings) -> Result<Option<bool>, BadSetting> {
    const NAME: &str = "RATE_LIMIT_ON_FAILURE";
    match settings.get(NAME) {
        None => Ok(None),
        Some(policy) if policy.eq_ignore_ascii_case("allow") => Ok(Some(false)),
        Some(policy) if policy.eq_ignore_ascii_case("deny") => Ok(Some(true)),
        Some(_) => Err(BadSetting::new(NAME, "must be `allow` or `deny`")),
    }
}

fn read_url(name: &str, settings: &Settings) -> Result<Option<Url>, BadSetting> {
    let url = settings.get(name).map(Url::parse_base).transpose();
    url.map_err(|fault| BadSetting::new(name, fault))
}

/// Upstash and the Spin counter call it `result`. Webdis names it after the command.
fn answer(reply: &Fetched, command: &str) -> Option<u64> {
    if reply.status != 200 {
        return None;
    }
    let body = Json::parse(str::from_utf8(&reply.body).ok()?).ok()?;
    let answer = body.get("result").or_else(|| body.get(command))?;
    answer.text().parse().ok()
}
