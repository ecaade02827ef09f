//! Replies that come with a status of success and have no rows: empty pages, and errors.

use porthole_conventions::paging::Field;

use super::claims::Claims;
use super::holder::{self, Holder, field, is_bundle, is_thing, is_wrapping};
use super::rows::{Expected, names_member};
use super::vendors::is_empty_query_response;
use crate::json::{Kind, Member, Outline};

/// An envelope with no rows in it is shorter than this, and most records need no second look.
const MAX_EMPTY_BYTES: usize = 1024;

/// Whether a reply with no array is an envelope that has left its empty list out.
pub fn is_empty_page(reply: &Outline, claims: &Claims, expected: &Expected) -> bool {
    let is_empty = if expected.is_list() {
        lacks_expected_rows(reply, claims, expected)
    } else {
        let counts_none = expected.counts_none(claims) && expected.list.is_for_many();
        (reply.members.iter().any(is_null_rows) || claims.speak_of_next() || counts_none)
            && (reply.members.iter()).all(|it| is_wrapping(it) || it.value.kind() == Kind::Null)
    };
    let is_known = is_bundle(reply) || is_empty_query_response(reply);
    (reply.count == 0 || is_empty || is_known) && !names_member(expected.fields, reply.root)
}

/// The same where a list is expected. A `message` alone may as well be an error.
fn lacks_expected_rows(reply: &Outline, claims: &Claims, expected: &Expected) -> bool {
    let members = &reply.members;
    let counts_none = claims.total.is_some_and(|(_, total)| total == 0);
    let goes_on = expected.layout.is_some() && claims.point_on();
    let beside = expected.layout.and_then(|layout| layout.beside);
    let is_as_before = beside.is_some()
        && beside == holder::plain_names(reply)
        && members.iter().all(|it| it.count == 0 || is_wrapping(it));
    let is_sign = members.iter().any(is_null_rows) || counts_none || goes_on || is_as_before;
    let is_message = reply.count == 1 && reply.at("message").is_some();
    (is_sign && !is_thing(reply)) || (has_no_data(reply) && !is_message)
}

fn is_null_rows(member: &Member) -> bool {
    field(member) == Field::Rows && member.value.kind() == Kind::Null
}

fn is_blank(member: &Member) -> bool {
    matches!(member.value.text(), "null" | "false" | "0" | r#""""# | "{}")
}

fn has_no_data(object: &Outline) -> bool {
    (object.members.iter()).all(|it| is_wrapping(it) || is_blank(it))
}

/// The inner envelope of a reply, if it has no rows: `{"code":0,"data":{"list":null,"total":25}}`.
pub fn empty_envelope_within<'a>(reply: &Outline<'a>) -> Option<Outline<'a>> {
    let mut data = reply.members.iter().filter(|it| !is_wrapping(it));
    let only = data.next().filter(|_| data.next().is_none())?;
    let is_small = only.value.kind() == Kind::Object && only.value.text().len() < MAX_EMPTY_BYTES;
    let inner = (is_small && field(only) == Field::Rows).then(|| only.outline())??;
    let lacks_rows = inner.members.iter().any(is_null_rows) || inner.members.iter().all(is_blank);
    let is_error = is_refusal(&inner, None, &Claims::default());
    (lacks_rows && has_no_data(&inner) && !is_error).then_some(inner)
}

/// Whether a reply is an error that came with a status of success.
pub fn is_refusal(reply: &Outline, rows: Option<&Holder>, claims: &Claims) -> bool {
    let is_of_errors = |rows: &Holder| rows.path.iter().any(|it| field(it) == Field::Error);
    let has_rows = rows.is_some_and(|rows| {
        let is_listed = claims.total.is_some() || claims.speak_of_next();
        rows.count > 0 && (is_listed || !is_of_errors(rows))
    });
    let says_so = |member: &Member| match (field(member), member.value.kind()) {
        (Field::Success, _) => matches!(member.value.text(), "false" | r#""error""# | r#""fail""#),
        (Field::Error, Kind::Array | Kind::Object) => member.count > 0,
        (Field::Error, Kind::String) => member.value.text().len() > 2,
        (Field::Error, _) => member.value.text() == "true",
        _ => false,
    };
    !has_rows && (reply.members.iter().any(says_so) || has_error_code(reply)) && !is_thing(reply)
}

/// Whether a reply has the status of an error in its body, and no data: `{"code":429,"msg":"..."}`.
fn has_error_code(reply: &Outline) -> bool {
    let is_of_error = |member: &Member| {
        matches!(member.key.text(), r#""code""# | r#""status""#)
            && matches!(member.value.text().as_bytes(), [b'4' | b'5', _, _])
    };
    reply.members.iter().any(is_of_error) && has_no_data(reply)
}
