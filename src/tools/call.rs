//! One tool call, from its arguments to its result.

use std::num::NonZeroUsize;
use std::rc::Rc;

use porthole_catalog::{Entry, hash};

use super::builtin::{Answer, Builtin};
use super::session::Checked;
use super::{Found, Session};
use crate::audit::Trace;
use crate::failure::Failure;
use crate::json::{self, Json};
use crate::paging::{Cursor, Direct, Fixed, List, Pace, Pages, Scan};
use crate::redact::Mask;
use crate::render::{self, Format, Note};
use crate::request::{Arguments, Query};
use crate::settings::{BadSetting, Settings};
use crate::upstream::Client;

/// Rows full of ids take a token for every two characters, and some clients take 25,000 tokens.
const DEFAULT_BUDGET: usize = 40_000;

/// A tool call under way.
pub struct Call<'a> {
    pub(crate) session: &'a Session<'a>,
    pub(crate) trace: &'a mut Trace,
    /// The most characters in the result.
    pub(crate) budget: usize,
}

/// The operator's limit on the characters in one result.
pub fn budget(settings: &Settings) -> Result<usize, BadSetting> {
    let budget = settings.parse("MAX_RESULT_CHARS", "must be a whole number above 0")?;
    Ok(budget.map_or(DEFAULT_BUDGET, NonZeroUsize::get))
}

/// Writes the members of the result of `tools/call`. Results write straight into the first
/// block's string, so a large reply is not copied again.
pub fn call(
    tool: Found,
    arguments: Option<Json>,
    session: &Session,
    trace: &mut Trace,
    out: &mut Vec<u8>,
) {
    out.extend_from_slice(br#""content":[{"type":"text","text":""#);
    let start = out.len();
    let mut call = Call {
        session,
        trace,
        budget: DEFAULT_BUDGET,
    };
    match call.run(tool, arguments, out) {
        Ok(note) if note.is_needed() => {
            out.extend_from_slice(br#""},{"type":"text","text":"#);
            out.extend_from_slice(json::quote(&note.to_json()).as_bytes());
            out.extend_from_slice(b"}]");
        }
        Ok(_) => out.extend_from_slice(br#""}]"#),
        Err(failure) => {
            call.trace.failed = true;
            out.truncate(start);
            render::write_error(&failure, call.budget, out);
            out.extend_from_slice(br#""}],"isError":true"#);
        }
    }
}

impl<'a> Call<'a> {
    fn run(
        &mut self,
        tool: Found<'a>,
        arguments: Option<Json<'a>>,
        out: &mut Vec<u8>,
    ) -> Result<Note, Failure> {
        let session = self.session;
        self.budget = budget(session.settings).map_err(|bad| session.bad_setting(&bad))?;
        let arguments = Arguments::read(arguments)?;
        match tool {
            Found::Operation(entry) => self.operation(&entry, arguments, out),
            Found::Builtin(builtin) => self.builtin(builtin, arguments, out),
            Found::Sql => {
                json::write_quoted(&super::sql::run(self, arguments)?, out);
                Ok(Note::default())
            }
        }
    }

    fn operation(
        &mut self,
        entry: &Entry<'a>,
        mut given: Arguments,
        out: &mut Vec<u8>,
    ) -> Result<Note, Failure> {
        let cursor = Cursor::take(&mut given)?;
        let fields = render::take_fields(&mut given, cursor.as_ref())?;
        let mut arguments = Arguments::read(cursor.as_ref().and_then(Cursor::arguments))?;
        arguments.replace(given);
        let Checked { list, client } = self.session.check(entry, &arguments)?;
        // A cursor has little room, and needs none of these.
        arguments.take_all(&Vec::from_iter(list.left_out.iter().map(String::as_str)));
        let source = Direct {
            client: client.clone(),
            deadline: &self.session.deadline,
        };
        let pages = Pages::new(list, fields, Rc::new(source));
        let format = Format {
            budget: self.budget,
            indent: self.session.catalog.results.indent,
        };
        let outcome = format.write(&pages, cursor.as_ref(), &|| arguments.to_json(), out);
        self.record(&client, outcome.is_ok());
        outcome
    }

    #[inline(never)]
    fn builtin(
        &mut self,
        builtin: &Builtin,
        mut arguments: Arguments<'a>,
        out: &mut Vec<u8>,
    ) -> Result<Note, Failure> {
        let asked = [builtin.definition.name, &arguments.to_json()].concat();
        let text = match (builtin.run)(self, &mut arguments)? {
            Answer::Forward(entry, arguments) => return self.operation(&entry, arguments, out),
            Answer::Json(text) => text,
        };
        let cursor = Cursor::take(&mut arguments)?;
        let fields = render::take_fields(&mut arguments, cursor.as_ref())?;
        arguments.refuse_rest(builtin.definition.required)?;
        let list = List {
            tool: Rc::default(),
            path: String::new(),
            rows: None,
            own: Query::default(),
            mask: Rc::new(Mask::new(&self.session.catalog.results, Vec::new(), "")),
            left_out: Vec::new(),
            credential_key: None,
            identity: hash(asked.as_bytes()) as u32,
        };
        let pages = Pages::new(list, fields, Rc::new(Fixed(text)));
        let format = Format {
            budget: self.budget,
            indent: false,
        };
        format.write(&pages, cursor.as_ref(), &String::new, out)
    }

    /// For tools written in Rust: the masked JSON that one of the catalog's tools gives, however
    /// long. A list has the rows of all its pages in the envelope of its first, and one that cannot
    /// be read whole is an error.
    pub fn read(&mut self, name: &str, arguments: &str) -> Result<String, Failure> {
        let session = self.session;
        let entry = session.operation(name);
        let entry = entry.ok_or("this tool needs another that you cannot use.")?;
        let checked = session.check(&entry, &Arguments::read(Some(Json::parse(arguments)?))?)?;
        let client = checked.client.clone();
        let outcome = join_pages(checked.scan(session.allowance()?, Pace::Eager));
        self.record(&client, outcome.is_ok());
        outcome
    }

    fn record(&mut self, client: &Client, has_succeeded: bool) {
        let contact = client.contact();
        self.trace.path.clone_from(&contact.path);
        self.trace.upstream_status = if has_succeeded {
            contact.last_success
        } else {
            contact.last_status
        };
    }
}

/// All rows of a scan, in the first envelope that has any.
fn join_pages(mut scan: Scan) -> Result<String, Failure> {
    // The envelope keeps the other arrays, so it does not matter which is taken for the rows.
    scan.may_guess_rows = true;
    let (mut around, mut alone, mut rows) = (None, None, Vec::new());
    while scan.advance()? {
        let Some(page) = scan.page() else { break };
        match page.envelope(true, usize::MAX) {
            Some(envelope) => around = around.or_else(|| envelope.halves()),
            None if scan.pages() == 1 => alone = page.reply().map(|reply| reply.masked(None)),
            None => {}
        }
        rows.extend(scan.new_rows().map(|row| {
            let key = row.masked_key().map(|key| key + ":");
            key.unwrap_or_default() + &row.masked(None)
        }));
    }
    Ok(match (around, alone) {
        (Some((head, tail)), _) => [head, rows.join(","), tail].concat(),
        (None, Some(reply)) if rows.len() <= 1 => reply,
        (None, _) => format!("[{}]", rows.join(",")),
    })
}
