//! JSON tables whose rows are arrays, so that a cell's name is in a list beside the rows or in the
//! first of them.

use std::borrow::Cow;
use std::rc::Rc;

use porthole_conventions::in_set;
use porthole_conventions::words::fold;

use super::columns::{Columns, is_data, is_usual_name};
use super::names::{Names, Role};
use super::zone::Zone;
use crate::json::{Json, Kind};

/// What APIs call the list of columns, and an object that holds it.
const LISTS: &str = "colnames cols columnheaders columninfo columnmetadata columnnames columns description fieldnames \
    fields header headers keys meta names rowtype schema";
const HOLDERS: &str = "manifest meta metadata resultsetmetadata schema";
/// The keys of a column's name where the list has objects, the best first.
const NAME_KEYS: [&str; 9] = [
    "name", "Name", "field", "column", "key", "text", "label", "title", "id",
];
/// The first key of a row that wraps its cells, as BigQuery's and Neo4j's do.
const WRAPPERS: [&str; 5] = [
    r#""f""#,
    r#""row""#,
    r#""values""#,
    r#""cells""#,
    r#""Data""#,
];
/// A sheet may have so many titles above its header.
const MAX_TITLE_ROWS: usize = 3;
/// No column's name is written in more.
const MAX_NAME_BYTES: usize = 1024;

/// How an array may be a part of a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Rows,
    /// The cells of a single row.
    Cells,
}

impl Shape {
    /// The shape of the array with which `text` starts, under a key of this role.
    #[inline(always)]
    pub fn of(text: &str, role: Role) -> Option<Shape> {
        let inside = text.as_bytes().get(1..)?.trim_ascii_start();
        match inside.first()? {
            b'[' => Some(Shape::Rows),
            b'{' => (wraps_cells(&inside[1..]) || (role == Role::Rows && has_cells(inside)))
                .then_some(Shape::Rows),
            _ => (role == Role::Value).then_some(Shape::Cells),
        }
    }
}

fn wraps_cells(members: &[u8]) -> bool {
    let members = members.trim_ascii_start();
    // A key that is spelt with escapes could be any of them.
    if members.iter().take(8).any(|byte| *byte == b'\\') {
        return true;
    }
    let mut after_key = WRAPPERS
        .iter()
        .filter_map(|key| members.strip_prefix(key.as_bytes()));
    let value = after_key.find_map(|rest| rest.trim_ascii_start().strip_prefix(b":"));
    value.is_some_and(|value| value.trim_ascii_start().starts_with(b"["))
}

