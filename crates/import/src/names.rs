//! Names of tools and arguments that every common client accepts.

use std::collections::HashSet;

use porthole_catalog::hash;
use porthole_catalog::listing::{CALL_OPERATION, DESCRIBE_OPERATION, SEARCH_OPERATIONS};
use porthole_catalog::search::reads_one;
use porthole_conventions::matching::is_among;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::description::{Operation, holes, literal};
use crate::plain_text::{start, words};
use crate::summary::TRAILING_VERBS;

/// The longest names that every common client accepts.
const MAX_TOOL_NAME: usize = 40;
const MAX_ARGUMENT_NAME: usize = 64;
/// No name is made of more than the start of a text.
const MAX_READ_CHARS: usize = 200;
/// When so many short digests are taken, few are left, and a name gets a long one.
const MAX_SHORT_DIGESTS: usize = 8;
/// The tool that `--api-request` adds.
pub const API_REQUEST: &str = "api_request";

/// Words that a long name loses first.
const SMALL_WORDS: &str = "a an api for of the using";
/// Words that say how a tool reads, which a long name keeps at its start.
const LEADING_VERBS: &str = "describe fetch find get list read retrieve search show";

/// A name for each operation. All are named, taken or not, so that choosing others renames none.
pub fn tools(operations: &[Operation]) -> Vec<String> {
    let reserved = [
        SEARCH_OPERATIONS.name,
        DESCRIBE_OPERATION.name,
        CALL_OPERATION.name,
        API_REQUEST,
    ];
    let mut taken = HashSet::from(reserved.map(String::from));
    // An id that fits as it is goes first, so that no made-up name displaces it.
    let mut own_names = Vec::new();
    for operation in operations {
        let id = id_words(operation).join("_");
        let is_usable = (1..=MAX_TOOL_NAME).contains(&id.len()) && taken.insert(id.clone());
        own_names.push(is_usable.then_some(id));
    }
    let named = own_names.into_iter().zip(operations);
    named
        .map(|(own, it)| own.unwrap_or_else(|| distinct(&made_up(it), it, &mut taken)))
        .collect()
}

/// The name, or if that is taken, the name with a digest of the operation's path.
///
/// A digest and not a count: tokens grant tools by name, so a new path must not shift it.
pub fn distinct(wanted: &str, operation: &Operation, taken: &mut HashSet<String>) -> String {
    let (mut name, mut digest) = (wanted.to_owned(), hash(operation.path.as_bytes()));
    let mut tries = 0;
    while !taken.insert(name.clone()) {
        tries += 1;
        let ending = match tries {
            ..=MAX_SHORT_DIGESTS => format!("_{:04x}", digest as u16),
            _ => format!("_{:08x}", digest as u32),
        };
        let words = wanted.split('_').map(String::from).collect();
        name = shorten(words, operation, MAX_TOOL_NAME - ending.len()) + &ending;
        digest = hash(&digest.to_le_bytes());
    }
    name
}

/// The name of an operation whose id is too long, taken or missing.
fn made_up(operation: &Operation) -> String {
    let mut words = id_words(operation);
    let is_too_long = words.join("_").len() > MAX_TOOL_NAME;
    if !is_too_long || words.iter().any(|word| word.len() > MAX_TOOL_NAME) {
        return shorten(from_path(operation), operation, MAX_TOOL_NAME);
    }
    // FastAPI puts the whole path and the method after the function's name.
    let path_and_method = ascii_words(&format!("{} get", operation.path));
    if words.len() > path_and_method.len() && words.ends_with(&path_and_method) {
        words.truncate(words.len() - path_and_method.len());
    }
    shorten(words, operation, MAX_TOOL_NAME)
}

fn id_words(operation: &Operation) -> Vec<String> {
    ascii_words(operation.id().unwrap_or_default())
}

/// The words of a text in `a-z` and `0-9`. A letter loses its accent, and other scripts are
/// dropped.
fn ascii_words(text: &str) -> Vec<String> {
    let unaccented = String::from_iter(
        start(text, MAX_READ_CHARS)
            .nfd()
            .filter(|c| !is_combining_mark(*c)),
    );
    let mut words = words(&unaccented);
    words
        .iter_mut()
        .for_each(|word| word.retain(|c| c.is_ascii_alphanumeric()));
    words.retain(|word| !word.is_empty());
    words
}

/// `/orders/{id}` gives `get_orders_by_id`.
fn from_path(operation: &Operation) -> Vec<String> {
    let key = operation
        .segments()
        .next_back()
        .and_then(|last| holes(last).next());
    let by = key.map(|key| format!("by {key}")).unwrap_or_default();
    ascii_words(&format!("get {} {by}", literal(operation.path)))
}

