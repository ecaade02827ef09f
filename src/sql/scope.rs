//! What each name in a query stands for. One name may be a column of two tables and an alias as
//! well, and what is right for one of them is wrong for the next.

use super::kinds::{self, BOTH, Kinds};
use super::operand::{ARITHMETIC, Form, Operand};
use super::outline::{Outline, Select};
use super::query::{MAX_SELECTS, Query};
use super::schema::{Declared, Schema};

/// A value is followed back through this many aliases and calls, which no real query has.
const MAX_STEPS: usize = 100;

/// The functions that give a number, whatever they are given.
const GIVE_NUMBERS: [&str; 11] = [
    "abs",
    "avg",
    "ceil",
    "count",
    "floor",
    "julianday",
    "length",
    "round",
    "sum",
    "total",
    "unixepoch",
];

/// The types of a `CAST` that give a number.
pub const NUMBER_TYPES: [&str; 8] = [
    "BIGINT", "DECIMAL", "DOUBLE", "FLOAT", "INT", "INTEGER", "NUMERIC", "REAL",
];

/// A query that SQLite has accepted, with the tables that it reads.
pub struct Scope<'a> {
    pub query: &'a Query<'a>,
    pub schema: &'a Schema,
    pub outline: Outline,
    /// Every operand. One that is inside another comes before it.
    pub operands: Vec<Operand>,
    /// Their origins, each in the place of the operand's first token.
    origins: Vec<Option<Origin<'a>>>,
    /// Their kinds, in the same places.
    kinds: Vec<Kinds>,
}

/// Where an operand's value comes from.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Column(&'a Declared),
    /// It is the `value` of `json_each`.
    Item,
    /// What an alias names, what a parenthesis holds, or what `max` or `min` chooses among.
    Operand(Operand),
}

/// The search for one name.
struct Search<'s, 'a> {
    scope: &'s Scope<'a>,
    name: usize,
    /// One bit for each subquery that has been searched, however often it is read.
    seen: u128,
}

const _: () = assert!(MAX_SELECTS <= u128::BITS as usize);

impl<'a> Scope<'a> {
    /// Looks every name up.
    pub fn of(query: &'a Query<'a>, schema: &'a Schema) -> Self {
        let mut scope = Scope {
            query,
            schema,
            outline: Outline::of(query),
            operands: query.operands(),
            origins: Vec::new(),
            kinds: vec![0; query.tokens.len()],
        };
        for start in 0..query.tokens.len() {
            let origin = query.operand_at(start).and_then(|it| scope.find_origin(it));
            scope.origins.push(origin);
        }
        scope.kinds = kinds::find(&scope);
        scope
    }

