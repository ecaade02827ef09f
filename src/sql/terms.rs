//! Finds a query's sums and products, and puts the functions of [`super::arithmetic`] in place of
//! their operators. What it cannot take apart is left to SQLite.

use super::arithmetic::{OPERATORS, QUOTIENT};
use super::edits::{Edits, Span};
use super::operand::{ARITHMETIC, KEYWORDS, OWNERS};
use super::query::Query;
use super::scope::Scope;
use super::token::Kind;

const SIGNS: [&str; 3] = ["+", "-", "~"];

/// The operators that bind more tightly than `*`.
const TIGHTER: [&str; 3] = ["||", "->", "->>"];

/// Turns `a - b * c` into `minus(a, times(b, c))`.
pub fn replace_operators(scope: &Scope, edits: &mut Edits) {
    let query = scope.query;
    for index in (0..query.tokens.len()).filter(|index| may_start_at(query, *index)) {
        if let Some(terms) = terms(query, index).filter(|it| !may_bound_frame(query, it)) {
            replace(scope, &terms, edits);
        }
    }
}

/// A window's frame takes `1.0 / 24` or `(1 + 1)`, and no call.
fn may_bound_frame(query: &Query, terms: &[Span]) -> bool {
    let after = query.at(terms[terms.len() - 1].1 + 1);
    after.is_any(&["PRECEDING", "FOLLOWING"])
        || terms
            .iter()
            .all(|it| it.0 == it.1 && is_integer(query, it.0))
}

fn is_integer(query: &Query, index: usize) -> bool {
    query.at(index).text.parse::<i64>().is_ok()
}

/// `terms` have one operator between any two.
fn replace(scope: &Scope, terms: &[Span], edits: &mut Edits) {
    let query = scope.query;
    let is_factor = |start: usize| query.before(start, 1).is_any(&["*", "/", "%"]);
    let mut product_start = terms[0].0;
    for (position, &(start, end)) in terms.iter().enumerate().skip(1) {
        let span = if is_factor(start) {
            (product_start, end)
        } else {
            product_start = start;
            let factors = terms[position + 1..]
                .iter()
                .take_while(|it| is_factor(it.0));
            (terms[0].0, factors.last().map_or(end, |it| it.1))
        };
        let operator = query.before(start, 1);
        for (_, function) in OPERATORS.iter().filter(|it| operator.is(it.0)) {
            let is_whole = operator.is("/") && is_meant_whole(scope, start - 1);
            edits.texts[start - 1] = ",".into();
            edits.call(span, if is_whole { QUOTIENT } else { function }, "");
        }
    }
}

/// Whether the division at `slash` is written so as to drop its fraction, and needs no note.
fn is_meant_whole(scope: &Scope, slash: usize) -> bool {
    let (query, divisor) = (scope.query, scope.query.at(slash + 1).text);
    let is_pair = |index, sign| query.at(index).is(sign) && query.at(index + 1).is(divisor);
    // As in `n / 10 * 10`, or `n / 60` beside `n % 60`.
    let has_counterpart =
        is_pair(slash + 2, "*") || (0..query.tokens.len()).any(|index| is_pair(index, "%"));
    // As in `(month + 2) / 3`.
    let is_shifted = query.before(slash, 1).is(")")
        && is_integer(query, slash.wrapping_sub(2))
        && query.before(slash, 3).is_any(&["+", "-"]);
    let is_cut = query.at(slash + 2).is("AS") && query.at(slash + 3).is_any(&["INT", "INTEGER"]);
    // The word before the parenthesis that it is in, as in `OFFSET (SELECT count(*) / 2 ...)`.
    let clause = scope.outline.places[slash].clause;
    let around = query.before(clause, 1 + usize::from(query.at(clause).is("SELECT")));
    is_integer(query, slash + 1)
        && (has_counterpart
            || is_shifted
            || is_cut
            || around.is_any(&["floor", "OFFSET"])
            || query.at(slash + 3).is("'unixepoch'"))
}

/// Whether a value must come here, and nothing before it binds it.
fn may_start_at(query: &Query, index: usize) -> bool {
    let binders = [&ARITHMETIC[..], &TIGHTER, &OWNERS, &["~", "."]];
    let before = query.before(index, 1);
    query.expects_value(index) && !binders.iter().any(|it| before.is_any(it))
}

fn terms(query: &Query, mut start: usize) -> Option<Vec<Span>> {
    let mut terms = Vec::new();
    loop {
        let end = end_of_term(query, start)?;
        terms.push((start, end));
        if !query.at(end + 1).is_any(&ARITHMETIC) {
            return Some(terms);
        }
        start = end + 2;
    }
}

fn end_of_term(query: &Query, mut start: usize) -> Option<usize> {
    loop {
        while query.at(start).is_any(&SIGNS) {
            start += 1;
        }
        let mut end = end_of_value(query, start)?;
        while query.at(end + 1).is("COLLATE") {
            end += 2;
        }
        if !query.at(end + 1).is_any(&TIGHTER) {
            return Some(end);
        }
        start = end + 2;
    }
}

/// The last token of a literal, a name, a call, a `CASE` or a parenthesis.
fn end_of_value(query: &Query, start: usize) -> Option<usize> {
    let token = query.at(start);
    if token.is("(") {
        Some(query.closing(start))
    } else if token.is("CASE") {
        query.words_of_case(start).pop()
    } else if token.kind == Kind::Symbol || (token.is_any(&KEYWORDS) && !token.is("EXISTS")) {
        None
    } else if query.at(start + 1).is("(") {
        query.end_of_call(start)
    } else {
        (start..).step_by(2).find(|end| !query.at(end + 1).is("."))
    }
}
