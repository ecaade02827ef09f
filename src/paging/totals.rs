//! Holds the API's count of a list against the rows that have come.

use porthole_conventions::paging::Total;

use super::list::List;
use super::page::Page;
use super::position::Totals;

/// Rows that the API counts, and that no page has given.
pub struct Shortfall {
    pub read: u64,
    pub total: u64,
}

impl Page<'_> {
    /// Drops a total that cannot be the whole list's, and remembers any other.
    pub(super) fn judge_total(&mut self, list: &List) {
        if list.is_size("count") {
            self.claims.pass_over_count();
        }
        let (count, is_list) = (self.count as u64, self.is_list());
        let is_later = self.position.before.is_none_or(|before| before.rows > 0);
        self.claims.counts_its_page = self.claims.total == Some((Total::Count, count));
        self.claims.total.take_if(|(rank, total)| {
            let is_of_page = *total == count && (is_later || *rank == Total::Count);
            !is_list || *total < count || is_of_page
        });
        if let Some((_, total)) = self.claims.total {
            self.position.totals = Some(Totals::with(self.position.totals, total));
        }
    }

    /// How many rows the list has up to the end of this page.
    pub(super) fn rows_so_far(&self) -> Option<u64> {
        let before = self.position.before?;
        Some(before.rows.saturating_add(self.count as u64))
    }

    /// What would be missing if this page were the last. Where the caller chose the page, only an
    /// offset in the reply tells how far along it is.
    pub(super) fn shortfall(&self) -> Option<Shortfall> {
        let by_offset = || {
            let start = self.claims.offset.as_ref().filter(|_| self.count > 0)?;
            Some(start.value.saturating_add(self.count as u64))
        };
        let read = self.rows_so_far().or_else(by_offset)?;
        let total = self.position.totals?.least;
        (read < total).then_some(Shortfall { read, total })
    }

    /// How many pages the totals show to remain after this one.
    pub(super) fn pages_left(&self) -> Option<u64> {
        let stride = self.position.stride.max(self.count) as u64;
        if let Some(Shortfall { read, total }) = self.shortfall().filter(|_| stride > 0) {
            return Some((total - read).div_ceil(stride));
        }
        let read = self.position.before?.pages + 1;
        Some(self.claims.pages?.saturating_sub(read))
    }

    /// Whether the rows so far are as many as the API has ever counted.
    pub(super) fn reaches_total(&self) -> bool {
        let greatest = self.position.totals.map(|totals| totals.greatest);
        greatest.is_some() && self.rows_so_far() == greatest
    }
}
