//! Tools written in Rust. `docs/architecture.md` shows how to add one.

use porthole_catalog::Entry;
use porthole_catalog::listing::{CALL_OPERATION, DESCRIBE_OPERATION, Definition, SEARCH_OPERATIONS};

use super::{Failure, Session};
use crate::arguments::{self, Arguments};
use crate::audit::{self, Trace};
use crate::json::quote;

pub const BUILTINS: &[Builtin] = &[
    Builtin { definition: SEARCH_OPERATIONS, for_search: true, run: search_operations },
    Builtin { definition: DESCRIBE_OPERATION, for_search: true, run: describe_operation },
    Builtin { definition: CALL_OPERATION, for_search: true, run: call_operation },
];

/// A model reads every match, and the right one is seldom further down.
const MAX_MATCHES: usize = 10;

pub struct Builtin {
    pub definition: Definition<'static>,
    /// Offered to every caller, but only by a large catalog. Any other tool follows the caller's scope.
    for_search: bool,
    pub run: for<'a> fn(&Session<'a>, &mut Arguments<'a>, &mut Trace) -> Result<Answer<'a>, Failure>,
}

pub enum Answer<'a> {
    /// JSON text, which is masked and fitted like any reply.
    Json(String),
    /// A call of one of the catalog's tools.
    Forward(Entry<'a>, Arguments<'a>),
}

impl Builtin {
    pub fn is_offered(&self, session: &Session) -> bool {
        if self.for_search { session.catalog.searchable } else { session.caller.may_use_name(self.definition.name) }
    }
}

fn search_operations<'a>(
    session: &Session<'a>,
    arguments: &mut Arguments<'a>,
    _: &mut Trace,
) -> Result<Answer<'a>, Failure> {
    let question = arguments.take_text("query")?;
    let matches = session.catalog.search(&question).filter(|entry| session.caller.may_use(entry)).take(MAX_MATCHES);
    let row = |entry: Entry| {
        let [name, path, description] = [entry.name, entry.path, &audit::clip(entry.description)].map(quote);
        format!(r#"{{"name":{name},"path":{path},"description":{description}}}"#)
    };
    Ok(Answer::Json(format!("[{}]", matches.map(row).collect::<Vec<_>>().join(","))))
}

fn describe_operation<'a>(
    session: &Session<'a>,
    arguments: &mut Arguments<'a>,
    _: &mut Trace,
) -> Result<Answer<'a>, Failure> {
    let entry = named_operation(session, &arguments.take_text("name")?)?;
    let definition = String::from_utf8_lossy(entry.definition);
    Ok(Answer::Json(format!(r#"{},"path":{}}}"#, definition.strip_suffix('}').unwrap_or("{"), quote(entry.path))))
}

fn call_operation<'a>(
    session: &Session<'a>,
    arguments: &mut Arguments<'a>,
    trace: &mut Trace,
) -> Result<Answer<'a>, Failure> {
    let name = arguments.take_text("name")?;
    trace.operation = Some(audit::clip(&name));
    let entry = named_operation(session, &name)?;
    let mut inner = arguments.take_object("arguments")?;
    inner.replace(arguments.take_all(&["fields", "cursor"]));
    arguments
        .refuse_rest(&["name", "arguments"])
        .map_err(|fault| format!("{fault} The operation's own go inside `arguments`."))?;
    Ok(Answer::Forward(entry, inner))
}

fn named_operation<'a>(session: &Session<'a>, name: &str) -> Result<Entry<'a>, String> {
    session.operation(name).ok_or_else(|| {
        let known = session.catalog.entries().filter(|entry| session.caller.may_use(entry)).map(|entry| entry.name);
        format!(
            "unknown operation `{}`.{} Use search_operations.",
            audit::clip(name),
            arguments::suggestion(name, known)
        )
    })
}
