//! Handles that are left for the host to free.
//!
//! Dropping a handle is a call to the host, and a request ends with a dozen. Most hosts drop the
//! whole instance next, which frees them at much less cost. So an instance keeps the handles of its
//! first request and of its first reply from the API. One that is used again drops all later ones,
//! and so never holds more than those.

use std::sync::atomic::{AtomicBool, Ordering};

pub static OF_REQUEST: Leftovers = Leftovers(AtomicBool::new(false));
pub static OF_REPLY: Leftovers = Leftovers(AtomicBool::new(false));

/// Whether one kind of handles has been left yet.
pub struct Leftovers(AtomicBool);

impl Leftovers {
    /// Takes all handles of a message that has been read to its end, so that no connection waits for
    /// them. Each must come before the one that it was made from, or dropping them would trap.
    pub fn take<Handles>(&self, handles: Handles) {
        if !self.0.swap(true, Ordering::Relaxed) {
            std::mem::forget(handles);
        }
    }
}
