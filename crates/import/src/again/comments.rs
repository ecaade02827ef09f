//! Finds the user's comments, which no digest shows.

use toml_edit::{Decor, Item, Table};

use crate::writer::LEFT_OUT;

/// Whether the user wrote a comment above the table, or above or beside any of its lines.
pub fn are_in(table: &Table) -> bool {
    let is_above = |key| table.key(key).is_some_and(|it| has_one(it.leaf_decor()));
    has_one(table.decor())
        || table.iter().any(|(key, item)| match item {
            Item::Table(inner) => are_in(inner),
            Item::Value(value) => is_above(key) || has_one(value.decor()),
            _ => false,
        })
}

fn has_one(decor: &Decor) -> bool {
    let texts = [decor.prefix(), decor.suffix()].into_iter().flatten();
    let mut lines = texts.filter_map(|it| it.as_str()).flat_map(str::lines);
    lines.any(|line| line.contains('#') && !line.starts_with(LEFT_OUT))
}
