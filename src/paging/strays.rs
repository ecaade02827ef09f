//! Arrays that only look like rows: a page may leave its empty list out and keep another array,
//! and a record may be mostly one array.

use porthole_conventions::paging::{Field, is_id_of_one};

use super::claims::Claims;
use super::holder::{Holder, is_wrapping};
use super::rows::Expected;

impl Holder<'_> {
    /// Whether it is surely not the rows, so that the page has none.
    pub fn is_left_over(&self, claims: &Claims, expected: &Expected) -> bool {
        if self.is_usual() || self.is_as_before(expected) {
            return false;
        }
        let is_remark = || !self.holds_objects() || self.path.iter().any(is_wrapping);
        expected.layout.is_some_and(|layout| layout.is_settled)
            || (expected.had_rows && is_remark())
            || self.repeats_the_request()
            || (self.is_warnings(expected) && expected.counts_none(claims))
    }

    /// Whether the page may as well have none. Some APIs give 0 for a total that they did not count.
    pub fn may_be_left_over(&self, claims: &Claims, expected: &Expected) -> bool {
        let list = expected.list;
        // A usual name may be stated for all of a catalog's tools, but another is this tool's own.
        let is_misplaced = claims.total.is_none()
            && (expected.place).is_some_and(|place| Field::named(place) != Field::Rows);
        let is_suspect = self.count > 0 && (is_misplaced || expected.counts_none(claims));
        (is_suspect && !self.is_usual() && !self.is_named_by(list))
            || (self.is_warnings(expected) && (expected.is_list() || list.is_for_many()))
    }

    /// Whether it holds warnings that the tool does not seem to be for.
    fn is_warnings(&self, expected: &Expected) -> bool {
        matches!(&self.path[..], [only] if only.key.text() == r#""warnings""#)
            && !self.has_ids()
            && !self.is_named_by(expected.list)
    }

    /// Whether it stands beside the id of one of the things that the path lists.
    pub fn is_within_one_of_many(&self, expected: &Expected) -> bool {
        let many = expected.list.last_step();
        (self.neighbours()).any(|member| is_id_of_one(member.key.text(), many))
    }
}
