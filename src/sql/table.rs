//! One table of a call, as it is read.

use std::collections::BTreeSet;

use super::definition::{Call, Definition};
use super::fields::Wanted;
use super::filters::{Filter, changes_list};
use super::rows::Rows;
use super::{Pace, Pages, Source};
use crate::failure::Failure;

/// A definition and the rows that it has given so far.
pub struct Table<'a> {
    /// The first name that a query gave it.
    pub name: String,
    pub definition: Definition,
    pub rows: Rows<'a>,
    /// How many pages have been read.
    pub pages: usize,
    /// Whether its last row has been read.
    pub is_whole: bool,
    reading: Option<Reading<'a>>,
}

struct Reading<'a> {
    source: &'a dyn Source,
    /// Those that may yet turn out to be ignored.
    filters: Vec<Filter>,
    calls: Vec<Call>,
    /// The position of the last call that gave a row.
    sample: usize,
    pages: Box<dyn Pages + 'a>,
}

impl Reading<'_> {
    /// Asks the API whether the list is another without a filter.
    fn is_honoured(&self, filter: &Filter, definition: &Definition, rows: &Rows) -> Option<bool> {
        let (call, wider) = (&self.calls[self.sample], definition.without(filter));
        let wider_call = wider.call(rows.arguments(), call.values.clone()).ok()?;
        changes_list(
            self.source,
            &wider.tool,
            [&call.arguments, &wider_call.arguments],
        )
    }
}

impl<'a> Table<'a> {
    /// A table that has not been asked for.
    pub fn new(name: &str, definition: Definition, wanted: &'a Wanted) -> Self {
        Table {
            name: name.into(),
            definition,
            rows: Rows::new(wanted, Vec::new()),
            pages: 0,
            is_whole: false,
            reading: None,
        }
    }

    /// Checks the arguments of every call. Nothing is sent before the first page is read.
    pub fn start(
        &mut self,
        source: &'a dyn Source,
        calls: Vec<Call>,
        pace: Pace,
    ) -> Result<(), Failure> {
        let arguments: Vec<_> = calls.iter().map(|call| call.arguments.as_str()).collect();
        let pages = source.open(&self.definition.tool, &arguments, pace)?;
        self.reading = Some(Reading {
            source,
            filters: self.definition.free_filters(source),
            calls,
            sample: 0,
            pages,
        });
        Ok(())
    }

    /// Whether its calls have been checked, so that it can be read.
    pub fn is_started(&self) -> bool {
        self.reading.is_some()
    }

    /// Whether the list changed while it was read.
    pub fn has_moved(&self) -> bool {
        self.reading.as_ref().is_some_and(|it| it.pages.has_moved())
    }

    /// Reads until `count` pages have been read in all, or the last.
    pub fn read_to(&mut self, count: usize) -> Result<(), Failure> {
        let Some(reading) = &mut self.reading else {
            return Ok(());
        };
        while self.pages < count && !self.is_whole {
            let Some(page) = reading.pages.next()? else {
                self.is_whole = true;
                break;
            };
            let (call, count) = (page.call, self.rows.count);
            self.rows
                .add(page, &reading.calls[call], &mut reading.filters)?;
            self.pages += 1;
            if self.rows.count > count {
                reading.sample = call;
            }
            while let Some(doubted) = reading.filters.iter().position(|it| it.is_doubted) {
                let filter = reading.filters.swap_remove(doubted);
                if reading.is_honoured(&filter, &self.definition, &self.rows) == Some(false) {
                    return Err(filter.refusal(&self.definition.tool).into());
                }
            }
        }
        Ok(())
    }

    /// Asks the API about the filters that the rows could not check, and remarks on each that it
    /// may ignore. A table with no rows cannot have too many.
    pub fn remark_on_filters(&self, notes: &mut BTreeSet<String>) {
        let Some(reading) = self.reading.as_ref().filter(|_| self.rows.count > 0) else {
            return;
        };
        for filter in reading.filters.iter().filter(|it| !it.is_checked()) {
            if reading.is_honoured(filter, &self.definition, &self.rows) != Some(true) {
                notes.insert(filter.remark(&self.name));
            }
        }
    }

    /// Reads to the end, for a query whose columns have all been found.
    pub fn read_rest(&mut self) -> Result<(), Failure> {
        let filters = self.reading.as_ref().map_or(&[][..], |it| &it.filters);
        self.rows.skip_unused_fields(filters);
        self.read_to(usize::MAX)
    }

    /// Reads a little more. The steps grow, so that looking again after each takes linear time.
    pub fn read_on(&mut self) -> Result<(), Failure> {
        self.read_to(self.pages + 1 + self.pages / 4)
    }
}
