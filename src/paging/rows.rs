//! Decides what a reply is: rows, one record, an empty page or an error.

use porthole_conventions::paging::{Field, Total};

use super::body::Reader;
use super::claims::{Claims, Grounds};
use super::doubt::{WHOLE_REPLY, cut_list_within};
use super::holder::{self, FEWEST_IN_PAGE, Holder, MANY_ROWS, field, is_records, is_thing};
use super::list::List;
use super::position::Layout;
use super::rowless::{empty_envelope_within, is_empty_page, is_refusal};
use super::signs::has_own_flag;
use crate::json::{self, Json, Kind, Member, Outline};

/// What is known of the rows before the reply is seen.
pub struct Expected<'a> {
    /// What the call asks for.
    pub list: &'a List<'a>,
    /// Where the caller or the catalog says that they are.
    pub place: Option<&'a str>,
    /// Whether another page led to this one.
    pub is_later: bool,
    /// Whether an earlier page had any.
    pub had_rows: bool,
    /// The paths that the caller wants of each row.
    pub fields: &'a [String],
    /// Where the pages before had them.
    pub layout: Option<Layout>,
    /// What the headers say.
    pub headers: &'a Claims,
}

impl Expected<'_> {
    /// Whether an earlier page, the catalog or the tool's parameters show that a list may come.
    pub fn is_list(&self) -> bool {
        self.layout.is_some() || self.place.is_some() || self.list.paging().has_controls()
    }

    /// Whether the tool surely takes a position, and its path does not end in one thing's id.
    pub fn is_for_list(&self) -> bool {
        self.list.paging().controls.iter().any(|it| it.is_sure) && !self.list.ends_in_id()
    }

    /// Whether the body, with these claims, or else a header gives a total of no rows.
    pub fn counts_none(&self, claims: &Claims) -> bool {
        matches!(claims.total.or(self.headers.total), Some((_, 0)))
    }
}

/// What a reply turns out to be.
pub enum Found<'a> {
    /// The reply is one row.
    One,
    /// It is shown as one row, but may as well be meant as a list.
    Undecided,
    /// It is one row, which has only a part of this list.
    Around(Holder<'a>),
    /// It is an envelope that has left its empty list out.
    Nothing,
    /// It says that the request failed, although its status does not.
    Refusal,
    /// It has rows, here.
    Rows(Holder<'a>),
}

/// Where the rows are, and what the objects around them say.
pub fn find<'a>(reply: &Outline<'a>, expected: &Expected) -> (Found<'a>, Reader<'a>) {
    if reply.root.text() == "null" {
        return (Found::Nothing, Reader::default());
    }
    if expected.place == Some(WHOLE_REPLY) {
        let is_error = is_refusal(reply, None, &Claims::default());
        let found = if is_error { Found::Refusal } else { Found::One };
        return (found, Reader::default());
    }
    if let Some(pair) = read_pair(reply) {
        return pair;
    }
    let is_keyed = is_records(reply) && !names_member(expected.fields, reply.root);
    if reply.root.kind() == Kind::Array || is_keyed {
        return (Found::Rows(Holder::whole(reply)), Reader::default());
    }
    if reply.root.kind() != Kind::Object || reply.count > Outline::MAX_MEMBERS {
        return (Found::One, Reader::default());
    }
    if is_plain_record(reply, expected) {
        let found = cut_list_within(reply).map_or(Found::One, Found::Around);
        return (found, Reader::default());
    }
    find_in_object(reply, expected)
}

/// Whether a reply is a record that was asked for by its id, and has nothing of an envelope or of
/// a page. Most records are, and need no closer look.
fn is_plain_record(reply: &Outline, expected: &Expected) -> bool {
    let is_data = |member: &Member| {
        let may_be_page = member.value.kind() == Kind::Array && member.count >= FEWEST_IN_PAGE;
        !may_be_page
            && matches!(
                field(member),
                Field::Other | Field::Success | Field::Trimming
            )
    };
    let (list, headers) = (expected.list, expected.headers);
    let is_paged = list.takes_page() || headers.speak_of_next() || headers.total.is_some();
    list.ends_in_id()
        && !(expected.is_list() || is_paged || list.is_for_many())
        && is_thing(reply)
        && reply.members.iter().all(is_data)
}

/// Does as [`find`] for an object with fields, which may be an envelope or a record.
fn find_in_object<'a>(reply: &Outline<'a>, expected: &Expected) -> (Found<'a>, Reader<'a>) {
    let stated = expected.place.and_then(|path| holder::stated(reply, path));
    let is_stated = stated.is_some();
    // A catalog may state one place for all its tools, but a caller means this reply.
    let may_search = !is_stated && expected.list.rows.is_none();
    let mut best = if may_search {
        holder::likeliest(reply, expected)
    } else {
        stated
    };
    let mut reader = best.as_ref().map_or_else(|| read(reply), Holder::read);
    let left_over = best.take_if(|it| !is_stated && it.is_left_over(&reader.claims, expected));
    if let Some(holder) = &mut best {
        holder.amend(&mut reader.claims, expected.list);
        holder.is_guess |= !is_stated && holder.may_be_left_over(&reader.claims, expected);
    } else if left_over.is_some() {
        reader = read(reply);
    }
    let counts_none = expected.counts_none(&reader.claims);
    if is_refusal(reply, best.as_ref(), &reader.claims) {
        return (Found::Refusal, Reader::default());
    }
    let (found, reader) = match best {
        Some(holder) if is_stated || holder.is_page(&reader.claims, expected) => {
            return (Found::Rows(holder), reader);
        }
        Some(holder) if holder.is_cut_short(&reader.claims) => {
            (Found::Around(holder), Reader::default())
        }
        // Whatever it is, what stands around it says nothing of a list.
        Some(holder) => {
            reader.claims = Claims::default();
            reader.pointers.clear();
            (holder.without_paging(reply, expected), reader)
        }
        None if left_over.is_some() && reply.count > 1 => return (Found::Nothing, reader),
        None => without_rows(reply, reader, expected),
    };
    if let Found::One | Found::Undecided = found
        && let Some(holder) = cut_list_within(reply)
    {
        return (Found::Around(holder), reader);
    }
    let may_be_empty = counts_none && expected.list.is_for_many() && !is_thing(reply);
    match found {
        Found::One if may_be_empty => (Found::Undecided, reader),
        found => (found, reader),
    }
}

