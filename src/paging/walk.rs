//! One result's stretch of a list: where it starts, and the cursor for what it leaves.

use std::cell::OnceCell;

use super::anchor::{Anchor, Mark};
use super::cursor::{Cursor, Resume};
use super::follow::{Arrival, Onward};
use super::page::Page;
use super::pages::{Next, Pages};
use super::position::{Position, Way};
use super::stuck::Stuck;
use crate::failure::Failure;
use crate::form::Form;
use crate::redact::Draft;

/// One call goes past no more pages than this that have nothing new.
const MAX_PASSED_PAGES: usize = 20;
/// A cursor remembers the id of one row for so many characters of the budget, up to a limit.
const BUDGET_PER_ID: usize = 100;
const MAX_IDS: usize = 32;
/// A cursor holds the call's arguments only if they take no more of the budget than this allows.
const BUDGET_PER_ARGUMENT_BYTE: usize = 8;

/// The part of a list that one call reads.
pub struct Walk<'a> {
    /// The page on which the result starts.
    pub page: Page<'a>,
    /// How many of its rows earlier results gave.
    pub skip: usize,
    /// Whether rows may have been lost or repeated since the last result.
    pub moved: bool,
    /// Whether the call had a cursor.
    pub is_resumed: bool,
    /// Where a text goes on, if an earlier result gave the start of it.
    pub within_text: Option<Anchor>,
    pages: &'a Pages<'a>,
    /// Makes the call's arguments, as JSON.
    arguments: &'a dyn Fn() -> String,
    budget: usize,
    /// Some ids of the rows that earlier results gave.
    given: Vec<Mark>,
    /// The id of each row on the page, where the order is to be watched.
    ids: Vec<Option<Mark>>,
    ending: OnceCell<Ending>,
}

/// What comes after the page.
enum Ending {
    End,
    Stuck(Stuck),
    Page(Position),
    /// The API could not be asked just now.
    Unknown,
}

/// What comes after a result.
pub enum Rest {
    /// The list's last row has been given.
    Nothing,
    /// A later call can go on.
    Cursor {
        /// The text of `next_cursor`.
        cursor: String,
        /// False where the cursor may turn out to lead to no rows.
        is_certain: bool,
    },
    /// Rows remain, or may, and no cursor can reach them.
    Stuck(Stuck),
}

impl<'a> Walk<'a> {
    /// Reads on to the first row that has not been given. `draft` ends up holding the page if the
    /// result starts at the top of the first page that is read, and else nothing.
    pub fn open(
        pages: &'a Pages<'a>,
        cursor: Option<&Cursor>,
        arguments: &'a dyn Fn() -> String,
        budget: usize,
        mut draft: Option<&mut Draft>,
    ) -> Result<Self, Failure> {
        let is_resumed = cursor.is_some();
        let (position, resume, given) = match cursor {
            Some(cursor) => {
                cursor.check(&pages.list)?;
                (cursor.position.clone(), cursor.resume, cursor.given.clone())
            }
            None => (pages.start(), Resume::AtTop, Vec::new()),
        };
        let may_be_whole = !matches!(resume, Resume::After(_));
        let page = pages.read(position, draft.as_deref_mut().filter(|_| may_be_whole))?;
        let mut walk = Walk {
            page,
            skip: 0,
            moved: false,
            is_resumed,
            within_text: None,
            pages,
            arguments,
            budget,
            given,
            ids: Vec::new(),
            ending: OnceCell::new(),
        };
        let has_turned = walk.go_to(resume)?;
        if let Some(draft) = draft.filter(|_| has_turned || walk.skip > 0) {
            draft.discard();
        }
        walk.watch_order();
        Ok(walk)
    }

