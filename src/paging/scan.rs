//! Every row of a list, each once, or else a failure.

use std::rc::Rc;

use super::allowance::Allowance;
use super::follow::{Arrival, Onward};
use super::list::List;
use super::metered::Metered;
use super::page::{Page, Shape};
use super::pages::{Next, Pages};
use super::stuck::Stuck;
use super::tally::Tally;
use crate::failure::{Cause, Failure};
use crate::form::Form;
use crate::redact::Guarded;
use crate::upstream::Client;

/// How far a scan reads ahead of its reader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// All rows will be wanted: pages are asked for ahead, and a list that cannot fit is refused.
    Eager,
    /// The reader may stop early, so no page is asked for before it is needed.
    Lazy,
}

/// Reads a list page by page, within an [`Allowance`].
pub struct Scan<'a> {
    /// Whether to read on where a reply does not show which rows are meant.
    pub may_guess_rows: bool,
    reader: Pages<'a>,
    source: Rc<Metered<'a>>,
    pace: Pace,
    page: Option<Page<'a>>,
    /// For each row of the page, whether no earlier page had it.
    is_new: Vec<bool>,
    tally: Tally,
}

impl<'a> Scan<'a> {
    /// Sends nothing yet.
    pub fn new(
        list: List<'a>,
        client: Rc<Client<'a>>,
        allowance: &'a Allowance,
        pace: Pace,
    ) -> Self {
        let source = Rc::new(Metered::new(client, allowance));
        Scan {
            may_guess_rows: false,
            reader: Pages::new(list, Vec::new(), source.clone()),
            source,
            pace,
            page: None,
            is_new: Vec::new(),
            tally: Tally::default(),
        }
    }

