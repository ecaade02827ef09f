//! Puts a table's rows into SQLite, many to a statement: to start and end one costs more than a row.

use rusqlite::types::Null;
use rusqlite::{Result, Statement};

use super::database::Database;
use super::fields::MAX_COLUMNS;
use super::schema::Layout;

/// More rows to a statement save little, and take longer to prepare.
const MAX_BATCH_ROWS: usize = 50;

/// Fills one table, a value at a time.
pub struct Inserter<'a> {
    layout: &'a Layout,
    database: &'a Database<'a>,
    statement: Statement<'a>,
    /// How many rows the statement takes, and how many it has been given.
    batch: usize,
    given: usize,
    /// How many rows are not yet in the table.
    left: usize,
    /// For each column, whether the row has a value for it.
    is_filled: Vec<bool>,
}

impl<'a> Inserter<'a> {
    /// It must then be given exactly so many rows.
    pub fn new(layout: &'a Layout, database: &'a Database<'a>, rows: usize) -> Result<Self> {
        // A statement may have as many parameters as a table has columns.
        let fitting = MAX_COLUMNS / layout.columns.len().max(1);
        let batch = fitting.min(rows).clamp(1, MAX_BATCH_ROWS);
        Ok(Inserter {
            layout,
            database,
            statement: layout.insert(database, batch)?,
            batch,
            given: 0,
            left: rows,
            is_filled: vec![false; layout.columns.len()],
        })
    }

    /// Gives the row a value, as JSON. A column that gets none is NULL.
    pub fn value(&mut self, column: usize, json: &str) -> Result<()> {
        let columns = &self.layout.columns;
        let index = self.given * columns.len() + column + 1;
        self.is_filled[column] = true;
        columns[column].kind.bind(json, &mut self.statement, index)
    }

    /// Ends the row, and runs the statement if it is full.
    pub fn end_row(&mut self) -> Result<()> {
        // To clear every parameter would free all their text at once, which allocators do slowly.
        let first = self.given * self.is_filled.len() + 1;
        for (is_filled, index) in self.is_filled.iter_mut().zip(first..) {
            if !std::mem::take(is_filled) {
                self.statement.raw_bind_parameter(index, Null)?;
            }
        }
        self.given += 1;
        if self.given == self.batch {
            self.statement.raw_execute()?;
            (self.left, self.given) = (self.left - self.batch, 0);
            if (1..self.batch).contains(&self.left) {
                *self = Inserter::new(self.layout, self.database, self.left)?;
            }
        }
        Ok(())
    }
}
