//! Comparisons that a column's values cannot answer. SQLite would run each, and give no rows or
//! the wrong ones.

use super::column::{Type, is_blank};
use super::comparisons::is_truth;
use super::decimal::Decimal;
use super::forms::{DAY, has_shape, is_formatted, starts_with_shape, starts_with_time};
use super::operand::{Form, Operand};
use super::query::Query;
use super::schema::Declared;
use super::scope::Scope;
use crate::excerpt::clip;

const NO_ORDER: &str = "holds amounts or dates in a form such as 1,200.50 or 31/01/2026, which has \
                        the order of text. Write such as replace(x, ',', '') * 1, or make \
                        YYYY-MM-DD with substr and ||. For the order of text, write x || ''.";

const PRINTS_MARKS: &str = "an amount that printf writes with marks has the order of text. Sort or \
                            compare the number itself, as in ORDER BY sum(x).";

const HIDES_TOTAL: &str = "is a column as well as an alias, and HAVING takes the column, from any \
                           one row. Give the result another name.";

/// The error for the first of them in a query.
pub fn find(scope: &Scope) -> Option<String> {
    let query = scope.query;
    let about = |column: Operand, fault| {
        let name = query.at(scope.meaning(column).end).text;
        format!("`{}` {fault}", clip(name))
    };
    let mut ordered = query.sorted_operands();
    for (left, right) in query.comparisons() {
        for (column, other) in [(left, right), (right, left)] {
            if !query.stands_alone(column) {
                continue;
            }
            if hides_total(scope, column) {
                return Some(about(column, HIDES_TOTAL));
            }
            if let Some(fault) = fault(scope, column, other, query.is_ranked(left)) {
                return Some(about(column, fault));
            }
            ordered.extend(query.is_ranked(left).then_some(column));
        }
    }
    if ordered.iter().any(|it| prints_marks(scope, *it)) {
        return Some(PRINTS_MARKS.into());
    }
    let column = ordered
        .iter()
        .find(|it| scope.holds(**it, |it| it.is_formatted))?;
    Some(about(*column, NO_ORDER))
}

/// Whether it is such as `printf('$%.2f', x)` or `printf('%,d', x)`.
fn prints_marks(scope: &Scope, value: Operand) -> bool {
    let format = scope.query.at(scope.meaning(value).start + 2).text;
    scope.calls(value, &["format", "printf"])
        && ["%,", "%%", "$", "€", "£"]
            .iter()
            .any(|mark| format.contains(mark))
}

/// Whether it is the last name in `SELECT sum(total) AS total ... HAVING total > 100`.
fn hides_total(scope: &Scope, name: Operand) -> bool {
    let query = scope.query;
    let select = scope
        .select_with(name, "HAVING")
        .filter(|_| name.start == name.end);
    let Some(result) = select.and_then(|it| scope.result_named(it, name.end)) else {
        return false;
    };
    let adds_up = |index| {
        query.at(index).is_any(&["avg", "count", "sum", "total"]) && query.at(index + 1).is("(")
    };
    let means_result = scope
        .source(name)
        .is_some_and(|it| it.start == result.start);
    !means_result && (result.start..result.end).any(adds_up)
}

fn fault(scope: &Scope, column: Operand, other: Operand, is_ranked: bool) -> Option<&'static str> {
    let (query, holds) = (scope.query, scope.column(column)?);
    let text = Some(query.literal(other)).filter(|it| !is_blank(it) && query.stands_alone(other));
    let is_word = text.is_some_and(|text| Decimal::read(text).is_none());
    let is_date = text.is_some_and(|text| has_shape(text, DAY) || starts_with_time(text))
        || query.calls(other, &["date", "datetime"]);
    let is_scalar = other.form == Form::Number
        || text.is_some_and(|text| !text.starts_with(['[', '{']) && text != "null")
        || scope.holds(other, Declared::has_numbers);
    if is_scalar && holds.has_containers {
        Some(
            "holds objects or arrays, which equal no plain value. Compare a field, as in \
             \"site.name\", or write 'a' IN (SELECT value FROM json_each(tags)).",
        )
    } else if is_date && holds.has_numbers() {
        Some(
            "holds numbers, and is compared with a date. For seconds since 1970, write \
             date(x, 'unixepoch').",
        )
    } else if (is_word && is_ranked && holds.has_numbers())
        || (holds.kind.is_spelt() && is_ranked && text.is_some_and(is_formatted))
    {
        Some("holds numbers. Write the other side as one, such as 1200.5.")
    } else if is_word && !text.is_some_and(is_truth) && holds.kind == Type::Boolean {
        Some("holds booleans. Compare it with true or false.")
    } else if holds.has_dates() && !is_comparable_date(query, other, text) {
        Some(
            "holds dates. Compare it with 'YYYY-MM-DD', or write such as substr(x, 1, 7) = '2026-01'.",
        )
    } else {
        None
    }
}

/// A year or a month is before all of its days, so it serves only as where a range starts or stops.
fn is_comparable_date(query: &Query, operand: Operand, text: Option<&str>) -> bool {
    let before = query.before(operand.start, 1);
    let is_bound = before.is_any(&["<", ">=", "BETWEEN"]);
    match text {
        Some(text) if !text.bytes().any(|it| it.is_ascii_digit()) => true,
        Some(text) if text.len() < DAY.len() => {
            (is_bound || before.is(">")) && has_shape(text, &DAY[..text.len()])
        }
        Some(text) => starts_with_shape(text, DAY),
        None if operand.form == Form::Number && query.stands_alone(operand) => {
            is_bound && has_shape(query.at(operand.end).text, "9999")
        }
        None => true,
    }
}
