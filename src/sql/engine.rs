//! From a query to the tables that it needs: which they are, and how far each must be read.

use std::collections::BTreeSet;

use super::advice::{self, explain};
use super::answer::{self, Answer};
use super::database::{Database, Deadline, is_internal};
use super::definition::{Call, Definition, Named};
use super::fields::Wanted;
use super::insert::Inserter;
use super::problem::{Problem, out_of_memory};
use super::query::Query;
use super::rewrite::rewrite;
use super::rows::Rows;
use super::schema::{Schema, Use};
use super::scope::Scope;
use super::table::Table;
use super::{Pace, Source, Takes, memory, notes};
use crate::excerpt::clip;
use crate::failure::{Cause, Failure};

/// The tables of one call. The main query and those of `each` share them, so each is read once.
pub struct Engine<'a> {
    source: &'a dyn Source,
    named: &'a [Named],
    wanted: &'a Wanted,
    deadline: Deadline<'a>,
    tables: Vec<Table<'a>>,
    /// The tables whose `each` is running.
    waiting: Vec<usize>,
}

/// A query whose tables have been read as far as it needs.
struct Ready {
    uses: Vec<Use>,
    schema: Schema,
}

impl<'a> Engine<'a> {
    /// An engine that has read nothing yet.
    pub fn new(
        source: &'a dyn Source,
        named: &'a [Named],
        wanted: &'a Wanted,
        deadline: Deadline<'a>,
    ) -> Self {
        Engine {
            source,
            named,
            wanted,
            deadline,
            tables: Vec::new(),
            waiting: Vec::new(),
        }
    }

    /// Runs the main query, and writes its result in at most `budget` characters.
    pub fn answer(mut self, query: &Query, budget: usize) -> Result<String, Failure> {
        let Ready { uses, schema } = self.load(query)?;
        let notes = notes::of(&Scope::of(query, &schema), &self.tables, self.source);
        let outcome = self.move_rows(&schema).and_then(|database| {
            let answer = Answer {
                query,
                schema: &schema,
                tables: &self.tables,
                notes: &notes,
                budget,
            };
            answer.write(&database)
        });
        outcome.map_err(|problem| self.failure(problem, query, &uses))
    }

    fn failure(&self, problem: Problem, query: &Query, uses: &[Use]) -> Failure {
        explain(problem, query, uses, &self.tables).into()
    }

    fn schema(&self, uses: &[Use]) -> Result<Schema, Problem> {
        Schema::of(uses, &self.tables, self.wanted)
    }

    /// Reads the first page of each table, so that most mistakes cost little, and then the rest.
    fn load(&mut self, query: &Query) -> Result<Ready, Failure> {
        let mut uses = Vec::new();
        let mut limit = None;
        while self.find_tables(query, &mut uses)? {
            limit = self.limit_of_plain_scan(query, &uses);
            for used in &uses {
                self.start(used.table, limit.map_or(Pace::Eager, |_| Pace::Lazy))?;
            }
            for used in &uses {
                self.tables[used.table].read_to(1)?;
            }
        }
        loop {
            let outcome = self.schema(&uses).and_then(|mut schema| {
                schema.fit(query, &self.tables, self.deadline)?;
                Ok((self.need(query, &schema, limit)?, schema))
            });
            let need = match outcome {
                Ok((Need::Nothing, schema)) => return Ok(Ready { uses, schema }),
                Ok((need, _)) => need,
                Err(Problem::NoColumn(name))
                    if !advice::is_hopeless(&query.reference(&name), &uses, &self.tables) =>
                {
                    Need::SomeRows
                }
                Err(problem) => return Err(self.failure(problem, query, &uses)),
            };
            for used in &uses {
                let table = &mut self.tables[used.table];
                match need {
                    Need::EveryRow => table.read_rest()?,
                    _ => table.read_on()?,
                }
            }
        }
    }

