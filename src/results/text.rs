//! Bodies that are not JSON, and errors: masked as far as their form allows, and cut to the budget.

use std::borrow::Cow;

use super::cursor::{Anchor, short_hash};
use super::mask::Mask;
use super::note::Note;
use super::page::Next;
use super::shorten::MARK;
use super::write::cleaned;
use super::{Place, Reading, prose, table};
use crate::arguments::Query;
use crate::json::{self, Json};
use crate::tools::Failure;
use crate::upstream::{Body, Form};

impl Reading<'_> {
    /// Writes text from where the last result left off, cut after a line if one fits. The parts of one
    /// body join up to the whole.
    pub(super) fn write_text(&self, body: &Body, place: &Place, out: &mut Vec<u8>) -> Result<Option<Note>, Failure> {
        if !self.fields.is_empty() {
            return Err("`fields` applies to JSON, and this reply is not JSON. Leave it out.".into());
        }
        let text = masked(body, self.mask)?;
        let anchor_at = |index: usize| {
            let hash = short_hash(&text.as_bytes()[..index]);
            Anchor { index, identity: hash, content: hash }
        };
        let start = place.sought.map_or(0, |anchor| text.floor_char_boundary(anchor.index));
        let moved = place.sought.is_some_and(|anchor| anchor_at(start).content != anchor.content);
        let cursor = |steps: &Query, anchor| Some(self.pager.cursor(steps, anchor, &[], self.budget).encode());
        let rest = &text[start..];

        let mut note = Note { shown: rest.lines().count(), moved, ..Note::default() };
        match body.next_link.as_ref().map(|link| self.pager.by_link(link, &place.steps)) {
            Some(Next::Page(steps)) => note.next_cursor = cursor(&steps, None),
            Some(Next::Stuck(why)) => note.stuck = Some(why),
            _ => {}
        }
        let mut shown = rest;
        if self.budget.checked_sub(note.chars()).is_none_or(|room| first_chars(rest, room) != rest) {
            // No note for a cut is longer than the one for the text's end.
            note.next_cursor =
                cursor(&place.steps, Some(Anchor { index: text.len(), identity: [0; 4], content: [0; 4] }));
            note.stuck = None;
            shown = whole_lines(first_chars(rest, self.budget.saturating_sub(note.chars())), body.form);
            if shown.is_empty() {
                return Err(self.too_small());
            }
            note.shown = shown.lines().count();
            note.next_cursor = cursor(&place.steps, Some(anchor_at(start + shown.len())));
        }
        write_quoted(shown, out);
        Ok(note.if_needed())
    }
}

/// An error's body as it came, but for masking.
pub fn mask_error(body: &Body, mask: &Mask) -> String {
    match Json::parse(&body.text) {
        Ok(json) => json::respaced(&cleaned(json, mask, mask.zone, None), &body.text),
        Err(_) => masked(body, mask).map_or_else(|fault| format!("({fault})"), Cow::into_owned),
    }
}

pub fn write_error(failure: &Failure, budget: usize, out: &mut Vec<u8>) {
    let Failure { text, ending } = failure;
    let room = budget.saturating_sub(ending.chars().count());
    let pieces = match first_chars(text, room) {
        all if all == text => [all, "", ending],
        _ => [first_chars(text, room.saturating_sub(MARK.chars().count())), MARK, ending],
    };
    write_quoted(first_chars(&pieces.concat(), budget), out);
}

fn masked<'a>(body: &'a Body, mask: &Mask) -> Result<Cow<'a, str>, String> {
    if body.form == Form::Other
        && let Some(name) = prose::hidden_name(&body.text, mask)
    {
        return Err(format!(
            "the reply names the hidden field `{name}` in a format that cannot be masked. Ask for JSON."
        ));
    }
    let table = matches!(body.form, Form::Csv | Form::Plain)
        .then(|| table::masked(&body.text, body.form == Form::Csv, mask))
        .flatten();
    let text = match table {
        Some(table) => table.into(),
        None if matches!(body.form, Form::Csv | Form::Binary) => Cow::from(&body.text),
        None => prose::masked(&body.text, mask),
    };
    Ok(if let Cow::Owned(scrubbed) = mask.scrub(&text) { scrubbed.into() } else { text })
}

fn first_chars(text: &str, count: usize) -> &str {
    if text.len() <= count { text } else { &text[..text.char_indices().nth(count).map_or(text.len(), |(end, _)| end)] }
}

/// Up to the last line break, which in CSV is one outside quotes. A longer line is cut where it stands.
fn whole_lines(text: &str, form: Form) -> &str {
    let mut is_quoted = false;
    let breaks = text.match_indices(['"', '\n']).filter(|(_, found)| {
        is_quoted ^= *found == "\"" && form == Form::Csv;
        *found == "\n" && !is_quoted
    });
    breaks.last().map_or(text, |(at, _)| &text[..=at])
}

fn write_quoted(text: &str, out: &mut Vec<u8>) {
    let quoted = json::quote(text);
    out.extend_from_slice(&quoted.as_bytes()[1..quoted.len() - 1]);
}
