//! The tables as SQLite is told of them. The rows show most columns. The rest are names in the
//! query that no row can confirm or refute: those under a null, and those of an empty table.

use std::collections::BTreeSet;

use rusqlite::Statement;

use super::column::Type;
use super::database::{Database, Deadline};
use super::fields::{Column, MAX_COLUMNS, Wanted};
use super::problem::Problem;
use super::query::Query;
use super::scope::Scope;
use super::table::Table;
use super::token::{Token, quoted};
use super::{advice, dates, mismatch};

/// SQLite has no hidden columns, so two more columns enclose those that `*` must not show, and the
/// answer leaves out all from one to the other. They also stand in where a table has no column.
pub const HIDDEN_FROM: &str = "(hidden from";
pub const HIDDEN_TO: &str = "(hidden to";

/// The tables of one query.
pub struct Schema {
    pub tables: Vec<Layout>,
    has_star: bool,
}

/// The columns of one table.
pub struct Layout {
    pub name: String,
    /// Its place among the call's tables.
    pub table: usize,
    /// Those that the rows have, in their order, and then the guesses.
    pub columns: Vec<Declared>,
    is_empty: bool,
    /// The guesses that made a name ambiguous.
    withdrawn: BTreeSet<String>,
}

/// A column as SQLite is told of it.
#[derive(Clone, Default)]
pub struct Declared {
    pub name: String,
    pub kind: Type,
    /// Whether its values are all days, or all dates with times of day.
    has_days: bool,
    pub has_times: bool,
    pub has_nulls: bool,
    /// Whether it has text that stands for no value.
    pub has_blanks: bool,
    /// Whether it has values, and no type that suits them all.
    pub has_mixed_types: bool,
    /// Where it keeps numbers as text: whether some has a point, and whether no two spellings can
    /// be the same number.
    pub has_spelt_fractions: bool,
    pub has_one_spelling: bool,
    /// Whether it has times whose text may not be in their order.
    pub has_mixed_zones: bool,
    /// Whether its values are all arrays or objects.
    pub has_containers: bool,
    /// Whether it has amounts or dates in a form that cannot be put in order.
    pub is_formatted: bool,
    /// The digits after the point with which the API wrote its numbers, if some were padded.
    pub scale: Option<usize>,
    is_nested: bool,
}

/// One of the call's tables, under the name that a query gives it.
pub struct Use {
    pub name: String,
    pub table: usize,
}

impl Schema {
    /// The columns that the rows so far show. A table that is yet to be read has every name.
    pub fn of(uses: &[Use], tables: &[Table], wanted: &Wanted) -> Result<Self, Problem> {
        let layouts = uses
            .iter()
            .map(|it| Layout::of(it, &tables[it.table], wanted));
        Ok(Schema {
            tables: layouts.collect::<Result<_, _>>()?,
            has_star: wanted.every_field,
        })
    }

    /// Gives empty tables the columns that `query` needs of them, until SQLite accepts it.
    pub fn fit(
        &mut self,
        query: &Query,
        tables: &[Table],
        deadline: Deadline,
    ) -> Result<(), Problem> {
        // A subquery would otherwise take the outer table's column for one of its own.
        let columns = self.tables.iter().flat_map(|layout| &layout.columns);
        for column in columns.cloned().collect::<Vec<_>>() {
            self.guess(&column.name);
        }
        self.match_star_arms(query);
        loop {
            let database = self.create(deadline)?;
            let Err(problem) = database.check(query.sql) else {
                let scope = Scope::of(query, self);
                dates::check(&scope, &database)?;
                return mismatch::find(&scope).map_or(Ok(()), |it| Err(Problem::Final(it)));
            };
            let is_mended = match &problem {
                Problem::NoColumn(name) => {
                    let reference = query.reference(name);
                    let mut used = self.tables.iter().map(|layout| &tables[layout.table]);
                    let is_mistake = reference.looks_like_text
                        || (reference.parts.len() == 1
                            && used.any(|table| advice::is_slip(&table.rows.fields, name)));
                    !is_mistake && self.guess(reference.column())
                }
                Problem::Ambiguous(name) => self.withdraw(query.reference(name).column()),
                _ => false,
            };
            if !is_mended {
                return Err(problem);
            }
        }
    }

