//! The list that one call asks for, and which queries may be sent for its pages.
//!
//! A page is the caller's own query plus some *steps*, such as `offset=50`. Steps come from a next
//! link, a guess or a cursor, and none is trusted: each must be a paging parameter, or one that the
//! caller could have sent anyway. So a cursor needs no signature, and the gateway no key.

use std::rc::Rc;

use porthole_catalog::{Paging, Shape, Tool};
use porthole_conventions::overrides::is_same_parameter;
use porthole_conventions::paging::{Parameter, is_list_name, is_paging_key, is_plural, is_vague};
use porthole_conventions::words::split;

use super::position::{Position, ordinal};
use crate::redact::{Mask, check_query};
use crate::request::{self, Pair, Query};

/// Keeps the work of comparing steps with a query small.
pub const MAX_STEPS: usize = 500;

/// One tool with one set of arguments.
pub struct List<'a> {
    /// The tool that was called.
    pub tool: Rc<Tool<'a>>,
    /// Its path, with the caller's arguments in it.
    pub path: String,
    /// Where the caller says that the rows are.
    pub rows: Option<String>,
    /// The caller's query, which starts with the tool's fixed pairs.
    pub own: Query,
    /// The optional arguments that were `""`, and so are not in the query.
    pub left_out: Vec<String>,
    /// What must not be shown, or be asked about.
    pub mask: Rc<Mask<'a>>,
    /// The query key of the upstream credential, which next links repeat.
    pub credential_key: Option<String>,
    /// A hash that is equal for two calls that ask the same.
    pub identity: u32,
}

