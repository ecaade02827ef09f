//! Searches a reply for the array, or the object of records, that is likeliest to hold its rows.

use porthole_catalog::hash;
use porthole_conventions::ids;
use porthole_conventions::paging::{Field, Total, counts};

use super::body::{Reader, is_relations};
use super::claims::Claims;
use super::list::List;
use super::position::Layout;
use super::rows::Expected;
use crate::json::{Json, Kind, Member, Outline};

/// As deep as `data.repository.issues.nodes`.
const MAX_DEPTH: usize = 4;
/// A reply with more arrays than this is searched no further.
const MAX_HOLDERS: usize = 32;
/// Pages are seldom shorter than this, and the arrays within a record seldom as long.
pub const MANY_ROWS: usize = 10;
/// No API's page is shorter than this, unless it is asked to be or is the last.
pub const FEWEST_IN_PAGE: usize = 5;

/// An array of rows, or an object of records, and the way to it.
#[derive(Clone)]
pub struct Holder<'a> {
    /// The array or object itself.
    pub rows: Json<'a>,
    /// How many rows it has.
    pub count: usize,
    /// The members that lead to it from the top of the reply.
    pub path: Vec<Member<'a>>,
    /// The objects that those are members of.
    pub around: Vec<Outline<'a>>,
    /// Whether another array, or the reply as one record, may as well be meant.
    pub is_guess: bool,
}

/// The rows where the catalog says that they are, if this reply has them there.
pub fn stated<'a>(reply: &Outline<'a>, path: &str) -> Option<Holder<'a>> {
    let path = reply.along(path)?;
    let (last, outer) = path.split_last()?;
    let around = outer.iter().filter_map(Member::outline);
    let is_keyed = || last.outline().is_some_and(|it| is_all_objects(&it));
    (last.value.kind() == Kind::Array || (last.value.kind() == Kind::Object && is_keyed())).then(
        || Holder {
            rows: last.value,
            count: last.count,
            around: [reply.clone()].into_iter().chain(around).collect(),
            path: path.clone(),
            is_guess: false,
        },
    )
}

/// What speaks for one of several arrays holding the rows. Each field outweighs those after it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likelihood {
    is_as_before: bool,
    is_usual: bool,
    has_own_paging: bool,
    is_near: bool,
    is_named_in_path: bool,
}

/// A reply's arrays. Those below the fields of a thing count only where it `searches_things`.
pub fn all<'a>(reply: &Outline<'a>, searches_things: bool) -> Vec<Holder<'a>> {
    let mut holders = Vec::new();
    Holder::whole(reply).search(reply, searches_things, &mut holders);
    holders
}

/// The likeliest of a reply's arrays.
pub fn likeliest<'a>(reply: &Outline<'a>, expected: &Expected) -> Option<Holder<'a>> {
    let mut holders = all(reply, expected.list.paging().has_controls());
    match holders.len() {
        0 => return oddly_named(reply),
        1 => return holders.pop(),
        _ => {}
    }
    let (mut best, mut equals) = (None, Vec::new());
    for holder in holders {
        let likelihood = Some(Likelihood {
            is_as_before: holder.is_as_before(expected),
            is_usual: holder.is_usual() && holder.is_near(),
            has_own_paging: holder.path.len() > 1 && holder.is_paged_itself(),
            is_near: holder.is_near(),
            is_named_in_path: holder.is_named_by(expected.list),
        });
        if likelihood > best {
            best = likelihood;
            equals.clear();
        }
        if likelihood == best {
            equals.push(holder);
        }
    }
    among_equals(equals)
}

/// The array that is as long as the reply says that its page is. Or else the largest, as a guess.
fn among_equals(mut holders: Vec<Holder>) -> Option<Holder> {
    if holders.len() > 1 {
        let claims = holders[0].read().claims;
        let total = claims.total.map(|(_, total)| total);
        let length = total.into_iter().chain(claims.size).min();
        let fits = |holder: &Holder| Some(holder.count as u64) == length;
        if holders.iter().any(fits) {
            holders.retain(fits);
        }
    }
    let largest = (0..holders.len()).max_by_key(|index| holders[*index].rows.text().len())?;
    let mut best = holders.swap_remove(largest);
    let is_rival = |it: &Holder| it.count > 0 && (it.holds_objects() || !best.holds_objects());
    best.is_guess = holders.iter().any(is_rival);
    Some(best)
}

/// An array of objects under a name that envelopes use, where a reply has no other: a list of
/// `links` or `warnings`.
fn oddly_named<'a>(reply: &Outline<'a>) -> Option<Holder<'a>> {
    let member = reply.members.iter().find(|member| {
        let first = member.value.items().next();
        first.is_some_and(|row| {
            row.kind() == Kind::Object && row.pick(["rel", "relation"]) == [None; 2]
        })
    })?;
    Some(Holder::whole(reply).within(reply, member))
}

