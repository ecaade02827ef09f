//! A query's rows as JSON, and the result around them, within the budget.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

use rusqlite::Row;
use rusqlite::types::ValueRef;

use super::column::{BOOLEANS, LONG_NUMBERS};
use super::database::Database;
use super::functions::padded;
use super::problem::Problem;
use super::query::Query;
use super::rewrite::rewrite;
use super::schema::{HIDDEN_FROM, HIDDEN_TO, Schema};
use super::table::Table;
use super::{notes, sum};
use crate::json::{self, Json, Kind};

/// A column of a query's rows.
pub struct Output {
    pub name: String,
    /// Its place in SQLite's row.
    index: usize,
    /// Whether it holds numbers, even where SQLite has them as text.
    is_numeric: bool,
    /// The digits after the point that the API gave its numbers.
    scale: usize,
    /// Whether it is a column of booleans, and whether 1 and 0 are to be written as those.
    pub holds_booleans: bool,
    pub shows_booleans: bool,
}

/// What the main query's result is made of.
pub struct Answer<'a> {
    pub query: &'a Query<'a>,
    pub schema: &'a Schema,
    pub tables: &'a [Table<'a>],
    pub notes: &'a [String],
    /// In characters.
    pub budget: usize,
}

/// The first rows of a query, as many as fit.
#[derive(Default)]
struct Shown {
    rows: Vec<String>,
    chars: usize,
    left_out: u64,
}

