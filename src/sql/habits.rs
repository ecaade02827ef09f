//! Calls and operators that other databases take as they were meant, and SQLite quietly takes
//! another way: `CAST` of any text, `printf` of a half, `LIKE` of `É`. Each is made to mean what it
//! says.

use super::arithmetic::NUMBER;
use super::edits::Edits;
use super::functions::{ALL_LOWER, ALL_UPPER, AS_TIME, PADDED, RANKED};
use super::operand::{Form, Operand};
use super::query::Query;
use super::scope::{NUMBER_TYPES, Scope};
use super::{BY_SPELLING, BY_VALUE, dates};

/// The functions that take their first argument as text.
const TAKE_TEXT: [&str; 8] = [
    "concat",
    "group_concat",
    "instr",
    "length",
    "replace",
    "string_agg",
    "substr",
    "substring",
];

/// The functions that would take any text for 0 or NULL.
const TAKE_NUMBER: [&str; 5] = ["abs", "ceil", "ceiling", "floor", "trunc"];

/// Adds the changes that a query's operands need.
pub fn mend(scope: &Scope, edits: &mut Edits) {
    for &operand in &scope.operands {
        mend_value(scope, operand, edits);
        mend_call(scope.query, operand, edits);
    }
}

fn mend_value(scope: &Scope, operand: Operand, edits: &mut Edits) {
    let query = scope.query;
    let (before, after) = (query.before(operand.start, 1), query.at(operand.end + 1));
    let is_text = is_taken_as_text(query, operand);
    if is_text && let Some(scale) = scope.column(operand).and_then(|it| it.scale) {
        edits.mend(operand, &format!(" {PADDED}("), &format!(", {scale}) "));
    } else if operand.form == Form::JsonPart && before.is_any(&["-", "||"]) {
        // SQLite would apply these to the whole of the JSON first.
        edits.mend(operand, "(", ")");
    } else if before.is("LIKE") && query.stands_alone(operand) && !after.is("ESCAPE") {
        like(query, operand, edits);
    } else if scope.holds(operand, |it| it.kind.is_spelt()) && query.stands_alone(operand) {
        // A missing amount is neither the smallest nor under 100.
        if after.is(")") && is_first_argument(query, operand, &["min"]) {
            edits.mend_as_text(operand, RANKED, BY_SPELLING);
        } else if after.is_any(&["<", "<="]) || before.is_any(&[">", ">="]) {
            edits.mend_as_text(operand, RANKED, BY_VALUE);
        }
    }
}

fn is_taken_as_text(query: &Query, operand: Operand) -> bool {
    let after = query.at(operand.end + 1);
    let is_cast = is_first_argument(query, operand, &["CAST"])
        && after.is("AS")
        && query.at(operand.end + 2).is_any(&["TEXT", "VARCHAR"]);
    query.is_beside(operand, &["||"])
        || query
            .at(query.operator_after(operand))
            .is_any(&["LIKE", "GLOB"])
        || is_cast
        || (after.is_any(&[",", ")"]) && is_first_argument(query, operand, &TAKE_TEXT))
}

fn is_first_argument(query: &Query, operand: Operand, functions: &[&str]) -> bool {
    query.before(operand.start, 1).is("(") && query.before(operand.start, 2).is_any(functions)
}

fn mend_call(query: &Query, call: Operand, edits: &mut Edits) {
    if let Some(time) = dates::time_argument(query, call) {
        let more = if time.counts_seconds { ", 1" } else { ", 0" };
        edits.call(time.span, AS_TIME, more);
        // A month before 31 March is in February, as in other databases.
        for step in dates::month_steps(query, call) {
            edits.wrap((call.start + 2, step), "", ", 'floor'");
        }
    } else if let [only] = query.arguments(call, &TAKE_NUMBER)[..] {
        edits.call(only, RANKED, "");
    } else if query.calls(call, &["printf", "format"]) {
        printf(query, call, edits);
    } else if query.calls(call, &["lower"]) {
        edits.mend_with(call, ALL_LOWER);
    } else if query.calls(call, &["upper"]) {
        edits.mend_with(call, ALL_UPPER);
    } else if let Some(word) = query.cast_type(call)
        && query.at(word).is_any(&NUMBER_TYPES)
    {
        // SQLite makes 0 of text that is no number, and keeps an integer as a `DECIMAL`.
        edits.call((call.start + 2, word - 2), NUMBER, "");
        if query.at(word).is_any(&["DECIMAL", "NUMERIC"]) && query.is_beside(call, &["/"]) {
            edits.mend(call, "(", " * 1.0)");
        }
    }
}

/// Rounds the value of each `%.2f` as a decimal, before SQLite rounds it as a double.
fn printf(query: &Query, call: Operand, edits: &mut Edits) {
    let format = query.at(call.start + 2).text.replace("%%", "");
    // A width of `*` takes an argument of its own.
    if format.contains("%*") || format.contains(".*") {
        return;
    }
    for (conversion, argument) in format.split('%').zip(query.items(call.start + 2)).skip(1) {
        let precision = conversion.trim_start_matches(|it| "-+ #,0123456789".contains(it));
        let places = precision
            .strip_prefix('.')
            .and_then(|it| it.split_once('f'));
        if let Some((places, _)) = places.filter(|it| it.0.parse::<u8>().is_ok()) {
            edits.call(argument, "round", &[", ", places].concat());
        }
    }
}

/// `LIKE` knows the case of ASCII alone, so other patterns become a `GLOB` with both cases.
fn like(query: &Query, pattern: Operand, edits: &mut Edits) {
    if query
        .literal(pattern)
        .chars()
        .any(|it| !it.is_ascii() && has_case(it))
    {
        edits.texts[pattern.start] = query.at(pattern.start).text.chars().map(to_glob).collect();
        edits.texts[pattern.start - 1] = " GLOB ".into();
    }
}

fn has_case(letter: char) -> bool {
    letter.is_lowercase() || letter.is_uppercase()
}

fn to_glob(sign: char) -> String {
    match sign {
        '%' => "*".to_owned(),
        '_' => "?".to_owned(),
        '*' | '?' | '[' => format!("[{sign}]"),
        _ if has_case(sign) => {
            let cases = [
                sign.to_lowercase().to_string(),
                sign.to_uppercase().to_string(),
            ];
            let single = cases.iter().filter(|case| case.chars().count() == 1);
            let others = single.cloned().collect::<String>().replace(sign, "");
            format!("[{sign}{others}]")
        }
        _ => sign.to_string(),
    }
}