    fn find_origin(&self, operand: Operand) -> Option<Origin<'a>> {
        let (query, start) = (self.query, operand.start);
        let inner = match operand.form {
            Form::Name => match self.sorted_result(operand) {
                None => return self.look_up(operand),
                result => result,
            },
            Form::Number => self.sorted_result(operand),
            Form::Group => match self.outline.first_in(Some(start)) {
                Some(select) => Some(self.outline.selects[select].columns.first()?.value),
                None => Some(query.expression((start + 1, operand.end - 1))),
            },
            _ => match query.arguments(operand, &["max", "min"])[..] {
                [only] => Some(query.expression(only)),
                _ => None,
            },
        };
        inner.map(Origin::Operand)
    }

    /// The result that a term of `ORDER BY` means by its name or number, or one of `GROUP BY` by
    /// its number. Only in `ORDER BY` does an alias come before a table's column.
    pub fn sorted_result(&self, term: Operand) -> Option<Operand> {
        let (query, selects) = (self.query, &self.outline.selects);
        let is_whole = term.start == term.end
            && query.before(term.start, 1).is_any(&["BY", ","])
            && query.stands_alone(term);
        let select = match self.select_with(term, "GROUP") {
            _ if !is_whole => return None,
            Some(select) if term.form == Form::Number => select,
            _ => {
                &selects[self
                    .outline
                    .first_in(self.select_with(term, "ORDER")?.parenthesis)?]
            }
        };
        let Ok(number) = query.at(term.end).text.parse::<usize>() else {
            let mut arms = selects
                .iter()
                .filter(|it| it.parenthesis == select.parenthesis);
            return arms.find_map(|it| self.result_named(it, term.end));
        };
        let columns = select.columns.get(..number)?;
        let has_star = columns.iter().any(|it| query.at(it.value.end).is("*"));
        Some(columns.last().filter(|_| !has_star)?.value)
    }

    /// The result that a term of `ORDER BY` or `GROUP BY` writes out again.
    pub fn repeated_result(&self, term: Operand) -> Option<Operand> {
        let select = self
            .select_with(term, "ORDER")
            .or(self.select_with(term, "GROUP"))?;
        let tokens = |it: Operand| self.query.tokens[it.start..=it.end].iter();
        let is_same = |result: &Operand| {
            result.end - result.start == term.end - term.start
                && tokens(*result)
                    .zip(tokens(term))
                    .all(|it| it.0.is(it.1.text))
        };
        let arms = self
            .outline
            .selects
            .iter()
            .filter(|it| it.parenthesis == select.parenthesis);
        arms.flat_map(|it| &it.columns)
            .map(|it| it.value)
            .find(is_same)
    }

    /// The `SELECT` of an operand that stands in this clause of it, and in no parenthesis.
    pub fn select_with(&self, operand: Operand, clause: &str) -> Option<&Select> {
        let place = self.outline.places[operand.start];
        let select = place
            .select
            .filter(|_| self.query.at(place.clause).is(clause))?;
        Some(&self.outline.selects[select])
    }

    /// The column of a `SELECT` that has the name at `name`.
    pub fn result_named(&self, select: &Select, name: usize) -> Option<Operand> {
        let mut columns = select.columns.iter();
        Some(columns.find(|it| self.is_same(it.name, name))?.value)
    }

    fn is_same(&self, one: Option<usize>, other: usize) -> bool {
        let name = one.and_then(|it| self.query.at(it).name());
        name.is_some_and(|name| self.query.at(other).names(&name))
    }

    /// As SQLite does, it tries what the `SELECT` reads, then its aliases, then the one around it.
    fn look_up(&self, operand: Operand) -> Option<Origin<'a>> {
        let table = (operand.start < operand.end).then_some(operand.start);
        let mut search = Search {
            scope: self,
            name: operand.end,
            seen: 0,
        };
        let mut position = self.outline.places[operand.start].select?;
        loop {
            let select = &self.outline.selects[position];
            let alias = self.result_named(select, operand.end);
            // One result cannot use the alias of another.
            let is_after_results = select.columns.last()?.value.end < operand.start;
            let alias = alias.filter(|_| table.is_none() && is_after_results);
            let found = search.in_sources(select, table);
            if let Some(origin) = found.or(alias.map(Origin::Operand)) {
                return Some(origin);
            }
            position = self.outline.around(position)?;
        }
    }

    fn origin(&self, operand: Operand) -> Option<Origin<'a>> {
        self.origins[operand.start].filter(|_| operand.is_simple())
    }

    /// What an operand stands for, one step back.
    pub fn source(&self, operand: Operand) -> Option<Operand> {
        match self.origin(operand)? {
            Origin::Operand(source) => Some(source),
            _ => None,
        }
    }

    /// What an operand stands for in the end, which may be itself.
    pub fn meaning(&self, operand: Operand) -> Operand {
        let steps = std::iter::successors(Some(operand), |it| self.source(*it));
        steps.take(MAX_STEPS).last().unwrap_or(operand)
    }

    /// The table's column that an operand stands for.
    pub fn column(&self, operand: Operand) -> Option<&'a Declared> {
        match self.origin(self.meaning(operand))? {
            Origin::Column(column) => Some(column),
            _ => None,
        }
    }

    /// Whether it stands for a table's column that passes `test`.
    pub fn holds(&self, operand: Operand, test: fn(&Declared) -> bool) -> bool {
        self.column(operand).is_some_and(test)
    }

    /// Whether it stands for a call of one of these functions.
    pub fn calls(&self, operand: Operand, functions: &[&str]) -> bool {
        self.query.calls(self.meaning(operand), functions)
    }

    /// Whether it stands for a value that is taken out of some JSON.
    pub fn is_from_json(&self, operand: Operand) -> bool {
        let meaning = self.meaning(operand);
        meaning.form == Form::JsonPart
            || matches!(self.origin(meaning), Some(Origin::Item))
            || self.query.calls(meaning, &["json_extract"])
    }

    /// Whether it may be a number, the text of one, or either.
    pub fn kinds(&self, operand: Operand) -> Kinds {
        match operand.is_simple() {
            true => self.kinds[operand.start],
            false => kinds::own(self, operand),
        }
    }

    /// Whether it may be a number in one row and the text of a number in the next.
    pub fn is_untyped(&self, operand: Operand) -> bool {
        operand.is_simple() && self.kinds[operand.start] == BOTH
    }

    /// Whether it gives a number that has no column to make a number of the text that it meets.
    /// Of several choices, such as those of `coalesce`, the first stands for all.
    pub fn is_number(&self, operand: Operand) -> bool {
        if self.is_untyped(operand) {
            return false;
        }
        let (query, mut value, mut is_chosen) = (self.query, operand, false);
        for _ in 0..MAX_STEPS {
            let choice = query.choices(value).first().map(|it| query.expression(*it));
            is_chosen |= choice.is_some();
            match choice.or(self.source(value)) {
                Some(next) => value = next,
                None => break,
            }
        }
        let cast_type = query.cast_type(value);
        match value.form {
            Form::Arithmetic => true,
            // A literal says little of the other choices.
            Form::Number => !is_chosen,
            Form::Name => is_chosen && self.holds(value, Declared::has_numbers),
            _ => {
                query.calls(value, &GIVE_NUMBERS)
                    || cast_type.is_some_and(|it| query.at(it).is_any(&NUMBER_TYPES))
            }
        }
    }

    /// Whether it is a number, or a term of a sum or a product.
    pub fn is_in_number(&self, operand: Operand) -> bool {
        self.is_number(operand) || self.query.is_beside(operand, &ARITHMETIC)
    }

    /// Whether it is a time in UTC, as SQLite writes one: `2026-01-31 09:00:00`.
    pub fn is_sqlite_time(&self, operand: Operand) -> bool {
        self.calls(operand, &["datetime"]) || self.is_word(operand, "CURRENT_TIMESTAMP")
    }

    /// Whether it is a day, or a column of days or times.
    pub fn is_date(&self, operand: Operand) -> bool {
        self.calls(operand, &["date"])
            || self.is_word(operand, "CURRENT_DATE")
            || self.holds(operand, Declared::has_dates)
    }

    /// Whether it is one field of a date that `strftime` writes with a zero in front.
    pub fn is_padded_field(&self, operand: Operand) -> bool {
        let format = self.query.at(self.meaning(operand).start + 2).text;
        self.calls(operand, &["strftime"])
            && matches!(format.as_bytes(), [_, b'%', field, _] if b"dHIjmMSUVW".contains(field))
    }

    fn is_word(&self, operand: Operand, word: &str) -> bool {
        let meaning = self.meaning(operand);
        meaning.form == Form::Name && self.query.at(meaning.start).is(word)
    }
}

