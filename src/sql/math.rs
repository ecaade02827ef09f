//! `floor`, `sqrt`, `median` and the like. SQLite has them only by an option of its build, which
//! `cargo install` would not pass on, and every host must give the same answer.

use std::f64::consts::PI;

use rusqlite::functions::{Aggregate, Context, WindowAggregate};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Result};

use super::arithmetic::Operation::{Minus, Plus, Remainder, Times};
use super::arithmetic::on_decimals;
use super::decimal::Decimal;
use super::functions::{FLAGS, fault};
use super::{memory, problem};

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

/// These leave an integer as it is.
const ROUNDING: [(&str, Unary); 4] = [
    ("ceil", f64::ceil),
    ("ceiling", f64::ceil),
    ("floor", f64::floor),
    ("trunc", f64::trunc),
];

const UNARY: [(&str, Unary); 14] = [
    ("sqrt", f64::sqrt),
    ("exp", f64::exp),
    ("ln", |x| positive(x).ln()),
    ("log", |x| positive(x).log10()),
    ("log10", |x| positive(x).log10()),
    ("log2", |x| positive(x).log2()),
    ("sin", f64::sin),
    ("cos", f64::cos),
    ("tan", f64::tan),
    ("asin", f64::asin),
    ("acos", f64::acos),
    ("atan", f64::atan),
    ("radians", f64::to_radians),
    ("degrees", f64::to_degrees),
];

const BINARY: [(&str, Binary); 5] = [
    ("pow", f64::powf),
    ("power", f64::powf),
    ("mod", |x, y| on_decimals(Remainder, x, y)),
    ("atan2", f64::atan2),
    ("log", |base, x| positive(x).log(positive(base))),
];

/// Adds all of them to a connection.
pub fn register(connection: &Connection) -> Result<()> {
    for (name, round) in ROUNDING {
        connection.create_scalar_function(name, 1, FLAGS, move |call| {
            Ok(match call.get_raw(0) {
                ValueRef::Integer(integer) => Value::Integer(integer),
                _ => Value::Real(round(argument(call, 0))),
            })
        })?;
    }
    for (name, apply) in UNARY {
        connection.create_scalar_function(name, 1, FLAGS, move |it| Ok(apply(argument(it, 0))))?;
    }
    for (name, apply) in BINARY {
        let function = move |it: &mut Context| Ok(apply(argument(it, 0), argument(it, 1)));
        connection.create_scalar_function(name, 2, FLAGS, function)?;
    }
    connection.create_scalar_function("pi", 0, FLAGS, |_| Ok(PI))?;
    for (name, arguments, whole, is_between) in [
        ("median", 1, 1.0, true),
        ("percentile", 2, 100.0, true),
        ("percentile_cont", 2, 1.0, true),
        ("percentile_disc", 2, 1.0, false),
    ] {
        let function = Percentile { whole, is_between };
        connection.create_window_function(name, arguments, FLAGS, function)?;
    }
    Ok(())
}

/// An argument as a number. Any other is NaN, and SQLite makes NULL of a result that is.
fn argument(call: &Context, index: usize) -> f64 {
    match call.get_raw(index) {
        ValueRef::Integer(integer) => integer as f64,
        ValueRef::Real(double) => double,
        value => {
            let text = value.as_str().unwrap_or_default().trim();
            let number = Decimal::read(text).and_then(|_| text.parse().ok());
            number.unwrap_or(f64::NAN)
        }
    }
}

fn positive(number: f64) -> f64 {
    if number > 0.0 { number } else { f64::NAN }
}

/// The value below which some share of a group's values lie.
struct Percentile {
    /// The second argument that stands for all of them.
    whole: f64,
    /// Whether a place between two values gives a value between them, and not the lower one.
    is_between: bool,
}

/// The values of one group or window.
#[derive(Default)]
struct Sample {
    values: Vec<f64>,
    /// A window asks after every row, so once the values are in order they are kept so.
    is_sorted: bool,
    share: f64,
}

/// What one value may take of a query's memory, in a vector that grows by doubling.
const VALUE_BYTES: usize = 2 * size_of::<f64>();

impl Sample {
    fn sorted(&mut self) -> &[f64] {
        if !std::mem::replace(&mut self.is_sorted, true) {
            tiny_sort::unstable::sort_by(&mut self.values, f64::total_cmp);
        }
        &self.values
    }

    /// The position of the first value that is not below this one.
    fn place_of(&mut self, value: f64) -> usize {
        self.sorted().partition_point(|other| *other < value)
    }
}

impl Drop for Sample {
    fn drop(&mut self) {
        memory::give_back(self.values.len() * VALUE_BYTES);
    }
}

/// A row's value, unless it has none.
fn term(call: &Context) -> Result<Option<f64>> {
    match (call.get_raw(0), argument(call, 0)) {
        (ValueRef::Null | ValueRef::Text(b""), _) => Ok(None),
        (_, value) if value.is_finite() => Ok(Some(value)),
        _ => Err(fault("a median or percentile takes only numbers".into())),
    }
}

impl Aggregate<Sample, Option<f64>> for Percentile {
    fn init(&self, _: &mut Context) -> Result<Sample> {
        Ok(Sample::default())
    }

    fn step(&self, call: &mut Context, sample: &mut Sample) -> Result<()> {
        sample.share = match call.len() {
            1 => 0.5,
            _ => argument(call, 1) / self.whole,
        };
        if !(0.0..=1.0).contains(&sample.share) {
            let whole = self.whole as u64;
            return Err(fault(format!("the percentile must be from 0 to {whole}")));
        }
        let Some(value) = term(call)? else {
            return Ok(());
        };
        if !memory::take(VALUE_BYTES) {
            return Err(fault(problem::out_of_memory()));
        }
        let place = if sample.is_sorted {
            sample.place_of(value)
        } else {
            sample.values.len()
        };
        sample.values.insert(place, value);
        Ok(())
    }

    fn finalize(&self, _: &mut Context, mut sample: Option<Sample>) -> Result<Option<f64>> {
        self.value(sample.as_mut())
    }
}

impl WindowAggregate<Sample, Option<f64>> for Percentile {
    fn value(&self, sample: Option<&mut Sample>) -> Result<Option<f64>> {
        let Some(sample) = sample.filter(|sample| !sample.values.is_empty()) else {
            return Ok(None);
        };
        let place = on_decimals(Times, sample.share, (sample.values.len() - 1) as f64);
        let [lower, upper] = [place.floor(), place.ceil()].map(|at| sample.sorted()[at as usize]);
        let beyond = if self.is_between {
            on_decimals(Remainder, place, 1.0)
        } else {
            0.0
        };
        let rise = on_decimals(Times, on_decimals(Minus, upper, lower), beyond);
        Ok(Some(on_decimals(Plus, lower, rise)))
    }

    fn inverse(&self, call: &mut Context, sample: &mut Sample) -> Result<()> {
        let place = term(call)?.map(|value| sample.place_of(value));
        if let Some(place) = place.filter(|place| *place < sample.values.len()) {
            sample.values.remove(place);
            memory::give_back(VALUE_BYTES);
        }
        Ok(())
    }
}
