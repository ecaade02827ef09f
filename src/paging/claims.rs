//! What a reply says of the rest of its list. APIs spell the same few things in many ways.

use porthole_catalog::Paging;
use porthole_conventions::ids;
use porthole_conventions::paging::{Field, Parameter, Total};

use crate::json::{Json, Kind, Member, Outline};

/// As deep as `meta.pagination.links.next.href`.
const MAX_DEPTH: usize = 5;
/// A larger object beside the rows is data, and is not searched for details of paging.
const MAX_DETAILS_BYTES: usize = 16 << 10;

/// What one reply says, in its body and its headers. None of it is believed yet.
#[derive(Default)]
pub struct Claims {
    /// The next page's URL.
    pub link: Option<String>,
    /// The values that may ask for the next page, surest first.
    pub tokens: Vec<Token>,
    /// Whether it has a place for a next link, and that is empty.
    pub has_no_link: bool,
    /// The same for a token.
    pub has_no_token: bool,
    /// Whether it follows OData, where a page that is not the last must have a next link.
    pub is_odata: bool,
    /// What a flag says of whether rows remain.
    pub has_more: Option<bool>,
    /// The surest count of all rows.
    pub total: Option<(Total, u64)>,
    /// A bare `total`, for where the `count` beside it turns out to count only this page.
    pub bare_total: Option<u64>,
    /// This page's number.
    pub page: Option<Echo>,
    /// How many pages there are.
    pub pages: Option<u64>,
    /// Where this page starts.
    pub offset: Option<Echo>,
    /// The most rows that this page could have had.
    pub size: Option<u64>,
}

/// A value that may ask for the next page.
pub struct Token {
    /// The name under which it came.
    pub field: String,
    pub value: String,
    pub source: Source,
}

/// Why a value is taken for a token, surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// The catalog says so.
    Stated,
    /// Its name says that it is the next page's.
    Next,
    /// Its name would also fit the token that was sent.
    Either,
}

/// A number from the query, as the reply repeats it.
pub struct Echo {
    pub field: String,
    pub value: u64,
}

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

impl Claims {
    /// Takes note of one named value, from the body or a header. Returns whether it points on.
    pub fn note(&mut self, name: &str, field: Field, value: &str) -> bool {
        let number = value.parse::<u64>().ok();
        let echo = || {
            let field = name.into();
            number.map(|value| Echo { field, value })
        };
        match (field, number) {
            (Field::Next, _) if value.is_empty() => self.has_no_link = true,
            (Field::NextToken | Field::Token, _) if value.is_empty() => self.has_no_token = true,
            (Field::Next | Field::NextToken | Field::Token, _) if is_link(value) => {
                self.link.get_or_insert_with(|| value.into());
            }
            (Field::Next | Field::NextToken, _) => self.add_token(name, value, Source::Next),
            (Field::Token, _) => self.add_token(name, value, Source::Either),
            // An offset that is no number is a token.
            (Field::Offset, None) if is_opaque(name, value) => {
                self.add_token(name, value, Source::Either);
                return true;
            }
            (Field::HasMore, Some(number)) => self.note_more(Some(number > 0)),
            (Field::HasMore, None) => self.note_more(flag(value)),
            (Field::Incomplete, _) if number > Some(0) || flag(value) == Some(true) => {
                self.note_more(Some(true));
            }
            (Field::IsLast, _) => self.note_more(flag(value).map(|is_last| !is_last)),
            (Field::Total(rank), Some(total)) => self.note_total(rank, total),
            (Field::Page, _) if self.page.is_none() => self.page = echo(),
            (Field::Offset, _) if self.offset.is_none() => self.offset = echo(),
            (Field::Pages, _) => self.pages = self.pages.or(number),
            (Field::Size, _) => self.size = self.size.or(number),
            _ => {}
        }
        field.may_be_token()
    }

    fn note_total(&mut self, rank: Total, total: u64) {
        if rank == Total::Bare {
            self.bare_total.get_or_insert(total);
        }
        if self.total.is_none_or(|(surest, _)| rank < surest) {
            self.total = Some((rank, total));
        }
    }

    /// Lets `total` take the place of a `count` that is only the number of `rows` in this page.
    pub fn pass_over_count_of(&mut self, rows: usize) {
        if self.total == Some((Total::Count, rows as u64))
            && let Some(total) = self.bare_total.filter(|total| *total > rows as u64)
        {
            self.total = Some((Total::Bare, total));
        }
    }

    /// The same for a `count` that only repeats the page's size, whether or not there is a `total`.
    pub fn pass_over_count(&mut self) {
        if let Some((Total::Count, _)) = self.total {
            self.total = self.bare_total.map(|total| (Total::Bare, total));
        }
    }

    /// Any sign of more rows outweighs one that there are none.
    fn note_more(&mut self, has_more: Option<bool>) {
        self.has_more = self.has_more.max(has_more);
    }

    fn add_token(&mut self, field: &str, value: &str, source: Source) {
        let place = self.tokens.partition_point(|token| token.source <= source);
        let (field, value) = (field.into(), value.into());
        let token = Token {
            field,
            value,
            source,
        };
        self.tokens.insert(place, token);
    }

    /// Applies what the catalog states. `find` gives the text at one of its places.
    pub fn note_stated(&mut self, paging: &Paging, find: impl Fn(&str) -> Option<String>) {
        if let Some(place) = paging.token {
            match find(place).filter(|token| !token.is_empty()) {
                Some(token) => self.add_token(place, &token, Source::Stated),
                None => self.has_no_token = true,
            }
        }
        if let Some(total) = paging.total.and_then(&find).and_then(|it| it.parse().ok()) {
            self.total = Some((Total::OfRows, total));
        }
        if let Some(more) = paging.more.and_then(&find) {
            self.has_more = Some(flag(&more).unwrap_or(!more.is_empty()));
        }
    }

    /// Whether it says anything of a next page, even that there is none.
    pub fn speak_of_next(&self) -> bool {
        self.point_on() || self.has_no_link || self.has_no_token || self.has_more.is_some()
    }

    /// Whether it gives a way to a next page.
    pub fn point_on(&self) -> bool {
        self.link.is_some() || !self.tokens.is_empty()
    }

    /// Whether it has a token, or a link with a query, as no record has for a `next` of its own.
    pub fn surely_point_on(&self) -> bool {
        let is_sure = |it: &Token| it.source != Source::Either && it.field != "next";
        self.tokens.iter().any(is_sure) || self.link.as_ref().is_some_and(|it| it.contains('?'))
    }

    /// Whether it states a page's place or size.
    pub fn have_position(&self) -> bool {
        self.page.is_some() || self.offset.is_some() || self.size.is_some()
    }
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

fn is_link(text: &str) -> bool {
    text.contains('?') || text.starts_with("http://") || text.starts_with("https://")
}

/// `start` may be a date, but `offset` is only ever a place.
fn is_opaque(name: &str, value: &str) -> bool {
    name == "offset" && value != "null" && value.contains(char::is_alphabetic)
}

fn flag(text: &str) -> Option<bool> {
    text.to_ascii_lowercase().parse().ok()
}