impl<'a> Search<'_, 'a> {
    /// Searches all that a `SELECT` reads, or only what has the name at `table`.
    fn in_sources(&mut self, select: &Select, table: Option<usize>) -> Option<Origin<'a>> {
        let (scope, query) = (self.scope, self.scope.query);
        select.sources.iter().find_map(|&source| {
            let is_call = query.at(source + 1).is("(") && !query.at(source).is("(");
            let after = query.after_group(source + usize::from(is_call));
            let alias = after + usize::from(query.at(after).is("AS"));
            let is_meant = scope.is_same(table, source) || scope.is_same(table, alias);
            (table.is_none() || is_meant).then(|| self.in_source(source))?
        })
    }

    fn in_source(&mut self, source: usize) -> Option<Origin<'a>> {
        let (scope, query) = (self.scope, self.scope.query);
        let selects = &scope.outline.selects;
        let is_source =
            |it: &Select| it.parenthesis == Some(source) || scope.is_same(it.name, source);
        if let Some(position) = selects.iter().position(is_source) {
            let is_new = self.seen & (1 << position) == 0;
            self.seen |= 1 << position;
            is_new.then(|| self.in_results(&selects[position]))?
        } else if query.at(source).is_any(&["json_each", "json_tree"]) {
            query
                .at(self.name)
                .is_any(&["value", "atom"])
                .then_some(Origin::Item)
        } else {
            let column = scope.schema.column(query.at(source), query.at(self.name));
            column.map(Origin::Column)
        }
    }

    fn in_results(&mut self, select: &Select) -> Option<Origin<'a>> {
        let query = self.scope.query;
        if let Some(result) = self.scope.result_named(select, self.name) {
            return Some(Origin::Operand(result));
        }
        let mut stars = select.columns.iter().map(|it| it.value);
        stars.find_map(|star| {
            let table = (star.start < star.end).then_some(star.start);
            query
                .at(star.end)
                .is("*")
                .then(|| self.in_sources(select, table))?
        })
    }
}
