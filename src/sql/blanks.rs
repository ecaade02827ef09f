//! Many APIs write `""` for a missing amount or date. As text it is less than any other, and it
//! is no NULL, so a bill with no due date would be overdue. Here it is made NULL where that matters.

use super::edits::Edits;
use super::functions::RANKED;
use super::kinds::{DIGITS, NUMBERS};
use super::operand::Operand;
use super::scope::Scope;

/// Adds its changes, which must be inside all others of the same values.
pub fn mend(scope: &Scope, edits: &mut Edits) {
    let query = scope.query;
    let mut dates = Vec::new();
    for &operand in &scope.operands {
        let sides = query.right_sides(operand);
        if query.is_ranked(operand) && !sides.iter().any(|it| query.at(it.start).is("''")) {
            dates.push(operand);
            dates.extend(sides);
        }
        let arguments = query.arguments(operand, &["coalesce", "ifnull", "max", "min"]);
        let is_extreme = query.calls(operand, &["max", "min"]);
        for (position, span) in arguments.iter().enumerate() {
            let value = query.expression(*span);
            let wants_number = match arguments[position + 1..].last() {
                Some(last) => !is_extreme && scope.kinds(query.expression(*last)) == NUMBERS,
                None => query.calls(operand, &["min"]) && scope.is_untyped(value),
            };
            if wants_number && scope.kinds(value) & DIGITS != 0 {
                edits.call(*span, "nullif", ", ''");
            } else if is_extreme || position + 1 < arguments.len() {
                dates.push(value);
            }
        }
    }
    for date in dates {
        if may_lack_date(scope, date) {
            edits.call(date.span(), RANKED, "");
            edits.wrap(date.span(), " CAST(", " AS TEXT) ");
        }
    }
}

fn may_lack_date(scope: &Scope, value: Operand) -> bool {
    scope.query.stands_alone(value) && scope.holds(value, |it| it.has_dates() && it.has_blanks)
}
