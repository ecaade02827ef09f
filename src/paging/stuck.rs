//! What a caller is told where no query reaches the rest of a list.

use std::fmt;

use porthole_catalog::{Place, Shape};
use porthole_conventions::paging::{Parameter, is_vague};

use super::list::List;
use crate::excerpt::clip;

/// Advice names no more of a tool's filters than this.
const MAX_ADVISED_FILTERS: usize = 8;

/// Rows remain, or may, and no query is known to reach them.
#[derive(Clone)]
pub struct Stuck {
    /// False where rows only may remain.
    pub is_certain: bool,
    /// The reason, as the end of a sentence.
    pub why: String,
    /// What the caller could try instead.
    pub advice: String,
}

impl fmt::Display for Stuck {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.why, self.advice)
    }
}

impl List<'_> {
    /// A key from a reply, fit to be quoted.
    pub(super) fn quotable(&self, key: &str) -> String {
        clip(&self.mask.scrub(key))
    }

    /// Adds to a reason the arguments that the caller could try.
    pub(super) fn stuck(&self, is_certain: bool, why: impl Into<String>) -> Stuck {
        let position = self.paging().controls.first();
        Stuck {
            is_certain,
            why: why.into(),
            advice: self.advice(position.map(|it| &*it.key)),
        }
    }

    /// Names the size of a page, this parameter for a position, and the filters.
    pub(super) fn advice(&self, position: Option<&str>) -> String {
        let size = self.paging().size.iter().map(|size| &*size.key);
        match quoted(size.chain(position).map(|key| self.argument_for(key))).as_str() {
            "" => self.narrowing(),
            to_try => format!(" Try {to_try}.{}", self.narrowing()),
        }
    }

    /// A sentence that names the arguments by which fewer rows can be asked for, if there are any.
    pub fn narrowing(&self) -> String {
        let is_filter = |key| Parameter::named(key).is_none_or(|_| is_vague(key));
        let filters = self.tool.args.iter().filter(|arg| {
            let is_query = arg.place == Place::Query || arg.shape == Shape::Subpath;
            is_query && is_filter(arg.wire) && !self.states(arg.wire)
        });
        match quoted(filters.take(MAX_ADVISED_FILTERS).map(|arg| arg.name)).as_str() {
            "" => String::new(),
            names => format!(" Ask for fewer rows with {names}."),
        }
    }

    /// The name by which a caller sets a query parameter.
    fn argument_for<'k>(&'k self, key: &'k str) -> &'k str {
        let arg = self.tool.args.iter().find(|arg| arg.wire == key);
        arg.map_or(key, |arg| arg.name)
    }
}

fn quoted<'n>(names: impl Iterator<Item = &'n str>) -> String {
    Vec::from_iter(names.map(|name| format!("`{name}`"))).join(" or ")
}
