//! What an operation says of itself, as lower-case words.

use porthole_conventions::matching::is_among;

use super::records::Records;
use super::verbs::{READS, TOPICS};
use crate::description::{Description, Operation, holes, literal};
use crate::plain_text::{ends_with, starts_with, without_s, words};
use crate::reply::Reply;
use crate::schema::Schema;
use crate::tree::Node;
use crate::{arguments, summary};

/// The ends of a path that name a reply's format, or the script that serves it.
const FORMATS: &str = "action ashx asp aspx cfm cgi do htm html json jsp php pl xml";
/// The names of a parameter that may say what a call is to do.
const COMMANDS: &str = "act action cmd command do mode op operation verb";
/// The ends of the name of a parameter that may say how a read is to be done.
const MODES: &str = "ackmode behavior behaviour mode";

/// The evidence on one operation.
pub struct Signs<'a> {
    pub reply: &'a Reply<'a>,
    /// Of the reply, or of each of its rows.
    pub fields: Vec<(&'a str, Schema<'a>)>,
    /// The path's segments, but for those that are only an argument.
    pub segments: Vec<Vec<String>>,
    /// The last segment as it is written, without its arguments.
    pub last_text: String,
    pub ends_in_argument: bool,
    /// The arguments in its path.
    pub holes: Vec<Hole<'a>>,
    /// As `/orders/{id}/refund` does.
    pub follows_argument: bool,
    /// Whether records are read one by one under the last segment.
    pub has_records: bool,
    /// Whether the schema is that of the parent's record, and so may say nothing of this reply.
    pub has_borrowed_schema: bool,
    /// The names of its parameters, of any place.
    pub arguments: Vec<Vec<String>>,
    /// The values that the description gives for a parameter such as `action`.
    pub commands: Vec<Vec<String>>,
    /// Those for a parameter such as `mode`, unless the reply has a field of its name to filter by.
    pub modes: Vec<Vec<String>>,
    pub id: Vec<String>,
    /// The description, where there is no summary.
    pub summary: Vec<String>,
    pub description: Vec<String>,
}

/// An argument in a path.
pub struct Hole<'a> {
    pub name: &'a str,
    /// The words of the segment before it.
    pub collection: Vec<String>,
}

impl<'a> Signs<'a> {
    pub fn of(file: Description<'a>, operation: &'a Operation<'a>, records: &Records) -> Self {
        let last = operation.segments().rfind(|it| !is_among(FORMATS, it));
        let before_last = operation.segments().nth_back(1);
        let subject = operation.reply.subject.as_ref();
        let description = text(operation, "description");
        let summary = text(operation, "summary");
        let fields = subject.map(Schema::properties).unwrap_or_default();
        let is_field = |name: &str| fields.iter().any(|(field, _)| words(field) == words(name));
        let is_mode = |name: &str| ends_with(&words(name), MODES) && !is_field(name);
        let is_command = |name: &str| is_among(COMMANDS, name.to_ascii_lowercase());
        Signs {
            reply: &operation.reply,
            segments: segments(operation),
            last_text: last.map(literal).unwrap_or_default(),
            ends_in_argument: last
                .is_some_and(|last| last.starts_with('{') && !literal(last).contains(':')),
            holes: path_arguments(operation),
            follows_argument: before_last.is_some_and(|it| it.starts_with('{')),
            has_records: records.are_under(operation),
            has_borrowed_schema: records.lends_schema_to(operation),
            arguments: arguments(operation),
            commands: values(file, operation, is_command),
            modes: values(file, operation, is_mode),
            fields,
            id: own_id(operation),
            summary: if summary.is_empty() {
                description.clone()
            } else {
                summary
            },
            description,
        }
    }

    pub fn last_segment(&self) -> &[String] {
        self.segments.last().map_or(&[], Vec::as_slice)
    }

    pub fn is_list(&self) -> bool {
        self.reply.rows.is_some()
    }

