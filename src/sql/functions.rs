//! The functions that [`super::rewrite`] puts around a query's values.

use rusqlite::functions::{Context, FunctionFlags, SqlFnArg};
use rusqlite::types::{Assign, ToSql, Value, ValueRef};
use rusqlite::{Connection, Error, Result};

use super::arithmetic::not_a_number;
use super::column::is_blank;
use super::database::MAX_PATTERN_BYTES;
use super::decimal::{Decimal, by_value, rank};
use super::forms::{DAY, has_shape, starts_with_shape, starts_with_time};
use crate::excerpt::clip;

/// Every function of the gateway's takes UTF-8, and gives the same for the same arguments.
pub const FLAGS: FunctionFlags =
    FunctionFlags::SQLITE_UTF8.union(FunctionFlags::SQLITE_DETERMINISTIC);

/// Gives its argument back, unless it is too long to search for.
pub const SHORT: &str = "short_text";

/// Makes a number of text that is one, and leaves any other value as it is.
pub const AS_NUMBER: &str = "as_number";

/// The same, but leaves text such as `00123`, which a number would not give back.
pub const UNQUOTED: &str = "unquoted";

/// As `nullif`, but a number equals its text.
pub const NULL_IF: &str = "null_if";

/// Gives its second argument, `'true'` or `'false'`, for the boolean that the word stands for.
pub const AS_WORD: &str = "as_word";

/// Readies a value to be ranked among numbers. Text with no digit becomes NULL, and text such as
/// `1,200.50` fails.
pub const RANKED: &str = "ranked";

/// Makes an integer of a double that is whole, so that its text is the integer's.
pub const AS_WHOLE: &str = "as_whole";

/// Gives a double as text, with as many digits after the point as its second argument says.
pub const PADDED: &str = "padded";

/// Gives a time in a form that SQLite reads, or fails. Its second argument says whether the call
/// takes a number for seconds since 1970.
pub const AS_TIME: &str = "as_time";

/// Change the case of the letters beyond ASCII, which `lower` and `upper` leave alone.
pub const ALL_LOWER: &str = "all_lower";
pub const ALL_UPPER: &str = "all_upper";

/// The end of the year 9999, after which SQLite's dates are NULL, as a Julian day and in seconds.
const LAST_DAY: f64 = 5_373_484.5;
const LAST_SECOND: f64 = 253_402_300_800.0;

/// Gives the new value, or `None` to keep the first argument.
type Change = fn(&Context) -> Result<Option<Value>>;

/// What a function gives.
pub enum Output {
    Same(SqlFnArg),
    New(Value),
}

impl ToSql for Output {
    fn to_sql(&self, place: Assign) -> Result<()> {
        match self {
            Output::Same(argument) => argument.to_sql(place),
            Output::New(value) => value.to_sql(place),
        }
    }
}

/// Adds all of them to a connection.
pub fn register(connection: &Connection) -> Result<()> {
    let functions: [(&str, i32, Change); 11] = [
        (AS_NUMBER, 1, |it| Ok(text(it).and_then(to_number))),
        (UNQUOTED, 1, |it| Ok(text(it).and_then(to_plain_number))),
        (NULL_IF, 2, null_if),
        (AS_WORD, 2, as_word),
        (RANKED, 1, ranked),
        (SHORT, 1, short),
        (AS_WHOLE, 1, |it| {
            let double = it.get_raw(0).as_f64().ok();
            Ok(double
                .filter(|it| *it as i64 as f64 == *it)
                .map(|it| Value::Integer(it as i64)))
        }),
        (PADDED, 2, |it| {
            let (double, scale) = (it.get_raw(0).as_f64().ok(), it.get_raw(1).as_i64().ok());
            Ok(double
                .zip(scale)
                .map(|it| padded(it.0, it.1 as usize).into()))
        }),
        (AS_TIME, 2, as_time),
        (ALL_LOWER, 1, |it| {
            Ok(text(it).map(|text| text.to_lowercase().into()))
        }),
        (ALL_UPPER, 1, |it| {
            Ok(text(it).map(|text| text.to_uppercase().into()))
        }),
    ];
    for (name, arguments, change) in functions {
        connection.create_scalar_function(name, arguments, FLAGS, move |context| {
            Ok(change(context)?.map_or(Output::Same(context.get_arg(0)), Output::New))
        })?;
    }
    Ok(())
}

/// The error with which a function ends its query.
pub fn fault(message: String) -> Error {
    Error::UserFunctionError(message.into())
}

fn short(context: &Context) -> Result<Option<Value>> {
    let bytes = context.get_raw(0).as_bytes().unwrap_or_default();
    if bytes.len() > MAX_PATTERN_BYTES as usize {
        return Err(fault(format!(
            "the text to search for is over {MAX_PATTERN_BYTES} bytes. Cut it with substr"
        )));
    }
    Ok(None)
}