impl<'a> Holder<'a> {
    /// The reply itself, as a holder.
    pub fn whole(reply: &Outline<'a>) -> Self {
        Holder {
            rows: reply.root,
            count: reply.count,
            path: Vec::new(),
            around: Vec::new(),
            is_guess: false,
        }
    }

    /// The holder that is a member of this one, whose outline is `object`.
    fn within(&self, object: &Outline<'a>, member: &Member<'a>) -> Self {
        Holder {
            rows: member.value,
            count: member.count,
            path: [&self.path[..], &[*member]].concat(),
            around: [&self.around[..], std::slice::from_ref(object)].concat(),
            is_guess: false,
        }
    }

    /// The keys that lead to it.
    pub fn keys(&self) -> Vec<Json<'a>> {
        self.path.iter().map(|member| member.key).collect()
    }

    /// Those keys as a dotted path.
    pub fn place(&self) -> String {
        Vec::from_iter(self.path.iter().map(|it| it.key.to_text().into_owned())).join(".")
    }

    /// What later pages are held against.
    pub fn layout(&self, list: &List) -> Layout {
        Layout {
            holder: self.hash(),
            is_settled: self.is_usual()
                || self.is_named_by(list)
                || list
                    .paging()
                    .rows
                    .is_some_and(|place| place == self.place())
                || (self.count > 0 && !self.stands_out() && !self.is_guess),
            beside: self.around.first().and_then(plain_names),
        }
    }

    /// Whether the earlier pages had their rows in the same place.
    pub fn is_as_before(&self, expected: &Expected) -> bool {
        expected.layout.is_some_and(|it| it.holder == self.hash())
    }

    fn hash(&self) -> u8 {
        let keys = String::from_iter(self.path.iter().map(|member| member.key.text()));
        hash(keys.as_bytes()) as u8
    }

    /// Adds the holders within this one, whose outline is `object`.
    fn search(&self, object: &Outline<'a>, searches_things: bool, found: &mut Vec<Holder<'a>>) {
        let may_descend = self.path.len() + 1 < MAX_DEPTH && (searches_things || !is_thing(object));
        for member in object.members.iter().filter(|it| !is_wrapping(it)) {
            let inner = || self.within(object, member);
            match member.value.kind() {
                _ if found.len() == MAX_HOLDERS => return,
                Kind::Array => found.push(inner()),
                Kind::Object if may_descend => match member.outline() {
                    Some(outline) if is_records(&outline) || is_named_records(member, &outline) => {
                        found.push(inner())
                    }
                    Some(outline) if outline.count <= Outline::MAX_MEMBERS => {
                        inner().search(&outline, searches_things, found);
                    }
                    _ => {}
                },
                _ => {}
            }
        }
    }

    /// What the objects around it say, the innermost first.
    pub fn read(&self) -> Reader<'a> {
        let mut reader = Reader::default();
        for (object, member) in self.around.iter().zip(&self.path).rev() {
            reader.read_around(object, Some(member.value));
        }
        if let Some(count) = self.named_count() {
            reader
                .claims
                .note("", Field::Total(Total::Count), count.text());
        }
        reader.claims.pass_over_count_of(self.count);
        if self.is_not_done() {
            reader.claims.has_more = Some(true);
        }
        reader
    }

    /// The number beside it that is named for it, as `total_users` is for `users`.
    pub fn named_count(&self) -> Option<Json<'a>> {
        let (own, object) = self.path.last().zip(self.around.last())?;
        let mut numbers = object
            .members
            .iter()
            .filter(|it| it.value.kind() == Kind::Number);
        let count = numbers.find(|it| counts(it.key.text(), own.key.text()))?;
        Some(count.value)
    }

    /// A task has `done` too, so it counts only beside what is plainly a page, and only if false.
    fn is_not_done(&self) -> bool {
        let says_so = |it: &Member| it.value.text() == "false" && it.key.text() == r#""done""#;
        self.neighbours().any(says_so)
            && !self.around.iter().any(is_thing)
            && (self.has_page_length() || (self.is_usual() && self.neighbours().count() == 1))
    }

    /// Whether an API might send as many rows as it has in each page, unasked.
    pub fn has_page_length(&self) -> bool {
        self.count == FEWEST_IN_PAGE || self.count >= MANY_ROWS
    }

    /// Whether its first row has an id.
    pub fn has_ids(&self) -> bool {
        let mut members = self.rows.items().take(1).flat_map(Json::members);
        members.any(|(key, _)| ids::rank(&key.to_text()).is_some())
    }

    /// What the object that it is a member of says.
    pub fn own_claims(&self) -> Claims {
        let mut reader = Reader::default();
        if let Some(object) = self.around.last() {
            reader.read_around(object, Some(self.rows));
        }
        reader.claims
    }

    fn is_paged_itself(&self) -> bool {
        let claims = self.own_claims();
        claims.speak_of_next() || claims.have_position()
    }

    /// Whether it has a name that APIs give to rows.
    pub fn is_usual(&self) -> bool {
        self.path.last().is_some_and(|it| field(it) == Field::Rows) || self.is_geojson()
    }

    /// Elsewhere, `features` are a product's and no rows.
    fn is_geojson(&self) -> bool {
        let is_feature = |row: Json| row.pick(["geometry", "attributes"]) != [None; 2];
        let last = self.path.last();
        last.is_some_and(|it| it.key.text() == r#""features""#)
            && self.rows.items().take(1).all(is_feature)
    }

    /// Whether the tool or its path has its name.
    pub fn is_named_by(&self, list: &List) -> bool {
        self.path
            .last()
            .is_some_and(|it| list.names(&it.key.to_text()))
    }

    /// Whether only such names lead to it.
    pub fn is_near(&self) -> bool {
        let mut outer = self.path.iter().rev().skip(1);
        outer.all(|member| field(member) == Field::Rows)
    }

    /// The other members of the objects around it, but for those that envelopes have.
    pub fn neighbours(&self) -> impl Iterator<Item = &Member<'a>> {
        let levels = self.around.iter().zip(&self.path);
        levels.flat_map(|(object, way)| {
            let is_other = |it: &&Member| it.key != way.key && !is_wrapping(it);
            object.members.iter().filter(is_other)
        })
    }

    /// Whether its rows are objects, or it has none.
    pub fn holds_objects(&self) -> bool {
        let inside = self.rows.text()[1..].trim_ascii_start();
        self.rows.kind() == Kind::Object || inside.starts_with(['{', ']'])
    }
}