    pub fn is_shapeless(&self) -> bool {
        self.fields.is_empty() && !self.is_list()
    }

    /// Whether this reads one record of a collection, whose name is then a noun however it looks.
    pub fn is_record(&self) -> bool {
        self.ends_in_argument && self.fields.len() > 2
    }

    /// A plural with records under it is a noun, though `merge_requests` starts like an order.
    pub fn is_collection(&self) -> bool {
        self.has_records
            && self
                .last_segment()
                .last()
                .is_some_and(|word| word.ends_with('s'))
    }

    pub fn says_read(&self) -> bool {
        let text = if self.summary.is_empty() {
            &self.id
        } else {
            &self.summary
        };
        starts_with(text, READS)
    }

    /// Many ids start with their group's name and end with the verb: `exec_inspect`.
    pub fn id_ends_in_read(&self) -> bool {
        [summary::TRAILING_VERBS, READS, TOPICS]
            .iter()
            .any(|words| ends_with(&self.id, words))
    }

    /// Whether the path has this word, in the singular or the plural.
    pub fn has_in_path(&self, word: &str) -> bool {
        let mut words = self.segments.iter().flatten();
        words.any(|it| without_s(it) == without_s(word))
    }
}

/// `jobs:cancel` and `auth.revoke` are two segments each.
fn segments(operation: &Operation) -> Vec<Vec<String>> {
    let mut segments = Vec::new();
    for segment in operation.segments() {
        segments.extend(literal(segment).split([':', '.']).map(words));
    }
    segments.retain(|segment| !segment.is_empty());
    segments.pop_if(|last| is_among(FORMATS, last.concat()));
    segments
}

fn path_arguments<'a>(operation: &Operation<'a>) -> Vec<Hole<'a>> {
    let (mut all, mut before) = (Vec::new(), "");
    for segment in operation.segments() {
        all.extend(holes(segment).map(|name| Hole {
            name,
            collection: words(&literal(before)),
        }));
        before = segment;
    }
    all
}

fn arguments(operation: &Operation) -> Vec<Vec<String>> {
    let fixed = operation.fixed_pairs().map(|(key, _)| key);
    let declared = operation.known_parameters().iter().map(|it| it.name);
    let names = holes(operation.path).chain(fixed).chain(declared);
    names.map(words).collect()
}

/// The values that the description gives for the parameters of certain names.
fn values<'a>(
    file: Description<'a>,
    operation: &Operation<'a>,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<Vec<String>> {
    let fixed = operation.fixed_pairs().filter(|(key, _)| is_wanted(key));
    let mut values = Vec::from_iter(fixed.map(|(_, value)| words(value)));
    for parameter in operation.known_parameters() {
        if is_wanted(parameter.name) {
            let schema = arguments::schema(file, parameter);
            let listed = ["enum", "const", "default"]
                .into_iter()
                .flat_map(|key| schema.list(key));
            values.extend(listed.filter_map(Node::scalar).map(words));
        }
    }
    values
}

/// A text's words from its verb on: "Allows an app to request scopes" is "request scopes".
fn text(operation: &Operation, key: &str) -> Vec<String> {
    let mut text = words(&summary::written(operation, key).unwrap_or_default());
    if starts_with(&text, "allows enables lets use used")
        && let Some(to) = text.iter().position(|word| word == "to")
    {
        text.drain(..=to);
    }
    text
}

/// Without the method that FastAPI and Springfox append, which would make every id end in "get".
fn own_id(operation: &Operation) -> Vec<String> {
    let id = words(operation.id().unwrap_or_default());
    let endings = [
        words(&format!("{} get", operation.path)),
        words("using get"),
    ];
    let own = endings.iter().find_map(|ending| {
        id.strip_suffix(ending.as_slice())
            .filter(|own| !own.is_empty())
    });
    own.unwrap_or(&id).to_vec()
}
