//! The token that a reply's schema shows, where it is plain which parameter takes it.
//!
//! The gateway would find the same by itself, but has to check a guess with one more GET.

use porthole_conventions::paging::{Field, Parameter, Total, parameters_for};
use porthole_conventions::words::fold;

use crate::description::Operation;
use crate::schema::Schema;

/// A reply with more objects than this beside its rows is searched no further.
const MAX_OBJECTS: usize = 16;
/// As deep as `meta.pagination.next`.
const MAX_DEPTH: usize = 3;

/// A tool's `paging` table.
pub struct Paging {
    /// The field that holds the rows.
    pub rows: String,
    /// The dotted path of the next page's token.
    pub token: String,
    /// The query parameter that takes it.
    pub param: String,
    /// The dotted path of the count of all rows.
    pub total: Option<String>,
}

/// A value outside the rows.
struct Detail<'a> {
    path: Vec<&'a str>,
    name: &'a str,
    schema: Schema<'a>,
}

/// The operation's paging, if its reply has rows and a token that one parameter takes.
pub fn find(operation: &Operation) -> Option<Paging> {
    let rows = operation.reply.rows;
    let rows = rows.filter(|rows| !rows.is_empty() && !rows.contains('.'))?;
    let details = details(operation.reply.schema.as_ref()?);
    let parameters = operation.known_parameters().iter();
    let query = parameters.filter(|parameter| parameter.place == "query");
    let query = Vec::from_iter(query.map(|parameter| parameter.name));
    let (token, param) = details
        .iter()
        .find_map(|it| Some((it, it.taker(&query)?)))?;
    Some(Paging {
        rows: rows.into(),
        token: token.path.join("."),
        param: param.into(),
        total: total(&details).map(|total| total.path.join(".")),
    })
}

impl Detail<'_> {
    /// The parameter that takes this value to give the next page.
    fn taker<'q>(&self, query: &[&'q str]) -> Option<&'q str> {
        let parent = self.path.iter().rev().nth(1).map(|name| Field::named(name));
        let is_link = matches!(
            self.schema.text("format"),
            Some("uri" | "url" | "uri-reference")
        );
        let fits = |parameter: &str| match Field::named(self.name) {
            // `next_page.offset` and `paging.next.after` name their own parameter.
            _ if parent == Some(Field::Next) => {
                parameter == self.name && Parameter::named(parameter).is_some()
            }
            Field::NextToken => !is_link && takes_token(parameter, self.name),
            Field::Next if self.is_number() => match Parameter::named(parameter) {
                Some(Parameter::Page) => true,
                Some(Parameter::Offset) => fold(self.name) == "next",
                _ => false,
            },
            _ => false,
        };
        // With two candidates, a guess could skip rows unnoticed.
        let mut takers = query.iter().copied().filter(|parameter| fits(parameter));
        takers.next().filter(|_| takers.next().is_none())
    }

    fn is_number(&self) -> bool {
        self.schema.is("integer") || self.schema.is("number")
    }
}

/// Any usual name will do for an opaque token, but `next_offset` goes to `offset` alone.
fn takes_token(parameter: &str, field: &str) -> bool {
    let names = parameters_for(field);
    let is_opaque = names.first().and_then(|it| Parameter::named(it)) == Some(Parameter::Token);
    let mut likely = names.iter().take(if is_opaque { names.len() } else { 1 });
    likely.any(|name| fold(name) == fold(parameter))
}

/// Beside a number of pages `count` is the total; elsewhere it may be the size of this page.
fn total<'d, 'a>(details: &'d [Detail<'a>]) -> Option<&'d Detail<'a>> {
    let counts_pages = details
        .iter()
        .any(|it| Field::named(it.name) == Field::Pages);
    let numbers = details.iter().filter(|it| it.is_number());
    let totals = numbers.filter_map(|detail| match Field::named(detail.name) {
        Field::Total(Total::Count) if !counts_pages => None,
        Field::Total(rank) => Some((rank, detail)),
        _ => None,
    });
    totals.min_by_key(|(rank, _)| *rank).map(|(_, total)| total)
}

/// The values outside the rows, the outermost first.
fn details<'a>(reply: &Schema<'a>) -> Vec<Detail<'a>> {
    let (mut objects, mut details) = (vec![(Vec::new(), reply.clone())], Vec::new());
    let mut next = 0;
    while let Some((way, object)) = objects.get(next).cloned() {
        next += 1;
        for (name, schema) in object.properties() {
            let path = [&way[..], &[name]].concat();
            if name.contains('.') || schema.is("array") {
                continue;
            } else if !schema.is("object") {
                details.push(Detail { path, name, schema });
            } else if objects.len() < MAX_OBJECTS && path.len() < MAX_DEPTH {
                objects.push((path, schema));
            }
        }
    }
    details
}
