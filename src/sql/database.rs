//! An empty SQLite database in memory, and the guards under which a caller's SQL runs in it.

use std::collections::BTreeSet;
use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::{Connection, Statement, ffi};

use super::fields::MAX_COLUMNS;
use super::problem::{Problem, out_of_time};
use super::token::{self, Token};
use super::{
    BY_SPELLING, BY_TIME, BY_VALUE, arithmetic, decimal, forms, functions, math, sum, uniform,
};
use crate::host::Host;

/// The longest value or row: forty times what a result holds.
pub const MAX_VALUE_BYTES: i32 = 2 << 20;

/// The longest text to search for. A search takes this many passes over a value, in one step.
pub const MAX_PATTERN_BYTES: i32 = 500;

/// SQLite recurses over an expression, and the component's stack is small.
const MAX_EXPRESSION_DEPTH: usize = 200;

/// SQLite may put the expressions of a subquery inside those around it, so all share this depth.
/// On wasmtime the stack ends at about 600.
const MAX_MERGED_DEPTH: usize = 400;

/// The steps of SQLite's machine that any query may take, which is a second or two. Endless
/// recursion and cross joins end here, long before the deadline.
const BASE_STEPS: u64 = 60_000_000;

/// More steps for each row read. Sorting, grouping and joining a row take about fifty.
const STEPS_PER_ROW: u64 = 1000;

/// How often the limits are looked at. The clock is a call to the host, which costs about ten steps.
const STEPS_PER_CHECK: c_int = 500;

/// When a query must end.
#[derive(Clone, Copy)]
pub struct Deadline<'a> {
    pub host: &'a dyn Host,
    /// A time on [`Host::clock`].
    pub at: Duration,
}

impl Deadline<'_> {
    fn has_passed(&self) -> bool {
        self.host.clock() >= self.at
    }
}

type Collation = fn(&str, &str) -> std::cmp::Ordering;

/// A connection that lasts for one run of one query.
pub struct Database<'a> {
    pub connection: Connection,
    deadline: Deadline<'a>,
    /// How many rows it was given, which earns a query more steps.
    pub rows: u64,
    pub losses: Arc<Losses>,
    authorizer: Arc<Authorizer>,
}

/// What the functions of a query have had to drop so far.
#[derive(Default)]
pub struct Losses {
    /// A `sum` had more digits than SQLite's numbers hold.
    pub digits: AtomicBool,
    /// An integer was divided by one that does not go into it.
    pub fraction: AtomicBool,
    /// Some values were given in a kind that later ones did not have.
    pub kind: AtomicBool,
}

/// Allows a caller's SQL nothing but to read the tables, and notes which columns it reads.
#[derive(Default)]
struct Authorizer {
    /// Off while the gateway makes and fills the tables.
    is_on: AtomicBool,
    /// Each as [`read_key`] gives it.
    reads: Mutex<BTreeSet<String>>,
}

impl<'a> Database<'a> {
    /// A database with no tables.
    pub fn open(deadline: Deadline<'a>) -> Result<Self, Problem> {
        if deadline.has_passed() {
            return Err(out_of_time());
        }
        let mut database = Database {
            connection: Connection::open_in_memory()?,
            deadline,
            rows: 0,
            losses: Arc::default(),
            authorizer: Arc::default(),
        };
        database.configure()?;
        Ok(database)
    }

    fn configure(&mut self) -> rusqlite::Result<()> {
        let (connection, authorizer) = (&mut self.connection, self.authorizer.clone());
        connection.authorizer(Some(move |it: AuthContext| authorizer.judge(it.action)))?;
        connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
        connection.set_limit(Limit::SQLITE_LIMIT_LIKE_PATTERN_LENGTH, MAX_PATTERN_BYTES)?;
        connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
        connection.set_limit(Limit::SQLITE_LIMIT_VARIABLE_NUMBER, MAX_COLUMNS as i32)?;
        // Otherwise a misspelt name in double quotes is taken for a string.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
        let collations: [(&str, Collation); 3] = [
            (BY_VALUE, decimal::by_value),
            (BY_SPELLING, decimal::by_value_and_spelling),
            (BY_TIME, forms::by_time),
        ];
        for (name, order) in collations {
            connection.create_collation(name, order)?;
        }
        functions::register(connection)?;
        sum::register(connection, self.losses.clone())?;
        arithmetic::register(connection, &self.losses)?;
        uniform::register(connection, self.losses.clone())?;
        math::register(connection)?;
        // One transaction, which never ends, spares each row its own.
        connection.execute_batch("PRAGMA temp_store = MEMORY; PRAGMA journal_mode = OFF; BEGIN")
    }

