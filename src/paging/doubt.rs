//! Replies that are not plainly one list or one record, and how a caller says which is meant.

use super::holder::{self, Holder};
use super::list::List;
use super::page::Page;
use super::stuck::Stuck;
use crate::failure::{Cause, Failure};
use crate::json::{Kind, Member, Outline};
use crate::redact::Guarded;

/// The argument that any tool takes for the dotted path of its rows.
pub const ROWS_ARGUMENT: &str = "_rows";
/// The path that makes the reply itself the one row.
pub const WHOLE_REPLY: &str = ".";
/// An error offers no more arrays than this.
const MAX_OFFERED: usize = 8;

/// A list inside a record that has paging of its own, by which more rows remain.
pub fn cut_list_within<'a>(reply: &Outline<'a>) -> Option<Holder<'a>> {
    let may_hold = |it: &Member| it.value.kind() == Kind::Object && it.value.text().contains('[');
    if !reply.members.iter().any(may_hold) {
        return None;
    }
    holder::all(reply, true).into_iter().find(|holder| {
        let is_wrapped = holder.around[1..]
            .last()
            .is_some_and(|it| !holder::is_thing(it));
        if !is_wrapped || holder.count == 0 || !holder.holds_objects() {
            return false;
        }
        let claims = holder.own_claims();
        let is_short = claims.total.is_some_and(|(rank, total)| {
            total > holder.count as u64 && (rank.is_sure() || claims.have_position())
        });
        is_short || claims.has_more.unwrap_or(claims.surely_point_on())
    })
}

impl Page<'_> {
    fn masked_reply(&self) -> String {
        self.reply().map(|it| it.masked(None)).unwrap_or_default()
    }

    /// Fails unless its rows are those that the masked reply has where the caller says, so that no
    /// choice of theirs can take a value away from what hides it.
    pub(super) fn check_named_rows(&self, list: &List) -> Result<(), Failure> {
        let place = list.rows.as_deref().filter(|it| *it != WHOLE_REPLY);
        let Some(place) = place.filter(|_| self.has_rows() || self.is_one_row()) else {
            return Ok(());
        };
        let masked = self.masked_reply();
        if let Some(named) = Outline::of(&masked).ok().and_then(|reply| reply.at(place)) {
            let mut shown = named
                .items()
                .chain(named.members().map(|(_, record)| record));
            let is_shown =
                |row: Guarded| shown.next().is_some_and(|it| it.text() == row.masked(None));
            if self.has_rows() && self.rows().all(is_shown) {
                return Ok(());
            }
        }
        Err(self.which_rows(list, "the reply has no array where `_rows` says"))
    }

    /// The error for where its rows cannot be told, with the arguments that would tell them.
    pub(super) fn which_rows(&self, list: &List, why: &str) -> Failure {
        let masked = self.masked_reply();
        let holders = Outline::of(&masked).map(|it| holder::all(&it, true));
        let mut message = format!("{why}. Add the argument ");
        for holder in holders.iter().flatten().take(MAX_OFFERED) {
            let (place, count) = (list.quotable(&holder.place()), holder.count);
            message += &format!(r#""_rows": "{place}" for that array ({count} here), or "#);
        }
        let tool = list.tool.name;
        message += &format!(
            r#""_rows": "." for the reply as one row. In SQL, read t with tables = {{"t": {{"name": "{tool}", "arguments": {{"_rows": ...}}}}}}."#
        );
        Failure::new(Cause::Incomplete, message)
    }

    /// What to say of a record that has only a part of a list.
    pub(super) fn cut_list(&self, list: &List) -> Option<Stuck> {
        let place = list.quotable(self.cut_place.as_ref()?);
        Some(Stuck {
            is_certain: true,
            why: format!("this record has only a part of its `{place}`"),
            advice: " Another tool may list them.".into(),
        })
    }
}