impl Answer<'_> {
    /// Runs the query on a database that holds its tables, and gives the result's JSON.
    pub fn write(&self, database: &Database) -> Result<String, Problem> {
        let mut columns = columns(database, self.query)?;
        let names: Vec<_> = columns.iter().map(|it| json::quote(&it.name)).collect();
        let head = format!(r#"{{"columns":[{}],"rows":["#, names.join(","));
        let room = self.budget.saturating_sub(head.chars().count());

        let (mut shown, has_numbers) = self.run(database, &columns, room, false)?;
        if database.losses.digits.load(Ordering::Relaxed) {
            for (column, has_numbers) in columns.iter_mut().zip(has_numbers) {
                column.is_numeric |= has_numbers;
            }
            sum::register_as_text(&database.connection)?;
            (shown, _) = self.run(database, &columns, room, true)?;
        }

        let tail = self.tail(database);
        let room = room.saturating_sub(tail.chars().count());
        while shown.chars + shown.ending().len() > room {
            let last = shown.rows.pop().ok_or_else(|| self.too_wide())?;
            shown.chars -= last.chars().count() + 1;
            shown.left_out += 1;
        }
        if shown.rows.is_empty() && shown.left_out > 0 {
            return Err(self.too_wide());
        }
        Ok([head, shown.rows.join(","), shown.ending(), tail].concat())
    }

    /// The rows that fit in `room`, and for each column whether one of them has a number there.
    fn run(
        &self,
        database: &Database,
        columns: &[Output],
        room: usize,
        sums_are_text: bool,
    ) -> Result<(Shown, Vec<bool>), Problem> {
        let sql = rewrite(self.query, self.schema, sums_are_text);
        let start = || (Shown::default(), vec![false; columns.len()]);
        fold_rows(database, &sql, start, |(shown, has_numbers), row| {
            if shown.chars > room {
                shown.left_out += 1;
                return Ok(());
            }
            for (column, has_numbers) in columns.iter().zip(has_numbers) {
                let value = row.get_ref(column.index)?;
                *has_numbers |= matches!(value, ValueRef::Integer(_) | ValueRef::Real(_));
            }
            let row = format!("[{}]", values(row, columns)?.join(","));
            shown.chars += row.chars().count() + 1;
            shown.rows.push(row);
            Ok(())
        })
    }

    /// All that follows the rows and their count.
    fn tail(&self, database: &Database) -> String {
        let reads = self.tables.iter().map(|table| {
            let (name, rows, pages) = (json::quote(&table.name), table.rows.count, table.pages);
            format!(r#"{name}:{{"rows":{rows},"pages":{pages}}}"#)
        });
        let mut tail = format!(r#","read":{{{}}}"#, reads.collect::<Vec<_>>().join(","));
        let masked: Vec<_> = self.masked(database).into_iter().collect();
        if !masked.is_empty() {
            tail += &format!(r#","masked":[{}]"#, masked.join(","));
        }
        if self.tables.iter().any(Table::has_moved) {
            tail += r#","moved":true"#;
        }
        let mut remarks = self.notes.to_vec();
        if database.losses.fraction.load(Ordering::Relaxed) {
            remarks.push(notes::LOST_FRACTION.into());
        }
        if !remarks.is_empty() {
            tail += &format!(r#","note":{}"#, json::quote(&remarks.join(" ")));
        }
        tail + "}"
    }

    /// The columns that the query reads and that hold a redaction, as JSON strings.
    fn masked(&self, database: &Database) -> BTreeSet<String> {
        // SQLite does not report the columns that these compare.
        let joins_by_name = self.query.count("USING") + self.query.count("NATURAL") > 0;
        let mut masked = BTreeSet::new();
        for layout in &self.schema.tables {
            let columns = self.tables[layout.table].rows.columns();
            for (column, declared) in columns.iter().zip(&layout.columns) {
                let is_read = joins_by_name || database.has_read(&layout.name, &declared.name);
                if column.census.has_redaction && is_read {
                    masked.insert(json::quote(&declared.name));
                }
            }
        }
        masked
    }

    fn too_wide(&self) -> Problem {
        Problem::Final(format!(
            "not even one row fits in {} characters. Select fewer columns, or cut long ones with \
             substr(x, 1, 500).",
            self.budget
        ))
    }
}

impl Shown {
    fn ending(&self) -> String {
        match self.left_out {
            0 => "]".into(),
            count => format!(r#"],"more_rows":{count}"#),
        }
    }
}

/// The columns of a query as it was written, without those that `*` must not show.
pub fn columns(database: &Database, query: &Query) -> Result<Vec<Output>, Problem> {
    database.select(query.sql, |statement| {
        let mut outputs = Vec::new();
        let mut is_hidden = false;
        for (index, column) in statement.columns().enumerate() {
            is_hidden |= column.name().starts_with(HIDDEN_FROM);
            if !is_hidden {
                let kind = column.decl_type().unwrap_or_default();
                let scale = kind.trim_matches(|it: char| !it.is_ascii_digit());
                outputs.push(Output {
                    name: column.name().into(),
                    index,
                    is_numeric: kind == LONG_NUMBERS,
                    scale: scale.parse().unwrap_or(0),
                    holds_booleans: kind == BOOLEANS,
                    shows_booleans: false,
                });
            }
            is_hidden &= !column.name().starts_with(HIDDEN_TO);
        }
        let is_shifted = |place: usize| outputs.get(place).is_some_and(|it| it.index != place);
        if query.positions().into_iter().any(is_shifted) {
            let message = "with * and nested fields, a column's number is not its place in the \
                           answer. Write its name in ORDER BY and GROUP BY.";
            return Err(Problem::Final(message.into()));
        }
        Ok(outputs)
    })
}

/// Runs a caller's SQL to its end, and gathers its rows in what `start` gives. It starts afresh
/// when [`super::uniform`] asks for that.
pub fn fold_rows<T>(
    database: &Database,
    sql: &str,
    start: impl Fn() -> T,
    take: impl Fn(&mut T, &Row) -> Result<(), Problem>,
) -> Result<T, Problem> {
    /// A further run is needed only where the last brought new rows to light.
    const MAX_RUNS: usize = 5;
    for _ in 0..MAX_RUNS {
        let mut gathered = start();
        for_each_row(database, sql, &mut |row| take(&mut gathered, row))?;
        if !database.losses.kind.swap(false, Ordering::Relaxed) {
            return Ok(gathered);
        }
    }
    let message =
        "the query mixes numbers and text in too many steps. Write x * 1 for each number.";
    Err(Problem::Final(message.into()))
}

fn for_each_row(
    database: &Database,
    sql: &str,
    take: &mut dyn FnMut(&Row) -> Result<(), Problem>,
) -> Result<(), Problem> {
    database.select(sql, |statement| {
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next()? {
            take(row)?;
        }
        Ok(())
    })
}

/// How many rows a caller's SQL gives.
pub fn count(database: &Database, sql: &str) -> Result<usize, Problem> {
    fold_rows(
        database,
        sql,
        || 0,
        |count, _| {
            *count += 1;
            Ok(())
        },
    )
}

/// A row's values, each as JSON.
pub fn values(row: &Row, columns: &[Output]) -> Result<Vec<String>, Problem> {
    let value = |column: &Output| to_json(row.get_ref(column.index)?, column);
    columns.iter().map(value).collect()
}

fn to_json(value: ValueRef, column: &Output) -> Result<String, Problem> {
    Ok(match value {
        ValueRef::Null => "null".into(),
        ValueRef::Integer(truth @ (0 | 1)) if column.shows_booleans => (truth == 1).to_string(),
        ValueRef::Integer(integer) => integer.to_string(),
        // JSON has no infinity. This is how SQLite writes it.
        ValueRef::Real(f64::INFINITY) => "9e999".into(),
        ValueRef::Real(f64::NEG_INFINITY) => "-9e999".into(),
        ValueRef::Real(double) => padded(double, column.scale),
        ValueRef::Text(text) => {
            let text = String::from_utf8_lossy(text);
            let is_number = |json: Json| json.kind() == Kind::Number && json.text() == text;
            match column.is_numeric && Json::parse(&text).is_ok_and(is_number) {
                true => text.into(),
                false => json::quote(&text),
            }
        }
        ValueRef::Blob(_) => {
            let message = "a column holds bytes, which JSON cannot show. Select hex(x) or json(x).";
            return Err(Problem::Final(message.into()));
        }
    })
}