    /// Prepares a caller's SQL and gives it to `run`. Meanwhile nothing but a `SELECT` is allowed,
    /// and only within the steps and the deadline.
    pub fn select<T>(
        &self,
        sql: &str,
        run: impl FnOnce(&mut Statement) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        self.connection
            .set_limit(Limit::SQLITE_LIMIT_EXPR_DEPTH, max_depth(sql) as i32)?;
        self.authorizer.is_on.store(true, Ordering::Relaxed);
        let mut watch = Watch {
            deadline: self.deadline,
            steps_left: BASE_STEPS + self.rows * STEPS_PER_ROW,
        };
        let outcome = watch.during(&self.connection, || {
            let mut statement = self.connection.prepare(sql)?;
            if statement.parameter_count() > 0 {
                let message = "the SQL has a parameter. Write its value in its place.";
                return Err(Problem::Final(message.into()));
            }
            run(&mut statement)
        });
        self.authorizer.is_on.store(false, Ordering::Relaxed);
        match outcome {
            Err(_) if self.deadline.has_passed() => Err(out_of_time()),
            outcome => outcome,
        }
    }

    /// Whether SQLite accepts a caller's SQL.
    pub fn check(&self, sql: &str) -> Result<(), Problem> {
        self.select(sql, |_| Ok(()))
    }

    /// Whether the caller's SQL has read this column.
    pub fn has_read(&self, table: &str, column: &str) -> bool {
        let reads = self.authorizer.reads.lock();
        reads.is_ok_and(|it| it.contains(&read_key(table, column)))
    }
}

/// No name holds a NUL.
fn read_key(table: &str, column: &str) -> String {
    [table, "\0", column].concat()
}

impl Authorizer {
    fn judge(&self, action: AuthAction) -> Authorization {
        match action {
            _ if !self.is_on.load(Ordering::Relaxed) => Authorization::Allow,
            AuthAction::Select | AuthAction::Recursive | AuthAction::Function { .. } => {
                Authorization::Allow
            }
            // SQLite's own tables know only this query's, and would pass for a list of all.
            AuthAction::Read { table_name, .. } if is_internal(table_name) => Authorization::Deny,
            AuthAction::Read {
                table_name,
                column_name,
            } => {
                if let Ok(mut reads) = self.reads.lock() {
                    reads.insert(read_key(table_name, column_name));
                }
                Authorization::Allow
            }
            _ => Authorization::Deny,
        }
    }
}

/// How deep each expression of a query may be.
fn max_depth(sql: &str) -> usize {
    let opens_subquery = |pair: &&[Token]| pair[0].is_any(&["(", ")"]) && pair[1].is("SELECT");
    let subqueries = token::split(sql).windows(2).filter(opens_subquery).count();
    // SQLite holds the nesting of subqueries to the same limit, so the square root is always safe.
    (MAX_MERGED_DEPTH / subqueries.max(1)).clamp(MAX_MERGED_DEPTH.isqrt(), MAX_EXPRESSION_DEPTH)
}

/// Whether a table's name is one that SQLite keeps for itself.
pub fn is_internal(table: &str) -> bool {
    let table = table.to_ascii_lowercase();
    table.starts_with("sqlite_") || table.starts_with("pragma_")
}

/// Interrupts SQLite when a query has used up its steps or its time.
struct Watch<'a> {
    deadline: Deadline<'a>,
    steps_left: u64,
}

#[allow(
    unsafe_code,
    reason = "rusqlite's handler cannot borrow the host's clock"
)]
impl Watch<'_> {
    fn during<T>(&mut self, connection: &Connection, work: impl FnOnce() -> T) -> T {
        /// Removes the handler, also when `work` panics.
        struct Installed(*mut ffi::sqlite3);
        impl Drop for Installed {
            fn drop(&mut self) {
                // SAFETY: the connection is borrowed for longer than this lives.
                unsafe { ffi::sqlite3_progress_handler(self.0, 0, None, std::ptr::null_mut()) }
            }
        }
        let watch = std::ptr::from_mut(self).cast();
        // SAFETY: `self` is borrowed until the handler is removed, and only the handler uses it.
        let _installed = unsafe {
            let handle = connection.handle();
            ffi::sqlite3_progress_handler(handle, STEPS_PER_CHECK, Some(Self::must_stop), watch);
            Installed(handle)
        };
        work()
    }

    unsafe extern "C" fn must_stop(watch: *mut c_void) -> c_int {
        // SAFETY: this is the pointer that `during` gave.
        let watch = unsafe { &mut *watch.cast::<Watch>() };
        watch.steps_left = watch.steps_left.saturating_sub(STEPS_PER_CHECK as u64);
        c_int::from(watch.steps_left == 0 || watch.deadline.has_passed())
    }
}
