//! `fields`: the dotted paths to keep in each row.

use std::collections::BTreeSet;

use crate::excerpt::clip;
use crate::json::{Json, Kind, narrow};
use crate::paging::{Cursor, Page};
use crate::request::{Arguments, suggestion};

/// Each key of each row is held against every path.
const MAX_FIELDS: usize = 200;
/// An error lists names from this many rows, to this depth, up to this count.
const LISTED_ROWS: usize = 100;
const LISTED_DEPTH: usize = 3;
const LISTED_NAMES: usize = 200;

/// The call's `fields`, or else those of the call that made its cursor.
pub fn take_fields(
    arguments: &mut Arguments,
    cursor: Option<&Cursor>,
) -> Result<Vec<String>, String> {
    let given = arguments.take("fields", read)?.unwrap_or_default();
    match cursor {
        _ if given.len() > MAX_FIELDS => {
            Err(format!("`fields` is over the limit of {MAX_FIELDS} paths."))
        }
        Some(cursor) if given.is_empty() => {
            Ok(cursor.fields.iter().take(MAX_FIELDS).cloned().collect())
        }
        _ => Ok(given),
    }
}

/// Some clients send the array as a string of JSON, and some models write `id,name`.
fn read(value: Json) -> Result<Vec<String>, String> {
    let text = value.to_text();
    let paths = match Json::parse(&text) {
        Ok(array) if array.kind() == Kind::Array => {
            let items = array.items();
            items.map(|item| item.as_str().map(String::from)).collect()
        }
        _ => (value.kind() == Kind::String).then(|| {
            text.split_terminator(',')
                .map(|it| it.trim().into())
                .collect()
        }),
    };
    let form = r#"`fields` must be an array of dotted paths, such as ["id","client.name"]."#;
    paths.ok_or_else(|| form.into())
}

/// Fails if any fields are asked of a reply that is not JSON.
pub fn refuse_for_text(fields: &[String]) -> Result<(), &'static str> {
    match fields {
        [] => Ok(()),
        _ => Err("`fields` applies to JSON, and this reply is not JSON. Leave it out."),
    }
}

/// How far a row goes along a path, from the least that can be said to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Presence {
    /// It lacks the path's first name.
    Absent,
    /// The path ends early at something empty, so it may well be right.
    Unknown,
    /// It has the object that should hold the field, and that lacks it.
    AbsentInside,
    Present,
}

/// How much of each array in a row is searched for a name.
const SEARCHED_BYTES: usize = 4 << 20;

/// Fails on a path that no row has, which would else give rows that look empty.
pub fn check(paths: &[&str], page: &Page) -> Result<(), String> {
    let mut open = Vec::from_iter(paths.iter().map(|path| (*path, None)));
    for row in page.rows() {
        let masked = row.abridged(None, SEARCHED_BYTES);
        let Ok(row) = Json::parse(&masked) else {
            continue;
        };
        for (path, best) in &mut open {
            *best = Some(presence(row, path)).max(*best);
        }
        open.retain(|(_, best)| *best != Some(Presence::Present));
        if open.is_empty() {
            break;
        }
    }
    let is_missing = |best| matches!(best, Some(Presence::Absent | Presence::AbsentInside));
    match open.iter().find(|(_, best)| is_missing(*best)) {
        Some((missing, _)) => Err(no_such_field(missing, page)),
        None => Ok(()),
    }
}

fn presence(value: Json, path: &str) -> Presence {
    if matches!(value.kind(), Kind::Null | Kind::Array) {
        let items = value.items().map(|item| presence(item, path));
        return items.max().unwrap_or(Presence::Unknown);
    }
    let (mut best, mut inside) = (Presence::Absent, Vec::new());
    for (key, member) in value.members() {
        if narrow(&[path], &key.to_text(), &mut inside) {
            best = best.max(match inside.first().map(|path| presence(member, path)) {
                None => Presence::Present,
                Some(_) if member.text() == "{}" => Presence::Unknown,
                Some(Presence::Absent) => Presence::AbsentInside,
                Some(found) => found,
            });
        }
    }
    best
}

fn no_such_field(missing: &str, page: &Page) -> String {
    let rows = Vec::from_iter(
        page.rows()
            .take(LISTED_ROWS)
            .map(|row| row.abridged(None, SEARCHED_BYTES)),
    );
    let mut names = BTreeSet::new();
    for depth in 1..=LISTED_DEPTH {
        for row in rows.iter().filter_map(|row| Json::parse(row).ok()) {
            collect_names(row, "", depth, &mut names);
        }
    }
    let nearest = suggestion(missing, names.iter());
    let listed = Vec::from_iter(names).join(", ");
    let listed = if listed.is_empty() { "none" } else { &listed };
    let missing = clip(missing);
    format!("no row has the field `{missing}`.{nearest} The fields are: {listed}")
}

fn collect_names(value: Json, prefix: &str, depth: usize, names: &mut BTreeSet<String>) {
    if let Some(item) = value.items().next() {
        collect_names(item, prefix, depth, names);
    }
    for (key, value) in value.members().take(LISTED_NAMES) {
        let name = [prefix, &clip(&key.to_text())].concat();
        if depth > 1 {
            collect_names(value, &format!("{name}."), depth - 1, names);
        } else if names.len() < LISTED_NAMES {
            names.insert(name);
        }
    }
}
