//! The hot path: one pass that checks JSON, masks it, selects from it, lays it out and escapes it
//! for the reply.

use std::ops::Range;
use std::rc::Rc;

use porthole_conventions::credentials::Suspicion;

use super::Mask;
use super::columns::Columns;
use super::content::{has_anchor, is_cleared};
use super::grids::{self, Grid, Listing, Listings, Shape};
use super::key_cache::KeyCache;
use super::names::Role;
use super::records::{self, Verdict};
use super::strings::{Neighbours, inside, is_split_text};
use super::zone::{Place, Zone};
use crate::excerpt::{more_fields, more_items};
use crate::json::{
    self, Escapes, Fault, Initials, Json, Member, Outline, Output, Scanner, Stop, Wanted,
};

const REDACTED_JSON: &str = r#""[redacted]""#;
/// No member is shorter.
const MIN_MEMBER_BYTES: usize = r#""":0"#.len();
/// No record has more names and values. In an object that does, the further values are hidden, so
/// that none need be remembered.
const MAX_MARKS: usize = 4096;

pub struct Writer<'a, const QUOTED: bool> {
    pub out: Output<QUOTED>,
    /// For output that will be shortened: an array or a string is written faithfully only up to
    /// this many bytes, and an object up to as many members as could fit in them. The further
    /// items and members are only counted.
    pub shown_at_most: usize,
    /// The columns of the next array, which is a row of a table.
    pub row: Option<Rc<Columns>>,
    pub(super) mask: &'a Mask<'a>,
    /// How many strings this JSON is inside.
    pub(super) nesting: usize,
    pub(super) scan: Scanner<'a>,
    /// Whether the gateway's own credential may be in the text, so that every value is searched.
    pub(super) may_echo: bool,
    keys: KeyCache<'a>,
    /// The text from the start of the object around the one that is open, and that object's depth.
    outer: Option<(Json<'a>, usize)>,
    listings: Listings,
    /// Names and values in the objects that are open.
    marks: Vec<Mark<'a>>,
    members: Vec<Member<'a>>,
}

/// A member whose value may name a credential, or be the one named.
struct Mark<'a> {
    place: Place,
    value: Json<'a>,
    written: Range<usize>,
}

impl<'a, const QUOTED: bool> Writer<'a, QUOTED> {
    /// A writer for `text` and its parts, which appends to `out`.
    pub fn new(text: &'a str, mask: &'a Mask<'a>, indent: bool, out: Vec<u8>) -> Self {
        Writer {
            out: Output::new(out, indent),
            shown_at_most: usize::MAX,
            row: None,
            mask,
            nesting: 0,
            scan: Scanner::new(text),
            may_echo: mask.known().may_be_in(text),
            keys: KeyCache::default(),
            outer: None,
            listings: Listings::default(),
            marks: Vec::new(),
            members: Vec::new(),
        }
    }

    pub fn into_text(self) -> String {
        String::from_utf8(self.out.bytes).unwrap_or_default()
    }

