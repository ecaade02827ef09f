//! The sentence or two that tell a model what a tool reads.

use crate::description::{Operation, literal};
use crate::plain_text::{ends_with, shorten, start, starts_with, words};

/// Two sentences. A client puts every listed description into the model's context.
const MAX_TOOL_CHARS: usize = 240;

/// Generators put these at the end of an operation's id.
pub const TRAILING_VERBS: &str = "get index list read retrieve show";

/// An operation's `summary` or `description`, unless it is the docstring of a framework's class.
pub fn written(operation: &Operation, key: &str) -> Option<String> {
    let text = shorten(
        operation.node.text(key).or(operation.item.text(key))?,
        MAX_TOOL_CHARS,
    );
    let lower = text.to_lowercase();
    let is_docstring = ["viewset", "mixin", "apiview"]
        .iter()
        .any(|it| lower.contains(it));
    (!text.is_empty() && !is_docstring).then_some(text)
}

/// What the file says of the operation, or else a sentence made of its id or path.
pub fn tool_description(operation: &Operation) -> String {
    let text = match (
        written(operation, "summary"),
        written(operation, "description"),
    ) {
        (Some(summary), Some(more)) => {
            let summary = summary.trim_end_matches('.');
            let repeats = more.to_lowercase().contains(&summary.to_lowercase());
            if repeats {
                more
            } else {
                shorten(&format!("{summary}. {more}"), MAX_TOOL_CHARS)
            }
        }
        // Django gives a list and its records one docstring, which does not say which of them this
        // is.
        (None, Some(text))
            if operation.id().is_some_and(ends_in_verb) && !starts_with_verb(&text) =>
        {
            shorten(&format!("{} {text}", spell_out(operation)), MAX_TOOL_CHARS)
        }
        (Some(text), None) | (None, Some(text)) => text,
        (None, None) => spell_out(operation),
    };
    let is_deprecated = operation.node.flag("deprecated") == Some(true);
    if is_deprecated && !text.to_lowercase().starts_with("deprecated") {
        format!("Deprecated. {text}")
    } else {
        text
    }
}

/// A sentence from the id or the path, such as "List core users."
fn spell_out(operation: &Operation) -> String {
    let verb = if operation.reply.rows.is_some() {
        "list"
    } else {
        "get"
    };
    let mut words = operation.id().map(words).unwrap_or_default();
    if words.is_empty() {
        words = crate::plain_text::words(&format!("{verb} {}", literal(operation.path)));
    } else if operation.id().is_some_and(ends_in_verb) {
        words.rotate_right(1);
    }
    let sentence = words.join(" ");
    let first = start(&sentence, 1);
    format!("{}{}.", first.to_uppercase(), &sentence[first.len()..])
}

fn starts_with_verb(text: &str) -> bool {
    let words = words(text);
    starts_with(&words, TRAILING_VERBS) || words.first().is_some_and(|it| it.starts_with("return"))
}

fn ends_in_verb(id: &str) -> bool {
    ends_with(&words(id), TRAILING_VERBS) && !starts_with_verb(id)
}
