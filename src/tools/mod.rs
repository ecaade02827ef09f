//! Listing tools and calling them.

mod builtin;

use std::cell::OnceCell;
use std::num::NonZeroUsize;
use std::time::Duration;

use porthole_catalog::{Catalog, Entry, Tool};

use self::builtin::{Answer, BUILTINS, Builtin};
use crate::access::Caller;
use crate::arguments::{Arguments, Query, Target};
use crate::audit::Trace;
use crate::host::Host;
use crate::json::{self, Json};
use crate::results::{self, Cursor, Mask, Note, Pager, Reading};
use crate::settings::Settings;
use crate::upstream::{Body, Client, Upstream};

/// About 12,000 tokens, half of what Claude Code takes in one result.
const DEFAULT_BUDGET: usize = 50_000;

/// What the messages of one HTTP request share.
pub struct Session<'a> {
    pub host: &'a dyn Host,
    pub settings: &'a Settings,
    pub catalog: &'a Catalog<'a>,
    pub upstream: &'a Upstream,
    pub caller: &'a Caller<'a>,
    /// Set by the first upstream request, and kept for the whole batch.
    pub deadline: OnceCell<Duration>,
}

/// A tool that the caller may use.
pub enum Found<'a> {
    Builtin(&'static Builtin),
    Operation(Entry<'a>),
}

impl<'a> Session<'a> {
    /// A catalog's tool. One outside the caller's scope is not told apart from one that does not exist.
    fn operation(&self, name: &str) -> Option<Entry<'a>> {
        self.catalog.find(name).filter(|entry| self.caller.may_use(entry))
    }

    fn builtins(&self) -> impl Iterator<Item = &'static Builtin> {
        BUILTINS.iter().filter(|builtin| builtin.is_offered(self))
    }
}

pub fn find<'a>(session: &Session<'a>, name: &str) -> Option<Found<'a>> {
    let builtin = session.builtins().find(|builtin| builtin.definition.name == name);
    builtin.map(Found::Builtin).or_else(|| session.operation(name).map(Found::Operation))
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
    session.builtins().for_each(|builtin| add(builtin.definition.to_json().as_bytes()));
    if session.caller.has_every_tool() {
        add(session.catalog.listed());
    } else {
        let entries = session.catalog.entries().filter(|entry| entry.listed && session.caller.may_use(entry));
        entries.for_each(|entry| add(entry.definition));
    }
    out.push(b']');
}

impl Found<'_> {
    /// Writes the members of the result of `tools/call`. Results write straight into the first
    /// block's string, so a large reply is not copied again.
    pub fn call(self, session: &Session, arguments: Option<Json>, trace: &mut Trace, out: &mut Vec<u8>) {
        out.extend_from_slice(br#""content":[{"type":"text","text":""#);
        let start = out.len();
        let budget = session.settings.parse("MAX_RESULT_CHARS", "must be a whole number above 0");
        let budget = budget.map(|chars| chars.map_or(DEFAULT_BUDGET, NonZeroUsize::get));
        let mut call = Call { session, budget: *budget.as_ref().unwrap_or(&DEFAULT_BUDGET), trace, out };
        let outcome =
            budget.map_err(|bad| Failure::from(bad.report(session.host))).and_then(|_| call.run(self, arguments));
        match outcome {
            Ok(None) => call.out.extend_from_slice(br#""}]"#),
            Ok(Some(note)) => {
                let second = [r#""},{"type":"text","text":"#, &json::quote(&note.to_json()), "}]"];
                call.out.extend_from_slice(second.concat().as_bytes());
            }
            Err(failure) => {
                call.trace.failed = true;
                call.out.truncate(start);
                results::write_error(&failure, call.budget, call.out);
                call.out.extend_from_slice(br#""}],"isError":true"#);
            }
        }
    }
}

/// A tool error. The budget may cut `text`, but not `ending`.
pub struct Failure {
    pub text: String,
    pub ending: String,
}

impl From<&str> for Failure {
    fn from(message: &str) -> Self {
        Failure { text: format!("Error: {message}"), ending: String::new() }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        message.as_str().into()
    }
}

struct Call<'a> {
    session: &'a Session<'a>,
    budget: usize,
    trace: &'a mut Trace,
    out: &'a mut Vec<u8>,
}

impl Call<'_> {
    fn run(&mut self, tool: Found, arguments: Option<Json>) -> Result<Option<Note>, Failure> {
        let mut arguments = Arguments::read(arguments)?;
        let builtin = match tool {
            Found::Operation(entry) => return self.operation(&entry, arguments),
            Found::Builtin(builtin) => builtin,
        };
        let asked = arguments.to_json();
        match (builtin.run)(self.session, &mut arguments, self.trace)? {
            Answer::Forward(entry, arguments) => self.operation(&entry, arguments),
            Answer::Json(text) => {
                let cursor = Cursor::take(&mut arguments)?;
                let fields = results::take_fields(&mut arguments, cursor.as_ref())?;
                arguments.refuse_rest(&[])?;
                let mask = Mask::new(&self.session.catalog.results, Vec::new(), "");
                let (tool, query) = (Tool::default(), Query::default());
                let identity = &|| [builtin.definition.name, &asked].concat();
                let pager = Pager {
                    tool: &tool,
                    own: &query,
                    mask: &mask,
                    credential_key: None,
                    identity,
                    arguments: &String::new,
                };
                let reading = Reading { pager, mask: &mask, fields, budget: self.budget, indent: false };
                reading.write(cursor.as_ref(), &mut |_| Ok(Body::json(text.clone())), self.out)
            }
        }
    }

    fn operation(&mut self, entry: &Entry, arguments: Arguments) -> Result<Option<Note>, Failure> {
        let tool = entry.tool().ok_or("the catalog is damaged: pack it again")?;
        let mut given = arguments;
        let cursor = Cursor::take(&mut given)?;
        let fields = results::take_fields(&mut given, cursor.as_ref())?;
        let mut arguments = Arguments::read(cursor.as_ref().and_then(Cursor::arguments))?;
        arguments.replace(given);
        let target = Target::of(&tool, &arguments)?;

        let client = Client::new(self.session, &target)?;
        if let Some(name) = client.mask.hidden_filter(&target.query, &tool) {
            return Err(format!(
                "`{name}` is a hidden field, so it cannot be used to filter or order. Nothing was sent."
            )
            .into());
        }
        let pager = Pager {
            tool: &tool,
            own: &target.query,
            mask: &client.mask,
            credential_key: client.query_key.as_ref().map(|pair| &*pair.key),
            identity: &|| [tool.name, &target.identity()].join("\n"),
            arguments: &|| arguments.to_json(),
        };
        let indent = self.session.catalog.results.indent;
        let reading = Reading { pager, mask: &client.mask, fields, budget: self.budget, indent };
        let outcome = reading.write(cursor.as_ref(), &mut |query| client.get(query, self.trace), self.out);
        outcome.map_err(|failure| Failure { text: client.mask.scrub(&failure.text).into(), ..failure })
    }
}
