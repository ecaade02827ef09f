//! Why SQLite did not run a query, read from its error. [`super::advice`] words what is not final.

use rusqlite::ErrorCode;

use super::database::MAX_VALUE_BYTES;
use super::memory;
use super::query::ONLY_SELECT;

/// Why SQLite did not run a query.
#[derive(Debug, PartialEq, Eq)]
pub enum Problem {
    NoTable(String),
    /// The name has any table's name and a dot before it.
    NoColumn(String),
    Ambiguous(String),
    /// A mistake that no table or column could mend, with its message.
    Final(String),
    /// Any other message of SQLite's.
    Other(String),
}

/// The problem of a query whose deadline has passed.
pub fn out_of_time() -> Problem {
    Problem::Final(
        "the query ran out of time (SQL_TIMEOUT_SECONDS). Read fewer rows, by giving the tool's \
         filters in `tables`, or simplify its joins."
            .into(),
    )
}

/// The error for a query that needs more than its share of memory.
pub fn out_of_memory() -> String {
    format!(
        "the query needs more than {} MiB of memory. Name only the columns that you need, in \
         place of *, or read fewer rows by giving the tool's filters in `tables`.",
        memory::MAX_MEBIBYTES
    )
}

impl From<rusqlite::Error> for Problem {
    fn from(error: rusqlite::Error) -> Self {
        let (code, message) = match error {
            rusqlite::Error::SqlInputError { error, msg, .. } => (Some(error.code), msg),
            other => (other.sqlite_error_code(), other.to_string()),
        };
        match code {
            Some(ErrorCode::OutOfMemory) => Problem::Final(out_of_memory()),
            Some(ErrorCode::AuthorizationForStatementDenied) => Problem::Final(ONLY_SELECT.into()),
            Some(ErrorCode::OperationInterrupted) => Problem::Final(
                "the query takes too many steps. Give each join an ON with =, and each recursion \
                 a WHERE that ends it. Write a JOIN in place of a subquery that runs for each row."
                    .into(),
            ),
            Some(ErrorCode::TooBig) => Problem::Final(format!(
                "a value or a row is over {} MiB. Name smaller fields, such as \"site.name\" in \
                 place of site, and build shorter text.",
                MAX_VALUE_BYTES >> 20
            )),
            _ => Problem::of_message(message),
        }
    }
}

impl Problem {
    /// SQLite gives all of these one code, so only the words tell them apart.
    fn of_message(message: String) -> Self {
        let between = |start: &str, end: &str| {
            let name = message.strip_prefix(start)?.strip_suffix(end)?;
            Some(name.to_owned())
        };
        let as_string = "\" - should this be a string literal in single-quotes?";
        let in_using = " - column not present in both tables";
        let column = between("no such column: \"", as_string)
            .or_else(|| between("no such column: ", ""))
            .or_else(|| between("cannot join using column ", in_using));
        if let Some(column) = column {
            Problem::NoColumn(column)
        } else if let Some(table) = between("no such table: ", "") {
            Problem::NoTable(table)
        } else if let Some(column) = between("ambiguous column name: ", "") {
            Problem::Ambiguous(column)
        } else {
            Problem::Other(message)
        }
    }
}
