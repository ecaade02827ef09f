//! The path arguments whose values hold slashes: a file's path, a branch, a URL.
//!
//! OpenAPI has no way to say so. A slash lets a value reach deeper paths, and only those that the
//! description lists can be kept from it, so an argument gets none without a sign.

use porthole_catalog::Slashes;
use porthole_conventions::matching::is_among;

use super::{bare_name, declared, description, schema};
use crate::description::{Description, Operation, Parameter};
use crate::plain_text::{ends_with, has, line, words};
use crate::schema::Schema;
use crate::tree::Node;
use crate::value::Value;

/// What a name or a description calls a value with slashes.
const NOUNS: &str = "arn basehead branch branches dirpath filepath fullpath pathname path ref \
    refspec slashes subpath uri url";
/// These say so only as the end of a name.
const NAMES: &str = "catchall dir directory folder head rest rev revision splat tag wildcard";
/// What is picked under one of these has slashes, unless it is picked by an id.
const COLLECTIONS: &str = "branches contents refs";
/// The words before an example in a description.
const BEFORE_EXAMPLE: &str = "as e.g eg example like";
/// A repository is named by a word in most APIs, and by its URL in some.
const MAYBE_URLS: &str = "repo repository";
/// The ends of names that say that a value is one word, whatever its description mentions.
const IDS: &str = "guid id ids number pk slug uid uuid";
/// "The id in the path" and "without slashes" are not about the value's form.
const NOT_AFTER: &str = "from in no without";
/// Nor are "path parameter" and "URL-friendly name".
const NOT_BEFORE: &str = "argument friendly id key param parameter safe segment slug variable";
/// Keys with which generators mark such a parameter.
const MARKS: [&str; 3] = ["allowReserved", "x-multi-segment", "x-ms-skip-url-encoding"];

/// Whether the value of one of the operation's holes may hold slashes.
pub fn of(file: Description, operation: &Operation, hole: &str) -> Slashes {
    if let Some(parameter) = declared(operation, hole) {
        let schema = schema(file, parameter);
        if !is_free_text(parameter, &schema) {
            return Slashes::Never;
        }
        let text = line(description(parameter, &schema));
        if is_marked(parameter, &schema)
            || is_described(parameter, &text)
            || allows_slashes(&text)
            || has_example_with_slash(&text)
        {
            return Slashes::Always;
        }
    }
    if picks_by_name(operation, hole) {
        return Slashes::Always;
    }
    // After its owner, as in `{owner}/{repo}`, a repository is named by a word.
    let follows_owner = operation.path.contains(&format!("}}/{{{hole}}}"));
    match by_name(hole) {
        Slashes::InUrl if follows_owner => Slashes::Never,
        slashes => slashes,
    }
}

/// As `/branches/{name}` does, and `/branches/{id}` does not.
fn picks_by_name(operation: &Operation, hole: &str) -> bool {
    let before = operation.path.split_once(&format!("/{{{hole}}}"));
    let collection = before.and_then(|(before, _)| before.rsplit('/').next());
    collection.is_some_and(|it| is_among(COLLECTIONS, it))
        && ends_with(&words(hole), "file filename name")
}

/// What a hole's own spelling shows.
pub fn by_name(hole: &str) -> Slashes {
    let mut name = words(bare_name(hole));
    name.pop_if(|last| last == "name");
    if is_catch_all(hole) || ends_with(&name, NOUNS) || ends_with(&name, NAMES) {
        Slashes::Always
    } else if is_among(MAYBE_URLS, words(hole).concat()) {
        Slashes::InUrl
    } else {
        Slashes::Never
    }
}

/// `{+name}`, `{*name}`, `{name*}`, `{name:path}`, `{name:.+}` and `{name=shelves/*}`.
fn is_catch_all(hole: &str) -> bool {
    let (name, rule) = hole.split_once([':', '=']).unwrap_or((hole, ""));
    name.contains(['+', '*']) || is_among("path .* .+ **", rule.trim()) || spells_slash(rule)
}

/// Whether a pattern has a slash that it does not rule out.
fn spells_slash(pattern: &str) -> bool {
    let mut pieces = pattern.split("[^");
    let first = pieces.next().unwrap_or_default();
    let after_classes = pieces.filter_map(|piece| Some(piece.split_once(']')?.1));
    after_classes.chain([first]).any(|text| text.contains('/'))
}

fn is_free_text(parameter: &Parameter, schema: &Schema) -> bool {
    let Some(Value::Single(scalar)) = Value::read(schema, false) else {
        return false;
    };
    is_among("string any", scalar.kind)
        && scalar.format.is_none()
        && (scalar.choices.is_empty() || scalar.choices.iter().any(|it| it.contains('/')))
        && parameter.node.text("style").is_none_or(|it| it == "simple")
}

fn is_marked(parameter: &Parameter, schema: &Schema) -> bool {
    let node = parameter.node;
    let examples = (node
        .entries("examples")
        .filter_map(|(_, it)| it.text("value")))
    .chain(schema.list("examples").iter().filter_map(Node::scalar))
    .chain(schema.list("enum").iter().filter_map(Node::scalar));
    let mut examples = examples
        .chain(node.text("example"))
        .chain(schema.text("example"));
    MARKS.iter().any(|mark| node.flag(mark) == Some(true))
        || is_among(
            "path uri uri-reference url",
            schema.text("format").unwrap_or_default(),
        )
        || schema.text("pattern").is_some_and(spells_slash)
        || examples.any(|example| example.contains('/'))
}

/// Only the first sentence says what the value is. Later ones say where to find it.
fn is_described(parameter: &Parameter, text: &str) -> bool {
    let said = words(text.split(". ").next().unwrap_or_default());
    if said
        .windows(2)
        .any(|pair| pair == ["encoded", "path"] || pair == ["relative", "to"])
    {
        return true;
    }
    let is_about_value = |at: usize| {
        is_among(NOUNS, &said[at])
            && !has(&said[at.saturating_sub(2)..at], NOT_AFTER)
            && !said
                .get(at + 1)
                .is_some_and(|next| is_among(NOT_BEFORE, next))
    };
    !ends_with(&words(parameter.name), IDS) && (0..said.len()).any(is_about_value)
}

/// "May contain slashes" or "It can include '/'", in any sentence.
fn allows_slashes(text: &str) -> bool {
    text.split(". ").any(|sentence| {
        let said = words(sentence);
        let names_slash = has(&said, "folders slash slashes subfolders")
            || ["'/'", "\"/\"", "`/`"]
                .iter()
                .any(|it| sentence.contains(it));
        names_slash
            && has(&said, "allowed can including may")
            && !has(&said, "but cannot except never no not t without")
    })
}

/// "Such as photos/cat.jpg". A whole URL or a path from the root may only show where the value goes.
fn has_example_with_slash(text: &str) -> bool {
    let pieces = Vec::from_iter(
        text.split(' ')
            .map(|it| it.trim_matches(['(', ')', ',', '.', ':', '`', '\'', '"'])),
    );
    pieces.array_windows().any(|[before, example]| {
        is_among(BEFORE_EXAMPLE, before.to_ascii_lowercase())
            && example.find('/').is_some_and(|at| at > 0)
            && !example.contains("://")
    })
}