    /// What is being read.
    pub fn list(&self) -> &List<'a> {
        &self.reader.list
    }

    /// The path that was read, once a GET has been sent.
    pub fn path(&self) -> Option<String> {
        self.source.client.contact().path.clone()
    }

    /// How many different rows have been read.
    pub fn rows(&self) -> u64 {
        self.tally.rows
    }

    /// How many pages they came on.
    pub fn pages(&self) -> u64 {
        self.tally.pages
    }

    /// Whether the list changed while it was read.
    pub fn has_moved(&self) -> bool {
        self.tally.has_moved()
    }

    /// How many rows the API says that the list has.
    pub fn total(&self) -> Option<u64> {
        let totals = self.tally.totals;
        totals.map(|totals| totals.greatest.max(self.rows()))
    }

    /// Sends the first GET without waiting for it. Returns false if the allowance has no room.
    pub fn start(&self) -> bool {
        let first = self.reader.sized_starts().swap_remove(0);
        self.page.is_some() || self.source.expect(self.list().query_at(&first))
    }

    /// The page that [`Scan::advance`] read last.
    pub fn page(&self) -> Option<&Page<'a>> {
        self.page.as_ref()
    }

    /// Its rows, but for those that an earlier page had.
    pub fn new_rows(&self) -> impl Iterator<Item = Guarded<'_>> {
        let rows = self.page.iter().flat_map(Page::rows).zip(&self.is_new);
        rows.filter_map(|(row, is_new)| is_new.then_some(row))
    }

    /// Reads another page. Returns false once the list is known to be whole.
    pub fn advance(&mut self) -> Result<bool, Failure> {
        self.is_new.clear();
        let outcome = self.read_on().map_err(|failure| self.explained(failure));
        let Ok(Some(arrival)) = outcome else {
            self.source.forget();
            return outcome.map(|_| false);
        };
        let is_first = self.page.is_none();
        if !is_first {
            self.ask_ahead(&arrival.page);
        }
        let is_alone = is_first && matches!(self.reader.next(&arrival.page), Next::End);
        self.is_new = self.tally.add(&arrival, is_alone);
        self.page = Some(arrival.page);
        Ok(true)
    }

    fn read_on(&mut self) -> Result<Option<Arrival<'a>>, Failure> {
        let Some(page) = &self.page else {
            return Ok(Some(Arrival::first(self.read_first()?)));
        };
        self.refuse_if_too_long(page)?;
        self.ask_ahead(page);
        let stuck = match self.reader.follow(page)? {
            Onward::Page(arrival) => return Ok(Some(*arrival)),
            Onward::Stuck(stuck) => Some(stuck),
            Onward::End => None,
        };
        // Rows that were lost to an unsteady order are all there in the order of their ids.
        if self.tally.calls_for_second_pass()
            && let Some(first) = self.reader.order_by_id(page)
        {
            self.tally.is_second_pass = true;
            return Ok(Some(Arrival::first(first)));
        }
        let short = self.tally.unmet_total().map(|total| {
            let rows = self.rows();
            let why = format!("the API counts {total} rows, and gave {rows} different ones");
            self.list().stuck(true, why)
        });
        let Some(Stuck { why, .. }) = stuck.or(short) else {
            return Ok(None);
        };
        // Whoever wants a whole list cannot name a position in it.
        let advice = self.list().advice(None);
        Err(Failure::new(Cause::Incomplete, format!("{why}.{advice}")))
    }

    fn read_first(&self) -> Result<Page<'a>, Failure> {
        let page = self.reader.read_largest()?;
        if let Some(stuck) = page.cut_list(self.list()) {
            return Err(page.which_rows(self.list(), &stuck.why));
        }
        match page.shape {
            Shape::Refusal => Err(page.as_failure("the API answers with an error")),
            _ if page.form != Form::Json => Err(Failure::new(Cause::Reply, "it is not JSON.")),
            _ if page.is_guess && !self.may_guess_rows => {
                Err(page.which_rows(self.list(), "its reply does not show which rows are meant"))
            }
            _ if self.pace == Pace::Lazy => Ok(page),
            _ => Ok(self.reader.break_ties(&page).unwrap_or(page)),
        }
    }

    fn refuse_if_too_long(&self, page: &Page) -> Result<(), Failure> {
        let allowance = self.source.allowance;
        let within_reach = allowance.left() + self.source.ahead();
        let Some(pages) = page.pages_left().filter(|pages| *pages > within_reach) else {
            return Ok(());
        };
        // A page that came short is no measure of those to come.
        let is_regular = page.count >= page.position.stride;
        let can_go_on = matches!(self.reader.next(page), Next::Sure(_) | Next::Unsure(_));
        if self.pace == Pace::Lazy || !is_regular || !can_go_on {
            return Ok(());
        }
        let rows = self.total().map(|total| format!("{total} rows, or "));
        let (rows, most) = (rows.unwrap_or_default(), allowance.max_gets);
        let pages = pages + self.pages();
        let message = format!(
            "it has {rows}{pages} pages, and one call may read {most} in all (SQL_MAX_PAGES)."
        );
        Err(Failure::new(Cause::Limit, message))
    }

    /// Asks for the pages that are known to come, as far as the allowance has room.
    fn ask_ahead(&self, page: &Page) {
        let (Pace::Eager, Next::Sure(step)) = (self.pace, self.reader.next(page)) else {
            return;
        };
        let known = page.pages_left().filter(|_| self.source.foresees_rightly());
        let steps = std::iter::successors(Some(step), |step| step.counted_on(page.count));
        for (step, _) in steps.zip(0..known.unwrap_or(1)) {
            let query = self.list().query(&page.position.terms, &step.query);
            if !self.source.expect(query) {
                return;
            }
        }
    }

    /// Says which list could not be read, and how to ask for less of it.
    fn explained(&self, failure: Failure) -> Failure {
        let advice = match failure.kind {
            Cause::Status { .. } => return failure,
            Cause::Limit | Cause::Timeout => self.list().narrowing(),
            _ => String::new(),
        };
        let (name, message) = (self.list().tool.name, &failure.message);
        let message = format!("`{name}` cannot be read whole: {message}{advice}");
        Failure { message, ..failure }
    }
}