    /// Adds the tables that SQLite misses to `uses`, with nothing sent. Returns whether any were.
    fn find_tables(&mut self, query: &Query, uses: &mut Vec<Use>) -> Result<bool, Failure> {
        let known = uses.len();
        loop {
            let database = self.schema(uses).and_then(|it| it.create(self.deadline));
            match database.and_then(|database| database.check(query.sql)) {
                Err(Problem::NoTable(name)) if !is_used(&name, uses) => {
                    uses.push(self.table_named(&name)?);
                }
                Err(Problem::Other(message)) if advice::is_about_wording(&message) => {
                    return Err(self.failure(Problem::Other(message), query, uses));
                }
                Err(Problem::Final(message)) => return Err(message.into()),
                // Other problems may be about columns, which only the rows can tell.
                _ => return Ok(uses.len() > known),
            }
        }
    }

    fn table_named(&mut self, name: &str) -> Result<Use, Failure> {
        let entry = self
            .named
            .iter()
            .find(|it| it.name.eq_ignore_ascii_case(name));
        let (name, definition) = match (entry, self.source.find(name)) {
            (Some(entry), _) => (entry.name.as_str(), entry.definition.clone()),
            (None, Some(tool)) if !is_internal(tool) => (tool, Definition::of_tool(tool)),
            _ => {
                let mut known = self.source.tools();
                known.extend(self.named.iter().map(|entry| entry.name.as_str()));
                return Err(advice::no_table(name, &known).into());
            }
        };
        let same = self
            .tables
            .iter()
            .position(|it| it.definition == definition);
        let table = same.unwrap_or_else(|| {
            self.tables.push(Table::new(name, definition, self.wanted));
            self.tables.len() - 1
        });
        let name = name.into();
        Ok(Use { name, table })
    }

    /// Works out a table's calls, unless that has been done.
    fn start(&mut self, table: usize, pace: Pace) -> Result<(), Failure> {
        if self.tables[table].is_started() {
            return Ok(());
        }
        let definition = self.tables[table].definition.clone();
        let name = clip(&self.tables[table].name);
        if self.waiting.contains(&table) {
            return Err(format!(
                "`{name}` is needed for its own `each`. Let `each` read another table, and give \
                 this one a name that is not a tool's."
            )
            .into());
        }
        let calls = match &definition.each {
            None => vec![definition.call(&[], Vec::new())?],
            Some(each) => {
                self.waiting.push(table);
                let outcome = self.calls_of_each(each, &definition);
                self.waiting.pop();
                let (columns, calls) = outcome.map_err(|failure| in_each(failure, &name))?;
                self.tables[table].rows = Rows::new(self.wanted, columns);
                calls
            }
        };
        self.tables[table].start(self.source, calls, pace)
    }

    /// The columns of an `each`, and one call for each of its different rows.
    fn calls_of_each(
        &mut self,
        each: &str,
        definition: &Definition,
    ) -> Result<(Vec<String>, Vec<Call>), Failure> {
        let query = &Query::read(each)?;
        let Ready { uses, mut schema } = self.load(query)?;
        schema.keep_spellings();
        let most = self.source.max_calls();
        let outcome = self.copy_rows(&schema).and_then(|database| {
            let mut columns = answer::columns(&database, query)?;
            for column in &mut columns {
                column.shows_booleans = column.holds_booleans
                    || self.source.takes(&definition.tool, &column.name) == Takes::Boolean;
            }
            let (sql, start) = (rewrite(query, &schema, false), || {
                (BTreeSet::new(), Vec::new())
            });
            let (_, rows) = answer::fold_rows(&database, &sql, start, |(seen, rows), row| {
                let values = answer::values(row, &columns)?;
                if seen.insert(values.join(",")) {
                    check_room(&values, rows.len(), most)?;
                    rows.push(values);
                }
                Ok(())
            })?;
            Ok((Vec::from_iter(columns.into_iter().map(|it| it.name)), rows))
        });
        let (columns, rows) = outcome.map_err(|problem| self.failure(problem, query, &uses))?;
        definition.check_columns(&columns)?;
        let calls = rows.into_iter().map(|row| definition.call(&columns, row));
        let calls = calls.collect::<Result<_, _>>()?;
        Ok((columns, calls))
    }

