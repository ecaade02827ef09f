//! `sum`, `total` and `avg` that add decimals exactly, in place of SQLite's, which add doubles
//! and take any text that is no number for zero.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use rusqlite::functions::{Aggregate, Context, WindowAggregate};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Result};

use super::arithmetic::{Operation, not_a_number, on_decimals, units};
use super::database::Losses;
use super::decimal::{DOUBLE_DIGITS, Decimal, Total};
use super::functions::FLAGS;

/// Nearly every amount is a whole number of millionths, and those are added as integers.
const MILLION: i32 = 1_000_000;

/// Below this, a count of millionths has no more than [`DOUBLE_DIGITS`].
const MAX_MILLIONTHS: f64 = 1e15;

/// Longer text, or a larger exponent, is no amount, and would make every later addition slow.
const MAX_DIGITS: usize = 400;

/// What a function makes of its [`Terms`].
#[derive(Clone)]
enum Function {
    /// The sum as a number. It notes when that loses digits.
    Sum(Arc<Losses>),
    /// The sum as text, with every digit.
    SumAsText,
    Total,
    Average,
}

/// Replaces SQLite's functions.
pub fn register(connection: &Connection, losses: Arc<Losses>) -> Result<()> {
    Function::Sum(losses).register(connection, c"sum")?;
    Function::Total.register(connection, c"total")?;
    Function::Average.register(connection, c"avg")
}

/// Makes `sum` give text, which holds any number of digits.
pub fn register_as_text(connection: &Connection) -> Result<()> {
    Function::SumAsText.register(connection, c"sum")
}

/// The values of one group or window, added up.
#[derive(Default)]
struct Terms {
    millionths: i128,
    /// The sum of the values that are not a whole number of millionths, or too many.
    others: Option<Total>,
    count: i64,
    /// How many are doubles or text. Their sum is no integer, so it is not divided as one.
    fractions: i64,
    /// How many are doubles that arithmetic has rounded, so that no sum of them is exact.
    rounded: i64,
}

impl Terms {
    /// Adds a value if `sign` is 1, and takes it out again if it is -1.
    fn add(&mut self, value: ValueRef, sign: i8) -> Result<()> {
        match value {
            ValueRef::Null | ValueRef::Text(b"") => return Ok(()),
            ValueRef::Integer(integer) => {
                self.millionths += i128::from(integer) * i128::from(MILLION * i32::from(sign));
            }
            ValueRef::Real(double) => self.add_double(double, sign)?,
            ValueRef::Text(text) | ValueRef::Blob(text) => {
                self.add_text(String::from_utf8_lossy(text).trim(), sign)?;
                self.fractions += i64::from(sign);
            }
        }
        self.count += i64::from(sign);
        Ok(())
    }

    /// A double stands for the shortest decimal that gives it.
    fn add_double(&mut self, double: f64, sign: i8) -> Result<()> {
        self.fractions += i64::from(sign);
        if let Some(millionths) = units(double, f64::from(MILLION)) {
            self.millionths += i128::from(millionths as i64 * i64::from(sign));
        } else if self.add_text(&format!("{double:e}"), sign)?.precision() > DOUBLE_DIGITS {
            self.rounded += i64::from(sign);
        }
        Ok(())
    }

    fn add_text<'a>(&mut self, text: &'a str, sign: i8) -> Result<Decimal<'a>> {
        let is_short =
            |it: &Decimal| text.len().max(it.scale().unsigned_abs() as usize) <= MAX_DIGITS;
        let decimal = Decimal::read(text).filter(is_short);
        let decimal = decimal.ok_or_else(|| not_a_number(text))?;
        self.others.get_or_insert_default().add(decimal, sign);
        Ok(decimal)
    }

    /// The sum, if it is short enough to need no further check.
    fn short(&self) -> Option<f64> {
        let millionths = self.millionths as f64;
        (self.others.is_none() && millionths.abs() < MAX_MILLIONTHS)
            .then(|| millionths / f64::from(MILLION))
    }

    fn to_text(&self) -> String {
        let mut total = self.others.clone().unwrap_or_default();
        if let Some(millionths) = Decimal::read(&format!("{}e-6", self.millionths)) {
            total.add(millionths, 1);
        }
        total.to_text()
    }

    /// The double that is nearest to the sum.
    fn to_double(&self) -> f64 {
        self.short()
            .unwrap_or_else(|| self.to_text().parse().unwrap_or(f64::NAN))
    }

    /// The sum, if every term is an integer and it fits one.
    fn to_integer(&self) -> Option<i64> {
        match self.short() {
            _ if self.fractions > 0 => None,
            Some(short) => Some(short as i64),
            None => self.to_text().parse().ok(),
        }
    }

    /// Whether [`Self::to_double`] loses digits of a sum that is exact.
    fn is_too_long(&self) -> bool {
        self.rounded == 0
            && self.short().is_none()
            && (self.fractions == 0
                || !Decimal::read(&self.to_text()).is_some_and(|sum| sum.fits_double()))
    }
}

impl Function {
    fn register(self, connection: &Connection, name: &std::ffi::CStr) -> Result<()> {
        connection.create_window_function(name, 1, FLAGS, self)
    }

    fn result(&self, terms: Option<&Terms>) -> Value {
        match (self, terms.filter(|terms| terms.count > 0)) {
            (Function::Total, terms) => Value::Real(terms.map_or(0.0, Terms::to_double)),
            (_, None) => Value::Null,
            (Function::Average, Some(terms)) => Value::Real(on_decimals(
                Operation::Divided,
                terms.to_double(),
                terms.count as f64,
            )),
            (Function::SumAsText, Some(terms)) if terms.rounded == 0 => terms.to_text().into(),
            (Function::SumAsText, Some(terms)) => terms.to_double().to_string().into(),
            (Function::Sum(losses), Some(terms)) => match terms.to_integer() {
                Some(integer) => Value::Integer(integer),
                None => {
                    losses
                        .digits
                        .fetch_or(terms.is_too_long(), Ordering::Relaxed);
                    Value::Real(terms.to_double())
                }
            },
        }
    }
}

impl Aggregate<Terms, Value> for Function {
    fn init(&self, _: &mut Context) -> Result<Terms> {
        Ok(Terms::default())
    }

    fn step(&self, context: &mut Context, terms: &mut Terms) -> Result<()> {
        terms.add(context.get_raw(0), 1)
    }

    fn finalize(&self, _: &mut Context, terms: Option<Terms>) -> Result<Value> {
        Ok(self.result(terms.as_ref()))
    }
}

impl WindowAggregate<Terms, Value> for Function {
    fn value(&self, terms: Option<&mut Terms>) -> Result<Value> {
        Ok(self.result(terms.as_deref()))
    }

    fn inverse(&self, context: &mut Context, terms: &mut Terms) -> Result<()> {
        terms.add(context.get_raw(0), -1)
    }
}
