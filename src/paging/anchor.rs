//! Finding a row again in a later call.

use porthole_catalog::hash;
use serde::{Deserialize, Serialize};

use super::page::Page;
use crate::json::{Json, Kind};
use crate::redact::{Guarded, REDACTED};

/// A short hash. In a cursor it is always of masked text, so that it helps to guess no hidden value.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mark([u8; 4]);

impl Mark {
    /// The mark of these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Mark((hash(bytes) as u32).to_le_bytes())
    }

    /// The mark as a cursor has it for its checksum.
    pub fn bytes(self) -> [u8; 4] {
        self.0
    }
}

/// The last row that a result gave. In a text, it is the end of the part that was given.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Anchor {
    /// Its place in its page, or the number of the text's bytes that were given.
    pub index: usize,
    /// Of the whole row, or of the last bytes that were given.
    pub content: Mark,
    /// Of its id, if it has one.
    pub id: Option<Mark>,
    /// Of the id of the row before it, which moves with it when the whole list shifts.
    pub neighbour: Option<Mark>,
}

/// Where an [`Anchor`]'s row is now.
pub struct Sighting {
    pub index: usize,
    /// Whether it moved alone, so that other rows have passed it.
    pub is_shuffled: bool,
}

impl Page<'_> {
    /// The masked id of one of its rows, as JSON. `path` is its [`Page::id_path`].
    pub(super) fn shown_id(row: Guarded, path: Option<&str>) -> Option<String> {
        let id = row.masked_key().or_else(|| {
            let selected = row.masked(Some(&[path?]));
            let id = Json::parse(&selected).ok()?.at(path?)?;
            (id.kind() != Kind::Null).then(|| id.text().into())
        });
        id.filter(|id| !id.contains(REDACTED))
    }

    /// A mark for the id of each row.
    pub(super) fn id_marks(&self) -> impl Iterator<Item = Option<Mark>> {
        let path = self.id_path();
        self.rows().map(move |row| id_mark(row, path))
    }

    /// The anchor for one of its rows.
    pub(super) fn anchor(&self, index: usize) -> Option<Anchor> {
        let (mut rows, path) = (self.rows().skip(index.saturating_sub(1)), self.id_path());
        let neighbour = if index > 0 { rows.next() } else { None };
        let row = rows.next()?;
        Some(Anchor {
            index,
            content: content_mark(row),
            id: id_mark(row, path),
            neighbour: neighbour.and_then(|row| id_mark(row, path)),
        })
    }
}

impl Anchor {
    /// Where the next row may be, if this one is not found. A row with an id has left its place to
    /// the next. One without may only have changed.
    pub(super) fn guess_next(&self) -> usize {
        self.index.saturating_add(usize::from(self.id.is_none()))
    }

    /// Where the row is now. In its old place it may have been edited. In another it must be the
    /// same, since an edit may have moved it in the order, past rows that were not yet given.
    pub(super) fn find(&self, page: &Page) -> Option<Sighting> {
        let is_same = |row: &Anchor| (row.id, row.content) == (self.id, self.content);
        let in_place = page.anchor(self.index);
        let index = match in_place {
            Some(row) if is_same(&row) => self.index,
            _ => self.search(page)?,
        };
        let neighbour = match in_place.filter(|_| index == self.index) {
            Some(row) => row.neighbour,
            None => page.anchor(index)?.neighbour,
        };
        let is_shuffled = neighbour.zip(self.neighbour).is_some_and(|it| it.0 != it.1);
        Some(Sighting { index, is_shuffled })
    }

    fn search(&self, page: &Page) -> Option<usize> {
        let path = page.id_path();
        let rows = page.rows().enumerate();
        let alike = rows.filter(|(_, row)| id_mark(*row, path) == self.id);
        let (mut count, mut is_in_place, mut same) = (0, false, Vec::new());
        for (index, row) in alike {
            (count, is_in_place) = (count + 1, is_in_place || index == self.index);
            if same.len() < 2 && content_mark(row) == self.content {
                same.push(index);
            }
        }
        match same[..] {
            // An id that several rows share tells nothing.
            _ if self.id.is_some() && count == 1 && is_in_place => Some(self.index),
            [only] => Some(only),
            _ => None,
        }
    }
}

fn content_mark(row: Guarded) -> Mark {
    /// More of each part of a row than it takes to tell the row from others.
    const MOST_BYTES: usize = 64 << 10;
    Mark::of(row.abridged(None, MOST_BYTES).as_bytes())
}

fn id_mark(row: Guarded, path: Option<&str>) -> Option<Mark> {
    Some(Mark::of(Page::shown_id(row, path)?.as_bytes()))
}
