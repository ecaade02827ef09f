//! From a list to one result that fits the budget, and says what it lacks.
//!
//! A reply that fits has been written already, as a draft, while it was checked. Any other is cut
//! between `rows` inside its `envelope`, and a row that is too large alone goes to `shorten`. A body
//! that is not JSON is cut as `text`. `fields` selects, and the `note` is the second block.
//!
//! All of it is written straight into the response, as the inside of a JSON string.

mod envelope;
mod error;
mod fields;
mod note;
mod rows;
mod shorten;
mod text;

pub use self::error::write_error;
pub use self::fields::take_fields;
pub use self::note::Note;
use crate::failure::{Cause, Failure};
use crate::form::Form;
use crate::json::{self, MAX_CHAR_BYTES};
use crate::paging::{Cursor, Pages, Walk};
use crate::redact::Draft;

/// How a result is to be written.
#[derive(Clone, Copy)]
pub struct Format {
    /// The most characters in all blocks together.
    pub budget: usize,
    /// Whether JSON is spread over lines.
    pub indent: bool,
}

impl Format {
    /// Writes the first block's text to `out`, and returns the second block. `arguments` makes
    /// the call's arguments as JSON, for a cursor to hold.
    pub fn write(
        self,
        pages: &Pages,
        cursor: Option<&Cursor>,
        arguments: &dyn Fn() -> String,
        out: &mut Vec<u8>,
    ) -> Result<Note, Failure> {
        let mut draft = Draft::new(out, self.most_bytes(), self.indent);
        let wanted_whole = pages.fields.is_empty().then_some(&mut draft);
        let mut walk = Walk::open(pages, cursor, arguments, self.budget, wanted_whole)?;
        if walk.page.form != Form::Json {
            fields::refuse_for_text(&pages.fields)?;
            return text::write(&mut walk, self, out);
        }
        if let Some(written) = draft.written().filter(|it| fits(it, self.budget)) {
            let note = Note::after(&walk, walk.page.count, self.budget);
            let room = self.budget.checked_sub(note.chars());
            if room.is_some_and(|room| fits(written, room)) {
                return Ok(note);
            }
        }
        draft.discard();
        rows::write(&walk, &pages.fields, self, out)
    }

    /// No result within the budget is longer than this.
    fn most_bytes(self) -> usize {
        self.budget.saturating_mul(MAX_CHAR_BYTES)
    }

    fn too_small(self) -> Failure {
        let budget = self.budget;
        let message = format!("MAX_RESULT_CHARS ({budget}) leaves no room for a result.");
        Failure::new(Cause::Limit, message)
    }
}

/// No character is shorter than a byte, so most results need no count.
fn fits(quoted: &[u8], chars: usize) -> bool {
    quoted.len() <= chars || json::quoted_chars(quoted) <= chars
}
