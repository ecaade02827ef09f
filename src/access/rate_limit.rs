//! The hourly limit. Requests are counted in the store that `RATE_LIMIT_URL` names, or else by
//! the host, if it can count. With neither there is no limit.

use std::time::Duration;

use super::caller::{Caller, Rate};
use super::store::{Store, denies_on_failure};
use crate::host::Host;
use crate::http::Response;
use crate::settings::{BadSetting, Settings};

/// A call every twelve seconds: room for a working day's questions, but not for a runaway loop.
const DEFAULT_PER_HOUR: u64 = 300;
const HOUR_SECONDS: u64 = 3600;
/// Setting one of these shows that the operator expects a limit.
const TUNING: [&str; 3] = [
    "RATE_LIMIT_PER_HOUR",
    "RATE_LIMIT_TOKEN",
    "RATE_LIMIT_ON_FAILURE",
];

/// One user's count in one clock hour.
pub(super) struct Tally<'a> {
    pub user: &'a str,
    /// Hours since 1970.
    pub hour: u64,
    pub seconds_left: u64,
}

/// What came of adding to a tally.
pub(super) enum Count {
    /// The requests of this hour, the new ones included.
    Total(u64),
    /// Nothing counted them, and they may go on.
    Unknown,
    /// The store failed, and they may not go on.
    Denied,
}

/// Counts `requests` against the caller's hour, or returns the refusal.
pub(super) fn spend(
    requests: u64,
    caller: &Caller,
    now: Duration,
    settings: &Settings,
    host: &dyn Host,
) -> Result<(), Response> {
    let misconfigured = |bad: BadSetting| Response::error(500, &bad.report(host));
    let tally = Tally::new(caller, now);
    let total = match add(requests, &tally, settings, host).map_err(misconfigured)? {
        Count::Total(total) => total,
        Count::Unknown => return Ok(()),
        Count::Denied => {
            let refusal = Response::error(503, "the rate limit cannot be checked");
            return Err(refusal.with("retry-after", "5"));
        }
    };
    let usual = usual_per_hour(settings).map_err(misconfigured)?;
    let per_hour = match caller.rate {
        Rate::Usual => usual,
        Rate::Own(per_hour) => per_hour,
        Rate::Unlimited => u64::MAX,
    };
    if total > per_hour {
        let message = format!("over the rate limit of {per_hour} requests an hour");
        let seconds = tally.seconds_left.to_string();
        return Err(Response::error(429, &message).with("retry-after", seconds));
    }
    Ok(())
}

/// Counts further `requests` for work that is done already. It refuses nothing: the caller's next
/// request meets the new total.
pub fn charge(requests: u64, caller: &Caller, settings: &Settings, host: &dyn Host) {
    if requests == 0 || caller.rate == Rate::Unlimited {
        return;
    }
    if let Err(bad) = add(requests, &Tally::new(caller, host.now()), settings, host) {
        bad.report(host);
    }
}

/// Says so if a limit is set for this caller, but nothing counts their requests.
pub fn unenforced(caller: &Caller, settings: &Settings, host: &dyn Host) -> Option<BadSetting> {
    let what = match caller.rate {
        Rate::Own(_) => "`rate_limit` in an entry",
        Rate::Usual => TUNING.into_iter().find(|it| settings.get(it).is_some())?,
        Rate::Unlimited => return None,
    };
    if settings.get("RATE_LIMIT_URL").is_some() {
        return None;
    }
    let tally = Tally::new(caller, host.now());
    let host_counts = host.count(tally.user, tally.hour, 0).is_some();
    const FAULT: &str = "has no effect: there is no rate limit until RATE_LIMIT_URL names a store";
    (!host_counts).then(|| BadSetting::new(what, FAULT))
}

/// Every fault in the limit's settings.
pub(super) fn check(settings: &Settings) -> impl Iterator<Item = BadSetting> {
    let of_store = match Store::read(settings) {
        Ok(Some(_)) => None,
        Ok(None) => denies_on_failure(settings).err(),
        Err(bad) => Some(bad),
    };
    let faults = [of_store, usual_per_hour(settings).err()];
    faults.into_iter().flatten()
}

/// Inlined, so that the host's `count` is no call through a table, which a new instance must first fill.
#[inline(always)]
fn add(
    requests: u64,
    tally: &Tally,
    settings: &Settings,
    host: &dyn Host,
) -> Result<Count, BadSetting> {
    if let Some(store) = Store::read(settings)? {
        // A store that is down must not hide a malformed limit.
        usual_per_hour(settings)?;
        return Ok(store.add(requests, tally, host));
    }
    let total = host.count(tally.user, tally.hour, requests);
    Ok(total.map_or(Count::Unknown, Count::Total))
}

fn usual_per_hour(settings: &Settings) -> Result<u64, BadSetting> {
    let per_hour = settings.parse("RATE_LIMIT_PER_HOUR", "must be a whole number")?;
    Ok(per_hour.unwrap_or(DEFAULT_PER_HOUR))
}

impl<'a> Tally<'a> {
    fn new(caller: &'a Caller, now: Duration) -> Self {
        Tally {
            user: &caller.user,
            hour: now.as_secs() / HOUR_SECONDS,
            seconds_left: HOUR_SECONDS - now.as_secs() % HOUR_SECONDS,
        }
    }

    /// How long a store must keep the count. The extra minute allows for clocks that differ.
    pub fn seconds_to_keep(&self) -> u64 {
        (self.seconds_left + 60).min(HOUR_SECONDS)
    }
}