    /// How many rows make a whole answer, if the query need not read the rest of its table.
    fn limit_of_plain_scan(&self, query: &Query, uses: &[Use]) -> Option<usize> {
        let [only] = uses else { return None };
        let limit = query.limit_of_plain_scan(&only.name)?;
        let schema = self.schema(uses).ok()?;
        let empty = schema.create(self.deadline).ok()?;
        empty.check(query.sql).ok()?;
        let is_aggregate = answer::count(&empty, &rewrite(query, &schema, false)).ok()? > 0;
        (!is_aggregate).then_some(limit)
    }

    /// What a query that SQLite accepts still needs of its tables.
    fn need(&self, query: &Query, schema: &Schema, limit: Option<usize>) -> Result<Need, Problem> {
        if schema
            .tables
            .iter()
            .all(|it| self.tables[it.table].is_whole)
        {
            return Ok(Need::Nothing);
        }
        let Some(limit) = limit else {
            return Ok(Need::EveryRow);
        };
        let count = answer::count(&self.copy_rows(schema)?, &rewrite(query, schema, false))?;
        Ok(if count < limit {
            Need::SomeRows
        } else {
            Need::Nothing
        })
    }

    /// A database with the rows so far.
    fn copy_rows(&self, schema: &Schema) -> Result<Database<'a>, Problem> {
        let mut database = schema.create(self.deadline)?;
        for layout in &schema.tables {
            let rows = &self.tables[layout.table].rows;
            rows.insert(&mut Inserter::new(layout, &database, rows.count)?)?;
            database.rows += rows.count as u64;
        }
        Ok(database)
    }

    /// The same for the last query, which need not leave the rows behind.
    fn move_rows(&mut self, schema: &Schema) -> Result<Database<'a>, Problem> {
        let names_of = |table| schema.tables.iter().filter(|it| it.table == table).count();
        if (0..self.tables.len()).any(|table| names_of(table) > 1) {
            return self.copy_rows(schema);
        }
        let mut database = schema.create(self.deadline)?;
        for layout in &schema.tables {
            let rows = &mut self.tables[layout.table].rows;
            rows.move_into(&mut Inserter::new(layout, &database, rows.count)?)?;
            database.rows += rows.count as u64;
        }
        Ok(database)
    }
}

/// How much more must be read.
#[derive(Clone, Copy)]
enum Need {
    Nothing,
    SomeRows,
    EveryRow,
}

/// Says which `each` a mistake is in. A failure of the API names its own place.
fn in_each(failure: Failure, table: &str) -> Failure {
    match failure.kind {
        Cause::Argument => format!("in `tables.{table}.each`, {}", failure.message).into(),
        _ => failure,
    }
}

fn is_used(name: &str, uses: &[Use]) -> bool {
    uses.iter().any(|used| used.name.eq_ignore_ascii_case(name))
}

/// Whether one more row of `each` fits, after `count` others.
fn check_room(values: &[String], count: usize, most: usize) -> Result<(), Problem> {
    /// A value is kept in the row, in the set of those seen, in the arguments and in the URL.
    const COPIES: usize = 4;
    if count >= most {
        return Err(Problem::Final(format!(
            "it gives over {most} rows, and each needs a request of its own (SQL_MAX_PAGES). \
             Narrow it with WHERE, or read a tool that lists all the rows and JOIN it."
        )));
    }
    match memory::take(COPIES * values.iter().map(String::len).sum::<usize>()) {
        true => Ok(()),
        false => Err(Problem::Final(out_of_memory())),
    }
}