/// Reads a page that is an array of two things: its rows, and their count or details of paging.
fn read_pair<'a>(reply: &Outline<'a>) -> Option<(Found<'a>, Reader<'a>)> {
    if reply.count != 2 {
        return None;
    }
    let rows = reply.root.items().find(|it| it.kind() == Kind::Array)?;
    let other = reply.root.items().find(|it| it.kind() != Kind::Array)?;
    let holder = Holder {
        rows,
        count: rows.items().count(),
        ..Holder::whole(reply)
    };
    let mut reader = Reader::default();
    match other.kind() {
        Kind::Object => reader.read_around(&Outline::of(other.text()).ok()?, None),
        _ => reader.claims.total = Some((Total::Count, other.text().parse().ok()?)),
    }
    let is_page = reader.claims.total.is_some() || reader.claims.speak_of_next();
    (is_page && holder.holds_objects()).then_some((Found::Rows(holder), reader))
}

/// A reply with no array of rows is an empty page, or one row that may still lead to another.
fn without_rows<'a>(
    reply: &Outline<'a>,
    mut reader: Reader<'a>,
    expected: &Expected,
) -> (Found<'a>, Reader<'a>) {
    if is_empty_page(reply, &reader.claims, expected) {
        return (Found::Nothing, reader);
    }
    if let Some(inner) = empty_envelope_within(reply).filter(|_| expected.is_list()) {
        reader.read_around(&inner, None);
        return (Found::Nothing, reader);
    }
    if is_thing(reply) {
        return (Found::One, Reader::default());
    }
    // Only what no record has for a field of its own is believed.
    let mut tokens = std::mem::take(&mut reader.claims.tokens);
    tokens.retain(|it| it.grounds == Grounds::Next && Field::named(&it.field) != Field::Next);
    reader.claims = Claims {
        tokens,
        link: reader.claims.link.filter(|link| link.contains('?')),
        has_more: reader.claims.has_more.filter(|_| !has_own_flag(reply, "")),
        ..Claims::default()
    };
    if expected.is_for_list() && expected.list.is_for_many() {
        return (Found::Undecided, reader);
    }
    (Found::One, reader)
}

/// What a reply says of a list, where it has no array to say it of.
fn read<'a>(reply: &Outline<'a>) -> Reader<'a> {
    let mut reader = Reader::default();
    if !is_thing(reply) {
        reader.read_around(reply, None);
    }
    reader
}

impl<'a> Holder<'a> {
    /// An object with no id and no paging has rows if they are named as such, if `fields` asks for
    /// them, or if it is mostly one array of them. The last may be a record all the same.
    fn without_paging(mut self, reply: &Outline, expected: &Expected) -> Found<'a> {
        let list = expected.list;
        if self.is_as_before(expected) {
            return Found::Rows(self);
        }
        let is_for_many = list.is_for_many();
        if self.around.iter().any(is_thing) {
            // A name and one array, as in `{"name":"alpine","tags":[...]}`.
            let is_bare = is_for_many && reply.count == 2 && reply.at("name").is_some();
            return if is_bare {
                Found::Undecided
            } else {
                Found::One
            };
        }
        let (has_objects, is_named) = (self.holds_objects(), self.is_named_by(list));
        let is_basket = self.is_items() && reply.at("total").is_some();
        let is_most = self.is_most_of_reply();
        let is_sure = (is_named && (has_objects || is_for_many))
            || (self.is_near() && self.is_usual() && !is_basket && (has_objects || is_most))
            || self.is_bulk_of_list(expected);
        let may_be_rows = self.is_near() && (has_objects || self.is_usual());
        let has_rows = match expected.fields {
            [] => is_sure || (may_be_rows && is_most),
            fields => (is_sure || may_be_rows) && !self.is_passed_over(fields),
        };
        let is_unclear = if has_objects {
            is_for_many || is_most || (self.is_guess && self.is_among_arrays())
        } else {
            is_for_many && is_most
        };
        if has_rows {
            self.is_guess |= !is_sure && (self.count < MANY_ROWS || list.ends_in_id());
            self.is_guess |= !is_named && self.is_within_one_of_many(expected);
            Found::Rows(self)
        } else if is_unclear {
            Found::Undecided
        } else {
            Found::One
        }
    }
}

/// Whether one of `fields` starts with a member of this object.
pub fn names_member(fields: &[String], object: Json) -> bool {
    let paths = Vec::from_iter(fields.iter().map(String::as_str));
    let is_named = |(key, _): (Json, Json)| json::narrow(&paths, &key.to_text(), &mut Vec::new());
    !paths.is_empty() && object.members().any(is_named)
}
