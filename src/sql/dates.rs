//! Dates as other databases write them. SQLite has no type for a date, so it would accept each of
//! these and answer with a year, a NULL or no rows.

use super::database::Database;
use super::edits::Span;
use super::forms::{DAY, has_shape};
use super::operand::{Form, Operand};
use super::problem::Problem;
use super::query::Query;
use super::scope::Scope;
use super::token::Token;
use crate::excerpt::clip;

/// The functions that take a time and then its modifiers. `strftime` has a format before them.
const FUNCTIONS: [&str; 6] = [
    "date",
    "datetime",
    "julianday",
    "strftime",
    "time",
    "unixepoch",
];

/// The argument of a call that is its time.
pub struct TimeArgument {
    /// Its first and last token.
    pub span: Span,
    /// Whether a modifier makes a number the seconds since 1970.
    pub counts_seconds: bool,
}

/// The time that a call reads, unless the query asks whether the result is NULL.
pub fn time_argument(query: &Query, call: Operand) -> Option<TimeArgument> {
    if query.at(call.end + 1).is("IS") {
        return None;
    }
    let arguments = query.arguments(call, &FUNCTIONS);
    let position = usize::from(query.calls(call, &["strftime"]));
    let modifier = arguments.get(position + 1).map(|it| query.at(it.0));
    Some(TimeArgument {
        span: *arguments.get(position)?,
        counts_seconds: modifier.is_some_and(|it| it.is_any(&["'unixepoch'", "'auto'"])),
    })
}

/// The modifiers of a call that add months or years, and do not say what to do with a 31st.
pub fn month_steps(query: &Query, call: Operand) -> Vec<usize> {
    let is_step = |index: &usize| {
        let text = query.at(*index).text.to_ascii_lowercase();
        let unit = text.trim_end_matches(['\'', 's']);
        (unit.ends_with(" month") || unit.ends_with(" year"))
            && !unit.contains("start")
            && !query.at(index + 2).is_any(&["'ceiling'", "'floor'"])
    };
    let ends = query.items(call.start + 2).into_iter().map(|it| it.1);
    let first = 1 + usize::from(query.calls(call, &["strftime"]));
    ends.skip(first).filter(is_step).collect()
}

/// Refuses a query that has one of these mistakes.
pub fn check(scope: &Scope, database: &Database) -> Result<(), Problem> {
    let query = scope.query;
    let refuse = |message: &str| Err(Problem::Final(message.into()));
    for &operand in &scope.operands {
        let cast_type = query
            .cast_type(operand)
            .map_or(Token::EDGE, |it| query.at(it));
        if cast_type.is_any(&["DATE", "DATETIME", "TIME", "TIMESTAMP", "TIMESTAMPTZ"]) {
            return refuse("a CAST to a date keeps only the year. Write date(x) or datetime(x).");
        }
        if cast_type.is("STRING") {
            return refuse("a CAST to STRING makes a number. Write CAST(x AS TEXT).");
        }
        let is_date = scope.is_date(operand) || scope.is_sqlite_time(operand);
        if is_date && query.is_beside(operand, &["+", "-"]) {
            return refuse(
                "+ and - take only the year of a date. Write date(x, '-30 days'), or for the days \
                 between two, julianday(later) - julianday(earlier).",
            );
        }
        if operand.form == Form::Number {
            let tokens = (operand.start..operand.start + 5).map(|it| query.at(it).text);
            let written: String = tokens.collect();
            if has_shape(&written, DAY) && query.at(operand.start + 1).space.is_empty() {
                return refuse(&format!("a date goes in single quotes: write '{written}'."));
            }
        }
        if query.calls(operand, &FUNCTIONS) {
            check_literals(query, operand, database)?;
        }
    }
    Ok(())
}

/// Asks SQLite whether it knows a call's format and modifiers, since it answers NULL if not.
fn check_literals(query: &Query, call: Operand, database: &Database) -> Result<(), Problem> {
    let time = usize::from(query.calls(call, &["strftime"]));
    for (position, (start, end)) in query.items(call.start + 2).into_iter().enumerate() {
        let is_text = |it: Operand| it.form == Form::Text && it.end == end;
        if position == time || !query.operand_at(start).is_some_and(is_text) {
            continue;
        }
        let text = query.at(start).text;
        // The number is a date both as a Julian day and as seconds.
        let (trial, advice) = match position < time {
            true => (
                format!("SELECT strftime({text}, 2451545) IS NULL"),
                "format. Use %Y, %m, %d, %H, %M, %W and %w. A quarter is (strftime('%m', x) + 2) / 3",
            ),
            false => (
                format!("SELECT date(2451545, {text}) IS NULL"),
                "modifier. Write such as '-7 days', '+3 months', 'start of month' or 'weekday 1'",
            ),
        };
        if database
            .connection
            .query_row(&trial, [], |row| row.get(0))?
        {
            return Err(Problem::Final(format!(
                "{} is not a date {advice}.",
                clip(text)
            )));
        }
    }
    Ok(())
}