fn text<'a>(context: &'a Context) -> Option<&'a str> {
    context.get_raw(0).as_str().ok()
}

fn to_number(text: &str) -> Option<Value> {
    let decimal = Decimal::read(text).filter(Decimal::is_positional)?;
    match text.parse() {
        Ok(integer) => Some(Value::Integer(integer)),
        Err(_) if decimal.fits_double() => text.parse().ok().map(Value::Real),
        Err(_) => None,
    }
}

/// The number that text is written as, unless it has a zero or a plus in front.
pub fn to_plain_number(text: &str) -> Option<Value> {
    Decimal::read(text).filter(|it| !it.is_padded())?;
    to_number(text)
}

fn null_if(context: &Context) -> Result<Option<Value>> {
    let spell = |value| match value {
        ValueRef::Integer(integer) => Some(integer.to_string()),
        ValueRef::Real(double) => Some(double.to_string()),
        _ => value.as_str().ok().map(String::from),
    };
    let is_same = match (context.get_raw(0), context.get_raw(1)) {
        (ValueRef::Text(left), ValueRef::Text(right)) => left == right,
        (left, right) => {
            (spell(left).zip(spell(right))).is_some_and(|it| by_value(&it.0, &it.1).is_eq())
        }
    };
    Ok(is_same.then_some(Value::Null))
}

fn as_word(context: &Context) -> Result<Option<Value>> {
    let word = context.get_raw(1).as_str().unwrap_or_default();
    let truth = i64::from(word.eq_ignore_ascii_case("true"));
    let is_meant = matches!(context.get_raw(0), ValueRef::Integer(it) if it == truth);
    Ok(is_meant.then(|| word.to_owned().into()))
}

fn ranked(context: &Context) -> Result<Option<Value>> {
    match text(context).filter(|text| rank(text).is_none()) {
        Some(text) if text.bytes().any(|it| it.is_ascii_digit()) => Err(not_a_number(text)),
        Some(_) => Ok(Some(Value::Null)),
        None => Ok(None),
    }
}

/// A finite double's text, with at least `scale` digits after any point.
pub fn padded(double: f64, scale: usize) -> String {
    /// More zeros show nothing, and a query can call the function with any number.
    const MAX_SCALE: usize = 400;
    let text = format!("{double:?}");
    let decimal = Decimal::read(&text).filter(Decimal::is_positional);
    let zeros = decimal.map_or(0, |it| {
        scale.min(MAX_SCALE).saturating_sub(it.fraction.len())
    });
    text + &"0".repeat(zeros)
}

fn as_time(context: &Context) -> Result<Option<Value>> {
    let number = match context.get_raw(0) {
        ValueRef::Integer(integer) => integer as f64,
        ValueRef::Real(double) => double,
        _ => match text(context).filter(|text| !is_blank(text)) {
            None => return Ok(None),
            Some(text) if Decimal::read(text).is_none() => return from_text(text),
            Some(text) => text.parse().unwrap_or_default(),
        },
    };
    let advice = if number >= LAST_SECOND {
        "For milliseconds since 1970, write date(x / 1000, 'unixepoch')"
    } else if number >= LAST_DAY && !context.get::<bool>(1)? {
        "For seconds since 1970, write date(x, 'unixepoch')"
    } else {
        return Ok(None);
    };
    let message = format!("`{number}` is not a date. {advice}");
    Err(fault(message))
}

fn from_text(text: &str) -> Result<Option<Value>> {
    let is_now = ["now", "subsec", "subsecond"].map(|it| text.eq_ignore_ascii_case(it));
    if is_now.contains(&true) || has_shape(text, DAY) {
        return Ok(None);
    }
    let clock = match starts_with_time(text) {
        true => &text["9999-99-99T".len()..],
        false => text,
    };
    let zone = clock.trim_start_matches(|it: char| it.is_ascii_digit() || ":.".contains(it));
    let (local, zone) = (&text[..text.len() - zone.len()], zone.trim());
    if starts_with_shape(clock, "99:99") {
        match zone.strip_prefix(['+', '-']) {
            None if ["", "Z", "z"].contains(&zone) => return Ok(None),
            None if ["UTC", "GMT"].contains(&zone) => return Ok(Some(local.to_owned().into())),
            Some(offset) if has_shape(offset, "99:99") => return Ok(None),
            Some(offset) if has_shape(offset, "99") => {
                return Ok(Some(format!("{local}{zone}:00").into()));
            }
            Some(offset) if has_shape(offset, "9999") => {
                let (hours, minutes) = zone.split_at("+99".len());
                return Ok(Some(format!("{local}{hours}:{minutes}").into()));
            }
            _ => {}
        }
    }
    let message = format!(
        "`{}` is not a date that SQLite reads. Make it YYYY-MM-DD with substr and ||, or leave \
         such rows out with WHERE",
        clip(text)
    );
    Err(fault(message))
}
