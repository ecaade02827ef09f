//! `+`, `-`, `*`, `/`, `%` and `round` on decimals. SQLite works on doubles, in which 0.1 + 0.2 is
//! above 0.3 and 2.675 is below its half, and it takes the text `1,200.50` for 1.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use rusqlite::functions::Context;
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Error, Result};

use self::Operation::{Check, Divided, Minus, Plus, Remainder, Round, Times};
use super::database::Losses;
use super::functions::{FLAGS, fault};
use crate::excerpt::clip;

/// What one of the functions does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Plus,
    Minus,
    Times,
    Divided,
    Remainder,
    Round,
    /// Gives its argument as a number.
    Check,
}

/// Each operator, and the function that [`super::terms`] puts in its place.
pub const OPERATORS: [(&str, &str); 5] = [
    ("+", "plus"),
    ("-", "minus"),
    ("*", TIMES),
    ("/", "divided"),
    ("%", "remainder"),
];
pub const TIMES: &str = "times";

/// Divides, and does not note that integers lost a fraction.
pub const QUOTIENT: &str = "quotient";

/// Gives its argument as a number, or fails.
pub const NUMBER: &str = "checked_number";

/// Each function's name, and how many arguments it takes.
const FUNCTIONS: [(&str, i32, Operation); 9] = [
    ("plus", 2, Plus),
    ("minus", 2, Minus),
    (TIMES, 2, Times),
    ("divided", 2, Divided),
    (QUOTIENT, 2, Divided),
    ("remainder", 2, Remainder),
    ("round", 1, Round),
    ("round", 2, Round),
    (NUMBER, 1, Check),
];

/// A double holds every whole number below this.
const MAX_WHOLE: f64 = (1_u64 << 53) as f64;

/// No two decimals with fewer units of their last place than this are the same double.
const MAX_UNITS: f64 = 1e15;

/// Two such powers of ten multiply to one that a double holds.
const MAX_PLACES: usize = 11;

/// Adds the functions to a connection.
pub fn register(connection: &Connection, losses: &Arc<Losses>) -> Result<()> {
    for &(name, arguments, operation) in &FUNCTIONS {
        let losses = (name != QUOTIENT).then(|| losses.clone());
        let function = move |call: &mut Context| apply(operation, call, losses.as_deref());
        connection.create_scalar_function(name, arguments, FLAGS, function)?;
    }
    Ok(())
}

fn apply(operation: Operation, call: &Context, losses: Option<&Losses>) -> Result<Value> {
    let left = number(call.get_raw(0))?;
    let right = match call.len() {
        1 => Value::Integer(0),
        _ => number(call.get_raw(1))?,
    };
    if operation == Check {
        return Ok(left);
    }
    if let (&Value::Integer(left), &Value::Integer(right)) = (&left, &right)
        && let Some(integer) = on_integers(operation, left, right)
    {
        if let Some(losses) = losses.filter(|_| operation == Divided && left % right != 0) {
            losses.fraction.store(true, Ordering::Relaxed);
        }
        return Ok(Value::Integer(integer));
    }
    Ok(match (to_double(&left), to_double(&right)) {
        (Some(_), Some(0.0)) if matches!(operation, Divided | Remainder) => Value::Null,
        (Some(left), Some(places)) if operation == Round => Value::Real(round(left, places as i32)),
        (Some(left), Some(right)) => Value::Real(on_decimals(operation, left, right)),
        _ => Value::Null,
    })
}

/// A value as an integer, a double or NULL.
fn number(value: ValueRef) -> Result<Value> {
    let text = match value {
        ValueRef::Null => return Ok(Value::Null),
        ValueRef::Integer(integer) => return Ok(Value::Integer(integer)),
        ValueRef::Real(double) => return Ok(Value::Real(double)),
        ValueRef::Text(text) | ValueRef::Blob(text) => String::from_utf8_lossy(text),
    };
    let text = text.trim();
    match (text.parse(), text.parse::<f64>()) {
        (Ok(integer), _) => Ok(Value::Integer(integer)),
        (_, Ok(double)) if double.is_finite() => Ok(Value::Real(double)),
        _ if text.is_empty() => Ok(Value::Null),
        _ => Err(not_a_number(text)),
    }
}

