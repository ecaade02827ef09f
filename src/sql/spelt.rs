//! Numbers that are kept as text, because a digit or a spelling would be lost. SQLite finds any
//! text greater than any number. A column's type prevents that for the column, but a function's
//! result has none, so here it is given one.

use super::arithmetic::TIMES;
use super::column::Type;
use super::edits::{Edits, collate};
use super::functions::{AS_NUMBER, RANKED};
use super::kinds::DIGITS;
use super::operand::{Form, Operand};
use super::scope::Scope;
use super::{BY_SPELLING, BY_VALUE};

/// Which operands may give such a number, each in the place of its first token.
pub struct Spelt(Vec<bool>);

impl Spelt {
    /// Starts from the columns, and follows them through aliases, subqueries and choices.
    pub fn find(scope: &Scope, sums_are_text: bool) -> Self {
        let query = scope.query;
        let mut is_spelt = vec![false; query.tokens.len()];
        // Each is where a value comes from and where it goes.
        let mut flows: Vec<(usize, usize)> = Vec::new();
        for &operand in &scope.operands {
            is_spelt[operand.start] =
                names_spelt(scope, operand) || (sums_are_text && query.calls(operand, &["sum"]));
            let mut inputs = query.choices(operand);
            inputs.extend(scope.source(operand).map(Operand::span));
            for (start, end) in inputs {
                let start = start + usize::from(query.at(start).is("DISTINCT"));
                if query.operand_at(start).is_some_and(|it| it.end == end) {
                    flows.push((start, operand.start));
                }
            }
        }
        while let Some(flow) = flows.iter().find(|it| is_spelt[it.0] && !is_spelt[it.1]) {
            is_spelt[flow.1] = true;
        }
        Spelt(is_spelt)
    }

    /// Whether an operand may give such a number.
    pub fn has(&self, operand: Operand) -> bool {
        operand.is_simple() && self.0[operand.start]
    }

    /// Adds the changes that keep such numbers in their order.
    pub fn mend(&self, scope: &Scope, edits: &mut Edits) {
        let query = scope.query;
        let (spelling, has_column) = (collate(BY_SPELLING), scope.schema.has_spelt(None));
        // A collation here would win over one that the query asks for.
        let may_order_json = query.count("COLLATE") == 0;
        for &operand in &scope.operands {
            let (last, end) = (query.at(operand.end), (operand.end, operand.end));
            self.rank_arguments(scope, operand, edits);
            if self.has(operand) {
                if matches!(operand.form, Form::Call | Form::Case) {
                    edits.wrap(operand.span(), " CAST(", &[" AS TEXT)", &spelling].concat());
                }
                // "3960" must not be divided as an integer, where it stands beside "12.50".
                if query.is_beside(operand, &["/"]) {
                    edits.call(operand.span(), TIMES, ", 1.0");
                }
            } else if operand.form == Form::JsonPart && may_order_json {
                // Amounts inside JSON have no column to give them an order.
                edits.wrap(end, "", &spelling);
            } else if has_column && operand.start == operand.end && is_long_integer(last.text) {
                // As a double it would lose digits before it met a long id.
                edits.wrap(end, " '", "' ");
            }
        }
        self.compare_by_value(scope, edits);
    }

    /// `"100.00"` must equal 100, and not be above `"100"`.
    fn compare_by_value(&self, scope: &Scope, edits: &mut Edits) {
        let query = scope.query;
        let mut is_by_value = vec![false; query.tokens.len()];
        for (left, right) in query.comparisons() {
            is_by_value[left.start] |= scope.is_in_number(right);
            is_by_value[right.start] |= scope.is_in_number(left) || query.is_ranked(left);
        }
        for &operand in &scope.operands {
            if self.has(operand) && (is_by_value[operand.start] || query.is_ranked(operand)) {
                edits.wrap(operand.span(), "", &collate(BY_VALUE));
            }
        }
    }

    /// `max(amount, 0)` would rank any text above the number.
    fn rank_arguments(&self, scope: &Scope, call: Operand, edits: &mut Edits) {
        let arguments = scope.query.arguments(call, &["max", "min"]);
        for &span in arguments.iter().filter(|_| arguments.len() > 1) {
            let argument = scope.query.expression(span);
            let meets_number = self.has(call) || scope.is_untyped(call);
            if self.has(argument) || (meets_number && scope.kinds(argument) & DIGITS != 0) {
                if self.has(argument) {
                    edits.call(span, RANKED, "");
                }
                edits.call(span, AS_NUMBER, "");
            }
        }
    }
}

/// A column with no values may head a union whose later arms have them, so its name decides.
fn names_spelt(scope: &Scope, operand: Operand) -> bool {
    match scope.column(operand) {
        Some(column) if column.kind != Type::Any => column.kind.is_spelt(),
        _ => {
            operand.form == Form::Name
                && scope.meaning(operand).form == Form::Name
                && scope.schema.has_spelt(Some(scope.query.at(operand.end)))
        }
    }
}

fn is_long_integer(text: &str) -> bool {
    text.bytes().all(|it| it.is_ascii_digit()) && text.parse::<i64>().is_err()
}
