//! Cuts a body that is not JSON. The parts of one body join up to the whole.

use super::Format;
use super::note::Note;
use crate::excerpt::first_chars;
use crate::failure::Failure;
use crate::form::Form;
use crate::json::{quoted_len, write_quoted};
use crate::paging::{Anchor, Mark, Walk};
use crate::redact::csv_rows;

/// A cursor checks that this much of the text before its place is still the same.
const ANCHOR_BYTES: usize = 64 << 10;

/// Writes the text from where the last result left off, cut after a line if one fits.
#[inline(never)]
pub fn write(walk: &mut Walk, format: Format, out: &mut Vec<u8>) -> Result<Note, Failure> {
    // What follows the page is asked while its own text is still there to compare with.
    let mut note = Note::after(walk, walk.page.count, format.budget);
    let given = walk.within_text.map_or(0, |anchor| anchor.index);
    let from = given.saturating_sub(ANCHOR_BYTES + char::MAX.len_utf8());
    let to = given
        .saturating_add(format.most_bytes())
        .saturating_add(2 * char::MAX.len_utf8());
    let part = (walk.page).take_text(from..to)?;
    let (text, skipped) = (part.text, part.start);
    let anchor = |end: usize| Anchor {
        index: skipped + end,
        content: Mark::of(&text.as_bytes()[end.saturating_sub(ANCHOR_BYTES)..end]),
        ..Anchor::default()
    };
    let start = text.floor_char_boundary(given.saturating_sub(skipped));
    let rest = &text[start..];
    let moved = (walk.within_text).is_some_and(|it| it.content != anchor(start).content);
    (note.moved, note.shown) = (moved, first_chars(rest, format.budget).lines().count());

    let room = format.budget.checked_sub(note.chars());
    if room.is_some_and(|room| first_chars(rest, room).len() == rest.len()) {
        write_in_place(text, start, out);
        return Ok(note);
    }
    let mut cut = Note::about(walk, format.budget);
    (cut.moved, cut.shown) = (moved, note.shown);
    // No cursor is longer than the one for the text's end.
    cut.next_cursor = Some(walk.cursor_in_text(Anchor {
        index: skipped + text.len(),
        ..Anchor::default()
    }));
    let room = format.budget.saturating_sub(cut.chars());
    let shown = whole_lines(first_chars(rest, room), walk.page.form);
    if shown.is_empty() {
        return Err(format.too_small());
    }
    cut.shown = shown.lines().count();
    cut.next_cursor = Some(walk.cursor_in_text(anchor(start + shown.len())));
    write_quoted(shown, out);
    Ok(cut)
}

/// Writes a text from `start` on. It may be most of the memory in use, so its own buffer becomes the
/// response, and each piece is quoted into its place there, from the last to the first.
fn write_in_place(text: String, start: usize, out: &mut Vec<u8>) {
    const PIECE_BYTES: usize = 64 << 10;
    /// For the note, and the end of the response.
    const SPARE_BYTES: usize = 1024;
    let mut free_end = out.len() + quoted_len(&text[start..]);
    let mut bytes = text.into_bytes();
    bytes.drain(..start);
    let mut end = bytes.len();
    bytes.reserve_exact(free_end - end + SPARE_BYTES);
    bytes.resize(free_end, 0);
    let mut quoted = Vec::new();
    while end > 0 {
        let starts_char = |at: &usize| bytes[*at] & 0xc0 != 0x80;
        let from = (0..=end.saturating_sub(PIECE_BYTES))
            .rfind(starts_char)
            .unwrap_or_default();
        quoted.clear();
        write_quoted(
            str::from_utf8(&bytes[from..end]).unwrap_or_default(),
            &mut quoted,
        );
        bytes[free_end - quoted.len()..free_end].copy_from_slice(&quoted);
        (end, free_end) = (from, free_end - quoted.len());
    }
    bytes[..free_end].copy_from_slice(out);
    *out = bytes;
}

/// Up to the end of the last whole line or row. A longer one is cut where it stands.
fn whole_lines(text: &str, form: Form) -> &str {
    let last_row = (form == Form::Csv).then(|| csv_rows(text, b',').last());
    let row_end = last_row.flatten().map(|row| text.len() - row.len());
    let line_end = text.rfind('\n').map(|at| at + 1);
    let end = row_end.filter(|end| *end > 0).or(line_end);
    &text[..end.unwrap_or(text.len())]
}