    /// The arms of a union of `*` have no operand to mend. So where one table must keep a column's
    /// numbers as text, the others do too.
    fn match_star_arms(&mut self, query: &Query) {
        if !query.has_star_arm() {
            return;
        }
        let columns = self.tables.iter().flat_map(|it| &it.columns);
        let spelt: Vec<_> = columns.filter(|it| it.kind.is_spelt()).cloned().collect();
        for column in self.tables.iter_mut().flat_map(|it| &mut it.columns) {
            let peer = spelt.iter().find(|it| it.name == column.name);
            if let Some(peer) = peer.filter(|_| column.has_numbers()) {
                (column.kind, column.scale) = (peer.kind, None);
            }
        }
    }

    /// Adds a column to each empty table that lacks it. Returns whether any did.
    fn guess(&mut self, name: &str) -> bool {
        let mut is_added = false;
        for layout in self.tables.iter_mut().filter(|layout| layout.is_empty) {
            if !layout.withdrawn.contains(&name.to_ascii_lowercase()) {
                is_added |= layout.add(name);
            }
        }
        is_added
    }

    /// Takes a column from one empty table, for good. Returns whether any had it.
    fn withdraw(&mut self, name: &str) -> bool {
        let mut empty = self.tables.iter_mut().rev().filter(|it| it.is_empty);
        let Some(layout) = empty.find(|layout| layout.has(name)) else {
            return false;
        };
        layout
            .columns
            .retain(|it| !it.name.eq_ignore_ascii_case(name));
        layout.withdrawn.insert(name.to_ascii_lowercase())
    }

    /// A new database with these tables, and no rows.
    pub fn create<'a>(&self, deadline: Deadline<'a>) -> Result<Database<'a>, Problem> {
        let database = Database::open(deadline)?;
        for layout in &self.tables {
            let definition = layout.definition(self.has_star);
            database.connection.execute_batch(&definition)?;
        }
        Ok(database)
    }

    /// Keeps text such as `"1.10"` as it is spelt, for a query whose rows are sent to the API.
    pub fn keep_spellings(&mut self) {
        let columns = self.tables.iter_mut().flat_map(|it| &mut it.columns);
        for column in columns.filter(|it| it.scale.is_some()) {
            (column.kind, column.scale) = (Type::Spelt, None);
        }
    }

    /// The column that two names mean.
    pub fn column(&self, table: Token, column: Token) -> Option<&Declared> {
        let layout = self.tables.iter().find(|it| table.names(&it.name))?;
        layout.columns.iter().find(|it| column.names(&it.name))
    }

    /// Whether any column, or any of this name, keeps numbers as text.
    pub fn has_spelt(&self, name: Option<Token>) -> bool {
        let mut columns = self.tables.iter().flat_map(|layout| &layout.columns);
        columns.any(|it| it.kind.is_spelt() && name.is_none_or(|name| name.names(&it.name)))
    }
}

impl Layout {
    fn of(used: &Use, table: &Table, wanted: &Wanted) -> Result<Self, Problem> {
        let columns = table.rows.columns().iter();
        let columns = columns.map(|column| Declared::of(column, table.rows.count));
        let mut layout = Layout {
            name: used.name.clone(),
            table: used.table,
            columns: columns.collect(),
            is_empty: table.rows.count == 0,
            withdrawn: BTreeSet::new(),
        };
        layout.tell_apart(wanted)?;
        for prefix in table.rows.fields.null_parents() {
            wanted.under(prefix).for_each(|name| _ = layout.add(name));
        }
        if !table.is_started() {
            let names = wanted.names().take(MAX_COLUMNS);
            layout.columns.extend(names.map(Declared::guessed));
        }
        Ok(layout)
    }