/// Whether the row with which a text starts has its cells after other members, as Smartsheet's has.
#[inline(never)]
fn has_cells(row: &[u8]) -> bool {
    /// More than a row's own members take.
    const MAX_BYTES: usize = 1024;
    let has = |part: &[u8]| memchr::memmem::find(&row[..row.len().min(MAX_BYTES)], part).is_some();
    has(br#""cells""#) || has(br"\u00")
}

/// What an object says of the columns of its rows.
#[derive(Clone, Default)]
pub enum Listing {
    #[default]
    Absent,
    Harmless,
    Hiding(Rc<Columns>),
}

impl Listing {
    /// Reads all members of `object`, since the list may come after the rows.
    pub fn of(object: Json, names: Names, zone: Zone) -> Listing {
        Listing::within(object, names, zone, 2)
    }

    fn within(object: Json, names: Names, zone: Zone, levels: usize) -> Listing {
        let mut found = Listing::Absent;
        for (key, value) in object.members() {
            let listing = match value.kind() {
                Kind::Array if lists_columns(key) && value.items().next().is_some() => {
                    let columns = Columns::of(value.items().map(name_of), names, zone);
                    columns.map_or(Listing::Harmless, |it| Listing::Hiding(Rc::new(it)))
                }
                Kind::Object if levels > 0 && in_set!(fold(&key.to_text()), HOLDERS) => {
                    Listing::within(value, names, zone, levels - 1)
                }
                _ => continue,
            };
            match listing {
                Listing::Hiding(_) => return listing,
                Listing::Harmless => found = listing,
                Listing::Absent => {}
            }
        }
        found
    }
}

/// The listing of the last object that was asked about at each depth, so that none is read twice.
#[derive(Default)]
pub struct Listings(Vec<(usize, Listing)>);

impl Listings {
    pub fn of(&mut self, object: Json, depth: usize, names: Names, zone: Zone) -> Listing {
        if self.0.len() <= depth {
            self.0.resize(depth + 1, Default::default());
        }
        let address = object.text().as_ptr().addr();
        if self.0[depth].0 != address {
            self.0[depth] = (address, Listing::of(object, names, zone));
        }
        self.0[depth].1.clone()
    }
}

/// Whether a key is that of a list of columns, which is no table itself.
pub fn lists_columns(key: Json) -> bool {
    in_set!(fold(&key.to_text()), LISTS)
}

fn name_of(column: Json<'_>) -> Cow<'_, str> {
    let name = match column.kind() {
        Kind::Object => column.pick(NAME_KEYS).into_iter().flatten().next(),
        Kind::Array => column.items().next(),
        _ => Some(column),
    };
    name.map(short_text).unwrap_or_default()
}

/// The text of a cell, if it is short enough to name something.
pub fn short_text(cell: Json<'_>) -> Cow<'_, str> {
    Some(cell)
        .filter(|it| it.text().len() <= MAX_NAME_BYTES)
        .map(Json::to_text)
        .unwrap_or_default()
}

/// A table that hides something.
#[derive(Clone)]
pub struct Grid {
    columns: Rc<Columns>,
    /// The address of its header row, or 0 if it has none.
    header: usize,
}

impl Grid {
    /// The table of an array of rows. Only its first rows are read. `near` is what the object around
    /// them lists, and `far` what the object around that does, as Databricks' `manifest` does for its `result`.
    pub fn of(
        rows: Json,
        near: &Listing,
        far: impl FnOnce() -> Listing,
        names: Names,
        zone: Zone,
    ) -> Option<Grid> {
        match near {
            Listing::Absent => {
                Grid::under_header(rows, names, zone).or_else(|| Grid::listed(&far()))
            }
            _ => Grid::listed(near),
        }
    }

    fn listed(listing: &Listing) -> Option<Grid> {
        match listing {
            Listing::Hiding(columns) => Some(Grid {
                columns: columns.clone(),
                header: 0,
            }),
            Listing::Harmless | Listing::Absent => None,
        }
    }

    fn under_header(rows: Json, names: Names, zone: Zone) -> Option<Grid> {
        // Most arrays of arrays hold numbers or more arrays, and those can be long to pass.
        let first_cell = rows.text()[1..]
            .trim_ascii_start()
            .get(1..)?
            .trim_ascii_start();
        if !first_cell.starts_with(['"', ']']) {
            return None;
        }
        let mut widest = 0;
        for row in rows.items().take(MAX_TITLE_ROWS + 1) {
            let cells = || row.items().map(short_text);
            let width = cells().filter(|cell| !cell.is_empty()).count();
            if width <= widest && width > 0 {
                return None;
            }
            widest = widest.max(width);
            let has_usual_name = cells().any(|cell| is_usual_name(&cell));
            let mut pair = cells();
            let is_pair = width == 2
                && pair
                    .next()
                    .zip(pair.next())
                    .is_some_and(|(name, value)| names.is_pair(&name, &value));
            if !is_pair
                && (has_usual_name || !cells().any(|cell| is_data(&cell)))
                && let Some(columns) = Columns::of_likely(cells(), has_usual_name, names, zone)
            {
                return Some(Grid {
                    columns: Rc::new(columns),
                    header: row.text().as_ptr().addr(),
                });
            }
        }
        None
    }

    /// The columns of the row with which `text` starts, unless it is the header or above it.
    pub fn columns_of(&self, text: &str) -> Option<Rc<Columns>> {
        (text.as_ptr().addr() > self.header).then(|| self.columns.clone())
    }
}
