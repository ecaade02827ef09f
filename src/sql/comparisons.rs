//! Values that SQLite would compare or sort by their type or spelling: `'2026'` against 2026,
//! `'true'` against 1, a time with a `T` against one without. Each is made to go by its meaning.

use super::column::Type;
use super::decimal::Decimal;
use super::edits::{Edits, collate};
use super::forms::{DAY, starts_with_time};
use super::functions::{AS_NUMBER, AS_TIME, AS_WHOLE, AS_WORD, RANKED};
use super::kinds::{GIVE_TEXT, SPELL};
use super::operand::{Form, Operand};
use super::peers::Peers;
use super::schema::Declared;
use super::scope::Scope;
use super::spelt::Spelt;
use super::{BY_SPELLING, BY_TIME, BY_VALUE};

/// One side of a comparison, which is to be made comparable with the other.
struct Side<'a> {
    scope: &'a Scope<'a>,
    this: Operand,
    other: Operand,
    /// The other side's text, if it is a string.
    text: &'a str,
    /// Whether the query asks which is greater.
    is_ranked: bool,
    /// Whether this side is worked out by the query, and is neither a column nor a literal.
    is_result: bool,
}

/// Adds the changes that a query's comparisons need.
pub fn mend(scope: &Scope, spelt: &Spelt, peers: &Peers, edits: &mut Edits) {
    let query = scope.query;
    for (left, right) in query.comparisons() {
        for (this, other) in [(left, right), (right, left)] {
            if !query.stands_alone(this) || query.is_beside(other, &["||"]) {
                continue;
            }
            let is_given = matches!(
                scope.meaning(this).form,
                Form::Name | Form::Number | Form::Text
            );
            let side = Side {
                scope,
                this,
                other,
                text: query.literal(other),
                is_ranked: query.is_ranked(left),
                is_result: !is_given && !spelt.has(this),
            };
            side.mend_arrow(edits);
            if !peers.has(this) {
                side.mend_number(edits);
            }
            side.mend_truth(edits);
            side.mend_time(edits);
        }
    }
}

impl Side<'_> {
    fn meets_amount(&self) -> bool {
        self.scope.is_in_number(self.other) || self.scope.holds(self.other, Declared::has_numbers)
    }

    /// `->` gives JSON, in which a string still has its quotes.
    fn mend_arrow(&self, edits: &mut Edits) {
        let meets_json = self.text.starts_with(['"', '[', '{']) || self.text == "null";
        let meets_value = self.meets_amount() || (self.other.form == Form::Text && !meets_json);
        if meets_value && self.scope.query.before(self.this.end, 1).is("->") {
            edits.texts[self.this.end - 1] = "->>".into();
        }
    }

    fn mend_number(&self, edits: &mut Edits) {
        let Side {
            scope, this, other, ..
        } = *self;
        let is_untyped = scope.is_untyped(this) || (self.is_ranked && scope.calls(this, &SPELL));
        let is_words = scope.holds(this, |it| it.kind == Type::Text && !it.has_dates());
        let meets_digits = Decimal::read(self.text).is_some();
        let meets_text = meets_digits
            || scope.is_untyped(other)
            || scope.holds(other, |it| it.kind == Type::Text || it.kind.is_spelt());
        let may_be_digits = is_untyped
            || scope.calls(this, &GIVE_TEXT)
            || Decimal::read(scope.query.literal(this)).is_some();
        if self.is_ranked
            && ((is_untyped && meets_digits) || ((is_untyped || is_words) && self.meets_amount()))
        {
            edits.mend_as_text(this, RANKED, BY_VALUE);
        } else if (may_be_digits && scope.is_in_number(other)) || self.is_result_beside_number() {
            edits.mend_with(this, AS_NUMBER);
        } else if is_untyped && meets_text && self.is_ranked {
            edits.mend_as_text(this, AS_WHOLE, BY_VALUE);
        } else if is_untyped && meets_text {
            edits.mend(this, &format!(" CAST({AS_WHOLE}("), ") AS TEXT) ");
        }
    }

    /// Any result may be digits, and so may the later choices of one that starts with a number.
    /// Only a literal counts as the other side, since a call would keep a join from its index.
    fn is_result_beside_number(&self) -> bool {
        let (scope, is_literal) = (self.scope, self.other.form == Form::Number);
        let has_choices = !scope.query.choices(scope.meaning(self.this)).is_empty();
        self.is_result
            && match scope.is_number(self.this) {
                true => has_choices && (is_literal || Decimal::read(self.text).is_some()),
                false => is_literal,
            }
    }

    /// JSON may hold either the word `true` or the boolean, so the word must find both.
    fn mend_truth(&self, edits: &mut Edits) {
        let may_be_boolean = self.is_result
            || self.scope.is_untyped(self.this)
            || (self.scope).holds(self.this, |it| {
                matches!(it.kind, Type::Boolean | Type::Integer)
            });
        if may_be_boolean && is_truth(self.text) {
            edits.call(self.this.span(), AS_WORD, &format!(", '{}'", self.text));
        }
    }

    /// As text, the T of 2026-01-31T09:00 is after the space of any time on that day.
    fn mend_time(&self, edits: &mut Edits) {
        let Side {
            scope, this, other, ..
        } = *self;
        if scope.is_sqlite_time(this) && scope.is_sqlite_time(other) {
            return;
        }
        let is_time = starts_with_time(scope.query.literal(this));
        let meets_utc = scope.is_sqlite_time(other)
            || (!is_time && self.text.as_bytes().get(DAY.len()) == Some(&b' '));
        let meets_time = scope.is_sqlite_time(other)
            || starts_with_time(self.text)
            || (self.is_ranked && scope.holds(other, |it| it.has_times));
        if meets_utc && (is_time || scope.is_date(this)) {
            let after = [", 0))", &collate(BY_TIME)].concat();
            edits.mend(this, &format!(" datetime({AS_TIME}("), &after);
        } else if meets_time && (self.is_result || scope.holds(this, |it| it.has_times)) {
            edits.mend(this, "", &collate(BY_TIME));
        }
    }
}

/// Whether text is `true` or `false`, in any letter case.
pub fn is_truth(text: &str) -> bool {
    text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false")
}

fn has_mixed_zones(scope: &Scope, operand: Operand) -> bool {
    let mut values = scope.query.choices(scope.meaning(operand));
    values.push(operand.span());
    (values.iter()).any(|it| scope.holds(scope.query.expression(*it), |it| it.has_mixed_zones))
}

/// Gives an order to values that have no column to give them one.
pub fn mend_orders(scope: &Scope, peers: &Peers, edits: &mut Edits) {
    for operand in scope.query.sorted_operands() {
        let collation = if peers.has(operand) {
            continue;
        } else if scope.calls(operand, &SPELL) || scope.is_untyped(operand) {
            BY_SPELLING
        } else if has_mixed_zones(scope, operand) {
            BY_TIME
        } else {
            continue;
        };
        // With the parentheses, a union's ORDER BY still matches its column.
        edits.mend(operand, "(", &[")", &collate(collation)].concat());
    }
}
