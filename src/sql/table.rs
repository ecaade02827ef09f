//! One table of a call, as it is read.

use super::definition::{Call, Definition};
use super::fields::Wanted;
use super::filters::Filter;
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
    pages: Box<dyn Pages + 'a>,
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
            let call = &reading.calls[page.call];
            self.rows.add(page, call, &mut reading.filters)?;
            self.pages += 1;
            while let Some(doubted) = reading.filters.iter().position(|it| it.is_doubted) {
                let filter = reading.filters.swap_remove(doubted);
                let wider = self.definition.without(&filter);
                let wider_call = wider.call(self.rows.arguments(), call.values.clone())?;
                filter.settle(
                    reading.source,
                    &wider.tool,
                    [&call.arguments, &wider_call.arguments],
                )?;
            }
        }
        Ok(())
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
