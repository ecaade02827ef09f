//! Fits JSON into the budget: cut between rows if it can be, else inside one.

use super::envelope::Wrapping;
use super::note::Note;
use super::shorten::{self, Shortened};
use super::{Format, fields};
use crate::failure::Failure;
use crate::json::{Json, MAX_CHAR_BYTES, Output, Wanted, quoted_chars};
use crate::paging::{Envelope, Walk};
use crate::redact::{Guarded, RowWriter};

/// More than most notes take.
const NOTE_CHARS: usize = 600;

/// Writes as many of the page's rows as fit, from where the walk starts.
#[inline(never)]
pub fn write(
    walk: &Walk,
    fields: &[String],
    format: Format,
    out: &mut Vec<u8>,
) -> Result<Note, Failure> {
    let page = &walk.page;
    let paths = Vec::from_iter(fields.iter().map(String::as_str));
    // An error or an empty envelope has none of a row's fields, and is shown as it is.
    let is_selected = !paths.is_empty() && (page.has_rows() || page.is_one_row());
    // A later page may lack a field that is optional, and that must not end the walk.
    if is_selected && !walk.is_resumed {
        fields::check(&paths, page)?;
    }
    let fitting = Fitting {
        walk,
        wanted: is_selected.then_some(&paths[..]),
        format,
    };
    let envelope = |is_cut| page.envelope(is_cut, format.most_bytes());
    let note = match envelope(false).zip(envelope(true)) {
        Some((whole, cut)) => fitting.write_page(&whole, &cut, out),
        None => fitting.write_reply(out),
    };
    note.ok_or_else(|| format.too_small())
}

/// One page on its way into the budget.
struct Fitting<'a> {
    walk: &'a Walk<'a>,
    wanted: Wanted<'a>,
    format: Format,
}

/// An envelope as it is written when the page's last row is in the result, and when it is not.
struct Wrappings {
    whole: Wrapping,
    cut: Wrapping,
}

/// Where a row ends in what has been written.
#[derive(Clone, Copy)]
struct RowEnd {
    bytes: usize,
    chars: usize,
}

impl<'a> Fitting<'a> {
    /// The envelope gets what the rows and the note leave, or half of the budget. It is cut further
    /// before a row is.
    fn write_page(&self, whole: &Envelope, cut: &Envelope, out: &mut Vec<u8>) -> Option<Note> {
        let budget = self.format.budget;
        let rows_chars = 2 * self.walk.page.rows_bytes();
        let most = (budget.saturating_sub(rows_chars + NOTE_CHARS)).max(budget / 2);
        let wrappings = |room| {
            let whole = Wrapping::of(whole, room, self.format)?;
            let cut = Wrapping::of(cut, room, self.format)?;
            Some(Wrappings { whole, cut })
        };
        let mut roomy = [most, budget / 4, 0].into_iter().filter_map(wrappings);
        if let Some(note) = roomy.find_map(|it| self.write_rows(self.rows(), &it, out)) {
            return Some(note);
        }
        let first = self.rows().next()?;
        let mut tight = [budget / 4, 0].into_iter().filter_map(wrappings);
        tight.find_map(|it| self.write_shortened(first, self.wrapping(&it, 1), out))
    }

    /// Writes a reply that has no rows to cut between.
    fn write_reply(&self, out: &mut Vec<u8>) -> Option<Note> {
        let reply = self.walk.page.reply()?;
        let (whole, cut) = Default::default();
        let bare = Wrappings { whole, cut };
        self.write_rows([reply].into_iter(), &bare, out)
            .or_else(|| self.write_shortened(reply, &bare.whole, out))
    }

    fn rows(&self) -> impl Iterator<Item = Guarded<'a>> + use<'a> {
        self.walk.page.rows().skip(self.walk.skip)
    }

