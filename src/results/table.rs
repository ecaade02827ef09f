//! Masks the columns of CSV by the rules for JSON's keys.

use std::cmp::Reverse;

use csv::{ReaderBuilder, StringRecord, Terminator, WriterBuilder};

use super::mask::{Mask, REDACTED, Role, Zone};

/// Exports may put a title above the header, so it is sought in this many rows.
const HEADER_ROWS: usize = 4;
/// Bounds the search for the header in text that has few line breaks.
const SAMPLE_BYTES: usize = 1 << 18;

/// The table with its hidden cells masked, or `None` if it has none.
pub fn masked(text: &str, is_declared: bool, mask: &Mask) -> Option<String> {
    let (delimiter, header_row, header) = header(text, is_declared, mask)?;
    let columns: Vec<_> = header.iter().map(|name| column(name, mask)).collect();
    let has_values = columns.iter().any(|(role, _)| *role == Role::Value);
    if !has_values && columns.iter().all(|(_, zone)| *zone < Zone::Hidden) {
        return None;
    }

    let is_crlf = text.find('\n').is_some_and(|end| text[..end].ends_with('\r'));
    let terminator = if is_crlf { Terminator::CRLF } else { Terminator::Any(b'\n') };
    let out = Vec::with_capacity(text.len());
    let mut writer = WriterBuilder::new().delimiter(delimiter).terminator(terminator).flexible(true).from_writer(out);
    let mut any_masked = false;
    for (row, record) in records(text, delimiter).enumerate() {
        let cells = || record.iter().zip(columns.iter().chain(std::iter::repeat(&(Role::Plain, Zone::Open))));
        let is_named =
            has_values && cells().any(|(cell, (role, _))| matches!(role, Role::Name | Role::Key) && mask.hides(cell));
        let shown = cells().map(|(cell, (role, zone))| {
            let is_hidden = row > header_row && (*zone >= Zone::Hidden || (is_named && *role == Role::Value));
            any_masked |= is_hidden;
            if is_hidden { REDACTED } else { cell }
        });
        writer.write_record(shown).ok()?;
    }
    String::from_utf8(writer.into_inner().ok()?).ok().filter(|_| any_masked)
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let reader =
        ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.into_records().map_while(Result::ok)
}

/// The delimiter, and the header with its row: the first row of several names that has as many
/// cells as the next. A declared table may also be ragged, or have one column.
fn header(text: &str, is_declared: bool, mask: &Mask) -> Option<(u8, usize, StringRecord)> {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let candidates = b",;\t|".iter().filter_map(|&delimiter| {
        let rows: Vec<_> = records(sample, delimiter).take(HEADER_ROWS + 1).collect();
        let has_names = |row: &StringRecord| row.iter().filter(|cell| !cell.is_empty()).count() > 1;
        let hides = |row: &StringRecord| is_declared && row.iter().any(|name| column(name, mask).1 >= Zone::Hidden);
        let even =
            rows.windows(2).position(|pair| has_names(&pair[0]) && (pair[0].len() == pair[1].len() || hides(&pair[0])));
        let row = even.or(is_declared.then_some(0))?;
        Some((even.is_none(), delimiter, row, rows.into_iter().nth(row)?))
    });
    let best = candidates.min_by_key(|(is_guess, _, row, header)| (*is_guess, *row, Reverse(header.len())));
    best.map(|(_, delimiter, row, header)| (delimiter, row, header))
}

/// A column's name may be a path, as in `owner.password` or `secrets.0`.
fn column(name: &str, mask: &Mask) -> (Role, Zone) {
    let keys = name.trim().split('.').filter(|key| key.parse::<u32>().is_err()).map(|key| mask.role(key));
    let (role, zone) = keys.fold((Role::Plain, mask.zone), |(_, zone), role| (role, zone.enter(role, b'"')));
    (role, zone.max(Zone::Open.enter(mask.role(name), b'"')))
}