/// The error for text where a number must be.
pub fn not_a_number(text: &str) -> Error {
    let message = format!(
        "`{}` is not a number. Clean the text first, as in replace(amount, ',', ''), or pass over \
         it, as in nullif(amount, 'N/A'). To join texts, write ||",
        clip(text)
    );
    fault(message)
}

fn to_double(number: &Value) -> Option<f64> {
    match *number {
        Value::Integer(integer) => Some(integer as f64),
        Value::Real(double) => Some(double),
        _ => None,
    }
}

fn on_integers(operator: Operation, left: i64, right: i64) -> Option<i64> {
    match operator {
        Plus => left.checked_add(right),
        Minus => left.checked_sub(right),
        Times => left.checked_mul(right),
        Divided => left.checked_div(right),
        Remainder => left.checked_rem(right),
        _ => None,
    }
}

/// The double that is nearest to the result on the decimals that two doubles stand for. Where one
/// is too long for that, it is the result on the doubles.
pub fn on_decimals(operator: Operation, left: f64, right: f64) -> f64 {
    let apply = |left: f64, right: f64| match operator {
        Plus => left + right,
        Minus => left - right,
        Times => left * right,
        Divided => left / right,
        _ => left % right,
    };
    let exact = scale_of(left).zip(scale_of(right)).and_then(|scales| {
        let common = scales.0.max(scales.1);
        let (left_scale, right_scale, scale) = match operator {
            Times => (scales.0, scales.1, scales.0 * scales.1),
            Divided => (common, common, 1.0),
            _ => (common, common, common),
        };
        let (left, right) = (units(left, left_scale)?, units(right, right_scale)?);
        Some(apply(left, right))
            .filter(|units| units.abs() < MAX_WHOLE)
            .map(|units| units / scale)
    });
    exact.unwrap_or_else(|| apply(left, right))
}

/// The least power of ten that makes a decimal whole.
fn scale_of(decimal: f64) -> Option<f64> {
    let scales = std::iter::successors(Some(1.0), |scale| Some(scale * 10.0));
    (scales.take(MAX_PLACES + 1)).find(|scale| units(decimal, *scale).is_some())
}

/// A decimal times a power of ten, if that is whole and certain.
pub fn units(decimal: f64, scale: f64) -> Option<f64> {
    let units = (decimal * scale).round_ties_even();
    (units.abs() < MAX_UNITS && units / scale == decimal).then_some(units)
}

/// Rounds a half away from zero. Places below 0 round to tens, hundreds and so on.
fn round(decimal: f64, places: i32) -> f64 {
    /// The most that SQLite's own `round` takes.
    const MAX_ROUNDED_PLACES: u32 = 30;
    let places_away = places.unsigned_abs().min(MAX_ROUNDED_PLACES);
    let power = (0..places_away).fold(1.0, |power, _| power * 10.0);
    let (up, down) = if places < 0 {
        (1.0, power)
    } else {
        (power, 1.0)
    };
    let below = (decimal.abs() * up / down).floor();
    if below >= MAX_UNITS {
        return decimal;
    }
    // The half is rounded to a double just as the decimal was, so the two compare as decimals.
    let half = (below + 0.5) * down / up;
    // After a division that does not end, as in `minutes / 60.0 * rate`, it may be a little short.
    let slack = scale_of(decimal).map_or(2.0 * f64::EPSILON * half, |_| 0.0);
    let units = below + f64::from(decimal.abs() >= half - slack);
    // Adding zero takes the sign from -0.
    (units * down / up).copysign(decimal) + 0.0
}