impl<'a> List<'a> {
    /// What the catalog knows of how it continues.
    pub fn paging(&self) -> &Paging<'a> {
        &self.tool.paging
    }

    /// Whether the path ends in one thing's id.
    pub(super) fn ends_in_id(&self) -> bool {
        if self.tool.args.iter().any(|arg| arg.shape == Shape::Subpath) {
            return self.last_step().contains(|it: char| it.is_ascii_digit());
        }
        self.tool.path.trim_end_matches('/').ends_with('}')
    }

    /// Whether the tool's name or its path suggests a list.
    pub(super) fn is_for_many(&self) -> bool {
        is_list_name(self.tool.name) || (is_plural(self.last_step()) && !self.ends_in_id())
    }

    /// The end of the path, such as `orders`.
    pub(super) fn last_step(&self) -> &str {
        let path = self.path.trim_end_matches('/').trim_end_matches(".json");
        path.rsplit('/').next().unwrap_or_default()
    }

    /// Whether a step of the path has this name, as `issues/search` has `issues`, or the tool's
    /// name ends in it, as `list_issues` does.
    pub(super) fn names(&self, array: &str) -> bool {
        let is_it = |word: &str| word.eq_ignore_ascii_case(array);
        self.path.split(['/', '.']).any(is_it)
            || (split(self.tool.name).last().is_some_and(is_it) && is_list_name(self.tool.name))
    }

    /// Whether the tool takes a position or a size, or the caller has given one.
    pub(super) fn takes_page(&self) -> bool {
        let is_paging = |pair: &Pair| self.is_size(&pair.key) || self.is_control(&pair.key);
        self.paging().has_controls()
            || self.paging().size.is_some()
            || self.own.0.iter().any(is_paging)
    }

    /// The whole query of a page.
    pub(super) fn query(&self, terms: &Query, steps: &Query) -> Query {
        if terms.0.is_empty() && steps.0.is_empty() {
            return self.own.clone();
        }
        let fixed = Query::parse(self.tool.fixed_query);
        let is_replaced = |pair: &Pair| {
            let is_left_behind = !steps.0.is_empty() && ordinal(pair).is_some();
            terms.has(&pair.key) || steps.has(&pair.key) || is_left_behind
        };
        let own = self.own.0.iter();
        let own = own.filter(|pair| fixed.has(&pair.key) || !is_replaced(pair));
        let terms = terms.0.iter().filter(|pair| !steps.has(&pair.key));
        Query(own.chain(terms).chain(&steps.0).cloned().collect())
    }

    /// The whole query of the page at a position.
    pub(super) fn query_at(&self, position: &Position) -> Query {
        self.query(&position.terms, &position.steps)
    }

    /// Whether a query parameter may choose a page.
    pub(super) fn is_control(&self, key: &str) -> bool {
        self.paging().is_control(key) || is_named_control(key)
    }

    /// The pair by which the caller chose a page, if they did.
    pub fn chosen_page(&self) -> Option<&Pair> {
        let paging = self.paging();
        self.own.0.iter().find(|Pair { key, .. }| {
            let is_sure = paging
                .controls
                .iter()
                .any(|it| it.is_sure && it.key == *key);
            (is_sure || paging.param == Some(key) || is_named_control(key)) && !self.is_fixed(key)
        })
    }

    /// Whether the caller's query asks for the start of the list.
    pub(super) fn starts_at_the_top(&self) -> bool {
        let mut chosen = self.own.0.iter().filter(|pair| self.is_control(&pair.key));
        chosen.all(|pair| {
            let control = self.paging().controls.iter().find(|it| it.key == pair.key);
            let first = control.and_then(|control| control.first);
            ordinal(pair).is_some_and(|number| number <= first.unwrap_or(0))
        })
    }

    /// Whether a query parameter sets the most rows in a page.
    pub(super) fn is_size(&self, key: &str) -> bool {
        match &self.paging().size {
            Some(size) => size.key == key,
            None => Parameter::named(key) == Some(Parameter::Size) && !is_vague(key),
        }
    }

    /// The most rows that a page can have, by its query or else by the tool.
    pub(super) fn size_limit(&self, query: &Query) -> Option<u64> {
        let mut sizes = query.0.iter().filter(|pair| self.is_size(&pair.key));
        let asked = sizes.find_map(|pair| pair.text().parse().ok().filter(|size| *size > 0));
        let Some(size) = &self.paging().size else {
            return asked;
        };
        [asked.or(size.default), size.max]
            .into_iter()
            .flatten()
            .min()
    }

    /// Whether every call sends this key, whatever its arguments.
    pub(super) fn is_fixed(&self, key: &str) -> bool {
        let credential = self.credential_key.as_deref();
        credential.is_some_and(|own| is_same_parameter(own, key))
            || Query::parse(self.tool.fixed_query).sets(key)
    }

    /// Whether a step may be sent.
    pub(super) fn allows(&self, pair: &Pair) -> bool {
        let is_paging = is_paging_key(&pair.key) || pair.key == "token" || self.states(&pair.key);
        let holds_credential = [&*pair.key, &*pair.text()]
            .iter()
            .any(|text| self.mask.scrub(text) != *text);
        !holds_credential
            && !self.is_fixed(&pair.key)
            && request::accepts(&self.tool, pair).unwrap_or(is_paging)
            && (is_paging || !self.reveals(pair))
    }

    /// Whether these steps may be sent together.
    pub(super) fn allows_all(&self, steps: &Query) -> bool {
        steps.0.len() <= MAX_STEPS && steps.0.iter().all(|pair| self.allows(pair))
    }

    /// Whether the catalog knows this key as a position or a size.
    pub(super) fn states(&self, key: &str) -> bool {
        let size = self.paging().size.as_ref();
        self.paging().is_control(key) || size.is_some_and(|size| size.key == key)
    }

    /// Whether the guard on filters would refuse this pair from a caller.
    fn reveals(&self, pair: &Pair) -> bool {
        let query = self.query(&Query::default(), &Query(vec![pair.clone()]));
        check_query(&query, &self.tool, &self.mask).is_err()
    }
}

fn is_named_control(key: &str) -> bool {
    let meaning = Parameter::named(key);
    !matches!(meaning, None | Some(Parameter::Size | Parameter::Order)) && !is_vague(key)
}