    /// Goes to where the result starts, and says whether that is on another page.
    // Inlined, its pages would be on the stack while the first is read, and cost a page fault.
    #[inline(never)]
    fn go_to(&mut self, resume: Resume) -> Result<bool, Failure> {
        let mut has_turned = false;
        match resume {
            Resume::After(anchor) if self.page.form != Form::Json => {
                self.within_text = Some(anchor)
            }
            Resume::After(anchor) => self.seek(&anchor)?,
            Resume::Past(anchor) => self.pass_repeats(&anchor),
            Resume::AtTop if self.is_resumed => {}
            Resume::AtTop => {
                if let Some(firmer) = self.pages.break_ties(&self.page) {
                    (self.page, has_turned) = (firmer, true);
                }
            }
        }
        Ok(self.reach_new_rows()? || has_turned)
    }

    /// Finds the last row that was given, on its page or, if new rows have pushed it, on the next.
    fn seek(&mut self, anchor: &Anchor) -> Result<(), Failure> {
        let mut sighting = anchor.find(&self.page);
        if sighting.is_none()
            && let Onward::Page(next) = self.pages.follow(&self.page)?
        {
            sighting = anchor.find(&next.page);
            if sighting.is_some() {
                self.page = next.page;
            }
        }
        (self.skip, self.moved) = match sighting {
            Some(sighting) => (sighting.index + 1, sighting.is_shuffled),
            // It is gone, and its old place is the best guess.
            None if self.page.is_list() => (anchor.guess_next().min(self.page.count), true),
            None => (0, true),
        };
        Ok(())
    }

    /// Passes the rows of a page that the page before had too, which ended with `last`.
    fn pass_repeats(&mut self, last: &Anchor) {
        let starts_with_it = last.id.is_some() && self.page.id_marks().next() == Some(last.id);
        let repeated = match last.id.and_then(|_| last.find(&self.page)) {
            _ if starts_with_it => 1,
            Some(sighting) if !sighting.is_shuffled => sighting.index + 1,
            sighting => {
                self.moved = sighting.is_some();
                0
            }
        };
        let is_same_page = repeated == self.page.count && repeated > 1.max(last.index);
        if is_same_page || self.pages.has_restarted(&self.page) {
            self.skip = self.page.count;
            let _ = self.ending.set(Ending::Stuck(self.pages.repeats()));
        } else {
            self.skip = repeated;
            self.page.position.note_overlap(repeated);
        }
    }

    /// Goes past pages that have nothing new. Returns whether it left the page that it was on.
    fn reach_new_rows(&mut self) -> Result<bool, Failure> {
        for passed in 0..MAX_PASSED_PAGES {
            if self.skip < self.page.count || self.ending.get().is_some() {
                return Ok(passed > 0);
            }
            let ending = match self.pages.follow(&self.page)? {
                Onward::End => Ending::End,
                Onward::Stuck(stuck) => Ending::Stuck(stuck),
                Onward::Page(arrival) => {
                    self.turn(*arrival);
                    continue;
                }
            };
            let _ = self.ending.set(ending);
            return Ok(passed > 0);
        }
        Ok(true)
    }

    fn turn(&mut self, arrival: Arrival<'a>) {
        self.moved |= arrival.is_shuffled;
        (self.page, self.skip) = (arrival.page, arrival.repeated);
    }

    /// Where the caller orders the rows, ties may bring back rows of pages long past.
    fn watch_order(&mut self) {
        if self.pages.order().is_none() || !self.page.has_rows() || !self.page.keys().are_ids {
            return;
        }
        self.ids = self.page.id_marks().collect();
        let mut coming = self.ids.iter().skip(self.skip).flatten();
        self.moved |= coming.any(|id| self.given.contains(id));
    }

