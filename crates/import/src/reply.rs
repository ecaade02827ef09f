//! What an operation answers when it succeeds.

use porthole_conventions::ids;
use porthole_conventions::paging::{Field, Total};

use crate::description::Description;
use crate::schema::Schema;
use crate::tree::Node;

/// Far more statuses or media types than any operation has. It bounds the work on a shared list.
const MAX_LISTED: usize = 64;

/// The statuses that an operation lists, and the body of its success.
pub struct Reply<'a> {
    pub statuses: Vec<&'a str>,
    /// In lower case, without parameters.
    pub media_types: Vec<String>,
    /// The media type that `schema` belongs to, as it is written.
    media_type: Option<&'a str>,
    /// The schema of the JSON form, or else of the first form.
    pub schema: Option<Schema<'a>>,
    /// The property that holds the rows of a list, and is empty for a bare array.
    pub rows: Option<&'a str>,
    /// One row of a list, or else the whole reply.
    pub subject: Option<Schema<'a>>,
}

/// One media type of a response.
struct Form<'a> {
    media_type: &'a str,
    /// What has its `schema`.
    owner: Option<&'a Node<'a>>,
}

impl<'a> Reply<'a> {
    pub fn new(file: Description<'a>, operation: &'a Node<'a>) -> Self {
        let responses = file.child(operation, "responses").into_iter();
        let responses = Vec::from_iter(responses.flat_map(Node::members).take(MAX_LISTED));
        let success = responses.iter().find(|(status, _)| status.starts_with('2'));
        let success = success.or(responses.iter().find(|(status, _)| *status == "default"));
        let response = success.and_then(|(_, response)| file.resolve(response).ok());

        let forms = forms(file, operation, response);
        let json = forms.iter().find(|form| form.media_type.contains("json"));
        let form = json.or(forms.first());
        let owner = form.map_or(response, |form| form.owner);
        let schema = owner.and_then(|it| Some(Schema::new(file, it.get("schema")?)));
        let (rows, list) = schema.as_ref().and_then(rows).unzip();
        Reply {
            statuses: responses.iter().map(|(status, _)| *status).collect(),
            media_type: form.map(|form| form.media_type.trim()),
            media_types: forms.iter().map(Form::bare_type).collect(),
            subject: list.map_or(schema.clone(), |list| list.items()),
            schema,
            rows,
        }
    }

    /// The type to ask for, where the API answers only in one of its own.
    pub fn vendors_type(&self) -> Option<&'a str> {
        let is_own = |name: &&str| name.contains("+json") || name.contains("/vnd.");
        (self.media_type).filter(|name| is_own(name) && !self.may_be_plain_json())
    }

    /// Whether a request for `application/json` will do.
    pub fn may_be_plain_json(&self) -> bool {
        self.media_types.is_empty()
            || self
                .media_types
                .iter()
                .any(|it| it == "application/json" || it == "*/*")
    }
}

impl Form<'_> {
    /// In lower case, without parameters.
    fn bare_type(&self) -> String {
        let bare = self.media_type.split(';').next().unwrap_or_default();
        bare.trim().to_ascii_lowercase()
    }
}

/// Swagger 2.0 lists the media types apart from the response, which has one schema for all.
fn forms<'a>(
    file: Description<'a>,
    operation: &'a Node<'a>,
    response: Option<&'a Node<'a>>,
) -> Vec<Form<'a>> {
    if file.is_swagger {
        let listed = file
            .inherited(operation, "produces")
            .iter()
            .filter_map(Node::scalar);
        let forms = listed.map(|media_type| Form {
            media_type,
            owner: response,
        });
        return forms.take(MAX_LISTED).collect();
    }
    let listed = response.into_iter().flat_map(|it| it.entries("content"));
    let forms = listed.map(|(media_type, form)| Form {
        media_type,
        owner: Some(form),
    });
    forms.take(MAX_LISTED).collect()
}

/// The property that holds the rows, if the reply is only their wrapper, and its schema.
fn rows<'a>(schema: &Schema<'a>) -> Option<(&'a str, Schema<'a>)> {
    if schema.is("array") {
        return Some(("", schema.clone()));
    }
    let properties = schema.properties().into_iter();
    let (wrapping, rest): (Vec<_>, Vec<_>) =
        properties.partition(|(name, _)| Field::named(name).is_wrapping());
    // An order has `items` and a `total` too, but it also has an identity of its own.
    let is_thing = rest.iter().any(|(name, _)| ids::names_a_thing(name));
    if is_thing || (rest.len() > 1 && wrapping.is_empty()) {
        return None;
    }
    let is_paged = wrapping.iter().any(|(name, _)| {
        let field = Field::named(name);
        matches!(
            field,
            Field::Next | Field::NextToken | Field::Total(Total::Matching | Total::OfRows)
        )
    });
    let is_alone = rest.len() == 1;
    let mut arrays = Vec::from_iter(rest.into_iter().filter(|(_, it)| it.is("array")));
    if let Some(usual) = arrays
        .iter()
        .find(|(name, _)| Field::named(name) == Field::Rows)
    {
        return Some(usual.clone());
    }
    if arrays.len() > 1 {
        arrays.retain(|(_, array)| array.items().is_some_and(|row| row.is("object")));
    }
    arrays
        .pop()
        .filter(|_| arrays.is_empty() && (is_alone || is_paged))
}
