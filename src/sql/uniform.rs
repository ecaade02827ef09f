//! Gives values one kind where the rows turn out to have both `5` and `"40"`, by the rule for a
//! table's columns: numbers if all can be, and else text. The rows that came before that was known
//! got the old kind, so the query then runs again.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Result};

use super::column::is_blank;
use super::database::Losses;
use super::decimal::Decimal;
use super::functions::{FLAGS, Output, to_plain_number};

/// Its second argument is a number, which the values that must be of one kind have in common.
pub const UNIFORM: &str = "uniform";

/// What some values have been so far.
#[derive(Clone, Copy, Default)]
struct Seen {
    numbers: bool,
    /// Text that is written as a number, or stands for a missing one.
    digits: bool,
    /// Text that no number would give back.
    other_text: bool,
}

#[derive(PartialEq, Eq)]
enum Target {
    AsTheyAre,
    Numbers,
    Text,
}

impl Seen {
    fn target(self) -> Target {
        match (self.numbers && self.digits, self.other_text) {
            (false, _) => Target::AsTheyAre,
            (true, false) => Target::Numbers,
            (true, true) => Target::Text,
        }
    }

    /// Takes note of a value, and gives it as a number if nothing is lost by that.
    fn count(&mut self, value: ValueRef) -> Option<Value> {
        let number = match value {
            ValueRef::Integer(integer) => Value::Integer(integer),
            ValueRef::Real(double) => Value::Real(double),
            _ => {
                let text = value.as_str().ok()?;
                let number = to_plain_number(text);
                self.digits |= is_blank(text) || Decimal::read(text).is_some();
                self.other_text |= number.is_none();
                return number;
            }
        };
        self.numbers = true;
        Some(number)
    }
}

/// Adds the function to a connection. What it has seen lasts from one run to the next.
pub fn register(connection: &Connection, losses: Arc<Losses>) -> Result<()> {
    let groups = RefCell::new(Vec::new());
    connection.create_scalar_function(UNIFORM, 2, FLAGS, move |call| {
        let group = usize::from(call.get_raw(1).as_i64().unwrap_or(0) as u16);
        let mut groups = groups.borrow_mut();
        if groups.len() <= group {
            groups.resize(group + 1, Seen::default());
        }
        let seen = &mut groups[group];
        let (before, number) = (seen.target(), seen.count(call.get_raw(0)));
        if seen.target() != before {
            losses.kind.store(true, Ordering::Relaxed);
        }
        Ok(match (seen.target(), number) {
            (Target::Numbers, Some(number)) => Output::New(number),
            (Target::Text, Some(Value::Integer(it))) => Output::New(it.to_string().into()),
            (Target::Text, Some(Value::Real(it))) => Output::New(it.to_string().into()),
            _ => Output::Same(call.get_arg(0)),
        })
    })
}
