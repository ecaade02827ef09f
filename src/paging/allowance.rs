//! How much the API may be asked when whole lists are read.

use std::cell::Cell;
use std::num::NonZeroU64;
use std::time::Duration;

use crate::failure::{Cause, Failure};
use crate::settings::{BadSetting, Settings};

/// Enough for long lists, and a bound on what one question costs the API.
const DEFAULT_MAX_GETS: u64 = 500;
/// Clients commonly give up on a call after a minute.
const DEFAULT_TIME: Duration = Duration::from_secs(50);
/// Enough to hide most of the wait for each page, without crowding a small API.
const DEFAULT_CONCURRENCY: u64 = 4;
/// The limits that all scans of one query or batch share.
pub struct Allowance {
    /// When all must be over, on the host's clock.
    pub deadline: Duration,
    /// The most GETs in all.
    pub max_gets: u64,
    /// The most GETs in flight.
    pub concurrency: u64,
    time: Duration,
    spent: Cell<u64>,
    in_flight: Cell<u64>,
    /// Whether the API has asked for a pause, after which it gets one request at a time.
    is_slowed: Cell<bool>,
}

impl Allowance {
    /// The operator's limits, for work that starts at `clock`.
    pub fn read(settings: &Settings, clock: Duration) -> Result<Self, BadSetting> {
        let count = |name| settings.parse::<NonZeroU64>(name, "must be a whole number above 0");
        let time = (settings.seconds("SQL_TIMEOUT_SECONDS")?).unwrap_or(DEFAULT_TIME);
        Ok(Allowance {
            deadline: clock + time,
            max_gets: count("SQL_MAX_PAGES")?.map_or(DEFAULT_MAX_GETS, NonZeroU64::get),
            concurrency: count("SQL_CONCURRENCY")?.map_or(DEFAULT_CONCURRENCY, NonZeroU64::get),
            time,
            spent: Cell::new(0),
            in_flight: Cell::new(0),
            is_slowed: Cell::new(false),
        })
    }

    /// How many GETs have been sent.
    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// How many more may be.
    pub fn left(&self) -> u64 {
        self.max_gets.saturating_sub(self.spent())
    }

    /// Whether a GET may be sent before it is needed.
    pub fn has_room(&self) -> bool {
        !self.is_slowed.get() && self.in_flight.get() < self.concurrency && self.left() > 0
    }

    /// Counts a GET that has been sent.
    pub(super) fn spend(&self) -> Seat<'_> {
        self.spent.set(self.spent() + 1);
        self.in_flight.set(self.in_flight.get() + 1);
        Seat(&self.in_flight)
    }

    /// Takes note that the API has asked for a pause.
    pub(super) fn slow_down(&self) {
        self.is_slowed.set(true);
    }

    /// The failure for when the deadline has passed.
    pub fn out_of_time(&self) -> Failure {
        let seconds = self.time.as_secs_f32();
        let message = format!("it takes over {seconds} seconds (SQL_TIMEOUT_SECONDS).");
        Failure::new(Cause::Timeout, message)
    }

    /// The failure for when no GET is left.
    pub fn out_of_gets(&self) -> Failure {
        let message = format!("it takes over {} pages (SQL_MAX_PAGES).", self.max_gets);
        Failure::new(Cause::Limit, message)
    }
}

/// A GET counts as in flight until its seat is dropped.
pub struct Seat<'a>(&'a Cell<u64>);

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}
