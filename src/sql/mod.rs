//! SQL over masked rows, on SQLite in memory. An answer is over every row, or it is an error.
//!
//! ```text
//! query -> engine -> table -> rows, fields -> column, schema -> database -> answer
//! tokens   which     pages    only the fields  types from all   SQLite and  JSON within
//!          tables    of rows  that are named   the values       its guards  the budget
//! ```
//!
//! Nothing is known of a table before its rows come. So the [`engine`] asks SQLite which tables
//! are missing, reads the first page of each, and asks again about the columns. Only then does it
//! read on. Each question goes to a new, empty database, which costs less than a page does.
//!
//! Numbers are the hard part. [`column`] decides which text is a number, [`sum`] and [`arithmetic`]
//! work on decimals, and [`spelt`] keeps numbers that must stay text in their order. Where numbers
//! may meet such text, which [`kinds`] tells, [`peers`] and [`uniform`] make them one kind.
//! [`advice`] words the errors, and [`memory`] counts what a query holds. The API is behind
//! [`Source`]; nothing here sends a GET. [`filters`] finds out whether it ignores a table's filter.
//!
//! A model writes SQL as it would for any database. Where SQLite would quietly take that another
//! way, [`comparisons`], [`blanks`] or [`habits`] mends it, [`dates`] or [`mismatch`] refuses it, or
//! [`notes`] remarks on it. All of them see the query through these steps, and [`rewrite`] runs the
//! mending:
//!
//! ```text
//! token -> operand -> outline   -> scope
//! words    simple     SELECTs and  what each name
//!          values     clauses      stands for
//! ```

mod advice;
mod answer;
mod arithmetic;
mod blanks;
mod column;
mod comparisons;
mod database;
mod dates;
mod decimal;
mod definition;
mod edits;
mod engine;
mod fields;
mod filters;
mod forms;
mod functions;
mod habits;
mod insert;
mod kinds;
mod math;
mod memory;
mod mismatch;
mod notes;
mod operand;
mod outline;
mod peers;
mod problem;
mod query;
mod rewrite;
mod rows;
mod schema;
mod scope;
mod spelt;
mod sum;
mod table;
mod terms;
mod token;
mod uniform;

pub use self::database::Deadline;
use self::engine::Engine;
use self::fields::Wanted;
use self::query::Query;
use crate::excerpt::clip;
use crate::failure::Failure;
use crate::paging::Pace;
use crate::redact::{Guarded, REDACTED};
use crate::request::Arguments;

/// The collation under which `1.1` equals `1.10`, and 9 comes before 10.
const BY_VALUE: &str = "by_value";

/// The collation with the same order, under which they differ.
const BY_SPELLING: &str = "by_spelling";

/// The collation under which times of different zones are in order.
const BY_TIME: &str = "by_time";

/// What a tool's argument takes, as far as that matters to a table.
#[derive(PartialEq, Eq)]
pub enum Takes {
    Boolean,
    /// An object whose keys are filters that the catalog does not know.
    AnyFilter,
    Other,
}

/// The tools that a caller may read.
pub trait Source {
    /// A tool's own name, given it in any letter case.
    fn find(&self, name: &str) -> Option<&str>;

    /// Every tool's name.
    fn tools(&self) -> Vec<&str>;

    /// A tool's optional arguments that have a choice such as `all`, each with that choice.
    fn widest_choices(&self, tool: &str) -> Vec<(String, String)>;

    /// What one argument of a tool takes.
    fn takes(&self, tool: &str, argument: &str) -> Takes;

    /// The most calls that one table can be made of.
    fn max_calls(&self) -> usize;

    /// Checks the calls of one table, each given as a JSON object of arguments. It sends nothing.
    fn open(&self, tool: &str, calls: &[&str], pace: Pace) -> Result<Box<dyn Pages + '_>, Failure>;
}

/// One reply's rows, which can be read only through the mask.
pub struct Page<'a> {
    /// The position of the call that gave it.
    pub call: usize,
    /// The whole reply.
    pub reply: Guarded<'a>,
    /// How many rows the API says that the call's list has.
    pub total: Option<u64>,
    /// The rest of the object that holds the rows, masked. It is read only if they are no objects.
    pub beside_rows: Option<String>,
    /// Its rows, but for those that an earlier page had.
    pub rows: Box<dyn Iterator<Item = Guarded<'a>> + 'a>,
}

/// The pages of one table's calls, in order.
pub trait Pages {
    /// The next page, or `None` after the last. A list that cannot be read whole fails.
    fn next(&mut self) -> Result<Option<Page<'_>>, Failure>;

    /// Whether a list changed while it was read.
    fn has_moved(&self) -> bool;
}

/// What `run_sql` is asked.
pub struct Request<'a> {
    pub sql: &'a str,
    /// The members of its `tables` argument.
    pub tables: &'a Arguments<'a>,
    /// The most characters that the result may have.
    pub budget: usize,
    pub deadline: Deadline<'a>,
}

/// Runs a query, all on this thread, and gives its result as JSON.
pub fn run(request: &Request, source: &dyn Source) -> Result<String, Failure> {
    let query = Query::read(request.sql)?;
    let mut named = definition::read_tables(request.tables)?;
    let mut wanted = Wanted::default();
    wanted.add(&query);
    for entry in &mut named {
        let (name, definition) = (clip(&entry.name), &mut entry.definition);
        let Some(tool) = source.find(&definition.tool) else {
            let nearest = crate::request::suggestion(&definition.tool, source.tools().iter());
            let tool = clip(&definition.tool);
            return Err(format!("in `tables.{name}`, there is no tool `{tool}`.{nearest}").into());
        };
        definition.tool = tool.into();
        if let Some(each) = &definition.each {
            let at_fault = |problem| format!("in `tables.{name}.each`, {problem}");
            wanted.add(&Query::read(each).map_err(at_fault)?);
        }
    }
    if !memory::start() {
        return Err(
            "this program uses SQLite itself, so a query's memory cannot be limited.".into(),
        );
    }
    Engine::new(source, &named, &wanted, request.deadline).answer(&query, request.budget)
}
