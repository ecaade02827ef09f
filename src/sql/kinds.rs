//! Whether each operand may be a number, the text of a number, or either. Only the last needs
//! care: SQLite puts all text above all numbers, and finds none of it equal to one.

use super::column::Type;
use super::decimal::Decimal;
use super::operand::{Form, Operand};
use super::scope::Scope;

/// A set of the two below.
pub type Kinds = u8;

pub const NUMBERS: Kinds = 1;
pub const DIGITS: Kinds = 2;
pub const BOTH: Kinds = NUMBERS | DIGITS;

/// The functions that may give a number as text.
pub const GIVE_TEXT: [&str; 3] = ["strftime", "substr", "substring"];

/// The functions with which a query takes the marks out of an amount, or writes one.
pub const SPELL: [&str; 6] = ["format", "ltrim", "printf", "replace", "rtrim", "trim"];

/// The kinds of every operand, each in the place of its first token. They pass through aliases,
/// choices and all the arms of a union.
pub fn find(scope: &Scope) -> Vec<Kinds> {
    let query = scope.query;
    let mut kinds = vec![0; query.tokens.len()];
    // Each is where a value comes from and where it goes.
    let mut flows: Vec<(usize, usize)> = Vec::new();
    for &operand in &scope.operands {
        let mut inputs = query.choices(operand);
        if let Some(source) = scope.source(operand) {
            let arms = scope.outline.arms(source.span());
            inputs.push(source.span());
            for arm in &arms {
                inputs.push(arm.value.span());
                // The type that keeps such numbers in order does not outlast a union.
                if arms.len() > 1 && scope.holds(arm.value, |it| it.kind.is_spelt()) {
                    kinds[operand.start] = BOTH;
                }
            }
        }
        if inputs.is_empty() {
            kinds[operand.start] = own(scope, operand);
        }
        for span in inputs {
            match query.expression(span) {
                input if input.is_simple() => flows.push((input.start, operand.start)),
                input => kinds[operand.start] |= own(scope, input),
            }
        }
    }
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for &(from, to) in &flows {
            is_settled &= kinds[from] & !kinds[to] == 0;
            kinds[to] |= kinds[from];
        }
    }
    kinds
}

/// The kinds of an operand that hands on no other's value.
pub fn own(scope: &Scope, operand: Operand) -> Kinds {
    let query = scope.query;
    match scope.column(operand) {
        Some(column) if column.has_mixed_types => BOTH,
        Some(column) if column.has_numbers() => NUMBERS,
        Some(column) if column.kind.is_spelt() => DIGITS,
        Some(column) if column.kind == Type::Text && !column.has_dates() => DIGITS,
        _ if scope.is_from_json(operand) => BOTH,
        _ if operand.form == Form::Number || scope.is_number(operand) => NUMBERS,
        _ if query.calls(operand, &GIVE_TEXT) || query.calls(operand, &SPELL) => DIGITS,
        _ if Decimal::read(query.literal(operand)).is_some() => DIGITS,
        _ => 0,
    }
}