    /// Writes all of the text, which nothing has checked yet.
    pub fn document(&mut self) -> Result<Outline<'a>, Fault> {
        let (first, start) = (self.scan.peek(), self.scan.at);
        let count = self
            .value(first, 0, self.mask.zone().into(), None)
            .map_err(|stop| self.scan.fault(stop))?;
        let root = self.scan.between(start, self.scan.at);
        self.scan.end().map_err(|stop| self.scan.fault(stop))?;
        Ok(Outline {
            root,
            count,
            members: std::mem::take(&mut self.members),
        })
    }

    /// Writes one part of the text, as it stands at `depth` in `place`.
    pub fn part(
        &mut self,
        part: Json<'a>,
        depth: usize,
        place: Place,
        wanted: Wanted,
    ) -> Result<(), Stop> {
        let outer = std::mem::replace(&mut self.scan, Scanner::new(part.text()));
        let (first, marks) = (self.scan.peek(), self.marks.len());
        let outcome = self.value(first, depth, place, wanted);
        (self.scan, self.row) = (outer, None);
        self.marks.truncate(marks);
        outcome.map(drop)
    }

    /// Returns how many items or members the value has. `first` is its first byte.
    #[inline(always)]
    fn value(
        &mut self,
        first: u8,
        depth: usize,
        place: Place,
        wanted: Wanted,
    ) -> Result<usize, Stop> {
        let start = self.scan.at;
        match first {
            b'"' => {
                let escapes = self.scan.string()?;
                self.string(start, escapes, place)?;
            }
            b'{' => return self.object(depth, place.zone.enter(place.role, true), wanted),
            b'[' => return self.array(depth, place, &Listing::Absent, wanted),
            _ => {
                self.scan.bare()?;
                let may_hide = (place.may_hide_digits() || self.may_echo) && first <= b'9';
                if may_hide && self.hides_number(start, place) {
                    self.out.json(REDACTED_JSON)?;
                } else {
                    let rest = &self.scan.text.as_bytes()[start..];
                    self.out.token(rest, self.scan.at - start, false)?;
                }
            }
        }
        Ok(0)
    }

    /// Writes the string that the scanner has just passed.
    #[inline(always)]
    fn string(&mut self, start: usize, escapes: Escapes, place: Place) -> Result<(), Stop> {
        let (text, end) = (self.scan.text.as_bytes(), self.scan.at);
        if place.is_open()
            && escapes == Escapes::None
            && !self.may_echo
            && end - start <= self.shown_at_most
            && !has_anchor(text, start + 1..end - 1)
        {
            return self.out.token(&text[start..], end - start, true);
        }
        self.unusual_string(start, escapes, place)
    }

    #[inline(never)]
    fn unusual_string(&mut self, start: usize, escapes: Escapes, place: Place) -> Result<(), Stop> {
        let (text, end) = (self.scan.text.as_bytes(), self.scan.at);
        let string = self.scan.between(start, end);
        if place.suspicion() > Suspicion::None {
            return self.suspect_string(string, place);
        }
        let names = self.mask.names();
        let may_hold_secret = match escapes {
            _ if self.may_echo || end - start > self.shown_at_most => true,
            Escapes::None if place.zone == Zone::Open => true,
            Escapes::Disguising => true,
            // Neither an array of strings in a string nor a table need have an anchor.
            _ if text[start + 1] == b'[' || names.sealed_may_be_in(string.text()) => true,
            _ if is_cleared(text, start + 1..end - 1) => false,
            _ => names.may_be_in(string.text()) || has_anchor(text, start + 1..end - 1),
        };
        if may_hold_secret {
            self.searched_string(string, place)
        } else {
            self.out.json(string.text())
        }
    }

    #[inline(never)]
    fn hides_number(&self, start: usize, place: Place) -> bool {
        let number = &self.scan.text[start..self.scan.at];
        place.hides_digits()
            || (place.role.is_pin() && place.role.hides(Suspicion::Fair, number))
            || !self.mask.known().find(number).is_empty()
    }

    /// `listing` is what the object around the array says of columns.
    #[inline(never)]
    fn array(
        &mut self,
        depth: usize,
        place: Place,
        listing: &Listing,
        wanted: Wanted,
    ) -> Result<usize, Stop> {
        let zone = match place.role {
            Role::Tokens if place.zone == Zone::Open && is_split_text(self.rest()) => Zone::Open,
            role => place.zone.enter(role, false),
        };
        if let Some(columns) = self.row.take() {
            // A row that is an object may have other arrays before its cells.
            let count = self.cells(depth, zone, &columns, wanted);
            self.row = Some(columns);
            return count;
        }
        let grid = match (Shape::of(self.rest().text(), place.role), listing) {
            (Some(Shape::Cells), Listing::Hiding(columns)) => {
                return self.cells(depth, zone, columns, wanted);
            }
            (Some(Shape::Rows), _) => self.grid(listing, zone),
            _ => None,
        };
        let of_items = place.of_items(zone);
        let (start, mut count, mut neighbours) = (self.out.bytes.len(), 0, Neighbours::default());
        let mut more = self.scan.open(b']', depth)?;
        self.out.byte(b'[');
        while more {
            self.out.separate(count > 0, depth + 1)?;
            let first = self.scan.peek();
            if self.is_abridged(start) {
                count += self.pass_over(depth + 1)?;
                break;
            } else if first == b'"' {
                self.string_item(of_items, &mut neighbours)?;
            } else if let Some(grid) = &grid {
                self.row = grid.columns_of(self.rest().text());
                self.any(depth + 1, zone.into(), wanted)?;
                self.row = None;
            } else {
                self.value(first, depth + 1, zone.into(), wanted)?;
            }
            count += 1;
            more = self.scan.more(b']')?;
        }
        self.close(b']', count > 0, depth);
        Ok(count)
    }

    #[inline(always)]
    fn string_item(&mut self, place: Place, neighbours: &mut Neighbours<'a>) -> Result<(), Stop> {
        let start = self.scan.at;
        let escapes = self.scan.string()?;
        let item = inside(self.scan.between(start, self.scan.at));
        let is_last = || self.rest().text().trim_ascii_start().starts_with(']');
        match neighbours.secret_in(item, is_last, self.mask) {
            Some(secret) if place.suspicion() < Suspicion::Certain && !self.may_echo => {
                self.hidden_from(item, secret)
            }
            Some(_) => self.out.json(REDACTED_JSON),
            None => self.string(start, escapes, place),
        }
    }

    /// Writes one row of a table.
    #[inline(never)]
    fn cells(
        &mut self,
        depth: usize,
        zone: Zone,
        columns: &Columns,
        wanted: Wanted,
    ) -> Result<usize, Stop> {
        let named = columns.named_by(
            self.rest().items().map(grids::short_text),
            self.mask.names(),
        );
        let (start, mut count) = (self.out.bytes.len(), 0);
        let mut more = self.scan.open(b']', depth)?;
        self.out.byte(b'[');
        while more {
            self.out.separate(count > 0, depth + 1)?;
            if self.is_abridged(start) {
                count += self.pass_over(depth + 1)?;
                break;
            } else {
                self.any(depth + 1, columns.at(count, named).within(zone), wanted)?;
            }
            count += 1;
            more = self.scan.more(b']')?;
        }
        self.close(b']', count > 0, depth);
        Ok(count)
    }

    /// [`Self::value`] for where speed matters less than size.
    #[inline(never)]
    fn any(&mut self, depth: usize, place: Place, wanted: Wanted) -> Result<usize, Stop> {
        let first = self.scan.peek();
        self.value(first, depth, place, wanted)
    }

    #[inline(never)]
    fn object(&mut self, depth: usize, zone: Zone, wanted: Wanted) -> Result<usize, Stop> {
        let (opening, first_mark) = (self.scan.at, self.marks.len());
        let (mut count, mut any_written, mut has_value) = (0, false, false);
        let (mut narrowed, mut listing) = (Vec::new(), None);
        let initials = Initials::of(wanted.unwrap_or_default());
        let mut more = self.scan.open(b'}', depth)?;
        let turn = self.keys.enter();
        self.out.byte(b'{');
        while more {
            let key = self.keys.read(&mut self.scan, self.mask)?;
            let (key_start, key_end) = (key.start, key.end);
            let mut place = Place {
                zone,
                role: key.role,
            };
            let (first, start) = (self.scan.peek(), self.scan.at);
            let mut takes_part = records::takes_part(key.role, first) && zone <= Zone::Hidden;
            if takes_part && self.marks.len() - first_mark >= MAX_MARKS {
                (takes_part, place.zone) = (false, Zone::Sealed);
            }
            let mut written = 0..0;
            let size = if let Some(paths) = wanted
                && ((key.is_plain && initials.rule_out(self.scan.text.as_bytes()[key_start + 1]))
                    || self.leaves_out(key_start..key_end, key.is_plain, paths, &mut narrowed))
            {
                self.scan.skip(depth + 1)?
            } else if count > self.shown_at_most / MIN_MEMBER_BYTES && wanted.is_none() {
                // It may still name a value that was written.
                self.scan.skip(depth + 1)?
            } else {
                let after_another = std::mem::replace(&mut any_written, true);
                if key.is_plain && !self.may_echo {
                    let rest = &self.scan.text.as_bytes()[key_start..];
                    (self.out).member(after_another, depth + 1, rest, key_end - key_start)?;
                } else {
                    self.searched_member(after_another, depth + 1, key_start..key_end)?;
                }
                written.start = self.out.bytes.len();
                let wanted = (!narrowed.is_empty()).then_some(&narrowed[..]);
                let size = if first == b'[' && Shape::of(self.rest().text(), key.role).is_some() {
                    let listing = listing.get_or_insert_with(|| self.listing(opening, zone));
                    let is_list = grids::lists_columns(self.scan.between(key_start, key_end));
                    self.array(
                        depth + 1,
                        place,
                        if is_list { &Listing::Harmless } else { listing },
                        wanted,
                    )?
                } else if first == b'{' {
                    let object = self.scan.between(opening, self.scan.text.len());
                    let outer = self.outer.replace((object, depth));
                    let size = self.object(depth + 1, place.zone.enter(place.role, true), wanted);
                    self.outer = outer;
                    size?
                } else {
                    self.value(first, depth + 1, place, wanted)?
                };
                written.end = self.out.bytes.len();
                size
            };
            if takes_part {
                has_value |= key.role.depends_on_record();
                let value = self.scan.between(start, self.scan.at);
                self.marks.push(Mark {
                    place,
                    value,
                    written,
                });
            }
            if depth == 0 && self.members.len() < Outline::MAX_MEMBERS {
                self.members.push(Member {
                    key: self.scan.between(key_start, key_end),
                    value: self.scan.between(start, self.scan.at),
                    count: size,
                });
            }
            count += 1;
            more = self.scan.more(b'}')?;
        }
        self.keys.leave(turn);
        if has_value {
            self.hide_named_values(opening, first_mark, depth + 1)?;
        }
        self.marks.truncate(first_mark);
        let most = self.shown_at_most / MIN_MEMBER_BYTES + 1;
        if count > most && wanted.is_none() {
            self.count_fields(count - most, depth + 1)?;
        }
        self.close(b'}', any_written, depth);
        Ok(count)
    }

    /// Starts a member whose key may hold a secret.
    #[inline(never)]
    fn searched_member(
        &mut self,
        after_another: bool,
        depth: usize,
        key: Range<usize>,
    ) -> Result<(), Stop> {
        self.out.separate(after_another, depth)?;
        self.searched_string(self.scan.between(key.start, key.end), Zone::Open.into())?;
        self.out.colon();
        Ok(())
    }

    /// Writes how many members were left out at the end of an object.
    #[inline(never)]
    fn count_fields(&mut self, count: usize, depth: usize) -> Result<(), Stop> {
        self.out.separate(true, depth)?;
        self.out.json(&more_fields(count))
    }

    /// The columns that the object lists which starts at `opening`.
    #[inline(never)]
    fn listing(&self, opening: usize, zone: Zone) -> Listing {
        Listing::of(
            self.scan.between(opening, self.scan.text.len()),
            self.mask.names(),
            zone,
        )
    }

    /// The table of the rows that start here.
    #[inline(never)]
    fn grid(&mut self, near: &Listing, zone: Zone) -> Option<Grid> {
        let (rows, names) = (self.rest(), self.mask.names());
        let far = || match self.outer {
            Some((object, depth)) => self.listings.of(object, depth, names, zone),
            None => Listing::Absent,
        };
        Grid::of(rows, near, far, names, zone)
    }

    /// Whether to leave out the member whose value starts here. If not, `narrowed` gets the paths
    /// wanted inside it, or none if all of it is wanted.
    #[inline(never)]
    fn leaves_out<'p>(
        &self,
        key: Range<usize>,
        is_plain: bool,
        paths: &[&'p str],
        narrowed: &mut Vec<&'p str>,
    ) -> bool {
        let key = match is_plain {
            true => self.scan.text[key.start + 1..key.end - 1].into(),
            false => self.scan.between(key.start, key.end).to_text(),
        };
        !json::narrow(paths, &key, narrowed)
    }

    /// Masks `value` in `{"name":"DB_PASSWORD","value":"x"}`. The name may come second, so this
    /// writes the value again once the object has ended.
    #[inline(never)]
    fn hide_named_values(
        &mut self,
        opening: usize,
        first_mark: usize,
        depth: usize,
    ) -> Result<(), Stop> {
        let (mut verdict, object) = (Verdict::default(), self.scan.between(opening, self.scan.at));
        for mark in &self.marks[first_mark..] {
            verdict.hear(mark.place.role, mark.value, self.mask.names());
            verdict.hear_object(mark.place.role, mark.value, object);
        }
        if !verdict.hides_any() {
            return Ok(());
        }
        let shown = self
            .marks
            .drain(first_mark..)
            .filter(|mark| !mark.written.is_empty());
        let secrets = Vec::from_iter(shown.filter_map(|mark| {
            let place = verdict.place_of(mark.place, mark.value)?;
            Some(Mark { place, ..mark })
        }));
        let mut written = std::mem::take(&mut self.out.bytes);
        let replacements = secrets.into_iter().map(|secret| {
            self.part(secret.value, depth, secret.place, None)?;
            Ok((secret.written, std::mem::take(&mut self.out.bytes)))
        });
        let outcome = replacements.collect::<Result<Vec<_>, Stop>>();
        let outcome = outcome.map(|replacements| replace_ranges(&mut written, &replacements));
        self.out.bytes = written;
        outcome
    }

    /// The text from the scanner on, which starts with a value that is not checked yet. Its items
    /// and members can be read all the same, and end at a fault.
    #[inline(always)]
    fn rest(&self) -> Json<'a> {
        self.scan.between(self.scan.at, self.scan.text.len())
    }

    /// Whether no more can be shown of the value whose output began at `start`.
    #[inline(always)]
    fn is_abridged(&self, start: usize) -> bool {
        self.out.bytes.len() - start > self.shown_at_most
    }

    /// Passes the rest of an array's items, and writes and returns their count.
    #[inline(never)]
    fn pass_over(&mut self, depth: usize) -> Result<usize, Stop> {
        let (mut count, mut more) = (0, true);
        while more {
            self.scan.skip(depth)?;
            (count, more) = (count + 1, self.scan.more(b']')?);
        }
        self.out.json(&more_items(count))?;
        Ok(count)
    }

    #[inline(always)]
    fn close(&mut self, bracket: u8, after_any: bool, depth: usize) {
        if after_any {
            self.out.line(false, depth);
        }
        self.out.byte(bracket);
    }
}

/// Replaces ordered ranges in place, and moves what lies between them twice at most.
fn replace_ranges(bytes: &mut Vec<u8>, replacements: &[(Range<usize>, Vec<u8>)]) {
    // The gaps are closed from the start, and then opened from the end.
    let (mut gaps, mut removed) = (Vec::new(), 0);
    for (index, (range, _)) in replacements.iter().enumerate() {
        let next = replacements
            .get(index + 1)
            .map_or(bytes.len(), |(next, _)| next.start);
        gaps.push(range.start - removed);
        bytes.copy_within(range.end..next, range.start - removed);
        removed += range.len();
    }
    let mut end = bytes.len() - removed;
    let mut shift: usize = replacements.iter().map(|(_, new)| new.len()).sum();
    bytes.resize(end + shift, 0);
    for (gap, (_, new)) in gaps.into_iter().zip(replacements).rev() {
        bytes.copy_within(gap..end, gap + shift);
        shift -= new.len();
        bytes[gap + shift..][..new.len()].copy_from_slice(new);
        end = gap;
    }
}
