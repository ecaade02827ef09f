//! What a reply's body says of the rest of its list, in the objects around its rows.

use porthole_conventions::ids;
use porthole_conventions::paging::{Field, Parameter, Total};

use super::claims::Claims;
use crate::json::{Json, Kind, Member, Outline};

/// As deep as `meta.pagination.links.next.href`.
const MAX_DEPTH: usize = 5;
/// A larger object beside the rows is data, and is not searched for details of paging.
const MAX_DETAILS_BYTES: usize = 16 << 10;

/// How surely an object is about the list.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Nearness {
    /// It holds the rows, or is named for paging.
    Near,
    /// It only stands beside them, so its `total` or `next` may be anything.
    Far,
}

/// Collects the claims in a reply's body.
#[derive(Default)]
pub struct Reader<'a> {
    /// What has been read so far.
    pub claims: Claims,
    /// The values that lead to the next page. After a cut they would skip rows.
    pub pointers: Vec<Json<'a>>,
    /// The texts and numbers around the rows whose names mean nothing that is known.
    pub strangers: Vec<Member<'a>>,
}

impl<'a> Reader<'a> {
    /// Reads an object that holds the rows, or leads to them through its member `inner`.
    pub fn read_around(&mut self, outline: &Outline<'a>, inner: Option<Json<'a>>) {
        let inner = inner.map(|value| value.text().as_ptr());
        for member in &outline.members {
            if Some(member.value.text().as_ptr()) != inner {
                self.read_member(member, Nearness::Near, 1);
            }
        }
    }

    fn read_member(&mut self, member: &Member<'a>, nearness: Nearness, depth: usize) {
        let name = member.key.to_text();
        let (field, value) = (Field::named(&name), member.value);
        match (field, value.kind()) {
            (Field::Details, Kind::Array) => self.read_relations(value),
            (_, Kind::Array) if is_relations(member) => self.read_relations(value),
            (Field::Trimming, _) if name == "@odata.context" => self.claims.is_odata = true,
            (_, Kind::Array) => {}
            (Field::Next | Field::NextToken, Kind::Object) => self.read_next(value, nearness),
            (Field::Total(_), Kind::Object) => {
                // Search engines give a lower bound once counting gets dear.
                let [total, relation] = value.pick(["value", "relation"]);
                if relation.is_none_or(|relation| relation.text() == r#""eq""#) {
                    self.note(&name, field, total.unwrap_or(value), nearness);
                }
            }
            (Field::Details | Field::Page | Field::Pages | Field::Token, Kind::Object) => {
                self.read_details(member, nearness, depth);
            }
            (_, Kind::Object) => self.read_details(member, Nearness::Far, depth),
            (Field::Next, Kind::Boolean) if value.text() == "true" => {
                self.note(&name, Field::HasMore, value, nearness);
            }
            // `last_page` is the last page's number, or else says whether this is it.
            (Field::Pages, Kind::Boolean) => self.note(&name, Field::IsLast, value, nearness),
            (Field::Rows, Kind::Number) if matches!(&*name, "hits" | "records" | "results") => {
                self.note(&name, Field::Total(Total::Count), value, nearness);
            }
            (Field::Other, Kind::String | Kind::Number) if nearness == Nearness::Near => {
                self.strangers.push(*member);
            }
            _ => self.note(&name, field, value, nearness),
        }
    }

    fn read_details(&mut self, member: &Member<'a>, mut nearness: Nearness, depth: usize) {
        if depth >= MAX_DEPTH || member.value.text().len() > MAX_DETAILS_BYTES {
            return;
        }
        let Some(outline) = member.outline() else {
            return;
        };
        if nearness == Nearness::Far {
            if outline.members.iter().any(shows_another_subject) {
                return;
            }
            if is_all_about_paging(&outline) {
                nearness = Nearness::Near;
            }
        }
        // Among details of paging, a `count` beside a `total` is a page's length or size.
        let has_total = outline.at("total").is_some();
        let is_of_page = |it: &Member| has_total && it.key.text() == r#""count""#;
        for member in outline.members.iter().filter(|it| !is_of_page(it)) {
            self.read_member(member, nearness, depth + 1);
        }
    }