    /// Links are left out where they would skip rows, or where they have been followed already.
    fn wrapping<'w>(&self, wrappings: &'w Wrappings, shown: usize) -> &'w Wrapping {
        let Walk { skip, page, .. } = self.walk;
        let is_spent = shown == 0 && *skip > 0;
        if skip + shown < page.count || is_spent {
            &wrappings.cut
        } else {
            &wrappings.whole
        }
    }

    fn note(&self, wrapping: &Wrapping, shown: usize) -> Note {
        let left = self.walk.page.count.saturating_sub(self.walk.skip);
        let mut note = Note::after(self.walk, shown.min(left), self.format.budget);
        note.shortened.clone_from(&wrapping.shortened);
        note
    }

    /// Writes whole rows, unless not even the first fits.
    fn write_rows(
        &self,
        rows: impl Iterator<Item = Guarded<'a>>,
        wrappings: &Wrappings,
        out: &mut Vec<u8>,
    ) -> Option<Note> {
        let (budget, depth) = (self.format.budget, wrappings.cut.depth);
        let mut rows = rows.peekable();
        if rows.peek().is_none() {
            let wrapping = self.wrapping(wrappings, 0);
            let note = self.note(wrapping, 0);
            (wrapping.chars + note.chars() <= budget).then(|| wrapping.write(&[], out))?;
            return Some(note);
        }
        let mut writer = RowWriter::new(self.walk.page.reply()?, self.format.indent);
        let room = budget.saturating_sub(wrappings.cut.chars);
        let mut ends = self.fill(&mut writer, rows, depth, room);
        // The note takes room too, and depends on which row is the last.
        while let Some(&end) = ends.last() {
            let written = writer.out();
            written.bytes.truncate(end.bytes);
            if depth > 0 {
                written.line(false, depth - 1);
            }
            let wrapping = self.wrapping(wrappings, ends.len());
            let note = self.note(wrapping, ends.len());
            let closing = quoted_chars(&written.bytes[end.bytes..]);
            let excess =
                (wrapping.chars + end.chars + closing + note.chars()).saturating_sub(budget);
            if excess == 0 {
                wrapping.write(&written.bytes, out);
                return Some(note);
            }
            ends.truncate(ends.partition_point(|earlier| earlier.chars + excess <= end.chars));
        }
        None
    }

    /// Writes rows until the next would pass `room` characters.
    fn fill(
        &self,
        writer: &mut RowWriter<'a>,
        rows: impl Iterator<Item = Guarded<'a>>,
        depth: usize,
        room: usize,
    ) -> Vec<RowEnd> {
        let (mut ends, mut chars) = (Vec::new(), 0);
        for row in rows {
            let out = writer.out();
            let start = out.bytes.len();
            out.stop = ((room - chars).saturating_mul(MAX_CHAR_BYTES)).saturating_add(start);
            let has_started = depth == 0 || out.separate(!ends.is_empty(), depth).is_ok();
            if !has_started || writer.write(row, depth, self.wanted).is_err() {
                break;
            }
            let bytes = writer.out().bytes.len();
            chars += quoted_chars(&writer.out().bytes[start..]);
            if chars > room {
                break;
            }
            ends.push(RowEnd { bytes, chars });
        }
        ends
    }

    /// Writes a row that is too large, without indentation and cut at its largest values.
    fn write_shortened(
        &self,
        row: Guarded,
        wrapping: &Wrapping,
        out: &mut Vec<u8>,
    ) -> Option<Note> {
        let key = row.masked_key().map(|key| key + ":").unwrap_or_default();
        let masked = row.abridged(self.wanted, self.format.most_bytes());
        let value = Json::parse(&masked).ok()?;
        let mut note = self.note(wrapping, 1);
        let budget = (self.format.budget).checked_sub(wrapping.chars + key.chars().count())?;
        let mut room = budget.saturating_sub(note.chars());
        loop {
            let Shortened { text, paths, .. } = shorten::to(room, value)?;
            note.shortened = [&wrapping.shortened[..], &paths].concat();
            let size = text.chars().count();
            let excess = (size + note.chars()).saturating_sub(budget);
            if excess == 0 {
                let mut quoted = Output::<true>::new(Vec::new(), false);
                quoted.json(&key).and_then(|()| quoted.json(&text)).ok()?;
                wrapping.write(&quoted.bytes, out);
                return Some(note);
            }
            room = size.min(room).saturating_sub(excess);
        }
    }
}
