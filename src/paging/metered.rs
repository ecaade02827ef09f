//! The source of a scan's pages, which keeps to an [`Allowance`].

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use chrono::DateTime;

use super::allowance::{Allowance, Seat};
use super::source::Source;
use crate::failure::{Cause, Failure};
use crate::request::Query;
use crate::upstream::{Body, Client, Sent};

/// How long to wait before each new try, where a busy API does not say.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
/// An API that goes on saying when to come back is believed this often for one page.
const MAX_TRIES: usize = 10;

/// The API within an allowance. It can be asked ahead, and is asked again when it is busy.
pub struct Metered<'a> {
    pub client: Rc<Client<'a>>,
    pub allowance: &'a Allowance,
    ahead: RefCell<Vec<Flight<'a>>>,
    /// Whether a page was asked for ahead by another query than the one that was wanted.
    has_missed: Cell<bool>,
}

/// A GET that has been sent and not yet read.
struct Flight<'a> {
    query: Query,
    sent: Sent<'a>,
    _seat: Seat<'a>,
}

impl<'a> Metered<'a> {
    /// Sends nothing yet.
    pub fn new(client: Rc<Client<'a>>, allowance: &'a Allowance) -> Self {
        Metered {
            client,
            allowance,
            ahead: RefCell::default(),
            has_missed: Cell::new(false),
        }
    }

    /// Sends a query that will be wanted soon. Returns false if there is no room for it.
    pub fn expect(&self, query: Query) -> bool {
        if self.ahead.borrow().iter().any(|it| it.query == query) {
            return true;
        }
        let flight = self.allowance.has_room().then(|| self.send(query));
        let sent = flight.and_then(Result::ok);
        sent.map(|it| self.ahead.borrow_mut().push(it)).is_some()
    }

    /// How many GETs have been sent ahead and not yet read.
    pub fn ahead(&self) -> u64 {
        self.ahead.borrow().len() as u64
    }

    /// Whether all that was sent ahead has been wanted. It is not where links hold more than a number.
    pub fn foresees_rightly(&self) -> bool {
        !self.has_missed.get()
    }

    /// Gives up what was sent ahead.
    pub fn forget(&self) {
        self.ahead.borrow_mut().clear();
    }

    fn send(&self, query: Query) -> Result<Flight<'a>, Failure> {
        let (allowance, clock) = (self.allowance, self.client.host.clock());
        if clock >= allowance.deadline {
            return Err(allowance.out_of_time());
        }
        if allowance.left() == 0 {
            return Err(allowance.out_of_gets());
        }
        let deadline = allowance.deadline.min(clock + self.client.timeout());
        let sent = self.client.start(&query, deadline)?;
        let _seat = allowance.spend();
        Ok(Flight { query, sent, _seat })
    }

    fn get_once(&self, query: &Query, is_retry: bool) -> Result<Body, Failure> {
        let place = self.ahead.borrow().iter().position(|it| it.query == *query);
        // Pages are wanted in the order in which they were sent, so any before this one never will be.
        let unwanted = place.unwrap_or(self.ahead.borrow().len());
        if unwanted > 0 && !is_retry {
            self.has_missed.set(true);
            self.ahead.borrow_mut().drain(..unwanted);
        }
        let flight = match place {
            Some(_) if !is_retry => self.ahead.borrow_mut().remove(0),
            _ => self.send(query.clone())?,
        };
        self.client.finish(flight.sent)
    }

    /// How long to wait before the request that failed so is tried again, if it should be.
    fn pause_after(&self, failure: &Failure, tries: usize) -> Option<Duration> {
        let is_passing =
            failure.kind == Cause::Transport || matches!(failure.status(), Some(429 | 502..=504));
        let now = self.client.host.now();
        let asked = failure.retry_after().and_then(|text| wait(text, now));
        match asked {
            Some(pause) if is_passing && tries < MAX_TRIES => Some(pause),
            _ => PAUSES.get(tries - 1).copied().filter(|_| is_passing),
        }
    }
}

impl Source for Metered<'_> {
    fn get(&self, query: &Query) -> Result<Body, Failure> {
        let (host, allowance) = (self.client.host, self.allowance);
        let mut tries = 1;
        loop {
            let failure = match self.get_once(query, tries > 1) {
                Ok(body) => return Ok(body),
                Err(failure) => failure,
            };
            let left = allowance.deadline.saturating_sub(host.clock());
            if failure.kind == Cause::Timeout && left.is_zero() {
                return Err(allowance.out_of_time());
            }
            let pause = self.pause_after(&failure, tries);
            let Some(pause) = pause.filter(|pause| *pause < left && allowance.left() > 0) else {
                return Err(failure);
            };
            if failure.status() == Some(429) {
                allowance.slow_down();
                self.forget();
            }
            host.pause(pause);
            tries += 1;
        }
    }
}

/// The time that a `Retry-After` asks for: a number of seconds, or until a date.
fn wait(header: &str, now: Duration) -> Option<Duration> {
    if let Ok(seconds) = header.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = DateTime::parse_from_rfc2822(header).ok()?;
    Some(Duration::from_secs(date.timestamp().try_into().ok()?).saturating_sub(now))
}
