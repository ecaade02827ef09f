//! What the messages of one request share.

use std::cell::OnceCell;
use std::rc::Rc;
use std::time::Duration;

use porthole_catalog::{Catalog, Entry, hash};

use super::builtin::Builtin;
use crate::access::Caller;
use crate::failure::{Cause, Failure};
use crate::host::Host;
use crate::json::Json;
use crate::paging::{Allowance, List, Pace, ROWS_ARGUMENT, Scan};
use crate::redact;
use crate::request::{Arguments, Target};
use crate::settings::{BadSetting, Settings};
use crate::upstream::{Api, Client, Upstream};

/// The caller, the catalog and the API of one request, and the limits that its calls share.
pub struct Session<'a> {
    pub host: &'a dyn Host,
    pub settings: &'a Settings,
    pub catalog: &'a Catalog<'a>,
    pub upstream: &'a Upstream,
    /// The tools in Rust that the host adds.
    pub builtins: &'static [Builtin],
    pub caller: &'a Caller<'a>,
    /// When plain calls must be over. The first upstream request sets it for the whole batch.
    pub deadline: OnceCell<Duration>,
    /// The same for the reading of whole lists.
    pub allowance: OnceCell<Allowance>,
}

/// A call of a catalog's tool that has passed every check. Nothing has been sent for it.
pub struct Checked<'a> {
    pub list: List<'a>,
    pub client: Rc<Client<'a>>,
}

impl<'a> Session<'a> {
    /// A catalog's tool. One outside the caller's scope is not told apart from one that does not exist.
    pub fn operation(&self, name: &str) -> Option<Entry<'a>> {
        let entry = self.catalog.find(name);
        entry.filter(|entry| self.caller.may_use(entry))
    }

    /// Checks a call's arguments, and readies its way to the API.
    pub fn check(&self, entry: &Entry<'a>, arguments: &Arguments) -> Result<Checked<'a>, Failure> {
        let damaged = || Failure::new(Cause::Setting, "the catalog is damaged: pack it again.");
        let tool = Rc::new(entry.tool().ok_or_else(damaged)?);
        let is_declared = || tool.args.iter().any(|arg| arg.name == ROWS_ARGUMENT);
        let target_of =
            |it: &Arguments| Target::of(&tool, it, &|name| self.operation(name).is_some());
        let (rows, target) = if arguments.has(ROWS_ARGUMENT) && !is_declared() {
            let copy = arguments.to_json();
            let mut rest = Arguments::read(Some(Json::parse(&copy)?))?;
            (Some(rest.take_text(ROWS_ARGUMENT)?), target_of(&rest)?)
        } else {
            (None, target_of(arguments)?)
        };
        let client = Client::new(&self.api(), &target)?;
        redact::check_query(&target.query, &tool, &client.mask)
            .map_err(|refusal| Failure::from(refusal.to_string()))?;
        let asked = [
            tool.name,
            &target.identity(),
            rows.as_deref().unwrap_or_default(),
        ];
        let list = List {
            identity: hash(asked.join("\n").as_bytes()) as u32,
            path: target.path.as_str().into(),
            rows,
            own: target.query,
            tool: tool.clone(),
            left_out: target.left_out,
            mask: client.mask.clone(),
            credential_key: client.credential_key().map(String::from),
        };
        let client = Rc::new(client);
        Ok(Checked { list, client })
    }

    /// The limits on reading whole lists. Their time starts when they are first asked for.
    pub fn allowance(&self) -> Result<&Allowance, Failure> {
        if let Some(allowance) = self.allowance.get() {
            return Ok(allowance);
        }
        let read = Allowance::read(self.settings, self.host.clock());
        let allowance = read.map_err(|bad| self.bad_setting(&bad))?;
        Ok(self.allowance.get_or_init(|| allowance))
    }

    /// Tells the operator of a bad setting, and makes a tool error of it.
    pub fn bad_setting(&self, bad: &BadSetting) -> Failure {
        Failure::new(Cause::Setting, bad.report(self.host))
    }

    fn api(&self) -> Api<'a> {
        Api {
            host: self.host,
            settings: self.settings,
            catalog: self.catalog,
            upstream: self.upstream,
            own_token: self.caller.upstream_token.as_ref(),
        }
    }
}

impl<'a> Checked<'a> {
    /// A reader of all its rows.
    pub fn scan(self, allowance: &'a Allowance, pace: Pace) -> Scan<'a> {
        Scan::new(self.list, self.client, allowance, pace)
    }
}
