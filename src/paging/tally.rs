//! What a scan has read so far: which rows are new, and whether the list has held still.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, DefaultHasher};

use super::follow::Arrival;
use super::position::{Totals, Way};

/// The count of a scan's rows and pages, and the ids that it has seen.
#[derive(Default)]
pub struct Tally {
    /// How many different rows there have been.
    pub rows: u64,
    /// How many pages they came on.
    pub pages: u64,
    /// The totals that those pages have stated.
    pub totals: Option<Totals>,
    /// Whether the list is being read a second time, for the rows that were missed.
    pub is_second_pass: bool,
    ids: HashSet<u64, BuildHasherDefault<DefaultHasher>>,
    /// Whether some page had no ids that tell its rows apart. Rows are then never merged.
    lacks_ids: bool,
    has_repeats: bool,
    /// Whether rows came again in a way that no row's coming or going explains.
    is_shuffled: bool,
}

impl Tally {
    /// Counts a page, and says of each of its rows whether it is new. The ids of a page that
    /// `is_alone` in its list need not be read.
    pub fn add(&mut self, arrival: &Arrival, is_alone: bool) -> Vec<bool> {
        let page = &arrival.page;
        let mut is_new = vec![true; page.count];
        is_new[..arrival.repeated].fill(false);
        if !is_alone && page.count > 0 {
            let keys = page.keys();
            self.lacks_ids |= !keys.are_ids;
            for (is_new, id) in is_new.iter_mut().zip(&keys.in_order) {
                *is_new &= if self.lacks_ids {
                    !self.is_second_pass
                } else {
                    self.ids.insert(*id)
                };
            }
        }
        let new = is_new.iter().filter(|is_new| **is_new).count();
        if !self.is_second_pass {
            let repeats = page.count - new;
            self.has_repeats |= repeats > self.repeats_by_style(arrival);
            self.is_shuffled |= arrival.is_shuffled || repeats > arrival.repeated;
        }
        if let Some((_, total)) = page.claims.total {
            self.totals = Some(Totals::with(self.totals, total));
        }
        (self.rows, self.pages) = (self.rows + new as u64, self.pages + 1);
        is_new
    }

    /// An offset that counts from 1 repeats one row once, and an id that counts as coming after
    /// itself does so on every page.
    fn repeats_by_style(&self, arrival: &Arrival) -> usize {
        let position = &arrival.page.position;
        let is_first_offset = self.pages == 1 && position.way == Way::Offset;
        usize::from(arrival.repeated == 1 && (is_first_offset || !position.is_numbered()))
    }

    /// Whether the list changed while it was read.
    pub fn has_moved(&self) -> bool {
        self.has_repeats || self.totals.is_some_and(|it| it.least != it.greatest)
    }

    /// The least total that the API has stated, if fewer different rows than that have come.
    pub fn unmet_total(&self) -> Option<u64> {
        let least = self.totals.map(|totals| totals.least);
        least.filter(|least| self.rows < *least)
    }

    /// Whether rows may have been lost to an unsteady order, and could be told from those read.
    pub fn calls_for_second_pass(&self) -> bool {
        let may_have_missed = match self.totals {
            Some(_) => self.unmet_total().is_some(),
            None => self.is_shuffled,
        };
        may_have_missed && self.has_repeats && !self.lacks_ids && !self.is_second_pass
    }
}
