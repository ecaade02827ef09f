//! Listing tools and calling them.
//!
//! A tool is one of the catalog's, or a `builtin` that is written in Rust. The `session` checks a
//! call of the first kind against the caller's scope and the tool's arguments, and `call` takes
//! either kind to its result. `sql` makes tables of the first kind.

mod builtin;
mod call;
#[cfg(test)]
mod example;
mod session;
mod sql;

use porthole_catalog::Entry;
use porthole_catalog::listing::{RUN_SQL, RUN_SQL_DEFINITION};

use self::builtin::BUILTINS;
pub use self::builtin::{Answer, Builtin};
pub use self::call::{Call, budget, call};
pub use self::session::Session;

/// A tool that the caller may use.
pub enum Found<'a> {
    Builtin(&'static Builtin),
    Operation(Entry<'a>),
    Sql,
}

fn builtins(session: &Session) -> impl Iterator<Item = &'static Builtin> {
    let builtins = BUILTINS.iter().chain(session.builtins);
    builtins.filter(|builtin| builtin.is_offered(session))
}

/// The tool of this name, if the caller may use it.
pub fn find<'a>(session: &Session<'a>, name: &str) -> Option<Found<'a>> {
    if name == RUN_SQL && sql::is_offered(session) {
        return Some(Found::Sql);
    }
    let builtin = builtins(session).find(|builtin| builtin.definition.name == name);
    builtin
        .map(Found::Builtin)
        .or_else(|| session.operation(name).map(Found::Operation))
}

/// Writes the `tools` member of the result of `tools/list`.
pub fn list(session: &Session, out: &mut Vec<u8>) {
    out.reserve(session.catalog.listed().len() + 128);
    out.extend_from_slice(br#""tools":["#);
    let start = out.len();
    let mut add = |definitions: &[u8]| {
        if out.len() > start && !definitions.is_empty() {
            out.push(b',');
        }
        out.extend_from_slice(definitions);
    };
    builtins(session).for_each(|builtin| add(builtin.definition.to_json().as_bytes()));
    if session.caller.has_every_tool() {
        add(session.catalog.listed());
    } else {
        let entries = session
            .catalog
            .entries()
            .filter(|entry| entry.listed && session.caller.may_use(entry));
        entries.for_each(|entry| add(entry.definition));
        if sql::is_offered(session) {
            add(RUN_SQL_DEFINITION.as_bytes());
        }
    }
    out.push(b']');
}
