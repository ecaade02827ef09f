//! The `SELECT`s of a query: what each gives, what it reads, and which clause each token is in.

use super::edits::Span;
use super::operand::{Form, Operand};
use super::query::Query;

/// The words that start a clause of a `SELECT`.
const CLAUSES: [&str; 6] = ["FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT"];

/// The words that stand before the last word of an expression, so that it is no alias.
const BEFORE_NO_ALIAS: [&str; 4] = ["COLLATE", "ESCAPE", "GLOB", "LIKE"];

/// The shape of one query. Tokens are given by their places in it.
#[derive(Default)]
pub struct Outline {
    pub selects: Vec<Select>,
    /// One for each token.
    pub places: Vec<Place>,
}

/// Where a token stands.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// The position of its `SELECT` in the outline.
    pub select: Option<usize>,
    /// The first word of its clause, or the parenthesis that it is in.
    pub clause: usize,
}

/// One `SELECT`, which may be an arm of a union.
pub struct Select {
    /// The parenthesis around it. The arms of a union have the same.
    pub parenthesis: Option<usize>,
    /// Its name after `WITH`.
    pub name: Option<usize>,
    pub columns: Vec<Selected>,
    /// The first token of each table, call or subquery that it reads.
    pub sources: Vec<usize>,
}

/// One column of a `SELECT`.
pub struct Selected {
    pub value: Operand,
    /// The name by which another `SELECT` reads it.
    pub name: Option<usize>,
    pub has_alias: bool,
}

impl Outline {
    /// The outline of a query that SQLite has accepted.
    pub fn of(query: &Query) -> Self {
        let (mut outline, mut place) = (Outline::default(), Place::default());
        let mut open: Vec<usize> = Vec::new();
        for (index, token) in query.tokens.iter().enumerate() {
            if token.is(")") {
                place = open.pop().map_or(place, |it| outline.places[it]);
            } else if token.is("SELECT") {
                (place.select, place.clause) = (Some(outline.selects.len()), index);
                let select = outline.select_at(query, index, open.last().copied());
                outline.selects.push(select);
            } else if let Some(select) = place.select.map(|it| &mut outline.selects[it]) {
                let is_own = select.parenthesis == open.last().copied();
                if is_own && token.is_any(&CLAUSES) && !query.before(index, 1).is("DISTINCT") {
                    place.clause = index;
                } else if starts_source(query, index, place) {
                    select.sources.push(index);
                }
            }
            outline.places.push(place);
            if token.is("(") {
                open.push(index);
                place.clause = index;
            }
        }
        outline
    }

    fn select_at(&self, query: &Query, start: usize, parenthesis: Option<usize>) -> Select {
        let mut select = Select {
            parenthesis,
            name: None,
            columns: Vec::new(),
            sources: Vec::new(),
        };
        for item in query.items(query.first_column(start)) {
            select.columns.push(Selected::of(query, item));
        }
        let before = 0..parenthesis.unwrap_or(0);
        let word = before
            .rev()
            .find(|it| !query.at(*it).is_any(&["MATERIALIZED", "NOT"]));
        if let Some(word) = word.filter(|it| query.at(*it).is("AS")) {
            select.name = Some(word - 1);
            // As in `WITH t(a, b) AS (SELECT ...)`.
            if query.at(word - 1).is(")") {
                let list = self.places[word - 2].clause;
                select.name = list.checked_sub(1);
                for (position, column) in select.columns.iter_mut().enumerate() {
                    column.name = Some(list + 1 + 2 * position);
                }
            }
        }
        select
    }

    /// The position of the first `SELECT` in a parenthesis, which names the columns of a union.
    pub fn first_in(&self, parenthesis: Option<usize>) -> Option<usize> {
        self.selects
            .iter()
            .position(|it| it.parenthesis == parenthesis)
    }

    /// The column of a `SELECT` that has these tokens, and those in its place in the other arms of
    /// any union. There are none if the tokens are no column.
    pub fn arms(&self, value: Span) -> Vec<&Selected> {
        let Some(select) = self.places[value.0].select.map(|it| &self.selects[it]) else {
            return Vec::new();
        };
        let position = select
            .columns
            .iter()
            .position(|it| it.value.span() == value);
        let arms = self
            .selects
            .iter()
            .filter(|it| it.parenthesis == select.parenthesis);
        arms.filter_map(|it| it.columns.get(position?)).collect()
    }

    /// The position of the `SELECT` that has this one inside it.
    pub fn around(&self, select: usize) -> Option<usize> {
        self.places[self.selects[select].parenthesis?].select
    }
}

fn starts_source(query: &Query, index: usize, place: Place) -> bool {
    let before = query.before(index, 1);
    before.is("JOIN")
        || (before.is_any(&["FROM", ","]) && query.at(place.clause).is("FROM"))
        || (before.is("(") && query.before(index, 2).is_any(&["FROM", "JOIN"]))
}

impl Selected {
    fn of(query: &Query, (start, end): Span) -> Self {
        let (before, last) = (query.before(end, 1), query.at(end));
        let has_as = before.is("AS");
        let has_bare_alias = end > start
            && last.name().is_some()
            && !last.is("END")
            && !query.expects_value(end)
            && !before.is_any(&BEFORE_NO_ALIAS);
        let alias_tokens = if has_as { 2 } else { has_bare_alias.into() };
        let value = query.expression((start, end - alias_tokens));
        let is_named = alias_tokens > 0 || value.form == Form::Name;
        Selected {
            value,
            name: is_named.then_some(end),
            has_alias: alias_tokens > 0,
        }
    }
}