/// Drops whole words until the name fits. Only a word that is too long by itself is cut.
fn shorten(mut words: Vec<String>, operation: &Operation, max: usize) -> String {
    while words.join("_").len() > max && words.len() > 1 {
        match words.last_mut() {
            Some(last) if last == "retrieve" => *last = "get".into(),
            _ => drop(words.remove(least_telling(&words, operation))),
        }
    }
    start(&words.join("_"), max).into()
}

/// The position of the word that a name can best do without.
fn least_telling(words: &[String], operation: &Operation) -> usize {
    let group = Vec::from_iter(operation.tags().take(1).flat_map(ascii_words));
    let mut fixed = operation
        .segments()
        .map(literal)
        .filter(|it| !it.is_empty());
    let subject = ascii_words(&fixed.next_back().unwrap_or_default()).concat();
    // The verb says how a tool reads, and an argument at the end that it reads one record.
    let first = usize::from(words.len() > 2 && is_among(LEADING_VERBS, &words[0]));
    let keeps_last = reads_one(operation.path) || is_among(TRAILING_VERBS, &words[words.len() - 1]);
    let droppable = first..words.len() - usize::from(keeps_last);
    let worth = |at: &usize| {
        let (word, later) = (&words[*at], &words[at + 1..]);
        if is_among(SMALL_WORDS, word) {
            Worth::Small
        } else if word.contains(char::is_numeric) {
            Worth::Version
        } else if later
            .iter()
            .any(|it| it == word || word.strip_suffix('s') == Some(it))
        {
            Worth::Repeated
        } else if subject.contains(word) {
            Worth::Subject
        } else if group.contains(word) {
            Worth::Group
        } else {
            Worth::Other
        }
    };
    droppable.min_by_key(worth).unwrap_or(first)
}

/// What a word adds to a name, least first. Of two equals the earlier goes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Small,
    /// It comes again, perhaps in the singular.
    Repeated,
    /// It is in the operation's first tag.
    Group,
    Other,
    /// It is in the path's last fixed segment.
    Subject,
    /// Often all that tells two operations apart.
    Version,
}

/// A distinct name for each `(wire name, place)`. The first to have a usable name keeps it.
pub fn arguments(parameters: &[(&str, &str)]) -> Vec<String> {
    let mut taken = HashSet::from(["fields", "cursor"].map(String::from));
    let mut names = Vec::new();
    for (wire, _) in parameters {
        let is_usable =
            (1..=MAX_ARGUMENT_NAME).contains(&wire.len()) && wire.chars().all(is_allowed);
        names.push((is_usable && taken.insert(wire.to_string())).then(|| wire.to_string()));
    }
    let named = names.into_iter().zip(parameters);
    named
        .map(|(own, (wire, place))| own.unwrap_or_else(|| rename(wire, place, &mut taken)))
        .collect()
}

fn is_allowed(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_.-".contains(c)
}

/// `page[size]` becomes `page_size`, and `born<` becomes `born_lt`.
fn rename(wire: &str, place: &str, taken: &mut HashSet<String>) -> String {
    const OPERATORS: [(&str, &str); 5] = [
        ("<=", " lte "),
        (">=", " gte "),
        ("<", " lt "),
        (">", " gt "),
        ("!", " not "),
    ];
    let mut spelt = start(wire, MAX_READ_CHARS).to_owned();
    for (sign, word) in OPERATORS {
        spelt = spelt.replace(sign, word);
    }
    let pieces = spelt.split(|c| !is_allowed(c)).filter(|it| !it.is_empty());
    let joined = Vec::from_iter(pieces).join("_");
    let plain = match start(&joined, MAX_ARGUMENT_NAME - "_header_2000".len()) {
        "" => "value",
        plain => plain,
    };
    let numbered = (2..).map(|number| format!("{plain}_{place}_{number}"));
    let mut candidates = [plain.to_owned(), format!("{plain}_{place}")]
        .into_iter()
        .chain(numbered);
    candidates
        .find(|name| taken.insert(name.clone()))
        .unwrap_or_default()
}

/// Cursor allows 60 characters for the server's and a tool's name together.
pub fn server(title: &str) -> String {
    const MAX: usize = 60 - MAX_TOOL_NAME;
    let mut words = ascii_words(&title.to_lowercase());
    while words.len() > 1 && words.join("-").len() > MAX {
        words.pop();
    }
    if words.is_empty() {
        "api".into()
    } else {
        start(&words.join("-"), MAX).into()
    }
}
