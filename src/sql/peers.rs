//! Values that must be of one kind, because the query sorts them, groups them or looks for one
//! among the others: the members of an `IN` list, the arms of a union, the rows of a sort key.
//!
//! Where the query shows that they are numbers, they are made numbers. Where only the rows can show
//! it, they go through [`super::uniform`].

use super::BY_SPELLING;
use super::decimal::Decimal;
use super::edits::{Edits, Span, collate};
use super::functions::{AS_NUMBER, NULL_IF, UNQUOTED};
use super::kinds::{BOTH, DIGITS, GIVE_TEXT, Kinds, NUMBERS};
use super::operand::{Form, Operand};
use super::outline::Select;
use super::scope::Scope;
use super::spelt::Spelt;
use super::token::quoted;
use super::uniform::UNIFORM;

/// The values of one query that need a change.
pub struct Peers<'a> {
    scope: &'a Scope<'a>,
    spelt: &'a Spelt,
    changes: Vec<Change>,
}

/// A call that goes around a value.
struct Change {
    value: Operand,
    function: &'static str,
    /// All that follows the value.
    after: String,
}

impl<'a> Peers<'a> {
    /// Looks at every comparison, key and union.
    pub fn find(scope: &'a Scope<'a>, spelt: &'a Spelt) -> Self {
        let query = scope.query;
        let mut peers = Peers {
            scope,
            spelt,
            changes: Vec::new(),
        };
        // The first change to a value wins, and a subquery after IN must suit what is looked for.
        for &left in &scope.operands {
            let (mut members, operator) = (vec![left], query.operator_after(left));
            for right in query.right_sides(left) {
                members.push(right);
                let arms = scope.outline.arms(right.span());
                members.extend(arms.iter().skip(1).map(|it| it.value));
            }
            let is_list = members.len() > 2 || query.at(operator).is("IN");
            peers.add_comparison(&members, query.is_ranked(left), is_list);
        }
        for (members, is_ranked) in query.row_comparisons() {
            peers.add_comparison(&members, is_ranked, true);
        }
        for select in &scope.outline.selects {
            if peers.feeds_union(select) {
                for column in &select.columns {
                    peers.add_result(column.value.span());
                }
            }
        }
        for key in query.keys() {
            peers.add_key(key);
        }
        peers
    }

    /// Whether it sees to an operand, so that nothing else need change its kind.
    pub fn has(&self, operand: Operand) -> bool {
        self.changes
            .iter()
            .any(|it| it.value.span() == operand.span())
    }

    /// Adds the changes, which must go around all others of the same values.
    pub fn mend(&self, edits: &mut Edits) {
        for change in &self.changes {
            let (value, before) = (change.value, [" ", change.function, "("].concat());
            edits.wrap(value.span(), &before, &change.after);
            // A subquery's column must keep its name.
            let arms = self.scope.outline.arms(value.span());
            if value.form == Form::Name
                && arms
                    .iter()
                    .any(|it| it.value.end == value.end && !it.has_alias)
            {
                let name = self.scope.query.at(value.end).name().unwrap_or_default();
                edits.wrap(value.span(), "", &["AS ", &quoted(&name), " "].concat());
            }
        }
        for &call in &self.scope.operands {
            self.mend_nullif(call, edits);
        }
    }

    /// `nullif` gives its first argument back, so that must stay as it is.
    fn mend_nullif(&self, call: Operand, edits: &mut Edits) {
        let query = self.scope.query;
        let [value, other] = query.arguments(call, &["nullif"])[..] else {
            return;
        };
        let pair = [query.expression(value), query.expression(other)];
        if self.are_amounts_in_quotes(&pair) {
            edits.call(other, AS_NUMBER, "");
        } else if self.kinds(pair[0]) | self.kinds(pair[1]) != BOTH || query.count("COLLATE") > 0 {
            return;
        }
        edits.texts[call.start] = NULL_IF.into();
    }

    fn kinds(&self, value: Operand) -> Kinds {
        self.scope.kinds(value) | if self.spelt.has(value) { DIGITS } else { 0 }
    }

    fn add(&mut self, value: Operand, function: &'static str, after: &str) {
        if !self.has(value) {
            self.changes.push(Change {
                value,
                function,
                after: after.into(),
            });
        }
    }

