//! Whether an array is a page of a list, or only a part of a record whose own `next` or `total` is
//! data.

use porthole_conventions::ids;
use porthole_conventions::paging::{Field, Total, is_list_name};

use super::claims::Claims;
use super::holder::{Holder, field, is_bundle, is_thing};
use super::rows::{Expected, names_member};
use crate::json::{Kind, Outline};

/// What speaks for an array being a page.
struct Signs {
    /// The reply says something of a next page.
    is_paged: bool,
    /// The tool takes a position or a size.
    takes_page: bool,
    /// The tool or its path has the array's name.
    is_named: bool,
    /// See [`Expected::is_for_list`].
    is_for_list: bool,
    total: Option<(Total, u64)>,
}

impl Holder<'_> {
    /// Whether what the reply and the tool say makes it a page.
    pub fn is_page(&self, claims: &Claims, expected: &Expected) -> bool {
        let signs = Signs {
            is_paged: claims.speak_of_next() || expected.headers.speak_of_next(),
            takes_page: expected.list.takes_page(),
            is_named: self.is_named_by(expected.list),
            is_for_list: expected.is_for_list(),
            total: claims.total.or(expected.headers.total),
        };
        let is_known = self.around.iter().any(is_bundle) || self.answers_a_query();
        if (expected.is_later && self.is_as_before(expected)) || is_known {
            true
        } else if self.around.iter().any(is_thing) {
            self.is_page_of_a_thing(&signs, claims, expected)
        } else {
            self.is_page_in_an_envelope(&signs, claims)
                && !self.is_part_of_a_record(&signs, claims, expected)
        }
    }

    /// A record with no id may have a `count`, a `last` or a `next` of its own. Those do not make a
    /// page of a few values that nothing else speaks for.
    fn is_part_of_a_record(&self, signs: &Signs, claims: &Claims, expected: &Expected) -> bool {
        let is_like_page = self.is_usual() || self.has_page_length() || self.has_ids();
        if is_like_page || signs.takes_page || signs.is_named || self.is_bulk_of_list(expected) {
            return false;
        }
        let is_counted = signs.total.is_some_and(|(rank, total)| {
            rank.is_sure() || total == self.count as u64 || self.named_count().is_some()
        });
        let is_paged = claims.surely_point_on()
            || claims.has_no_token
            || claims.have_position()
            || claims.pages.is_some()
            || (claims.has_more.is_some() && !self.is_beside_own_flag())
            || expected.headers.speak_of_next()
            || is_list_name(expected.list.tool.name);
        let has_other_data = !self.is_among_arrays();
        let counts_other = signs.total.is_some() && !self.holds_objects();
        !is_counted && !is_paged && (has_other_data || counts_other)
    }

    /// Whether its objects make up most of the reply, where the tool suggests a list.
    pub fn is_bulk_of_list(&self, expected: &Expected) -> bool {
        self.holds_objects() && self.is_most_of_reply() && expected.list.is_for_many()
    }

    /// Whether it takes over half of the reply's text.
    pub fn is_most_of_reply(&self) -> bool {
        let reply = self.around.first();
        reply.is_none_or(|reply| self.rows.text().len() > reply.root.text().len() / 2)
    }

    fn is_beside_own_flag(&self) -> bool {
        let mut around = self.around.iter();
        around.any(|object| has_own_flag(object, self.rows.text()))
    }

    /// Whether the record that it is in says outright that it has more rows than these.
    pub fn is_cut_short(&self, claims: &Claims) -> bool {
        let is_flagged = claims.has_more == Some(true) && !self.is_beside_own_flag();
        let has_token = claims.link.is_none() && claims.surely_point_on();
        (is_flagged || has_token) && self.path.len() == 1 && self.has_page_length()
    }

    /// Whether the reply says where it stands in its list, and how large or how many its pages are.
    fn is_placed(&self, claims: &Claims) -> bool {
        let is_sized = match claims.size {
            Some(size) => self.is_usual() || size == self.count as u64,
            None => self.is_usual() && claims.pages.is_some(),
        };
        is_sized && (claims.page.is_some() || claims.offset.is_some())
    }

    /// A sum of money stands beside what it sums, and not in `meta`.
    fn has_total_among_details(&self) -> bool {
        let mut members = self.around.iter().flat_map(|object| &object.members);
        self.holds_objects() && !members.any(|it| field(it) == Field::Total(Total::Bare))
    }

    /// In an object with no id or name, any one sign is enough.
    fn is_page_in_an_envelope(&self, signs: &Signs, claims: &Claims) -> bool {
        let is_counted = match signs.total {
            Some((Total::Bare, _)) => {
                claims.have_position()
                    || (self.is_usual() && !self.is_items())
                    || self.has_total_among_details()
            }
            total => total.is_some(),
        };
        let is_only_rows = self.is_near()
            && self.is_among_arrays()
            && (self.stands_out()
                || (self.count == 0 && self.neighbours().all(|it| it.count == 0)));
        let is_asked_for_by_page = (signs.takes_page && (self.holds_objects() || signs.is_named))
            || (signs.is_for_list && self.stands_out());
        signs.is_paged
            || is_counted
            || is_only_rows
            || self.is_placed(claims)
            || is_asked_for_by_page
    }

    /// An object with an id or a name is one row, unless much speaks against that.
    fn is_page_of_a_thing(&self, signs: &Signs, claims: &Claims, expected: &Expected) -> bool {
        let is_plain = self.is_near() && self.is_usual();
        if is_plain && signs.is_paged {
            return true;
        }
        let count = self.count as u64;
        let has_id = self
            .neighbours()
            .any(|it| ids::rank(&it.key.to_text()).is_some());
        let is_counted = match signs.total {
            Some((rank, total)) if rank.is_sure() && has_id => {
                total > count && (signs.takes_page || !self.is_items())
            }
            Some((rank, total)) if rank.is_sure() => total >= count,
            _ => false,
        };
        let goes_on = claims.point_on() || claims.has_more == Some(true);
        let is_numbered = claims.page.is_some() && claims.pages.is_some() && claims.size.is_some();
        let is_asked_for_by_page = (signs.takes_page && (is_plain || goes_on))
            || (is_numbered && self.holds_objects() && !expected.list.ends_in_id())
            || (signs.is_for_list && self.is_near() && self.holds_objects())
            || (signs.is_named && (signs.takes_page || signs.is_paged))
            || (!has_id && signs.is_named && !expected.list.ends_in_id())
            || expected.headers.surely_point_on();
        (is_counted || is_asked_for_by_page)
            && self.stands_out()
            && !self.is_passed_over(expected.fields)
    }

    /// Whether all the other data around it is arrays.
    pub fn is_among_arrays(&self) -> bool {
        self.neighbours().all(|it| it.value.kind() == Kind::Array)
    }

    /// Whether it has a name of rows, or no other array beside it.
    pub fn stands_out(&self) -> bool {
        self.is_usual() || !self.neighbours().any(|it| it.value.kind() == Kind::Array)
    }

    /// Whether it is named `items`, which says little: an invoice has `items` and a `total` too,
    /// and a basket has `total_items`.
    pub fn is_items(&self) -> bool {
        let last = self.path.last();
        last.is_some_and(|member| member.key.text() == r#""items""#)
    }

    /// Whether `fields` asks for parts of the reply itself, and for none of these rows.
    pub fn is_passed_over(&self, fields: &[String]) -> bool {
        let outermost = self.around.first();
        outermost.is_some_and(|reply| names_member(fields, reply.root))
    }
}

/// Whether an object's flag may speak of the object itself: a step or an episode may be the `last`,
/// and a text that is longer than `rows` may be what was `truncated`.
pub fn has_own_flag(object: &Outline, rows: &str) -> bool {
    let mut texts = (object.members.iter()).filter(|it| it.value.kind() == Kind::String);
    object.at("last").is_some()
        || (object.at("truncated").is_some() && texts.any(|it| it.value.text().len() > rows.len()))
}