/// What a member is for, by its name.
pub fn field(member: &Member) -> Field {
    Field::named(member.key.text())
}

/// Whether a member belongs to an envelope. An array of `pages` or `errors` may be the rows,
/// although a number or an object so named is not. A `message` that is an object may hold them.
pub fn is_wrapping(member: &Member) -> bool {
    match (field(member), member.value.kind()) {
        (Field::Pages | Field::Error | Field::Token | Field::Page, Kind::Array) => {
            member.count == 0
        }
        (Field::Other, Kind::Array) => is_relations(member),
        (Field::Trimming, Kind::Object) if member.key.text() == r#""message""# => false,
        (field, _) => field.is_wrapping(),
    }
}

/// A hash of the names of an object's data, but for its arrays and objects, if it has any.
pub fn plain_names(object: &Outline) -> Option<u16> {
    let is_plain =
        |it: &&Member| !it.value.text().starts_with(['[', '{']) && field(it) == Field::Other;
    let hashes = object
        .members
        .iter()
        .filter(is_plain)
        .map(|it| hash(it.key.text().as_bytes()) as u16);
    hashes.reduce(u16::wrapping_add)
}

/// Whether an object has an id or a name of its own, which envelopes seldom have.
pub fn is_thing(object: &Outline) -> bool {
    let mut names = object.members.iter().map(|member| member.key.to_text());
    names.any(|name| ids::names_a_thing(&name)) && !is_bundle(object)
}

/// Whether an object is FHIR's envelope, which has an id.
pub fn is_bundle(object: &Outline) -> bool {
    let mut members = object.members.iter();
    members.any(|it| it.key.text() == r#""resourceType""# && it.value.text() == r#""Bundle""#)
}

fn is_all_objects(object: &Outline) -> bool {
    let mut values = object.members.iter().map(|member| member.value);
    values.all(|value| value.kind() == Kind::Object)
}

/// Under a name for rows, keys such as `SKU-7` are enough to show records.
fn is_named_records(member: &Member, object: &Outline) -> bool {
    let has_digit = |record: &Member| record.key.text().bytes().any(|it| it.is_ascii_digit());
    field(member) == Field::Rows
        && object.count > 0
        && is_all_objects(object)
        && object.members.iter().all(has_digit)
}

/// Whether an object holds records under their ids.
pub fn is_records(object: &Outline) -> bool {
    /// No word that names a field is this long and has a digit in it.
    const LONG_ID_BYTES: usize = 16;
    let is_id = |member: &Member| {
        let key = member.key.to_text();
        let digits = key.bytes().filter(u8::is_ascii_digit).count();
        let is_own_id = || member.value.get("id") == Some(member.key);
        digits > 0 && (digits == key.len() || key.len() >= LONG_ID_BYTES || is_own_id())
    };
    !object.members.is_empty()
        && is_all_objects(object)
        && (object.count > Outline::MAX_MEMBERS || object.members.iter().all(is_id))
}
