//! A host for one call that its client may cancel.
//!
//! The gateway knows nothing of cancelling, but all of its work has a deadline. So a cancelled
//! call runs out of time: its clock leaps past every deadline, its waits end, and it starts nothing.

use std::sync::{Condvar, Mutex};
use std::time::Duration;

use porthole::host::{Broken, Get, Host, Pending};
use tokio::task::{AbortHandle, block_in_place};

use super::{Native, lock};

/// Longer than any timeout that a setting can give.
const LEAP: Duration = Duration::from_secs(7 * 86_400);

pub struct Cancellable {
    host: &'static Native,
    state: Mutex<State>,
    /// Ends a pause.
    on_cancel: Condvar,
}

#[derive(Default)]
struct State {
    is_cancelled: bool,
    gets: Vec<AbortHandle>,
}

impl Cancellable {
    pub fn new(host: &'static Native) -> Self {
        Cancellable {
            host,
            state: Mutex::default(),
            on_cancel: Condvar::new(),
        }
    }

    pub fn cancel(&self) {
        let mut state = lock(&self.state);
        state.is_cancelled = true;
        state.gets.iter().for_each(AbortHandle::abort);
        self.on_cancel.notify_all();
    }

    pub fn is_cancelled(&self) -> bool {
        lock(&self.state).is_cancelled
    }
}

impl Host for Cancellable {
    fn now(&self) -> Duration {
        self.host.now()
    }

    fn clock(&self) -> Duration {
        if self.is_cancelled() {
            self.host.clock() + LEAP
        } else {
            self.host.clock()
        }
    }

    fn pause(&self, duration: Duration) {
        block_in_place(|| {
            let (state, goes_on) = (lock(&self.state), |it: &mut State| !it.is_cancelled);
            drop(self.on_cancel.wait_timeout_while(state, duration, goes_on));
        });
    }

    fn audit(&self, lines: &[u8]) {
        self.host.audit(lines);
    }

    fn warn(&self, message: &str) {
        self.host.warn(message);
    }

    fn send(&self, get: Get) -> Box<dyn Pending + '_> {
        let mut state = lock(&self.state);
        if state.is_cancelled {
            return Box::new(Err(Broken::TimedOut));
        }
        match self.host.start_get(get) {
            Ok(in_flight) => {
                state.gets.retain(|get| !get.is_finished());
                state.gets.push(in_flight.abort_handle());
                Box::new(in_flight)
            }
            Err(broken) => Box::new(Err(broken)),
        }
    }

    fn run_query(&self, query: &mut dyn FnMut()) {
        // A deadline that was set after the leap would not stop the query.
        self.host.run_query(&mut || {
            if !self.is_cancelled() {
                query();
            }
        });
    }
}