    /// Whether it is an arm of a union that does more than list its rows in the answer.
    fn feeds_union(&self, select: &Select) -> bool {
        let (query, selects) = (self.scope.query, &self.scope.outline.selects);
        let mut others = selects.iter().filter(|it| !std::ptr::eq(*it, select));
        let sets = query.count("UNION") + query.count("EXCEPT") + query.count("INTERSECT");
        others.any(|it| it.parenthesis == select.parenthesis)
            && (select.parenthesis.is_some() || sets > query.count("ALL"))
    }

    /// Adds a column of a `SELECT`, with those in its place in the other arms.
    fn add_result(&mut self, result: Span) {
        let arms = self.scope.outline.arms(result);
        if arms.iter().fold(0, |all, it| all | self.kinds(it.value)) == BOTH {
            let after = joining(arms[0].value, true);
            for arm in arms {
                if self.kinds(arm.value) != 0 {
                    self.add(arm.value, UNIFORM, &after);
                }
            }
        }
    }

    /// A key may name a result, or repeat one. The answer then shows what was sorted or grouped.
    fn add_key(&mut self, key: Operand) {
        if let Some(result) = self.scope.sorted_result(key) {
            return self.add_result(result.span());
        }
        let result = self.scope.repeated_result(key).unwrap_or(key).span();
        self.add_result(result);
        // A union's ORDER BY must still match its column.
        if let Some(change) = self.changes.iter().find(|it| it.value.span() == result) {
            self.add(key, change.function, &change.after.clone());
        } else if self.kinds(key) == BOTH {
            self.add(key, UNIFORM, &joining(key, true));
        }
    }

    /// The first of `members` is compared with each of the rest. In a list, a column's type does
    /// not reach them all.
    fn add_comparison(&mut self, members: &[Operand], is_ranked: bool, is_list: bool) {
        let (scope, query, left) = (self.scope, self.scope.query, members[0]);
        let any = |test: &dyn Fn(Operand) -> bool| members.iter().any(|it| test(*it));
        if members.len() < 2 || any(&|it| query.is_beside(it, &["||"])) {
            return;
        }
        let has_number = any(&|it| self.kinds(it) == NUMBERS || scope.is_in_number(it));
        // As in `strftime('%m', day) = '1'`.
        let is_field = scope.is_padded_field(left) && any(&|it| it.form == Form::Text);
        // A call would keep a join from its index, and no one joins on amounts.
        let is_key = |it| !scope.is_untyped(it) && scope.holds(it, |it| !it.has_spelt_fractions);
        let may_differ = any(&|it| scope.is_untyped(it))
            && members.iter().filter(|it| self.kinds(**it) != 0).count() > 1
            && (is_list || !any(&is_key));
        let (function, after) = match has_number {
            _ if is_field || (has_number && is_list) => (AS_NUMBER, ") ".into()),
            false if !is_ranked && self.are_amounts_in_quotes(members) => (UNQUOTED, ") ".into()),
            false if !is_ranked && may_differ => {
                // A collation would win over one that the query asks for.
                (UNIFORM, joining(left, query.count("COLLATE") == 0))
            }
            _ => return,
        };
        for &member in members {
            // Any other value may have words, which `comparisons` keeps out of a ranking.
            let may_change =
                !is_ranked || member.form == Form::Text || scope.calls(member, &GIVE_TEXT);
            let is_whole = member.is_simple() && query.stands_alone(member);
            if may_change && is_whole && self.kinds(member) != NUMBERS {
                self.add(member, function, &after);
            }
        }
    }

    /// Whether the first is to be found among the rest by value, although they are in quotes.
    /// `'120'` can only mean `"120.00"`, but `'1.1'` may not mean the version `"1.10"`.
    fn are_amounts_in_quotes(&self, members: &[Operand]) -> bool {
        let (scope, first) = (self.scope, members[0]);
        let is_amount = |it: Decimal| {
            !it.is_padded()
                && (it.fraction.bytes().all(|digit| digit == b'0')
                    || scope.holds(first, |column| column.has_one_spelling))
        };
        scope.query.stands_alone(first)
            && (self.spelt.has(first) || scope.is_untyped(first))
            && members[1..].iter().all(|it| {
                scope.query.stands_alone(*it)
                    && Decimal::read(scope.query.literal(*it)).is_some_and(is_amount)
            })
    }
}

/// What follows a value in the call of [`UNIFORM`] that makes it a peer of `first`.
fn joining(first: Operand, has_collation: bool) -> String {
    let collation = has_collation.then(|| collate(BY_SPELLING));
    format!(", {}) {}", first.start, collation.unwrap_or_default())
}