    /// Reads `[{"rel":"next","href":"..."}]`.
    fn read_relations(&mut self, links: Json<'a>) {
        for link in links.items() {
            let relations = link.pick(["rel", "relation"]);
            if relations
                .iter()
                .flatten()
                .any(|it| it.text() == r#""next""#)
            {
                self.read_next(link, Nearness::Near);
            }
        }
    }

    /// Reads `{"href":"..."}`, or an object such as `{"after":"x"}` that names its parameter.
    fn read_next(&mut self, next: Json<'a>, nearness: Nearness) {
        let members = || next.members().take(Outline::MAX_MEMBERS);
        let has_token = members().any(|(key, _)| names_token(key.text()));
        for (key, value) in members() {
            let (name, text) = (key.to_text(), text_of(value));
            // Beside a token, a page's number is only for show.
            let is_place = !has_token && matches!(Field::named(&name), Field::Page | Field::Offset);
            if matches!(&*name, "href" | "url" | "uri" | "link") {
                if nearness == Nearness::Near || text.contains('?') {
                    self.claims.note(&name, Field::Next, &text);
                }
            } else if is_place || names_token(&name) {
                self.claims.note(&name, Field::NextToken, &text);
            }
        }
        self.pointers.push(next);
    }

    fn note(&mut self, name: &str, field: Field, value: Json<'a>, nearness: Nearness) {
        let is_telling = match field {
            Field::Rows | Field::Details | Field::Trimming | Field::Other => false,
            Field::IsLast if value.kind() != Kind::Boolean => false,
            _ if nearness == Nearness::Near => true,
            Field::Next => value.text().contains('?'),
            Field::NextToken | Field::HasMore => true,
            Field::Total(rank) => rank.is_sure(),
            _ => false,
        };
        if !is_telling {
            return;
        }
        let text = if field.may_be_token() {
            text_of(value)
        } else {
            value.to_text().into()
        };
        if self.claims.note(name, field, &text) {
            self.pointers.push(value);
        }
    }
}

/// An object with rows of its own speaks of those, and one with an id of itself.
fn shows_another_subject(member: &Member) -> bool {
    let name = member.key.to_text();
    let is_list = member.value.kind() == Kind::Array && Field::named(&name) == Field::Rows;
    is_list || ids::names_a_thing(&name)
}

/// Whether an object gives a page's place, its size and a total, whatever its own name is.
fn is_all_about_paging(object: &Outline) -> bool {
    let (mut has_place, mut has_size, mut has_total) = (false, false, false);
    for member in &object.members {
        match Field::named(member.key.text()) {
            Field::Page | Field::Offset => has_place = true,
            Field::Size => has_size = true,
            Field::Pages | Field::Total(_) => has_total = true,
            Field::Other if member.value.kind() == Kind::Array => return false,
            _ => {}
        }
    }
    has_place && has_size && has_total
}

/// Whether an array holds links under the name of the rows, as OpenStack's `servers_links` does.
pub fn is_relations(member: &Member) -> bool {
    let has_relation = |link: Json| link.get("rel").is_some();
    member.key.text().ends_with(r#"_links""#) && member.value.items().all(has_relation)
}

/// Whether a member of `next` is named for a token, or for the parameter that takes one.
fn names_token(name: &str) -> bool {
    let parameter = Parameter::named(name);
    Field::named(name) == Field::Token
        || matches!(parameter, Some(Parameter::Token | Parameter::After))
}

/// A token or link as text, which is empty for each of the ways to say that there is none.
pub fn text_of(value: Json) -> String {
    match value.text() {
        "null" | "false" | "0" | "-1" => String::new(),
        _ => value.to_text().into(),
    }
}
