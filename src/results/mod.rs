//! From a reply to a result that fits, continues exactly, and keeps secrets.
//!
//! `write` copies JSON once, masking (`mask`) and selecting (`select`) on the way. Only a reply
//! that does not fit as it is goes on to be split into rows (`page`), cut between them (`fit`),
//! or cut inside one (`shorten`). `cursor` and `pager` say where the next call resumes.

mod cursor;
mod fit;
mod mask;
mod note;
mod output;
mod page;
mod pager;
mod prose;
mod roles;
mod select;
mod shorten;
mod table;
mod text;
mod write;

pub use self::cursor::Cursor;
pub use self::mask::Mask;
pub use self::note::Note;
use self::page::{Next, Outline, Page};
pub use self::pager::Pager;
pub use self::select::take_fields;
pub use self::text::{mask_error, write_error};
pub use self::write::cleaned;
use crate::arguments::Query;
use crate::json::{Fault, Stop};
use crate::tools::Failure;
use crate::upstream::{Body, Form};

/// How one call wants its reply.
pub struct Reading<'a> {
    pub pager: Pager<'a>,
    pub mask: &'a Mask<'a>,
    pub fields: Vec<String>,
    /// The most characters in all blocks together.
    pub budget: usize,
    pub indent: bool,
}

/// Where a result starts.
#[derive(Default)]
struct Place {
    /// What the page's query has beyond the caller's own. Empty for the first page.
    steps: Query,
    /// Rows of the page that earlier results gave.
    skip: usize,
    is_resumed: bool,
    /// Whether the last row given could not be found again.
    moved: bool,
}

type Fetch<'a> = dyn FnMut(&Query) -> Result<Body, Failure> + 'a;

impl Reading<'_> {
    /// Writes the first block's text to `out`, escaped for a JSON string, and returns the second block.
    pub fn write(
        &self,
        cursor: Option<&Cursor>,
        fetch: &mut Fetch,
        out: &mut Vec<u8>,
    ) -> Result<Option<Note>, Failure> {
        let mut place = Place::default();
        let mut sought = None;
        if let Some(cursor) = cursor {
            (place.steps, place.is_resumed, sought) = (self.pager.resume(cursor)?, true, cursor.anchor);
        }
        // Set while the last row given is sought on the page after its own.
        let mut own_page = None;
        loop {
            let body = fetch(&self.pager.query(&place.steps))?;
            if body.form != Form::Json {
                return self.write_text(&body, place, sought, out);
            }
            let (start, is_from_top) = (out.len(), sought.is_none() && place.skip == 0);
            let written = if is_from_top { self.write_whole(&body.text, out)? } else { None };
            let is_written = written.is_some();
            let outline = written.map_or_else(|| Outline::of(&body.text), Ok)?;
            let page = Page::find(&outline, &body, &self.pager, &place.steps);
            let next = if let Next::Page(steps) = &page.next { Some(steps.clone()) } else { None };

            if let Some(anchor) = sought {
                let found = anchor.find(&page, self.mask);
                if let (None, None, Some(next)) = (found, &own_page, &next) {
                    own_page = Some(std::mem::replace(&mut place.steps, next.clone()));
                    continue;
                }
                (place.moved, sought) = (found.is_none(), None);
                place.skip = if page.list.is_some() { found.unwrap_or(anchor.index).saturating_add(1) } else { 0 };
                if let Some(steps) = own_page.take().filter(|_| place.moved) {
                    place.steps = steps;
                    continue;
                }
            }
            if let Some(next) = next.filter(|_| place.skip >= page.count.max(1)) {
                (place.steps, place.skip) = (next, 0);
                continue;
            }
            if is_written {
                let note = self.note(&page, &place, page.count, || page.rows().last());
                if note.fits(&out[start..], self.budget) {
                    return Ok(note.if_needed());
                }
                out.truncate(start);
            }
            return self.write_rows(&page, &place, out).map(Note::if_needed);
        }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        let lead = if fault.stop == Stop::Syntax { "the reply is not valid JSON" } else { "the reply cannot be read" };
        format!("{lead}: {fault}").into()
    }
}
