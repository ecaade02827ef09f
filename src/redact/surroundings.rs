//! What the mask must know of the reply around some rows, which it will see one at a time.

use std::rc::Rc;

use super::Mask;
use super::columns::Columns;
use super::grids::{self, Grid, Listing, Shape};
use super::names::Role;
use super::records::Verdict;
use super::strings::{Neighbours, inside};
use super::zone::{Place, Zone};
use crate::json::{Json, Kind, Member, Outline};

/// With these, a row alone is masked as it would be in its reply.
pub struct Surroundings {
    zone: Zone,
    /// Where they stand if they are the strings of an array.
    of_strings: Option<Place>,
    /// The table that the rows are of.
    grid: Option<Grid>,
    /// Where the rows are the cells of one row: the place of each, by its offset.
    cells: Vec<(usize, Place)>,
    /// Where they are strings: a bit at the offset of each that its neighbours give away. There may
    /// be millions.
    given_away: Vec<u8>,
    /// The address from which offsets count.
    start: usize,
}

impl Surroundings {
    /// For a whole reply.
    pub fn of_reply(mask: &Mask) -> Self {
        Surroundings {
            zone: mask.zone(),
            of_strings: None,
            grid: None,
            cells: Vec::new(),
            given_away: Vec::new(),
            start: 0,
        }
    }

    /// For the rows in a container. `path` has the members that lead to it from the top of the
    /// reply, and `around` the object that each of those is in.
    pub fn of_rows(mask: &Mask, rows: Json, path: &[Member], around: &[Outline]) -> Self {
        let names = mask.names();
        let (mut outer, mut role) = (mask.zone(), Role::Plain);
        let mut surroundings = Surroundings::of_reply(mask);
        for (member, object) in path.iter().zip(around) {
            (outer, role) = (surroundings.zone, names.role(&member.key.to_text()));
            let own = Place { zone: outer, role };
            let place = by_record(own, member.value, object, mask).unwrap_or(own);
            surroundings.zone = place
                .zone
                .enter(place.role, member.value.kind() == Kind::Object);
            surroundings.of_strings =
                (member.value.kind() == Kind::Array).then(|| place.of_items(surroundings.zone));
        }
        if rows.kind() != Kind::Array {
            return surroundings;
        }
        surroundings.start = rows.text().as_ptr().addr();
        let shape = Shape::of(rows.text(), role);
        let listing = match (shape, path.last().zip(around.last())) {
            (Some(_), Some((member, _))) if grids::lists_columns(member.key) => Listing::Harmless,
            (Some(_), Some((_, object))) => Listing::of(object.root, names, outer),
            _ => Listing::Absent,
        };
        match (shape, &listing) {
            (Some(Shape::Rows), _) => {
                let object = around.iter().rev().nth(1);
                let far =
                    || object.map_or(Listing::Absent, |it| Listing::of(it.root, names, outer));
                surroundings.grid = Grid::of(rows, &listing, far, names, surroundings.zone)
            }
            (Some(Shape::Cells), Listing::Hiding(columns)) => {
                surroundings.note_cells(rows, columns, mask)
            }
            _ if rows.text()[1..].trim_ascii_start().starts_with('"') => {
                surroundings.note_neighbours(rows, mask)
            }
            _ => {}
        }
        surroundings
    }

    fn note_cells(&mut self, row: Json, columns: &Columns, mask: &Mask) {
        let named = columns.named_by(row.items().map(grids::short_text), mask.names());
        for (index, cell) in row.items().take(columns.width()).enumerate() {
            self.cells.push((
                self.offset(cell),
                columns.at(index, named).within(self.zone),
            ));
        }
    }

    fn note_neighbours(&mut self, array: Json, mask: &Mask) {
        let mut neighbours = Neighbours::default();
        let mut items = array.items().peekable();
        while let Some(item) = items.next() {
            let is_last = items.peek().is_none();
            if item.kind() == Kind::String
                && neighbours
                    .secret_in(inside(item), || is_last, mask)
                    .is_some()
            {
                let offset = self.offset(item);
                self.given_away.resize(array.text().len().div_ceil(8), 0);
                self.given_away[offset / 8] |= 1 << (offset % 8);
            }
        }
    }

    fn offset(&self, row: Json) -> usize {
        row.text().as_ptr().addr().wrapping_sub(self.start)
    }

    /// Where a row stands, given the role of its key if it is a record.
    pub(super) fn place_of(&self, row: Json, role: Role) -> Place {
        let (offset, zone) = (self.offset(row), self.zone);
        let bits = self.given_away.get(offset / 8);
        if bits.is_some_and(|bits| bits & 1 << (offset % 8) != 0) {
            return Zone::AllText.into();
        }
        let cell = self.cells.binary_search_by_key(&offset, |(at, _)| *at);
        let of_string = self.of_strings.filter(|_| row.kind() == Kind::String);
        cell.map_or(of_string.unwrap_or(Place { zone, role }), |index| {
            self.cells[index].1
        })
    }

    /// The columns of a row that is part of a table.
    pub(super) fn columns_of(&self, row: Json) -> Option<Rc<Columns>> {
        self.grid.as_ref()?.columns_of(row.text())
    }
}

/// The place that the rest of its object gives to a value.
fn by_record(own: Place, value: Json, object: &Outline, mask: &Mask) -> Option<Place> {
    let mut verdict = Verdict::default();
    for member in object
        .members
        .iter()
        .filter(|_| own.role.depends_on_record())
    {
        verdict.hear(
            mask.names().role(&member.key.to_text()),
            member.value,
            mask.names(),
        );
    }
    verdict.place_of(own, value)
}