    /// SQLite takes `Name` and `name` for one column. The spelling in the query keeps its name,
    /// and the other gets a number.
    fn tell_apart(&mut self, wanted: &Wanted) -> Result<(), Problem> {
        let mut taken = BTreeSet::new();
        let columns = self.columns.iter_mut().enumerate();
        let (spelt, others): (Vec<_>, Vec<_>) =
            columns.partition(|(_, it)| wanted.spells(&it.name));
        for (position, column) in spelt.into_iter().chain(others) {
            if taken.insert(column.name.to_ascii_lowercase()) {
                continue;
            }
            if wanted.spells(&column.name) {
                return Err(Problem::Final(format!(
                    "the field `{}` differs from another only in letter case, which SQL ignores. \
                     Use one of them in each call.",
                    column.name
                )));
            }
            column.name = format!("{}:{}", column.name, position + 1);
        }
        Ok(())
    }

    fn has(&self, name: &str) -> bool {
        self.columns
            .iter()
            .any(|it| it.name.eq_ignore_ascii_case(name))
    }

    /// Adds a column that is NULL in every row. Returns false if there is one of that name.
    fn add(&mut self, name: &str) -> bool {
        let is_new = !self.has(name);
        self.columns.extend(is_new.then(|| Declared::guessed(name)));
        is_new
    }

    fn definition(&self, has_star: bool) -> String {
        let declare = |column: &Declared| {
            // The answer reads the scale back from the declared type.
            let scale = column.scale.map(|scale| format!("({scale})"));
            let kind = column.kind.declaration() + &scale.unwrap_or_default();
            [quoted(&column.name), kind].join(" ")
        };
        let (hidden, shown): (Vec<_>, Vec<_>) =
            self.columns.iter().partition(|it| has_star && it.is_nested);
        let mut columns: Vec<_> = shown.into_iter().map(declare).collect();
        if columns.is_empty() || !hidden.is_empty() {
            columns.push(self.hidden(HIDDEN_FROM));
            columns.extend(hidden.into_iter().map(declare));
            columns.push(self.hidden(HIDDEN_TO));
        }
        format!("CREATE TABLE {}({})", quoted(&self.name), columns.join(","))
    }

    /// The statement that adds `rows` rows, with a parameter for each column of each. A table with
    /// no columns gets a NULL in one that is hidden.
    pub fn insert<'d>(
        &self,
        database: &'d Database,
        rows: usize,
    ) -> rusqlite::Result<Statement<'d>> {
        let mut names: Vec<_> = self.columns.iter().map(|it| quoted(&it.name)).collect();
        if names.is_empty() {
            names.push(self.hidden(HIDDEN_FROM));
        }
        let row = format!(",(?{})", ",?".repeat(names.len() - 1));
        let (table, names, values) = (quoted(&self.name), names.join(","), row.repeat(rows));
        let sql = format!("INSERT INTO {table} ({names}) VALUES {}", &values[1..]);
        database.connection.prepare(&sql)
    }

    /// Their names differ between tables, so that NATURAL JOIN does not compare them.
    fn hidden(&self, end: &str) -> String {
        quoted(&format!("{end} {})", self.name))
    }
}

impl Declared {
    /// A column of a table of so many rows.
    fn of(column: &Column, rows: usize) -> Self {
        let (census, kind) = (&column.census, column.census.to_type());
        Declared {
            name: column.name.replace('\0', "\u{fffd}"),
            kind,
            has_days: census.has_days(),
            has_times: census.has_times(),
            has_nulls: census.values() < rows,
            has_blanks: census.blanks > 0,
            has_mixed_types: kind == Type::Any && census.values() > 0,
            has_spelt_fractions: kind.is_spelt() && census.has_fraction,
            has_one_spelling: kind.is_spelt() && census.has_one_spelling(),
            has_mixed_zones: census.has_mixed_zones && census.has_times(),
            has_containers: census.has_containers(),
            is_formatted: census.is_formatted(),
            scale: census.padded_scale().filter(|_| kind.is_number()),
            is_nested: column.is_nested,
        }
    }

    /// Whether it holds SQLite's own numbers.
    pub fn has_numbers(&self) -> bool {
        self.kind.is_number()
    }

    /// Whether its values are all dates, with or without times of day.
    pub fn has_dates(&self) -> bool {
        self.has_days || self.has_times
    }

    /// A column that no row has.
    fn guessed(name: &str) -> Self {
        Declared {
            name: name.into(),
            is_nested: name.contains('.'),
            ..Declared::default()
        }
    }
}