    /// Looks at the next page only where this one leaves open whether there is any.
    fn ending(&self) -> &Ending {
        self.ending
            .get_or_init(|| match self.pages.next(&self.page) {
                Next::End => Ending::End,
                Next::Stuck(stuck) => Ending::Stuck(stuck),
                Next::Sure(step) => Ending::Page(self.pages.position_after(&self.page, &step)),
                Next::Unsure(_) => match self.pages.follow(&self.page) {
                    Ok(Onward::End) => Ending::End,
                    Ok(Onward::Stuck(stuck)) => Ending::Stuck(stuck),
                    Ok(Onward::Page(mut next)) => {
                        // The call that reads it will find the overlap again.
                        if let Some(before) = &mut next.page.position.before {
                            before.rows += next.repeated as u64;
                        }
                        Ending::Page(next.page.position)
                    }
                    Err(_) => Ending::Unknown,
                },
            })
    }

    /// The optional arguments that were `""`, and so were not sent.
    pub fn left_out(&self) -> &[String] {
        &self.pages.list.left_out
    }

    /// How many rows the list has: the API's figure, or the count of a list that is all on this page.
    pub fn total(&self) -> Option<u64> {
        let (page, stated) = (&self.page, self.page.claims.total.map(|(_, total)| total));
        let is_last = match self.ending.get() {
            Some(ending) => matches!(ending, Ending::End),
            None => matches!(self.pages.next(page), Next::End),
        };
        let so_far = page.rows_so_far().filter(|_| page.has_rows());
        match stated {
            Some(total) if is_last || total > so_far.unwrap_or(0) => Some(total),
            _ => so_far.filter(|_| is_last && page.position.way == Way::First),
        }
    }

    /// What comes after a result that has `shown` rows of the page.
    pub fn rest(&self, shown: usize) -> Rest {
        let (page, given) = (&self.page, self.skip + shown);
        let last = || page.anchor(given.checked_sub(1)?);
        let here = |is_certain| Rest::Cursor {
            cursor: self.cursor(
                &page.position,
                last().map_or(Resume::AtTop, Resume::After),
                given,
            ),
            is_certain,
        };
        if given < page.count {
            return here(true);
        }
        match self.ending() {
            Ending::End => Rest::Nothing,
            Ending::Stuck(stuck) => Rest::Stuck(stuck.clone()),
            Ending::Unknown if page.form == Form::Json => here(false),
            Ending::Unknown => Rest::Stuck(
                self.pages
                    .list
                    .stuck(false, "the next page could not be read"),
            ),
            // A numbered page starts at another row once rows come or go. Only this page can show that.
            Ending::Page(next) if next.is_numbered() && page.has_rows() && given > 0 => here(true),
            Ending::Page(next) => {
                let last = last().filter(|_| page.has_rows());
                Rest::Cursor {
                    cursor: self.cursor(next, last.map_or(Resume::AtTop, Resume::Past), given),
                    is_certain: given > 0,
                }
            }
        }
    }

    /// The cursor for the rest of a text, from `anchor` on.
    pub fn cursor_in_text(&self, anchor: Anchor) -> String {
        self.cursor(&self.page.position, Resume::After(anchor), 0)
    }

    /// `given` counts the page's rows that this result and earlier ones have given.
    fn cursor(&self, position: &Position, resume: Resume, given: usize) -> String {
        let mut ids = self.given.clone();
        ids.extend(self.ids.iter().take(given).skip(self.skip).flatten());
        // The lowest hashes are a fair sample.
        tiny_sort::unstable::sort(&mut ids);
        ids.truncate(MAX_IDS.min(self.budget / BUDGET_PER_ID));
        let mut cursor = Cursor {
            list: self.pages.list.identity,
            position: position.clone(),
            resume,
            given: ids,
            ..Cursor::default()
        };
        // With its arguments inside, a cursor works alone. Long ones would crowd out the rows.
        let (arguments, fields) = ((self.arguments)(), &self.pages.fields);
        let length = arguments.len() + fields.iter().map(|it| it.len() + 1).sum::<usize>();
        if length <= self.budget / BUDGET_PER_ARGUMENT_BYTE
            && self.pages.list.mask.scrub(&arguments) == arguments
        {
            (cursor.arguments, cursor.fields) = (arguments, fields.clone());
        }
        cursor.encode()
    }
}
